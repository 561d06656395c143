#include <engine.h>
#include <rekindle/fault.h>
#include <rekindle/journal.h>
#include <rekindle/os.h>
#include <rekindle/serial.h>
#include <rekindle/snapshot.h>

#include <stdlib.h>
#include <string.h>
#undef NDEBUG
#include <assert.h>

// The mistakes are for the guard to find, not for a sanitizer or the optimiser.
#define MISTAKE __attribute__((noinline, no_sanitize("address", "undefined", "thread"))) static void

typedef struct node {
    struct node *next;
} node;

typedef struct {
    int steps;
    node *nodes;
    int tail[4];
} game;

static int *volatile nowhere;
static char *volatile literal = (char *)"read only";
static void (*volatile no_function)(void);
static volatile int zero, one = 1, sink;
static game *state(void) { return rkn_loop_game_state(); }

// NOLINTBEGIN(clang-analyzer-*)
MISTAKE read_null(void) { sink = *nowhere; }
MISTAKE write_literal(void) { *literal = 1; }
MISTAKE call_null(void) { no_function(), sink = 0; }
MISTAKE divide(void) { sink = sink / zero; }
MISTAKE fail_engine_assertion(void) { rkn_assert(zero); }
MISTAKE fail_c_assertion(void) { assert(zero); }
MISTAKE call_abort(void) { abort(); }
MISTAKE pass_bad_argument(void) { rkn_config_text((const char *)nowhere + 8), sink = 0; }
MISTAKE overrun(void) { ((volatile int *)state()->tail)[3 + one] = 1; }

MISTAKE recurse(void) {
    volatile int frame[256]; // Large, or ThreadSanitizer's own record of the calls overflows first.
    frame[zero] = 1;
    if (one) recurse();
    sink = frame[zero];
}

MISTAKE smash(void) {
    static volatile int at; // Out of its own reach.
    volatile char name[8];
    for (at = 0; at < 200; at++) name[at] = 'A';
    (void)name[0];
}

MISTAKE spin(void) {
    while (one) continue;
}
// NOLINTEND(clang-analyzer-*)

static const struct {
    void (*make)(void);
    rkn_trap_kind kind;
    const char *function;
} mistakes[] = {
    {read_null, RKN_TRAP_NULL_READ, "read_null"},
    {write_literal, RKN_TRAP_BAD_WRITE, "write_literal"},
    {call_null, RKN_TRAP_BAD_CALL, "call_null"},
    {divide, RKN_TRAP_DIVISION, "divide"},
    {fail_engine_assertion, RKN_TRAP_ASSERTION, "fail_engine_assertion"},
    {fail_c_assertion, RKN_TRAP_ASSERTION, "fail_c_assertion"},
    {call_abort, RKN_TRAP_ABORT, "call_abort"},
    {pass_bad_argument, RKN_TRAP_NULL_READ, "pass_bad_argument"},
    {overrun, RKN_TRAP_OVERRUN, "overrun"},
    {recurse, RKN_TRAP_STACK_OVERFLOW, "recurse"},
    {smash, RKN_TRAP_STACK_SMASHED, "smash"},
    {spin, RKN_TRAP_HANG, "spin"},
};

static void (*mistake)(void);
static rkn_phase mistake_phase;
static unsigned draws;
static int news_seen;

#define NEWS RKN_RECORD_KIND('T', 'E', 'S', 'T')

static void make_mistake(void) {
    if (mistake && rkn_loop_phase() == mistake_phase) mistake();
}

static void advance(game *g) {
    node *added = rkn_new(node);
    *added = (node){g->nodes};
    g->nodes = added;
    g->steps++;
    rkn_bytes record;
    for (size_t at = 0; rkn_journal_next(NEWS, &at, &record);) news_seen++;
    make_mistake();
}

static void tick(game *g, float dt) { advance(g); }

static void draw(const game *g) {
    draws++;
    make_mistake();
}

RKN_GAME(game, .init = advance, .tick = tick, .draw = draw);

static uint64_t world_hash(void) {
    uint64_t hash;
    assert_true(rkn_hash_world(&hash));
    return hash;
}

static void frame_with_mistake(rkn_phase phase, void (*make)(void)) {
    mistake = make;
    mistake_phase = phase;
    engine_frames(1);
    mistake = NULL;
}

static bool backtrace_has(const rkn_fault *fault, const char *function) {
    for (uint32_t i = 0; i < fault->frame_count; i++)
        if (strcmp(fault->frames[i].function, function) == 0 && fault->frames[i].line > 0) return true;
    return false;
}

static void survive_each_mistake(rkn_phase phase) {
    engine_start("--attended");
    const char *rounds = getenv("REKINDLE_FAULT_ROUNDS");
    uint32_t faults = 0;
    for (size_t i = 0; i < RKN_COUNT(mistakes); i++) {
        // The endless loop comes last: on a slow machine, another mistake could take this long.
        if (mistakes[i].kind == RKN_TRAP_HANG) assert_true(rkn_config_store("fault.hang_seconds", "0.1"));
        for (long left = rounds ? strtol(rounds, NULL, 10) : 2; left > 0; left--) {
            if (phase == RKN_PHASE_INIT) rkn_world_blank();
            uint64_t before = world_hash();
            int steps = state()->steps;
            frame_with_mistake(phase, mistakes[i].make);

            const rkn_fault *fault = rkn_fault_last();
            assert_true(rkn_fault_waiting());
            assert_string_equal(rkn_trap_name(fault->kind), rkn_trap_name(mistakes[i].kind));
            assert_int_equal(fault->number, ++faults);
            assert_int_equal(fault->phase, phase);
            if (!backtrace_has(fault, mistakes[i].function)) fail_msg("%s", fault->report);
            assert_int_equal(world_hash(), before);

            rkn_fault_dismiss();
            engine_frames(1);
            assert_int_equal(state()->steps, steps + 1);
        }
    }
    assert_int_equal(engine_stop(), 0);
}

