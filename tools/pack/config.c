// The pack's config: the project's values, without those for development, and with paths inside the pack.
#include "pack.h"

#include <rekindle/config.h>

#include <ctype.h>

static bool is_development(const char *name) {
    const char *const development[] = {"build", "debug", "live", "reflect", "timeline"};
    for (size_t i = 0; i < RKN_COUNT(development); i++)
        if (strcmp(name, development[i]) == 0) return true;
    return false;
}

// Bare, the value could lose its ends to the reader, or a comment.
static const char *quote_for(const char *value) {
    if (!*value || (isalnum((unsigned char)*value) && isalnum((unsigned char)value[strlen(value) - 1]) &&
                    !strpbrk(value, ";#")))
        return "";
    return !strchr(value, '"') ? "\"" : !strchr(value, '\'') ? "'" : "";
}

bool config_append(rkn_buffer *config, const char *name, const char *value) {
    return rkn_buffer_printf(config, "%s = %s%s%s\n", name, quote_for(value), value, quote_for(value));
}

const char *list_append(const char *list, const char *item) {
    const char *quote = strchr(item, ',') ? "\"" : "";
    return rkn_intern_printf("%s%s%s%s%s", list, *list ? ", " : "", quote, item, quote);
}

// NULL for a module file that the game does not need.
static const char *packed_provider(const pack *made, const char *key, const char *item) {
    if (!strchr(item, '/') && !strstr(item, ".so")) return item;
    const char *path = rkn_config_path(key, item);
    rkn_array_each (module, &made->modules)
        if (strcmp(module->source, path) == 0) return module->name;
    return NULL;
}

// NULL for a key that is left out.
static const char *packed_value(const pack *made, const char *section, const char *key) {
    // A default name would follow the program's, and so would the folder of the player's saves.
    bool is_given = strcmp(rkn_config_place(key), "default") != 0 || strcmp(key, "game.name") == 0;
    if (!is_given || is_development(section) || strcmp(section, "mounts") == 0) return NULL;
    if (strcmp(section, "modules") != 0) return rkn_config_text(key);
    if (is_development(key + strlen("modules."))) return NULL;
    const char *list = rkn_config_text(key), *providers = "";
    for (rkn_bytes item; rkn_next_item(&list, &item);) {
        const char *provider = packed_provider(made, key, rkn_intern_bytes(item.data, item.size));
        if (provider) providers = list_append(providers, provider);
    }
    return *providers ? providers : NULL;
}

bool config_write(const pack *made) {
    rkn_buffer config = {0};
    const char *key = NULL, *open_section = NULL;
    for (size_t i = 0; (key = rkn_config_key_at(NULL, i)); i++) {
        const char *section = rkn_intern_bytes(key, strcspn(key, ".")),
                   *value = packed_value(made, section, key);
        if (!value) continue;
        if (section != open_section)
            rkn_buffer_printf(&config, "%s[%s]\n", open_section ? "\n" : "", section);
        open_section = section;
        config_append(&config, key + strlen(section) + 1, value);
    }
    rkn_buffer_printf(&config, "\n[mounts]\n%s", rkn_buffer_text(&made->mounts));
    bool good = !config.failed && write_file(path_join(made->game, "rekindle.ini"), config.data, config.size);
    rkn_buffer_free(&config);
    return good;
}
