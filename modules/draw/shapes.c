// Rectangles, circles, lines and polygons, as triangles of ink from the atlas, so that they batch with
// sprites.
//
// A figure can give its outline grown or shrunk by any distance. A stroke is the band between two outlines,
// and a smooth edge is a band one pixel wide that fades out.
#include "quad.h"

enum { MAX_ARC_STEPS = 64 };
static const float QUARTER_TURN = 1.57079633F;
static const float MITER_LIMIT = 4; // How far a sharp corner may stick out, in half thicknesses.

typedef struct {
    // A polygon,
    const vec2s *points;
    float winding; // 1 if they run clockwise, else -1.
    bool open;
    // or else a box with round corners.
    vec2s middle, half;
    float radius;
    turn turn;

    size_t count; // Of points in an outline.
} shape_figure;

typedef struct {
    rkn_color color;
    int32_t layer;
    uint8_t blend;
    bool smooth;
    float y;
} shape_style;

typedef enum { SOLID, FADE_OUT, FADE_IN } ink_shade;

// A quad of solid ink, for the triangles to start from; false if nothing is to be drawn.
static bool open_ink(const shape_style *style, size_t count, rkn_render_quad *ink) {
    const placement *place = placement_find(TEXTURE_INK);
    if (!queue_open(placement_image(place), style->layer, style->blend, style->y, count)) return false;
    *ink = (rkn_render_quad){.color = style->color, .flags = RKN_RENDER_SOLID};
    quad_set_source(ink, place, (rkn_render_area){0, 0, 1, 1});
    return true;
}

static void add_quad(const rkn_render_quad *quad) {
    draw->pen.flags |= quad->flags;
    *draw->pen.next++ = *quad;
}

// A fade runs from the side `a` to `b` towards `c`.
static void add_triangle(rkn_render_quad ink, ink_shade shade, vec2s a, vec2s b, vec2s c) {
    quad_set_corners(&ink, a, b, c);
    if (shade != SOLID) {
        ink.v = (uint16_t)(ink.v + (shade == FADE_OUT ? INK_FADE_OUT : INK_FADE_IN));
        ink.height = INK_FADE;
        ink.flags = 0;
    }
    ink.flags |= RKN_RENDER_TRIANGLE;
    add_quad(&ink);
}

// Outlines

static float cross(vec2s a, vec2s b, vec2s c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}
static bool same_point(vec2s a, vec2s b) { return a.x == b.x && a.y == b.y; }

// To the left of the way from `a` to `b`, which is outward when going clockwise.
static vec2s normal_of(vec2s a, vec2s b) {
    float dx = b.x - a.x, dy = b.y - a.y, length = sqrtf(dx * dx + dy * dy);
    return length > 0 ? rkn_vec2(dy / length, -dx / length) : rkn_vec2(0, 0);
}

static void polygon_outline(const shape_figure *polygon, float grow, vec2s *outline) {
    size_t count = polygon->count;
    for (size_t i = 0; i < count; i++) {
        vec2s point = polygon->points[i];
        vec2s before = normal_of(polygon->points[(i + count - 1) % count], point);
        vec2s after = normal_of(point, polygon->points[(i + 1) % count]);
        if (polygon->open && i == 0) before = after;
        if (polygon->open && i == count - 1) after = before;
        float closeness = 1 + before.x * after.x + before.y * after.y;
        float reach = grow * polygon->winding / fmaxf(closeness, 2 / (MITER_LIMIT * MITER_LIMIT));
        outline[i] = rkn_vec2(point.x + (before.x + after.x) * reach, point.y + (before.y + after.y) * reach);
    }
}

static void box_outline(const shape_figure *box, float grow, vec2s *outline) {
    size_t per_corner = box->count / 4;
    vec2s half = rkn_vec2(fmaxf(box->half.x + grow, 0), fmaxf(box->half.y + grow, 0));
    float radius = per_corner > 1 ? clamped(box->radius + grow, 0, fminf(half.x, half.y)) : 0;
    for (size_t i = 0; i < per_corner; i++) {
        turn along = turn_by(per_corner > 1 ? QUARTER_TURN * (float)i / (float)(per_corner - 1) : 0);
        if (i > 0 && i == per_corner - 1) along = (turn){1, 0};
        float near_x = half.x - radius * (1 - along.cos), far_x = half.x - radius * (1 - along.sin);
        float near_y = half.y - radius * (1 - along.cos), far_y = half.y - radius * (1 - along.sin);
        const vec2s corners[] = {
            {{near_x, far_y}}, {{-far_x, near_y}}, {{-near_x, -far_y}}, {{far_x, -near_y}}};
        for (size_t corner = 0; corner < 4; corner++) {
            vec2s offset = turned(box->turn, corners[corner].x, corners[corner].y);
            outline[corner * per_corner + i] = rkn_vec2(box->middle.x + offset.x, box->middle.y + offset.y);
        }
    }
}

