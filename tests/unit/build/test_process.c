// The host's child processes and claims, which builds stand on.
#include "engine.h"

#include <rekindle/process.h>

#include <string.h>

static rkn_process *finished(rkn_process *process) {
    assert_non_null(process);
    assert_int_equal(rkn_process_wait(&process, 1, RKN_FOREVER), 0);
    return process;
}

static void output_errors_and_status_are_captured(void **unused) {
    (void)unused;
    engine_start(NULL);
    rkn_process *shell = finished(rkn_process_start(.command = "echo out; cat; echo err >&2; exit 7"));
    assert_string_equal(rkn_process_output(shell), "out\nerr\n");
    assert_int_equal(rkn_process_status(shell), 7);
    rkn_process_close(shell);
}

static void arguments_folder_and_environment_arrive_unchanged(void **unused) {
    (void)unused;
    engine_write_text("Spël 游戏/note", "here");
    engine_start(NULL);
    const char *arguments[] = {"sh", "-c", "cat note; printf '|%s|%s' \"$0\" \"$HOME\"", "a 'b' $c", NULL};
    const char *environment[] = {"HOME=else where", NULL};
    rkn_process *shell =
        finished(rkn_process_start(.arguments = arguments, .folder = engine_path("Spël 游戏"),
                                   .environment = environment));
    assert_string_equal(rkn_process_output(shell), "here|a 'b' $c|else where");
    rkn_process_close(shell);
}

static void missing_program_or_folder_is_named(void **unused) {
    (void)unused;
    engine_start(NULL);
    const char *arguments[] = {"no-such-compiler", NULL};
    assert_null(rkn_process_start(.arguments = arguments));
    assert_non_null(strstr(rkn_error(), "no-such-compiler"));
    assert_null(rkn_process_start(.command = "true", .folder = engine_path("nowhere")));
    assert_non_null(strstr(rkn_error(), "nowhere"));
}

static void wait_returns_the_one_that_ends_and_close_ends_the_rest(void **unused) {
    (void)unused;
    engine_start(NULL);
    rkn_process *processes[3] = {rkn_process_start(.command = "sleep 600", .own_group = true)};
    assert_int_equal(rkn_process_wait(processes, 3, 1000), 3);
    processes[2] = rkn_process_start(.command = "kill -KILL $$");
    assert_int_equal(rkn_process_wait(processes, 3, RKN_FOREVER), 2);
    assert_int_equal(rkn_process_status(processes[0]), -1);
    assert_int_equal(rkn_process_status(processes[2]), 128 + 9);
    for (size_t i = 0; i < 3; i++) rkn_process_close(processes[i]);
}

static void flood_of_output_is_cut_at_the_limit(void **unused) {
    (void)unused;
    engine_start(NULL);
    rkn_process *shell = finished(rkn_process_start(.command = "yes | head -c 3000000"));
    assert_int_equal(strlen(rkn_process_output(shell)), RKN_PROCESS_MAX_OUTPUT);
    assert_int_equal(rkn_process_status(shell), 0);
    rkn_process_close(shell);
}

static void file_has_one_claim_at_a_time(void **unused) {
    (void)unused;
    engine_start(NULL);
    rkn_claim *first = NULL, *second = NULL;
    assert_true(rkn_process_claim(engine_path("lock"), &first));
    assert_non_null(first);
    assert_true(rkn_process_claim(engine_path("lock"), &second));
    assert_null(second);
    rkn_process_unclaim(first);
    assert_true(rkn_process_claim(engine_path("lock"), &second));
    assert_non_null(second);
    rkn_process_unclaim(second);
    assert_false(rkn_process_claim(engine_path("nowhere/lock"), &first));
}

TESTS(cmocka_unit_test(output_errors_and_status_are_captured),
      cmocka_unit_test(arguments_folder_and_environment_arrive_unchanged),
      cmocka_unit_test(missing_program_or_folder_is_named),
      cmocka_unit_test(wait_returns_the_one_that_ends_and_close_ends_the_rest),
      cmocka_unit_test(flood_of_output_is_cut_at_the_limit), cmocka_unit_test(file_has_one_claim_at_a_time))
