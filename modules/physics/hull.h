// The geometry of a box against a convex shape.
//
// Positions are floats, so two things at rest against each other overlap by a rounding error. The work here
// is done in doubles, and an overlap of less than the `slop` does not count. That also removes seams: a box
// that slides along a row of tiles never gets deep enough into the next one to meet its side.
#pragma once

#include <rekindle/physics.h>

#include <math.h>

// Beyond this a float cannot hold a whole pixel.
#define FARTHEST 16777216.0

typedef struct {
    double x, y;
} vector;

typedef struct {
    double left, top, right, bottom;
} box;

// A box whose top and bottom may slope, as in rkn_shape. Each edge touches the box.
typedef struct {
    box box;
    double top_left, top_right, bottom_left, bottom_right;
    bool one_way;
} hull;

typedef struct {
    double time;      // When the overlap passes the slop, as a share of the motion. It orders impacts.
    double clearance; // How much earlier it crossed any other side: at a corner the normal is in doubt.
    double gap;       // Along the normal, at the start.
    vector normal;
} impact;

#define NO_IMPACT ((impact){.time = HUGE_VAL})

static inline double lesser(double a, double b) { return a < b ? a : b; }
static inline double greater(double a, double b) { return a > b ? a : b; }
static inline double dot(vector a, vector b) { return a.x * b.x + a.y * b.y; }
static inline vector scaled(vector v, double factor) { return (vector){v.x * factor, v.y * factor}; }
static inline vector sum(vector a, vector b) { return (vector){a.x + b.x, a.y + b.y}; }
static inline vector difference(vector a, vector b) { return (vector){a.x - b.x, a.y - b.y}; }
static inline vector widened(vec2s v) { return (vector){(double)v.x, (double)v.y}; }
static inline vec2s narrowed(vector v) { return rkn_vec2((float)v.x, (float)v.y); }

static inline box box_at(vector pos, rkn_rect rect) {
    double left = pos.x + (double)rect.x, top = pos.y + (double)rect.y;
    return (box){left, top, left + (double)rect.w, top + (double)rect.h};
}

static inline box box_moved(box b, vector by) {
    return (box){b.left + by.x, b.top + by.y, b.right + by.x, b.bottom + by.y};
}

static inline box box_grown(box b, double x, double y) {
    return (box){b.left - x, b.top - y, b.right + x, b.bottom + y};
}

static inline box box_around(box a, box b) {
    return (box){lesser(a.left, b.left), lesser(a.top, b.top), greater(a.right, b.right),
                 greater(a.bottom, b.bottom)};
}

// False for NaN, too.
static inline bool box_is_valid(box b) {
    return b.left >= -FARTHEST && b.top >= -FARTHEST && b.right <= FARTHEST && b.bottom <= FARTHEST &&
           b.left <= b.right && b.top <= b.bottom;
}

// Twice the spacing of floats there, and never less than a thousandth of a pixel.
static inline double slop_at(box b) {
    return 0x1p-10 + 0x1p-22 * greater(greater(-b.left, b.right), greater(-b.top, b.bottom));
}

// A ray, or a box too thin to shrink, has none.
static inline double slop_for(box b) {
    double slop = slop_at(b);
    return lesser(b.right - b.left, b.bottom - b.top) > 3 * slop ? slop : 0;
}

static inline hull hull_of_shape(vector corner, const rkn_shape *shape) {
    return (hull){box_at(corner, shape->box), (double)shape->top_left,     (double)shape->top_right,
                  (double)shape->bottom_left, (double)shape->bottom_right, shape->one_way};
}

// Replaces `first` if `moving`, moved by `delta`, meets the hull before that. From inside it meets nothing.
bool hull_sweep(const hull *self, const box *moving, vector delta, double slop, impact *first);

// Whether they overlap by more than the slop.
bool hull_overlaps(const hull *self, box other, double slop);

// How far `inside` has to go along a unit `direction` to be clear; and the shortest way out of a plain box.
double hull_distance_out(const hull *self, box inside, vector direction);
vector box_way_out(box self, box inside);

// The share of the motion after which they just touch.
static inline double impact_fraction(const impact *self, vector delta) {
    return lesser(1, greater(0, self->gap / -dot(self->normal, delta)));
}
