#include "level.h"

static void walk(thing hero, float speed) {
    hero.body->velocity.x = speed;
    engine_frames(1);
}

static void a_body_falls_lands_and_rests(void **unused) {
    engine_start(NULL);
    rkn_entity ground = level("...", "...", "###");
    thing hero = add_hero(24, 0);
    engine_frames(2);
    assert_near(hero.pos->y, 0.75);
    engine_frames(200);
    assert_true(hero.pos->y == 32 && hero.body->velocity.y == 0 && hero.body->on_ground);
    assert_entity(hero.body->ground, ground);
    assert_true(hero.body->ground_normal.y == -1);
}

static void running_over_tiles_meets_no_seam_even_far_away(void **unused) {
    engine_start(NULL);
    static const float origins[] = {0, 0.3F, -777.7F, 50000.1F};
    for (size_t i = 0; i < RKN_COUNT(origins); i++) {
        float at = origins[i];
        rkn_entity ground = level_at(rkn_vec2(at, at), "............", "####==##--##");
        thing hero = add_hero(at + 8, at + 16);
        for (int tick = 0; tick < 100; tick++) {
            walk(hero, 100);
            assert_true(hero.body->on_ground && !hero.body->on_wall && hero.body->velocity.x == 100);
        }
        assert_true(fabsf(hero.pos->x - at - 8 - 166.67F) < 0.3F);
        rkn_entity_destroy(ground);
    }
}

static void pressing_against_a_wall_while_falling_never_grounds(void **unused) {
    engine_start(NULL);
    level(".#", ".#", ".#", ".#", ".#", ".#", ".#", ".#");
    for (int start = 0; start < 64; start++) {
        thing hero = add_hero(11, 8 + (float)start / 4), free = add_hero(-100, hero.pos->y);
        for (int tick = 0; tick < 25; tick++) {
            walk(hero, (float)(15 + start * 15));
            assert_true(!hero.body->on_ground && hero.body->on_wall == 1 && hero.pos->x == 11);
        }
        assert_near(hero.pos->y, free.pos->y);
        rkn_entity_destroy(hero.entity);
        rkn_entity_destroy(free.entity);
    }
}

static void two_hundred_pixels_in_a_step_lands_on_a_thin_floor(void **unused) {
    engine_start(NULL);
    level("...", "...", "-=.");
    add_box(32, 32, 16, 0.1F, RKN_BODY_STATIC);
    thing heroes[] = {add_hero(8, 0), add_hero(24, 0), add_hero(40, -1e5F)};
    heroes[0].body->velocity.y = heroes[1].body->velocity.y = 200 * 60;
    heroes[2].body->velocity.y = INFINITY;
    engine_frames(1);
    for (size_t i = 0; i < RKN_COUNT(heroes); i++)
        assert_true(heroes[i].body->on_ground && heroes[i].pos->y == 32);
}

static void a_ceiling_ends_a_jump(void **unused) {
    engine_start(NULL);
    level("#", ".", "#");
    thing hero = add_hero(8, 32);
    hero.body->velocity.y = -310;
    engine_frames(1);
    assert_true(hero.body->on_ceiling && !hero.body->on_ground && hero.pos->y == 30 &&
                hero.body->velocity.y == 0);
}

static void a_jump_halfway_into_a_one_way_platform_falls_back(void **unused) {
    engine_start(NULL);
    level("=", ".", "#");
    thing hero = add_hero(8, 32);
    hero.body->velocity.y = -243; // Its feet come within two pixels of the top.
    float highest = 32;
    for (int tick = 0; tick < 60; tick++) {
        engine_frames(1);
        highest = fminf(highest, hero.pos->y);
        assert_true(!hero.body->on_ceiling && hero.body->on_ground == (hero.pos->y == 32));
    }
    assert_true(highest > 0 && highest < 2 && hero.pos->y == 32);
    hero.body->velocity.y = -310;
    engine_frames(60);
    assert_true(hero.body->on_ground && hero.pos->y == 0);
}

static void dropping_goes_through_one_plank_and_never_through_rock(void **unused) {
    engine_start(NULL);
    level("=", "=", "#");
    thing hero = add_hero(8, 0);
    static const float floors[] = {16, 32, 32};
    for (size_t i = 0; i < RKN_COUNT(floors); i++) {
        engine_frames(1);
        assert_int_equal(hero.body->on_one_way, i < 2);
        hero.body->drop = true;
        engine_frames(1);
        assert_false(hero.body->on_one_way);
        engine_frames(30);
        assert_true(hero.pos->y == floors[i] && hero.body->on_ground && !hero.body->drop);
    }
}

