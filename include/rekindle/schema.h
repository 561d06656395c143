// The schema: what the compiler knows of a type, as plain data. One description serves migration, saves,
// hashes and the inspector.
#pragma once

#include <rekindle/base.h>

typedef enum {
    RKN_KIND_OPAQUE, // void, or a struct that is only declared.
    RKN_KIND_BOOL,
    RKN_KIND_CHAR,
    RKN_KIND_SIGNED,
    RKN_KIND_UNSIGNED,
    RKN_KIND_FLOAT,
    RKN_KIND_ENUM,
    RKN_KIND_POINTER,
    RKN_KIND_FUNCTION,
    RKN_KIND_ARRAY,
    RKN_KIND_STRUCT,
    RKN_KIND_UNION,
} rkn_kind;

typedef struct {
    const char *name;
    const rkn_type *type;
    uint32_t offset;
    uint16_t bit_offset, bit_count; // Zero bits: not a bitfield.
} rkn_field;

typedef struct {
    const char *name;
    int64_t value;
} rkn_enumerator;

struct rkn_type {
    const char *name; // "" if it has none.
    uint32_t kind;    // rkn_kind
    uint32_t size;
    uint32_t count; // Of fields, enumerators or elements.
    uint32_t flags;
    const rkn_type *element; // Of an array, or what a pointer points to.
    const rkn_field *fields;
    const rkn_enumerator *enumerators;
};
