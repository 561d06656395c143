// A sheet: frames of one size in one texture, with their durations, tags and slices.
#pragma once

#include <rekindle/animation.h>
#include <rekindle/asset_loader.h>
#include <rekindle/containers.h>

enum { MAX_FRAMES = 65535, MAX_SHEET_PIXELS = 1 << 26, MAX_FRAME_MILLISECONDS = 65535 };

typedef struct {
    rkn_rect source;
    uint32_t milliseconds;
} sheet_frame;

typedef struct {
    const char *name; // Interned, as is a slice's.
    uint16_t first, count, passes;
    rkn_play_direction direction;
} sheet_tag;

// It holds from its frame on, until a later key of that name.
typedef struct {
    const char *name;
    uint32_t frame;
    rkn_slice slice;
} slice_key;

typedef struct {
    rkn_texture texture;
    rkn_image pixels; // Where the frames were composed here, until the texture is made of them.
    bool owns_texture;
    rkn_array(sheet_frame) frames;
    rkn_array(sheet_tag) tags;
    rkn_array(slice_key) slices;
} sheet;

// The kind of asset.
void *sheet_decode(rkn_load *load, const char *path);
rkn_finish sheet_finish(rkn_asset asset, void *data);
void sheet_unload(rkn_asset asset, void *data);

// Makes `count` transparent frames, in a grid.
bool sheet_lay_out(sheet *self, size_t count, int32_t width, int32_t height);
uint8_t *sheet_pixel(const sheet *self, size_t frame, int32_t x, int32_t y);
bool sheet_add_tag(sheet *self, const char *name, int64_t from, int64_t to, rkn_play_direction direction,
                   uint16_t passes);

bool aseprite_read(sheet *self, const char *path, rkn_bytes file);
bool json_sheet_read(sheet *self, rkn_load *load, const char *path, rkn_bytes file);
