// Tells the mixer what the world sounds like. Nothing here changes the world.
#include "state.h"

#include <rekindle/asset_loader.h>
#include <rekindle/camera.h>
#include <rekindle/loop.h>

#include <math.h>

#define PAN_AT_RANGE 1.5F // So a voice at the edge of the view is well to its side, but in both ears.

// Voices in a row are mostly on one bus, and a setting is slow to read.
typedef struct {
    const char *name;
    float gain;
} last_bus;

static float bus_gain(last_bus *last, const char *name) {
    if (last->name != name)
        *last = (last_bus){name, bus_muted(name) ? 0 : bus_volume(name) * bus_setting(name)};
    return last->gain;
}

static void hear_from_afar(const voice *self, float *gain, float *pan) {
    rkn_rect view = rkn_camera_visible(NULL);
    vec2s ear = sound->desk->has_listener ? sound->desk->listener
                                          : rkn_vec2(view.x + view.w / 2, view.y + view.h / 2);
    float range = self->range > 0 ? self->range : view.w;
    float across = (self->pos.x - ear.x) / range, down = (self->pos.y - ear.y) / range;
    float nearness = quarter_sine(1 - hypotf(across, down));
    *gain *= nearness * nearness;
    *pan = clamp(*pan + across * PAN_AT_RANGE, -1, 1);
}

static cue cue_for(const voice *self, clip *source, float gain) {
    float pan = self->pan;
    if (self->placed) hear_from_afar(self, &gain, &pan);
    voice next = *self;
    bool goes_on = voice_advance(&next);
    return (cue){
        .clip = source,
        .serial = self->serial,
        .time = self->time,
        .next_time = next.time,
        .loop = clip_loop(source, self->loop, self->loop_start, self->loop_end),
        .gains = {gain * quarter_sine(1 - pan), gain * quarter_sine(1 + pan)},
        .pitch = self->pitch,
        .level = self->level,
        .fade_rate = self->fade_rate,
        .paused = voice_stands_still(self),
        .is_last = !goes_on && !voice_stands_still(self),
    };
}

void cues_send(void) {
    if (!sound->mixer || rkn_loop_held(NULL)) return;
    cue cues[ALL_VOICES];
    size_t count = 0;
    last_bus master = {0}, own = {0};
    for (uint32_t slot = ALL_VOICES; slot-- > 0;) { // The music first.
        const voice *self = voice_at(slot);
        clip *source = self->seconds > 0 ? rkn_asset_cached(self->sound) : NULL;
        if (!source) continue;
        float gain = self->volume * bus_gain(&master, "master");
        if (!rkn_equal_nocase(self->bus, "master")) gain *= bus_gain(&own, self->bus);
        cues[count++] = cue_for(self, source, gain);
    }
    mixer_follow(sound->mixer, cues, count);
}

void cues_hush_if_held(void) {
    if (sound->mixer && rkn_loop_held(NULL)) mixer_hush(sound->mixer);
}
