// The sound module: its table, its hooks and its life.
#include "state.h"

#include <rekindle/asset_loader.h>
#include <rekindle/audio.h>
#include <rekindle/module.h>
#include <rekindle/schema.h>
#include <rekindle/world.h>

RKN_STATE(sound_state, sound);

static bool start(void) {
    rkn_block *desk =
        rkn_world_block(.name = "sound", .type = RKN_TYPE(sound_desk), .flags = RKN_BLOCK_SINGLE);
    rkn_block *effects = rkn_world_block(.name = "sound.effects", .type = RKN_TYPE(sound_effects),
                                         .flags = RKN_BLOCK_SINGLE | RKN_BLOCK_DEVELOPMENT);
    if (!desk || !effects) return false;
    sound->desk = desk->items;
    sound->effects = effects->items;
    return (sound->opening = rkn_lock_create()) != NULL;
}

// The mixer keeps no state that the world cannot give again, so a silent back end needs none.
static void resume(void) {
    clips_register();
    rkn_codec_add(&(rkn_codec){.type = "rkn_voice"});

    rkn_audio_info output;
    rkn_audio_read_info(&output);
    if (output.audible && !sound->mixer) sound->mixer = mixer_create();
    if (output.audible && sound->mixer && mixer_start(sound->mixer)) return;
    if (output.audible) rkn_log_error("the game will be silent: %s", rkn_error());
    mixer_destroy(sound->mixer);
    sound->mixer = NULL;
}

// Nothing is kept in the back end, and `resume` takes up the new one.
static void provider_replaced(const char *module) { (void)module; }

static void suspend(void) {
    if (sound->mixer) mixer_stop(sound->mixer);
}

static void stop(void) {
    mixer_destroy(sound->mixer);
    rkn_asset_unregister(SOUND_KIND);
    rkn_codec_remove("rkn_voice");
}

static void release(void) {
    if (sound->opening) rkn_lock_destroy(sound->opening);
}

static const rkn_sound_api table = {
    .load = clips_load,
    .create = clips_create,
    .seconds = clips_seconds,
    .play = voices_play,
    .set_listener = voices_set_listener,
    .use_group = voices_use_group,
    .group = voices_group,
    .release_group = voices_release_group,
    .voice_playing = voice_playing,
    .voice_stop = voice_stop,
    .voice_set_volume = voice_set_volume,
    .voice_set_pitch = voice_set_pitch,
    .voice_set_pan = voice_set_pan,
    .voice_set_pos = voice_set_pos,
    .voice_set_paused = voice_set_paused,
    .voice_time = voice_time,
    .voice_seek = voice_seek,
    .music_play = music_play,
    .music_stop = music_stop,
    .music_voice = music_voice,
    .music_sound = music_sound,
    .bus_volume = bus_volume,
    .bus_set_volume = bus_set_volume,
    .bus_muted = bus_muted,
    .bus_set_muted = bus_set_muted,
    .bus_paused = bus_paused,
    .bus_set_paused = bus_set_paused,
    .bus_setting = bus_setting,
    .bus_store_setting = bus_store_setting,
};

RKN_MODULE("sound", .state = &rkn_state, RKN_PROVIDES(RKN_TABLE(RKN_SOUND_INTERFACE, table)),
           RKN_HOOKS({RKN_PHASE_STEP_BEGIN, 100, voices_begin_step}, {RKN_PHASE_AFTER_STEP, 0, cues_send},
                     {RKN_PHASE_FRAME_END, 0, cues_hush_if_held}),
           RKN_SETTINGS({"volume.*", NULL, "The player's volume for a bus, such as master, music or effects.",
                         RKN_SETTING_NUMBER, .min = 0, .max = 1}),
           .start = start, .resume = resume, .suspend = suspend, .stop = stop, .release = release,
           .provider_replaced = provider_replaced);
