#include "engine.h"

#include <rekindle/journal.h>
#include <rekindle/mounts.h>
#include <rekindle/serial.h>

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>

typedef struct {
    int level;
    char name[300];
} progress;

typedef struct {
    progress progress;
    int writes_heard, reads_heard, failures_heard;
} game;

static void (*each_tick)(void);
static int inits;

static void on_save(game *g, const rkn_save_event *event) {
    ++*(!event->succeeded ? &g->failures_heard : event->was_read ? &g->reads_heard : &g->writes_heard);
}

static void init(game *g) {
    inits++;
    rkn_subscribe(rkn_save_event, on_save);
}

static void tick(game *g, float dt) {
    if (each_tick) each_tick();
}

RKN_GAME(game, .init = init, .tick = tick, .version = 3);

static game *state(void) { return rkn_loop_game_state(); }

static bool write_level(const char *slot, int level) {
    progress value = {.level = level};
    memset(value.name, 'x', sizeof value.name - 1);
    return rkn_save_write(slot, &value);
}

static int level_in(const char *slot) {
    progress value = {.level = -1};
    bool was_read = rkn_save_read(slot, &value);
    assert_int_equal(was_read, value.level != -1);
    return value.level;
}

static void slots_are_written_listed_and_removed(void **unused) {
    engine_start(NULL);
    assert_int_equal(level_in("Spël 游戏"), -1);
    assert_int_equal(engine_logged("Spël"), 0);
    assert_true(write_level("Spël 游戏", 1) && write_level("Spël 游戏", 2) && write_level("a.b", 3));
    assert_int_equal(level_in("SPËL 游戏"), 2);
    assert_int_equal(rkn_os_stat(rkn_intern_printf("%s/a.b.save", rkn_loop_launch()->user_data), NULL),
                     RKN_OS_FILE);

    rkn_save_info info;
    assert_true(rkn_save_inspect("a.b", &info));
    assert_true(info.version == 3 && !info.is_world && !info.is_fallback);
    assert_in_range(info.time, rkn_os_unix_time() - 600, rkn_os_unix_time() + 600);
    rkn_listing slots = rkn_save_list();
    assert_int_equal(slots.count, 2);
    assert_string_equal(slots.names[0], "Spël 游戏");
    assert_string_equal(slots.names[1], "a.b");

    assert_true(rkn_save_remove("Spël 游戏"));
    assert_false(rkn_save_exists("Spël 游戏"));
    assert_false(write_level("../a", 1) || write_level("", 1) || write_level(NULL, 1));
    assert_logged("a slot's name cannot hold");
}

typedef struct {
    progress *current;
    rkn_list(int) keys;
} inventory;

static void a_value_that_leaves_its_list_behind_gets_one_warning(void **unused) {
    engine_start(NULL);
    inventory bag = {.current = &state()->progress};
    assert_true(rkn_save_write("bag", &bag));
    assert_int_equal(engine_logged("not saved with it"), 0);
    assert_true(rkn_list_push(&bag.keys, 1) && rkn_save_write("bag", &bag));
    rkn_log_info("again"); // The log folds a message that repeats.
    assert_true(rkn_save_write("bag", &bag));
    assert_int_equal(engine_logged("items[0].keys.items in inventory leads to an allocation"), 1);
}

static void a_damaged_save_falls_back_and_never_replaces_the_fallback(void **unused) {
    engine_start("log.level=warn");
    assert_true(write_level("a", 1) && write_level("a", 2));
    rkn_buffer good = {0};
    assert_true(rkn_mounts_read("save:/a.save", SIZE_MAX, &good));
    const char *native = rkn_intern_printf("home/data/%s/a.save",
                                           rkn_loop_launch()->user_data + strlen(engine_path("home/data/")));
    for (size_t at = 0; at < good.size; at++) {
        engine_write(native, good.data, at);
        assert_int_equal(level_in("a"), 1);
        good.data[at] ^= 1;
        engine_write(native, good.data, good.size);
        good.data[at] ^= 1;
        assert_int_equal(level_in("a"), 1);
    }
    rkn_buffer_free(&good);
    assert_logged("falls back to the one before it");

    assert_true(write_level("a", 3));
    assert_int_equal(level_in("a"), 3);
    assert_true(rkn_file_remove("save:/a.save"));
    assert_int_equal(level_in("a"), 1);
    assert_true(rkn_file_write("save:/a.save.old", "junk", 4));
    assert_int_equal(level_in("a"), -1);
    assert_logged("cannot read the save \"a\"");
}

