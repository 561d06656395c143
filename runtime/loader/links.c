// Matching imports to tables, and filling each consumer's hidden copies.
#include "loader.h"

#include "../config/config.h"
#include "../host.h"

#include <string.h>

typedef uintptr_t stand_in(void);

static uintptr_t do_nothing(void) { return 0; }

static uintptr_t report_late_call(size_t index, const void *return_address) {
    const rkn_loaded *caller =
        started.calling ? &started.calling->code->loaded : build_holding(return_address);
    rkn_log_error("%s called %s, which has stopped", caller ? caller->module->name : "a thread",
                  index < started.count ? started.slots[index]->code->module.name : "a module");
    return 0;
}

// One for each place in the start order, since a table's entry cannot carry an argument.
// clang-format off
#define EIGHT(each, n) each(n##0) each(n##1) each(n##2) each(n##3) each(n##4) each(n##5) each(n##6) each(n##7)
#define EACH_SLOT(each) \
    EIGHT(each, 00) EIGHT(each, 01) EIGHT(each, 02) EIGHT(each, 03) EIGHT(each, 04) EIGHT(each, 05) EIGHT(each, 06) EIGHT(each, 07)
#define DEFINE_TRAP(octal) static uintptr_t trap_##octal(void) { return report_late_call(octal, __builtin_return_address(0)); }
#define NAME_TRAP(octal) trap_##octal,
EACH_SLOT(DEFINE_TRAP)
static stand_in *const traps[MAX_SLOTS] = {EACH_SLOT(NAME_TRAP)};
// clang-format on

static bool is_from_host(const rkn_link *link) { return strcmp(link->module, "host") == 0; }

// "camera" in "rkn.camera/1".
static const char *short_name(const rkn_link *link) {
    const char *dot = strrchr(link->id, '.'), *name = dot ? dot + 1 : link->id;
    return rkn_intern_bytes(name, strcspn(name, "/"));
}

const char *link_key(const rkn_link *import) {
    const char *name = short_name(import);
    return config_find(rkn_intern_printf("modules.%s", name)) ? name : rkn_intern(import->module);
}

// Whatever its version.
static const rkn_link *table_for(const rkn_module *provider, const rkn_link *import) {
    const rkn_link *found = NULL;
    size_t stem = strcspn(import->id, "/") + 1;
    for (const rkn_link *table = provider->provides; table && table->id; table++) {
        if (strncmp(table->id, import->id, stem) != 0) continue;
        if (strcmp(table->id, import->id) == 0) return table;
        found = table;
    }
    return found;
}

static slot *provider_of(const rkn_link *import) {
    if (!is_from_host(import)) return slot_find(link_key(import));
    for (size_t i = 0; i < started.count; i++)
        if (table_for(&started.slots[i]->code->module, import)) return started.slots[i];
    return NULL;
}

static bool is_optional(const build *consumer, const rkn_link *import) {
    const char *list = consumer->module.optional ? consumer->module.optional : "";
    for (rkn_bytes item; rkn_next_item(&list, &item);) {
        const char *name = rkn_intern_bytes(item.data, item.size);
        if (strcmp(name, import->module) == 0 || name == short_name(import)) return true;
    }
    return import->need == RKN_OPTIONAL;
}

bool link_is_required(const build *consumer, const rkn_link *import) {
    return !is_from_host(import) && !is_optional(consumer, import) && !table_for(&consumer->module, import);
}

bool build_serves(const build *code, const char *key) {
    for (const rkn_link *table = code->module.provides; table && table->id; table++)
        if (strcmp(table->module, key) == 0 || strcmp(short_name(table), key) == 0) return true;
    if (!code->loaded.game && (!code->module.provides || strcmp(code->module.name, key) == 0)) return true;
    return rkn_fail("it does not provide %s; name another module for that", key);
}

static bool fits(const rkn_link *table, const rkn_link *import) {
    return table && strcmp(table->id, import->id) == 0 && table->minor >= import->minor &&
           table->size >= import->size;
}

