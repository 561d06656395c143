// Draws laid-out text. Glyphs are made for the real pixels that they will cover, and put exactly on them.
#include "layout.h"
#include "state.h"

#include <rekindle/draw.h>
#include <rekindle/log.h>
#include <rekindle/loop.h>

#include <string.h>

enum { RUN_LENGTH = 256 };
#define MAX_LINE_PIXELS 0x1p28F

// Above this size a whole pixel is a fine enough step between glyphs.
enum { MAX_SHIFTED_SIZE = 40 };

// The grid on which glyphs are made and placed. "Pixels" below are its cells.
typedef struct {
    float pixels_per_unit;
    vec2s origin;     // The point of the grid nearest to the text's `pos`, in units.
    rkn_rect visible; // From the origin, in units.
    bool smoothed;    // Its cells are not the screen's pixels, so it is filtered.
} grid;

// One coat of paint: the shadow, the outline or the letters.
typedef struct {
    glyph_style style;
    rkn_color color;
    vec2s offset; // In pixels.
} coat;

typedef struct {
    rkn_quads_desc desc;
    rkn_quad quads[RUN_LENGTH];
} glyph_run;

static grid choose_grid(const layout *text, vec2s pos) {
    rkn_draw_view view = rkn_draw_current_view();
    float scale = text->pixelated
                      ? 1
                      : fmaxf(hypotf(view.x_axis.x, view.x_axis.y), hypotf(view.y_axis.x, view.y_axis.y));
    grid cells = {fminf(scale, GLYPH_MAX_SIZE / text->size), pos, view.visible, !text->pixelated};
    bool upright = view.x_axis.y == 0 && view.y_axis.x == 0;
    float across = fabsf(view.x_axis.x), down = fabsf(view.y_axis.y);
    if (!text->pixelated && upright && across == cells.pixels_per_unit && down == across) {
        cells.smoothed = false;
        cells.origin.x =
            (floorf(view.origin.x + pos.x * view.x_axis.x + 0.5F) - view.origin.x) / view.x_axis.x;
        cells.origin.y =
            (floorf(view.origin.y + pos.y * view.y_axis.y + 0.5F) - view.origin.y) / view.y_axis.y;
    }
    // No glyph reaches further than this from its pen.
    float reach = 3 * text->size + fabsf(text->desc->outline) + fabsf(text->desc->shadow.x) +
                  fabsf(text->desc->shadow.y);
    cells.visible = (rkn_rect){view.visible.x - pos.x - reach, view.visible.y - pos.y - reach,
                               view.visible.w + 2 * reach, view.visible.h + 2 * reach};
    return cells;
}

static void flush(glyph_run *run, rkn_texture next) {
    if (run->desc.count) rkn_draw_quads_with(&run->desc);
    run->desc.count = 0;
    run->desc.texture = next;
}

static void paint_line(layout *text, line row, float baseline, const grid *cells, const coat *paint,
                       glyph_run *run) {
    const float scale = cells->pixels_per_unit, unit = 1 / scale, left = layout_left(text, row);
    const texel_rect margin = cells->smoothed ? (texel_rect){-1, -1, 2, 2} : (texel_rect){0};
    const pixel_rect start = __builtin_convertvector(margin, pixel_rect) +
                             (pixel_rect){floorf(left * scale + 0.5F) + paint->offset.x,
                                          floorf(baseline * scale + 0.5F) + paint->offset.y};
    const float first_x = fmaxf(cells->visible.x - left, -MAX_LINE_PIXELS * unit);
    const float last_x = fminf(cells->visible.x + cells->visible.w - left, MAX_LINE_PIXELS * unit);
    const glyph_style style = paint->style;
    const uint32_t shift_mask = style.hard || style.size > MAX_SHIFTED_SIZE ? 0 : GLYPH_SHIFTS - 1;
    const float rounding = shift_mask ? 0.5F : GLYPH_SHIFTS / 2.0F;
    glyph_cache *const cache = &state->glyphs;

    for (pen nib = {.at = row.begin}; nib.at < row.end;) {
        pen_pass(&nib, text);
        if (!nib.from || !(nib.x >= first_x && nib.x <= last_x)) continue;
        int32_t steps = (int32_t)(nib.x * (scale * GLYPH_SHIFTS) + rounding);
        const glyph_picture *picture =
            glyphs_find(cache, nib.from, nib.glyph, &style, (uint32_t)steps & shift_mask);
        if (!picture->texture.id) continue;
        if (run->desc.count == RUN_LENGTH || picture->texture.id != run->desc.texture.id)
            flush(run, picture->texture);

        pixel_rect place = (start + picture->place + (pixel_rect){(float)(steps >> GLYPH_SHIFT_BITS)}) * unit;
        texel_rect source = picture->source + margin;
        rkn_quad *quad = &run->quads[run->desc.count++];
        memcpy(&quad->rect, &place, sizeof place);
        memcpy((char *)quad + offsetof(rkn_quad, u), &source, sizeof source);
        quad->color = paint->color;
        quad->flips = 0;
    }
}

