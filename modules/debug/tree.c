// Any value as rows that unfold, from its schema. The name of the row that is being shown is kept as place.h
// writes it: edits, plots and trails all go by that name.
#include "state.h"
#include "values.h"

#include <rekindle/loader.h>
#include <rekindle/place.h>

#include <math.h>
#include <string.h>

enum { INDENT = 12, RANGE = 100 };

static void show_node(gui_list *list, const char *label, tree_node node);

// Names and folds

static const char *place(void) { return rkn_buffer_text(&debug->inspector.place); }

static bool is_unfolded(gui_id id, bool open_at_first) {
    return (rkn_map_find(&debug->inspector.toggled, id) != NULL) != open_at_first;
}

bool tree_fold(rkn_rect row, gui_id id, bool open_at_first) {
    rkn_map *toggled = &debug->inspector.toggled;
    gui_touch touch = gui_touch_of(id, row);
    if (touch.clicked && !rkn_map_remove(toggled, id)) rkn_map_put(toggled, id, 1);
    bool open = is_unfolded(id, open_at_first);
    paint_icon(cut_left(&row, 12), open ? ICON_UNFOLDED : ICON_FOLDED,
               touch.hovered ? COLOR_TEXT : COLOR_DIM);
    return open;
}

// Editing

static bool commit(const char *value) {
    bool accepted = rkn_timeline_edit(place(), value);
    if (!accepted)
        notice_post(COLOR_RED,
                    rkn_loader_provider("timeline") ? rkn_error() : "edits need the timeline module");
    return accepted;
}

// The edit is made on release, so that one undo takes the whole drag back.
static const char *drag_number(tree_node node, gui_touch touch) {
    inspector_state *inspector = &debug->inspector;
    double from = inspector->dragged_from,
           distance = round((double)(debug->gui.pointer.x - debug->gui.pressed_at.x));
    double step = pow(10, floor(log10(fmax(fabs(from), 1))) - 2);
    bool is_whole = node.field.type->kind != RKN_KIND_FLOAT;
    double value =
        is_whole ? from + round(distance * fmax(step, 0.125)) : (round(from / step) + distance) * step;
    rkn_buffer_truncate(&inspector->text, 0);
    rkn_buffer_printf(&inspector->text, is_whole ? "%.0f" : "%.7g", value);
    if (touch.released) commit(rkn_buffer_text(&inspector->text));
    return rkn_buffer_text(&inspector->text);
}

static void begin_edit(tree_node node, gui_id id) {
    inspector_state *inspector = &debug->inspector;
    if (node.field.type->kind == RKN_KIND_BOOL)
        commit(rkn_field_number(&node.field, node.address) != 0 ? "false" : "true");
    else if (node.field.type->kind == RKN_KIND_ENUM)
        inspector->choosing = inspector->choosing == id ? 0 : id;
    else if (is_color(&node.field))
        field_focus(id, scalar_text(node));
    else if (rkn_place_read(place(), &inspector->text))
        field_focus(id, rkn_buffer_text(&inspector->text));
}

static void show_editable(rkn_rect cell, tree_node node, gui_id id) {
    if (debug->gui.field.id == id) {
        if (field_show(cell) && commit(debug->gui.field.text)) debug->gui.field.id = 0;
        return;
    }
    rkn_color color;
    const char *text = value_text(node, &color);
    uint32_t kind = node.field.type->kind;
    gui_touch touch = gui_touch_of(id, cell);
    bool drags = kind >= RKN_KIND_CHAR && kind <= RKN_KIND_FLOAT && !is_color(&node.field);
    if (touch.pressed && drags) debug->inspector.dragged_from = rkn_field_number(&node.field, node.address);
    if (touch.held && drags && debug->gui.dragged)
        text = drag_number(node, touch), color = COLOR_ACCENT;
    else if (touch.clicked)
        begin_edit(node, id);

    paint_round(cell, 4, touch.hovered || touch.held ? COLOR_EDGE : COLOR_WELL);
    cell = inset(cell, 6, 0);
    if (kind == RKN_KIND_ENUM) paint_icon(cut_right(&cell, 10), ICON_UNFOLDED, COLOR_DIM);
    if (is_color(&node.field))
        paint_round(inset(cut_right(&cell, 22), 0, 4), 3,
                    (rkn_color)rkn_field_number(&node.field, node.address));
    if (kind == RKN_KIND_BOOL) color = *text == 't' ? COLOR_YELLOW : COLOR_DIM;
    paint_text(cell, FONT_CODE, color, text);
}

