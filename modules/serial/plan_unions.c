// The part of a plan that carries a union over, and the fields that move into or out of an anonymous one.
#include "convert.h"

// Unions without a tag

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

bool convert_untagged(converter *out, const rkn_field *from, const rkn_field *to) {
    const int *sources = match_fields(from->type, to->type);
    if (!sources) return false;
    if (!members_are_unchanged(from->type, to->type, sources))
        return lose(out, from,
                    "the union changed, and nothing says which member is in use; give it an RKN_UNION_TAG");
    if (!is_pointer_union(from->type))
        return plan_add_values(out->steps, from, to->offset) &&
               (out->source == FROM_SAVE || trace_pointers(out, from, to));
    rkn_field old = member_of(from, from->type->fields),
              new = member_of(to, matched_field(to->type, sources, 0));
    return convert(out, &old, &new, NULL);
}

// Unions with one

// A step with a case for each of `count` members, of which the old struct's tag chooses one.
static op *add_cases(converter *out, const struct_pair *pair, const rkn_union_tag *tag, uint32_t count) {
    rkn_field tag_field = member_of(pair->from, &pair->from->type->fields[tag->field]);
    plan *cases = work_alloc(count, sizeof *cases);
    op *step = cases ? plan_add(out->steps, OP_UNION, &tag_field, pair->to) : NULL;
    if (!step) return NULL;
    step->tag = tag;
    step->cases = cases;
    return step;
}

static bool convert_tagged(converter *out, const struct_pair *pair, const rkn_field *from,
                           const rkn_field *to) {
    const int *sources = match_fields(from->type, to->type);
    op *step = sources ? add_cases(out, pair, from->tag, from->type->count) : NULL;
    if (!step) return false;
    for (uint32_t i = 0; i < from->type->count; i++) {
        converter branch = {&step->cases[i], out->source};
        const rkn_field *heir = matched_field(to->type, sources, i);
        rkn_field old = member_of(from, &from->type->fields[i]), new = heir ? member_of(to, heir) : old;
        if (!heir && !*from->name && has_member(pair->to->type, old.name)) continue; // It has moved out.
        if (!(heir ? convert(&branch, &old, &new, NULL)
                   : lose(&branch, &old, "that member is gone from its union")))
            return false;
    }
    // A tag that names no member says that the union is not in use, so its loss is not worth a warning.
    return !members_are_unchanged(from->type, to->type, sources) ||
           convert_untagged(&(converter){&step->body, out->source}, from, to);
}

// The tag that the new struct gives a union, in the field and values of the old struct. `*found` stays as it
// is if there is none, or the old struct has no such field. `members` maps the union's members, or is NULL.
static bool tag_in_old_terms(const struct_pair *pair, const rkn_union_tag *new, const int *members,
                             const rkn_union_tag **found) {
    int field = new ? pair->sources[new->field] : -1;
    if (field < 0 || !is_integer(pair->from->type->fields[field].type)) return true;
    rkn_union_tag *tag = work_alloc(1, sizeof *tag);
    rkn_variant *variants = work_alloc(new->count, sizeof *variants);
    if (!tag || !variants) return false;
    *tag = (rkn_union_tag){variants, 0, (uint32_t)field};
    const rkn_type *old_enum = pair->from->type->fields[field].type,
                   *new_enum = pair->to->type->fields[new->field].type;
    bool by_name = old_enum->kind == RKN_KIND_ENUM && new_enum->kind == RKN_KIND_ENUM;
    for (const rkn_variant *each = new->variants; each < new->variants + new->count; each++) {
        int64_t value = each->value;
        int member = members ? members[each->member] : (int)each->member;
        if (member >= 0 && (!by_name || enum_convert(new_enum, old_enum, &value)))
            variants[tag->count++] = (rkn_variant){value, (uint64_t)member};
    }
    *found = tag;
    return true;
}

// `to` continues field `source` of the old struct. A tag that only the new type declares serves for both.
static bool convert_matched(converter *out, const struct_pair *pair, int source, const rkn_field *to,
                            const uint8_t *defaults) {
    rkn_field old = member_of(pair->from, &pair->from->type->fields[source]);
    if (old.type->kind != RKN_KIND_UNION || to->type->kind != RKN_KIND_UNION)
        return convert(out, &old, to, defaults);
    if (!old.tag && to->tag) {
        const int *members = match_fields(old.type, to->type);
        if (!members || !tag_in_old_terms(pair, to->tag, members, &old.tag)) return false;
    }
    return old.tag ? convert_tagged(out, pair, &old, to) : convert(out, &old, to, defaults);
}

// Fields that move into or out of an anonymous union
//
// `home` is the field of the old struct that the union continues, or NO_HOME. What comes from any other is
// an arrival.

enum { NO_HOME = -1 };

static bool convert_moved(converter *out, const struct_pair *pair, const rkn_field *to,
                          const uint8_t *defaults);

// The index of the old field that is, or holds, what `to` was; -1 if none is, or it has an heir already.
static int find_moved(const struct_pair *pair, const rkn_field *to, rkn_field *found) {
    int index = find_member(pair->from->type, to->name, strlen(to->name), found);
    bool is_taken = index >= 0 && *pair->from->type->fields[index].name &&
                    matched_field(pair->to->type, pair->sources, (uint32_t)index);
    return is_taken ? -1 : index;
}

