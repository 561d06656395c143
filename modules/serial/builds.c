// A schema takes one form as bytes, whether it has just come from DWARF or was embedded at build time:
//
//     u32 format, text build id, type table,
//     u32 count, anchors (u32 type, u32 address, u8 is a rule),
//     u32 count, symbols (text name, text file, text path, u32 address, u32 size, u8 kind,
//     u32 type unless it is a function), u64 checksum
#include "builds.h"

#include <stdlib.h>

#define SECTION ".rekindle.schema"
#define MAX_MODULE_BYTES ((size_t)1 << 31)
enum { SCHEMA_FORMAT = 1 };

// Writing

static int compare_anchors(const void *a, const void *b) {
    uint32_t x = ((const rkn_anchor *)a)->address, y = ((const rkn_anchor *)b)->address;
    return (x > y) - (x < y);
}

static int compare_symbols(const void *a, const void *b) {
    const rkn_symbol *x = a, *y = b;
    return x->address != y->address ? (x->address > y->address ? 1 : -1) : strcmp(x->name, y->name);
}

static void put_anchors(rkn_buffer *out, table_writer *types, const rkn_debug_info *info) {
    put_u32(out, info->anchor_count);
    for (size_t i = 0; i < info->anchor_count; i++) {
        put_u32(out, table_add(types, info->anchors[i].type));
        put_u32(out, info->anchors[i].address);
        put_u8(out, info->anchors[i].is_rule);
    }
}

static void put_symbols(rkn_buffer *out, table_writer *types, const rkn_debug_info *info) {
    put_u32(out, info->symbol_count);
    for (const rkn_symbol *symbol = info->symbols; symbol < info->symbols + info->symbol_count; symbol++) {
        put_text(out, symbol->name);
        put_text(out, symbol->file);
        put_text(out, symbol->path);
        put_u32(out, symbol->address);
        put_u32(out, symbol->size);
        put_u8(out, symbol->kind);
        if (symbol->type) put_u32(out, table_add(types, symbol->type));
    }
}

static bool put_schema(rkn_buffer *out, const rkn_debug_info *info) {
    qsort(info->anchors, info->anchor_count, sizeof *info->anchors, compare_anchors);
    qsort(info->symbols, info->symbol_count, sizeof *info->symbols, compare_symbols);
    put_u32(out, SCHEMA_FORMAT);
    put_text(out, info->build_id);

    rkn_buffer records = {0};
    rkn_map ids = {0};
    table_writer types = {.kind = TABLE_OF_BUILD, .records = &records, .ids = &ids};
    for (size_t i = 0; i < info->anchor_count; i++) table_add(&types, info->anchors[i].type);
    for (size_t i = 0; i < info->symbol_count; i++)
        if (info->symbols[i].type) table_add(&types, info->symbols[i].type);
    table_finish(&types, out);
    put_anchors(out, &types, info);
    put_symbols(out, &types, info);
    rkn_buffer_free(&records);
    rkn_map_free(&ids);
    put_u64(out, rkn_hash(out->data, out->size));
    return !out->failed;
}

static bool schema_from_dwarf(const char *path, rkn_buffer *bytes) {
    rkn_arena *arena = rkn_arena_create((size_t)1 << 30);
    if (!arena) return false;
    rkn_debug_info info;
    // Where `reflect` is not running its stand-in leaves this error as it is.
    (void)rkn_fail("none is embedded; run `rekindle schema` on it, or `rekindle pack`");
    bool made = rkn_reflect_read(path, arena, &info) && put_schema(bytes, &info);
    rkn_arena_destroy(arena);
    return made;
}

// A module that has been stripped keeps the schema that it has.
static bool freshest_schema(const char *path, rkn_buffer *bytes) {
    if (schema_from_dwarf(path, bytes)) return true;
    const char *cause = rkn_intern(rkn_error());
    rkn_buffer_truncate(bytes, 0);
    return (elf_read_section(path, SECTION, bytes) && bytes->size) || rkn_fail("%s", cause);
}

bool embed_schema(const char *module_path, const char *output_path) {
    rkn_buffer bytes = {0}, file = {0};
    bool made = freshest_schema(module_path, &bytes) &&
                rkn_os_read_all(module_path, MAX_MODULE_BYTES, &file) &&
                elf_put_section(&file, SECTION, rkn_buffer_bytes(&bytes));
    if (!made) (void)rkn_fail("%s: cannot embed its schema: %s", module_path, rkn_error());
    made = made && rkn_os_replace(output_path, file.data, file.size, NULL);
    rkn_buffer_free(&bytes);
    rkn_buffer_free(&file);
    return made;
}

// Reading

