#include "shadow.h"

#include <string.h>

typedef struct {
    uint32_t build;
    uint32_t whole;
} patch_header;

typedef struct {
    uint32_t index, stride;
    uint64_t count;
    uint64_t size; // Of the pages that follow.
    rkn_type_ref *type;
} block_header;

enum { BATCH_PAGES = 16 }; // Compared between two checks for room in the patch.

static size_t pages_for(size_t size) { return (size + PAGE_BYTES - 1) / PAGE_BYTES; }
static size_t size_of(const shadow_block *block) { return block->count * block->stride; }

static shadow_block *block_at(shadow *copy, size_t index) {
    while (copy->blocks.count <= index)
        if (!rkn_array_push(&copy->blocks, (shadow_block){0})) return NULL;
    return &copy->blocks.items[index];
}

static bool reshape(shadow_block *block, const block_header *header) {
    size_t old_size = size_of(block), size = header->count * header->stride;
    if (size > block->capacity) {
        size_t capacity = pages_for(old_size ? size + size / 2 : size) * PAGE_BYTES;
        uint8_t *memory = rkn_alloc(capacity + LINE_BYTES);
        if (!memory) return false;
        uint8_t *bytes = memory + (LINE_BYTES - (uintptr_t)memory % LINE_BYTES);
        if (old_size) memcpy(bytes, block->bytes, old_size);
        rkn_free(block->memory);
        block->memory = memory;
        block->bytes = bytes;
        block->capacity = capacity;
    }
    if (size < old_size) memset(block->bytes + size, 0, old_size - size);
    block->count = header->count;
    block->stride = header->stride;
    block->type = header->type;
    return true;
}

// Writing patches

static uint8_t *room_in(patch_buffer *patch, size_t size) {
    return rkn_array_reserve(patch, patch->count + size) ? patch->items + patch->count : NULL;
}

static bool append(patch_buffer *patch, const void *data, size_t size) {
    uint8_t *room = room_in(patch, size);
    if (!room) return false;
    memcpy(room, data, size);
    patch->count += size;
    return true;
}

// Fills in the size of the block that began at `begin`.
static void end_block(patch_buffer *patch, size_t begin, block_header *header) {
    header->size = patch->count - begin - sizeof *header;
    memcpy(patch->items + begin, header, sizeof *header);
}

static bool take_pages(shadow_block *block, const uint8_t *now, page_differ *differ, patch_buffer *patch,
                       bool keep, bool *changed) {
    size_t whole_pages = size_of(block) / PAGE_BYTES, tail_size = size_of(block) % PAGE_BYTES;
    size_t tail_at = whole_pages * PAGE_BYTES;
    if (tail_size && memcmp(block->bytes + tail_at, now + tail_at, tail_size) == 0) tail_size = 0;
    uint8_t tail[PAGE_BYTES];
    if (tail_size) {
        memcpy(tail, now + tail_at, tail_size);
        memset(tail + tail_size, 0, PAGE_BYTES - tail_size);
    }
    for (size_t page = 0, count; page < whole_pages + (tail_size > 0); page += count) {
        bool is_tail = page == whole_pages;
        count = is_tail ? 1 : whole_pages - page < BATCH_PAGES ? whole_pages - page : BATCH_PAGES;
        uint8_t *room = room_in(patch, count * PAGE_PATCH_MAX);
        if (!room) return false;
        const uint8_t *source = is_tail ? tail : now + page * PAGE_BYTES;
        uint8_t *end = differ(room, block->bytes + page * PAGE_BYTES, source, (uint32_t)page, count);
        *changed |= end != room;
        if (keep) patch->count += (size_t)(end - room);
    }
    return true;
}

static bool has_shape_of(const shadow_block *block, const rkn_block *source) {
    return block->count == source->count && block->stride == source->stride && block->type == source->type;
}

// Most blocks are empty or far smaller than a page, and the same as before.
static bool is_plainly_same(const shadow_block *block, const rkn_block *source) {
    size_t size = size_of(block);
    return has_shape_of(block, source) && size < PAGE_BYTES &&
           (size == 0 || memcmp(block->bytes, source->items, size) == 0);
}

__attribute__((noinline)) static bool take_block(shadow *copy, const rkn_block *source, page_differ *differ,
                                                 patch_buffer *patch, bool keep, bool *changed) {
    shadow_block *block = block_at(copy, source->index);
    if (!block) return false;
    block_header header = {source->index, (uint32_t)source->stride, source->count, 0, source->type};
    bool differs = !has_shape_of(block, source);
    size_t begin = patch->count;
    if (!append(patch, &header, sizeof header) || !reshape(block, &header) ||
        !take_pages(block, source->items, differ, patch, keep, &differs))
        return false;
    end_block(patch, begin, &header);
    if (!differs) patch->count = begin;
    *changed |= differs;
    return true;
}

bool shadow_take(shadow *copy, page_differ *differ, patch_buffer *patch, bool keep, bool *changed) {
    patch->count = 0;
    if (!append(patch, &(patch_header){.build = copy->build}, sizeof(patch_header))) return false;
    const rkn_block *source;
    for (size_t index = 0; (source = rkn_world_block_at(index)); index++) {
        if (index < copy->blocks.count && is_plainly_same(&copy->blocks.items[index], source)) continue;
        if (!take_block(copy, source, differ, patch, keep, changed)) return false;
    }
    return true;
}

