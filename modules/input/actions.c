// Actions. The bindings that a step goes by are in the world, copied from the config when the game first asks
// about an action and whenever they change. Both pass the journal, so a replay needs no config.
#include "internal.h"

#include <math.h>
#include <string.h>

enum { HEADER_BYTES = 4, BINDING_BYTES = 3, NAME_BYTES = sizeof(((input_action *)0)->name) };

typedef struct {
    uint8_t bytes[HEADER_BYTES + MAX_BINDINGS * BINDING_BYTES + NAME_BYTES];
} action_record;

// Into the world

static rkn_bytes encode(const input_action *action, action_record *record) {
    uint8_t *at = record->bytes;
    *at++ = action->dead_zone;
    *at++ = action->saturation;
    *at++ = action->curve;
    *at++ = action->count;
    for (size_t i = 0; i < action->count; i++, at += BINDING_BYTES) {
        memcpy(at, &action->controls[i], 2);
        at[2] = action->pushes[i];
    }
    for (const char *letter = action->name; *letter; letter++) *at++ = (uint8_t)*letter;
    return (rkn_bytes){record->bytes, (size_t)(at - record->bytes)};
}

static bool decode(rkn_bytes record, input_action *action) {
    const uint8_t *at = record.data;
    if (record.size < HEADER_BYTES || at[3] > MAX_BINDINGS) return false;
    size_t name_at = HEADER_BYTES + (size_t)at[3] * BINDING_BYTES;
    if (record.size < name_at || record.size - name_at >= NAME_BYTES) return false;
    *action = (input_action){.dead_zone = at[0], .saturation = at[1], .curve = at[2], .count = at[3]};
    memcpy(action->name, at + name_at, record.size - name_at);
    at += HEADER_BYTES;
    for (size_t i = 0; i < action->count; i++, at += BINDING_BYTES) {
        memcpy(&action->controls[i], at, 2);
        action->pushes[i] = at[2] % PUSH_COUNT;
    }
    return true;
}

static input_action *world_action(const char *name) {
    each_in_block (input_action, action, input->actions)
        if (strncmp(action->name, name, NAME_BYTES) == 0) return action;
    return NULL;
}

// The config's bindings under the name as the game spells it.
static input_action as_configured(const char *name) {
    char spelling[NAME_BYTES] = "";
    for (size_t i = 0; i < NAME_BYTES - 1 && name[i]; i++) spelling[i] = name[i];
    const input_action *configured = configured_action(spelling);
    input_action action = configured ? *configured : (input_action){.count = 0};
    memcpy(action.name, spelling, NAME_BYTES);
    return action;
}

static void warn_of_unknown(const char *name) {
    if (!first_warning(name)) return;
    rkn_nearest nearest = {.word = name};
    rkn_array_each (action, &input->configured) rkn_nearest_consider(&nearest, action->name);
    if (nearest.best)
        rkn_log_warn("no action \"%s\" is bound under [input]; did you mean \"%s\"?", name, nearest.best);
    else
        rkn_log_warn("no action \"%s\" is bound: add a line such as \"%s = key:x\" under [input]", name,
                     name);
}

const input_action *action_named(const char *name) {
    static const input_action nothing;
    if (!name) return &nothing;
    input_action *action = world_action(name);
    if (action) return action->count <= MAX_BINDINGS ? action : &nothing;

    const input_action *configured = configured_action(name);
    if (!configured) warn_of_unknown(name);
    if (!rkn_loop_in_step()) return configured ? configured : &nothing;
    size_t length = strlen(name), count = input->actions->count;
    if (length >= NAME_BYTES) return &nothing;
    if (count >= MAX_ACTIONS || !rkn_block_resize(input->actions, count + 1)) {
        if (first_warning("too many actions"))
            rkn_log_error("no room for the action \"%s\": a game can have %d", name, MAX_ACTIONS);
        return &nothing;
    }

    action = (input_action *)input->actions->items + count;
    *action = as_configured(name);
    action_record record;
    rkn_bytes answer;
    if (rkn_journal_recall(ACTION_RECORD, rkn_hash(name, length), &answer))
        decode(answer, action);
    else
        rkn_journal_note(ACTION_RECORD, rkn_hash(name, length), encode(action, &record));
    return action;
}

void actions_post(void) {
    each_in_block (input_action, action, input->actions) {
        input_action configured = as_configured(action->name);
        action_record record;
        if (memcmp(action, &configured, sizeof configured) == 0) continue;
        rkn_bytes news = encode(&configured, &record);
        rkn_journal_post(ACTION_RECORD, news.data, news.size);
    }
}

void actions_read(void) {
    rkn_bytes record;
    input_action changed;
    for (size_t at = 0; rkn_journal_next(ACTION_RECORD, &at, &record);) {
        input_action *action = decode(record, &changed) ? world_action(changed.name) : NULL;
        if (action) *action = changed;
    }
}

// Held, pressed and released

enum { ANY_PUSH = PUSH_COUNT };

static input_reading read_action(const input_action *action, uint32_t push, uint32_t devices,
                                 input_view view) {
    input_reading sum = {0};
    for (size_t i = 0; i < action->count; i++) {
        if (push != ANY_PUSH && action->pushes[i] != push) continue;
        input_reading reading = state_read(action->controls[i], devices, view);
        sum.down |= reading.down;
        sum.was_down |= reading.was_down;
    }
    return sum;
}

