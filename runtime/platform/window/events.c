// The one queue that every device event passes, real or injected, and the state that they add up to.
#include "internal.h"

#include <rekindle/containers.h>
#include <rekindle/os.h>

#include <math.h>

// An analog control is released lower than it is pressed, so that it does not chatter.
enum { PRESS_LEVEL = 128, RELEASE_LEVEL = 102, TAKEN = 0 };

typedef rkn_array(rkn_input_event) event_list;

static struct {
    event_list incoming, current;
    struct {
        uint8_t level;
        bool down;
    } controls[RKN_MAX_PADS][RKN_CONTROL_LIMIT];
    vec2s pointer;
} events;

bool events_start(void) {
    return rkn_array_reserve(&events.incoming, 128) && rkn_array_reserve(&events.current, 128);
}

void events_release(void) {
    rkn_array_free(&events.incoming);
    rkn_array_free(&events.current);
}

void events_publish(void) {
    event_list spent = events.current;
    events.current = events.incoming;
    events.incoming = spent;
    events.incoming.count = 0;
}

static uint32_t held_modifiers(void) {
    uint32_t modifiers = 0;
    for (uint32_t i = 0; i < 8; i++)
        if (events.controls[0][RKN_KEY_LEFT_CTRL + i].down) modifiers |= 1U << (i % 4);
    return modifiers;
}

void events_emit(rkn_input_event event) {
    event_list *list = &events.incoming;
    if (event.type == RKN_INPUT_BLUR) events_release_controls(0, RKN_PAD_SOUTH, 0);
    if (event.type == RKN_INPUT_POINTER) {
        events.pointer = event.pos;
        if (list->count && list->items[list->count - 1].type == RKN_INPUT_POINTER) list->count--;
    }
    event.time = (double)rkn_os_now_ns() / 1e9;
    event.pos = events.pointer;
    event.modifiers = held_modifiers();
    if (!rkn_array_push(list, event)) rkn_log_error("an input event was lost: %s", rkn_error());
    window_apply(&event);
}

void events_set_control(uint32_t control, uint32_t pad, float value) {
    if (control == RKN_NO_CONTROL || control >= RKN_CONTROL_LIMIT) return;
    if (control < RKN_PAD_SOUTH) pad = 0;
    uint8_t level = value >= 1 ? 255 : value > 0 ? (uint8_t)lroundf(value * 255) : 0;
    if (level == events.controls[pad][control].level) return;

    bool was_down = events.controls[pad][control].down;
    bool down = level >= (was_down ? RELEASE_LEVEL : PRESS_LEVEL);
    events.controls[pad][control].level = level;
    events.controls[pad][control].down = down;
    rkn_input_event event = {.type = RKN_INPUT_ANALOG, .control = control, .pad = pad};
    event.value = (float)level / 255;
    if (down != was_down) event.type = down ? RKN_INPUT_PRESS : RKN_INPUT_RELEASE;
    events_emit(event);
}

void events_release_controls(uint32_t first, uint32_t limit, uint32_t pad) {
    for (uint32_t control = first; control < limit; control++) events_set_control(control, pad, 0);
}

bool events_next(size_t *cursor, rkn_input_event *event, size_t size) {
    while (*cursor < events.current.count) {
        const rkn_input_event *next = &events.current.items[(*cursor)++];
        if (next->type == TAKEN) continue;
        RKN_WRITE_OUT(event, size, *next);
        return true;
    }
    return false;
}

void events_take(size_t cursor) {
    if (cursor == 0 || cursor > events.current.count) return;
    rkn_input_event *event = &events.current.items[cursor - 1];
    bool ends_something =
        event->type == RKN_INPUT_RELEASE || (event->type == RKN_INPUT_ANALOG && event->value == 0);
    if (!ends_something && event->type <= RKN_INPUT_WHEEL) event->type = TAKEN;
}

float events_value(rkn_control control, uint32_t pad) {
    if (control < RKN_PAD_SOUTH) pad = 0;
    if ((uint32_t)control >= RKN_CONTROL_LIMIT || pad >= RKN_MAX_PADS) return 0;
    return (float)events.controls[pad][control].level / 255;
}

vec2s events_pointer(void) { return events.pointer; }

void events_inject(const rkn_input_event *event, size_t size) {
    RKN_READ_DESC(rkn_input_event, event, size, .time = 0);
    if (event->pad >= RKN_MAX_PADS || event->control >= RKN_CONTROL_LIMIT || event->type == TAKEN ||
        event->type > RKN_INPUT_CLOSE) {
        rkn_log_error("cannot inject an event of type %u for control %u of pad %u: one is out of range",
                      event->type, event->control, event->pad);
        return;
    }
    bool needs_pad = event->control >= RKN_PAD_SOUTH || event->type == RKN_INPUT_PAD_ADDED;
    if (needs_pad && !pads_name(event->pad)) pads_plug(event->pad, "Gamepad");
    switch (event->type) {
    case RKN_INPUT_PRESS: events_set_control(event->control, event->pad, 1); break;
    case RKN_INPUT_RELEASE: events_set_control(event->control, event->pad, 0); break;
    case RKN_INPUT_ANALOG: events_set_control(event->control, event->pad, event->value); break;
    case RKN_INPUT_PAD_ADDED: break;
    case RKN_INPUT_PAD_REMOVED: pads_plug(event->pad, NULL); break;
    case RKN_INPUT_RESIZE: shape_set_size(event->amount); break;
    default: events_emit(*event);
    }
}
