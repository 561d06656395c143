#include "broad_phase.h"

#include <string.h>

#ifdef __SSE__
#include <xmmintrin.h>
#endif

enum { LANES = 4, FEWEST_KEYS = 32 };

// The smallest class holds sizes below 4; each later one, twice the one before.
static const float smallest_size = 2;

typedef float lanes __attribute__((vector_size(LANES * sizeof(float))));
typedef int32_t lane_flags __attribute__((vector_size(LANES * sizeof(int32_t))));

static inline lanes load(const float *from) {
    lanes loaded;
    memcpy(&loaded, from, sizeof loaded);
    return loaded;
}

static inline lanes spread(float value) { return (lanes){value, value, value, value}; }

#ifdef __SSE__
static inline lanes lanes_min(lanes a, lanes b) { return _mm_min_ps(a, b); }
static inline lanes lanes_max(lanes a, lanes b) { return _mm_max_ps(a, b); }
static inline uint32_t bits_of(lane_flags flags) { return (uint32_t)_mm_movemask_ps((lanes)flags); }
#else
static inline lanes choose(lane_flags first, lanes a, lanes b) {
    return (lanes)(((lane_flags)a & first) | ((lane_flags)b & ~first));
}
static inline lanes lanes_min(lanes a, lanes b) { return choose(a < b, a, b); }
static inline lanes lanes_max(lanes a, lanes b) { return choose(a > b, a, b); }
static inline uint32_t bits_of(lane_flags flags) {
    return (uint32_t)((flags[0] & 1) | (flags[1] & 2) | (flags[2] & 4) | (flags[3] & 8));
}
#endif

// The flags of the lanes from `at` that lie before `end`.
static inline uint32_t bits_before(lane_flags flags, uint32_t at, uint32_t end) {
    return bits_of(flags & ((lane_flags){0, 1, 2, 3} < (int32_t)(end - at)));
}

// Rounding towards zero makes the middle cells twice as large, which does no harm.
static inline int32_t column_of(const level *grid, double x) { return (int32_t)(x * grid->x_scale); }
static inline int32_t row_of(const level *grid, double y) { return (int32_t)(y * grid->y_scale); }

static inline uint32_t key_of(const level *grid, int32_t column, int32_t row) {
    return ((uint32_t)row * grid->row_step + (uint32_t)column) & grid->key_mask;
}

// Places in the sorted columns. A stretch that runs off the table's end goes on at its start.
typedef struct {
    uint32_t from, to, wrapped_to;
} range;

static inline range range_of(const broad_phase *self, const level *grid, int32_t row, int32_t from,
                             int32_t to) {
    const uint32_t *starts = self->starts.items + grid->first_key;
    uint32_t first = key_of(grid, from, row), end = first + (uint32_t)(to - from) + 1,
             keys = grid->key_mask + 1;
    if (__builtin_expect(end <= keys, 1)) return (range){starts[first], starts[end], 0};
    return (range){starts[first], starts[keys], starts[end - keys < first ? end - keys : first]};
}

// Building

typedef struct {
    uint32_t count;
    float widest, tallest;
} size_class;

static inline uint32_t class_of(bounds b) {
    float width = b.right - b.left, height = b.bottom - b.top, size = width > height ? width : height;
    size = size > smallest_size ? size : smallest_size;
    uint32_t bits;
    memcpy(&bits, &size, sizeof bits);
    uint32_t doublings = (bits >> 23) - 128;
    return doublings < SIZE_CLASSES ? doublings : SIZE_CLASSES - 1;
}

static void measure(broad_phase *self, size_class *classes) {
    lanes least = spread(INFINITY), most = spread(-INFINITY);
    for (size_t id = 0; id < self->boxes.count; id++) {
        bounds b = self->boxes.items[id];
        size_class *own = &classes[self->keys.items[id] = class_of(b)];
        own->count++;
        if (__builtin_expect(b.right - b.left > own->widest || b.bottom - b.top > own->tallest, 0)) {
            own->widest = fmaxf(own->widest, b.right - b.left);
            own->tallest = fmaxf(own->tallest, b.bottom - b.top);
        }
        lanes edges = {b.left, b.top, b.right, b.bottom};
        least = lanes_min(least, edges);
        most = lanes_max(most, edges);
    }
    self->extent = (bounds){least[0], least[1], most[2], most[3]};
}