static void show_choices(gui_list *list, float left, tree_node node) {
    const rkn_type *type = node.field.type;
    for (const rkn_enumerator *choice = type->enumerators; choice < type->enumerators + type->count;
         choice++) {
        rkn_rect row = list_row(list, ROW);
        cut_left(&row, left - row.x);
        gui_touch touch = gui_touch_of(gui_id_of(choice->name), row);
        if (touch.hovered) paint_round(row, 4, COLOR_EDGE);
        rkn_rect tick = cut_left(&row, 20);
        if ((double)choice->value == rkn_field_number(&node.field, node.address))
            paint_icon(tick, ICON_TICK, COLOR_ACCENT);
        paint_text(row, FONT_CODE, COLOR_PURPLE, choice->name);
        if (touch.clicked && commit(choice->name)) debug->inspector.choosing = 0;
    }
}

// Rows

static void show_link(rkn_rect cell, tree_node node, gui_id id) {
    rkn_entity entity;
    memcpy(&entity, node.address, sizeof entity);
    bool alive = rkn_entity_alive(entity);
    gui_touch touch = gui_touch_of(id, cell);
    paint_text(inset(cell, 6, 0), FONT_CODE,
               !alive          ? COLOR_DIM
               : touch.hovered ? COLOR_TEXT
                               : COLOR_ACCENT,
               rkn_text_format(alive ? "entity #%u" : "entity #%u, gone", entity.index));
    if (touch.clicked && alive) inspector_select(entity);
}

static void show_history_button(rkn_rect cell, const rkn_type *type, gui_id id, bool hovered) {
    bool plotted = is_number(type) && plots_has(place());
    bool followed = debug->markers.place && strcmp(debug->markers.place, place()) == 0;
    if (!hovered && !plotted && !followed) return;
    if (is_number(type) && widget_icon(id, cell, ICON_PLOT, plotted, "Plot it over the history"))
        plots_toggle(place());
    if (is_point(type) && widget_icon(id, cell, ICON_TRAIL, followed, "Draw its trail"))
        markers_follow(followed ? NULL : place());
}

static float value_left(const gui_list *list) { return list->area.x + floorf(list->area.w * 0.46F); }

static void show_row(const gui_list *list, rkn_rect row, const char *label, tree_node node, gui_id id) {
    const rkn_type *type = node.field.type;
    bool hovered = gui_hovers(row);
    if (hovered) paint_round(inset(row, -5, 0), 4, COLOR_FAINT);
    rkn_rect button = inset(cut_right(&row, BUTTON), 1, 1);
    button.x += 4;
    if (node.in_world) show_history_button(button, type, id + 4, hovered);
    cut_left(&row, (float)(node.depth * INDENT));
    if (has_children(node)) tree_fold(row, id, false);
    cut_left(&row, 16);
    rkn_rect name = cut_left(&row, fmaxf(value_left(list) - row.x, 48)), cell = inset(row, 0, 1);
    paint_text(name, FONT_BODY, COLOR_SOFT, label);
    if (gui_hovers(name)) gui_tooltip(true, rkn_text_format("%s  %s", type->name, place()));
    if (node.in_world && (is_number(type) || is_text(type))) {
        show_editable(cell, node, id + 2);
    } else if (is_entity(type) && !is_zero(node.address, type->size)) {
        show_link(cell, node, id + 2);
    } else {
        rkn_color color;
        const char *text = value_text(node, &color);
        paint_text(inset(cell, 6, 0), FONT_CODE, color, text);
        gui_tooltip(gui_hovers(cell) && text_width(FONT_CODE, text) > cell.w - 12, text);
    }
}

