// All that knows of ELF symbols and DWARF. The module has no state, so any thread may call it.
#pragma once

#include <elfutils/libdw.h>

#include <rekindle/containers.h>
#include <rekindle/log.h>
#include <rekindle/reflect.h>
#include <rekindle/str.h>

typedef struct {
    rkn_buffer contents;
    Elf *elf;
    Dwarf *dwarf;
} debug_file;

// Close it whether or not it opened.
bool debug_file_open(debug_file *file, const char *path);
void debug_file_close(debug_file *file);

// Steps through the compilation units, split ones included. Start with a null `*unit`.
bool debug_file_next_unit(const debug_file *file, Dwarf_CU **unit, Dwarf_Die *root);

bool die_number(Dwarf_Die *die, unsigned attribute, Dwarf_Word *value);
bool die_type(Dwarf_Die *die, Dwarf_Die *type);
const char *die_name(Dwarf_Die *die); // "" if it has none.

#define die_each_child(child, parent)                                   \
    for (int child##_end = dwarf_child(parent, &(child)); !child##_end; \
         child##_end = dwarf_siblingof(&(child), &(child)))

typedef struct {
    Dwarf_Die die;
    rkn_type *type;
} open_pointer;

typedef struct {
    rkn_arena *arena;
    rkn_map converted; // From a DIE's address to an index into `types`.
    rkn_array(const rkn_type *) types;
    rkn_array(open_pointer) pointers; // Those whose target is still to be read.
    rkn_map definition_index;         // From the hash of a struct's tag.
    rkn_array(Dwarf_Die) definitions; // What a declaration in another file stands for.
    bool failed;                      // Memory ran out, or a type is too large.
} type_reader;

// These set `failed` and carry on with a stand-in, so that callers check once.
const char *reader_keep_text(type_reader *reader, const char *text, size_t size);
void reader_note_definition(type_reader *reader, Dwarf_Die *die);
const rkn_type *reader_type_of(type_reader *reader, Dwarf_Die *owner);
void reader_follow_pointers(type_reader *reader);

bool read_debug_info(const char *path, rkn_arena *arena, rkn_debug_info *info, size_t size);
size_t locate_address(const char *path, uint64_t address, rkn_source_place *places, size_t capacity,
                      size_t stride);
