// Questions about types, and about values of them.
#pragma once

#include "state.h"

enum {
    MAX_NESTING = 64,
    LONG_DOUBLE_BYTES = __LDBL_MANT_DIG__ == 64 ? 10 : sizeof(long double), // The rest is padding.
};

static inline bool is_number(const rkn_type *type) {
    return type->kind >= RKN_KIND_BOOL && type->kind <= RKN_KIND_ENUM;
}
static inline bool is_integer(const rkn_type *type) {
    return is_number(type) && type->kind != RKN_KIND_FLOAT;
}
static inline bool has_fields(const rkn_type *type) { return type->kind >= RKN_KIND_STRUCT; }
static inline bool is_text(const rkn_type *type) {
    return type->kind == RKN_KIND_ARRAY && type->element->kind == RKN_KIND_CHAR;
}

// What an array of any rank holds; any other type is its own.
static inline const rkn_type *innermost(const rkn_type *type) {
    while (type->kind == RKN_KIND_ARRAY) type = type->element;
    return type;
}

static inline size_t field_bytes(const rkn_field *field) {
    return field->bit_count ? ((size_t)field->bit_offset + field->bit_count + 7) / 8 : field->type->size;
}

// A member or an element of `outer`, with its offset counted from where that of `outer` is.
static inline rkn_field member_of(const rkn_field *outer, const rkn_field *member) {
    rkn_field placed = *member;
    placed.offset += outer->offset;
    return placed;
}

static inline rkn_field element_of(const rkn_field *array, uint32_t index) {
    const rkn_type *element = array->type->element;
    return (rkn_field){.name = array->name, .type = element, .offset = array->offset + index * element->size};
}

static inline rkn_field whole_of(const rkn_type *type) { return (rkn_field){.name = "", .type = type}; }

// types.c

// Short text by value, cut where it would not fit.
typedef struct {
    char text[240];
} label;

void label_add(label *to, const char *format, ...) RKN_PRINTF(2, 3);

// What identifies a type under any compiler: "enemy", "int32", "float32[4]", "node*".
label type_label(const rkn_type *type);
bool same_label(const rkn_type *a, const rkn_type *b);

// Whether the bytes of one mean the same as the other. What pointers lead to is not looked into.
bool same_layout(const rkn_type *a, const rkn_type *b);

bool holds_pointers(const rkn_type *type);
bool holds_handles(const rkn_type *type);
const rkn_codec *codec_of(const rkn_type *type);

// A member by name, through anonymous ones; `found` has its offset from the start of `type`. Returns the
// index of the field of `type` that is or holds it, or -1.
int find_member(const rkn_type *type, const char *name, size_t length, rkn_field *found);

static inline bool has_member(const rkn_type *type, const char *name) {
    return find_member(type, name, strlen(name), &(rkn_field){0}) >= 0;
}

static inline const rkn_variant *variant_of(const rkn_union_tag *tag, int64_t value) {
    for (uint32_t i = 0; i < tag->count; i++)
        if (tag->variants[i].value == value) return &tag->variants[i];
    return NULL;
}

const rkn_field *active_member(const rkn_type *type, const rkn_field *field, const void *parent);

// For a union whose members are all pointers, any of which will do.
bool is_pointer_union(const rkn_type *type);

const rkn_enumerator *enumerator_named(const rkn_type *type, const char *name);
const rkn_enumerator *enumerator_of(const rkn_type *type, int64_t value);

// The bits of `type` that are flags; zero unless it is a set of flags.
uint64_t flag_bits(const rkn_type *type);

// numbers.c

typedef struct {
    enum { NUMBER_SIGNED, NUMBER_UNSIGNED, NUMBER_REAL } kind;
    union {
        int64_t integer;
        uint64_t bits;
        double real;
    };
} number;

number number_read(const rkn_field *field, const void *parent);
double number_real(number value);

// False if it had to saturate.
bool number_write(const rkn_field *field, void *parent, number value);

// What an old value is called in the new enum. False if a name is gone, whose part is then zero.
bool enum_convert(const rkn_type *from, const rkn_type *to, int64_t *value);

// match.c

// For each field of `to`, the index of the field of `from` that it continues, or -1. NULL without memory.
int *match_fields(const rkn_type *from, const rkn_type *to);

// The field of `to` that continues field `index` of `from`, or NULL.
const rkn_field *matched_field(const rkn_type *to, const int *sources, uint32_t index);

// Whether a value of one type can be carried into the other.
bool can_convert(const rkn_type *from, const rkn_type *to);

// paths.c

// A way from a block to a place in it, which holds for any layout.
typedef struct {
    size_t item;
    struct path_step {
        const rkn_type *outer;
        uint32_t index; // Of a field or an element.
    } steps[MAX_NESTING + 1];
    uint32_t depth;
    uint32_t remainder; // Bytes into what the last step reaches.
    bool typed;         // What it reaches is of the type that was asked for.
} route;

// The place at `offset` in `count` items, preferring one of type `target`.
void path_find(route *way, const rkn_type *type, size_t count, size_t offset, const rkn_type *target);

// The place of `field`, which names it among bitfields and in unions.
void path_find_field(route *way, const rkn_type *type, size_t offset, const rkn_field *field);

// The longest array on a route. The same place in each of its elements moves alike.
typedef struct {
    size_t index, count, old_stride, new_stride;
} route_array;

// The offset of the same place in items of another type; false if it is gone, or is no longer a `target`.
// `longest` is replaced if the route goes through a longer array.
bool path_follow(const route *way, const rkn_type *type, const rkn_type *target, size_t *offset,
                 route_array *longest);

// The type of what a route through items of `type` reaches.
const rkn_type *path_end(const route *way, const rkn_type *type);

// A struct and the struct or array that it begins with have one address. Leads the route on into the
// latter; false if there is none, or if the route ends at an element, which is far more likely to be meant.
bool path_go_inward(route *way, const rkn_type *type);

label path_label(const route *way, const char *root, bool single);
