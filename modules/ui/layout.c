// Panels and rows. Items are placed from their panel's corner, and moved when its height is known.
#include "internal.h"

#include <rekindle/str.h>

#include <math.h>
#include <string.h>

#define ENTRANCE_STEPS 6.0F

void report_mistake(const char *mistake) {
    if (mistake != ui->last_mistake) rkn_log_error("%s", mistake);
    ui->last_mistake = mistake;
}

// Items and their text

uint32_t text_store(const char *text, size_t length) {
    size_t offset = ui->text->count;
    if (!rkn_block_resize(ui->text, offset + length + 1)) {
        report_mistake(rkn_intern(rkn_error()));
        return UINT32_MAX;
    }
    if (length) memcpy((char *)ui->text->items + offset, text, length);
    return (uint32_t)offset;
}

const char *text_at(uint32_t offset) {
    const char *all = ui->text->items;
    return offset < ui->text->count && all[ui->text->count - 1] == 0 ? all + offset : "";
}

ui_item *item_with_id(uint32_t id) {
    each_item (item)
        if (item->id == id) return item;
    return NULL;
}

const ui_item *previous_item(uint32_t id) {
    size_t likely = ui->items->count - 1; // As a rule nothing has changed.
    if (likely < ui->previous.count && ui->previous.items[likely].id == id)
        return &ui->previous.items[likely];
    rkn_array_each (item, &ui->previous)
        if (item->id == id) return item;
    return NULL;
}

static uint32_t make_id(uint32_t parent, item_kind kind, uint32_t number) {
    const uint32_t parts[] = {parent, kind, number};
    return (uint32_t)rkn_hash(parts, sizeof parts) | 1;
}

static ui_item *new_item(item_kind kind, uint32_t id, const char *text) {
    size_t index = ui->items->count;
    if (index >= MAX_ITEMS || !rkn_block_resize(ui->items, index + 1)) {
        report_mistake(index < MAX_ITEMS
                           ? rkn_intern(rkn_error())
                           : "there is no room for more widgets in one step; put long runs in a list");
        return NULL;
    }
    ui_item *item = item_at(index);
    item->kind = kind;
    item->id = id;
    item->text = text_store(text, text ? strlen(text) : 0);
    item->detail = UINT32_MAX;
    const ui_item *before = previous_item(id);
    if (before) {
        item->value = before->value;
        item->scroll = before->scroll;
    }
    return item;
}

// Panels

static open_panel *current_panel(void) { return &ui->panels[ui->depth - 1]; }

static bool building(void) {
    if (ui->building && rkn_loop_phase() == RKN_PHASE_UI) return true;
    report_mistake("panels and widgets belong in the game's `ui` callback, and do nothing elsewhere");
    return false;
}

static float title_height(const ui_item *panel) {
    const rkn_ui_theme *theme = &ui->look.theme;
    return *text_at(panel->text) ? theme->row_height + theme->gap : 0;
}

static uint32_t panel_id(const rkn_ui_panel_desc *desc) {
    const char *name = desc->id ? desc->id : desc->title ? desc->title : "";
    uint32_t id = make_id((uint32_t)rkn_hash(name, strlen(name)), ITEM_PANEL, 0);
    while (item_with_id(id)) id = make_id(id, ITEM_PANEL, 1);
    return id;
}

void layout_begin_panel(const rkn_ui_panel_desc *desc, size_t size) {
    RKN_READ_DESC(rkn_ui_panel_desc, desc, size, RKN_UI_PANEL_DEFAULTS);
    if (!building()) return;
    if (ui->depth == 1 && current_panel()->implied) layout_end_panel();
    if (ui->depth == MAX_NESTING) report_mistake("too many panels are open: is rkn_ui_end_panel() missing?");
    if (ui->items->count == 0) ui->look = theme_look();
    ui_item *panel = ui->depth < MAX_NESTING ? new_item(ITEM_PANEL, panel_id(desc), desc->title) : NULL;
    if (!panel) {
        ui->refused_panels++;
        return;
    }
    const ui_look *look = &ui->look;
    float width = desc->width >= 0 ? desc->width : look->theme.text_size * (desc->modal ? 19.0F : 22.0F);
    float padding = desc->bare ? 0 : look->theme.padding;
    panel->panel = (uint32_t)ui->items->count - 1;
    panel->modal = desc->modal;
    panel->mouse_only = desc->mouse_only && !desc->modal;
    panel->bare = desc->bare;
    bool turns_page =
        !desc->modal && ui->previous.count > 0 && !previous_item(panel->id); // Fading would flicker.
    panel->value = turns_page ? 1 : fminf(1, panel->value + 1 / ENTRANCE_STEPS);
    panel->rect.w = roundf(fminf(width, look->screen.x - 2 * look->theme.gap));
    panel->part =
        rkn_rect_at(padding, padding + title_height(panel), fmaxf(1, panel->rect.w - 2 * padding), 0);
    ui->panels[ui->depth++] = (open_panel){.desc = *desc, .item = panel->panel};
}

static void end_row(open_panel *open) {
    if (open->column > 0) open->y += open->row_height + ui->look.theme.gap;
    open->column = open->columns = 0;
    open->row_height = 0;
}

