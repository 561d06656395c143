// What the overlay draws among the game's things: colliders, the trail, and the entity that is picked.
#include "state.h"

#include <rekindle/loader.h>
#include <rekindle/physics.h>
#include <rekindle/time.h>

#include <math.h>
#include <string.h>

enum { TRAIL_REACH = 2 * RKN_STEPS_PER_SECOND, MAX_TRAIL = 60 * RKN_STEPS_PER_SECOND, LONGEST_STRIDE = 160 };

vec2s point_in(const rkn_draw_view *view, vec2s pos) {
    return rkn_vec2((view->origin.x + pos.x * view->x_axis.x + pos.y * view->y_axis.x) / debug->gui.scale,
                    (view->origin.y + pos.x * view->x_axis.y + pos.y * view->y_axis.y) / debug->gui.scale);
}

static vec2s from_world(float x, float y) { return point_in(&debug->world_view, rkn_vec2(x, y)); }

static vec2s to_world(vec2s point) {
    const rkn_draw_view *view = &debug->world_view;
    float x = point.x * debug->gui.scale - view->origin.x, y = point.y * debug->gui.scale - view->origin.y;
    float determinant = view->x_axis.x * view->y_axis.y - view->x_axis.y * view->y_axis.x;
    return rkn_vec2((x * view->y_axis.y - y * view->y_axis.x) / determinant,
                    (y * view->x_axis.x - x * view->x_axis.y) / determinant);
}

// Colliders

static void paint_shape(void *user, rkn_entity entity, const rkn_shape *shape, const rkn_body *body) {
    (void)user, (void)entity;
    rkn_rect box = shape->box;
    float right = box.x + box.w, bottom = box.y + box.h;
    const vec2s corners[] = {
        from_world(box.x, box.y + shape->top_left), from_world(right, box.y + shape->top_right),
        from_world(right, bottom - shape->bottom_right), from_world(box.x, bottom - shape->bottom_left)};
    bool moves = body && body->kind != RKN_BODY_STATIC;
    rkn_color color = shape->trigger   ? COLOR_YELLOW
                      : shape->one_way ? COLOR_PURPLE
                      : moves          ? COLOR_GREEN
                                       : COLOR_BLUE;
    rkn_draw_polygon(.points = corners, .count = 4, .color = rkn_color_fade(color, 0.14F));
    rkn_draw_polygon(.points = corners, .count = 4, .color = rkn_color_fade(color, body ? 1 : 0.5F),
                     .thickness = body ? 1.5F : 1, .smooth = body);
    if (shape->one_way) paint_line(corners[0], corners[1], 2, color);
}

static void paint_normal(vec2s pos, vec2s normal) {
    float reach = 18 * debug->gui.scale / debug->world_view.scale;
    paint_arrow(from_world(pos.x, pos.y), from_world(pos.x + normal.x * reach, pos.y + normal.y * reach),
                COLOR_RED);
    paint_dot(from_world(pos.x, pos.y), 3, COLOR_RED);
}

static void paint_contact(void *user, rkn_pair pair, vec2s point, vec2s normal) {
    (void)user, (void)pair;
    paint_normal(point, normal);
}

static void paint_cast(void *user, const rkn_cast_desc *cast, const rkn_hit *hit) {
    vec2s stop = from_world(hit->pos.x, hit->pos.y), size = cast->size;
    paint_line(from_world(cast->from.x, cast->from.y), stop, 1.5F, COLOR_ACCENT);
    paint_line(stop, from_world(cast->to.x, cast->to.y), 1, rkn_color_fade(COLOR_ACCENT, 0.35F));
    rkn_shape swept = {.box = {hit->pos.x - size.x / 2, hit->pos.y - size.y / 2, size.x, size.y},
                       .trigger = true};
    if (size.x > 0 && size.y > 0) paint_shape(user, hit->entity, &swept, NULL);
    if (hit->hit) paint_normal(hit->pos, hit->normal);
}

void markers_paint_colliders(void) {
    rkn_physics_visit(
        &(rkn_physics_visitor){paint_shape, paint_contact, paint_cast, NULL, debug->world_view.visible});
}

// The trail

void markers_follow(const char *place) {
    marker_state *markers = &debug->markers;
    markers->place = place && *place ? rkn_intern(place) : NULL;
    markers->now.points.count = markers->before.points.count = 0;
}

void markers_keep_outcome(void) {
    marker_state *markers = &debug->markers;
    if (markers->now.points.count == 0) return;
    trail_path spare = markers->before;
    markers->before = markers->now;
    markers->now = spare;
    markers->now.points.count = 0;
}

