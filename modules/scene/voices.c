// Voices that belong to entities. `sound` runs only in a game that calls it; otherwise the list stays empty.
#include "state.h"

#include <rekindle/loop.h>

bool voices_start(void) {
    // Like the voices themselves, it is rewound but not saved.
    scene->voices = rkn_world_block(.name = "scene.voices", .type = RKN_TYPE(owned_voice),
                                    .max_bytes = (size_t)1 << 20, .flags = RKN_BLOCK_DEVELOPMENT);
    return scene->voices != NULL;
}

static void follow(owned_voice owned) {
    const rkn_transform *transform = is_alive(owned.entity) ? rkn_get(owned.entity, rkn_transform) : NULL;
    if (transform) rkn_voice_set_pos(owned.voice, transform->pos);
    if (!is_alive(owned.entity)) rkn_voice_stop(owned.voice);
}

static void forget_ended_and(rkn_voice other) {
    owned_voice *all = scene->voices->items;
    size_t kept = 0;
    for (size_t i = 0; i < scene->voices->count; i++)
        if (rkn_voice_playing(all[i].voice) && all[i].voice.index != other.index) all[kept++] = all[i];
    if (kept < scene->voices->count) rkn_block_resize(scene->voices, kept);
}

// Before the game can play anything. After a load, a new voice may get the handle of a forgotten one; and a
// reload may have started `sound` since the scene began.
void voices_begin_step(void) {
    forget_ended_and((rkn_voice){0});
    const char *group = scene->stage->current.group;
    if (group && !rkn_sound_group()) rkn_sound_use_group(group);
}

bool voices_attach(rkn_entity entity, rkn_voice voice) {
    if (!rkn_loop_in_step()) return rkn_refuse("cannot attach a voice from here: do it in init, ui or tick");
    if (!rkn_voice_playing(voice)) return rkn_fail("the voice has ended");
    forget_ended_and(voice);
    size_t last = scene->voices->count;
    if (!rkn_block_resize(scene->voices, last + 1))
        return rkn_refuse("cannot attach a voice: %s", rkn_error());
    follow(((owned_voice *)scene->voices->items)[last] = (owned_voice){entity, voice});
    return is_alive(entity) || rkn_fail("the entity is gone, so the voice has stopped");
}

void voices_follow(void) {
    for (size_t i = 0; i < scene->voices->count; i++) follow(((owned_voice *)scene->voices->items)[i]);
}
