// Draws the items as the last step left them.
#include "internal.h"

#include <rekindle/draw.h>

#include <math.h>
#include <string.h>

#define TITLE_SCALE 1.3F
#define DISABLED_OPACITY 0.4F

enum { BLINK_STEPS = 32 };

typedef struct {
    ui_look look;
    const rkn_ui_theme *theme;
    float opacity;
    bool lit; // The item has the focus.
} painter;

// Shapes and text

static rkn_rect shrunk(rkn_rect r, float x, float y) {
    return rkn_rect_at(r.x + x, r.y + y, r.w - 2 * x, r.h - 2 * y);
}

static rkn_rect centred(float x, float y, float width, float height) {
    return rkn_rect_at(roundf(x - width / 2), roundf(y - height / 2), width, height);
}

// In pixel art a corner is a notch.
static void fill(const painter *p, rkn_rect r, float radius, rkn_color color) {
    if (!(r.w > 0 && r.h > 0)) return;
    rkn_rect_desc desc = {.rect = r, .color = rkn_color_fade(color, p->opacity), .layer = RKN_UI_LAYER};
    float notch = p->look.line;
    if (!p->look.pixel_art) {
        desc.radius = fminf(radius, fminf(r.w, r.h) / 2);
        desc.smooth = radius > 0;
    } else if (radius > 0 && r.w > 2 * notch && r.h > 2 * notch) {
        desc.rect = rkn_rect_at(r.x + notch, r.y, r.w - 2 * notch, notch);
        rkn_draw_rect_with(&desc);
        desc.rect.y += r.h - notch;
        rkn_draw_rect_with(&desc);
        desc.rect = shrunk(r, 0, notch);
    }
    rkn_draw_rect_with(&desc);
}

static void outline(const painter *p, rkn_rect r, float radius, rkn_color color) {
    float line = p->look.line, notch = radius > 0 ? line : 0;
    if (!p->look.pixel_art) {
        rkn_draw_rect(.rect = r, .color = rkn_color_fade(color, p->opacity), .thickness = line,
                      .radius = radius, .layer = RKN_UI_LAYER, .smooth = true);
        return;
    }
    fill(p, rkn_rect_at(r.x + notch, r.y, r.w - 2 * notch, line), 0, color);
    fill(p, rkn_rect_at(r.x + notch, r.y + r.h - line, r.w - 2 * notch, line), 0, color);
    fill(p, rkn_rect_at(r.x, r.y + line, line, r.h - 2 * line), 0, color);
    fill(p, rkn_rect_at(r.x + r.w - line, r.y + line, line, r.h - 2 * line), 0, color);
}

// Centred in the rectangle's height; a line that is too long keeps its beginning.
static void write_desc(const painter *p, rkn_text_desc desc, rkn_rect r, rkn_align align, rkn_color color) {
    if (!*desc.text) return;
    rkn_rect bounds = rkn_text_measure_with(&desc).bounds;
    bool too_long = bounds.w > r.w;
    desc.align = too_long ? RKN_ALIGN_LEFT : align;
    desc.pos = rkn_vec2(roundf(r.x + r.w * (float)desc.align / 2), ceilf(r.y + (r.h - bounds.h) / 2));
    desc.color = rkn_color_fade(color, p->opacity);
    if (too_long) rkn_draw_push_clip(r);
    rkn_draw_text_with(&desc);
    if (too_long) rkn_draw_pop();
}

static void write_line(const painter *p, const char *text, rkn_rect r, rkn_align align, rkn_color color) {
    write_desc(p, look_text(&p->look, text, 1), r, align, color);
}

static void paint_arrow(const painter *p, float x, float y, float direction, rkn_color color) {
    float size = roundf(p->theme->text_size * 0.3F), line = p->look.line;
    if (!p->look.pixel_art) {
        const vec2s points[] = {{{x - direction * size / 2, y - size}},
                                {{x + direction * size / 2, y}},
                                {{x - direction * size / 2, y + size}}};
        rkn_draw_polygon(.points = points, .count = 3, .color = rkn_color_fade(color, p->opacity),
                         .thickness = 2 * line, .layer = RKN_UI_LAYER, .smooth = true, .open = true);
        return;
    }
    for (int i = -1; i <= 1; i++)
        fill(p, centred(x + direction * (float)i * line, y, line, (float)(4 - 2 * i) * line), 0, color);
}

