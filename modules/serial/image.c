// Images of what is in memory, and reading from any image.
#include "image.h"

#include <stdlib.h>

static bool describe_block(image_block *made, rkn_type_ref *ref) {
    const rkn_loaded *code = rkn_loader_holding(ref);
    made->ref = ref;
    made->type = resolve_type(ref);
    made->type_name = ref->name;
    made->module = code ? code->module->name : stand_in_module(ref);
    if (made->type && made->type->size == 0) made->count = 0;
    return made->type != NULL;
}

bool image_of_world(image *made) {
    size_t count = 0;
    while (rkn_world_block_at(count)) count++;
    *made = (image){.blocks = work_alloc(count + 1, sizeof(image_block)), .count = count, .is_world = true};
    for (size_t i = 0; made->blocks && i < count; i++) {
        rkn_block *block = rkn_world_block_at(i);
        made->blocks[i] = (image_block){
            .name = block->name,
            .count = block->count,
            .items = block->items,
            .single = block->flags & RKN_BLOCK_SINGLE,
            .development = block->flags & RKN_BLOCK_DEVELOPMENT,
            .block = block,
        };
        if (!describe_block(&made->blocks[i], block->type)) return false;
        if (is_game_block(&made->blocks[i])) made->version = version_of(rkn_loader_holding(block->type));
    }
    return made->blocks != NULL;
}

bool image_of_raw(image *made, const rkn_raw_block *blocks, size_t count, size_t stride) {
    if (!image_of_world(made)) return false;
    for (size_t i = 0; i < made->count; i++) {
        made->blocks[i].items = NULL;
        made->blocks[i].count = made->blocks[i].single && made->blocks[i].type->size;
    }
    for (size_t i = 0; i < count; i++) {
        rkn_raw_block raw = {0};
        memcpy(&raw, (const char *)blocks + i * stride, smaller(stride, sizeof raw));
        const rkn_block *block = rkn_world_find(raw.name);
        if (!block) return rkn_fail("the world has no block \"%s\"", raw.name);
        image_block *into = &made->blocks[block->index];
        if (into->single && raw.count > 1) return rkn_fail("the block \"%s\" has only one item", raw.name);
        into->items = raw.count ? raw.items : NULL;
        into->count = into->single ? 1 : raw.count;
        if (!describe_block(into, raw.type)) return false;
        if (is_game_block(into)) made->version = version_of(rkn_loader_holding(raw.type));
    }
    return true;
}

bool image_of_items(image *made, rkn_type_ref *type, const void *items, size_t count) {
    if (!image_of_world(made)) return false;
    for (size_t i = 0; i < made->count; i++) made->blocks[i].absent = true;
    made->is_world = false;
    image_block *loose = &made->blocks[made->count++];
    *loose = (image_block){.name = "", .count = count, .items = items};
    if (!describe_block(loose, type)) return false;
    return loose->type->size > 0 || rkn_fail("the type %s holds nothing", type->name);
}

static int compare_blocks(const void *a, const void *b) {
    return strcmp((*(const image_block *const *)a)->name, (*(const image_block *const *)b)->name);
}

const image_block **image_sorted(const image *state) {
    const image_block **sorted =
        (const image_block **)work_alloc(state->count + 1, sizeof(const image_block *));
    size_t count = 0;
    for (size_t i = 0; sorted && i < state->count; i++) {
        const image_block *block = &state->blocks[i];
        if (!block->absent && !block->development && block->type->size) sorted[count++] = block;
    }
    if (sorted) qsort((void *)sorted, count, sizeof(const image_block *), compare_blocks);
    return sorted;
}

const image_block *image_find(const image *state, const char *name) {
    for (size_t i = 0; i < state->count; i++)
        if (!state->blocks[i].absent && same_text(state->blocks[i].name, name)) return &state->blocks[i];
    return NULL;
}

bool next_run(const image_block *block, item_run *run) {
    size_t stride = block->type->size;
    if (run->items) run->bytes_read += run->count * stride;
    run->first += run->count;
    if (run->first >= block->count) return false;

    size_t end = block->count;
    bool present = block->items != NULL;
    if (block->present) {
        size_t group = run->first / group_items(stride), groups = group_count(block->count, stride);
        present = block->present[group];
        while (group < groups && (block->present[group] != 0) == present) group++;
        end = smaller(group * group_items(stride), end);
    }
    run->count = end - run->first;
    run->items = present ? block->items + run->bytes_read : NULL;
    return true;
}

