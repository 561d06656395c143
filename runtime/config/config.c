// The config's layers, and the table that reads them.
#include "config.h"

#include "../host.h"
#include "../platform/platform.h"

#include <stdatomic.h>
#include <string.h>

#define CONFIG_RECORD RKN_RECORD_KIND('C', 'O', 'N', 'F')
#define KEY_RECORD RKN_RECORD_KIND('C', 'K', 'E', 'Y')
#define FILE_NAME "rekindle.ini"

static struct {
    config_entries given;
    config_entries unwritten; // Stored by a run that leaves the user's file alone.
    atomic_bool reload_requested;
    bool to_blame;
} config;

void config_take_blame(void) { config.to_blame = true; }

bool config_was_to_blame(void) {
    bool was = config.to_blame;
    config.to_blame = false;
    return was;
}

const config_entry *config_find_in(const config_entries *entries, const char *key) {
    for (size_t i = entries->count; i-- > 0;)
        if (rkn_equal_nocase(entries->items[i].key, key)) return &entries->items[i];
    return NULL;
}

config_entries *config_given(void) { return &config.given; }
const config_entry *config_find(const char *key) { return config_find_in(&config.given, key); }

static const char *project_file(void) {
    return launch_options.config ? launch_options.config : platform_absolute(launch.project, FILE_NAME);
}

static const char *user_file(void) { return platform_absolute(launch.user_config, FILE_NAME); }

static bool read_project_layer(config_entries *entries) {
    if (!launch_options.config && (launch_is("view") || !platform_exists(project_file()))) return true;
    return ini_read(project_file(), platform_file_name(project_file()), entries);
}

static bool read_command_line_layer(config_entries *entries) {
    rkn_array_each (setting, &launch_options.settings) {
        size_t size = strcspn(*setting, "=");
        const char *value = *setting + size + 1;
        config_entry entry = {.key = config_clean_key(*setting, size),
                              .value = rkn_intern(value + strspn(value, " ")),
                              .place = "--set"};
        if (!rkn_array_push(entries, entry)) return false;
    }
    return true;
}

// A player's damaged file must not keep the game from starting.
static bool read_user_layer(config_entries *entries) {
    config_entries own = {0};
    bool wanted = launch_runs_a_game() && !launch.has_ticks && platform_exists(user_file());
    if (wanted && !ini_read(user_file(), user_file(), &own))
        rkn_log_warn("%s; the rest is ignored", rkn_error());
    bool good = true;
    rkn_array_each (entry, &own) {
        entry->is_users = true;
        good = good && rkn_array_push(entries, *entry);
    }
    rkn_array_each (entry, &config.unwritten) good = good && rkn_array_push(entries, *entry);
    rkn_array_free(&own);
    return good;
}

// The name tells where the user's file is, so it comes from the other layers.
static bool name_game(config_entries *entries) {
    size_t project_count = entries->count;
    if (!read_command_line_layer(entries)) return false;
    const config_entry *given = config_find_in(entries, "game.name");
    const char *name = given && *given->value ? given->value : NULL;
    entries->count = project_count;
    if (!launch.game_id) launch_name_user_folders(name ? name : launch_default_name());
    config_entry fallback = {
        .key = rkn_intern("game.name"), .value = launch_default_name(), .place = "default"};
    return name || rkn_array_push(entries, fallback);
}

static bool read_layers(config_entries *entries) {
    return read_project_layer(entries) && name_game(entries) && read_user_layer(entries) &&
           read_command_line_layer(entries) && settings_check(entries);
}

bool config_load(void) {
    config_entries entries = {0};
    if (!read_layers(&entries)) {
        rkn_array_free(&entries);
        return false;
    }
    rkn_array_free(&config.given);
    config.given = entries;
    return true;
}

bool config_take_reload_request(void) { return atomic_exchange(&config.reload_requested, false); }

void config_release(void) {
    rkn_array_free(&config.given);
    rkn_array_free(&config.unwritten);
    settings_release();
}

// The table

static const char *current_text(const char *key) {
    const config_entry *entry = config_find(key);
    const rkn_setting *setting = entry ? NULL : settings_find(key);
    return entry ? entry->value : setting && setting->fallback ? rkn_intern(setting->fallback) : "";
}

