// From the devices to the journal, and from the journal to the step's events.
//
// Before each live step the world's idea of the devices is compared with the devices, and the difference is
// posted ahead of the new events. So no key sticks after a rewind, a rollback or a load.
#include "internal.h"

#include <rekindle/os.h>
#include <rekindle/time.h>

#include <math.h>
#include <string.h>

enum { HEADER_BYTES = 2, MAX_UNPOSTED = 4096, MAX_AGE_MS = 255 };

typedef union {
    struct {
        uint16_t control;
        uint8_t pad, level;
    };
    uint32_t number;
    float pair[2];
} payload;

static size_t payload_size(uint32_t type) {
    switch (type) {
    case RKN_INPUT_FOCUS:
    case RKN_INPUT_BLUR:
    case RKN_INPUT_CLOSE: return 0;
    case RKN_INPUT_POINTER:
    case RKN_INPUT_WHEEL:
    case RKN_INPUT_RESIZE:
    case POINTER_PLACED: return 8;
    default: return 4;
    }
}

static bool changes_control(uint32_t type) {
    return type == RKN_INPUT_PRESS || type == RKN_INPUT_RELEASE || type == RKN_INPUT_ANALOG ||
           type == CONTROL_HELD;
}

static uint32_t with_pad(uint32_t pads, uint32_t pad, bool plugged) {
    return plugged ? pads | RKN_PAD(pad) : pads & ~RKN_PAD(pad);
}

// The outside

// False if the event changes nothing, as when a tool took the press of this release.
static bool settle(const rkn_input_event *event) {
    __typeof__(input->outside) *outside = &input->outside;
    if (event->type == RKN_INPUT_POINTER) outside->pointer = event->pos;
    if (event->type == RKN_INPUT_PAD_ADDED || event->type == RKN_INPUT_PAD_REMOVED)
        outside->pads = with_pad(outside->pads, event->pad, event->type == RKN_INPUT_PAD_ADDED);
    if (!event->control) return true;

    input_control *control =
        find_control(outside->controls.items, outside->controls.count, event->control, event->pad);
    if (event->type == RKN_INPUT_REPEAT) return control != NULL;
    if (!control) {
        input_control moved = {.control = (uint16_t)event->control, .pad = (uint8_t)event->pad};
        if (event->value == 0 || !rkn_array_push(&outside->controls, moved)) return false;
        control = &outside->controls.items[outside->controls.count - 1];
    }
    reading_apply(&control->device, event->type, level_of(event->value));
    control->device.was_down &= control->device.down;
    if (event->value == 0) *control = outside->controls.items[--outside->controls.count];
    return true;
}

static void drop_unposted(void) {
    rkn_array_each (event, &input->unposted) settle(event);
    input->unposted.count = 0;
}

void feed_start(void) {
    input->outside.pointer = rkn_device_read_window().pointer;
    for (uint32_t pad = 0; pad < RKN_MAX_PADS; pad++)
        input->outside.pads = with_pad(input->outside.pads, pad, rkn_device_pad_name(pad) != NULL);
}

// Taps made while the loop is held are not saved up for when it goes on.
void feed_collect(void) {
    if (rkn_loop_held(NULL) || input->unposted.count > MAX_UNPOSTED) drop_unposted();
    rkn_input_event event;
    for (size_t at = 0; rkn_device_next(&at, &event);) {
        if (rkn_array_push(&input->unposted, event)) continue;
        drop_unposted();
        settle(&event);
    }
}

// Posting

static void write_entry(uint32_t type, uint8_t age_ms, payload data) {
    uint8_t header[HEADER_BYTES] = {(uint8_t)type, age_ms};
    rkn_buffer_append(&input->record, header, sizeof header);
    rkn_buffer_append(&input->record, &data, payload_size(type));
}

static payload pair_of(vec2s v) { return (payload){.pair = {v.x, v.y}}; }

static void write_correction(const input_control *control, input_reading known, input_reading real) {
    if (known.level == real.level && known.down == real.down) return;
    uint32_t type = known.down == real.down ? RKN_INPUT_ANALOG
                    : real.down             ? RKN_INPUT_PRESS
                                            : RKN_INPUT_RELEASE;
    if (type == RKN_INPUT_PRESS && real.was_down)
        type = CONTROL_HELD; // Or a key that loads a save would do so again and again.
    write_entry(type, 0, (payload){.control = control->control, .pad = control->pad, .level = real.level});
}

