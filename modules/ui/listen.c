// Aims this step's events at the items that are on the screen, and takes those that the UI uses.
#include "internal.h"

#include <math.h>

enum { REPEAT_AFTER_STEPS = 22, REPEAT_EVERY_STEPS = 5 };

// What a control means: an rkn_push, or one of these.
enum { MEANS_NOTHING = -1, MEANS_USE = RKN_PUSH_UP + 1, MEANS_BACK, MEANS_NEXT };

static int meaning_of(uint32_t control) {
    static const uint16_t controls[][4] = {
        [RKN_PUSH_RIGHT] = {RKN_KEY_RIGHT, RKN_KEY_D, RKN_PAD_RIGHT, RKN_PAD_LEFT_STICK_RIGHT},
        [RKN_PUSH_LEFT] = {RKN_KEY_LEFT, RKN_KEY_A, RKN_PAD_LEFT, RKN_PAD_LEFT_STICK_LEFT},
        [RKN_PUSH_DOWN] = {RKN_KEY_DOWN, RKN_KEY_S, RKN_PAD_DOWN, RKN_PAD_LEFT_STICK_DOWN},
        [RKN_PUSH_UP] = {RKN_KEY_UP, RKN_KEY_W, RKN_PAD_UP, RKN_PAD_LEFT_STICK_UP},
        [MEANS_USE] = {RKN_KEY_ENTER, RKN_KEY_NUM_ENTER, RKN_KEY_SPACE, RKN_PAD_SOUTH},
        [MEANS_BACK] = {RKN_KEY_ESCAPE, RKN_PAD_EAST},
        [MEANS_NEXT] = {RKN_KEY_TAB},
    };
    for (size_t i = 0; i < RKN_COUNT(controls) && control; i++)
        for (size_t j = 0; j < RKN_COUNT(controls[i]); j++)
            if (controls[i][j] == control) return (int)i;
    return MEANS_NOTHING;
}

static bool is_push(int means) { return means >= 0 && means < MEANS_USE; }
static bool is_on_pad(uint32_t control) { return control >= RKN_PAD_SOUTH; }

static void give(ui_order order) {
    if (!rkn_array_push(&ui->orders, order)) rkn_log_error("input was lost: %s", rkn_error());
}

void start_editing(const ui_item *field) {
    ui_interaction *now = interaction();
    now->editing = field->id;
    now->caret = now->anchor = UINT32_MAX;
    now->steps_waited = 0;
}

static void use(const ui_item *item) {
    ui_interaction *now = interaction();
    if (item->kind == ITEM_FIELD) {
        start_editing(item);
    } else if (item->kind >= ITEM_KEY_BINDING) {
        now->listening = item->id;
        now->steps_waited = 0;
    } else {
        give((ui_order){item->kind == ITEM_LIST ? ORDER_PICK : ORDER_USE, item->id, .number = now->row});
    }
}

// The pointer

// The widget under the point, or else the panel; only a modal panel's, if there is one.
static ui_item *item_under(vec2s point) {
    const ui_item *modal = top_modal();
    ui_item *found = NULL;
    each_item (item) {
        const ui_item *panel = panel_of(item);
        if ((modal && panel != modal) || (found && found->panel > item->panel)) continue;
        bool solid =
            item == panel ? !item->bare : item->kind >= ITEM_BUTTON && rkn_rect_contains(panel->part, point);
        if (solid && rkn_rect_contains(item->kind == ITEM_PAD_BINDING ? item->part : item->rect, point))
            found = item;
    }
    return found;
}

static int32_t row_under(const ui_item *list, vec2s point) {
    float row = floorf((point.y - list->part.y - 2 * ui->look.line) / look_list_row(&ui->look));
    return (int32_t)(list->scroll + clamp(row, 0, (float)list->rows - 1));
}

static void drag_scroll_bar(ui_item *item, vec2s point) {
    rkn_rect bar = look_scroll_bar(&ui->look, item);
    float shown = item->kind == ITEM_LIST ? (float)item->rows : item->part.h;
    float middle = (point.y - bar.y) / bar.h * (shown + item->max_scroll);
    item->scroll = roundf(clamp(middle - shown / 2, 0, item->max_scroll));
}

static void move_pointer(vec2s point) {
    ui_interaction *now = interaction();
    const ui_item *pressed = item_with_id(now->pressed), *under = item_under(point);
    bool on_widget = under && under->kind >= ITEM_BUTTON && !under->disabled;
    now->hover = on_widget ? under->id : 0;
    if (item_with_id(now->scrolled)) {
        drag_scroll_bar(item_with_id(now->scrolled), point);
    } else if (pressed) {
        if (pressed->kind == ITEM_SLIDER || pressed->kind == ITEM_FIELD)
            give((ui_order){ORDER_POINT, pressed->id, .number = 1, .x = point.x});
    } else if (on_widget && !now->editing && !now->listening) {
        if (can_focus(under)) focus_set(under);
        if (under->kind == ITEM_LIST) now->row = row_under(under, point);
    }
}

