// Turns an offset into a path of fields and indices, and a path back into an offset.
#include "types.h"

typedef struct {
    enum { SEEK_TYPE, SEEK_ARRAY_END, SEEK_FIELD, SEEK_ANYTHING } mode;
    const rkn_type *target;
    const rkn_field *field;
} goal;

static bool is_reached(const goal *seek, const rkn_field *place) {
    switch (seek->mode) {
    case SEEK_TYPE: return !place->bit_count && same_label(place->type, seek->target);
    case SEEK_FIELD: return place->type == seek->field->type && place->bit_offset == seek->field->bit_offset;
    case SEEK_ARRAY_END: return false;
    default: return true;
    }
}

static bool descend(route *way, const goal *seek, const rkn_field *place, size_t offset);

static bool try_step(route *way, const goal *seek, const rkn_type *outer, uint32_t index,
                     const rkn_field *inner, size_t offset) {
    way->steps[way->depth++] = (struct path_step){outer, index};
    if (descend(way, seek, inner, offset)) return true;
    way->depth--;
    return false;
}

static bool descend(route *way, const goal *seek, const rkn_field *place, size_t offset) {
    const rkn_type *type = place->type;
    if (offset == 0 && is_reached(seek, place)) return true;
    if (type->kind == RKN_KIND_ARRAY && offset < type->size) {
        if (seek->mode == SEEK_ARRAY_END && offset == type->size - 1 &&
            same_label(type->element, seek->target)) {
            way->steps[way->depth++] = (struct path_step){type, type->count};
            return true;
        }
        rkn_field element = whole_of(type->element);
        return try_step(way, seek, type, (uint32_t)(offset / element.type->size), &element,
                        offset % element.type->size);
    }
    for (uint32_t i = 0; has_fields(type) && i < type->count; i++) {
        const rkn_field *field = &type->fields[i];
        if (offset >= field->offset && offset - field->offset < field_bytes(field) &&
            try_step(way, seek, type, i, field, offset - field->offset))
            return true;
    }
    if (seek->mode != SEEK_ANYTHING) return false;
    way->remainder = (uint32_t)offset;
    return true;
}

static bool search(route *way, goal seek, const rkn_type *type, size_t offset) {
    rkn_field item = whole_of(type);
    way->item = offset / type->size;
    way->depth = way->remainder = 0;
    return descend(way, &seek, &item, offset % type->size);
}

void path_find(route *way, const rkn_type *type, size_t count, size_t offset, const rkn_type *target) {
    bool inside = offset < count * type->size || same_label(type, target);
    way->typed = (inside && search(way, (goal){SEEK_TYPE, target, NULL}, type, offset)) ||
                 (offset > 0 && search(way, (goal){SEEK_ARRAY_END, target, NULL}, type, offset - 1));
    if (!way->typed) search(way, (goal){SEEK_ANYTHING, NULL, NULL}, type, offset);
}

void path_find_field(route *way, const rkn_type *type, size_t offset, const rkn_field *field) {
    way->typed = search(way, (goal){SEEK_FIELD, NULL, field}, type, offset);
    if (!way->typed) search(way, (goal){SEEK_ANYTHING, NULL, NULL}, type, offset);
}

static bool follow_element(const struct path_step *step, rkn_field *place, route_array *longest) {
    // An array that became a scalar lives on in its first element.
    if (place->type->kind != RKN_KIND_ARRAY) return step->index == 0;
    bool is_end = step->index == step->outer->count;
    if (!is_end && step->index >= place->type->count) return false;
    size_t count = smaller(step->outer->count, place->type->count);
    if (is_end)
        longest->count = 0; // In the next element this address may be something else's.
    else if (count > longest->count)
        *longest = (route_array){step->index, count, step->outer->element->size, place->type->element->size};
    *place = element_of(place, (uint32_t)smaller(step->index, place->type->count));
    return true;
}

// A field that has moved into or out of an anonymous union is found by its name. While the way leads through
// anonymous members, `owner` is the struct that has them, and `place` has no type if they are gone.
static bool follow_field(const struct path_step *step, rkn_field *place, rkn_field *owner) {
    bool is_inner = owner->type != NULL;
    if (!is_inner) {
        while (place->type->kind == RKN_KIND_ARRAY && place->type->count) *place = element_of(place, 0);
        if (place->type->kind != step->outer->kind) return false;
        *owner = *place;
    }
    rkn_scratch work = work_begin();
    const int *sources =
        place->type && has_fields(place->type) ? match_fields(step->outer, place->type) : NULL;
    const rkn_field *field = sources ? matched_field(place->type, sources, step->index) : NULL;
    rkn_scratch_end(work);

    const char *name = step->outer->fields[step->index].name;
    rkn_field moved;
    int holder = field ? -1 : find_member(owner->type, name, strlen(name), &moved);
    bool has_moved = holder >= 0 && (is_inner || !*owner->type->fields[holder].name);
    *place = field ? member_of(place, field) : has_moved ? member_of(owner, &moved) : (rkn_field){0};
    if (!*name) return true;
    owner->type = NULL;
    return place->type && !place->bit_count;
}

bool path_follow(const route *way, const rkn_type *type, const rkn_type *target, size_t *offset,
                 route_array *longest) {
    rkn_field place = whole_of(type), owner = {0};
    for (const struct path_step *step = way->steps; step < way->steps + way->depth; step++)
        if (!(has_fields(step->outer) ? follow_field(step, &place, &owner)
                                      : place.type && follow_element(step, &place, longest)))
            return false;
    if (!place.type) return false;
    bool takes_anything = !way->typed || (target->kind == RKN_KIND_OPAQUE && !*target->name);
    while (!takes_anything && !same_label(place.type, target)) {
        if (place.type->kind != RKN_KIND_ARRAY || !place.type->count) return false;
        place = element_of(&place, 0);
    }
    *offset = way->item * type->size + place.offset + way->remainder;
    return !way->remainder || way->remainder < place.type->size;
}

const rkn_type *path_end(const route *way, const rkn_type *type) {
    if (!way->depth) return type;
    const struct path_step *last = &way->steps[way->depth - 1];
    return has_fields(last->outer) ? last->outer->fields[last->index].type : last->outer->element;
}

bool path_go_inward(route *way, const rkn_type *type) {
    if (way->remainder || (way->depth && !has_fields(way->steps[way->depth - 1].outer))) return false;
    type = path_end(way, type);
    if (type->kind != RKN_KIND_STRUCT || !type->count || type->fields->type->kind < RKN_KIND_ARRAY)
        return false;
    way->steps[way->depth++] = (struct path_step){type, 0};
    return true;
}

label path_label(const route *way, const char *root, bool single) {
    label made = {""};
    label_add(&made, single && way->item == 0 ? "%s" : "%s[%zu]", root, way->item);
    for (uint32_t i = 0; i < way->depth; i++) {
        const struct path_step *step = &way->steps[i];
        if (!has_fields(step->outer))
            label_add(&made, "[%u]", step->index);
        else if (*step->outer->fields[step->index].name)
            label_add(&made, ".%s", step->outer->fields[step->index].name);
    }
    if (way->remainder) label_add(&made, "+%u", way->remainder);
    return made;
}
