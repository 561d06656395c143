// Each widget adds its item, carries out the orders left for it, and notes what there is to show.
#include "internal.h"

#include <math.h>
#include <string.h>

#define CONTROL_SHARE 0.58F // Of a row that also has text.
#define SWITCH_STEPS 5.0F

enum { MAX_LIST_ROWS = 256, MAX_LIST_ITEMS = 1 << 24 };

// A height of 0 is one row.
ui_item *widget_add(item_kind kind, const char *text, float height, bool disabled, bool focus) {
    ui_item *item =
        layout_ready() ? layout_add(kind, text, height > 0 ? height : ui->look.theme.row_height) : NULL;
    if (!item) return NULL;
    item->disabled = disabled;
    item->wants_focus = focus;
    if (disabled)
        each_order (order, item->id) order->id = 0;
    if (kind > ITEM_BUTTON && kind != ITEM_LIST && text && *text) {
        item->part.w = roundf(item->rect.w * CONTROL_SHARE);
        item->part.x += item->rect.w - item->part.w;
    }
    return item;
}

bool widget_result(bool used) {
    if (used) ui->news |= RKN_UI_WIDGET_USED;
    return used;
}

static bool is_given(const void *pointer) {
    if (!pointer) report_mistake("a widget was given NULL for what it edits");
    return pointer != NULL;
}

static void set_detail(ui_item *item, const char *text) {
    item->detail = text_store(text, text ? strlen(text) : 0);
}

void widget_space(float rows) {
    if (layout_ready())
        layout_add(ITEM_SPACE, NULL, roundf(clamp(rows, 0, 1000) * ui->look.theme.row_height));
}

static rkn_color multiplied(rkn_color a, rkn_color b) {
    rkn_color product = 0;
    for (unsigned shift = 0; shift < 32; shift += 8)
        product |= (a >> shift & 255) * (b >> shift & 255) / 255 << shift;
    return product;
}

void widget_label(const rkn_ui_label_desc *desc, size_t size) {
    RKN_READ_DESC(rkn_ui_label_desc, desc, size, RKN_UI_LABEL_DEFAULTS);
    if (!layout_ready()) return;
    const ui_look *look = &ui->look;
    float scale = clamp(desc->scale, 0.1F, 16);
    rkn_text_desc text = look_text(look, desc->text ? desc->text : "", scale);
    text.wrap = layout_width();
    float height = ceilf(rkn_text_measure_with(&text).bounds.h) + 2 * look->theme.gap;
    if (ui->panels[ui->depth - 1].columns > 1) height = fmaxf(height, look->theme.row_height);
    ui_item *item = layout_add(ITEM_LABEL, desc->text, height);
    if (!item) return;
    item->value = scale;
    item->align = (uint8_t)desc->align;
    item->color = multiplied(desc->dim ? look->theme.dim_text : look->theme.text, desc->tint);
}

bool widget_button(const rkn_ui_button_desc *desc, size_t size) {
    RKN_READ_DESC(rkn_ui_button_desc, desc, size, .text = NULL);
    ui_item *item = widget_add(ITEM_BUTTON, desc->text, 0, desc->disabled, desc->focus);
    bool used = false;
    if (item)
        each_order (order, item->id) used = true;
    return widget_result(used);
}

bool widget_toggle(const rkn_ui_toggle_desc *desc, size_t size) {
    RKN_READ_DESC(rkn_ui_toggle_desc, desc, size, .text = NULL);
    ui_item *item = widget_add(ITEM_TOGGLE, desc->text, 0, desc->disabled, desc->focus);
    if (!item || !is_given(desc->value)) return false;
    bool before = *desc->value;
    each_order (order, item->id) *desc->value = !*desc->value;
    float speed = previous_item(item->id) ? 1 / SWITCH_STEPS : 1;
    item->value = clamp(item->value + (*desc->value ? speed : -speed), 0, 1);
    return widget_result(*desc->value != before);
}

// Counts whole steps from `min`, so that errors do not add up and both ends can be reached.
static float snapped(const rkn_ui_slider_desc *desc, float value, float step) {
    if (value >= desc->max) return desc->max;
    if (step > 0) value = desc->min + roundf((value - desc->min) / step) * step;
    return clamp(value, desc->min, desc->max);
}

bool widget_slider(const rkn_ui_slider_desc *desc, size_t size) {
    RKN_READ_DESC(rkn_ui_slider_desc, desc, size, RKN_UI_SLIDER_DEFAULTS);
    float range = desc->max - desc->min, key_step = desc->step > 0 ? desc->step : range / 20;
    ui_item *item = widget_add(ITEM_SLIDER, desc->text, 0, desc->disabled || !(range > 0), desc->focus);
    if (!item || !is_given(desc->value)) return false;
    bool changed = false;
    each_order (order, item->id) {
        float value = *desc->value;
        if (order->kind == ORDER_ADJUST)
            value = snapped(desc, value + key_step * (float)order->number, key_step);
        if (order->kind == ORDER_POINT && previous_item(item->id)) {
            rkn_rect track = look_slider_track(&ui->look, previous_item(item->id));
            value = snapped(desc, desc->min + range * (order->x - track.x) / track.w, desc->step);
        }
        changed |= value != *desc->value;
        *desc->value = value;
    }
    item->value = range > 0 ? clamp((*desc->value - desc->min) / range, 0, 1) : 0;
    double shown = (double)*desc->value;
    if (desc->format)
        set_detail(item, rkn_text_format(desc->format, shown));
    else if (desc->min == 0 && desc->max == 1)
        set_detail(item, rkn_text_format("%.0f%%", shown * 100));
    else
        set_detail(item, rkn_text_format(range >= 100 ? "%.0f" : "%.3g", shown));
    return widget_result(changed);
}

