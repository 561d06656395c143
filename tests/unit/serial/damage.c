#include "game.h"

#include <rekindle/schema.h>

static void a_save_cut_at_any_length_or_with_any_byte_changed_is_refused(void **state) {
    game *g = start_game();
    rkn_buffer bytes = saved_world();
    g->enemies[0].hp = 1;
    uint64_t hash = world_hash();
    for (size_t size = 0; size < bytes.size; size++)
        assert_false(rkn_decode_world((rkn_bytes){bytes.data, size}));
    for (size_t at = 0; at < bytes.size; at++) {
        char right = bytes.data[at];
        for (int change = 1; change < 256; change++) {
            bytes.data[at] = (char)(right ^ change);
            assert_false(load(&bytes));
        }
        bytes.data[at] = right;
    }
    assert_int_equal(world_hash(), hash);
    assert_true(load(&bytes));
    rkn_buffer_free(&bytes);
}

static void a_wrong_save_with_a_right_checksum_is_refused_whole_or_loads_safely(void **state) {
    game *g = start_game();
    rkn_buffer good = saved_world(), bytes = {0}, json = {0};
    rkn_memory_set_budget(rkn_memory_tag("serial"), 16 << 20);
    uint64_t hash = world_hash(), seed = 1;
    size_t refused = 0;
    for (size_t at = 0; at < good.size; at++) {
        rkn_buffer_truncate(&bytes, 0);
        rkn_buffer_append(&bytes, good.data, good.size);
        bytes.data[at] = (char)(bytes.data[at] ^ (1 << test_random(&seed) % 8));
        reseal(&bytes);
        bool readable = rkn_encoded_to_json(rkn_buffer_bytes(&bytes), &json);
        if (load(&bytes)) {
            assert_true(readable);
            assert_true(!g->enemies[3].target || rkn_world_block_holding(g->enemies[3].target));
            assert_true(!g->motto || rkn_literal_at(g->motto));
            assert_true(load(&good));
        } else {
            assert_null(strstr(rkn_error(), "budget"));
            refused++;
        }
        assert_int_equal(world_hash(), hash);
    }
    assert_in_range(refused, good.size / 8, good.size - 1);
    rkn_buffer_free(&good);
    rkn_buffer_free(&bytes);
    rkn_buffer_free(&json);
}

static void put(rkn_buffer *bytes, uint64_t value, size_t size) { rkn_buffer_append(bytes, &value, size); }

// Follows docs/save-format.md: `count` items, all left out, of a byte inside `depth` arrays of one element.
static bool inspect_nested_bytes(uint32_t depth, uint64_t count) {
    rkn_buffer bytes = {0};
    rkn_buffer_append(&bytes, "RKNSAVE\n", 8);
    put(&bytes, 1, 8);
    for (int i = 0; i < 4; i++) put(&bytes, 0, 8); // The version, padding, and the flags of 16 groups.
    put(&bytes, depth + 1, 8);
    for (uint32_t i = 0; i <= depth; i++) {
        put(&bytes, i ? RKN_KIND_ARRAY : RKN_KIND_UNSIGNED, 2);
        put(&bytes, 1, 4);
        put(&bytes, i > 0, 5);
        if (i) put(&bytes, i - 1, 4);
    }
    put(&bytes, 1, 7); // One block, without names.
    put(&bytes, depth, 4);
    put(&bytes, 2, 4);
    put(&bytes, count, 8);
    put(&bytes, 32, 8);
    put(&bytes, 0, 4);
    put(&bytes, 48, 8);
    put(&bytes, 0, 8);
    reseal(&bytes);
    rkn_encoded_info info;
    bool accepted = rkn_encoded_inspect(rkn_buffer_bytes(&bytes), &info);
    rkn_buffer_free(&bytes);
    return accepted && info.count == count;
}

static void limits_on_nesting_and_size_refuse_at_once(void **state) {
    enum { SIXTEEN_GROUPS = 16 * 4096 };
    start_game();
    assert_true(inspect_nested_bytes(64, SIXTEEN_GROUPS));
    assert_false(inspect_nested_bytes(65, SIXTEEN_GROUPS));
    assert_string_equal(rkn_error(), "its types nest more than 64 deep");
    assert_false(inspect_nested_bytes(0, SIXTEEN_GROUPS + 1));
    assert_false(inspect_nested_bytes(0, UINT64_MAX));
    assert_false(rkn_decode_world((rkn_bytes){"RKNSAVE\n", RKN_ENCODED_MAX_BYTES + 1}));
    assert_non_null(strstr(rkn_error(), "larger than"));
}

static void a_later_format_is_refused_by_number(void **state) {
    start_game();
    rkn_buffer bytes = saved_world();
    bytes.data[8] = 2;
    reseal(&bytes);
    assert_false(load(&bytes));
    assert_string_equal(rkn_error(), "it has format 2, and this Rekindle reads format 1");
    rkn_buffer_free(&bytes);
}

TESTS(cmocka_unit_test(a_save_cut_at_any_length_or_with_any_byte_changed_is_refused),
      cmocka_unit_test(a_wrong_save_with_a_right_checksum_is_refused_whole_or_loads_safely),
      cmocka_unit_test(limits_on_nesting_and_size_refuse_at_once),
      cmocka_unit_test(a_later_format_is_refused_by_number))
