// Whose an event is, and what the mouse is doing to a widget.
//
// Events are queued and played one press or release a frame, so that no click is lost in a slow frame.
#include "state.h"

#include <math.h>
#include <string.h>

enum { DRAG_DISTANCE = 4, TOOLTIP_WIDTH = 340 };

static bool is_mouse_button(uint32_t control) {
    return control >= RKN_MOUSE_LEFT && control <= RKN_MOUSE_MIDDLE;
}

static bool is_typing(const rkn_input_event *event) {
    bool is_function_key = event->control >= RKN_KEY_F1 && event->control <= RKN_KEY_F12;
    bool goes_down = event->type == RKN_INPUT_PRESS || event->type == RKN_INPUT_REPEAT;
    return event->type == RKN_INPUT_TEXT ||
           (goes_down && event->control < RKN_MOUSE_LEFT && !is_function_key);
}

static vec2s to_points(vec2s pixel) {
    return rkn_vec2(pixel.x / debug->gui.scale, pixel.y / debug->gui.scale);
}

static bool has_queued(rkn_input_type type) {
    for (size_t i = 0; i < debug->gui.queued; i++)
        if (debug->gui.queue[i].type == type && is_mouse_button(debug->gui.queue[i].control)) return true;
    return false;
}

static bool enqueue(const rkn_input_event *event) {
    if (debug->gui.queued < MAX_EVENTS) debug->gui.queue[debug->gui.queued++] = *event;
    return true;
}

bool gui_offer(const rkn_input_event *event, bool wants_game_clicks) {
    const gui_state *gui = &debug->gui;
    if (gui->region_count == 0) return false;
    bool busy = gui->button || has_queued(RKN_INPUT_PRESS); // The click may yet give a field the keyboard.
    bool covered = gui_covers(to_points(event->pos));
    if (is_typing(event)) return (gui->field.id || busy) && enqueue(event);
    switch (event->type) {
    case RKN_INPUT_POINTER: return enqueue(event) && (covered || busy);
    case RKN_INPUT_WHEEL: return covered && enqueue(event);
    case RKN_INPUT_RELEASE: return is_mouse_button(event->control) && busy && enqueue(event);
    case RKN_INPUT_PRESS:
        if (!is_mouse_button(event->control))
            return covered && event->control < RKN_PAD_SOUTH && event->control > RKN_MOUSE_LEFT;
        return (covered || wants_game_clicks || gui->field.id) && enqueue(event);
    default: return false;
    }
}

// False if the frame should show its effect before the next is played.
static bool play(const rkn_input_event *event) {
    gui_state *gui = &debug->gui;
    gui->pointer = to_points(event->pos);
    if (gui->button)
        gui->dragged |=
            hypotf(gui->pointer.x - gui->pressed_at.x, gui->pointer.y - gui->pressed_at.y) > DRAG_DISTANCE;
    if (is_typing(event)) {
        if (gui->field.id) field_take(event);
        return !gui->field.submitted;
    }
    if (event->type == RKN_INPUT_WHEEL) gui->wheel += event->amount.y;
    if (event->type == RKN_INPUT_RELEASE) gui->released = event->control == gui->button;
    if (event->type == RKN_INPUT_PRESS && !gui->button) {
        gui->pressed = true;
        gui->dragged = false;
        gui->button = event->control;
        gui->modifiers = event->modifiers;
        gui->pressed_at = gui->pointer;
    }
    return !gui->pressed && !gui->released;
}

void gui_begin(float scale, vec2s pixels) {
    gui_state *gui = &debug->gui;
    gui->scale = scale;
    gui->size = rkn_vec2(floorf(pixels.x / scale), floorf(pixels.y / scale));
    gui->clip = rkn_rect_at(0, 0, gui->size.x, gui->size.y);
    if (gui->queued == 0) gui->pointer = to_points(rkn_device_read_window().pointer);
    size_t played = 0;
    while (played < gui->queued && play(&gui->queue[played++])) continue;
    gui->queued -= played;
    memmove(gui->queue, gui->queue + played, gui->queued * sizeof *gui->queue);
    rkn_draw_push_overlay();
    rkn_draw_push_transform(.scale_x = scale, .scale_y = scale);
}

static void paint_tooltip(const char *text) {
    const gui_state *gui = &debug->gui;
    float width = fminf(ceilf(text_width(FONT_SMALL, text)) + 1, TOOLTIP_WIDTH);
    rkn_rect box = {0, 0, width + 16, ceilf(paragraph_height(FONT_SMALL, text, width)) + 12};
    bool below = gui->pointer.y < gui->size.y * 0.7F;
    box.x = roundf(limited(gui->pointer.x - box.w / 2, 4, gui->size.x - box.w - 4));
    box.y = roundf(below ? gui->pointer.y + 22 : gui->pointer.y - box.h - 18);
    paint_round(box, 5, 0x2b2f3bffU);
    paint_outline(box, 5, COLOR_EDGE);
    paint_paragraph(inset(box, 8, 6), FONT_SMALL, COLOR_TEXT, text);
}

void gui_end(void) {
    gui_state *gui = &debug->gui;
    if (gui->tooltip && !gui->button) paint_tooltip(gui->tooltip);
    rkn_draw_pop();
    rkn_draw_pop();
    if (gui->released) gui->active = gui->button = 0;
    if (!gui->field.was_shown) gui->field.id = 0;
    gui->field.was_shown = gui->field.submitted = gui->pressed = gui->released = false;
    gui->wheel = 0;
    gui->tooltip = NULL;
    if (gui->region_count == 0) gui_forget();
}

void gui_forget(void) {
    gui_state *gui = &debug->gui;
    gui->region_count = gui->queued = 0;
    gui->active = gui->field.id = gui->button = 0;
}

gui_id gui_id_of(const char *name) { return rkn_hash(name, strlen(name)) | 1; }

void gui_cover(rkn_rect region) {
    if (debug->gui.region_count < MAX_REGIONS) debug->gui.regions[debug->gui.region_count++] = region;
}

bool gui_covers(vec2s point) {
    for (size_t i = 0; i < debug->gui.region_count; i++)
        if (rkn_rect_contains(debug->gui.regions[i], point)) return true;
    return false;
}

bool gui_hovers(rkn_rect rect) {
    return rkn_rect_contains(rect, debug->gui.pointer) &&
           rkn_rect_contains(debug->gui.clip, debug->gui.pointer);
}

// Where widgets overlap, the first to ask gets the press.
gui_touch gui_touch_of(gui_id id, rkn_rect rect) {
    gui_state *gui = &debug->gui;
    gui_touch touch = {.hovered = gui_hovers(rect) && (!gui->active || gui->active == id)};
    touch.pressed = touch.hovered && gui->pressed && !gui->active;
    if (touch.pressed) gui->active = id;
    touch.held = gui->active == id;
    touch.released = touch.held && gui->released;
    touch.clicked = touch.released && touch.hovered && gui->button == RKN_MOUSE_LEFT;
    return touch;
}

void gui_tooltip(bool shown, const char *text) {
    if (shown && text && *text) debug->gui.tooltip = text;
}
