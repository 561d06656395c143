// Where a pointer or a handle leads once its state has migrated.
#include "migrate.h"

typedef struct {
    migration *move;
    op *step;
    const uint8_t *from;
} pointer_field;

static uintptr_t lose(pointer_field field, const char *what) {
    pass_warn(&field.move->run, field.step, field.from, "pointed to %s, which is gone; it is now null", what);
    return 0;
}

static bool take_shortcut(pointer_field field, const reference *old, size_t *offset) {
    const shortcut *last = &field.move->last;
    if (last->step != field.step || last->block != old->block || old->offset < last->old_first) return false;
    size_t distance = old->offset - last->old_first, index = distance / last->array.old_stride;
    if (index >= last->array.count || distance % last->array.old_stride) return false;
    *offset = last->new_first + index * last->array.new_stride;
    return true;
}

// A pointer that says nothing true of what it leads to can be followed only by its address.
static void warn_if_unsure(pointer_field field, const image_block *block, const rkn_type *type, route *way,
                           size_t offset) {
    if (field.step->warned) return;
    const rkn_type *target = field.step->to.type->element;
    const rkn_type *last = path_end(way, block->type);
    label place = path_label(way, block_root(block), block->single);
    if (field.step->target_changed && (last->element ? last->element : last)->size == 1)
        pass_warn(
            &field.move->run, field.step, field.from,
            "points to bytes at %s, which have not followed the change to %s; allocate it with rkn_new()",
            place.text, type_label(target).text);
    if (target->kind != RKN_KIND_OPAQUE || (!block->single && !way->depth)) return;
    for (size_t inner; path_go_inward(way, block->type);)
        if (path_follow(way, type, target, &inner, &(route_array){0}) && inner != offset)
            pass_warn(&field.move->run, field.step, field.from,
                      "pointed to both %s and %s, and stays with the former; give it a type to say which",
                      place.text, path_label(way, block_root(block), block->single).text);
}

static uintptr_t follow_into_world(pointer_field field, const reference *old) {
    const image *state = field.move->state;
    const destination *to = &field.move->to[old->block - state->blocks];
    const rkn_type *old_target = field.step->from.type->element, *target = field.step->to.type->element;
    size_t offset = old->offset;
    // Memory can hold a pointer past a block's last item, which a save must not be able to make up.
    bool in_bounds = to->ref && (!state->saved || offset <= to->count * old->block->type->size);
    if (in_bounds && take_shortcut(field, old, &offset)) return (uintptr_t)to->items + offset;

    bool is_unmoved =
        in_bounds && to->same_layout && !field.step->target_changed && same_label(old_target, target);
    if (is_unmoved) return (uintptr_t)to->items + offset;

    route way;
    path_find(&way, old->block->type, old->block->count, offset, old_target);
    route_array array = {way.item, old->block->count, old->block->type->size, in_bounds ? to->type->size : 0};
    if (in_bounds && path_follow(&way, to->type, target, &offset, &array)) {
        if (way.typed && array.index < array.count)
            field.move->last =
                (shortcut){field.step, old->block, array, old->offset - array.index * array.old_stride,
                           offset - array.index * array.new_stride};
        if (!way.typed) warn_if_unsure(field, old->block, to->type, &way, offset);
        return (uintptr_t)to->items + offset;
    }
    return lose(field, path_label(&way, block_root(old->block), old->block->single).text);
}

// Zero if the running build has no such place.
static uintptr_t find_symbol(pointer_field field, const saved_name *name) {
    const rkn_type *target = field.step->to.type->element;
    const rkn_loaded *code = running_build(name->module);
    const schema *build = code ? symbols_of(code) : NULL;
    const rkn_symbol *symbol = build ? symbol_named(build, name->text, name->file) : NULL;
    if (!symbol || !symbol->type != !name->type) return 0;
    if (!symbol->type) return name->offset ? 0 : code->base + symbol->address;
    if (target->kind == RKN_KIND_FUNCTION) return 0;
    route way;
    size_t offset;
    path_find(&way, name->type, 1, name->offset, field.step->from.type->element);
    bool found = path_follow(&way, symbol->type, target, &offset, &(route_array){0});
    return found && offset <= symbol->size ? code->base + symbol->address + offset : 0;
}

