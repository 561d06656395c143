// The text of an action's bindings: "keys:wasd, pad:left_stick, dead_zone:0.25".
#include "internal.h"

#include <rekindle/config.h>

#include <stdio.h>
#include <string.h>

#define NO_BREAK_SPACE "\xc2\xa0" // It comes with text copied from a web page.

static const input_action unbound = {.dead_zone = 20, .saturation = 95, .curve = 10};

typedef struct {
    const char *name;
    uint32_t first, limit;
} device_kind;

static const device_kind kinds[] = {
    {"key", 1, RKN_MOUSE_LEFT},
    {"keys", 1, RKN_MOUSE_LEFT},
    {"mouse", RKN_MOUSE_LEFT, RKN_PAD_SOUTH},
    {"pad", RKN_PAD_SOUTH, RKN_CONTROL_LIMIT},
};

static const struct tuning {
    const char *name;
    size_t offset;
    double min, max, unit;
} tunings[] = {
    {"dead_zone", offsetof(input_action, dead_zone), 0, 0.9, 100},
    {"saturation", offsetof(input_action, saturation), 0.1, 1, 100},
    {"curve", offsetof(input_action, curve), 1, 8, 10},
};

// The pushes of controls written with slashes between them, by how many there are.
static const uint8_t written_pushes[PUSH_COUNT + 1][PUSH_COUNT] = {
    [1] = {RKN_PUSH_RIGHT},
    [2] = {RKN_PUSH_LEFT, RKN_PUSH_RIGHT},
    [4] = {RKN_PUSH_UP, RKN_PUSH_LEFT, RKN_PUSH_DOWN, RKN_PUSH_RIGHT},
};

static bool has_control(const device_kind *kind, uint32_t control) {
    return control >= kind->first && control < kind->limit;
}

// Reading

bool bindings_add(input_action *action, uint32_t control, uint32_t push) {
    for (size_t i = 0; i < action->count; i++)
        if (action->controls[i] == control && action->pushes[i] == push) return true;
    if (control == RKN_NO_CONTROL) return true;
    if (action->count == MAX_BINDINGS)
        return rkn_fail("an action can have at most %d controls", MAX_BINDINGS);
    action->controls[action->count] = (uint16_t)control;
    action->pushes[action->count++] = (uint8_t)push;
    return true;
}

static bool add_named(input_action *action, const device_kind *kind, const char *name, uint32_t push) {
    if (strcmp(name, "none") == 0) return true;
    rkn_nearest nearest = {.word = name};
    for (uint32_t control = kind->first; control < kind->limit; control++)
        if (control_name(control) && strcmp(control_name(control), name) == 0)
            return bindings_add(action, control, push);
    for (uint32_t control = kind->first; control < kind->limit; control++)
        if (control_name(control)) rkn_nearest_consider(&nearest, control_name(control));
    for (size_t i = 0; group_at(i); i++)
        if (has_control(kind, group_at(i)->controls[0])) rkn_nearest_consider(&nearest, group_at(i)->name);
    if (nearest.best)
        return rkn_fail("there is no %s:%s; did you mean %s:%s?", kind->name, name, kind->name, nearest.best);
    return rkn_fail("there is no %s:%s; the manual's page on input lists the names", kind->name, name);
}

static bool add_controls(input_action *action, const device_kind *kind, char *names) {
    for (size_t i = 0; group_at(i); i++) {
        const control_group *group = group_at(i);
        if (!has_control(kind, group->controls[0]) || strcmp(group->name, names) != 0) continue;
        for (uint32_t push = 0; push < PUSH_COUNT; push++)
            if (!bindings_add(action, group->controls[push], push)) return false;
        return true;
    }
    size_t count = 1;
    for (const char *at = names; *at; at++) count += *at == '/';
    if (count == 3 || count > PUSH_COUNT)
        return rkn_fail("%s:%s should be one control, left/right, or up/left/down/right", kind->name, names);
    for (size_t i = 0; i < count; i++) {
        size_t length = strcspn(names, "/");
        names[length] = 0;
        if (!add_named(action, kind, names, written_pushes[count][i])) return false;
        names += length + 1;
    }
    return true;
}

static bool tune(input_action *action, const struct tuning *tuning, const char *text) {
    const char *end = text;
    double value = rkn_parse_number(text, &end);
    if (end == text || *end || !(value >= tuning->min && value <= tuning->max))
        return rkn_fail("%s takes a number from %g to %g, not \"%s\"", tuning->name, tuning->min, tuning->max,
                        text);
    ((uint8_t *)action)[tuning->offset] = (uint8_t)(value * tuning->unit + 0.5);
    return true;
}

