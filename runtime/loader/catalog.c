// From a key of [modules] to a file. `render = gl` is render-gl.so or gl.so; a key without a value is KEY.so.
#include "loader.h"

#include "../config/config.h"
#include "../host.h"
#include "../platform/platform.h"

#include <string.h>

#define SUFFIX PLATFORM_LIBRARY_SUFFIX

const char *catalog_file(const char *name) { return rkn_intern_printf("%s/%s" SUFFIX, launch.modules, name); }

typedef struct {
    void (*each)(const char *name, void *user);
    void *user;
} file_visit;

static bool visit_file(const char *name, rkn_os_kind kind, void *user) {
    const file_visit *visit = user;
    size_t stem = strcspn(name, ".");
    if (kind == RKN_OS_FILE && strcmp(name + stem, SUFFIX) == 0)
        visit->each(rkn_intern_bytes(name, stem), visit->user);
    return true;
}

bool catalog_each_file(void (*each)(const char *name, void *user), void *user) {
    return rkn_os_list(launch.modules, visit_file, &(file_visit){each, user});
}

typedef struct {
    rkn_installed_fn *each;
    void *user;
} module_visit;

static void visit_module(const char *name, void *user) {
    const module_visit *visit = user;
    const build *code = build_open(catalog_file(name));
    if (code)
        visit->each(name, &code->module, visit->user);
    else
        rkn_log_warn("%s", rkn_error());
}

bool loader_each_installed(rkn_installed_fn *each, void *user) {
    each(host_module.name, &host_module, user);
    each(window_module.name, &window_module, user);
    return catalog_each_file(visit_module, &(module_visit){each, user});
}

static const char *setting_for(const char *key) { return rkn_intern_printf("modules.%s", key); }

const char *catalog_choices(const char *key) {
    const char *listed = rkn_config_text(setting_for(key));
    return *listed ? listed : rkn_intern(key);
}

bool loader_choice_is_path(const char *choice) { return strchr(choice, '/') || strstr(choice, SUFFIX); }

static const char *if_present(const char *path) { return platform_exists(path) ? path : NULL; }

const char *catalog_path(const char *key, const char *choice) {
    if (loader_choice_is_path(choice)) return if_present(rkn_config_path(setting_for(key), choice));
    const char *name = config_clean_key(choice, strlen(choice));
    const char *path = if_present(catalog_file(rkn_intern_printf("%s-%s", key, name)));
    return path ? path : if_present(catalog_file(name));
}

bool catalog_is_installed(const char *key) {
    const config_entry *entry = config_find(setting_for(key));
    return entry && *entry->value ? !rkn_equal_nocase(entry->value, "none") : catalog_path(key, key) != NULL;
}

typedef struct {
    const char *key;
    rkn_buffer found;
    rkn_nearest *nearest;
} search;

// "render-gl" is a choice for `render`, and for `gl` too, since that names its section of the config.
static void note_file(const char *name, void *user) {
    search *self = user;
    const char *dash = strchr(name, '-'), *choice = dash ? dash + 1 : name;
    const char *key = rkn_intern_bytes(name, strcspn(name, "-"));
    if (self->nearest) rkn_nearest_consider(self->nearest, key);
    if (strcmp(key, self->key) == 0 || strcmp(choice, self->key) == 0)
        rkn_buffer_printf(&self->found, "%s%s", self->found.size ? ", " : "", choice);
}

static const char *installed_for(const char *key, rkn_nearest *nearest) {
    search self = {.key = key, .nearest = nearest};
    catalog_each_file(note_file, &self);
    const char *found = rkn_intern(rkn_buffer_text(&self.found));
    rkn_buffer_free(&self.found);
    return found;
}

bool loader_knows_key(const char *key, rkn_nearest *nearest) {
    return *installed_for(key, nearest) || slot_find(key);
}

static bool fail_missing(const char *key, const char *choice) {
    const config_entry *entry = config_find(setting_for(key));
    if (!entry && strcmp(choice, key) == 0)
        return rkn_fail("no module provides %s; install it, or name its file under [modules] as %s = PATH",
                        key, key);
    if (entry) config_take_blame();
    const char *place = rkn_config_place(setting_for(key)), *found = installed_for(key, NULL);
    if (loader_choice_is_path(choice))
        return rkn_fail("%s: there is no module file %s for %s", place,
                        rkn_config_path(setting_for(key), choice), key);
    return rkn_fail("%s: no module \"%s\" provides %s; found: %s", place, choice, key,
                    *found ? found : "none");
}

bool catalog_choose(const char *key, choice_fn *accept, void *user) {
    const char *choices = catalog_choices(key), *refusals = "";
    for (rkn_bytes item; rkn_next_item(&choices, &item);) {
        const char *choice = rkn_intern_bytes(item.data, item.size), *path = catalog_path(key, choice);
        config_was_to_blame();
        if (path ? accept(path, user) : fail_missing(key, choice)) {
            if (*refusals) rkn_log_warn("%s; %s uses %s instead", refusals, key, choice);
            return true;
        }
        refusals = rkn_intern_printf("%s%s%s", refusals, *refusals ? "; " : "", rkn_error());
    }
    return *refusals ? rkn_fail("%s", refusals) : fail_missing(key, "");
}
