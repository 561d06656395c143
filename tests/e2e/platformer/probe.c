// A module that watches the platformer's last and busiest level, and prints what it saw as one line of JSON.
// It can also set the frame rate, and try the timeline. It changes nothing in the world.
#include "../../../game/platformer/src/game.h"

#include <rekindle/os.h>
#include <rekindle/timeline.h>

#include <stdio.h>
#include <stdlib.h>

// Settling covers what happens once: each digit of the clock is first drawn, and the world first hashed.
enum { MAX_FRAMES = 16384, SETTLING_SECONDS = 11, PACED_CYCLE = 1000, SEEKS = 200 };

typedef struct {
    double logic_ms[MAX_FRAMES], draw_ms[MAX_FRAMES];
    size_t frames, allocating_frames, entities, draw_calls;
    size_t frames_without_step, frames_of_several_steps;
    uint64_t last_step;
    size_t history_bytes, history_steps;
    double slowest_seek_ms;
} probe_state;

RKN_STATE(probe_state, probe);

static double milliseconds(uint64_t begin_ns, uint64_t end_ns) { return (double)(end_ns - begin_ns) / 1e6; }

static void observe(const char *module, rkn_phase phase, uint64_t begin_ns, uint64_t end_ns) {
    (void)module;
    if (phase >= RKN_PHASE_STEP_BEGIN && phase <= RKN_PHASE_STEP_END)
        probe->logic_ms[probe->frames] += milliseconds(begin_ns, end_ns);
    if (phase == RKN_PHASE_DRAW) probe->draw_ms[probe->frames] += milliseconds(begin_ns, end_ns);
}

static void count_frame(void) {
    const game *g = rkn_loop_game_state();
    bool counts = g && g->visit.number == LEVEL_COUNT - 1 && rkn_entity_alive(g->visit.hero) &&
                  !g->visit.won && g->scene_seconds > SETTLING_SECONDS && probe->frames + 1 < MAX_FRAMES;
    if (rkn_entity_count() > probe->entities) probe->entities = rkn_entity_count();
    if (counts) {
        rkn_draw_stats drawn;
        rkn_draw_read_stats(&drawn);
        rkn_memory_stats heap;
        rkn_memory_read_stats((rkn_tag){0}, &heap);
        probe->allocating_frames += heap.frame_count > 0;
        if (drawn.draw_calls > probe->draw_calls) probe->draw_calls = drawn.draw_calls;
        probe->frames++;
    }
    probe->logic_ms[probe->frames] = probe->draw_ms[probe->frames] = 0;
}

static void set_frame_rate(void) {
    float rate = (float)rkn_config_number("probe.fps");
    uint64_t step = rkn_time_steps();
    if (rate == 0 || step == 0) return;
    probe->frames_without_step += step == probe->last_step;
    probe->frames_of_several_steps += step > probe->last_step + 1;
    probe->last_step = step;
    rkn_loop_set_pace(rate);
    rkn_loop_set_flat_out((int64_t)(step % PACED_CYCLE) < PACED_CYCLE - rkn_config_int("probe.paced"));
}

static void try_the_timeline(void) {
    int64_t step = rkn_config_int("probe.seek_at");
    if (step == 0 || (int64_t)rkn_time_steps() != step || probe->history_steps) return;
    rkn_timeline_status history = rkn_timeline_read();
    probe->history_bytes = history.memory_bytes;
    probe->history_steps = history.last - history.first;
    for (uint64_t i = 1; i <= SEEKS && probe->history_steps; i++) {
        uint64_t began = rkn_os_now_ns();
        rkn_timeline_seek(history.first + i * 7919 % probe->history_steps);
        probe->slowest_seek_ms = fmax(probe->slowest_seek_ms, milliseconds(began, rkn_os_now_ns()));
    }
    rkn_loop_exit(0);
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void print_times(const char *name, double *ms) {
    qsort(ms, probe->frames, sizeof *ms, ascending);
    printf("\"%s_ms\": %.4f, \"%s_p99_ms\": %.4f, ", name, ms[probe->frames / 2], name,
           ms[probe->frames * 99 / 100]);
}

static void report(void) {
    printf("{");
    print_times("logic", probe->logic_ms);
    print_times("draw", probe->draw_ms);
    printf("\"frames\": %zu, \"allocating_frames\": %zu, \"entities\": %zu, \"draw_calls\": %zu, ",
           probe->frames, probe->allocating_frames, probe->entities, probe->draw_calls);
    printf("\"frames_without_step\": %zu, \"frames_of_several_steps\": %zu, ", probe->frames_without_step,
           probe->frames_of_several_steps);
    printf("\"history_bytes\": %zu, \"history_steps\": %zu, \"slowest_seek_ms\": %.3f}\n",
           probe->history_bytes, probe->history_steps, probe->slowest_seek_ms);
}

static void resume(void) { rkn_loop_set_observer(observe); }
static void suspend(void) { rkn_loop_set_observer(NULL); }

RKN_MODULE("probe", .state = &rkn_state, .resume = resume, .suspend = suspend,
           RKN_HOOKS({RKN_PHASE_FRAME_BEGIN, 0, try_the_timeline}, {RKN_PHASE_FRAME_END, 0, count_frame},
                     {RKN_PHASE_FRAME_END, 1, set_frame_rate}, {RKN_PHASE_EXIT, 0, report}),
           RKN_SETTINGS({"probe.fps", "0", "The frame rate, in real time.", .kind = RKN_SETTING_NUMBER},
                        {"probe.paced", "1000",
                         "How many steps of each 1000 keep that rate; the rest run flat out.",
                         .kind = RKN_SETTING_INT},
                        {"probe.seek_at", "0", "The step at which to seek all over the history, and exit.",
                         .kind = RKN_SETTING_INT}));
