#include "grid.h"

#include "state.h"

#include <string.h>

enum { MAX_PIECES = UINT16_MAX, MAX_PIECES_IN_A_CELL = 64 };

static void free_grid(rkn_entity entity, void *component) {
    (void)entity;
    rkn_grid *grid = component;
    rkn_delete(grid->cells);
    rkn_list_free(&grid->pieces);
}

void grid_declare(bool running) {
    rkn_component_declare(.type = RKN_TYPE(rkn_grid), .removing = running ? free_grid : NULL);
}

bool grid_create(const rkn_grid_desc *desc, size_t size) {
    RKN_READ_DESC(rkn_grid_desc, desc, size, RKN_GRID_DEFAULTS);
    if (!rkn_has(desc->entity, rkn_transform))
        return rkn_refuse("rkn_grid_create() needs an .entity that has a transform, as from rkn_spawn()");
    if (desc->columns < 1 || desc->rows < 1 || (int64_t)desc->columns * desc->rows > RKN_MAX_GRID_CELLS)
        return rkn_refuse("a grid cannot be %d by %d cells: it may have from 1 to %d", desc->columns,
                          desc->rows, RKN_MAX_GRID_CELLS);
    vector cell = widened(desc->cell_size);
    if (!(cell.x >= 0.25 && cell.y >= 0.25 && cell.x <= FARTHEST && cell.y <= FARTHEST))
        return rkn_refuse("a grid's .cell_size cannot be %g by %g: the least is 0.25", cell.x, cell.y);

    uint16_t *cells = rkn_new_array(uint16_t, (size_t)desc->columns * (size_t)desc->rows);
    if (cells && rkn_add(desc->entity, rkn_grid, .cells = cells, .columns = desc->columns, .rows = desc->rows,
                         .cell_size = desc->cell_size, .most = desc->cell_size, .layer = desc->layer))
        return true;
    rkn_delete(cells);
    return false;
}

// Shrinks the box until both edges touch it.
static bool tidy(rkn_shape *shape) {
    float height = shape->box.h * 1.0001F;
    if (!box_is_valid(box_at((vector){0, 0}, shape->box)) || shape->box.w == 0 ||
        !(shape->top_left >= 0 && shape->top_right >= 0 && shape->bottom_left >= 0 &&
          shape->bottom_right >= 0) ||
        shape->top_left + shape->bottom_left > height || shape->top_right + shape->bottom_right > height)
        return false;
    float above = fminf(shape->top_left, shape->top_right),
          below = fminf(shape->bottom_left, shape->bottom_right);
    shape->box.y += above;
    shape->box.h = fmaxf(shape->box.h - above - below, 0);
    shape->top_left -= above;
    shape->top_right -= above;
    shape->bottom_left -= below;
    shape->bottom_right -= below;
    return true;
}

// The value for a cell with these pieces; 0 if there is no room for them.
static size_t share_pieces(rkn_grid *grid, const grid_piece *pieces, size_t count) {
    // NOLINTBEGIN(bugprone-suspicious-memory-comparison): no padding, and -0 merely takes a piece of its own.
    for (size_t at = 0; at + count <= grid->pieces.count; at++)
        if (memcmp(grid->pieces.items + at, pieces, count * sizeof *pieces) == 0) return at + 1;
    // NOLINTEND(bugprone-suspicious-memory-comparison)

    size_t first = grid->pieces.count;
    if (first + count > MAX_PIECES)
        return rkn_refuse("a grid cannot have more than %d different shapes", MAX_PIECES);
    if (!rkn_list_reserve(&grid->pieces, first + count)) return 0;
    for (size_t i = 0; i < count; i++) {
        rkn_rect rect = pieces[i].shape.box;
        grid->least = rkn_vec2(fminf(grid->least.x, rect.x), fminf(grid->least.y, rect.y));
        grid->most = rkn_vec2(fmaxf(grid->most.x, rect.x + rect.w), fmaxf(grid->most.y, rect.y + rect.h));
        grid->pieces.items[grid->pieces.count++] = pieces[i];
    }
    return first + 1;
}

