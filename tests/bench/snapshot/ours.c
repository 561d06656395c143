// Records the world on the real timeline. What is timed is the end of the frame, in which the timeline enters
// the step: comparing, making the patch, and storing it in the history.
#include "../workloads/snapshot.h"

#include <embed.h>
#include <rekindle/timeline.h>
#include <rekindle/world.h>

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

static void record(bench_run *run) {
    engine_start("modules.timeline=timeline", run->scale > 1 ? "timeline.memory=2G" : NULL);
    objects = rkn_world_block(.name = "objects", .type = RKN_TYPE(bench_world_object));
    bench_require(objects && rkn_block_resize(objects, bench_world_size(run) / objects->stride), rkn_error());
    bench_world_fill(objects->items, world_size());
    engine_frames(2);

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

int main(int argc, char **argv) {
    static const bench_workload workloads[] = {{"snapshot", record}, {"snapshot-1mb", record}, {NULL, NULL}};
    return bench_main(argc, argv, workloads);
}
