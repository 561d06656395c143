// The snapshot module: one shadow, and what is known of how the world has moved on from it.
#include "shadow.h"

#include <rekindle/loader.h>
#include <rekindle/log.h>
#include <rekindle/serial.h>

typedef struct {
    shadow copy;
    shadow set_aside; // The first outcome of a step that is being checked.
    patch_buffer patch;
    rkn_array(rkn_raw_block) raw_blocks;
    page_differ *differ;
    uint64_t revision;
    uint32_t build;
    rkn_snapshot_age age;
    bool announcing; // The world has been replaced by the snapshot itself.
    bool usable;     // The copy is a whole state, of this build or another.
} snapshot_state;

RKN_STATE(snapshot_state, snapshot);

static rkn_bytes made_patch(void) { return (rkn_bytes){snapshot->patch.items, snapshot->patch.count}; }

static bool take(rkn_bytes *patch) {
    bool changed = snapshot->copy.build != snapshot->build;
    snapshot->copy.build = snapshot->build;
    snapshot->usable =
        shadow_take(&snapshot->copy, snapshot->differ, &snapshot->patch, patch != NULL, &changed);
    snapshot->revision += changed || !snapshot->usable;
    snapshot->age = snapshot->usable ? RKN_SNAPSHOT_FRESH : RKN_SNAPSHOT_OUTDATED;
    if (patch) *patch = made_patch();
    return snapshot->usable;
}

static bool require_copy(void) { return snapshot->usable || rkn_fail("there is no snapshot of the world"); }

static bool whole(rkn_bytes *patch) {
    if (!require_copy() || !shadow_write_whole(&snapshot->copy, &snapshot->patch)) return false;
    *patch = made_patch();
    return true;
}

static bool apply(rkn_bytes patch) {
    snapshot->revision++;
    snapshot->age = RKN_SNAPSHOT_OUTDATED;
    snapshot->usable = shadow_apply(&snapshot->copy, patch);
    return snapshot->usable;
}

static bool is_of_this_build(void) {
    return snapshot->copy.build == snapshot->build && shadow_fits_world(&snapshot->copy);
}

static bool roll_back(void) {
    if (snapshot->age == RKN_SNAPSHOT_OUTDATED || !is_of_this_build())
        return rkn_fail("there is no snapshot of the start of the step");
    if (!shadow_copy_to_world(&snapshot->copy)) return false;
    snapshot->age = RKN_SNAPSHOT_FRESH;
    return true;
}

static bool list_raw_blocks(const shadow *copy) {
    snapshot->raw_blocks.count = 0;
    for (size_t index = 0; index < copy->blocks.count; index++) {
        const shadow_block *block = &copy->blocks.items[index];
        if (!block->type) continue;
        rkn_raw_block raw = {rkn_world_block_at(index)->name, block->type, block->bytes, block->count};
        if (!rkn_array_push(&snapshot->raw_blocks, raw)) return false;
    }
    return true;
}

static bool restore(void) {
    if (!require_copy()) return false;
    if (!is_of_this_build())
        return list_raw_blocks(&snapshot->copy) &&
               rkn_restore_world(snapshot->raw_blocks.items, snapshot->raw_blocks.count);
    if (!shadow_copy_to_world(&snapshot->copy)) return false;
    snapshot->age = RKN_SNAPSHOT_FRESH;
    snapshot->announcing = true;
    rkn_loop_world_replaced();
    snapshot->announcing = false;
    return true;
}

static rkn_snapshot_age age(void) { return snapshot->age; }
static uint64_t revision(void) { return snapshot->revision; }

static bool check_again(bool (*again)(void *user), void *user, rkn_buffer *difference) {
    bool changed = false;
    return shadow_take(&snapshot->set_aside, snapshot->differ, &snapshot->patch, false, &changed) &&
           restore() && again(user) && list_raw_blocks(&snapshot->set_aside) &&
           rkn_raw_difference(snapshot->raw_blocks.items, snapshot->raw_blocks.count, difference);
}

static bool world_is_blank(void) {
    const rkn_block *block;
    for (size_t index = 0; (block = rkn_world_block_at(index)); index++) {
        bool blank =
            block->flags & RKN_BLOCK_SINGLE ? bytes_are_zero(block->items, block->stride) : !block->count;
        if (!blank && !(block->flags & RKN_BLOCK_DEVELOPMENT)) return false;
    }
    return true;
}

static void blank_world(void) {
    shadow_copy_to_world(&(shadow){0});
    rkn_loop_world_replaced();
}

static void note_step(void) {
    snapshot->age = snapshot->age == RKN_SNAPSHOT_FRESH ? RKN_SNAPSHOT_STEPPED : RKN_SNAPSHOT_OUTDATED;
}

static void note_replacement(void) {
    if (!snapshot->announcing && !rkn_loop_in_step()) snapshot->age = RKN_SNAPSHOT_OUTDATED;
}

static void note_swap(void) {
    if (!rkn_loader_last_swap()->new_code) return;
    snapshot->build++;
    snapshot->revision++;
    snapshot->age = RKN_SNAPSHOT_OUTDATED;
}

static bool start(void) {
    snapshot->age = RKN_SNAPSHOT_OUTDATED;
    return true;
}

static void resume(void) { snapshot->differ = page_fastest_differ(); }

static void release(void) {
    shadow_free(&snapshot->copy);
    shadow_free(&snapshot->set_aside);
    rkn_array_free(&snapshot->patch);
    rkn_array_free(&snapshot->raw_blocks);
}

static const rkn_snapshot_api table = {
    .take = take,
    .whole = whole,
    .apply = apply,
    .roll_back = roll_back,
    .restore = restore,
    .age = age,
    .revision = revision,
    .follow = patch_follow,
    .check_again = check_again,
    .world_is_blank = world_is_blank,
    .blank_world = blank_world,
};

RKN_MODULE("snapshot", .state = &rkn_state, RKN_PROVIDES(RKN_TABLE(RKN_SNAPSHOT_INTERFACE, table)),
           RKN_HOOKS({RKN_PHASE_STEP_BEGIN, -10000, note_step},
                     {RKN_PHASE_WORLD_REPLACED, -1000, note_replacement},
                     {RKN_PHASE_AFTER_SWAP, -1000, note_swap}),
           .start = start, .resume = resume, .release = release);