static void write_corrections(void) {
    const input_devices *world = world_devices();
    const input_reading rest = {0};
    __typeof__(input->outside) *outside = &input->outside;
    each_in_block (const input_control, known, input->controls) {
        const input_control *real =
            find_control(outside->controls.items, outside->controls.count, known->control, known->pad);
        write_correction(known, known->device, real ? real->device : rest);
    }
    for (uint32_t pad = 0; pad < RKN_MAX_PADS; pad++)
        if ((world->pads ^ outside->pads) & RKN_PAD(pad))
            write_entry(outside->pads & RKN_PAD(pad) ? RKN_INPUT_PAD_ADDED : RKN_INPUT_PAD_REMOVED, 0,
                        (payload){.number = pad});
    rkn_array_each (real, &outside->controls)
        if (!find_control(input->controls->items, input->controls->count, real->control, real->pad))
            write_correction(real, rest, real->device);
    vec2s pointer = rkn_device_to_picture(outside->pointer);
    if (world->follows_pointer && (pointer.x != world->pointer.x || pointer.y != world->pointer.y))
        write_entry(POINTER_PLACED, 0, pair_of(pointer));
}

static void write_event(const rkn_input_event *event, double now) {
    // Flat out, a run must not depend on the clock.
    double age = rkn_loop_flat_out() ? 0 : (now - event->time) * 1000;
    payload data = pair_of(event->amount);
    if (event->control) {
        data = (payload){
            .control = (uint16_t)event->control, .pad = (uint8_t)event->pad, .level = level_of(event->value)};
    } else if (event->type == RKN_INPUT_POINTER) {
        if (!world_devices()->follows_pointer) return;
        data = pair_of(rkn_device_to_picture(event->pos));
    } else if (payload_size(event->type) == sizeof data.number) {
        data.number = event->type == RKN_INPUT_TEXT ? event->codepoint : event->pad;
    }
    write_entry(event->type, age > MAX_AGE_MS ? MAX_AGE_MS : age > 0 ? (uint8_t)age : 0, data);
}

void feed_post(void) {
    if (rkn_journal_replaying()) {
        drop_unposted();
        return;
    }
    rkn_buffer_truncate(&input->record, 0);
    write_corrections();
    double now = (double)rkn_os_now_ns() / 1e9;
    rkn_array_each (event, &input->unposted)
        if (settle(event)) write_event(event, now);
    input->unposted.count = 0;
    rkn_array_each (real, &input->outside.controls) real->device.was_down = real->device.down;
    if (input->record.size && !input->record.failed)
        rkn_journal_post(EVENTS_RECORD, input->record.data, input->record.size);
}

// Reading. A record may come from a damaged file: an entry that makes no sense is skipped.

static bool read_control(rkn_input_event *event, payload data) {
    if (!control_name(data.control) || data.pad >= (data.control >= RKN_PAD_SOUTH ? RKN_MAX_PADS : 1))
        return false;
    event->control = data.control;
    event->pad = data.pad;
    event->value = (float)data.level / FULL_LEVEL;
    if (event->type == RKN_INPUT_REPEAT) return true;

    input_control *control = world_control(data.control, data.pad);
    if (!control) return false;
    reading_apply(&control->device, event->type, data.level);
    control->device.was_down = false;
    if (event->type == CONTROL_HELD) state_enqueue(data.control, data.pad, CONTROL_HELD, data.level);
    uint32_t device = rkn_control_device(data.control, data.pad);
    if (event->type == RKN_INPUT_PRESS) world_devices()->last_device = device & ~RKN_KEYBOARD;
    return event->type != CONTROL_HELD;
}

static bool read_pair(rkn_input_event *event, payload data) {
    input_devices *world = world_devices();
    if (!(fabsf(data.pair[0]) < 1e9F && fabsf(data.pair[1]) < 1e9F)) return false;
    event->amount = rkn_vec2(data.pair[0], data.pair[1]);
    if (event->type != RKN_INPUT_POINTER && event->type != POINTER_PLACED) return true;
    if (!world->follows_pointer) return false;
    event->amount = rkn_vec2(data.pair[0] - world->pointer.x, data.pair[1] - world->pointer.y);
    world->pointer = rkn_vec2(data.pair[0], data.pair[1]);
    return event->type == RKN_INPUT_POINTER;
}

