// What tests of pictures share: drawing one frame, reading pixels, and running on each back end.
#pragma once

#include "engine.h"

#include <stdlib.h>

#define RED 0xff0000ffU
#define GREEN 0x00ff00ffU
#define BLUE 0x0000ffffU
#define YELLOW 0xffff00ffU
#define MAGENTA 0xff00ffffU

// The test gets the setting that chooses the back end: start_on(state, ...).
#define ON(backend, test)                                                                \
    {                                                                                    \
#test "_on_" #backend, test, NULL, NULL, (char[]) { "modules.render=" #backend } \
    }
#define ON_GL_AND_SOFT(test) ON(gl, test), ON(soft, test)
#define start_on(state, ...) engine_start((const char *)*(state), __VA_ARGS__)

// The last frame. It lasts until the next is taken.
static rkn_image shot;

static inline void take_shot_of(rkn_texture texture) {
    rkn_image read;
    assert_true(rkn_texture_read(texture, &read));
    size_t bytes = (size_t)read.width * (size_t)read.height * 4;
    shot = (rkn_image){rkn_frame_alloc(bytes), read.width, read.height};
    __builtin_memcpy(shot.pixels, read.pixels, bytes);
    rkn_free(read.pixels);
}

static inline void shoot(void (*scene)(void)) {
    engine_frame_with(RKN_PHASE_DRAW, scene);
    take_shot_of((rkn_texture){0});
}

static inline rkn_color pixel_at(int x, int y) {
    const uint8_t *pixel = shot.pixels + ((size_t)y * (size_t)shot.width + (size_t)x) * 4;
    return RKN_RGBA(pixel[0], pixel[1], pixel[2], pixel[3]);
}

// The largest difference among the four bytes.
static inline int color_distance(uint32_t a, uint32_t b) {
    int largest = 0;
    for (int shift = 0; shift < 32; shift += 8) {
        int difference = abs((int)(a >> shift & 255) - (int)(b >> shift & 255));
        if (difference > largest) largest = difference;
    }
    return largest;
}

static inline bool colors_agree(uint32_t a, uint32_t b) { return color_distance(a, b) <= 2; }

#define assert_pixel(x, y, expected)                                                                  \
    (colors_agree(pixel_at(x, y), expected)                                                           \
         ? (void)0                                                                                    \
         : (print_error("(%d, %d) is %08x, not %08x\n", x, y, pixel_at(x, y), (rkn_color)(expected)), \
            _fail(__FILE__, __LINE__)))

static inline int count_pixels(rkn_color color) {
    int count = 0;
    for (int y = 0; y < shot.height; y++)
        for (int x = 0; x < shot.width; x++) count += colors_agree(pixel_at(x, y), color);
    return count;
}

// Letters stand for colours: r, g, b, y, m, w, and '.' for black.
static inline rkn_color color_of_letter(char letter) {
    switch (letter) {
    case 'r': return RED;
    case 'g': return GREEN;
    case 'b': return BLUE;
    case 'y': return YELLOW;
    case 'm': return MAGENTA;
    case 'w': return RKN_WHITE;
    default: return RKN_BLACK;
    }
}

// Rows of letters, each ended by a space or by the end of the text.
static inline rkn_texture texture_of_letters(const char *rows) {
    uint8_t pixels[256][4];
    int32_t count = 0, height = 1;
    for (const char *at = rows; *at; at++) {
        height += *at == ' ';
        for (int i = 0; *at != ' ' && i < 4; i++)
            pixels[count][i] = (uint8_t)(color_of_letter(*at) >> (24 - 8 * i));
        count += *at != ' ';
    }
    return rkn_texture_create(.name = rows, .pixels = pixels, .width = count / height, .height = height);
}

static inline void assert_letters(int left, int top, const char *rows) {
    for (int x = left, y = top; *rows; rows++) {
        if (*rows == ' ') {
            x = left, y++;
            continue;
        }
        assert_pixel(x, y, color_of_letter(*rows));
        x++;
    }
}

static inline rkn_draw_stats frame_stats(void) {
    rkn_draw_stats stats;
    rkn_draw_read_stats(&stats);
    return stats;
}
