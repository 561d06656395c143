// Hands the shared timer and workloads to LuaJIT's FFI, so that Lua repeats none of them.
// bench.lua declares the same table.

#include "../workloads/particles.h"
#include "../workloads/text.h"
#include "../workloads/tilemap.h"

#define CONSTANT(name) \
    { #name, BENCH_##name }

static const struct {
    const char *name;
    int value;
} constants[] = {
    CONSTANT(MAP_LAYERS),        CONSTANT(TILE_SIZE),          CONSTANT(TILESET_COLUMNS),
    CONSTANT(TILESET_SIZE),      CONSTANT(TILEMAP_FRAMES),     CONSTANT(TEXT_LINES),
    CONSTANT(LINE_LENGTH),       CONSTANT(FONT_SIZE),          CONSTANT(TEXT_FRAMES),
    CONSTANT(PARTICLE_COUNT),    CONSTANT(PARTICLE_SIZE),      CONSTANT(PARTICLE_MIN_LIFE),
    CONSTANT(PARTICLE_MAX_LIFE), CONSTANT(PARTICLE_MIN_SPEED), CONSTANT(PARTICLE_MAX_SPEED),
    CONSTANT(PARTICLE_GRAVITY),  CONSTANT(PARTICLE_FRAMES),
};

static bench_run the_run;

static int constant(const char *name) {
    for (size_t i = 0; i < sizeof constants / sizeof *constants; i++)
        if (strcmp(constants[i].name, name) == 0) return constants[i].value;
    bench_require(false, "unknown workload constant");
    return 0;
}

static int frame(void) { return the_run.index; }

static void report(uint64_t check) {
    the_run.check = check;
    bench_report(&the_run);
}

const struct {
    bench_run *run;
    int (*constant)(const char *);
    int (*frame)(void);
    void (*report)(uint64_t);
    void (*begin)(bench_run *, const char *, int);
    bool (*next)(bench_run *, int);
    void (*start)(bench_run *);
    void (*stop)(bench_run *);
    void (*save_picture)(const bench_run *, const void *, bool);
    bench_sprite_scene (*sprite_scene_make)(const bench_run *);
    float (*sprite_shift)(const bench_run *);
    void (*sprite_pixels)(uint8_t *, int, int);
    int (*tile_at)(int, int, int);
    int (*camera_x)(int);
    int (*camera_y)(int);
    void (*tileset_pixels)(uint8_t *);
    void (*text_line)(char *, int, int);
    int (*line_x)(int);
    int (*line_y)(int);
} bench_shared = {
    &the_run,
    constant,
    frame,
    report,
    bench_begin,
    bench_next,
    bench_start,
    bench_stop,
    bench_save_picture,
    bench_sprite_scene_make,
    bench_sprite_shift,
    bench_sprite_pixels,
    bench_tile_at,
    bench_camera_x,
    bench_camera_y,
    bench_tileset_pixels,
    bench_text_line,
    bench_line_x,
    bench_line_y,
};
