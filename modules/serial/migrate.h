// Putting an image into the running world, or into loose items.
#pragma once

#include "image.h"

// Where one block of the image is going.
typedef struct {
    rkn_type_ref *ref; // NULL if it is going nowhere.
    const rkn_type *type;
    uint8_t *items;
    size_t count;
    plan steps;
    bool same_layout;
} destination;

// Where the last pointer that had to be traced went, from which its neighbours in an array follow by sums.
typedef struct {
    const op *step;
    const image_block *block;
    route_array array;
    size_t old_first, new_first;
} shortcut;

typedef struct {
    pass run;
    image *state;
    destination *to; // One for each block of the image.
    memo recent;
    shortcut last;
} migration;

// migrate.c

typedef enum { FOR_RELOAD, FOR_LOAD, FOR_REWIND } migration_cause;

// On failure the world is as it was. `changes` may be NULL.
bool migrate_world(image *state, migration_cause cause, rkn_buffer *changes);
void adopt_block(rkn_block *block, rkn_type_ref *type);

// successors.c: gives each block of the image the running type that continues its own.
bool find_successors(migration *move);

// pointers.c: the `link` of a migration's pass.
void migrate_link(pass *run, op *step, const uint8_t *from, uint8_t *to);

// changes.c: appends what differs between the types, such as "game.player +stamina, hp int -> float".
void describe_changes(rkn_buffer *changes, const char *root, const rkn_type *from, const rkn_type *to);

// old.c: runs the game's `migrate`. `items` is the old struct, which must not be the world's own memory.
bool run_game_migrate(migration *move, const image_block *game, const uint8_t *items);
