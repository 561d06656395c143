// Settings, by "section.key". Weakest first: defaults, the project's file, the user's own file, --set.
// A module or game declares the keys it reads, so that slips and bad values are reported with their line.
// What a step reads is recorded, so it replays. Main thread only.
//
//     RKN_SETTINGS({"rules.lives", "3", "Lives at the start.", RKN_SETTING_INT, .min = 1, .max = 9})
//     g->lives = (int)rkn_config_int("rules.lives");
#pragma once

#include <rekindle/base.h>

typedef enum {
    RKN_SETTING_TEXT,
    RKN_SETTING_BOOL, // true/false, yes/no, on/off, 1/0.
    RKN_SETTING_INT,
    RKN_SETTING_NUMBER,
    RKN_SETTING_SIZE,   // 1280x720.
    RKN_SETTING_BYTES,  // 64M: K, M and G are powers of 1024. Read it with rkn_config_int().
    RKN_SETTING_CHOICE, // One of `choices`; rkn_config_int() gives its position.
} rkn_setting_kind;

typedef struct {
    const char *key;      // "section.*" accepts any key of the section.
    const char *fallback; // The default, as it would be written; NULL for none.
    const char *help;
    uint32_t kind;  // rkn_setting_kind
    float min, max; // Both zero: no range.
    uint32_t reserved;
    const char *choices;              // Comma-separated.
    bool (*check)(const char *value); // A further test, which explains itself with rkn_fail().
} rkn_setting;

#define RKN_SETTINGS(...)               \
    .settings = (const rkn_setting[]) { \
        __VA_ARGS__, { .key = NULL }    \
    }

typedef struct {
    const char *(*text)(const char *key);
    int64_t (*integer)(const char *key);
    double (*number)(const char *key);
    vec2s (*size)(const char *key);
    const char *(*key_at)(const char *section, size_t index);
    const char *(*place)(const char *key);
    const char *(*path)(const char *key, const char *value);
    bool (*store)(const char *key, const char *value);
    const char *(*file)(void);
    void (*reload)(void);
} rkn_config_api;

#define RKN_CONFIG_INTERFACE "rkn.config/1", "host", 0, RKN_REQUIRED
RKN_INTERFACE(rkn_config, RKN_CONFIG_INTERFACE)

// Texts last until exit. A key without a value or a default reads as "", zero or false.
RKN_INLINE const char *rkn_config_text(const char *key) { return rkn_config_table()->text(key); }
RKN_INLINE bool rkn_config_bool(const char *key) { return rkn_config_table()->integer(key) != 0; }
RKN_INLINE int64_t rkn_config_int(const char *key) { return rkn_config_table()->integer(key); }
RKN_INLINE double rkn_config_number(const char *key) { return rkn_config_table()->number(key); }
RKN_INLINE vec2s rkn_config_size(const char *key) { return rkn_config_table()->size(key); }

// The whole keys of a section that have a value or a default, in alphabetical order; NULL past the last.
// With a null section, those of all sections.
RKN_INLINE const char *rkn_config_key_at(const char *section, size_t index) {
    return rkn_config_table()->key_at(section, index);
}

// Where the value came from, for messages: "rekindle.ini:7", "--set" or "default".
RKN_INLINE const char *rkn_config_place(const char *key) { return rkn_config_table()->place(key); }

// `value`, a path found under `key`, made absolute: it is relative to the file that gave it.
RKN_INLINE const char *rkn_config_path(const char *key, const char *value) {
    return rkn_config_table()->path(key, value);
}

// Sets a value in the user's own file; NULL removes it. Modules hear of it before the next frame.
// Under --ticks or --replay, and in steps that are re-run, the file is not written.
RKN_INLINE bool rkn_config_store(const char *key, const char *value) {
    return rkn_config_table()->store(key, value);
}

// The project's file, whether or not it exists.
RKN_INLINE const char *rkn_config_file(void) { return rkn_config_table()->file(); }

// Reads the files again before the next frame. If they are wrong, the old values stay. Any thread.
RKN_INLINE void rkn_config_reload(void) { rkn_config_table()->reload(); }
