#include "level.h"

#include <rekindle/serial.h>

#define ray(x0, y0, x1, y1, ...) rkn_cast(.from = {{x0, y0}}, .to = {{x1, y1}}, __VA_ARGS__)

static void a_ray_gives_place_normal_and_cell(void **unused) {
    engine_start(NULL);
    rkn_entity ground = level("...", "./#");
    rkn_hit hit = ray(0, 24, 100, 24, .mask = 1);
    assert_entity(hit.entity, ground);
    assert_true(hit.hit && hit.column == 1 && hit.row == 1);
    assert_near(hit.pos.x, 24);
    assert_near(hit.fraction, 0.24);
    assert_near(hit.normal.y, -0.707);
    hit = ray(0, 24, 100, 24, .mask = 2);
    assert_true(!hit.hit && hit.fraction == 1 && hit.pos.x == 100 && !hit.entity.generation);
}

static void rays_neither_slip_through_seams_nor_catch_on_them(void **unused) {
    engine_start(NULL);
    level("...#", "...#", "####");
    assert_true(ray(16, 0, 16, 99, .mask = 1).pos.y == 32);
    assert_true(ray(0, 16, 99, 16, .mask = 1).pos.x == 48);
    assert_true(ray(0, 32, 99, 32, .mask = 1).pos.x == 48);
    assert_true(ray(0, 16, 32, 48, .mask = 1).normal.y == -1);
    assert_true(ray(32, 0, 64, 32, .mask = 1).normal.x == -1);
    assert_false(ray(16, 32, 20, 0, .mask = 1).hit);
    assert_true(ray(8, 27, 99, 27, .size = {{10, 10}}).pos.x == 43);
}

static void casts_pass_triggers_the_ignored_and_undersides(void **unused) {
    engine_start(NULL);
    level("=", "^");
    thing self = add_box(100, 0, 10, 10, RKN_BODY_STATIC), other = add_box(120, 0, 10, 10, RKN_BODY_STATIC);
    assert_false(ray(8, 50, 8, -50, .mask = 1).hit);
    assert_true(ray(8, -50, 8, 50, .mask = 1).pos.y == 0);
    assert_int_equal(ray(8, 50, 8, -50, .triggers = true).tags, SPIKES);
    assert_entity(ray(105, 5, 200, 5, .mask = 1).entity, other.entity);
    assert_entity(ray(90, 5, 200, 5, .ignore = self.entity).entity, other.entity);
}

static void overlaps_leave_out_what_only_touches(void **unused) {
    engine_start(NULL);
    thing first = add_box(16, 0, 10, 10, RKN_BODY_STATIC);
    rkn_entity ground = level("#.", "##"), found[1];
    assert_int_equal(rkn_overlap(.box = {26, 0, 6, 16}), 0);
    assert_int_equal(rkn_overlap(.box = {0, 0, 30, 30}, .found = found, .capacity = 1), 2);
    assert_entity(found[0], first.entity);
    assert_int_equal(rkn_overlap(.box = {16, 16, 0, 0}, .found = found, .capacity = 1), 1);
    assert_entity(found[0], ground);
}

static void queries_see_additions_teleports_and_deaths_at_once(void **unused) {
    engine_start(NULL);
    const rkn_rect here = {0, 0, 5, 5}, there = {900, 0, 5, 5};
    assert_int_equal(rkn_overlap(.box = here), 0);
    thing crate = add_box(0, 0, 10, 10, RKN_BODY_STATIC);
    assert_int_equal(rkn_overlap(.box = here), 1);
    rkn_teleport(crate.entity, rkn_vec2(900, 0));
    assert_true(rkn_overlap(.box = here) == 0 && rkn_overlap(.box = there) == 1);
    crate.pos->x = 0;
    engine_frames(1);
    assert_int_equal(rkn_overlap(.box = here), 1);
    rkn_entity_destroy(crate.entity);
    assert_int_equal(rkn_overlap(.box = here), 0);
}

