// Sprites through OpenGL.
#include "sprites.h"

static void sprite_array(bench_run *run) {
    scene = bench_sprite_scene_make(run);
    uint16_t size = (uint16_t)scene.size;
    batch = bench_alloc((size_t)scene.count, sizeof *batch);
    for (int i = 0; i < scene.count; i++)
        batch[i] = (rkn_quad){{0, 0, size, size}, 0, 0, size, size, RKN_WHITE, 0};
    run_scene(run, draw_batch);
    free(batch);
}

// An unkind shape: at scale 10, 5,000 textures, and no two sprites in a row share one.
static void many_textures(bench_run *run) {
    scene = bench_sprite_scene_make(run);
    scene.count /= 10;
    scene.size = BENCH_MAX_SPRITE_SIZE;
    scene.texture_count = 500 * run->scale;
    for (int i = 0; i < scene.count; i++) scene.sprites[i].texture = i % scene.texture_count;
    run_scene(run, draw_upright);
}

int main(int argc, char **argv) {
    static const bench_workload workloads[] = {
        {"gl-cpu-w1", bench_sprites},   {"gl-cpu-w2", bench_sprites},       {"gl-cpu-w3", bench_sprites},
        {"gl-cpu-array", sprite_array}, {"gl-cpu-textures", many_textures}, {"gl-frame-w1", bench_sprites},
        {"gl-frame-w2", bench_sprites}, {"gl-frame-w3", bench_sprites},     {NULL, NULL}};
    return bench_main(argc, argv, workloads);
}