static void slopes_are_walked_at_full_speed_without_leaving_the_ground(void **unused) {
    engine_start(NULL);
    level("......./`........", "....ab###`..../#`", "../#######`../###", "#################");
    static const float speeds[] = {20, 100, 333, 900};
    thing hero = add_hero(8, 48);
    engine_frames(1);
    for (size_t i = 0; i < 2 * RKN_COUNT(speeds); i++) {
        float speed = i % 2 ? -speeds[i / 2] : speeds[i / 2];
        while (speed > 0 ? hero.pos->x < 235 : hero.pos->x > 20) {
            float from = hero.pos->x;
            walk(hero, speed);
            if (!hero.body->on_ground || hero.body->on_wall || hero.body->velocity.y != 0)
                fail_msg("at %g px/s it stumbled at %g, %g", (double)speed, (double)hero.pos->x,
                         (double)hero.pos->y);
            assert_near(hero.pos->x - from, speed / 60);
        }
    }
}

static void a_body_stands_still_on_a_slope_and_at_a_wall_on_it(void **unused) {
    engine_start(NULL);
    level("..#", "./#", "###");
    thing hero = add_hero(19, 10);
    engine_frames(100);
    assert_true(hero.body->on_ground && hero.body->velocity.x == 0);
    assert_near(hero.pos->x, 19);
    assert_near(hero.pos->y, 24);
    assert_near(hero.body->ground_normal.x, -0.707);
    for (int tick = 0; tick < 30; tick++) walk(hero, 100);
    assert_true(hero.body->on_ground && hero.body->on_wall == 1);
    assert_near(hero.pos->y, 16);
}

static void what_is_too_steep_is_a_wall(void **unused) {
    engine_start(NULL);
    level(".s#", "###");
    thing climber = add_hero(8, 16);
    for (int tick = 0; tick < 60; tick++) walk(climber, 200);
    assert_true(climber.body->on_wall == 1 && climber.body->on_ground);
    assert_near(climber.pos->y, 16);
    rkn_teleport(climber.entity, rkn_vec2(26, 0));
    for (int tick = 0; tick < 60; tick++) walk(climber, 0);
    assert_near(climber.pos->y, 16);
}

static void walking_off_a_step_falls_and_does_not_snap(void **unused) {
    engine_start(NULL);
    add_box(0, 0, 20, 20, RKN_BODY_STATIC);
    add_box(20, 3, 100, 20, RKN_BODY_STATIC);
    thing hero = add_hero(22, 0);
    engine_frames(1);
    walk(hero, 300);
    assert_true(!hero.body->on_ground && hero.pos->y < 1);
}

static void without_gravity_a_body_slides_along_any_wall(void **unused) {
    engine_start(NULL);
    rkn_physics_set_gravity(rkn_vec2(0, 0));
    level("../", "./#", "/##");
    thing hero = add_hero(3, 40);
    walk(hero, 120);
    assert_near(hero.pos->x, 4);
    assert_near(hero.pos->y, 39);
}

static thing add_lift(float y, float speed) {
    thing lift = add_box(0, y, 48, 8, RKN_BODY_KINEMATIC);
    lift.body->one_way = true;
    lift.body->velocity.y = speed;
    return lift;
}

static void a_fast_lift_keeps_its_rider_who_drops_onto_another(void **unused) {
    engine_start(NULL);
    for (int direction = -1; direction <= 1; direction += 2) {
        thing hero = add_hero(24, 0), upper = add_lift(0, 0), lower = add_lift(60, 0);
        engine_frames(1);
        for (int tick = 0; tick < 60; tick++) {
            upper.body->velocity = lower.body->velocity =
                rkn_vec2(37, (float)(tick / 10 % 2 ? direction : -direction) * 480);
            engine_frames(1);
            assert_true(hero.body->on_ground);
            assert_near(hero.pos->y, upper.pos->y);
            assert_near(hero.pos->x, upper.pos->x + 24);
        }
        upper.body->velocity.x = lower.body->velocity.x = 0;
        hero.body->drop = true;
        engine_frames(60);
        assert_entity(hero.body->ground, lower.entity);
        assert_near(hero.pos->y, lower.pos->y);
        rkn_each (entity, (rkn_body, body)) rkn_entity_destroy(entity);
    }
}

static void a_jump_from_a_rising_lift_clears_it(void **unused) {
    engine_start(NULL);
    thing lift = add_lift(0, -480), hero = add_hero(24, -20);
    engine_frames(10);
    assert_true(hero.body->on_ground);
    hero.body->velocity.y = -310;
    engine_frames(20);
    assert_true(lift.pos->y - hero.pos->y > 48);
}

