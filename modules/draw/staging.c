// A file's picture goes to the back end as the last part of its load, within the budget for loading: into the
// atlas, or if it is too large for that, in bands. Whatever is not staged goes there when it is first drawn.
#include "state.h"

#include <rekindle/loop.h>

enum { BAND_TEXELS = 1 << 15, BAND_BYTES = BAND_TEXELS * 4 };

void staging_discard(loaded_texture *loaded) {
    if (loaded->image && loaded->back_end == draw->back_end) rkn_render_image_destroy(loaded->image);
    loaded->image = 0;
    rkn_free(loaded->room);
    loaded->room = NULL;
}

static bool has_frames_to_spare(void) { return !rkn_loop_flat_out() && !rkn_loop_in_step(); }

static bool goes_in_bands(const rkn_image *source) {
    return has_frames_to_spare() && !atlas_takes(source) && source->width <= draw->renderer.max_size &&
           source->height <= draw->renderer.max_size;
}

// A software GL driver clears a new image in one call, which is quick only if the heap has pages to spare
// that the system has already supplied. So they are asked for first, a band at a time. True while there are
// more.
static bool warm_heap(loaded_texture *loaded) {
    size_t size = image_bytes(&loaded->source) + BAND_BYTES;
    if (!(draw->renderer.abilities & RKN_RENDER_USES_HEAP) || loaded->warm_bytes >= size) return false;
    if (loaded->warm_bytes == 0) {
        rkn_free(rkn_realloc(NULL, size)); // glibc keeps blocks of a size only once it has seen one freed.
        loaded->room = rkn_realloc(NULL, size);
    }
    if (!loaded->room) return false;
    size_t band = size - loaded->warm_bytes < BAND_BYTES ? size - loaded->warm_bytes : BAND_BYTES;
    __builtin_memset(loaded->room + loaded->warm_bytes, 0, band);
    loaded->warm_bytes += band;
    return true;
}

static bool begin(loaded_texture *loaded) {
    loaded->rows_sent = 0;
    if (warm_heap(loaded)) return true;
    staging_discard(loaded);
    rkn_render_image_desc desc = {loaded->source.width, loaded->source.height, 1, false};
    loaded->image = rkn_render_image_create(&desc);
    loaded->back_end = draw->back_end;
    return loaded->image != 0;
}

static bool send_band(loaded_texture *loaded) {
    int32_t rows = BAND_TEXELS / loaded->source.width, left = loaded->source.height - loaded->rows_sent;
    texture_record band = {.source = loaded->source,
                           .stale = {0, loaded->rows_sent, loaded->source.width, rows < left ? rows : left}};
    loaded->rows_sent += band.stale.height;
    return image_upload(&band, loaded->image);
}

bool staging_advance(loaded_texture *loaded) {
    bool has_begun = loaded->image && loaded->back_end == draw->back_end;
    if (goes_in_bands(&loaded->source) && (has_begun ? send_band(loaded) : begin(loaded)))
        return loaded->rows_sent < loaded->source.height;
    staging_discard(loaded);
    return false;
}

// Growing the atlas would take more than the budget, and perhaps for a picture that is never drawn.
void staging_hand_over(loaded_texture *loaded, texture_record *texture) {
    if (loaded->image) {
        *texture = (texture_record){.source = loaded->source,
                                    .kind = TEXTURE_FILE,
                                    .filter = texture->filter,
                                    .image = loaded->image};
        loaded->image = 0;
    } else if (has_frames_to_spare() && atlas_place(texture, false)) {
        texture->stale = image_area(&texture->source);
        if (image_upload(texture, draw->atlas.image)) texture->stale = (rkn_render_area){0};
    }
}
