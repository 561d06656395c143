#include "type_table.h"

enum { MIN_TYPE_BYTES = 11, MIN_MEMBER_BYTES = 4, MAX_PARTS = 1 << 18, MAX_VALUES_PER_BYTE = 256 };

// Writing

static void put_tag(table_writer *writer, const rkn_union_tag *tag) {
    put_u32(writer->records, tag ? tag->count : 0);
    if (!tag || !tag->count) return;
    put_u32(writer->records, tag->field);
    for (uint32_t i = 0; i < tag->count; i++) {
        put_u64(writer->records, (uint64_t)tag->variants[i].value);
        put_u32(writer->records, tag->variants[i].member);
    }
}

// Returns how many members it has. The types of its fields have been added.
static uint32_t put_members(table_writer *writer, const rkn_type *type) {
    rkn_buffer *out = writer->records;
    uint32_t members = has_fields(type) || type->kind == RKN_KIND_ENUM ? type->count : 0;
    for (uint32_t i = 0; type->kind == RKN_KIND_ENUM && i < type->count; i++) {
        put_text(out, type->enumerators[i].name);
        put_u64(out, (uint64_t)type->enumerators[i].value);
    }
    for (uint32_t i = 0; has_fields(type) && i < type->count; i++) {
        const rkn_field *field = &type->fields[i];
        put_text(out, field->name);
        put_u32(out, table_add(writer, field->type));
        put_u32(out, field->offset);
        put_u8(out, field->bit_offset);
        put_u8(out, field->bit_count);
        put_tag(writer, field->tag);
        members += field->tag ? field->tag->count + 1 : 0;
    }
    return members;
}

static uint32_t put_record(table_writer *writer, const rkn_type *type, uint32_t element) {
    rkn_buffer *out = writer->records;
    size_t start = out->size;
    bool is_save = writer->kind != TABLE_OF_BUILD, is_handle = is_save && codec_of(type);
    bool name_varies = type->element || (is_number(type) && type->kind != RKN_KIND_ENUM);
    put_u8(out, type->kind);
    put_u8(out, (type->flags & RKN_TYPE_NEGATIVE) | (is_handle ? RKN_TYPE_HANDLE : 0));
    put_u32(out, type->size);
    put_u32(out, type->count);
    put_text(out, is_save && name_varies && !is_handle ? "" : type->name);
    if (type->element) put_u32(out, element);
    uint32_t members = put_members(writer, type);
    if (out->failed) return 0;

    uint64_t key = rkn_hash(out->data + start, out->size - start) | 1;
    const uint64_t *known = rkn_map_find(writer->ids, key);
    if (known) {
        rkn_buffer_truncate(out, start);
        return (uint32_t)*known;
    }
    if (!rkn_map_put(writer->ids, key, writer->count)) out->failed = true;
    writer->members += members;
    return writer->count++;
}

// A struct behind a pointer is written as its name alone, which breaks every cycle.
static uint32_t add_target(table_writer *writer, const rkn_type *target) {
    if (!has_fields(target) || !*target->name) return table_add(writer, target);
    if (writer->kind == TABLE_OF_BUILD && !rkn_array_push(&writer->pointed_to, target))
        writer->records->failed = true;
    rkn_type stub = {.name = target->name,
                     .kind = RKN_KIND_OPAQUE,
                     .size = writer->kind == TABLE_OF_BUILD ? target->size : 0};
    return put_record(writer, &stub, 0);
}

uint32_t table_add(table_writer *writer, const rkn_type *type) {
    // Addresses are even and the keys of records odd, so they share a map.
    const uint64_t *known = rkn_map_find(writer->ids, (uintptr_t)type);
    if (known || writer->records->failed) return known ? (uint32_t)*known : 0;
    uint32_t element = 0;
    if (type->kind == RKN_KIND_POINTER) element = add_target(writer, type->element);
    if (type->kind == RKN_KIND_ARRAY) element = table_add(writer, type->element);
    for (uint32_t i = 0; has_fields(type) && i < type->count; i++) table_add(writer, type->fields[i].type);
    uint32_t index = put_record(writer, type, element);
    if (!rkn_map_put(writer->ids, (uintptr_t)type, index)) writer->records->failed = true;
    return index;
}

