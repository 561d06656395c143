// The UI module: its table and hooks.
#include "internal.h"

#include <rekindle/module.h>

RKN_STATE(ui_state, ui);

static rkn_rect last_rect(void) {
    const ui_item *shown = previous_item(ui->last_id);
    return shown ? shown->rect : rkn_rect_at(0, 0, 0, 0);
}

static bool last_focused(void) { return ui->last_id && ui->last_id == interaction()->focus; }
static bool happened(rkn_ui_news news) { return ui->news & news; }
static bool has_pointer(void) { return ui->has_pointer; }

static const rkn_ui_api table = {
    .set_theme = theme_set,
    .begin_panel = layout_begin_panel,
    .end_panel = layout_end_panel,
    .row = layout_row,
    .space = widget_space,
    .label = widget_label,
    .button = widget_button,
    .toggle = widget_toggle,
    .slider = widget_slider,
    .list = widget_list,
    .field = widget_field,
    .binding = widget_binding,
    .back = widget_back,
    .last_rect = last_rect,
    .last_focused = last_focused,
    .happened = happened,
    .has_pointer = has_pointer,
};

static bool start(void) {
    ui->world = rkn_world_block(.name = "ui", .type = RKN_TYPE(ui_world), .flags = RKN_BLOCK_SINGLE);
    ui->items = rkn_world_block(.name = "ui.items", .type = RKN_TYPE(ui_item),
                                .max_bytes = MAX_ITEMS * sizeof(ui_item));
    ui->text = rkn_world_block(.name = "ui.text", .type = RKN_TYPE(uint8_t), .max_bytes = (size_t)16 << 20);
    return ui->world && ui->items && ui->text;
}

static void release(void) {
    rkn_array_free(&ui->previous);
    rkn_array_free(&ui->orders);
}

RKN_MODULE("ui", .state = &rkn_state, RKN_PROVIDES(RKN_TABLE(RKN_UI_INTERFACE, table)),
           RKN_HOOKS({RKN_PHASE_STEP_BEGIN, -50, listen_to_input}, {RKN_PHASE_UI, -100, layout_begin_step},
                     {RKN_PHASE_UI, 100, layout_end_step}, {RKN_PHASE_DRAW, 500, paint_all}),
           .start = start, .release = release);