static bool has_arrival(const struct_pair *pair, const rkn_field *to, int home) {
    rkn_field found;
    int holder = find_moved(pair, to, &found);
    for (uint32_t i = 0; !*to->name && has_fields(to->type) && i < to->type->count; i++)
        if (has_arrival(pair, &to->type->fields[i], home)) return true;
    return holder >= 0 && holder != home;
}

static bool lose_arrivals(converter *out, const struct_pair *pair, const rkn_field *to, int home,
                          const char *reason) {
    if (!has_arrival(pair, to, home)) return true;
    rkn_field found;
    if (find_moved(pair, to, &found) >= 0) {
        rkn_field old = member_of(pair->from, &found);
        return lose(out, &old, reason);
    }
    for (uint32_t i = 0; i < to->type->count; i++)
        if (!lose_arrivals(out, pair, &to->type->fields[i], home, reason)) return false;
    return true;
}

// Without a tag to choose, the first value that is not zero gets the union.
static bool fill_untagged(converter *out, const struct_pair *pair, const rkn_field *to, int home,
                          const uint8_t *defaults) {
    if (home != NO_HOME && !convert_matched(out, pair, home, to, defaults)) return false;
    for (uint32_t i = 0; i < to->type->count; i++) {
        rkn_field member = member_of(to, &to->type->fields[i]);
        if (!has_arrival(pair, &member, home)) continue;
        op *step = plan_add(out->steps, OP_IF_VACANT, pair->from, to);
        if (!step || !(step->cases = work_alloc(1, sizeof *step->cases)) ||
            !convert_moved(&(converter){&step->body, out->source}, pair, &member, defaults) ||
            !lose_arrivals(&(converter){step->cases, out->source}, pair, &member, home,
                           "it now shares a union with another value; give the union an RKN_UNION_TAG"))
            return false;
    }
    return true;
}

static bool fill_member(converter *out, const struct_pair *pair, const rkn_field *to, int home,
                        uint32_t index) {
    for (uint32_t i = 0; i < to->type->count; i++)
        if (i != index && !lose_arrivals(out, pair, &to->type->fields[i], home,
                                         "it now shares a union, whose tag names another member"))
            return false;
    rkn_field member = member_of(to, &to->type->fields[index]);
    return home == NO_HOME || has_arrival(pair, &member, home) ? convert_moved(out, pair, &member, NULL)
                                                               : convert_matched(out, pair, home, to, NULL);
}

static bool fill_union(converter *out, const struct_pair *pair, const rkn_field *to, int home,
                       const uint8_t *defaults) {
    const rkn_union_tag *tag = NULL;
    if (!tag_in_old_terms(pair, to->tag, NULL, &tag)) return false;
    if (!tag) return fill_untagged(out, pair, to, home, defaults);
    op *step = add_cases(out, pair, tag, to->type->count);
    for (uint32_t i = 0; step && i < to->type->count; i++)
        if (!fill_member(&(converter){&step->cases[i], out->source}, pair, to, home, i)) return false;
    return step && fill_untagged(&(converter){&step->body, out->source}, pair, to, home, NULL);
}

static bool convert_moved_member(converter *out, const struct_pair *pair, const rkn_field *to,
                                 const uint8_t *defaults) {
    rkn_field found, inner;
    const rkn_field *holder = &pair->from->type->fields[find_moved(pair, to, &found)];
    rkn_field old = member_of(pair->from, &found);
    if (*holder->name) return convert(out, &old, to, defaults);
    if (holder->tag) {
        op *step = add_cases(out, pair, holder->tag, holder->type->count);
        int member = find_member(holder->type, to->name, strlen(to->name), &inner);
        return step && convert(&(converter){&step->cases[member], out->source}, &old, to, defaults);
    }
    if ((holds_pointers(old.type) && !is_pointer_union(holder->type)) || holds_handles(old.type))
        return lose(out, &old, "it left a union, and nothing says that it was the member in use");
    return convert(out, &old, to, defaults);
}

// For what continues no field of the old struct as a whole. Its parts are looked for by name.
static bool convert_moved(converter *out, const struct_pair *pair, const rkn_field *to,
                          const uint8_t *defaults) {
    if (!has_arrival(pair, to, NO_HOME)) return start_afresh(out, to, defaults);
    if (*to->name) return convert_moved_member(out, pair, to, defaults);
    if (to->type->kind == RKN_KIND_UNION) return fill_untagged(out, pair, to, NO_HOME, defaults);
    for (uint32_t i = 0; i < to->type->count; i++) {
        rkn_field member = member_of(to, &to->type->fields[i]);
        if (!convert_moved(out, pair, &member, inside(defaults, to->type->fields[i].offset))) return false;
    }
    return true;
}

bool convert_field(converter *out, const struct_pair *pair, uint32_t index, const uint8_t *defaults) {
    rkn_field to = member_of(pair->to, &pair->to->type->fields[index]);
    int source = pair->sources[index];
    if (!*to.name && to.type->kind == RKN_KIND_UNION && has_arrival(pair, &to, source))
        return fill_union(out, pair, &to, source, defaults);
    return source < 0 ? convert_moved(out, pair, &to, defaults)
                      : convert_matched(out, pair, source, &to, defaults);
}
