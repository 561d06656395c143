// Records the world on the real timeline. What is timed is the end of the frame, in which the timeline enters
// the step: comparing, making the patch, and storing it in the history.
#include "../workloads/snapshot.h"

#include <embed.h>
#include <rekindle/timeline.h>
#include <rekindle/world.h>

#include <math.h>

typedef struct {
    char unused;
} game;

static bench_run *timed;
static rkn_block *objects;

static size_t world_size(void) { return objects->count * objects->stride; }

static void tick(game *g, float dt) {
    (void)g, (void)dt;
    if (timed) bench_world_step(objects->items, world_size(), timed->index);
}

RKN_GAME(game, .tick = tick);

static void time_timeline(const char *module, rkn_phase phase, uint64_t begin_ns, uint64_t end_ns) {
    if (phase == RKN_PHASE_FRAME_END && strcmp(module, "timeline") == 0 && timed->index > 0)
        timed->samples_ms[timed->sample_count++] = (double)(end_ns - begin_ns) * 1e-6;
}

static void start_world(size_t size, const char *setting) {
    engine_start("modules.timeline=timeline", setting);
    objects = rkn_world_block(.name = "objects", .type = RKN_TYPE(bench_world_object));
    bench_require(objects && rkn_block_resize(objects, size / objects->stride), rkn_error());
    bench_world_fill(objects->items, world_size());
    engine_frames(2);
}

static void record(bench_run *run) {
    start_world(bench_world_size(run), run->scale > 1 ? "timeline.memory=2G" : NULL);
    timed = run;
    rkn_loop_set_observer(time_timeline);
    while (bench_next(run, BENCH_SNAPSHOT_STEPS)) engine_frames(1);
    rkn_loop_set_observer(NULL);

    uint64_t last = rkn_timeline_read().last;
    rkn_timeline_seek(0);
    bench_require(objects->count == 0, "the history did not reach back to the start");
    rkn_timeline_seek(last);
    run->check = bench_hash(0, objects->items, world_size());
    engine_stop();
}

// Three minutes of a world of scale / 10 MiB, in the default budget. Each repetition is the slowest of 50
// seeks.
static void seek(bench_run *run) {
    enum { STEPS = 3 * 60 * RKN_STEPS_PER_SECOND };
    start_world(((size_t)run->scale << 20) / 10, NULL);
    timed = run;
    for (run->index = 0; run->index < STEPS; run->index++) engine_frames(1);
    bench_require(rkn_timeline_read().first == 0, "three minutes did not fit in the history");
    run->check = rkn_timeline_read().memory_bytes;
    for (run->index = -1; bench_next(run, 9);) {
        double slowest_ms = 0;
        for (unsigned i = 0; i < 50; i++) {
            double began_ms = bench_now_ms();
            rkn_timeline_seek((uint64_t)bench_random((uint64_t)run->index, i, 0, STEPS));
            slowest_ms = fmax(slowest_ms, bench_now_ms() - began_ms);
        }
        run->samples_ms[run->sample_count++] = slowest_ms;
    }
    engine_stop();
}

int main(int argc, char **argv) {
    static const bench_workload workloads[] = {
        {"snapshot", record}, {"snapshot-1mb", record}, {"snapshot-seek", seek}, {NULL, NULL}};
    return bench_main(argc, argv, workloads);
}
