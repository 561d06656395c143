// How to be a module: a shared object that exports one constant struct. It imports what it calls.
//
//     RKN_STATE(weather_state, weather); // weather_state *weather: zeroed at first, kept across reloads.
//
//     RKN_MODULE("weather", .state = &rkn_state, RKN_PROVIDES(RKN_TABLE(WEATHER_INTERFACE, table)),
//                RKN_HOOKS({RKN_PHASE_TICK, 100, blow}), .start = start);
//
// Its life: start, resume, (suspend, resume)..., suspend, stop, release. Each callback is optional.
// Whenever an engine module is swapped, all are suspended and then resumed, perhaps as new code over the old
// state. If the layout of a module's state has changed, it and its consumers are restarted instead; their
// blocks of the world stay. Replaced code stays mapped, so an old pointer into it is stale but safe.
#pragma once

#include <rekindle/config.h>
#include <rekindle/loop.h>

#define RKN_ABI 1

// A module's private state, outside the world: caches, threads, devices.
typedef struct {
    rkn_type_ref *type;
    void *pointer; // The address of the variable that the host points at it.
} rkn_module_state;

#define RKN_STATE(type, variable)            \
    __typeof__(type) *variable;              \
    RKN_TYPE_ANCHOR(rkn_state_anchor, type); \
    static const rkn_module_state rkn_state = {&rkn_state_anchor.rkn_anchor, (void *)&(variable)}

typedef struct {
    uint32_t abi, size;
    const char *name;
    rkn_identity *self;
    const rkn_link *imports, *imports_end;
    const void *game;    // An rkn_game, in a game's module only.
    const void *command; // An rkn_command, in a command's module only.

    const rkn_link *provides;    // Ends with a null id.
    const rkn_hook *hooks;       // Ends with a null function.
    const rkn_setting *settings; // Ends with a null key.
    const char *optional;        // Modules that it calls but can do without, comma-separated.
    const rkn_module_state *state;

    bool (*start)(void);   // Its imports run already. On failure: rkn_fail(), and `release` follows.
    void (*resume)(void);  // Start threads, and hand this code's callbacks to other modules.
    void (*suspend)(void); // Join threads.
    void (*stop)(void);    // Give back what it holds of other modules, and call them no more.
    void (*release)(void); // Free its own memory. Only the host's tables still answer.

    // Before `resume`, for a module such as "render": what it held there is gone.
    void (*provider_replaced)(const char *module);

    // The world holds handles into its private state, so it can only be reloaded as it lies.
    uint32_t cannot_restart;
    uint32_t reserved;
} rkn_module;

#define RKN_TABLE(interface, table) \
    { interface, sizeof(table), &(table) }
#define RKN_PROVIDES(...)            \
    .provides = (const rkn_link[]) { \
        __VA_ARGS__, { .id = NULL }  \
    }
#define RKN_HOOKS(...)               \
    .hooks = (const rkn_hook[]) {    \
        __VA_ARGS__, { .run = NULL } \
    }

// The linker marks both ends of the import records.
RKN_EXTERN __attribute__((weak, visibility("hidden")))
rkn_link rkn_imports_begin_[] __asm__("__start_rkn_imports");
RKN_EXTERN __attribute__((weak, visibility("hidden")))
rkn_link rkn_imports_end_[] __asm__("__stop_rkn_imports");

// clang-format off
#define RKN_MODULE(module_name, ...)                                                               \
    rkn_identity rkn_self;                                                                         \
    _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wmissing-field-initializers\"") \
    RKN_EXTERN __attribute__((visibility("default"))) const rkn_module rkn_module_entry;           \
    const rkn_module rkn_module_entry = {                                                          \
        .abi = RKN_ABI, .size = sizeof(rkn_module), .name = (module_name), .self = &rkn_self,      \
        .imports = rkn_imports_begin_, .imports_end = rkn_imports_end_, __VA_ARGS__};              \
    _Pragma("GCC diagnostic pop")                                                                  \
    struct rkn_takes_a_semicolon
// clang-format on
