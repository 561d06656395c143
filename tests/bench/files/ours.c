// An unkind shape for --growth: at scale 10, a mount with 10,000 files in one folder.
#include "../bench.h"
#include "embed.h"

#include <rekindle/asset_loader.h>
#include <rekindle/str.h>

enum { FILES = 1000, REPEATS = 3 };

static int count;

// Asked for in another case than it has on the disk.
static const char *path_of(int index) { return rkn_intern_printf("MANY/FILE %d.txt", index); }

static void start(const bench_run *run) {
    count = FILES * run->scale;
    for (int i = 0; i < count; i++) {
        char name[64];
        (void)snprintf(name, sizeof name, "assets/many/file %d.txt", i);
        engine_write_text(name, name);
    }
    engine_start(NULL);
}

static void list_and_read(bench_run *run) {
    start(run);
    while (bench_next(run, REPEATS)) {
        bench_start(run);
        run->check = rkn_file_list("many").count;
        for (int i = 0; i < count; i++)
            bench_require(rkn_file_read(path_of(i)).size > 0, "cannot read a file");
        bench_stop(run);
        engine_frames(1);
    }
    engine_stop();
}

static void request_all(void) {
    for (int i = 0; i < count; i++) rkn_blob_load(path_of(i));
}

static void release_all(void) { rkn_asset_release_group(""); }

static rkn_asset_stats settle(void) {
    rkn_asset_stats stats;
    do {
        engine_frames(1);
        rkn_asset_read_stats(&stats);
    } while (stats.in_flight > 0);
    return stats;
}

static void load_and_release(bench_run *run) {
    start(run);
    while (bench_next(run, REPEATS)) {
        bench_start(run);
        engine_frame_with(RKN_PHASE_TICK, request_all);
        run->check = settle().in_memory;
        engine_frame_with(RKN_PHASE_TICK, release_all);
        while (settle().in_memory > 0) continue;
        bench_stop(run);
    }
    engine_stop();
}

int main(int argc, char **argv) {
    static const bench_workload workloads[] = {
        {"files-read", list_and_read}, {"files-load", load_and_release}, {NULL, NULL}};
    return bench_main(argc, argv, workloads);
}
