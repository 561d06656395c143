// Seeds: game/platformer/assets/particles/*.png tests/abi/*/assets/*.tga ../shared/corpus/png/**/*.png
//
// Makes a PNG, JPEG, TGA or BMP file of the input. Whole, it must give its pixels back; cut short anywhere,
// it must be refused or give the same.
//
// stb_image asks for as much memory as a PNG's chunk claims to hold, and touches only what is there.
// Options: -malloc_limit_mb=4096
#include "fuzz.h"

#include <rekindle/str.h>

#include <stb/stb_image_write.h>

enum { PNG, JPEG, TGA, PLAIN_TGA, BMP, FORMAT_COUNT, MAX_SIDE = 24 };

typedef struct {
    uint8_t format, width, height, lacks_alpha;
    uint16_t missing_bytes;
} choices;

static void append(void *file, void *data, int size) { rkn_buffer_append(file, data, (size_t)size); }

static bool encode(int format, int width, int height, int channels, const uint8_t *pixels, rkn_buffer *file) {
    stbi_write_tga_with_rle = format == TGA;
    switch (format) {
    case PNG: return stbi_write_png_to_func(append, file, width, height, channels, pixels, 0);
    case JPEG: return stbi_write_jpg_to_func(append, file, width, height, channels, pixels, 80);
    case BMP: return stbi_write_bmp_to_func(append, file, width, height, channels, pixels);
    default: return stbi_write_tga_to_func(append, file, width, height, channels, pixels);
    }
}

// From a copy of just that size, so that reading past it is caught.
static bool decode(const void *data, size_t size, rkn_image *image) {
    void *copy = memcpy(malloc(size + !size), data, size);
    bool decoded = rkn_image_decode("input", (rkn_bytes){copy, size}, image);
    free(copy);
    rkn_assert(decoded ? image->width > 0 && image->height > 0 : strstr(rkn_error(), "input: ") != NULL);
    return decoded;
}

static void try_made_file(rkn_bytes input) {
    choices chosen;
    take_choices(&input, &chosen, sizeof chosen);
    int format = chosen.format % FORMAT_COUNT, channels = chosen.lacks_alpha % 2 ? 3 : 4;
    int width = 1 + chosen.width % MAX_SIDE, height = 1 + chosen.height % MAX_SIDE;
    size_t count = (size_t)width * (size_t)height;
    uint8_t pixels[MAX_SIDE * MAX_SIDE * 4];
    take_choices(&input, pixels, sizeof pixels);

    rkn_buffer file = {0};
    rkn_image whole, part;
    rkn_assert(encode(format, width, height, channels, pixels, &file) &&
               decode(file.data, file.size, &whole));
    rkn_assert(whole.width == width && whole.height == height);
    for (size_t i = 0; format != JPEG && i < count; i++)
        rkn_assert(memcmp(whole.pixels + i * 4, pixels + i * (size_t)channels, 3) == 0);
    if (decode(file.data, file.size - 1 - chosen.missing_bytes % file.size, &part))
        rkn_assert(part.width == width && part.height == height &&
                   memcmp(part.pixels, whole.pixels, count * 4) == 0);
    rkn_free(part.pixels);
    rkn_free(whole.pixels);
    rkn_buffer_free(&file);
}

static void start(void) { engine_start(NULL); }

static void try_input(const uint8_t *data, size_t size) {
    try_made_file((rkn_bytes){data, size});
    rkn_image image;
    if (tries_libraries() && decode(data, size, &image)) rkn_free(image.pixels);
}