static void outline_of(const shape_figure *figure, float grow, vec2s *outline) {
    (figure->points ? polygon_outline : box_outline)(figure, grow, outline);
}

// Filling

static void add_band(rkn_render_quad ink, const shape_figure *figure, bool fades, const vec2s *from,
                     const vec2s *to) {
    for (size_t i = 0; i < figure->count - figure->open; i++) {
        size_t next = (i + 1) % figure->count;
        if (!same_point(from[i], from[next]))
            add_triangle(ink, fades ? FADE_OUT : SOLID, from[i], from[next], to[i]);
        if (!same_point(to[i], to[next]))
            add_triangle(ink, fades ? FADE_IN : SOLID, to[i], to[next], from[next]);
    }
}

// Joins the two sides row by row: a fan's long slivers would each cross much of the shape.
static void fill_convex(rkn_render_quad ink, const vec2s *outline, size_t count) {
    for (size_t low = 0, high = count - 1; high - low >= 2;) {
        bool from_low = (high - low) % 2;
        size_t tip = from_low ? low + 1 : high - 1;
        if (cross(outline[low], outline[tip], outline[high]) != 0)
            add_triangle(ink, SOLID, outline[low], outline[tip], outline[high]);
        *(from_low ? &low : &high) = tip;
    }
}

static bool is_ear(const shape_figure *polygon, const uint16_t *next, size_t first) {
    size_t second = next[first], third = next[second];
    vec2s a = polygon->points[first], b = polygon->points[second], c = polygon->points[third];
    float side = polygon->winding;
    if (cross(a, b, c) * side < 0) return false;
    if (cross(a, b, c) == 0) return true;
    for (size_t other = next[third]; other != first; other = next[other]) {
        vec2s p = polygon->points[other];
        if (cross(a, b, p) * side >= 0 && cross(b, c, p) * side >= 0 && cross(c, a, p) * side >= 0 &&
            !same_point(p, a) && !same_point(p, b) && !same_point(p, c))
            return false;
    }
    return true;
}

// Clips ears. Edges that cross may leave none: then what remains is not drawn.
static void fill_polygon(rkn_render_quad ink, const shape_figure *polygon, const vec2s *outline) {
    if (!rkn_array_reserve(&draw->corners, polygon->count)) {
        complain();
        return;
    }
    uint16_t *next = draw->corners.items;
    for (size_t i = 0; i < polygon->count; i++) next[i] = (uint16_t)((i + 1) % polygon->count);
    for (size_t left = polygon->count, at = 0, misses = 0; left > 2 && misses < left; at = next[at]) {
        if (!is_ear(polygon, next, at)) {
            misses++;
            continue;
        }
        add_triangle(ink, SOLID, outline[at], outline[next[at]], outline[next[next[at]]]);
        next[at] = next[next[at]];
        left--;
        misses = 0;
    }
}

// Paints from `inner` to `outer`, both measured outward from the figure's edge. Without a hole, from its
// middle.
static void paint(const shape_figure *figure, shape_style style, bool hole, float inner, float outer) {
    size_t count = figure->count;
    float soft = style.smooth ? 0.5F / view_scale(&context_top()->view) : 0;
    if (hole && outer - inner < 2 * soft) { // Thinner than a pixel: one pixel wide, and fainter.
        float strength = (outer - inner) / (2 * soft), middle = (inner + outer) / 2;
        style.color = color_product(style.color, RKN_RGBA(255, 255, 255, clamped(strength, 0, 1) * 255));
        inner = middle - soft, outer = middle + soft;
    }
    rkn_render_quad ink;
    if (!open_ink(&style, 6 * count, &ink)) return;
    vec2s *edge = draw->outlines.items, *other = edge + count;

    outline_of(figure, outer - soft, edge);
    if (style.smooth) {
        outline_of(figure, outer + soft, other);
        add_band(ink, figure, true, edge, other);
    }
    if (!hole) {
        figure->points ? fill_polygon(ink, figure, edge) : fill_convex(ink, edge, count);
        return;
    }
    outline_of(figure, inner + soft, other);
    add_band(ink, figure, false, edge, other);
    if (style.smooth) {
        outline_of(figure, inner - soft, edge);
        add_band(ink, figure, true, other, edge);
    }
}

