// The scene module: its tables, its hooks and its life.
#include "state.h"

#include <rekindle/fault.h>
#include <rekindle/module.h>

RKN_STATE(scene_state, scene);

static void restore(void) {
    entities_restore();
    columns_restore();
    rkn_fault_set_scene(scene->stage->current.name);
}

static bool start(void) {
    rkn_block *block =
        rkn_world_block(.name = "scene.stage", .type = RKN_TYPE(stage), .flags = RKN_BLOCK_SINGLE);
    if (!block || !entities_start() || !voices_start()) return false;
    scene->stage = block->items;
    restore();
    return true;
}

static void resume(void) {
    static const rkn_transform transform = {RKN_TRANSFORM_DEFAULTS};
    static const rkn_sprite sprite = {RKN_SPRITE_COMPONENT_DEFAULTS};
    rkn_component_declare(.type = RKN_TYPE(rkn_transform), .defaults = &transform);
    rkn_component_declare(.type = RKN_TYPE(rkn_sprite), .defaults = &sprite);
    rkn_component_declare(.type = RKN_TYPE(rkn_persistent));
}

// Comparing around `draw` costs the calls themselves nothing. A fault in it takes the world back a step.
static uint64_t count_changes(void) { return scene->census->births + scene->removals; }
static void remember_changes(void) { scene->changes_before_draw = count_changes(); }

static void check_changes(void) {
    if (count_changes() != scene->changes_before_draw)
        rkn_log_error("`draw` created or destroyed an entity, which breaks rewinds and replays: do it in "
                      "init, ui or tick");
}

static const rkn_scene_api scene_table = {
    .spawn = transforms_spawn,
    .teleport = transforms_teleport,
    .drawn_pos = transforms_drawn_pos,
    .draw = sprites_draw,
    .pick = sprites_pick,
    .switch_to = stage_request,
    .name = stage_name,
    .next = stage_next,
    .progress = stage_progress,
    .switches = stage_switches,
    .attach_voice = voices_attach,
};

RKN_MODULE("scene", .state = &rkn_state, .optional = "sound",
           RKN_PROVIDES(RKN_TABLE(RKN_ENTITY_INTERFACE, entity_table),
                        RKN_TABLE(RKN_SCENE_INTERFACE, scene_table)),
           RKN_HOOKS({RKN_PHASE_STEP_BEGIN, 110, voices_begin_step}, {RKN_PHASE_STEP_END, 110, voices_follow},
                     {RKN_PHASE_UI, 10, stage_ui}, {RKN_PHASE_TICK, -900, transforms_remember},
                     {RKN_PHASE_TICK, 10, stage_tick}, {RKN_PHASE_STEP_END, 100, stage_end_step},
                     {RKN_PHASE_DRAW, -20, remember_changes}, {RKN_PHASE_DRAW, -10, stage_draw},
                     {RKN_PHASE_DRAW, 90, check_changes}, {RKN_PHASE_DRAW, 100, sprites_end_frame},
                     {RKN_PHASE_AFTER_SWAP, -900, columns_unbind}, {RKN_PHASE_WORLD_REPLACED, -900, restore},
                     {RKN_PHASE_WORLD_REPLACED, 900, remember_changes}),
           .start = start, .resume = resume, .stop = columns_unbind, .release = columns_release);
