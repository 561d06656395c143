// Voices as steps see them: arithmetic on the world, the same with any device or none.
#include "state.h"

#include <rekindle/asset.h>
#include <rekindle/loop.h>
#include <rekindle/time.h>

#include <math.h>
#include <string.h>

bool may_change(void) {
    return rkn_loop_in_step() ||
           rkn_refuse("sound cannot be played or changed from here: do it in init, ui or tick");
}

static bool is_somewhere(vec2s pos) { return isfinite(pos.x) && isfinite(pos.y); }

static void place(voice *self, vec2s pos) {
    self->placed = is_somewhere(pos);
    self->pos = self->placed ? pos : rkn_vec2(0, 0);
}

static double sane_time(double seconds) { return seconds > 0 ? fmin(seconds, (double)MAX_SECONDS) : 0; }

// Time

// Brings the time back inside the loop. False if it has passed the end.
static bool wrap(voice *self) {
    double length = (double)self->seconds;
    if (!self->loop || length == 0) return length == 0 || self->time < length;
    double end = self->loop_end > 0 ? fmin(self->loop_end, length) : length;
    double start = self->loop_start < end ? self->loop_start : 0;
    if (self->time >= end) self->time = start + fmod(self->time - start, end - start);
    return true;
}

// A voice holds no asset: once it knows the length, it plays on whoever releases the sound.
static bool learn_length(voice *self) {
    rkn_asset_facts facts;
    if (!rkn_asset_read_facts(self->sound, &facts))
        return self->seconds > 0 || rkn_asset_state_of(self->sound) == RKN_ASSET_LOADING;
    self->seconds = facts.seconds;
    return wrap(self);
}

bool voice_stands_still(const voice *self) {
    return self->seconds == 0 || self->paused || bus_paused(self->bus) || bus_paused("master");
}

// One step on. False if that ends it.
bool voice_advance(voice *self) {
    if (voice_stands_still(self)) return self->fade_rate >= 0;
    self->time += (double)self->pitch / RKN_STEPS_PER_SECOND;
    self->level = clamp(self->level + self->fade_rate * RKN_DT, 0, 1);
    return wrap(self) && (self->level > 0 || self->fade_rate >= 0);
}

void voices_begin_step(void) {
    bool keeps_effects = sound->desk->last_effect.generation != 0;
    for (uint32_t slot = 0; slot < ALL_VOICES; slot++) {
        voice *self = voice_at(slot);
        if (!self->serial) continue;
        bool belongs = keeps_effects || slot >= RKN_MAX_VOICES;
        if (!belongs || !voice_advance(self) || !learn_length(self)) voice_end(slot, 0);
    }
}

// Beginning and ending

rkn_voice voice_begin(uint32_t slot, voice fresh, double from, float fade) {
    fade = clamp(fade, 0, MAX_SECONDS);
    fresh.time = sane_time(from);
    fresh.level = fade > 0 ? 0 : 1;
    fresh.fade_rate = fade > 0 ? 1 / fmaxf(fade, RKN_DT) : 0;
    fresh.serial = sound->desk->last_serial = sound->desk->last_serial % UINT32_MAX + 1;
    *voice_at(slot) = fresh;
    if (learn_length(voice_at(slot))) return (rkn_voice){slot + 1, fresh.serial};
    voice_end(slot, 0);
    return (rkn_voice){0};
}

void voice_end(uint32_t slot, float fade) {
    voice *self = voice_at(slot);
    if (fade > 0 && self->level > 0) {
        // A game may ask in every step: the fade that ends first stands.
        self->fade_rate = fminf(self->fade_rate, -self->level / clamp(fade, RKN_DT, MAX_SECONDS));
        return;
    }
    memset(self, 0, sizeof *self);
    if (slot >= RKN_MAX_VOICES) music_let_go(slot);
}

static bool gives_way_before(const voice *a, const voice *b) {
    if (a->priority != b->priority) return a->priority < b->priority;
    return a->loop != b->loop ? b->loop : a->serial < b->serial;
}

static uint32_t weakest_slot(void) {
    uint32_t weakest = 0;
    for (uint32_t slot = 0; slot < RKN_MAX_VOICES; slot++) {
        if (!voice_at(slot)->serial) return slot;
        if (gives_way_before(voice_at(slot), voice_at(weakest))) weakest = slot;
    }
    return weakest;
}

