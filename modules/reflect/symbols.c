// Finds a module's anchors, variables and functions.
#include "reflect.h"

#include <dwarf.h>
#include <elfutils/libdwelf.h>
#include <gelf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    Dwarf_Die witness;
    uint32_t address;
    bool is_rule;
} found_anchor;

typedef struct {
    Dwarf_Die root;
    const char *path;
} source_unit;

typedef struct {
    type_reader reader;
    rkn_array(found_anchor) anchors;
    rkn_array(rkn_symbol) symbols;
    rkn_array(source_unit) units; // The last is being searched.
    rkn_map statics;              // How many of each name the functions of that file have had so far.
} search;

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

static const char *keep(search *found, const char *text) {
    return reader_keep_text(&found->reader, text, strlen(text));
}

static const char *last_part(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static void add_symbol(search *found, rkn_symbol symbol) {
    if (!rkn_array_push(&found->symbols, symbol)) found->reader.failed = true;
}

// Variables

// Zero unless the variable has one fixed place.
static uint32_t static_address(Dwarf_Die *variable) {
    Dwarf_Attribute location, indexed;
    Dwarf_Op *ops;
    size_t count;
    Dwarf_Addr address = 0;
    if (!dwarf_attr(variable, DW_AT_location, &location) || dwarf_getlocation(&location, &ops, &count) != 0 ||
        count != 1)
        return 0;
    if (ops->atom == DW_OP_addr) return (uint32_t)ops->number;
    bool is_indexed = ops->atom == DW_OP_addrx || ops->atom == DW_OP_GNU_addr_index;
    if (is_indexed && dwarf_getlocation_attr(&location, ops, &indexed) == 0)
        dwarf_formaddr(&indexed, &address);
    return (uint32_t)address;
}

static bool find_member(Dwarf_Die *type, const char *name, Dwarf_Die *member) {
    Dwarf_Die child;
    die_each_child(child, type) {
        if (strcmp(die_name(&child), name) != 0) continue;
        *member = child;
        return true;
    }
    return false;
}

static bool is_constant(Dwarf_Die type) {
    for (int tag = dwarf_tag(&type); tag != DW_TAG_const_type; tag = dwarf_tag(&type)) {
        bool is_wrapper = tag == DW_TAG_typedef || tag == DW_TAG_array_type || tag == DW_TAG_volatile_type;
        if (!is_wrapper || !die_type(&type, &type)) return false;
    }
    return true;
}

// Two blocks of one function may each have a static of one name.
static uint64_t count_namesake(search *found, const char *name) {
    uint64_t key = rkn_hash(name, strlen(name)) | 1, *before = rkn_map_find(&found->statics, key);
    if (before) return ++*before;
    if (!rkn_map_put(&found->statics, key, 1)) found->reader.failed = true;
    return 1;
}

static void add_variable(search *found, Dwarf_Die *variable, Dwarf_Die *type, uint32_t address,
                         const char *function) {
    const rkn_type *described = reader_type_of(&found->reader, variable);
    if (described->size == 0) return;

    char name[256];
    (void)snprintf(name, sizeof name, "%s%s%s", function, *function ? "." : "", die_name(variable));
    unsigned ordinal = *function ? (unsigned)count_namesake(found, name) : 1;
    if (ordinal > 1) (void)snprintf(name, sizeof name, "%s#%u.%s", function, ordinal, die_name(variable));
    bool is_static = !dwarf_hasattr_integrate(variable, DW_AT_external);
    add_symbol(found, (rkn_symbol){
                          .name = keep(found, name),
                          .path = is_static ? found->units.items[found->units.count - 1].path : "",
                          .type = described,
                          .address = address,
                          .size = described->size,
                          .kind = is_constant(*type) ? RKN_SYMBOL_CONSTANT : RKN_SYMBOL_VARIABLE,
                      });
}

static void visit_variable(search *found, Dwarf_Die *variable, const char *function) {
    uint32_t address = static_address(variable);
    Dwarf_Die type, rule;
    if (!address || !die_type(variable, &type)) return;

    found_anchor anchor = {.address = address};
    const char *name = die_name(variable);
    if (dwarf_tag(&type) == DW_TAG_structure_type && find_member(&type, "rkn_witness", &anchor.witness)) {
        anchor.is_rule = find_member(&type, "rkn_rule", &rule);
        if (!rkn_array_push(&found->anchors, anchor)) found->reader.failed = true;
    } else if (*name && !starts_with(name, "rkn_") && !starts_with(name, "__")) {
        add_variable(found, variable, &type, address, function);
    }
}

static void visit_scope(search *found, Dwarf_Die *scope, const char *function) {
    Dwarf_Die child;
    die_each_child(child, scope) {
        switch (dwarf_tag(&child)) {
        case DW_TAG_variable: visit_variable(found, &child, function); break;
        case DW_TAG_subprogram: visit_scope(found, &child, die_name(&child)); break;
        case DW_TAG_namespace:
        case DW_TAG_lexical_block: visit_scope(found, &child, function); break;
        case DW_TAG_structure_type:
        case DW_TAG_union_type: reader_note_definition(&found->reader, &child); break;
        default: break;
        }
    }
}

// Functions come from the symbol table, which has one entry point for each however it was optimised.

// That table has only the last part of each file's path.
static const char *path_of_function(search *found, const char *file, uint64_t address) {
    rkn_array_each (unit, &found->units)
        if (strcmp(last_part(unit->path), file) == 0 && dwarf_haspc(&unit->root, address) == 1)
            return unit->path;
    return file;
}

static void add_functions(search *found, Elf *elf, Elf_Scn *section, const GElf_Shdr *header) {
    Elf_Data *data = elf_getdata(section, NULL);
    const char *file = "";
    GElf_Sym symbol;
    for (int i = 0; gelf_getsym(data, i, &symbol); i++) {
        const char *name = elf_strptr(elf, header->sh_link, symbol.st_name);
        if (!name) continue;
        if (GELF_ST_TYPE(symbol.st_info) == STT_FILE) file = keep(found, last_part(name));
        if (GELF_ST_TYPE(symbol.st_info) != STT_FUNC || symbol.st_shndx == SHN_UNDEF || !symbol.st_size)
            continue;
        // "chase.lto_priv.0" is chase itself. "chase.part.0" and the like are pieces that nothing points to.
        size_t length = strcspn(name, ".");
        if (name[length] && !starts_with(name + length, ".lto_priv.") &&
            !starts_with(name + length, ".llvm."))
            continue;
        bool is_static = GELF_ST_BIND(symbol.st_info) == STB_LOCAL;
        add_symbol(found, (rkn_symbol){
                              .name = reader_keep_text(&found->reader, name, length),
                              .path = is_static ? path_of_function(found, file, symbol.st_value) : "",
                              .address = (uint32_t)symbol.st_value,
                              .size = (uint32_t)symbol.st_size,
                              .kind = RKN_SYMBOL_FUNCTION,
                          });
    }
}

// A path depends on where the module was built, so a save names no more of it than it needs.

static int compare_names(const void *a, const void *b) {
    return strcmp(((const rkn_symbol *)a)->name, ((const rkn_symbol *)b)->name);
}

// The shortest end of `path` that begins with a slash and that `other` does not have; at most, all of it.
static const char *distinct_end(const char *path, const char *other) {
    const char *end = path + strlen(path), *other_end = other + strlen(other);
    while (end > path && other_end > other && end[-1] == other_end[-1]) end--, other_end--;
    if (end > path) end--;
    while (end > path && *end != '/') end--;
    return end;
}

static void name_files(rkn_symbol *symbols, size_t count) {
    if (count) qsort(symbols, count, sizeof *symbols, compare_names);
    for (size_t i = 0, first = 0; i < count; i++) {
        rkn_symbol *symbol = &symbols[i];
        if (compare_names(&symbols[first], symbol) != 0) first = i;
        symbol->file = last_part(symbol->path);
        for (size_t k = first; k < count && compare_names(&symbols[k], symbol) == 0; k++) {
            if (strcmp(symbol->path, symbols[k].path) == 0) continue;
            const char *end = distinct_end(symbol->path, symbols[k].path);
            if (end < symbol->file) symbol->file = end;
        }
    }
}

// With a slash before each part.
static bool add_unit(search *found, Dwarf_Die *root) {
    const char *name = die_name(root);
    char *path = rkn_arena_alloc(found->reader.arena, strlen(name) + 2);
    if (path) (void)snprintf(path, strlen(name) + 2, "/%s", name + (*name == '/'));
    rkn_map_free(&found->statics);
    found->reader.failed |= !path || !rkn_array_push(&found->units, ((source_unit){*root, path}));
    return !found->reader.failed;
}

static void find_all(search *found, const debug_file *file) {
    Dwarf_CU *unit = NULL;
    Dwarf_Die root;
    while (debug_file_next_unit(file, &unit, &root) && add_unit(found, &root)) visit_scope(found, &root, "");

    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));)
        if (gelf_getshdr(section, &header) && header.sh_type == SHT_SYMTAB)
            add_functions(found, file->elf, section, &header);
    name_files(found->symbols.items, found->symbols.count);
}