static void expect_earlier_saves(const char *cause) {
    assert_logged("cannot write the save \"a\"");
    assert_logged(cause);
    assert_int_equal(level_in("a"), 2);
    assert_int_equal(rkn_file_list("save:/").count, 2);
    assert_true(rkn_file_remove("save:/a.save"));
    assert_int_equal(level_in("a"), 1);
}

// A limit on the size of files stops a write halfway, as a full disk does.
static void a_full_disk_is_an_error_and_the_earlier_save_still_loads(void **unused) {
    engine_start(NULL);
    assert_true(write_level("a", 1) && write_level("a", 2));
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    signal(SIGXFSZ, SIG_IGN);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){200, usual.rlim_max}), 0);
    bool written = write_level("a", 3);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &usual), 0);
    assert_false(written);
    expect_earlier_saves(strerror(EFBIG));
}

// The linker sends the host's calls of close() here.
static bool close_fails;
int real_close(int descriptor) __asm__("__real_close");
int failing_close(int descriptor) __asm__("__wrap_close");

int failing_close(int descriptor) {
    int result = real_close(descriptor);
    if (close_fails) errno = EIO;
    return close_fails ? -1 : result;
}

static void a_failed_close_is_an_error_and_the_earlier_save_still_loads(void **unused) {
    engine_start(NULL);
    assert_true(write_level("a", 1) && write_level("a", 2));
    close_fails = true;
    assert_false(write_level("a", 3));
    close_fails = false;
    expect_earlier_saves(strerror(EIO));
}

static void quicksave(void) {
    assert_true(rkn_save_write_world("quick"));
    state()->progress.level = 5;
}

static void quickload(void) {
    assert_true(rkn_save_read_world("quick"));
    assert_int_equal(state()->progress.level, 6);
}

static void the_world_is_written_and_read_when_the_step_ends(void **unused) {
    engine_start(NULL);
    engine_frame_with(RKN_PHASE_TICK, quicksave);
    uint64_t saved_at = rkn_time_ticks();
    engine_frames(10);
    assert_int_equal(state()->writes_heard, 1);
    state()->progress.level = 6;
    engine_frame_with(RKN_PHASE_TICK, quickload);
    assert_int_equal(state()->progress.level, 5);
    assert_int_equal(rkn_time_ticks(), saved_at);
    engine_frames(1);
    assert_true(state()->writes_heard == 0 && state()->reads_heard == 1 && inits == 1);

    assert_true(write_level("value", 1));
    assert_false(rkn_save_read_world("value"));
    assert_logged("one value, not a world");
    assert_int_equal(level_in("quick"), -1);
}

static rkn_buffer kept;
static void restore(void) { assert_true(rkn_save_restore_world(rkn_buffer_bytes(&kept))); }

static void the_world_comes_back_from_memory(void **unused) {
    engine_start(NULL);
    assert_true(rkn_encode_world(&kept, 0));
    state()->progress.level = 6;
    engine_frame_with(RKN_PHASE_TICK, restore);
    assert_int_equal(state()->progress.level, 0);
    assert_false(rkn_save_restore_world((rkn_bytes){kept.data, kept.size - 1}));
    rkn_buffer_free(&kept);
}

static void use_slots(void) {
    assert_int_equal(rkn_save_list().count, 1);
    assert_true(rkn_save_exists("a"));
    assert_int_equal(level_in("a"), 1);
    assert_true(write_level("b", 2) && rkn_save_remove("a") && rkn_save_write_world("world"));
}

static void a_rerun_step_learns_the_same_and_touches_no_file(void **unused) {
    engine_start(NULL);
    assert_true(write_level("a", 1));
    each_tick = use_slots;
    engine_frames(1);
    rkn_buffer_append(&kept, rkn_journal_current().data, rkn_journal_current().size);
    assert_true(write_level("a", 7) && write_level("b", 8) && rkn_save_remove("world"));

    assert_true(rkn_loop_rerun_step(rkn_buffer_bytes(&kept)));
    assert_true(level_in("a") == 7 && level_in("b") == 8 && !rkn_save_exists("world"));
    rkn_buffer_free(&kept);
}

TESTS(cmocka_unit_test(slots_are_written_listed_and_removed),
      cmocka_unit_test(a_value_that_leaves_its_list_behind_gets_one_warning),
      cmocka_unit_test(a_damaged_save_falls_back_and_never_replaces_the_fallback),
      cmocka_unit_test(a_full_disk_is_an_error_and_the_earlier_save_still_loads),
      cmocka_unit_test(a_failed_close_is_an_error_and_the_earlier_save_still_loads),
      cmocka_unit_test(the_world_is_written_and_read_when_the_step_ends),
      cmocka_unit_test(the_world_comes_back_from_memory),
      cmocka_unit_test(a_rerun_step_learns_the_same_and_touches_no_file))