void *schema_alloc(schema *build, size_t count, size_t size) {
    if (!rkn_array_reserve(&build->owned, build->owned.count + 1)) return NULL;
    void *memory = rkn_alloc(count * size + 1);
    build->owned.items[build->owned.count++] = memory;
    return memory;
}

const char *symbol_own_name(const char *name) {
    const char *dot = strrchr(name, '.');
    return dot ? dot + 1 : name;
}

static int compare_names(const void *a, const void *b) {
    const rkn_symbol *x = *(const rkn_symbol *const *)a, *y = *(const rkn_symbol *const *)b;
    int order = strcmp(symbol_own_name(x->name), symbol_own_name(y->name));
    return order ? order : compare_symbols(x, y);
}

static bool get_anchors(schema *build, wire *in) {
    size_t count = smaller(get_u32(in), wire_left(in));
    build->anchors = schema_alloc(build, count, sizeof *build->anchors);
    if (!build->anchors) return false;
    for (; build->anchor_count < count && !in->failed; build->anchor_count++) {
        rkn_anchor *anchor = &build->anchors[build->anchor_count];
        anchor->type = table_get(&build->table, in);
        anchor->address = get_u32(in);
        anchor->is_rule = get_u8(in);
    }
    return true;
}

static bool get_symbols(schema *build, wire *in) {
    size_t count = smaller(get_u32(in), wire_left(in));
    build->symbols = schema_alloc(build, count, sizeof *build->symbols);
    build->by_name = schema_alloc(build, count, sizeof(const rkn_symbol *));
    if (!build->symbols || !build->by_name) return false;
    for (; build->symbol_count < count; build->symbol_count++) {
        rkn_symbol *symbol = &build->symbols[build->symbol_count];
        symbol->name = rkn_intern(get_text(in));
        symbol->file = rkn_intern(get_text(in));
        symbol->path = rkn_intern(get_text(in));
        symbol->address = get_u32(in);
        symbol->size = get_u32(in);
        symbol->kind = get_u8(in);
        if (symbol->kind != RKN_SYMBOL_FUNCTION) symbol->type = table_get(&build->table, in);
        if (!*symbol->name || !symbol->size) return rkn_fail("its symbols cannot be read");
        build->by_name[build->symbol_count] = symbol;
    }
    qsort((void *)build->by_name, count, sizeof(const rkn_symbol *), compare_names);
    return true;
}

static bool get_schema(schema *build, rkn_bytes bytes) {
    wire in = {bytes.data, (const uint8_t *)bytes.data + bytes.size - sizeof(uint64_t), false};
    if (bytes.size < sizeof(uint64_t) || load(in.end, sizeof(uint64_t)) != rkn_hash(in.next, wire_left(&in)))
        return rkn_fail("the one that it carries is damaged; build it again");
    if (get_u32(&in) != SCHEMA_FORMAT) return rkn_fail("it was embedded by a newer Rekindle");
    if (!same_text(get_text(&in), build->code->build_id))
        return rkn_fail("it carries that of another build; build it again");
    void *memory = schema_alloc(build, table_memory(in), 1);
    if (!memory || !table_read(&in, TABLE_OF_BUILD, memory, &build->table) || !get_anchors(build, &in) ||
        !get_symbols(build, &in))
        return false;
    return in.failed ? rkn_fail("the one that it carries is malformed") : apply_rules(build);
}

static void free_schema(schema *build) {
    rkn_array_each (memory, &build->owned) rkn_free(*memory);
    rkn_array_free(&build->owned);
    rkn_free(build);
}

// Debug information made with -g1, or for only some files, lacks what matters most.
static bool describes_its_state(const schema *build) {
    const rkn_loaded *code = build->code;
    const rkn_type_ref *state = code->game            ? code->game->state
                                : code->module->state ? code->module->state->type
                                                      : NULL;
    for (size_t i = 0; state && i < build->anchor_count; i++)
        if (anchor_ref(build, &build->anchors[i]) == state) return true;
    return !state || rkn_fail("nothing describes \"%s\"; compile every file with -g", state->name);
}

bool describe_build(rkn_loaded *code) {
    if (code->schema) return true;
    schema *build = rkn_alloc(sizeof *build);
    if (!build) return false;
    build->code = code;
    rkn_buffer bytes = {0};
    bool read = elf_read_section(code->file, SECTION, &bytes) &&
                (bytes.size || schema_from_dwarf(code->file, &bytes)) &&
                get_schema(build, rkn_buffer_bytes(&bytes)) && describes_its_state(build);
    rkn_buffer_free(&bytes);
    if (!read) {
        free_schema(build);
        return rkn_fail("no schema: %s", rkn_error());
    }
    rkn_lock_enter(serial->lock);
    build->next = serial->schemas;
    serial->schemas = build;
    rkn_lock_leave(serial->lock);
    code->schema = build;
    return true;
}

