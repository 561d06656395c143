// The world's blocks. The host keeps their memory; what their bytes mean is the serializer's business.
#include "host.h"

#include "memory/memory.h"
#include "platform/platform.h"

#include <rekindle/keeper.h>

#include <string.h>

// After a single block, out to the page that faults, so that an overrun shows. It is read several times in
// each frame, so that page comes as soon as the processor allows.
enum { CANARY = 0xa5, MIN_CANARY_BYTES = 256, CHECKED_CANARY_BYTES = 64, MAX_BLOCKS = 4096 };

// Columns are walked side by side. If all began on a page, the processor would take a write to one for a
// write to the others, as it compares only the low bits of addresses at first.
enum { INSETS = 16, INSET_BYTES = 256 };

typedef struct {
    rkn_block block;
    region space;
    size_t inset; // Of the items in `space`.
    size_t max_bytes;
    size_t dirty;  // Bytes from here on have never been written.
    size_t sealed; // This many at the end of what is committed fault all the same.
} world_block;

static rkn_array(world_block *) blocks, singles;
static rkn_map index_by_name;

static size_t used_bytes(const world_block *self) { return self->block.count * self->block.stride; }

static size_t canary_bytes(const world_block *self) {
    size_t slack = self->space.committed - self->sealed - used_bytes(self);
    return self->block.flags & RKN_BLOCK_SINGLE ? slack : 0;
}

static void lay_canary(world_block *self) {
    if (canary_bytes(self) == 0) return;
    memset(self->space.base + used_bytes(self), CANARY, canary_bytes(self));
    self->dirty = self->space.committed;
}

static void seal(world_block *self) {
    size_t page = platform_page_size(), open = (used_bytes(self) + MIN_CANARY_BYTES + page - 1) / page * page;
    if (open >= self->space.committed) return;
    self->sealed = self->space.committed - open;
    rkn_os_decommit(self->space.base + open, self->sealed);
}

static bool unseal(world_block *self) {
    if (self->sealed && !rkn_os_commit(self->space.base + self->space.committed - self->sealed, self->sealed))
        return false;
    self->sealed = 0;
    return true;
}

static bool make_room(world_block *self, size_t count, size_t stride) {
    size_t bytes;
    if (__builtin_mul_overflow(count, stride, &bytes)) bytes = SIZE_MAX;
    if (bytes > self->max_bytes)
        (void)rkn_fail("out of memory: it reserved %zu bytes and needs %zu", self->max_bytes, bytes);
    else if (region_commit(&self->space, bytes ? self->inset + bytes : 0))
        return true;
    return rkn_fail("the world's block \"%s\" cannot hold %zu items: %s", self->block.name, count,
                    rkn_error());
}

static void set_count(world_block *self, size_t count, bool zero_new_items) {
    size_t from = used_bytes(self), to = count * self->block.stride;
    size_t stale_end = to < self->dirty ? to : self->dirty;
    if (zero_new_items && stale_end > from)
        memset(self->space.base + self->inset + from, 0, stale_end - from);
    if (to > self->dirty) self->dirty = to;
    self->block.count = count;
}

static bool change_count(rkn_block *block, size_t count, bool zero_new_items) {
    if (count == block->count) return true;
    if (block->flags & RKN_BLOCK_SINGLE)
        return rkn_fail("the world's block \"%s\" always has one item", block->name);
    if (!make_room((world_block *)block, count, block->stride)) return false;
    set_count((world_block *)block, count, zero_new_items);
    return true;
}

static bool resize(rkn_block *block, size_t count) { return change_count(block, count, true); }
static bool resize_to_fill(rkn_block *block, size_t count) { return change_count(block, count, false); }

static bool retype(rkn_block *block, rkn_type_ref *type, size_t count) {
    world_block *self = (world_block *)block;
    bool single = block->flags & RKN_BLOCK_SINGLE;
    if (single) count = 1;
    if (!unseal(self) || !make_room(self, count, type->size)) {
        if (single && !self->sealed) seal(self);
        return false;
    }
    if (single) region_trim(&self->space, type->size);
    block->type = type;
    block->stride = type->size;
    block->count = 0;
    set_count(self, count, true);
    if (single) seal(self);
    lay_canary(self);
    return true;
}

static rkn_block *find(const char *name) {
    const uint64_t *index = rkn_map_find(&index_by_name, (uintptr_t)rkn_intern(name));
    return index ? &blocks.items[*index]->block : NULL;
}

