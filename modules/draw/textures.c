// Texture handles and their pixels. A file's are an asset. Those made in memory only borrow a handle from the
// asset module, so that making one changes nothing in the world.
#include "state.h"

#include "placeholder.png.h"

#include <rekindle/asset_loader.h>
#include <rekindle/journal.h>
#include <rekindle/loop.h>
#include <rekindle/str.h>
#include <string.h>

#define KIND "texture"
#define MADE_MOUNT "made:/"
#define SIZE_RECORD RKN_RECORD_KIND('T', 'E', 'X', 'S')

static texture_record *texture_at(size_t slot) {
    size_t count = draw->textures.count;
    if (slot >= count) {
        if (!rkn_array_reserve(&draw->textures, slot + 1) || !rkn_array_reserve(&draw->placements, slot + 1))
            return NULL;
        memset(draw->textures.items + count, 0, (slot + 1 - count) * sizeof(texture_record));
        memset(draw->placements.items + count, 0, (slot + 1 - count) * sizeof(placement));
        draw->textures.count = draw->placements.count = slot + 1;
    }
    return &draw->textures.items[slot];
}

// NULL for null, and for a number that the asset module never gave out.
static texture_record *texture_of(rkn_texture handle) {
    size_t slot = texture_slot(handle);
    if (slot < draw->textures.count && draw->textures.items[slot].kind) return &draw->textures.items[slot];
    if (handle.id == 0) return NULL;
    const char *path = rkn_asset_path(handle);
    if (!path || !*path || rkn_asset_find(KIND, path).id != handle.id) {
        (void)refuse("%u is not the handle of a texture", handle.id);
        return NULL;
    }
    texture_record *texture = texture_at(slot);
    if (texture)
        texture->kind = strncmp(path, MADE_MOUNT, strlen(MADE_MOUNT)) == 0 ? TEXTURE_GONE : TEXTURE_FILE;
    else
        complain();
    return texture;
}

static void set_file_source(size_t slot, const rkn_image *image) {
    texture_record *texture = &draw->textures.items[slot];
    if (texture->source.pixels == (image ? image->pixels : NULL)) return;
    texture_evict(slot);
    texture->source = image ? *image : (rkn_image){0};
}

texture_record *texture_refresh(rkn_texture handle) {
    texture_record *texture = texture_of(handle);
    if (texture && texture->kind == TEXTURE_FILE)
        set_file_source(texture_slot(handle), rkn_asset_cached(handle));
    return texture;
}

// Files

static void *decode_file(rkn_load *load, const char *path) {
    rkn_bytes file = rkn_load_read(load, NULL);
    loaded_texture *loaded = file.data ? rkn_alloc(sizeof *loaded) : NULL;
    rkn_image *image = loaded ? &loaded->source : NULL;
    if (image && image_decode(path, file, image)) {
        rkn_asset_facts facts = {.width = (uint32_t)image->width, .height = (uint32_t)image->height};
        rkn_load_describe(load, image_bytes(image), &facts);
        return loaded;
    }
    rkn_free(loaded);
    return NULL;
}

static rkn_finish finish_file(rkn_asset asset, void *data) {
    loaded_texture *loaded = data;
    if (staging_advance(loaded)) return RKN_FINISH_MORE;
    rkn_texture handle = {asset.id};
    texture_record *texture = texture_of(handle);
    if (texture) {
        set_file_source(texture_slot(handle), &loaded->source);
        staging_hand_over(loaded, texture);
    }
    return RKN_FINISH_DONE;
}

static void unload_file(rkn_asset asset, void *data) {
    staging_discard(data);
    rkn_image *image = data;
    size_t slot = texture_slot((rkn_texture){asset.id});
    if (slot < draw->textures.count && draw->textures.items[slot].source.pixels == image->pixels)
        set_file_source(slot, NULL);
    rkn_free(image->pixels);
    rkn_free(image);
}

void textures_register(void) {
    if (!rkn_asset_register(.kind = KIND, .extensions = "png, jpg, jpeg, tga, bmp",
                            .handle = RKN_TYPE(rkn_texture), .decode = decode_file, .finish = finish_file,
                            .unload = unload_file))
        complain();
}

void textures_unregister(void) { rkn_asset_unregister(KIND); }

static rkn_texture texture_load(const char *path) {
    return (rkn_texture){rkn_asset_request(.kind = KIND, .path = path).id};
}

// Made in memory

static void unmake(size_t slot) {
    texture_evict(slot);
    texture_record *made = &draw->textures.items[slot];
    rkn_free(made->source.pixels);
    *made = (texture_record){.kind = TEXTURE_GONE, .filter = made->filter, .shares = made->shares};
}

