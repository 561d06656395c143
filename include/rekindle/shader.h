// Custom fragment shaders, for sprites and for the whole screen. A shader is a file of GLSL 3.30 with one
// function, which returns a premultiplied colour. It reloads when it is saved. Main thread only.
//
//     uniform float amount;
//     vec4 shade(vec2 uv, vec4 tint) { vec4 c = texel(uv) * tint; return mix(c, vec4(c.a), amount); }
//
// `uv` runs from 0 to 1 across the sprite's source. Besides texel(uv) there are source_size() in texels,
// pixel() and target_size() in real pixels from the top left, and `time`, in real seconds.
//
//     rkn_shader_set_float(g->flash, "amount", g->hurt);
//     rkn_draw_push_shader(g->flash);
#pragma once

#include <rekindle/base.h>

#define RKN_MAX_UNIFORMS 32

typedef struct {
    uint32_t id;
} rkn_shader;

typedef struct {
    rkn_shader (*load)(const char *path);
    void (*set)(rkn_shader shader, const char *uniform, const float *values, size_t count);
    bool (*supported)(void);
} rkn_shader_api;

#define RKN_SHADER_INTERFACE "rkn.shader/1", "draw", 0, RKN_REQUIRED
RKN_INTERFACE(rkn_shader, RKN_SHADER_INTERFACE)

// Returns at once. Until it has compiled, and where shaders are not supported, things are drawn without it.
RKN_INLINE rkn_shader rkn_shader_load(const char *path) { return rkn_shader_table()->load(path); }

// Sets a float, int or bool uniform, or a vector of up to four, for what is drawn from now on. Values are not
// part of the world: set them in `draw`.
RKN_INLINE void rkn_shader_set(rkn_shader shader, const char *uniform, const float *values, size_t count) {
    rkn_shader_table()->set(shader, uniform, values, count);
}

RKN_INLINE void rkn_shader_set_float(rkn_shader shader, const char *uniform, float value) {
    rkn_shader_set(shader, uniform, &value, 1);
}

RKN_INLINE void rkn_shader_set_vec2(rkn_shader shader, const char *uniform, vec2s value) {
    rkn_shader_set(shader, uniform, value.raw, 2);
}

// As a vec4 from 0 to 1, not premultiplied.
RKN_INLINE void rkn_shader_set_color(rkn_shader shader, const char *uniform, rkn_color color) {
    float values[4];
    for (int i = 0; i < 4; i++) values[i] = (float)(color >> (24 - 8 * i) & 255) / 255;
    rkn_shader_set(shader, uniform, values, 4);
}

// Whether the back end runs shaders. What a step reads is recorded.
RKN_INLINE bool rkn_shader_supported(void) { return rkn_shader_table()->supported(); }
