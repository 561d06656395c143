// Random worlds against brute force, with geometry of the test's own: polygons clipped and cut by segments.
#include "level.h"

#include <stdlib.h>

enum { SIDE = 20, MAX_THINGS = 700 };

typedef struct {
    double x[4], y[4]; // Clockwise from the top left.
} quad;

static uint64_t seed;
static thing things[MAX_THINGS];
static int thing_count;
static quad tiles[SIDE * SIDE];
static int tile_count;
static char cave[SIDE][SIDE + 1];

static float between(float low, float high) {
    return low + (high - low) * (float)(test_random(&seed) >> 8) * 0x1p-24F;
}
static bool one_in(uint32_t count) { return test_random(&seed) % count == 0; }

static quad quad_of(double x, double y, rkn_shape shape) {
    double left = x + (double)shape.box.x, right = left + (double)shape.box.w;
    double top = y + (double)shape.box.y, bottom = top + (double)shape.box.h;
    return (quad){{left, right, right, left},
                  {top + (double)shape.top_left, top + (double)shape.top_right,
                   bottom - (double)shape.bottom_right, bottom - (double)shape.bottom_left}};
}

static quad quad_of_thing(thing one) {
    return quad_of((double)one.pos->x, (double)one.pos->y, (rkn_shape){.box = one.body->box});
}

// Whether an upright box, less a margin all round, shares a point with a shape.
static bool penetrates(quad box, quad shape, double margin) {
    double from = fmax(box.x[0] + margin, shape.x[0]), to = fmin(box.x[1] - margin, shape.x[1]);
    if (from >= to) return false;
    double width = shape.x[1] - shape.x[0], a = (from - shape.x[0]) / width, b = (to - shape.x[0]) / width;
    double fall = shape.y[1] - shape.y[0], under = shape.y[2] - shape.y[3];
    return shape.y[0] + fmin(fall * a, fall * b) < box.y[2] - margin &&
           shape.y[3] + fmax(under * a, under * b) > box.y[0] + margin;
}

static void clear_world(void) {
    rkn_each (entity, (rkn_transform, at)) rkn_entity_destroy(entity);
    thing_count = tile_count = 0;
}

static void add_cave(vec2s origin, const char *letters) {
    const char *rows[SIDE];
    for (int row = 0; row < SIDE; row++) {
        rows[row] = cave[row];
        for (int column = 0; column < SIDE; column++) {
            bool edge = row % (SIDE - 1) == 0 || column % (SIDE - 1) == 0;
            cave[row][column] = *(edge        ? "#"
                                  : one_in(5) ? &letters[test_random(&seed) % strlen(letters)]
                                              : ".");
            rkn_shape shape = shape_of_letter(cave[row][column]);
            if (shape.box.w > 0 && !shape.one_way)
                tiles[tile_count++] =
                    quad_of((double)origin.x + column * TILE, (double)origin.y + row * TILE, shape);
        }
    }
    build_level(origin, rows, SIDE);
}

static bool is_inside_something(quad box, int self, double margin) {
    for (int i = 0; i < tile_count; i++)
        if (penetrates(box, tiles[i], margin)) return true;
    for (int i = 0; i < thing_count; i++)
        if (i != self && !things[i].body->one_way && penetrates(box, quad_of_thing(things[i]), margin))
            return true;
    return false;
}

static void add_in_a_free_place(vec2s origin, rkn_body_kind kind) {
    rkn_rect box;
    do {
        box.x = origin.x + between(16, 280), box.y = origin.y + between(16, 280);
        box.w = between(1, 22), box.h = between(1, 22);
    } while (is_inside_something(quad_of(0, 0, (rkn_shape){.box = box}), -1, 0));
    thing added = things[thing_count++] = add_box(box.x, box.y, box.w, box.h, kind);
    added.body->one_way = kind != RKN_BODY_DYNAMIC && one_in(3);
    added.body->bounce = one_in(4) ? between(0, 1) : 0;
    added.body->gravity_scale = one_in(5) ? 0 : 1;
}

static void stir(thing one, vec2s origin) {
    bool dynamic = one.body->kind == RKN_BODY_DYNAMIC;
    float speed = powf(10, between(0, dynamic ? 6.5F : 3.5F));
    if (one_in(6)) {
        one.body->velocity.x = one_in(4) ? 0 : between(-speed, speed);
        one.body->velocity.y = one_in(4) ? 0 : between(-speed, speed);
    }
    one.body->drop = one_in(10);
    if (!dynamic && fabsf(one.pos->x - origin.x - 160) + fabsf(one.pos->y - origin.y - 160) > 250)
        one.body->velocity = rkn_vec2(origin.x + 160 - one.pos->x, origin.y + 160 - one.pos->y);
}

