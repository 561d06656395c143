// The layout: the panels down the right, a toolbar beside them, and the timeline along the bottom.
#include "state.h"

#include <math.h>

enum { DOCK_WIDTH = 380, TABS_HEIGHT = 36, TOOLBAR_HEIGHT = 36, SUMMARY_WIDTH = 168 };

static const struct {
    const char *title;
    void (*toolbar)(rkn_rect rect);
    void (*body)(gui_list *list);
} panels[] = {
    [TAB_INSPECT] = {"Inspect", inspector_toolbar, inspector_panel},
    [TAB_FRAME] = {"Frame", NULL, frame_panel},
    [TAB_MEMORY] = {"Memory", NULL, memory_panel},
    [TAB_ASSETS] = {"Assets", NULL, assets_panel},
    [TAB_MODULES] = {"Modules", NULL, modules_panel},
    [TAB_LOG] = {"Log", log_toolbar, log_panel},
};

typedef struct {
    rkn_rect toolbar, dock, bar, rest;
} dock_layout;

static dock_layout lay_out(void) {
    dock_layout at = {.rest = inset(rkn_rect_at(0, 0, debug->gui.size.x, debug->gui.size.y), MARGIN, MARGIN)};
    if (!debug->open) return at;
    at.bar = cut_bottom(&at.rest, bar_height());
    cut_bottom(&at.rest, MARGIN);
    rkn_rect beside = at.rest;
    at.dock = cut_right(&beside, fminf(DOCK_WIDTH, beside.w));
    cut_right(&beside, MARGIN);
    at.toolbar = rkn_rect_at(beside.x, beside.y, beside.w, TOOLBAR_HEIGHT);
    if (debug->dock.tab != TAB_NONE) at.rest = beside;
    cut_top(&at.rest, TOOLBAR_HEIGHT + MARGIN);
    return at;
}

rkn_rect dock_free_area(void) { return lay_out().rest; }

static void show_toolbar(rkn_rect room) {
    float colliders = button_width("Colliders"), drawing = button_width("Debug draw");
    float width = colliders + drawing + 16;
    bool has_summary = width + SUMMARY_WIDTH <= room.w;
    if (has_summary) width += SUMMARY_WIDTH;
    if (width > room.w) return;
    rkn_rect card = cut_right(&room, width), rest = inset(card, 6, 6);
    paint_card(card);
    if (has_summary) frame_summary(cut_left(&rest, SUMMARY_WIDTH));
    debug->markers.colliders ^=
        widget_button(cut_left(&rest, colliders), "Colliders", debug->markers.colliders,
                      "Show collision boxes, contacts and rays");
    debug->sketches.hidden ^= widget_button(cut_right(&rest, drawing), "Debug draw", !debug->sketches.hidden,
                                            "Show what the game draws with rkn_debug_line() and its kin");
}

static void show_tabs(rkn_rect row) {
    float spare = row.w;
    for (dock_tab tab = 0; tab < TAB_NONE; tab++) spare -= text_width(FONT_BODY, panels[tab].title);
    for (dock_tab tab = 0; tab < TAB_NONE; tab++) {
        const char *title = panels[tab].title;
        rkn_rect cell = cut_left(&row, text_width(FONT_BODY, title) + spare / TAB_NONE);
        gui_touch touch = gui_touch_of(gui_id_of(title), cell);
        bool current = debug->dock.tab == tab;
        paint_text_centered(cell, FONT_BODY, current || touch.hovered ? COLOR_TEXT : COLOR_DIM, title);
        if (current) paint_fill(inset(cut_bottom(&cell, 2), 6, 0), COLOR_ACCENT);
        gui_tooltip(current && touch.hovered, "Click again to fold the panel away");
        if (touch.clicked) debug->dock.tab = current ? TAB_NONE : tab;
    }
}

// A panel is only as tall as what it holds, which leaves more of the game in view.
static void show_panel(rkn_rect room) {
    dock_tab tab = debug->dock.tab;
    float height = TABS_HEIGHT;
    if (tab != TAB_NONE)
        height +=
            (float)(panels[tab].toolbar ? TOOLBAR_HEIGHT : 0) + debug->dock.scrolls[tab].content_height + 4;
    rkn_rect card = cut_top(&room, fminf(ceilf(height), room.h));
    paint_card(card);
    show_tabs(inset(cut_top(&card, TABS_HEIGHT), 6, 0));
    if (tab == TAB_NONE) return;
    paint_fill(rkn_rect_at(card.x + 1, card.y, card.w - 2, 1), COLOR_EDGE);
    cut_top(&card, 1);
    if (panels[tab].toolbar) panels[tab].toolbar(inset(cut_top(&card, TOOLBAR_HEIGHT), PADDING, 6));
    cut_bottom(&card, 3);
    gui_list list = list_begin(&debug->dock.scrolls[tab], card);
    panels[tab].body(&list);
    list_end(&list);
}

void dock_show(void) {
    dock_layout at = lay_out();
    show_toolbar(at.toolbar);
    show_panel(at.dock);
    bar_show(at.bar);
}
