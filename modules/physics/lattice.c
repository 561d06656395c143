#include "lattice.h"

#include "lanes.h"

enum { FEWEST_KEYS = 32, MOST_CELLS_FOR_A_BOX = 2 };

static inline uint32_t class_of(float size) {
    size = size > 2 ? size : 2;
    uint32_t bits;
    memcpy(&bits, &size, sizeof bits);
    uint32_t doublings = (bits >> 23) - 128;
    return doublings < SIZE_CLASSES ? doublings : SIZE_CLASSES - 1;
}

static void sort_into_classes(survey *self, const bounds *boxes, size_t count, uint8_t *class_of_box) {
    for (size_t id = 0; id < count; id++) {
        float width = boxes[id].right - boxes[id].left, height = boxes[id].bottom - boxes[id].top;
        size_class *own =
            &self->classes[class_of_box[id] = (uint8_t)class_of(width > height ? width : height)];
        own->count++;
        if (__builtin_expect(width > own->widest || height > own->tallest, 0)) {
            own->widest = fmaxf(own->widest, width);
            own->tallest = fmaxf(own->tallest, height);
        }
    }
}

void survey_boxes(survey *self, const bounds *boxes, size_t count, uint8_t *class_of_box) {
    lanes least = spread(INFINITY), most = -least, smallest = least, largest = most;
    for (const bounds *each = boxes; each < boxes + count; each++) {
        lanes sides = load(each), size = (lanes){sides[2], sides[3], sides[2], sides[3]} - sides;
        least = lanes_min(least, sides);
        most = lanes_max(most, sides);
        largest = lanes_max(largest, size);
        smallest = lanes_min(smallest, lanes_max(size, spread(size[1])));
    }
    *self = (survey){.extent = {least[0], least[1], most[2], most[3]}};
    uint32_t top_class = class_of(fmaxf(largest[0], largest[1]));
    if (class_of(smallest[0]) + 1 < top_class) {
        sort_into_classes(self, boxes, count, class_of_box);
        return;
    }
    self->classes[top_class] = (size_class){(uint32_t)count, largest[0], largest[1]};
    memset(class_of_box, (int)top_class, count);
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
