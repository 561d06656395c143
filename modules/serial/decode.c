// Checks a save and makes an image of it. Nothing here trusts the bytes, and nothing copies the items.
#include "image.h"

#include <stdlib.h>

enum { MIN_NAME_BYTES = 15, MIN_ENTRY_BYTES = 27 };

static bool malformed(const char *part) { return rkn_fail("its %s is malformed", part); }

// `data` is the part of the save that the blocks' items lie in, from the end of the block before.
static bool find_items(image_block *block, const uint8_t *start, wire *data, uint64_t offset, bool sparse) {
    size_t stride = block->type->size, stored = block->count;
    if (offset < (size_t)(data->next - start) || !get_bytes(data, offset - (size_t)(data->next - start)))
        return false;
    if (sparse) {
        size_t groups = group_count(block->count, stride);
        block->present = stride <= GROUP_BYTES ? get_bytes(data, groups) : NULL;
        if (!block->present) return false;
        get_bytes(data, (size_t)(start - data->next) % SAVE_ALIGNMENT);
        for (size_t group = 0; group < groups; group++)
            if (!block->present[group])
                stored -= smaller(group_items(stride), block->count - group * group_items(stride));
    }
    block->items = get_bytes(data, stored * stride);
    return block->items != NULL;
}

static bool get_block(image *made, wire *in, const uint8_t *start, wire *data) {
    image_block *block = &made->blocks[made->count];
    block->name = get_text(in);
    block->type_name = get_text(in);
    block->module = get_text(in);
    block->type = table_get(&made->table, in);
    uint32_t flags = get_u32(in);
    block->count = get_u64(in);
    uint64_t offset = get_u64(in);
    block->single = flags & SAVED_SINGLE;
    block->absent = flags & SAVED_ABSENT;
    if (in->failed || !block->type->size || (block->single && block->count != 1) ||
        block->count > ((uint64_t)1 << LINK_BLOCK_SHIFT) / block->type->size)
        return false;

    // Those with items come first, in the order of their names. Loose items are alone, and have none.
    const image_block *before = made->count ? block - 1 : NULL;
    made->count++;
    if (block->absent) return *block->name && (made->is_world || before);
    if (before && (before->absent || !made->is_world || strcmp(before->name, block->name) >= 0)) return false;
    return made->is_world == (*block->name != 0) &&
           find_items(block, start, data, offset, flags & SAVED_SPARSE);
}

static bool get_blocks(image *made, wire *in, const uint8_t *start, wire data) {
    size_t count = get_u32(in);
    if (count > MAX_BLOCKS) return rkn_fail("it has more than %d blocks", MAX_BLOCKS);
    if (count * MIN_ENTRY_BYTES > wire_left(in) || (!made->is_world && !count))
        return malformed("list of blocks");
    made->blocks = work_alloc(count, sizeof *made->blocks);
    while (made->blocks && made->count < count)
        if (!get_block(made, in, start, &data)) return malformed("list of blocks");
    return made->blocks != NULL;
}

static int compare_ids(const void *a, const void *b) {
    uint32_t x = ((const saved_name *)a)->id, y = ((const saved_name *)b)->id;
    return (x > y) - (x < y);
}

const saved_name *find_name(const image *save, uint32_t id) {
    return bsearch(&(saved_name){.id = id}, save->names, save->name_count, sizeof *save->names, compare_ids);
}

static bool get_names(image *made, wire *in) {
    made->name_count = get_u32(in);
    if (made->name_count * MIN_NAME_BYTES > wire_left(in)) return malformed("list of names");
    made->names = work_alloc(made->name_count, sizeof *made->names);
    if (!made->names) return false;
    for (saved_name *name = made->names; name < made->names + made->name_count; name++) {
        name->text = get_text(in);
        name->module = get_text(in);
        name->file = get_text(in);
        name->offset = get_u32(in);
        uint32_t type = get_u32(in);
        name->type = type > 0 && type <= made->table.count ? &made->table.types[type - 1].type : NULL;
        in->failed |= type && (!name->type || !name->type->size || name->offset > name->type->size);
        name->id = get_u32(in);
        in->failed |= name->id == 0;
    }
    qsort(made->names, made->name_count, sizeof *made->names, compare_ids);
    return (!in->failed && wire_left(in) == 0) || malformed("list of names");
}

