// Fonts: a specimen at several sizes, then the first of the characters that the font has.
#include "viewer.h"

enum { WIDTH = 960, HEIGHT = 600, MARGIN = 24, CELL = 38, COLUMNS = (WIDTH - 2 * MARGIN) / CELL, ROWS = 7 };
enum { LAST_CHARACTER = 0x1ffff };

static const rkn_color ink = 0x14151aff, paper = 0xf6f4eeff;

static rkn_asset open_font(const char *path) {
    return has_extension(path, "ttf, otf, ttc, otc") ? RKN_ASSET(rkn_font_load(path)) : (rkn_asset){0};
}

static rkn_rect font_bounds(const view_subject *subject) {
    (void)subject;
    return rkn_rect_at(0, 0, WIDTH, HEIGHT);
}

static const char *utf8_of(uint32_t character) {
    static const uint32_t first_byte_marks[] = {0, 0xc0, 0xe0, 0xf0};
    int more = (character >= 0x80) + (character >= 0x800) + (character >= 0x10000);
    char bytes[5] = {0};
    for (int i = more; i > 0; i--, character >>= 6) bytes[i] = (char)(0x80 | (character & 0x3f));
    bytes[0] = (char)(first_byte_marks[more] | character);
    return rkn_text_format("%s", bytes);
}

// The font's next character that takes room, or 0.
static uint32_t next_character(rkn_font font, uint32_t after) {
    for (uint32_t each = after + 1; each <= LAST_CHARACTER; each++)
        if (rkn_font_has(font, each) && rkn_text_measure(.text = utf8_of(each), .font = font).bounds.w > 0)
            return each;
    return 0;
}

// In the font's own script, where it is one of these.
static const char *sample_for(rkn_font font) {
    if (rkn_font_has(font, 'q') && rkn_font_has(font, 'T'))
        return "The quick brown fox jumps over the lazy dog. 0123456789";
    if (rkn_font_has(font, U'永')) return "天地玄黄，宇宙洪荒。日月盈昃，辰宿列张。いろはにほへと";
    const char *sample = "";
    for (uint32_t i = 0, each = next_character(font, ' '); each && i < COLUMNS;
         i++, each = next_character(font, each))
        sample = rkn_text_format("%s%s", sample, utf8_of(each));
    return sample;
}

static void draw_font(const view_subject *subject) {
    static const float sizes[] = {10, 12, 16, 20, 24, 32, 48, 64};
    rkn_font font = {subject->asset.id};
    const char *sample = sample_for(font);
    if (!rkn_loop_launch()->screenshot) rkn_draw_rect(.rect = font_bounds(subject), .color = paper);
    rkn_draw_push_clip(rkn_rect_at(0, 0, WIDTH - MARGIN, HEIGHT));
    float y = 10;
    for (size_t i = 0; i < RKN_COUNT(sizes); i++) {
        y += sizes[i] + 8;
        rkn_draw_text(.text = rkn_text_format("%.0f", (double)sizes[i]), .pos = rkn_vec2(MARGIN, y),
                      .size = 11, .face = RKN_FACE_MONO, .valign = RKN_VALIGN_BASELINE, .color = 0x707488ff);
        rkn_draw_text(.text = sample, .font = font, .pos = rkn_vec2(MARGIN + 28, y), .size = sizes[i],
                      .color = ink, .valign = RKN_VALIGN_BASELINE);
    }
    rkn_draw_pop();

    uint32_t character = next_character(font, ' ');
    for (int cell = 0; character && cell < COLUMNS * ROWS;
         cell++, character = next_character(font, character)) {
        int column = cell % COLUMNS, row = cell / COLUMNS;
        rkn_draw_text(.text = utf8_of(character), .font = font, .size = 24, .color = ink,
                      .align = RKN_ALIGN_CENTER, .valign = RKN_VALIGN_BASELINE,
                      .pos =
                          rkn_vec2(MARGIN + ((float)column + 0.5F) * CELL, y + 16 + (float)(row + 1) * CELL));
    }
}

const viewer font_viewer = {
    .formats = "TrueType and OpenType fonts", .open = open_font, .bounds = font_bounds, .draw = draw_font};
