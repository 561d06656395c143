// How to be a subcommand of the program. `rekindle count` starts command-count.so, among the engine's
// modules, and what it imports, with no window; then it calls `run`. Its arguments are in rkn_loop_launch().
//
//     RKN_COMMAND("count", .target = "FILE", .summary = "Count a save's blocks", .run = run,
//                 RKN_SWITCHES({"--all", "Also those that are blank"}));
#pragma once

#include <rekindle/module.h>

typedef struct {
    const char *name, *summary;
} rkn_switch;

typedef struct {
    size_t size;
    const char *target; // What --help calls its argument: "PATH", or "[PATH]" if optional. NULL: it has none.
    const char *output; // The same for -o, which it then requires.
    const char *summary;
    const rkn_switch *switches; // Ends with a null name.
    bool (*run)(void);          // On failure the error is logged, and the exit status is 1.
} rkn_command;

#define RKN_SWITCHES(...)              \
    .switches = (const rkn_switch[]) { \
        __VA_ARGS__, { .name = NULL }  \
    }

#define RKN_COMMAND(name, ...)                                                               \
    static const rkn_command rkn_command_entry = {.size = sizeof(rkn_command), __VA_ARGS__}; \
    RKN_MODULE("command-" name, .command = &rkn_command_entry)

RKN_INLINE bool rkn_command_has_switch(const char *name) {
    const char *const *given = rkn_loop_launch()->switches;
    while (*given && __builtin_strcmp(*given, name) != 0) given++;
    return *given != NULL;
}
