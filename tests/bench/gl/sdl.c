// The sprite workloads through SDL's renderer API, GL and software alike.
// Built twice: against SDL2, and with BENCH_SDL3 against SDL3.

#include "../workloads/sprites.h"

#ifdef BENCH_SDL3
#include <SDL3/SDL.h>
typedef SDL_FColor vertex_color;
static const vertex_color white = {1, 1, 1, 1};
#else
#include <SDL2/SDL.h>
typedef SDL_Color vertex_color;
static const vertex_color white = {255, 255, 255, 255};
#define SDL_FlushRenderer SDL_RenderFlush
#define SDL_RenderTexture SDL_RenderCopyF
#define SDL_RenderTextureRotated SDL_RenderCopyExF
#define SDL_SCALEMODE_NEAREST SDL_ScaleModeNearest
#endif

typedef struct {
    float *corners, *uvs;
    int *indices;
} quad_batch;

static void *require_sdl(void *object) {
    bench_require(object != NULL, SDL_GetError());
    return object;
}

#ifdef BENCH_SDL3
static SDL_Renderer *open_renderer(bool software) {
    if (software)
        return SDL_CreateSoftwareRenderer(
            SDL_CreateSurface(BENCH_WIDTH, BENCH_HEIGHT, SDL_PIXELFORMAT_XRGB8888));
    SDL_Init(SDL_INIT_VIDEO);
    SDL_Window *window = SDL_CreateWindow("bench", BENCH_WIDTH, BENCH_HEIGHT, SDL_WINDOW_OPENGL);
    return SDL_CreateRenderer(require_sdl(window), "opengl");
}

static void save_picture(const bench_run *run, SDL_Renderer *renderer) {
    SDL_Surface *frame = require_sdl(SDL_RenderReadPixels(renderer, NULL));
    SDL_Surface *rgba = require_sdl(SDL_ConvertSurface(frame, SDL_PIXELFORMAT_RGBA32));
    bench_save_picture(run, rgba->pixels, false);
    SDL_DestroySurface(rgba);
    SDL_DestroySurface(frame);
}
#else
static SDL_Renderer *open_renderer(bool software) {
    if (software)
        return SDL_CreateSoftwareRenderer(
            SDL_CreateRGBSurfaceWithFormat(0, BENCH_WIDTH, BENCH_HEIGHT, 32, SDL_PIXELFORMAT_RGB888));
    // Naming a driver turns batching off unless it is asked for.
    SDL_SetHint(SDL_HINT_RENDER_DRIVER, "opengl");
    SDL_SetHint(SDL_HINT_RENDER_BATCHING, "1");
    SDL_Init(SDL_INIT_VIDEO);
    SDL_Window *window = SDL_CreateWindow("bench", 0, 0, BENCH_WIDTH, BENCH_HEIGHT, SDL_WINDOW_OPENGL);
    return SDL_CreateRenderer(require_sdl(window), -1, SDL_RENDERER_ACCELERATED);
}

static void save_picture(const bench_run *run, SDL_Renderer *renderer) {
    void *rgba = bench_alloc(BENCH_WIDTH * BENCH_HEIGHT, 4);
    SDL_RenderReadPixels(renderer, NULL, SDL_PIXELFORMAT_RGBA32, rgba, BENCH_WIDTH * 4);
    bench_save_picture(run, rgba, false);
    free(rgba);
}
#endif

// ARGB is the format that SDL's fastest blitters take.
static SDL_Texture *make_texture(SDL_Renderer *renderer, int size, int index) {
    uint8_t rgba[BENCH_MAX_SPRITE_SIZE * BENCH_MAX_SPRITE_SIZE * 4], argb[sizeof rgba];
    bench_sprite_pixels(rgba, size, index);
    SDL_ConvertPixels(size, size, SDL_PIXELFORMAT_RGBA32, rgba, size * 4, SDL_PIXELFORMAT_ARGB8888, argb,
                      size * 4);
    SDL_Texture *texture = require_sdl(
        SDL_CreateTexture(renderer, SDL_PIXELFORMAT_ARGB8888, SDL_TEXTUREACCESS_STATIC, size, size));
    SDL_UpdateTexture(texture, NULL, argb, size * 4);
    SDL_SetTextureBlendMode(texture, SDL_BLENDMODE_BLEND);
    SDL_SetTextureScaleMode(texture, SDL_SCALEMODE_NEAREST);
    return texture;
}

