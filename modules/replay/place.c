// Finds a value of the world by its name, and turns it to and from text.
#include "replay_state.h"

#include <rekindle/log.h>

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

// The world as it is now

static rkn_type_ref *live_block(const rkn_block *block, size_t *size, void *user) {
    (void)user;
    *size = block->count * block->stride;
    return block->type;
}

static uintptr_t live_pointer(const rkn_block *block, size_t offset, void *user) {
    (void)user;
    uintptr_t pointer;
    memcpy(&pointer, (const uint8_t *)block->items + offset, sizeof pointer);
    return pointer;
}

static const rkn_place_view live_view = {live_block, live_pointer, NULL};

// Finding

typedef struct {
    const rkn_place_view *view;
    const char *rest;
    rkn_place place;
} search;

// A block's name may itself hold dots, so the longest that fits is meant.
static const rkn_block *take_block(const char **text) {
    const rkn_block *block, *best = NULL;
    size_t best_size = 0;
    for (size_t i = 0; (block = rkn_world_block_at(i)); i++) {
        size_t size = strlen(block->name);
        if (size <= best_size || strncmp(*text, block->name, size) != 0 || !strchr(".[", (*text)[size]))
            continue;
        best = block;
        best_size = size;
    }
    *text += best_size;
    return best;
}

static bool take_index(search *at, size_t *index) {
    char *end = NULL;
    unsigned long long number =
        at->rest[1] >= '0' && at->rest[1] <= '9' ? strtoull(at->rest + 1, &end, 10) : 0;
    if (!end || *end != ']' || number > UINT32_MAX) return rkn_fail("an index is a whole number in brackets");
    at->rest = end + 1;
    *index = (size_t)number;
    return true;
}

static bool move_to(search *at, size_t offset, rkn_field field) {
    rkn_place *place = &at->place;
    size_t block_size = 0;
    at->view->block(place->block, &block_size, at->view->user);
    place->offset = offset + field.offset;
    place->size = field.bit_count ? (size_t)(field.bit_offset + field.bit_count + 7) / 8 : field.type->size;
    place->field = field;
    place->field.offset = 0;
    return place->offset + place->size <= block_size ||
           rkn_fail("it lies past the end of \"%s\"", place->block->name);
}

static bool follow_pointer(search *at, size_t index) {
    const rkn_type *target = at->place.field.type->element;
    uintptr_t pointer = at->view->pointer(at->place.block, at->place.offset, at->view->user);
    const rkn_block *block = rkn_world_block_holding((const void *)pointer);
    if (!block || !target)
        return rkn_fail(pointer ? "a pointer on the way leaves the world" : "a pointer on the way is null");
    at->place.block = block;
    return move_to(at, pointer - (uintptr_t)block->items + index * target->size,
                   (rkn_field){.name = "", .type = target});
}

static bool enter_element(search *at) {
    const rkn_type *type = at->place.field.type;
    size_t index;
    if (!take_index(at, &index)) return false;
    if (type->kind == RKN_KIND_POINTER) return follow_pointer(at, index);
    if (type->kind != RKN_KIND_ARRAY) return rkn_fail("only an array or a pointer takes an index");
    if (index >= type->count)
        return rkn_fail("index %zu is past the end of an array of %u", index, type->count);
    return move_to(at, at->place.offset + index * type->element->size,
                   (rkn_field){.name = "", .type = type->element});
}

// Looks inside anonymous members too.
static bool find_field(const rkn_type *type, const char *name, rkn_field *found, rkn_nearest *nearest) {
    if (type->kind != RKN_KIND_STRUCT && type->kind != RKN_KIND_UNION) return false;
    for (const rkn_field *field = type->fields; field && field < type->fields + type->count; field++) {
        if (!*field->name && find_field(field->type, name, found, nearest)) {
            found->offset += field->offset;
            return true;
        }
        *found = *field;
        if (*field->name && strcmp(field->name, name) == 0) return true;
        if (*field->name && nearest) rkn_nearest_consider(nearest, field->name);
    }
    return false;
}

static bool enter_field(search *at) {
    if (at->place.field.type->kind == RKN_KIND_POINTER && !follow_pointer(at, 0)) return false;
    char name[256];
    size_t size = strcspn(++at->rest, ".[");
    if (size >= sizeof name) return rkn_fail("a field's name is too long");
    memcpy(name, at->rest, size);
    name[size] = 0;
    at->rest += size;
    rkn_field field;
    if (find_field(at->place.field.type, name, &field, NULL)) return move_to(at, at->place.offset, field);
    rkn_nearest nearest = {.word = name};
    find_field(at->place.field.type, name, &field, &nearest);
    if (nearest.best) return rkn_fail("there is no field \"%s\"; did you mean \"%s\"?", name, nearest.best);
    return rkn_fail("there is no field \"%s\"", name);
}

static bool walk(search *at) {
    const rkn_block *block = at->place.block = take_block(&at->rest);
    size_t block_size, index = 0;
    rkn_type_ref *ref = block ? at->view->block(block, &block_size, at->view->user) : NULL;
    if (!ref) return rkn_fail("it must begin with a block of the world, such as \"game\"");
    const rkn_type *type = rkn_type_of(ref);
    if (!type || (!(block->flags & RKN_BLOCK_SINGLE) && *at->rest == '[' && !take_index(at, &index)))
        return false;
    bool found = move_to(at, index * ref->size, (rkn_field){.name = "", .type = type});
    while (found && *at->rest)
        found = *at->rest == '['   ? enter_element(at)
                : *at->rest == '.' ? enter_field(at)
                                   : rkn_fail("a dot is missing");
    return found;
}

