// One instance is one rkn_render_quad, as four corners. render.h has the rules.
layout(location = 0) in vec4 top_corners;
layout(location = 1) in vec2 bottom_left;
layout(location = 2) in vec4 source;
layout(location = 3) in vec4 abgr;
layout(location = 4) in uvec2 page_and_flags;

uniform vec4 rkn_view_points; // From, then to.
uniform vec4 rkn_view_matrix;
uniform vec2 rkn_target_size;

noperspective out vec4 rkn_at; // The texel, its page, and 1 if it is filtered.
CONSTANT out vec4 rkn_bounds;  // The centres of the source's first and last texels.
CONSTANT out vec4 rkn_tint;

vec2 to_pixels(vec2 corner) {
    vec2 d = corner - rkn_view_points.xy;
    vec2 pixel = vec2(dot(rkn_view_matrix.xy, d), dot(rkn_view_matrix.zw, d)) + rkn_view_points.zw;
    return roundEven(pixel * 64.0) / 64.0;
}

void main() {
    vec2 p0 = top_corners.xy, p1 = top_corners.zw, p2 = bottom_left;
    bool linear = (page_and_flags.y & LINEAR) != 0u, triangle = (page_and_flags.y & TRIANGLE) != 0u;
    int index = triangle && gl_VertexID == 3 ? 2 : gl_VertexID;
    vec2 p3 = vec2(p1.x + (p2.x - p0.x), p2.y + (p1.y - p0.y));
    vec2 pixel = to_pixels(index < 2 ? (index == 0 ? p0 : p1) : (index == 2 ? p2 : p3));

    // Rounding may have moved the fourth corner, and the bias moves each: find how far along the two sides.
    vec2 origin = to_pixels(p0), across = to_pixels(p1) - origin, down = to_pixels(p2) - origin;
    vec2 corner = vec2(index & 1, index >> 1);
    vec2 off = pixel - origin - corner.x * across - corner.y * down + (linear ? 0.0 : BIAS);
    float area = across.x * down.y - across.y * down.x;
    corner += vec2(off.x * down.y - off.y * down.x, off.y * across.x - off.x * across.y) / area;

    rkn_at = vec4(source.xy + corner * source.zw, float(page_and_flags.x) + 0.25, linear);
    rkn_bounds = vec4(source.xy + 0.5, source.xy + source.zw - 0.5);
    rkn_tint = vec4(abgr.wzy * abgr.x, abgr.x);
    bool drawable = abs(area) > 0.0 && abs(area) < 1e30;
    gl_Position = vec4(drawable ? pixel / rkn_target_size * 2.0 - 1.0 : vec2(2), 0, 1);
}
