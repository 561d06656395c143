// Colours the texels that lie on the edge of the shape.
uniform vec4 color;

float solid(vec2 uv) { return uv == clamp(uv, 0.0, 1.0) ? texel(uv).a : 0.0; }

vec4 shade(vec2 uv, vec4 tint) {
    vec2 x = vec2(1.0 / source_size().x, 0), y = vec2(0, 1.0 / source_size().y);
    float inside = solid(uv + x) * solid(uv - x) * solid(uv + y) * solid(uv - y);
    vec4 own = texel(uv) * tint;
    return mix(own, vec4(color.rgb, 1) * own.a, (1.0 - inside) * (0.75 + 0.25 * sin(time * 6.0)));
}
