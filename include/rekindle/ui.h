// Menus, for mouse, keyboard and gamepad alike. Describe them afresh in each `ui`; the engine lays them out,
// draws them, and keeps the input that they use from the game. Main thread only.
//
//     rkn_ui_begin_panel(.title = "Paused");
//     if (rkn_ui_button("Resume") || rkn_ui_back()) rkn_time_set_paused(false);
//     rkn_ui_slider("Volume", &g->volume);
//     rkn_ui_button("Next level", .disabled = !g->won);
//     rkn_ui_end_panel();
//
// A widget takes its text and what it edits without names, then options by name. It returns true in the step
// when the player has used it. Sizes are in the screen's units.
#pragma once

#include <rekindle/input.h>
#include <rekindle/text.h>
#include <rekindle/texture.h>

#define RKN_UI_AUTO (-1.0F) // A size that suits the screen.
#define RKN_UI_LAYER 10000  // Of the screen's plane.

// On a screen under 360 units high, automatic sizes and shapes are those of pixel art.
typedef struct {
    rkn_font font; // Null: a built-in face.
    float text_size;
    float row_height, padding, gap, radius;
    rkn_color text, dim_text, accent, text_on_accent;
    rkn_color panel, border, control, backdrop; // The backdrop covers what is behind a modal panel.
    rkn_texture panel_texture;                  // Nine slices, in place of `panel` and `border`.
    float panel_slice;                          // Their border, in texels.
} rkn_ui_theme;

#define RKN_UI_THEME_DEFAULTS                                                                           \
    .text_size = RKN_UI_AUTO, .row_height = RKN_UI_AUTO, .padding = RKN_UI_AUTO, .gap = RKN_UI_AUTO,    \
    .radius = RKN_UI_AUTO, .text = 0xeef1f8ffU, .dim_text = 0x929bb5ffU, .accent = 0xffad4dffU,         \
    .text_on_accent = 0x24170affU, .panel = 0x1a1e2dffU, .border = 0x3b4462ffU, .control = 0x2d344cffU, \
    .backdrop = 0x06070ca0U, .panel_slice = 8

typedef struct {
    const char *title;
    const char *id;           // Tells it from other panels; by default its title does.
    float anchor_x, anchor_y; // Its place on the screen: 0 is the left or top, 1 the right or bottom.
    vec2s offset;
    float width;     // Its height fits its widgets, which scroll if the screen is too low.
    bool modal;      // A pop-up: it covers the other panels, and takes all input.
    bool mouse_only; // Keys and pads go on to the game, as suits a toolbar.
    bool bare;       // No background.
    uint8_t reserved;
} rkn_ui_panel_desc;

#define RKN_UI_PANEL_DEFAULTS .anchor_x = 0.5F, .anchor_y = 0.5F, .width = RKN_UI_AUTO

typedef struct {
    const char *text; // It wraps.
    uint32_t align;   // rkn_align
    float scale;      // Times the theme's text size.
    rkn_color tint;   // Multiplies the theme's colour.
    bool dim;
    uint8_t reserved[3];
} rkn_ui_label_desc;

#define RKN_UI_LABEL_DEFAULTS .scale = 1, .tint = RKN_WHITE

// What every widget that can be used ends with. `focus` gives it the focus when it appears.
#define RKN_UI_FLAGS_(padding) \
    bool disabled, focus;      \
    uint8_t reserved[padding];

typedef struct {
    const char *text;
    RKN_UI_FLAGS_(6)
} rkn_ui_button_desc;

typedef struct {
    const char *text;
    bool *value;
    RKN_UI_FLAGS_(6)
} rkn_ui_toggle_desc;

typedef struct {
    const char *text;
    float *value;
    const char *format; // For one double, such as "%.1f s". NULL: a percentage if the range is 0 to 1.
    float min, max;
    float step; // 0: the mouse gives any value, and a key a twentieth of the range.
    RKN_UI_FLAGS_(2)
} rkn_ui_slider_desc;

#define RKN_UI_SLIDER_DEFAULTS .max = 1

