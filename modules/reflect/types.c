// Turns DWARF types into rkn_types, hiding where gcc and clang, and DWARF 4 and 5, differ.
#include "reflect.h"

#include <dwarf.h>
#include <string.h>

static const rkn_type void_type = {.name = "", .kind = RKN_KIND_OPAQUE};
static const rkn_type function_type = {.name = "", .kind = RKN_KIND_FUNCTION};
static const rkn_type byte_type = {.name = "uint8_t", .kind = RKN_KIND_UNSIGNED, .size = 1};

static const rkn_type *convert(type_reader *reader, Dwarf_Die *die, Dwarf_Die *alias);

static void *take(type_reader *reader, size_t size) {
    void *memory = rkn_arena_alloc(reader->arena, size);
    if (!memory) reader->failed = true;
    return memory ? memset(memory, 0, size) : NULL;
}

const char *reader_keep_text(type_reader *reader, const char *text, size_t size) {
    char *copy = take(reader, size + 1);
    return copy ? memcpy(copy, text, size) : "";
}

static const char *keep_name(type_reader *reader, Dwarf_Die *die) {
    const char *name = die_name(die);
    return reader_keep_text(reader, name, strlen(name));
}

static uint64_t name_key(const char *name) { return rkn_hash(name, strlen(name)) | 1; }

void reader_note_definition(type_reader *reader, Dwarf_Die *die) {
    const char *name = die_name(die);
    if (!*name || dwarf_hasattr(die, DW_AT_declaration)) return;
    uint64_t key = name_key(name);
    if (rkn_map_find(&reader->definition_index, key)) return;
    if (!rkn_array_push(&reader->definitions, *die) ||
        !rkn_map_put(&reader->definition_index, key, reader->definitions.count - 1))
        reader->failed = true;
}

const rkn_type *reader_type_of(type_reader *reader, Dwarf_Die *owner) {
    Dwarf_Die type;
    return die_type(owner, &type) ? convert(reader, &type, NULL) : &void_type;
}

static uint32_t count_children(Dwarf_Die *parent, int tag) {
    uint32_t count = 0;
    Dwarf_Die child;
    die_each_child(child, parent) count += dwarf_tag(&child) == tag;
    return count;
}

// Numbers

// Its real and imaginary parts, so that it converts to and from other numbers as in C.
static void read_complex(type_reader *reader, rkn_type *type) {
    rkn_type *part = take(reader, sizeof *part);
    if (!part) return;
    *part = (rkn_type){.name = "", .kind = RKN_KIND_FLOAT, .size = type->size / 2};
    *type = (rkn_type){.name = "", .kind = RKN_KIND_ARRAY, .size = type->size, .count = 2, .element = part};
}

// __int128, _Float16 and the like travel as their bytes. In a struct, those convert to no other number.
static void read_exotic(type_reader *reader, rkn_type *type) {
    rkn_type *bytes = take(reader, sizeof *bytes);
    rkn_field *field = take(reader, sizeof *field);
    if (!bytes || !field) return;
    *bytes = (rkn_type){
        .name = "", .kind = RKN_KIND_ARRAY, .size = type->size, .count = type->size, .element = &byte_type};
    *field = (rkn_field){.name = "bytes", .type = bytes};
    *type = (rkn_type){.name = "", .kind = RKN_KIND_STRUCT, .size = type->size, .count = 1, .fields = field};
}

static void read_base(type_reader *reader, Dwarf_Die *die, rkn_type *type) {
    Dwarf_Word encoding = 0;
    die_number(die, DW_AT_encoding, &encoding);
    const char *name = die_name(die);
    bool is_real =
        type->size == sizeof(float) || type->size == sizeof(double) || strcmp(name, "long double") == 0;
    if (encoding == DW_ATE_float && is_real) {
        type->kind = RKN_KIND_FLOAT;
    } else if (encoding == DW_ATE_complex_float && type->size >= 2 * sizeof(float)) {
        read_complex(reader, type);
    } else if (type->size > 8 || encoding == DW_ATE_float || encoding == DW_ATE_complex_float) {
        read_exotic(reader, type);
    } else if (encoding == DW_ATE_boolean) {
        type->kind = RKN_KIND_BOOL;
    } else if (strcmp(name, "char") == 0) {
        type->kind = RKN_KIND_CHAR;
    } else {
        type->kind =
            encoding == DW_ATE_signed || encoding == DW_ATE_signed_char ? RKN_KIND_SIGNED : RKN_KIND_UNSIGNED;
    }
}

