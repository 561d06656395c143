// The little ELF that it takes to carry a schema in a module, without libelf.
#include "builds.h"

#include <elf.h>

enum { MAX_SECTION_BYTES = 64 << 20 };

static bool is_usable(const Elf64_Ehdr *header) {
    return memcmp(header->e_ident, ELFMAG, SELFMAG) == 0 && header->e_ident[EI_CLASS] == ELFCLASS64 &&
           header->e_shentsize == sizeof(Elf64_Shdr) && header->e_shstrndx < header->e_shnum;
}

static Elf64_Shdr section_at(const char *sections, size_t index) {
    Elf64_Shdr section;
    memcpy(&section, sections + index * sizeof section, sizeof section);
    return section;
}

// The number of sections if there is none of that name.
static size_t find_section(const Elf64_Ehdr *header, const char *sections, const rkn_buffer *names,
                           const char *name) {
    size_t index = 0;
    for (; index < header->e_shnum; index++) {
        size_t start = section_at(sections, index).sh_name;
        if (start < names->size && same_text(names->data + start, name)) break;
    }
    return index;
}

static bool read_range(rkn_os_file *file, uint64_t offset, uint64_t size, rkn_buffer *contents) {
    if (size > MAX_SECTION_BYTES) return rkn_fail("its sections are malformed");
    char *room = rkn_buffer_extend(contents, size);
    int64_t read = room ? rkn_os_read(file, offset, room, size) : -1;
    return read >= 0 && ((uint64_t)read == size || rkn_fail("the file is cut short"));
}

static bool read_section(rkn_os_file *file, const rkn_buffer *sections, size_t index, rkn_buffer *contents) {
    Elf64_Shdr section = section_at(sections->data, index);
    return read_range(file, section.sh_offset, section.sh_size, contents);
}

bool elf_read_section(const char *path, const char *name, rkn_buffer *contents) {
    rkn_os_file *file = rkn_os_open(path, RKN_OS_READ);
    if (!file) return false;
    Elf64_Ehdr header = {0};
    rkn_buffer sections = {0}, names = {0};
    bool read = rkn_os_read(file, 0, &header, sizeof header) >= 0;
    if (read && is_usable(&header)) {
        read = read_range(file, header.e_shoff, header.e_shnum * sizeof(Elf64_Shdr), &sections) &&
               read_section(file, &sections, header.e_shstrndx, &names);
        size_t index = read ? find_section(&header, sections.data, &names, name) : header.e_shnum;
        if (index < header.e_shnum) read = read_section(file, &sections, index, contents);
    }
    rkn_buffer_free(&sections);
    rkn_buffer_free(&names);
    return rkn_os_close(file) && read;
}

static bool copy_range(const rkn_buffer *file, uint64_t offset, uint64_t size, rkn_buffer *copy) {
    if (offset > file->size || size > file->size - offset) return rkn_fail("the file is cut short");
    return rkn_buffer_append(copy, file->data + offset, size);
}

static void append_section(rkn_buffer *file, rkn_buffer *sections, size_t index, rkn_bytes contents) {
    Elf64_Shdr section = section_at(sections->data, index);
    section.sh_offset = file->size;
    section.sh_size = contents.size;
    memcpy(sections->data + index * sizeof section, &section, sizeof section);
    rkn_buffer_append(file, contents.data, contents.size);
}

// Appends the contents, and new copies of the section names and headers, so that nothing else moves.
static bool put_section(rkn_buffer *file, const char *name, rkn_bytes contents, rkn_buffer *sections,
                        rkn_buffer *names) {
    Elf64_Ehdr header = {0};
    memcpy(&header, file->data, smaller(file->size, sizeof header));
    if (!is_usable(&header)) return rkn_fail("it is not a 64-bit ELF file");
    if (!copy_range(file, header.e_shoff, header.e_shnum * sizeof(Elf64_Shdr), sections)) return false;
    Elf64_Shdr old_names = section_at(sections->data, header.e_shstrndx);
    if (!copy_range(file, old_names.sh_offset, old_names.sh_size, names)) return false;

    size_t index = find_section(&header, sections->data, names, name);
    if (index == header.e_shnum) {
        Elf64_Shdr added = {.sh_name = (Elf64_Word)names->size, .sh_type = SHT_PROGBITS, .sh_addralign = 1};
        put_text(names, name);
        if (!rkn_buffer_append(sections, &added, sizeof added) || names->failed) return false;
        header.e_shnum++;
    }
    append_section(file, sections, index, contents);
    append_section(file, sections, header.e_shstrndx, rkn_buffer_bytes(names));
    while (file->size % 8 && !file->failed) put_u8(file, 0);
    header.e_shoff = file->size;
    memcpy(file->data, &header, sizeof header);
    return rkn_buffer_append(file, sections->data, sections->size) && !file->failed;
}

bool elf_put_section(rkn_buffer *file, const char *name, rkn_bytes contents) {
    rkn_buffer sections = {0}, names = {0};
    bool put = put_section(file, name, contents, &sections, &names);
    rkn_buffer_free(&sections);
    rkn_buffer_free(&names);
    return put;
}
