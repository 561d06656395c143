#include "hull.h"

enum { MAX_SIDES = 6 };

// A side of the hull, and how far the box is outside it. They overlap when it is outside none.
typedef struct {
    vector normal;
    double gap;
} side;

hull hull_of_shape(vector corner, const rkn_shape *shape) {
    return (hull){box_at(corner, shape->box), (double)shape->top_left,     (double)shape->top_right,
                  (double)shape->bottom_left, (double)shape->bottom_right, shape->one_way};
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
static bool passes_by(side along, double slop) {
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

// The same for a plain box and a slanting motion, which is the common case, with nothing to guess wrong.
static inline passage pass_box(box own, box moving, vector delta, double slop) {
    side sides[] = {{{0, -1}, own.top - moving.bottom},
                    {{0, 1}, moving.top - own.bottom},
                    {{-1, 0}, own.left - moving.right},
                    {{1, 0}, moving.left - own.right}};
    int upwards = delta.y < 0, leftwards = delta.x < 0;
    double y_enters = (sides[upwards].gap + slop) / fabs(delta.y);
    double x_enters = (sides[2 + leftwards].gap + slop) / fabs(delta.x);
    double y_leaves = (sides[1 - upwards].gap + slop) / -fabs(delta.y);
    double x_leaves = (sides[3 - leftwards].gap + slop) / -fabs(delta.x);
    int met = upwards + (x_enters > y_enters) * (2 + leftwards - upwards);
    return (passage){greater(x_enters, y_enters), lesser(x_enters, y_enters), lesser(x_leaves, y_leaves),
                     sides[met]};
}

bool hull_sweep(const hull *self, box moving, vector delta, double slop, impact *first) {
    passage way;
    if (self->top_left == self->top_right && self->bottom_left == self->bottom_right && delta.x != 0 &&
        delta.y != 0)
        way = pass_box(self->box, moving, delta, slop);
    else if (!pass_any_hull(self, moving, delta, slop, &way))
        return false;
    if (way.enters > lesser(lesser(way.leaves, 1), first->time) || way.leaves <= 0) return false;
    if (way.met.gap < -3 * slop_against(way.met, slop) || (self->one_way && way.met.normal.y >= 0))
        return false;
    if (way.enters == first->time && way.enters - way.before <= first->clearance) return false;
    *first = (impact){way.enters, way.enters - way.before, way.met.gap, way.met.normal};
    return true;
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
