#include "lattice.h"

#include "lanes.h"

enum { FEWEST_KEYS = 32, MOST_CELLS_FOR_A_BOX = 2 };

static inline uint32_t class_of(bounds b) {
    float width = b.right - b.left, height = b.bottom - b.top, size = width > height ? width : height;
    size = size > 2 ? size : 2;
    uint32_t bits;
    memcpy(&bits, &size, sizeof bits);
    uint32_t doublings = (bits >> 23) - 128;
    return doublings < SIZE_CLASSES ? doublings : SIZE_CLASSES - 1;
}

void survey_boxes(survey *self, const bounds *boxes, size_t count, uint32_t *class_of_box) {
    *self = (survey){0};
    lanes least = spread(INFINITY), most = spread(-INFINITY);
    for (size_t id = 0; id < count; id++) {
        bounds b = boxes[id];
        size_class *own = &self->classes[class_of_box[id] = class_of(b)];
        own->count++;
        if (__builtin_expect(b.right - b.left > own->widest || b.bottom - b.top > own->tallest, 0)) {
            own->widest = fmaxf(own->widest, b.right - b.left);
            own->tallest = fmaxf(own->tallest, b.bottom - b.top);
        }
        lanes sides = {b.left, b.top, b.right, b.bottom};
        least = lanes_min(least, sides);
        most = lanes_max(most, sides);
    }
    self->extent = (bounds){least[0], least[1], most[2], most[3]};
}

lattice lattice_over(bounds extent, uint32_t box_count, double cell_width, double cell_height) {
    lattice self = {.x_scale = 1 / cell_width, .y_scale = 1 / cell_height};
    // With a spare cell all round, so that no search comes to the same key twice.
    uint32_t columns =
        (uint32_t)(column_of(&self, (double)extent.right) - column_of(&self, (double)extent.left)) + 3;
    uint32_t rows = (uint32_t)(row_of(&self, (double)extent.bottom) - row_of(&self, (double)extent.top)) + 3;
    uint64_t cells = (uint64_t)columns * rows;
    bool has_room = cells <= (uint64_t)box_count * MOST_CELLS_FOR_A_BOX;
    uint32_t keys = FEWEST_KEYS;
    while (keys < (has_room ? cells : box_count + box_count / 4)) keys *= 2;
    self.key_mask = keys - 1;
    self.row_step = has_room ? columns : (uint32_t)(keys * 0.381966) | 1; // The golden section scatters best.
    return self;
}
