// What the physics tests share: levels drawn as text, and bodies to put in them.
#pragma once

#include "engine.h"

#include <math.h>
#include <string.h>

enum { TILE = 16, SPIKES = 4 };

#define assert_near(value, expected)                                                        \
    (fabs((double)(value) - (double)(expected)) <= 0.01                                     \
         ? (void)0                                                                          \
         : (print_error("%s is %f, not %f\n", #value, (double)(value), (double)(expected)), \
            _fail(__FILE__, __LINE__)))

#define assert_entity(a, b) assert_true(rkn_entity_equal(a, b))

// No width: an empty cell.
static inline rkn_shape shape_of_letter(char letter) {
    const rkn_rect whole = {0, 0, TILE, TILE};
    switch (letter) {
    case '#': return (rkn_shape){.box = whole};
    case '/': return (rkn_shape){.box = whole, .top_left = 16};
    case '`': return (rkn_shape){.box = whole, .top_right = 16};
    case 'a': return (rkn_shape){.box = whole, .top_left = 16, .top_right = 8};
    case 'b': return (rkn_shape){.box = whole, .top_left = 8};
    case 'c': return (rkn_shape){.box = whole, .bottom_left = 16};
    case 's': return (rkn_shape){.box = {12, 0, 4, TILE}, .top_left = 16};
    case '-': return (rkn_shape){.box = {0, 0, TILE, 1}};
    case '=': return (rkn_shape){.box = {0, 0, TILE, 4}, .one_way = true};
    case '^': return (rkn_shape){.box = {0, 6, TILE, 10}, .trigger = true, .tags = SPIKES};
    default: return (rkn_shape){0};
    }
}

static inline rkn_entity build_level(vec2s origin, const char *const *rows, size_t count) {
    rkn_entity grid = rkn_spawn(origin);
    int32_t columns = (int32_t)strlen(rows[0]);
    assert_true(rkn_grid_create(.entity = grid, .columns = columns, .rows = (int32_t)count,
                                .cell_size = {{TILE, TILE}}));
    for (int32_t row = 0; row < (int32_t)count; row++)
        for (int32_t column = 0; column < columns; column++) {
            rkn_shape shape = shape_of_letter(rows[row][column]);
            assert_true(rkn_grid_set(grid, column, row, &shape, shape.box.w > 0));
        }
    return grid;
}

#define level_at(origin, ...) \
    build_level(origin, (const char *const[]){__VA_ARGS__}, RKN_COUNT(((const char *const[]){__VA_ARGS__})))
#define level(...) level_at(rkn_vec2(0, 0), __VA_ARGS__)

typedef struct {
    rkn_entity entity;
    rkn_body *body;
    vec2s *pos;
} thing;

static inline thing add_thing(float x, float y, rkn_rect box, rkn_body_kind kind) {
    rkn_entity entity = rkn_spawn(rkn_vec2(x, y));
    return (thing){entity, rkn_add(entity, rkn_body, .box = box, .kind = (uint8_t)kind),
                   &rkn_get(entity, rkn_transform)->pos};
}

// 10 by 14, with its feet at the point.
static inline thing add_hero(float x, float y) {
    return add_thing(x, y, rkn_rect_at(-5, -14, 10, 14), RKN_BODY_DYNAMIC);
}

static inline thing add_box(float x, float y, float w, float h, rkn_body_kind kind) {
    return add_thing(x, y, rkn_rect_at(0, 0, w, h), kind);
}
