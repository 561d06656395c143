// Rekindle's serializer on the objects of workloads/serial.h, and on a whole world of them.
#include "../workloads/serial.h"

#include "embed.h"

#include <rekindle/serial.h>
#include <rekindle/world.h>

#define require(holds) bench_require(holds, rkn_error())

typedef struct {
    bench_object *objects, *read;
    size_t count;
    rkn_buffer bytes;
} sample;

static sample begin(const bench_run *run) {
    engine_start("log.level=error");
    sample made = {.count = bench_object_count(run)};
    made.objects = bench_objects_make(made.count);
    made.read = bench_alloc(made.count, sizeof *made.read);
    require(rkn_encode(&made.bytes, made.objects, made.count));
    return made;
}

static void end(sample *made) {
    free(made->objects);
    free(made->read);
    rkn_buffer_free(&made->bytes);
    engine_stop();
}

#define TIME(run, call)                             \
    while (bench_next(run, BENCH_SERIAL_REPEATS)) { \
        bench_start(run);                           \
        bool done = call;                           \
        bench_stop(run);                            \
        require(done);                              \
    }

static void write_objects(bench_run *run) {
    sample made = begin(run);
    TIME(run, rkn_encode(&made.bytes, made.objects, made.count))
    require(rkn_decode(rkn_buffer_bytes(&made.bytes), made.read, made.count, NULL));
    run->check = bench_objects_check(made.read, made.count);
    end(&made);
}

static void read_objects(bench_run *run) {
    sample made = begin(run);
    TIME(run, rkn_decode(rkn_buffer_bytes(&made.bytes), made.read, made.count, NULL))
    run->check = bench_objects_check(made.read, made.count);
    end(&made);
}

static void migrate_objects(bench_run *run) {
    sample made = begin(run);
    bench_migrated_object *migrated = bench_alloc(made.count, sizeof *migrated);
    TIME(run, rkn_decode(rkn_buffer_bytes(&made.bytes), migrated, made.count, NULL))
    run->check = bench_migrated_check(migrated, made.count);
    free(migrated);
    end(&made);
}

// Saves, loads and hashes a world that is 256 MB at scale 10.
static void round_trip_world(bench_run *run) {
    engine_start("log.level=error");
    rkn_block *block = rkn_world_block(.name = "objects", .type = RKN_TYPE(bench_object));
    require(block && rkn_block_resize(block, (size_t)run->scale * (256 << 20) / 10 / sizeof(bench_object)));
    for (size_t i = 0; i < block->count; i++) ((bench_object *)block->items)[i] = bench_object_at(i);
    rkn_buffer bytes = {0};
    TIME(run, rkn_encode_world(&bytes, 0) && rkn_decode_world(rkn_buffer_bytes(&bytes)) &&
                  rkn_hash_world(&run->check))
    rkn_buffer_free(&bytes);
    engine_stop();
}

int main(int argc, char **argv) {
    static const bench_workload workloads[] = {
        {"serial-write", write_objects},
        {"serial-read", read_objects},
        {"serial-migrate", migrate_objects},
        {"serial-world", round_trip_world},
        {NULL, NULL},
    };
    return bench_main(argc, argv, workloads);
}
