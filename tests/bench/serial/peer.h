// The two serial workloads, for a peer that defines how to write and read objects.
#pragma once

#include "../workloads/serial.h"

#ifndef PEER_REPEATS
#define PEER_REPEATS BENCH_SERIAL_REPEATS
#endif

// The peer keeps the bytes between the two.
static void write_objects(const bench_object *objects, size_t count);
static void read_objects(bench_object *objects, size_t count);

static void round_trip(bench_run *run) {
    bool timing_write = strcmp(run->name, "serial-write") == 0;
    size_t count = bench_object_count(run);
    bench_object *originals = bench_objects_make(count);
    bench_object *copies = (bench_object *)bench_alloc(count, sizeof *copies);
    if (!timing_write) write_objects(originals, count);
    while (bench_next(run, PEER_REPEATS)) {
        bench_start(run);
        if (timing_write)
            write_objects(originals, count);
        else
            read_objects(copies, count);
        bench_keep(copies);
        bench_stop(run);
    }
    if (timing_write) read_objects(copies, count);
    run->check = bench_objects_check(copies, count);
    free(originals);
    free(copies);
}

static const bench_workload serial_workloads[] = {
    {"serial-write", round_trip}, {"serial-read", round_trip}, {NULL, NULL}};