typedef struct {
    rkn_bytes bytes;
    uint64_t *hashes;
} pieces;

static void hash_piece(size_t index, uint32_t lane, void *user) {
    const pieces *all = user;
    size_t start = index * PIECE_BYTES;
    all->hashes[index] =
        rkn_hash((const char *)all->bytes.data + start, smaller(PIECE_BYTES, all->bytes.size - start));
    (void)lane;
}

bool save_checksum(rkn_bytes bytes, bool use_threads, uint64_t *checksum) {
    size_t count = (bytes.size + PIECE_BYTES - 1) / PIECE_BYTES;
    pieces all = {bytes, work_alloc(count, sizeof *all.hashes)};
    if (!all.hashes) return false;
    if (use_threads) for_each_piece(count, hash_piece, &all);
    for (size_t i = 0; !use_threads && i < count; i++) hash_piece(i, 0, &all);
    *checksum = count == 1 ? all.hashes[0] : rkn_hash(all.hashes, count * sizeof *all.hashes);
    return true;
}

static bool check_envelope(image *made, rkn_bytes bytes) {
    const uint8_t *start = bytes.data;
    size_t magic = sizeof SAVE_MAGIC - 1;
    if (bytes.size == 0) return rkn_fail("it is empty");
    if (memcmp(start, SAVE_MAGIC, smaller(bytes.size, magic)) != 0)
        return rkn_fail("it is not a Rekindle save");
    if (bytes.size < SAVE_HEADER_BYTES + SAVE_TRAILER_BYTES) return rkn_fail("it is cut short");
    if (bytes.size > RKN_ENCODED_MAX_BYTES)
        return rkn_fail("it is larger than %zu bytes", RKN_ENCODED_MAX_BYTES);
    rkn_bytes checked = {start, bytes.size - sizeof made->checksum};
    if (!save_checksum(checked, true, &made->checksum)) return false;
    if (made->checksum != load(start + checked.size, sizeof made->checksum))
        return rkn_fail("it is damaged or cut short: its checksum is wrong");

    wire header = {start + magic, start + SAVE_HEADER_BYTES, false};
    uint32_t format = get_u32(&header), contents = get_u32(&header);
    if (format != SAVE_FORMAT)
        return rkn_fail("it has format %u, and this Rekindle reads format %d", format, SAVE_FORMAT);
    made->is_world = contents;
    made->version = get_u64(&header);
    return contents <= 1 || malformed("header");
}

bool image_of_save(image *made, rkn_bytes bytes) {
    *made = (image){.saved = true, .size = bytes.size};
    if (!check_envelope(made, bytes)) return false;
    const uint8_t *start = bytes.data, *trailer = start + bytes.size - SAVE_TRAILER_BYTES;
    uint64_t tables = load(trailer, sizeof tables);
    if (tables < SAVE_HEADER_BYTES || tables > (size_t)(trailer - start)) return malformed("trailer");

    wire in = {start + tables, trailer, false};
    made->types = in;
    void *memory = work_alloc(table_memory(in), 1);
    return memory && table_read(&in, TABLE_OF_SAVE, memory, &made->table) &&
           get_blocks(made, &in, start, (wire){start + SAVE_HEADER_BYTES, start + tables, false}) &&
           get_names(made, &in);
}

bool inspect_encoded(rkn_bytes bytes, rkn_encoded_info *info, size_t size) {
    rkn_scratch work = work_begin();
    image state;
    bool read = image_of_save(&state, bytes);
    if (read) {
        rkn_encoded_info whole = {
            .version = state.version, .checksum = state.checksum, .is_world = state.is_world};
        for (size_t i = 0; i < state.count; i++)
            if (!state.blocks[i].absent) whole.count += state.is_world ? 1 : state.blocks[i].count;
        RKN_WRITE_OUT(info, size, whole);
    }
    rkn_scratch_end(work);
    return read;
}
