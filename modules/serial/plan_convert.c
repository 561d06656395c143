// Plans that carry values from one type to another, by name.
#include "plan.h"

#include "type_table.h"

typedef struct {
    plan *steps;
    plan_source source;
} converter;

// `defaults` below is the default for the whole of `to`, or NULL.
static bool convert(converter *out, const rkn_field *from, const rkn_field *to, const uint8_t *defaults);

// Defaults

// What an enclosing struct gives, unless that is zero; then the type's own.
static const uint8_t *defaults_for(const rkn_field *field, const uint8_t *given) {
    if (given && !is_zero(given, field_bytes(field))) return given;
    for (const rule *each = rules_of(field->type); each; each = each->next)
        if (each->is->kind == RKN_RULE_DEFAULT_) return each->is->defaults;
    return NULL;
}

static const uint8_t *inside(const uint8_t *defaults, size_t offset) {
    return defaults ? defaults + offset : NULL;
}

static bool start_afresh(converter *out, const rkn_field *to, const uint8_t *defaults);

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

// For what has no old value. It is zero already.
static bool start_afresh(converter *out, const rkn_field *to, const uint8_t *defaults) {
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

static bool lose(converter *out, const rkn_field *from, const char *reason) {
    op *step = plan_add(out->steps, OP_LOST, from, from);
    if (step) step->reason = reason;
    return step != NULL;
}

static bool convert_pointer(converter *out, op_kind kind, const rkn_field *from, const rkn_field *to) {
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

// Unions

static bool members_are_unchanged(const rkn_type *from, const rkn_type *to, const int *sources) {
    for (uint32_t i = 0; i < from->count; i++) {
        const rkn_field *old = &from->fields[i], *new = matched_field(to, sources, i);
        if (!new || old->bit_count != new->bit_count || !same_layout(old->type, new->type)) return false;
    }
    return true;
}

// For two values of one layout, whose bytes have been copied and may or may not be in use.
static bool trace_pointers(converter *out, const rkn_field *from, const rkn_field *to) {
    const rkn_type *type = from->type;
    if (!holds_pointers(type)) return true;
    if (type->kind == RKN_KIND_POINTER) return convert_pointer(out, OP_MAYBE_POINTER, from, to);
    if (type->kind == RKN_KIND_ARRAY) {
        plan body = {0};
        rkn_field old = whole_of(type->element), new = whole_of(to->type->element);
        if (!trace_pointers(&(converter){&body, out->source}, &old, &new)) return false;
        old = element_of(from, 0);
        new = element_of(to, 0);
        return plan_add_loop(out->steps, &old, &new, type->count, body);
    }
    const int *sources = match_fields(type, to->type);
    for (uint32_t i = 0; sources && i < to->type->count; i++) {
        if (sources[i] < 0) continue;
        rkn_field old = member_of(from, &type->fields[sources[i]]), new = member_of(to, &to->type->fields[i]);
        if (!trace_pointers(out, &old, &new)) return false;
    }
    return sources != NULL;
}

static bool convert_untagged(converter *out, const rkn_field *from, const rkn_field *to, const int *sources) {
    if (!members_are_unchanged(from->type, to->type, sources))
        return lose(out, from,
                    "the union changed, and nothing says which member is in use; give it an RKN_UNION_TAG");
    if (!is_pointer_union(from->type))
        return plan_add_values(out->steps, from, to->offset, NULL) &&
               (out->source == FROM_SAVE || trace_pointers(out, from, to));
    rkn_field old = member_of(from, from->type->fields),
              new = member_of(to, matched_field(to->type, sources, 0));
    return convert(out, &old, &new, NULL);
}

static bool convert_tagged(converter *out, const rkn_field *from, const rkn_field *to,
                           const rkn_field *tag_field) {
    const int *sources = match_fields(from->type, to->type);
    plan *cases = work_alloc(from->type->count, sizeof *cases);
    op *step = sources && cases ? plan_add(out->steps, OP_UNION, tag_field, to) : NULL;
    if (!step) return false;
    step->tag = from->tag;
    step->cases = cases;
    for (uint32_t i = 0; i < from->type->count; i++) {
        converter branch = {&cases[i], out->source};
        const rkn_field *heir = matched_field(to->type, sources, i);
        rkn_field old = member_of(from, &from->type->fields[i]), new = heir ? member_of(to, heir) : old;
        if (!(heir ? convert(&branch, &old, &new, NULL)
                   : lose(&branch, &old, "that member is gone from its union")))
            return false;
    }
    // A tag that names no member says that the union is not in use, so its loss is not worth a warning.
    return !members_are_unchanged(from->type, to->type, sources) ||
           convert_untagged(&(converter){&step->body, out->source}, from, to, sources);
}

// The tag that the new type gives a union, in the field and values of the old type; `tag->variants` stays
// NULL if the old type has no such field. `members` maps the union's members, or is NULL. False without
// memory.
static bool tag_in_old_terms(rkn_union_tag *tag, const rkn_field *new, const rkn_type *from,
                             const rkn_type *to, const int *fields, const int *members) {
    int old_tag = new->tag ? fields[new->tag->field] : -1;
    if (old_tag < 0 || !is_number(from->fields[old_tag].type) ||
        from->fields[old_tag].type->kind == RKN_KIND_FLOAT)
        return true;
    rkn_variant *variants = work_alloc(new->tag->count, sizeof *variants);
    if (!variants) return false;
    *tag = (rkn_union_tag){variants, 0, (uint32_t)old_tag};
    const rkn_type *old_enum = from->fields[old_tag].type, *new_enum = to->fields[new->tag->field].type;
    for (const rkn_variant *each = new->tag->variants; each < new->tag->variants + new->tag->count; each++) {
        int64_t value = each->value;
        int member = members ? members[each->member] : (int)each->member;
        bool by_name = old_enum->kind == RKN_KIND_ENUM && new_enum->kind == RKN_KIND_ENUM;
        if (member >= 0 && (!by_name || enum_convert(new_enum, old_enum, &value)))
            variants[tag->count++] = (rkn_variant){value, (uint64_t)member};
    }
    return true;
}

// Lets a tag that only the new type declares describe the old one. False without memory.
static bool borrow_tag(rkn_field *old, const rkn_field *new, const rkn_type *from, const rkn_type *to,
                       const int *fields) {
    if (!new->tag) return true;
    const int *members = match_fields(old->type, new->type);
    rkn_union_tag *tag = work_alloc(1, sizeof *tag);
    if (!members || !tag || !tag_in_old_terms(tag, new, from, to, fields, members)) return false;
    if (tag->variants) old->tag = tag;
    return true;
}

// Fields that move into or out of an anonymous union

typedef struct {
    const rkn_field *from, *to;
    const int *sources;
} struct_pair;

// One plan for each of `count` members, of which the old struct's tag chooses one. NULL without memory.
static plan *add_cases(converter *out, const struct_pair *pair, const rkn_union_tag *tag, uint32_t count) {
    rkn_field tag_field = member_of(pair->from, &pair->from->type->fields[tag->field]);
    plan *cases = work_alloc(count, sizeof *cases);
    op *step = cases ? plan_add(out->steps, OP_UNION, &tag_field, pair->to) : NULL;
    if (!step) return NULL;
    step->tag = tag;
    step->cases = cases;
    return cases;
}

// The index of the old field that is, or holds, what `to` was; -1 if none is, or it has an heir already.
static int find_moved(const struct_pair *pair, const rkn_field *to, rkn_field *found) {
    int index = find_member(pair->from->type, to->name, strlen(to->name), found);
    bool is_taken = index >= 0 && *pair->from->type->fields[index].name &&
                    matched_field(pair->to->type, pair->sources, (uint32_t)index);
    return is_taken ? -1 : index;
}

static bool has_moved_part(const struct_pair *pair, const rkn_field *to) {
    rkn_field found;
    if (*to->name) return find_moved(pair, to, &found) >= 0;
    for (uint32_t i = 0; has_fields(to->type) && i < to->type->count; i++)
        if (has_moved_part(pair, &to->type->fields[i])) return true;
    return false;
}

static bool convert_moved_member(converter *out, const struct_pair *pair, const rkn_field *to,
                                 const uint8_t *defaults) {
    rkn_field found, inner;
    const rkn_field *holder = &pair->from->type->fields[find_moved(pair, to, &found)];
    rkn_field old = member_of(pair->from, &found);
    if (*holder->name) return convert(out, &old, to, defaults);
    if (holder->tag) {
        plan *cases = add_cases(out, pair, holder->tag, holder->type->count);
        int member = find_member(holder->type, to->name, strlen(to->name), &inner);
        return cases && convert(&(converter){&cases[member], out->source}, &old, to, defaults);
    }
    if ((holds_pointers(old.type) && !is_pointer_union(holder->type)) || holds_handles(old.type))
        return lose(out, &old, "it left a union, and nothing says that it was the member in use");
    return convert(out, &old, to, defaults);
}

// Of the members of a union, the first that has an old value gets it.
static bool convert_moved(converter *out, const struct_pair *pair, const rkn_field *to,
                          const uint8_t *defaults) {
    if (!has_moved_part(pair, to)) return start_afresh(out, to, defaults);
    if (*to->name) return convert_moved_member(out, pair, to, defaults);
    bool is_union = to->type->kind == RKN_KIND_UNION, is_filled = false;
    for (uint32_t i = 0; i < to->type->count; i++) {
        rkn_field member = member_of(to, &to->type->fields[i]), found;
        if (is_union && !has_moved_part(pair, &member)) continue;
        if (!is_filled) {
            if (!convert_moved(out, pair, &member, inside(defaults, to->type->fields[i].offset)))
                return false;
            is_filled = is_union;
        } else if (find_moved(pair, &member, &found) >= 0) {
            rkn_field old = member_of(pair->from, &found);
            if (!lose(out, &old, "it now shares a union with an earlier field; give it an RKN_UNION_TAG"))
                return false;
        }
    }
    return true;
}

// For a field of the new struct that continues none of the old one's as a whole.
static bool convert_unmatched(converter *out, const struct_pair *pair, const rkn_field *to,
                              const uint8_t *defaults) {
    if (*to->name || !to->tag) return convert_moved(out, pair, to, defaults);
    rkn_union_tag *tag = work_alloc(1, sizeof *tag);
    if (!tag || !tag_in_old_terms(tag, to, pair->from->type, pair->to->type, pair->sources, NULL))
        return false;
    if (!tag->variants || !has_moved_part(pair, to)) return convert_moved(out, pair, to, defaults);
    plan *cases = add_cases(out, pair, tag, to->type->count);
    for (uint32_t i = 0; cases && i < to->type->count; i++) {
        rkn_field member = member_of(to, &to->type->fields[i]);
        if (!convert_moved(&(converter){&cases[i], out->source}, pair, &member, NULL)) return false;
    }
    return cases != NULL;
}

// Structs

static bool is_list(const rkn_type *type) {
    return type->count == 3 && type->fields[0].type->kind == RKN_KIND_POINTER && !*type->name &&
           same_text(type->fields[0].name, "items") && same_text(type->fields[1].name, "count") &&
           same_text(type->fields[2].name, "capacity");
}

static bool convert_field(converter *out, const rkn_field *from, const rkn_field *to, const int *sources,
                          uint32_t index, const uint8_t *defaults) {
    const rkn_field *field = &to->type->fields[index];
    rkn_field new = member_of(to, field);
    defaults = inside(defaults, field->offset);
    if (sources[index] < 0) return convert_unmatched(out, &(struct_pair){from, to, sources}, &new, defaults);

    rkn_field old = member_of(from, &from->type->fields[sources[index]]);
    if (old.type->kind != RKN_KIND_UNION || new.type->kind != RKN_KIND_UNION)
        return convert(out, &old, &new, defaults);
    if (!old.tag && !borrow_tag(&old, &new, from->type, to->type, sources)) return false;
    if (!old.tag) return convert(out, &old, &new, defaults);
    rkn_field tag = member_of(from, &from->type->fields[old.tag->field]);
    return convert_tagged(out, &old, &new, &tag);
}

static bool convert_structs(converter *out, const rkn_field *from, const rkn_field *to,
                            const uint8_t *defaults) {
    const int *sources = match_fields(from->type, to->type);
    for (uint32_t i = 0; sources && i < to->type->count; i++)
        if (!convert_field(out, from, to, sources, i, defaults)) return false;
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

static bool convert(converter *out, const rkn_field *from, const rkn_field *to, const uint8_t *defaults) {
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
    if (old->kind != RKN_KIND_UNION) return true;
    const int *sources = match_fields(old, new);
    return sources && convert_untagged(out, from, to, sources);
}

bool plan_convert(plan *made, const rkn_type *from, const rkn_type *to, plan_source source) {
    rkn_field old = whole_of(from), new = whole_of(to);
    return convert(&(converter){made, source}, &old, &new, NULL);
}