static const char *list_name(const rkn_ui_list_desc *desc, int32_t index) {
    if (index < 0 || (size_t)index >= desc->count || !desc->items) return NULL;
    return *(const char *const *)(const void *)((const char *)desc->items + (size_t)index * desc->stride);
}

static bool choice(const rkn_ui_list_desc *desc, int32_t count) {
    ui_item *item = widget_add(ITEM_CHOICE, desc->text, 0, desc->disabled || count == 0, desc->focus);
    if (!item) return false;
    int before = *desc->selected;
    each_order (order, item->id) {
        bool is_valid = *desc->selected >= 0 && *desc->selected < count;
        *desc->selected =
            is_valid ? (*desc->selected + (order->kind == ORDER_ADJUST ? order->number : 1) + count) % count
                     : 0;
    }
    set_detail(item, list_name(desc, *desc->selected));
    return widget_result(*desc->selected != before);
}

bool widget_list(const rkn_ui_list_desc *desc, size_t size) {
    RKN_READ_DESC(rkn_ui_list_desc, desc, size, RKN_UI_LIST_DEFAULTS);
    if (!layout_ready() || !is_given(desc->selected)) return false;
    int32_t count = desc->count < MAX_LIST_ITEMS ? (int32_t)desc->count : MAX_LIST_ITEMS;
    if (desc->rows <= 1) return choice(desc, count);

    const ui_look *look = &ui->look;
    int32_t rows = (int32_t)clamp(fminf((float)desc->rows, (float)count), 1, MAX_LIST_ROWS);
    float heading = desc->text && *desc->text ? look_list_row(look) : 0;
    float height = heading + (float)rows * look_list_row(look) + 4 * look->line;
    ui_item *item = widget_add(ITEM_LIST, desc->text, height, desc->disabled || count == 0, desc->focus);
    if (!item) return false;
    item->part.y += heading;
    item->part.h -= heading;
    item->rows = rows;
    item->max_scroll = fmaxf(0, (float)(count - rows));

    bool picked = false;
    each_order (order, item->id) {
        if (order->number < 0 || order->number >= count) continue;
        *desc->selected = order->number;
        picked = true;
    }
    item->selected = *desc->selected >= 0 && *desc->selected < count ? *desc->selected : -1;
    const ui_item *before = previous_item(item->id);
    if (!before || before->selected != item->selected) list_show_row(item, item->selected);
    item->scroll = clamp(item->scroll, 0, item->max_scroll);
    if (interaction()->focus == item->id && interaction()->row >= count) interaction()->row = count - 1;

    item->detail = (uint32_t)ui->text->count;
    for (int32_t row = 0; row < rows; row++) {
        const char *name = list_name(desc, (int32_t)item->scroll + row);
        text_store(name, name ? strlen(name) : 0);
    }
    return widget_result(picked);
}

static bool bind_cell(ui_item *cell, const rkn_ui_binding_desc *desc, uint32_t devices) {
    bool changed = false;
    cell->selected = (int32_t)rkn_action_control(desc->action, (rkn_push)desc->push, devices);
    each_order (order, cell->id) {
        changed = !desc->disabled &&
                  rkn_action_rebind(desc->action, (rkn_push)desc->push, (rkn_control)order->number);
        if (changed) cell->selected = order->number;
    }
    return changed;
}

bool widget_binding(const rkn_ui_binding_desc *desc, size_t size) {
    RKN_READ_DESC(rkn_ui_binding_desc, desc, size, .text = NULL);
    ui_item *key = widget_add(ITEM_KEY_BINDING, desc->text, 0, desc->disabled, desc->focus);
    ui_item *pad = key && is_given(desc->action) ? layout_add_beside(ITEM_PAD_BINDING, key) : NULL;
    if (!pad) return false;
    float gap = ui->look.theme.gap;
    pad->disabled = desc->disabled;
    pad->part = key->part;
    key->part.w = floorf((key->part.w - gap) / 2);
    pad->part.x += key->part.w + gap;
    pad->part.w -= key->part.w + gap;
    bool changed = bind_cell(key, desc, RKN_KEYBOARD | RKN_MOUSE);
    return widget_result(bind_cell(pad, desc, RKN_ANY_PAD) || changed);
}

bool widget_back(void) {
    // After rkn_ui_end_panel() it is still about that panel.
    bool after_panel = ui->building && ui->depth == 0 && ui->items->count > 0;
    if (!after_panel && !layout_ready()) return false;
    ui_item *panel = item_at(ui->panels[after_panel ? 0 : ui->depth - 1].item);
    panel->hears_back = true;
    each_order (order, panel->id) return true;
    return false;
}
