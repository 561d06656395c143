// Sets text in lines, in the caller's units. It allocates nothing and knows nothing of the screen, so what it
// finds depends only on the descriptor and the fonts.
#pragma once

#include "font.h"

#include <math.h>

typedef struct {
    const rkn_text_desc *desc;
    const uint8_t *text;
    size_t length;
    size_t paragraph_begin, paragraph_next; // The last stretch found to have no newline before its end.
    font_chain chain;
    float size;
    float scale; // Of the first font.
    float ascent, descent, line_height;
    bool pixelated;
    bool plain; // The first font's ASCII needs neither kerning nor rounding.
} layout;

typedef struct {
    size_t begin, end; // Without the newline, or the spaces at which it wrapped.
    size_t next;       // Where the next line begins; past the text's length after the last.
} line;

// Moves along a line, and describes the character that it last passed.
typedef struct {
    size_t at;  // The next byte.
    float end;  // Where that character ends, from the start of the line.
    float x;    // Where it begins.
    font *from; // NULL if it is invisible.
    uint32_t glyph, character;
    bool takes_room; // False for an accent on the character before, and the like.
    bool has_begun;
} pen;

void layout_begin(layout *text, const rkn_text_desc *desc);
line layout_line(layout *text, size_t begin);

float layout_width(layout *text, line row);
float layout_height(const layout *text, size_t lines);

// From `pos` to the top of the first line, and to the start of a line.
float layout_top(layout *text);
float layout_left(layout *text, line row);

// By value, so that the caller's pen can stay in registers.
pen pen_passed(pen last, layout *text);

static inline void pen_pass(pen *nib, layout *text) {
    uint32_t character = text->text[nib->at];
    font *first = text->chain.fonts[0];
    bool may_have_accent = nib->at + 1 < text->length && text->text[nib->at + 1] >= ASCII;
    if (!text->plain || character >= ASCII || may_have_accent || !first->ascii[character].glyph) {
        *nib = pen_passed(*nib, text);
        return;
    }
    float end = nib->end + (float)first->ascii[character].advance * text->scale;
    *nib = (pen){nib->at + 1, end, nib->end, first, first->ascii[character].glyph, character, true, true};
}

// The interface's functions: measure.c and paint.c.
void text_measure(const rkn_text_desc *desc, size_t size, rkn_text_metrics *metrics, size_t metrics_size);
rkn_rect text_caret(const rkn_text_desc *desc, size_t size, size_t offset);
size_t text_offset_at(const rkn_text_desc *desc, size_t size, vec2s point);
void text_draw(const rkn_text_desc *desc, size_t size);