static void scroll_panel(ui_item *panel, float content_height) {
    panel->max_scroll = content_height - panel->part.h;
    const ui_item *focus = ui->reveal_focus ? item_with_id(interaction()->focus) : NULL;
    if (focus && focus->panel == panel->panel) {
        // A little of the neighbours shows too, so that one sees that there is more.
        float room = fmaxf(0, fminf(ui->look.theme.row_height, (panel->part.h - focus->rect.h) / 2));
        panel->scroll =
            clamp(panel->scroll, focus->rect.y + focus->rect.h + room - panel->part.h, focus->rect.y - room);
    }
    panel->scroll = roundf(clamp(panel->scroll, 0, panel->max_scroll));
}

static void move_item(ui_item *item, float x, float y) {
    item->rect.x += x;
    item->rect.y += y;
    item->part.x += x;
    item->part.y += y;
}

void layout_end_panel(void) {
    if (!building()) return;
    if (ui->refused_panels || ui->depth == 0) {
        if (ui->refused_panels)
            ui->refused_panels--;
        else
            report_mistake("rkn_ui_end_panel() has no rkn_ui_begin_panel() before it");
        return;
    }
    const ui_look *look = &ui->look;
    open_panel *open = &ui->panels[--ui->depth];
    ui_item *panel = item_at(open->item);
    end_row(open);
    float content = fmaxf(0, open->y - look->theme.gap), frame = panel->part.y + panel->part.x;
    float margin = look->theme.padding;
    panel->part.h = fminf(content, fmaxf(look->theme.row_height, look->screen.y - margin - frame));
    panel->rect.h = panel->part.h + frame;
    scroll_panel(panel, content);

    vec2s spare = rkn_vec2(look->screen.x - panel->rect.w, look->screen.y - panel->rect.h);
    vec2s edge = rkn_vec2(fminf(margin, spare.x / 2), fminf(margin, spare.y / 2));
    move_item(panel, roundf(edge.x + (spare.x - 2 * edge.x) * open->desc.anchor_x + open->desc.offset.x),
              roundf(edge.y + (spare.y - 2 * edge.y) * open->desc.anchor_y + open->desc.offset.y));
    for (ui_item *item = panel + 1; item != item_at(ui->items->count); item++)
        if (item->panel == open->item) move_item(item, panel->part.x, panel->part.y - panel->scroll);
}

// Rows

bool layout_ready(void) {
    if (!building() || ui->refused_panels) return false;
    if (ui->depth > 0) return true;
    layout_begin_panel(&(rkn_ui_panel_desc){RKN_UI_PANEL_DEFAULTS}, sizeof(rkn_ui_panel_desc));
    if (ui->depth > 0) current_panel()->implied = true;
    return ui->depth > 0;
}

void layout_row(uint32_t columns) {
    if (!layout_ready()) return;
    end_row(current_panel());
    current_panel()->columns = columns;
}

static float column_edge(uint32_t column) {
    const open_panel *open = current_panel();
    float span = item_at(open->item)->part.w + ui->look.theme.gap;
    return roundf(span * (float)column / (float)(open->columns ? open->columns : 1));
}

float layout_width(void) {
    uint32_t column = current_panel()->column;
    return fmaxf(1, column_edge(column + 1) - column_edge(column) - ui->look.theme.gap);
}

// Widgets are told apart by their order, in which labels do not count: so text can change, and come and go.
static ui_item *add_item(item_kind kind, const char *text, rkn_rect rect) {
    open_panel *open = current_panel();
    ui_item *item =
        new_item(kind, make_id(item_at(open->item)->id, kind, open->made[kind >= ITEM_BUTTON]++), text);
    if (!item) return NULL;
    item->panel = open->item;
    item->rect = item->part = rect;
    return item;
}

ui_item *layout_add(item_kind kind, const char *text, float height) {
    open_panel *open = current_panel();
    ui_item *item =
        add_item(kind, text, rkn_rect_at(column_edge(open->column), open->y, layout_width(), height));
    open->row_height = fmaxf(open->row_height, height);
    if (++open->column >= open->columns) end_row(open);
    ui->last_id = item ? item->id : 0;
    return item;
}

ui_item *layout_add_beside(item_kind kind, const ui_item *other) { return add_item(kind, NULL, other->rect); }

// The step

void layout_begin_step(void) {
    size_t count = ui->items->count;
    ui->previous.count = rkn_array_reserve(&ui->previous, count) ? count : 0;
    if (ui->previous.count < count) rkn_log_error("the menus lose their place: %s", rkn_error());
    if (ui->previous.count) memcpy(ui->previous.items, ui->items->items, count * sizeof(ui_item));
    if (count) rkn_block_resize(ui->items, 0);
    if (ui->text->count) rkn_block_resize(ui->text, 0);
    ui->depth = ui->refused_panels = ui->last_id = 0;
    ui->building = true;
}

void layout_end_step(void) {
    ui->refused_panels = 0;
    while (ui->depth > 0) {
        if (!current_panel()->implied) report_mistake("a panel was left open: call rkn_ui_end_panel()");
        layout_end_panel();
    }
    ui->building = false;
    focus_settle();
}
