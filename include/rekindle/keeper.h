// What the loader asks of the serializer, so that state outlives code. Only the host calls it.
#pragma once

#include <rekindle/loader.h>
#include <rekindle/world.h>

typedef struct {
    // Reads the schema of a build that is about to run, into code->schema. The loader calls it for games and
    // for reloaded modules; others are read when first needed. Any thread, one call at a time.
    // Returns why it cannot, or NULL: so nothing is refused while there is no serializer.
    const char *(*describe)(rkn_loaded *code);

    // Frees the schema of a build that was refused.
    void (*forget)(rkn_loaded *code);

    // Whether the new build can adopt the old one's private state as it lies.
    bool (*same_state)(const rkn_loaded *old_code, const rkn_loaded *new_code);

    // Moves the world from one build's types and addresses to the other's, and appends what changed, such as
    // "game.player +stamina". The new build is linked and counts as running. On failure the world is as it
    // was.
    bool (*migrate)(const rkn_loaded *old_code, const rkn_loaded *new_code, rkn_buffer *changes);

    // A module asks for a block that exists with another `type`. If a save brought that block while nothing
    // running had its type, this migrates it; otherwise it does nothing.
    void (*adopt)(rkn_block *block, rkn_type_ref *type);
} rkn_keeper_api;

#define RKN_KEEPER_INTERFACE "rkn.keeper/1", "serial", 0, RKN_OPTIONAL
RKN_INTERFACE(rkn_keeper, RKN_KEEPER_INTERFACE)