typedef struct {
    const char *text;
    int *selected;
    const char *const *items;
    size_t count;
    size_t stride; // The names may be members of larger structs.
    uint32_t rows; // How many show at once. With 1, left and right step through them.
    RKN_UI_FLAGS_(2)
} rkn_ui_list_desc;

#define RKN_UI_LIST_DEFAULTS .stride = sizeof(const char *), .rows = 4

typedef struct {
    const char *text;
    char *buffer; // One line of UTF-8.
    size_t size;  // With its terminator.
    const char *placeholder;
    RKN_UI_FLAGS_(6)
} rkn_ui_field_desc;

// A row that shows an action's key and its pad control, and lets the player change them.
typedef struct {
    const char *text;
    const char *action;
    uint32_t push; // rkn_push: which direction of an axis or stick.
    RKN_UI_FLAGS_(2)
} rkn_ui_binding_desc;

typedef enum {
    RKN_UI_FOCUS_MOVED = 1,
    RKN_UI_WIDGET_USED = 2,
    RKN_UI_TEXT_ENTERED = 4, // The player has confirmed a text field.
} rkn_ui_news;

typedef struct {
    void (*set_theme)(const rkn_ui_theme *theme, size_t size);
    void (*begin_panel)(const rkn_ui_panel_desc *desc, size_t size);
    void (*end_panel)(void);
    void (*row)(uint32_t columns);
    void (*space)(float rows);
    void (*label)(const rkn_ui_label_desc *desc, size_t size);
    bool (*button)(const rkn_ui_button_desc *desc, size_t size);
    bool (*toggle)(const rkn_ui_toggle_desc *desc, size_t size);
    bool (*slider)(const rkn_ui_slider_desc *desc, size_t size);
    bool (*list)(const rkn_ui_list_desc *desc, size_t size);
    bool (*field)(const rkn_ui_field_desc *desc, size_t size);
    bool (*binding)(const rkn_ui_binding_desc *desc, size_t size);
    bool (*back)(void);
    rkn_rect (*last_rect)(void);
    bool (*last_focused)(void);
    bool (*happened)(rkn_ui_news news);
    bool (*has_pointer)(void);
} rkn_ui_api;

#define RKN_UI_INTERFACE "rkn.ui/1", "ui", 0, RKN_REQUIRED
RKN_INTERFACE(rkn_ui, RKN_UI_INTERFACE)

// The theme is part of the world. It can be set in `init`, or before the first panel in `ui`.
RKN_INLINE void rkn_ui_set_theme_with(const rkn_ui_theme *theme) {
    rkn_ui_table()->set_theme(theme, sizeof *theme);
}
#define rkn_ui_set_theme(...) \
    RKN_CALL(rkn_ui_set_theme_with, rkn_ui_theme, RKN_UI_THEME_DEFAULTS, __VA_ARGS__)

// Layout. Widgets go down their panel; those outside any get a plain one in the middle of the screen.

RKN_INLINE void rkn_ui_begin_panel_with(const rkn_ui_panel_desc *desc) {
    rkn_ui_table()->begin_panel(desc, sizeof *desc);
}
#define rkn_ui_begin_panel(...) \
    RKN_CALL(rkn_ui_begin_panel_with, rkn_ui_panel_desc, RKN_UI_PANEL_DEFAULTS, __VA_ARGS__)
RKN_INLINE void rkn_ui_end_panel(void) { rkn_ui_table()->end_panel(); }

// The next `columns` widgets share one row.
RKN_INLINE void rkn_ui_row(uint32_t columns) { rkn_ui_table()->row(columns); }
RKN_INLINE void rkn_ui_space(float rows) { rkn_ui_table()->space(rows); }

// Widgets

// rkn_ui_label(text), then options.
RKN_INLINE void rkn_ui_label_with(const rkn_ui_label_desc *desc) {
    rkn_ui_table()->label(desc, sizeof *desc);
}
#define rkn_ui_label(...) RKN_UI_WIDGET_(label, 1, (RKN_UI_LABEL_DEFAULTS, ), __VA_ARGS__)

// rkn_ui_button(text), then options.
RKN_INLINE bool rkn_ui_button_with(const rkn_ui_button_desc *desc) {
    return rkn_ui_table()->button(desc, sizeof *desc);
}
#define rkn_ui_button(...) RKN_UI_WIDGET_(button, 1, (), __VA_ARGS__)

