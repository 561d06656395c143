// Changing bindings, and telling the player what they are.
#include "internal.h"

#include <rekindle/config.h>

#include <stdio.h>
#include <string.h>

static bool refused(const char *name) {
    if (first_warning(rkn_error())) rkn_log_error("cannot bind \"%s\": %s", name, rkn_error());
    return false;
}

// The change goes to the config, and from there through the journal like any edit.
bool action_bind(const char *name, const char *bindings) {
    input_action action;
    if (!bindings_parse(bindings ? bindings : "", &action)) return refused(name ? name : "");
    size_t length = name ? strlen(name) : 0;
    if (length == 0 || length >= sizeof action.name || strpbrk(name, " \t\r\n=:;#[]\"")) {
        (void)rkn_fail("an action's name is one word of at most %zu bytes", sizeof action.name - 1);
        return refused(name ? name : "");
    }
    if (rkn_loop_rerunning()) return true;

    // Another rebinding may come before the config has been read again.
    memcpy(action.name, name, length);
    input_action *configured = configured_action(name);
    if (bindings && configured) *configured = action;
    if (bindings && !configured) (void)rkn_array_push(&input->configured, action);

    char key[sizeof "input." + sizeof action.name];
    snprintf(key, sizeof key, "input.%s", name);
    rkn_config_store(key, bindings && !*bindings
                              ? "none"
                              : bindings); // It logs a failure, which the world must not learn of.
    return true;
}

static uint32_t device_class(uint32_t control) {
    return control >= RKN_PAD_SOUTH ? RKN_ANY_PAD : RKN_KEYBOARD | RKN_MOUSE;
}

// Its place among the bindings, or their count.
static size_t first_binding(const input_action *action, uint32_t push, uint32_t devices) {
    size_t at = 0;
    for (; at < action->count; at++) {
        uint32_t control = action->controls[at];
        uint32_t on = control >= RKN_PAD_SOUTH ? RKN_ANY_PAD : rkn_control_device(control, 0);
        if (action->pushes[at] == push && (on & devices)) break;
    }
    return at;
}

bool action_rebind(const char *name, rkn_push push, rkn_control control) {
    if (!name || !control_name(control) || (uint32_t)push >= PUSH_COUNT) {
        (void)rkn_fail("there is no control %d, or no direction %d", (int)control, (int)push);
        return refused(name ? name : "");
    }
    input_action action;
    if (configured_action(name))
        action = *configured_action(name);
    else
        bindings_parse("", &action);

    size_t at = first_binding(&action, push, device_class(control));
    if (at == action.count) {
        if (!bindings_add(&action, control, push))
            refused(name); // A step must not learn what the config holds.
    } else {
        // A control that pushed another way changes places with the old one, so that no way is left out.
        for (size_t i = 0; i < action.count; i++)
            if (action.controls[i] == control) action.controls[i] = action.controls[at];
        action.controls[at] = (uint16_t)control;
    }
    rkn_buffer text = {0};
    bindings_write(&action, &text);
    bool bound = text.failed ? refused(name) : action_bind(name, rkn_buffer_text(&text));
    rkn_buffer_free(&text);
    return bound;
}

rkn_control action_control(const char *name, rkn_push push, uint32_t devices) {
    const input_action *action = action_named(name);
    size_t at = first_binding(action, push, devices);
    return at < action->count ? (rkn_control)action->controls[at] : RKN_NO_CONTROL;
}

static const char *describe(const uint16_t controls[PUSH_COUNT]) {
    static const uint8_t reading_order[] = {RKN_PUSH_UP, RKN_PUSH_LEFT, RKN_PUSH_DOWN, RKN_PUSH_RIGHT};
    const control_group *group = group_of(controls);
    if (group && group->label) return rkn_intern(group->label);

    const char *labels[PUSH_COUNT];
    bool all_letters = true;
    for (size_t i = 0; i < PUSH_COUNT; i++) {
        labels[i] = control_label((rkn_control)controls[reading_order[i]]);
        all_letters &= strlen(labels[i]) == 1;
    }
    char text[PUSH_COUNT * 36] = "";
    for (size_t i = 0, length = 0; i < PUSH_COUNT; i++)
        if (*labels[i])
            length += (size_t)snprintf(text + length, sizeof text - length, "%s%.32s",
                                       length && !all_letters ? "/" : "", labels[i]);
    return rkn_intern(text);
}

const char *action_prompt(const char *name) {
    uint32_t last = world_devices()->last_device & RKN_ANY_PAD ? RKN_ANY_PAD : RKN_KEYBOARD | RKN_MOUSE;
    const uint32_t choices[] = {last, RKN_ANY_DEVICE};
    const char *prompt = "";
    for (size_t i = 0; i < RKN_COUNT(choices) && !*prompt; i++) {
        uint16_t controls[PUSH_COUNT];
        for (uint32_t push = 0; push < PUSH_COUNT; push++)
            controls[push] = (uint16_t)action_control(name, (rkn_push)push, choices[i]);
        prompt = describe(controls);
    }
    return prompt;
}