const schema *schema_of(const rkn_loaded *code) {
    // The loader leaves this one field to the serializer.
    if (!describe_build((rkn_loaded *)code)) (void)rkn_fail("%s: %s", code->path, rkn_error());
    return code->schema;
}

void forget_build(rkn_loaded *code) {
    schema *build = code->schema;
    if (!build) return;
    rkn_lock_enter(serial->lock);
    schema **link = &serial->schemas;
    while (*link != build) link = &(*link)->next;
    *link = build->next;
    rkn_lock_leave(serial->lock);
    for (size_t i = 0; i < build->anchor_count; i++) anchor_ref(build, &build->anchors[i])->resolved = NULL;
    code->schema = NULL;
    free_schema(build);
}

void forget_all_builds(void) {
    while (serial->schemas) forget_build(serial->schemas->code);
}

// Looking things up

const rkn_type *resolve_type(rkn_type_ref *ref) {
    if (ref->resolved) return ref->resolved;
    const rkn_loaded *code = rkn_loader_holding(ref);
    const schema *build = code ? schema_of(code) : NULL;
    if (code && !build) return NULL;
    rkn_anchor key = {.address = code ? (uint32_t)((uintptr_t)ref - code->base) : 0};
    const rkn_anchor *anchor =
        build ? bsearch(&key, build->anchors, build->anchor_count, sizeof key, compare_anchors) : NULL;
    if (anchor && anchor->type->size == ref->size) return ref->resolved = anchor->type;
    (void)rkn_fail("nothing describes the type \"%s\"; compile every file that uses it with -g", ref->name);
    return NULL;
}

bool is_running(const rkn_loaded *code) {
    const rkn_loaded *each;
    for (size_t i = 0; (each = rkn_loader_running_at(i)); i++)
        if (each == code) return true;
    return false;
}

const rkn_loaded *running_build(const char *module) {
    const rkn_loaded *each;
    for (size_t i = 0; (each = rkn_loader_running_at(i)); i++)
        if (same_text(each->module->name, module)) return each;
    return NULL;
}

static int compare_with_extent(const void *key, const void *item) {
    uint32_t address = *(const uint32_t *)key;
    const rkn_symbol *symbol = item;
    return address < symbol->address ? -1 : address - symbol->address >= symbol->size;
}

const schema *symbols_of(const rkn_loaded *code) {
    const schema *build = schema_of(code);
    if (!build && first_warning(rkn_error()))
        rkn_log_warn("pointers into %s have no names: %s", code->module->name, rkn_error());
    return build;
}

const rkn_symbol *symbol_at(const void *address) {
    const rkn_loaded *code = rkn_loader_holding(address);
    // The host carries no schema, and what a packed game cannot name a development run must not either.
    bool is_host = code && !code->game && code == rkn_loader_running_at(0);
    const schema *build = code && !is_host ? symbols_of(code) : NULL;
    if (!build) return NULL;
    uint32_t key = (uint32_t)((uintptr_t)address - code->base);
    return bsearch(&key, build->symbols, build->symbol_count, sizeof *build->symbols, compare_with_extent);
}

// Zero unless one path is the end of the other; then the more, the longer that is.
static int likeness_of_files(const char *a, const char *b) {
    size_t i = strlen(a), k = strlen(b), shared = 0;
    for (; i > 0 && k > 0 && a[i - 1] == b[k - 1]; i--, k--) shared++;
    bool ends_a_part =
        (i == 0 && (k == 0 || *a == '/' || b[k - 1] == '/')) || (k == 0 && (*b == '/' || a[i - 1] == '/'));
    return ends_a_part ? 1 + (int)shared : 0;
}

const rkn_symbol *symbol_named(const schema *build, const char *name, const char *file) {
    const char *own = symbol_own_name(name);
    size_t low = 0, high = build->symbol_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (strcmp(symbol_own_name(build->by_name[middle]->name), own) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    const rkn_symbol *best = NULL;
    int best_score = -1;
    for (; low < build->symbol_count && same_text(symbol_own_name(build->by_name[low]->name), own); low++) {
        const rkn_symbol *symbol = build->by_name[low];
        int same_file = likeness_of_files(symbol->path, file);
        // What had namesakes in other files is not looked for there. Anything else may have moved.
        if (!same_file && *file == '/') continue;
        int score = (same_text(symbol->name, name) ? 1 << 16 : 0) + same_file;
        if (score <= best_score) continue;
        best = symbol;
        best_score = score;
    }
    return best;
}
