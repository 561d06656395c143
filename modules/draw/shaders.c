// Custom shaders. The asset is only the text: whether it compiles depends on the back end, which the world
// must not. So it is compiled here, when it is first drawn with, and again whenever the text has changed.
#include "state.h"

#include <rekindle/asset_loader.h>
#include <rekindle/journal.h>
#include <rekindle/str.h>
#include <rekindle/time.h>
#include <string.h>

#define KIND "shader"
#define SUPPORT_RECORD RKN_RECORD_KIND('S', 'H', 'D', 'R')

enum { MAX_SOURCE_BYTES = 1 << 20 };

typedef struct {
    uint64_t hash;
    char text[];
} shader_file;

static void *decode_file(rkn_load *load, const char *path) {
    rkn_bytes file = rkn_load_read(load, NULL);
    if (!file.data) return NULL;
    if (file.size > MAX_SOURCE_BYTES || memchr(file.data, 0, file.size)) {
        (void)rkn_fail("%s: a shader must be UTF-8 text of at most %d bytes", path, MAX_SOURCE_BYTES);
        return NULL;
    }
    if (strncmp(file.data, "\xef\xbb\xbf", 3) == 0)
        file = (rkn_bytes){(const char *)file.data + 3, file.size - 3};
    shader_file *source = rkn_alloc(sizeof *source + file.size + 1);
    if (!source) return NULL;
    source->hash = rkn_hash(file.data, file.size) | 1;
    memcpy(source->text, file.data, file.size);
    rkn_load_describe(load, file.size, NULL);
    return source;
}

static void unload_file(rkn_asset asset, void *data) {
    (void)asset;
    rkn_free(data);
}

void shaders_register(void) {
    if (!rkn_asset_register(.kind = KIND, .extensions = "glsl, frag", .handle = RKN_TYPE(rkn_shader),
                            .decode = decode_file, .unload = unload_file))
        complain();
}

void shaders_unregister(void) { rkn_asset_unregister(KIND); }

static shader_record *shader_of(rkn_shader handle) {
    if (handle.id == 0) return NULL;
    const uint64_t *index = rkn_map_find(&draw->shader_index, handle.id);
    if (index) return &draw->shaders.items[*index];
    const char *path = rkn_asset_path(handle);
    if (!path || !*path || rkn_asset_find(KIND, path).id != handle.id) {
        (void)refuse("%u is not the handle of a shader", handle.id);
        return NULL;
    }
    shader_record fresh = {.uniforms[0].name = rkn_intern("time"), .uniform_count = 1};
    if (rkn_array_push(&draw->shaders, fresh) &&
        rkn_map_put(&draw->shader_index, handle.id, draw->shaders.count - 1))
        return &draw->shaders.items[draw->shaders.count - 1];
    complain();
    return NULL;
}

static void keep_source(shader_record *shader, const char *text) {
    size_t size = strlen(text) + 1;
    rkn_free(shader->good_source);
    shader->good_source = rkn_alloc(size);
    if (shader->good_source) memcpy(shader->good_source, text, size);
}

// Files change only between frames, so no setup of this frame names the program that is replaced.
static void compile_if_changed(shader_record *shader, rkn_shader handle) {
    const shader_file *file = rkn_asset_cached(handle);
    if (!file || file->hash == shader->tried) return;
    shader->tried = file->hash;
    const char *path = rkn_asset_path(handle);
    uint32_t program = rkn_render_shader_create(path, file->text);
    if (program) {
        if (shader->program) rkn_render_shader_destroy(shader->program);
        shader->program = program;
        keep_source(shader, file->text);
        return;
    }
    rkn_log_error("%s\n%s", rkn_error(),
                  shader->good_source ? "The last good version stays: fix it and save."
                                      : "Drawing goes on without this shader: fix it and save.");
    if (!shader->program && shader->good_source)
        shader->program = rkn_render_shader_create(path, shader->good_source);
}

void shader_fill_setup(rkn_shader handle, batch_setup *setup) {
    shader_record *shader = shader_of(handle);
    if (!shader) return;
    if (!(draw->renderer.abilities & RKN_RENDER_CAN_SHADE)) {
        if (draw->renderer.abilities & RKN_RENDER_CAN_DRAW && !draw->told_of_no_shaders)
            rkn_log_warn("the %s renderer has no custom shaders: drawing without %s and any other",
                         draw->renderer.name, rkn_asset_path(handle));
        draw->told_of_no_shaders = true;
        return;
    }
    compile_if_changed(shader, handle);
    if (!shader->program) return;
    shader->uniforms[0].value[0] = (float)rkn_time_real();

    // Pushing one shader for sprite after sprite still makes one batch, while its values stay the same.
    size_t count = shader->uniform_count, first = draw->uniforms.count;
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): equal bits are what lets a batch be shared.
    if (first >= count && memcmp(draw->uniforms.items + first - count, shader->uniforms,
                                 count * sizeof *shader->uniforms) == 0) {
        first -= count;
    } else {
        if (!rkn_array_reserve(&draw->uniforms, first + count) && !complain()) return;
        memcpy(draw->uniforms.items + first, shader->uniforms, count * sizeof *shader->uniforms);
        draw->uniforms.count += count;
    }
    setup->program = shader->program;
    setup->first_uniform = (uint32_t)first;
    setup->uniform_count = (uint32_t)count;
}

static rkn_shader shader_load(const char *path) {
    return (rkn_shader){rkn_asset_request(.kind = KIND, .path = path).id};
}

static void shader_set(rkn_shader handle, const char *name, const float *values, size_t count) {
    shader_record *shader = shader_of(handle);
    if (!shader) return;
    size_t index = 0;
    while (index < shader->uniform_count && strcmp(shader->uniforms[index].name, name) != 0) index++;
    if (count < 1 || count > 4 || index == RKN_COUNT(shader->uniforms)) {
        (void)refuse("%s: cannot set \"%s\": a shader has up to %d uniforms, of 1 to 4 values each",
                     rkn_asset_path(handle), name, RKN_MAX_UNIFORMS);
        return;
    }
    if (index == shader->uniform_count) shader->uniforms[shader->uniform_count++].name = rkn_intern(name);
    memcpy(shader->uniforms[index].value, values, count * sizeof *values);
    if (context_top()->shader.id == handle.id) queue_context_changed();
}

static bool shader_supported(void) {
    uint8_t supported = (draw->renderer.abilities & RKN_RENDER_CAN_SHADE) != 0;
    rkn_bytes answer;
    if (rkn_journal_recall(SUPPORT_RECORD, 0, &answer) && answer.size == 1)
        return *(const uint8_t *)answer.data != 0;
    rkn_journal_note(SUPPORT_RECORD, 0, (rkn_bytes){&supported, 1});
    return supported;
}

void shaders_drop(bool destroy) {
    rkn_array_each (each, &draw->shaders) {
        if (destroy && each->program) rkn_render_shader_destroy(each->program);
        each->program = 0;
        each->tried = 0;
    }
    draw->told_of_no_shaders = false;
}

void shaders_release(void) {
    rkn_array_each (each, &draw->shaders) rkn_free(each->good_source);
    rkn_array_free(&draw->shaders);
    rkn_map_free(&draw->shader_index);
}

const rkn_shader_api shader_api = {.load = shader_load, .set = shader_set, .supported = shader_supported};
