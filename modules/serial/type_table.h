// Types as bytes: the part that a save and an embedded schema share. See docs/save-format.md.
#pragma once

#include "types.h"
#include "wire.h"

// A rule of migrate.h, chained to the type that it is about.
typedef struct rule {
    const rkn_rule_ *is;
    const struct rule *next;
} rule;

enum { TYPE_HAS_RULES = 1 << 16 }; // Beside rkn_type_flag: the type is a table_type with rules.

typedef struct {
    rkn_type type;
    const rule *rules;
    uint64_t parts;  // How many fields it has in all, counting an array's once.
    uint64_t values; // How many values it holds in all.
    uint32_t depth;
} table_type;

static inline const rule *rules_of(const rkn_type *type) {
    return type->flags & TYPE_HAS_RULES ? ((const table_type *)type)->rules : NULL;
}

typedef enum {
    TABLE_OF_SAVE, // No names of numbers, and nothing behind pointers to structs. Read, it borrows its names.
    TABLE_KEPT,    // Reading only: that of a save, with names that last.
    TABLE_OF_BUILD, // Everything.
} table_kind;

typedef struct {
    table_kind kind;
    rkn_buffer *records;
    rkn_map *ids;
    rkn_array(const rkn_type *) pointed_to;
    uint32_t count, members;
} table_writer;

// Equal types get one index. A failure shows in `records->failed`.
uint32_t table_add(table_writer *writer, const rkn_type *type);
void table_finish(table_writer *writer, rkn_buffer *out);

typedef struct {
    table_type *types;
    uint32_t count;
} type_table;

// How much zeroed memory table_read() needs for the table that comes next: a small multiple of its size.
size_t table_memory(wire in);

// Checks everything, so that any value of these types can be walked safely.
bool table_read(wire *in, table_kind kind, void *memory, type_table *table);

// Reads an index; NULL, and `in` fails, if there is no such type.
const rkn_type *table_get(const type_table *table, wire *in);