static void paint_coat(layout *text, float top, const grid *cells, const coat *paint) {
    if (!(paint->color & 0xff)) return;
    glyph_run run;
    run.desc = (rkn_quads_desc){RKN_QUADS_DEFAULTS, .quads = run.quads, .offset = cells->origin,
                                .layer = text->desc->layer,
                                .filter = cells->smoothed ? RKN_FILTER_LINEAR : RKN_FILTER_NEAREST};
    line row = {0};
    for (size_t index = 0; row.next <= text->length; index++) {
        float baseline = top + text->ascent + (float)index * text->line_height;
        if (baseline > cells->visible.y + cells->visible.h && text->line_height >= 0) break;
        row = layout_line(text, row.next);
        if (baseline >= cells->visible.y) paint_line(text, row, baseline, cells, paint, &run);
    }
    flush(&run, (rkn_texture){0});
}

static rkn_color faded(rkn_color color, rkn_color with) {
    return (color & ~0xffU) | ((color & 0xff) * (with & 0xff) + 127) / 255;
}

static void paint_text(layout *text, vec2s pos) {
    const rkn_text_desc *desc = text->desc;
    grid cells = choose_grid(text, pos);
    float scale = cells.pixels_per_unit, top = layout_top(text);
    if (!(scale > 0) || !isfinite(cells.origin.x + cells.origin.y)) return;
    glyph_style letters = glyph_style_make(text->size * scale, 0, text->pixelated);
    glyph_style outlined = glyph_style_make(text->size * scale, desc->outline * scale, text->pixelated);

    if (desc->shadow.x != 0 || desc->shadow.y != 0) {
        vec2s offset = rkn_vec2(roundf(desc->shadow.x * scale), roundf(desc->shadow.y * scale));
        paint_coat(text, top, &cells, &(coat){outlined, faded(desc->shadow_color, desc->color), offset});
    }
    if (desc->outline > 0)
        paint_coat(text, top, &cells,
                   &(coat){.style = outlined, .color = faded(desc->outline_color, desc->color)});
    paint_coat(text, top, &cells, &(coat){.style = letters, .color = desc->color});
}

void text_draw(const rkn_text_desc *desc, size_t size) {
    RKN_READ_DESC(rkn_text_desc, desc, size, RKN_TEXT_DEFAULTS);
    if (rkn_loop_phase() != RKN_PHASE_DRAW) {
        if (!state->drew_too_early)
            rkn_log_error("rkn_draw_text() was called outside `draw`, where it does nothing");
        state->drew_too_early = true;
        return;
    }
    layout text;
    layout_begin(&text, desc);
    if (!text.length || text.size == 0) return;
    if (desc->rotation == 0) {
        paint_text(&text, desc->pos);
        return;
    }
    rkn_draw_push_transform(.pos = desc->pos, .rotation = desc->rotation);
    paint_text(&text, rkn_vec2(0, 0));
    rkn_draw_pop();
}