static const char *keep_build_id(search *found, Elf *elf) {
    const void *id = NULL;
    ssize_t size = dwelf_elf_gnu_build_id(elf, &id);
    char digits[129] = "";
    for (ssize_t i = 0; i < size && i < 64; i++)
        (void)snprintf(digits + 2 * i, 3, "%02x", ((const uint8_t *)id)[i]);
    return keep(found, digits);
}

static bool gather(search *found, Elf *elf, rkn_debug_info *info) {
    *info = (rkn_debug_info){
        .build_id = keep_build_id(found, elf),
        .anchors = rkn_arena_alloc(found->reader.arena, found->anchors.count * sizeof(rkn_anchor)),
        .symbols = rkn_arena_alloc(found->reader.arena, found->symbols.count * sizeof(rkn_symbol)),
    };
    if (!info->anchors || !info->symbols) return false;
    rkn_array_each (symbol, &found->symbols) info->symbols[info->symbol_count++] = *symbol;
    rkn_array_each (anchor, &found->anchors) {
        Dwarf_Die pointer;
        if (!die_type(&anchor->witness, &pointer)) continue;
        info->anchors[info->anchor_count++] =
            (rkn_anchor){reader_type_of(&found->reader, &pointer), anchor->address, anchor->is_rule};
    }
    reader_follow_pointers(&found->reader);
    return !found->reader.failed;
}

bool read_debug_info(const char *path, rkn_arena *arena, rkn_debug_info *info, size_t size) {
    search found = {.reader = {.arena = arena}};
    rkn_debug_info whole;
    debug_file file;
    bool read = debug_file_open(&file, path);
    if (read) find_all(&found, &file);
    read = read && gather(&found, file.elf, &whole);
    if (read) RKN_WRITE_OUT(info, size, whole);

    debug_file_close(&file);
    rkn_array_free(&found.anchors);
    rkn_array_free(&found.symbols);
    rkn_array_free(&found.units);
    rkn_map_free(&found.statics);
    rkn_array_free(&found.reader.types);
    rkn_array_free(&found.reader.pointers);
    rkn_array_free(&found.reader.definitions);
    rkn_map_free(&found.reader.converted);
    rkn_map_free(&found.reader.definition_index);
    return read;
}
