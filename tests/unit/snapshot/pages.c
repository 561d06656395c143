#include "../../../modules/snapshot/page.h"

#include <engine.h>
#include <string.h>

enum { PAGES = 3, SIZE = PAGES * PAGE_BYTES };

static void every_differ_writes_the_same_patch_and_it_applies(void **unused) {
    engine_start(NULL);
    static uint8_t now[SIZE], fast[SIZE], portable[SIZE], applied[SIZE];
    static uint8_t fast_patch[PAGES * PAGE_PATCH_MAX], portable_patch[PAGES * PAGE_PATCH_MAX];
    uint64_t seed = 1;
    for (int round = 0; round < 400; round++) {
        for (uint32_t changes = 1U << round % 15; changes > 0; changes--)
            now[test_random(&seed) % SIZE] ^= (uint8_t)(1U << test_random(&seed) % 8);
        size_t size = (size_t)(page_fastest_differ()(fast_patch, fast, now, 0, PAGES) - fast_patch);
        assert_ptr_equal(page_differ_portable(portable_patch, portable, now, 0, PAGES),
                         portable_patch + size);
        assert_memory_equal(fast_patch, portable_patch, size);
        assert_memory_equal(fast, now, SIZE);
        assert_memory_equal(portable, now, SIZE);

        page_header header;
        for (size_t at = 0; at < size; at += sizeof header + header.size) {
            memcpy(&header, fast_patch + at, sizeof header);
            assert_true(header.size <= PAGE_BYTES);
            page_apply(&header, fast_patch + at + sizeof header, applied + (size_t)header.index * PAGE_BYTES);
        }
        assert_memory_equal(applied, now, SIZE);
    }
}

TESTS(cmocka_unit_test(every_differ_writes_the_same_patch_and_it_applies))
