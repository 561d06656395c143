// Works out each particle's place, size and colour for this frame. Batches that are drawn alike go as one
// array.
#include "state.h"

#include <rekindle/draw.h>
#include <rekindle/time.h>

// Few enough to stay in the cache until they are drawn; draw calls are merged later.
enum { SHEET_SIZE = 16 * BATCH_SIZE, PLAIN_SIZE = 2 };

typedef struct {
    float x[SHEET_SIZE], y[SHEET_SIZE], size[SHEET_SIZE], rotation[SHEET_SIZE];
    rkn_color color[SHEET_SIZE];
    const look *look;
    size_t count;
    float natural_size;
} sheet;

static void flush(sheet *self) {
    if (self->count == 0) return;
    const look *style = self->look;
    rkn_draw_points(.x = self->x, .y = self->y, .size = self->size,
                    .rotation = style->spins ? self->rotation : NULL, .color = self->color,
                    .count = self->count, .texture = style->texture, .source = style->source,
                    .layer = style->layer, .blend = style->blend, .filter = style->filter);
    self->count = 0;
}

static bool drawn_alike(const look *a, const look *b) {
    return a->texture.id == b->texture.id && a->source.x == b->source.x && a->source.y == b->source.y &&
           a->source.w == b->source.w && a->source.h == b->source.h && a->layer == b->layer &&
           a->blend == b->blend && a->filter == b->filter && a->spins == b->spins;
}

static float natural_size(const look *style) {
    if (style->source.w > 0) return style->source.w;
    return style->texture.id ? rkn_texture_size(style->texture).x : PLAIN_SIZE;
}

typedef struct {
    float from, change;
} ramp;

static inline ramp channel_ramp(const look *style, int shift) {
    float from = (float)(style->color >> shift & 255), to = (float)(style->end_color >> shift & 255);
    return (ramp){from + 0.5F, to - from};
}

static inline uint32_t channel(ramp self, float age, float share) {
    return (uint32_t)(int32_t)((self.from + self.change * age) * share);
}

// `behind` is the part of a tick by which the picture lags. It writes a whole batch, used or not.
WIDE static void lay_out(const batch *restrict from, float behind, float size, float *restrict x,
                         float *restrict y, float *restrict sizes, rkn_color *restrict colors) {
    const look *style = &from->look;
    ramp red = channel_ramp(style, 24), green = channel_ramp(style, 16);
    ramp blue = channel_ramp(style, 8), alpha = channel_ramp(style, 0);
    float growth = size * (style->end_scale - 1), seconds = behind * RKN_DT;
    float fade_rate = style->fade_in > 0 ? 1 / style->fade_in : 0, fade_from = style->fade_in > 0 ? 0 : 1;
    for (int i = 0; i < BATCH_SIZE; i++) {
        // One born in this tick has not moved yet.
        float moved = (float)(from->age[i] > 0);
        float age = from->age[i] - from->ageing[i] * behind * moved, fade = fade_from + age * fade_rate;
        x[i] = from->x[i] - from->x_speed[i] * seconds * moved;
        y[i] = from->y[i] - from->y_speed[i] * seconds * moved;
        sizes[i] = size + growth * age;
        colors[i] = channel(red, age, 1) << 24 | channel(green, age, 1) << 16 | channel(blue, age, 1) << 8 |
                    channel(alpha, age, fade < 1 ? fade : 1);
    }
}

static void lay_out_rotations(const batch *from, float behind, float *rotations) {
    for (uint32_t i = 0; i < from->count; i++) {
        float age = from->age[i] > 0 ? from->age[i] - from->ageing[i] * behind : 0;
        rotations[i] = from->angle[i] + from->turn[i] * age;
    }
}

static void add_batch(sheet *self, const batch *from, float behind) {
    bool alike = self->look && drawn_alike(self->look, &from->look);
    if (!alike || self->count + BATCH_SIZE > SHEET_SIZE) flush(self);
    if (!alike) self->natural_size = natural_size(&from->look);
    self->look = &from->look;

    size_t at = self->count;
    float size = from->look.size > 0 ? from->look.size : self->natural_size;
    lay_out(from, behind, size, self->x + at, self->y + at, self->size + at, self->color + at);
    if (from->look.spins) lay_out_rotations(from, behind, self->rotation + at);
    self->count += from->count;
}

void paint_all(void) {
    particles->drawn = true;
    float behind = 1 - rkn_time_fraction();
    sheet self;
    self.look = NULL;
    self.count = 0;
    each_batch (each) add_batch(&self, each, behind);
    flush(&self);
}

void paint_end_frame(void) {
    if (!particles->drawn) paint_all();
    particles->drawn = false;
}
