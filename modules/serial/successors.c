// Finds the running type that continues the type of each block.
#include "migrate.h"

struct stand_in {
    rkn_type_ref ref;
    const char *module;
    stand_in *next;
    table_type memory[];
};

const char *stand_in_module(const rkn_type_ref *ref) {
    for (const stand_in *each = serial->stand_ins; each; each = each->next)
        if (&each->ref == ref) return each->module;
    return "";
}

void free_stand_ins(void) {
    for (stand_in *next; serial->stand_ins; serial->stand_ins = next) {
        next = serial->stand_ins->next;
        rkn_free(serial->stand_ins);
    }
}

static rkn_type_ref *list_stand_in(stand_in *made, const image_block *block, const rkn_type *type) {
    made->ref = (rkn_type_ref){rkn_intern(block->type_name), type->size, 1, type};
    made->module = rkn_intern(*block->module ? block->module : "game");
    made->next = serial->stand_ins;
    serial->stand_ins = made;
    return &made->ref;
}

// Keeps the save's own description of the block, until a module that knows the type starts.
static rkn_type_ref *make_stand_in(const image *state, const image_block *block) {
    wire in = state->types;
    type_table table;
    stand_in *made = rkn_alloc(sizeof *made + table_memory(in));
    if (made && table_read(&in, TABLE_KEPT, made->memory, &table))
        return list_stand_in(made, block,
                             &table.types[(const table_type *)block->type - state->table.types].type);
    rkn_free(made);
    return NULL;
}

static bool is_current(const rkn_type_ref *ref) {
    const rkn_loaded *code = rkn_loader_holding(ref);
    return code ? is_running(code) : !*stand_in_module(ref);
}

static bool has_old_name(const rkn_type *type, const char *name) {
    for (const rule *each = rules_of(type); each; each = each->next)
        if (each->is->kind == RKN_RULE_RENAMED_TYPE_ && same_text(each->is->other, name)) return true;
    return false;
}

// Two typedefs of one struct are different components, so the name as written counts most.
static int likeness(const image_block *block, const rkn_type *type, const char *written) {
    const char *old = block->type_name;
    if (is_type_name(old) && same_text(old, written)) return 4 + same_layout(block->type, type);
    if (has_old_name(type, is_type_name(old) ? old : block->type->name)) return 3;
    bool is_alias = is_type_name(old) && is_type_name(written) && !strstr(old, block->type->name);
    if (is_alias || !same_label(block->type, type)) return 0;
    return same_layout(block->type, type) ? 2 : !has_fields(type) || *type->name;
}

static rkn_type_ref *find_by_name(const schema *build, const image_block *block) {
    rkn_type_ref *best = NULL;
    int best_likeness = 0;
    for (const rkn_anchor *anchor = build->anchors; anchor < build->anchors + build->anchor_count; anchor++) {
        rkn_type_ref *ref = anchor_ref(build, anchor);
        int alike = likeness(block, anchor->type, ref->name);
        if (alike <= best_likeness) continue;
        best = ref;
        best_likeness = alike;
    }
    return best;
}

// Where `from` points to `target`, what the same field of `to` points to; or NULL.
static const rkn_type *new_target(const rkn_type *from, const rkn_type *to, const rkn_type *target) {
    from = innermost(from);
    to = innermost(to);
    if (from->kind != to->kind) return NULL;
    if (from->kind == RKN_KIND_POINTER) return same_label(from->element, target) ? to->element : NULL;
    const int *sources = has_fields(from) ? match_fields(from, to) : NULL;
    for (uint32_t i = 0; sources && i < to->count; i++) {
        const rkn_type *found =
            sources[i] < 0 ? NULL : new_target(from->fields[sources[i]].type, to->fields[i].type, target);
        if (found) return found;
    }
    return NULL;
}

rkn_type_ref *running_ref_of(const char *module, const rkn_type *type) {
    const rkn_loaded *code = running_build(module);
    const schema *build = code ? schema_of(code) : NULL;
    for (size_t i = 0; build && i < build->anchor_count; i++) {
        const rkn_type *named = build->anchors[i].type;
        // `int` and `int32_t` are two types in a schema.
        if (named == type || (is_number(type) && same_label(named, type) && same_layout(named, type)))
            return anchor_ref(build, &build->anchors[i]);
    }
    return NULL;
}

