// A reload, a load and a rewind are one operation. It first does all that can fail, keeping what it takes
// to undo that, and then converts the items straight into their blocks.
#include "migrate.h"

#include <inttypes.h>

// A save may not ask for more memory than this and so many times its own size.
#define FREE_ALLOWANCE ((size_t)64 << 20)
enum { MAX_GROWTH = 2 * GROUP_BYTES };

// A block of the world before the migration.
typedef struct {
    rkn_type_ref *type;
    size_t count;
    uint8_t *copy; // Of its items, if they may be overwritten before the migration is certain.
    bool filled;   // The image has a block for it.
} undo_record;

typedef struct {
    migration move;
    migration_cause cause;
    undo_record *before; // By the index of the world's block.
    size_t block_count;
    const image_block *old_game; // Set if the game's `migrate` is to run.
} world_migration;

static bool begin_migration(migration *move, image *state) {
    uint64_t version = version_of(rkn_loader_game());
    if (state->saved && state->version > version)
        return rkn_fail("it is from version %" PRIu64 " of the game, and this is version %" PRIu64,
                        state->version, version);
    move->run.link = migrate_link;
    move->run.uses_threads = state->saved;
    move->state = state;
    move->to = work_alloc(state->count, sizeof *move->to);
    return move->to != NULL;
}

static bool plan_block(migration *move, size_t index) {
    const image_block *from = &move->state->blocks[index];
    destination *to = &move->to[index];
    to->type = resolve_type(to->ref);
    if (!to->type) return false;
    to->same_layout = same_layout(from->type, to->type);
    return from->absent || !from->count || plan_convert(&to->steps, from->type, to->type, source_of(move));
}

static void repeat_first(uint8_t *items, size_t count, size_t stride) {
    if (is_zero(items, stride))
        memset(items, 0, count * stride);
    else
        for (size_t i = 1; i < count; i++) memcpy(items + i * stride, items, stride);
}

void convert_items(migration *move, const image_block *from, size_t first, const uint8_t *zero,
                   const destination *to) {
    size_t stride = to->ref->size;
    for (item_run run = {0}; stride && next_run(from, &run) && run.first < first + to->count;) {
        size_t begin = run.first > first ? run.first : first,
               end = smaller(run.first + run.count, first + to->count);
        if (begin >= end) continue;
        uint8_t *items = to->items + (begin - first) * stride;
        pass_enter(&move->run, from, begin);
        if (run.items) {
            plan_run(&to->steps, &move->run, run.items + (begin - run.first) * from->type->size, items,
                     end - begin, stride);
        } else {
            plan_run(&to->steps, &move->run, zero, items, 1, stride);
            repeat_first(items, end - begin, stride);
        }
    }
}

// The world

// Blank must stay blank, whatever zero now means: the block is unused, or `init` has not run.
static void drop_unused(image *state) {
    bool all_blank = true;
    for (size_t i = 0; i < state->count && all_blank; i++)
        all_blank = state->blocks[i].absent || block_is_blank(&state->blocks[i]);
    for (image_block *block = state->blocks; block < state->blocks + state->count; block++) {
        if (!block->single || block->absent || !(is_game_block(block) ? all_blank : block_is_blank(block)))
            continue;
        block->items = block->present = NULL;
        block->count = 0;
    }
}

static const image_block *game_to_migrate(const image *state) {
    const rkn_loaded *code = rkn_loader_game();
    const image_block *game = image_find(state, "game");
    bool is_older = state->version < version_of(code) && code->game->migrate;
    return is_older && game && game->count ? game : NULL;
}

static bool check_growth(const migration *move) {
    const image *state = move->state;
    size_t allowed = FREE_ALLOWANCE + state->size * MAX_GROWTH;
    for (size_t i = 0; i < state->count; i++) {
        size_t stride = move->to[i].ref ? move->to[i].ref->size : 0,
               count = state->blocks[i].absent ? 0 : state->blocks[i].count;
        if (stride && count > allowed / stride)
            return rkn_fail("the block \"%s\" would need far more memory than the save is worth",
                            state->blocks[i].name);
        allowed -= count * stride;
    }
    return true;
}

static bool place_block(migration *move, size_t index) {
    image_block *from = &move->state->blocks[index];
    destination *to = &move->to[index];
    if (!to->ref) return true;
    if (!from->block) {
        rkn_block_desc desc = {RKN_BLOCK_DEFAULTS, .name = from->name, .type = to->ref,
                               .flags = from->single ? RKN_BLOCK_SINGLE : 0};
        if (desc.max_bytes < 2 * from->count * to->ref->size)
            desc.max_bytes = 2 * from->count * to->ref->size;
        from->block = rkn_world_block_with(&desc);
        if (!from->block) return false;
    }
    bool single = from->block->flags & RKN_BLOCK_SINGLE;
    if (single && from->count > 1 && !from->absent)
        return rkn_fail("the block \"%s\" holds one item, not %zu", from->name, from->count);
    to->items = from->block->items;
    to->count = single ? 1 : from->count;
    return plan_block(move, index);
}

