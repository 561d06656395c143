// A file's picture that is too large for the atlas goes to the back end in bands, as the last part of its
// load, so that no frame pays for all of it. Whatever is not staged goes there when it is first drawn.
#include "state.h"

#include <rekindle/loop.h>

enum { BAND_TEXELS = 1 << 16 };

void staging_discard(loaded_texture *loaded) {
    if (loaded->image && loaded->back_end == draw->back_end) rkn_render_image_destroy(loaded->image);
    loaded->image = 0;
}

static bool is_worth_staging(const rkn_image *source) {
    bool has_frames_to_spare = !rkn_loop_flat_out() && !rkn_loop_in_step();
    return has_frames_to_spare && !atlas_takes(source) && source->width <= draw->renderer.max_size &&
           source->height <= draw->renderer.max_size;
}

static bool begin(loaded_texture *loaded) {
    rkn_render_image_desc desc = {loaded->source.width, loaded->source.height, 1, false};
    loaded->image = rkn_render_image_create(&desc);
    loaded->back_end = draw->back_end;
    loaded->rows_sent = 0;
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
    if (is_worth_staging(&loaded->source) && (has_begun ? send_band(loaded) : begin(loaded)))
        return loaded->rows_sent < loaded->source.height;
    staging_discard(loaded);
    return false;
}
