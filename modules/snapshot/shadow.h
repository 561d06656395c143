// The shadow: a copy of every block of the world, and the patches that bring it from one state to the next.
//
// A patch is a patch_header and then, for each block that has changed, a block_header and its pages.
#pragma once

#include "page.h"

#include <rekindle/snapshot.h>

typedef struct {
    void *memory;
    uint8_t *bytes; // Aligned to a line, in whole pages, and zero past the block's size.
    size_t capacity;
    size_t count, stride;
    rkn_type_ref *type;
} shadow_block;

typedef struct {
    rkn_array(shadow_block) blocks; // By the index of the world's block.
    uint32_t build;                 // Which build's types and addresses it has.
} shadow;

// Where a patch is made. It only grows, so that a steady step allocates nothing.
typedef rkn_array(uint8_t) patch_buffer;

// Makes the shadow equal the world, and the patch what changed. Unless `keep`, the patch is only workspace.
bool shadow_take(shadow *copy, page_differ *differ, patch_buffer *patch, bool keep, bool *changed);
bool shadow_write_whole(const shadow *copy, patch_buffer *patch);
bool shadow_apply(shadow *copy, rkn_bytes patch);

// Whether the world's blocks have the types that the shadow's have.
bool shadow_fits_world(const shadow *copy);
bool shadow_copy_to_world(const shadow *copy);
void shadow_free(shadow *copy);

void patch_follow(rkn_bytes patch, rkn_snapshot_probe *probe);
