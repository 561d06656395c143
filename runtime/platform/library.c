// Opening ELF shared objects safely: dlopen() trusts a file that may be half written.
#include "posix.h"

#include <rekindle/log.h>

#include <dlfcn.h>
#include <link.h>
#include <stdio.h>
#include <string.h>

#if defined(__x86_64__)
#define THIS_MACHINE EM_X86_64
#define IS_ADDRESS_SLOT(type) \
    ((type) == R_X86_64_JUMP_SLOT || (type) == R_X86_64_GLOB_DAT || (type) == R_X86_64_64)
#elif defined(__aarch64__)
#define THIS_MACHINE EM_AARCH64
#define IS_ADDRESS_SLOT(type) \
    ((type) == R_AARCH64_JUMP_SLOT || (type) == R_AARCH64_GLOB_DAT || (type) == R_AARCH64_ABS64)
#endif

static bool fail_half_written(void) {
    return rkn_fail("the file is cut short or half written; wait for its build to end, or build it again");
}

static bool read_exactly(rkn_os_file *file, uint64_t offset, void *data, size_t size) {
    int64_t got = os_read(file, offset, data, size);
    return got >= 0 && ((size_t)got == size || fail_half_written());
}

static bool lies_within(uint64_t offset, uint64_t size, uint64_t file_size) {
    return (offset <= file_size && size <= file_size - offset) || fail_half_written();
}

static bool check_header(rkn_os_file *file, Elf64_Ehdr *header) {
    *header = (Elf64_Ehdr){0};
    int64_t got = os_read(file, 0, header, sizeof *header);
    if (got < 0) return false;
    size_t magic_size = got < SELFMAG ? (size_t)got : SELFMAG;
    bool unwritten = header->e_ident[0] == 0; // A linker writes the header last.
    if (!unwritten && memcmp(header->e_ident, ELFMAG, magic_size) != 0)
        return rkn_fail("it is not a shared object; build one with `rekindle build`, or with -shared -fPIC");
    if (unwritten || (size_t)got < sizeof *header) return fail_half_written();
    if (header->e_ident[EI_CLASS] != ELFCLASS64 || header->e_machine != THIS_MACHINE)
        return rkn_fail("it was built for another processor; build it on this machine");
    return header->e_type == ET_DYN || rkn_fail("it is not a shared object; link it with -shared -fPIC");
}

static bool check_tables(rkn_os_file *file, const Elf64_Ehdr *header, uint64_t file_size) {
    for (uint64_t i = 0; i < header->e_phnum; i++) {
        Elf64_Phdr segment;
        if (!read_exactly(file, header->e_phoff + i * sizeof segment, &segment, sizeof segment)) return false;
        if (!lies_within(segment.p_offset, segment.p_filesz, file_size)) return false;
    }
    if (header->e_shnum < 2) return true;
    // The section table ends the file, so its last entry is the last thing that a copy writes.
    Elf64_Shdr last;
    if (!read_exactly(file, header->e_shoff + (header->e_shnum - 1U) * sizeof last, &last, sizeof last))
        return false;
    if (last.sh_type == SHT_NULL) return fail_half_written();
    return last.sh_type == SHT_NOBITS || lies_within(last.sh_offset, last.sh_size, file_size);
}

static bool check_whole(const char *path) {
    rkn_os_info info;
    rkn_os_kind kind = os_info(path, &info, sizeof info);
    if (kind == RKN_OS_MISSING || kind == RKN_OS_UNKNOWN) return false;
    rkn_os_file *file = os_open(path, RKN_OS_READ);
    Elf64_Ehdr header;
    bool whole = file && check_header(file, &header) && check_tables(file, &header, info.size);
    os_close(file);
    return whole;
}

static const void *at_address(uintptr_t address) { return (const void *)address; }

static void read_build_id(uintptr_t notes, size_t size, platform_library *library) {
    for (size_t at = 0; at + sizeof(Elf64_Nhdr) <= size;) {
        const Elf64_Nhdr *note = at_address(notes + at);
        const uint8_t *value = (const uint8_t *)(note + 1) + ((note->n_namesz + 3) & ~3U);
        for (size_t i = 0; note->n_type == NT_GNU_BUILD_ID && i < note->n_descsz && i < 32; i++)
            snprintf(library->build_id + 2 * i, 3, "%02x", value[i]);
        at = (uintptr_t)value - notes + ((note->n_descsz + 3) & ~3U);
    }
}

static int measure_if_ours(struct dl_phdr_info *object, size_t size, void *user) {
    (void)size;
    platform_library *library = user;
    if (object->dlpi_addr != library->base) return 0;
    library->begin = UINTPTR_MAX;
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const Elf64_Phdr *segment = &object->dlpi_phdr[i];
        uintptr_t begin = library->base + segment->p_vaddr, end = begin + segment->p_memsz;
        if (segment->p_type == PT_NOTE) read_build_id(begin, segment->p_memsz, library);
        if (segment->p_type != PT_LOAD) continue;
        if (begin < library->begin) library->begin = begin;
        if (end > library->end) library->end = end;
    }
    return 1;
}

