// From an address to its file, line and function, through inlined calls.
#include "reflect.h"

#include <dwarf.h>

enum { MAX_CALLS = 32 };

// The functions that hold an address, outermost first.
typedef struct {
    Dwarf_Die dies[MAX_CALLS];
    size_t count;
} call_chain;

static void find_calls(Dwarf_Die *scope, Dwarf_Addr address, call_chain *chain) {
    Dwarf_Die child;
    die_each_child(child, scope) {
        if (dwarf_haspc(&child, address) != 1) continue;
        int tag = dwarf_tag(&child);
        bool is_call = tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine;
        if (is_call && chain->count < MAX_CALLS) chain->dies[chain->count++] = child;
        find_calls(&child, address, chain);
        return;
    }
}

static const char *intern_or_empty(const char *text) { return rkn_intern(text ? text : ""); }

static void move_to_caller(Dwarf_Die *unit, Dwarf_Die *call, rkn_source_place *place) {
    Dwarf_Word file = 0, line = 0;
    Dwarf_Files *files;
    bool known = die_number(call, DW_AT_call_file, &file) && dwarf_getsrcfiles(unit, &files, NULL) == 0;
    die_number(call, DW_AT_call_line, &line);
    place->file = intern_or_empty(known ? dwarf_filesrc(files, file, NULL, NULL) : NULL);
    place->line = (uint32_t)line;
}

// Code that an optimiser has merged from several lines has line zero. The row before it is the best guess.
static Dwarf_Line *row_at(Dwarf_Die *unit, Dwarf_Addr address, int *line) {
    for (Dwarf_Line *row; (row = dwarf_getsrc_die(unit, address)); address--) {
        if (dwarf_lineno(row, line) != 0 || *line > 0) return row;
        if (dwarf_lineaddr(row, &address) != 0 || address == 0) break;
    }
    return NULL;
}

static rkn_source_place innermost_place(Dwarf_Die *unit, Dwarf_Addr address) {
    int line = 0;
    Dwarf_Line *row = row_at(unit, address, &line);
    Dwarf_Attribute folder;
    return (rkn_source_place){
        .file = intern_or_empty(row ? dwarf_linesrc(row, NULL, NULL) : NULL),
        .folder = intern_or_empty(dwarf_formstring(dwarf_attr_integrate(unit, DW_AT_comp_dir, &folder))),
        .line = (uint32_t)line,
    };
}

size_t locate_address(const char *path, uint64_t address, rkn_source_place *places, size_t capacity,
                      size_t stride) {
    debug_file file;
    call_chain chain = {.count = 0};
    Dwarf_CU *unit = NULL;
    Dwarf_Die root;
    // clang writes no address index, so each unit is asked in turn.
    if (debug_file_open(&file, path))
        while (!chain.count && debug_file_next_unit(&file, &unit, &root)) find_calls(&root, address, &chain);

    size_t count = chain.count < capacity ? chain.count : capacity;
    rkn_source_place place = count ? innermost_place(&root, address) : (rkn_source_place){0};
    for (size_t i = 0; i < count; i++) {
        Dwarf_Die *call = &chain.dies[chain.count - 1 - i];
        place.function = rkn_intern(die_name(call));
        place.inlined = dwarf_tag(call) == DW_TAG_inlined_subroutine;
        RKN_WRITE_OUT((char *)places + i * stride, stride, place);
        move_to_caller(&root, call, &place);
    }
    debug_file_close(&file);
    return count;
}
