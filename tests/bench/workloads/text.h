// text: 10,000 glyphs of Go Regular, white on black, different in every frame.
//
// Making the strings is not timed. A timed frame clears, draws each line with
// one call, submits and waits. The check is the number of glyphs in a frame.
#pragma once

#include "../bench.h"

enum {
    BENCH_TEXT_LINES = 100,
    BENCH_LINE_LENGTH = 100,
    BENCH_FONT_SIZE = 11, // Pixels to the em.
    BENCH_TEXT_FRAMES = 60,
};

// Writes BENCH_LINE_LENGTH letters and a terminator.
static inline void bench_text_line(char *text, int frame, int line) {
    uint64_t first = ((uint64_t)frame * BENCH_TEXT_LINES + (uint64_t)line) * BENCH_LINE_LENGTH;
    for (int i = 0; i < BENCH_LINE_LENGTH; i++)
        text[i] = (char)bench_random(first + (uint64_t)i, 0, 'a', 'z');
    text[BENCH_LINE_LENGTH] = 0;
}

// A line's top left corner: two columns of fifty.
static inline int bench_line_x(int line) { return 8 + line / 50 * 636; }
static inline int bench_line_y(int line) { return 8 + line % 50 * 14; }