// The trail covers the stretch, or else a while on either side of the cursor. Where a loop's pass has not
// come yet, the points of the last pass stay.
static void sample_trail(void) {
    marker_state *markers = &debug->markers;
    const rkn_timeline_status *time = &debug->time;
    uint64_t first = time->stretch_first, last = time->stretch_last;
    if (first == last) {
        first = time->cursor > time->first + TRAIL_REACH ? time->cursor - TRAIL_REACH : time->first;
        last = time->cursor + TRAIL_REACH < time->last ? time->cursor + TRAIL_REACH : time->last;
    }
    if (last - first > MAX_TRAIL) last = first + MAX_TRAIL;
    trail_path *path = &markers->now;
    size_t count = last - first + 1, known = path->first == first ? path->points.count : 0;
    if (known == count && markers->revision == time->revision && markers->last == time->last) return;
    if (!rkn_array_reserve(&path->points, count)) return;
    for (size_t i = known; i < count; i++) path->points.items[i] = rkn_vec2(NAN, NAN);
    if (time->last >= first)
        rkn_timeline_trail(markers->place, first, path->points.items,
                           (time->last < last ? time->last : last) - first + 1);
    path->first = first;
    path->points.count = count;
    markers->revision = time->revision;
    markers->last = time->last;
}

// What lies after `solid_until` is fainter.
static void paint_path(const trail_path *path, uint64_t solid_until, float thickness, rkn_color color) {
    for (size_t i = 1; i < path->points.count; i++) {
        vec2s from = point_in(&debug->world_view, path->points.items[i - 1]);
        vec2s to = point_in(&debug->world_view, path->points.items[i]);
        rkn_color shade = rkn_color_fade(color, path->first + i <= solid_until ? 1 : 0.7F);
        if (!(hypotf(to.x - from.x, to.y - from.y) < LONGEST_STRIDE)) continue; // A gap, or a teleport.
        paint_line(from, to, thickness, shade);
        if ((path->first + i) % 4 == 0) paint_dot(to, thickness / 2 + 1.5F, shade);
    }
}

// The dark rim keeps it visible on any ground.
static void paint_trail(const trail_path *path, uint64_t solid_until, float thickness, rkn_color color) {
    paint_path(path, UINT64_MAX, thickness + 2.5F, COLOR_RIM);
    paint_path(path, solid_until, thickness, color);
}

void markers_paint_trail(void) {
    marker_state *markers = &debug->markers;
    if (!markers->place || debug->time.budget_bytes == 0) return;
    sample_trail();
    if (debug->time.stretch_first != debug->time.stretch_last && markers->before.first == markers->now.first)
        paint_trail(&markers->before, 0, 1.5F, RKN_WHITE);
    paint_trail(&markers->now, debug->time.cursor, 2.5F, RKN_DEBUG_COLOR);
}

// Picking

static void paint_brackets(rkn_entity entity, rkn_color color) {
    if (!inspector_component(entity, "rkn_transform")) return;
    const rkn_body *body = inspector_component(entity, "rkn_body");
    rkn_rect box = body ? body->box : rkn_rect_at(0, 0, 0, 0);
    vec2s pos = rkn_drawn_pos(entity),
          middle = from_world(pos.x + middle_of(box).x, pos.y + middle_of(box).y);
    float zoom = debug->world_view.scale / debug->gui.scale;
    vec2s half = rkn_vec2(fmaxf(box.w * zoom / 2, 6) + 6, fmaxf(box.h * zoom / 2, 6) + 6);
    for (int corner = 0; corner < 4; corner++) {
        float x = corner & 1 ? 1 : -1, y = corner & 2 ? 1 : -1;
        vec2s tip = rkn_vec2(roundf(middle.x + x * half.x), roundf(middle.y + y * half.y));
        const vec2s points[] = {{{tip.x - x * 7, tip.y}}, tip, {{tip.x, tip.y - y * 7}}};
        rkn_draw_polygon(.points = points, .count = 3, .color = COLOR_RIM, .thickness = 4, .open = true);
        rkn_draw_polygon(.points = points, .count = 3, .color = color, .thickness = 2, .open = true);
    }
    paint_tag(rkn_vec2(middle.x, middle.y - half.y - 6), color, rkn_text_format("#%u", entity.index));
}

void markers_pick(void) {
    if (!rkn_loader_provider("scene")) return;
    paint_brackets(debug->inspector.selected, RKN_DEBUG_COLOR);
    if (!inspector_picks() || gui_covers(debug->gui.pointer)) return;
    gui_touch touch = gui_touch_of(gui_id_of("the game"), debug->gui.clip);
    rkn_entity under = rkn_scene_pick(to_world(debug->gui.pointer));
    if (touch.hovered && !rkn_entity_equal(under, debug->inspector.selected))
        paint_brackets(under, COLOR_TEXT);
    if (touch.clicked) inspector_select(under);
}
