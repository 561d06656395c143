#include "pixel_face.h"

#include "pixel_sheets.h"

#include <string.h>
#include <utf8proc.h>

enum { BASELINE_ROW = 7, MARK_ROWS = 2, DOTLESS_I = 0x131, FIRST_MARK_BELOW = 0x316 };

typedef struct {
    const char *const *rows; // NULL if there is no such drawing.
    int column, width;
} drawing;

// A letter and the accent on it, if any.
typedef struct {
    drawing letter, mark;
    bool mark_is_below;
} composition;

typeface pixel_face(void) {
    return (typeface){.outlines = OUTLINES_PIXELS, .em = 8, .ascent = 8, .descent = 2};
}

static drawing find_drawing(int32_t codepoint) {
    for (size_t i = 0; i < RKN_COUNT(sheets); i++) {
        int column = 0;
        for (const char32_t *each = sheets[i].characters; *each; each++) {
            int width = (int)strcspn(sheets[i].rows[0] + column, " ");
            if (*each == (char32_t)codepoint) return (drawing){sheets[i].rows, column, width};
            column += width + 1;
        }
    }
    return (drawing){0};
}

static composition compose(uint32_t codepoint) {
    composition whole = {.letter = find_drawing((int32_t)codepoint)};
    utf8proc_int32_t parts[2];
    int boundary = 0;
    if (whole.letter.rows ||
        utf8proc_decompose_char((int32_t)codepoint, parts, 2, UTF8PROC_DECOMPOSE, &boundary) != 2)
        return whole;
    whole.mark = find_drawing(parts[1]);
    whole.mark_is_below = parts[1] >= FIRST_MARK_BELOW;
    if (whole.mark.rows)
        whole.letter = find_drawing(parts[0] == 'i' && !whole.mark_is_below ? DOTLESS_I : parts[0]);
    return whole;
}

uint32_t pixel_face_glyph(uint32_t codepoint) { return compose(codepoint).letter.rows ? codepoint : 0; }

int32_t pixel_face_advance(uint32_t glyph) { return compose(glyph).letter.width + 1; }

static int top_row(drawing art) {
    int row = 0;
    while (row < BASELINE_ROW && !memchr(art.rows[row] + art.column, '#', (size_t)art.width)) row++;
    return row;
}

enum { SQUARE_VERTICES = 5 };

static void add_squares(outline *shape, drawing art, int right, int down) {
    static const int corners[SQUARE_VERTICES][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}, {0, 0}};
    for (int cell = 0; cell < art.width * SHEET_ROWS; cell++) {
        int column = cell % art.width, row = cell / art.width;
        if (art.rows[row][art.column + column] != '#') continue;
        for (int i = 0; i < SQUARE_VERTICES; i++)
            shape->vertices[shape->count++] =
                (stbtt_vertex){.x = (int16_t)(right + column + corners[i][0]),
                               .y = (int16_t)(BASELINE_ROW - down - row - corners[i][1]),
                               .type = i ? STBTT_vline : STBTT_vmove};
    }
}

bool pixel_face_outline(uint32_t glyph, rkn_arena *arena, outline *shape) {
    composition whole = compose(glyph);
    size_t cells = (size_t)(whole.letter.width + whole.mark.width) * SHEET_ROWS;
    *shape = (outline){rkn_arena_alloc(arena, cells * SQUARE_VERTICES * sizeof(stbtt_vertex)), 0};
    if (!shape->vertices) return false;
    add_squares(shape, whole.letter, 0, 0);
    if (whole.letter.rows && whole.mark.rows)
        add_squares(shape, whole.mark, (whole.letter.width - whole.mark.width + 1) / 2,
                    whole.mark_is_below ? 0 : top_row(whole.letter) - MARK_ROWS - 1);
    return true;
}