bool shadow_write_whole(const shadow *copy, patch_buffer *patch) {
    patch->count = 0;
    if (!append(patch, &(patch_header){.build = copy->build, .whole = true}, sizeof(patch_header)))
        return false;
    for (uint32_t index = 0; index < copy->blocks.count; index++) {
        const shadow_block *block = &copy->blocks.items[index];
        block_header header = {index, (uint32_t)block->stride, block->count, 0, block->type};
        size_t begin = patch->count;
        if (!append(patch, &header, sizeof header)) return false;
        for (size_t page = 0; page < pages_for(size_of(block)); page++) {
            uint8_t *room = room_in(patch, PAGE_PATCH_MAX);
            if (!room) return false;
            patch->count +=
                (size_t)(page_write_whole(room, block->bytes + page * PAGE_BYTES, (uint32_t)page) - room);
        }
        end_block(patch, begin, &header);
    }
    return true;
}

// Reading patches

typedef struct {
    const uint8_t *at, *end;
} reader;

static reader open_patch(rkn_bytes patch, patch_header *header) {
    const uint8_t *bytes = patch.data;
    memcpy(header, bytes, sizeof *header);
    return (reader){bytes + sizeof *header, bytes + patch.size};
}

static bool next_block(reader *blocks, block_header *header, reader *pages) {
    if (blocks->at == blocks->end) return false;
    memcpy(header, blocks->at, sizeof *header);
    pages->at = blocks->at + sizeof *header;
    blocks->at = pages->end = pages->at + header->size;
    return true;
}

// Returns the page's body.
static const uint8_t *next_page(reader *pages, page_header *header) {
    if (pages->at == pages->end) return NULL;
    memcpy(header, pages->at, sizeof *header);
    const uint8_t *body = pages->at + sizeof *header;
    pages->at = body + header->size;
    return body;
}

bool shadow_apply(shadow *copy, rkn_bytes patch) {
    patch_header top;
    reader blocks = open_patch(patch, &top), pages;
    copy->build = top.build;
    if (top.whole)
        rkn_array_each (block, &copy->blocks) reshape(block, &(block_header){0});
    for (block_header header; next_block(&blocks, &header, &pages);) {
        shadow_block *block = block_at(copy, header.index);
        if (!block || !reshape(block, &header)) return false;
        page_header page;
        for (const uint8_t *body; (body = next_page(&pages, &page));)
            page_apply(&page, body, block->bytes + (size_t)page.index * PAGE_BYTES);
    }
    return true;
}

static void follow_pages(reader pages, rkn_snapshot_probe *probe) {
    size_t probe_end = probe->offset + probe->size;
    page_header page;
    for (const uint8_t *body; (body = next_page(&pages, &page));) {
        size_t begin = (size_t)page.index * PAGE_BYTES, end = begin + PAGE_BYTES;
        if (begin >= probe_end) return;
        size_t from = probe->offset > begin ? probe->offset : begin, to = probe_end < end ? probe_end : end;
        if (from < to) page_peek(&page, body, from - begin, probe->bytes + (from - probe->offset), to - from);
    }
}

void patch_follow(rkn_bytes patch, rkn_snapshot_probe *probe) {
    patch_header top;
    reader blocks = open_patch(patch, &top), pages;
    if (top.whole)
        *probe = (rkn_snapshot_probe){.block = probe->block, .offset = probe->offset, .size = probe->size};
    for (block_header header; next_block(&blocks, &header, &pages) && header.index <= probe->block->index;) {
        if (header.index != probe->block->index) continue;
        probe->type = header.type;
        probe->block_size = header.count * header.stride;
        for (size_t i = 0; i < probe->size; i++)
            if (probe->offset + i >= probe->block_size) probe->bytes[i] = 0;
        follow_pages(pages, probe);
    }
}

// The world

bool shadow_fits_world(const shadow *copy) {
    for (size_t index = 0; index < copy->blocks.count; index++) {
        const shadow_block *block = &copy->blocks.items[index];
        if (block->count && block->stride != rkn_world_block_at(index)->stride) return false;
    }
    return true;
}

bool shadow_copy_to_world(const shadow *copy) {
    rkn_block *target;
    for (size_t index = 0; (target = rkn_world_block_at(index)); index++) {
        const shadow_block *block =
            index < copy->blocks.count ? &copy->blocks.items[index] : &(shadow_block){0};
        if (target->flags & RKN_BLOCK_SINGLE) {
            if (!block->count) memset(target->items, 0, target->stride);
        } else if (!rkn_block_resize_to_fill(target, block->count)) {
            return false;
        }
        if (block->count) memcpy(target->items, block->bytes, size_of(block));
    }
    return true;
}

void shadow_free(shadow *copy) {
    rkn_array_each (block, &copy->blocks) rkn_free(block->memory);
    rkn_array_free(&copy->blocks);
}
