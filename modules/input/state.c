// The controls as `ui` and `tick` see them. Changes wait in a queue, and each view takes from it at most one
// press or release of a control at a time: so a tap lasts a whole tick, and two taps are never merged.
#include "internal.h"

#include <rekindle/time.h>

enum { MAX_QUEUED = 512, MAX_NOTCHES = 16 };

uint8_t level_of(float value) { return (uint8_t)(value * FULL_LEVEL + 0.5F); }

void reading_apply(input_reading *reading, uint32_t type, uint8_t level) {
    reading->level = level;
    if (type != RKN_INPUT_ANALOG) reading->down = type != RKN_INPUT_RELEASE;
    if (type == CONTROL_HELD) reading->was_down = true;
}

uint32_t reading_state(input_reading reading) {
    if (reading.down) return RKN_STATE_HELD | (reading.was_down ? 0 : RKN_STATE_PRESSED);
    return reading.was_down ? RKN_STATE_RELEASED : 0;
}

input_control *find_control(input_control *controls, size_t count, uint32_t control, uint32_t pad) {
    for (size_t i = 0; i < count; i++)
        if (controls[i].control == control && controls[i].pad == pad) return &controls[i];
    return NULL;
}

input_control *world_control(uint32_t control, uint32_t pad) {
    rkn_block *block = input->controls;
    input_control *found = find_control(block->items, block->count, control, pad);
    if (found || !rkn_block_resize(block, block->count + 1)) return found;
    found = (input_control *)block->items + block->count - 1;
    found->control = (uint16_t)control;
    found->pad = (uint8_t)pad;
    return found;
}

input_reading state_read(uint32_t control, uint32_t devices, input_view view) {
    input_reading sum = {0};
    each_in_block (const input_control, each, input->controls) {
        if (each->control != control || !(rkn_control_device(control, each->pad % RKN_MAX_PADS) & devices))
            continue;
        const input_reading *reading = &each->views[view];
        if (reading->level > sum.level) sum.level = reading->level;
        sum.down |= reading->down;
        sum.was_down |= reading->was_down;
    }
    return sum;
}

// Into the queue

// A full queue still takes releases, and whatever brings a stick to rest.
void state_enqueue(uint32_t control, uint32_t pad, uint32_t type, uint8_t level) {
    rkn_block *queue = input->queue;
    bool ends = type == RKN_INPUT_RELEASE || level == 0;
    if ((queue->count >= MAX_QUEUED && !ends) || !rkn_block_resize(queue, queue->count + 1)) return;
    ((input_change *)queue->items)[queue->count - 1] =
        (input_change){(uint16_t)control, (uint8_t)pad, level, (uint8_t)type, VIEW_UI};
}

static void add_to_sum(input_sum *sum, vec2s amount) {
    for (size_t view = 0; view < VIEW_COUNT; view++)
        sum->coming[view] = rkn_vec2(sum->coming[view].x + amount.x, sum->coming[view].y + amount.y);
}

static void turn_wheel(vec2s amount) {
    input_devices *world = world_devices();
    add_to_sum(&world->wheel, amount);
    float turned = world->part_of_notch + amount.y;
    int notches = turned > MAX_NOTCHES ? MAX_NOTCHES : turned < -MAX_NOTCHES ? -MAX_NOTCHES : (int)turned;
    world->part_of_notch = notches == MAX_NOTCHES || notches == -MAX_NOTCHES ? 0 : turned - (float)notches;
    for (int i = 0; i < (notches < 0 ? -notches : notches); i++) {
        uint32_t control = notches > 0 ? RKN_MOUSE_WHEEL_UP : RKN_MOUSE_WHEEL_DOWN;
        state_enqueue(control, 0, RKN_INPUT_PRESS, FULL_LEVEL);
        state_enqueue(control, 0, RKN_INPUT_RELEASE, 0);
    }
}

// After the UI has taken its share of the step's events.
void state_deliver(void) {
    for (size_t i = 0; i < input->events.count; i++) {
        const rkn_input_event *event = &input->events.items[i];
        bool taken = input->taken.items[i];
        if (event->control && event->type != RKN_INPUT_REPEAT)
            state_enqueue(event->control, event->pad, taken ? RKN_INPUT_RELEASE : event->type,
                          taken ? 0 : level_of(event->value));
        if (taken) continue;
        if (event->type == RKN_INPUT_POINTER) add_to_sum(&world_devices()->motion, event->amount);
        if (event->type == RKN_INPUT_WHEEL) turn_wheel(event->amount);
        char typed[5];
        if (event->type == RKN_INPUT_TEXT)
            rkn_buffer_append(&input->text, typed, rkn_utf8_encode(event->codepoint, typed));
    }
}

