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

static uintptr_t follow_into_world(pointer_field field, const reference *old) {
    const image *state = field.move->state;
    const destination *to = &field.move->to[old->block - state->blocks];
    const rkn_type *old_target = field.step->from.type->element, *target = field.step->to.type->element;
    size_t offset = old->offset;
    // Memory can hold a pointer past a block's last item, which a save must not be able to make up.
    bool in_bounds = to->ref && (!state->saved || offset <= to->count * old->block->type->size);
    if (in_bounds && take_shortcut(field, old, &offset)) return (uintptr_t)to->items + offset;

    bool is_unmoved = in_bounds && to->same_layout && same_label(old_target, target);
    if (is_unmoved) return (uintptr_t)to->items + offset;

    route way;
    path_find(&way, old->block->type, old->block->count, offset, old_target);
    route_array array = {way.item, old->block->count, old->block->type->size, in_bounds ? to->type->size : 0};
    if (in_bounds && path_follow(&way, to->type, target, &offset, &array)) {
        if (way.typed && array.index < array.count)
            field.move->last =
                (shortcut){field.step, old->block, array, old->offset - array.index * array.old_stride,
                           offset - array.index * array.new_stride};
        return (uintptr_t)to->items + offset;
    }
    return lose(field, path_label(&way, block_root(old->block), old->block->single).text);
}

// Zero if the running build has nothing of that name and shape.
static uintptr_t find_symbol(const saved_name *name, const rkn_type *target) {
    const rkn_loaded *code = running_build(name->module);
    const schema *build = code ? schema_of(code) : NULL;
    const rkn_symbol *symbol = build ? symbol_named(build, name->text, name->file) : NULL;
    if (!symbol) return 0;
    bool is_function = symbol->kind == RKN_SYMBOL_FUNCTION;
    if (is_function ? name->index || name->inner : target->kind == RKN_KIND_FUNCTION) return 0;
    uint64_t offset = (uint64_t)name->index * symbol->stride + name->inner;
    return name->inner < symbol->stride && offset < symbol->size ? code->base + symbol->address + offset : 0;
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
        uintptr_t found = old.code && is_running(old.code) ? address : find_symbol(&old.name, target);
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

void migrate_link(pass *run, op *step, const uint8_t *from, uint8_t *to) {
    migration *move = (migration *)run;
    size_t size = step->to.type->size;
    uint64_t value = load(from, smaller(step->from.type->size, sizeof value));
    struct memo_entry *known = memo_slot(&move->recent, step, value);
    if (known->step == step && known->from == value) {
        memcpy(to, &known->to, size);
        return;
    }
    if (step->kind == OP_HANDLE) {
        migrate_handle(move, step, from, to);
    } else {
        uintptr_t address = migrate_pointer((pointer_field){move, step, from}, value);
        memcpy(to, &address, sizeof address);
    }
    if (size <= sizeof value) *known = (struct memo_entry){step, value, load(to, size)};
}
