// The Inspect panel: the game's struct, the entity that is picked, and the list of all.
#include "state.h"

#include <rekindle/loader.h>
#include <rekindle/world.h>

#include <string.h>

enum { MAX_LISTED = 10000 };

void *inspector_component(rkn_entity entity, const char *name) {
    rkn_component_info component;
    for (size_t i = 0; rkn_entity_component_at(entity, i, &component); i++)
        if (strcmp(component.name, name) == 0) return component.address;
    return NULL;
}

// The name, for place.h, of an item of a block.
static const char *place_of(const void *item) {
    const rkn_block *block = rkn_world_block_holding(item);
    if (!block || !block->stride) return "";
    return rkn_text_format("%s[%zu]", block->name,
                           (size_t)((const char *)item - (const char *)block->items) / block->stride);
}

void inspector_select(rkn_entity entity) {
    const void *transform = inspector_component(entity, "rkn_transform");
    if (transform || debug->inspector.selected.generation)
        markers_follow(transform ? rkn_text_format("%s.pos", place_of(transform)) : NULL);
    debug->inspector.selected = entity;
    debug->inspector.picking = false;
    debug->dock.scrolls[TAB_INSPECT].offset = 0;
}

// While the game takes no input, a click on it can mean nothing else.
bool inspector_picks(void) { return debug->open && (debug->inspector.picking || rkn_loop_held(NULL)); }

void inspector_toolbar(rkn_rect rect) {
    inspector_state *inspector = &debug->inspector;
    if (widget_icon(gui_id_of("undo"), cut_right(&rect, BUTTON), ICON_UNDO, false,
                    "Undo the last edit (Ctrl+Z)"))
        rkn_timeline_undo();
    cut_right(&rect, 4);
    uint32_t edits = debug->time.edits;
    if (edits)
        paint_text_right(cut_right(&rect, 60), FONT_SMALL, COLOR_YELLOW,
                         rkn_text_format("%u edit%s", edits, edits > 1 ? "s" : ""));
    bool has_scene = rkn_loader_provider("scene");
    if (has_scene) {
        inspector->picking ^=
            widget_icon(gui_id_of("pick"), cut_left(&rect, BUTTON), ICON_PICK, inspector_picks(),
                        "Pick an entity with the mouse. While paused, just click it.");
        cut_left(&rect, 8);
    }
    paint_text(rect, FONT_SMALL, COLOR_DIM,
               has_scene && inspector_picks() ? "Click an entity in the game"
                                              : "Click a value to type, or drag it");
}

// A band that folds what follows it. `row` gets the room that is left in it.
static bool show_section(gui_list *list, const char *title, const char *key, bool open_at_first,
                         rkn_rect *row) {
    list_row(list, 2);
    *row = list_row(list, BUTTON);
    list_row(list, 2);
    paint_round(inset(*row, -5, 0), 5, 0xffffff10U);
    bool open =
        tree_fold(rkn_rect_at(row->x, row->y, row->w - BUTTON, row->h), gui_id_of(key), open_at_first);
    cut_left(row, 16);
    cut_left(row, paint_text(*row, FONT_STRONG, COLOR_TEXT, title) + 8);
    return open;
}

// The game's own components come first, and open.
static void show_components(gui_list *list, rkn_entity entity, bool built_in) {
    rkn_component_info component;
    for (size_t i = 0; rkn_entity_component_at(entity, i, &component); i++) {
        if ((strncmp(component.name, "rkn_", 4) == 0) != built_in) continue;
        rkn_rect row = list_row(list, ROW);
        bool open = tree_fold(row, gui_id_of(rkn_text_format("component %s", component.name)),
                              !built_in || strcmp(component.name, "rkn_transform") == 0);
        cut_left(&row, 16);
        paint_text(row, FONT_BODY, COLOR_ACCENT, component.name);
        cut_left(&list->rest, 12);
        if (open)
            tree_show(list, place_of(component.address), rkn_type_of(component.type), component.address);
        cut_left(&list->rest, -12);
    }
}

static void show_selected(gui_list *list, rkn_entity entity) {
    rkn_rect row;
    bool open =
        show_section(list, rkn_text_format("Entity #%u", entity.index), "selected entity", true, &row);
    if (widget_icon(gui_id_of("deselect"), cut_right(&row, BUTTON - 4), ICON_CLOSE, false, "Deselect"))
        inspector_select((rkn_entity){0});
    if (!open) return;
    if (!rkn_entity_alive(entity)) list_note(list, "It does not exist at this point in time.");
    show_components(list, entity, false);
    show_components(list, entity, true);
}

static const char *component_names(rkn_entity entity) {
    const char *own = "", *built_in = "";
    rkn_component_info component;
    for (size_t i = 0; rkn_entity_component_at(entity, i, &component); i++) {
        if (strncmp(component.name, "rkn_", 4) == 0)
            built_in = rkn_text_format("%s%s  ", built_in, component.name + 4);
        else
            own = rkn_text_format("%s%s  ", own, component.name);
    }
    return rkn_text_format("%s%s", own, built_in);
}

static void show_entities(gui_list *list) {
    rkn_rect row;
    bool open = show_section(list, "Entities", "all entities", false, &row);
    paint_text(row, FONT_SMALL, COLOR_DIM, number_text((double)rkn_entity_count()));
    rkn_entity entity = {0};
    for (size_t count = 0; open && (entity = rkn_entity_after(entity)).generation; count++) {
        if (count == MAX_LISTED) {
            list_note(list, "There are more: pick them with the mouse.");
            return;
        }
        row = list_row(list, ROW);
        if (!list_shows(list, row)) continue;
        gui_touch touch = gui_touch_of(gui_id_of("entity") + entity.index, row);
        bool selected = rkn_entity_equal(entity, debug->inspector.selected);
        if (touch.hovered) paint_round(inset(row, -5, 0), 4, COLOR_FAINT);
        paint_text(cut_left(&row, 56), FONT_CODE, selected ? COLOR_ACCENT : COLOR_TEXT,
                   rkn_text_format("#%u", entity.index));
        paint_text(row, FONT_SMALL, COLOR_SOFT, component_names(entity));
        if (touch.clicked) inspector_select(entity);
    }
}

void inspector_panel(gui_list *list) {
    const rkn_block *game = rkn_world_find("game");
    if (!rkn_loop_game_state() || !game) {
        list_note(list, "There is no game yet.");
        return;
    }
    if (debug->inspector.selected.generation) show_selected(list, debug->inspector.selected);
    rkn_rect row;
    bool open = show_section(list, "Game", "the game's struct", true, &row);
    paint_text(row, FONT_SMALL, COLOR_DIM, bytes_text(game->stride));
    if (open) tree_show(list, "game", rkn_type_of(game->type), game->items);
    if (rkn_loader_provider("scene")) show_entities(list);
}
