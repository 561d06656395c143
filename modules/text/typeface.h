// One font file, checked and ready to be read. It owns no memory: it points into the file's bytes.
// Lengths are in the font's own units, with y up. Any thread.
#pragma once

#include "span.h"

#include <rekindle/memory.h>

enum { TYPEFACE_MAX_BYTES = 128 << 20, TYPEFACE_MAX_KERNING_LOOKUPS = 32 };

typedef enum { OUTLINES_TRUETYPE, OUTLINES_CFF, OUTLINES_PIXELS } outline_kind;

typedef struct {
    span file;
    span cmap; // The subtable in use.
    span hmtx, loca, glyf, cff;
    span kern_pairs;
    span kerning_lookups[TYPEFACE_MAX_KERNING_LOOKUPS];
    uint32_t kerning_lookup_count;
    uint32_t glyph_count, advance_count;
    outline_kind outlines;
    bool long_offsets;
    bool is_symbol_font; // Its characters are at U+F000 and up.
    int32_t em, ascent, descent, line_gap;
    int32_t x_height, cap_height; // Zero if it has no Latin letters.
} typeface;

// False, with the cause in rkn_error(), unless every glyph is safe to draw.
bool typeface_open(typeface *face, const uint8_t *data, size_t size);

// Zero if it lacks the character.
uint32_t typeface_glyph(const typeface *face, uint32_t codepoint);
int32_t typeface_advance(const typeface *face, uint32_t glyph);

// kerning.c
void kerning_open(typeface *face, span gpos, span kern);
int32_t kerning_between(const typeface *face, uint32_t left, uint32_t right);
static inline bool kerning_exists(const typeface *face) {
    return face->kerning_lookup_count || face->kern_pairs.size;
}

// truetype.c
bool truetype_check(const typeface *face);
bool truetype_can_draw(const typeface *face, uint32_t glyph);
