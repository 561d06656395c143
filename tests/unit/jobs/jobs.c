#include "engine.h"

#include <rekindle/jobs.h>
#include <rekindle/os.h>

#include <stdatomic.h>

static atomic_int blocked, ran;
static atomic_bool released;
static int order[200];

static void wait_for(const atomic_int *counter, int value) {
    while (*counter < value) rkn_os_sleep(100000);
}

static void block(void *unused) {
    blocked++;
    while (!released) rkn_os_sleep(100000);
}

static void note(void *number) {
    order[ran] = *(int *)number;
    ran++;
}

static bool count_entry(const char *name, rkn_os_kind kind, void *count) { return ++*(int *)count; }

static int thread_count(void) {
    int count = 0;
    assert_true(rkn_os_list("/proc/self/task", count_entry, &count));
    return count;
}

static void jobs_run_by_priority_then_in_order(void **unused) {
    engine_start("jobs.workers=1");
    rkn_job_start(.run = block);
    wait_for(&blocked, 1);
    static int numbers[200], priorities[200];
    rkn_job started[200];
    uint64_t seed = 7;
    for (int i = 0; i < 200; i++) {
        numbers[i] = i;
        priorities[i] = (int)(test_random(&seed) % 9) - 4;
        started[i] = rkn_job_start(.run = note, .user = &numbers[i], .priority = priorities[i]);
    }
    for (int i = 0; i < 200; i += 4) assert_true(rkn_job_cancel(started[i]));
    for (int i = 1; i < 200; i += 4) rkn_job_set_priority(started[i], priorities[i] = -priorities[i]);
    released = true;
    wait_for(&ran, 150);
    for (int i = 1; i < 150; i++) {
        int before = order[i - 1], after = order[i];
        assert_int_not_equal(after % 4, 0);
        assert_true(priorities[before] > priorities[after] ||
                    (priorities[before] == priorities[after] && before < after));
    }
}

static void waiting_runs_a_job_that_has_not_begun(void **unused) {
    engine_start("jobs.workers=1");
    rkn_job blocker = rkn_job_start(.run = block);
    wait_for(&blocked, 1);
    rkn_job job = rkn_job_start(.run = note, .user = &(int){5});
    assert_false(rkn_job_done(job));
    rkn_job_wait(job);
    assert_int_equal(order[0], 5);
    assert_true(rkn_job_done(job));
    assert_false(rkn_job_cancel(job));
    assert_false(rkn_job_cancel(blocker));
    released = true;
    rkn_job_wait(blocker);
    assert_true(rkn_job_done((rkn_job){0}));
}

static void threads_start_only_when_needed(void **unused) {
    engine_start("jobs.workers=4");
    rkn_job first = rkn_job_start(.run = block);
    wait_for(&blocked, 1);
    int with_one = thread_count();
    rkn_job second = rkn_job_start(.run = block);
    wait_for(&blocked, 2);
    assert_int_equal(thread_count(), with_one + 1);
    released = true;
    rkn_job_wait(first);
    rkn_job_wait(second);
    rkn_job_wait(rkn_job_start(.run = block));
    assert_int_equal(thread_count(), with_one + 1);
}

static int visits[1000], by_lane[4]; // Not atomic: a shared index or lane is a race.

static void visit(size_t index, uint32_t lane, void *unused) {
    visits[index]++;
    by_lane[lane]++;
}

static void a_loop_visits_each_index_once(void **unused) {
    engine_start("jobs.lanes=4");
    assert_int_equal(rkn_parallel_lanes(), 4);
    for (size_t count = 0; count <= 1000; count++) rkn_parallel_for(count, visit, NULL);
    for (int i = 0; i < 1000; i++) assert_int_equal(visits[i], 1000 - i);
    assert_int_equal(by_lane[0] + by_lane[1] + by_lane[2] + by_lane[3], 1000 * 1001 / 2);
}

static void meet(size_t index, uint32_t lane, void *unused) {
    ran++;
    wait_for(&ran, 2);
}

static void a_loop_has_helpers_while_every_worker_is_busy(void **unused) {
    engine_start("jobs.lanes=2", "jobs.workers=1");
    rkn_job blocker = rkn_job_start(.run = block);
    wait_for(&blocked, 1);
    rkn_parallel_for(2, meet, NULL);
    assert_false(rkn_job_done(blocker));
    released = true;
}

static void count_inner(size_t index, uint32_t lane, void *unused) { ran++; }
static void run_inner(size_t index, uint32_t lane, void *unused) { rkn_parallel_for(10, count_inner, NULL); }

static void loops_nest(void **unused) {
    engine_start("jobs.lanes=3");
    rkn_parallel_for(10, run_inner, NULL);
    assert_int_equal(ran, 100);
}

TESTS(cmocka_unit_test(jobs_run_by_priority_then_in_order),
      cmocka_unit_test(waiting_runs_a_job_that_has_not_begun),
      cmocka_unit_test(threads_start_only_when_needed), cmocka_unit_test(a_loop_visits_each_index_once),
      cmocka_unit_test(a_loop_has_helpers_while_every_worker_is_busy), cmocka_unit_test(loops_nest))