static rkn_block *make_block(const rkn_block_desc *desc) {
    world_block *self = rkn_alloc(sizeof *self);
    if (!self) return NULL;
    rkn_block *block = &self->block;
    *block =
        (rkn_block){.name = rkn_intern(desc->name), .flags = desc->flags, .index = (uint32_t)blocks.count};
    self->inset = desc->flags & RKN_BLOCK_SINGLE ? 0 : blocks.count % INSETS * INSET_BYTES;
    self->max_bytes = desc->max_bytes;
    size_t space = desc->max_bytes < SIZE_MAX - self->inset ? self->inset + desc->max_bytes : SIZE_MAX;
    if (region_reserve(&self->space, rkn_memory_tag("world"), space) && retype(block, desc->type, 0) &&
        rkn_array_reserve(&blocks, blocks.count + 1) && rkn_array_reserve(&singles, singles.count + 1) &&
        rkn_map_put(&index_by_name, (uintptr_t)block->name, block->index)) {
        block->items = self->space.base + self->inset;
        blocks.items[blocks.count++] = self;
        if (block->flags & RKN_BLOCK_SINGLE) singles.items[singles.count++] = self;
        return block;
    }
    region_release(&self->space);
    rkn_free(self);
    return NULL;
}

static rkn_block *find_or_make(const rkn_block_desc *desc, size_t size) {
    RKN_READ_DESC(rkn_block_desc, desc, size, RKN_BLOCK_DEFAULTS);
    if (!desc->name || !desc->type) {
        rkn_fail("a block of the world needs a .name and a .type");
        return NULL;
    }
    rkn_block *block = find(desc->name);
    if (!block && blocks.count < MAX_BLOCKS) return make_block(desc);
    if (block && block->type != desc->type) rkn_keeper_table()->adopt(block, desc->type);
    if (block && block->stride == desc->type->size) return block;
    if (block)
        rkn_fail("the world's block \"%s\" holds %s of %zu bytes, not %s of %u", block->name,
                 block->type->name, block->stride, desc->type->name, desc->type->size);
    else
        rkn_fail("the world has %d blocks, and no room for \"%s\"", MAX_BLOCKS, desc->name);
    return NULL;
}

static rkn_block *block_at(size_t index) { return index < blocks.count ? &blocks.items[index]->block : NULL; }

static rkn_block *block_holding(const void *address) {
    rkn_array_each (each, &blocks)
        if ((uintptr_t)address - (uintptr_t)(*each)->block.items <= (*each)->space.reserved - (*each)->inset)
            return &(*each)->block;
    return NULL;
}

static rkn_bytes canary_of(const rkn_block *block) {
    const world_block *self = (const world_block *)block;
    return (rkn_bytes){self->space.base + used_bytes(self), canary_bytes(self)};
}

// The rest is compared with itself a cache line earlier, which is quicker than a byte earlier.
static bool is_intact(const uint8_t *canary, size_t size) {
    size_t head = size < CHECKED_CANARY_BYTES ? size : CHECKED_CANARY_BYTES;
    return size == 0 || (canary[0] == CANARY && memcmp(canary, canary + 1, head - 1) == 0 &&
                         (size == head || memcmp(canary, canary + head, size - head) == 0));
}

static const rkn_block *find_overrun(void) {
    const void *game = rkn_loop_game_state();
    bool is_drawing = rkn_loop_phase() == RKN_PHASE_DRAW;
    rkn_array_each (each, &singles) {
        world_block *self = *each;
        // The game's struct is checked to the end of its page. The engine's blocks are checked near their
        // end, and not after each of the hooks that draw, which leave the world alone.
        if (is_drawing && self->block.items != game) continue;
        size_t size = canary_bytes(self);
        if (size > CHECKED_CANARY_BYTES && self->block.items != game) size = CHECKED_CANARY_BYTES;
        const uint8_t *canary = self->space.base + used_bytes(self);
        if (is_intact(canary, size)) continue;
        lay_canary(self);
        return &self->block;
    }
    return NULL;
}

void world_blank(void) {
    rkn_array_each (each, &blocks) retype(&(*each)->block, (*each)->block.type, 0);
}

void world_release(void) {
    rkn_array_each (each, &blocks) {
        region_release(&(*each)->space);
        rkn_free(*each);
    }
    rkn_array_free(&blocks);
    rkn_array_free(&singles);
    rkn_map_free(&index_by_name);
}

const rkn_world_api world_table = {
    .block = find_or_make,
    .find = find,
    .block_at = block_at,
    .block_holding = block_holding,
    .resize = resize,
    .resize_to_fill = resize_to_fill,
    .retype = retype,
    .overrun = find_overrun,
    .canary = canary_of,
};
