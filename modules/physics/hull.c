#include "hull.h"

enum { MAX_SIDES = 6 };

// A side of the hull, and how far the box is outside it. They overlap when it is outside none.
typedef struct {
    vector normal;
    double gap;
} side;

static inline bool is_sloping(const hull *self) {
    return self->top_left != self->top_right || self->bottom_left != self->bottom_right;
}

// The edge from (left, left_y) to (right, right_y), facing up (-1) or down (1).
static side sloping_side(box extent, double left_y, double right_y, double facing, box other) {
    double run = extent.right - extent.left, fall = right_y - left_y, length = sqrt(run * run + fall * fall);
    vector normal = {-fall * facing / length, run * facing / length};
    vector nearest = {normal.x < 0 ? other.right : other.left, facing < 0 ? other.bottom : other.top};
    return (side){normal, dot(normal, difference(nearest, (vector){extent.left, left_y}))};
}

// Where two sides are met at once the earlier one wins, so ground comes first.
static inline int sides_of(const hull *self, box other, side sides[MAX_SIDES]) {
    box own = self->box;
    int count = 0;
    if (self->top_left != self->top_right)
        sides[count++] = sloping_side(own, own.top + self->top_left, own.top + self->top_right, -1, other);
    sides[count++] = (side){{0, -1}, own.top - other.bottom};
    sides[count++] = (side){{0, 1}, other.top - own.bottom};
    sides[count++] = (side){{-1, 0}, own.left - other.right};
    sides[count++] = (side){{1, 0}, other.left - own.right};
    if (self->bottom_left != self->bottom_right)
        sides[count++] =
            sloping_side(own, own.bottom - self->bottom_left, own.bottom - self->bottom_right, 1, other);
    return count;
}

// The slop shrinks the box all round, which takes its corner further from a slope than its edge from a floor.
static inline double slop_against(side met, double slop) {
    return slop * (fabs(met.normal.x) + fabs(met.normal.y));
}

// A ray down the line between two tiles must hit one of them, and one along a floor must not.
static inline bool passes_by(side along, double slop) {
    double gap = along.gap + slop_against(along, slop);
    return gap > 0 || (gap == 0 && (slop > 0 || along.normal.y < 0 || along.normal.x > 0));
}

// When a motion is inside the hull, and the side that it comes in by.
typedef struct {
    double enters, before, leaves;
    side met;
} passage;

static bool pass_any_hull(const hull *self, box moving, vector delta, double slop, passage *way) {
    side sides[MAX_SIDES];
    *way = (passage){.enters = -HUGE_VAL, .before = -HUGE_VAL, .leaves = HUGE_VAL};
    for (int i = 0, count = sides_of(self, moving, sides); i < count; i++) {
        double rate = dot(sides[i].normal, delta);
        if (rate >= 0 && passes_by(sides[i], slop)) return false;
        if (rate == 0) continue;
        double time = (sides[i].gap + slop_against(sides[i], slop)) / -rate;
        if (rate > 0) {
            way->leaves = lesser(way->leaves, time);
            continue;
        }
        way->before = greater(way->before, lesser(way->enters, time));
        if (time > way->enters) way->met = sides[i];
        way->enters = greater(way->enters, time);
    }
    return way->enters > -HUGE_VAL;
}

RKN_INLINE bool keep_if_first(passage way, bool one_way, double slop, impact *first) {
    if (way.enters > lesser(lesser(way.leaves, 1), first->time) || way.leaves <= 0) return false;
    if (way.met.gap < -3 * slop_against(way.met, slop) || (one_way && way.met.normal.y >= 0)) return false;
    if (way.enters == first->time && way.enters - way.before <= first->clearance) return false;
    *first = (impact){way.enters, way.enters - way.before, way.met.gap, way.met.normal};
    return true;
}

__attribute__((noinline)) static bool sweep_any_hull(const hull *self, const box *moving, vector delta,
                                                     double slop, impact *first) {
    passage way;
    return pass_any_hull(self, *moving, delta, slop, &way) && keep_if_first(way, self->one_way, slop, first);
}

// The rest is the same for a plain box, which is the common case, with less to guess wrong.
static const vector box_normals[] = {{0, -1}, {0, 1}, {-1, 0}, {1, 0}};
enum { TOP = 0, LEFT = 2 };

typedef struct {
    double enters, leaves;
    size_t side;
} crossing;

// `low` is TOP or LEFT. With no motion along this axis, the box is between the two sides always or never.
RKN_INLINE crossing cross_sides(const double *gaps, size_t low, double distance, double slop) {
    if (distance == 0) {
        bool outside = passes_by((side){box_normals[low], gaps[low]}, slop) ||
                       passes_by((side){box_normals[low + 1], gaps[low + 1]}, slop);
        return (crossing){-HUGE_VAL, outside ? 0 : HUGE_VAL, low};
    }
    size_t near = low + (distance < 0);
    return (crossing){(gaps[near] + slop) / fabs(distance), (gaps[near ^ 1] + slop) / -fabs(distance), near};
}

bool hull_sweep(const hull *self, const box *moving, vector delta, double slop, impact *first) {
    if (is_sloping(self) || (delta.x == 0 && delta.y == 0))
        return sweep_any_hull(self, moving, delta, slop, first);
    const double gaps[] = {self->box.top - moving->bottom, moving->top - self->box.bottom,
                           self->box.left - moving->right, moving->left - self->box.right};
    crossing y = cross_sides(gaps, TOP, delta.y, slop);
    if (y.leaves <= 0) return false;
    crossing x = cross_sides(gaps, LEFT, delta.x, slop);
    size_t met = y.side + (x.enters > y.enters) * (x.side - y.side);
    passage way = {greater(x.enters, y.enters),
                   lesser(x.enters, y.enters),
                   lesser(x.leaves, y.leaves),
                   {box_normals[met], gaps[met]}};
    return keep_if_first(way, self->one_way, slop, first);
}

bool hull_overlaps(const hull *self, box other, double slop) {
    box own = self->box;
    if (greater(greater(own.top - other.bottom, other.top - own.bottom),
                greater(own.left - other.right, other.left - own.right)) > -slop)
        return false;
    side sides[MAX_SIDES];
    for (int i = 0, count = sides_of(self, other, sides); i < count; i++) {
        // A point on the left or top edge is inside, so that tiles share out all points.
        bool owns_edge = (sides[i].normal.y == -1 && other.top == other.bottom) ||
                         (sides[i].normal.x == -1 && other.left == other.right);
        if (owns_edge ? sides[i].gap > 0 : sides[i].gap + slop_against(sides[i], slop) >= 0) return false;
    }
    return true;
}

double hull_distance_out(const hull *self, box inside, vector direction) {
    side sides[MAX_SIDES];
    double distance = HUGE_VAL;
    for (int i = 0, count = sides_of(self, inside, sides); i < count; i++) {
        double rate = dot(sides[i].normal, direction);
        if (rate > 0) distance = lesser(distance, -sides[i].gap / rate);
    }
    return distance;
}

vector box_way_out(box self, box inside) {
    side sides[MAX_SIDES];
    int nearest = 0;
    for (int i = 1, count = sides_of(&(hull){.box = self}, inside, sides); i < count; i++)
        if (sides[i].gap > sides[nearest].gap) nearest = i;
    return scaled(sides[nearest].normal, -sides[nearest].gap);
}
