// Named scenes: which one is current, and the switch to the next.
#include "state.h"

#include <rekindle/asset.h>
#include <rekindle/events.h>
#include <rekindle/fault.h>
#include <rekindle/str.h>
#include <rekindle/time.h>
#include <rekindle/timers.h>

#include <math.h>
#include <string.h>

enum { LONGEST_DELAY_SECONDS = 3600 };

static void call(void (*callback)(void *game)) {
    if (callback) callback(rkn_loop_game_state());
}

static void call_with_dt(void (*callback)(void *game, float dt)) {
    if (callback) callback(rkn_loop_game_state(), RKN_DT);
}

void stage_ui(void) { call_with_dt(scene->stage->current.ui); }
void stage_tick(void) { call_with_dt(scene->stage->current.tick); }

void stage_draw(void) {
    if (scene->stage->current.draw) scene->stage->current.draw(rkn_loop_game_state());
}

const char *stage_name(void) { return scene->stage->current.name ? scene->stage->current.name : ""; }
const char *stage_next(void) { return scene->stage->next.name; }
uint64_t stage_switches(void) { return scene->stage->switches; }

static bool same_text(const char *a, const char *b) { return a && b && strcmp(a, b) == 0; }

// A scene may follow itself, and both hold their assets for a while.
static const char *unused_group(const char *name) {
    const char *group = rkn_intern_printf("scene:%s", name);
    while (same_text(group, scene->stage->current.group) || same_text(group, scene->stage->next.group) ||
           same_text(group, scene->stage->leaving))
        group = rkn_intern_printf("%s+", group);
    return group;
}

bool stage_request(const rkn_scene_desc *desc, size_t size) {
    RKN_READ_DESC(rkn_scene_desc, desc, size, .name = NULL);
    if (!desc->name || !*desc->name) return rkn_refuse("rkn_scene_switch() needs a .name");
    if (!rkn_loop_in_step())
        return rkn_refuse("cannot switch to the scene \"%s\" from here: do it in init, ui or tick",
                          desc->name);
    if (!(desc->delay >= 0 && desc->delay <= LONGEST_DELAY_SECONDS))
        return rkn_refuse("the scene \"%s\" has a .delay of %g; it must be from 0 to %d seconds", desc->name,
                          (double)desc->delay, LONGEST_DELAY_SECONDS);

    stage *self = scene->stage;
    named_scene replaced = self->next;
    self->next = (named_scene){rkn_intern(desc->name),
                               unused_group(desc->name),
                               desc->enter,
                               desc->exit,
                               desc->ui,
                               desc->tick,
                               desc->draw};
    // A game may ask in every tick, for as long as the hero stands in the door.
    if (!same_text(replaced.name, desc->name)) self->steps_waited = 0;
    self->steps_to_wait = (uint32_t)lroundf(desc->delay * RKN_STEPS_PER_SECOND);

    // What cannot be loaded is reported, and shows as a placeholder in the new scene.
    if (desc->preload) rkn_asset_preload(self->next.group, desc->preload);
    if (replaced.group) rkn_asset_release_group(replaced.group);
    return true;
}

float stage_progress(void) {
    const stage *self = scene->stage;
    if (!self->next.name) return 1;
    float waited =
        self->steps_waited < self->steps_to_wait ? (float)self->steps_waited / (float)self->steps_to_wait : 1;
    return fminf(waited, rkn_asset_progress(self->next.group));
}

static void destroy_entities(void) {
    for (rkn_entity entity = {0}; (entity = rkn_entity_after(entity)).generation;)
        if (!rkn_has(entity, rkn_persistent)) rkn_entity_destroy(entity);
}

static void end_activity(const char *group) {
    rkn_timers_release_group(group);
    rkn_events_release_group(group);
    rkn_sound_release_group(group);
}

static void use_group(const char *group) {
    rkn_asset_use_group(group);
    rkn_timers_use_group(group);
    rkn_events_use_group(group);
    rkn_sound_use_group(group);
}

static void switch_now(stage *self) {
    call(self->current.exit);
    destroy_entities();
    const char *old_group = self->current.group;
    if (old_group) end_activity(old_group);

    *self = (stage){.current = self->next, .switches = self->switches + 1};
    use_group(self->current.group);
    rkn_fault_set_scene(self->current.name);

    // `enter` may ask for another scene, which must not take the old group's name while that holds anything.
    self->leaving = old_group;
    call(self->current.enter);
    self->leaving = NULL;
    if (old_group) rkn_asset_release_group(old_group);
}

void stage_end_step(void) {
    stage *self = scene->stage;
    if (!self->next.name) return;
    if (stage_progress() >= 1)
        switch_now(self);
    else if (self->steps_waited < self->steps_to_wait)
        self->steps_waited++;
}
