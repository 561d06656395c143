// Runs the real engine inside a cmocka test, headless and flat out, with the test program as its game: it
// imports what it calls, and may define RKN_GAME. Each test has a process and a project folder of its own.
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
#include <rekindle.h>

// Takes settings as --set does, or NULL, and runs `init`. Once in a test. `render` and `audio` default to
// null, and the development modules other than `reflect` to none. A word that begins with "--" is an option.
#define engine_start(...) engine_start_with((const char *const[]){__VA_ARGS__, NULL})
void engine_start_with(const char *const *settings);

// Each frame runs one step and draws.
void engine_frames(unsigned count);

// Runs one frame, and in it calls `run` just after the game's callback of that phase.
void engine_frame_with(rkn_phase phase, void (*run)(void));

// Shuts down and returns the exit status. It happens anyway when the test ends; a leak fails the test.
int engine_stop(void);

// The path of `name` in the project folder. Assets are under "assets/", and the user's folders under "home/".
const char *engine_path(const char *name);

// Makes the folders on the way. Both work before engine_start().
void engine_write(const char *name, const void *data, size_t size);
void engine_write_text(const char *name, const char *text);

// How many log messages so far contain `text`.
unsigned engine_logged(const char *text);
#define assert_logged(text) assert_true(engine_logged(text) > 0)

// The path of `name` in the repository, and in the corpus. Without a corpus the test is skipped.
const char *source_path(const char *name);
const char *corpus_path(const char *name);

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