// Out of the queue

static void advance_sums(input_view view) {
    input_sum *sums[] = {&world_devices()->motion, &world_devices()->wheel};
    for (size_t i = 0; i < RKN_COUNT(sums); i++) {
        sums[i]->seen[view] = sums[i]->coming[view];
        sums[i]->coming[view] = rkn_vec2(0, 0);
    }
}

// A change overtakes those that wait, unless they are of its control, or are edges of the same action.
static bool must_wait(const input_change *change, const input_change *earlier, size_t earlier_count,
                      const input_control *control) {
    input_reading now = control->views[change->view], next = now;
    reading_apply(&next, change->type, change->level);
    bool is_edge = next.down != now.down, twins[RKN_CONTROL_LIMIT] = {false};
    if (is_edge) actions_mark_twins(change->control, twins);
    for (const input_change *other = earlier; other != earlier + earlier_count; other++) {
        bool same_control = other->control == change->control && other->pad == change->pad;
        if (other->view == change->view && (same_control || twins[other->control % RKN_CONTROL_LIMIT]))
            return true;
    }
    return is_edge && (now.down != now.was_down || actions_edge_is_second(control, change->view));
}

static void advance(input_view view) {
    each_in_block (input_control, each, input->controls) each->views[view].was_down = each->views[view].down;
    input_change *changes = input->queue->items;
    size_t kept = 0;
    for (size_t i = 0; i < input->queue->count; i++) {
        input_change change = changes[i];
        input_control *control = change.view == view ? world_control(change.control, change.pad) : NULL;
        if (control && !must_wait(&change, changes, kept, control)) {
            reading_apply(&control->views[view], change.type, change.level);
            change.view++;
        }
        if (change.view < VIEW_COUNT) changes[kept++] = change;
    }
    if (kept != input->queue->count) rkn_block_resize(input->queue, kept);
    advance_sums(view);
}

static void forget_what_tick_has_not_seen(void) {
    input_change *changes = input->queue->items;
    size_t kept = 0;
    for (size_t i = 0; i < input->queue->count; i++)
        if (changes[i].view == VIEW_UI) changes[kept++] = changes[i];
    rkn_block_resize(input->queue, kept);
    world_devices()->motion.coming[VIEW_TICK] = world_devices()->wheel.coming[VIEW_TICK] = rkn_vec2(0, 0);
}

// After a pause, `tick` learns what is held and what was let go, but of no press.
static void catch_up(void) {
    forget_what_tick_has_not_seen();
    advance_sums(VIEW_TICK);
    each_in_block (input_control, each, input->controls) {
        bool was_down = each->views[VIEW_TICK].down || each->views[VIEW_UI].down;
        each->views[VIEW_TICK] = each->views[VIEW_UI];
        each->views[VIEW_TICK].was_down = was_down;
    }
    world_devices()->tick_missed_input = false;
}

void state_begin_ui(void) { advance(VIEW_UI); }

void state_begin_tick(void) {
    input->ticks_in_step++;
    if (world_devices()->tick_missed_input)
        catch_up();
    else
        advance(VIEW_TICK);
}

static bool at_rest(input_reading reading) { return !reading.level && !reading.down && !reading.was_down; }

void state_end_step(void) {
    if (input->ticks_in_step == 0 && (rkn_time_paused() || rkn_time_scale() == 0)) {
        forget_what_tick_has_not_seen();
        world_devices()->tick_missed_input = true;
    }
    input_control *controls = input->controls->items;
    size_t kept = 0;
    each_in_block (const input_control, each, input->controls)
        if (!at_rest(each->device) || !at_rest(each->views[VIEW_UI]) || !at_rest(each->views[VIEW_TICK]))
            controls[kept++] = *each;
    if (kept != input->controls->count) rkn_block_resize(input->controls, kept);
    input->events.count = input->taken.count = 0;
    input->close_requested = false;
    rkn_buffer_truncate(&input->text, 0);
}