// The build may allocate none of a type, and so have no anchor for it, while its pointers still lead to some.
static rkn_type_ref *ref_of(const image_block *block, const rkn_type *type) {
    rkn_type_ref *named = running_ref_of(block->module, type);
    if (named || (same_label(block->type, type) && same_layout(block->type, type))) return named;
    stand_in *made = rkn_alloc(sizeof *made);
    return made ? list_stand_in(made, block, type) : NULL;
}

static rkn_type_ref *find_by_pointers(const migration *move, const image_block *block) {
    for (size_t i = 0; i < move->state->count; i++) {
        rkn_scratch work = work_begin();
        const rkn_type *holder = move->to[i].ref ? resolve_type(move->to[i].ref) : NULL;
        const rkn_type *target = holder ? new_target(move->state->blocks[i].type, holder, block->type) : NULL;
        rkn_scratch_end(work);
        if (target && target->size && can_convert(block->type, target)) return ref_of(block, target);
    }
    return NULL;
}

static bool was_known(const migration *move, const image_block *block, const rkn_type *type) {
    for (size_t i = 0; i < move->state->count; i++)
        if (same_label(move->state->blocks[i].type, type)) return true;
    const rkn_loaded *code = block->ref ? rkn_loader_holding(block->ref) : NULL;
    const schema *old = code ? code->schema : NULL;
    for (size_t i = 0; old && i < old->anchor_count; i++)
        if (same_label(old->anchors[i].type, type)) return true;
    return false;
}

// The one struct with a new name and the very same fields.
static rkn_type_ref *find_by_layout(const migration *move, const schema *build, const image_block *block) {
    const rkn_anchor *found = NULL;
    for (const rkn_anchor *anchor = build->anchors; anchor < build->anchors + build->anchor_count; anchor++) {
        if (!has_fields(anchor->type) || !same_layout(block->type, anchor->type) ||
            was_known(move, block, anchor->type))
            continue;
        if (found && found->type != anchor->type) return NULL;
        found = anchor;
    }
    return found ? anchor_ref(build, found) : NULL;
}

typedef enum { BY_NAME, BY_POINTERS, BY_LAYOUT } method;

// False if the module's schema cannot be read.
static bool search(migration *move, size_t index, method how) {
    const image_block *block = &move->state->blocks[index];
    rkn_type_ref **ref = &move->to[index].ref;
    const rkn_loaded *code = *ref || (block->absent && !block->block) ? NULL : running_build(block->module);
    if (!code) return true;
    const schema *build = schema_of(code);
    if (!build) return false;
    *ref = how == BY_NAME       ? find_by_name(build, block)
           : how == BY_POINTERS ? find_by_pointers(move, block)
                                : find_by_layout(move, build, block);
    return true;
}

static rkn_type_ref *known_successor(const image_block *block) {
    const rkn_loaded *game = rkn_loader_game();
    if (block->wanted) return block->wanted;
    if (is_game_block(block) && game && game->game) return game->game->state;
    return block->block && (block->absent || is_current(block->block->type)) ? block->block->type : NULL;
}

// Nothing that runs has the type, so the block keeps it.
static bool keep_type(migration *move, size_t index) {
    const image_block *block = &move->state->blocks[index];
    rkn_type_ref **ref = &move->to[index].ref;
    if (*ref || block->absent) return true;
    const rkn_type *present = block->block ? resolve_type(block->block->type) : NULL;
    if (block->ref)
        *ref = block->ref;
    else if (present && same_layout(block->type, present))
        *ref = block->block->type;
    else
        *ref = make_stand_in(move->state, block);
    return *ref != NULL;
}

static size_t count_matched(const migration *move) {
    size_t matched = 0;
    for (size_t i = 0; i < move->state->count; i++) matched += move->to[i].ref != NULL;
    return matched;
}

bool find_successors(migration *move) {
    image *state = move->state;
    for (size_t i = 0; i < state->count; i++) {
        if (state->saved) state->blocks[i].block = rkn_world_find(state->blocks[i].name);
        move->to[i].ref = known_successor(&state->blocks[i]);
    }
    for (method how = BY_NAME; how <= BY_LAYOUT;) {
        size_t matched = count_matched(move);
        for (size_t i = 0; i < state->count; i++)
            if (!search(move, i, how)) return false;
        // A block that was found through a pointer may itself point to others.
        if (how != BY_POINTERS || count_matched(move) == matched) how++;
    }
    for (size_t i = 0; i < state->count; i++)
        if (!keep_type(move, i)) return false;
    return true;
}
