// How sound lies in the world, and what the module's files share.
//
// Steps see only the world, where voices advance by one step's time and nothing is heard. After each live
// step the voices become cues (cues.c) for the mixer, which plays on the device's clock and never answers.
#pragma once

#include "mixer.h"

#include <rekindle/log.h>
#include <rekindle/sound.h>

enum {
    MUSIC_VOICES = 4, // The piece, and those that fade out under it.
    ALL_VOICES = RKN_MAX_VOICES + MUSIC_VOICES,
    MAX_BUSES = 32,
};

#define SOUND_KIND "sound"
#define MAX_VOLUME 16.0F
#define MAX_PITCH 16.0F
#define MAX_SECONDS 1e6F

// In the world

typedef struct {
    const char *bus, *group;
    double time, loop_start, loop_end;
    rkn_sound sound;
    uint32_t serial; // The handle's generation, which also tells its age. 0: free.
    float seconds;   // 0 while it waits for its sound.
    float volume, pitch, pan, range;
    vec2s pos;
    float level, fade_rate; // A fade goes between 0 and 1, by this much a second.
    int16_t priority;
    bool loop, paused, placed;
} voice;

typedef struct {
    const char *name;
    float volume;
    bool muted, paused;
} bus;

// What a save brings back.
typedef struct {
    voice music[MUSIC_VOICES];
    bus buses[MAX_BUSES];
    const char *group;
    vec2s listener;
    bool has_listener;
    uint32_t last_serial;
    rkn_voice last_effect; // Null after a load, as all voice handles are: the sign to forget the effects.
} sound_desk;

// What it does not: nobody could stop a voice whose handles have all become null.
typedef struct {
    voice voices[RKN_MAX_VOICES];
} sound_effects;

// Outside it

typedef struct {
    sound_desk *desk;
    sound_effects *effects;
    mixer *mixer;      // NULL while nothing can be heard.
    rkn_lock *opening; // libsndfile reports a failure to open through globals.
} sound_state;

extern sound_state *sound;

// Not-a-number gives `low`.
static inline float clamp(float value, float low, float high) {
    return value > high ? high : value > low ? value : low;
}

// A handle's index is one more than this slot.
static inline voice *voice_at(uint32_t slot) {
    return slot < RKN_MAX_VOICES ? &sound->effects->voices[slot] : &sound->desk->music[slot - RKN_MAX_VOICES];
}

// voices.c
bool may_change(void);
rkn_voice voice_begin(uint32_t slot, voice fresh, double from, float fade);
void voice_end(uint32_t slot, float fade);
bool voice_stands_still(const voice *self);
bool voice_advance(voice *self);
void voices_begin_step(void);
rkn_voice voices_play(const rkn_voice_desc *desc, size_t size);
void voices_set_listener(vec2s pos);
void voices_use_group(const char *group);
const char *voices_group(void);
void voices_release_group(const char *group);
bool voice_playing(rkn_voice handle);
void voice_stop(rkn_voice handle, float fade);
void voice_set_volume(rkn_voice handle, float volume);
void voice_set_pitch(rkn_voice handle, float pitch);
void voice_set_pan(rkn_voice handle, float pan);
void voice_set_pos(rkn_voice handle, vec2s pos);
void voice_set_paused(rkn_voice handle, bool paused);
double voice_time(rkn_voice handle);
void voice_seek(rkn_voice handle, double seconds);

// music.c
bool music_play(const rkn_music_desc *desc, size_t size);
void music_stop(float fade);
void music_let_go(uint32_t slot);
rkn_voice music_voice(void);
rkn_sound music_sound(void);

// buses.c
float bus_volume(const char *name);
void bus_set_volume(const char *name, float volume);
bool bus_muted(const char *name);
void bus_set_muted(const char *name, bool muted);
bool bus_paused(const char *name);
void bus_set_paused(const char *name, bool paused);
float bus_setting(const char *name);
void bus_store_setting(const char *name, float volume);

// cues.c
void cues_send(void);
void cues_hush_if_held(void);