static level level_for(size_class sizes, uint32_t first, uint32_t first_key, bool for_paths) {
    uint32_t keys = FEWEST_KEYS;
    while (keys < sizes.count + sizes.count / 4) keys *= 2;
    // A little over, so that rounding cannot hide a neighbour.
    float widest = sizes.widest * 1.001F, tallest = sizes.tallest * 1.001F;
    double cell_width = (for_paths ? 1 : 2) * greater((double)widest, 4),
           cell_height = (for_paths ? 3 : 1) * greater((double)tallest, 4);
    return (level){.x_scale = 1 / cell_width,
                   .y_scale = 1 / cell_height,
                   .cell_height = cell_height,
                   .widest = widest,
                   .tallest = tallest,
                   .first = first,
                   .count = sizes.count,
                   .first_key = first_key,
                   .key_mask = keys - 1,
                   .row_step = (uint32_t)(keys * 0.381966) | 1}; // The golden section scatters rows best.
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
        level grid = self->levels[self->level_count++] = level_for(both, first, first_key, self->for_paths);
        first += grid.count;
        first_key += grid.key_mask + 1;
        i++;
    }
    return first_key;
}

static void sort_by_key(broad_phase *self, const uint8_t *level_of_class, uint32_t key_count) {
    uint32_t count = (uint32_t)self->boxes.count, *keys = self->keys.items, *starts = self->starts.items;
    const bounds *boxes = self->boxes.items;
    memset(starts, 0, (key_count + 1) * sizeof *starts);
    for (uint32_t id = 0; id < count; id++) {
        const level *grid = &self->levels[level_of_class[keys[id]]];
        int32_t column = column_of(grid, (double)boxes[id].left), row = row_of(grid, (double)boxes[id].top);
        starts[keys[id] = grid->first_key + key_of(grid, column, row)]++;
    }
    for (uint32_t key = 0, total = 0; key <= key_count; key++) starts[key] = total += starts[key];

    uint32_t *ids = self->ids.items;
    for (uint32_t id = count; id-- > 0;) ids[--starts[keys[id]]] = id;
}

static void fill_columns(broad_phase *self) {
    size_t count = self->boxes.count, stride = count + LANES;
    float *left = self->left = self->columns.items, *top = self->top = left + stride;
    float *right = self->right = top + stride, *bottom = self->bottom = right + stride;
    for (size_t at = 0; at < stride; at++) {
        bounds b = at < count ? self->boxes.items[self->ids.items[at]] : (bounds){0};
        left[at] = b.left;
        top[at] = b.top;
        right[at] = b.right;
        bottom[at] = b.bottom;
    }
}

bool broad_phase_build(broad_phase *self) {
    size_t count = self->boxes.count;
    self->level_count = 0;
    if (count == 0) return true;
    if (!rkn_array_reserve(&self->keys, count) || !rkn_array_reserve(&self->ids, count) ||
        !rkn_array_reserve(&self->columns, 4 * (count + LANES)))
        return false;

    size_class classes[SIZE_CLASSES + 1] = {0};
    uint8_t level_of_class[SIZE_CLASSES + 1] = {0};
    measure(self, classes);
    uint32_t key_count = plan_levels(self, classes, level_of_class);
    if (!rkn_array_reserve(&self->starts, (size_t)key_count + 1)) {
        self->level_count = 0;
        return false;
    }
    sort_by_key(self, level_of_class, key_count);
    fill_columns(self);
    return true;
}

void broad_phase_renumber(broad_phase *self) {
    for (uint32_t place = 0; place < self->boxes.count; place++) self->ids.items[place] = place;
}

void broad_phase_free(broad_phase *self) {
    rkn_array_free(&self->boxes);
    rkn_array_free(&self->pairs);
    rkn_array_free(&self->keys);
    rkn_array_free(&self->starts);
    rkn_array_free(&self->ids);
    rkn_array_free(&self->columns);
}

// Areas

typedef struct {
    const broad_phase *index;
    const level *grid;
    bounds area;
    void (*visit)(void *user, uint32_t id);
    void *user;
} area_search;

enum { ANY_ROW = INT32_MIN };

// Other rows lie over this one in the table, and have turns of their own.
static inline void search_places(const area_search *search, uint32_t from, uint32_t to, int32_t row) {
    const broad_phase *self = search->index;
    bounds area = search->area;
    for (uint32_t at = from; at < to; at += LANES) {
        lane_flags meets = (load(self->left + at) <= area.right) & (load(self->right + at) >= area.left) &
                           (load(self->top + at) <= area.bottom) & (load(self->bottom + at) >= area.top);
        for (uint32_t bits = bits_before(meets, at, to); bits; bits &= bits - 1) {
            uint32_t place = at + (uint32_t)__builtin_ctz(bits);
            if (row == ANY_ROW || row_of(search->grid, (double)self->top[place]) == row)
                search->visit(search->user, self->ids.items[place]);
        }
    }
}

