// Glyph outlines and their filling: the part that stb_truetype does. Any thread.
#pragma once

#include "typeface.h"

#include <stb_truetype.h>

// In font units, with y up.
typedef struct {
    stbtt_vertex *vertices;
    int count;
} outline;

// Both take their memory from `arena`, and fail only when it runs out.
bool outline_read(const typeface *face, uint32_t glyph, rkn_arena *arena, outline *shape);

// A vertex at (x, y) lands on pixel (x * scale + origin.x, -y * scale + origin.y).
bool outline_fill(outline shape, float scale, vec2s origin, stbtt__bitmap *bitmap, rkn_arena *arena);

// The height of the glyph's highest point.
int32_t outline_top(const typeface *face, uint32_t glyph);

bool outline_check_cff(const typeface *face);