static bool keep_copy(undo_record *record, const rkn_block *block) {
    if (record->copy) return true;
    record->copy = rkn_arena_alloc(serial->arena, block->count * block->stride);
    if (record->copy) memcpy(record->copy, block->items, block->count * block->stride);
    return record->copy != NULL;
}

static bool stays_as_it_lies(const image_block *from, const destination *to) {
    return from->items == to->items && plan_is_copy(&to->steps, from->type->size, to->type->size);
}

static bool prepare_undo(world_migration *self) {
    while (rkn_world_block_at(self->block_count)) self->block_count++;
    self->before = work_alloc(self->block_count, sizeof *self->before);
    for (size_t i = 0; self->before && i < self->block_count; i++) {
        const rkn_block *block = rkn_world_block_at(i);
        self->before[i] = (undo_record){.type = block->type, .count = block->count};
        if (self->old_game && !keep_copy(&self->before[i], block)) return false;
    }
    for (size_t i = 0; self->before && i < self->move.state->count; i++) {
        image_block *from = &self->move.state->blocks[i];
        const destination *to = &self->move.to[i];
        if (from->absent || !to->ref) continue;
        undo_record *record = &self->before[from->block->index];
        record->filled = true;
        bool reads_itself =
            from->items == to->items && (!stays_as_it_lies(from, to) || from == self->old_game);
        bool retyped_early = from->block->flags & RKN_BLOCK_SINGLE && from->block->stride != to->type->size;
        if ((reads_itself || retyped_early) && !keep_copy(record, from->block)) return false;
        if (reads_itself) from->items = record->copy;
    }
    return self->before != NULL;
}

// Takes the memory. Only a single block loses its items to this.
static bool make_room(rkn_block *block, const destination *to) {
    if (block->flags & RKN_BLOCK_SINGLE)
        return block->stride == to->type->size || rkn_block_retype(block, to->ref, 1);
    size_t count = block->stride ? (to->count * to->type->size + block->stride - 1) / block->stride : 0;
    return count <= block->count || rkn_block_resize_to_fill(block, count);
}

// These calls need no more memory than the block has had, so they do not fail.
static void set_shape(rkn_block *block, rkn_type_ref *type, size_t count) {
    if (block->stride != type->size) rkn_block_retype(block, type, block->flags & RKN_BLOCK_SINGLE ? 1 : 0);
    block->type = type;
    rkn_block_resize_to_fill(block, count);
}

static void blank(rkn_block *block) {
    if (block->flags & RKN_BLOCK_SINGLE)
        memset(block->items, 0, block->stride);
    else
        rkn_block_resize(block, 0);
}

static bool undo(const world_migration *self) {
    rkn_block *block;
    for (size_t i = 0; (block = rkn_world_block_at(i)); i++) {
        if (i >= self->block_count) {
            blank(block);
            continue;
        }
        set_shape(block, self->before[i].type, self->before[i].count);
        if (self->before[i].copy) memcpy(block->items, self->before[i].copy, block->count * block->stride);
    }
    heap_forget_blocks();
    return false;
}

static void fill_blocks(world_migration *self, const uint8_t *zero) {
    migration *move = &self->move;
    retyped_list *lists = NULL;
    move->lists_end = &lists;
    for (size_t i = 0; i < move->state->count; i++) {
        const image_block *from = &move->state->blocks[i];
        if (from->absent || !move->to[i].ref) continue;
        set_shape(from->block, move->to[i].ref, move->to[i].count);
        if (!from->count)
            blank(from->block);
        else if (!stays_as_it_lies(from, &move->to[i]))
            convert_items(move, from, 0, zero, &move->to[i]);
    }
    for (size_t i = 0; self->cause == FOR_LOAD && i < self->block_count; i++) {
        rkn_block *block = rkn_world_block_at(i);
        if (!self->before[i].filled && !(block->flags & RKN_BLOCK_DEVELOPMENT)) blank(block);
    }
    heap_forget_blocks();
    refill_lists(move, lists, zero);
    move->lists_end = NULL;
}

static const uint8_t *make_zero_item(const image *state) {
    size_t size = 0;
    for (const image_block *block = state->blocks; block < state->blocks + state->count; block++)
        if (block->count && !block->absent && (block->present || !block->items) && block->type->size > size)
            size = block->type->size;
    return work_alloc(size, 1);
}

