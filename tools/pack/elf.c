// The dynamic section of an ELF file that is about to be shipped.
#include "pack.h"

#include <elf.h>

static bool read_at(const rkn_buffer *file, uint64_t offset, void *value, size_t size) {
    if (offset > file->size || size > file->size - offset) return rkn_fail("it is cut short");
    memcpy(value, file->data + offset, size);
    return true;
}

static bool read_section(const rkn_buffer *file, const Elf64_Ehdr *header, uint64_t index,
                         Elf64_Shdr *section) {
    return read_at(file, header->e_shoff + index * sizeof *section, section, sizeof *section);
}

static bool read_dynamic(rkn_buffer *file, const Elf64_Shdr *dynamic, uint64_t texts, names *needed,
                         bool *changed) {
    for (uint64_t at = dynamic->sh_offset; at - dynamic->sh_offset < dynamic->sh_size;
         at += sizeof(Elf64_Dyn)) {
        Elf64_Dyn entry;
        if (!read_at(file, at, &entry, sizeof entry)) return false;
        if (entry.d_tag == DT_RUNPATH) {
            entry.d_tag = DT_RPATH;
            memcpy(file->data + at, &entry, sizeof entry);
            *changed = true;
        }
        if (entry.d_tag != DT_NEEDED) continue;
        if (texts + entry.d_un.d_val >= file->size) return rkn_fail("it is cut short");
        const char *name = rkn_intern(file->data + texts + entry.d_un.d_val);
        if (!has_name(needed, name) && !rkn_array_push(needed, name)) return false;
    }
    return true;
}

// Adds the libraries that the file needs. A DT_RUNPATH would hide the program's own run path, and so the
// pack's libraries, from this file: it becomes a DT_RPATH, which does not.
bool elf_prepare(const char *path, names *needed) {
    rkn_buffer file = {0};
    Elf64_Ehdr header = {0};
    bool changed = false;
    bool good = rkn_os_read_all(path, MAX_FILE_SIZE, &file) && read_at(&file, 0, &header, sizeof header) &&
                ((memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 && header.e_ident[EI_CLASS] == ELFCLASS64) ||
                 rkn_fail("it is not a 64-bit ELF file"));
    for (uint64_t i = 0; good && i < header.e_shnum; i++) {
        Elf64_Shdr section, texts;
        good = read_section(&file, &header, i, &section) &&
               (section.sh_type != SHT_DYNAMIC ||
                (read_section(&file, &header, section.sh_link, &texts) &&
                 read_dynamic(&file, &section, texts.sh_offset, needed, &changed)));
    }
    good = good && (!changed || write_file(path, file.data, file.size));
    rkn_buffer_free(&file);
    return good || rkn_fail("%s: %s", path_name(path), rkn_error());
}
