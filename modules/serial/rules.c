// Applies what migrate.h lets a module declare, and works out the tags of its other unions.
#include "builds.h"

typedef rkn_array(rkn_variant) variant_list;

typedef struct {
    rkn_type_ref anchor;
    const void *witness;
    rkn_rule_ rule;
} rule_record;

static bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
static int folded(char c) { return is_upper(c) ? c - 'A' + 'a' : c; }

// Whether "SHAPE_BIG_BOX" or "ShapeBigBox" ends in the word or words "box" or "big_box".
static bool ends_in(const char *enumerator, const char *member) {
    size_t e = strlen(enumerator), m = strlen(member);
    while (m > 0) {
        if (member[m - 1] == '_')
            m--;
        else if (e > 0 && enumerator[e - 1] == '_')
            e--;
        else if (e == 0 || folded(enumerator[--e]) != folded(member[--m]))
            return false;
    }
    return *member &&
           (e == 0 || enumerator[e - 1] == '_' || (is_upper(enumerator[e]) && !is_upper(enumerator[e - 1])));
}

// The member with the longest name that ends the enumerator, or -1.
static int member_for(const rkn_type *members, const char *enumerator) {
    int best = -1;
    for (uint32_t i = 0; i < members->count; i++) {
        const char *name = members->fields[i].name;
        if (ends_in(enumerator, name) && (best < 0 || strlen(name) > strlen(members->fields[best].name)))
            best = (int)i;
    }
    return best;
}

// Enumerators that name no member, such as SHAPE_NONE, are allowed.
static bool is_one_to_one(const rkn_type *tag, const rkn_type *members) {
    for (uint32_t member = 0; tag->kind == RKN_KIND_ENUM && member < members->count; member++) {
        uint32_t names = 0;
        for (uint32_t i = 0; i < tag->count; i++)
            names += ends_in(tag->enumerators[i].name, members->fields[member].name) &&
                     member_for(members, tag->enumerators[i].name) == (int)member;
        if (names != 1) return false;
    }
    return tag->kind == RKN_KIND_ENUM;
}

static bool add_variants(variant_list *variants, const rkn_type *tag, const rkn_type *members) {
    size_t before = variants->count;
    uint32_t values = tag->kind == RKN_KIND_ENUM ? tag->count : 0;
    if (!rkn_array_reserve(variants, before + values + members->count)) return false;
    for (uint32_t i = 0; i < values; i++) {
        int member = member_for(members, tag->enumerators[i].name);
        if (member >= 0)
            variants->items[variants->count++] = (rkn_variant){tag->enumerators[i].value, (uint64_t)member};
    }
    if (before > 0 || variants->count > 0) return true;
    for (uint32_t i = 0; i < members->count && (!values || i < values); i++)
        variants->items[variants->count++] = (rkn_variant){values ? tag->enumerators[i].value : i, i};
    return true;
}

// The index of the field of `type` that holds what `name`, such as "as.circle", begins with.
static int holder_of(const rkn_type *type, const char *name) {
    rkn_field found;
    return find_member(type, name, strcspn(name, "."), &found);
}

static bool declared_tag_of(const rkn_type *type, const rkn_rule_ *is, int *tag) {
    *tag = holder_of(type, is->field);
    if (*tag >= 0 && is_integer(type->fields[*tag].type)) return true;
    return rkn_fail("the tag %s.%s must be an enum or an integer beside its union", type->name, is->field);
}

// Leaves `tag` as it is when nothing is declared. Cases come first, since the first variant for a value wins.
static bool find_declared(const rkn_type *type, uint32_t index, int *tag, variant_list *variants) {
    const rkn_field *field = &type->fields[index];
    bool by_names = false;
    for (const rule *each = rules_of(type); each; each = each->next) {
        const rkn_rule_ *is = each->is;
        if (is->kind < RKN_RULE_TAG_ || holder_of(type, is->other) != (int)index) continue;
        if (!declared_tag_of(type, is, tag)) return false;
        by_names |= is->kind == RKN_RULE_TAG_;
        if (is->kind != RKN_RULE_CASE_) continue;
        const char *dot = strchr(is->other, '.');
        int member = holder_of(field->type, *field->name && dot ? dot + 1 : is->other);
        if (member < 0)
            return rkn_fail("RKN_UNION_CASE: %s.%s is not a member of a union", type->name, is->other);
        if (!rkn_array_push(variants, (rkn_variant){is->value, (uint64_t)member})) return false;
    }
    return !by_names || add_variants(variants, type->fields[*tag].type, field->type);
}

static bool find_by_names(const rkn_type *type, const rkn_type *members, int *tag, variant_list *variants) {
    uint32_t candidates = 0;
    for (uint32_t i = 0; i < type->count; i++) {
        if (!is_one_to_one(type->fields[i].type, members)) continue;
        candidates++;
        *tag = (int)i;
    }
    return candidates != 1 || add_variants(variants, type->fields[*tag].type, members);
}

static bool find_tag(schema *build, const rkn_type *type, uint32_t index) {
    rkn_field *field = (rkn_field *)&type->fields[index]; // The schema's own memory.
    variant_list variants = {0};
    int tag = -1;
    bool done = find_declared(type, index, &tag, &variants) &&
                (tag >= 0 || find_by_names(type, field->type, &tag, &variants));
    if (done && variants.count) {
        size_t size = variants.count * sizeof(rkn_variant);
        rkn_union_tag *found = schema_alloc(build, 1, sizeof *found + size);
        if (found)
            *found = (rkn_union_tag){memcpy(found + 1, variants.items, size), (uint32_t)variants.count,
                                     (uint32_t)tag};
        field->tag = found;
        done = found != NULL;
    }
    rkn_array_free(&variants);
    return done;
}

static bool chain_rule(schema *build, const rkn_anchor *anchor) {
    table_type *about = (table_type *)anchor->type;
    rule *added = schema_alloc(build, 1, sizeof *added);
    if (!added) return false;
    *added = (rule){&((const rule_record *)anchor_ref(build, anchor))->rule, about->rules};
    about->rules = added;
    about->type.flags |= TYPE_HAS_RULES;

    const rkn_rule_ *is = added->is;
    if (is->kind == RKN_RULE_RENAMED_ && strpbrk(is->field, ".["))
        return rkn_fail("RKN_RENAMED(%s, %s): name the struct that holds the field itself", about->type.name,
                        is->field);
    int holder = is->kind >= RKN_RULE_TAG_ ? holder_of(&about->type, is->other) : -1;
    if (holder >= 0 && about->type.fields[holder].type->kind != RKN_KIND_UNION)
        return rkn_fail("%s.%s is given a tag, but is not a union", about->type.name, is->other);
    return true;
}

bool apply_rules(schema *build) {
    for (size_t i = 0; i < build->anchor_count; i++)
        if (build->anchors[i].is_rule && !chain_rule(build, &build->anchors[i])) return false;
    for (uint32_t t = 0; t < build->table.count; t++) {
        const rkn_type *type = &build->table.types[t].type;
        for (uint32_t i = 0; type->kind == RKN_KIND_STRUCT && i < type->count; i++)
            if (type->fields[i].type->kind == RKN_KIND_UNION && !find_tag(build, type, i)) return false;
    }
    return true;
}
