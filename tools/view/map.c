// Maps. A window shows all the levels of a project where they lie; a screenshot, the first.
#include "viewer.h"

#include <math.h>
#include <rekindle/mounts.h>
#include <string.h>

enum { MAX_SNIFFED_BYTES = 64 << 20 };

// Tiled's maps and Aseprite's sheets share the extension.
static bool is_json_sheet(const char *path) {
    rkn_buffer text = {0};
    bool is_sheet = rkn_mounts_read(path, MAX_SNIFFED_BYTES, &text) &&
                    strstr(rkn_buffer_text(&text), "\"frames\"") &&
                    !strstr(rkn_buffer_text(&text), "\"tilesets\"");
    rkn_buffer_free(&text);
    return is_sheet;
}

static rkn_asset open_map(const char *path) {
    bool is_map =
        has_extension(path, "tmx, tmj, ldtk") || (has_extension(path, "json") && !is_json_sheet(path));
    return is_map ? RKN_ASSET(rkn_tilemap_load(path)) : (rkn_asset){0};
}

static bool level_at(const view_subject *subject, size_t index, rkn_level_info *level) {
    return (index == 0 || !rkn_loop_launch()->screenshot) &&
           rkn_tilemap_level_at((rkn_tilemap){subject->asset.id}, index, level);
}

static rkn_rect map_bounds(const view_subject *subject) {
    vec2s least = rkn_vec2(INFINITY, INFINITY), most = rkn_vec2(-INFINITY, -INFINITY);
    rkn_level_info level;
    for (size_t i = 0; level_at(subject, i, &level); i++) {
        least = rkn_vec2(fminf(least.x, level.rect.x), fminf(least.y, level.rect.y));
        most =
            rkn_vec2(fmaxf(most.x, level.rect.x + level.rect.w), fmaxf(most.y, level.rect.y + level.rect.h));
    }
    return least.x < INFINITY ? rkn_rect_at(least.x, least.y, most.x - least.x, most.y - least.y)
                              : (rkn_rect){0};
}

static void draw_map(const view_subject *subject) {
    rkn_level_info level;
    for (size_t i = 0; level_at(subject, i, &level); i++) {
        rkn_draw_push_clip(level.rect);
        if (!rkn_loop_launch()->screenshot)
            rkn_draw_rect(.rect = level.rect, .color = level.background, .layer = INT32_MIN);
        // A Tiled map has no name, and lies where its own coordinates say.
        rkn_tilemap_draw(.map = {subject->asset.id}, .name = level.name, .seconds = subject->seconds,
                         .parallax = false,
                         .pos = *level.name ? rkn_vec2(level.rect.x, level.rect.y) : rkn_vec2(0, 0));
        rkn_draw_pop();
    }
}

const viewer map_viewer = {"Tiled, LDtk", open_map, map_bounds, draw_map, NULL};
