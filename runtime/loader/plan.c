// What would start, and in which order, worked out without starting anything.
#include "loader.h"

#include "../host.h"

typedef struct {
    rkn_map visited; // Keys.
    bool with_fallbacks;
    rkn_needed_fn *each;
    void *user;
} plan;

// `live` comes before the window so that the first build overlaps its opening.
const char *loader_early_modules(bool packed) {
    return packed || launch_is("view") ? "serial" : "serial, reflect, live";
}

const char *loader_late_modules(bool packed) {
    bool develops = !packed && !launch_is("view");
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

bool loader_each_needed(const rkn_loaded *game, bool packed, rkn_needed_fn *each, void *user) {
    plan self = {.with_fallbacks = packed, .each = each, .user = user};
    bool walked = visit_listed(&self, loader_early_modules(packed), false) &&
                  visit_listed(&self, loader_late_modules(packed), false) &&
                  visit_listed(&self, rkn_config_text("modules.start"), true) &&
                  (!game || visit_imports(&self, (const build *)game));
    rkn_map_free(&self.visited);
    return walked;
}
