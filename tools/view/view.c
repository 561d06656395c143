// `rekindle view FILE`: an ordinary game that shows one file, and shows it afresh whenever it is saved.
// Drag to move, turn the wheel to zoom, and press Space to fit it to the window again.
#include "viewer.h"

#include <math.h>
#include <rekindle/mounts.h>
#include <string.h>

static const viewer *const viewers[] = {
    &image_viewer,
    &font_viewer,
#ifdef VIEW_MAPS
    &map_viewer,
#endif
#ifdef VIEW_ANIMATIONS
    &animation_viewer,
#endif
};

typedef struct {
    view_subject subject;
    uint32_t kind; // In `viewers`.
    bool moved;    // Until the user takes over, the picture follows the window's size.
    vec2s grabbed; // The point of the world that the pointer holds.
} view;

bool has_extension(const char *path, const char *extensions) {
    const char *dot = strrchr(path, '.');
    for (rkn_bytes item; dot && rkn_next_item(&extensions, &item);)
        if (rkn_equal_nocase(dot + 1, rkn_intern_bytes(item.data, item.size))) return true;
    return false;
}

static const char *path_below(const char *folder) {
    const char *path = rkn_loop_launch()->target + strlen(folder);
    return path + strspn(path, "/\\");
}

static const char *file_name(void) { return path_below(rkn_loop_launch()->project); }

static bool open_file(view *v) {
    if (!*file_name()) return rkn_fail("it is a folder; name a file in it");
    const char *root = root_for(rkn_loop_launch()->target);
    if (!rkn_mounts_add("asset", root)) return false;
    const char *formats = "";
    for (v->kind = 0; v->kind < RKN_COUNT(viewers); v->kind++) {
        v->subject.asset = viewers[v->kind]->open(rkn_intern_printf("asset:/%s", path_below(root)));
        if (v->subject.asset.id) return true;
        formats = rkn_intern_printf("%s%s%s", formats, *formats ? ", " : "", viewers[v->kind]->formats);
    }
    return rkn_fail("it is none of these: %s", formats);
}

static void init(view *v) {
    if (!open_file(v)) {
        rkn_log_error("cannot show %s: %s", rkn_loop_launch()->target, rkn_error());
        rkn_loop_exit(1);
        return;
    }
    rkn_window_set_title(rkn_intern(file_name()));
    if (rkn_loop_launch()->screenshot) rkn_loop_set_flat_out(true);
}

// Small pictures grow by whole multiples, which keeps pixel art even.
static void fit(rkn_camera *camera, rkn_rect bounds) {
    enum { MARGIN = 48 };
    vec2s screen = rkn_screen_size();
    float zoom = fminf(fmaxf(screen.x - 2 * MARGIN, 1) / fmaxf(bounds.w, 1),
                       fmaxf(screen.y - 2 * MARGIN, 1) / fmaxf(bounds.h, 1));
    camera->zoom = zoom > 1 ? floorf(zoom) : zoom;
    rkn_camera_jump(camera, rkn_vec2(bounds.x + bounds.w / 2, bounds.y + bounds.h / 2));
}

static void steer(view *v, rkn_camera *camera) {
    float wheel = rkn_mouse_wheel().y;
    if (wheel == 0 && !rkn_control_held(RKN_MOUSE_LEFT)) return;
    if (wheel != 0 || rkn_control_pressed(RKN_MOUSE_LEFT))
        v->grabbed = rkn_camera_to_world(camera, rkn_mouse_pos());
    camera->zoom = fminf(fmaxf(camera->zoom * powf(1.25F, wheel), 1.0F / 64), 256);
    vec2s under = rkn_camera_to_world(camera, rkn_mouse_pos());
    rkn_camera_jump(camera,
                    rkn_vec2(camera->pos.x + v->grabbed.x - under.x, camera->pos.y + v->grabbed.y - under.y));
    v->moved = true;
}

static void tick(view *v, float dt) {
    // The asset module has said why. A file that breaks later keeps its last good version, and stays ready.
    if (rkn_asset_state_of(v->subject.asset) == RKN_ASSET_FAILED) rkn_loop_exit(1);
    if (!rkn_asset_ready(v->subject.asset) || rkn_loop_launch()->screenshot) return;
    v->subject.seconds += dt;
    if (rkn_control_pressed(RKN_KEY_ESCAPE)) rkn_quit();
    if (rkn_control_pressed(RKN_KEY_SPACE)) v->moved = false;
    steer(v, rkn_camera_main());
    if (!v->moved) fit(rkn_camera_main(), viewers[v->kind]->bounds(&v->subject));
}

// A chequer shows what is transparent.
static void draw_ground(rkn_rect bounds) {
    static const uint8_t greys[] = {58, 60, 68, 255, 74, 77, 86, 255, 74, 77, 86, 255, 58, 60, 68, 255};
    vec2s from = rkn_camera_to_screen(NULL, rkn_vec2(bounds.x, bounds.y));
    vec2s to = rkn_camera_to_screen(NULL, rkn_vec2(bounds.x + bounds.w, bounds.y + bounds.h));
    rkn_draw_push_backdrop();
    rkn_draw_tiled(.texture =
                       rkn_texture_create(.name = "view chequer", .pixels = greys, .width = 2, .height = 2),
                   .rect = {from.x, from.y, to.x - from.x, to.y - from.y}, .scale_x = 12, .scale_y = 12);
    rkn_draw_pop();
}

static void draw_caption(rkn_rect bounds) {
    vec2s screen = rkn_screen_size();
    rkn_draw_push_screen();
    rkn_draw_rect(.rect = {0, screen.y - 28, screen.x, 28}, .color = 0x14151ae0);
    rkn_draw_text(.text = rkn_text_format("%s    %.0f x %.0f    %.0f%%", file_name(), (double)bounds.w,
                                          (double)bounds.h, (double)rkn_camera_main()->zoom * 100),
                  .pos = {{10, screen.y - 22}}, .size = 14, .color = 0xc8ccd8ff);
    rkn_draw_pop();
}

static void draw(const view *v) {
    rkn_draw_clear(0x202228ff);
    if (!rkn_asset_ready(v->subject.asset)) return;
    const viewer *shown_by = viewers[v->kind];
    if (rkn_loop_launch()->screenshot) {
        screenshot_advance(shown_by, &v->subject, rkn_loop_launch()->screenshot);
        return;
    }
    rkn_rect bounds = shown_by->bounds(&v->subject);
    draw_ground(bounds);
    shown_by->draw(&v->subject);
    draw_caption(bounds);
}

RKN_GAME(view, .init = init, .tick = tick, .draw = draw);
