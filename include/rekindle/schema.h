// The schema: what the compiler knows of a module's types and symbols, as plain data. One description
// serves migration, saves, hashes and the inspector. All of it lasts until exit. Main thread only.
//
//     const rkn_type *type = rkn_type_of(RKN_TYPE(enemy));
//     for (uint32_t i = 0; i < type->count; i++) rkn_log_info("%s", type->fields[i].name);
//
// Typedefs and qualifiers are gone, the fields of an anonymous struct are its parent's, an array of
// rank two is an array of arrays, and cglm's vectors are structs of x, y, z and w.
#pragma once

#include <rekindle/base.h>

typedef enum {
    RKN_KIND_OPAQUE, // void, or a struct that is only declared.
    RKN_KIND_BOOL,
    RKN_KIND_CHAR, // Plain char, which is text in an array.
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

typedef enum {
    RKN_TYPE_NEGATIVE = 1, // An enum with a negative enumerator.
    RKN_TYPE_HANDLE = 2,   // In a save only: a codec wrote it.
} rkn_type_flag;

typedef struct {
    int64_t value;   // Of the tag.
    uint64_t member; // An index into the union's fields.
} rkn_variant;

// Says which member of a union is in use.
typedef struct {
    const rkn_variant *variants;
    uint32_t count;
    uint32_t field; // The tag's index, in the struct that holds the union.
} rkn_union_tag;

typedef struct {
    const char *name; // "" for an anonymous union, and for an anonymous struct in a union.
    const rkn_type *type;
    uint32_t offset;
    uint16_t bit_offset, bit_count; // From the lowest bit at `offset`. Zero bits: not a bitfield.
    const rkn_union_tag *tag;       // Of a union, where it is known.
} rkn_field;

typedef struct {
    const char *name;
    int64_t value;
} rkn_enumerator;

struct rkn_type {
    const char *name; // Its tag, or else its typedef; "" if it has neither.
    uint32_t kind;    // rkn_kind
    uint32_t size;
    uint32_t count;          // Of fields, enumerators or elements.
    uint32_t flags;          // rkn_type_flag
    const rkn_type *element; // Of an array, or what a pointer points to.
    const rkn_field *fields;
    const rkn_enumerator *enumerators;
};

typedef enum { RKN_SYMBOL_FUNCTION, RKN_SYMBOL_CONSTANT, RKN_SYMBOL_VARIABLE } rkn_symbol_kind;

typedef struct {
    // A static inside a function is "function.name", and a second one of that name there "function#2.name".
    const char *name;
    // Both "" unless it is static. `file` is the last part of its source's `path`; if another file has a
    // static of this name, as many parts as tell the two apart, each after a slash.
    const char *file, *path;
    const rkn_type *type; // NULL for a function.
    uint32_t address;     // In the module's file.
    uint32_t size;
    uint64_t kind; // rkn_symbol_kind
} rkn_symbol;

// Teaches the serializer a handle: a type of at least four bytes, null when zero, whose bits mean nothing
// to another process. It is saved, hashed and dumped as its text; a reload keeps its bits. Without the two
// functions it is left out of saves and hashes, and loads as null. Neither may change the world.
typedef struct {
    const char *type;                           // "rkn_texture"
    const char *(*to_text)(const void *handle); // Never given a null handle. NULL: save it as null.
    bool (*from_text)(const char *type, const char *text, void *handle); // The handle is zeroed.
} rkn_codec;

typedef struct {
    const rkn_type *(*resolve)(rkn_type_ref *ref);
    const rkn_symbol *(*symbol_at)(const void *address);
    bool (*add_codec)(const rkn_codec *codec, size_t size);
    void (*remove_codec)(const char *type);
    const rkn_codec *(*codec)(const rkn_type *type);
    double (*number)(const rkn_field *field, const void *parent);
    void (*set_number)(const rkn_field *field, void *parent, double value);
    const rkn_field *(*active_member)(const rkn_type *type, const rkn_field *field, const void *parent);
    const char *(*literal)(const void *pointer);
    bool (*embed)(const char *module_path, const char *output_path);
} rkn_schema_api;

#define RKN_SCHEMA_INTERFACE "rkn.schema/1", "serial", 0, RKN_REQUIRED
RKN_INTERFACE(rkn_schema, RKN_SCHEMA_INTERFACE)

// NULL, with an error, if the module has no schema.
RKN_INLINE const rkn_type *rkn_type_of(rkn_type_ref *ref) {
    return ref->resolved ? ref->resolved : rkn_schema_table()->resolve(ref);
}

// The function, constant or global that holds `address`, in any build; or NULL.
RKN_INLINE const rkn_symbol *rkn_symbol_at(const void *address) {
    return rkn_schema_table()->symbol_at(address);
}

// Call it in `resume`: it copies the codec over any earlier one for that type. Remove it in `stop`.
RKN_INLINE bool rkn_codec_add(const rkn_codec *codec) {
    return rkn_schema_table()->add_codec(codec, sizeof *codec);
}
RKN_INLINE void rkn_codec_remove(const char *type) { rkn_schema_table()->remove_codec(type); }

// NULL unless the type is a handle. Valid until a codec is added or removed.
RKN_INLINE const rkn_codec *rkn_codec_of(const rkn_type *type) { return rkn_schema_table()->codec(type); }

// A number, bool, char or enum, bitfields included; `parent` is the struct that holds it. For an element of
// an array, make up a field with its type. Setting saturates.
RKN_INLINE double rkn_field_number(const rkn_field *field, const void *parent) {
    return rkn_schema_table()->number(field, parent);
}
RKN_INLINE void rkn_field_set_number(const rkn_field *field, void *parent, double value) {
    rkn_schema_table()->set_number(field, parent, value);
}

// The member in use of the union `field` of the struct `type` at `parent`; NULL if that is not known.
RKN_INLINE const rkn_field *rkn_field_active_member(const rkn_type *type, const rkn_field *field,
                                                    const void *parent) {
    return rkn_schema_table()->active_member(type, field, parent);
}

// `pointer` if it is a string literal or interned text, and so safe to read; otherwise NULL.
RKN_INLINE const char *rkn_literal_at(const void *pointer) { return rkn_schema_table()->literal(pointer); }

// Writes a copy of a module that carries its schema, and keeps it when stripped.
RKN_INLINE bool rkn_schema_embed(const char *module_path, const char *output_path) {
    // It reads debug information, so whoever calls it needs `reflect` to run, though none of its table.
    RKN_KEPT_IN("rkn_imports")
    static rkn_link rkn_import = {"rkn.reflect/1", "reflect", 0, RKN_REQUIRED, 0, &rkn_import};
    return rkn_schema_table()->embed(module_path, output_path);
}