bool grid_set(rkn_entity entity, int32_t column, int32_t row, const rkn_shape *shapes, size_t count,
              size_t stride) {
    rkn_grid *grid = rkn_get(entity, rkn_grid);
    if (!grid) return rkn_refuse("rkn_grid_set(): the entity is dead or has no grid");
    if (column < 0 || row < 0 || column >= grid->columns || row >= grid->rows)
        return rkn_refuse("cell %d, %d is outside a grid of %d by %d", column, row, grid->columns,
                          grid->rows);
    if (count > MAX_PIECES_IN_A_CELL)
        return rkn_refuse("cell %d, %d has %zu shapes; the most is %d", column, row, count,
                          MAX_PIECES_IN_A_CELL);

    grid_piece pieces[MAX_PIECES_IN_A_CELL];
    for (size_t i = 0; i < count; i++) {
        pieces[i] = (grid_piece){.left = (uint32_t)(count - i)};
        memcpy(&pieces[i].shape, (const uint8_t *)shapes + i * stride,
               stride < sizeof *shapes ? stride : sizeof *shapes);
        if (!tidy(&pieces[i].shape))
            return rkn_refuse(
                "cell %d, %d: a shape needs a width, and a top edge that stays above its bottom edge", column,
                row);
    }
    size_t value = count ? share_pieces(grid, pieces, count) : 0;
    if (count && !value) return false;
    grid->cells[(size_t)row * (size_t)grid->columns + (size_t)column] = (uint16_t)value;
    return true;
}

// The cells whose corner lies from `low` to `high`, counted in cells. Empty if `first` is past `last`.
typedef struct {
    int32_t first, last;
} span;

static inline span span_of(double low, double high, int32_t count) {
    if (!(high >= 0 && low <= count - 1)) return (span){1, 0};
    low = greater(low, 0);
    return (span){(int32_t)low + ((int32_t)low < low), (int32_t)lesser(high, count - 1)};
}

RKN_INLINE double visit_row(const placed_grid *self, int32_t row, span columns, double limit,
                            double (*visit)(void *user, const tile *met), void *user) {
    const rkn_grid *grid = self->grid;
    const uint16_t *cells = grid->cells + (size_t)row * (size_t)grid->columns;
    for (int32_t column = columns.first; column <= columns.last; column++) {
        if (!cells[column]) continue;
        vector corner = {self->origin.x + column * (double)grid->cell_size.x,
                         self->origin.y + row * (double)grid->cell_size.y};
        for (size_t at = cells[column] - 1U; at < grid->pieces.count; at++) {
            const grid_piece *piece = &grid->pieces.items[at];
            limit =
                visit(user, &(tile){self, &piece->shape, hull_of_shape(corner, &piece->shape), column, row});
            if (piece->left <= 1) break;
        }
    }
    return limit;
}

void grid_each_along(const placed_grid *self, box moving, vector delta,
                     double (*visit)(void *user, const tile *met), void *user) {
    const rkn_grid *grid = self->grid;
    if (!grid->cells) return;
    vector cells = self->scale, least = self->least, most = self->most;

    // In cells: where a cell's corner has to be for the mover to touch its shapes.
    box reach = box_grown((box){(moving.left - most.x) * cells.x, (moving.top - most.y) * cells.y,
                                (moving.right - least.x) * cells.x, (moving.bottom - least.y) * cells.y},
                          1e-6, 1e-6);
    vector travel = {delta.x * cells.x, delta.y * cells.y};
    span rows = span_of(reach.top + lesser(travel.y, 0), reach.bottom + greater(travel.y, 0), grid->rows);
    if (fabs(travel.x) + fabs(travel.y) < 1) { // Too short a way to be worth following.
        span columns =
            span_of(reach.left + lesser(travel.x, 0), reach.right + greater(travel.x, 0), grid->columns);
        for (int32_t i = rows.first; i <= rows.last; i++)
            visit_row(self, travel.y < 0 ? rows.last + rows.first - i : i, columns, 1, visit, user);
        return;
    }
    double limit = 1, y_rate = 1 / (fabs(travel.y) < 1e-20 ? 1e-20 : travel.y);
    for (int32_t i = rows.first; i <= rows.last; i++) {
        int32_t row = travel.y < 0 ? rows.last + rows.first - i : i;
        double at_top = (row - reach.top) * y_rate, at_bottom = (row - reach.bottom) * y_rate;
        double enters = greater(lesser(at_top, at_bottom), 0),
               leaves = lesser(greater(at_top, at_bottom), limit);
        if (enters > limit) break;
        double near = travel.x * enters, far = travel.x * leaves;
        span columns =
            span_of(reach.left + lesser(near, far), reach.right + greater(near, far), grid->columns);
        limit = visit_row(self, row, columns, limit, visit, user);
    }
}
