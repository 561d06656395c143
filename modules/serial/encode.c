// Writes an image of memory as a save.
#include "image.h"

enum { SPARSE_FROM_BYTES = 64 << 10 }; // Smaller blocks are always dense, so that their values stay put.

typedef struct {
    const image_block *block;
    uint64_t offset;
    uint32_t flags;
} entry;

typedef struct {
    pass run;
    const image *state;
    rkn_buffer *out;
    bool dense;
    table_writer types;
    entry *entries;
    uint32_t *entry_of; // For each block of the image, one more than the index of its entry.
    uint32_t entry_count, name_count;
    memo recent;
} encoder;

static uint32_t entry_for(encoder *self, const image_block *block) {
    uint32_t *known = &self->entry_of[block - self->state->blocks];
    if (!*known) {
        self->entries[self->entry_count] =
            (entry){block, 0, SAVED_ABSENT | (block->single ? SAVED_SINGLE : 0)};
        *known = ++self->entry_count;
    }
    return *known - 1;
}

// An id comes from the name itself, so that one changed pointer changes no other.
static uint32_t name_id(encoder *self, const saved_name *name) {
    rkn_buffer *names = &serial->names;
    size_t start = names->size;
    put_text(names, name->text);
    put_text(names, name->module);
    put_text(names, name->file);
    put_u32(names, name->offset);
    if (names->failed) return 0;

    uint64_t hash = rkn_hash(names->data + start, names->size - start);
    uint32_t id = (uint32_t)hash | 1;
    for (const uint64_t *owner; (owner = rkn_map_find(&serial->name_ids, id)); id += 2) {
        if (*owner != hash) continue;
        rkn_buffer_truncate(names, start);
        return id;
    }
    put_u32(names, name->type ? table_add(&self->types, name->type) + 1 : 0);
    put_u32(names, id);
    if (!rkn_map_put(&serial->name_ids, id, hash)) names->failed = true;
    self->name_count++;
    return id;
}

static uint64_t refuse(encoder *self, const op *step, const uint8_t *from, const char *why) {
    (void)rkn_fail("%s %s", pass_place(&self->run, step, from).text, why);
    self->run.failed = true;
    return 0;
}

// A list looks like part of its struct, but only a whole world holds its items.
static void warn_of_allocation(encoder *self, op *step, const uint8_t *from) {
    label about = type_label(self->run.type);
    label_add(&about, " leaves out %s %u", step->from.name, step->from.offset);
    if (first_warning(about.text))
        pass_warn(
            &self->run, step, from,
            "in %s leads to an allocation, which is not saved with it: use an array, or save the whole world",
            type_label(self->run.type).text);
    step->warned = true;
}

static uint64_t encode_pointer(encoder *self, op *step, const uint8_t *from) {
    reference to = read_reference(self->state, from, step->from.type);
    switch (to.kind) {
    case TO_WORLD:
        if (to.block->absent && !step->warned && is_heap(to.block->name))
            warn_of_allocation(self, step, from);
        return (uint64_t)LINK_WORLD << LINK_KIND_SHIFT |
               (uint64_t)entry_for(self, to.block) << LINK_BLOCK_SHIFT | to.offset;
    case TO_TEXT: return (uint64_t)LINK_TEXT << LINK_KIND_SHIFT | name_id(self, &to.name);
    case TO_SYMBOL: return (uint64_t)LINK_SYMBOL << LINK_KIND_SHIFT | name_id(self, &to.name);
    case TO_UNNAMED:
        return refuse(self, step, from,
                      "points to a constant that has no name; make it a `static const` variable");
    default:
        if (step->from.type->element->kind == RKN_KIND_FUNCTION)
            return refuse(self, step, from,
                          "points to a function of a library; wrap that in a function of your own");
        return refuse(self, step, from,
                      "points outside the world, as memory from malloc() does; allocate it with rkn_new(), "
                      "or use an rkn_list");
    }
}

static void check_maybe_pointer(encoder *self, const op *step, const uint8_t *from) {
    if (read_reference(self->state, from, step->from.type).kind != TO_FOREIGN)
        refuse(self, step, from,
               "is a pointer in a union whose member in use is not known; give the union an RKN_UNION_TAG");
}

static void encode_link(pass *run, op *step, const uint8_t *from, uint8_t *to) {
    encoder *self = (encoder *)run;
    size_t size = step->from.type->size;
    uint64_t value = load(from, smaller(size, sizeof value));
    struct memo_entry *known = memo_slot(&self->recent, step, value);
    if (step->kind == OP_MAYBE_POINTER) {
        check_maybe_pointer(self, step, from);
        return;
    }
    if (known->step != step || known->from != value || size > sizeof value) {
        const char *text = step->kind == OP_HANDLE ? read_handle(self->state, from, step->from.type) : NULL;
        uint64_t link = step->kind == OP_POINTER ? encode_pointer(self, step, from) : 0;
        if (text) link = name_id(self, &(saved_name){.text = text, .module = "", .file = ""});
        *known = (struct memo_entry){step, value, link};
    }
    memcpy(to, &known->to, smaller(size, sizeof value));
}

static void align(rkn_buffer *out) {
    static const char zeros[SAVE_ALIGNMENT];
    rkn_buffer_append(out, zeros, (0 - out->size) % SAVE_ALIGNMENT);
}

static bool put_items(encoder *self, const plan *steps, const image_block *block, size_t first,
                      size_t count) {
    size_t stride = block->type->size;
    if (count * stride > RKN_ENCODED_MAX_BYTES - smaller(self->out->size, RKN_ENCODED_MAX_BYTES))
        return rkn_fail("it would take more than %zu bytes", RKN_ENCODED_MAX_BYTES);
    uint8_t *to = (uint8_t *)rkn_buffer_extend(self->out, count * stride);
    pass_enter(&self->run, block, first);
    if (to && count) plan_run(steps, &self->run, block->items + first * stride, to, count, stride);
    return to && !self->run.failed;
}