static void press_pointer(const rkn_input_event *event) {
    ui_interaction *now = interaction();
    ui_item *under = item_under(event->pos);
    if (!under || under->id != now->editing) now->editing = 0;
    move_pointer(event->pos);
    if (!under || under->disabled) return;
    if (rkn_rect_contains(look_scroll_bar(&ui->look, under), event->pos)) {
        now->scrolled = under->id;
        drag_scroll_bar(under, event->pos);
        return;
    }
    bool on_control = rkn_rect_contains(under->part, event->pos);
    if (under->kind == ITEM_PANEL ||
        (!on_control && (under->kind == ITEM_SLIDER || under->kind == ITEM_LIST)))
        return;
    now->pressed = under->id;
    if (under->kind == ITEM_FIELD && !now->editing) start_editing(under);
    if (under->kind == ITEM_SLIDER || (under->kind == ITEM_FIELD && on_control))
        give((ui_order){ORDER_POINT, under->id, .number = (event->modifiers & RKN_WITH_SHIFT) != 0,
                        .x = event->pos.x});
}

static void release_pointer(vec2s point) {
    ui_interaction *now = interaction();
    const ui_item *under = item_under(point);
    bool clicked = under && under->id == now->pressed;
    now->pressed = now->scrolled = 0;
    if (!clicked || under->kind == ITEM_SLIDER || under->kind == ITEM_FIELD) return;
    if (under->kind == ITEM_LIST) now->row = row_under(under, point);
    if (under->kind == ITEM_CHOICE && rkn_rect_contains(under->part, point) &&
        point.x < under->part.x + under->part.w / 3)
        give((ui_order){ORDER_ADJUST, under->id, .number = -1});
    else
        use(under);
}

static void turn_wheel(const rkn_input_event *event) {
    ui_item *under = item_under(event->pos);
    if (!under) return;
    if (under->kind != ITEM_LIST || under->max_scroll <= 0) under = panel_of(under);
    float amount = event->amount.y * (under->kind == ITEM_LIST ? 1 : ui->look.theme.row_height);
    under->scroll = clamp(under->scroll - copysignf(ceilf(fabsf(amount)), amount), 0, under->max_scroll);
    move_pointer(event->pos);
}

static bool hear_mouse(const rkn_input_event *event) {
    const ui_interaction *now = interaction();
    bool dragging = now->pressed || now->scrolled, ours = dragging || item_under(event->pos);
    if (event->type == RKN_INPUT_POINTER) move_pointer(event->pos);
    if (event->type == RKN_INPUT_WHEEL) turn_wheel(event);
    if (event->control == RKN_MOUSE_LEFT && event->type == RKN_INPUT_PRESS) press_pointer(event);
    if (event->control == RKN_MOUSE_LEFT && event->type == RKN_INPUT_RELEASE) release_pointer(event->pos);
    return event->type == RKN_INPUT_POINTER || event->type == RKN_INPUT_RELEASE ? dragging : ours;
}

// Keys and pads

static const ui_item *panel_for_back(void) {
    const ui_item *focus = item_with_id(interaction()->focus), *last = NULL;
    if (focus && panel_of(focus)->hears_back) return panel_of(focus);
    each_item (item)
        if (item->hears_back && panel_has_keys(item)) last = item;
    return last;
}

static void navigate(int means, uint32_t modifiers) {
    const ui_item *focus = item_with_id(interaction()->focus);
    if (!focus) return;
    bool adjustable = focus->kind == ITEM_SLIDER || focus->kind == ITEM_CHOICE;
    if (means == MEANS_USE)
        use(focus);
    else if (means == MEANS_NEXT)
        focus_step(modifiers & RKN_WITH_SHIFT ? -1 : 1);
    else if (adjustable && (means == RKN_PUSH_LEFT || means == RKN_PUSH_RIGHT))
        give((ui_order){ORDER_ADJUST, focus->id, .number = means == RKN_PUSH_RIGHT ? 1 : -1});
    else
        focus_push((rkn_push)means);
}

static void edit(uint32_t control, uint32_t modifiers) {
    ui_interaction *now = interaction();
    int means = meaning_of(control);
    bool types = control == RKN_KEY_SPACE || control <= RKN_KEY_Z;
    now->steps_waited = 0;
    if (types || means < MEANS_USE) {
        give((ui_order){ORDER_EDIT, now->editing, .number = (int32_t)control, .modifiers = modifiers});
        return;
    }
    now->editing = 0;
    if (means == MEANS_USE) ui->news |= RKN_UI_TEXT_ENTERED | RKN_UI_WIDGET_USED;
    if (means == MEANS_NEXT) navigate(means, modifiers);
}

