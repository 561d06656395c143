// The overlay's look: its shapes, its type, and how it writes numbers.
#include "state.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

rkn_color palette_color(size_t index) {
    static const rkn_color colors[] = {COLOR_BLUE,   COLOR_GREEN, COLOR_PURPLE, COLOR_YELLOW,
                                       COLOR_ACCENT, 0x5fd7d7ffU, 0xf58fc2ffU,  0xb5cc6affU};
    return colors[index % RKN_COUNT(colors)];
}

// Shapes

static float snapped(float points) { return roundf(points * debug->gui.scale) / debug->gui.scale; }

static rkn_rect on_pixels(rkn_rect rect) {
    float left = snapped(rect.x), top = snapped(rect.y);
    return rkn_rect_at(left, top, snapped(rect.x + rect.w) - left, snapped(rect.y + rect.h) - top);
}

void paint_fill(rkn_rect rect, rkn_color color) {
    if (rect.w > 0 && rect.h > 0) rkn_draw_rect(.rect = on_pixels(rect), .color = color);
}

void paint_round(rkn_rect rect, float radius, rkn_color color) {
    rkn_draw_rect(.rect = on_pixels(rect), .color = color, .radius = radius, .smooth = true);
}

void paint_outline(rkn_rect rect, float radius, rkn_color color) {
    rkn_draw_rect(.rect = on_pixels(rect), .color = color, .radius = radius, .thickness = 1,
                  .smooth = radius > 0);
}

void paint_line(vec2s from, vec2s to, float thickness, rkn_color color) {
    rkn_draw_line(.from = from, .to = to, .thickness = thickness, .color = color, .smooth = true);
}

void paint_arrow(vec2s from, vec2s to, rkn_color color) {
    float length = hypotf(to.x - from.x, to.y - from.y);
    if (!(length > 0)) return;
    float head = fminf(8, length) / length, x = (to.x - from.x) * head, y = (to.y - from.y) * head;
    vec2s neck = rkn_vec2(to.x - x, to.y - y);
    const vec2s tip[] = {to, {{neck.x - y / 2, neck.y + x / 2}}, {{neck.x + y / 2, neck.y - x / 2}}};
    paint_line(from, neck, 1.5F, color);
    rkn_draw_polygon(.points = tip, .count = RKN_COUNT(tip), .color = color, .smooth = true);
}

void paint_dot(vec2s pos, float radius, rkn_color color) {
    rkn_draw_circle(.pos = pos, .radius = radius, .color = color, .smooth = true);
}

void paint_card(rkn_rect rect) {
    enum { RADIUS = 8, SHADOW_RINGS = 3 };
    for (int ring = 1; ring <= SHADOW_RINGS; ring++) {
        float reach = (float)(2 * ring - 1);
        rkn_draw_rect(.rect = inset(rect, -reach, -reach), .color = 0x00000016U, .radius = RADIUS + reach,
                      .thickness = reach + 1, .smooth = true);
    }
    paint_round(rect, RADIUS, COLOR_PANEL);
    paint_outline(rect, RADIUS, COLOR_EDGE);
    gui_cover(rect);
}

// Text

rkn_text_desc text_style(gui_font font, const char *text) {
    static const struct {
        rkn_face face;
        float size, letter_spacing;
    } fonts[] = {
        [FONT_BODY] = {RKN_FACE_REGULAR, 13, 0},        [FONT_STRONG] = {RKN_FACE_BOLD, 13, 0},
        [FONT_SMALL] = {RKN_FACE_REGULAR, 11.5F, 0.1F}, [FONT_HEADING] = {RKN_FACE_BOLD, 10, 0.7F},
        [FONT_CODE] = {RKN_FACE_MONO, 12, 0},           [FONT_FIGURE] = {RKN_FACE_BOLD, 17, 0},
    };
    return RKN_MAKE(rkn_text_desc, RKN_TEXT_DEFAULTS, .text = text, .face = fonts[font].face,
                    .size = fonts[font].size, .letter_spacing = fonts[font].letter_spacing,
                    .line_spacing = 1.15F);
}

float text_width(gui_font font, const char *text) {
    rkn_text_desc desc = text_style(font, text);
    return rkn_text_measure_with(&desc).bounds.w;
}

float paragraph_height(gui_font font, const char *text, float width) {
    rkn_text_desc desc = text_style(font, text);
    desc.wrap = width;
    return rkn_text_measure_with(&desc).bounds.h;
}

void paint_paragraph(rkn_rect rect, gui_font font, rkn_color color, const char *text) {
    rkn_text_desc desc = text_style(font, text);
    desc.pos = rkn_vec2(rect.x, rect.y);
    desc.wrap = rect.w;
    desc.color = color;
    rkn_draw_text_with(&desc);
}

// `share` is how much of the spare width lies to the left of the text.
static float paint_aligned(rkn_rect rect, gui_font font, rkn_color color, const char *text, float share) {
    rkn_text_desc desc = text_style(font, text);
    desc.length = strcspn(text, "\n");
    float width = rkn_text_measure_with(&desc).bounds.w;
    if (width > rect.w + 0.5F) {
        if (rect.w < desc.size) return 0;
        size_t kept = rkn_text_offset_at(&desc, rkn_vec2(rect.w - desc.size * 1.2F, 1));
        desc = text_style(font, rkn_text_format("%.*s…", (int)kept, text));
        width = rkn_text_measure_with(&desc).bounds.w;
    }
    // Every font sits on one baseline, that of body text, unless it is much larger.
    float capital = fmaxf(desc.size, 12) * 0.72F;
    desc.pos = rkn_vec2(snapped(rect.x + (rect.w - width) * share), floorf(rect.y + (rect.h + capital) / 2));
    desc.valign = RKN_VALIGN_BASELINE;
    desc.color = color;
    rkn_draw_text_with(&desc);
    return width;
}

float paint_text(rkn_rect rect, gui_font font, rkn_color color, const char *text) {
    return paint_aligned(rect, font, color, text, 0);
}

float paint_text_right(rkn_rect rect, gui_font font, rkn_color color, const char *text) {
    return paint_aligned(rect, font, color, text, 1);
}

float paint_text_centered(rkn_rect rect, gui_font font, rkn_color color, const char *text) {
    return paint_aligned(rect, font, color, text, 0.5F);
}

void paint_tag(vec2s anchor, rkn_color color, const char *text) {
    float width = ceilf(text_width(FONT_CODE, text)) + 12;
    rkn_rect box = {roundf(anchor.x - width / 2), roundf(anchor.y) - 19, width, 19};
    paint_round(box, 4, rkn_color_fade(COLOR_PANEL, 0.85F));
    paint_text_centered(box, FONT_CODE, color, text);
}

// Numbers

const char *bytes_text(uint64_t bytes) {
    static const char *const units[] = {"KB", "MB", "GB"};
    if (bytes < 1024) return rkn_text_format("%" PRIu64 " B", bytes);
    double amount = (double)bytes / 1024;
    size_t unit = 0;
    for (; amount >= 1000 && unit + 1 < RKN_COUNT(units); unit++) amount /= 1024;
    return rkn_text_format("%.*f %s", amount < 100, amount, units[unit]);
}

const char *number_text(double number) {
    bool is_whole = number == floor(number) && fabs(number) < 1e15;
    return rkn_text_format(is_whole ? "%.0f" : fabs(number) < 1 ? "%.3g" : "%.6g", number);
}
