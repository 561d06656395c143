// Writes what is viewed at its own size. A picture may be larger than any canvas, so it is drawn in pieces,
// one a frame, and each is read back in the frame after.
#include "viewer.h"

#include <math.h>
#include <rekindle/asset_loader.h>
#include <string.h>

enum { PIECE_SIDE = 2048, MAX_SIDE = 32768, MAX_PIXELS = 1 << 28 };

// Not part of the world: `draw` makes it, and the program ends with it.
static struct {
    rkn_image picture;
    vec2s corner;
    int32_t pieces_drawn;
    bool was_loading;
} shot;

static int32_t smaller(int32_t a, int32_t b) { return a < b ? a : b; }
static int32_t pieces_along(int32_t side) { return (side + PIECE_SIDE - 1) / PIECE_SIDE; }
static int32_t piece_x(int32_t piece) { return piece % pieces_along(shot.picture.width) * PIECE_SIDE; }
static int32_t piece_y(int32_t piece) { return piece / pieces_along(shot.picture.width) * PIECE_SIDE; }

static rkn_texture piece_canvas(void) {
    return rkn_texture_canvas("view piece", smaller(shot.picture.width, PIECE_SIDE),
                              smaller(shot.picture.height, PIECE_SIDE));
}

static bool begin(rkn_rect bounds) {
    rkn_draw_stats stats;
    rkn_draw_read_stats(&stats);
    if (strcmp(stats.renderer, "null") == 0)
        return rkn_fail("the null renderer draws nothing; choose gl or soft");
    float width = ceilf(bounds.w), height = ceilf(bounds.h);
    if (!(width >= 1 && height >= 1)) return rkn_fail("there is nothing to show");
    if (width > MAX_SIDE || height > MAX_SIDE || width * height > (float)MAX_PIXELS)
        return rkn_fail("it would be %.0fx%.0f; the limit is %d pixels a side and %d in all", (double)width,
                        (double)height, MAX_SIDE, MAX_PIXELS);
    shot.corner = rkn_vec2(bounds.x, bounds.y);
    shot.picture =
        (rkn_image){rkn_alloc((size_t)width * (size_t)height * 4), (int32_t)width, (int32_t)height};
    return shot.picture.pixels != NULL;
}

static void draw_piece(const viewer *shown_by, const view_subject *subject, int32_t piece) {
    rkn_draw_push_canvas(piece_canvas());
    rkn_draw_clear(RKN_CLEAR);
    rkn_draw_push_transform(.pos = rkn_vec2(-shot.corner.x - (float)piece_x(piece),
                                            -shot.corner.y - (float)piece_y(piece)));
    shown_by->draw(subject);
    rkn_draw_pop();
    rkn_draw_pop();
}

static bool collect_piece(int32_t piece) {
    rkn_image drawn;
    if (!rkn_texture_read(piece_canvas(), &drawn)) return false;
    int32_t x = piece_x(piece), y = piece_y(piece);
    size_t row_bytes = (size_t)smaller(drawn.width, shot.picture.width - x) * 4;
    for (int32_t row = 0; row < smaller(drawn.height, shot.picture.height - y); row++)
        memcpy(shot.picture.pixels + ((size_t)(y + row) * (size_t)shot.picture.width + (size_t)x) * 4,
               drawn.pixels + (size_t)row * (size_t)drawn.width * 4, row_bytes);
    rkn_free(drawn.pixels);
    return true;
}

static void finish(bool has_picture, const char *native_path) {
    bool written = has_picture && rkn_image_write_png(native_path, &shot.picture);
    if (!written) rkn_log_error("cannot write the screenshot: %s", rkn_error());
    rkn_free(shot.picture.pixels);
    shot.picture.pixels = NULL;
    rkn_loop_exit(written ? 0 : 1);
}

static bool is_loading(void) {
    rkn_asset_stats assets;
    rkn_asset_read_stats(&assets);
    return assets.in_flight > 0;
}

void screenshot_advance(const viewer *shown_by, const view_subject *subject, const char *native_path) {
    if (shown_by->read) {
        finish(shown_by->read(subject, &shot.picture), native_path);
        return;
    }
    if (!shot.picture.pixels && !begin(shown_by->bounds(subject))) {
        finish(false, native_path);
        return;
    }
    // If drawing a piece has started a load, it shows a placeholder: draw it again.
    if (shot.pieces_drawn > 0 && shot.was_loading) {
        shot.pieces_drawn--;
    } else if (shot.pieces_drawn > 0) {
        bool collected = collect_piece(shot.pieces_drawn - 1);
        if (!collected ||
            shot.pieces_drawn == pieces_along(shot.picture.width) * pieces_along(shot.picture.height)) {
            finish(collected, native_path);
            return;
        }
    }
    draw_piece(shown_by, subject, shot.pieces_drawn++);
    shot.was_loading = is_loading();
}