static void search_level(const area_search *search) {
    const level *grid = search->grid;
    bounds area = search->area, extent = search->index->extent;
    double left = greater((double)(area.left - grid->widest), (double)extent.left);
    double top = greater((double)(area.top - grid->tallest), (double)extent.top);
    double right = lesser((double)area.right, (double)extent.right);
    double bottom = lesser((double)area.bottom, (double)extent.bottom);
    if (left > right || top > bottom) return;

    int32_t from = column_of(grid, left), to = column_of(grid, right);
    int32_t first_row = row_of(grid, top), last_row = row_of(grid, bottom);
    if ((uint64_t)(last_row - first_row + 1) * (uint64_t)(to - from + 8) > grid->key_mask) {
        search_places(search, grid->first, grid->first + grid->count, ANY_ROW);
        return;
    }
    for (int32_t row = first_row; row <= last_row; row++) {
        range places = range_of(search->index, grid, row, from, to);
        search_places(search, places.from, places.to, row);
        if (places.wrapped_to) search_places(search, grid->first, places.wrapped_to, row);
    }
}

void broad_phase_each_in(const broad_phase *self, bounds area, void (*visit)(void *user, uint32_t id),
                         void *user) {
    for (uint32_t i = 0; i < self->level_count; i++)
        search_level(&(area_search){self, &self->levels[i], area, visit, user});
}

// Pairs

typedef struct {
    broad_phase *index;
    uint32_t id;
    bool failed;
} pairing;

static inline uint32_t overlaps_among(const broad_phase *self, uint32_t place, uint32_t at, uint32_t to) {
    return bits_before(
        (load(self->left + at) < self->right[place]) & (load(self->right + at) > self->left[place]) &
            (load(self->top + at) < self->bottom[place]) & (load(self->bottom + at) > self->top[place]),
        at, to);
}

// Writes a pair for every lane and keeps those that count, since which they are cannot be predicted.
static inline size_t keep_pairs(index_pair *pairs, size_t count, uint32_t place, uint32_t at, uint32_t bits) {
    static const int32_t set_lanes[1 << LANES][LANES] = {
        {0}, {0},    {1},    {0, 1},    {2},    {0, 2},    {1, 2},    {0, 1, 2},
        {3}, {0, 3}, {1, 3}, {0, 1, 3}, {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3}};
    static const uint8_t set_counts[1 << LANES] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
    for (int i = 0; i < LANES; i++)
        pairs[count + (size_t)i] = (index_pair){place, at + (uint32_t)set_lanes[bits][i]};
    return count + set_counts[bits];
}

static inline size_t pair_with_places(const broad_phase *self, size_t count, uint32_t place, uint32_t from,
                                      uint32_t to) {
    uint32_t at = from;
    do { // Testing an empty range costs less than guessing wrong about it.
        count = keep_pairs(self->pairs.items, count, place, at, overlaps_among(self, place, at, to));
        at += LANES;
    } while (at < to);
    return count;
}

// Each box looks ahead in its own row, and both ways in the row below.
static bool pair_within(broad_phase *self, level grid) {
    size_t first = self->pairs.count, count = first;
    for (uint32_t place = grid.first; place < grid.first + grid.count; place++) {
        if (!rkn_array_reserve(&self->pairs, count + grid.count + 4 * LANES)) return false;
        double left = (double)self->left[place];
        int32_t row = row_of(&grid, (double)self->top[place]),
                to = column_of(&grid, (double)self->right[place]);
        range ahead = range_of(self, &grid, row, column_of(&grid, left), to);
        range below = range_of(self, &grid, row + 1, column_of(&grid, left - (double)grid.widest), to);
        count = pair_with_places(self, count, place, place + 1, ahead.to);
        count = pair_with_places(self, count, place, below.from, below.to);
        if (ahead.wrapped_to | below.wrapped_to)
            count = pair_with_places(self, count, place, grid.first, ahead.wrapped_to | below.wrapped_to);
    }
    for (index_pair *pair = self->pairs.items + first; pair < self->pairs.items + count; pair++)
        *pair = (index_pair){self->ids.items[pair->a], self->ids.items[pair->b]};
    self->pairs.count = count;
    return true;
}

static void pair_with_id(void *user, uint32_t id) {
    pairing *found = user;
    bounds a = found->index->boxes.items[found->id], b = found->index->boxes.items[id];
    if (a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom &&
        !rkn_array_push(&found->index->pairs, (index_pair){found->id, id}))
        found->failed = true;
}

