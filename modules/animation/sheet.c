#include "sheet.h"

#include <rekindle/log.h>
#include <rekindle/str.h>

#include <math.h>
#include <string.h>

bool sheet_lay_out(sheet *self, size_t count, int32_t width, int32_t height) {
    if (count == 0 || width <= 0 || height <= 0) return rkn_fail("it has no frames, or they have no size");
    double square = ceil(sqrt((double)count * height / width));
    size_t columns =
        (size_t)fmax(fmin(fmin(square, (double)count), floor((double)RKN_MAX_TEXTURE_SIZE / width)), 1);
    size_t across = columns * (size_t)width, down = (count + columns - 1) / columns * (size_t)height;
    if (across > RKN_MAX_TEXTURE_SIZE || down > RKN_MAX_TEXTURE_SIZE || across * down > MAX_SHEET_PIXELS)
        return rkn_fail("%zu frames of %dx%d do not fit a sheet; the limit is %d pixels a side and %d in all",
                        count, width, height, RKN_MAX_TEXTURE_SIZE, MAX_SHEET_PIXELS);
    self->pixels = (rkn_image){rkn_alloc(across * down * 4), (int32_t)across, (int32_t)down};
    if (!self->pixels.pixels || !rkn_array_reserve(&self->frames, count)) return false;
    self->frames.count = count;
    for (size_t i = 0, row = 0; i < count; row = ++i / columns)
        self->frames.items[i] = (sheet_frame){{(float)(i % columns * (size_t)width),
                                               (float)(row * (size_t)height), (float)width, (float)height},
                                              100};
    return true;
}

uint8_t *sheet_pixel(const sheet *self, size_t frame, int32_t x, int32_t y) {
    rkn_rect source = self->frames.items[frame].source;
    return self->pixels.pixels +
           4 * (((size_t)source.y + (size_t)y) * (size_t)self->pixels.width + (size_t)source.x + (size_t)x);
}

// Aseprite keeps tags that reach past the last frame.
bool sheet_add_tag(sheet *self, const char *name, int64_t from, int64_t to, rkn_play_direction direction,
                   uint16_t passes) {
    int64_t last = (int64_t)self->frames.count - 1;
    if (from < 0 || to < from)
        return rkn_fail("the tag \"%s\" runs from frame %lld to %lld", name, (long long)from, (long long)to);
    if (to > last) to = last;
    if (from > to) from = to;
    return rkn_array_push(&self->tags,
                          (sheet_tag){name, (uint16_t)from, (uint16_t)(to - from + 1), passes, direction});
}

static bool looks_like_json(rkn_bytes file) {
    const char *text = file.data;
    if (file.size >= 6 && memcmp(text + 4, "\xe0\xa5", 2) == 0) return false;
    return text[strspn(text, "\xef\xbb\xbf \t\r\n")] == '{';
}

static void sheet_free(sheet *self) {
    rkn_free(self->pixels.pixels);
    rkn_array_free(&self->frames);
    rkn_array_free(&self->tags);
    rkn_array_free(&self->slices);
    rkn_free(self);
}

void *sheet_decode(rkn_load *load, const char *path) {
    rkn_bytes file = rkn_load_read(load, NULL);
    sheet *self = file.data ? rkn_alloc(sizeof *self) : NULL;
    if (!self) return NULL;
    if (!(looks_like_json(file) ? json_sheet_read(self, load, path, file)
                                : aseprite_read(self, path, file))) {
        sheet_free(self);
        return NULL;
    }
    rkn_rect first = self->frames.items[0].source;
    rkn_asset_facts facts = {
        .width = (uint32_t)first.w, .height = (uint32_t)first.h, .count = (uint32_t)self->frames.count};
    rkn_array_each (frame, &self->frames) facts.seconds += (float)frame->milliseconds / 1000;
    rkn_load_describe(load,
                      self->frames.count * sizeof(sheet_frame) +
                          (size_t)self->pixels.width * (size_t)self->pixels.height * 4,
                      &facts);
    return self;
}

rkn_finish sheet_finish(rkn_asset asset, void *data) {
    sheet *self = data;
    rkn_image frames = self->pixels;
    if (!frames.pixels) return RKN_FINISH_DONE;
    const char *path = rkn_asset_path(asset);
    const char *name =
        rkn_intern_printf("frames of %.*s%s", (int)strcspn(path, ":"), path, strchr(path, '/'));
    self->texture = rkn_texture_create(.name = name, .pixels = frames.pixels, .width = frames.width,
                                       .height = frames.height, .shared = true);
    self->owns_texture = self->texture.id != 0;
    rkn_free(frames.pixels);
    self->pixels.pixels = NULL;
    return self->owns_texture ? RKN_FINISH_DONE : RKN_FINISH_FAILED;
}

void sheet_unload(rkn_asset asset, void *data) {
    (void)asset;
    sheet *self = data;
    if (self->owns_texture) rkn_texture_destroy(self->texture);
    sheet_free(self);
}