static const struct link_map *map_of(void *handle) {
    struct link_map *map = NULL;
    dlinfo(handle, RTLD_DI_LINKMAP, (void *)&map);
    return map;
}

static void measure(void *handle, platform_library *library) {
    *library = (platform_library){.handle = handle, .base = map_of(handle)->l_addr};
    dl_iterate_phdr(measure_if_ours, library);
}

// The name of a symbol that the library defines, but whose uses were bound to another library's; or NULL.
// Some uses lie in ASan's own table of globals, which it forbids others to read.
__attribute__((no_sanitize_address)) static const char *captured_symbol(void *handle) {
    const struct link_map *map = map_of(handle);
    uintptr_t entries[DT_NUM] = {0};
    for (const Elf64_Dyn *entry = map->l_ld; entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag < DT_NUM) entries[entry->d_tag] = entry->d_un.d_val;
    const Elf64_Sym *symbols = at_address(entries[DT_SYMTAB]);
    const uintptr_t tables[][2] = {{entries[DT_RELA], entries[DT_RELASZ]},
                                   {entries[DT_JMPREL], entries[DT_PLTRELSZ]}};
    for (size_t table = 0; table < RKN_COUNT(tables); table++) {
        const Elf64_Rela *relocations = at_address(tables[table][0]);
        for (size_t i = 0; i < tables[table][1] / sizeof *relocations; i++) {
            const Elf64_Sym *symbol = &symbols[ELF64_R_SYM(relocations[i].r_info)];
            if (!IS_ADDRESS_SLOT(ELF64_R_TYPE(relocations[i].r_info)) || symbol->st_shndx == SHN_UNDEF)
                continue;
            if (ELF64_ST_BIND(symbol->st_info) != STB_GLOBAL ||
                ELF64_ST_TYPE(symbol->st_info) == STT_GNU_IFUNC)
                continue;
            uintptr_t bound;
            memcpy(&bound, at_address(map->l_addr + relocations[i].r_offset), sizeof bound);
            if (bound != map->l_addr + symbol->st_value + (uintptr_t)relocations[i].r_addend)
                return rkn_intern(at_address(entries[DT_STRTAB] + symbol->st_name));
        }
    }
    return NULL;
}

static void *open_mapped(const char *file, const char *origin, int flags) {
    void *handle = dlopen(file, RTLD_NOW | flags);
    if (handle) return handle;
    const char *why = rkn_intern(dlerror());
    // A copy cannot find libraries that lie beside the original, but it can use them once they are loaded.
    if (strstr(why, "cannot open shared object") && strcmp(file, origin) != 0 && dlopen(origin, RTLD_LAZY))
        handle = dlopen(file, RTLD_NOW | flags);
    if (handle) return handle;

    static const char undefined[] = "undefined symbol: ";
    const char *symbol = strstr(why, undefined);
    if (symbol)
        rkn_fail("the symbol %s is used but not defined; define it, mend its spelling, or link its library",
                 symbol + sizeof undefined - 1);
    else if (strstr(why, "cannot open shared object"))
        rkn_fail("%s; install that library", why);
    else
        rkn_fail("%s", strncmp(why, file, strlen(file)) == 0 ? why + strlen(file) + 2 : why);
    return NULL;
}

static bool has_sanitizer(void) { return dlsym(RTLD_DEFAULT, "__sanitizer_set_death_callback") != NULL; }

bool platform_library_open(const char *file, const char *origin, platform_library *library) {
    void *handle = check_whole(file) ? open_mapped(file, origin, 0) : NULL;
    if (!handle) return false;
    // Without -Bsymbolic, a game's own step() or warn() binds to the C library's.
    const char *captured = captured_symbol(handle);
    if (captured) {
        dlclose(handle);
        if (has_sanitizer()) // Sanitizers refuse RTLD_DEEPBIND.
            return rkn_fail(
                "its `%s` would be replaced by a library's symbol of that name; make it static, or "
                "link with -Wl,-Bsymbolic",
                captured);
        handle = open_mapped(file, origin, RTLD_DEEPBIND);
        if (!handle) return false;
    }
    measure(handle, library);
    return true;
}

void platform_library_of_program(platform_library *library) { measure(dlopen(NULL, RTLD_NOW), library); }

const void *platform_library_find(const platform_library *library, const char *symbol) {
    return dlsym(library->handle, symbol);
}

void platform_library_close(platform_library *library) {
    dlclose(library->handle);
    *library = (platform_library){0};
}