static void a_platform_carries_a_stack_and_scrapes_it_off_at_a_wall(void **unused) {
    engine_start(NULL);
    add_box(60, -100, 10, 100, RKN_BODY_STATIC);
    thing top = add_hero(20, -14), bottom = add_hero(20, 0),
          platform = add_box(0, 0, 48, 8, RKN_BODY_KINEMATIC);
    engine_frames(2);
    platform.body->velocity = rkn_vec2(60, -30);
    engine_frames(20);
    assert_near(top.pos->x, 40);
    assert_near(top.pos->y, -24);
    platform.body->velocity.y = 0;
    engine_frames(20);
    assert_near(bottom.pos->x, 55);
    assert_near(platform.pos->x, 40);
    assert_false(bottom.body->crushed);
}

static void a_piston_pushes_a_row_and_stops_when_it_is_crushed(void **unused) {
    engine_start(NULL);
    level(".....#", "######");
    thing piston = add_box(0, 0, 16, 15, RKN_BODY_KINEMATIC), near = add_hero(30, 16), far = add_hero(45, 16);
    piston.body->velocity.x = 600;
    engine_frames(3);
    assert_near(near.pos->x, 51);
    assert_near(far.pos->x, 61);
    assert_false(near.body->crushed);
    engine_frames(3);
    assert_near(far.pos->x, 75);
    assert_near(piston.pos->x, 44);
    assert_true(near.body->crushed && piston.body->crushed);
}

static void a_one_way_lift_passes_a_rider_that_a_ceiling_holds(void **unused) {
    engine_start(NULL);
    add_box(0, -40, 48, 10, RKN_BODY_STATIC);
    thing lift = add_lift(0, -120), hero = add_hero(24, 0);
    engine_frames(12);
    assert_near(lift.pos->y, -24);
    assert_true(!hero.body->crushed && hero.pos->y >= -16);
}

static void a_ball_bounces_lower_each_time_and_comes_to_rest(void **unused) {
    engine_start(NULL);
    add_box(-50, 100, 100, 10, RKN_BODY_STATIC);
    thing ball = add_hero(0, 0);
    ball.body->bounce = 0.5F;
    float impact = 0;
    while (ball.body->velocity.y >= 0) {
        impact = ball.body->velocity.y + 15;
        engine_frames(1);
    }
    assert_near(ball.body->velocity.y, -impact / 2);
    engine_frames(200);
    assert_true(ball.body->on_ground && ball.body->velocity.y == 0 && ball.pos->y == 100);
}

static void friction_drag_and_the_fall_limit_slow_bodies(void **unused) {
    engine_start(NULL);
    add_box(0, 0, 500, 10, RKN_BODY_STATIC).body->friction = 0.2F;
    thing crate = add_hero(10, 0), feather = add_hero(-100, 0), boat = add_hero(-900, 0);
    crate.body->velocity.x = boat.body->velocity.x = 180;
    feather.body->max_fall = 50;
    boat.body->drag = 1;
    engine_frames(30);
    assert_near(crate.body->velocity.x, 90); // 0.2 of 900 px/s² for half a second.
    engine_frames(30);
    assert_near(crate.body->velocity.x, 0);
    assert_true(feather.body->velocity.y == 50 && fabsf(boat.body->velocity.x - 180 * expf(-1)) < 1);
}

static void dynamic_bodies_share_momentum_by_mass(void **unused) {
    engine_start(NULL);
    rkn_physics_set_gravity(rkn_vec2(0, 0));
    thing light = add_hero(0, 0), heavy = add_hero(20, 0);
    light.body->velocity.x = 100;
    light.body->bounce = 1;
    heavy.body->mass = 3;
    engine_frames(20);
    assert_near(light.body->velocity.x, -50);
    assert_near(heavy.body->velocity.x, 50);
}

static void masks_and_triggers_let_bodies_pass(void **unused) {
    engine_start(NULL);
    add_box(0, 10, 100, 5, RKN_BODY_STATIC).body->layer = 2;
    add_box(0, 5, 100, 5, RKN_BODY_STATIC).body->trigger = true;
    thing held = add_hero(10, 0), ghost = add_hero(30, 0), wisp = add_hero(10, -20);
    ghost.body->mask = ~2U;
    wisp.body->trigger = true;
    engine_frames(30);
    assert_true(held.pos->y == 10 && wisp.pos->y == 10 && ghost.pos->y > 50);
}

