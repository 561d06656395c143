// The particles module: its table, its hooks and its life.
#include "state.h"

#include <rekindle/log.h>
#include <rekindle/module.h>

RKN_STATE(particles_state, particles);

bool may_change(const char *call) {
    if (rkn_loop_phase() != RKN_PHASE_DRAW) return true;
    return rkn_refuse("%s() cannot be called from draw, which changes nothing: call it in tick", call);
}

static void clear(void) {
    if (may_change("rkn_particles_clear")) simulate_clear();
}

static size_t count(void) {
    return particles->world->scene == rkn_scene_switches() ? particles->world->count : 0;
}

// The loops trust each batch's count, and a save may come from anywhere.
static void check_batches(void) {
    each_batch (each)
        if (each->count > BATCH_SIZE) simulate_clear();
}

static bool start(void) {
    rkn_block *world =
        rkn_world_block(.name = "particles", .type = RKN_TYPE(particle_world), .flags = RKN_BLOCK_SINGLE);
    particles->batches = rkn_world_block(.name = "particles.batches", .type = RKN_TYPE(batch));
    if (!world || !particles->batches) return false;
    particles->world = world->items;
    return true;
}

static void resume(void) {
    static const rkn_emitter defaults = {RKN_EMITTER_DEFAULTS};
    rkn_component_declare(.type = RKN_TYPE(rkn_emitter), .defaults = &defaults);
}

static const rkn_particles_api table = {
    .burst = emit_burst,
    .count = count,
    .clear = clear,
    .draw = paint_all,
};

RKN_MODULE("particles", .state = &rkn_state, RKN_PROVIDES(RKN_TABLE(RKN_PARTICLES_INTERFACE, table)),
           RKN_HOOKS({RKN_PHASE_TICK, 300, simulate_tick}, {RKN_PHASE_STEP_END, 110, simulate_follow_scene},
                     {RKN_PHASE_DRAW, 110, paint_end_frame}, {RKN_PHASE_WORLD_REPLACED, 0, check_batches}),
           .start = start, .resume = resume);
