// The UI is a list of items in the world, made again by each step's `ui`. paint.c draws that list, and at the
// start of the next step listen.c aims the input at it, leaving orders for the widgets to carry out.
#pragma once

#include <rekindle/log.h>
#include <rekindle/loop.h>
#include <rekindle/ui.h>
#include <rekindle/world.h>

enum { MAX_ITEMS = 4096, MAX_NESTING = 8, MAX_MEMORIES = 8, LISTEN_STEPS = 300 };

// The world

typedef enum {
    ITEM_PANEL,
    ITEM_LABEL,
    ITEM_SPACE,
    ITEM_BUTTON, // From here on they can have the focus.
    ITEM_TOGGLE,
    ITEM_SLIDER,
    ITEM_CHOICE, // A list of one row.
    ITEM_LIST,
    ITEM_FIELD,
    ITEM_KEY_BINDING,
    ITEM_PAD_BINDING,
} item_kind;

typedef struct {
    item_kind kind;
    uint32_t id;    // The same from step to step; never 0.
    uint32_t panel; // The index of its panel's item.
    rkn_rect rect;
    rkn_rect part;   // Where a panel's widgets show; a widget's own control, beside its text.
    uint32_t text;   // An offset into the block of text,
    uint32_t detail; // and so is this. A list has a string there for each visible row.
    float value;     // From 0 to 1: how far a slider, a switch or a panel's entrance is. A label's scale.
    float scroll, max_scroll; // In units; in a list, in rows.
    int32_t selected, rows;   // Of a list. A binding's `selected` is its control.
    rkn_color color;
    uint8_t align;
    bool disabled, wants_focus, shows_placeholder;
    bool modal, mouse_only, bare, hears_back;
} ui_item;

typedef struct {
    uint32_t panel, focus;
    bool modal;
} focus_memory;

// All ids, and all zero while no panel shows.
typedef struct {
    uint32_t focus, hover, pressed;
    uint32_t scrolled;  // Its scroll bar is being dragged.
    uint32_t editing;   // A field.
    uint32_t listening; // A binding.
    int32_t row;        // In the list that has the focus.
    uint32_t caret, anchor;
    uint32_t steps_waited; // Since editing or listening last changed.
    uint32_t repeat_control, repeat_pad, repeat_steps;
    focus_memory memories[MAX_MEMORIES];
} ui_interaction;

typedef struct {
    ui_interaction now;
    rkn_ui_theme theme;
    bool has_theme;
} ui_world;

// Within one step

typedef enum {
    ORDER_USE,
    ORDER_BACK,
    ORDER_ADJUST, // By `number`.
    ORDER_POINT,  // At `x`. In a field, a `number` of 1 extends the selection.
    ORDER_PICK,   // The row or control `number`.
    ORDER_TYPE,   // The character `number`.
    ORDER_EDIT,   // With the control `number`.
} order_kind;

typedef struct {
    order_kind kind;
    uint32_t id;
    int32_t number;
    uint32_t modifiers;
    float x;
} ui_order;

// The theme, with nothing left automatic.
typedef struct {
    rkn_ui_theme theme;
    vec2s screen;
    float inset, line; // Beside a widget's text; the thinnest stroke.
    bool pixel_art;
} ui_look;

typedef struct {
    rkn_ui_panel_desc desc;
    uint32_t item, made[2]; // Items so far: those that cannot have the focus, and those that can.
    float y, row_height;
    uint32_t column, columns;
    bool implied;
} open_panel;

typedef struct {
    rkn_block *world, *items, *text;
    rkn_array(ui_item) previous;
    rkn_array(ui_order) orders;
    open_panel panels[MAX_NESTING];
    uint32_t depth, refused_panels;
    uint32_t last_id, news;
    bool building, reveal_focus, has_pointer;
    ui_look look;
    const char *last_mistake;
} ui_state;

extern ui_state *ui;

static inline ui_interaction *interaction(void) { return &((ui_world *)ui->world->items)->now; }
static inline ui_item *item_at(size_t index) { return (ui_item *)ui->items->items + index; }
static inline ui_item *panel_of(const ui_item *item) {
    return item_at(item->panel < ui->items->count ? item->panel : 0);
}
static inline float clamp(float value, float low, float high) {
    return value > high ? high : value > low ? value : low;
}

#define each_item(item) for (ui_item *item = item_at(0); item != item_at(ui->items->count); item++)
#define each_order(order, for_id)       \
    rkn_array_each (order, &ui->orders) \
        if (order->id == (for_id))

// theme.c
void theme_set(const rkn_ui_theme *theme, size_t size);
ui_look theme_look(void);
rkn_text_desc look_text(const ui_look *look, const char *text, float scale);
rkn_rect look_scroll_bar(const ui_look *look, const ui_item *item);
rkn_rect look_slider_track(const ui_look *look, const ui_item *item);
float look_list_row(const ui_look *look);

// layout.c
void layout_begin_step(void);
void layout_end_step(void);
void layout_begin_panel(const rkn_ui_panel_desc *desc, size_t size);
void layout_end_panel(void);
void layout_row(uint32_t columns);
bool layout_ready(void); // False outside `ui`.
float layout_width(void);
ui_item *layout_add(item_kind kind, const char *text, float height); // NULL if there is no room.
ui_item *layout_add_beside(item_kind kind, const ui_item *other);
uint32_t text_store(const char *text, size_t length);
const char *text_at(uint32_t offset);
ui_item *item_with_id(uint32_t id);
const ui_item *previous_item(uint32_t id);
void report_mistake(const char *mistake);

// focus.c
const ui_item *top_modal(void);
bool panel_has_keys(const ui_item *panel);
bool can_focus(const ui_item *item);
void focus_set(const ui_item *item);
void focus_step(int direction);
void focus_push(rkn_push push);
void focus_settle(void);
void list_show_row(ui_item *list, int32_t row);

// listen.c
void listen_to_input(void);
void start_editing(const ui_item *field);

// widgets.c
ui_item *widget_add(item_kind kind, const char *text, float height, bool disabled, bool focus);
bool widget_result(bool used);
void widget_space(float rows);
void widget_label(const rkn_ui_label_desc *desc, size_t size);
bool widget_button(const rkn_ui_button_desc *desc, size_t size);
bool widget_toggle(const rkn_ui_toggle_desc *desc, size_t size);
bool widget_slider(const rkn_ui_slider_desc *desc, size_t size);
bool widget_list(const rkn_ui_list_desc *desc, size_t size);
bool widget_binding(const rkn_ui_binding_desc *desc, size_t size);
bool widget_back(void);

// field.c
bool widget_field(const rkn_ui_field_desc *desc, size_t size);
rkn_text_desc field_text(const ui_look *look, const ui_item *field, const char *text);

// paint.c
void paint_all(void);