static bool find(const char *name, const rkn_place_view *view, rkn_place *place, size_t size) {
    search at = {.view = view ? view : &live_view, .rest = name};
    if (!walk(&at)) return rkn_fail("%s: %s", name, rkn_error());
    RKN_WRITE_OUT(place, size, at.place);
    return true;
}

// Values as text

static bool is_text(const rkn_type *type) {
    return type->kind == RKN_KIND_ARRAY && type->element->kind == RKN_KIND_CHAR && type->count > 0;
}

// A double cannot hold all of these.
static bool is_wide_integer(const rkn_field *field) {
    return (field->type->kind == RKN_KIND_SIGNED || field->type->kind == RKN_KIND_UNSIGNED) &&
           !field->bit_count && field->type->size == sizeof(uint64_t);
}

// Returns the value's address.
static uint8_t *find_editable(const char *name, rkn_field *field) {
    rkn_place place;
    if (!find(name, NULL, &place, sizeof place)) return NULL;
    *field = place.field;
    if (is_text(field->type) || (field->type->kind >= RKN_KIND_BOOL && field->type->kind <= RKN_KIND_ENUM))
        return (uint8_t *)place.block->items + place.offset;
    rkn_fail("%s: it is not a number, a bool, an enum or a char array", name);
    return NULL;
}

static bool read_text(const char *name, rkn_buffer *text) {
    rkn_field field;
    const uint8_t *value = find_editable(name, &field);
    if (!value) return false;
    rkn_buffer_truncate(text, 0);
    const rkn_type *type = field.type;
    if (is_text(type)) return rkn_buffer_printf(text, "%.*s", (int)type->count, (const char *)value);
    if (is_wide_integer(&field)) {
        uint64_t bits;
        memcpy(&bits, value, sizeof bits);
        return type->kind == RKN_KIND_SIGNED ? rkn_buffer_printf(text, "%" PRId64, (int64_t)bits)
                                             : rkn_buffer_printf(text, "%" PRIu64, bits);
    }
    double number = rkn_field_number(&field, value);
    if (type->kind == RKN_KIND_BOOL) return rkn_buffer_printf(text, "%s", number != 0 ? "true" : "false");
    for (uint32_t i = 0; type->kind == RKN_KIND_ENUM && i < type->count; i++)
        if ((double)type->enumerators[i].value == number)
            return rkn_buffer_printf(text, "%s", type->enumerators[i].name);
    return rkn_buffer_printf(text, "%.*g",
                             type->kind == RKN_KIND_FLOAT && type->size == sizeof(float) ? 9 : 17, number);
}

static bool ends_here(const char *end) { return end[strspn(end, " \t")] == 0; }

static bool write_wide_integer(const rkn_type *type, uint8_t *value, const char *text) {
    char *end;
    bool is_signed = type->kind == RKN_KIND_SIGNED;
    uint64_t bits = is_signed ? (uint64_t)strtoll(text, &end, 10) : strtoull(text, &end, 10);
    if (end == text || !ends_here(end) || (!is_signed && strchr(text, '-'))) return false;
    memcpy(value, &bits, sizeof bits);
    return true;
}

static bool parse_value(const rkn_type *type, const char *text, double *number) {
    for (uint32_t i = 0; type->kind == RKN_KIND_ENUM && i < type->count; i++) {
        *number = (double)type->enumerators[i].value;
        if (strcmp(type->enumerators[i].name, text) == 0) return true;
    }
    *number = rkn_equal_nocase(text, "true");
    if (*number != 0 || rkn_equal_nocase(text, "false")) return true;
    const char *end;
    *number = rkn_parse_number(text, &end);
    return end != text && ends_here(end);
}

// With no `value`, it only checks the text.
static bool convert(const char *name, const rkn_field *field, uint8_t *value, const char *text) {
    const rkn_type *type = field->type;
    if (is_text(type)) {
        if (strlen(text) >= type->count)
            return rkn_fail("%s: it holds at most %u bytes of text", name, type->count - 1);
        if (value) strncpy((char *)value, text, type->count);
        return true;
    }
    if (value && is_wide_integer(field) && write_wide_integer(type, value, text)) return true;
    double number;
    if (!parse_value(type, text, &number))
        return rkn_fail("%s: \"%s\" is not a number%s", name, text,
                        type->kind == RKN_KIND_ENUM ? " or one of its names" : "");
    if (value) rkn_field_set_number(field, value, number);
    return true;
}

static bool write_text(const char *name, const char *text) {
    rkn_field field;
    uint8_t *value = find_editable(name, &field);
    return value && convert(name, &field, value, text);
}

static bool accepts(const char *name, const char *text) {
    rkn_field field;
    return find_editable(name, &field) && convert(name, &field, NULL, text);
}

const rkn_place_api place_table = {.find = find, .read = read_text, .write = write_text, .accepts = accepts};
