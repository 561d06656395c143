#include "game.h"

static void allocations_are_zeroed_never_overlap_and_reuse_memory(void **state) {
    start_game();
    struct {
        int *items;
        size_t count;
    } held[64] = {{0}};
    uint64_t seed = 1;
    for (int round = 0; round < 20000; round++) {
        int slot = (int)(test_random(&seed) % RKN_COUNT(held));
        for (size_t i = 0; i < held[slot].count; i++) assert_int_equal(held[slot].items[i], slot + 1);
        rkn_delete(held[slot].items);
        held[slot].count = test_random(&seed) % 40;
        held[slot].items = rkn_new_array(int, held[slot].count);
        for (size_t i = 0; i < held[slot].count; i++) {
            assert_int_equal(held[slot].items[i], 0);
            held[slot].items[i] = slot + 1;
        }
    }
    assert_in_range(rkn_world_block_holding(held[0].items)->count, 1, 64 * 128);
    assert_int_equal(engine_logged("rkn_delete"), 0);
}

static void deleting_twice_or_what_was_not_allocated_is_logged_and_ignored(void **state) {
    game *g = start_game();
    enemy *once = rkn_new(enemy), *pair = rkn_new_array(enemy, 2);
    rkn_delete(once);
    uint64_t hash = world_hash();
    void *const wrong[] = {once, pair + 1, &pair->hp, g, &hash, NULL};
    for (size_t i = 0; i < RKN_COUNT(wrong); i++) rkn_delete(wrong[i]);
    assert_logged("rkn_delete() was given");
    assert_int_equal(world_hash(), hash);
    assert_ptr_equal(rkn_new(enemy), once);
    assert_ptr_not_equal(rkn_new(enemy), once);
}

static void running_out_is_an_error_that_leaves_a_list_whole(void **state) {
    game *g = start_game();
    assert_null(rkn_new_array(enemy, SIZE_MAX));
    assert_logged("of enemy");
    assert_false(rkn_list_reserve(&g->scores, (size_t)1 << 40));
    assert_true(g->scores.count == 1 && g->scores.items[0] == 10);
}

static void a_list_grows_removes_and_clears(void **state) {
    game *g = start_game();
    for (int i = 0; i < 999; i++) assert_true(rkn_list_push(&g->scores, g->scores.items[i] + 1));
    rkn_list_remove(&g->scores, 0);
    rkn_list_remove(&g->scores, 5000);
    int expected = 11;
    const game *as_draw_sees_it = g;
    rkn_list_each (score, &as_draw_sees_it->scores) assert_int_equal(*score, expected++);
    assert_int_equal(expected, 1010);
    rkn_list_clear(&g->scores);
    assert_true(g->scores.count == 0 && g->scores.capacity == 1024 && g->scores.items[0] == 0);
    rkn_list_free(&g->scores);
    assert_null(g->scores.items);
}

static void after_a_load_or_a_restart_allocation_goes_on_as_it_did(void **state) {
    start_game();
    uint64_t fresh = world_hash();
    enemy *first = rkn_new(enemy);
    rkn_new(enemy)->hp = 2;
    rkn_delete(first);
    rkn_buffer bytes = saved_world();
    for (int round = 0; round < 2; round++) {
        assert_ptr_equal(rkn_new(enemy), first);
        assert_ptr_equal(rkn_new(enemy), first + 2);
        assert_true(load(&bytes));
    }
    rkn_loop_restart();
    engine_frames(1);
    assert_int_equal(world_hash(), fresh);
    rkn_buffer_free(&bytes);
}

TESTS(cmocka_unit_test(allocations_are_zeroed_never_overlap_and_reuse_memory),
      cmocka_unit_test(deleting_twice_or_what_was_not_allocated_is_logged_and_ignored),
      cmocka_unit_test(running_out_is_an_error_that_leaves_a_list_whole),
      cmocka_unit_test(a_list_grows_removes_and_clears),
      cmocka_unit_test(after_a_load_or_a_restart_allocation_goes_on_as_it_did))
