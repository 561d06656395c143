// The fragment shader. With CUSTOM, a game's own `shade` follows it.
in vec2 rkn_at;
flat in vec4 rkn_source;
flat in vec4 rkn_tint;
out vec4 rkn_color;

uniform sampler2DArray rkn_image;
uniform vec2 rkn_target_size;
uniform float time;

vec2 source_size() { return abs(rkn_source.zw); }
vec2 target_size() { return rkn_target_size; }
vec2 pixel() { return gl_FragCoord.xy; }

vec4 rkn_sample(vec2 at) {
    float page = floor(rkn_source.y / PAGE_STEP);
    vec2 corner = vec2(rkn_source.x, rkn_source.y - page * PAGE_STEP);
    at = clamp(at, vec2(0.5), source_size() - 0.5);
#ifdef ALL_NEAREST
    return texelFetch(rkn_image, ivec3(ivec2(corner) + ivec2(at), page), 0);
#else
    if (rkn_source.z > 0.0) at = floor(at) + 0.5;
    return textureLod(rkn_image, vec3((corner + at) / vec2(textureSize(rkn_image, 0).xy), page), 0.0);
#endif
}

vec4 texel(vec2 uv) { return rkn_sample(uv * source_size()); }

#ifdef CUSTOM
vec4 shade(vec2 uv, vec4 tint);
void main() { rkn_color = shade(rkn_at / source_size(), rkn_tint); }
#else
void main() { rkn_color = rkn_sample(rkn_at) * rkn_tint; }
#endif