// rkn_ui_toggle(text, value), then options.
RKN_INLINE bool rkn_ui_toggle_with(const rkn_ui_toggle_desc *desc) {
    return rkn_ui_table()->toggle(desc, sizeof *desc);
}
#define rkn_ui_toggle(...) RKN_UI_WIDGET_(toggle, 2, (), __VA_ARGS__)

// rkn_ui_slider(text, value), then options.
RKN_INLINE bool rkn_ui_slider_with(const rkn_ui_slider_desc *desc) {
    return rkn_ui_table()->slider(desc, sizeof *desc);
}
#define rkn_ui_slider(...) RKN_UI_WIDGET_(slider, 2, (RKN_UI_SLIDER_DEFAULTS, ), __VA_ARGS__)

// rkn_ui_list(text, selected, items, count), then options.
RKN_INLINE bool rkn_ui_list_with(const rkn_ui_list_desc *desc) {
    return rkn_ui_table()->list(desc, sizeof *desc);
}
#define rkn_ui_list(...) RKN_UI_WIDGET_(list, 4, (RKN_UI_LIST_DEFAULTS, ), __VA_ARGS__)

// rkn_ui_field(text, buffer, size), then options.
RKN_INLINE bool rkn_ui_field_with(const rkn_ui_field_desc *desc) {
    return rkn_ui_table()->field(desc, sizeof *desc);
}
#define rkn_ui_field(...) RKN_UI_WIDGET_(field, 3, (), __VA_ARGS__)

// rkn_ui_binding(text, action), then options.
RKN_INLINE bool rkn_ui_binding_with(const rkn_ui_binding_desc *desc) {
    return rkn_ui_table()->binding(desc, sizeof *desc);
}
#define rkn_ui_binding(...) RKN_UI_WIDGET_(binding, 2, (), __VA_ARGS__)

// Whether the player has left this panel with Escape or the pad's east button. Those reach the game only
// while no panel asks.
RKN_INLINE bool rkn_ui_back(void) { return rkn_ui_table()->back(); }

// Questions

// Of the widget or space just made: where it is on the screen (empty in its first step), and whether it has
// the focus. To add a picture, draw there above RKN_UI_LAYER.
RKN_INLINE rkn_rect rkn_ui_last_rect(void) { return rkn_ui_table()->last_rect(); }
RKN_INLINE bool rkn_ui_last_focused(void) { return rkn_ui_table()->last_focused(); }

// So far in this step: for sounds.
RKN_INLINE bool rkn_ui_happened(rkn_ui_news news) { return rkn_ui_table()->happened(news); }

// Whether a click now would go to the UI.
RKN_INLINE bool rkn_ui_has_pointer(void) { return rkn_ui_table()->has_pointer(); }

// How the macros work

#define RKN_UI_WIDGET_(widget, unnamed, defaults, ...)                                                     \
    __extension__({                                                                                        \
        RKN_STATIC_ASSERT_(!RKN_IS_NAMED_(#__VA_ARGS__), "a widget takes its text first, without a name"); \
        RKN_UI_OPTIONS_(#__VA_ARGS__, unnamed > 2, RKN_ARGUMENT_(2, __VA_ARGS__),                          \
                        RKN_ARGUMENT_(unnamed, __VA_ARGS__));                                              \
        RKN_DECLARE_DESC_(rkn_ui_##widget##_desc, RKN_KEEP_ defaults.text = __VA_ARGS__)                   \
        rkn_ui_##widget##_with(&rkn_desc);                                                                 \
    })

// The commas of a compound literal, as the text or as a list's items, hide which is the first option.
#define RKN_UI_OPTIONS_(text, has_third, third, first)                                                      \
    RKN_STATIC_ASSERT_(RKN_IS_NAMED_(RKN_TEXT(first) ".or_none") || __builtin_strncmp(text, "(", 1) == 0 || \
                           (has_third && (__builtin_strncmp(RKN_TEXT(third), "(", 1) == 0 ||                \
                                          RKN_IS_NAMED_(RKN_TEXT(third)))),                                 \
                       "a widget takes its options by name, as in .field = value")
