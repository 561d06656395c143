// A module that plays the platformer from its title to its ending, with the keyboard. It looks at the world
// between frames, changes nothing in it, and knows no level: it runs to the right, and where it cannot, it
// tries some leaps in its head and makes the best. Start it with --set modules.start=PATH.
#include "../../../game/platformer/src/game.h"
#include "../../../game/platformer/src/tuning.h"

#include <rekindle/device.h>

enum { WHOLE_FLIGHT = 150, PATIENCE = 400, RETREAT_STEPS = 60, READING_STEPS = 100 };

// A leap, or without `jump` a walk over the edge. It steers to the right between two steps.
typedef struct {
    int jump; // For how many steps the key is held.
    int steer_from, steer_to;
} leap;

typedef struct {
    leap leap;
    int leap_step; // 0 when not in one.
    int stuck_steps, retreat_steps, menu_steps;
    float farthest;
    bool left, right, jump, enter;
    rkn_entity hero;
} bot_state;

RKN_STATE(bot_state, bot);

static void hold(rkn_control key, bool *is_down, bool down) {
    if (*is_down != down) rkn_device_inject_control(key, down ? 1 : 0);
    *is_down = down;
}

// Looking

typedef struct {
    vec2s pos;
    bool landed, on_lift, hurts;
} landing;

static rkn_hit sweep(vec2s feet, float x, float y) {
    vec2s middle = moved(feet, 0, -7);
    rkn_hit hit = rkn_cast(.from = middle, .to = moved(middle, x, y), .size = {{10, 13.9F}}, .mask = SOLID);
    hit.pos.y += 7;
    return hit;
}

static bool on_spikes(const game *g, vec2s feet) {
    for (int side = -1; side <= 1; side += 2) {
        rkn_cell cell = rkn_level_cell_at(g->visit.level, "ground", moved(feet, 7 * (float)side, -2));
        if (rkn_property_bool(cell.properties, "hazard", false)) return true;
    }
    return false;
}

static landing imagine(const game *g, vec2s feet, vec2s velocity, leap plan, int first_step) {
    bool flew = first_step > 0;
    if (plan.jump && !flew) velocity.y = -JUMP_SPEED;
    for (int step = first_step; step < first_step + WHOLE_FLIGHT; step++) {
        bool steers = step >= plan.steer_from && step < plan.steer_to;
        velocity.x = approach(velocity.x, steers ? RUN_SPEED : 0, AIR_ACCELERATION * RKN_DT);
        if (plan.jump && step == plan.jump && velocity.y < 0) velocity.y *= JUMP_CUT;
        velocity.y = fminf(velocity.y + GRAVITY * RKN_DT, MAX_FALL_SPEED);

        feet = sweep(feet, velocity.x * RKN_DT, 0).pos;
        rkn_hit hit = sweep(feet, 0, velocity.y * RKN_DT);
        feet = hit.pos;
        if (on_spikes(g, feet)) return (landing){.hurts = true};
        if (hit.hit && velocity.y > 0 && flew) {
            // A lift will have moved by then.
            const rkn_body *lift = rkn_get(hit.entity, rkn_body);
            float drift = lift ? lift->velocity.x * (float)(step - first_step) * RKN_DT : 0;
            bool firm =
                rkn_cast(.from = moved(feet, -drift, -8), .to = moved(feet, -drift, 8), .mask = SOLID).hit;
            return (landing){feet, firm, lift != NULL, false};
        }
        flew |= !hit.hit;
        if (hit.hit) velocity.y = 0;
    }
    return (landing){0};
}

// Rather than drop into a pit, it waits for a lift.
static bool lift_is_near(vec2s feet) {
    rkn_each (entity, (const rkn_body, body), (const rkn_transform, at))
        if (body->one_way && fabsf(at->pos.x - feet.x - 60) < 90 && fabsf(at->pos.y - feet.y) < 40)
            return true;
    return false;
}

static float worth(landing end, vec2s from) {
    if (!end.landed) return -1000;
    float drop = end.pos.y - from.y;
    return end.pos.x - from.x - (drop > 36 && lift_is_near(from) ? 2 * drop : fminf(drop, 36) / 2) +
           (end.on_lift ? 10.0F : 0);
}

static bool way_is_clear(const game *g, vec2s feet) {
    vec2s ahead = moved(feet, 6, 0);
    rkn_hit wall = rkn_cast(.from = moved(feet, 0, -8), .to = moved(feet, 20, -8), .mask = SOLID);
    bool floor = rkn_cast(.from = moved(ahead, 0, -12), .to = moved(ahead, 0, 14), .mask = SOLID).hit;
    return floor && !(wall.hit && wall.normal.y > -0.5F) && !on_spikes(g, ahead);
}

static const enemy *enemy_ahead(vec2s feet, rkn_entity *found) {
    size_t count = rkn_overlap(.box = {feet.x + 6, feet.y - 22, 38, 26}, .mask = ENEMY, .triggers = true,
                               .found = found, .capacity = 1);
    return count ? rkn_get(*found, enemy) : NULL;
}

// Deciding