static void draw_each(SDL_Renderer *renderer, SDL_Texture **textures, const bench_sprite_scene *scene,
                      float shift) {
    for (int i = 0; i < scene->count; i++) {
        const bench_sprite *sprite = &scene->sprites[i];
        SDL_FRect place = {sprite->x + shift, sprite->y, (float)scene->size, (float)scene->size};
        if (scene->rotated)
            SDL_RenderTextureRotated(renderer, textures[sprite->texture], NULL, &place,
                                     sprite->angle * 57.29578f, NULL, SDL_FLIP_NONE);
        else
            SDL_RenderTexture(renderer, textures[sprite->texture], NULL, &place);
    }
}

// Texture coordinates and indices never change, so they are written once.
static quad_batch make_batch(int count) {
    quad_batch batch = {bench_alloc(count, sizeof(float[8])), bench_alloc(count, sizeof(float[8])),
                        bench_alloc(count, sizeof(int[6]))};
    for (int i = 0; i < count; i++) {
        int first = i * 4;
        memcpy(&batch.uvs[i * 8], (float[]){0, 0, 1, 0, 1, 1, 0, 1}, sizeof(float[8]));
        memcpy(&batch.indices[i * 6], (int[]){first, first + 1, first + 2, first, first + 2, first + 3},
               sizeof(int[6]));
    }
    return batch;
}

static void draw_batch(SDL_Renderer *renderer, SDL_Texture *texture, const bench_sprite_scene *scene,
                       float shift, const quad_batch *batch) {
    for (int i = 0; i < scene->count; i++) {
        float left = scene->sprites[i].x + shift, right = left + (float)scene->size;
        float top = scene->sprites[i].y, bottom = top + (float)scene->size;
        memcpy(&batch->corners[i * 8], (float[]){left, top, right, top, right, bottom, left, bottom},
               sizeof(float[8]));
    }
    SDL_RenderGeometryRaw(renderer, texture, batch->corners, sizeof(float[2]), &white, 0, batch->uvs,
                          sizeof(float[2]), scene->count * 4, batch->indices, scene->count * 6, sizeof(int));
}

static void sprites(bench_run *run) {
    bool software = strstr(run->name, "soft-"), batched = strstr(run->name, "-array");
    SDL_Renderer *renderer = require_sdl(open_renderer(software));
    void (*gl_finish)(void) = NULL;
    if (!software) gl_finish = (void (*)(void))SDL_GL_GetProcAddress("glFinish");

    bench_sprite_scene scene = bench_sprite_scene_make(run);
    SDL_Texture *textures[BENCH_MAX_TEXTURES] = {0};
    for (int i = 0; i < scene.texture_count; i++) textures[i] = make_texture(renderer, scene.size, i);
    quad_batch batch = batched ? make_batch(scene.count) : (quad_batch){0};

    SDL_SetRenderDrawColor(renderer, 0, 0, 0, 255);
    while (bench_next(run, scene.frames)) {
        bench_start(run);
        SDL_RenderClear(renderer);
        if (batched)
            draw_batch(renderer, textures[0], &scene, bench_sprite_shift(run), &batch);
        else
            draw_each(renderer, textures, &scene, bench_sprite_shift(run));
        SDL_FlushRenderer(renderer);
        if (gl_finish) gl_finish();
        bench_stop(run);
    }
    if (run->picture) save_picture(run, renderer);
    run->check = (uint64_t)scene.count;
}

int main(int argc, char **argv) {
    static const bench_workload workloads[] = {{"gl-cpu-w1", sprites},
                                               {"gl-cpu-w2", sprites},
                                               {"gl-cpu-w3", sprites},
                                               {"gl-cpu-array", sprites},
                                               {"gl-frame-w1", sprites},
                                               {"gl-frame-w2", sprites},
                                               {"gl-frame-w3", sprites},
                                               {"soft-w1", sprites},
                                               {"soft-w2", sprites},
                                               {"soft-w3", sprites},
                                               {NULL, NULL}};
    return bench_main(argc, argv, workloads);
}
