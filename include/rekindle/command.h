// A subcommand of the program. `rekindle pack` starts the module file command-pack.so and what it imports,
// with no window, and calls `run`. Its arguments are in rkn_loop_launch().
#pragma once

#include <rekindle/module.h>

typedef struct {
    int (*run)(void); // Returns the exit status, having logged any failure.
} rkn_command_api;

#define RKN_COMMAND_INTERFACE "rkn.command/1", "command", 0, RKN_OPTIONAL
RKN_INTERFACE(rkn_command, RKN_COMMAND_INTERFACE)