// Replaced code stays mapped, so its constants are good for as long as they mean the same.
static bool can_stay(pointer_field field, const reference *old, uintptr_t address) {
    if (!old->code) return false;
    if (is_running(old->code) || !running_build(old->code->module->name)) return true;
    const rkn_symbol *symbol = symbol_at((const void *)address); // NOLINT(performance-no-int-to-ptr)
    const rkn_type *target = field.step->to.type->element;
    return (!symbol || symbol->kind == RKN_SYMBOL_CONSTANT) && target->kind != RKN_KIND_FUNCTION &&
           same_layout(field.step->from.type->element, target);
}

static uintptr_t keep_foreign(pointer_field field, uintptr_t address) {
    pass *run = &field.move->run;
    if (field.move->state->saved) return lose(field, "something that the save does not name");
    if (field.step->warned || run->quiet) return address;
    if (field.step->to.type->element->kind == RKN_KIND_FUNCTION) return address; // A library's.
    if (field.step->target_changed)
        pass_warn(run, field.step, field.from,
                  "points outside the world, to memory that has not followed the change to %s: restart, and "
                  "allocate it with rkn_new()",
                  type_label(field.step->to.type->element).text);
    label about = {""};
    label_add(&about, "%s %s", run->root, field.step->from.name);
    if (first_warning(about.text))
        pass_warn(run, field.step, field.from,
                  "points outside the world: it is kept, but its memory will not migrate, roll back or save; "
                  "allocate it with rkn_new()");
    field.step->warned = true;
    return address;
}

static uintptr_t migrate_pointer(pointer_field field, uintptr_t address) {
    const image *state = field.move->state;
    const rkn_type *target = field.step->to.type->element;
    reference old = read_reference(state, field.from, field.step->from.type);
    switch (old.kind) {
    case TO_WORLD:
        return target->kind == RKN_KIND_FUNCTION && state->saved ? lose(field, "data")
                                                                 : follow_into_world(field, &old);
    case TO_TEXT:
        if (target->size > 1 || target->kind == RKN_KIND_FUNCTION) return lose(field, "text");
        return state->saved ? (uintptr_t)rkn_intern(old.name.text) : address;
    case TO_SYMBOL: {
        uintptr_t found = old.code && is_running(old.code) ? address : find_symbol(field, &old.name);
        return found ? found : can_stay(field, &old, address) ? address : lose(field, old.name.text);
    }
    case TO_UNNAMED:
        return can_stay(field, &old, address) ? address : lose(field, "a constant of another type");
    default: return keep_foreign(field, address);
    }
}

static void migrate_handle(migration *move, op *step, const uint8_t *from, uint8_t *to) {
    const rkn_codec *codec = codec_of(step->to.type);
    const char *text = read_handle(move->state, from, step->from.type);
    if (!text || (codec && !codec->from_text) || (codec && codec->from_text(codec->type, text, to))) return;
    memset(to, 0, step->to.type->size);
    pass_warn(&move->run, step, from, "held \"%s\", and is now null: %s", text,
              codec ? rkn_error() : "no running module loads it");
}

// No number is by chance the address of a function, or of something of the right type in the world.
static bool is_pointer_in_use(const image *state, const op *step, const uint8_t *from) {
    const rkn_type *target = step->from.type->element;
    reference to = read_reference(state, from, step->from.type);
    if (to.kind != TO_WORLD && to.kind != TO_SYMBOL) return false;
    if (target->kind == RKN_KIND_OPAQUE) return true;
    if (to.kind == TO_SYMBOL && !to.name.type) return target->kind == RKN_KIND_FUNCTION && !to.name.offset;
    route way;
    if (to.kind == TO_WORLD)
        path_find(&way, to.block->type, to.block->count, to.offset, target);
    else
        path_find(&way, to.name.type, 1, to.name.offset, target);
    return way.typed;
}

void migrate_link(pass *run, op *step, const uint8_t *from, uint8_t *to) {
    migration *move = (migration *)run;
    if (step->kind == OP_ITEMS && defer_list(move, step, from, to)) return;
    size_t size = step->to.type->size;
    uint64_t value = load(from, smaller(step->from.type->size, sizeof value));
    struct memo_entry *known = memo_slot(&move->recent, step, value);
    if (known->step == step && known->from == value) {
        memcpy(to, &known->to, size);
        return;
    }
    if (step->kind == OP_MAYBE_POINTER && !is_pointer_in_use(move->state, step, from)) return;
    if (step->kind == OP_HANDLE) {
        migrate_handle(move, step, from, to);
    } else {
        uintptr_t address = migrate_pointer((pointer_field){move, step, from}, value);
        memcpy(to, &address, sizeof address);
    }
    if (size <= sizeof value) *known = (struct memo_entry){step, value, load(to, size)};
}
