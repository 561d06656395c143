// What the files of the guard share. Signals belong to the whole process, so all of it is static state.
#pragma once

#include <rekindle/guard.h>

#include <signal.h>
#include <stdatomic.h>

#ifndef __has_feature
#define __has_feature(feature) 0
#endif
#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer)
#define GUARD_UNDER_ASAN
#endif

// For what a handler runs on its way to a call that does not return. AddressSanitizer would tidy the stacks
// before each such call, which takes locks that the faulting code may hold.
#define GUARD_LOCKLESS __attribute__((no_sanitize("address")))

// Debuggers pass SIGVTALRM on in silence. ThreadSanitizer would hold it back until the endless loop ends.
#if defined(__SANITIZE_THREAD__) || __has_feature(thread_sanitizer)
#define GUARD_POKE_SIGNAL SIGSYS
#else
#define GUARD_POKE_SIGNAL SIGVTALRM
#endif

// cpu.c: all that depends on the processor. A `context` is a signal handler's third argument.

void cpu_call_on_stack(void *user, void (*run)(void *user), void *stack_top);
uintptr_t cpu_instruction(const void *context);
bool cpu_tells_access(const void *context, bool *is_write);
bool cpu_is_returning(const void *context);
// After a call to a bad address: makes the context the caller's again. False if there is no caller.
bool cpu_undo_call(void *context);
// Asks for a SIGTRAP after the next instruction. False where that cannot be done.
bool cpu_single_step(void *context, bool on);

// stack.c: the stack that guarded code runs on, and the one for signal handlers.

bool stacks_create(void);
void stacks_destroy(void);
void stack_call(void (*run)(void *user), void *user);
// Tidies up after a jump out of stack_call(), or, if `nested`, only out of some of its frames.
void stack_after_jump(bool nested);
// What a bad access at this address says about the stack, or RKN_TRAP_NONE.
rkn_trap_kind stack_judge(uintptr_t address);

// trap.c: from a signal to a description.

void trap_prepare(void);
void trap_classify(int signal, const siginfo_t *info, void *context, rkn_trap *trap);
void trap_backtrace(const void *context, rkn_trap *trap);
// Refines the kind by the C library's functions in the backtrace. True if the allocator is among them.
bool trap_read_frames(rkn_trap *trap);
// To be called first by the fault handler: it does not return if trap_backtrace() itself has crashed.
void trap_catch_unwinder(void);
const char *trap_name(rkn_trap_kind kind);
bool trap_origin(uintptr_t address, rkn_code_origin *origin, size_t size);

// watchdog.c: the thread that times runs, and speaks the last words.

typedef enum { RUN_ON_TIME, RUN_LATE, RUN_HOPELESS } run_lateness;

bool watchdog_start(void);
void watchdog_stop(void);
void watchdog_configure(const rkn_guard_desc *desc);
void watchdog_time_run(bool running);
run_lateness watchdog_lateness(void);
// The engine, not the game, has been slow: the game's allowance starts again.
void watchdog_forgive(void);
_Noreturn void watchdog_abandon(const rkn_trap *trap);
// In a signal handler: never returns once the process has been abandoned.
void watchdog_stand_still_if_abandoned(void);
void watchdog_set_epitaph(const char *text);
bool watchdog_sees_debugger(void);

// pages.c: traps made of page protection.

// The fence takes the right to execute from the game's code, so that the next return to it faults.
void fence_place(uintptr_t begin, uintptr_t end);
void fence_raise(void);
void fence_lower(void);
bool fence_covers(uintptr_t address);

typedef enum { WATCH_UNRELATED, WATCH_GO_ON, WATCH_HIT } watch_verdict;

void watch_begin(rkn_bytes watched);
void watch_end(void);
watch_verdict watch_judge(int signal, const siginfo_t *info, void *context, rkn_trap *trap);