void table_finish(table_writer *writer, rkn_buffer *out) {
    for (size_t i = 0; i < writer->pointed_to.count; i++) table_add(writer, writer->pointed_to.items[i]);
    rkn_array_free(&writer->pointed_to);
    put_u32(out, writer->count);
    put_u32(out, writer->members);
    rkn_buffer_append(out, writer->records->data, writer->records->size);
    out->failed |= writer->records->failed;
}

// Reading

typedef struct {
    wire *in;
    table_kind kind;
    type_table *table; // Its count is of the types read so far, which are all that a type may refer to.
    rkn_field *room;   // No member is larger than a field.
    size_t room_left;
} table_reader;

static void require(table_reader *reader, bool holds) { reader->in->failed |= !holds; }

static void *take_members(table_reader *reader, size_t count) {
    require(reader, count <= reader->room_left);
    if (reader->in->failed) return NULL;
    reader->room_left -= count;
    reader->room += count;
    return reader->room - count;
}

static const char *get_name(table_reader *reader) {
    const char *name = get_text(reader->in);
    if (reader->kind == TABLE_OF_SAVE) return name;
    const char *kept = rkn_intern(name);
    require(reader, *kept == *name);
    return kept;
}

const rkn_type *table_get(const type_table *table, wire *in) {
    uint32_t index = get_u32(in);
    in->failed |= index >= table->count;
    return in->failed ? NULL : &table->types[index].type;
}

// Reads the index of a type that `outer` holds `times` times.
static const rkn_type *get_part(table_reader *reader, table_type *outer, uint64_t times) {
    const table_type *part = (const table_type *)table_get(reader->table, reader->in);
    if (!part) return NULL;
    if (part->depth >= outer->depth) outer->depth = part->depth + 1;
    outer->parts += part->parts;
    uint64_t values;
    require(reader, !__builtin_mul_overflow(part->values, times, &values) &&
                        !__builtin_add_overflow(outer->values, values, &outer->values));
    return &part->type;
}

static const rkn_union_tag *get_tag(table_reader *reader, const rkn_type *union_type) {
    uint32_t count = get_u32(reader->in);
    if (!count) return NULL;
    rkn_union_tag *tag = take_members(reader, 1);
    rkn_variant *variants = take_members(reader, count);
    if (!tag || !variants) return NULL;
    *tag = (rkn_union_tag){variants, count, get_u32(reader->in)};
    for (uint32_t i = 0; i < count; i++) {
        variants[i].value = (int64_t)get_u64(reader->in);
        variants[i].member = get_u32(reader->in);
        require(reader, union_type->kind == RKN_KIND_UNION && variants[i].member < union_type->count);
    }
    return tag;
}

static void get_fields(table_reader *reader, table_type *outer) {
    rkn_type *type = &outer->type;
    rkn_field *fields = take_members(reader, type->count);
    type->fields = fields;
    for (uint32_t i = 0; fields && i < type->count; i++) {
        rkn_field *field = &fields[i];
        field->name = get_name(reader);
        field->type = get_part(reader, outer, 1);
        if (!field->type) return;
        field->offset = get_u32(reader->in);
        field->bit_offset = get_u8(reader->in);
        field->bit_count = get_u8(reader->in);
        field->tag = get_tag(reader, field->type);
        require(reader, field->bit_count ? is_integer(field->type) && field->bit_offset < 8 &&
                                               field->bit_count <= field->type->size * 8
                                         : field->bit_offset == 0);
        require(reader, field->offset + field_bytes(field) <= type->size);
        require(reader, type->kind == RKN_KIND_STRUCT || (field->offset == 0 && !field->tag));
    }
    for (uint32_t i = 0; fields && !reader->in->failed && i < type->count; i++)
        require(reader, !fields[i].tag || (fields[i].tag->field < type->count &&
                                           is_integer(fields[fields[i].tag->field].type)));
}