// The texture of that name, kept if it is of this kind and size, and otherwise emptied.
static texture_record *claim(const char *name, texture_kind kind, int32_t width, int32_t height,
                             rkn_texture *handle) {
    if (!name || !*name) {
        (void)refuse("a texture that is made in memory needs a name");
        return NULL;
    }
    if (width < 1 || height < 1 || width > RKN_MAX_TEXTURE_SIZE || height > RKN_MAX_TEXTURE_SIZE) {
        (void)refuse("texture \"%s\" cannot be %dx%d: each side must be from 1 to %d", name, width, height,
                     RKN_MAX_TEXTURE_SIZE);
        return NULL;
    }
    handle->id = rkn_asset_find(KIND, rkn_intern_printf(MADE_MOUNT "%s", name)).id;
    texture_record *texture = texture_of(*handle);
    if (!texture) {
        (void)refuse("cannot make texture \"%s\": %s", name, rkn_error());
        return NULL;
    }
    if (texture->kind != kind || texture->source.width != width || texture->source.height != height)
        unmake(texture_slot(*handle));
    texture->doomed = false;
    return texture;
}

static void mark_stale(texture_record *texture, rkn_render_area area) {
    rkn_render_area old = texture->stale.width ? texture->stale : area;
    int32_t left = old.x < area.x ? old.x : area.x, top = old.y < area.y ? old.y : area.y;
    int32_t right = old.x + old.width > area.x + area.width ? old.x + old.width : area.x + area.width;
    int32_t bottom = old.y + old.height > area.y + area.height ? old.y + old.height : area.y + area.height;
    texture->stale = (rkn_render_area){left, top, right - left, bottom - top};
}

static void copy_in(texture_record *texture, rkn_render_area area, const uint8_t *pixels, size_t stride) {
    size_t row_bytes = (size_t)area.width * 4;
    for (size_t row = 0; row < (size_t)area.height; row++) {
        uint8_t *to = texture->source.pixels +
                      (((size_t)area.y + row) * (size_t)texture->source.width + (size_t)area.x) * 4;
        if (pixels)
            memcpy(to, pixels + row * (stride ? stride : row_bytes), row_bytes);
        else
            memset(to, 0, row_bytes);
    }
    mark_stale(texture, area);
}

static void texture_set_filter(rkn_texture handle, rkn_filter filter) {
    texture_record *texture = texture_of(handle);
    if (!texture || texture->filter == filter) return;
    texture->filter = filter;
    draw->placements.items[texture_slot(handle)].stamp = 0;
}

static rkn_texture texture_create(const rkn_texture_desc *desc, size_t size) {
    RKN_READ_DESC(rkn_texture_desc, desc, size, RKN_TEXTURE_DEFAULTS);
    rkn_texture handle = {0};
    texture_record *texture = claim(desc->name, TEXTURE_PIXELS, desc->width, desc->height, &handle);
    if (!texture) return (rkn_texture){0};
    bool is_new = texture->kind == TEXTURE_GONE;
    if (is_new && !image_allocate(&texture->source, desc->width, desc->height)) {
        texture->source = (rkn_image){0};
        (void)refuse("cannot make texture \"%s\": %s", desc->name, rkn_error());
        return (rkn_texture){0};
    }
    texture->kind = TEXTURE_PIXELS;
    texture->shares += desc->shared;
    if (desc->pixels || !is_new) copy_in(texture, image_area(&texture->source), desc->pixels, desc->stride);
    texture_set_filter(handle, (rkn_filter)desc->filter);
    return handle;
}

static rkn_texture texture_canvas(const char *name, int32_t width, int32_t height) {
    rkn_texture handle = {0};
    texture_record *texture = claim(name, TEXTURE_CANVAS, width, height, &handle);
    if (!texture) return (rkn_texture){0};
    texture->kind = TEXTURE_CANVAS;
    texture->source.width = width, texture->source.height = height;
    return handle;
}

static bool texture_update(rkn_texture handle, rkn_rect rect, const void *pixels, size_t stride) {
    texture_record *texture = texture_of(handle);
    if (!texture || texture->kind != TEXTURE_PIXELS)
        return refuse("rkn_texture_update() needs a texture from rkn_texture_create()");
    rkn_render_area whole = image_area(&texture->source),
                    area = is_unset(rect) ? whole : area_covered(rect, whole);
    if (!is_unset(rect) && ((float)area.width != rect.w || (float)area.height != rect.h))
        return refuse("%s: %gx%g pixels at (%g, %g) do not lie inside its %dx%d", rkn_asset_path(handle),
                      (double)rect.w, (double)rect.h, (double)rect.x, (double)rect.y, whole.width,
                      whole.height);
    if (area.width > 0 && area.height > 0) copy_in(texture, area, pixels, stride);
    return true;
}

static void texture_destroy(rkn_texture handle) {
    texture_record *texture = texture_of(handle);
    if (!texture || (texture->shares && --texture->shares)) return;
    if (texture->doomed || texture->kind == TEXTURE_GONE) return;
    if (texture->kind == TEXTURE_FILE)
        (void)refuse("%s comes from a file: let go of it with rkn_asset_release()", rkn_asset_path(handle));
    else
        texture->doomed = rkn_array_push(&draw->doomed_slots, (uint32_t)texture_slot(handle)) || complain();
}

