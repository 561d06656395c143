// The `soft` render back end: it draws on the processor, and needs no GL driver. bins.h says how.
#include "bins.h"

#include <rekindle/jobs.h>
#include <rekindle/log.h>
#include <rekindle/module.h>
#include <rekindle/os.h>
#include <rekindle/surface.h>
#include <string.h>

// A long pass is drawn in slices, so that its commands stay in the cache and their memory is bounded.
enum { SLICE_QUADS = 1 << 17, MIN_CHUNK_QUADS = 2048, CHUNKS_FOR_EACH_LANE = 2, LINE_PIXELS = 16 };
#define ARENA_BYTES ((size_t)1 << 30)

typedef struct {
    image_pool images;
    rkn_array(rkn_arena *) arenas; // One for each chunk, so that their growth does not depend on the threads.
    bool uses_avx2;
    bool has_failed;
} soft_state;

RKN_STATE(soft_state, soft);

static void read_info(rkn_render_info *info, size_t size) {
    rkn_render_info ours = {.name = "soft",
                            .device = soft->uses_avx2 ? "AVX2" : "portable",
                            .abilities = RKN_RENDER_CAN_DRAW,
                            .max_size = MAX_IMAGE_SIZE,
                            .max_pages = MAX_IMAGE_PAGES};
    RKN_WRITE_OUT(info, size, ours);
}

// Images

static uint32_t image_create(const rkn_render_image_desc *desc, size_t size) {
    RKN_READ_DESC(rkn_render_image_desc, desc, size, 0);
    if (min_int(min_int(desc->width, desc->height), desc->pages) < 1 ||
        max_int(desc->width, desc->height) > MAX_IMAGE_SIZE ||
        desc->pages > (desc->is_target ? 1 : MAX_IMAGE_PAGES))
        return rkn_fail("cannot make an image of %dx%d with %d pages", desc->width, desc->height,
                        desc->pages);

    // With an odd number of cache lines in a row, the rows of a sprite do not compete for one set of the
    // cache.
    int32_t stride = ((desc->width + LINE_PIXELS - 1) / LINE_PIXELS | 1) * LINE_PIXELS;
    size_t bytes =
        ((size_t)stride * (size_t)desc->height * (size_t)desc->pages + LINE_PIXELS) * sizeof(uint32_t);
    // What is not cleared costs no memory until it is written, and most of an atlas never is.
    uint32_t *pixels = desc->is_target ? rkn_alloc(bytes) : rkn_realloc(NULL, bytes);
    rkn_handle handle = pixels ? rkn_handles_take(&soft->images) : (rkn_handle){0, 0};
    if (!handle.index) {
        rkn_free(pixels);
        return 0;
    }
    image *made = &soft->images.items[handle.index];
    *made = (image){made->slot, pixels, desc->width, desc->height, desc->pages, stride, desc->is_target};
    return handle.index;
}

static void image_destroy(uint32_t number) {
    image *doomed = image_find(&soft->images, number);
    if (!doomed) return;
    rkn_free(doomed->pixels);
    rkn_handles_release(&soft->images, ((rkn_handle){number, doomed->slot.generation}));
}

static bool find_target(uint32_t number, image *target) {
    if (number) {
        const image *found = image_find(&soft->images, number);
        if (!found || !found->is_target) return rkn_fail("image %u is not a target", number);
        *target = *found;
        return true;
    }
    *target = (image){.pages = 1, .is_target = true};
    rkn_surface_size(&target->width, &target->height);
    target->pixels = rkn_surface_pixels(&target->stride);
    return target->pixels != NULL;
}

static void image_write(uint32_t number, int32_t page, rkn_render_area area, const uint32_t *pixels,
                        size_t stride) {
    const image *into = image_find(&soft->images, number);
    if (into && rkn_render_area_inside(area, into->width, into->height) && page >= 0 && page < into->pages)
        copy_rows(image_at(into, page, area.x, area.y), (size_t)into->stride, pixels, stride, area);
}

static bool image_read(uint32_t number, rkn_render_area area, uint32_t *pixels, size_t stride) {
    image from;
    if (!find_target(number, &from)) return false;
    if (!rkn_render_area_inside(area, from.width, from.height))
        return rkn_fail("%dx%d pixels at (%d, %d) are not inside a target of %dx%d", area.width, area.height,
                        area.x, area.y, from.width, from.height);
    copy_rows(pixels, stride, image_at(&from, 0, area.x, area.y), (size_t)from.stride, area);
    return true;
}

static uint32_t shader_create(const char *name, const char *source) {
    (void)source;
    return rkn_fail("%s: the soft renderer has no shaders; they need render = gl", name);
}

static uint32_t buffer_create(const rkn_render_quad *quads, size_t count) {
    (void)quads, (void)count;
    return rkn_fail("the soft renderer keeps no quads");
}