static void paint_scroll_bar(const painter *p, const ui_item *item, float shown) {
    rkn_rect bar = look_scroll_bar(&p->look, item);
    if (bar.h <= 0) return;
    float width = fmaxf(2, roundf(p->theme->text_size / 5));
    float length = roundf(fmaxf(2 * width, bar.h * shown / (shown + item->max_scroll)));
    rkn_rect thumb = {roundf(bar.x + (bar.w - width) / 2),
                      roundf(bar.y + (bar.h - length) * item->scroll / item->max_scroll), width, length};
    fill(p, thumb, width,
         interaction()->scrolled == item->id ? p->theme->accent : rkn_color_fade(p->theme->dim_text, 0.7F));
}

// Widgets

static rkn_color well_color(const painter *p) { return rkn_color_mix(p->theme->panel, RKN_BLACK, 0.35F); }

// The text beside a control, over a band that shows the focus.
static void paint_row(const painter *p, const ui_item *item, bool lit) {
    if (lit && item->kind != ITEM_KEY_BINDING)
        fill(p, item->rect, p->theme->radius, rkn_color_fade(p->theme->control, 0.75F));
    float end =
        item->kind == ITEM_TOGGLE ? item->rect.x + item->rect.w - 3 * p->theme->text_size : item->part.x;
    float begin = item->rect.x + p->look.inset;
    write_line(p, text_at(item->text),
               rkn_rect_at(begin, item->rect.y, end - begin - p->look.line, item->rect.h), RKN_ALIGN_LEFT,
               lit ? p->theme->accent : p->theme->text);
}

static void paint_key(const painter *p, const ui_item *item, rkn_rect r, const char *text) {
    const ui_interaction *now = interaction();
    rkn_color color = p->lit ? p->theme->accent : p->theme->control;
    if (now->pressed == item->id && now->hover == item->id) color = rkn_color_mix(color, RKN_BLACK, 0.2F);
    fill(p, r, p->theme->radius, color);
    write_line(p, text, shrunk(r, p->look.line, 0), RKN_ALIGN_CENTER,
               p->lit ? p->theme->text_on_accent : p->theme->text);
}

static void paint_toggle(const painter *p, const ui_item *item) {
    paint_row(p, item, p->lit);
    float em = p->theme->text_size, height = 2 * roundf(em * (p->look.pixel_art ? 0.5F : 0.6F));
    float width = 2 * roundf(height * 0.95F), margin = fmaxf(1, roundf(height / 8)),
          knob = height - 2 * margin;
    rkn_rect track = centred(item->rect.x + item->rect.w - p->look.inset - width / 2,
                             item->rect.y + item->rect.h / 2, width, height);
    float on = clamp(item->value, 0, 1);
    fill(p, track, height, rkn_color_mix(p->theme->border, p->theme->accent, on));
    fill(p, rkn_rect_at(track.x + margin + roundf((width - height) * on), track.y + margin, knob, knob), knob,
         rkn_color_mix(p->theme->dim_text, p->theme->text_on_accent, on));
}

static void paint_slider(const painter *p, const ui_item *item) {
    paint_row(p, item, p->lit);
    float em = p->theme->text_size, thickness = 2 * fmaxf(1, roundf(em / 8));
    rkn_rect track = look_slider_track(&p->look, item);
    float y = track.y + track.h / 2, filled = roundf(track.w * item->value), knob = 2 * roundf(em * 0.45F);
    rkn_rect bar = centred(track.x + track.w / 2, y, track.w, thickness);
    fill(p, bar, thickness, p->theme->border);
    fill(p, rkn_rect_at(bar.x, bar.y, filled, bar.h), thickness, p->theme->accent);
    fill(p, centred(bar.x + filled, y, p->look.pixel_art ? knob / 2 : knob, knob), knob, p->theme->text);
    float begin = track.x + track.w;
    write_line(p, text_at(item->detail),
               rkn_rect_at(begin, track.y, item->part.x + item->part.w - begin - p->look.inset, track.h),
               RKN_ALIGN_RIGHT, p->lit ? p->theme->text : p->theme->dim_text);
}

