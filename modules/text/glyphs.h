// The glyph cache: pictures of glyphs, made on demand and packed into textures.
#pragma once

#include "font.h"

#include <rekindle/texture.h>

enum {
    GLYPH_SHIFT_BITS = 2,
    GLYPH_SHIFTS = 1 << GLYPH_SHIFT_BITS,
    GLYPH_MAX_SIZE = 1024,
    GLYPH_MAX_SPREAD = 255,
    RECENT_BITS = 10,
    KEY_SERIAL_SHIFT = 48
};

// How glyphs are drawn, in pixels. glyph_style_make() rounds, so that a zoom does not ask for endless sizes.
typedef struct {
    float size, spread;
    bool hard;
    uint32_t code;
} glyph_style;

// A rectangle's x, y, width and height, which are moved and grown all at once.
typedef float pixel_rect __attribute__((vector_size(4 * sizeof(float))));
typedef int16_t texel_rect __attribute__((vector_size(4 * sizeof(int16_t))));

// In its texture it has a clear border of one texel, which is not counted here.
typedef struct {
    pixel_rect place; // From the pen.
    texel_rect source;
    uint64_t key;
    rkn_texture texture; // Null: nothing to draw.
} glyph_picture;

typedef struct {
    rkn_array(glyph_picture) pictures;
    rkn_texture texture; // Null: this slot is free.
    int width, height;
    int next_x, row_top, row_bottom;
    uint64_t last_used;
} glyph_page;

typedef struct {
    rkn_array(glyph_page) pages;
    rkn_map places;                         // From a key to its page << 32 | its picture there.
    glyph_picture recent[1 << RECENT_BITS]; // Copies of some used in this frame, by a hash of their keys.
    bool has_recent;
    size_t bytes, budget;
    uint64_t frame;
    bool has_failed;
} glyph_cache;

glyph_style glyph_style_make(float size, float spread, bool hard);

// Finds or makes a picture, and copies it. It is blank if it could not be made.
void glyphs_fetch(const font *from, const glyph_style *style, uint64_t key, glyph_picture *copy);

// Valid until the next call. `shift` is below GLYPH_SHIFTS.
static inline const glyph_picture *glyphs_find(glyph_cache *cache, const font *from, uint32_t glyph,
                                               const glyph_style *style, uint32_t shift) {
    uint64_t key = (uint64_t)from->serial << KEY_SERIAL_SHIFT | (uint64_t)glyph << 32 | style->code | shift;
    // Neighbouring glyphs of one style never share a place.
    uint32_t place =
        ((style->code + from->serial) * 0x9e3779b1U >> (32 - RECENT_BITS)) + glyph * GLYPH_SHIFTS + shift;
    glyph_picture *picture = &cache->recent[place % RKN_COUNT(cache->recent)];
    if (picture->key != key) glyphs_fetch(from, style, key, picture);
    return picture;
}

void glyphs_forget(uint16_t font_serial);

// Between frames: while it is over its budget, drops the pages that have been idle longest.
void glyphs_trim(void);
void glyphs_stop(void);
