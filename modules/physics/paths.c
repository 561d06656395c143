// The locator's search for any mover: the motion is cut into stretches, and each looks in all that it covers.
#include "paths.h"

typedef struct {
    double enters, leaves;
} interval;

static interval while_between(double low, double high, double from, double distance) {
    double a = (low - from) / distance, b = (high - from) / distance;
    return (interval){lesser(a, b), greater(a, b)};
}

static void follow_through_area(const locator *self, const tier *own, path *way, box area) {
    const lattice *cells = &own->cells;
    int32_t left = column_of(cells, area.left), right = column_of(cells, area.right);
    for (int32_t row = row_of(cells, area.top), last = row_of(cells, area.bottom); row <= last; row++)
        for (uint32_t key = key_of(cells, left, row), count = (uint32_t)(right - left + 1); count; key = 0) {
            uint32_t keys_to_end = cells->key_mask + 1 - key,
                     taken = count < keys_to_end ? count : keys_to_end;
            follow_through(way, self->quartets.items + own->starts[key],
                           self->quartets.items + own->starts[key + taken], 1);
            count -= taken;
        }
}

static lanes twice(vector v) { return (lanes){(float)v.x, (float)v.y, (float)v.x, (float)v.y}; }

static double follow_tier(const locator *self, const tier *own, vector from, vector half, vector delta,
                          double limit, box_visitor *visit, void *user) {
    bounds all = self->extent;
    interval x = while_between((double)all.left - half.x, (double)all.right + half.x, from.x, delta.x),
             y = while_between((double)all.top - half.y, (double)all.bottom + half.y, from.y, delta.y);
    double begin = greater(greater(x.enters, y.enters), 0), end = lesser(lesser(x.leaves, y.leaves), limit);
    if (begin > end) return limit;

    path way = path_of(twice(from), twice(half), twice(delta), limit, visit, user);
    double stretch = (own->cell_size + 2 * greater(half.x, half.y)) / greater(fabs(delta.x), fabs(delta.y));
    vector travel = scaled((vector){fabs(delta.x), fabs(delta.y)}, lesser(stretch, end - begin));
    double cells_in_stretch = ((2 * half.x + travel.x) * own->cells.x_scale + 1) *
                              ((2 * half.y + travel.y) * own->cells.y_scale + 1);
    if (!(((end - begin) / stretch + 1) * cells_in_stretch * own->cell_size < own->longest_walk)) {
        follow_through(&way, self->quartets.items + own->starts[0],
                       self->quartets.items + own->starts[own->cells.key_mask + 1], 1);
        return way.limit;
    }
    box mover = box_grown((box){from.x, from.y, from.x, from.y}, half.x, half.y);
    do {
        double until = lesser(begin + stretch, lesser(end, way.limit));
        follow_through_area(
            self, own, &way,
            box_around(box_moved(mover, scaled(delta, begin)), box_moved(mover, scaled(delta, until))));
        begin = until;
    } while (begin < lesser(end, way.limit));
    return way.limit;
}

static double nonzero(double distance) { return fabs(distance) < 1e-20 ? 1e-20 : distance; }

void locator_each_along(const locator *self, vector from, vector half, vector delta, double limit,
                        box_visitor *visit, void *user) {
    delta = (vector){nonzero(delta.x), nonzero(delta.y)};
    for (uint32_t i = self->tier_count; i-- > 0;)
        limit = follow_tier(self, &self->tiers[i], from, half, delta, limit, visit, user);
}
