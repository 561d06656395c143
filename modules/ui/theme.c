// The theme, and the measures that layout, input and painting must agree on.
#include "internal.h"

#include <rekindle/camera.h>

#include <math.h>

enum { PIXEL_ART_BELOW = 360, PIXEL_FACE_SIZE = 8 };

void theme_set(const rkn_ui_theme *theme, size_t size) {
    RKN_READ_DESC(rkn_ui_theme, theme, size, RKN_UI_THEME_DEFAULTS);
    if (rkn_loop_phase() == RKN_PHASE_DRAW) {
        report_mistake("the theme is part of the world: set it in `init` or `ui`, not in `draw`");
        return;
    }
    ui_world *world = ui->world->items;
    world->theme = *theme;
    world->has_theme = true;
}

static void choose(float *size, float automatic) {
    if (!(*size >= 0 && *size < 1e5F)) *size = roundf(automatic);
}

ui_look theme_look(void) {
    const ui_world *world = ui->world->items;
    ui_look look = {.theme = {RKN_UI_THEME_DEFAULTS}, .screen = rkn_screen_size()};
    if (world->has_theme) look.theme = world->theme;
    look.pixel_art = look.screen.y < PIXEL_ART_BELOW;

    rkn_ui_theme *theme = &look.theme;
    float roomy_size = fmaxf(13, fminf(look.screen.y / 36, look.screen.x / 24));
    choose(&theme->text_size, look.pixel_art ? PIXEL_FACE_SIZE : roomy_size);
    float em = theme->text_size = fmaxf(1, theme->text_size);
    choose(&theme->row_height, em * (look.pixel_art ? 1.75F : 2.1F));
    choose(&theme->padding, em * (look.pixel_art ? 0.75F : 1.1F));
    choose(&theme->gap, em * (look.pixel_art ? 0.25F : 0.4F));
    choose(&theme->radius, em * (look.pixel_art ? 0.125F : 0.4F));
    theme->row_height = fmaxf(4, theme->row_height);
    look.inset = roundf(em * (look.pixel_art ? 0.5F : 0.6F));
    look.line = fmaxf(1, floorf(em / (look.pixel_art ? 8.0F : 16.0F)));
    return look;
}

rkn_text_desc look_text(const ui_look *look, const char *text, float scale) {
    rkn_text_desc desc = {RKN_TEXT_DEFAULTS};
    desc.text = text;
    desc.font = look->theme.font;
    desc.face = look->pixel_art ? RKN_FACE_PIXEL : scale > 1 ? RKN_FACE_BOLD : RKN_FACE_REGULAR;
    desc.size = look->theme.text_size * (look->pixel_art ? fmaxf(1, roundf(scale)) : scale);
    desc.pixelated = look->pixel_art;
    desc.color = look->theme.text;
    desc.layer = RKN_UI_LAYER;
    return desc;
}

float look_list_row(const ui_look *look) { return roundf(look->theme.row_height * 0.85F); }

// A list's lies inside its right edge, and a panel's in its padding.
rkn_rect look_scroll_bar(const ui_look *look, const ui_item *item) {
    rkn_rect part = item->part;
    if (item->max_scroll <= 0) return rkn_rect_at(0, 0, 0, 0);
    if (item->kind == ITEM_PANEL) return rkn_rect_at(part.x + part.w, part.y, look->theme.padding, part.h);
    return rkn_rect_at(part.x + part.w - look->inset * 1.5F, part.y + 2 * look->line, look->inset * 1.5F,
                       part.h - 4 * look->line);
}

// The value is written to its right.
rkn_rect look_slider_track(const ui_look *look, const ui_item *item) {
    rkn_rect track = item->part;
    track.x += look->inset;
    float value_width = roundf(look->theme.text_size * (look->pixel_art ? 4.25F : 3.8F));
    track.w = fmaxf(1, track.w - look->inset - value_width);
    return track;
}
