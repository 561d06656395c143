// Gives birth to particles.
#include "state.h"

#include <rekindle/log.h>
#include <rekindle/random.h>
#include <rekindle/time.h>

#include <math.h>
#include <string.h>

enum { MAX_BATCHES = RKN_MAX_PARTICLES / BATCH_SIZE * 2 };

static const float pi = 3.14159265F;

// The C library's differs in the last bit from one machine to another, and that would reach the world's hash.
static float sine(float angle) {
    float half_turns = floorf(angle / pi + 0.5F), x = angle - half_turns * pi, square = x * x;
    float value =
        x *
        (1 + square * (-0.16666657F + square * (0.00833302F + square * (-0.00019807F + square * 2.6e-6F))));
    return fmodf(half_turns, 2) == 0 ? value : -value;
}

static float around(rkn_rng *rng, float middle, float spread) {
    return spread == 0 ? middle : middle + spread * rkn_rng_float(rng, -1, 1);
}

static look look_of(const rkn_emitter *from) {
    return (look){.gravity = from->gravity,
                  .drag = fmaxf(from->drag, 0),
                  .size = from->size,
                  .end_scale = from->end_scale,
                  .color = from->color,
                  .end_color = from->end_color == RKN_CLEAR ? from->color & 0xffffff00U : from->end_color,
                  .fade_in = from->fade_in,
                  .texture = from->texture,
                  .source = from->source,
                  .layer = from->layer,
                  .blend = from->blend,
                  .filter = from->filter,
                  .spins = from->spin != 0 || from->spin_spread != 0};
}

static bool same_look(const look *a, const look *b) {
    return memcmp(a, b, sizeof *a) == 0; // NOLINT(bugprone-suspicious-memory-comparison): it has no padding.
}

// The batch last used, if it still suits; or else a new one.
static batch *batch_with_room(const look *wanted, uint32_t *last) {
    rkn_block *block = particles->batches;
    batch *batches = block->items;
    if (*last < block->count && rkn_slot_in_use(&batches[*last].slot) && batches[*last].count < BATCH_SIZE &&
        same_look(&batches[*last].look, wanted))
        return &batches[*last];

    if (rkn_slots_needed_(batches, block->count) > MAX_BATCHES) {
        (void)rkn_fail("too many different effects are alive");
        return NULL;
    }
    *last = rkn_block_take(block).index;
    if (!*last) return NULL;
    batches[*last].look = *wanted;
    return &batches[*last];
}

static void give_birth(batch *home, const rkn_emitter *from, vec2s pos, rkn_rng *rng) {
    uint32_t i = home->count++;
    home->x[i] = around(rng, pos.x, from->area.x / 2);
    home->y[i] = around(rng, pos.y, from->area.y / 2);
    float direction = around(rng, from->direction, from->direction_spread);
    float speed = around(rng, from->speed, from->speed_spread);
    home->x_speed[i] = speed * sine(direction + pi / 2);
    home->y_speed[i] = speed * sine(direction);
    float life = fmaxf(around(rng, from->life, from->life_spread), RKN_DT);
    home->age[i] = 0;
    home->ageing[i] = RKN_DT / life;
    home->angle[i] = home->look.spins ? around(rng, 0, pi) : 0;
    home->turn[i] = around(rng, from->spin, from->spin_spread) * life;
}

// Spreads `count` births evenly along the way from `trail` to `pos`.
static bool emit(const rkn_emitter *from, vec2s trail, vec2s pos, uint32_t count, uint32_t *last_batch) {
    if (count == 0) return true;
    simulate_follow_scene();
    particle_world *world = particles->world;
    world->scene = rkn_scene_switches();
    rkn_rng rng = {world->random};
    look wanted = look_of(from);
    uint32_t born = 0;
    while (born < count &&
           (world->count < RKN_MAX_PARTICLES || rkn_fail("%d are alive", RKN_MAX_PARTICLES))) {
        batch *home = batch_with_room(&wanted, last_batch);
        if (!home) break;
        for (; born < count && home->count < BATCH_SIZE && world->count < RKN_MAX_PARTICLES; world->count++) {
            float behind = (float)(count - ++born) / (float)count;
            give_birth(home, from,
                       rkn_vec2(pos.x + (trail.x - pos.x) * behind, pos.y + (trail.y - pos.y) * behind),
                       &rng);
        }
    }
    world->random = rng.state;
    if (born < count && !particles->told_of_limit)
        rkn_log_warn("there is no room for more particles: %s", rkn_error());
    particles->told_of_limit |= born < count;
    return born == count;
}

bool emit_burst(const rkn_emitter *desc, size_t size) {
    RKN_READ_DESC(rkn_emitter, desc, size, RKN_EMITTER_DEFAULTS);
    if (!may_change("rkn_particles_burst")) return false;
    return emit(desc, desc->pos, desc->pos, desc->count, &particles->world->last_burst);
}

void emit_from_entities(void) {
    rkn_each (entity, (rkn_emitter, emitter), (const rkn_transform, transform)) {
        vec2s before = transform->has_previous ? transform->previous_pos : transform->pos;
        vec2s trail = rkn_vec2(before.x + emitter->pos.x, before.y + emitter->pos.y);
        vec2s pos = rkn_vec2(transform->pos.x + emitter->pos.x, transform->pos.y + emitter->pos.y);
        float owed = fminf(fmaxf(emitter->owed + fmaxf(emitter->rate, 0) * RKN_DT, 0), RKN_MAX_PARTICLES);
        emitter->owed = owed - floorf(owed);
        emit(emitter, trail, pos, (uint32_t)owed, &emitter->batch);
        emit(emitter, pos, pos, emitter->count, &emitter->batch);
        emitter->count = 0;
    }
}
