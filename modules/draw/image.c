// Pixels on their way in and out: image files, and the back end's premultiplied form.
#include "state.h"

#include <limits.h>
#include <rekindle/os.h>
#include <stb_image.h>
#include <stb_image_write.h>
#include <string.h>

// No format packs more pixels into a byte than a one-bit PNG does, so a header that claims more is damaged.
enum { MAX_PIXELS_PER_BYTE = 8 * 1032 };

bool image_allocate(rkn_image *image, int32_t width, int32_t height) {
    *image = (rkn_image){NULL, width, height};
    image->pixels = rkn_alloc(image_bytes(image));
    return image->pixels != NULL;
}

// Decoding

// stb_image makes up the rest of a JPEG, BMP or TGA that is cut short. Reading through these shows it.
typedef struct {
    rkn_bytes rest;
    const char *lookahead; // Its own buffer, which it fills first and may fill only in part.
    bool ran_out;
} file_reader;

static void skip_bytes(void *user, int count) {
    file_reader *reader = user;
    size_t step = (size_t)count < reader->rest.size ? (size_t)count : reader->rest.size;
    reader->rest = (rkn_bytes){(const char *)reader->rest.data + step, reader->rest.size - step};
}

static int read_bytes(void *user, char *data, int wanted) {
    file_reader *reader = user;
    if (!reader->lookahead) reader->lookahead = data;
    int count = (size_t)wanted < reader->rest.size ? wanted : (int)reader->rest.size;
    reader->ran_out |= count < wanted && (count == 0 || data != reader->lookahead);
    memcpy(data, reader->rest.data, (size_t)count);
    skip_bytes(reader, count);
    return count;
}

static int at_end(void *user) { return ((const file_reader *)user)->rest.size == 0; }

// While it guesses the format it reads this far ahead, and cannot go back once the callbacks have run dry.
enum { GUESSING_BYTES = 128 };

// So a smaller file is read with two different tails. If it is whole, they make no difference.
static uint8_t *decode_tiny(rkn_bytes file, int *width, int *height, bool *ran_out) {
    uint8_t *pixels = stbi_load_from_memory(file.data, (int)file.size, width, height, NULL, 4);
    if (!pixels) return NULL;
    uint8_t padded[2 * GUESSING_BYTES];
    memcpy(memset(padded, 0xff, sizeof padded), file.data, file.size);
    int other_width = 0, other_height = 0;
    uint8_t *other = stbi_load_from_memory(padded, sizeof padded, &other_width, &other_height, NULL, 4);
    *ran_out = !other || other_width != *width || other_height != *height ||
               memcmp(pixels, other, (size_t)*width * (size_t)*height * 4) != 0;
    stbi_image_free(other);
    return pixels;
}

static uint8_t *decode_pixels(rkn_bytes file, int *width, int *height, bool *ran_out) {
    if (file.size < GUESSING_BYTES) return decode_tiny(file, width, height, ran_out);
    file_reader reader = {.rest = file};
    const stbi_io_callbacks callbacks = {read_bytes, skip_bytes, at_end};
    uint8_t *pixels = stbi_load_from_callbacks(&callbacks, &reader, width, height, NULL, 4);
    *ran_out = reader.ran_out;
    return pixels;
}

bool image_measure(const char *name, rkn_bytes file, vec2s *size) {
    int width = 0, height = 0;
    if (file.size == 0) return rkn_fail("%s: the file is empty", name);
    if (file.size > INT_MAX || !stbi_info_from_memory(file.data, (int)file.size, &width, &height, NULL)) {
        if (file.size >= 6 && memcmp((const char *)file.data + 4, "\xe0\xa5", 2) == 0)
            return rkn_fail("%s: this is an Aseprite file; load it with rkn_sheet_load()", name);
        return rkn_fail("%s: not a PNG, JPEG, TGA or BMP image, or its header is damaged", name);
    }
    if (height < 0 && height > INT_MIN) height = -height; // A BMP whose rows run from the top.
    if (width < 1 || height < 1 || width > RKN_MAX_TEXTURE_SIZE || height > RKN_MAX_TEXTURE_SIZE)
        return rkn_fail("%s: the image is %dx%d; each side must be from 1 to %d", name, width, height,
                        RKN_MAX_TEXTURE_SIZE);
    *size = rkn_vec2((float)width, (float)height);
    return true;
}

