// Buttons, and lists that scroll.
#include "state.h"

#include <math.h>

enum { WHEEL_POINTS = 3 * ROW };

// Buttons

// Returns the colour of what goes on it.
static rkn_color paint_button(rkn_rect rect, gui_touch touch, bool lit, rkn_color ground) {
    if (lit)
        ground = rkn_color_fade(COLOR_ACCENT, touch.hovered ? 0.28F : 0.18F);
    else if (touch.hovered)
        ground = touch.held ? 0xffffff2cU : COLOR_EDGE;
    if (ground) paint_round(rect, 5, ground);
    return lit ? COLOR_ACCENT : touch.hovered ? COLOR_TEXT : COLOR_SOFT;
}

float button_width(const char *label) { return ceilf(text_width(FONT_SMALL, label)) + 18; }

bool widget_button(rkn_rect rect, const char *label, bool lit, const char *tooltip) {
    gui_touch touch = gui_touch_of(gui_id_of(tooltip), rect);
    paint_text_centered(rect, FONT_SMALL, paint_button(rect, touch, lit, COLOR_FAINT), label);
    gui_tooltip(touch.hovered, tooltip);
    return touch.clicked;
}

bool widget_icon(gui_id id, rkn_rect rect, gui_icon icon, bool lit, const char *tooltip) {
    gui_touch touch = gui_touch_of(id, rect);
    paint_icon(rect, icon, paint_button(rect, touch, lit, RKN_CLEAR));
    gui_tooltip(touch.hovered, tooltip);
    return touch.clicked;
}

// Lists

static float scroll_range(const scroll_state *scroll, rkn_rect area) {
    return fmaxf(scroll->content_height - area.h, 0);
}

gui_list list_begin(scroll_state *scroll, rkn_rect area) {
    if (gui_hovers(area)) scroll->offset -= debug->gui.wheel * WHEEL_POINTS;
    scroll->offset = roundf(limited(scroll->offset, 0, scroll_range(scroll, area)));
    debug->gui.clip = area;
    rkn_draw_push_clip(area);
    return (gui_list){scroll, area, {area.x + PADDING, area.y - scroll->offset, area.w - 2 * PADDING, 0}};
}

static void show_scrollbar(scroll_state *scroll, rkn_rect area) {
    float range = scroll_range(scroll, area);
    if (range <= 0) return;
    rkn_rect groove = inset(cut_right(&area, PADDING), 0, 4), thumb = inset(groove, 4, 0);
    thumb.h = fmaxf(groove.h * area.h / scroll->content_height, 24);
    gui_touch touch = gui_touch_of(gui_id_of("scrollbar"), groove);
    if (touch.held)
        scroll->offset =
            range * limited((debug->gui.pointer.y - groove.y - thumb.h / 2) / (groove.h - thumb.h), 0, 1);
    thumb.y += (groove.h - thumb.h) * limited(scroll->offset / range, 0, 1);
    paint_round(thumb, 2, touch.hovered || touch.held ? COLOR_DIM : 0xffffff30U);
}

void list_end(gui_list *list) {
    scroll_state *scroll = list->scroll;
    bool at_end = scroll->offset >= scroll_range(scroll, list->area) - 1;
    scroll->content_height = list->rest.y + scroll->offset - list->area.y + PADDING / 2.0F;
    if (scroll->follows_end && at_end) scroll->offset = scroll_range(scroll, list->area);
    show_scrollbar(scroll, list->area);
    rkn_draw_pop();
    debug->gui.clip = rkn_rect_at(0, 0, debug->gui.size.x, debug->gui.size.y);
}

bool list_shows(const gui_list *list, rkn_rect row) {
    return row.y + row.h > list->area.y && row.y < list->area.y + list->area.h;
}

rkn_rect list_heading(gui_list *list, const char *title) {
    list_row(list, 8);
    rkn_rect row = list_row(list, 22);
    paint_text(row, FONT_HEADING, COLOR_DIM, title);
    return row;
}

void list_note(gui_list *list, const char *text) {
    rkn_rect row = list_row(list, ceilf(paragraph_height(FONT_SMALL, text, list->rest.w)) + 8);
    paint_paragraph(inset(row, 0, 4), FONT_SMALL, COLOR_DIM, text);
}

void list_figures(gui_list *list, const figure *figures, size_t count) {
    enum { GAP = 6 };
    list_row(list, PADDING);
    rkn_rect row = list_row(list, 50);
    float width = (row.w + GAP) / (float)count;
    for (size_t i = 0; i < count; i++) {
        rkn_rect tile = cut_left(&row, width);
        tile.w -= GAP;
        paint_round(tile, 6, COLOR_FAINT);
        tile = inset(tile, 9, 6);
        tile.w += 6;
        paint_text(cut_top(&tile, 22), FONT_FIGURE, COLOR_TEXT, figures[i].value);
        paint_text(tile, FONT_SMALL, COLOR_DIM, figures[i].label);
    }
}