static bool run_migrate(world_migration *self, const uint8_t *zero) {
    item_run first = {0};
    next_run(self->old_game, &first);
    // The game may call any module from there, so their caches must be right.
    rkn_loop_world_replaced();
    if (run_game_migrate(&self->move, self->old_game, first.items ? first.items : zero)) return true;
    undo(self);
    const char *error = rkn_intern(rkn_error());
    rkn_loop_world_replaced();
    return rkn_fail("%s", error);
}

static void list_changes(const migration *move, rkn_buffer *changes) {
    for (size_t i = 0; changes && i < move->state->count; i++) {
        const image_block *from = &move->state->blocks[i];
        if (move->to[i].ref && !from->absent && (from->count || is_game_block(from)))
            describe_changes(changes, from->name, from->type, move->to[i].type);
    }
}

bool migrate_world(image *state, migration_cause cause, rkn_buffer *changes) {
    world_migration self = {.cause = cause, .move.run.quiet = cause == FOR_REWIND};
    migration *move = &self.move;
    drop_unused(state);
    self.old_game = game_to_migrate(state);
    if (!begin_migration(move, state) || !find_successors(move)) return false;
    if (state->saved && !check_growth(move)) return false;
    for (size_t i = 0; i < state->count; i++)
        if (!place_block(move, i)) return false;
    const uint8_t *zero = make_zero_item(state);
    if (!zero || !prepare_undo(&self)) return false;
    for (size_t i = 0; i < state->count; i++)
        if (move->to[i].ref && !state->blocks[i].absent && !make_room(state->blocks[i].block, &move->to[i]))
            return undo(&self);

    fill_blocks(&self, zero);
    if (self.old_game && !run_migrate(&self, zero)) return false;
    list_changes(move, changes);
    return true;
}

void adopt_block(rkn_block *block, rkn_type_ref *type) {
    if (!*stand_in_module(block->type)) return;
    rkn_scratch work = work_begin();
    image state;
    bool adopted = image_of_world(&state);
    if (adopted) state.blocks[block->index].wanted = type;
    if (!adopted || !migrate_world(&state, FOR_RELOAD, NULL))
        rkn_log_error("the block \"%s\" cannot be migrated: %s", block->name, rkn_error());
    rkn_scratch_end(work);
}

bool decode_world(rkn_bytes bytes) {
    rkn_scratch work = work_begin();
    rkn_buffer changes = {0};
    image state;
    bool loaded = image_of_save(&state, bytes) &&
                  (state.is_world || rkn_fail("it holds a single value, not a whole game")) &&
                  migrate_world(&state, FOR_LOAD, &changes);
    rkn_scratch_end(work);
    if (changes.size) rkn_log_info("migrated the saved state: %s", changes.data);
    rkn_buffer_free(&changes);
    if (loaded) rkn_loop_world_replaced();
    return loaded;
}

bool restore_world(const rkn_raw_block *blocks, size_t count, size_t stride) {
    rkn_scratch work = work_begin();
    image state;
    bool restored = image_of_raw(&state, blocks, count, stride) && migrate_world(&state, FOR_REWIND, NULL);
    rkn_scratch_end(work);
    if (restored) rkn_loop_world_replaced();
    return restored;
}

// Loose items

static bool fill_items(image *state, rkn_type_ref *type, void *items, size_t capacity) {
    if (state->is_world) return rkn_fail("it holds a whole game, not a single value");
    if (state->blocks->count > capacity)
        return rkn_fail("it holds %zu items, and there is room for %zu", state->blocks->count, capacity);

    migration move = {0};
    const uint8_t *zero = make_zero_item(state);
    if (!zero || !begin_migration(&move, state)) return false;
    move.to[0] = (destination){.ref = type, .items = items, .count = state->blocks->count};
    if (!plan_block(&move, 0)) return false;
    for (size_t i = 1; i < state->count; i++) {
        const rkn_block *block = rkn_world_find(state->blocks[i].name);
        if (block)
            move.to[i] = (destination){.ref = block->type, .items = block->items, .count = block->count};
        if (move.to[i].ref && !plan_block(&move, i)) return false;
    }
    if (!can_convert(state->blocks->type, move.to->type))
        return rkn_fail("it holds %s, which cannot become %s", type_label(state->blocks->type).text,
                        type_label(move.to->type).text);
    convert_items(&move, state->blocks, 0, zero, move.to);
    return true;
}

bool decode_items(rkn_bytes bytes, rkn_type_ref *type, void *items, size_t capacity, size_t *count) {
    rkn_scratch work = work_begin();
    image state;
    bool decoded = image_of_save(&state, bytes) && fill_items(&state, type, items, capacity);
    if (count) *count = decoded ? state.blocks->count : 0;
    rkn_scratch_end(work);
    return decoded;
}
