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
    size_t listed; // How many of its items are leaving it with their lists.
} destination;

// Where the last pointer that had to be traced went, from which its neighbours in an array follow by sums.
typedef struct {
    const op *step;
    const image_block *block;
    route_array array;
    size_t old_first, new_first;
} shortcut;

typedef struct retyped_list retyped_list;

typedef struct {
    pass run;
    image *state;
    destination *to; // One for each block of the image.
    memo recent;
    shortcut last;
    retyped_list **lists_end; // NULL unless the world's blocks are being filled.
} migration;

static inline plan_source source_of(const migration *move) {
    return move->state->saved ? FROM_SAVE : FROM_MEMORY;
}

// migrate.c

typedef enum { FOR_RELOAD, FOR_LOAD, FOR_REWIND } migration_cause;

// On failure the world is as it was. `changes` may be NULL.
bool migrate_world(image *state, migration_cause cause, rkn_buffer *changes);
void adopt_block(rkn_block *block, rkn_type_ref *type);

// Fills `to` from the items that begin at `first`. `zero` is an old item that is all zero; what it becomes
// need not be.
void convert_items(migration *move, const image_block *from, size_t first, const uint8_t *zero,
                   const destination *to);

// successors.c

// Gives each block of the image the running type that continues its own.
bool find_successors(migration *move);

// NULL unless the running build of that module names the type to the engine.
rkn_type_ref *running_ref_of(const char *module, const rkn_type *type);

// lists.c

// For an OP_ITEMS: true if the list's items have to move to another block, which refill_lists() does.
bool defer_list(migration *move, const op *step, const uint8_t *from, uint8_t *to);
void refill_lists(migration *move, const retyped_list *lists, const uint8_t *zero);

// pointers.c: the `link` of a migration's pass.
void migrate_link(pass *run, op *step, const uint8_t *from, uint8_t *to);

// changes.c: appends what differs between the types, such as "game.player +stamina, hp int -> float".
void describe_changes(rkn_buffer *changes, const char *root, const rkn_type *from, const rkn_type *to);

// old.c: runs the game's `migrate`. `items` is the old struct, which must not be the world's own memory.
bool run_game_migrate(migration *move, const image_block *game, const uint8_t *items);