static const char *recorded(uint32_t kind, uint64_t question, const char *live) {
    rkn_bytes answer;
    if (rkn_journal_recall(kind, question, &answer)) return rkn_intern_bytes(answer.data, answer.size);
    rkn_journal_note(kind, question, (rkn_bytes){live, strlen(live)});
    return live;
}

static const char *text(const char *key) {
    return recorded(CONFIG_RECORD, rkn_hash(key, strlen(key)), current_text(key));
}

// A key that nobody declared is read as the kind that is asked for.
static setting_value value_of(const char *key, rkn_setting_kind asked) {
    const rkn_setting *setting = settings_find(key), plain = {.kind = asked},
                      flag = {.kind = RKN_SETTING_BOOL};
    const char *written = text(key);
    setting_value value;
    if (!*written) return (setting_value){0};
    if (setting && setting->kind != RKN_SETTING_TEXT && setting_parse(setting, written, &value)) return value;
    if (setting_parse(&flag, written, &value) || setting_parse(&plain, written, &value)) return value;
    rkn_log_warn("%s: bad value \"%.200s\" for %s: %s", rkn_config_place(key), written, key, rkn_error());
    return (setting_value){0};
}

static int64_t integer(const char *key) { return value_of(key, RKN_SETTING_INT).integer; }
static double number(const char *key) { return value_of(key, RKN_SETTING_NUMBER).number; }

static vec2s size(const char *key) {
    setting_value value = value_of(key, RKN_SETTING_SIZE);
    return rkn_vec2((float)value.number, (float)value.second);
}

static void keep_if_next(const char **next, const char *key, const char *section, const char *after) {
    if (section && (strncmp(key, section, strlen(section)) != 0 || key[strlen(section)] != '.')) return;
    if (strcmp(key, after) > 0 && (!*next || strcmp(key, *next) < 0)) *next = key;
}

static const char *current_key_at(const char *section, size_t index) {
    const char *key = "";
    for (size_t skipped = 0; key && skipped <= index; skipped++) {
        const char *next = NULL;
        rkn_array_each (entry, &config.given) keep_if_next(&next, entry->key, section, key);
        const rkn_setting *setting;
        for (size_t i = 0; (setting = settings_at(i)); i++)
            if (setting->fallback && !strchr(setting->key, '*'))
                keep_if_next(&next, setting->key, section, key);
        key = next;
    }
    return key ? rkn_intern(key) : "";
}

static const char *key_at(const char *section, size_t index) {
    uint64_t question = (section ? rkn_hash(section, strlen(section)) : 0) + index;
    const char *key = recorded(KEY_RECORD, question, current_key_at(section, index));
    return *key ? key : NULL;
}

static const char *place(const char *key) {
    const config_entry *entry = config_find(key);
    return entry ? entry->place : "default";
}

static const char *path(const char *key, const char *value) {
    const config_entry *entry = config_find(key);
    return platform_absolute(entry ? entry->folder : launch.project, value);
}

static void reload(void) {
    config.reload_requested = true;
    rkn_loop_wake();
}

static bool store_entry(config_entry entry) {
    if (!strchr(entry.key, '.')) return rkn_fail("\"%s\" is not of the form section.key", entry.key);
    if (entry.value && !settings_check(&(config_entries){&entry, 1, 1})) return false;
    if (!launch.has_ticks && !launch.replay) return ini_store(user_file(), entry.key, entry.value);
    for (size_t i = config.unwritten.count; i-- > 0;)
        if (config.unwritten.items[i].key == entry.key) rkn_array_remove(&config.unwritten, i);
    return !entry.value || rkn_array_push(&config.unwritten, entry);
}

static bool store(const char *key, const char *value) {
    if (rkn_loop_rerunning()) return true;
    config_entry entry = {.key = config_clean_key(key, strlen(key)),
                          .value = value ? rkn_intern(value) : NULL,
                          .place = user_file(),
                          .folder = launch.user_config};
    if (!store_entry(entry)) {
        config.to_blame = false;
        rkn_log_error("%s", rkn_error());
        return false;
    }
    reload();
    return !value || strcmp(place(entry.key), "--set") == 0 || rkn_array_push(&config.given, entry);
}

const rkn_config_api config_table = {
    .text = text,
    .integer = integer,
    .number = number,
    .size = size,
    .key_at = key_at,
    .place = place,
    .path = path,
    .store = store,
    .file = project_file,
    .reload = reload,
};
