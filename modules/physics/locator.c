// Builds the locator.
#include "locator.h"

enum { FEW_BOXES = 64, BOXES_TO_A_CELL = 4 };

// Cells suit the density of the boxes, but stay near their size: the extent may be that of a few strays.
static double cell_size_for(const survey *all, uint32_t class, uint32_t box_count) {
    double size =
        greater(greater((double)all->classes[class].widest, (double)all->classes[class].tallest), 4);
    double area =
        (double)(all->extent.right - all->extent.left) * (double)(all->extent.bottom - all->extent.top);
    return lesser(greater(sqrt(area * BOXES_TO_A_CELL / box_count), 2 * size), 8 * size);
}

static bool fits(size_class sizes, double cell_size) {
    return (double)sizes.widest <= cell_size && (double)sizes.tallest <= cell_size;
}

// Smallest first. A few boxes cannot crowd a cell, so they join the tier of larger ones, or else share a
// single endless cell. Returns the number of keys.
static uint32_t plan_tiers(locator *self, const survey *all, uint8_t *tier_of_class) {
    uint32_t keys = 0, first = 0;
    for (uint32_t left = (uint32_t)self->boxes.count; left > 0;) {
        uint32_t end = first, count = 0;
        while (end < SIZE_CLASSES && count <= FEW_BOXES) count += all->classes[end++].count;
        double size = count <= FEW_BOXES ? HUGE_VAL : cell_size_for(all, end - 1, left);
        while (end < SIZE_CLASSES && fits(all->classes[end], size)) count += all->classes[end++].count;
        while (first < end) tier_of_class[first++] = (uint8_t)self->tier_count;

        lattice cells = lattice_over(all->extent, count, size, size);
        self->tiers[self->tier_count++] = (tier){.cells = cells, .cell_size = size, .first_key = keys};
        keys += cells.key_mask + 1;
        left -= count;
    }
    return keys;
}

// Counts each key's boxes in `starts`.
static bool file_box(locator *self, const tier *own, uint32_t id) {
    const double spare = 0x1p-20; // Of a cell: more than a search can be out by.
    const lattice *cells = &own->cells;
    bounds b = self->boxes.items[id];
    int32_t left = (int32_t)(cells_across(cells, (double)b.left) - spare),
            right = (int32_t)(cells_across(cells, (double)b.right) + spare),
            top = (int32_t)(cells_down(cells, (double)b.top) - spare),
            bottom = (int32_t)(cells_down(cells, (double)b.bottom) + spare);
    for (int32_t row = top; row <= bottom; row++)
        for (int32_t column = left; column <= right; column++) {
            uint32_t key = own->first_key + key_of(cells, column, row);
            if (!rkn_array_push(&self->filings, (filing){key, id})) return false;
            self->starts.items[key]++;
        }
    return true;
}

static bool fill_quartets(locator *self, uint32_t keys) {
    // Each key's count becomes the lane past its last box, and filling counts that back down.
    uint32_t *starts = self->starts.items, total = 0;
    for (uint32_t key = 0; key <= keys; key++) {
        uint32_t count = starts[key];
        starts[key] = total * LANES + count;
        total += (count + LANES - 1) / LANES;
    }
    size_t room = (size_t)total + 2; // A search reads two at a time, even in an empty cell.
    if (!rkn_array_reserve(&self->quartets, room)) return false;
    const lanes far = spread(1e10F);
    for (size_t i = 0; i < room; i++) self->quartets.items[i] = (quartet){.edges = {far, far, -far, -far}};

    for (const filing *each = self->filings.items + self->filings.count; each-- != self->filings.items;) {
        uint32_t place = --starts[each->key], lane = place % LANES;
        quartet *four = &self->quartets.items[place / LANES];
        bounds b = self->boxes.items[each->id];
        four->edges[0][lane] = b.left;
        four->edges[1][lane] = b.top;
        four->edges[2][lane] = b.right;
        four->edges[3][lane] = b.bottom;
        four->ids[lane] = each->id;
    }
    for (uint32_t key = 0; key <= keys; key++) starts[key] /= LANES;
    return true;
}

static bool build(locator *self) {
    uint32_t count = (uint32_t)self->boxes.count;
    if (!rkn_array_reserve(&self->classes, count)) return false;
    survey all;
    uint8_t tier_of_class[SIZE_CLASSES] = {0};
    survey_boxes(&all, self->boxes.items, count, self->classes.items);
    self->extent = all.extent;
    uint32_t keys = plan_tiers(self, &all, tier_of_class);

    if (!rkn_array_reserve(&self->starts, (size_t)keys + 1)) return false;
    memset(self->starts.items, 0, ((size_t)keys + 1) * sizeof *self->starts.items);
    self->filings.count = 0;
    for (uint32_t id = 0; id < count; id++)
        if (!file_box(self, &self->tiers[tier_of_class[self->classes.items[id]]], id)) return false;
    if (!fill_quartets(self, keys)) return false;

    for (tier *each = self->tiers; each < self->tiers + self->tier_count; each++) {
        each->starts = self->starts.items + each->first_key;
        uint32_t quartets = each->starts[each->cells.key_mask + 1] - each->starts[0];
        each->longest_walk = each->cell_size * quartets / 2;
    }
    return true;
}

bool locator_build(locator *self) {
    self->tier_count = 0;
    if (self->boxes.count == 0 || build(self)) return true;
    self->tier_count = 0;
    return false;
}

void locator_free(locator *self) {
    rkn_array_free(&self->boxes);
    rkn_array_free(&self->classes);
    rkn_array_free(&self->starts);
    rkn_array_free(&self->filings);
    rkn_array_free(&self->quartets);
}