static float best_leap(const game *g, vec2s feet, vec2s velocity, leap *best) {
    static const int jumps[] = {0, 10, WHOLE_FLIGHT}, stops[] = {WHOLE_FLIGHT, 40, 32, 24, 16};
    float most = -1000;
    for (size_t j = 0; j < RKN_COUNT(jumps); j++)
        for (size_t s = 0; s < RKN_COUNT(stops); s++) {
            leap tried = {jumps[j], 0, stops[s]};
            float value = worth(imagine(g, feet, velocity, tried, 0), feet);
            if (value <= most) continue;
            most = value;
            *best = tried;
        }
    return most;
}

static void begin_leap(leap plan) {
    bot->leap = plan;
    bot->leap_step = 1;
}

// Whether to run on. It may begin a leap instead.
static bool think_on_ground(const game *g, vec2s feet, const rkn_body *body) {
    rkn_entity entity;
    const enemy *foe = enemy_ahead(feet, &entity);
    if (foe && !foe->stompable && bot->stuck_steps < PATIENCE)
        return rkn_get(entity, rkn_body)->velocity.y < 0;
    if (way_is_clear(g, feet) && !foe) return true;
    if (bot->jump) return false;

    leap best = {0};
    float value = best_leap(g, feet, body->velocity, &best);
    bool rides = rkn_has(body->ground, rkn_body);
    if (foe && worth(imagine(g, feet, body->velocity, (leap){14, 0, WHOLE_FLIGHT}, 0), feet) > 0)
        begin_leap((leap){14, 0, WHOLE_FLIGHT});
    else if (value > (rides ? 40.0F : 14.0F) || (bot->stuck_steps > PATIENCE && value > 4))
        begin_leap(best);
    else if (!rides && rkn_overlap(.box = {feet.x - 4, feet.y - 50, 8, 34}, .mask = SOLID))
        begin_leap((leap){WHOLE_FLIGHT, 0, 0});
    else if (!rides && bot->stuck_steps > (lift_is_near(feet) ? PATIENCE : PATIENCE / 10))
        bot->retreat_steps = RETREAT_STEPS;
    return !bot->leap_step && way_is_clear(g, feet);
}

// After a spring, a stomp or a hit.
static bool think_in_air(const game *g, vec2s feet, const rkn_body *body) {
    float going = worth(imagine(g, feet, body->velocity, (leap){0, 0, WHOLE_FLIGHT}, 1), feet);
    float staying = worth(imagine(g, feet, body->velocity, (leap){0}, 1), feet);
    return going >= staying || body->velocity.y < -JUMP_SPEED / 2;
}

static void play_level(const game *g) {
    const rkn_body *body = rkn_get(g->visit.hero, rkn_body);
    bool right = false, jump = false;
    if (body && !g->visit.won && g->scene_seconds > 0.8F) {
        vec2s feet = rkn_get(g->visit.hero, rkn_transform)->pos;
        if (!rkn_entity_equal(bot->hero, g->visit.hero)) bot->farthest = 0;
        bot->hero = g->visit.hero;
        bot->stuck_steps = feet.x > bot->farthest ? 0 : bot->stuck_steps + 1;
        bot->farthest = fmaxf(bot->farthest, feet.x);

        const hero *ember = rkn_get(g->visit.hero, hero);
        bool thrown = body->velocity.y < 0 && ember->fall_speed >= 0 && bot->leap_step > 2;
        if (thrown || (body->on_ground && ember->fall_speed > 0) || bot->leap_step > WHOLE_FLIGHT)
            bot->leap_step = 0;
        bot->retreat_steps = body->on_ground && bot->retreat_steps ? bot->retreat_steps - 1 : 0;
        if (!bot->leap_step && !bot->retreat_steps)
            right = body->on_ground ? think_on_ground(g, feet, body) : think_in_air(g, feet, body);
        if (bot->leap_step) {
            int step = bot->leap_step++ - 1;
            right = step >= bot->leap.steer_from && step < bot->leap.steer_to;
            jump = step < bot->leap.jump && (step < 2 || body->velocity.y < 0);
        }
    }
    hold(RKN_KEY_LEFT, &bot->left, bot->retreat_steps > 0);
    hold(RKN_KEY_RIGHT, &bot->right, right);
    hold(RKN_KEY_SPACE, &bot->jump, jump);
}

static void play_frame(void) {
    const game *g = rkn_loop_game_state();
    if (!g) return;
    play_level(g);
    bot->menu_steps = g->menu == MENU_NONE ? 0 : bot->menu_steps + 1;
    bool has_read = bot->menu_steps == READING_STEPS;
    if (has_read && g->menu == MENU_ENDING && !rkn_config_bool("bot.again"))
        rkn_loop_exit(0);
    else
        hold(RKN_KEY_ENTER, &bot->enter, has_read);
}

RKN_MODULE("bot", .state = &rkn_state, RKN_HOOKS({RKN_PHASE_FRAME_END, 0, play_frame}),
           RKN_SETTINGS({"bot.again", "false", "After the ending, play again.", .kind = RKN_SETTING_BOOL}));
