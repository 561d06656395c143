#include "engine.h"

#include <rekindle/os.h>
#include <string.h>

static unsigned lines, folded;

static void count_lines(const rkn_log_entry *entry) {
    if (strstr(entry->text, "again")) lines++, folded += entry->repeats;
}

static void repeats_are_folded_into_a_count(void **state) {
    engine_start(NULL);
    rkn_log_listen("counter", count_lines);
    for (int i = 0; i < 1000; i++) rkn_log_warn("again and again %d", i % 2);
    assert_int_equal(engine_logged("again"), 1000);
    assert_in_range(lines, 4, 40); // More only if the machine stalled between two of them.
    assert_true(folded > 950);
}

static void each_subsystem_has_its_own_filter(void **state) {
    engine_start("log.level=warn", "log.game=debug", "log.Draw=off");
    rkn_log_debug("from the game");
    rkn_log_trace("too fine");
    rkn_log_table()->write(RKN_LOG_INFO, "sound", "too quiet");
    rkn_log_table()->write(RKN_LOG_WARN, "sound", "from sound");
    rkn_log_table()->write(RKN_LOG_ERROR, "draw", "too muted");
    assert_int_equal(engine_logged("from "), 2);
    assert_int_equal(engine_logged("too "), 0);
}

static void the_file_has_frame_level_and_subsystem(void **state) {
    engine_write_text("rekindle.ini", "[log]\nfile = logs/run.txt\n");
    engine_start(NULL);
    engine_frames(4);
    rkn_log_warn("half is %.1f", 0.5);
    rkn_buffer text = {0};
    assert_true(rkn_os_read_all(engine_path("logs/run.txt"), 4096, &text));
    assert_string_equal(rkn_buffer_text(&text), "      5 warning game      half is 0.5\n");
    rkn_buffer_free(&text);
}

static void an_error_can_wrap_the_last(void **state) {
    engine_start(NULL);
    assert_false(rkn_os_open("/no/such/file", RKN_OS_READ));
    assert_false(rkn_fail("level %d: %s", 3, rkn_error()));
    assert_string_equal(rkn_error(), "level 3: /no/such/file: cannot open: No such file or directory");
}

TESTS(cmocka_unit_test(repeats_are_folded_into_a_count), cmocka_unit_test(each_subsystem_has_its_own_filter),
      cmocka_unit_test(the_file_has_frame_level_and_subsystem), cmocka_unit_test(an_error_can_wrap_the_last))
