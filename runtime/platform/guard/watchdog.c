// The watchdog thread. It times each run by the processor's clock, so neither a debugger's pause nor a busy
// machine counts as a hang. When the process is abandoned it speaks the last words: its stack is sound, it
// holds no lock, and the C library gives it a heap of its own.
#include "internal.h"

#include "../platform.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define SECOND INT64_C(1000000000)
#define SHORTEST_ROUND (SECOND / 200)
#define LONGEST_ROUND (SECOND / 10)
#define GRACE (5 * SECOND)            // For a late run to come back to the game's code.
#define ENGINE_PATIENCE (60 * SECOND) // For a run that is busy with no game code on its stack.
#define LAST_WORDS_SECONDS 5
#define SLEEP_DISCOUNT 4 // Waiting is innocent more often than computing is.

static struct {
    pthread_t thread, main_thread;
    clockid_t main_clock;
    char main_stat[64];
    sem_t wake;
    atomic_bool stopping, abandoned, trap_is_ready, main_stands_still, forgiven;
    _Atomic int64_t allowance;
    _Atomic uint64_t run; // Odd while one is under way.
    _Atomic uint64_t late_run, hopeless_run;
    void (*_Atomic last_words)(const rkn_trap *trap);
    const char *_Atomic epitaph;
    rkn_trap trap;
} dog;

// What one run has used so far.
typedef struct {
    uint64_t run;
    int64_t clock, spent, busy;
} tally;

static int64_t read_clock(clockid_t clock) {
    struct timespec now = {0, 0};
    clock_gettime(clock, &now);
    return now.tv_sec * SECOND + now.tv_nsec;
}

static const char *read_small_file(const char *path, char *text, size_t capacity) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t size = file < 0 ? 0 : read(file, text, capacity - 1);
    if (file >= 0) close(file);
    text[size > 0 ? size : 0] = 0;
    return text;
}

// Neither stopped by a debugger nor waiting for a processor.
static bool main_thread_sleeps(void) {
    char text[128];
    const char *after_name = strrchr(read_small_file(dog.main_stat, text, sizeof text), ')');
    return after_name && strncmp(after_name, ") S", 3) == 0;
}

bool watchdog_sees_debugger(void) {
    char text[1024];
    const char *tracer = strstr(read_small_file("/proc/self/status", text, sizeof text), "TracerPid:\t");
    return tracer && tracer[sizeof "TracerPid:"] != '0';
}

static void time_round(tally *so_far, int64_t round) {
    uint64_t run = dog.run;
    int64_t allowance = dog.allowance, clock = read_clock(dog.main_clock);
    if (run != so_far->run || !(run & 1) || allowance == 0) {
        *so_far = (tally){.run = run, .clock = clock};
        return;
    }
    if (atomic_exchange(&dog.forgiven, false)) so_far->spent = 0;
    so_far->busy += clock - so_far->clock;
    so_far->spent += clock - so_far->clock + (main_thread_sleeps() ? round / SLEEP_DISCOUNT : 0);
    so_far->clock = clock;
    if (so_far->spent < allowance) return;
    dog.late_run = run;
    if (so_far->spent > allowance + GRACE || so_far->busy > allowance + ENGINE_PATIENCE)
        dog.hopeless_run = run;
    pthread_kill(dog.main_thread, GUARD_POKE_SIGNAL);
}

GUARD_LOCKLESS static _Noreturn void exit_with_epitaph(void) {
    const char *text = dog.epitaph;
    if (text && write(STDERR_FILENO, text, strlen(text)) < 0) _exit(1);
    _exit(1);
}

static _Noreturn void speak_last_words(void) {
    if (!dog.main_stands_still) pthread_kill(dog.main_thread, GUARD_POKE_SIGNAL);
    while (!dog.main_stands_still) nanosleep(&(struct timespec){0, SHORTEST_ROUND}, NULL);
    fflush_unlocked(stdout);
    platform_begin_rescue();
    void (*last_words)(const rkn_trap *trap) = dog.last_words;
    if (!last_words) exit_with_epitaph();
    last_words(&dog.trap);
    dog.epitaph = NULL;
    platform_remove_temporary();
    _exit(1);
}

static void *keep_watch(void *unused) {
    tally so_far = {0};
    while (!dog.stopping) {
        int64_t round = dog.allowance ? dog.allowance / 4 : LONGEST_ROUND;
        round = round < SHORTEST_ROUND ? SHORTEST_ROUND : round > LONGEST_ROUND ? LONGEST_ROUND : round;
        int64_t until = read_clock(CLOCK_REALTIME) + round;
        bool waited = sem_timedwait(&dog.wake, &(struct timespec){until / SECOND, until % SECOND}) != 0;
        waited = waited && errno == ETIMEDOUT;
        if (dog.trap_is_ready) speak_last_words();
        if (waited) time_round(&so_far, round);
    }
    return unused;
}

bool watchdog_start(void) {
    dog.main_thread = pthread_self();
    dog.stopping = false;
    snprintf(dog.main_stat, sizeof dog.main_stat, "/proc/self/task/%ld/stat", (long)gettid());
    sem_init(&dog.wake, 0, 0);
    int error = pthread_getcpuclockid(dog.main_thread, &dog.main_clock);
    if (!error) error = pthread_create(&dog.thread, NULL, keep_watch, NULL);
    if (!error) pthread_setname_np(dog.thread, "watchdog");
    errno = error;
    return !error;
}

void watchdog_stop(void) {
    dog.stopping = true;
    sem_post(&dog.wake);
    pthread_join(dog.thread, NULL);
    sem_destroy(&dog.wake);
}

void watchdog_configure(const rkn_guard_desc *desc) {
    dog.last_words = desc->last_words;
    dog.allowance = (int64_t)((double)desc->hang_seconds * (double)SECOND);
    sem_post(&dog.wake);
}

void watchdog_time_run(bool running) {
    uint64_t run = atomic_load_explicit(&dog.run, memory_order_relaxed);
    if ((run & 1) != running) atomic_store_explicit(&dog.run, run + 1, memory_order_relaxed);
}

run_lateness watchdog_lateness(void) {
    uint64_t run = dog.run;
    if (!(run & 1) || dog.late_run != run) return RUN_ON_TIME;
    return dog.hopeless_run == run ? RUN_HOPELESS : RUN_LATE;
}

void watchdog_forgive(void) {
    dog.late_run = 0;
    dog.forgiven = true;
}

void watchdog_set_epitaph(const char *text) { dog.epitaph = text; }

// A thread that stands still is also the deadline of the last words.
GUARD_LOCKLESS static _Noreturn void stand_still(void) {
    if (pthread_equal(pthread_self(), dog.thread)) exit_with_epitaph();
    if (pthread_equal(pthread_self(), dog.main_thread)) dog.main_stands_still = true;
    struct timespec left = {LAST_WORDS_SECONDS, 0};
    while (nanosleep(&left, &left) != 0) continue;
    exit_with_epitaph();
}

GUARD_LOCKLESS void watchdog_stand_still_if_abandoned(void) {
    if (dog.abandoned) stand_still();
}

GUARD_LOCKLESS void watchdog_abandon(const rkn_trap *trap) {
    if (!atomic_exchange(&dog.abandoned, true)) {
        dog.trap = *trap;
        dog.epitaph = "the game has crashed, and no report could be written\n";
        dog.trap_is_ready = true;
        sem_post(&dog.wake);
    }
    stand_still();
}
