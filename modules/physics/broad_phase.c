// Builds the broad phase, and searches an area of it.
#include "level.h"

// Sorting goes all over arrays that may be larger than the cache, so it asks for them this many turns ahead.
enum { FETCH_AHEAD = 32 };

// Building

static level level_for(const broad_phase *self, size_class sizes, uint32_t first, uint32_t first_key) {
    // A little over, so that rounding cannot hide a neighbour.
    float widest = sizes.widest * 1.001F, tallest = sizes.tallest * 1.001F;
    return (level){.cells = lattice_over(self->extent, sizes.count, 2 * greater((double)widest, 4),
                                         greater((double)tallest, 4)),
                   .widest = widest,
                   .tallest = tallest,
                   .first = first,
                   .count = sizes.count,
                   .first_key = first_key};
}

// Two classes share a level. Returns the number of keys.
static uint32_t plan_levels(broad_phase *self, const size_class *classes, uint8_t *level_of_class) {
    uint32_t first = 0, first_key = 0;
    for (uint32_t i = 0; i < SIZE_CLASSES; i++) {
        if (classes[i].count == 0) continue;
        size_class own = classes[i], next = classes[i + 1];
        size_class both = {own.count + next.count, fmaxf(own.widest, next.widest),
                           fmaxf(own.tallest, next.tallest)};
        level_of_class[i] = level_of_class[i + 1] = (uint8_t)self->level_count;
        level grid = self->levels[self->level_count++] = level_for(self, both, first, first_key);
        first += grid.count;
        first_key += grid.cells.key_mask + 1;
        i++;
    }
    return first_key;
}

static void count_keys(broad_phase *self, const uint8_t *level_of_class) {
    size_t count = self->boxes.count;
    uint32_t *half_keys = self->half_keys.items, *starts = self->starts.items;
    const bounds *boxes = self->boxes.items;
    const uint8_t *classes = self->classes.items;
    for (size_t id = 0; id < count;) {
        uint8_t class = classes[id];
        level grid = self->levels[level_of_class[class]];
        duo scale = {2 * grid.cells.x_scale, grid.cells.y_scale}, origin = {2 * ORIGIN_CELL, ORIGIN_CELL};
        uint32_t first = 2 * grid.first_key, row_step = 2 * grid.cells.row_step,
                 mask = 2 * grid.cells.key_mask + 1;
        do {
            whole_duo cell = duo_truncated(load_duo(&boxes[id]) * scale + origin);
            half_keys[id] = first + (((uint32_t)cell[1] * row_step + (uint32_t)cell[0]) & mask);
        } while (++id < count && classes[id] == class);
    }
    for (size_t id = 0; id < count; id++) starts[half_keys[id] / 2]++;
}

static void sort_by_key(broad_phase *self, const uint8_t *level_of_class, uint32_t key_count) {
    uint32_t count = (uint32_t)self->boxes.count, *starts = self->starts.items;
    memset(starts, 0, (key_count + 1) * sizeof *starts);
    count_keys(self, level_of_class);
    for (uint32_t key = 0, total = 0; key <= key_count; key++) starts[key] = total += starts[key];

    occupant *occupants = self->occupants.items;
    const uint32_t *half_keys = self->half_keys.items;
    for (uint32_t id = count; id-- > 0;) {
        if (id >= 2 * FETCH_AHEAD) {
            __builtin_prefetch(&starts[half_keys[id - 2 * FETCH_AHEAD] / 2]);
            __builtin_prefetch(&occupants[starts[half_keys[id - FETCH_AHEAD] / 2]]);
        }
        occupants[--starts[half_keys[id] / 2]] = (occupant){id, half_keys[id]};
    }
    memset(occupants + count, 0, (FETCH_AHEAD + LANES) * sizeof *occupants);
    for (level *grid = self->levels; grid < self->levels + self->level_count; grid++)
        grid->starts = starts + grid->first_key;
}

// Past the last box they hold a point that nothing can reach.
static void fill_columns(broad_phase *self) {
    size_t count = self->boxes.count, stride = count + LANES;
    float *first = self->columns.items;
    edges sorted = self->sorted = (edges){first, first + stride, first + 2 * stride, first + 3 * stride};
    const bounds *boxes = self->boxes.items;
    const occupant *occupants = self->occupants.items;
    for (size_t at = 0; at < count; at += LANES) {
        lanes four[LANES];
#pragma GCC unroll LANES
        for (size_t i = 0; i < LANES; i++) {
            __builtin_prefetch(&boxes[occupants[at + i + FETCH_AHEAD].id]);
            four[i] = load(&boxes[occupants[at + i].id]);
        }
        transpose(four);
        store(sorted.left + at, four[0]);
        store(sorted.top + at, four[1]);
        store(sorted.right + at, four[2]);
        store(sorted.bottom + at, four[3]);
    }
    for (size_t at = count; at < stride; at++)
        sorted.left[at] = sorted.top[at] = sorted.right[at] = sorted.bottom[at] = 1e10F;
}

bool broad_phase_build(broad_phase *self) {
    size_t count = self->boxes.count;
    self->level_count = 0;
    if (count == 0) return true;
    if (!rkn_array_reserve(&self->classes, count) || !rkn_array_reserve(&self->half_keys, count) ||
        !rkn_array_reserve(&self->occupants, count + FETCH_AHEAD + LANES) ||
        !rkn_array_reserve(&self->columns, 4 * (count + LANES)))
        return false;

    survey all;
    uint8_t level_of_class[SIZE_CLASSES + 1] = {0};
    survey_boxes(&all, self->boxes.items, count, self->classes.items);
    self->extent = all.extent;
    uint32_t key_count = plan_levels(self, all.classes, level_of_class);
    if (!rkn_array_reserve(&self->starts, (size_t)key_count + 1)) {
        self->level_count = 0;
        return false;
    }
    sort_by_key(self, level_of_class, key_count);
    fill_columns(self);
    return true;
}

void broad_phase_free(broad_phase *self) {
    rkn_array_free(&self->boxes);
    rkn_array_free(&self->pairs);
    rkn_array_free(&self->classes);
    rkn_array_free(&self->half_keys);
    rkn_array_free(&self->starts);
    rkn_array_free(&self->occupants);
    rkn_array_free(&self->columns);
}

// Areas

typedef struct {
    void (*visit)(void *user, uint32_t id);
    void *user;
} id_visitor;

static inline void visit_id(const area_search *search, uint32_t place) {
    const id_visitor *visitor = search->user;
    visitor->visit(visitor->user, search->index->occupants.items[place].id);
}

void broad_phase_each_in(const broad_phase *self, bounds area, void (*visit)(void *user, uint32_t id),
                         void *user) {
    for (uint32_t i = 0; i < self->level_count; i++)
        search_level(&(area_search){self, &self->levels[i], area, &(id_visitor){visit, user}}, visit_id);
}