static bool check_link(const rkn_module *consumer, const rkn_link *import, const rkn_module *provider) {
    const rkn_link *table = provider ? table_for(provider, import) : NULL;
    if (fits(table, import)) return true;
    if (!table)
        return rkn_fail(
            "%s calls %s, which %s does not provide; name a module that does under [modules], or upgrade",
            consumer->name, import->id, provider ? provider->name : "this engine");
    return rkn_fail(
        "%s needs version %s.%u with %zu functions, but %s provides %s.%u with %zu; build both against "
        "the same headers",
        consumer->name, import->id, import->minor, import->size / sizeof(uintptr_t), provider->name,
        table->id, table->minor, table->size / sizeof(uintptr_t));
}

bool links_check_imports(const build *code) {
    const rkn_module *module = &code->module;
    for (const rkn_link *import = module->imports; import != module->imports_end; import++) {
        const slot *provider = provider_of(import);
        if (table_for(module, import) || (!provider && is_optional(code, import))) continue;
        if (!check_link(module, import, provider ? &provider->code->module : NULL)) return false;
    }
    return true;
}

bool links_check_consumers(const slot *provider, const build *code) {
    for (size_t i = 0; i < started.count; i++) {
        const rkn_module *consumer = &started.slots[i]->code->module;
        if (started.slots[i] == provider) continue;
        for (const rkn_link *import = consumer->imports; import != consumer->imports_end; import++)
            if (!is_from_host(import) && link_key(import) == provider->key && !table_for(consumer, import) &&
                !check_link(consumer, import, &code->module))
                return false;
    }
    return true;
}

bool slot_imports(const slot *consumer, const slot *provider) {
    const rkn_module *module = &consumer->code->module;
    if (module->imports == host_module.imports && !module->game) return false; // Built in.
    for (const rkn_link *import = module->imports; import != module->imports_end; import++)
        if (link_is_required(consumer->code, import) && link_key(import) == provider->key) return true;
    return false;
}

// Entries that are right already are not written: another thread may be calling through them.
static void fill(const rkn_link *import, const rkn_link *table, stand_in *otherwise) {
    for (size_t at = 0; at < import->size; at += sizeof otherwise) {
        const void *wanted = table ? (const char *)table->table + at : (const void *)&otherwise;
        void *entry = (char *)import->table + at;
        if (memcmp(entry, wanted, sizeof otherwise) != 0) memcpy(entry, wanted, sizeof otherwise);
    }
}

static stand_in *stand_in_for(const slot *provider, const build *consumer, const rkn_link *import) {
    for (size_t i = 0; i < started.count; i++)
        if (started.slots[i] == provider && !is_optional(consumer, import)) return traps[i];
    return do_nothing;
}

static void fill_import(const build *code, const build *newest, const rkn_link *import) {
    const rkn_link *table = table_for(&newest->module, import);
    const slot *provider = table ? NULL : provider_of(import);
    if (provider && (provider->stage == SLOT_RUNNING || is_from_host(import)))
        table = table_for(&provider->code->module, import);
    fill(import, fits(table, import) ? table : NULL, stand_in_for(provider, code, import));
}

static void fill_imports(const build *code, const build *newest, const build *only_of) {
    for (const rkn_link *import = code->module.imports; import != code->module.imports_end; import++)
        if (!only_of || table_for(&only_of->module, import)) fill_import(code, newest, import);
}

void links_fill(const build *code) { fill_imports(code, code, NULL); }

// Replaced builds are filled too, as a stale pointer may still lead into one. None leads into an old game.
void links_fill_all(const build *only_of) {
    for (size_t i = 0; i < started.count; i++) {
        const build *newest = started.slots[i]->code;
        for (const build *code = newest; code; code = newest->loaded.game ? NULL : code->replaced)
            fill_imports(code, newest, only_of);
    }
}

// Before anything else: the host calls its own services as a module would.
void loader_link_host(void) {
    for (const rkn_link *import = host_module.imports; import != host_module.imports_end; import++) {
        const rkn_link *table = table_for(&host_module, import);
        fill(import, table ? table : table_for(&window_module, import), do_nothing);
    }
}
