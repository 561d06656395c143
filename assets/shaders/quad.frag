// The fragment shader. With CUSTOM, a game's own `shade` follows it.
noperspective in vec4 rkn_at;
CONSTANT in vec4 rkn_bounds;
CONSTANT in vec4 rkn_tint;
out vec4 rkn_color;

uniform sampler2DArray rkn_image;
uniform vec2 rkn_texel_size, rkn_target_size;
uniform float time;

vec4 rkn_sample(vec2 at) {
    at = clamp(at, rkn_bounds.xy, rkn_bounds.zw);
    // At a texel's very centre both filters give that texel, so one batch can mix them.
    if (ALL_NEAREST || rkn_at.w < 0.5) at = floor(at) + 0.5;
    return texture(rkn_image, vec3(at * rkn_texel_size, rkn_at.z));
}

#ifdef CUSTOM
vec2 source_size() { return rkn_bounds.zw - rkn_bounds.xy + 1.0; }
vec2 target_size() { return rkn_target_size; }
vec2 pixel() { return gl_FragCoord.xy; }
vec4 texel(vec2 uv) { return rkn_sample(rkn_bounds.xy - 0.5 + uv * source_size()); }

vec4 shade(vec2 uv, vec4 tint);
void main() { rkn_color = shade((rkn_at.xy - rkn_bounds.xy + 0.5) / source_size(), rkn_tint); }
#else
void main() { rkn_color = rkn_sample(rkn_at.xy) * rkn_tint; }
#endif
