#include "model.h"

#include <math.h>

typedef struct {
    double x, y;
} point;

static point corner(const rkn_render_view *view, float x, float y) {
    float dx = x - view->from_x, dy = y - view->from_y;
    return (point){rint((double)(view->xx * dx + view->xy * dy + view->to_x) * 64) / 64,
                   rint((double)(view->yx * dx + view->yy * dy + view->to_y) * 64) / 64};
}

static double cross(point origin, point a, point b) {
    return (a.x - origin.x) * (b.y - origin.y) - (a.y - origin.y) * (b.x - origin.x);
}

static bool inside(const point *corners, int count, point centre) {
    double winding = cross(corners[0], corners[1], corners[2]) > 0 ? 1 : -1;
    for (int i = 0; i < count; i++) {
        point from = corners[i], to = corners[(i + 1) % count];
        double side = cross(from, to, centre) * winding, down = (to.y - from.y) * winding;
        bool top_or_left = down < 0 || (down == 0 && (to.x - from.x) * winding > 0);
        if (side < 0 || (side == 0 && !top_or_left)) return false;
    }
    return true;
}

static double channel(uint32_t pixel, int index) { return (pixel >> 8 * index & 0xff) / 255.0; }

static double texel(const rkn_render_quad *quad, const uint32_t *image, int stride, double u, double v,
                    int index) {
    int x = quad->u + (int)fmin(fmax(floor(u), 0), quad->width - 1),
        y = quad->v + (int)fmin(fmax(floor(v), 0), quad->height - 1);
    return channel(image[y * stride + x], index);
}

static double sample(const rkn_render_quad *quad, const uint32_t *image, int stride, point at, int index) {
    if (!(quad->flags & RKN_RENDER_LINEAR)) return texel(quad, image, stride, at.x, at.y, index);
    double u = at.x - 0.5, v = at.y - 0.5, right = u - floor(u), down = v - floor(v), sum = 0;
    for (int dy = 0; dy < 2; dy++)
        for (int dx = 0; dx < 2; dx++)
            sum += texel(quad, image, stride, u + dx, v + dy, index) * (dx ? right : 1 - right) *
                   (dy ? down : 1 - down);
    return sum;
}

static uint32_t blend(uint32_t mode, const double source[4], uint32_t before) {
    uint32_t after = 0;
    for (int i = 0; i < 4; i++) {
        double target = channel(before, i), result = target;
        if (mode == RKN_RENDER_ALPHA) result = source[i] + target * (1 - source[3]);
        if (mode == RKN_RENDER_ADD && i < 3) result = source[i] + target;
        if (mode == RKN_RENDER_MULTIPLY && i < 3) result = source[i] * target + target * (1 - source[3]);
        after |= (uint32_t)lround(fmin(result, 1) * 255) << 8 * i;
    }
    return after;
}

modelled model_pixel(const rkn_render_batch *batch, const rkn_render_quad *quad, const uint32_t *image,
                     int stride, int x, int y, uint32_t before) {
    const rkn_render_view *view = &batch->view;
    const point corners[] = {
        corner(view, quad->x2, quad->y2), corner(view, quad->x0, quad->y0), corner(view, quad->x1, quad->y1),
        corner(view, quad->x1 + (quad->x2 - quad->x0), quad->y2 + (quad->y1 - quad->y0))};
    point centre = {x + 0.5, y + 0.5};
    double area = cross(corners[1], corners[2], corners[0]);
    rkn_render_area clip = batch->clip;
    if (x < clip.x || y < clip.y || x >= clip.x + clip.width || y >= clip.y + clip.height || area == 0 ||
        !inside(corners, quad->flags & RKN_RENDER_TRIANGLE ? 3 : 4, centre))
        return (modelled){before, false};

    bool nearest = !(quad->flags & RKN_RENDER_LINEAR);
    if (nearest) centre = (point){centre.x + (double)RKN_RENDER_BIAS, centre.y + (double)RKN_RENDER_BIAS};
    point at = {cross(corners[1], centre, corners[0]) / area * quad->width,
                cross(corners[1], corners[2], centre) / area * quad->height};
    double source[4];
    for (int i = 0; i < 4; i++)
        source[i] = sample(quad, image, stride, at, i) * channel(quad->color, 0) *
                    (i < 3 ? channel(quad->color, i + 1) : 1);
    return (modelled){blend(batch->blend, source, before),
                      nearest && fmin(fabs(at.x - rint(at.x)), fabs(at.y - rint(at.y))) < 5e-4};
}
