// Declared settings: their defaults, what counts as a good value, and keys that nobody declared.
#include "config.h"

#include "../loader/loader.h"

#include <rekindle/log.h>

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static rkn_array(const rkn_setting *) declared;
static rkn_map warned_of;

static bool matches(const rkn_setting *setting, const char *key) {
    const char *star = strchr(setting->key, '*');
    return star ? strncmp(setting->key, key, (size_t)(star - setting->key)) == 0
                : rkn_equal_nocase(setting->key, key);
}

// An exact key beats a wildcard.
static void prefer(const rkn_setting **best, const rkn_setting *setting, const char *key) {
    if (matches(setting, key) && (!*best || strchr((*best)->key, '*'))) *best = setting;
}

const rkn_setting *settings_find(const char *key) {
    const rkn_setting *best = NULL;
    rkn_array_each (each, &declared) prefer(&best, *each, key);
    return best;
}

const rkn_setting *settings_at(size_t index) { return index < declared.count ? declared.items[index] : NULL; }

static bool parse_choice(const char *choices, const char *text, int64_t *position) {
    rkn_bytes item;
    for (*position = 0; rkn_next_item(&choices, &item); ++*position)
        if (rkn_equal_nocase(rkn_intern_bytes(item.data, item.size), text)) return true;
    return false;
}

static bool parse_bool(const char *text, int64_t *value) {
    bool known = parse_choice("false, true, no, yes, off, on, 0, 1", text, value);
    *value = known && *value % 2;
    return known || rkn_fail("expected true or false");
}

static bool parse_integer(const char *text, int64_t *value) {
    char *end;
    errno = 0;
    *value = strtoll(text, &end, text[0] == '0' && (text[1] == 'x' || text[1] == 'X') ? 16 : 10);
    return (end != text && !*end && errno == 0) || rkn_fail("expected a whole number");
}

static bool parse_real(const char *text, double *value) {
    const char *end;
    *value = rkn_parse_number(text, &end);
    if (end != text && !*end && isfinite(*value)) return true;
    return rkn_fail("expected a number%s", *end == ',' ? ", with a point for decimals" : "");
}

static bool parse_size(const char *text, setting_value *value) {
    char *end;
    value->number = (double)strtol(text, &end, 10);
    const char *cross = end + strspn(end, " ");
    size_t width = *cross == 'x' || *cross == 'X' ? 1 : strncmp(cross, "\u00d7", 2) == 0 ? 2 : 0;
    bool has_width = end != text && width;
    value->second = (double)strtol(cross + width, &end, 10);
    if (has_width && end != cross + width && !*end && value->number >= 0 && value->second >= 0) return true;
    return rkn_fail("expected a width and a height, such as 1280x720");
}

static bool parse_bytes(const char *text, setting_value *value) {
    const char *unit;
    double number = rkn_parse_number(text, &unit);
    int64_t position = 0;
    const char *name = unit + strspn(unit, " ");
    bool known = !*name || parse_choice("b, b, b, k, kb, kib, m, mb, mib, g, gb, gib", name, &position);
    value->number = ldexp(number, (int)(position / 3) * 10);
    if (unit != text && known && value->number >= 0 && value->number < 0x1p62) return true;
    return rkn_fail("expected a size in bytes, such as 64M");
}

static bool parse_kind(const rkn_setting *setting, const char *text, setting_value *value) {
    switch ((rkn_setting_kind)setting->kind) {
    case RKN_SETTING_BOOL: return parse_bool(text, &value->integer);
    case RKN_SETTING_INT: return parse_integer(text, &value->integer);
    case RKN_SETTING_NUMBER: return parse_real(text, &value->number);
    case RKN_SETTING_SIZE: return parse_size(text, value);
    case RKN_SETTING_BYTES: return parse_bytes(text, value);
    case RKN_SETTING_CHOICE:
        return parse_choice(setting->choices, text, &value->integer) ||
               rkn_fail("expected one of: %s", setting->choices);
    case RKN_SETTING_TEXT: break;
    }
    return true;
}

bool setting_parse(const rkn_setting *setting, const char *text, setting_value *value) {
    *value = (setting_value){0};
    if (!parse_kind(setting, text, value)) return false;
    if (value->integer) value->number = (double)value->integer;
    if (!value->integer && fabs(value->number) < 0x1p62) value->integer = (int64_t)value->number;
    if (setting->kind == RKN_SETTING_TEXT || (setting->min == 0 && setting->max == 0)) return true;
    float first = (float)value->number,
          second = setting->kind == RKN_SETTING_SIZE ? (float)value->second : first;
    if (fminf(first, second) >= setting->min && fmaxf(first, second) <= setting->max) return true;
    return rkn_fail("it must be from %.10g to %.10g", (double)setting->min, (double)setting->max);
}

