#include "engine.h"

#include <rekindle/schema.h>
#include <rekindle/serial.h>
#include <rekindle/world.h>

typedef struct {
    int hp;
    float speed;
} enemy;

struct marked {
    char unused;
};

typedef struct {
    int id;
    char text[4092];
} diary;

typedef vec2s heading;
typedef vec2s wind;

static rkn_entity make_enemy(int hp) {
    rkn_entity entity = rkn_entity_create();
    rkn_add(entity, enemy, .hp = hp);
    return entity;
}

static uint64_t world_hash(void) {
    uint64_t hash = 0;
    assert_true(rkn_hash_world(&hash));
    return hash;
}

static size_t world_bytes(void) {
    size_t bytes = 0;
    for (size_t i = 0; rkn_world_block_at(i); i++)
        bytes += rkn_world_block_at(i)->count * rkn_world_block_at(i)->stride;
    return bytes;
}

static void an_entity_is_destroyed_before_any_component_is_known(void **unused) {
    engine_start(NULL);
    rkn_entity bare = rkn_entity_create();
    assert_true(rkn_entity_destroy(bare));
    assert_false(rkn_entity_alive(bare));
}

static void components_are_added_read_replaced_and_removed(void **unused) {
    engine_start(NULL);
    rkn_entity bat = rkn_entity_create();
    assert_null(rkn_get(bat, enemy));
    enemy *added = rkn_add(bat, enemy, .hp = 3, .speed = 2);
    assert_ptr_equal(rkn_get(bat, const enemy), added);
    assert_int_equal(added->hp, 3);
    assert_ptr_equal(rkn_add(bat, enemy, .hp = 4), added);
    assert_true(added->hp == 4 && added->speed == 0);
    assert_true(rkn_remove(bat, enemy));
    assert_false(rkn_remove(bat, enemy) || rkn_has(bat, enemy));
    assert_true(rkn_entity_alive(bat));
}

static void stale_and_null_entities_are_caught(void **unused) {
    engine_start(NULL);
    assert_false(rkn_entity_alive((rkn_entity){0}));
    rkn_entity old = make_enemy(1);
    assert_true(rkn_entity_destroy(old));
    rkn_entity young = make_enemy(2);
    assert_int_equal(young.index, old.index);
    assert_false(rkn_entity_alive(old) || rkn_entity_destroy(old) || rkn_has(old, enemy));
    assert_null(rkn_add(old, enemy, .hp = 9));
    assert_logged("cannot add enemy: the entity has been destroyed");
    assert_null(rkn_add((rkn_entity){0}, enemy));
    assert_null(rkn_get(((rkn_entity){UINT32_MAX, 1}), enemy));
    assert_int_equal(rkn_get(young, enemy)->hp, 2);
}

static void aliases_of_one_struct_are_different_components(void **unused) {
    engine_start(NULL);
    rkn_entity kite = rkn_entity_create();
    rkn_add(kite, heading, .x = 1);
    rkn_add(kite, wind, .x = 2);
    rkn_buffer saved = {0};
    assert_true(rkn_encode_world(&saved, 0) && rkn_decode_world(rkn_buffer_bytes(&saved)));
    assert_true(rkn_get(kite, heading)->x == 1 && rkn_get(kite, wind)->x == 2);
    rkn_buffer_free(&saved);
}

static void two_structs_of_one_name_are_refused(void **unused) {
    engine_start(NULL);
    rkn_entity bat = make_enemy(5);
    {
        struct enemy {
            double others[9];
        };
        assert_null(rkn_add(bat, struct enemy));
        assert_null(rkn_get(bat, struct enemy));
    }
    assert_logged("another struct has that name");
    assert_int_equal(rkn_get(bat, enemy)->hp, 5);
}

static void pointers_stay_good_while_columns_grow(void **unused) {
    engine_start(NULL);
    rkn_entity first = make_enemy(7);
    const enemy *kept = rkn_get(first, enemy);
    for (int i = 0; i < 50000; i++) make_enemy(i);
    assert_ptr_equal(rkn_get(first, enemy), kept);
    assert_int_equal(kept->hp, 7);
    assert_int_equal(rkn_count(enemy), 50001);
}

static void loops_break_continue_and_nest(void **unused) {
    engine_start(NULL);
    for (int i = 0; i < 200; i++) make_enemy(i);
    int visits = 0;
    rkn_each (outer, (const enemy, a)) {
        if (a->hp % 2) continue;
        if (a->hp == 100) break;
        rkn_each (inner, (const enemy, b)) {
            if (b->hp == 3) break;
            visits++;
        }
    }
    assert_int_equal(visits, 150);
    rkn_each (nobody, (enemy, foe), (diary, never_added)) fail();
}

static void a_loop_skips_what_it_destroys_and_what_it_creates(void **unused) {
    engine_start(NULL);
    rkn_entity all[300];
    for (int i = 0; i < 300; i++) all[i] = make_enemy(i);
    int visits = 0;
    rkn_each (entity, (enemy, foe)) {
        assert_int_equal(foe->hp, 2 * visits++);
        rkn_entity_destroy(all[foe->hp + 1]);
        make_enemy(-1); // In the place just freed, which lies ahead.
        make_enemy(-1);
    }
    assert_int_equal(visits, 150);
    assert_int_equal(rkn_entity_count(), 450);
}

