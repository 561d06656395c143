// Runs code that may crash or hang, on a stack of its own, and comes back to tell of it. This is the bare
// mechanism: it undoes nothing. The fault module builds rollback and reports on it. Main thread only.
//
//     rkn_trap trap;
//     if (!rkn_guard_run(call_the_game, state, &trap)) return rkn_fail("%s", rkn_trap_name(trap.kind));
#pragma once

#include <rekindle/base.h>

#define RKN_TRAP_FRAMES 32

typedef enum {
    RKN_TRAP_NONE,
    RKN_TRAP_NULL_READ,
    RKN_TRAP_NULL_WRITE,
    RKN_TRAP_BAD_READ,
    RKN_TRAP_BAD_WRITE,
    RKN_TRAP_BAD_POINTER, // The processor did not say which access it was.
    RKN_TRAP_BAD_CALL,
    RKN_TRAP_DIVISION,
    RKN_TRAP_ILLEGAL,
    RKN_TRAP_ASSERTION,
    RKN_TRAP_ABORT,
    RKN_TRAP_STACK_OVERFLOW,
    RKN_TRAP_STACK_SMASHED,
    RKN_TRAP_HEAP_DAMAGED, // Inside the C library's allocator.
    RKN_TRAP_OVERRUN,      // A write past the end of a block of the world.
    RKN_TRAP_HANG,
} rkn_trap_kind;

typedef struct {
    uint32_t kind; // rkn_trap_kind
    uint32_t frame_count;
    uintptr_t address;                 // What was read, written or called, where that is known.
    uintptr_t frames[RKN_TRAP_FRAMES]; // Innermost first. Each lies within the instruction that ran.
    char assertion[256];               // The text of a failed rkn_assert(), or "".
    char last_memory_operation[256];
} rkn_trap;

// The file that an address of code lies in.
typedef struct {
    const char *path;
    const char *symbol; // The exported function that holds the address, or NULL.
    uintptr_t offset;   // The address as the file has it, which is what addr2line takes.
} rkn_code_origin;

typedef struct {
    // The process cannot go on: the fault was outside any run, under a lock or in the allocator. This runs on
    // a rescue thread while the others stand still, for a few seconds at most; then the status is 1.
    void (*last_words)(const rkn_trap *trap);
    // Guarded code has called exit(), which is no fault.
    void (*exiting)(void);
    // Where the game's code is mapped. Only there can an endless loop be left safely.
    uintptr_t game_begin, game_end;
    float hang_seconds; // Of the processor's time, in one run. 0: never.
    uint32_t reserved;
} rkn_guard_desc;

typedef struct {
    bool (*arm)(const rkn_guard_desc *desc, size_t size);
    void (*disarm)(void);
    bool (*run)(void (*run)(void *user), void *user, rkn_trap *trap, size_t size);
    bool (*run_watching)(void (*run)(void *user), void *user, rkn_bytes watched, rkn_trap *trap, size_t size);
    void (*abandon)(const rkn_trap *trap, size_t size);
    void (*set_epitaph)(const char *text);
    const char *(*trap_name)(rkn_trap_kind kind);
    bool (*origin)(uintptr_t address, rkn_code_origin *origin, size_t size);
} rkn_guard_api;

#define RKN_GUARD_INTERFACE "rkn.guard/1", "host", 0, RKN_REQUIRED
RKN_INTERFACE(rkn_guard, RKN_GUARD_INTERFACE)

// Starts catching faults; calling it again changes the options.
RKN_INLINE bool rkn_guard_arm(const rkn_guard_desc *desc) {
    return rkn_guard_table()->arm(desc, sizeof *desc);
}
RKN_INLINE void rkn_guard_disarm(void) { rkn_guard_table()->disarm(); }

// False after a fault, which `trap` then describes. Runs nest. While disarmed, this is a plain call.
RKN_INLINE bool rkn_guard_run(void (*run)(void *user), void *user, rkn_trap *trap) {
    return rkn_guard_table()->run(run, user, trap, sizeof *trap);
}

// The same, but far slower, and a write to `watched` is an RKN_TRAP_OVERRUN where the processor can tell.
RKN_INLINE bool rkn_guard_run_watching(void (*run)(void *user), void *user, rkn_bytes watched,
                                       rkn_trap *trap) {
    return rkn_guard_table()->run_watching(run, user, watched, trap, sizeof *trap);
}

// Goes to `last_words` with this trap, and does not return.
RKN_INLINE void rkn_guard_abandon(const rkn_trap *trap) { rkn_guard_table()->abandon(trap, sizeof *trap); }

// In `last_words`: what to print if it crashes or runs out of time. The text is not copied.
RKN_INLINE void rkn_guard_set_epitaph(const char *text) { rkn_guard_table()->set_epitaph(text); }

// Such as "null pointer read".
RKN_INLINE const char *rkn_trap_name(uint32_t kind) {
    return rkn_guard_table()->trap_name((rkn_trap_kind)kind);
}

// Allocates nothing. False if no file is mapped there.
RKN_INLINE bool rkn_guard_origin(uintptr_t address, rkn_code_origin *origin) {
    return rkn_guard_table()->origin(address, origin, sizeof *origin);
}
