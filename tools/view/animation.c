// Animations. A window plays each tag side by side; a screenshot is the first frame.
#include "viewer.h"

#include <math.h>
#include <string.h>

typedef struct {
    size_t count, columns;
    vec2s frame, pitch;
} tag_layout;

static rkn_sheet sheet_of(const view_subject *subject) { return (rkn_sheet){subject->asset.id}; }

static rkn_asset open_animation(const char *path) {
    return has_extension(path, "aseprite, ase, json") ? RKN_ASSET(rkn_sheet_load(path)) : (rkn_asset){0};
}

static tag_layout lay_out(const view_subject *subject) {
    rkn_rect first = rkn_animation_frame(.sheet = sheet_of(subject)).source;
    tag_layout layout = {.count = 1, .frame = rkn_vec2(first.w, first.h)};
    while (rkn_sheet_tag_at(sheet_of(subject), layout.count)) layout.count++;
    layout.columns = (size_t)ceilf(sqrtf((float)layout.count * 1.5F));
    if (layout.columns > layout.count) layout.columns = layout.count;
    layout.pitch = layout.count > 1 ? rkn_vec2(ceilf(first.w * 1.25F), ceilf(first.h * 1.25F)) : layout.frame;
    return layout;
}

static rkn_rect animation_bounds(const view_subject *subject) {
    tag_layout layout = lay_out(subject);
    size_t rows = (layout.count + layout.columns - 1) / layout.columns;
    return rkn_rect_at(0, 0, layout.pitch.x * (float)layout.columns, layout.pitch.y * (float)rows);
}

static void draw_animation(const view_subject *subject) {
    tag_layout layout = lay_out(subject);
    for (size_t i = 0; i < layout.count; i++) {
        const char *tag = rkn_sheet_tag_at(sheet_of(subject), i);
        rkn_frame frame = rkn_animation_frame(.sheet = sheet_of(subject), .tag = tag,
                                              .start = subject->seconds, .passes = UINT16_MAX);
        size_t row = i / layout.columns;
        vec2s pos = rkn_vec2((float)(i % layout.columns) * layout.pitch.x, (float)row * layout.pitch.y);
        rkn_draw_sprite(.texture = frame.texture, .source = frame.source, .pos = pos);
        vec2s label = rkn_camera_to_screen(NULL, rkn_vec2(pos.x, pos.y + layout.frame.y));
        rkn_draw_push_screen();
        if (tag) rkn_draw_text(.text = tag, .pos = rkn_vec2(label.x + 4, label.y + 4), .size = 16);
        rkn_draw_pop();
    }
}

static bool read_first_frame(const view_subject *subject, rkn_image *picture) {
    rkn_frame frame = rkn_animation_frame(.sheet = sheet_of(subject));
    rkn_rect area = frame.source;
    if (!rkn_texture_read(frame.texture, picture)) return false;
    if (area.x + area.w > (float)picture->width || area.y + area.h > (float)picture->height)
        return rkn_fail("the first frame lies outside the sheet's picture");
    for (size_t row = 0, bytes = (size_t)area.w * 4; row < (size_t)area.h; row++)
        memmove(picture->pixels + row * bytes,
                picture->pixels + (((size_t)area.y + row) * (size_t)picture->width + (size_t)area.x) * 4,
                bytes);
    picture->width = (int32_t)area.w, picture->height = (int32_t)area.h;
    return true;
}

const viewer animation_viewer = {"Aseprite", open_animation, animation_bounds, draw_animation,
                                 read_first_frame};
