#include "types.h"

#include <stdarg.h>
#include <stdio.h>

void label_add(label *to, const char *format, ...) {
    size_t length = strlen(to->text);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(to->text + length, sizeof to->text - length, format, arguments);
    va_end(arguments);
}

static void add_type(label *to, const rkn_type *type) {
    switch (type->kind) {
    case RKN_KIND_BOOL: label_add(to, "bool"); break;
    case RKN_KIND_CHAR: label_add(to, "char"); break;
    case RKN_KIND_SIGNED: label_add(to, "int%u", type->size * 8); break;
    case RKN_KIND_UNSIGNED: label_add(to, "uint%u", type->size * 8); break;
    case RKN_KIND_FLOAT: label_add(to, "float%u", type->size * 8); break;
    case RKN_KIND_FUNCTION: label_add(to, "function"); break;
    case RKN_KIND_POINTER:
        add_type(to, type->element);
        label_add(to, "*");
        break;
    case RKN_KIND_ARRAY: {
        const rkn_type *element = innermost(type);
        add_type(to, element);
        for (; type != element; type = type->element) label_add(to, "[%u]", type->count);
        break;
    }
    case RKN_KIND_OPAQUE: label_add(to, "%s", *type->name ? type->name : "void"); break;
    case RKN_KIND_ENUM: label_add(to, "%s", *type->name ? type->name : "enum"); break;
    default:
        label_add(to, "%s", *type->name ? type->name : type->kind == RKN_KIND_UNION ? "union" : "struct");
    }
}

label type_label(const rkn_type *type) {
    label made = {""};
    add_type(&made, type);
    return made;
}

// A save describes what a pointer leads to as opaque, by its name alone.
static bool goes_by_name(const rkn_type *type) {
    return has_fields(type) || type->kind == RKN_KIND_OPAQUE || type->kind == RKN_KIND_ENUM;
}

bool same_label(const rkn_type *a, const rkn_type *b) {
    if (a == b) return true;
    if (goes_by_name(a) && goes_by_name(b))
        return same_text(a->name, b->name) && (*a->name || a->kind == b->kind);
    if (a->kind != b->kind || (a->kind == RKN_KIND_ARRAY ? a->count != b->count : a->size != b->size))
        return false;
    return !a->element || same_label(a->element, b->element);
}

static bool same_fields(const rkn_type *a, const rkn_type *b) {
    for (uint32_t i = 0; i < a->count; i++) {
        const rkn_field *x = &a->fields[i], *y = &b->fields[i];
        if (x->offset != y->offset || x->bit_offset != y->bit_offset || x->bit_count != y->bit_count ||
            !same_text(x->name, y->name) || !same_layout(x->type, y->type))
            return false;
    }
    return true;
}

bool same_layout(const rkn_type *a, const rkn_type *b) {
    if (a == b) return true;
    if (a->kind != b->kind || a->size != b->size || a->count != b->count) return false;
    if (!same_text(a->name, b->name) && (codec_of(a) || codec_of(b))) return false;
    if (a->kind == RKN_KIND_ARRAY) return same_layout(a->element, b->element);
    if (has_fields(a)) return same_fields(a, b);
    for (uint32_t i = 0; a->kind == RKN_KIND_ENUM && i < a->count; i++) {
        const rkn_enumerator *x = &a->enumerators[i], *y = &b->enumerators[i];
        if (x->value != y->value || !same_text(x->name, y->name)) return false;
    }
    return true;
}

static bool holds(const rkn_type *type, bool (*test)(const rkn_type *)) {
    if (test(type)) return true;
    if (type->kind == RKN_KIND_ARRAY) return holds(type->element, test);
    for (uint32_t i = 0; has_fields(type) && i < type->count; i++)
        if (holds(type->fields[i].type, test)) return true;
    return false;
}

static bool is_pointer(const rkn_type *type) { return type->kind == RKN_KIND_POINTER; }
static bool is_handle(const rkn_type *type) { return type->flags & RKN_TYPE_HANDLE || codec_of(type); }

bool holds_pointers(const rkn_type *type) { return holds(type, is_pointer); }
bool holds_handles(const rkn_type *type) { return holds(type, is_handle); }

const rkn_codec *codec_of(const rkn_type *type) {
    if (!*type->name || type->size < sizeof(uint32_t)) return NULL;
    rkn_array_each (codec, &serial->codecs)
        if (same_text(codec->type, type->name)) return codec;
    return NULL;
}

int find_member(const rkn_type *type, const char *name, size_t length, rkn_field *found) {
    for (uint32_t i = 0; has_fields(type) && i < type->count; i++) {
        const rkn_field *field = &type->fields[i];
        if (!*field->name && find_member(field->type, name, length, found) >= 0) {
            found->offset += field->offset;
            return (int)i;
        }
        if (length && strncmp(field->name, name, length) == 0 && !field->name[length]) {
            *found = *field;
            return (int)i;
        }
    }
    return -1;
}

const rkn_field *active_member(const rkn_type *type, const rkn_field *field, const void *parent) {
    if (!field->tag) return NULL;
    const rkn_variant *variant =
        variant_of(field->tag, number_read(&type->fields[field->tag->field], parent).integer);
    return variant ? &field->type->fields[variant->member] : NULL;
}

bool is_pointer_union(const rkn_type *type) {
    if (type->kind != RKN_KIND_UNION) return false;
    for (uint32_t i = 0; i < type->count; i++)
        if (!is_pointer(type->fields[i].type)) return false;
    return type->count > 0;
}

const rkn_enumerator *enumerator_named(const rkn_type *type, const char *name) {
    for (uint32_t i = 0; type->kind == RKN_KIND_ENUM && i < type->count; i++)
        if (same_text(type->enumerators[i].name, name)) return &type->enumerators[i];
    return NULL;
}

const rkn_enumerator *enumerator_of(const rkn_type *type, int64_t value) {
    for (uint32_t i = 0; type->kind == RKN_KIND_ENUM && i < type->count; i++)
        if (type->enumerators[i].value == value) return &type->enumerators[i];
    return NULL;
}

uint64_t flag_bits(const rkn_type *type) {
    uint64_t bits = 0;
    uint32_t counting = 0; // How many enumerators are one more than the one before.
    for (uint32_t i = 0; i < type->count; i++) {
        uint64_t value = (uint64_t)type->enumerators[i].value;
        if (value == (uint64_t)INT32_MIN) value = (uint32_t)value; // 1 << 31
        if ((value & (value - 1)) == 0) bits |= value;
        counting += i > 0 && value == (uint64_t)type->enumerators[i - 1].value + 1;
    }
    bool is_sequence = type->count > 3 && counting == type->count - 1;
    return is_sequence ? 0 : bits;
}
