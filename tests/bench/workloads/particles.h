// particles: 200,000 live particles, moved and drawn.
//
// One untimed burst spreads them evenly over the screen, heading every way. Over
// its life each falls, shrinks from 4 pixels to 2, and fades from opaque white to
// clear red. The texture is bench_sprite_pixels(rgba, BENCH_PARTICLE_SIZE, 0),
// alpha blended. A timed frame updates by 1/60 s, clears to black, draws, submits
// and waits. The check is the number alive at the end: all of them.
#pragma once

#include "sprites.h"

enum {
    BENCH_PARTICLE_COUNT = 200000, // Times the scale.
    BENCH_PARTICLE_SIZE = 4,
    BENCH_PARTICLE_MIN_LIFE = 2, // Seconds.
    BENCH_PARTICLE_MAX_LIFE = 4,
    BENCH_PARTICLE_MIN_SPEED = 10, // Pixels a second.
    BENCH_PARTICLE_MAX_SPEED = 60,
    BENCH_PARTICLE_GRAVITY = 30,
    BENCH_PARTICLE_FRAMES = 21,
};
