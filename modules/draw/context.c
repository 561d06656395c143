// The stack of pushes: where drawing goes, through which view, clipped and shaded how.
#include "state.h"

void context_enter_plane(draw_context *context, rkn_plane plane, const rkn_camera *camera) {
    screen_fit on = draw->passes.items[context->pass].screen;
    if (plane == RKN_PLANE_OVERLAY && context->pass == 0) on = (screen_fit){.scale = 1, .area = draw->window};
    rkn_rect area = area_rect(on.area);
    static const plane_rank ranks[] = {RANK_BACKDROP, RANK_WORLD, RANK_SCREEN, RANK_OVERLAY};
    context->rank = ranks[plane];
    context->view = (rkn_render_view){.xx = on.scale, .yy = on.scale, .to_x = area.x, .to_y = area.y};
    context->clip = on.area;
    context->middle = rkn_vec2(area.x + area.w / 2, area.y + area.h / 2);
    if (plane == RKN_PLANE_WORLD) camera_aim(camera, &on, context);
}

void context_begin_frame(void) {
    target_pass window = {
        .order = SCREEN_ORDER, .screen = draw->screen, .clear = true, .clear_color = RKN_BLACK};
    draw->drawing = rkn_array_push(&draw->passes, window) || complain();
    if (!draw->drawing) return;
    draw->depth = draw->excess_depth = draw->canvases_done = 0;
    draw->screen_shader = (rkn_shader){0};
    draw->stack[0] = (draw_context){0};
    context_enter_plane(&draw->stack[0], RKN_PLANE_WORLD, NULL);
}

// After the game's `draw`, which may have faulted between a push and its pop.
void context_unwind(void) {
    draw->excess_depth = 0;
    while (draw->drawing && draw->depth > 0) draw_pop();
}

static draw_context *push(void) {
    if (!may_draw()) return NULL;
    if (draw->depth == RKN_MAX_DRAW_DEPTH) {
        draw->excess_depth++;
        (void)refuse("more than %d pushes are open; is an rkn_draw_pop() missing?", RKN_MAX_DRAW_DEPTH);
        return NULL;
    }
    queue_context_changed();
    draw->stack[draw->depth + 1] = *context_top();
    return &draw->stack[++draw->depth];
}

void draw_pop(void) {
    if (!may_draw()) return;
    if (draw->excess_depth > 0) {
        draw->excess_depth--;
        return;
    }
    if (draw->depth == 0) {
        (void)refuse("rkn_draw_pop() has no push to end");
        return;
    }
    queue_context_changed();
    uint32_t ended = context_top()->pass;
    draw->depth--;
    if (ended != context_top()->pass) draw->passes.items[ended].order = draw->canvases_done++;
}

void draw_push_plane(rkn_plane plane, const rkn_camera *camera) {
    draw_context *next = push();
    if (next && plane <= RKN_PLANE_OVERLAY) context_enter_plane(next, plane, camera);
}

void draw_push_canvas(rkn_texture canvas) {
    draw_context *next = push();
    if (!next) return;
    target_pass onto = {.target = NO_TARGET, .screen.scale = 1};
    texture_record *texture = texture_refresh(canvas);
    if (!texture || texture->kind != TEXTURE_CANVAS) {
        (void)refuse("rkn_draw_push_canvas() needs a texture from rkn_texture_canvas()");
    } else if (canvas_image(texture)) {
        onto.target = texture->image;
        onto.screen.area = (rkn_render_area){0, 0, texture->source.width, texture->source.height};
        onto.screen.size = rkn_vec2((float)texture->source.width, (float)texture->source.height);
    }
    if (!rkn_array_push(&draw->passes, onto)) {
        complain();
        next->clip = (rkn_render_area){0};
        return;
    }
    *next = (draw_context){.pass = (uint32_t)draw->passes.count - 1};
    context_enter_plane(next, RKN_PLANE_SCREEN, NULL);
    next->rank = RANK_WORLD; // So that it shares its layers with what a camera draws there.
}

void draw_push_transform(const rkn_draw_transform_desc *desc, size_t size) {
    RKN_READ_DESC(rkn_draw_transform_desc, desc, size, RKN_DRAW_TRANSFORM_DEFAULTS);
    draw_context *next = push();
    if (!next) return;
    rkn_render_view outer = next->view;
    turn by = turn_by(desc->rotation);
    vec2s x = turned(by, desc->scale_x, 0), y = turned(by, 0, desc->scale_y),
          to = view_apply(&outer, desc->pos);
    next->view = (rkn_render_view){.xx = outer.xx * x.x + outer.xy * x.y,
                                   .xy = outer.xx * y.x + outer.xy * y.y,
                                   .yx = outer.yx * x.x + outer.yy * x.y,
                                   .yy = outer.yx * y.x + outer.yy * y.y,
                                   .to_x = to.x,
                                   .to_y = to.y};
}

void draw_push_clip(rkn_rect rect) {
    draw_context *next = push();
    if (!next) return;
    rkn_rect pixels = rect.w > 0 && rect.h > 0 ? view_bounds(&next->view, rect) : rkn_rect_at(0, 0, 0, 0);
    next->clip = area_covered(pixels, next->clip);
}

void draw_push_shader(rkn_shader shader) {
    draw_context *next = push();
    if (next) next->shader = shader;
}

void draw_clear(rkn_color color) {
    if (!may_draw()) return;
    target_pass *now = &draw->passes.items[context_top()->pass];
    now->clear = true;
    now->clear_color = color;
}

rkn_rect context_visible(void) {
    rkn_render_view back = view_inverse(&context_top()->view);
    return view_bounds(&back, area_rect(context_top()->clip));
}

void draw_view(rkn_draw_view *view, size_t size) {
    // Outside `draw` it is the same on every machine, since a step may be the one that asks.
    rkn_draw_view whole = {.x_axis = {{1, 0}}, .y_axis = {{0, 1}}, .scale = 1};
    if (draw->drawing) {
        const draw_context *now = context_top();
        rkn_render_view back = view_inverse(&now->view);
        rkn_rect target = area_rect(now->pass ? draw->passes.items[now->pass].screen.area : draw->window);
        whole = (rkn_draw_view){.origin = view_apply(&now->view, rkn_vec2(0, 0)),
                                .x_axis = {{now->view.xx, now->view.yx}},
                                .y_axis = {{now->view.xy, now->view.yy}},
                                .scale = view_scale(&now->view),
                                .visible = context_visible(),
                                .center = view_apply(&back, now->middle),
                                .pixels = {{target.w, target.h}}};
    }
    RKN_WRITE_OUT(view, size, whole);
}
