// Images.
#include "viewer.h"

static rkn_texture texture_of(const view_subject *subject) { return (rkn_texture){subject->asset.id}; }

static rkn_asset open_image(const char *path) {
    return has_extension(path, "png, jpg, jpeg, tga, bmp") ? RKN_ASSET(rkn_texture_load(path))
                                                           : (rkn_asset){0};
}

static rkn_rect image_bounds(const view_subject *subject) {
    vec2s size = rkn_texture_size(texture_of(subject));
    return rkn_rect_at(0, 0, size.x, size.y);
}

static void draw_image(const view_subject *subject) {
    bool shrunk = rkn_draw_current_view().scale < 1;
    rkn_draw_sprite(.texture = texture_of(subject),
                    .filter = shrunk ? RKN_FILTER_LINEAR : RKN_FILTER_NEAREST);
}

static bool read_image(const view_subject *subject, rkn_image *picture) {
    return rkn_texture_read(texture_of(subject), picture);
}

const viewer image_viewer = {"PNG, JPEG, TGA, BMP", open_image, image_bounds, draw_image, read_image};