static bool check_entry(const config_entry *entry, const rkn_setting *setting) {
    setting_value value;
    if (!setting ||
        (setting_parse(setting, entry->value, &value) && (!setting->check || setting->check(entry->value))))
        return true;
    return rkn_fail("%s: bad value \"%.200s\" for %s: %s", entry->place, entry->value, entry->key,
                    rkn_error());
}

// Against `settings`, or against all that are declared. An update of the game can make a player's stored
// value bad, which must not keep it from starting.
static bool check_entries(config_entries *entries, const rkn_setting *settings) {
    for (size_t i = entries->count; i-- > 0;) {
        const config_entry *entry = &entries->items[i];
        const rkn_setting *best = settings ? NULL : settings_find(entry->key);
        for (const rkn_setting *setting = settings; setting && setting->key; setting++)
            prefer(&best, setting, entry->key);
        if (entry != config_find_in(entries, entry->key) || check_entry(entry, best)) continue;
        if (!entry->is_users) {
            config_take_blame();
            return false;
        }
        rkn_log_warn("%s; it is ignored", rkn_error());
        rkn_array_remove(entries, i);
    }
    return true;
}

bool settings_check(config_entries *entries) { return check_entries(entries, NULL); }

static bool remember(const rkn_setting *setting) {
    rkn_array_each (each, &declared) {
        if (strcmp((*each)->key, setting->key) != 0) continue;
        *each = setting;
        return true;
    }
    return rkn_array_push(&declared, setting);
}

bool settings_declare(const rkn_setting *settings) {
    if (!settings) return true;
    if (!check_entries(config_given(), settings)) return false;
    for (const rkn_setting *setting = settings; setting->key; setting++)
        if (!remember(setting)) return false;
    return true;
}

static const char *section_of(const char *key) { return rkn_intern_bytes(key, strcspn(key, ".")); }

static const char *nearest_declared(const char *key) {
    const char *name = key + strcspn(key, ".");
    rkn_nearest nearest = {.word = key};
    const char *same_name = NULL;
    rkn_array_each (each, &declared) {
        const char *known = (*each)->key, *known_name = known + strcspn(known, ".");
        bool is_wildcard = strchr(known, '*');
        rkn_nearest section = {.word = section_of(key)};
        rkn_nearest_consider(&section, section_of(known));
        if (!is_wildcard || section.best)
            rkn_nearest_consider(&nearest,
                                 is_wildcard ? rkn_intern_printf("%s%s", section.best, name) : known);
        if (strcmp(known_name, name) == 0) same_name = known;
    }
    return nearest.best ? nearest.best : same_name;
}

// The section of a module that is installed but not running is its own business.
static bool is_for_idle_module(const char *key) {
    const char *section = section_of(key);
    rkn_array_each (each, &declared)
        if (section_of((*each)->key) == section) return false;
    return rkn_loop_launch()->packed || (!rkn_loader_provider(section) && loader_knows_key(section, NULL));
}

static bool is_unknown(const config_entry *entry, const char **suggestion) {
    static const char modules[] = "modules.";
    const rkn_setting *setting = settings_find(entry->key);
    if (setting && strcmp(setting->key, "modules.*") == 0) {
        rkn_nearest nearest = {.word = entry->key + strlen(modules)};
        if (rkn_loop_launch()->packed || loader_knows_key(nearest.word, &nearest)) return false;
        *suggestion = nearest.best ? rkn_intern_printf("%s%s", modules, nearest.best) : NULL;
        // A file may be for a module that the game will call later, and "none" for one that is not installed.
        return nearest.best ||
               !(loader_choice_is_path(entry->value) || rkn_equal_nocase(entry->value, "none"));
    }
    if (setting || is_for_idle_module(entry->key)) return false;
    *suggestion = nearest_declared(entry->key);
    return true;
}

void settings_warn_of_unknown_keys(void) {
    rkn_array_each (entry, config_given()) {
        const char *suggestion = NULL;
        if (rkn_map_find(&warned_of, (uintptr_t)entry->key) || !is_unknown(entry, &suggestion)) continue;
        rkn_map_put(&warned_of, (uintptr_t)entry->key, true);
        if (suggestion)
            rkn_log_warn("%s: unknown key %s; did you mean %s?", entry->place, entry->key, suggestion);
        else
            rkn_log_warn(
                "%s: unknown key %s; `rekindle settings` lists the engine's, and a game declares its own "
                "with RKN_SETTINGS",
                entry->place, entry->key);
    }
}

void settings_release(void) {
    rkn_array_free(&declared);
    rkn_map_free(&warned_of);
}
