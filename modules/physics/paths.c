// The broad phase's search along a motion: row by row, and in each row the nearest box first.
#include "level.h"

// The lowest bits of a time are given up to say whose it is, so that the least time names the nearest box.
// Times run from 1 to 2 here, which makes the loss the same for all.
enum { PLACES_AT_ONCE = 64 };
static const float earliest = 1, never = 4, lost_to_places = 2 * PLACES_AT_ONCE * 0x1p-23F;

// Enough for the details of the boxes that are read at a time.
enum { DETAIL_LINES = 5, CACHE_LINE_BYTES = 64 };

typedef struct {
    const float *near, *far; // The edges that the mover meets first and last,
    lanes front, back;       // and its own that meet them.
    lanes rate;              // The share of the motion for each pixel.
} axis;

typedef struct {
    axis x, y;
    double limit;
    double (*visit)(void *user, uint32_t id);
    void *user;
    const broad_phase *index;
} path;

static inline double nonzero(double distance) { return fabs(distance) < 1e-20 ? 1e-20 : distance; }

// Which way it goes cannot be predicted, so nothing here branches on that.
static inline double above_zero(double value) { return (value + fabs(value)) / 2; }

static inline axis axis_of(const float *lows, const float *highs, double low, double high, double distance) {
    const float *sides[] = {lows, highs};
    float own[] = {(float)high, (float)low};
    size_t backwards = distance < 0;
    return (axis){sides[backwards], sides[1 - backwards], spread(own[backwards]), spread(own[1 - backwards]),
                  spread(1 / (float)distance)};
}

static inline lanes meeting_times(const path *way, uint32_t at) {
    lanes enters = lanes_max((load(way->x.near + at) - way->x.front) * way->x.rate,
                             (load(way->y.near + at) - way->y.front) * way->y.rate);
    lanes leaves = lanes_min((load(way->x.far + at) - way->x.back) * way->x.rate,
                             (load(way->y.far + at) - way->y.back) * way->y.rate);
    enters = lanes_max(enters, spread(0));
    return enters + earliest + (lanes)((leaves < enters) & (lane_flags)spread(never));
}

static inline float latest(const path *way) { return (float)way->limit + (earliest + lost_to_places); }

__attribute__((noinline)) static void visit_all_but(path *way, uint32_t visited, uint32_t from, uint32_t to) {
    for (uint32_t at = from; at < to; at += LANES) {
        lanes times = meeting_times(way, at);
        for (uint32_t lane = 0; lane < LANES; lane++)
            if (times[lane] <= latest(way) && at + lane != visited)
                way->limit = way->visit(way->user, at + lane);
    }
}

// It reads on a little past `to`, and what it meets there is in the way just as well.
RKN_INLINE void follow_through_few(path *way, uint32_t from, uint32_t to) {
    lanes nearest = spread(never), second = nearest;
    lane_flags offsets = {0, 1, 2, 3};
    uint32_t at = from;
    const uint8_t *details = way->index->details + from * way->index->detail_stride;
#pragma GCC unroll DETAIL_LINES
    for (size_t line = 0; line < DETAIL_LINES; line++) __builtin_prefetch(details + line * CACHE_LINE_BYTES);
    do {
#pragma GCC unroll 2
        for (uint32_t step = 0; step < PLACES_READ_AHEAD; step += LANES, at += LANES, offsets += LANES) {
            lanes times = (lanes)(((lane_flags)meeting_times(way, at) & -PLACES_AT_ONCE) | offsets);
            second = lanes_min(second, lanes_max(nearest, times));
            nearest = lanes_min(nearest, times);
        }
    } while (at < to);

    lanes first = least_lane(nearest);
    if (first[0] > latest(way)) return;
    uint32_t place = from + (uint32_t)((lane_flags)first)[0] % PLACES_AT_ONCE;
    way->limit = way->visit(way->user, place);
    if (bits_of(((nearest <= latest(way)) & (nearest != first)) | (second <= latest(way))))
        visit_all_but(way, place, from, to);
}

__attribute__((noinline)) static void follow_through_many(path *way, uint32_t from, uint32_t to) {
    for (; from < to; from += PLACES_AT_ONCE)
        follow_through_few(way, from, to - from < PLACES_AT_ONCE ? to : from + PLACES_AT_ONCE);
}

static inline void follow_through_level(const level *grid, path *way, box mover, vector delta) {
    // In cells: where a box's top left corner has to be for the mover to touch it.
    const double low = ORIGIN_CELL - 0x1p-20, high = ORIGIN_CELL + 0x1p-20; // Wider than its rounding.
    box reach = {(mover.left - (double)grid->widest) * grid->x_scale + low,
                 (mover.top - (double)grid->tallest) * grid->y_scale + low,
                 mover.right * grid->x_scale + high, mover.bottom * grid->y_scale + high};
    vector travel = {delta.x * grid->x_scale, delta.y * grid->y_scale};
    if ((fabs(travel.y) * way->limit + (reach.bottom - reach.top)) * LANES > grid->count) {
        follow_through_many(way, grid->first, grid->first + grid->count);
        return;
    }
    // A row is in reach from when the mover's front comes to it until its back has left it.
    size_t upwards = travel.y < 0;
    double ends[] = {reach.top, reach.bottom}, row_time = 1 / fabs(travel.y);
    int32_t step = 1 - 2 * (int32_t)upwards, row = (int32_t)ends[upwards];
    double to_enter = (row + (int32_t)upwards - ends[1 - upwards]) * step,
           depth = reach.bottom - reach.top + 1;
    double rightwards = above_zero(travel.x), leftwards = rightwards - travel.x;
    for (; to_enter * row_time <= way->limit; row += step, to_enter++) {
        double enters = above_zero(to_enter) * row_time,
               leaves = lesser((to_enter + depth) * row_time, way->limit);
        range places = range_of(grid, row, (int32_t)(reach.left + rightwards * enters - leftwards * leaves),
                                (int32_t)(reach.right + rightwards * leaves - leftwards * enters));
        if (__builtin_expect(places.to - places.from <= PLACES_AT_ONCE, 1))
            follow_through_few(way, places.from, places.to);
        else
            follow_through_many(way, places.from, places.to);
        if (places.wrapped_to) follow_through_many(way, grid->first, places.wrapped_to);
    }
}

void broad_phase_each_along(const broad_phase *self, const box *mover, vector delta, double limit,
                            double (*visit)(void *user, uint32_t id), void *user) {
    // The tests are in floats, whose errors grow along the way.
    double margin = slop_at(*mover) + 0x1p-20 * (fabs(delta.x) + fabs(delta.y));
    box grown = box_grown(*mover, margin, margin);
    delta = (vector){nonzero(delta.x), nonzero(delta.y)};
    path way = {axis_of(self->sorted.left, self->sorted.right, grown.left, grown.right, delta.x),
                axis_of(self->sorted.top, self->sorted.bottom, grown.top, grown.bottom, delta.y),
                limit,
                visit,
                user,
                self};
    for (uint32_t i = self->level_count; i-- > 0;) follow_through_level(&self->levels[i], &way, grown, delta);
}