static bool read_entry(rkn_input_event *event, payload data) {
    input_devices *world = world_devices();
    if (changes_control(event->type) || event->type == RKN_INPUT_REPEAT) return read_control(event, data);
    if (payload_size(event->type) == sizeof data.pair) return read_pair(event, data);
    if (event->type == RKN_INPUT_TEXT) {
        event->codepoint = data.number;
        return data.number >= ' ' && data.number <= 0x10ffff && (data.number & ~0x7ffU) != 0xd800;
    }
    if (event->type == RKN_INPUT_PAD_ADDED || event->type == RKN_INPUT_PAD_REMOVED) {
        if (data.number >= RKN_MAX_PADS) return false;
        event->pad = data.number;
        world->pads = with_pad(world->pads, event->pad, event->type == RKN_INPUT_PAD_ADDED);
        if (!(world->last_device & (world->pads | RKN_MOUSE))) world->last_device = 0;
        return true;
    }
    input->close_requested |= event->type == RKN_INPUT_CLOSE;
    return payload_size(event->type) == 0;
}

static uint32_t held_modifiers(void) {
    uint32_t modifiers = 0;
    each_in_block (const input_control, each, input->controls)
        if (each->device.down && each->control >= RKN_KEY_LEFT_CTRL && each->control <= RKN_KEY_RIGHT_SUPER)
            modifiers |= 1U << (each->control - RKN_KEY_LEFT_CTRL) % 4;
    return modifiers;
}

static void read_record(rkn_bytes record) {
    const uint8_t *at = record.data, *end = at + record.size;
    while (end - at >= HEADER_BYTES && (size_t)(end - at) >= HEADER_BYTES + payload_size(at[0])) {
        rkn_input_event event = {.time = -at[1] / 1000.0, .type = at[0]};
        payload data = {.pair = {0, 0}};
        memcpy(&data, at + HEADER_BYTES, payload_size(event.type));
        at += HEADER_BYTES + payload_size(event.type);
        if (!read_entry(&event, data)) continue;
        event.pos = world_devices()->pointer;
        event.modifiers = held_modifiers();
        if (rkn_array_reserve(&input->taken, input->events.count + 1) &&
            rkn_array_push(&input->events, event))
            input->taken.items[input->taken.count++] = false;
    }
}

void feed_read(void) {
    input->events.count = input->taken.count = input->ticks_in_step = 0;
    input->close_requested = false;
    rkn_buffer_truncate(&input->text, 0);
    rkn_bytes record;
    for (size_t at = 0; rkn_journal_next(EVENTS_RECORD, &at, &record);)
        if (record.size) read_record(record);
}

// The pointer stays out of the world, and out of recordings, until a step asks where it is.
void feed_follow_pointer(void) {
    input_devices *world = world_devices();
    if (world->follows_pointer || !rkn_loop_in_step()) return;
    vec2s pointer = rkn_device_to_picture(input->outside.pointer);
    rkn_bytes answer;
    if (!rkn_journal_recall(POINTER_RECORD, 0, &answer))
        rkn_journal_note(POINTER_RECORD, 0, (rkn_bytes){&pointer, sizeof pointer});
    else if (answer.size == sizeof pointer)
        memcpy(&pointer, answer.data, sizeof pointer);
    world->follows_pointer = true;
    world->pointer = pointer;
    rkn_array_each (event, &input->events) event->pos = pointer;
}

// For the game

static bool events_are_new(void) { return rkn_loop_in_step() && input->ticks_in_step <= 1; }

bool feed_next(size_t *cursor, rkn_input_event *event, size_t size) {
    feed_follow_pointer();
    while (events_are_new() && *cursor < input->events.count) {
        size_t index = (*cursor)++;
        if (input->taken.items[index]) continue;
        rkn_input_event next = input->events.items[index];
        next.time += rkn_time_real();
        RKN_WRITE_OUT(event, size, next);
        return true;
    }
    return false;
}

void feed_take(size_t cursor) {
    if (cursor > 0 && cursor <= input->taken.count) input->taken.items[cursor - 1] = true;
}

const char *feed_text(void) { return events_are_new() ? rkn_buffer_text(&input->text) : ""; }
