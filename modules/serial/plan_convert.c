// Plans that carry values from one type to another, by name.
#include "convert.h"

#include "type_table.h"

// Defaults

// What an enclosing struct gives, unless that is zero; then the type's own.
static const uint8_t *defaults_for(const rkn_field *field, const uint8_t *given) {
    if (given && !is_zero(given, field_bytes(field))) return given;
    for (const rule *each = rules_of(field->type); each; each = each->next)
        if (each->is->kind == RKN_RULE_DEFAULT_) return each->is->defaults;
    return NULL;
}

static bool start_elements(converter *out, const rkn_field *array, uint32_t first, const uint8_t *defaults) {
    const rkn_type *type = array->type;
    size_t stride = type->element->size;
    for (; defaults && first < type->count &&
           !is_zero(defaults + first * stride, (type->count - first) * stride);
         first++) {
        rkn_field element = element_of(array, first);
        if (!start_afresh(out, &element, defaults + first * stride)) return false;
    }
    plan body = {0};
    rkn_field element = whole_of(type->element), nothing = element, rest = element_of(array, first);
    static const rkn_type empty = {.name = ""};
    nothing.type = &empty;
    return start_afresh(&(converter){&body, out->source}, &element, NULL) &&
           plan_add_loop(out->steps, &nothing, &rest, type->count - first, body);
}

bool start_afresh(converter *out, const rkn_field *to, const uint8_t *defaults) {
    const rkn_type *type = to->type;
    defaults = defaults_for(to, defaults);
    if (type->kind == RKN_KIND_STRUCT) {
        for (uint32_t i = 0; i < type->count; i++) {
            rkn_field member = member_of(to, &type->fields[i]);
            if (!start_afresh(out, &member, inside(defaults, type->fields[i].offset))) return false;
        }
        return true;
    }
    if (type->kind == RKN_KIND_ARRAY && !(defaults && is_number(type->element)))
        return start_elements(out, to, 0, defaults);
    rkn_field constant = *to;
    constant.offset = 0;
    return !defaults || plan_add_copy(out->steps, &constant, to, defaults);
}

bool lose(converter *out, const rkn_field *from, const char *reason) {
    op *step = plan_add(out->steps, OP_LOST, from, from);
    if (step) step->reason = reason;
    return step != NULL;
}

bool convert_pointer(converter *out, op_kind kind, const rkn_field *from, const rkn_field *to) {
    const rkn_type *old = from->type->element, *new = to->type->element;
    op *step = plan_add(out->steps, kind, from, to);
    if (step) step->target_changed = has_fields(old) && has_fields(new) && !same_layout(old, new);
    return step != NULL;
}

// Arrays

static bool convert_arrays(converter *out, const rkn_field *from, const rkn_field *to,
                           const uint8_t *defaults) {
    uint32_t count = (uint32_t)smaller(from->type->count, to->type->count), done = 0;
    if (is_text(from->type) && is_text(to->type) && count > 0 && count < from->type->count)
        return plan_add(out->steps, OP_TEXT, from, to) != NULL;

    // Elements that the defaults tell apart each need steps of their own.
    size_t stride = to->type->element->size;
    bool one_by_one = defaults && !is_number(to->type->element);
    for (; one_by_one && done < count && !is_zero(defaults + done * stride, (count - done) * stride);
         done++) {
        rkn_field old = element_of(from, done), new = element_of(to, done);
        if (!convert(out, &old, &new, defaults + done * stride)) return false;
    }
    plan body = {0};
    rkn_field old = whole_of(from->type->element), new = whole_of(to->type->element);
    if (!convert(&(converter){&body, out->source}, &old, &new, NULL)) return false;
    old = element_of(from, done);
    new = element_of(to, done);
    // Text that gains room must not gain the tail of its default.
    if (is_text(to->type)) defaults = NULL;
    return plan_add_loop(out->steps, &old, &new, count - done, body) &&
           start_elements(out, to, count, defaults);
}

