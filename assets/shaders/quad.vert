// One instance is one rkn_render_quad, as a strip of four corners. render.h has the rules.
layout(location = 0) in vec4 top_corners;
layout(location = 1) in vec2 bottom_left;
layout(location = 2) in vec4 source;
layout(location = 3) in vec4 abgr;
layout(location = 4) in uvec2 page_and_flags;

uniform vec4 rkn_view_points; // From, then to.
uniform vec4 rkn_view_matrix;
uniform vec2 rkn_target_size;

noperspective out vec4 rkn_at; // The texel, its page, and 1 if it is filtered.
flat out vec4 rkn_bounds;      // The centres of the source's first and last texels.
flat out vec4 rkn_tint;

vec2 to_pixels(vec2 corner) {
    vec2 d = corner - rkn_view_points.xy;
    vec2 pixel = vec2(dot(rkn_view_matrix.xy, d), dot(rkn_view_matrix.zw, d)) + rkn_view_points.zw;
    return floor(pixel * 256.0 + 0.5) / 256.0;
}

void main() {
    vec2 p0 = top_corners.xy, p1 = top_corners.zw, p2 = bottom_left;
    bool linear = (page_and_flags.y & LINEAR) != 0u, triangle = (page_and_flags.y & TRIANGLE) != 0u;
    int index = triangle && gl_VertexID == 3 ? 2 : gl_VertexID;
    vec2 p3 = vec2(p1.x + (p2.x - p0.x), p2.y + (p1.y - p0.y));
    vec2 pixel = to_pixels(index < 2 ? (index == 0 ? p0 : p1) : (index == 2 ? p2 : p3));

    // The bias is a step on the screen: find how far that is along the quad's two sides.
    mat2 view = mat2(rkn_view_matrix.xzyw);
    vec2 across = view * (p1 - p0), down = view * (p2 - p0);
    float area = across.x * down.y - across.y * down.x;
    vec2 bias = linear ? vec2(0) : vec2(down.y - down.x, across.x - across.y) * (BIAS / area);

    rkn_at = vec4(source.xy + (vec2(index & 1, index >> 1) + bias) * source.zw, float(page_and_flags.x) + 0.25, linear);
    rkn_bounds = vec4(source.xy + 0.5, source.xy + source.zw - 0.5);
    rkn_tint = vec4(abgr.wzy * abgr.x, abgr.x);
    bool drawable = abs(area) > 0.0 && abs(area) < 1e30;
    gl_Position = vec4(drawable ? pixel / rkn_target_size * 2.0 - 1.0 : vec2(2), 0, 1);
}
