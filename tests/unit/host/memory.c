#include "memory/memory.h"
#include "engine.h"

#include <rekindle/os.h>
#include <string.h>

static rkn_memory_stats stats_of(rkn_tag tag) {
    rkn_memory_stats stats;
    assert_true(rkn_memory_read_stats(tag, &stats));
    return stats;
}

static void a_tag_counts_live_peak_and_frame(void **state) {
    engine_start(NULL);
    rkn_tag tag = rkn_memory_tag("levels");
    void *first = rkn_alloc_tagged(tag, 1000), *second = rkn_alloc_tagged(tag, 500);
    rkn_free(first);
    second = rkn_realloc(second, 600);
    engine_frames(1);
    rkn_memory_stats stats = stats_of(tag);
    assert_string_equal(stats.name, "levels");
    assert_int_equal(stats.live_bytes, 600);
    assert_int_equal(stats.live_count, 1);
    assert_int_equal(stats.peak_bytes, 1500);
    assert_int_equal(stats.frame_count, 3);
    rkn_free(second);
    engine_frames(1);
    assert_int_equal(stats_of(tag).frame_bytes, 0);
}

static void running_out_is_an_error_with_a_name(void **state) {
    engine_start("memory.levels=1K", "memory.heap=64M");
    rkn_tag tag = rkn_memory_tag("levels");
    char *kept = rkn_alloc_tagged(tag, 1000);
    assert_null(rkn_alloc_tagged(tag, 25));
    assert_non_null(strstr(rkn_error(), "\"levels\" past its budget of 1024; raise memory.levels"));
    assert_null(rkn_realloc(kept, 2000));
    assert_int_equal(kept[999], 0);
    rkn_free(kept);
    assert_null(rkn_alloc(65 << 20));
    assert_non_null(strstr(rkn_error(), "memory.heap"));
    assert_null(rkn_frame_alloc(65 << 20));
    assert_null(rkn_alloc(SIZE_MAX));
    assert_null(rkn_frame_alloc(SIZE_MAX));
}

static void freeing_twice_or_a_stranger_is_caught(void **state) {
    engine_start(NULL);
    char *memory = rkn_alloc(1 << 20), on_the_stack;
    rkn_free(memory + 16);
    rkn_free(memory);
    rkn_free(memory);
    rkn_free(&on_the_stack);
    assert_int_equal(engine_logged("it was freed already, or did not come from rkn_alloc()"), 3);
    assert_logged("memory.c:");
}

static void a_pool_refuses_what_is_not_its_own(void **state) {
    engine_start(NULL);
    rkn_pool *pool = rkn_pool_create(40, 3), *other = rkn_pool_create(40, 3);
    char *items[] = {rkn_pool_alloc(pool), rkn_pool_alloc(pool), rkn_pool_alloc(pool)};
    assert_null(rkn_pool_alloc(pool));
    assert_non_null(strstr(rkn_error(), "is full, at 3 items"));
    assert_false(rkn_pool_free(other, items[0]));
    for (size_t offset = 1; offset < 40; offset++) assert_false(rkn_pool_free(pool, items[1] + offset));
    assert_true(rkn_pool_free(pool, items[1]));
    assert_false(rkn_pool_free(pool, items[1]));
    assert_int_equal(engine_logged("is not an item of the pool"), 40);
    assert_int_equal(engine_logged("freed twice"), 1);
    assert_ptr_equal(rkn_pool_alloc(pool), items[1]);
    rkn_pool_destroy(pool);
    rkn_pool_destroy(other);
}

static void frame_memory_lasts_two_frames(void **state) {
    engine_start(NULL);
    char *first = rkn_frame_alloc(100);
    memset(first, 7, 100);
    engine_frames(1);
    memset(rkn_frame_alloc(100), 8, 100);
    assert_int_equal(first[99], 7);
    engine_frames(1);
    assert_ptr_equal(rkn_frame_alloc(1), first);
}

static void use_scratch(void *user) {
    rkn_scratch outer = rkn_scratch_begin();
    *(char **)user = rkn_arena_alloc(outer.arena, 3);
    rkn_scratch inner = rkn_scratch_begin();
    char *large = rkn_arena_alloc(inner.arena, 1 << 20);
    large[(1 << 20) - 1] = 1;
    rkn_scratch_end(inner);
    if (rkn_arena_alloc(outer.arena, 1) != large || (uintptr_t)large % 16) *(char **)user = NULL;
    rkn_scratch_end(outer);
}

static void each_thread_has_its_own_scratch(void **state) {
    engine_start(NULL);
    char *mine, *theirs;
    use_scratch((void *)&mine);
    size_t before = stats_of(rkn_memory_tag("scratch")).live_bytes;
    rkn_thread_join(rkn_thread_start("test", use_scratch, (void *)&theirs));
    assert_true(mine && theirs && mine != theirs);
    assert_int_equal(stats_of(rkn_memory_tag("scratch")).live_bytes, before);
}