static void paint_choice(const painter *p, const ui_item *item) {
    paint_row(p, item, p->lit);
    rkn_rect r = item->part;
    float edge = p->look.inset * 1.4F;
    rkn_color arrows = p->lit ? p->theme->accent : p->theme->dim_text;
    paint_arrow(p, r.x + edge, r.y + r.h / 2, -1, arrows);
    paint_arrow(p, r.x + r.w - edge, r.y + r.h / 2, 1, arrows);
    write_line(p, text_at(item->detail), shrunk(r, 2 * p->look.inset, 0), RKN_ALIGN_CENTER, p->theme->text);
}

static void paint_list(const painter *p, const ui_item *item) {
    const rkn_ui_theme *theme = p->theme;
    float height = look_list_row(&p->look), edge = 2 * p->look.line;
    write_line(p, text_at(item->text),
               shrunk(rkn_rect_at(item->rect.x, item->rect.y, item->rect.w, height), p->look.inset, 0),
               RKN_ALIGN_LEFT, p->lit ? theme->accent : theme->text);
    fill(p, item->part, theme->radius, well_color(p));
    float width = item->part.w - 2 * edge - look_scroll_bar(&p->look, item).w;
    uint32_t offset = item->detail;
    for (int32_t i = 0; i < item->rows && offset < ui->text->count; i++) {
        const char *name = text_at(offset);
        offset += (uint32_t)strlen(name) + 1;
        float row = item->scroll + (float)i;
        bool selected = row == (float)item->selected, lit = p->lit && row == (float)interaction()->row;
        rkn_rect r = {item->part.x + edge, item->part.y + edge + (float)i * height, width, height};
        if (lit || selected)
            fill(p, r, fmaxf(theme->radius - edge, theme->radius / 2), lit ? theme->accent : theme->control);
        write_line(p, name, shrunk(r, p->look.inset - edge, 0), RKN_ALIGN_LEFT,
                   lit        ? theme->text_on_accent
                   : selected ? theme->accent
                              : theme->dim_text);
    }
    paint_scroll_bar(p, item, (float)item->rows);
}

static void paint_caret(const painter *p, const rkn_text_desc *text, bool is_empty) {
    const ui_interaction *now = interaction();
    rkn_rect caret = rkn_text_caret(text, is_empty ? 0 : now->caret);
    float anchor = is_empty ? caret.x : rkn_text_caret(text, now->anchor).x;
    fill(p, rkn_rect_at(fminf(caret.x, anchor), caret.y, fabsf(caret.x - anchor), caret.h), 0,
         rkn_color_fade(p->theme->accent, 0.35F));
    if (now->steps_waited / BLINK_STEPS % 2 == 0)
        fill(p,
             rkn_rect_at(roundf(caret.x) - p->look.line, roundf(caret.y),
                         p->look.line * (p->look.pixel_art ? 1.0F : 2.0F), roundf(caret.h)),
             0, p->theme->accent);
}

static void paint_field(const painter *p, const ui_item *item) {
    bool editing = interaction()->editing == item->id;
    paint_row(p, item, p->lit || editing);
    fill(p, item->part, p->theme->radius, well_color(p));
    outline(p, item->part, p->theme->radius,
            editing  ? p->theme->accent
            : p->lit ? p->theme->dim_text
                     : p->theme->border);
    rkn_text_desc text = field_text(&p->look, item, text_at(item->detail));
    text.color = item->shows_placeholder ? rkn_color_fade(p->theme->dim_text, 0.6F * p->opacity)
                                         : rkn_color_fade(p->theme->text, p->opacity);
    rkn_draw_push_clip(shrunk(item->part, p->look.inset / 2, 0));
    if (editing) paint_caret(p, &text, item->shows_placeholder);
    rkn_draw_text_with(&text);
    rkn_draw_pop();
}

// Labels are looked up here, so that the keyboard's layout stays out of the world.
static void paint_binding(const painter *p, const ui_item *item) {
    const ui_interaction *now = interaction();
    if (item->kind == ITEM_KEY_BINDING) {
        bool pad_is_lit = item + 1 != item_at(ui->items->count) && now->focus == item[1].id;
        paint_row(p, item, p->lit || pad_is_lit);
    }
    if (now->listening != item->id) {
        paint_key(p, item, item->part, item->selected ? rkn_control_label((rkn_control)item->selected) : "-");
        return;
    }
    rkn_rect waited = item->part;
    waited.w = roundf(waited.w * (1 - (float)now->steps_waited / LISTEN_STEPS));
    fill(p, item->part, p->theme->radius, well_color(p));
    fill(p, waited, p->theme->radius, rkn_color_fade(p->theme->accent, 0.2F));
    outline(p, item->part, p->theme->radius, p->theme->accent);
    write_line(p, "Press...", item->part, RKN_ALIGN_CENTER, p->theme->accent);
}