bool block_is_blank(const image_block *block) {
    for (item_run run = {0}; next_run(block, &run);)
        if (run.items && !is_zero(run.items, run.count * block->type->size)) return false;
    return true;
}

void pass_enter(pass *run, const image_block *block, size_t first) {
    run->root = block_root(block);
    run->type = block->type;
    run->first = first;
    run->single = block->single;
}

// References

const char *literal_at(const void *pointer) {
    return pointer && (rkn_loader_holding(pointer) || rkn_is_interned(pointer)) ? pointer : NULL;
}

static const image_block *block_holding(const image *state, const void *address, size_t *offset) {
    if (!state->is_world) {
        const image_block *loose = &state->blocks[state->count - 1];
        *offset = (uintptr_t)address - (uintptr_t)loose->items;
        if (*offset < block_bytes(loose))
            return loose; // Just past them is as likely the start of something else.
    }
    const rkn_block *block = rkn_world_block_holding(address);
    if (!block || block->index >= state->count || !state->blocks[block->index].type->size) return NULL;
    *offset = (uintptr_t)address - (uintptr_t)block->items;
    return &state->blocks[block->index];
}

static bool starts_with_a(const rkn_type *type, const rkn_type *target) {
    route way;
    if (type) path_find(&way, type, 1, 0, target);
    return type && way.typed;
}

// Just past a table is also where something else begins. The pointer's type tells which is meant.
static const rkn_symbol *symbol_pointed_to(const char *address, const rkn_type *target) {
    const rkn_symbol *here = symbol_at(address);
    if (target->kind == RKN_KIND_FUNCTION || target->kind == RKN_KIND_CHAR) return here;
    const rkn_symbol *before = symbol_at(address - 1);
    bool is_end = before && before != here && before->type && before->type->kind == RKN_KIND_ARRAY &&
                  same_label(before->type->element, target);
    return is_end && !(here && starts_with_a(here->type, target)) ? before : here;
}

static reference memory_reference(const image *state, const char *address, const rkn_type *target) {
    reference found = {.kind = TO_WORLD};
    found.block = block_holding(state, address, &found.offset);
    if (found.block) return found;

    found.code = rkn_loader_holding(address);
    const rkn_symbol *symbol = found.code ? symbol_pointed_to(address, target) : NULL;
    if (symbol) {
        uint32_t offset = (uint32_t)((uintptr_t)address - found.code->base) - symbol->address;
        found.kind = TO_SYMBOL;
        found.name =
            (saved_name){0, offset, symbol->name, found.code->module->name, symbol->file, symbol->type};
    } else if (target->kind == RKN_KIND_CHAR && literal_at(address)) {
        found.kind = TO_TEXT;
        found.name = (saved_name){.text = address, .module = "", .file = ""};
    } else {
        found.kind = found.code ? TO_UNNAMED : TO_FOREIGN;
    }
    return found;
}

// One that makes no sense reads as foreign, which loads as null.
static reference saved_reference(const image *state, uint64_t link) {
    uint64_t kind = link >> LINK_KIND_SHIFT;
    size_t index = (uint16_t)(link >> LINK_BLOCK_SHIFT),
           offset = link & (((uint64_t)1 << LINK_BLOCK_SHIFT) - 1);
    if (kind == LINK_WORLD && index < state->count)
        return (reference){TO_WORLD, .block = &state->blocks[index], .offset = offset};
    const saved_name *name =
        kind == LINK_TEXT || kind == LINK_SYMBOL ? find_name(state, (uint32_t)link) : NULL;
    if (!name) return (reference){.kind = TO_FOREIGN};
    return (reference){.kind = kind == LINK_TEXT ? TO_TEXT : TO_SYMBOL, .name = *name};
}

reference read_reference(const image *state, const void *pointer, const rkn_type *type) {
    const char *address;
    memcpy((void *)&address, pointer, sizeof address);
    if (!address) return (reference){.kind = TO_NOTHING};
    return state->saved ? saved_reference(state, load(pointer, sizeof address))
                        : memory_reference(state, address, type->element);
}

const char *read_handle(const image *state, const void *handle, const rkn_type *type) {
    if (state->saved) {
        const saved_name *name = find_name(state, (uint32_t)load(handle, sizeof(uint32_t)));
        return name ? name->text : NULL;
    }
    const rkn_codec *codec = codec_of(type);
    return codec && codec->to_text && !is_zero(handle, type->size) ? codec->to_text(handle) : NULL;
}