#if HAS_ASAN
static void asan_sees_inside_pools_and_arenas(void **state) {
    engine_start(NULL);
    rkn_pool *pool = rkn_pool_create(32, 4);
    rkn_arena *arena = rkn_arena_create(1 << 20);
    char *item = rkn_pool_alloc(pool), *piece = rkn_arena_alloc(arena, 32);
    assert_true(rkn_pool_alloc(pool) && rkn_arena_alloc(arena, 32));
    assert_false(__asan_address_is_poisoned(item + 31) || __asan_address_is_poisoned(piece + 31));
    assert_true(__asan_address_is_poisoned(item + 32) && __asan_address_is_poisoned(piece + 32));
    rkn_pool_free(pool, item);
    rkn_arena_reset(arena);
    assert_true(__asan_address_is_poisoned(item) && __asan_address_is_poisoned(piece));
    rkn_pool_destroy(pool);
    rkn_arena_destroy(arena);
}
#define ASAN_TESTS , cmocka_unit_test(asan_sees_inside_pools_and_arenas)
#else
#define ASAN_TESTS
#endif

static void the_map_agrees_with_an_array(void **state) {
    enum { KEYS = 500 };
    engine_start(NULL);
    rkn_map map = {0};
    uint64_t expected[KEYS] = {0}, seed = 1;
    for (uint64_t turn = 1; turn < 50000; turn++) {
        uint64_t key = test_random(&seed) % KEYS, spread = (key + 1) << 20;
        const uint64_t *found = rkn_map_find(&map, spread);
        assert_int_equal(found ? *found : 0, expected[key]);
        bool removes = test_random(&seed) % 3 == 0;
        assert_int_equal(removes ? rkn_map_remove(&map, spread) : rkn_map_put(&map, spread, turn),
                         !removes || expected[key]);
        expected[key] = removes ? 0 : turn;
    }
    assert_false(rkn_map_put(&map, 0, 1));
    rkn_map_free(&map);
}

typedef struct {
    rkn_slot slot;
    int value;
} pooled;

static void a_stale_handle_finds_nothing(void **state) {
    engine_start(NULL);
    rkn_array(pooled) items = {0};
    rkn_handle null = {0}, first = rkn_handles_take(&items), second = rkn_handles_take(&items);
    rkn_handles_find(&items, first)->value = 5;
    assert_true(rkn_handles_release(&items, first));
    rkn_handle third = rkn_handles_take(&items);
    assert_int_equal(third.index, first.index);
    assert_int_equal(rkn_handles_find(&items, third)->value, 0);
    assert_null(rkn_handles_find(&items, first));
    assert_null(rkn_handles_find(&items, null));
    assert_false(rkn_handles_release(&items, first));
    assert_non_null(rkn_handles_find(&items, second));
    rkn_array_free(&items);
}

static void a_steady_frame_allocates_nothing(void **state) {
    engine_start(NULL);
    engine_frames(5);
    for (int frame = 0; frame < 30; frame++) {
        engine_frames(1);
        assert_int_equal(stats_of((rkn_tag){0}).frame_count, 0);
    }
}

// In use, they slow all SSE code on Intel processors.
static void hashing_leaves_the_upper_halves_of_the_vector_registers_clear(void **unused) {
#ifdef __x86_64__
    if (!__builtin_cpu_supports("avx")) skip();
    engine_start(NULL);
    static const uint8_t bytes[4096] = {1, 2, 3};
    uint64_t halves[4][2];
    __asm__ volatile("vzeroupper");
    assert_int_not_equal(rkn_hash(bytes, sizeof bytes), 0);
    __asm__ volatile("vextractf128 $1, %%ymm0, %0; vextractf128 $1, %%ymm1, %1;"
                     "vextractf128 $1, %%ymm2, %2; vextractf128 $1, %%ymm3, %3"
                     : "=m"(halves[0]), "=m"(halves[1]), "=m"(halves[2]), "=m"(halves[3]));
    assert_memory_equal(halves, (uint64_t[8]){0}, sizeof halves);
#else
    skip();
#endif
}

TESTS(cmocka_unit_test(hashing_leaves_the_upper_halves_of_the_vector_registers_clear),
      cmocka_unit_test(a_tag_counts_live_peak_and_frame),
      cmocka_unit_test(running_out_is_an_error_with_a_name),
      cmocka_unit_test(freeing_twice_or_a_stranger_is_caught),
      cmocka_unit_test(a_pool_refuses_what_is_not_its_own), cmocka_unit_test(frame_memory_lasts_two_frames),
      cmocka_unit_test(each_thread_has_its_own_scratch), cmocka_unit_test(the_map_agrees_with_an_array),
      cmocka_unit_test(a_stale_handle_finds_nothing),
      cmocka_unit_test(a_steady_frame_allocates_nothing) ASAN_TESTS)