static void paint_label(const painter *p, const ui_item *item) {
    rkn_text_desc text = look_text(&p->look, text_at(item->text), item->value);
    text.wrap = item->rect.w;
    if (panel_of(item)->bare) text.shadow = rkn_vec2(p->look.line, p->look.line);
    write_desc(p, text, item->rect, (rkn_align)item->align, item->color);
}

static void paint_item(painter p, const ui_item *item) {
    const ui_interaction *now = interaction();
    p.lit = item->id == (panel_of(item)->mouse_only ? now->hover : now->focus);
    if (item->disabled) p.opacity *= DISABLED_OPACITY;
    switch (item->kind) {
    case ITEM_LABEL: paint_label(&p, item); break;
    case ITEM_BUTTON: paint_key(&p, item, item->rect, text_at(item->text)); break;
    case ITEM_TOGGLE: paint_toggle(&p, item); break;
    case ITEM_SLIDER: paint_slider(&p, item); break;
    case ITEM_CHOICE: paint_choice(&p, item); break;
    case ITEM_LIST: paint_list(&p, item); break;
    case ITEM_FIELD: paint_field(&p, item); break;
    case ITEM_KEY_BINDING:
    case ITEM_PAD_BINDING: paint_binding(&p, item); break;
    default: break;
    }
}

// Panels

static void paint_background(const painter *p, rkn_rect r) {
    const rkn_ui_theme *theme = p->theme;
    float radius = theme->radius * 1.75F, line = p->look.line, slice = theme->panel_slice;
    if (theme->panel_texture.id) {
        rkn_draw_slices(.texture = theme->panel_texture, .rect = r, .left = slice, .top = slice,
                        .right = slice, .bottom = slice, .tint = rkn_color_fade(RKN_WHITE, p->opacity),
                        .layer = RKN_UI_LAYER);
        return;
    }
    int shadows = p->look.pixel_art ? 1 : 4;
    for (int i = 0; i < shadows; i++) {
        float spread = (float)i * 3 * line;
        rkn_rect shadow = shrunk(r, -spread, -spread);
        shadow.y += 2 * line + spread / 2;
        fill(p, shadow, radius + spread,
             rkn_color_fade(RKN_BLACK, 0.32F / (float)shadows) & (theme->panel | ~255U));
    }
    fill(p, r, radius, theme->panel);
    outline(p, r, radius, theme->border);
}

static void paint_panel(painter p, const ui_item *panel) {
    p.opacity = panel->value;
    if (panel->modal) fill(&p, rkn_rect_at(0, 0, p.look.screen.x, p.look.screen.y), 0, p.theme->backdrop);
    if (!panel->bare) paint_background(&p, panel->rect);
    rkn_rect title = {panel->part.x, panel->rect.y + (panel->part.x - panel->rect.x), panel->part.w,
                      p.theme->row_height};
    write_desc(&p, look_text(&p.look, text_at(panel->text), TITLE_SCALE), title, RKN_ALIGN_CENTER,
               p.look.pixel_art ? p.theme->accent : p.theme->text);

    bool scrolls = panel->max_scroll > 0;
    if (scrolls) rkn_draw_push_clip(panel->part);
    each_item (item) {
        bool in_view =
            item->rect.y < panel->part.y + panel->part.h && item->rect.y + item->rect.h > panel->part.y;
        if (panel_of(item) == panel && in_view) paint_item(p, item);
    }
    if (scrolls) rkn_draw_pop();
    paint_scroll_bar(&p, panel, panel->part.h);
}

void paint_all(void) {
    if (ui->items->count == 0) return;
    painter p = {.look = theme_look()};
    p.theme = &p.look.theme;
    rkn_draw_push_screen();
    each_item (item)
        if (item->kind == ITEM_PANEL && !item->modal) paint_panel(p, item);
    each_item (item)
        if (item->kind == ITEM_PANEL && item->modal) paint_panel(p, item);
    rkn_draw_pop();
}