uint32_t action_state(const char *name, uint32_t devices) {
    return reading_state(read_action(action_named(name), ANY_PUSH, devices, current_view()));
}

// Would pressing or releasing this control undo an edge that another control has just given to an action?
bool actions_edge_is_second(const input_control *control, input_view view) {
    const uint32_t sets[] = {RKN_ANY_DEVICE,
                             rkn_control_device(control->control, control->pad % RKN_MAX_PADS)};
    each_in_block (const input_action, action, input->actions) {
        for (size_t i = 0; i < action->count && action->count <= MAX_BINDINGS; i++) {
            for (size_t set = 0; set < RKN_COUNT(sets) && action->controls[i] == control->control; set++) {
                input_reading reading = read_action(action, action->pushes[i], sets[set], view);
                if (reading.down != reading.was_down && reading.down == control->views[view].down)
                    return true;
            }
        }
    }
    return false;
}

// Marks the controls that do the same as this one in some action.
void actions_mark_twins(uint32_t control, bool twins[RKN_CONTROL_LIMIT]) {
    each_in_block (const input_action, action, input->actions)
        for (size_t i = 0; i < action->count && action->count <= MAX_BINDINGS; i++)
            for (size_t j = 0; j < action->count && action->controls[i] == control; j++)
                if (action->pushes[j] == action->pushes[i])
                    twins[action->controls[j] % RKN_CONTROL_LIMIT] = true;
}

// Axes and sticks

// A fractional power is a blend of the two whole ones around it, which every machine computes alike.
static float respond(const input_action *action, float travel) {
    float begin = (float)action->dead_zone / 100, end = (float)action->saturation / 100;
    if (travel <= begin) return 0;
    if (travel >= end) return 1;
    float linear = (travel - begin) / (end - begin), power = linear;
    for (unsigned tenths = 20; tenths <= action->curve; tenths += 10) power *= linear;
    return power + (power * linear - power) * (float)(action->curve % 10) / 10;
}

static vec2s pull_of(const input_action *action, bool analog, uint32_t devices) {
    float pull[PUSH_COUNT] = {0};
    input_view view = current_view();
    for (size_t i = 0; i < action->count; i++) {
        if ((action->controls[i] >= RKN_PAD_LEFT_STICK_LEFT) != analog) continue;
        float value = (float)state_read(action->controls[i], devices, view).level / FULL_LEVEL;
        float *strongest = &pull[action->pushes[i] % PUSH_COUNT];
        if (value > *strongest) *strongest = value;
    }
    return rkn_vec2(pull[RKN_PUSH_RIGHT] - pull[RKN_PUSH_LEFT], pull[RKN_PUSH_DOWN] - pull[RKN_PUSH_UP]);
}

static float length_of(vec2s v) { return sqrtf(v.x * v.x + v.y * v.y); }
static float clamp_to_one(float value) { return value > 1 ? 1 : value < -1 ? -1 : value; }

// Keys and buttons, plus the stick that is pushed furthest. Each axis is from -1 to 1.
static vec2s read_direction(const char *name, uint32_t devices) {
    const input_action *action = action_named(name);
    vec2s sum = pull_of(action, false, devices), stick = rkn_vec2(0, 0);
    for (uint32_t pad = 0; pad < RKN_MAX_PADS; pad++) {
        if (!(devices & RKN_PAD(pad) & world_devices()->pads)) continue;
        vec2s pull = pull_of(action, true, RKN_PAD(pad));
        if (length_of(pull) > length_of(stick)) stick = pull;
    }
    float travel = length_of(stick), response = respond(action, travel);
    if (response == 0) return sum;
    return rkn_vec2(clamp_to_one(sum.x + stick.x / travel * response),
                    clamp_to_one(sum.y + stick.y / travel * response));
}

float action_axis(const char *name, uint32_t devices) { return read_direction(name, devices).x; }

vec2s action_stick(const char *name, uint32_t devices) {
    vec2s direction = read_direction(name, devices);
    float length = length_of(direction);
    return length > 1 ? rkn_vec2(direction.x / length, direction.y / length) : direction;
}

// Players

static bool is_player(uint32_t player) {
    if (player >= RKN_MAX_PLAYERS && first_warning("no such player"))
        rkn_log_error("there is no player %u: they count from 0 to %d", player, RKN_MAX_PLAYERS - 1);
    return player < RKN_MAX_PLAYERS;
}

void player_set_devices(uint32_t player, uint32_t devices) {
    if (!is_player(player)) return;
    world_devices()->player_devices[player] = devices & RKN_ANY_DEVICE;
    world_devices()->assigned_players |= 1U << player;
}

uint32_t player_devices(uint32_t player) {
    const input_devices *world = world_devices();
    if (!is_player(player)) return 0;
    if (!(world->assigned_players >> player & 1))
        return RKN_PAD(player) | (player ? 0 : RKN_KEYBOARD | RKN_MOUSE);

    uint32_t plugged = RKN_KEYBOARD | RKN_MOUSE | world->pads, spare = plugged, borrowed = 0;
    for (uint32_t other = 0; other < RKN_MAX_PLAYERS; other++) spare &= ~world->player_devices[other];
    for (uint32_t other = 0; other <= player; other++) {
        uint32_t own = world->player_devices[other], pads = spare & RKN_ANY_PAD;
        borrowed = !own || (own & plugged) ? 0 : pads ? pads & -pads : spare & RKN_KEYBOARD ? spare : 0;
        spare &= ~borrowed;
    }
    return world->player_devices[player] | borrowed;
}
