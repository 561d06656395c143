// Effects and music, from WAV, Ogg, FLAC and MP3 files. What is playing is part of the world and runs on real
// time, so it replays and rewinds, and a game behaves alike with any device or none. Change it in a step.
//
//     g->coin = rkn_sound_load("coin.wav");
//     rkn_sound_play(.sound = g->coin, .pitch = 1.2F);
//     rkn_music_play(.path = "music/cave.ogg", .fade = 2);
//     rkn_bus_set_paused("effects", true);
//
// A volume multiplies the samples: 1 is as recorded. No change clicks.
#pragma once

#include <rekindle/base.h>

#define RKN_MAX_VOICES 64 // The music takes none of them.

// An asset (asset.h). Its facts are `seconds`, and as `count` its channels. A long one is streamed.
typedef struct {
    uint32_t id;
} rkn_sound;

// One playing of a sound. The handle is weak: once the voice has ended, calls on it do nothing. It loads from
// a save as null.
typedef struct {
    uint32_t index, generation;
} rkn_voice;

typedef struct {
    const char *name;
    const float *samples; // From -1 to 1; left, right, left ... if there are two channels. They are copied.
    size_t frames;        // Samples in each channel.
    uint32_t channels;    // 1 or 2.
    uint32_t rate;        // Frames a second.
} rkn_samples_desc;

#define RKN_SAMPLES_DEFAULTS .channels = 1, .rate = 48000

typedef struct {
    const char *bus;   // NULL: "effects".
    const char *group; // NULL: the current group, which ends with the scene.
    rkn_sound sound;
    float volume;
    float pitch; // A speed, from 1/16 to 16: 2 is an octave up.
    float pan;   // From -1, left, to 1, right.
    vec2s pos;   // If given, a place in the world: the listener hears it from that side, fainter from afar.
    float range; // The distance at which it is silent. 0: the width of the camera's view.
    float fade;  // Seconds to fade in.
    float start; // Seconds into the sound.
    int16_t priority; // When voices run out, the oldest of the lowest gives way, unless that is above this.
    bool loop;
    bool paused;
} rkn_voice_desc;

#define RKN_NOWHERE                            \
    {                                          \
        { __builtin_inff(), __builtin_inff() } \
    }
#define RKN_VOICE_DEFAULTS .volume = 1, .pitch = 1, .pos = RKN_NOWHERE

typedef struct {
    const char *path;            // Loaded, and held while it plays. NULL: `sound`.
    double loop_start, loop_end; // Seconds, met to the sample. An end of 0 is the file's.
    double start;                // Seconds into the piece.
    rkn_sound sound;
    float volume;
    float fade; // Seconds to fade in, while the music before it fades out.
    bool loop;
    bool restart; // Otherwise the piece that is playing already goes on, with the new volume and loop.
    uint8_t reserved[2];
} rkn_music_desc;

#define RKN_MUSIC_DEFAULTS .volume = 1, .loop = true

typedef struct {
    rkn_sound (*load)(const char *path);
    rkn_sound (*create)(const rkn_samples_desc *desc, size_t size);
    float (*seconds)(rkn_sound sound);
    rkn_voice (*play)(const rkn_voice_desc *desc, size_t size);
    void (*set_listener)(vec2s pos);
    void (*use_group)(const char *group);
    const char *(*group)(void);
    void (*release_group)(const char *group);

    bool (*voice_playing)(rkn_voice voice);
    void (*voice_stop)(rkn_voice voice, float fade);
    void (*voice_set_volume)(rkn_voice voice, float volume);
    void (*voice_set_pitch)(rkn_voice voice, float pitch);
    void (*voice_set_pan)(rkn_voice voice, float pan);
    void (*voice_set_pos)(rkn_voice voice, vec2s pos);
    void (*voice_set_paused)(rkn_voice voice, bool paused);
    double (*voice_time)(rkn_voice voice);
    void (*voice_seek)(rkn_voice voice, double seconds);

    bool (*music_play)(const rkn_music_desc *desc, size_t size);
    void (*music_stop)(float fade);
    rkn_voice (*music_voice)(void);
    rkn_sound (*music_sound)(void);

    float (*bus_volume)(const char *bus);
    void (*bus_set_volume)(const char *bus, float volume);
    bool (*bus_muted)(const char *bus);
    void (*bus_set_muted)(const char *bus, bool muted);
    bool (*bus_paused)(const char *bus);
    void (*bus_set_paused)(const char *bus, bool paused);
    float (*bus_setting)(const char *bus);
    void (*bus_store_setting)(const char *bus, float volume);
} rkn_sound_api;

#define RKN_SOUND_INTERFACE "rkn.sound/1", "sound", 0, RKN_REQUIRED
RKN_INTERFACE(rkn_sound, RKN_SOUND_INTERFACE)

// Sounds

RKN_INLINE rkn_sound rkn_sound_load(const char *path) { return rkn_sound_table()->load(path); }

// A sound from samples in memory. It replaces an earlier one of that name.
RKN_INLINE rkn_sound rkn_sound_create_with(const rkn_samples_desc *desc) {
    return rkn_sound_table()->create(desc, sizeof *desc);
}
#define rkn_sound_create(...) \
    RKN_CALL(rkn_sound_create_with, rkn_samples_desc, RKN_SAMPLES_DEFAULTS, __VA_ARGS__)

// 0 until it is ready.
RKN_INLINE float rkn_sound_seconds(rkn_sound sound) { return rkn_sound_table()->seconds(sound); }

