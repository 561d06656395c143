// Guards walk their rounds, and stop to stare at what their lanterns show.
#include "dungeon.h"

static const float seconds_to_catch = 0.45F, seconds_to_forget = 1, seconds_of_rest = 0.6F, turn_speed = 5;

static float turn_between(float from, vec2s way) {
    return remainderf(atan2f(way.y, way.x) - from, 2 * GLM_PIf);
}

static bool can_see(const guard *watcher, vec2s eye, vec2s target) {
    vec2s way = glms_vec2_sub(target, eye);
    float distance = glms_vec2_norm(way);
    if (distance < 10) return true;
    return distance < sight_range && fabsf(turn_between(watcher->facing, way)) < sight_spread &&
           !rkn_cast(.from = eye, .to = target, .mask = SOLID).hit;
}

// False while it rests.
static bool patrol(guard *walker, vec2s *pos, float dt) {
    vec2s stop = walker->stops[walker->next_stop], way = glms_vec2_sub(stop, *pos);
    if (glms_vec2_norm(way) <= walker->speed * dt) {
        *pos = stop;
        walker->next_stop = (walker->next_stop + 1) % walker->stop_count;
        walker->rest = seconds_of_rest;
        return false;
    }
    walker->facing += glm_clamp(turn_between(walker->facing, way), -turn_speed * dt, turn_speed * dt);
    walker->rest = fmaxf(walker->rest - dt, 0);
    if (walker->rest > 0) return false;
    *pos = glms_vec2_add(*pos, glms_vec2_scale_as(way, walker->speed * dt));
    return true;
}

void tick_guards(game *g, float dt) {
    const rkn_transform *thief = rkn_get(g->thief, rkn_transform);
    bool is_exposed = thief && g->outcome == PLAYING && !rkn_timer_running(g->stun) && !rkn_scene_next();
    rkn_each (entity, (guard, watcher), (rkn_transform, at)) {
        bool sees = is_exposed && can_see(watcher, at->pos, thief->pos);
        if (sees && watcher->suspicion == 0) play_sound("seen");
        float change = sees ? dt / seconds_to_catch : -dt / seconds_to_forget;
        watcher->suspicion = glm_clamp(watcher->suspicion + change, 0, 1);
        if (watcher->suspicion == 1) hurt_thief(g);

        bool is_walking = watcher->suspicion == 0 && patrol(watcher, &at->pos, dt);
        animate_person(entity, watcher->facing, is_walking);
    }
}
