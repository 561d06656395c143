// The built-in face for pixel art: Latin letters drawn on a grid of 8 pixels to the em. One font unit is one
// pixel, and a glyph's number is its character's.
#pragma once

#include "outline.h"

typeface pixel_face(void);
uint32_t pixel_face_glyph(uint32_t codepoint);
int32_t pixel_face_advance(uint32_t glyph);
bool pixel_face_outline(uint32_t glyph, rkn_arena *arena, outline *shape);