// Long arrays fold into ranges, and those into longer ones.
static void show_items(gui_list *list, tree_node item, size_t first, size_t end) {
    rkn_buffer *name = &debug->inspector.place;
    size_t length = name->size, group = 1;
    while (end - first > group * RANGE) group *= RANGE;
    for (size_t at = first; at < end; at += group) {
        tree_node inner = item;
        size_t stop = at + group < end ? at + group : end;
        if (group == 1) {
            inner.address += at * item.field.type->size;
            rkn_buffer_printf(name, "[%zu]", at);
            show_node(list, rkn_text_format("[%zu]", at), inner);
            rkn_buffer_truncate(name, length);
            continue;
        }
        rkn_rect row = list_row(list, ROW);
        cut_left(&row, (float)(inner.depth++ * INDENT));
        const char *label = rkn_text_format("[%zu … %zu]", at, stop - 1);
        bool open = tree_fold(row, gui_id_of(rkn_text_format("%s%s", place(), label)), false);
        cut_left(&row, 16);
        paint_text(row, FONT_BODY, COLOR_DIM, label);
        if (open) show_items(list, inner, at, stop);
    }
}

static void show_children(gui_list *list, tree_node node);

static void show_member(gui_list *list, tree_node member) {
    rkn_buffer *name = &debug->inspector.place;
    size_t length = name->size;
    if (!*member.field.name) {
        show_children(list, member);
    } else if (strcmp(member.field.name, "reserved") != 0) {
        rkn_buffer_printf(name, ".%s", member.field.name);
        show_node(list, member.field.name, member);
        rkn_buffer_truncate(name, length);
    }
}

// Of a union whose tag is known, only the member in use is shown.
static void show_members(gui_list *list, tree_node node) {
    const rkn_type *type = node.field.type;
    for (const rkn_field *field = type->fields; field < type->fields + type->count; field++) {
        tree_node member = member_of(node, field);
        const rkn_field *active = field->tag ? rkn_field_active_member(type, field, node.address) : NULL;
        rkn_type narrowed = *field->type;
        if (active) narrowed.fields = active, narrowed.count = 1, member.field.type = &narrowed;
        if (field == type->fields && list_count(node) != SIZE_MAX) member.count = list_count(node);
        show_member(list, member);
    }
}

static void show_children(gui_list *list, tree_node node) {
    const rkn_type *type = node.field.type;
    tree_node item = {{.name = "", .type = type->element}, node.address, 1, node.depth, node.in_world};
    if (type->kind == RKN_KIND_STRUCT || type->kind == RKN_KIND_UNION) show_members(list, node);
    if (type->kind == RKN_KIND_ARRAY) show_items(list, item, 0, type->count);
    if (type->kind != RKN_KIND_POINTER) return;
    item.address = pointer_in(node);
    item.in_world &= rkn_world_block_holding(item.address) != NULL;
    if (node.count == 1 && type->element->kind == RKN_KIND_STRUCT)
        show_members(list, item);
    else
        show_items(list, item, 0, readable_items(node));
}

static void show_node(gui_list *list, const char *label, tree_node node) {
    gui_id id = gui_id_of(place());
    rkn_rect row = list_row(list, ROW);
    if (list_shows(list, row)) show_row(list, row, label, node, id);
    if (debug->inspector.choosing == id + 2 && node.field.type->kind == RKN_KIND_ENUM)
        show_choices(list, value_left(list), node);
    if (!is_unfolded(id, false) || !has_children(node)) return;
    node.depth++;
    show_children(list, node);
}

void tree_show(gui_list *list, const char *name, const rkn_type *type, const void *address) {
    rkn_buffer_truncate(&debug->inspector.place, 0);
    if (!type || !rkn_buffer_printf(&debug->inspector.place, "%s", name)) {
        list_note(list, rkn_error());
        return;
    }
    tree_node root = {{.name = "", .type = type}, address, 1, 0, true};
    if (type->kind == RKN_KIND_STRUCT && has_children(root))
        show_members(list, root);
    else
        show_node(list, "value", root);
}