enum { MODEL_SIZE = 700 };

typedef struct {
    rkn_entity entity;
    int hp, diary; // 0: it has none.
} model;

static void change_at_random(model *one, uint64_t *seed, bool growing) {
    int value = (int)(test_random(seed) % 1000) + 1;
    if (!one->entity.generation) *one = (model){.entity = rkn_entity_create()};
    switch (test_random(seed) % 5 + (growing ? 0 : 3)) {
    case 0:
    case 1: rkn_add(one->entity, enemy, .hp = one->hp = value); break;
    case 2:
    case 3: rkn_add(one->entity, diary, .id = one->diary = value); break;
    case 4:
        assert_int_equal(rkn_remove(one->entity, diary), one->diary != 0);
        one->diary = 0;
        break;
    default: assert_true(rkn_entity_destroy(one->entity)); *one = (model){0};
    }
}

static void random_changes_agree_with_a_model(void **unused) {
    engine_start(NULL);
    static model models[MODEL_SIZE];
    uint64_t seed = 1;
    for (int round = 0; round < 60; round++) {
        for (int i = 0; i < 2000; i++)
            change_at_random(&models[test_random(&seed) % MODEL_SIZE], &seed, round % 6 < 3);
        int64_t both = 0, enemies = 0;
        for (const model *one = models; one < models + MODEL_SIZE; one++) {
            const enemy *foe = rkn_get(one->entity, enemy);
            assert_int_equal(foe ? foe->hp : 0, one->hp);
            both += (int64_t)one->hp * one->diary * one->entity.generation;
            enemies += (int64_t)one->hp * one->entity.index;
        }
        rkn_each (entity, (enemy, foe), (diary, book))
            both -= (int64_t)foe->hp * book->id * entity.generation;
        rkn_each (entity, (enemy, foe)) enemies -= (int64_t)foe->hp * entity.index;
        assert_true(both == 0 && enemies == 0);
    }
}

static void a_page_that_has_been_handed_on_is_not_added_to(void **unused) {
    engine_start(NULL);
    rkn_entity crowd[200];
    for (size_t i = 0; i < RKN_COUNT(crowd); i++) crowd[i] = rkn_entity_create();
    for (int turn = 0; turn < 12; turn++) {
        rkn_entity first = crowd[turn % 3 * 64], second = crowd[(turn + 1) % 3 * 64];
        rkn_entity order[] = {first, first, first, second, first};
        for (int i = 0; i < 5; i++) {
            if (i == 3) rkn_remove(first, enemy);
            rkn_add(order[i], enemy, .hp = i);
        }
        assert_true(rkn_get(first, enemy)->hp == 4 && rkn_get(second, enemy)->hp == 3);
        assert_true(rkn_remove(first, enemy) && rkn_remove(second, enemy));
    }
}

static void adding_among_neighbours_still_checks_the_entity(void **unused) {
    engine_start(NULL);
    rkn_entity dead = make_enemy(1), live = make_enemy(2);
    rkn_entity_destroy(dead);
    rkn_entity order[] = {live, live, dead, {0}, {dead.index, 0}, live};
    for (size_t i = 0; i < RKN_COUNT(order); i++) {
        uint64_t version = rkn_component_version(enemy);
        bool added = rkn_add(order[i], enemy, .hp = 3) != NULL;
        assert_int_equal(added, rkn_entity_equal(order[i], live));
        assert_int_equal(added, rkn_component_version(enemy) != version);
    }
    assert_int_equal(rkn_count(enemy), 1);
}

static void large_rare_components_take_little_room(void **unused) {
    engine_start(NULL);
    for (int i = 0; i < 100000; i++) rkn_entity_create();
    size_t before = world_bytes();
    for (uint32_t index = 1; index < 100000; index += 100) {
        rkn_add(rkn_entity_after((rkn_entity){index, 0}), diary);
        if (index > 1000) rkn_remove(rkn_entity_after((rkn_entity){index - 1000, 0}), diary);
    }
    assert_int_equal(rkn_count(diary), 10);
    assert_in_range(world_bytes() - before, 0, 11 * sizeof(diary) + 100000 * 9);
}

static void looking_leaves_the_world_blank(void **unused) {
    engine_start(NULL);
    uint64_t before = world_hash();
    assert_false(rkn_has((rkn_entity){0}, enemy));
    rkn_each (entity, (diary, book)) fail();
    assert_int_equal(world_hash(), before);
}

static void going_back_undoes_the_first_use_of_a_type(void **unused) {
    engine_start(NULL);
    rkn_entity bat = make_enemy(3);
    rkn_add(bat, struct marked); // All zero, so a save leaves its items out.
    rkn_buffer saved = {0};
    assert_true(rkn_encode_world(&saved, 0));
    uint64_t hashes[2];
    for (int run = 0; run < 2; run++) {
        assert_true(rkn_has(bat, struct marked) && !rkn_has(bat, diary));
        rkn_add(bat, diary, .id = 1);
        rkn_add(make_enemy(4), struct marked, 'x');
        rkn_entity_destroy(bat);
        hashes[run] = world_hash();
        assert_true(rkn_decode_world(rkn_buffer_bytes(&saved)));
    }
    assert_int_equal(hashes[0], hashes[1]);
    assert_int_equal(rkn_count(diary), 0);
    rkn_buffer_free(&saved);
}

