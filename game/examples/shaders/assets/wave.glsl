// Sways the sprite, more at the top.
vec4 shade(vec2 uv, vec4 tint) {
    uv.x += sin(uv.y * 9.0 + time * 5.0) * 0.12 * (1.0 - uv.y);
    return texel(uv) * tint;
}