static void a_body_without_a_transform_is_named(void **unused) {
    engine_start(NULL);
    rkn_add(rkn_entity_create(), rkn_body, .box = {0, 0, 4, 4});
    engine_frames(1);
    assert_logged("the body of entity 1 is left out: it has no transform");
}

static void nonsense_is_refused(void **unused) {
    engine_start(NULL);
    level("#");
    add_hero(0, 0);
    assert_false(ray(NAN, 0, 5, 5, .mask = 1).hit || ray(0, -9, 0, INFINITY, .mask = 1).hit);
    assert_logged("rkn_cast()");
    assert_int_equal(rkn_overlap(.box = {5, 5, -3, 3}), 0);
    assert_int_equal(rkn_overlap(.box = {-1e7F, -1e7F, 2e7F, 2e7F}), 2);
}

static void pairs_reach_as_far_as_overlaps_do(void **unused) {
    engine_start(NULL);
    add_box(-1e7F, -1e7F, 2e7F, 2e7F, RKN_BODY_STATIC);
    add_box(0, 0, 100, 100, RKN_BODY_STATIC);
    for (int i = 0; i < 2; i++) {
        add_box(-16777000, -16777000, 1000, 1000, RKN_BODY_STATIC);
        add_box(2e7F, 0, 1000, 1000, RKN_BODY_STATIC);
        add_box(0, 0, INFINITY, 1000, RKN_BODY_STATIC);
        add_box(0, NAN, 1000, 1000, RKN_BODY_STATIC);
    }
    size_t count;
    const rkn_pair *pairs = rkn_physics_pairs(RKN_ALL_LAYERS, &count);
    assert_int_equal(rkn_overlap(.box = {-0x1p24F, -0x1p24F, 0x1p25F, 0x1p25F}), 4);
    assert_int_equal(count, 2);
    for (size_t i = 0; i < count; i++) assert_true(rkn_get(pairs[i].a, rkn_transform)->pos.x <= 0);
}

typedef struct {
    int tiles, bodies, contacts, casts;
} tally;

static void see_shape(void *user, rkn_entity entity, const rkn_shape *shape, const rkn_body *body) {
    tally *seen = user;
    *(body ? &seen->bodies : &seen->tiles) += 1;
    assert_true(shape->box.y == (body ? 2 : 16));
}

static void see_contact(void *user, rkn_pair pair, vec2s point, vec2s normal) {
    ((tally *)user)->contacts++;
    assert_true(point.x == 8 && point.y == 16 && normal.y == 1);
}

static void see_cast(void *user, const rkn_cast_desc *cast, const rkn_hit *hit) {
    ((tally *)user)->casts += hit->hit;
}

static void look_down(void) { ray(30, 0, 30, 99, .mask = 1); }

static void tools_see_shapes_contacts_and_casts_without_a_trace(void **unused) {
    engine_start(NULL);
    level("......", "######");
    add_hero(8, 16);
    for (int i = 0; i < 2; i++) engine_frame_with(RKN_PHASE_TICK, look_down);
    uint64_t before, after;
    tally seen = {0};
    assert_true(rkn_hash_world(&before));
    rkn_physics_visit(&(rkn_physics_visitor){see_shape, see_contact, see_cast, &seen, {0, 0, 40, 40}});
    look_down();
    assert_true(rkn_hash_world(&after) && before == after);
    assert_true(seen.tiles == 3 && seen.bodies == 1 && seen.contacts == 1 && seen.casts == 1);
}

TESTS(cmocka_unit_test(a_ray_gives_place_normal_and_cell),
      cmocka_unit_test(rays_neither_slip_through_seams_nor_catch_on_them),
      cmocka_unit_test(casts_pass_triggers_the_ignored_and_undersides),
      cmocka_unit_test(overlaps_leave_out_what_only_touches),
      cmocka_unit_test(queries_see_additions_teleports_and_deaths_at_once),
      cmocka_unit_test(nonsense_is_refused), cmocka_unit_test(a_body_without_a_transform_is_named),
      cmocka_unit_test(pairs_reach_as_far_as_overlaps_do),
      cmocka_unit_test(tools_see_shapes_contacts_and_casts_without_a_trace))