bool image_decode(const char *name, rkn_bytes file, rkn_image *image) {
    *image = (rkn_image){0};
    vec2s size;
    if (!image_measure(name, file, &size)) return false;
    int width = (int)size.x, height = (int)size.y;
    bool cut_short = (size_t)width * (size_t)height / MAX_PIXELS_PER_BYTE > file.size;
    uint8_t *pixels = cut_short ? NULL : decode_pixels(file, &width, &height, &cut_short);
    bool decoded = pixels && !cut_short && image_allocate(image, width, height);
    if (decoded)
        memcpy(image->pixels, pixels, image_bytes(image));
    else if (cut_short)
        (void)rkn_fail("%s: the file ends before its image does", name);
    else
        (void)rkn_fail("%s: cannot decode the image: %s", name, pixels ? rkn_error() : stbi_failure_reason());
    stbi_image_free(pixels);
    return decoded;
}

static void append_bytes(void *buffer, void *data, int size) {
    rkn_buffer_append(buffer, data, (size_t)size);
}

bool image_write_png(const char *native_path, const rkn_image *image) {
    // The encoder counts bytes in an int.
    if (image->width < 1 || image->height < 1 || image_bytes(image) > INT_MAX / 4 * 3)
        return rkn_fail("%s: cannot write a picture of %dx%d", native_path, image->width, image->height);
    rkn_buffer file = {0};
    bool written =
        stbi_write_png_to_func(append_bytes, &file, image->width, image->height, 4, image->pixels, 0) &&
                !file.failed
            ? rkn_os_replace(native_path, file.data, file.size, NULL)
            : rkn_fail("%s: out of memory for the picture", native_path);
    rkn_buffer_free(&file);
    return written;
}

// The back end

static void premultiply_row(uint32_t *restrict to, const uint8_t *restrict from, size_t count) {
    for (size_t x = 0; x < count; x++, from += 4)
        to[x] = from[3] == 255 ? 0xff000000U | (uint32_t)(from[0] << 16 | from[1] << 8 | from[2])
                               : premultiplied(from[0], from[1], from[2], from[3]);
}

// Sends the stale part of a texture, in bands that stay in the cache.
bool image_upload(const texture_record *texture, uint32_t image) {
    enum { BAND_TEXELS = 1 << 16 };
    rkn_render_area part = texture->stale;
    size_t width = (size_t)part.width;
    int32_t band_rows = BAND_TEXELS / part.width;
    rkn_scratch scratch = rkn_scratch_begin();
    uint32_t *band = rkn_arena_alloc(scratch.arena, BAND_TEXELS * sizeof *band);
    for (int32_t y = part.y, end = part.y + part.height; band && y < end; y += band_rows) {
        int32_t rows = end - y < band_rows ? end - y : band_rows;
        for (int32_t row = 0; row < rows; row++) {
            size_t first = (size_t)(y + row) * (size_t)texture->source.width + (size_t)part.x;
            premultiply_row(band + (size_t)row * width, texture->source.pixels + first * 4, width);
        }
        rkn_render_area area = {texture->u + part.x, texture->v + y, part.width, rows};
        rkn_render_image_write(image, texture->page, area, band, width);
    }
    rkn_scratch_end(scratch);
    draw->counting.texture_bytes += width * (size_t)part.height * 4;
    return band != NULL;
}

// The pixels come as the back end has them; see image_straighten().
bool image_download(uint32_t target, int32_t width, int32_t height, rkn_image *image) {
    if (!image_allocate(image, width, height)) return false;
    if (rkn_render_image_read(target, image_area(image), (uint32_t *)(void *)image->pixels, (size_t)width))
        return true;
    rkn_free(image->pixels);
    image->pixels = NULL;
    return false;
}

void image_straighten(rkn_image *image) {
    for (uint8_t *at = image->pixels, *end = at + image_bytes(image); at != end; at += 4) {
        uint32_t pixel;
        memcpy(&pixel, at, sizeof pixel);
        uint32_t alpha = pixel >> 24;
        for (int channel = 0; channel < 3; channel++) {
            uint32_t value = pixel >> (16 - 8 * channel) & 255;
            if (alpha != 255) value = alpha ? (value * 255 + alpha / 2) / alpha : 0;
            at[channel] = (uint8_t)(value < 255 ? value : 255);
        }
        at[3] = (uint8_t)alpha;
    }
}
