// Finding places in a level of the broad phase.
#pragma once

#include "broad_phase.h"
#include "lanes.h"

// Places in the sorted columns. A stretch that runs off the table's end goes on at its start.
typedef struct {
    uint32_t from, to, wrapped_to;
} range;

static inline range range_of(const level *grid, uint32_t first, uint32_t further_keys) {
    const uint32_t *starts = grid->starts;
    uint32_t last = first + further_keys, keys = grid->cells.key_mask + 1;
    if (__builtin_expect(last < keys, 1)) return (range){starts[first], starts[(size_t)last + 1], 0};
    return (range){starts[first], starts[keys], starts[last - keys < first ? last - keys + 1 : first]};
}

enum { ANY_ROW = -1 };

typedef struct {
    const broad_phase *index;
    const level *grid;
    bounds area;
    void *user;
} area_search;

typedef void place_visitor(const area_search *search, uint32_t place);

// Other rows lie over this one in the table, and have turns of their own.
RKN_INLINE void search_places(const area_search *search, place_visitor *visit, uint32_t from, uint32_t to,
                              int32_t row) {
    const edges *sorted = &search->index->sorted;
    bounds area = search->area;
    for (uint32_t at = from; at < to; at += LANES) {
        lane_flags meets = (load(sorted->left + at) <= area.right) & (load(sorted->right + at) >= area.left) &
                           (load(sorted->top + at) <= area.bottom) & (load(sorted->bottom + at) >= area.top);
        for (uint32_t bits = bits_before(meets, at, to); bits; bits &= bits - 1) {
            uint32_t place = at + (uint32_t)__builtin_ctz(bits);
            if (row == ANY_ROW || row_of(&search->grid->cells, (double)sorted->top[place]) == row)
                visit(search, place);
        }
    }
}

// Each box of one level that overlaps or touches the area, once.
RKN_INLINE void search_level(const area_search *search, place_visitor *visit) {
    const level *grid = search->grid;
    bounds area = search->area, extent = search->index->extent;
    double left = greater((double)(area.left - grid->widest), (double)extent.left);
    double top = greater((double)(area.top - grid->tallest), (double)extent.top);
    double right = lesser((double)area.right, (double)extent.right);
    double bottom = lesser((double)area.bottom, (double)extent.bottom);
    if (left > right || top > bottom) return;

    int32_t from = column_of(&grid->cells, left), to = column_of(&grid->cells, right);
    int32_t first_row = row_of(&grid->cells, top), last_row = row_of(&grid->cells, bottom);
    if ((uint64_t)(last_row - first_row + 1) * (uint64_t)(to - from + 8) > grid->cells.key_mask) {
        search_places(search, visit, grid->first, grid->first + grid->count, ANY_ROW);
        return;
    }
    for (int32_t row = first_row; row <= last_row; row++) {
        range places = range_of(grid, key_of(&grid->cells, from, row), (uint32_t)(to - from));
        search_places(search, visit, places.from, places.to, row);
        if (places.wrapped_to) search_places(search, visit, grid->first, places.wrapped_to, row);
    }
}
