// The guard: runs code on its own stack, and turns a signal in it into a return of false.
#include "internal.h"

#include "../platform.h"

#include <rekindle/log.h>
#include <rekindle/memory.h>

#include <errno.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// One call of rkn_guard_run(). These are not on the guarded stack, where a fault could smash them.
typedef struct {
    sigjmp_buf way_back;
    unsigned locks_held;
} attempt;

static const int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, GUARD_POKE_SIGNAL};

static struct {
    bool armed;
    rkn_guard_desc desc;
    struct sigaction earlier[RKN_COUNT(signals)];
    attempt attempts[8];
    volatile sig_atomic_t depth, handling;
    rkn_trap trap;
} guard;

static _Thread_local bool is_main_thread;

static bool in_game(uintptr_t address) {
    return address >= guard.desc.game_begin && address < guard.desc.game_end;
}

static bool in_run(void) { return is_main_thread && guard.depth > 0; }

static bool took_a_lock(void) { return platform_locks_held() != guard.attempts[guard.depth - 1].locks_held; }

static void copy_text(char *to, size_t capacity, const char *text) {
    size_t size = text ? strnlen(text, capacity - 1) : 0;
    if (size) memcpy(to, text, size);
    to[size] = 0;
}

// Ends a handler: back to the run's caller if that is safe, and otherwise to the last words.
GUARD_LOCKLESS static _Noreturn void leave(rkn_trap *trap, bool safe) {
    if (trap_read_frames(trap)) safe = false;
    copy_text(trap->assertion, sizeof trap->assertion, rkn_log_take_assertion());
    copy_text(trap->last_memory_operation, sizeof trap->last_memory_operation, rkn_memory_last_operation());
    if (trap->assertion[0]) trap->kind = RKN_TRAP_ASSERTION;
    if (is_main_thread) {
        fence_lower();
        watch_end();
    }
    if (!safe || !in_run() || took_a_lock()) watchdog_abandon(trap);
    guard.trap = *trap;
    siglongjmp(guard.attempts[guard.depth - 1].way_back, 1);
}

static bool has_game_frame(const rkn_trap *trap) {
    for (uint32_t i = 0; i < trap->frame_count; i++)
        if (in_game(trap->frames[i])) return true;
    return false;
}

// Jumping out of the C library or the engine would leave them half way through something. So a late run is
// left only in the game's own code; if it is in a call, the fence stops it when that returns.
GUARD_LOCKLESS static void handle_poke(void *context) {
    run_lateness lateness = in_run() ? watchdog_lateness() : RUN_ON_TIME;
    if (lateness == RUN_ON_TIME) return;
    rkn_trap trap = {.kind = RKN_TRAP_HANG};
    trap_backtrace(context, &trap);
    bool safe = in_game(trap.frames[0]) && !took_a_lock();
    if (safe || lateness == RUN_HOPELESS) leave(&trap, safe);
    if (has_game_frame(&trap))
        fence_raise();
    else
        watchdog_forgive();
}

GUARD_LOCKLESS static void handle_fence(void *context) {
    if (!is_main_thread) return; // It tries again until the main thread has lowered the fence.
    fence_lower();
    if (in_run() && watchdog_lateness() != RUN_ON_TIME && !took_a_lock()) handle_poke(context);
}

GUARD_LOCKLESS static void handle_fault(int signal, const siginfo_t *info, void *context) {
    rkn_trap trap = {0};
    watch_verdict verdict = watch_judge(signal, info, context, &trap);
    if (verdict == WATCH_GO_ON) return;
    if (verdict == WATCH_UNRELATED) {
        trap_classify(signal, info, context, &trap);
        trap_backtrace(context, &trap);
    }
    leave(&trap, true);
}

static void restore_handlers(void) {
    for (size_t i = 0; i < RKN_COUNT(signals); i++) sigaction(signals[i], &guard.earlier[i], NULL);
}

