// The physics module: its table, its hooks and its life.
#include "state.h"

#include <rekindle/module.h>

RKN_STATE(physics_state, physics);

static void set_gravity(vec2s gravity) {
    if (!isfinite(gravity.x) || !isfinite(gravity.y)) {
        (void)rkn_refuse("gravity cannot be %g, %g", (double)gravity.x, (double)gravity.y);
        return;
    }
    physics->world->gravity = gravity;
    physics->world->has_gravity = true;
}

static void forget_casts(void) { physics->cast_count = 0; }

static void forget_last_tick(void) {
    physics->touches.count = 0;
    forget_casts();
    queries_forget();
}

static bool start(void) {
    rkn_block *world =
        rkn_world_block(.name = "physics", .type = RKN_TYPE(physics_world), .flags = RKN_BLOCK_SINGLE);
    physics->contacts = rkn_world_block(.name = "physics.contacts", .type = RKN_TYPE(contact));
    if (!world || !physics->contacts) return false;
    physics->world = world->items;
    return true;
}

static void declare_components(bool running) {
    static const rkn_body defaults = {RKN_BODY_DEFAULTS};
    rkn_component_declare(.type = RKN_TYPE(rkn_body), .defaults = running ? &defaults : NULL,
                          .removing = running ? queries_note_removal : NULL);
    grid_declare(running);
}

static void resume(void) { declare_components(true); }
static void stop(void) { declare_components(false); }

static void release(void) {
    rkn_array_free(&physics->movers);
    rkn_array_free(&physics->escaped);
    rkn_array_free(&physics->grids);
    rkn_array_free(&physics->touches);
    rkn_array_free(&physics->spare_touches);
    rkn_array_free(&physics->still_bodies);
    rkn_array_free(&physics->still_grids);
    rkn_array_free(&physics->found);
    rkn_array_free(&physics->pair_entities);
    rkn_array_free(&physics->pairs);
    broad_phase_free(&physics->moving);
    locator_free(&physics->still);
    broad_phase_free(&physics->pairing);
}

static const rkn_physics_api table = {
    .gravity = bodies_gravity,
    .set_gravity = set_gravity,
    .grid_create = grid_create,
    .grid_set = grid_set,
    .cast = casts_run,
    .overlap = queries_overlap,
    .pairs = queries_pairs,
    .visit = visit_all,
};

// What queries have cached is dropped at fixed points, so that a step never depends on what came before it.
RKN_MODULE("physics", .state = &rkn_state, RKN_PROVIDES(RKN_TABLE(RKN_PHYSICS_INTERFACE, table)),
           RKN_HOOKS({RKN_PHASE_STEP_BEGIN, -900, queries_forget}, {RKN_PHASE_TICK, -900, forget_casts},
                     {RKN_PHASE_TICK, -1, queries_forget}, {RKN_PHASE_TICK, 200, bodies_tick},
                     {RKN_PHASE_STEP_END, -1, queries_forget}, {RKN_PHASE_DRAW, -900, queries_forget},
                     {RKN_PHASE_WORLD_REPLACED, 0, forget_last_tick}),
           .start = start, .resume = resume, .stop = stop, .release = release);
