// One burst of particles, which the engine moves and draws by itself.
#include "../gl/frames.h"
#include "../workloads/particles.h"

static uint32_t count;

static void burst(void) {
    uint8_t pixels[BENCH_PARTICLE_SIZE * BENCH_PARTICLE_SIZE * 4];
    bench_sprite_pixels(pixels, BENCH_PARTICLE_SIZE, 0);
    rkn_texture disc = rkn_texture_create(.name = "disc", .pixels = pixels, .width = BENCH_PARTICLE_SIZE,
                                          .height = BENCH_PARTICLE_SIZE);
    rkn_particles_burst(.count = count, .texture = disc, .pos = {{BENCH_WIDTH / 2.0F, BENCH_HEIGHT / 2.0F}},
                        .area = {{BENCH_WIDTH, BENCH_HEIGHT}},
                        .life = (BENCH_PARTICLE_MAX_LIFE + BENCH_PARTICLE_MIN_LIFE) / 2.0F,
                        .life_spread = (BENCH_PARTICLE_MAX_LIFE - BENCH_PARTICLE_MIN_LIFE) / 2.0F,
                        .speed = (BENCH_PARTICLE_MAX_SPEED + BENCH_PARTICLE_MIN_SPEED) / 2.0F,
                        .speed_spread = (BENCH_PARTICLE_MAX_SPEED - BENCH_PARTICLE_MIN_SPEED) / 2.0F,
                        .gravity = {{0, BENCH_PARTICLE_GRAVITY}}, .end_scale = 0.5F, .end_color = 0xff000000);
}

static void draw_nothing_else(void) {}

static void particles(bench_run *run) {
    count = BENCH_PARTICLE_COUNT * (uint32_t)run->scale;
    // In development the fault module snapshots the world before each step. A packed game's does not.
    bool developing = strstr(run->name, "-developing") != NULL;
    engine_start("modules.render=gl", "window.size=1280x720", developing ? NULL : "modules.fault=none");
    engine_frame_with(RKN_PHASE_TICK, burst);
    bench_time_frames(run, BENCH_PARTICLE_FRAMES, draw_nothing_else);
    run->check = rkn_particles_count();
}

int main(int argc, char **argv) {
    static const bench_workload workloads[] = {
        {"particles", particles}, {"particles-developing", particles}, {NULL, NULL}};
    return bench_main(argc, argv, workloads);
}
