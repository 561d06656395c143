// The geometry of the four orientations.
#include "model.h"

#include <math.h>

// From one column, and one row, of a staggered or hexagonal grid to the next. Tiled works in whole, even
// sizes.
static vec2s stagger_pitch(const map_level *level, vec2s cell_size) {
    vec2s even = rkn_vec2(floorf(cell_size.x / 2) * 2, floorf(cell_size.y / 2) * 2);
    float along = level->stagger_x ? even.x : even.y;
    float pitch = fmaxf(truncf((along - level->side_length) / 2) + level->side_length, 1);
    return level->stagger_x ? rkn_vec2(pitch, fmaxf(even.y, 1)) : rkn_vec2(fmaxf(even.x, 1), pitch);
}

bool grid_is_shifted(const map_level *level, int32_t index) { return (index & 1) != level->stagger_even; }

// The top left corner of the box around a cell.
vec2s grid_corner(const map_level *level, vec2s cell_size, int32_t column, int32_t row) {
    float x = (float)column, y = (float)row;
    if (level->orientation == ORTHOGONAL) return rkn_vec2(x * cell_size.x, y * cell_size.y);
    if (level->orientation == ISOMETRIC)
        return rkn_vec2((x - y - 1) * cell_size.x / 2 + level->origin_x, (x + y) * cell_size.y / 2);
    vec2s pitch = stagger_pitch(level, cell_size);
    float shift = grid_is_shifted(level, level->stagger_x ? column : row) ? 0.5F : 0;
    return level->stagger_x ? rkn_vec2(x * pitch.x, (y + shift) * pitch.y)
                            : rkn_vec2((x + shift) * pitch.x, y * pitch.y);
}

// Also turns NaN into a number.
static int32_t whole(float cells) {
    return (int32_t)floorf(fminf(fmaxf(cells, -4.0F * MAX_CELL_POSITION), 4.0F * MAX_CELL_POSITION));
}

// How far out a point is: 1 on the edge of a diamond or hexagon, whose flat sides are `side_length` long.
static float reach(const map_level *level, vec2s cell_size, vec2s corner, vec2s point) {
    float x = fabsf((point.x - corner.x) / cell_size.x * 2 - 1),
          y = fabsf((point.y - corner.y) / cell_size.y * 2 - 1);
    float across = level->stagger_x ? y : x, along = level->stagger_x ? x : y;
    float flat = level->side_length / (level->stagger_x ? cell_size.x : cell_size.y);
    return fmaxf(across, along + across * (1 - flat));
}

void grid_cell_at(const map_level *level, vec2s cell_size, vec2s point, int32_t *column, int32_t *row) {
    if (level->orientation == ISOMETRIC) {
        float x = (point.x - level->origin_x) / cell_size.x, y = point.y / cell_size.y;
        *column = whole(y + x), *row = whole(y - x);
        return;
    }
    vec2s pitch = level->orientation == ORTHOGONAL ? cell_size : stagger_pitch(level, cell_size);
    int32_t near_column = *column = whole(point.x / pitch.x), near_row = *row = whole(point.y / pitch.y);
    if (level->orientation == ORTHOGONAL) return;
    float nearest = INFINITY;
    for (int32_t y = near_row - 1; y <= near_row; y++) {
        for (int32_t x = near_column - 1; x <= near_column; x++) {
            float distance = reach(level, cell_size, grid_corner(level, cell_size, x, y), point);
            if (distance < nearest) nearest = distance, *column = x, *row = y;
        }
    }
}

rkn_rect grid_bounds(const map_level *level, vec2s cell_size, cell_area area) {
    float columns = (float)area.columns, rows = (float)area.rows;
    vec2s corner = grid_corner(level, cell_size, area.x, area.y);
    if (level->orientation == ORTHOGONAL)
        return rkn_rect_at(corner.x, corner.y, columns * cell_size.x, rows * cell_size.y);
    if (level->orientation == ISOMETRIC)
        return rkn_rect_at(corner.x - (rows - 1) * cell_size.x / 2, corner.y,
                           (columns + rows) * cell_size.x / 2, (columns + rows) * cell_size.y / 2);
    vec2s pitch = stagger_pitch(level, cell_size);
    rkn_rect bounds = {(float)area.x * pitch.x, (float)area.y * pitch.y, columns * pitch.x, rows * pitch.y};
    bounds.w += level->stagger_x ? pitch.x - level->side_length : rows > 1 ? pitch.x / 2 : 0;
    bounds.h += !level->stagger_x ? pitch.y - level->side_length : columns > 1 ? pitch.y / 2 : 0;
    return bounds;
}

cell_area area_union(cell_area a, cell_area b) {
    if (a.columns <= 0 || a.rows <= 0) return b;
    if (b.columns <= 0 || b.rows <= 0) return a;
    int32_t x = a.x < b.x ? a.x : b.x, y = a.y < b.y ? a.y : b.y;
    int32_t right = a.x + a.columns > b.x + b.columns ? a.x + a.columns : b.x + b.columns;
    int32_t bottom = a.y + a.rows > b.y + b.rows ? a.y + a.rows : b.y + b.rows;
    return (cell_area){x, y, right - x, bottom - y};
}
