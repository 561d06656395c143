// How to be a game: one struct that holds its state, and callbacks that are all optional.
//
//     RKN_GAME(game, .init = init, .tick = tick, .draw = draw);
//
// The state starts zeroed. It survives reloads, migrating by field name, and is what a save holds.
#pragma once

#include <rekindle/module.h>

typedef struct rkn_old rkn_old; // The state as an earlier version had it; see migrate.h.

// The fields of RKN_GAME, typed for the game's own struct.
#define RKN_GAME_FIELDS_(type)                                                                      \
    size_t size;                                                                                    \
    rkn_type_ref *state;                                                                            \
    void (*init)(type *);                        /* Once, not on a reload. */                       \
    void (*ui)(type *, float dt);                /* Each step, paused or not, before its ticks. */  \
    void (*tick)(type *, float dt);              /* 60 times in each second of world time. */       \
    void (*draw)(const type *);                  /* Each frame. It changes nothing. */              \
    uint64_t version;                            /* Raise it when old state needs `migrate`. */     \
    void (*migrate)(type *, const rkn_old *old); /* After fields have been carried over by name. */ \
    const rkn_setting *settings;                 /* RKN_SETTINGS(...): the game's own keys in the config. */

typedef struct {
    RKN_GAME_FIELDS_(void)
} rkn_game;

// clang-format off
#define RKN_GAME(type, ...)                                                                        \
    RKN_NAMED_(__VA_ARGS__);                                                                       \
    RKN_TYPE_ANCHOR(rkn_game_anchor, type);                                                        \
    _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wmissing-field-initializers\"") \
    static const struct { RKN_GAME_FIELDS_(type) } rkn_game_entry = {                              \
        .size = sizeof(rkn_game), .state = &rkn_game_anchor.rkn_anchor, __VA_ARGS__}; \
    _Pragma("GCC diagnostic pop")                                                                  \
    RKN_MODULE("game", .game = &rkn_game_entry)
// clang-format on
