// Compiling the shaders of assets/shaders, with or without a game's own, and setting their uniforms.
#include "state.h"

#include "quad.frag.h"
#include "quad.vert.h"

#include <ctype.h>
#include <rekindle/str.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

_Static_assert(RKN_RENDER_LINEAR == 1 && RKN_RENDER_TRIANGLE == 2, "the preamble repeats these");
static const char preamble[] = "#version 330 core\n"
                               "#define LINEAR 1u\n"
                               "#define TRIANGLE 2u\n"
                               "#define BIAS (1.0 / 128.0)\n";

// Drivers write "0:12(5): error", "0(12) : error" or "ERROR: 0:12: ". Returns what follows, and sets the
// line.
static const char *skip_place(const char *message, long *line) {
    const char *at = message + strspn(message, "ERROWANIG: ");
    if (!isdigit((unsigned char)at[0]) || (at[1] != ':' && at[1] != '(')) return message;
    char *after;
    *line = strtol(at + 2, &after, 10);
    if (*after == '(') after += strcspn(after, ")");
    return after + strspn(after, "): ");
}

// Fails with the driver's messages, in the form that editors can follow.
static bool fail_with_log(const char *name, char *log) {
    rkn_buffer text = {0};
    for (char *message = log, *next; *message; message = next) {
        next = message + strcspn(message, "\n");
        if (*next) *next++ = 0;
        if (!*message) continue;
        long line = 0;
        const char *cause = skip_place(message, &line);
        rkn_buffer_printf(&text, "%s%s:", text.size ? "\n" : "", name);
        if (line > 0) rkn_buffer_printf(&text, "%ld:", line);
        rkn_buffer_printf(&text, " %s", cause);
    }
    (void)rkn_fail("%s", text.size ? text.data : "a shader was refused without a reason");
    rkn_buffer_free(&text);
    return false;
}

static bool attach_stage(GLuint to, GLenum stage, const char *name, const char *const *parts, GLsizei count) {
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, count, parts, NULL);
    glCompileShader(shader);
    GLint compiled = GL_FALSE;
    char log[2048] = "";
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    if (compiled) glAttachShader(to, shader);
    glDeleteShader(shader);
    return compiled || fail_with_log(name, log);
}

static bool link_program(GLuint made, const char *name) {
    glLinkProgram(made);
    GLint linked = GL_FALSE;
    char log[2048] = "";
    glGetProgramiv(made, GL_LINK_STATUS, &linked);
    glGetProgramInfoLog(made, sizeof log, NULL, log);
    if (linked) return true;
    if (strstr(log, "shade'") || strstr(log, "\"shade"))
        return rkn_fail("%s: it must define vec4 shade(vec2 uv, vec4 tint)", name);
    return fail_with_log(name, log);
}

static uint32_t program_create(const char *name, const char *variant, const char *custom) {
    const char *vertex[] = {preamble, variant, (const char *)quad_vert};
    const char *fragment[] = {preamble, variant, (const char *)quad_frag, "#line 1\n", custom};
    GLuint made = glCreateProgram();
    bool linked = attach_stage(made, GL_VERTEX_SHADER, name, vertex, RKN_COUNT(vertex)) &&
                  attach_stage(made, GL_FRAGMENT_SHADER, name, fragment, RKN_COUNT(fragment)) &&
                  link_program(made, name);
    uint32_t id = linked ? rkn_handles_take(&gl->programs).index : 0;
    if (!id) {
        glDeleteProgram(made);
        return 0;
    }
    program *kept = &gl->programs.items[id];
    kept->name = made;
    kept->view_points = glGetUniformLocation(made, "rkn_view_points");
    kept->view_matrix = glGetUniformLocation(made, "rkn_view_matrix");
    kept->texel_size = glGetUniformLocation(made, "rkn_texel_size");
    kept->target_size = glGetUniformLocation(made, "rkn_target_size");
    return id;
}

// Mesa's software driver fills rectangles only if no input is flat. A game's own shader gets exact values.
#define BUILT_IN "#define CONSTANT noperspective\n#define ALL_NEAREST "

bool programs_start(void) {
    gl->nearest_only = program_create("quad.frag", BUILT_IN "true\n", "");
    gl->any_filter = gl->nearest_only ? program_create("quad.frag", BUILT_IN "false\n", "") : 0;
    return gl->any_filter != 0;
}

uint32_t program_create_custom(const char *name, const char *source) {
    return program_create(name, "#define CONSTANT flat\n#define ALL_NEAREST false\n#define CUSTOM\n", source);
}

void program_destroy(uint32_t id) {
    program *gone = &gl->programs.items[id];
    glDeleteProgram(gone->name);
    rkn_handle handle = {id, gone->slot.generation};
    rkn_handles_release(&gl->programs, handle);
}

static void set_uniform(GLuint in, const rkn_render_uniform *uniform) {
    GLuint index = GL_INVALID_INDEX;
    glGetUniformIndices(in, 1, &uniform->name, &index);
    if (index == GL_INVALID_INDEX) return;
    GLint type = 0, place = glGetUniformLocation(in, uniform->name), whole[4];
    glGetActiveUniformsiv(in, 1, &index, GL_UNIFORM_TYPE, &type);
    const float *value = uniform->value;
    for (size_t i = 0; i < 4; i++) whole[i] = value[i] > -2e9F && value[i] < 2e9F ? (GLint)value[i] : 0;
    switch (type) {
    case GL_FLOAT:
    case GL_BOOL: glUniform1fv(place, 1, value); break;
    case GL_FLOAT_VEC2: glUniform2fv(place, 1, value); break;
    case GL_FLOAT_VEC3: glUniform3fv(place, 1, value); break;
    case GL_FLOAT_VEC4: glUniform4fv(place, 1, value); break;
    case GL_INT: glUniform1iv(place, 1, whole); break;
    case GL_INT_VEC2: glUniform2iv(place, 1, whole); break;
    case GL_INT_VEC3: glUniform3iv(place, 1, whole); break;
    case GL_INT_VEC4: glUniform4iv(place, 1, whole); break;
    default: break;
    }
}

void program_use(const rkn_render_batch *batch, const image *target) {
    uint32_t plain = batch->flags & RKN_RENDER_LINEAR ? gl->any_filter : gl->nearest_only;
    const program *chosen = &gl->programs.items[batch->shader ? batch->shader : plain];
    const rkn_render_view *view = &batch->view;
    glUseProgram(chosen->name);
    glUniform4f(chosen->view_points, view->from_x, view->from_y, view->to_x, view->to_y);
    glUniform4f(chosen->view_matrix, view->xx, view->xy, view->yx, view->yy);
    const image *source = &gl->images.items[batch->image];
    glUniform2f(chosen->texel_size, 1 / (float)source->width, 1 / (float)source->height);
    glUniform2f(chosen->target_size, (float)target->width, (float)target->height);
    for (size_t i = 0; i < batch->uniform_count; i++) set_uniform(chosen->name, &batch->uniforms[i]);
}
