// How input flows: feed.c turns device events into a journal record and, in the step, back into events;
// state.c queues them for `ui` and `tick`; actions.c reads controls through the bindings.
#pragma once

#include <rekindle/containers.h>
#include <rekindle/device.h>
#include <rekindle/input.h>
#include <rekindle/journal.h>
#include <rekindle/log.h>
#include <rekindle/loop.h>
#include <rekindle/str.h>
#include <rekindle/window.h>
#include <rekindle/world.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "records are copied to and from memory");

// Their layouts are in docs/input.md.
#define EVENTS_RECORD RKN_RECORD_KIND('I', 'N', 'P', 'T')
#define ACTION_RECORD RKN_RECORD_KIND('A', 'C', 'T', 'N')
#define POINTER_RECORD RKN_RECORD_KIND('P', 'N', 'T', 'R')
#define WINDOW_RECORD RKN_RECORD_KIND('W', 'N', 'D', 'W')
#define LABEL_RECORD RKN_RECORD_KIND('K', 'L', 'B', 'L')
#define PAD_NAME_RECORD RKN_RECORD_KIND('P', 'A', 'D', 'N')
#define CLIPBOARD_RECORD RKN_RECORD_KIND('C', 'L', 'I', 'P')
#define PROCESSOR_RECORD RKN_RECORD_KIND('P', 'R', 'O', 'C')

enum { MAX_BINDINGS = 32, MAX_ACTIONS = 256, PUSH_COUNT = 4, FULL_LEVEL = 255 };

// Beside rkn_input_type, for corrections that are no news: the pointer is elsewhere, but was not moved there;
// a control is down, but its press has been heard before, in a world that has since been replaced.
enum { POINTER_PLACED = 128, CONTROL_HELD };

// The world

// `ui` and `tick` run at different rates, so each has a view of its own.
typedef enum { VIEW_UI, VIEW_TICK, VIEW_COUNT } input_view;

typedef struct {
    uint8_t level;
    bool down, was_down;
} input_reading;

// Only controls that are not at rest have one.
typedef struct {
    uint16_t control;
    uint8_t pad;
    input_reading device; // As the journal has it, whoever took it.
    input_reading views[VIEW_COUNT];
} input_control;

typedef struct {
    uint16_t control;
    uint8_t pad, level;
    uint8_t type; // RKN_INPUT_PRESS, RKN_INPUT_RELEASE, RKN_INPUT_ANALOG or CONTROL_HELD.
    uint8_t view; // The next to see it.
} input_change;

typedef struct {
    vec2s coming[VIEW_COUNT], seen[VIEW_COUNT];
} input_sum;

typedef struct {
    uint32_t pads;        // A set of devices.
    uint32_t last_device; // 0: the keyboard.
    uint32_t player_devices[RKN_MAX_PLAYERS];
    uint32_t assigned_players; // A bit for each.
    vec2s pointer;
    input_sum motion, wheel;
    float part_of_notch;
    bool follows_pointer; // From the first time that a step asks.
    bool tick_missed_input;
} input_devices;

typedef struct {
    char name[32];
    uint8_t dead_zone, saturation; // In hundredths.
    uint8_t curve;                 // In tenths.
    uint8_t count;
    uint16_t controls[MAX_BINDINGS];
    uint8_t pushes[MAX_BINDINGS]; // rkn_push
} input_action;

// Outside the world

typedef rkn_array(rkn_input_event) event_list;

typedef struct {
    rkn_block *devices, *controls, *queue, *actions, *window;

    event_list unposted; // Device events that wait for a step.
    struct {
        rkn_array(input_control) controls; // `was_down`: a step has been told of the press.
        uint32_t pads;
        vec2s pointer; // In pixels.
    } outside;         // The devices as they were before those events.
    rkn_buffer record;

    // These follow from the running step's journal alone.
    event_list events;
    rkn_array(bool) taken;
    rkn_buffer text;
    uint32_t ticks_in_step;
    bool close_requested;

    rkn_array(input_action) configured;
    rkn_map warned;
    const char *mapping_files, *configured_icon, *shown_icon; // Interned.
} input_state;

extern input_state *input;

static inline input_devices *world_devices(void) { return input->devices->items; }
static inline input_view current_view(void) {
    return rkn_loop_phase() == RKN_PHASE_TICK ? VIEW_TICK : VIEW_UI;
}

#define each_in_block(type, item, block) \
    for (type *item = (block)->items, *item##_end = item + (block)->count; item != item##_end; item++)

// names.c
typedef struct {
    const char *name, *label;
    uint16_t controls[PUSH_COUNT]; // By rkn_push.
} control_group;

const char *control_name(uint32_t control); // Without its device; NULL if there is no such control.
const char *control_label(rkn_control control);
const control_group *group_at(size_t index);
const control_group *group_of(const uint16_t controls[PUSH_COUNT]);
const char *recorded_text(uint32_t kind, uint64_t question, const char *live);

// bindings.c
bool bindings_parse(const char *text, input_action *action);
bool bindings_check(const char *text);
void bindings_write(const input_action *action, rkn_buffer *text);
bool bindings_add(input_action *action, uint32_t control, uint32_t push);
void bindings_read_config(void);
input_action *configured_action(const char *name);

// feed.c
void feed_start(void);
void feed_collect(void);
void feed_post(void);
void feed_read(void);
void feed_follow_pointer(void);
bool feed_next(size_t *cursor, rkn_input_event *event, size_t size);
void feed_take(size_t cursor);
const char *feed_text(void);

// state.c
input_control *find_control(input_control *controls, size_t count, uint32_t control, uint32_t pad);
input_control *world_control(uint32_t control, uint32_t pad); // Makes it if need be; NULL without memory.
void reading_apply(input_reading *reading, uint32_t type, uint8_t level);
uint8_t level_of(float value);
void state_enqueue(uint32_t control, uint32_t pad, uint32_t type, uint8_t level);
void state_deliver(void);
void state_begin_ui(void);
void state_begin_tick(void);
void state_end_step(void);
input_reading state_read(uint32_t control, uint32_t devices, input_view view);
uint32_t reading_state(input_reading reading);

// actions.c
const input_action *action_named(const char *name);
void actions_post(void);
void actions_read(void);
bool actions_edge_is_second(const input_control *control, input_view view);
void actions_mark_twins(uint32_t control, bool twins[RKN_CONTROL_LIMIT]);
uint32_t action_state(const char *name, uint32_t devices);
float action_axis(const char *name, uint32_t devices);
vec2s action_stick(const char *name, uint32_t devices);
uint32_t player_devices(uint32_t player);
void player_set_devices(uint32_t player, uint32_t devices);

// rebind.c
bool action_bind(const char *name, const char *bindings);
bool action_rebind(const char *name, rkn_push push, rkn_control control);
rkn_control action_control(const char *name, rkn_push push, uint32_t devices);
const char *action_prompt(const char *name);

// window.c
extern const rkn_window_api window_table;
bool window_start(void);
void window_post(void);
void window_read(void);
void window_follow_world(void);
bool window_can(rkn_capability capability);

// module.c
bool first_warning(const char *about);
bool read_named_file(const char *path, rkn_buffer *contents); // In a mount, or native.
