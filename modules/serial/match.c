// Decides which old field each new field continues.
#include "builds.h"

// An anonymous member is known by any name inside it.
static bool share_a_member(const rkn_type *a, const rkn_type *b) {
    for (uint32_t i = 0; has_fields(a) && i < a->count; i++) {
        const rkn_field *field = &a->fields[i];
        if (*field->name ? has_member(b, field->name) : share_a_member(field->type, b)) return true;
    }
    return false;
}

// Starts at `hint`, since most fields keep their order.
static int find_field(const rkn_type *type, const char *name, const rkn_type *inner, uint32_t hint) {
    for (uint32_t n = 0; n < type->count; n++) {
        uint32_t i = (hint + n) % type->count;
        const rkn_field *field = &type->fields[i];
        if (same_text(field->name, name) && (*name || share_a_member(inner, field->type))) return (int)i;
    }
    return -1;
}

static bool same_type(const rkn_field *a, const rkn_field *b) {
    if (a->bit_count != b->bit_count) return false;
    if (a->type->kind == RKN_KIND_POINTER) return same_label(a->type, b->type);
    return same_layout(a->type, b->type) ||
           (same_label(a->type, b->type) && (*a->type->name || a->type->element));
}

// One field gone and one new, of one type and in one place.
static void match_lone_rename(const rkn_type *from, const rkn_type *to, int *sources, const bool *taken) {
    if (from->count != to->count) return;
    uint32_t unmatched = 0, index = 0;
    for (uint32_t i = 0; i < to->count; i++) {
        if (sources[i] >= 0) continue;
        unmatched++;
        index = i;
    }
    if (unmatched != 1 || taken[index]) return;
    const rkn_field *old = &from->fields[index], *new = &to->fields[index];
    bool has_moved = has_member(to, old->name) || has_member(from, new->name); // Into a union, or out of one.
    if (!has_moved && same_type(old, new)) sources[index] = (int)index;
}

int *match_fields(const rkn_type *from, const rkn_type *to) {
    int *sources = work_alloc(to->count, sizeof *sources);
    bool *taken = work_alloc(from->count, sizeof *taken);
    if (!sources || !taken) return NULL;
    uint32_t hint = 0;
    for (uint32_t i = 0; i < to->count; i++) {
        int found = find_field(from, to->fields[i].name, to->fields[i].type, hint);
        sources[i] = found >= 0 && !taken[found] ? found : -1;
        if (found < 0) continue;
        taken[found] = true;
        hint = (uint32_t)found + 1;
    }
    // A declared old name counts only in state that lacks the new one. It then outranks a field that has
    // taken the old name over.
    for (const rule *each = rules_of(to); each; each = each->next) {
        if (each->is->kind != RKN_RULE_RENAMED_) continue;
        int index = find_field(to, each->is->field, to, 0), old = find_field(from, each->is->other, to, 0);
        if (index < 0 || old < 0 || sources[index] >= 0) continue;
        for (uint32_t i = 0; i < to->count; i++)
            if (sources[i] == old) sources[i] = -1;
        sources[index] = old;
        taken[old] = true;
    }
    match_lone_rename(from, to, sources, taken);
    return sources;
}

const rkn_field *matched_field(const rkn_type *to, const int *sources, uint32_t index) {
    if (index < to->count && sources[index] == (int)index) return &to->fields[index];
    for (uint32_t i = 0; i < to->count; i++)
        if (sources[i] == (int)index) return &to->fields[i];
    return NULL;
}

bool can_convert(const rkn_type *from, const rkn_type *to) {
    if (from->flags & RKN_TYPE_HANDLE || codec_of(from) || codec_of(to)) {
        if (from->kind != RKN_KIND_ARRAY && to->kind != RKN_KIND_ARRAY)
            return same_text(from->name, to->name);
    }
    if (from->kind == RKN_KIND_ARRAY) return can_convert(from->element, to);
    if (to->kind == RKN_KIND_ARRAY) return can_convert(from, to->element);
    return from->kind == to->kind || (is_number(from) && is_number(to));
}