// Whichever has fewer rows to look through does the looking.
static void pair_across(pairing *found, const level *fine, const level *coarse) {
    const broad_phase *self = found->index;
    bool downwards = coarse->count * (2 + coarse->cell_height * fine->y_scale) < 2.0 * fine->count;
    const level *seekers = downwards ? coarse : fine, *sought = downwards ? fine : coarse;
    for (uint32_t place = seekers->first; place < seekers->first + seekers->count; place++) {
        found->id = self->ids.items[place];
        bounds area = {self->left[place], self->top[place], self->right[place], self->bottom[place]};
        search_level(&(area_search){self, sought, area, pair_with_id, found});
    }
}

bool broad_phase_find_pairs(broad_phase *self) {
    pairing found = {.index = self};
    self->pairs.count = 0;
    for (uint32_t i = 0; i < self->level_count; i++) {
        if (!pair_within(self, self->levels[i])) return false;
        for (uint32_t finer = 0; finer < i; finer++)
            pair_across(&found, &self->levels[finer], &self->levels[i]);
    }
    return !found.failed;
}

// Paths

typedef struct {
    bounds mover;
    float x_rate, y_rate; // The share of the motion for each pixel.
    float limit;
    double (*visit)(void *user, uint32_t id);
    void *user;
} path;

static float rate_of(double distance) { return (float)(1 / (fabs(distance) < 1e-20 ? 1e-20 : distance)); }

static inline void follow_through_places(const broad_phase *self, path *way, uint32_t from, uint32_t to) {
    uint32_t at = from;
    do {
        lanes at_left = (load(self->left + at) - way->mover.right) * way->x_rate;
        lanes at_right = (load(self->right + at) - way->mover.left) * way->x_rate;
        lanes at_top = (load(self->top + at) - way->mover.bottom) * way->y_rate;
        lanes at_bottom = (load(self->bottom + at) - way->mover.top) * way->y_rate;
        lanes enters =
            lanes_max(lanes_max(lanes_min(at_left, at_right), lanes_min(at_top, at_bottom)), spread(0));
        lanes leaves = lanes_min(lanes_max(at_left, at_right), lanes_max(at_top, at_bottom));
        for (uint32_t bits = bits_before(enters <= lanes_min(leaves, spread(way->limit)), at, to); bits;) {
            way->limit = (float)way->visit(way->user, at + (uint32_t)__builtin_ctz(bits));
            bits &= (bits - 1) & bits_of(enters <= way->limit);
        }
        at += LANES;
    } while (at < to);
}

static void follow_through_level(const broad_phase *self, const level *grid, path *way, vector delta) {
    // Where a box's top left corner has to be for the mover to touch it.
    box reach = {(double)way->mover.left - (double)grid->widest,
                 (double)way->mover.top - (double)grid->tallest, (double)way->mover.right,
                 (double)way->mover.bottom};
    double travel = delta.y * (double)way->limit, y_rate = (double)way->y_rate;
    int32_t ends[] = {row_of(grid, reach.top + lesser(travel, 0)),
                      row_of(grid, reach.bottom + greater(travel, 0))};
    if ((uint32_t)(ends[1] - ends[0]) > grid->count / LANES) {
        follow_through_places(self, way, grid->first, grid->first + grid->count);
        return;
    }
    int32_t upwards = y_rate < 0, step = 1 - 2 * upwards;
    for (int32_t row = ends[upwards];; row += step) {
        double at_top = ((row - (row <= 0)) * grid->cell_height - reach.bottom) * y_rate;
        double at_bottom = ((row + (row >= 0)) * grid->cell_height - reach.top) * y_rate;
        double enters = greater(lesser(at_top, at_bottom), 0),
               leaves = lesser(greater(at_top, at_bottom), (double)way->limit);
        if (enters > (double)way->limit) break;
        double near = delta.x * enters, far = delta.x * greater(leaves, enters);
        range places = range_of(self, grid, row, column_of(grid, reach.left + lesser(near, far)),
                                column_of(grid, reach.right + greater(near, far)));
        follow_through_places(self, way, places.from, places.to);
        if (places.wrapped_to) follow_through_places(self, way, grid->first, places.wrapped_to);
    }
}

void broad_phase_each_along(const broad_phase *self, box mover, vector delta, double limit,
                            double (*visit)(void *user, uint32_t id), void *user) {
    // The tests are in floats, whose errors grow along the way.
    double margin = 0x1p-20 * (fabs(delta.x) + fabs(delta.y));
    path way = {bounds_around(box_grown(mover, margin, margin)),
                rate_of(delta.x),
                rate_of(delta.y),
                (float)limit,
                visit,
                user};
    for (uint32_t i = self->level_count; i-- > 0;) follow_through_level(self, &self->levels[i], &way, delta);
}