static bool can_play(rkn_sound asset) {
    if (!asset.id) return rkn_refuse("rkn_sound_play() needs a .sound, from rkn_sound_load()");
    rkn_asset_state state = rkn_asset_state_of(asset);
    if (state == RKN_ASSET_UNLOADED)
        return rkn_refuse("%s: cannot play it, as it has been released: load it again",
                          rkn_asset_path(asset));
    return state != RKN_ASSET_FAILED || rkn_fail("%s: it failed to load", rkn_asset_path(asset));
}

static const char *current_group(void) { return sound->desk->group ? sound->desk->group : ""; }

rkn_voice voices_play(const rkn_voice_desc *desc, size_t size) {
    RKN_READ_DESC(rkn_voice_desc, desc, size, RKN_VOICE_DEFAULTS);
    if (!may_change() || !can_play(desc->sound)) return (rkn_voice){0};
    uint32_t slot = weakest_slot();
    if (voice_at(slot)->serial && voice_at(slot)->priority > desc->priority) {
        (void)rkn_fail("all %d voices are taken, with higher priorities", RKN_MAX_VOICES);
        return (rkn_voice){0};
    }
    voice fresh = {
        .bus = rkn_intern(desc->bus ? desc->bus : "effects"),
        .group = rkn_intern(desc->group ? desc->group : current_group()),
        .sound = desc->sound,
        .volume = clamp(desc->volume, 0, MAX_VOLUME),
        .pitch = clamp(desc->pitch, 1 / MAX_PITCH, MAX_PITCH),
        .pan = clamp(desc->pan, -1, 1),
        .range = clamp(desc->range, 0, 1e9F),
        .priority = desc->priority,
        .loop = desc->loop,
        .paused = desc->paused,
    };
    place(&fresh, desc->pos);
    rkn_voice handle = voice_begin(slot, fresh, (double)desc->start, desc->fade);
    if (handle.generation) sound->desk->last_effect = handle;
    return handle;
}

// The listener and groups

void voices_set_listener(vec2s pos) {
    if (!may_change()) return;
    sound->desk->has_listener = is_somewhere(pos);
    sound->desk->listener = is_somewhere(pos) ? pos : rkn_vec2(0, 0);
}

void voices_use_group(const char *group) {
    if (may_change()) sound->desk->group = rkn_intern(group ? group : "");
}

const char *voices_group(void) { return sound->desk->group; }

void voices_release_group(const char *group) {
    if (!may_change()) return;
    if (!group) group = current_group();
    for (uint32_t slot = 0; slot < RKN_MAX_VOICES; slot++)
        if (voice_at(slot)->serial && strcmp(voice_at(slot)->group, group) == 0) voice_end(slot, 0);
}

// Handles

static voice *find(rkn_voice handle) {
    if (!handle.generation || handle.index - 1 >= ALL_VOICES) return NULL;
    voice *self = voice_at(handle.index - 1);
    return self->serial == handle.generation ? self : NULL;
}

static voice *find_to_change(rkn_voice handle) { return may_change() ? find(handle) : NULL; }

bool voice_playing(rkn_voice handle) { return find(handle) != NULL; }
double voice_time(rkn_voice handle) { return find(handle) ? find(handle)->time : 0; }

void voice_stop(rkn_voice handle, float fade) {
    if (find_to_change(handle)) voice_end(handle.index - 1, fade);
}

void voice_set_volume(rkn_voice handle, float volume) {
    voice *self = find_to_change(handle);
    if (self) self->volume = clamp(volume, 0, MAX_VOLUME);
}

void voice_set_pitch(rkn_voice handle, float pitch) {
    voice *self = find_to_change(handle);
    if (self) self->pitch = clamp(pitch, 1 / MAX_PITCH, MAX_PITCH);
}

void voice_set_pan(rkn_voice handle, float pan) {
    voice *self = find_to_change(handle);
    if (self) self->pan = clamp(pan, -1, 1);
}

void voice_set_pos(rkn_voice handle, vec2s pos) {
    voice *self = find_to_change(handle);
    if (self) place(self, pos);
}

void voice_set_paused(rkn_voice handle, bool paused) {
    voice *self = find_to_change(handle);
    if (self) self->paused = paused;
}

void voice_seek(rkn_voice handle, double seconds) {
    voice *self = find_to_change(handle);
    if (!self) return;
    self->time = sane_time(seconds);
    if (!wrap(self)) voice_end(handle.index - 1, 0);
}
