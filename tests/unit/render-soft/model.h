// render.h, followed to the letter: one pixel at a time, in doubles, with no regard for speed.
#pragma once

#include <rekindle/render.h>

typedef struct {
    uint32_t pixel;
    bool in_doubt; // Its centre is so near the line between two texels that either will do.
} modelled;

// What one quad makes of the target's pixel (x, y). The image is one page, `stride` pixels wide.
modelled model_pixel(const rkn_render_batch *batch, const rkn_render_quad *quad, const uint32_t *image,
                     int stride, int x, int y, uint32_t before);