void textures_end_frame(void) {
    rkn_array_each (slot, &draw->doomed_slots)
        if (draw->textures.items[*slot].doomed) unmake(*slot);
    draw->doomed_slots.count = 0;
}

// Reading

// Whether a made texture exists is not world state, so a step asks through the journal.
static vec2s recorded_size(rkn_texture handle, const texture_record *made) {
    int32_t size[2] = {made->doomed ? 0 : made->source.width, made->doomed ? 0 : made->source.height};
    const char *path = rkn_asset_path(handle);
    uint64_t question = rkn_hash(path, strlen(path));
    rkn_bytes answer;
    if (rkn_journal_recall(SIZE_RECORD, question, &answer) && answer.size == sizeof size)
        memcpy(size, answer.data, sizeof size);
    else
        rkn_journal_note(SIZE_RECORD, question, (rkn_bytes){size, sizeof size});
    return rkn_vec2((float)size[0], (float)size[1]);
}

static vec2s texture_size(rkn_texture handle) {
    bool in_step = rkn_loop_in_step();
    const texture_record *texture = in_step ? texture_of(handle) : texture_refresh(handle);
    if (!texture) return rkn_vec2(0, 0);
    if (texture->kind != TEXTURE_FILE) return recorded_size(handle, texture);
    if (!in_step) return rkn_vec2((float)texture->source.width, (float)texture->source.height);
    rkn_asset_facts facts = {0};
    rkn_asset_read_facts(handle, &facts);
    return rkn_vec2((float)facts.width, (float)facts.height);
}

static bool texture_ready(rkn_texture handle) { return texture_size(handle).x > 0; }

static bool read_target(uint32_t target, int32_t width, int32_t height, rkn_image *image) {
    if (!image_download(target, width, height, image)) return false;
    image_straighten(image);
    return true;
}

bool texture_read(rkn_texture handle, rkn_image *image) {
    *image = (rkn_image){0};
    if (rkn_loop_in_step()) return refuse("rkn_texture_read() cannot be replayed: call it from `draw`");
    if (handle.id == 0)
        return draw->frame ? read_target(0, draw->window.width, draw->window.height, image)
                           : rkn_fail("no frame has been drawn yet");
    texture_record *texture = texture_refresh(handle);
    if (!texture) return false;
    const rkn_image *source = &texture->source;
    if (texture->kind == TEXTURE_CANVAS)
        return canvas_image(texture) && read_target(texture->image, source->width, source->height, image);
    if (!source->pixels) return rkn_fail("%s has no pixels yet", rkn_asset_path(handle));
    if (!image_allocate(image, source->width, source->height)) return false;
    memcpy(image->pixels, source->pixels, image_bytes(source));
    return true;
}

// The module's own

static bool make_ink(rkn_image *ink) {
    if (!image_allocate(ink, 1, INK_HEIGHT)) return false;
    memset(ink->pixels, 255, image_bytes(ink));
    for (size_t i = 0; i < INK_FADE; i++) {
        uint8_t alpha = (uint8_t)((2 * i + 1) * 255 / ((size_t)2 * INK_FADE));
        ink->pixels[(INK_FADE_IN + i) * 4 + 3] = alpha;
        ink->pixels[(INK_FADE_OUT + i) * 4 + 3] = 255 - alpha;
    }
    return true;
}

bool textures_start(void) {
    if (!texture_at(OWN_TEXTURES - 1)) return false;
    texture_record *own = draw->textures.items;
    own[TEXTURE_INK] = own[TEXTURE_PLACEHOLDER] =
        (texture_record){.kind = TEXTURE_PIXELS, .filter = RKN_FILTER_NEAREST};
    return make_ink(&own[TEXTURE_INK].source) &&
           image_decode("placeholder.png", (rkn_bytes){placeholder_png, sizeof placeholder_png - 1},
                        &own[TEXTURE_PLACEHOLDER].source);
}

void textures_release(void) {
    rkn_array_each (each, &draw->textures)
        if (each->kind != TEXTURE_FILE) rkn_free(each->source.pixels);
    rkn_array_free(&draw->textures);
    rkn_array_free(&draw->placements);
    rkn_array_free(&draw->drawn_slots);
    rkn_array_free(&draw->doomed_slots);
    rkn_array_free(&draw->dead_images);
}

const rkn_texture_api texture_api = {
    .load = texture_load,
    .create = texture_create,
    .canvas = texture_canvas,
    .update = texture_update,
    .destroy = texture_destroy,
    .ready = texture_ready,
    .size = texture_size,
    .set_filter = texture_set_filter,
    .read = texture_read,
    .decode = image_decode,
    .measure = image_measure,
    .write_png = image_write_png,
};
