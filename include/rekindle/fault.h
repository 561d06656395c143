// Faults. A crash or an endless loop in a step or in `draw` rolls the world back to the start of that step,
// holds the loop under the reason "fault", and is reported; the next good build resumes from there.
// This is for tools that show the report. Main thread only.
//
//     const rkn_fault *fault = rkn_fault_last();
//     if (rkn_fault_waiting()) show(fault->message, fault->where.file, fault->where.line);
#pragma once

#include <rekindle/guard.h>
#include <rekindle/loop.h>

// Texts last until exit, and are "" where they are not known.
typedef struct {
    const char *module; // "game", "draw", "libc.so.6" ...
    const char *function;
    const char *file;   // As the compiler recorded it.
    const char *folder; // Where the compiler ran, which a relative `file` starts from.
    uintptr_t offset;   // In the module's file.
    uint32_t line;
    uint32_t in_game; // Not zero if this is the game's own code.
} rkn_fault_frame;

typedef struct {
    const char *message; // One line: "src/enemy.c:88: null pointer read in chase(), tick 4211."
    const char *report;  // All of it, as it was logged.
    const char *scene;
    const char *last_memory_operation;
    const char *replay;            // The path of a replay that reproduces it, or "".
    rkn_fault_frame where;         // The innermost frame of the game, or else the innermost of all.
    const rkn_fault_frame *frames; // Innermost first.
    uint32_t frame_count;
    uint32_t kind;   // rkn_trap_kind
    uint32_t phase;  // rkn_phase
    uint32_t number; // 1 for the first fault of this run.
    uint64_t frame, step, tick;
} rkn_fault;

typedef struct {
    const rkn_fault *(*last)(void);
    bool (*waiting)(void);
    void (*dismiss)(void);
    void (*set_scene)(const char *name);
} rkn_fault_api;

#define RKN_FAULT_INTERFACE "rkn.fault/1", "fault", 0, RKN_OPTIONAL
RKN_INTERFACE(rkn_fault, RKN_FAULT_INTERFACE)

// NULL if there has been none. Valid until the next.
RKN_INLINE const rkn_fault *rkn_fault_last(void) { return rkn_fault_table()->last(); }

// Whether the last fault still holds the loop.
RKN_INLINE bool rkn_fault_waiting(void) { return rkn_fault_table()->waiting(); }

// Lets the loop go on without a new build, with live input. A `draw` that faulted is called again too.
RKN_INLINE void rkn_fault_dismiss(void) { rkn_fault_table()->dismiss(); }

// The scene that reports name; NULL for none. Call it on a switch and on WORLD_REPLACED. The name is copied.
RKN_INLINE void rkn_fault_set_scene(const char *name) { rkn_fault_table()->set_scene(name); }
