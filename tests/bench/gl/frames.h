// Rekindle's side of any workload that draws: starting on a renderer, and timing whole frames.
#pragma once

#include "../bench.h"
#include "embed.h"

#include <rekindle/render.h>

static inline void bench_start_engine(const char *renderer) {
    char setting[64];
    (void)snprintf(setting, sizeof setting, "modules.render=%s", renderer);
    engine_start(setting, "window.size=1280x720");
}

// Each timed frame runs one step, calls `work` in its phase, submits, and waits for the renderer by reading
// one pixel.
static inline void bench_time_phase(bench_run *run, int frames, rkn_phase phase, void (*work)(void)) {
    while (bench_next(run, frames)) {
        uint32_t pixel;
        bench_start(run);
        engine_frame_with(phase, work);
        bench_require(rkn_render_image_read(0, (rkn_render_area){0, 0, 1, 1}, &pixel, 1),
                      "cannot read the screen");
        bench_stop(run);
    }
    rkn_image picture = {0};
    if (run->picture && rkn_texture_read((rkn_texture){0}, &picture))
        bench_save_picture(run, picture.pixels, false);
    rkn_free(picture.pixels);
}

static inline void bench_time_frames(bench_run *run, int frames, void (*draw)(void)) {
    bench_time_phase(run, frames, RKN_PHASE_DRAW, draw);
}
