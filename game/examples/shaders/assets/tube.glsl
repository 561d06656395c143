// An old television: curved glass, scan lines, colour fringes and dark corners.
vec4 shade(vec2 uv, vec4 tint) {
    vec2 out_of_middle = uv - 0.5;
    uv += out_of_middle * dot(out_of_middle, out_of_middle) * 0.18;
    vec2 fringe = out_of_middle * 0.004, to_edge = min(uv, 1.0 - uv);
    vec3 color = vec3(texel(uv + fringe).r, texel(uv).g, texel(uv - fringe).b);
    color *= 1.0 + 0.14 * sin(pixel().y * 1.5708);
    color *= 1.15 - dot(out_of_middle, out_of_middle) * 1.2;
    return vec4(color * smoothstep(0.0, 0.006, min(to_edge.x, to_edge.y)), 1);
}
