// The host's side of the config: layered values, the INI format, and the declared settings that check them.
#pragma once

#include <rekindle/config.h>
#include <rekindle/containers.h>
#include <rekindle/str.h>

// All interned.
typedef struct {
    const char *key; // "section.key", in lower case.
    const char *value;
    const char *place;
    const char *folder; // What a relative path in the value starts from; NULL for the working directory.
    bool is_users;
} config_entry;

// The weakest layer first, so the last entry of a key is the one that counts.
typedef rkn_array(config_entry) config_entries;

// config.c

extern const rkn_config_api config_table;

// Reads every layer and checks it against the settings declared so far. On failure the old values stay.
bool config_load(void);
bool config_take_reload_request(void);
config_entries *config_given(void);
const config_entry *config_find_in(const config_entries *entries, const char *key);
const config_entry *config_find(const char *key); // Never a default.
void config_release(void);

// Whether the last failure was the config's fault, which decides the exit status. Asking clears it.
void config_take_blame(void);
bool config_was_to_blame(void);

// ini.c

const char *config_clean_key(const char *key, size_t size);
bool ini_read(const char *path, const char *shown_name, config_entries *layer);

// Rewrites one key of a file and keeps the rest as it was. A null value removes the key.
bool ini_store(const char *path, const char *key, const char *value);

// settings.c

typedef struct {
    double number, second; // A size has two.
    int64_t integer;
} setting_value;

// Checks the given values against these settings, and if they hold, remembers them.
bool settings_declare(const rkn_setting *settings);
bool settings_check(config_entries *entries); // A bad value of the user's own is dropped, with a warning.
const rkn_setting *settings_find(const char *key);
const rkn_setting *settings_at(size_t index);
bool setting_parse(const rkn_setting *setting, const char *text, setting_value *value);
void settings_warn_of_unknown_keys(void);
void settings_release(void);
