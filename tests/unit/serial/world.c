#include "game.h"

static rkn_block *int_block(const char *name, uint32_t flags, size_t count) {
    rkn_block *block = rkn_world_block(.name = name, .type = RKN_TYPE(int), .flags = flags);
    assert_true(rkn_block_resize(block, count));
    return block;
}

static void loading_restores_every_block_and_blanks_those_that_the_save_lacks(void **state) {
    game *g = start_game();
    uint64_t hash = world_hash();
    rkn_buffer bytes = saved_world();
    g->enemies[3] = (enemy){0};
    for (int i = 0; i < 100; i++) rkn_list_push(&g->scores, i);
    rkn_block *later = int_block("later", 0, 3), *single = int_block("single", RKN_BLOCK_SINGLE, 1);
    rkn_block *tool = int_block("tool", RKN_BLOCK_DEVELOPMENT, 2);
    *(int *)single->items = 1;

    assert_true(load(&bytes));
    assert_int_equal(world_hash(), hash);
    assert_ptr_equal(g->enemies[3].target, &g->enemies[1]);
    assert_true(g->scores.count == 1 && g->scores.items[0] == 10);
    assert_true(later->count == 0 && *(int *)single->items == 0 && tool->count == 2);

    rkn_buffer again = saved_world();
    assert_int_equal(again.size, bytes.size);
    assert_memory_equal(again.data, bytes.data, bytes.size);
    rkn_buffer_free(&bytes);
    rkn_buffer_free(&again);
}

static void the_hash_sees_values_and_nothing_else(void **state) {
    game *g = start_game();
    uint64_t hash = world_hash();
    ((char *)&g->enemies[0])[1] = 'x';
    g->motto = rkn_intern("onward");
    int_block("blank", 0, 5000);
    *(int *)int_block("tool", RKN_BLOCK_DEVELOPMENT, 1)->items = 1;
    assert_int_equal(world_hash(), hash);

    const game before = *g;
    for (int change = 0; change < 5; change++) {
        *g = before;
        if (change == 0) g->enemies[2].hp++;
        if (change == 1) g->enemies[3].target++;
        if (change == 2) g->motto = "upward";
        if (change == 3) g->init = NULL;
        if (change == 4) g->scores.items[0]++;
        assert_int_not_equal(world_hash(), hash);
    }
}

static void a_changed_value_changes_only_its_own_bytes(void **state) {
    game *g = start_game();
    rkn_buffer before = saved_world();
    g->enemies[0].hp = 1;
    g->enemies[0].target = g->enemies;
    rkn_buffer after = saved_world();
    assert_int_equal(after.size, before.size);
    size_t changed = 0;
    for (size_t i = 0; i < after.size - sizeof(uint64_t); i++) changed += before.data[i] != after.data[i];
    assert_in_range(changed, 2, 1 + sizeof(void *));
    rkn_buffer_free(&before);
    rkn_buffer_free(&after);
}

static void a_block_of_mostly_zeros_saves_small(void **state) {
    enum { COUNT = 4000001 };
    start_game();
    int *items = int_block("column", 0, COUNT)->items;
    items[5000] = 1;
    items[COUNT - 1] = 2;
    uint64_t hash = world_hash();
    rkn_buffer bytes = saved_world();
    assert_in_range(bytes.size, 0, 16 << 10);
    items[0] = items[5000] = items[COUNT - 1] = 9;
    assert_true(load(&bytes));
    assert_true(items[0] == 0 && items[5000] == 1 && items[COUNT - 1] == 2);
    assert_int_equal(world_hash(), hash);
    assert_true(rkn_encode_world(&bytes, RKN_ENCODE_DENSE));
    assert_true(bytes.size > COUNT * sizeof(int));
    rkn_buffer_free(&bytes);
}

typedef struct {
    int drops;
} old_cloud;

static void a_block_of_a_module_that_is_not_running_is_kept_until_it_starts(void **state) {
    start_game();
    rkn_block *mine = rkn_world_block(.name = "weather.a", .type = RKN_TYPE(old_cloud));
    assert_true(rkn_block_resize(mine, 2));
    ((old_cloud *)mine->items)[1].drops = 7;
    rkn_buffer bytes = saved_world();
    char *entry = find_text(&bytes, "weather.a");
    entry[strlen("weather.")] = 'b';
    entry[sizeof "weather.a" + sizeof "old_cloud"] = 'n'; // The module "name", in place of "game".
    reseal(&bytes);
    assert_true(load(&bytes));

    rkn_buffer again = saved_world();
    assert_int_equal(again.size, bytes.size);
    assert_memory_equal(again.data, bytes.data, bytes.size);

    typedef struct {
        double height, drops;
    } cloud;
    rkn_block *adopted = rkn_world_block(.name = "weather.b", .type = RKN_TYPE(cloud));
    assert_non_null(adopted);
    assert_true(adopted->count == 2 && ((cloud *)adopted->items)[1].drops == 7);
    rkn_buffer_free(&bytes);
    rkn_buffer_free(&again);
}

