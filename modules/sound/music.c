// Music: the voices that are saved, hold their asset, and hand over to one another.
#include "state.h"

#include <rekindle/asset_loader.h>

// ALL_VOICES if there is none.
static uint32_t current_slot(void) {
    uint32_t slot = RKN_MAX_VOICES;
    while (slot < ALL_VOICES && (!voice_at(slot)->serial || voice_at(slot)->fade_rate < 0)) slot++;
    return slot;
}

static uint32_t quietest_slot(void) {
    uint32_t quietest = RKN_MAX_VOICES;
    for (uint32_t slot = RKN_MAX_VOICES; slot < ALL_VOICES; slot++) {
        if (!voice_at(slot)->serial) return slot;
        if (voice_at(slot)->level < voice_at(quietest)->level) quietest = slot;
    }
    return quietest;
}

static const char *asset_group(uint32_t slot) {
    return rkn_intern_printf("music:%u", slot - RKN_MAX_VOICES + 1);
}

void music_let_go(uint32_t slot) { rkn_asset_release_group(asset_group(slot)); }

static bool check(const rkn_music_desc *desc, const char *path) {
    if (!*path) return rkn_refuse("rkn_music_play() needs a .path or a .sound");
    bool ordered = desc->loop_start >= 0 && (desc->loop_end == 0 || desc->loop_end > desc->loop_start);
    return ordered ||
           rkn_refuse("%s: cannot loop from %g to %g seconds: .loop_end must be later, or 0 for the end",
                      path, desc->loop_start, desc->loop_end);
}

static void adjust(voice *piece, const rkn_music_desc *desc) {
    piece->volume = clamp(desc->volume, 0, MAX_VOLUME);
    piece->loop = desc->loop;
    piece->loop_start = desc->loop_start;
    piece->loop_end = desc->loop_end;
}

void music_stop(float fade) {
    if (!may_change()) return;
    for (uint32_t slot = RKN_MAX_VOICES; slot < ALL_VOICES; slot++)
        if (voice_at(slot)->serial) voice_end(slot, fade);
}

bool music_play(const rkn_music_desc *desc, size_t size) {
    RKN_READ_DESC(rkn_music_desc, desc, size, RKN_MUSIC_DEFAULTS);
    const char *path = desc->path ? desc->path : rkn_asset_path(desc->sound);
    if (!may_change() || !check(desc, path)) return false;
    rkn_asset asset = rkn_asset_find(SOUND_KIND, path);
    if (!asset.id) return rkn_refuse("%s", rkn_error());

    uint32_t old = current_slot();
    if (old < ALL_VOICES && voice_at(old)->sound.id == asset.id && !desc->restart) {
        adjust(voice_at(old), desc);
        return true;
    }
    uint32_t slot = quietest_slot();
    voice_end(slot, 0);
    if (!rkn_asset_request(.kind = SOUND_KIND, .path = path, .group = asset_group(slot)).id) return false;
    music_stop(desc->fade);

    voice piece = {.bus = rkn_intern("music"), .sound = {asset.id}, .pitch = 1};
    adjust(&piece, desc);
    return voice_begin(slot, piece, desc->start, desc->fade).generation ||
           rkn_fail("%s: it failed to load, or ends before .start", path);
}

rkn_voice music_voice(void) {
    uint32_t slot = current_slot();
    return slot < ALL_VOICES ? (rkn_voice){slot + 1, voice_at(slot)->serial} : (rkn_voice){0};
}

rkn_sound music_sound(void) {
    uint32_t slot = current_slot();
    return slot < ALL_VOICES ? voice_at(slot)->sound : (rkn_sound){0};
}
