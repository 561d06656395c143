// The snapshot: one shadow copy of the world's bytes, which serves rollback and history alike. Taking it
// copies only what has changed, and gives that change as a patch. Main thread only.
//
//     rkn_snapshot_take(NULL);
//     if (!risky_step()) rkn_snapshot_restore();
//
// Patches hold addresses and are not checked: they are for this process's memory, never for a file.
#pragma once

#include <rekindle/str.h>
#include <rekindle/world.h>

// How the world has moved on since it last equalled the snapshot.
typedef enum {
    RKN_SNAPSHOT_FRESH,
    RKN_SNAPSHOT_STEPPED,  // The snapshot is the start of the last step.
    RKN_SNAPSHOT_OUTDATED, // The world has been replaced, or no snapshot could be taken.
} rkn_snapshot_age;

// A few bytes of one block, followed through a run of patches.
typedef struct {
    const rkn_block *block;
    size_t offset, size; // At most 8 bytes.
    rkn_type_ref *type;  // Of the block's items at that time; NULL if it did not exist.
    size_t block_size;   // In bytes, at that time.
    uint8_t bytes[8];
} rkn_snapshot_probe;

typedef struct {
    bool (*take)(rkn_bytes *patch);
    bool (*whole)(rkn_bytes *patch);
    bool (*apply)(rkn_bytes patch);
    bool (*roll_back)(void);
    bool (*restore)(void);
    rkn_snapshot_age (*age)(void);
    uint64_t (*revision)(void);
    void (*follow)(rkn_bytes patch, rkn_snapshot_probe *probe);
    bool (*check_again)(bool (*again)(void *user), void *user, rkn_buffer *difference);
    bool (*world_is_blank)(void);
    void (*blank_world)(void);
} rkn_snapshot_api;

#define RKN_SNAPSHOT_INTERFACE "rkn.snapshot/1", "snapshot", 0, RKN_REQUIRED
RKN_INTERFACE(rkn_snapshot, RKN_SNAPSHOT_INTERFACE)

// Makes the snapshot equal the world. `patch`, if not NULL, gets what changed, valid until the next call.
RKN_INLINE bool rkn_snapshot_take(rkn_bytes *patch) { return rkn_snapshot_table()->take(patch); }

// A patch that gives the snapshot as it is, whatever it is applied to.
RKN_INLINE bool rkn_snapshot_whole(rkn_bytes *patch) { return rkn_snapshot_table()->whole(patch); }

// Changes the snapshot, not the world: first a whole patch, then those that followed it, in order.
RKN_INLINE bool rkn_snapshot_apply(rkn_bytes patch) { return rkn_snapshot_table()->apply(patch); }

// Makes the world equal the snapshot, migrating if that is of another build, and runs WORLD_REPLACED.
RKN_INLINE bool rkn_snapshot_restore(void) { return rkn_snapshot_table()->restore(); }

// The bare copy: it takes nothing from the heap and tells nobody. False if the snapshot is outdated.
RKN_INLINE bool rkn_snapshot_roll_back(void) { return rkn_snapshot_table()->roll_back(); }

RKN_INLINE rkn_snapshot_age rkn_snapshot_read_age(void) { return rkn_snapshot_table()->age(); }

// Rises whenever the snapshot or the build changes. While it stands, the next patch continues the last.
RKN_INLINE uint64_t rkn_snapshot_revision(void) { return rkn_snapshot_table()->revision(); }

// Brings the probe up to date with one patch.
RKN_INLINE void rkn_snapshot_follow(rkn_bytes patch, rkn_snapshot_probe *probe) {
    rkn_snapshot_table()->follow(patch, probe);
}

// Sets the world aside, restores the snapshot, calls `again`, and gives the first field in which the two
// outcomes differ, or no text. False if `again` was, or memory ran out.
RKN_INLINE bool rkn_snapshot_check_again(bool (*again)(void *user), void *user, rkn_buffer *difference) {
    return rkn_snapshot_table()->check_again(again, user, difference);
}

// A blank world is the one before `init`. Blanking runs WORLD_REPLACED.
RKN_INLINE bool rkn_world_is_blank(void) { return rkn_snapshot_table()->world_is_blank(); }
RKN_INLINE void rkn_world_blank(void) { rkn_snapshot_table()->blank_world(); }