static void the_first_difference_is_named_by_its_path(void **state) {
    game *g = start_game();
    rkn_buffer before = saved_world(), text = {0};
    assert_true(rkn_encoded_difference(rkn_buffer_bytes(&before), rkn_buffer_bytes(&before), &text));
    assert_int_equal(text.size, 0);
    g->enemies[3].target = &g->enemies[2];
    rkn_buffer after = saved_world();
    assert_true(rkn_encoded_difference(rkn_buffer_bytes(&before), rkn_buffer_bytes(&after), &text));
    assert_string_equal(text.data, "game.enemies[3].target: \"&game.enemies[1]\" -> \"&game.enemies[2]\"");

    const game copy = *g;
    const rkn_raw_block raw = {"game", rkn_world_find("game")->type, &copy, 1};
    g->enemies[3].hp = 4;
    assert_true(rkn_raw_difference(&raw, 1, &text));
    assert_string_equal(text.data, "game.enemies[3].hp: 5 -> 4");
    rkn_buffer_free(&before);
    rkn_buffer_free(&after);
    rkn_buffer_free(&text);
}

static void a_raw_image_of_older_types_migrates_into_the_world(void **state) {
    game *g = start_game();
    typedef struct {
        short hp;
        void *target;
    } old_enemy;
    typedef struct {
        old_enemy enemies[2];
    } old_game;
    const old_game old = {{{3, NULL}, {4, (old_enemy *)(void *)g + 1}}}; // Where the old struct lay.
    rkn_block *tool = int_block("tool", RKN_BLOCK_DEVELOPMENT, 2);
    assert_true(rkn_restore_world(&(rkn_raw_block){"game", RKN_TYPE(old_game), &old, 1}, 1));
    assert_true(g->enemies[0].hp == 3 && g->enemies[1].hp == 4 && g->enemies[3].hp == 0 && !g->motto);
    assert_ptr_equal(g->enemies[1].target, &g->enemies[1]);
    assert_int_equal(tool->count, 0);
}

static size_t heap_bytes(void) {
    rkn_memory_stats stats;
    rkn_memory_read_stats(rkn_memory_tag("serial"), &stats);
    return stats.live_bytes;
}

static void a_load_that_runs_out_of_memory_leaves_the_world_as_it_was(void **state) {
    game *g = start_game();
    rkn_block *column = int_block("column", 0, 1 << 20);
    rkn_buffer bytes = saved_world();
    rkn_block *small = int_block("a small one", 0, 1);
    assert_true(rkn_block_resize(column, 0));
    find_text(&bytes, "column")[5] = 's'; // So that it has no memory yet.
    reseal(&bytes);
    g->enemies[0].hp = 77;
    uint64_t hash = world_hash();
    rkn_memory_stats world;
    rkn_memory_read_stats(rkn_memory_tag("world"), &world);
    rkn_memory_set_budget(rkn_memory_tag("world"), world.live_bytes + (1 << 18));
    assert_false(load(&bytes));
    assert_non_null(strstr(rkn_error(), "colums"));
    assert_true(world_hash() == hash && small->count == 1);
    rkn_buffer_free(&bytes);
}

static void saving_and_hashing_again_take_no_more_memory(void **state) {
    start_game();
    rkn_buffer bytes = saved_world();
    size_t before = 0;
    for (int i = 0; i < 200; i++) {
        if (i == 2) before = heap_bytes();
        assert_true(rkn_encode_world(&bytes, 0) && load(&bytes));
        world_hash();
    }
    assert_int_equal(heap_bytes(), before);
    rkn_buffer_free(&bytes);
}

TESTS(cmocka_unit_test(loading_restores_every_block_and_blanks_those_that_the_save_lacks),
      cmocka_unit_test(the_hash_sees_values_and_nothing_else),
      cmocka_unit_test(a_changed_value_changes_only_its_own_bytes),
      cmocka_unit_test(a_block_of_mostly_zeros_saves_small),
      cmocka_unit_test(a_block_of_a_module_that_is_not_running_is_kept_until_it_starts),
      cmocka_unit_test(the_first_difference_is_named_by_its_path),
      cmocka_unit_test(a_raw_image_of_older_types_migrates_into_the_world),
      cmocka_unit_test(a_load_that_runs_out_of_memory_leaves_the_world_as_it_was),
      cmocka_unit_test(saving_and_hashing_again_take_no_more_memory))
