// What the loader asks of the serializer around a swap.
#include "migrate.h"

// Follows pointers too. `seen` holds the structs that are being compared already.
static bool deeply_same(const rkn_type *a, const rkn_type *b, rkn_map *seen) {
    if (!same_layout(a, b)) return false;
    if (a->element) return deeply_same(a->element, b->element, seen);
    if (!has_fields(a)) return true;
    const uint64_t *partner = rkn_map_find(seen, (uintptr_t)a);
    if (partner) return *partner == (uintptr_t)b;
    if (!rkn_map_put(seen, (uintptr_t)a, (uintptr_t)b)) return false;
    for (uint32_t i = 0; i < a->count; i++)
        if (!deeply_same(a->fields[i].type, b->fields[i].type, seen)) return false;
    return true;
}

static bool same_state(const rkn_loaded *old_code, const rkn_loaded *new_code) {
    const rkn_module_state *old = old_code->module->state, *new = new_code->module->state;
    if (!old || !new) return old == new;
    const rkn_type *a = resolve_type(old->type), *b = resolve_type(new->type);
    rkn_map seen = {0};
    bool same = a && b && deeply_same(a, b, &seen);
    rkn_map_free(&seen);
    return same;
}

static void warn_of_globals(const schema *old, const schema *new) {
    rkn_buffer names = {0};
    for (const rkn_symbol *symbol = old->symbols; symbol < old->symbols + old->symbol_count; symbol++) {
        if (symbol->kind != RKN_SYMBOL_VARIABLE || !symbol_named(new, symbol->name, symbol->file)) continue;
        if (first_warning(symbol->name))
            rkn_buffer_printf(&names, "%s%s", names.size ? ", " : "", symbol->name);
    }
    if (names.size)
        rkn_log_warn(
            "global variables start afresh on each reload: %s; move what should last into the game's struct, "
            "and make the rest const",
            names.data);
    rkn_buffer_free(&names);
}

static bool migrate(const rkn_loaded *old_code, const rkn_loaded *new_code, rkn_buffer *changes) {
    rkn_scratch work = work_begin();
    rkn_buffer line = {0};
    image state;
    bool migrated = image_of_world(&state) && migrate_world(&state, FOR_RELOAD, &line);
    rkn_scratch_end(work);
    if (changes) rkn_buffer_append(changes, line.data, line.size);
    rkn_buffer_free(&line);
    if (migrated && old_code && old_code->game && old_code->schema && new_code->schema)
        warn_of_globals(old_code->schema, new_code->schema);
    return migrated;
}

static const char *describe(rkn_loaded *code) { return describe_build(code) ? NULL : rkn_error(); }

const rkn_keeper_api keeper_table = {
    .describe = describe,
    .forget = forget_build,
    .same_state = same_state,
    .migrate = migrate,
    .adopt = adopt_block,
};