// Only the signed forms may be sign-extended: gcc writes 200 as a single byte.
static int64_t read_constant(Dwarf_Die *die, unsigned attribute) {
    Dwarf_Attribute found;
    Dwarf_Sword value = 0;
    Dwarf_Word bits = 0;
    if (!dwarf_attr(die, attribute, &found)) return 0;
    unsigned form = dwarf_whatform(&found);
    if (form == DW_FORM_sdata || form == DW_FORM_implicit_const)
        return dwarf_formsdata(&found, &value) == 0 ? value : 0;
    dwarf_formudata(&found, &bits);
    return (int64_t)bits;
}

static void read_enum(type_reader *reader, Dwarf_Die *die, rkn_type *type) {
    rkn_enumerator *enumerators = take(reader, count_children(die, DW_TAG_enumerator) * sizeof *enumerators);
    if (!enumerators) return;
    type->kind = RKN_KIND_ENUM;
    type->enumerators = enumerators;
    Dwarf_Die child;
    die_each_child(child, die) {
        if (dwarf_tag(&child) != DW_TAG_enumerator) continue;
        int64_t value = read_constant(&child, DW_AT_const_value);
        enumerators[type->count++] = (rkn_enumerator){keep_name(reader, &child), value};
        if (value < 0) type->flags |= RKN_TYPE_NEGATIVE;
    }
}

// Arrays

static void read_dimensions(type_reader *reader, Dwarf_Die *range, const rkn_type *element, rkn_type *type) {
    Dwarf_Word count = 0;
    if (!die_number(range, DW_AT_count, &count) && die_number(range, DW_AT_upper_bound, &count)) count++;
    Dwarf_Die next;
    rkn_type *row = dwarf_siblingof(range, &next) == 0 ? take(reader, sizeof *row) : NULL;
    if (row) {
        row->name = "";
        read_dimensions(reader, &next, element, row);
        element = row;
    }
    type->kind = RKN_KIND_ARRAY;
    type->element = element;
    type->count = (uint32_t)count;
    type->size = type->count * element->size;
}

// Structs and unions

static void place_member(Dwarf_Die *member, rkn_field *field) {
    Dwarf_Word offset = 0, bits = 0, first_bit = 0;
    die_number(member, DW_AT_data_member_location, &offset);
    die_number(member, DW_AT_bit_size, &bits);
    if (!die_number(member, DW_AT_data_bit_offset, &first_bit)) first_bit = offset * 8;
    if (dwarf_hasattr(member, DW_AT_bit_offset)) {
        // The older form counts from the top of the storage unit, and is negative in a packed struct.
        Dwarf_Word unit = field->type->size;
        die_number(member, DW_AT_byte_size, &unit);
        first_bit += unit * 8 - bits - (Dwarf_Word)read_constant(member, DW_AT_bit_offset);
    }
    field->offset = (uint32_t)(first_bit / 8);
    // clang calls an _Atomic struct a bitfield when it has padded it.
    if (field->type->kind > RKN_KIND_ENUM) return;
    // clang does not call a bitfield as wide as its type a bitfield.
    if (bits == (Dwarf_Word)field->type->size * 8 && first_bit % 8 == 0) return;
    field->bit_offset = (uint16_t)(first_bit % 8);
    field->bit_count = (uint16_t)bits;
}

static bool is_spread(const rkn_type *parent, const rkn_field *field) {
    return parent->kind == RKN_KIND_STRUCT && !*field->name && field->type->kind == RKN_KIND_STRUCT;
}

// Gives `type` the members, with those of anonymous structs among them.
static void spread_members(type_reader *reader, const rkn_field *members, uint32_t count, rkn_type *type) {
    size_t total = 0;
    for (uint32_t i = 0; i < count; i++) total += is_spread(type, &members[i]) ? members[i].type->count : 1;
    rkn_field *fields = take(reader, total * sizeof *fields);
    type->fields = fields;
    for (uint32_t i = 0; fields && i < count; i++) {
        if (!is_spread(type, &members[i])) {
            fields[type->count++] = members[i];
            continue;
        }
        for (uint32_t k = 0; k < members[i].type->count; k++) {
            fields[type->count] = members[i].type->fields[k];
            fields[type->count++].offset += members[i].offset;
        }
    }
}

static void read_members(type_reader *reader, Dwarf_Die *die, rkn_type *type) {
    rkn_field *members = take(reader, count_children(die, DW_TAG_member) * sizeof *members);
    if (!members) return;
    uint32_t count = 0;
    Dwarf_Die child;
    die_each_child(child, die) {
        // A static member of a C++ class is only declared there.
        if (dwarf_tag(&child) != DW_TAG_member || dwarf_hasattr(&child, DW_AT_declaration)) continue;
        rkn_field field = {.name = keep_name(reader, &child), .type = reader_type_of(reader, &child)};
        place_member(&child, &field);
        bool is_padding = !*field.name && field.type->kind < RKN_KIND_STRUCT;
        if (!is_padding) members[count++] = field;
    }
    spread_members(reader, members, count, type);
}

