// Pixels in memory: an image's pages, or the window's.
#pragma once

#include <rekindle/containers.h>
#include <rekindle/render.h>

enum { MAX_IMAGE_SIZE = 16384, MAX_IMAGE_PAGES = 256 };

typedef struct {
    rkn_slot slot;
    uint32_t *pixels; // A whole vector can be read from any texel, the last included.
    int32_t width, height, pages;
    int32_t stride; // In pixels.
    bool is_target;
} image;

typedef rkn_array(image) image_pool;

static inline uint32_t *image_at(const image *of, int32_t page, int32_t x, int32_t y) {
    return of->pixels + ((ptrdiff_t)page * of->height + y) * of->stride + x;
}

// NULL if there is none of that number.
static inline image *image_find(const image_pool *pool, uint32_t number) {
    return number < pool->count && rkn_slot_in_use(&pool->items[number].slot) ? &pool->items[number] : NULL;
}

static inline void copy_rows(uint32_t *to, size_t to_stride, const uint32_t *from, size_t from_stride,
                             rkn_render_area size) {
    for (size_t y = 0; y < (size_t)size.height; y++)
        __builtin_memcpy(to + y * to_stride, from + y * from_stride, (size_t)size.width * sizeof *to);
}
