// Reads a module file's debug information. A development module: without it these calls fail or find
// nothing. Most callers want schema.h, which also works in a packed game. Any thread.
//
//     rkn_source_place places[8];
//     size_t count = rkn_reflect_locate(code->file, return_address - 1 - code->base, places, 8);
#pragma once

#include <rekindle/memory.h>
#include <rekindle/schema.h>

// The texts are interned.
typedef struct {
    const char *function; // "" if unknown.
    const char *file;     // As the compiler was given it; "" if unknown.
    const char *folder;   // Where the compiler ran, which a relative `file` starts from.
    uint32_t line;
    uint32_t inlined; // Into the function of the next place.
} rkn_source_place;

// A variable that RKN_TYPE, or a rule of migrate.h, left in the module.
typedef struct {
    const rkn_type *type;
    uint32_t address; // In the module's file.
    uint32_t is_rule;
} rkn_anchor;

typedef struct {
    const char *build_id; // Hex digits.
    rkn_anchor *anchors;
    size_t anchor_count;
    rkn_symbol *symbols;
    size_t symbol_count;
} rkn_debug_info;

typedef struct {
    bool (*read)(const char *path, rkn_arena *arena, rkn_debug_info *info, size_t size);
    size_t (*locate)(const char *path, uint64_t address, rkn_source_place *places, size_t capacity,
                     size_t stride);
} rkn_reflect_api;

#define RKN_REFLECT_INTERFACE "rkn.reflect/1", "reflect", 0, RKN_OPTIONAL
RKN_INTERFACE(rkn_reflect, RKN_REFLECT_INTERFACE)

// The anchors with the types that they reach, and the symbols, in no order. All of it lives in `arena`.
RKN_INLINE bool rkn_reflect_read(const char *path, rkn_arena *arena, rkn_debug_info *info) {
    return rkn_reflect_table()->read(path, arena, info, sizeof *info);
}

// Where an address of the file comes from, innermost inlined call first; returns how many places it wrote.
// `path` is a module, or a symbol file that was kept aside. It allocates: not for a signal handler.
RKN_INLINE size_t rkn_reflect_locate(const char *path, uint64_t address, rkn_source_place *places,
                                     size_t capacity) {
    return rkn_reflect_table()->locate(path, address, places, capacity, sizeof *places);
}