static void keep_repeating(const rkn_input_event *event) {
    ui_interaction *now = interaction();
    now->repeat_control = is_push(meaning_of(event->control)) ? event->control : 0;
    now->repeat_pad = event->pad;
    now->repeat_steps = 0;
}

static bool hear_while_editing(const rkn_input_event *event) {
    bool repeats = event->type == RKN_INPUT_REPEAT && meaning_of(event->control) != MEANS_USE;
    if (event->type == RKN_INPUT_TEXT)
        give((ui_order){ORDER_TYPE, interaction()->editing, .number = (int32_t)event->codepoint});
    if (event->type == RKN_INPUT_PRESS || repeats) edit(event->control, event->modifiers);
    if (event->type == RKN_INPUT_PRESS && is_on_pad(event->control)) keep_repeating(event);
    return true;
}

static bool hear_control(const rkn_input_event *event) {
    int means = meaning_of(event->control);
    bool pressed = event->type == RKN_INPUT_PRESS;
    // Alt+Enter and Ctrl+S stay the game's.
    if (means == MEANS_NOTHING ||
        (!is_on_pad(event->control) && event->modifiers & ~(uint32_t)RKN_WITH_SHIFT))
        return false;
    if (means == MEANS_BACK) {
        const ui_item *panel = panel_for_back();
        if (panel && pressed) give((ui_order){ORDER_BACK, panel->id, .number = 0});
        return panel != NULL;
    }
    if (!interaction()->focus) return false;
    if (pressed) {
        navigate(means, event->modifiers);
        keep_repeating(event);
    }
    return true;
}

// Escape, or a press on the other kind of device, gives up.
static void hear_while_listening(const rkn_input_event *event) {
    ui_interaction *now = interaction();
    const ui_item *binding = item_with_id(now->listening);
    uint32_t control = event->type == RKN_INPUT_PRESS ? event->control : 0;
    if (event->type == RKN_INPUT_WHEEL && event->amount.y != 0)
        control = event->amount.y > 0 ? RKN_MOUSE_WHEEL_UP : RKN_MOUSE_WHEEL_DOWN;
    if (!control) return;
    now->listening = 0;
    if (binding && control != RKN_KEY_ESCAPE && is_on_pad(control) == (binding->kind == ITEM_PAD_BINDING))
        give((ui_order){ORDER_PICK, binding->id, .number = (int32_t)control});
}

static bool hear(const rkn_input_event *event, bool took_last) {
    ui_interaction *now = interaction();
    bool from_mouse = event->type == RKN_INPUT_POINTER || event->type == RKN_INPUT_WHEEL ||
                      (event->control && rkn_control_device(event->control, 0) == RKN_MOUSE);
    if (event->type == RKN_INPUT_RELEASE && event->control == now->repeat_control &&
        event->pad == now->repeat_pad)
        now->repeat_control = now->repeat_pad = now->repeat_steps = 0;
    if (now->listening) {
        hear_while_listening(event);
        return true;
    }
    if (from_mouse) return hear_mouse(event);
    if (now->editing) return hear_while_editing(event);
    return event->type == RKN_INPUT_TEXT ? took_last : hear_control(event); // Text follows its key.
}

static void pass_time(void) {
    ui_interaction *now = interaction();
    now->steps_waited = now->editing || now->listening ? now->steps_waited + 1 : 0;
    if (now->steps_waited >= LISTEN_STEPS) now->listening = 0;
    if (now->listening || (now->editing && !is_on_pad(now->repeat_control))) now->repeat_control = 0;
    if (!is_push(meaning_of(now->repeat_control)) || ++now->repeat_steps < REPEAT_AFTER_STEPS) return;
    now->repeat_steps -= REPEAT_EVERY_STEPS;
    if (now->editing)
        edit(now->repeat_control, 0);
    else
        navigate(meaning_of(now->repeat_control), 0);
}

static bool anything_listens(void) {
    each_item (item)
        if (item->kind >= ITEM_BUTTON ||
            (item->kind == ITEM_PANEL && (!item->bare || item->modal || item->hears_back)))
            return true;
    return false;
}

void listen_to_input(void) {
    ui->orders.count = ui->news = 0;
    ui->building = ui->reveal_focus = ui->has_pointer = false;
    if (!anything_listens()) return;
    ui->look = theme_look();
    rkn_input_event event;
    bool taken = false;
    for (size_t at = 0; rkn_input_next(&at, &event);) {
        if (event.type > RKN_INPUT_WHEEL) continue;
        taken = hear(&event, taken) || top_modal();
        if (taken) rkn_input_take(at);
    }
    pass_time();
    ui->has_pointer = top_modal() || interaction()->pressed || item_under(rkn_mouse_pos());
}