static void a_body_put_inside_rock_comes_out_the_nearest_way(void **unused) {
    engine_start(NULL);
    level("####", "####", "####", "####");
    thing buried = add_hero(32, 20), twin = add_hero(34, 0), at_side = add_hero(58, 50);
    engine_frames(3);
    assert_true(buried.pos->y == 0 && at_side.pos->x == 69);
    assert_near(fabsf(twin.pos->x - buried.pos->x), 10);
}

static void cells_can_be_edited_and_grids_replaced(void **unused) {
    engine_start(NULL);
    rkn_entity ground = level("#", "#", "#");
    thing hero = add_hero(8, 0);
    rkn_shape steps[] = {{.box = {0, 12, 8, 4}}, {.box = {8, 4, 8, 12}}};
    assert_true(rkn_grid_set(ground, 0, 0, NULL, 0) && rkn_grid_set(ground, 0, 1, steps, 2));
    engine_frames(30);
    assert_true(hero.pos->y == 20);
    assert_true(rkn_grid_create(.entity = ground, .columns = 1, .rows = 9, .cell_size = {{16, 16}}));
    assert_true(rkn_grid_set(ground, 0, 8, &(rkn_shape){.box = {0, -48, 16, 64}}, 1));
    engine_frames(30);
    assert_true(hero.pos->y == 80);
}

static void bad_bodies_and_grids_are_named_once(void **unused) {
    engine_start(NULL);
    rkn_entity ground = level("#");
    assert_false(rkn_grid_set(ground, 1, 0, NULL, 0));
    assert_logged("cell 1, 0 is outside a grid of 1 by 1");
    assert_false(rkn_grid_set(ground, 0, 0, &(rkn_shape){.box = {0, 0, 16, 16}, .top_left = 17}, 1));
    assert_false(
        rkn_grid_create(.entity = ground, .columns = 1 << 20, .rows = 1 << 20, .cell_size = {{16, 16}}));
    assert_false(rkn_grid_create(.entity = ground, .columns = 1, .rows = 1));
    add_hero(NAN, 0);
    thing wild = add_hero(8, 0), dot = add_box(15, -5, 0, 0, RKN_BODY_DYNAMIC);
    wild.body->velocity.x = NAN;
    engine_frames(30);
    assert_int_equal(engine_logged("the body of entity"), 3);
    assert_true(wild.pos->x == 8 && dot.body->on_ground);
}

TESTS(cmocka_unit_test(a_body_falls_lands_and_rests),
      cmocka_unit_test(running_over_tiles_meets_no_seam_even_far_away),
      cmocka_unit_test(pressing_against_a_wall_while_falling_never_grounds),
      cmocka_unit_test(two_hundred_pixels_in_a_step_lands_on_a_thin_floor),
      cmocka_unit_test(a_ceiling_ends_a_jump),
      cmocka_unit_test(a_jump_halfway_into_a_one_way_platform_falls_back),
      cmocka_unit_test(dropping_goes_through_one_plank_and_never_through_rock),
      cmocka_unit_test(slopes_are_walked_at_full_speed_without_leaving_the_ground),
      cmocka_unit_test(a_body_stands_still_on_a_slope_and_at_a_wall_on_it),
      cmocka_unit_test(what_is_too_steep_is_a_wall),
      cmocka_unit_test(walking_off_a_step_falls_and_does_not_snap),
      cmocka_unit_test(without_gravity_a_body_slides_along_any_wall),
      cmocka_unit_test(a_fast_lift_keeps_its_rider_who_drops_onto_another),
      cmocka_unit_test(a_jump_from_a_rising_lift_clears_it),
      cmocka_unit_test(a_platform_carries_a_stack_and_scrapes_it_off_at_a_wall),
      cmocka_unit_test(a_piston_pushes_a_row_and_stops_when_it_is_crushed),
      cmocka_unit_test(a_one_way_lift_passes_a_rider_that_a_ceiling_holds),
      cmocka_unit_test(a_ball_bounces_lower_each_time_and_comes_to_rest),
      cmocka_unit_test(friction_drag_and_the_fall_limit_slow_bodies),
      cmocka_unit_test(dynamic_bodies_share_momentum_by_mass),
      cmocka_unit_test(masks_and_triggers_let_bodies_pass),
      cmocka_unit_test(a_body_put_inside_rock_comes_out_the_nearest_way),
      cmocka_unit_test(cells_can_be_edited_and_grids_replaced),
      cmocka_unit_test(bad_bodies_and_grids_are_named_once))