static void destroy_nothing(uint32_t id) { (void)id; }

// Drawing

static void bin_job(size_t index, uint32_t lane, void *user) {
    (void)lane;
    const drawing *work = user;
    bin_chunk(work, &work->chunks[index], soft->arenas.items[index]);
}

static void paint_job(size_t index, uint32_t lane, void *work) {
    (void)lane;
#ifdef SOFT_HAS_AVX2
    if (soft->uses_avx2) {
        paint_tile_avx2(work, index);
        return;
    }
#endif
    paint_tile_portable(work, index);
}

static bool draw_slice(drawing *work, size_t first, size_t count) {
    rkn_array_each (arena, &soft->arenas) rkn_arena_reset(*arena);
    size_t tiles = (size_t)work->columns * (size_t)work->rows, most_chunks = soft->arenas.count;
    size_t chunks = count / MIN_CHUNK_QUADS < most_chunks ? count / MIN_CHUNK_QUADS + 1 : most_chunks;
    work->chunk_count = chunks;
    work->chunks = rkn_arena_alloc(soft->arenas.items[0], chunks * sizeof(chunk));
    bin *bins = rkn_arena_alloc(soft->arenas.items[0], chunks * tiles * sizeof *bins);
    if (!work->chunks || !bins) return false;
    memset(bins, 0, chunks * tiles * sizeof *bins);
    for (size_t i = 0; i < chunks; i++) {
        size_t begin = count * i / chunks, end = count * (i + 1) / chunks;
        work->chunks[i] = (chunk){.first = first + begin, .count = end - begin, .bins = bins + i * tiles};
    }
    rkn_parallel_for(chunks, bin_job, work);
    rkn_parallel_for(tiles, paint_job, work);
    for (size_t i = 0; i < chunks; i++)
        if (work->chunks[i].ran_out) return rkn_fail("out of memory for its commands");
    return true;
}

static bool draw_pass(const rkn_render_pass *pass) {
    drawing work = {.pass = pass, .images = &soft->images, .clear = pass->clear};
    if (!find_target(pass->target, &work.target)) return false;
    work.columns = (work.target.width + TILE_WIDTH - 1) / TILE_WIDTH;
    work.rows = (work.target.height + TILE_HEIGHT - 1) / TILE_HEIGHT;
    for (size_t first = 0; first < pass->quad_count || work.clear; first += SLICE_QUADS, work.clear = false) {
        size_t left = pass->quad_count - first;
        if (!draw_slice(&work, first, left < SLICE_QUADS ? left : SLICE_QUADS)) return false;
    }
    return true;
}

static void draw(const rkn_render_pass *pass, size_t size) {
    RKN_READ_DESC(rkn_render_pass, pass, size, 0);
    if (draw_pass(pass) || soft->has_failed) return;
    soft->has_failed = true;
    rkn_log_error("a frame was not drawn in full: %s", rkn_error());
}

static void present(void) { rkn_surface_present_pixels(); }

// The module

static void read_settings(void) {
#ifdef SOFT_HAS_AVX2
    rkn_cpu_info cpu;
    rkn_os_cpu(&cpu);
    soft->uses_avx2 = cpu.has_avx2 && rkn_config_bool("soft.avx2");
#endif
}

static bool start(void) {
    read_settings();
    size_t most_chunks = (size_t)rkn_parallel_lanes() * CHUNKS_FOR_EACH_LANE;
    if (!rkn_array_reserve(&soft->arenas, most_chunks)) return false;
    while (soft->arenas.count < most_chunks) {
        rkn_arena *arena = rkn_arena_create(ARENA_BYTES);
        if (!arena) return false;
        soft->arenas.items[soft->arenas.count++] = arena;
    }
    return true;
}

static void release(void) {
    rkn_array_each (each, &soft->images) rkn_free(each->pixels);
    rkn_array_each (arena, &soft->arenas) rkn_arena_destroy(*arena);
    rkn_array_free(&soft->images);
    rkn_array_free(&soft->arenas);
}

static const rkn_render_api table = {
    .info = read_info,
    .image_create = image_create,
    .image_write = image_write,
    .image_read = image_read,
    .image_destroy = image_destroy,
    .shader_create = shader_create,
    .shader_destroy = destroy_nothing,
    .buffer_create = buffer_create,
    .buffer_destroy = destroy_nothing,
    .draw = draw,
    .present = present,
};

RKN_MODULE("soft", .state = &rkn_state, RKN_PROVIDES(RKN_TABLE(RKN_RENDER_INTERFACE, table)),
           RKN_HOOKS({RKN_PHASE_CONFIG_CHANGED, 0, read_settings}),
           RKN_SETTINGS({.key = "soft.avx2",
                         .fallback = "true",
                         .kind = RKN_SETTING_BOOL,
                         .help = "Use AVX2 where the processor has it. The picture is the same without."}),
           .start = start, .release = release);
