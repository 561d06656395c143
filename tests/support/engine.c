#include "engine.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PASSED, FAILED, SKIPPED = 77, MAX_TEST_SECONDS = 300 };

static const struct CMUnitTest *current;
static bool has_ended;

const char *corpus_path(const char *name) {
    static char ring[8][4200];
    static size_t next;
    const char *corpus = source_path("../shared/corpus");
    if (access(corpus, F_OK) != 0) {
        print_message("skipped: there is no corpus in ../shared\n");
        skip();
    }
    char *path = ring[next++ % RKN_COUNT(ring)];
    snprintf(path, sizeof ring[0], "%s/%s", corpus, name);
    return path;
}

static void fail_test(const char *message) { fail_msg("%s", message); }

static void run_and_stop(void **state) {
    current->test_func(state);
    engine_stop();
    has_ended = true;
}

// What the test prints is kept, and shown only if it does not pass.
static int run_in_child(const struct CMUnitTest *test, FILE *output) {
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        if (output) dup2(fileno(output), STDOUT_FILENO), dup2(fileno(output), STDERR_FILENO);
        alarm(MAX_TEST_SECONDS);
        engine_on_failure = fail_test;
        current = test;
        struct CMUnitTest wrapped[] = {*test};
        wrapped[0].test_func = run_and_stop;
        int failures = cmocka_run_group_tests_name(test->name, wrapped, NULL, NULL);
        exit(failures ? FAILED : has_ended ? PASSED : SKIPPED);
    }
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) < 0 || !WIFEXITED(status)) return FAILED;
    return WEXITSTATUS(status) == PASSED || WEXITSTATUS(status) == SKIPPED ? WEXITSTATUS(status) : FAILED;
}

static void show(FILE *output, bool whole) {
    char line[4096];
    rewind(output);
    while (fgets(line, sizeof line, output))
        if (whole || strstr(line, "skipped")) printf("    %s", line);
}

int engine_run_tests(const struct CMUnitTest *tests, size_t count, int argc, char **argv) {
    unsigned passed = 0, failed = 0, skipped = 0;
    for (const struct CMUnitTest *test = tests; test < tests + count; test++) {
        if (argc > 1 && !strstr(test->name, argv[1])) continue;
        FILE *output = argc > 1 ? NULL : tmpfile();
        int outcome = run_in_child(test, output);
        printf("%s %s\n", outcome == PASSED ? "ok  " : outcome == SKIPPED ? "skip" : "FAIL", test->name);
        if (output && outcome != PASSED) show(output, outcome == FAILED);
        if (output) fclose(output);
        *(outcome == PASSED ? &passed : outcome == SKIPPED ? &skipped : &failed) += 1;
    }
    printf("%u passed, %u failed, %u skipped\n", passed, failed, skipped);
    return failed > 0;
}
