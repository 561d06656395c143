// Turns a glyph into a mask of coverage. Any thread.
#pragma once

#include "typeface.h"

// Stands for a character that no font has. Many fonts' own glyph for that is blank.
enum { MISSING_GLYPH = 0 };
#define MISSING_GLYPH_ADVANCE 0.75F // Of the em.

enum { RASTER_MAX_SIDE = 2040 };

typedef struct {
    const typeface *face;
    uint32_t glyph;
    float size;   // Pixels to the em.
    float shift;  // To the right, in [0, 1).
    float spread; // Grows the shape by this many pixels all round, for an outline.
    bool hard;    // Each pixel is either covered or clear.
} raster_request;

typedef struct {
    uint8_t *coverage;
    int left, top; // From the pen on the baseline, with y down.
    int width, height;
} glyph_mask;

// The mask is empty for a blank glyph, and for one beyond RASTER_MAX_SIDE. False if the arena runs out.
bool raster_glyph(const raster_request *request, rkn_arena *arena, glyph_mask *mask);
