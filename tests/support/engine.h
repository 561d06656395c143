// cmocka tests that run the real engine (embed.h), each in a process and a project folder of its own.
//
//     static void fuse_fires_once(void **unused) {
//         engine_start("window.size=64x64");
//         engine_frames(60);
//         assert_logged("boom");
//     }
//     TESTS(cmocka_unit_test(fuse_fires_once))
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "embed.h"

#include <rekindle/os.h>

#define assert_logged(text) assert_true(engine_logged(text) > 0)

// The path of `name` in the corpus of third-party files. Without a corpus the test is skipped.
const char *corpus_path(const char *name);

// Runs frames until the condition holds, and fails if a minute is not enough.
#define frames_until(condition)                                                           \
    for (const int64_t give_up = rkn_os_unix_time() + 60; !(condition); engine_frames(1)) \
        if (rkn_os_unix_time() > give_up) fail_msg("gave up waiting for %s", #condition)

// A seeded generator for property tests.
static inline uint32_t test_random(uint64_t *state) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*state >> 32);
}

// An argument runs only the tests whose names contain it.
int engine_run_tests(const struct CMUnitTest *tests, size_t count, int argc, char **argv);

#define TESTS(...)                                                    \
    int main(int argc, char **argv) {                                 \
        const struct CMUnitTest tests[] = {__VA_ARGS__};              \
        return engine_run_tests(tests, RKN_COUNT(tests), argc, argv); \
    }
