// Burns the sprite away texel by texel as `amount` goes from 0 to 1.
uniform float amount;

vec4 shade(vec2 uv, vec4 tint) {
    vec2 cell = floor(uv * source_size());
    float fuel = mix(fract(sin(dot(cell, vec2(12.9898, 78.233))) * 43758.5), cell.y / source_size().y, 0.7);
    vec4 own = texel(uv) * tint;
    if (fuel < amount - 0.1) return vec4(0);
    return fuel < amount ? vec4(own.a) : own;
}
