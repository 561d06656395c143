// Effects and music by name.
#include "game.h"

#define MUSIC_VOLUME 0.5F

void play_at_pitch(const char *name, float pitch) {
    rkn_sound_play(.sound = rkn_sound_load(rkn_text_format("sounds/%s.wav", name)), .pitch = pitch);
}

void play(const char *name) { play_at_pitch(name, 1); }

void play_music(const char *path, bool loop) {
    rkn_music_play(.path = path, .volume = MUSIC_VOLUME, .fade = 1, .loop = loop);
}