static bool put_sparse(encoder *self, const plan *steps, const image_block *block) {
    rkn_buffer *out = self->out;
    size_t stride = block->type->size, groups = group_count(block->count, stride), flags = out->size;
    if (!rkn_buffer_extend(out, groups)) return false;
    align(out);
    for (size_t group = 0; group < groups; group++) {
        size_t first = group * group_items(stride),
               count = smaller(group_items(stride), block->count - first), start = out->size;
        if (!is_zero(block->items + first * stride, count * stride) &&
            !put_items(self, steps, block, first, count))
            return false;
        // Only its padding may have been set.
        if (is_zero(out->data + start, out->size - start)) rkn_buffer_truncate(out, start);
        out->data[flags + group] = (char)(out->size > start);
    }
    return true;
}

static bool put_block(encoder *self, entry *listed) {
    const image_block *block = listed->block;
    bool sparse = !self->dense && block_bytes(block) > SPARSE_FROM_BYTES && block->type->size <= GROUP_BYTES;
    align(self->out);
    listed->offset = self->out->size;
    listed->flags = (block->single ? SAVED_SINGLE : 0) | (sparse ? SAVED_SPARSE : 0);
    plan steps = {0};
    if (!plan_save(&steps, block->type)) return false;
    return sparse ? put_sparse(self, &steps, block) : put_items(self, &steps, block, 0, block->count);
}

static void put_tables(encoder *self) {
    rkn_buffer *out = self->out;
    for (uint32_t i = 0; i < self->entry_count; i++) table_add(&self->types, self->entries[i].block->type);
    table_finish(&self->types, out);

    put_u32(out, self->entry_count);
    for (const entry *each = self->entries; each < self->entries + self->entry_count; each++) {
        // Anything but a name would tell equal values apart.
        bool is_name = *each->block->name && is_type_name(each->block->type_name);
        put_text(out, each->block->name);
        put_text(out, is_name ? each->block->type_name : "");
        put_text(out, *each->block->name ? each->block->module : "");
        put_u32(out, table_add(&self->types, each->block->type));
        put_u32(out, each->flags);
        put_u64(out, each->block->count);
        put_u64(out, each->offset);
    }
    put_u32(out, self->name_count);
    rkn_buffer_append(out, serial->names.data, serial->names.size);
    out->failed |= serial->names.failed;
}

// A blank block may not even exist in another run. The game's struct is there for whoever reads a dump.
static bool is_worth_saving(const image_block *block) {
    if (!*block->name || is_game_block(block)) return true;
    return block->single ? !block_is_blank(block) : block->count > 0;
}

static bool put_image(const image *state, rkn_buffer *out, bool dense) {
    encoder *self = work_alloc(1, sizeof *self);
    const image_block **sorted = image_sorted(state);
    if (!self || !sorted) return false;
    self->run.link = encode_link;
    self->state = state;
    self->out = out;
    self->dense = dense;
    self->types = (table_writer){.kind = TABLE_OF_SAVE, .records = &serial->types, .ids = &serial->type_ids};
    self->entries = work_alloc(state->count, sizeof *self->entries);
    self->entry_of = work_alloc(state->count, sizeof *self->entry_of);
    if (!self->entries || !self->entry_of) return false;
    for (; *sorted; sorted++)
        if (is_worth_saving(*sorted)) entry_for(self, *sorted);

    rkn_buffer_append(out, SAVE_MAGIC, sizeof SAVE_MAGIC - 1);
    put_u32(out, SAVE_FORMAT);
    put_u32(out, state->is_world);
    put_u64(out, state->version);
    for (uint32_t i = 0, with_items = self->entry_count; i < with_items; i++)
        if (!put_block(self, &self->entries[i])) return false;
    size_t tables = out->size;
    put_tables(self);
    put_u64(out, tables);
    uint64_t checksum;
    if (out->failed || !save_checksum(rkn_buffer_bytes(out), false, &checksum)) return false;
    put_u64(out, checksum);
    return !out->failed && (out->size <= RKN_ENCODED_MAX_BYTES ||
                            rkn_fail("it would take more than %zu bytes", RKN_ENCODED_MAX_BYTES));
}

static rkn_scratch begin_encoding(rkn_buffer *bytes) {
    rkn_buffer_truncate(bytes, 0);
    rkn_buffer_truncate(&serial->types, 0);
    rkn_buffer_truncate(&serial->names, 0);
    map_clear(&serial->type_ids);
    map_clear(&serial->name_ids);
    return work_begin();
}

static bool end_encoding(rkn_scratch work, rkn_buffer *bytes, bool encoded) {
    rkn_scratch_end(work);
    if (!encoded) rkn_buffer_truncate(bytes, 0);
    return encoded;
}

bool encode_items(rkn_buffer *bytes, rkn_type_ref *type, const void *items, size_t count) {
    rkn_scratch work = begin_encoding(bytes);
    image state;
    bool fits = count <= RKN_ENCODED_MAX_BYTES || rkn_fail("%zu items are too many", count);
    return end_encoding(work, bytes,
                        fits && image_of_items(&state, type, items, count) && put_image(&state, bytes, true));
}

bool encode_world(rkn_buffer *bytes, uint32_t flags) {
    rkn_scratch work = begin_encoding(bytes);
    image state;
    return end_encoding(work, bytes,
                        image_of_world(&state) && put_image(&state, bytes, flags & RKN_ENCODE_DENSE));
}