// cglm's types are unions of several views of `raw`.
static void flatten_cglm(type_reader *reader, rkn_type *type) {
    static const char *const names[] = {"vec2s",  "vec3s",   "vec4s", "ivec2s", "ivec3s",
                                        "ivec4s", "versors", "mat2s", "mat3s",  "mat4s"};
    static const char *const axes[] = {"x", "y", "z", "w"};
    size_t found = 0;
    while (found < RKN_COUNT(names) && strcmp(names[found], type->name) != 0) found++;
    if (found == RKN_COUNT(names) || !type->count || strcmp(type->fields[0].name, "raw") != 0) return;
    const rkn_type *raw = type->fields[0].type;
    if (raw->kind != RKN_KIND_ARRAY || raw->count > RKN_COUNT(axes)) return;
    type->kind = RKN_KIND_STRUCT;
    type->count = 1;
    rkn_field *fields =
        raw->element->kind == RKN_KIND_ARRAY ? NULL : take(reader, raw->count * sizeof *fields);
    if (!fields) return;
    for (uint32_t i = 0; i < raw->count; i++)
        fields[i] = (rkn_field){.name = axes[i], .type = raw->element, .offset = i * raw->element->size};
    type->fields = fields;
    type->count = raw->count;
}

// Any type

static void fill(type_reader *reader, Dwarf_Die *die, rkn_type *type) {
    Dwarf_Die range;
    switch (dwarf_tag(die)) {
    case DW_TAG_base_type: read_base(reader, die, type); break;
    case DW_TAG_enumeration_type: read_enum(reader, die, type); break;
    case DW_TAG_pointer_type:
        type->kind = RKN_KIND_POINTER;
        type->size = sizeof(void *);
        break;
    case DW_TAG_array_type:
        if (dwarf_child(die, &range) == 0) read_dimensions(reader, &range, reader_type_of(reader, die), type);
        break;
    case DW_TAG_class_type:
    case DW_TAG_structure_type:
        type->kind = RKN_KIND_STRUCT;
        read_members(reader, die, type);
        break;
    case DW_TAG_union_type:
        type->kind = RKN_KIND_UNION;
        read_members(reader, die, type);
        flatten_cglm(reader, type);
        break;
    default: break;
    }
    if (type->kind != RKN_KIND_POINTER) return;
    // Followed later, so that a type is whole before anything embeds it.
    if (!rkn_array_push(&reader->pointers, (open_pointer){*die, type})) reader->failed = true;
}

void reader_follow_pointers(type_reader *reader) {
    while (reader->pointers.count) {
        open_pointer pointer = reader->pointers.items[--reader->pointers.count];
        pointer.type->element = reader_type_of(reader, &pointer.die);
    }
}

// `alias` is the nearest typedef on the way here, or NULL.
static const rkn_type *convert(type_reader *reader, Dwarf_Die *die, Dwarf_Die *alias) {
    int tag = dwarf_tag(die);
    Dwarf_Die inner;
    if (tag == DW_TAG_subroutine_type) return &function_type;
    if (tag == DW_TAG_typedef || tag == DW_TAG_const_type || tag == DW_TAG_volatile_type ||
        tag == DW_TAG_restrict_type || tag == DW_TAG_atomic_type) {
        if (!die_type(die, &inner)) return &void_type;
        // A number goes by the name that the source used, and a struct by the one that it was born with.
        Dwarf_Die bare;
        bool is_number = dwarf_peel_type(die, &bare) == 0 && dwarf_tag(&bare) == DW_TAG_base_type;
        return convert(reader, &inner, tag != DW_TAG_typedef || (is_number && alias) ? alias : die);
    }

    bool declared = dwarf_hasattr(die, DW_AT_declaration);
    uint64_t *defined = declared ? rkn_map_find(&reader->definition_index, name_key(die_name(die))) : NULL;
    if (defined) return convert(reader, &reader->definitions.items[*defined], NULL);

    Dwarf_Die *namer = alias && (tag == DW_TAG_base_type || !*die_name(die)) ? alias : die;
    uint64_t *known = rkn_map_find(&reader->converted, (uintptr_t)namer->addr);
    if (known) return reader->types.items[*known];

    rkn_type *type = take(reader, sizeof *type);
    if (!type || !rkn_array_push(&reader->types, type) ||
        !rkn_map_put(&reader->converted, (uintptr_t)namer->addr, reader->types.count - 1)) {
        reader->failed = true;
        return &void_type;
    }
    Dwarf_Word size = 0;
    die_number(die, DW_AT_byte_size, &size);
    type->name = keep_name(reader, namer);
    type->size = (uint32_t)size;
    if (size > UINT32_MAX) reader->failed = !rkn_fail("the type \"%s\" is larger than 4 GiB", type->name);
    if (!declared) fill(reader, die, type);
    return type;
}
