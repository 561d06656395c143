// The virtual resolution. The game's own is world state. So is the setting's, from when a step first asks for
// it: from then on the journal holds only its changes.
#include "state.h"

#include <rekindle/config.h>
#include <rekindle/device.h>
#include <rekindle/journal.h>
#include <rekindle/loop.h>
#include <rekindle/window.h>
#include <string.h>

#define RESOLUTION_RECORD RKN_RECORD_KIND('R', 'E', 'S', 'O')

bool screen_start(void) {
    draw->resolution =
        rkn_world_block(.name = "resolution", .type = RKN_TYPE(screen_resolution), .max_bytes = 1 << 16);
    return draw->resolution != NULL;
}

static screen_resolution *in_world(void) { return draw->resolution->count ? draw->resolution->items : NULL; }

static void put_in_world(screen_resolution wanted) {
    if (rkn_block_resize(draw->resolution, 1) || complain()) *in_world() = wanted;
}

void screen_set_resolution(int32_t width, int32_t height, rkn_scaling scaling) {
    if (!rkn_loop_in_step())
        (void)refuse("the resolution is part of the world: set it in `init`, `ui` or `tick`");
    else if (width > 0 && height > 0)
        put_in_world((screen_resolution){width, height, scaling, false});
    else if (in_world() && !in_world()->follows_setting)
        (void)rkn_block_resize(draw->resolution, 0);
}

// The setting

static screen_resolution *follower(void) {
    return in_world() && in_world()->follows_setting ? in_world() : NULL;
}

void screen_post_news(void) {
    const int32_t size[] = {draw->configured.width, draw->configured.height};
    if (follower() && (follower()->width != size[0] || follower()->height != size[1]))
        rkn_journal_post(RESOLUTION_RECORD, size, sizeof size);
}

void screen_read_news(void) {
    rkn_bytes record;
    for (size_t at = 0; follower() && rkn_journal_next(RESOLUTION_RECORD, &at, &record);) {
        int32_t size[2];
        if (record.size != sizeof size) continue;
        memcpy(size, record.data, sizeof size);
        follower()->width = size[0], follower()->height = size[1];
    }
}

// The picture follows the setting at once, even while no step runs.
static const screen_resolution *resolution(void) {
    if (rkn_loop_in_step() && !in_world()) {
        vec2s size = rkn_config_size("draw.resolution");
        put_in_world((screen_resolution){(int32_t)size.x, (int32_t)size.y, .follows_setting = true});
    }
    return in_world() && (rkn_loop_in_step() || !follower()) ? in_world() : &draw->configured;
}

// Zero if there is none.
static vec2s virtual_size(void) {
    const screen_resolution *chosen = resolution();
    return rkn_vec2((float)chosen->width, (float)chosen->height);
}

vec2s screen_size(void) {
    vec2s size = virtual_size();
    if (size.x > 0 && size.y > 0) return size;
    return rkn_loop_in_step() ? rkn_window_size() : rkn_device_read_window().size;
}

screen_fit screen_of_window(void) {
    vec2s size = virtual_size();
    rkn_rect window = area_rect(draw->window);
    if (!(size.x > 0 && size.y > 0)) {
        rkn_device_window device = rkn_device_read_window();
        return (screen_fit){device.size, device.scale, draw->window};
    }
    float scale = fminf(window.w / size.x, window.h / size.y);
    if (resolution()->scaling == RKN_SCALING_WHOLE && scale > 1) scale = floorf(scale);
    int32_t width = (int32_t)clamped(size.x * scale + 0.5F, 1, window.w);
    int32_t height = (int32_t)clamped(size.y * scale + 0.5F, 1, window.h);
    return (screen_fit){
        size, scale, {(draw->window.width - width) / 2, (draw->window.height - height) / 2, width, height}};
}