static void no_body_ends_a_step_inside_a_solid_at_any_speed(void **unused) {
    engine_start(NULL);
    const char *wanted = getenv("PHYSICS_WORLDS");
    for (long world = 0; world < (wanted ? strtol(wanted, NULL, 10) : 12); world++) {
        seed = (uint64_t)world;
        clear_world();
        vec2s origin = world % 3 ? rkn_vec2(0, 0) : rkn_vec2(-20000.3F, 9000.7F);
        double margin = world % 3 ? 0.005 : 0.03;
        add_cave(origin, "##/`abcs-=");
        for (int i = 0; i < 40; i++)
            add_in_a_free_place(origin, i % 8 < 6 ? RKN_BODY_DYNAMIC : (rkn_body_kind)(i % 8 - 5));
        for (int tick = 0; tick < 150; tick++) {
            for (int i = 0; i < thing_count; i++) stir(things[i], origin);
            engine_frames(1);
            for (int i = 0; i < thing_count; i++) {
                vec2s at = rkn_vec2(things[i].pos->x - origin.x, things[i].pos->y - origin.y);
                if (things[i].body->kind == RKN_BODY_DYNAMIC &&
                    (is_inside_something(quad_of_thing(things[i]), i, margin) ||
                     !(fabsf(at.x - 160) < 145 && fabsf(at.y - 160) < 145)))
                    fail_msg("world %ld, tick %d: body %d is at %f, %f", world, tick, i, (double)at.x,
                             (double)at.y);
            }
        }
    }
}

// Fields, clumps and strips, with strays or without, and sizes from a speck to a lake.
static void scatter_boxes(int world) {
    static const vec2s fields[] = {{{900, 900}}, {{60, 60}}, {{30000, 20}}, {{20, 30000}}, {{4000, 4000}}};
    vec2s field = fields[world % 5];
    int count = world % 7 ? MAX_THINGS : 9;
    while (thing_count < count) {
        float size = world % 3 ? 24 : powf(2, between(0, 11)), reach = world % 2 && one_in(100) ? 40 : 1;
        float x = between(-field.x, field.x) * reach, y = between(-field.y, field.y) * reach;
        float width = between(0.1F, 1) * size, height = between(0.1F, 1) * size;
        // On whole pixels, so that touching is common and exact.
        things[thing_count++] =
            add_box(floorf(x / 8), floorf(y / 8), ceilf(width), ceilf(height), RKN_BODY_STATIC);
    }
}

static void pairs_agree_with_brute_force(void **unused) {
    engine_start(NULL);
    for (int world = 0; world < 30; world++) {
        seed = (uint64_t)world;
        clear_world();
        scatter_boxes(world);
        uint64_t sum = 0;
        size_t expected = 0, count;
        for (int a = 0; a < thing_count; a++)
            for (int b = 0; b < a; b++)
                if (penetrates(quad_of_thing(things[a]), quad_of_thing(things[b]), 0))
                    expected++, sum += (uint64_t)things[a].entity.generation * things[b].entity.generation;
        const rkn_pair *pairs = rkn_physics_pairs(RKN_ALL_LAYERS, &count);
        assert_int_equal(count, expected);
        for (size_t i = 0; i < count; i++) sum -= (uint64_t)pairs[i].a.generation * pairs[i].b.generation;
        assert_int_equal(sum, 0);
    }
}

static vec2s near_something(void) {
    vec2s pos = *things[test_random(&seed) % (uint32_t)thing_count].pos;
    pos.x += between(-90, 90);
    pos.y += between(-90, 90);
    return pos;
}

static void overlaps_agree_with_brute_force(void **unused) {
    engine_start(NULL);
    for (int world = 0; world < 30; world++) {
        seed = (uint64_t)world;
        clear_world();
        scatter_boxes(world);
        add_cave(rkn_vec2(-100, -100), "#/`abcs-");
        for (int query = 0; query < 200; query++) {
            vec2s at = near_something();
            rkn_rect area = {floorf(at.x) + 0.25F, floorf(at.y) + 0.375F, 0, 0};
            area.w = ceilf(powf(2, between(0, 10))), area.h = ceilf(powf(2, between(0, 10)));
            quad box = quad_of(0, 0, (rkn_shape){.box = area});
            size_t expected = 0;
            for (int i = 0; i < tile_count && !expected; i++) expected = penetrates(box, tiles[i], 0);
            for (int i = 0; i < thing_count; i++) expected += penetrates(box, quad_of_thing(things[i]), 0);
            assert_int_equal(rkn_overlap(.box = area), expected);
        }
    }
}

// Where the segment enters through an edge, as a share of it; 1 if it does not.
static double entry_into(quad shape, double x, double y, double dx, double dy) {
    double first = 1;
    for (int i = 0; i < 4; i++) {
        double ex = shape.x[(i + 1) % 4] - shape.x[i], ey = shape.y[(i + 1) % 4] - shape.y[i],
               cross = dx * ey - dy * ex;
        if (cross >= 0) continue;
        double t = ((shape.x[i] - x) * ey - (shape.y[i] - y) * ex) / cross;
        double along = ((shape.x[i] - x) * dy - (shape.y[i] - y) * dx) / cross;
        if (t >= 0 && along >= 0 && along <= 1) first = fmin(first, t);
    }
    return first;
}

