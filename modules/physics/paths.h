// Searches the locator along a motion. Most of it is inline, so that a ray's visitor can be too.
#pragma once

#include "locator.h"

// Returns the share of the motion that is still of interest.
typedef double box_visitor(void *user, uint32_t id);

typedef struct {
    size_t near, far;  // The edges of a quartet that the mover meets first and last, as offsets,
    lanes front, back; // and its own that meet them.
    lanes rate;        // The share of the motion for each pixel.
} axis;

typedef struct {
    axis x, y;
    double limit;
    box_visitor *visit;
    void *user;
} path;

// Each argument is x, y, x, y. The tests are in floats, whose errors grow along the way, so the mover is made
// a little larger. Which way it goes cannot be predicted, so nothing here branches on that.
RKN_INLINE path path_of(lanes from, lanes half, lanes delta, double limit, box_visitor *visit, void *user) {
    lanes reach = lanes_abs(from) + lanes_abs(delta) + half;
    half += (reach + (lanes){reach[1], reach[0], reach[3], reach[2]}) * 0x1p-19F + 0x1p-10F;
    lane_flags signs = ((lane_flags)delta & INT32_MIN) ^ (lane_flags) { 0, 0, INT32_MIN, INT32_MIN };
    lanes sides = from + (lanes)((lane_flags)half ^ signs), rate = 1 / delta;
    uint32_t backwards = bits_of(signs);
    size_t x = (backwards & 1) * sizeof(lanes[2]), y = (backwards & 2) * sizeof(lanes) + sizeof(lanes);
    return (path){{x, x ^ sizeof(lanes[2]), spread(sides[0]), spread(sides[2]), spread(rate[0])},
                  {y, y ^ sizeof(lanes[2]), spread(sides[1]), spread(sides[3]), spread(rate[1])},
                  limit,
                  visit,
                  user};
}

static inline lanes edge_at(const quartet *four, size_t offset) {
    return *(const lanes *)(const void *)((const char *)four->edges + offset);
}

// When the mover comes to each box, and whether that is by `until` and before it has passed the box.
RKN_INLINE lane_flags meets(const path *way, const quartet *four, lanes until, lanes *enters) {
    lanes leaves = lanes_min((edge_at(four, way->x.far) - way->x.back) * way->x.rate,
                             (edge_at(four, way->y.far) - way->y.back) * way->y.rate);
    *enters = lanes_max(lanes_max((edge_at(four, way->x.near) - way->x.front) * way->x.rate,
                                  (edge_at(four, way->y.near) - way->y.front) * way->y.rate),
                        spread(0));
    return *enters <= lanes_min(leaves, until);
}

// Those that it meets by `until`, the nearest first. What it reads past `end` is in the way just as well.
RKN_INLINE void follow_through(path *way, const quartet *at, const quartet *end, double until) {
    do {
        lanes first, second, latest = spread((float)lesser(until, way->limit));
        lane_flags in_first = meets(way, at, latest, &first), in_second = meets(way, at + 1, latest, &second);
        while (bits_of(in_first | in_second)) {
            first += only_where(~in_first, 2), second += only_where(~in_second, 2);
            lanes least = least_lane(lanes_min(first, second));
            uint32_t lane =
                (uint32_t)__builtin_ctz(bits_of(first == least) | bits_of(second == least) << LANES);
            way->limit = way->visit(way->user, at[lane / LANES].ids[lane % LANES]);
            latest = lanes_min(latest, spread((float)way->limit));
            in_first = (first <= latest) & ((lane_flags){0, 1, 2, 3} != (int32_t)lane);
            in_second = (second <= latest) & ((lane_flags){4, 5, 6, 7} != (int32_t)lane);
        }
        at += 2;
    } while (at < end);
}

RKN_INLINE void walk_cells(const locator *self, const tier *own, path *way, duo from, duo delta) {
    duo place = from * own->cells.x_scale + ORIGIN_CELL;
    whole_duo cell = duo_truncated(place);
    duo_flags forwards = delta > 0;
    // For each axis: how long a cell takes, when the next begins, and how far off its key is.
    duo pace = own->cell_size / duo_abs(delta);
    duo next = duo_abs(__builtin_convertvector(cell, duo) + duo_where(forwards, (duo){1, 1}) - place) * pace;
    uint32_t across = (uint32_t)~forwards[0] | 1, down = ((uint32_t)~forwards[1] | 1) * own->cells.row_step;
    const quartet *quartets = self->quartets.items;
    for (uint32_t key = key_of(&own->cells, cell[0], cell[1]);;) {
        duo leaves = duo_min(next, (duo){next[1], next[0]});
        follow_through(way, quartets + own->starts[key], quartets + own->starts[key + 1], leaves[0]);
        if (leaves[0] >= way->limit) return;
        duo_flags crossed = next == leaves;
        next += duo_where(crossed, pace);
        key = (key + (across & (uint32_t)crossed[0]) + (down & (uint32_t)crossed[1])) & own->cells.key_mask;
    }
}

// For a ray that moves along both axes. False if it is too long; what was visited by then is in its way.
RKN_INLINE bool locator_follow_ray(const locator *self, path *way, duo from, duo delta) {
    for (const tier *own = self->tiers + self->tier_count; own-- != self->tiers;) {
        if (fabs(delta[0]) + fabs(delta[1]) >= own->longest_walk) return false;
        walk_cells(self, own, way, from, delta);
    }
    return true;
}

// Each box that a mover, `half` its size all round `from`, may meet or touch: roughly in order, and perhaps
// several times.
void locator_each_along(const locator *self, vector from, vector half, vector delta, double limit,
                        box_visitor *visit, void *user);
