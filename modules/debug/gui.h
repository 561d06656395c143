// The overlay's own immediate-mode widgets. Unlike those of ui.h they keep nothing in the world, and work
// while the loop is held. Sizes are in points, of which each is `scale` real pixels.
#pragma once

#include <rekindle/device.h>
#include <rekindle/draw.h>
#include <rekindle/text.h>

#define COLOR_PANEL 0x15171efaU
#define COLOR_WELL 0x00000050U
#define COLOR_RIM 0x0b0c10b0U
#define COLOR_EDGE 0xffffff1cU
#define COLOR_FAINT 0xffffff0bU
#define COLOR_TEXT 0xe8eaf0ffU
#define COLOR_SOFT 0xb2b9c8ffU
#define COLOR_DIM 0x7f889bffU
#define COLOR_ACCENT 0xff9d4dffU
#define COLOR_BLUE 0x72b7ffffU
#define COLOR_GREEN 0x74d99fffU
#define COLOR_RED 0xff7070ffU
#define COLOR_YELLOW 0xf2d06bffU
#define COLOR_PURPLE 0xc6a0ffffU

enum { MARGIN = 10, PADDING = 12, ROW = 21, BUTTON = 24, MAX_REGIONS = 8, MAX_EVENTS = 256, MAX_FIELD = 256 };

typedef uint64_t gui_id;

typedef struct {
    gui_id id; // Zero while none has the keyboard.
    char text[MAX_FIELD];
    size_t caret;
    bool all_selected, submitted, was_shown;
} text_field;

typedef struct {
    float scale;
    vec2s size;
    rkn_rect clip;
    rkn_rect regions[MAX_REGIONS]; // What the last frame covered: there the mouse is not the game's.
    size_t region_count;

    rkn_input_event queue[MAX_EVENTS];
    size_t queued;
    vec2s pointer, pressed_at;
    float wheel;
    uint32_t button, modifiers; // Of the press that is going on.
    bool pressed, released, dragged;
    gui_id active;
    text_field field;
    const char *tooltip;
} gui_state;

// gui.c: the mouse and the keyboard.

typedef struct {
    bool hovered, pressed;
    bool held;     // From the frame of the press to that of the release.
    bool released; // Anywhere.
    bool clicked;  // Released where it was pressed.
} gui_touch;

// Keeps the event if it is the overlay's, and says whether to hide it from the game.
bool gui_offer(const rkn_input_event *event, bool wants_game_clicks);
void gui_begin(float scale, vec2s pixels);
void gui_end(void);
void gui_forget(void);
gui_id gui_id_of(const char *name);
void gui_cover(rkn_rect region);
bool gui_covers(vec2s point);
bool gui_hovers(rkn_rect rect);
gui_touch gui_touch_of(gui_id id, rkn_rect rect);
void gui_tooltip(bool shown, const char *text);

// Rectangles. A cut takes a strip off one side, and returns it.

RKN_INLINE float limited(float value, float low, float high) {
    return value > high ? high : value > low ? value : low;
}
RKN_INLINE rkn_rect inset(rkn_rect rect, float x, float y) {
    return rkn_rect_at(rect.x + x, rect.y + y, rect.w - 2 * x, rect.h - 2 * y);
}
RKN_INLINE vec2s middle_of(rkn_rect rect) { return rkn_vec2(rect.x + rect.w / 2, rect.y + rect.h / 2); }
RKN_INLINE rkn_rect cut_left(rkn_rect *rect, float width) {
    rect->x += width, rect->w -= width;
    return rkn_rect_at(rect->x - width, rect->y, width, rect->h);
}
RKN_INLINE rkn_rect cut_right(rkn_rect *rect, float width) {
    rect->w -= width;
    return rkn_rect_at(rect->x + rect->w, rect->y, width, rect->h);
}
RKN_INLINE rkn_rect cut_top(rkn_rect *rect, float height) {
    rect->y += height, rect->h -= height;
    return rkn_rect_at(rect->x, rect->y - height, rect->w, height);
}
RKN_INLINE rkn_rect cut_bottom(rkn_rect *rect, float height) {
    rect->h -= height;
    return rkn_rect_at(rect->x, rect->y + rect->h, rect->w, height);
}

// paint.c

typedef enum { FONT_BODY, FONT_STRONG, FONT_SMALL, FONT_HEADING, FONT_CODE, FONT_FIGURE } gui_font;

rkn_color palette_color(size_t index);
void paint_fill(rkn_rect rect, rkn_color color);
void paint_round(rkn_rect rect, float radius, rkn_color color);
void paint_outline(rkn_rect rect, float radius, rkn_color color);
void paint_line(vec2s from, vec2s to, float thickness, rkn_color color);
void paint_arrow(vec2s from, vec2s to, rkn_color color);
void paint_dot(vec2s pos, float radius, rkn_color color);
void paint_card(rkn_rect rect);
rkn_text_desc text_style(gui_font font, const char *text);
float text_width(gui_font font, const char *text);
float paragraph_height(gui_font font, const char *text, float width);
void paint_paragraph(rkn_rect rect, gui_font font, rkn_color color, const char *text);

// One line, centred in the height and cut short to fit the width. They return its width.
float paint_text(rkn_rect rect, gui_font font, rkn_color color, const char *text);
float paint_text_right(rkn_rect rect, gui_font font, rkn_color color, const char *text);
float paint_text_centered(rkn_rect rect, gui_font font, rkn_color color, const char *text);

// Text on a dark ground, to be read over the game. `anchor` is the middle of its bottom edge.
void paint_tag(vec2s anchor, rkn_color color, const char *text);

const char *bytes_text(uint64_t bytes);
const char *number_text(double number);

// icons.c

typedef enum {
    ICON_PLAY,
    ICON_PAUSE,
    ICON_BACK,
    ICON_FORWARD,
    ICON_RESTART,
    ICON_LOOP,
    ICON_UNDO,
    ICON_CLOSE,
    ICON_TICK,
    ICON_FOLDED,
    ICON_UNFOLDED,
    ICON_PLOT,
    ICON_TRAIL,
    ICON_PICK,
} gui_icon;

void paint_icon(rkn_rect rect, gui_icon icon, rkn_color color);

// widgets.c

bool widget_button(rkn_rect rect, const char *label, bool lit, const char *tooltip);
bool widget_icon(gui_id id, rkn_rect rect, gui_icon icon, bool lit, const char *tooltip);
float button_width(const char *label);

// Rows, one under the other, in an area that scrolls.
typedef struct {
    float offset, content_height;
    bool follows_end;
} scroll_state;

typedef struct {
    scroll_state *scroll;
    rkn_rect area, rest;
} gui_list;

gui_list list_begin(scroll_state *scroll, rkn_rect area);
void list_end(gui_list *list);
RKN_INLINE rkn_rect list_row(gui_list *list, float height) { return cut_top(&list->rest, height); }
bool list_shows(const gui_list *list, rkn_rect row);

// Returns its row, for the titles of columns.
rkn_rect list_heading(gui_list *list, const char *title);
void list_note(gui_list *list, const char *text);

typedef struct {
    const char *label, *value;
} figure;

void list_figures(gui_list *list, const figure *figures, size_t count);

// field.c

void field_focus(gui_id id, const char *text);
void field_take(const rkn_input_event *event);

// Draws the field that has the keyboard. True when Enter has been pressed in it.
bool field_show(rkn_rect rect);