// Convex shapes meet corner to edge, one way round or the other. The box is less a margin all round.
static double box_entry_into(quad shape, quad box, double margin, double dx, double dy) {
    double first = 1;
    if (box.x[0] == box.x[1]) return entry_into(shape, box.x[0], box.y[0], dx, dy);
    if (penetrates(box, shape, 0)) return 1;
    for (int i = 0; i < 4; i++) {
        box.x[i] += i == 0 || i == 3 ? margin : -margin;
        box.y[i] += i < 2 ? margin : -margin;
    }
    for (int i = 0; i < 4; i++) {
        first = fmin(first, entry_into(shape, box.x[i], box.y[i], dx, dy));
        first = fmin(first, entry_into(box, shape.x[i], shape.y[i], -dx, -dy));
    }
    return first;
}

static double brute_cast(vec2s from, vec2s to, float size, double margin) {
    quad box =
        quad_of((double)from.x, (double)from.y, (rkn_shape){.box = {-size / 2, -size / 2, size, size}});
    double first = 1, dx = (double)to.x - (double)from.x, dy = (double)to.y - (double)from.y;
    for (int i = 0; i < tile_count; i++) first = fmin(first, box_entry_into(tiles[i], box, margin, dx, dy));
    for (int i = 0; i < thing_count; i++)
        first = fmin(first, box_entry_into(quad_of_thing(things[i]), box, margin, dx, dy));
    return first;
}

static void rays_and_box_casts_agree_with_brute_force(void **unused) {
    engine_start(NULL);
    int hits = 0;
    for (int world = 0; world < 30; world++) {
        seed = (uint64_t)world;
        clear_world();
        scatter_boxes(world);
        add_cave(rkn_vec2(-100, -100), "#/`abcs-");
        for (int query = 0; query < 150; query++) {
            vec2s from = near_something(), to = near_something();
            from = rkn_vec2(floorf(from.x) + 0.25F, floorf(from.y) + 0.375F);
            if (one_in(5)) to.raw[query % 2] = from.raw[query % 2];
            float size = query % 3 ? 0 : 10;
            rkn_hit hit = rkn_cast(.from = from, .to = to, .size = {{size, size}});
            // A box may pass a corner that it only grazes, but must stop where a slightly smaller one would.
            double least = brute_cast(from, to, size, 0), most = brute_cast(from, to, size, 0.05);
            if ((double)hit.fraction < least - 1e-6 || (double)hit.fraction > most + 1e-6)
                fail_msg("world %d, query %d: %f, not %f", world, query, (double)hit.fraction, least);
            hits += hit.hit;
        }
    }
    assert_in_range(hits, 2250, 4499);
}

// The ends lie on half tiles, so that rays often meet corners and seams, or start on a surface.
static void rays_meet_bodies_as_they_meet_tiles_of_the_same_shape(void **unused) {
    engine_start(NULL);
    add_cave(rkn_vec2(0, 0), "##=");
    for (int row = 0; row < SIDE; row++)
        for (int column = 0; column < SIDE; column++) {
            rkn_shape shape = shape_of_letter(cave[row][column]);
            if (shape.box.w > 0)
                rkn_add(rkn_spawn(rkn_vec2((float)column * TILE, (float)row * TILE)), rkn_body,
                        .box = shape.box, .kind = RKN_BODY_STATIC, .layer = 2, .one_way = shape.one_way);
        }
    int hits = 0;
    for (int query = 0; query < 20000; query++) {
        float ends[4], reach = one_in(10) ? 4096 : 1;
        for (int i = 0; i < 4; i++)
            ends[i] = floorf(i < 2 ? between(-2, 2 * SIDE + 2) : between(-8, 8)) * TILE / 2;
        vec2s from = {{ends[0], ends[1]}}, to = {{from.x + ends[2] * reach, from.y + ends[3] * reach}};
        rkn_hit tile = rkn_cast(.from = from, .to = to, .mask = 1),
                body = rkn_cast(.from = from, .to = to, .mask = 2);
        bool same_normal = tile.normal.x == body.normal.x && tile.normal.y == body.normal.y;
        bool is_diagonal = fabsf(ends[2]) == fabsf(ends[3]); // Into a corner, either wall is right.
        if (tile.hit != body.hit || tile.fraction != body.fraction || tile.pos.x != body.pos.x ||
            tile.pos.y != body.pos.y || !(same_normal || is_diagonal))
            fail_msg("from %g, %g to %g, %g", (double)from.x, (double)from.y, (double)to.x, (double)to.y);
        hits += body.hit;
    }
    assert_in_range(hits, 5000, 15000);
}

TESTS(cmocka_unit_test(rays_meet_bodies_as_they_meet_tiles_of_the_same_shape),
      cmocka_unit_test(no_body_ends_a_step_inside_a_solid_at_any_speed),
      cmocka_unit_test(pairs_agree_with_brute_force), cmocka_unit_test(overlaps_agree_with_brute_force),
      cmocka_unit_test(rays_and_box_casts_agree_with_brute_force))