// A sound that is still loading begins when it is ready. Null if it has failed, or if no voice gives way.
RKN_INLINE rkn_voice rkn_sound_play_with(const rkn_voice_desc *desc) {
    return rkn_sound_table()->play(desc, sizeof *desc);
}
#define rkn_sound_play(...) RKN_CALL(rkn_sound_play_with, rkn_voice_desc, RKN_VOICE_DEFAULTS, __VA_ARGS__)

// Where voices with a `pos` are heard from. At first, and after (vec2s)RKN_NOWHERE, the middle of the
// camera's view.
RKN_INLINE void rkn_sound_set_listener(vec2s pos) { rkn_sound_table()->set_listener(pos); }

// Groups are just names. Later voices that name none join this one, which is "" at first. A scene does this
// for itself.
RKN_INLINE void rkn_sound_use_group(const char *group) { rkn_sound_table()->use_group(group); }

// The one last given to rkn_sound_use_group(); NULL until then.
RKN_INLINE const char *rkn_sound_group(void) { return rkn_sound_table()->group(); }

// Stops all voices of a group. The music is in none.
RKN_INLINE void rkn_sound_release_group(const char *group) { rkn_sound_table()->release_group(group); }

// Voices. To make one follow an entity and stop with it, see rkn_attach_voice() in scene.h.

// True until it ends, also while it is paused, fades out or waits for its sound.
RKN_INLINE bool rkn_voice_playing(rkn_voice voice) { return rkn_sound_table()->voice_playing(voice); }

RKN_INLINE void rkn_voice_stop(rkn_voice voice) { rkn_sound_table()->voice_stop(voice, 0); }
RKN_INLINE void rkn_voice_fade_out(rkn_voice voice, float seconds) {
    rkn_sound_table()->voice_stop(voice, seconds);
}

RKN_INLINE void rkn_voice_set_volume(rkn_voice voice, float volume) {
    rkn_sound_table()->voice_set_volume(voice, volume);
}
RKN_INLINE void rkn_voice_set_pitch(rkn_voice voice, float pitch) {
    rkn_sound_table()->voice_set_pitch(voice, pitch);
}
RKN_INLINE void rkn_voice_set_pan(rkn_voice voice, float pan) {
    rkn_sound_table()->voice_set_pan(voice, pan);
}
RKN_INLINE void rkn_voice_set_pos(rkn_voice voice, vec2s pos) {
    rkn_sound_table()->voice_set_pos(voice, pos);
}
RKN_INLINE void rkn_voice_set_paused(rkn_voice voice, bool paused) {
    rkn_sound_table()->voice_set_paused(voice, paused);
}

// Seconds into its sound, counted in steps; 0 once it has ended.
RKN_INLINE double rkn_voice_time(rkn_voice voice) { return rkn_sound_table()->voice_time(voice); }
RKN_INLINE void rkn_voice_seek(rkn_voice voice, double seconds) {
    rkn_sound_table()->voice_seek(voice, seconds);
}

// Music: one piece at a time, on the bus "music". It loops by default, goes on through scene switches, and
// comes back with a save.

RKN_INLINE bool rkn_music_play_with(const rkn_music_desc *desc) {
    return rkn_sound_table()->music_play(desc, sizeof *desc);
}
#define rkn_music_play(...) RKN_CALL(rkn_music_play_with, rkn_music_desc, RKN_MUSIC_DEFAULTS, __VA_ARGS__)

RKN_INLINE void rkn_music_stop(float fade) { rkn_sound_table()->music_stop(fade); }

// The piece as a voice, to seek it or to change its pitch; and its sound. Null when there is none, or once it
// has been told to stop.
RKN_INLINE rkn_voice rkn_music_voice(void) { return rkn_sound_table()->music_voice(); }
RKN_INLINE rkn_sound rkn_music_sound(void) { return rkn_sound_table()->music_sound(); }

RKN_INLINE bool rkn_music_playing(void) { return rkn_voice_playing(rkn_music_voice()); }
RKN_INLINE double rkn_music_time(void) { return rkn_voice_time(rkn_music_voice()); }

// Buses mix voices together. They are just names, such as "effects", "music" or "menu"; all pass through
// "master". A muted bus plays on unheard; on a paused one time stands still.

RKN_INLINE float rkn_bus_volume(const char *bus) { return rkn_sound_table()->bus_volume(bus); }
RKN_INLINE void rkn_bus_set_volume(const char *bus, float volume) {
    rkn_sound_table()->bus_set_volume(bus, volume);
}
RKN_INLINE bool rkn_bus_muted(const char *bus) { return rkn_sound_table()->bus_muted(bus); }
RKN_INLINE void rkn_bus_set_muted(const char *bus, bool muted) {
    rkn_sound_table()->bus_set_muted(bus, muted);
}
RKN_INLINE bool rkn_bus_paused(const char *bus) { return rkn_sound_table()->bus_paused(bus); }
RKN_INLINE void rkn_bus_set_paused(const char *bus, bool paused) {
    rkn_sound_table()->bus_set_paused(bus, paused);
}

// The player's own volume for a bus, from 0 to 1, for an options menu. It multiplies the game's, and is the
// setting volume.BUS in the player's file: it outlasts the run, and no save or rewind changes it.
RKN_INLINE float rkn_bus_setting(const char *bus) { return rkn_sound_table()->bus_setting(bus); }
RKN_INLINE void rkn_bus_store_setting(const char *bus, float volume) {
    rkn_sound_table()->bus_store_setting(bus, volume);
}
