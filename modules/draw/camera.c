// Cameras. They and the screen (screen.c) are the only parts of drawing that live in the world.
#include "state.h"

#include <rekindle/loop.h>
#include <rekindle/time.h>

bool cameras_start(void) {
    draw->cameras = rkn_world_block(.name = "cameras", .type = RKN_TYPE(camera_rig), .max_bytes = 1 << 16);
    return draw->cameras != NULL;
}

// Finding a camera

static camera_rig *used_rig(size_t index) {
    camera_rig *rigs = draw->cameras->items;
    return index < draw->cameras->count && rigs[index].used ? &rigs[index] : NULL;
}

static rkn_camera first_camera(vec2s screen) {
    return (rkn_camera){.pos = {{screen.x / 2, screen.y / 2}}, .zoom = 1, .interpolate = true};
}

static rkn_camera *camera_at(uint32_t index) {
    if (index >= RKN_MAX_CAMERAS) {
        (void)refuse("there is no camera %u: they run from 0 to %d", index, RKN_MAX_CAMERAS - 1);
        return NULL;
    }
    if (used_rig(index)) return &used_rig(index)->camera;
    camera_rig *rig = &draw->unused_cameras[index];
    if (rkn_loop_in_step() &&
        (index < draw->cameras->count || rkn_block_resize(draw->cameras, index + 1) || complain()))
        rig = (camera_rig *)draw->cameras->items + index;
    *rig = (camera_rig){.camera = first_camera(screen_size()), .used = true, .cut = true};
    return &rig->camera;
}

// NULL if it is not in the world: one that no step has used, or the game's own copy of one.
static camera_rig *rig_of(const rkn_camera *camera) {
    if (!camera) return used_rig(0);
    for (size_t index = 0; index < draw->cameras->count; index++)
        if (used_rig(index) && camera == &used_rig(index)->camera) return used_rig(index);
    return NULL;
}

static camera_rig *rig_to_change(rkn_camera *camera) {
    camera_rig *rig = rkn_loop_in_step() ? rig_of(camera ? camera : camera_at(0)) : NULL;
    if (!rig)
        (void)refuse(
            "cameras are part of the world: move one from rkn_camera_at(), in `init`, `ui` or `tick`");
    return rig;
}

// Where it looks

static rkn_rect viewport_of(const rkn_camera *camera, vec2s screen) {
    return is_unset(camera->viewport) ? rkn_rect_at(0, 0, screen.x, screen.y) : camera->viewport;
}

static float kept_between(float middle, float reach, float from, float size) {
    return size <= 2 * reach ? from + size / 2 : clamped(middle, from + reach, from + size - reach);
}

static vec2s kept_in_bounds(const rkn_camera *camera, camera_pose pose, vec2s screen) {
    if (is_unset(camera->bounds) || pose.zoom == 0) return pose.pos;
    rkn_rect viewport = viewport_of(camera, screen), bounds = camera->bounds;
    turn by = turn_by(pose.rotation);
    float across = fabsf(viewport.w / 2 / pose.zoom), down = fabsf(viewport.h / 2 / pose.zoom);
    return rkn_vec2(
        kept_between(pose.pos.x, across * fabsf(by.cos) + down * fabsf(by.sin), bounds.x, bounds.w),
        kept_between(pose.pos.y, across * fabsf(by.sin) + down * fabsf(by.cos), bounds.y, bounds.h));
}

static camera_pose pose_of(const rkn_camera *camera) {
    return (camera_pose){camera->pos, camera->zoom, camera->rotation};
}

static float mixed(float from, float to, float fraction) { return to + (from - to) * (1 - fraction); }

static camera_pose shown_pose(const rkn_camera *camera, vec2s screen) {
    const camera_rig *rig = rig_of(camera);
    camera_pose pose = pose_of(camera);
    if (rig && camera->interpolate && !rig->cut) {
        float fraction = rkn_time_fraction();
        camera_pose last = rig->previous;
        pose.pos = rkn_vec2(mixed(last.pos.x, pose.pos.x, fraction), mixed(last.pos.y, pose.pos.y, fraction));
        pose.zoom = mixed(last.zoom, pose.zoom, fraction);
        float shorter_way = remainderf(last.rotation - pose.rotation, 6.28318531F);
        pose.rotation += shorter_way * (1 - fraction);
    }
    pose.pos = kept_in_bounds(camera, pose, screen);
    if (rig) pose.pos = rkn_vec2(pose.pos.x + rig->shake_offset.x, pose.pos.y + rig->shake_offset.y);
    return pose;
}

// From the world to the screen's units.
static rkn_render_view view_of(const rkn_camera *camera, vec2s screen, rkn_rect *viewport) {
    rkn_camera untouched = first_camera(screen);
    if (!camera) camera = used_rig(0) ? &used_rig(0)->camera : &untouched;
    camera_pose pose = shown_pose(camera, screen);
    *viewport = viewport_of(camera, screen);
    turn by = turn_by(pose.rotation);
    float cos = by.cos * pose.zoom, sin = by.sin * pose.zoom;
    if (camera == &untouched) return (rkn_render_view){.xx = 1, .yy = 1};
    return (rkn_render_view){pose.pos.x,
                             pose.pos.y,
                             cos,
                             sin,
                             -sin,
                             cos,
                             viewport->x + viewport->w / 2,
                             viewport->y + viewport->h / 2};
}

