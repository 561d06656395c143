// Plans that take values out of memory, for a save or for the hash.
#include "plan.h"

#include <stdlib.h>

typedef struct {
    plan *steps;
    bool packed;   // Each value follows the last. Otherwise it stays where it is.
    bool unsure;   // Inside a union whose member in use is not known.
    uint32_t size; // Packed so far.
} exporter;

static bool add_value(exporter *out, const rkn_field *field);

// Where the value of `field` goes.
static rkn_field claim(exporter *out, const rkn_field *field) {
    if (!out->packed) return *field;
    rkn_field into = {.name = field->name, .type = field->type, .offset = out->size};
    out->size += field->type->size;
    return into;
}

static bool add_link(exporter *out, op_kind kind, const rkn_field *field) {
    rkn_field into = claim(out, field);
    if (!out->unsure) return plan_add(out->steps, kind, field, &into) != NULL;
    if (kind == OP_POINTER && !out->packed && !plan_add(out->steps, OP_MAYBE_POINTER, field, &into))
        return false;
    return plan_add_copy(out->steps, field, &into, NULL);
}

static bool add_array(exporter *out, const rkn_field *field) {
    plan body = {0};
    exporter inner = {&body, out->packed, out->unsure, 0};
    rkn_field element = whole_of(field->type->element), first = element_of(field, 0), into = first;
    if (!add_value(&inner, &element)) return false;
    if (out->packed) {
        rkn_type *packed = work_alloc(1, sizeof *packed);
        if (!packed) return false;
        packed->size = inner.size;
        into = (rkn_field){.type = packed, .offset = out->size};
        out->size += inner.size * field->type->count;
    }
    return plan_add_loop(out->steps, &first, &into, field->type->count, body);
}

// An anonymous member goes by the first name inside it.
static const char *sort_name(const rkn_field *field) {
    const char *first = field->name;
    for (uint32_t i = 0; !*field->name && has_fields(field->type) && i < field->type->count; i++) {
        const char *name = sort_name(&field->type->fields[i]);
        if (!*first || strcmp(name, first) < 0) first = name;
    }
    return first;
}

static int compare_fields(const void *a, const void *b) {
    return strcmp(sort_name(*(const rkn_field *const *)a), sort_name(*(const rkn_field *const *)b));
}

static const rkn_field **ordered_fields(const exporter *out, const rkn_type *type) {
    const rkn_field **fields = (const rkn_field **)work_alloc(type->count, sizeof(const rkn_field *));
    for (uint32_t i = 0; fields && i < type->count; i++) fields[i] = &type->fields[i];
    if (fields && out->packed) qsort((void *)fields, type->count, sizeof(const rkn_field *), compare_fields);
    return fields;
}

// With `cases`, each member goes into a plan of its own.
static bool add_members(exporter *out, const rkn_field *outer, plan *steps, plan *cases) {
    const rkn_field **fields = ordered_fields(out, outer->type);
    exporter inner = {steps, out->packed, out->unsure || !cases, out->size};
    for (uint32_t i = 0; fields && i < outer->type->count; i++) {
        rkn_field member = member_of(outer, fields[i]);
        if (cases) inner.steps = &cases[fields[i] - outer->type->fields];
        if (!add_value(&inner, &member)) return false;
    }
    out->size = inner.size;
    return fields != NULL;
}

static bool add_tagged_union(exporter *out, const rkn_field *field, const rkn_field *tag) {
    op *step = plan_add(out->steps, OP_UNION, tag, tag);
    if (!step) return false;
    step->tag = field->tag;
    step->cases = work_alloc(field->type->count, sizeof *step->cases);
    exporter fallback = *out;
    return step->cases && add_members(&fallback, field, &step->body, NULL) &&
           add_members(out, field, NULL, step->cases);
}

static bool add_struct(exporter *out, const rkn_field *outer) {
    const rkn_field **fields = ordered_fields(out, outer->type);
    for (uint32_t i = 0; fields && i < outer->type->count; i++) {
        rkn_field member = member_of(outer, fields[i]);
        bool tagged = member.tag && !out->unsure;
        rkn_field tag = tagged ? member_of(outer, &outer->type->fields[member.tag->field]) : member;
        if (!(tagged ? add_tagged_union(out, &member, &tag) : add_value(out, &member))) return false;
    }
    return fields != NULL;
}

static bool add_value(exporter *out, const rkn_field *field) {
    const rkn_type *type = field->type;
    if (codec_of(type)) return add_link(out, OP_HANDLE, field);
    if (type->kind == RKN_KIND_POINTER) return add_link(out, OP_POINTER, field);
    if (type->kind == RKN_KIND_ARRAY) return add_array(out, field);
    if (type->kind == RKN_KIND_STRUCT) return add_struct(out, field);
    if (is_pointer_union(type)) {
        rkn_field member = member_of(field, type->fields);
        return add_value(out, &member);
    }
    if (type->kind == RKN_KIND_UNION) return add_members(out, field, out->steps, NULL);
    rkn_field into = claim(out, field);
    return plan_add_copy(out->steps, field, &into, NULL);
}

bool plan_save(plan *made, const rkn_type *type) {
    rkn_field item = whole_of(type);
    return add_value(&(exporter){.steps = made}, &item);
}

bool plan_hash(plan *made, const rkn_type *type, size_t *size) {
    rkn_field item = whole_of(type);
    exporter out = {.steps = made, .packed = true};
    bool added = add_value(&out, &item);
    *size = out.size;
    return added;
}
