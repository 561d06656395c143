#include <engine.h>
#include <rekindle/snapshot.h>
#include <string.h>

typedef struct {
    uint8_t bytes[7]; // Items straddle words, lines and pages.
} odd_item;

enum { MAX_ITEMS = 3000, STATES = 60 };

static rkn_block *make_block(const char *name) {
    rkn_block *block = rkn_world_block(.name = name, .type = RKN_TYPE(odd_item));
    assert_non_null(block);
    return block;
}

static void scramble(rkn_block *block, uint64_t *seed) {
    if (test_random(seed) % 3 == 0) assert_true(rkn_block_resize(block, test_random(seed) % MAX_ITEMS));
    for (uint32_t changes = 1U << test_random(seed) % 14; block->count > 0 && changes > 0; changes--)
        ((uint8_t *)block->items)[test_random(seed) % (block->count * block->stride)] =
            (uint8_t)test_random(seed);
}

static void patches_lead_through_every_state_of_a_block_that_grows_and_shrinks(void **unused) {
    engine_start(NULL);
    rkn_block *block = make_block("odd");
    static odd_item states[STATES][MAX_ITEMS];
    size_t counts[STATES];
    rkn_buffer patches[STATES] = {0};
    uint64_t seed = 7;
    for (size_t i = 0; i < STATES; i++) {
        scramble(block, &seed);
        counts[i] = block->count;
        memcpy(states[i], block->items, block->count * block->stride);
        rkn_bytes patch;
        assert_true(rkn_snapshot_take(&patch));
        if (i % 25 == 0) assert_true(rkn_snapshot_whole(&patch));
        assert_true(rkn_buffer_append(&patches[i], patch.data, patch.size));
    }

    rkn_snapshot_probe probe = {.block = block, .offset = 4096 - 3, .size = 8};
    for (size_t i = 0; i < STATES; i++) {
        rkn_bytes patch = {patches[i].data, patches[i].size};
        scramble(block, &seed);
        assert_true(rkn_snapshot_apply(patch) && rkn_snapshot_restore());
        assert_int_equal(block->count, counts[i]);
        assert_memory_equal(block->items, states[i], counts[i] * block->stride);
        rkn_snapshot_follow(patch, &probe);
        assert_int_equal(probe.block_size, counts[i] * block->stride);
        assert_memory_equal(probe.bytes, (uint8_t *)states[i] + probe.offset, probe.size);
        rkn_buffer_free(&patches[i]);
    }
}

static void rolling_back_blanks_a_block_that_was_made_since(void **unused) {
    engine_start(NULL);
    assert_true(rkn_snapshot_take(NULL));
    rkn_block *list = make_block("later");
    rkn_block *single = rkn_world_block(.name = "one", .type = RKN_TYPE(odd_item), .flags = RKN_BLOCK_SINGLE);
    assert_true(rkn_block_resize(list, 5));
    *(uint8_t *)single->items = 1;
    assert_true(rkn_snapshot_roll_back());
    assert_int_equal(list->count, 0);
    assert_int_equal(*(uint8_t *)single->items, 0);
}

static void patch_is_as_small_as_the_change(void **unused) {
    engine_start(NULL);
    rkn_block *block = make_block("large");
    assert_true(rkn_block_resize(block, 1000000));
    memset(block->items, 1, block->count * block->stride);
    rkn_bytes patch;
    assert_true(rkn_snapshot_take(&patch));
    uint64_t revision = rkn_snapshot_revision();
    assert_true(rkn_snapshot_take(&patch));
    assert_int_equal(rkn_snapshot_revision(), revision);
    assert_in_range(patch.size, 0, 8);
    ((uint8_t *)block->items)[3000000] = 2;
    assert_true(rkn_snapshot_take(&patch));
    assert_in_range(patch.size, 9, 64);
}

static void snapshot_that_runs_out_of_memory_is_never_rolled_back_to(void **unused) {
    engine_start("memory.snapshot=1M");
    rkn_block *block = make_block("large");
    assert_true(rkn_block_resize(block, 1000000));
    assert_false(rkn_snapshot_take(NULL));
    assert_non_null(strstr(rkn_error(), "snapshot"));
    assert_false(rkn_snapshot_roll_back());
    assert_int_equal(block->count, 1000000);
}

TESTS(cmocka_unit_test(patches_lead_through_every_state_of_a_block_that_grows_and_shrinks),
      cmocka_unit_test(rolling_back_blanks_a_block_that_was_made_since),
      cmocka_unit_test(patch_is_as_small_as_the_change),
      cmocka_unit_test(snapshot_that_runs_out_of_memory_is_never_rolled_back_to))