// How far `pixel` is from the nearest whole one.
static float off_grid(double pixel) { return (float)(pixel - floor(pixel + 0.5)); }

void camera_aim(const rkn_camera *camera, const screen_fit *screen, draw_context *context) {
    rkn_rect viewport;
    rkn_render_view view = view_of(camera, screen->size, &viewport), units = context->view;
    vec2s to = view_apply(&units, rkn_vec2(view.to_x, view.to_y));
    float scale = screen->scale;
    view = (rkn_render_view){
        view.from_x, view.from_y, view.xx * scale, view.xy * scale, view.yx * scale, view.yy * scale,
        to.x,        to.y};
    if (!camera && used_rig(0)) camera = &used_rig(0)->camera;
    if (camera && camera->snap) {
        double x = (double)view.from_x, y = (double)view.from_y;
        view.to_x -= off_grid((double)to.x - x * (double)view.xx - y * (double)view.xy);
        view.to_y -= off_grid((double)to.y - x * (double)view.yx - y * (double)view.yy);
    }
    context->view = view;
    if (!camera) return;
    context->middle = to;
    if (!is_unset(camera->viewport))
        context->clip = area_covered(view_bounds(&units, viewport), context->clip);
}

static vec2s to_screen(const rkn_camera *camera, vec2s in_world) {
    rkn_rect viewport;
    rkn_render_view view = view_of(camera, screen_size(), &viewport);
    return view_apply(&view, in_world);
}

static vec2s to_world(const rkn_camera *camera, vec2s on_screen) {
    rkn_rect viewport;
    rkn_render_view view = view_of(camera, screen_size(), &viewport), back = view_inverse(&view);
    return view_apply(&back, on_screen);
}

static rkn_rect visible(const rkn_camera *camera) {
    rkn_rect viewport;
    rkn_render_view view = view_of(camera, screen_size(), &viewport), back = view_inverse(&view);
    return view_bounds(&back, viewport);
}

// Moving

static void follow(rkn_camera *camera, vec2s target) {
    camera_rig *rig = rig_to_change(camera);
    if (!rig) return;
    rig->target = target;
    rig->following = true;
}

static void jump(rkn_camera *camera, vec2s pos) {
    camera_rig *rig = rig_to_change(camera);
    if (!rig) return;
    rig->camera.pos = pos;
    rig->following = false;
    rig->cut = true;
}

static float present_shake(const camera_rig *rig) {
    return rig->shake_left > 0 ? rig->shake_strength * rig->shake_left / rig->shake_seconds : 0;
}

static void shake(rkn_camera *camera, float strength, float seconds) {
    camera_rig *rig = rig_to_change(camera);
    if (!rig || !(seconds > 0) || !(strength >= present_shake(rig))) return;
    rig->shake_strength = strength;
    rig->shake_seconds = rig->shake_left = seconds;
}

// From -1 to 1. It leaves the game's random numbers alone, so that adding a shake changes no play.
static float jitter(uint64_t seed) { return (float)(rkn_hash(&seed, sizeof seed) >> 40) / (1 << 23) - 1; }

static float followed(float pos, float target, float slack, float share) {
    float gap = target - pos;
    return pos + (gap - clamped(gap, -slack, slack)) * share;
}

static void settle(camera_rig *rig) {
    rkn_camera *camera = &rig->camera;
    if (rig->following && rig->cut) {
        camera->pos = rig->target;
    } else if (rig->following) {
        float share = RKN_DT / (RKN_DT + fmaxf(camera->lag, 0));
        camera->pos = rkn_vec2(followed(camera->pos.x, rig->target.x, camera->dead_zone.x / 2, share),
                               followed(camera->pos.y, rig->target.y, camera->dead_zone.y / 2, share));
    }
    if (!is_unset(camera->bounds)) camera->pos = kept_in_bounds(camera, pose_of(camera), screen_size());
    if (rig->cut) rig->previous = pose_of(camera);
    rig->following = rig->cut = false;
}

// After `init`, and after each `tick`.
void cameras_move(void) {
    for (size_t index = 0; index < draw->cameras->count; index++) {
        camera_rig *rig = used_rig(index);
        if (!rig) continue;
        settle(rig);
        float strength = present_shake(rig);
        uint64_t seed = (rkn_time_ticks() * RKN_MAX_CAMERAS + index) * 2;
        rig->shake_offset =
            strength > 0 ? rkn_vec2(strength * jitter(seed), strength * jitter(seed + 1)) : rkn_vec2(0, 0);
        rig->shake_left = fmaxf(rig->shake_left - RKN_DT, 0);
    }
}

// Before each `tick`.
void cameras_remember(void) {
    for (size_t index = 0; index < draw->cameras->count; index++)
        if (used_rig(index)) used_rig(index)->previous = pose_of(&used_rig(index)->camera);
}

const rkn_camera_api camera_api = {
    .at = camera_at,
    .follow = follow,
    .jump = jump,
    .shake = shake,
    .to_world = to_world,
    .to_screen = to_screen,
    .visible = visible,
    .set_resolution = screen_set_resolution,
    .screen_size = screen_size,
};
