// Seeds: game/*/rekindle.ini game/examples/*/rekindle.ini tests/abi/*/*.ini
//
// Reads the input as a config, and each of its values as every kind of setting. Then it stores a value in
// that file, which must change nothing else. No frame runs, so no module acts on the paths that the input
// names.
#include "fuzz.h"

#include "../../runtime/config/config.h"

static void read_as_every_kind(const config_entry *entry) {
    for (uint32_t kind = RKN_SETTING_TEXT; kind <= RKN_SETTING_CHOICE; kind++) {
        const rkn_setting setting = {.kind = kind, .min = -1, .max = 1e6F, .choices = "low, high"};
        setting_value value;
        if (setting_parse(&setting, entry->value, &value))
            rkn_assert(value.number >= -1.01 && value.number <= 1.01e6);
    }
}

static void use_as_the_project_does(void) {
    if (!config_load()) return;
    settings_warn_of_unknown_keys();
    const char *key = rkn_config_key_at("input", 2);
    if (key) rkn_config_number(key);
}

static const char *value_in(const config_entries *entries, const char *key) {
    const char *last = NULL;
    rkn_array_each (entry, entries)
        if (entry->key == key) last = entry->value;
    return last;
}

// A null value removes the key.
static void store(const config_entries *before, const char *key, const char *value) {
    const char *path = engine_path("rekindle.ini");
    if (!ini_store(path, key, value)) return;
    config_entries after = {0};
    rkn_assert(ini_read(path, "stored", &after) && value_in(&after, key) == value);
    rkn_array_each (entry, before)
        rkn_assert(entry->key == key || value_in(&after, entry->key) == value_in(before, entry->key));
    rkn_array_each (entry, &after) rkn_assert(entry->key == key || value_in(before, entry->key));
    rkn_array_free(&after);
}

static void start(void) { engine_start("log.level=error"); }

static void try_input(const uint8_t *data, size_t size) {
    engine_write("rekindle.ini", data, size);
    use_as_the_project_does();
    config_entries entries = {0};
    if (ini_read(engine_path("rekindle.ini"), "input", &entries) && entries.count) {
        rkn_array_each (entry, &entries) read_as_every_kind(entry);
        const config_entry *last = &entries.items[entries.count - 1];
        store(&entries, size % 2 ? entries.items[0].key : rkn_intern("window.newcomer"),
              size % 5 ? last->value : NULL);
    }
    rkn_array_free(&entries);
}
