// The world's hash. Replays store it, so what it makes of a given state must never change.
#include "image.h"

typedef struct {
    pass run;
    const image *state;
    memo recent;
} hasher;

static uint64_t combine(uint64_t a, uint64_t b, uint64_t c) {
    const uint64_t words[] = {a, b, c};
    return rkn_hash(words, sizeof words);
}

static uint64_t hash_place(const reference *to, const rkn_type *target) {
    route way;
    path_find(&way, to->block->type, to->block->count, to->offset, target);
    uint64_t hash = combine(hash_text(to->block->name), way.item, way.remainder);
    for (const struct path_step *step = way.steps; step < way.steps + way.depth; step++)
        hash = combine(
            hash, has_fields(step->outer) ? hash_text(step->outer->fields[step->index].name) : step->index,
            0);
    return hash;
}

static uint64_t hash_symbol(const saved_name *name) {
    bool is_table = name->type && name->type->kind == RKN_KIND_ARRAY;
    uint32_t stride = is_table ? name->type->element->size : UINT32_MAX;
    return combine(hash_text(symbol_own_name(name->text)), name->offset / stride, name->offset % stride);
}

static uint64_t hash_pointer(const image *state, const uint8_t *pointer, const rkn_type *type) {
    reference to = read_reference(state, pointer, type);
    switch (to.kind) {
    case TO_WORLD: return hash_place(&to, type->element);
    case TO_TEXT: return hash_text(to.name.text);
    case TO_SYMBOL: return hash_symbol(&to.name);
    default: return 1; // All that is known of it is that it is not null.
    }
}

static void hash_link(pass *run, op *step, const uint8_t *from, uint8_t *to) {
    hasher *self = (hasher *)run;
    size_t size = step->from.type->size;
    uint64_t value = load(from, smaller(size, sizeof value));
    struct memo_entry *known = memo_slot(&self->recent, step, value);
    if (known->step != step || known->from != value || size > sizeof value) {
        const char *text = step->kind == OP_HANDLE ? read_handle(self->state, from, step->from.type) : NULL;
        uint64_t hash = step->kind == OP_POINTER ? hash_pointer(self->state, from, step->from.type) : 0;
        *known = (struct memo_entry){step, value, text ? hash_text(text) : hash};
    }
    memcpy(to, &known->to, smaller(size, sizeof value));
}

// Leaves `hash` alone if all the block's values are zero.
static bool hash_block(hasher *self, const image_block *block, uint64_t *hash) {
    plan steps = {0};
    size_t stride = block->type->size, packed = 0;
    if (block_is_blank(block)) return true;
    if (!plan_hash(&steps, block->type, &packed)) return false;
    size_t most = packed ? group_items(packed) : block->count;
    uint8_t *values = rkn_arena_alloc(serial->arena, most * packed);
    if (!values) return false;

    uint64_t of_items = 0;
    for (size_t first = 0; first < block->count; first += most) {
        size_t count = smaller(most, block->count - first);
        const uint8_t *items = block->items + first * stride;
        if (is_zero(items, count * stride)) continue;
        pass_enter(&self->run, block, first);
        plan_run(&steps, &self->run, items, values, count, packed);
        if (!is_zero(values, count * packed))
            of_items = combine(of_items, first, rkn_hash(values, count * packed));
    }
    if (of_items) *hash = combine(*hash, hash_text(block->name), combine(of_items, block->count, 0));
    return true;
}

bool hash_world(uint64_t *hash) {
    rkn_scratch work = work_begin();
    image state;
    hasher self = {.run.link = hash_link, .state = &state};
    const image_block **blocks = image_of_world(&state) ? image_sorted(&state) : NULL;
    bool hashed = blocks != NULL;
    *hash = combine(0, 0, 0);
    for (; hashed && *blocks; blocks++) hashed = hash_block(&self, *blocks, hash);
    rkn_scratch_end(work);
    return hashed;
}