// A scalar is the first element of the array that it becomes, or that it was.
static bool convert_rank(converter *out, const rkn_field *from, const rkn_field *to,
                         const uint8_t *defaults) {
    if (from->type->kind == RKN_KIND_ARRAY) {
        rkn_field first = element_of(from, 0);
        return from->type->count ? convert(out, &first, to, defaults) : start_afresh(out, to, defaults);
    }
    rkn_field first = element_of(to, 0);
    return !to->type->count || (convert(out, from, &first, defaults) && start_elements(out, to, 1, defaults));
}

// Structs

static bool is_list(const rkn_type *type) {
    const rkn_field *fields = type->fields;
    return type->size == sizeof(any_list) && type->count == 3 && !*type->name &&
           fields[0].type->kind == RKN_KIND_POINTER && fields[0].offset == 0 &&
           same_text(fields[0].name, "items") && is_integer(fields[1].type) &&
           same_text(fields[1].name, "count") && is_integer(fields[2].type) &&
           same_text(fields[2].name, "capacity");
}

static bool convert_lists(converter *out, const rkn_field *from, const rkn_field *to) {
    rkn_field old = member_of(from, from->type->fields), new = member_of(to, to->type->fields);
    return plan_add_copy(out->steps, from, to, NULL) && convert_pointer(out, OP_ITEMS, &old, &new) &&
           plan_add(out->steps, OP_LIST, from, to);
}

static bool convert_structs(converter *out, const rkn_field *from, const rkn_field *to,
                            const uint8_t *defaults) {
    if (is_list(to->type) && same_layout(from->type, to->type)) return convert_lists(out, from, to);
    const int *sources = match_fields(from->type, to->type);
    for (uint32_t i = 0; sources && i < to->type->count; i++)
        if (!convert_field(out, &(struct_pair){from, to, sources}, i,
                           inside(defaults, to->type->fields[i].offset)))
            return false;
    return sources && (!is_list(to->type) || plan_add(out->steps, OP_LIST, from, to));
}

// Any value

static bool keeps_its_values(const rkn_type *from, const rkn_type *to) {
    for (uint32_t i = 0; i < from->count; i++) {
        const rkn_enumerator *same = enumerator_named(to, from->enumerators[i].name);
        if (!same || same->value != from->enumerators[i].value) return false;
    }
    return true;
}

static bool convert_numbers(converter *out, const rkn_field *from, const rkn_field *to) {
    bool by_name = from->type->kind == RKN_KIND_ENUM && to->type->kind == RKN_KIND_ENUM &&
                   !keeps_its_values(from->type, to->type);
    return plan_add(out->steps, by_name ? OP_ENUM : OP_NUMBER, from, to) != NULL;
}

bool convert(converter *out, const rkn_field *from, const rkn_field *to, const uint8_t *defaults) {
    const rkn_type *old = from->type, *new = to->type;
    bool saved = out->source == FROM_SAVE;
    defaults = defaults_for(to, defaults);
    if (!can_convert(old, new))
        return lose(out, from, "its new type cannot hold it") && start_afresh(out, to, defaults);
    if (same_layout(old, new) && !holds_pointers(old) &&
        !(saved && (holds_handles(old) || holds_handles(new))))
        return plan_add_copy(out->steps, from, to, NULL);

    if (old->kind == RKN_KIND_ARRAY && new->kind == RKN_KIND_ARRAY)
        return convert_arrays(out, from, to, defaults);
    if (old->kind == RKN_KIND_ARRAY || new->kind == RKN_KIND_ARRAY)
        return convert_rank(out, from, to, defaults);
    if (saved && (old->flags & RKN_TYPE_HANDLE || codec_of(new)))
        return !(old->flags & RKN_TYPE_HANDLE) || plan_add(out->steps, OP_HANDLE, from, to);
    if (is_number(old)) return convert_numbers(out, from, to);
    if (old->kind == RKN_KIND_POINTER) return convert_pointer(out, OP_POINTER, from, to);
    if (old->kind == RKN_KIND_STRUCT) return convert_structs(out, from, to, defaults);
    return old->kind != RKN_KIND_UNION || convert_untagged(out, from, to);
}

bool plan_convert(plan *made, const rkn_type *from, const rkn_type *to, plan_source source) {
    rkn_field old = whole_of(from), new = whole_of(to);
    return convert(&(converter){made, source}, &old, &new, NULL);
}
