// Moves particles, and takes the dead away.
#include "state.h"

#include <rekindle/time.h>

// Sums of floats fall just short of 1.
static const float last_age = 0.9999F;

// Returns whether any has died. Unused places do not age.
WIDE static bool advance(batch *self) {
    float kept = 1 / (1 + self->look.drag * RKN_DT);
    float x_gain = self->look.gravity.x * RKN_DT, y_gain = self->look.gravity.y * RKN_DT;
    int deaths = 0;
    for (int i = 0; i < BATCH_SIZE; i++) {
        // Left alone, drag ends in denormal numbers, which are very slow.
        self->x_speed[i] = (self->x_speed[i] + x_gain) * kept + 1e-20F;
        self->y_speed[i] = (self->y_speed[i] + y_gain) * kept + 1e-20F;
        self->x[i] += self->x_speed[i] * RKN_DT;
        self->y[i] += self->y_speed[i] * RKN_DT;
        self->age[i] += self->ageing[i];
        deaths |= self->age[i] >= last_age;
    }
    return deaths;
}

// Keeps the order, or overlapping particles would flicker.
static void remove_dead(batch *self) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < self->count; i++) {
        if (self->age[i] >= last_age) continue;
        self->x[kept] = self->x[i];
        self->y[kept] = self->y[i];
        self->x_speed[kept] = self->x_speed[i];
        self->y_speed[kept] = self->y_speed[i];
        self->age[kept] = self->age[i];
        self->ageing[kept] = self->ageing[i];
        self->angle[kept] = self->angle[i];
        self->turn[kept++] = self->turn[i];
    }
    for (uint32_t i = kept; i < self->count; i++) self->age[i] = self->ageing[i] = 0;
    particles->world->count -= self->count - kept;
    self->count = kept;
}

void simulate_clear(void) {
    rkn_block_resize(particles->batches, 0);
    particles->world->count = 0;
}

void simulate_follow_scene(void) {
    if (particles->batches->count && particles->world->scene != rkn_scene_switches()) simulate_clear();
}

void simulate_tick(void) {
    each_batch (each) {
        if (advance(each)) remove_dead(each);
        if (each->count > 0) continue;
        rkn_handle handle = {(uint32_t)(each - (batch *)particles->batches->items), each->slot.generation};
        rkn_block_release(particles->batches, handle);
    }
    if (particles->world->count == 0) simulate_clear();
    emit_from_entities();
}
