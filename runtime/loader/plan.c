// What would start, and in which order, worked out without starting anything.
#include "loader.h"

#include "../host.h"
#include "../platform/platform.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    rkn_map visited; // Keys.
    bool with_fallbacks;
    void (*each)(const rkn_loaded *module, void *user);
    void *user;
} plan;

// `live` comes before the window so that the first build overlaps its opening.
const char *loader_early_modules(bool packed) {
    if (packed) return "serial";
    return strcmp(launch.command, "view") == 0 ? "serial" : "serial, reflect, live";
}

const char *loader_late_modules(bool packed) {
    bool develops = !packed && strcmp(launch.command, "view") != 0;
    return rkn_intern_printf("vfs, input, draw, save, fault, replay%s", develops ? ", timeline, debug" : "");
}

static bool visit_key(plan *self, const char *key);

static bool visit_imports(plan *self, const build *code) {
    for (const rkn_link *import = code->module.imports; import != code->module.imports_end; import++)
        if (link_is_required(code, import) && !visit_key(self, link_key(import))) return false;
    return true;
}

static bool visit_file(const char *path, void *user) {
    plan *self = user;
    const build *code = build_open(path);
    if (!code || !visit_imports(self, code)) return false;
    self->each(&code->loaded, self->user);
    return true;
}

static bool visit_key(plan *self, const char *key) {
    if (rkn_map_find(&self->visited, (uintptr_t)key)) return true;
    if (!rkn_map_put(&self->visited, (uintptr_t)key, true)) return false;
    const char *choices = catalog_choices(key);
    bool found = false;
    for (rkn_bytes item; self->with_fallbacks && rkn_next_item(&choices, &item);) {
        const char *path = catalog_path(key, rkn_intern_bytes(item.data, item.size));
        if (path && !visit_file(path, self)) return false;
        found |= path != NULL;
    }
    return found || catalog_choose(key, visit_file, self);
}

static bool visit_listed(plan *self, const char *keys, bool must_exist) {
    for (rkn_bytes item; rkn_next_item(&keys, &item);) {
        const char *key = rkn_intern_bytes(item.data, item.size);
        if ((must_exist || catalog_is_installed(key)) && !visit_key(self, key)) return false;
    }
    return true;
}

static bool walk(plan self, const rkn_loaded *game, bool packed) {
    bool walked = visit_listed(&self, loader_early_modules(packed), false) &&
                  visit_listed(&self, loader_late_modules(packed), false) &&
                  visit_listed(&self, rkn_config_text("modules.start"), true) &&
                  (!game || visit_imports(&self, (const build *)game));
    rkn_map_free(&self.visited);
    return walked;
}

bool loader_each_needed(const rkn_loaded *game, void (*each)(const rkn_loaded *module, void *user),
                        void *user) {
    return walk((plan){.with_fallbacks = true, .each = each, .user = user}, game, true);
}

// `rekindle modules` and `rekindle settings`

typedef struct {
    void (*print)(const char *name, const rkn_module *module);
} listing;

static bool print_file(const char *name, rkn_os_kind kind, void *user) {
    listing *self = user;
    size_t stem = strcspn(name, ".");
    if (kind != RKN_OS_FILE || strcmp(name + stem, PLATFORM_LIBRARY_SUFFIX) != 0) return true;
    const build *code = build_open(platform_absolute(launch.modules, name));
    if (code) self->print(rkn_intern_bytes(name, stem), &code->module);
    if (!code) rkn_log_warn("%s", rkn_error());
    return true;
}

static bool print_all(void (*print)(const char *name, const rkn_module *module)) {
    print(host_module.name, &host_module);
    print(window_module.name, &window_module);
    return rkn_os_list(launch.modules, print_file, &(listing){print});
}

static void print_tables(const char *name, const rkn_module *module) {
    int column = printf("  %-15s", name);
    for (const rkn_link *table = module->provides; table && table->id; table++) {
        if (column > 80) column = printf("\n  %-15s", "");
        column += printf(" %s.%u", table->id, table->minor);
    }
    printf("%s\n", module->game ? " (a game)" : "");
}

static void print_name(const rkn_loaded *module, void *user) {
    (void)user;
    printf(" %s", module->module->name);
}

bool loader_print_modules(void) {
    const build *game = NULL;
    if (launch.target && strstr(platform_file_name(launch.target), PLATFORM_LIBRARY_SUFFIX)) {
        game = build_open(launch.target);
        if (!game) return false;
    }
    printf("Modules in %s, with their interfaces and versions:\n", launch.modules);
    if (!print_all(print_tables)) return false;
    printf("\nStart order:\n  host");
    bool walked = walk((plan){.each = print_name}, game ? &game->loaded : NULL, false);
    printf(game ? " game\n" : "\n  then what the game calls, and the game\n");
    return walked;
}

static void print_settings(const char *name, const rkn_module *module) {
    (void)name;
    for (const rkn_setting *setting = module->settings; setting && setting->key; setting++) {
        printf("%s = %s\n    %s", setting->key, setting->fallback ? setting->fallback : "",
               setting->help ? setting->help : "");
        if (setting->choices) printf(" One of: %s.", setting->choices);
        printf("\n");
    }
}

bool loader_print_settings(void) { return print_all(print_settings); }
