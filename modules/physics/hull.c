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

bool hull_sweep(const hull *self, box mover, vector delta, double slop, impact *first) {
    side sides[MAX_SIDES];
    int count = sides_of(self, mover, sides), entered = -1;
    double enters = -INFINITY, before = -INFINITY, leaves = INFINITY;
    for (int i = 0; i < count; i++) {
        double rate = dot(sides[i].normal, delta);
        if (rate >= 0 && passes_by(sides[i], slop)) return false;
        if (rate == 0) continue;
        double time = (sides[i].gap + slop_against(sides[i], slop)) / -rate;
        if (rate > 0) {
            leaves = lesser(leaves, time);
            continue;
        }
        before = greater(before, lesser(enters, time));
        if (time > enters) entered = i;
        enters = greater(enters, time);
    }
    if (entered < 0 || enters > 1 || enters > leaves || leaves <= 0) return false;

    side met = sides[entered];
    if (met.gap < -3 * slop_against(met, slop) || (self->one_way && met.normal.y >= 0)) return false;
    if (enters > first->time || (enters == first->time && enters - before <= first->clearance)) return false;
    *first = (impact){enters, enters - before, met.gap, met.normal};
    return true;
}

bool hull_overlaps(const hull *self, box other, double slop) {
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
    double distance = INFINITY;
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
