// What every benchmark program shares, in C or C++: arguments, timing, seeded
// numbers and the result line. README.md describes the protocol.
//
//     static void iterate(bench_run *run) {
//         while (bench_next(run, 20)) {
//             bench_start(run);
//             move_everything();
//             bench_stop(run);
//         }
//         run->check = sum_of_positions();
//     }
//
//     int main(int argc, char **argv) {
//         static const bench_workload workloads[] = {{"entity-iterate", iterate}, {NULL, NULL}};
//         return bench_main(argc, argv, workloads);
//     }
#pragma once

#include <inttypes.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { BENCH_WIDTH = 1280, BENCH_HEIGHT = 720, BENCH_MAX_SAMPLES = 512 };

typedef struct {
    const char *name;
    const char *picture; // Where the last frame goes; NULL in a timed run.
    uint64_t check;      // Set by the workload. Equal on every side.
    int scale;
    int index; // The repetition, frame or step under way. 0 is the warm-up.
    int sample_count;
    bool quick;
    double started_ms;
    double samples_ms[BENCH_MAX_SAMPLES];
} bench_run;

typedef struct {
    const char *name;
    void (*run)(bench_run *run);
} bench_workload;

static inline void bench_require(bool holds, const char *otherwise) {
    if (holds) return;
    fprintf(stderr, "%s\n", otherwise);
    exit(1);
}

// Zeroed memory, or exit.
static inline void *bench_alloc(size_t count, size_t size) {
    void *memory = calloc(count, size);
    bench_require(memory != NULL, "out of memory");
    return memory;
}

// Stops the compiler from dropping or moving the writes behind a pointer.
static inline void bench_keep(const void *memory) { __asm__ volatile("" : : "r"(memory) : "memory"); }

// SplitMix64's finaliser. Having no state, it lets any item be made on its own.
static inline uint64_t bench_mix(uint64_t value) {
    value += 0x9e3779b97f4a7c15u;
    value = (value ^ (value >> 30)) * 0xbf58476d1ce4e5b9u;
    value = (value ^ (value >> 27)) * 0x94d049bb133111ebu;
    return value ^ (value >> 31);
}

// A number in [low, high] that depends only on the item and on which of its properties is asked for.
static inline int bench_random(uint64_t item, unsigned property, int low, int high) {
    return low + (int)(bench_mix(item * 64 + property) % (uint64_t)(high - low + 1));
}

static inline uint64_t bench_hash(uint64_t hash, const void *data, size_t size) {
    for (size_t at = 0; at < size; at += 8) {
        uint64_t word = 0;
        memcpy(&word, (const char *)data + at, size - at < 8 ? size - at : 8);
        hash = bench_mix(hash ^ word);
    }
    return hash;
}

static inline double bench_now_ms(void) {
    struct timespec now;
#ifdef CLOCK_MONOTONIC
    clock_gettime(CLOCK_MONOTONIC, &now);
#else
    timespec_get(&now, TIME_UTC);
#endif
    static time_t first_second; // Keeps nanoseconds within a double's precision.
    if (!first_second) first_second = now.tv_sec;
    return (double)(now.tv_sec - first_second) * 1e3 + (double)now.tv_nsec * 1e-6;
}

// True for one warm-up and then `repeats` repetitions; fewer in a quick run or a picture run.
// Afterwards run->index is that of the last one.
static inline bool bench_next(bench_run *run, int repeats) {
    if (run->quick) repeats = (repeats + 2) / 3;
    if (run->picture) repeats = 1;
    if (run->index >= repeats) return false;
    run->index++;
    return true;
}

static inline void bench_start(bench_run *run) { run->started_ms = bench_now_ms(); }

static inline void bench_stop(bench_run *run) {
    double elapsed_ms = bench_now_ms() - run->started_ms;
    if (run->index > 0 && run->sample_count < BENCH_MAX_SAMPLES)
        run->samples_ms[run->sample_count++] = elapsed_ms;
}

// Saves BENCH_WIDTH x BENCH_HEIGHT pixels of RGBA bytes, if this run wants a picture.
static inline void bench_save_picture(const bench_run *run, const void *rgba, bool bottom_row_first) {
    if (!run->picture) return;
    FILE *file = fopen(run->picture, "wb");
    bench_require(file != NULL, "cannot create the file that BENCH_PICTURE names");
    fprintf(file, "P6\n%d %d\n255\n", BENCH_WIDTH, BENCH_HEIGHT);
    for (size_t y = 0; y < BENCH_HEIGHT; y++) {
        size_t row = bottom_row_first ? BENCH_HEIGHT - 1 - y : y;
        for (size_t x = 0; x < BENCH_WIDTH; x++)
            fwrite((const char *)rgba + (row * BENCH_WIDTH + x) * 4, 3, 1, file);
    }
    bench_require(fclose(file) == 0, "cannot write the picture");
}

static inline void bench_begin(bench_run *run, const char *name, int scale) {
    memset(run, 0, sizeof *run);
    run->name = name;
    run->scale = scale;
    run->index = -1;
    run->picture = getenv("BENCH_PICTURE");
    run->quick = getenv("BENCH_QUICK") != NULL;
}

static inline int bench_compare_ms(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static inline void bench_report(bench_run *run) {
    int count = run->sample_count;
    bench_require(count > 0, "the workload timed nothing");
    qsort(run->samples_ms, (size_t)count, sizeof(double), bench_compare_ms);
    double median_ms = (run->samples_ms[(count - 1) / 2] + run->samples_ms[count / 2]) / 2;
    printf("ms=%.6f check=%" PRIu64 "\n", median_ms, run->check);
    fflush(stdout);
}

// `workloads` ends with {NULL, NULL}.
static inline int bench_main(int argc, char **argv, const bench_workload *workloads) {
    if (argc == 2 && strcmp(argv[1], "--list") == 0) {
        for (; workloads->name; workloads++) puts(workloads->name);
        return 0;
    }
    int scale = argc > 2 ? atoi(argv[2]) : 1;
    for (; argc > 1 && scale > 0 && workloads->name; workloads++) {
        if (strcmp(workloads->name, argv[1]) != 0) continue;
        static bench_run run;
        bench_begin(&run, workloads->name, scale);
        workloads->run(&run);
        bench_report(&run);
        return 0;
    }
    fprintf(stderr, "usage: %s WORKLOAD [SCALE]; --list names the workloads\n", argv[0]);
    return 2;
}