GUARD_LOCKLESS static void handle_signal(int signal, siginfo_t *info, void *context) {
    // With nothing blocked here, a jump has no mask to restore, which would cost a system call in every run.
    pthread_sigmask(SIG_SETMASK, &((const ucontext_t *)context)->uc_sigmask, NULL);
    bool is_poke = signal == GUARD_POKE_SIGNAL;
    if (!is_poke) trap_catch_unwinder();
    watchdog_stand_still_if_abandoned();
    if (is_poke && (!is_main_thread || guard.handling)) return;
    if (!is_poke && info->si_code <= 0 && info->si_pid != getpid()) {
        restore_handlers(); // Another process has sent it, and means it.
        raise(signal);
        return;
    }
    int error = errno;
    if (is_main_thread) guard.handling = true;
    if (is_poke)
        handle_poke(context);
    else if (signal == SIGSEGV && (uintptr_t)info->si_addr == cpu_instruction(context) &&
             fence_covers(cpu_instruction(context)))
        handle_fence(context);
    else
        handle_fault(signal, info, context);
    if (is_main_thread) guard.handling = false;
    errno = error;
}

static void note_exit(void) {
    if (!guard.armed || !in_run()) return;
    guard.depth = 0;
    watchdog_time_run(false);
    fence_lower();
    if (guard.desc.exiting) guard.desc.exiting();
}

static bool start_catching(void) {
    static bool registered;
    if (!registered) registered = atexit(note_exit) == 0;
    if (!stacks_create()) return rkn_fail("cannot make a stack for the game: %s", strerror(errno));
    if (!watchdog_start()) {
        int error = errno;
        stacks_destroy();
        return rkn_fail("cannot start the watchdog thread: %s", strerror(error));
    }
    trap_prepare();
    is_main_thread = true;
    struct sigaction action = {.sa_sigaction = handle_signal,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART};
    for (size_t i = 0; i < RKN_COUNT(signals); i++) sigaction(signals[i], &action, &guard.earlier[i]);
    return true;
}

static bool arm(const rkn_guard_desc *desc, size_t size) {
    RKN_READ_DESC(rkn_guard_desc, desc, size, .last_words = NULL);
    if (!guard.armed && !start_catching()) return false;
    guard.armed = true;
    guard.desc = *desc;
    fence_place(desc->game_begin, desc->game_end);
    watchdog_configure(desc);
    return true;
}

static void disarm(void) {
    if (!guard.armed) return;
    guard.armed = false;
    watchdog_stop();
    restore_handlers();
    stacks_destroy();
}

static bool end_run(bool sound) {
    guard.handling = false;
    if (--guard.depth > 0) return sound;
    watchdog_time_run(false);
    fence_lower();
    return sound;
}

static bool run_guarded(void (*run)(void *user), void *user, rkn_trap *trap, size_t size) {
    if (!guard.armed || !is_main_thread || (size_t)guard.depth == RKN_COUNT(guard.attempts)) {
        run(user);
        return true;
    }
    guard.attempts[guard.depth].locks_held = platform_locks_held();
    if (sigsetjmp(guard.attempts[guard.depth].way_back, 0) != 0) {
        stack_after_jump(guard.depth > 1);
        RKN_WRITE_OUT(trap, size, guard.trap);
        return end_run(false);
    }
    watchdog_time_run(true);
    if (guard.depth++ > 0)
        run(user);
    else
        stack_call(run, user);
    return end_run(true);
}

static bool run_watching(void (*run)(void *user), void *user, rkn_bytes watched, rkn_trap *trap,
                         size_t size) {
    if (guard.armed) watch_begin(watched);
    bool sound = run_guarded(run, user, trap, size);
    watch_end();
    return sound;
}

static void abandon(const rkn_trap *trap, size_t size) {
    RKN_READ_DESC(rkn_trap, trap, size, .kind = RKN_TRAP_NONE);
    if (!guard.armed) _exit(1);
    watchdog_abandon(trap);
}

const rkn_guard_api guard_table = {
    .arm = arm,
    .disarm = disarm,
    .run = run_guarded,
    .run_watching = run_watching,
    .abandon = abandon,
    .set_epitaph = watchdog_set_epitaph,
    .trap_name = trap_name,
    .origin = trap_origin,
};
