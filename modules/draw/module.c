// The module: its tables, and the beginning and end of each frame.
#include "state.h"

#include <rekindle/device.h>
#include <rekindle/module.h>
#include <rekindle/os.h>
#include <rekindle/surface.h>
#include <string.h>

RKN_STATE(draw_state, draw);

bool complain(void) {
    enum { MAX_COMPLAINTS = 256 }; // A message with a moving number in it would otherwise come for ever.
    const char *error = rkn_error();
    uint64_t key = rkn_hash(error, strlen(error)) | 1;
    if (draw->complaints.count >= MAX_COMPLAINTS || rkn_map_find(&draw->complaints, key)) return false;
    rkn_log_error("%s", error);
    rkn_map_put(&draw->complaints, key, 1);
    return false;
}

bool may_draw(void) {
    return draw->drawing || refuse("drawing works only in `draw`; from `tick`, use the calls of debug.h");
}

// The frame

// Also before a frame's steps, so that the pointer is right in the first one after a resize.
static void place_picture(void) {
    rkn_surface_size(&draw->window.width, &draw->window.height);
    draw->screen = screen_of_window();
    rkn_device_set_picture(area_rect(draw->screen.area), draw->screen.size);
}

static void begin_frame(void) {
    if (++draw->frame == 0) draw->frame = 1;
    draw->counting = (rkn_draw_stats){0};
    place_picture();
    queue_reset();
    context_begin_frame();
}

static void end_frame(void) {
    if (!draw->drawing) return;
    context_unwind();
    submit_frame();
    draw->drawing = false;
    uint64_t presenting_ns = rkn_os_now_ns();
    rkn_render_present();
    draw->counting.present_ns = rkn_os_now_ns() - presenting_ns;
    textures_end_frame();
    residency_end_frame();
    kept_end_frame();
    draw->stats = draw->counting;
}

static void write_screenshot(void) {
    const rkn_launch *launch = rkn_loop_launch();
    // The viewer writes what it shows at that thing's own size.
    if (!launch->screenshot || strcmp(launch->command, "view") == 0) return;
    if (draw->frame == 0) {
        begin_frame();
        end_frame();
    }
    rkn_image picture;
    bool written = texture_read((rkn_texture){0}, &picture);
    for (size_t alpha = 3; written && alpha < image_bytes(&picture); alpha += 4) picture.pixels[alpha] = 255;
    if (!written || !image_write_png(launch->screenshot, &picture)) {
        rkn_log_error("cannot write the screenshot: %s", rkn_error());
        rkn_loop_exit(1);
    }
    rkn_free(picture.pixels);
}

static void draw_screen_shader(rkn_shader shader) {
    if (may_draw()) draw->screen_shader = shader;
}

static void draw_stats(rkn_draw_stats *stats, size_t size) {
    draw->stats.renderer = draw->renderer.name;
    draw->stats.device = draw->renderer.device;
    RKN_WRITE_OUT(stats, size, draw->stats);
}

// Life

static void read_settings(void) {
    draw->default_filter = rkn_config_int("draw.filter") ? RKN_FILTER_LINEAR : RKN_FILTER_NEAREST;
    vec2s size = rkn_config_size("draw.resolution");
    draw->configured = (screen_resolution){(int32_t)size.x, (int32_t)size.y,
                                           (rkn_scaling)rkn_config_int("draw.scaling"), true};
}

static bool start(void) {
    draw->pen.stamp = CLOSED;
    read_settings();
    return cameras_start() && screen_start() && textures_start();
}

static void resume(void) {
    rkn_render_read_info(&draw->renderer);
    textures_register();
    shaders_register();
}

static void provider_replaced(const char *module) {
    if (strcmp(module, "render") != 0) return;
    residency_drop(false);
    kept_drop(false);
    shaders_drop(false);
}

static void stop(void) {
    textures_unregister();
    shaders_unregister();
    residency_drop(true);
    kept_drop(true);
    shaders_drop(true);
}

static void release(void) {
    textures_release();
    shaders_release();
    rkn_array_free(&draw->quads);
    rkn_array_free(&draw->sorted_quads);
    rkn_array_free(&draw->kept);
    rkn_array_free(&draw->runs);
    rkn_array_free(&draw->setups);
    rkn_array_free(&draw->passes);
    rkn_array_free(&draw->uniforms);
    rkn_array_free(&draw->sorted_layers);
    rkn_array_free(&draw->keys);
    rkn_array_free(&draw->batches);
    rkn_array_free(&draw->outlines);
    rkn_array_free(&draw->corners);
    rkn_map_free(&draw->complaints);
}

static const rkn_draw_api draw_api = {
    .sprite = draw_sprite,
    .sprites = draw_sprites,
    .slices = draw_slices,
    .tiled = draw_tiled,
    .quads = draw_quads,
    .points = draw_points,
    .rect = draw_rect,
    .circle = draw_circle,
    .line = draw_line,
    .polygon = draw_polygon,
    .clear = draw_clear,
    .sort_by_y = draw_sort_by_y,
    .screen_shader = draw_screen_shader,
    .push_plane = draw_push_plane,
    .push_canvas = draw_push_canvas,
    .push_transform = draw_push_transform,
    .push_clip = draw_push_clip,
    .push_shader = draw_push_shader,
    .pop = draw_pop,
    .view = draw_view,
    .stats = draw_stats,
};

RKN_MODULE(
    "draw", .state = &rkn_state,
    RKN_PROVIDES(RKN_TABLE(RKN_DRAW_INTERFACE, draw_api), RKN_TABLE(RKN_TEXTURE_INTERFACE, texture_api),
                 RKN_TABLE(RKN_CAMERA_INTERFACE, camera_api), RKN_TABLE(RKN_SHADER_INTERFACE, shader_api)),
    RKN_HOOKS({RKN_PHASE_FRAME_BEGIN, -850, place_picture}, {RKN_PHASE_BEFORE_STEP, 0, screen_post_news},
              {RKN_PHASE_STEP_BEGIN, -200, screen_read_news}, {RKN_PHASE_INIT, 500, cameras_move},
              {RKN_PHASE_TICK, -900, cameras_remember}, {RKN_PHASE_TICK, 500, cameras_move},
              {RKN_PHASE_DRAW, -1000, begin_frame}, {RKN_PHASE_DRAW, 1, context_unwind},
              {RKN_PHASE_DRAW, 1000, end_frame}, {RKN_PHASE_CONFIG_CHANGED, 0, read_settings},
              {RKN_PHASE_WORLD_REPLACED, 0, kept_doubt}, {RKN_PHASE_AFTER_SWAP, 0, kept_doubt},
              {RKN_PHASE_EXIT, 0, write_screenshot}),
    RKN_SETTINGS({.key = "draw.resolution",
                  .help = "The screen's size in units, such as 320x180, whatever the window's size.",
                  .kind = RKN_SETTING_SIZE,
                  .max = 1000000},
                 {.key = "draw.scaling",
                  .fallback = "letterbox",
                  .help = "How that resolution fills the window.",
                  .kind = RKN_SETTING_CHOICE,
                  .choices = "letterbox, whole"},
                 {.key = "draw.filter",
                  .fallback = "nearest",
                  .help = "How textures are sampled unless they say otherwise.",
                  .kind = RKN_SETTING_CHOICE,
                  .choices = "nearest, linear"}),
    .start = start, .resume = resume, .suspend = residency_save_canvases, .stop = stop, .release = release,
    .provider_replaced = provider_replaced);
