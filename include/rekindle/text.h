// Text: UTF-8 at any size, sharp on any screen, in a built-in font unless you name another. Main thread only.
//
//     rkn_draw_text(.text = rkn_text_format("Score %d", g->score), .pos = rkn_vec2(8, 8));
//     rkn_draw_text(.text = story, .font = g->serif, .size = 24, .pos = rkn_vec2(640, 90),
//                   .align = RKN_ALIGN_CENTER, .wrap = 400, .outline = 2);
//
// Measuring takes the same descriptor and may be called from any callback. Its results depend on neither the
// screen nor the camera, and they replay.
#pragma once

#include <rekindle/base.h>

// An asset. Until it is ready, and if it is broken, the built-in face stands in.
typedef struct {
    uint32_t id;
} rkn_font;

// The built-in faces, which need no loading. The pixel face is always pixelated, and is drawn for sizes 8,
// 16, 24 ...
typedef enum { RKN_FACE_REGULAR, RKN_FACE_BOLD, RKN_FACE_MONO, RKN_FACE_PIXEL } rkn_face;

// Which part of each line is at pos.x, and which part of the whole text at pos.y.
typedef enum { RKN_ALIGN_LEFT, RKN_ALIGN_CENTER, RKN_ALIGN_RIGHT } rkn_align;
typedef enum { RKN_VALIGN_TOP, RKN_VALIGN_MIDDLE, RKN_VALIGN_BASELINE, RKN_VALIGN_BOTTOM } rkn_valign;

#define RKN_TEXT_WHOLE SIZE_MAX

typedef struct {
    const char *text;
    size_t length; // At most this many bytes; it also ends at a zero byte.
    vec2s pos;
    rkn_font font; // Null: `face`.
    uint32_t face; // rkn_face. It also supplies the characters that `font` lacks.
    float size;    // Pixels to the em.
    rkn_color color;
    uint32_t align;       // rkn_align
    uint32_t valign;      // rkn_valign
    float wrap;           // The widest that a line may be; 0: lines end only at '\n'.
    float line_spacing;   // Times the font's own.
    float letter_spacing; // Added between characters.
    float rotation;       // About `pos`. Measuring ignores it.
    float outline;        // Its thickness. Outline and shadow fade with the alpha of `color`.
    rkn_color outline_color;
    vec2s shadow; // Its offset; zero: none.
    rkn_color shadow_color;
    int32_t layer;
    bool pixelated; // Made of hard pixels of one unit, which grow with the zoom as a sprite's do.
    uint8_t reserved[7];
} rkn_text_desc;

#define RKN_TEXT_DEFAULTS                                                                                    \
    .length = RKN_TEXT_WHOLE, .size = 16, .color = RKN_WHITE, .line_spacing = 1, .outline_color = RKN_BLACK, \
    .shadow_color = 0x000000c0U

typedef struct {
    rkn_rect bounds; // Of its lines, where rkn_draw_text() puts them; without outline and shadow.
    float line_height;
    float ascent;   // From the top of a line to its baseline.
    uint32_t lines; // At least 1.
} rkn_text_metrics;

typedef struct {
    void (*draw)(const rkn_text_desc *desc, size_t size);
    void (*measure)(const rkn_text_desc *desc, size_t size, rkn_text_metrics *metrics, size_t metrics_size);
    rkn_rect (*caret)(const rkn_text_desc *desc, size_t size, size_t offset);
    size_t (*offset_at)(const rkn_text_desc *desc, size_t size, vec2s point);
    const char *(*format)(const char *format, ...)RKN_PRINTF(1, 2);
    rkn_font (*font_load)(const char *path);
    bool (*font_add_fallback)(rkn_font font, rkn_font fallback);
    bool (*font_has)(rkn_font font, uint32_t codepoint);
} rkn_text_api;

#define RKN_TEXT_INTERFACE "rkn.text/1", "text", 0, RKN_REQUIRED
RKN_INTERFACE(rkn_text, RKN_TEXT_INTERFACE)

// In `draw` only.
RKN_INLINE void rkn_draw_text_with(const rkn_text_desc *desc) { rkn_text_table()->draw(desc, sizeof *desc); }
#define rkn_draw_text(...) RKN_CALL(rkn_draw_text_with, rkn_text_desc, RKN_TEXT_DEFAULTS, __VA_ARGS__)

// printf() into memory that lasts through this frame and the next. Never NULL.
#define rkn_text_format(...) rkn_text_table()->format(__VA_ARGS__)

RKN_INLINE rkn_text_metrics rkn_text_measure_with(const rkn_text_desc *desc) {
    rkn_text_metrics metrics = {{0, 0, 0, 0}, 0, 0, 0};
    rkn_text_table()->measure(desc, sizeof *desc, &metrics, sizeof metrics);
    return metrics;
}
#define rkn_text_measure(...) RKN_CALL(rkn_text_measure_with, rkn_text_desc, RKN_TEXT_DEFAULTS, __VA_ARGS__)

// For editing: the place before the character at byte `offset`, one line high and of no width...
RKN_INLINE rkn_rect rkn_text_caret(const rkn_text_desc *desc, size_t offset) {
    return rkn_text_table()->caret(desc, sizeof *desc, offset);
}

// ...and the offset whose caret is nearest to a point.
RKN_INLINE size_t rkn_text_offset_at(const rkn_text_desc *desc, vec2s point) {
    return rkn_text_table()->offset_at(desc, sizeof *desc, point);
}

// A TrueType or OpenType file, or the first font of a collection.
RKN_INLINE rkn_font rkn_font_load(const char *path) { return rkn_text_table()->font_load(path); }

// Characters that `font` lacks come from its fallbacks, in the order added. Those of the null font serve all
// text. This is world state: call it in `init`, `tick` or `ui`.
RKN_INLINE bool rkn_font_add_fallback(rkn_font font, rkn_font fallback) {
    return rkn_text_table()->font_add_fallback(font, fallback);
}

// Whether the font itself has the character, fallbacks aside; false until it is ready. Null: the regular
// face.
RKN_INLINE bool rkn_font_has(rkn_font font, uint32_t codepoint) {
    return rkn_text_table()->font_has(font, codepoint);
}
