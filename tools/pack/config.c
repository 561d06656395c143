// The pack's config: the project's own, without what is for development, and with paths inside the pack.
#include "pack.h"

#include <rekindle/config.h>

static bool is_development(const char *name) {
    const char *const development[] = {"build", "debug", "live", "reflect", "timeline"};
    for (size_t i = 0; i < RKN_COUNT(development); i++)
        if (rkn_equal_nocase(name, development[i])) return true;
    return false;
}

static bool is_kept(const char *header) {
    header += strspn(header, "[ \t");
    const char *section = rkn_intern_bytes(header, strcspn(header, "] \t\r\n"));
    return !is_development(section) && !rkn_equal_nocase(section, "mounts") &&
           !rkn_equal_nocase(section, "modules");
}

static bool append_project_file(rkn_buffer *config) {
    if (rkn_os_stat(rkn_config_file(), NULL) == RKN_OS_MISSING) return true;
    rkn_buffer text = {0};
    bool read = rkn_os_read_all(rkn_config_file(), MAX_FILE_SIZE, &text), kept = true;
    const char *line = rkn_buffer_text(&text);
    if (strncmp(line, "\xef\xbb\xbf", 3) == 0) line += 3;
    for (size_t length = 0; *line; line += length + (line[length] != 0)) {
        length = strcspn(line, "\n");
        if (line[strspn(line, " \t")] == '[') kept = is_kept(line);
        if (kept) rkn_buffer_printf(config, "%.*s\n", (int)strcspn(line, "\r\n"), line);
    }
    rkn_buffer_free(&text);
    return read;
}

// NULL for a module file that the game does not need.
static const char *packed_provider(const pack *made, const char *key, const char *item) {
    if (!strchr(item, '/') && !strstr(item, ".so")) return item;
    const char *path = rkn_config_path(key, item);
    rkn_array_each (module, &made->modules)
        if (strcmp(module->source, path) == 0) return module->name;
    return NULL;
}

static void append_providers(const pack *made, const char *key, rkn_buffer *config) {
    const char *name = key + strlen("modules."), *list = rkn_config_text(key), *value = "";
    if (is_development(name) || strcmp(rkn_config_place(key), "default") == 0) return;
    for (rkn_bytes item; rkn_next_item(&list, &item);) {
        const char *provider = packed_provider(made, key, rkn_intern_bytes(item.data, item.size));
        if (provider)
            value = rkn_intern_printf(strchr(provider, ',') ? "%s, \"%s\"" : "%s, %s", value, provider);
    }
    if (value[0]) rkn_buffer_printf(config, "%s = %s\n", name, value + strlen(", "));
}

bool config_write(const pack *made) {
    rkn_buffer config = {0};
    bool good = append_project_file(&config);
    // Otherwise the name, and with it the folder of the player's saves, would follow the pack's folder.
    if (strcmp(rkn_config_place("game.name"), "default") == 0)
        rkn_buffer_printf(&config, "\n[game]\nname = \"%s\"\n", rkn_config_text("game.name"));
    rkn_buffer_printf(&config, "\n[modules]\n");
    const char *key = NULL;
    for (size_t i = 0; (key = rkn_config_key_at("modules", i)); i++) append_providers(made, key, &config);
    rkn_buffer_printf(&config, "\n[mounts]\n%s", rkn_buffer_text(&made->mounts));
    good =
        good && !config.failed && write_file(path_join(made->game, "rekindle.ini"), config.data, config.size);
    rkn_buffer_free(&config);
    return good;
}