// Two outlines, then a polygon's own points.
static bool reserve_outlines(size_t count) {
    return rkn_array_reserve(&draw->outlines, 3 * count) || complain();
}

static void paint_box(shape_figure box, shape_style style, float thickness) {
    if (!may_draw() || !(box.half.x > 0 && box.half.y > 0) || !(thickness >= 0)) return;
    float shorter = fminf(box.half.x, box.half.y);
    box.radius = clamped(box.radius, 0, shorter);
    // Enough steps to stay within an eighth of a real pixel of the arc.
    float steps = ceilf(QUARTER_TURN * sqrtf(box.radius * view_scale(&context_top()->view)));
    box.count = 4 * (1 + (size_t)clamped(steps, 0, MAX_ARC_STEPS));
    if (reserve_outlines(box.count)) paint(&box, style, thickness > 0 && thickness < shorter, -thickness, 0);
}

void draw_rect(const rkn_rect_desc *desc, size_t size) {
    RKN_READ_DESC(rkn_rect_desc, desc, size, RKN_RECT_DEFAULTS);
    rkn_rect rect = desc->rect;
    shape_style style = {desc->color, desc->layer, desc->blend, desc->smooth, rect.y + rect.h};
    vec2s half = rkn_vec2(rect.w / 2, rect.h / 2), middle = rkn_vec2(rect.x + half.x, rect.y + half.y);
    if (desc->thickness != 0 || desc->radius > 0 || desc->smooth) {
        shape_figure box = {
            .middle = middle, .half = half, .radius = desc->radius, .turn = turn_by(desc->rotation)};
        paint_box(box, style, desc->thickness);
        return;
    }
    rkn_render_quad ink;
    if (!(rect.w > 0 && rect.h > 0) || !open_ink(&style, 1, &ink)) return;
    if (desc->rotation == 0)
        quad_set_box(&ink, edges_of_rect(rect));
    else
        quad_set_turned_box(&ink, middle, turn_by(desc->rotation), (edges){-half.x, -half.y, half.x, half.y});
    add_quad(&ink);
}

void draw_circle(const rkn_circle_desc *desc, size_t size) {
    RKN_READ_DESC(rkn_circle_desc, desc, size, RKN_CIRCLE_DEFAULTS);
    float radius = desc->radius;
    shape_figure box = {.middle = desc->pos, .half = {{radius, radius}}, .radius = radius, .turn = {0, 1}};
    paint_box(box, (shape_style){desc->color, desc->layer, desc->blend, desc->smooth, desc->pos.y},
              desc->thickness);
}

void draw_polygon(const rkn_polygon_desc *desc, size_t size) {
    RKN_READ_DESC(rkn_polygon_desc, desc, size, RKN_POLYGON_DEFAULTS);
    if (desc->count > RKN_MAX_POLYGON_POINTS) {
        (void)refuse("a polygon has more than %d points; cut it in parts", RKN_MAX_POLYGON_POINTS);
        return;
    }
    if (!may_draw() || desc->count < 2 || !(desc->thickness >= 0) || !reserve_outlines(desc->count)) return;
    bool stroked = desc->thickness > 0, open = stroked && desc->open;

    // A repeated point would make an edge without a direction.
    vec2s *points = draw->outlines.items + 2 * desc->count;
    size_t count = 0;
    float area = 0, bottom = desc->points[0].y;
    for (size_t i = 0; i < desc->count; i++) {
        if (count > 0 && same_point(desc->points[i], points[count - 1])) continue;
        points[count++] = desc->points[i];
        bottom = fmaxf(bottom, desc->points[i].y);
        if (count > 2) area += cross(points[0], points[count - 2], points[count - 1]);
    }
    if (!open && count > 1 && same_point(points[0], points[count - 1])) count--;
    if (count < (stroked ? 2U : 3U)) return;

    shape_figure polygon = {
        .points = points, .winding = area < 0 ? -1 : 1, .open = open || count == 2, .count = count};
    paint(&polygon, (shape_style){desc->color, desc->layer, desc->blend, desc->smooth, bottom}, stroked,
          -desc->thickness / 2, desc->thickness / 2);
}

void draw_line(const rkn_line_desc *desc, size_t size) {
    RKN_READ_DESC(rkn_line_desc, desc, size, RKN_LINE_DEFAULTS);
    if (!(desc->thickness > 0)) return;
    const vec2s ends[] = {desc->from, desc->to};
    rkn_polygon_desc line = {.points = ends,
                             .count = 2,
                             .color = desc->color,
                             .thickness = desc->thickness,
                             .layer = desc->layer,
                             .blend = desc->blend,
                             .smooth = desc->smooth};
    draw_polygon(&line, sizeof line);
}