static bool parse_item(rkn_bytes item, input_action *action) {
    char word[128];
    const char *text = item.data;
    if (item.size >= sizeof word) return rkn_fail("\"%.20s...\" is too long for a binding", text);
    size_t length = 0;
    for (size_t i = 0; i < item.size; i++)
        if (i + 1 < item.size && memcmp(text + i, NO_BREAK_SPACE, 2) == 0)
            i++;
        else if (text[i] != ' ' && text[i] != '\t')
            word[length++] = (char)(text[i] >= 'A' && text[i] <= 'Z' ? text[i] + ('a' - 'A') : text[i]);
    word[length] = 0;
    if (length == 0 || strcmp(word, "none") == 0) return true;

    char *colon = strchr(word, ':');
    if (!colon) return rkn_fail("\"%s\" needs its device, as in key:space, mouse:left or pad:south", word);
    *colon = 0;
    for (size_t i = 0; i < RKN_COUNT(kinds); i++)
        if (strcmp(word, kinds[i].name) == 0) return add_controls(action, &kinds[i], colon + 1);
    for (size_t i = 0; i < RKN_COUNT(tunings); i++)
        if (strcmp(word, tunings[i].name) == 0) return tune(action, &tunings[i], colon + 1);
    return rkn_fail("\"%s:\" is not key, keys, mouse, pad, dead_zone, saturation or curve", word);
}

bool bindings_parse(const char *text, input_action *action) {
    *action = unbound;
    rkn_bytes item;
    while (rkn_next_item(&text, &item))
        if (!parse_item(item, action)) return false;
    return action->dead_zone < action->saturation || rkn_fail("dead_zone must be less than saturation");
}

bool bindings_check(const char *text) {
    input_action action;
    return bindings_parse(text, &action);
}

input_action *configured_action(const char *name) {
    rkn_array_each (action, &input->configured)
        if (rkn_equal_nocase(action->name, name)) return action;
    return NULL;
}

void bindings_read_config(void) {
    input->configured.count = 0;
    const char *key;
    for (size_t i = 0; (key = rkn_config_key_at("input", i)); i++) {
        const char *name = key + strlen("input.");
        input_action action;
        bool good = bindings_parse(rkn_config_text(key), &action);
        if (good && (size_t)snprintf(action.name, sizeof action.name, "%s", name) >= sizeof action.name)
            good = rkn_fail("an action's name can have at most %zu bytes", sizeof action.name - 1);
        if (!good || !rkn_array_push(&input->configured, action))
            rkn_log_error("%s: %s: %s", rkn_config_place(key), key, rkn_error());
    }
}

// Writing

static void write_item(const device_kind *kind, const uint16_t controls[PUSH_COUNT], rkn_buffer *text) {
    size_t count = controls[RKN_PUSH_UP] || controls[RKN_PUSH_DOWN] ? 4 : controls[RKN_PUSH_LEFT] ? 2 : 1;
    if (count > 1 && kind == &kinds[0]) kind++;
    rkn_buffer_printf(text, "%s%s:", text->size ? ", " : "", kind->name);
    const control_group *group = group_of(controls);
    if (group) rkn_buffer_printf(text, "%s", group->name);
    for (size_t i = 0; i < count && !group; i++) {
        const char *name = control_name(controls[written_pushes[count][i]]);
        rkn_buffer_printf(text, "%s%s", i ? "/" : "", name ? name : "none");
    }
}

void bindings_write(const input_action *action, rkn_buffer *text) {
    for (size_t i = 0; i < action->count;) {
        const device_kind *kind = kinds;
        while (!has_control(kind, action->controls[i])) kind++;
        uint16_t controls[PUSH_COUNT] = {0};
        for (; i < action->count && has_control(kind, action->controls[i]) && !controls[action->pushes[i]];
             i++)
            controls[action->pushes[i]] = action->controls[i];
        write_item(kind, controls, text);
    }
    for (size_t i = 0; i < RKN_COUNT(tunings); i++) {
        uint8_t value = ((const uint8_t *)action)[tunings[i].offset];
        if (value != ((const uint8_t *)&unbound)[tunings[i].offset])
            rkn_buffer_printf(text, "%s%s:%g", text->size ? ", " : "", tunings[i].name,
                              value / tunings[i].unit);
    }
}
