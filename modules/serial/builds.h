// The schema of each build of each module.
#pragma once

#include <rekindle/reflect.h>

#include "type_table.h"

struct schema {
    schema *next;
    rkn_loaded *code;
    type_table table;
    rkn_anchor *anchors; // By address.
    rkn_symbol *symbols; // By address.
    const rkn_symbol **by_name;
    size_t anchor_count, symbol_count;
    rkn_array(void *) owned;
};

// Zeroed memory that goes with the schema.
void *schema_alloc(schema *build, size_t count, size_t size);

// Reads it on first need. NULL, with an error, if the build has none.
const schema *schema_of(const rkn_loaded *code);
bool describe_build(rkn_loaded *code);
void forget_build(rkn_loaded *code);
void forget_all_builds(void);
bool embed_schema(const char *module_path, const char *output_path);

static inline rkn_type_ref *anchor_ref(const schema *build, const rkn_anchor *anchor) {
    return (rkn_type_ref *)(build->code->base + anchor->address); // NOLINT(performance-no-int-to-ptr)
}

const rkn_type *resolve_type(rkn_type_ref *ref);

static inline uint64_t version_of(const rkn_loaded *code) {
    return code && code->game ? code->game->version : 0;
}

bool is_running(const rkn_loaded *code);
const rkn_loaded *running_build(const char *module);

// As schema_of(), for callers that go on without one: it warns.
const schema *symbols_of(const rkn_loaded *code);
const rkn_symbol *symbol_at(const void *address);
const rkn_symbol *symbol_named(const schema *build, const char *name, const char *file);

// Without the function that a static lies in, which compilers lose when they inline.
const char *symbol_own_name(const char *name);

// rules.c: chains the build's rules to their types, and finds the tags of its unions.
bool apply_rules(schema *build);

// elf_section.c

// Leaves `contents` empty if the file has no such section.
bool elf_read_section(const char *path, const char *name, rkn_buffer *contents);

// Adds or replaces a section that is not loaded, and that `strip` leaves alone.
bool elf_put_section(rkn_buffer *file, const char *name, rkn_bytes contents);
