// The main loop, for modules: its phases, how the program was launched, and control over stepping.
// Main thread only, unless noted.
//
//     FRAME_BEGIN
//     up to 4 steps:  BEFORE_STEP  [ STEP_BEGIN  UI  TICK...  STEP_END ]  AFTER_STEP
//     DRAW  FRAME_END
//
// What is in brackets is the step proper: it alone changes the world, from the world and the journal alone.
// A blank world's first step runs INIT in place of UI and TICK, and does not count towards --ticks.
#pragma once

#include <rekindle/base.h>

typedef enum {
    RKN_PHASE_FRAME_BEGIN,
    RKN_PHASE_BEFORE_STEP,
    RKN_PHASE_STEP_BEGIN,
    RKN_PHASE_INIT,
    RKN_PHASE_UI,
    RKN_PHASE_TICK,
    RKN_PHASE_STEP_END,
    RKN_PHASE_AFTER_STEP, // Not after a fault.
    RKN_PHASE_DRAW,
    RKN_PHASE_FRAME_END,

    RKN_PHASE_READY,          // Once, before the first step: the game is loaded and its modules run.
    RKN_PHASE_BEFORE_SWAP,    // New code is about to replace old; the world is still the old code's.
    RKN_PHASE_AFTER_SWAP,     // It did, or was refused: see rkn_loader_last_swap().
    RKN_PHASE_WORLD_REPLACED, // By a load, rollback, rewind, restart or migration: rebuild caches.
    RKN_PHASE_CONFIG_CHANGED,
    RKN_PHASE_EXIT, // Once, before any module stops.
} rkn_phase;

// A phase runs its hooks by `order`, then by module name. The game's callback has order 0.
typedef struct {
    uint32_t phase; // rkn_phase
    int32_t order;
    void (*run)(void);
} rkn_hook;

// Paths are absolute. An option that was not given is NULL, zero or false.
typedef struct {
    const char *command;     // "run", "dev", "view", "pack" ...
    const char *target;      // The module file, project folder, source file or viewed file.
    const char *project;     // The folder of the game, where its config and assets are by default.
    const char *game_id;     // game.name in lower case with dashes.
    const char *program;     // This executable.
    const char *modules;     // The engine's modules.
    const char *include;     // The engine's headers.
    const char *resources;   // The engine's own assets.
    const char *user_data;   // This game's folder for saves and reports. It may not exist yet.
    const char *user_config; // This game's folder for the user's settings. It may not exist yet.
    const char *user_cache;  // The engine's folder for builds. It may not exist yet.
    const char *screenshot, *load, *save, *record, *replay;
    const char *output;          // -o
    const char *const *switches; // Those that were given, such as "--archive"; ends with NULL.
    uint64_t ticks;
    bool has_ticks;
    bool headless;
    bool hash;
    bool packed; // No development modules, no watching.
    uint32_t reserved;
} rkn_launch;

// Runs run(user) so that a fault comes back as false, with the world as it was. `phase` is
// RKN_PHASE_STEP_BEGIN for a whole step, and RKN_PHASE_DRAW for one hook or the game's callback.
typedef bool rkn_guard_fn(rkn_phase phase, void (*run)(void *user), void *user);

// Told of each hook and game callback after it has run.
typedef void rkn_observer_fn(const char *module, rkn_phase phase, uint64_t begin_ns, uint64_t end_ns);

typedef struct {
    const rkn_launch *(*launch)(void);
    uint64_t (*frame)(void);
    rkn_phase (*phase)(void);
    bool (*in_step)(void);
    bool (*rerunning)(void);
    void *(*game_state)(void);
    void (*exit)(int status);
    void (*hold)(const char *reason, bool held);
    bool (*held)(const char *reason);
    void (*request_step)(void);
    bool (*rerun_step)(rkn_bytes journal);
    void (*restart)(void);
    void (*world_replaced)(void);
    void (*set_pace)(float frames_per_second);
    void (*set_flat_out)(bool flat_out);
    bool (*flat_out)(void);
    void (*wake)(void);
    void (*set_guard)(rkn_guard_fn *guard);
    void (*set_observer)(rkn_observer_fn *observer);
    void (*wind_up)(void);
} rkn_loop_api;

#define RKN_LOOP_INTERFACE "rkn.loop/1", "host", 0, RKN_REQUIRED
RKN_INTERFACE(rkn_loop, RKN_LOOP_INTERFACE)

// Any thread.
RKN_INLINE const rkn_launch *rkn_loop_launch(void) { return rkn_loop_table()->launch(); }
RKN_INLINE uint64_t rkn_loop_frame(void) { return rkn_loop_table()->frame(); }

RKN_INLINE rkn_phase rkn_loop_phase(void) { return rkn_loop_table()->phase(); }
RKN_INLINE bool rkn_loop_in_step(void) { return rkn_loop_table()->in_step(); }

// True inside rkn_loop_rerun_step(): make no sound and write no file.
RKN_INLINE bool rkn_loop_rerunning(void) { return rkn_loop_table()->rerunning(); }

// The game's struct, which is the block named "game"; NULL until there is a game.
RKN_INLINE void *rkn_loop_game_state(void) { return rkn_loop_table()->game_state(); }

// No further step runs, and the program ends after this frame. The highest status given wins.
RKN_INLINE void rkn_loop_exit(int status) { rkn_loop_table()->exit(status); }

// Frames go on, but no step runs, while any reason is held. A hold in BEFORE_STEP cancels that step.
RKN_INLINE void rkn_loop_hold(const char *reason, bool held) { rkn_loop_table()->hold(reason, held); }

// With NULL: for any reason.
RKN_INLINE bool rkn_loop_held(const char *reason) { return rkn_loop_table()->held(reason); }

// Lets one ordinary step run although the loop is held.
RKN_INLINE void rkn_loop_request_step(void) { rkn_loop_table()->request_step(); }

// Runs one step now from a recorded journal, without BEFORE_STEP and AFTER_STEP. False after a fault.
RKN_INLINE bool rkn_loop_rerun_step(rkn_bytes journal) { return rkn_loop_table()->rerun_step(journal); }

// Blanks the world before the next frame, so that `init` runs again.
RKN_INLINE void rkn_loop_restart(void) { rkn_loop_table()->restart(); }

// Runs the WORLD_REPLACED phase. Whoever overwrites the world calls it.
RKN_INLINE void rkn_loop_world_replaced(void) { rkn_loop_table()->world_replaced(); }

// The loop sleeps rather than exceed this rate; 0 lifts the limit.
RKN_INLINE void rkn_loop_set_pace(float frames_per_second) { rkn_loop_table()->set_pace(frames_per_second); }

// One step a frame, no sleep, a fraction of 1. --ticks turns it on.
RKN_INLINE void rkn_loop_set_flat_out(bool flat_out) { rkn_loop_table()->set_flat_out(flat_out); }
RKN_INLINE bool rkn_loop_flat_out(void) { return rkn_loop_table()->flat_out(); }

// Cuts the sleep between frames short. Any thread.
RKN_INLINE void rkn_loop_wake(void) { rkn_loop_table()->wake(); }

// Set these in `resume`, and to NULL in `suspend`.
RKN_INLINE void rkn_loop_set_guard(rkn_guard_fn *guard) { rkn_loop_table()->set_guard(guard); }
RKN_INLINE void rkn_loop_set_observer(rkn_observer_fn *observer) { rkn_loop_table()->set_observer(observer); }

// For the guard, when the game has called exit(): ends the step there, and does what a clean exit would.
RKN_INLINE void rkn_loop_wind_up(void) { rkn_loop_table()->wind_up(); }