static void get_enumerators(table_reader *reader, rkn_type *type) {
    rkn_enumerator *enumerators = take_members(reader, type->count);
    type->enumerators = enumerators;
    for (uint32_t i = 0; enumerators && i < type->count; i++) {
        enumerators[i].name = get_name(reader);
        enumerators[i].value = (int64_t)get_u64(reader->in);
    }
}

static bool has_right_size(const rkn_type *type) {
    uint32_t size = type->size;
    if (type->flags & RKN_TYPE_HANDLE && size < sizeof(uint32_t)) return false;
    if (is_integer(type)) return size == 1 || size == 2 || size == 4 || size == 8;
    if (type->kind == RKN_KIND_FLOAT)
        return size == sizeof(float) || size == sizeof(double) || size == sizeof(long double);
    if (type->kind == RKN_KIND_POINTER) return size == sizeof(void *);
    return type->kind != RKN_KIND_ARRAY || size == (uint64_t)type->count * type->element->size;
}

static bool get_type(table_reader *reader, table_type *read) {
    wire *in = reader->in;
    rkn_type *type = &read->type;
    read->parts = read->values = 1;
    type->kind = get_u8(in);
    type->flags = get_u8(in);
    type->size = get_u32(in);
    type->count = get_u32(in);
    type->name = get_name(reader);
    require(reader, type->kind <= RKN_KIND_UNION);
    if (type->kind == RKN_KIND_ARRAY) type->element = get_part(reader, read, type->count);
    if (type->kind == RKN_KIND_POINTER) type->element = get_part(reader, read, 0);
    if (type->kind == RKN_KIND_ENUM) get_enumerators(reader, type);
    if (has_fields(type)) get_fields(reader, read);
    if (in->failed || !has_right_size(type)) return rkn_fail("its description of types is malformed");
    if (read->depth > MAX_NESTING) return rkn_fail("its types nest more than %d deep", MAX_NESTING);
    if (read->parts > MAX_PARTS || read->values > ((uint64_t)type->size + 4) * MAX_VALUES_PER_BYTE)
        return rkn_fail("the type \"%s\" has too many fields", type->name);
    return true;
}

static void link_pointers(const type_table *table) {
    for (table_type *pointer = table->types; pointer < table->types + table->count; pointer++) {
        const rkn_type *stub = pointer->type.element;
        if (pointer->type.kind != RKN_KIND_POINTER || stub->kind != RKN_KIND_OPAQUE || !*stub->name) continue;
        for (uint32_t i = 0; i < table->count; i++) {
            const rkn_type *whole = &table->types[i].type;
            if (whole->name == stub->name && whole->size == stub->size && has_fields(whole))
                pointer->type.element = whole;
        }
    }
}

static bool get_counts(wire *in, size_t *types, size_t *members) {
    *types = get_u32(in);
    *members = get_u32(in);
    return *types * MIN_TYPE_BYTES + *members * MIN_MEMBER_BYTES <= wire_left(in);
}

size_t table_memory(wire in) {
    size_t types, members;
    return get_counts(&in, &types, &members) ? types * sizeof(table_type) + members * sizeof(rkn_field) : 0;
}

bool table_read(wire *in, table_kind kind, void *memory, type_table *table) {
    size_t count, members;
    if (!get_counts(in, &count, &members)) return rkn_fail("it counts more types than it holds");
    *table = (type_table){memory, 0};
    table_reader reader = {in, kind, table, (rkn_field *)(void *)(table->types + count), members};
    for (; table->count < count; table->count++)
        if (!get_type(&reader, &table->types[table->count])) return false;
    if (kind == TABLE_OF_BUILD) link_pointers(table);
    return true;
}