static void a_page_table_that_leads_nowhere_is_dropped(void **unused) {
    engine_start(NULL);
    rkn_entity bat = make_enemy(3);
    *(uint32_t *)rkn_world_find("scene.pages.enemy")->items = 1 << 30;
    rkn_loop_world_replaced();
    assert_logged("enemy does not fit its entities");
    assert_null(rkn_get(bat, enemy));
    assert_int_equal(rkn_add(bat, enemy, .hp = 2)->hp, 2);
}

static void a_game_built_with_a_shorter_struct_gets_the_defaults(void **unused) {
    engine_start(NULL);
    rkn_entity entities[3];
    {
        typedef struct {
            vec2s pos;
        } rkn_transform_of_old;
        static rkn_type_ref type = {"rkn_transform", sizeof(rkn_transform_of_old), 4, NULL};
        static rkn_component old = {.type = &type};
        for (int i = 0; i < 3; i++) {
            entities[i] = rkn_entity_create();
            *(rkn_transform_of_old *)rkn_entity_table()->add(entities[i], &old) =
                (rkn_transform_of_old){{{(float)i, 0}}};
        }
        rkn_run run;
        assert_true(rkn_entity_table()->next_run((rkn_component *[]){&old}, 1, 0, &run));
        assert_int_equal(run.strides[0], sizeof(rkn_transform));
    }
    const rkn_transform *whole = rkn_get(entities[2], rkn_transform);
    assert_true(whole->pos.x == 2 && whole->scale_x == 1);
}

static int hp_removed;
static void count_hp(rkn_entity entity, void *component) { hp_removed += ((enemy *)component)->hp; }

static void a_module_hears_of_each_removal(void **unused) {
    engine_start(NULL);
    rkn_component_declare(.type = RKN_TYPE(enemy), .removing = count_hp);
    rkn_entity bat = make_enemy(1);
    rkn_add(bat, enemy, .hp = 10);
    rkn_remove(bat, enemy);
    rkn_entity_destroy(make_enemy(100));
    assert_int_equal(hp_removed, 111);
}

static void tools_list_components_with_their_types(void **unused) {
    engine_start(NULL);
    rkn_entity bat = make_enemy(3);
    rkn_add(bat, rkn_transform);
    rkn_component_info info;
    assert_true(rkn_entity_component_at(bat, 0, &info));
    assert_string_equal(info.name, "enemy");
    assert_string_equal(rkn_type_of(info.type)->fields[0].name, "hp");
    assert_ptr_equal(info.address, rkn_get(bat, enemy));
    assert_true(rkn_entity_component_at(bat, 1, &info));
    assert_false(rkn_entity_component_at(bat, 2, &info));
    assert_true(rkn_entity_equal(rkn_entity_after((rkn_entity){0}), bat));
    assert_int_equal(rkn_entity_after(bat).generation, 0);
}

static void make_one_enemy(void) { make_enemy(1); }

static void an_entity_made_in_draw_is_reported(void **state) {
    engine_start(NULL);
    engine_frame_with(RKN_PHASE_TICK, make_one_enemy);
    assert_int_equal(engine_logged("`draw` created"), 0);
    engine_frame_with(RKN_PHASE_DRAW, make_one_enemy);
    assert_logged("`draw` created");
}

TESTS(cmocka_unit_test(an_entity_made_in_draw_is_reported),
      cmocka_unit_test(an_entity_is_destroyed_before_any_component_is_known),
      cmocka_unit_test(components_are_added_read_replaced_and_removed),
      cmocka_unit_test(stale_and_null_entities_are_caught),
      cmocka_unit_test(aliases_of_one_struct_are_different_components),
      cmocka_unit_test(two_structs_of_one_name_are_refused),
      cmocka_unit_test(pointers_stay_good_while_columns_grow),
      cmocka_unit_test(loops_break_continue_and_nest),
      cmocka_unit_test(a_loop_skips_what_it_destroys_and_what_it_creates),
      cmocka_unit_test(random_changes_agree_with_a_model),
      cmocka_unit_test(a_page_that_has_been_handed_on_is_not_added_to),
      cmocka_unit_test(adding_among_neighbours_still_checks_the_entity),
      cmocka_unit_test(large_rare_components_take_little_room),
      cmocka_unit_test(looking_leaves_the_world_blank),
      cmocka_unit_test(going_back_undoes_the_first_use_of_a_type),
      cmocka_unit_test(a_page_table_that_leads_nowhere_is_dropped),
      cmocka_unit_test(a_game_built_with_a_shorter_struct_gets_the_defaults),
      cmocka_unit_test(a_module_hears_of_each_removal),
      cmocka_unit_test(tools_list_components_with_their_types))