static void each_kind_of_fault_is_survived_in_tick(void **unused) { survive_each_mistake(RKN_PHASE_TICK); }
static void each_kind_of_fault_is_survived_in_draw(void **unused) { survive_each_mistake(RKN_PHASE_DRAW); }
static void each_kind_of_fault_is_survived_in_init(void **unused) { survive_each_mistake(RKN_PHASE_INIT); }

static void free_then_read_null(void) {
    rkn_free(rkn_alloc(123));
    read_null();
}

static void report_names_the_place_the_moment_the_scene_and_the_last_allocation(void **unused) {
    engine_start("--attended");
    engine_frames(9);
    rkn_fault_set_scene("cave");
    assert_null(rkn_fault_last());
    frame_with_mistake(RKN_PHASE_TICK, free_then_read_null);

    const rkn_fault *fault = rkn_fault_last();
    assert_non_null(strstr(fault->where.file, "fault.c"));
    assert_string_equal(fault->where.function, "read_null");
    assert_int_equal(fault->frame, rkn_loop_frame());
    assert_logged(rkn_intern_printf(
        "fault.c:%u: null pointer read in read_null(), tick 10. Rolled back and paused: fix it and save.",
        fault->where.line));
    assert_non_null(strstr(fault->report, "scene cave"));
    assert_non_null(strstr(fault->report, "last memory operation: freed 123 bytes"));
    assert_true(backtrace_has(fault, "advance"));
    assert_int_equal(rkn_os_stat(fault->replay, NULL), RKN_OS_FILE);
}

static void no_step_runs_while_a_fault_waits_but_frames_are_drawn(void **unused) {
    engine_start("--attended");
    frame_with_mistake(RKN_PHASE_TICK, divide);
    draws = 0;
    engine_frames(3);
    assert_int_equal(draws, 3);
    assert_int_equal(rkn_time_steps(), 0);
}

static void nothing(void) {}

static void draw_that_faulted_rests_while_the_other_hooks_go_on(void **unused) {
    engine_start("--attended");
    frame_with_mistake(RKN_PHASE_DRAW, read_null);
    draws = 0;
    engine_frame_with(RKN_PHASE_DRAW, nothing); // It fails if this later hook is not reached.
    assert_int_equal(draws, 0);
    assert_int_equal(rkn_fault_last()->number, 1);
    rkn_loop_world_replaced(); // As a seek does.
    engine_frames(1);
    assert_int_equal(draws, 1);
}

static void step_that_is_tried_again_gets_the_same_input(void **unused) {
    engine_start("--attended");
    assert_true(rkn_journal_post(NEWS, NULL, 0));
    frame_with_mistake(RKN_PHASE_TICK, divide);
    rkn_loop_request_step();
    engine_frames(1);
    assert_int_equal(news_seen, 2);
    rkn_fault_dismiss();
    engine_frames(1);
    assert_int_equal(news_seen, 2);
}

static void take_scratch_then_abort(void) {
    assert_non_null(rkn_arena_alloc(rkn_scratch_begin().arena, 1000));
    abort();
}

static void scratch_memory_of_the_faulting_code_is_given_back(void **unused) {
    engine_start("--attended");
    rkn_scratch before = rkn_scratch_begin();
    frame_with_mistake(RKN_PHASE_TICK, take_scratch_then_abort);
    assert_ptr_equal(rkn_scratch_begin().mark, before.mark);
}

static void read_null_with(void *unused) { read_null(); }

static void survive_an_inner_fault(void) {
    rkn_trap trap;
    assert_false(rkn_guard_run(read_null_with, NULL, &trap));
    assert_int_equal(trap.kind, RKN_TRAP_NULL_READ);
}

static void fault_in_a_nested_run_is_its_callers_alone(void **unused) {
    engine_start("--attended");
    frame_with_mistake(RKN_PHASE_TICK, survive_an_inner_fault);
    assert_null(rkn_fault_last());
    assert_int_equal(rkn_time_steps(), 1);
}

static void with_ticks_a_fault_ends_the_run_with_status_1(void **unused) {
    engine_start(NULL);
    frame_with_mistake(RKN_PHASE_TICK, divide);
    assert_int_equal(engine_stop(), 1);
}

TESTS(cmocka_unit_test(each_kind_of_fault_is_survived_in_tick),
      cmocka_unit_test(each_kind_of_fault_is_survived_in_draw),
      cmocka_unit_test(each_kind_of_fault_is_survived_in_init),
      cmocka_unit_test(report_names_the_place_the_moment_the_scene_and_the_last_allocation),
      cmocka_unit_test(no_step_runs_while_a_fault_waits_but_frames_are_drawn),
      cmocka_unit_test(draw_that_faulted_rests_while_the_other_hooks_go_on),
      cmocka_unit_test(step_that_is_tried_again_gets_the_same_input),
      cmocka_unit_test(scratch_memory_of_the_faulting_code_is_given_back),
      cmocka_unit_test(fault_in_a_nested_run_is_its_callers_alone),
      cmocka_unit_test(with_ticks_a_fault_ends_the_run_with_status_1))
