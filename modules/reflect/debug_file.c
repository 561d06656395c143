// Opens a file's DWARF, and smooths over libdw's attribute calls.
#include "reflect.h"

#include <dwarf.h>

#include <rekindle/os.h>

#define MAX_FILE_BYTES ((size_t)1 << 31)

bool debug_file_open(debug_file *file, const char *path) {
    *file = (debug_file){0};
    if (!rkn_os_read_all(path, MAX_FILE_BYTES, &file->contents)) return false;
    file->elf = elf_memory(file->contents.data, file->contents.size);
    if (!file->elf || elf_kind(file->elf) != ELF_K_ELF) return rkn_fail("it is not an ELF file");
    file->dwarf = dwarf_begin_elf(file->elf, DWARF_C_READ, NULL);
    return file->dwarf || rkn_fail("it has no debug information; compile it with -g and do not strip it");
}

void debug_file_close(debug_file *file) {
    dwarf_end(file->dwarf);
    elf_end(file->elf);
    rkn_buffer_free(&file->contents);
}

bool debug_file_next_unit(const debug_file *file, Dwarf_CU **unit, Dwarf_Die *root) {
    uint8_t kind;
    Dwarf_Die split;
    if (dwarf_get_units(file->dwarf, *unit, unit, NULL, &kind, root, &split) != 0) return false;
    if (kind == DW_UT_skeleton && split.addr) *root = split;
    return true;
}

bool die_number(Dwarf_Die *die, unsigned attribute, Dwarf_Word *value) {
    Dwarf_Attribute found;
    return dwarf_attr_integrate(die, attribute, &found) && dwarf_formudata(&found, value) == 0;
}

bool die_type(Dwarf_Die *die, Dwarf_Die *type) {
    Dwarf_Attribute found;
    if (!dwarf_attr_integrate(die, DW_AT_type, &found) || !dwarf_formref_die(&found, type)) return false;
    // With -fdebug-types-section this is a stub for a type in a unit of its own.
    return !dwarf_attr(type, DW_AT_signature, &found) || dwarf_formref_die(&found, type);
}

const char *die_name(Dwarf_Die *die) {
    const char *name = dwarf_diename(die);
    return name ? name : "";
}
