// Ember: running, jumping, getting hurt and coming back. The numbers are in tuning.h.
#include "game.h"
#include "tuning.h"

#define STUN_SECONDS 0.25F
#define OUT_SECONDS 1.0F

rkn_entity spawn_hero(vec2s pos) {
    rkn_entity entity = rkn_spawn(pos);
    rkn_add(entity, hero, .hearts = HEARTS);
    rkn_add(entity, rkn_body, .box = {-5, -14, 10, 14}, .layer = HERO, .mask = SOLID,
            .detects = PROP | ENEMY);
    rkn_add(entity, rkn_sprite, .origin = {8, 20}, .layer = LAYER_HERO);
    rkn_animate(entity, .sheet = rkn_sheet_load("sprites/hero.json"), .tag = "idle");
    set_alight(entity, rkn_vec2(0, -10), 1);
    return entity;
}

void launch_hero(const game *g, float speed, bool like_a_jump) {
    hero *ember = rkn_get(g->visit.hero, hero);
    rkn_get(g->visit.hero, rkn_body)->velocity.y = -speed;
    ember->rising = like_a_jump;
    ember->coyote = ember->buffered_jump = 0;
    ember->stretch = speed / 1100;
}

// Going out

static void go_out(game *g) {
    rkn_entity entity = g->visit.hero;
    rkn_add(entity, hero, .out = true, .stunned = OUT_SECONDS);
    rkn_remove(entity, rkn_body);
    rkn_remove(entity, rkn_emitter);
    rkn_remove(entity, glow);
    rkn_get(entity, rkn_sprite)->hidden = true;
    g->visit.score.falls++;

    vec2s pos = moved(rkn_get(entity, rkn_transform)->pos, 0, -8);
    burst_sparks(pos, 40, 110, ORANGE);
    puff_dust(pos, 14);
    rkn_camera_shake(rkn_camera_main(), 5, 0.4F);
    play_at_pitch("hurt", 0.7F);
}

static void come_back(game *g) {
    rkn_entity_destroy(g->visit.hero);
    g->visit.hero = spawn_hero(g->visit.checkpoint);
    cut_to_hero(g);
    burst_sparks(moved(g->visit.checkpoint, 0, -8), 20, 60, AMBER);
}

void hurt_hero(game *g, float from_x) {
    hero *ember = rkn_get(g->visit.hero, hero);
    if (ember->safe > 0 || g->visit.won) return;
    if (--ember->hearts == 0) {
        go_out(g);
        return;
    }
    vec2s pos = rkn_get(g->visit.hero, rkn_transform)->pos;
    rkn_get(g->visit.hero, rkn_body)->velocity.x = pos.x < from_x ? -KNOCKBACK_SPEED : KNOCKBACK_SPEED;
    launch_hero(g, 200, false);
    ember->safe = SAFE_TIME;
    ember->stunned = STUN_SECONDS;
    burst_sparks(moved(pos, 0, -8), 14, 80, ICE);
    rkn_camera_shake(rkn_camera_main(), 3, 0.25F);
    play("hurt");
}

// Moving

static void run(rkn_body *body, float direction, float dt) {
    float acceleration = body->on_ground ? GROUND_ACCELERATION : AIR_ACCELERATION;
    body->velocity.x = approach(body->velocity.x, direction * RUN_SPEED, acceleration * dt);
}

static void jump(const game *g, hero *ember, rkn_body *body, vec2s pos) {
    if (rkn_pressed("jump")) ember->buffered_jump = JUMP_BUFFER;
    if (body->on_ground && body->velocity.y >= 0) ember->coyote = COYOTE_TIME;
    if (ember->buffered_jump <= 0 || ember->coyote <= 0) return;

    if (rkn_stick("move").y > 0.6F && body->on_one_way) {
        body->drop = true;
        ember->coyote = ember->buffered_jump = 0;
        return;
    }
    launch_hero(g, JUMP_SPEED, true);
    puff_dust(pos, 4);
    play("jump");
}

static void cut_jump_short(hero *ember, rkn_body *body) {
    if (body->velocity.y >= 0) ember->rising = false;
    if (!ember->rising || rkn_held("jump")) return;
    body->velocity.y *= JUMP_CUT;
    ember->rising = false;
}

static void land(hero *ember, vec2s pos) {
    ember->stretch = -ember->fall_speed / 1000;
    puff_dust(pos, (uint32_t)(ember->fall_speed / 45));
    play("land");
}

// Looks

static const char *pose(const hero *ember, const rkn_body *body) {
    if (ember->stunned > 0) return "hurt";
    if (body->velocity.y < -1) return "jump";
    if (!body->on_ground) return "fall";
    return fabsf(body->velocity.x) > 10 ? "run" : "idle";
}

static void show(rkn_entity entity, const hero *ember, const rkn_body *body, float direction) {
    rkn_transform *at = rkn_get(entity, rkn_transform);
    rkn_sprite *sprite = rkn_get(entity, rkn_sprite);
    rkn_animate(entity, .tag = pose(ember, body));
    at->scale_x = 1 - ember->stretch;
    at->scale_y = 1 + ember->stretch;
    if (direction != 0) sprite->flip_x = direction < 0;
    sprite->tint = rkn_color_fade(RKN_WHITE, (int)(ember->safe * 14) % 2 ? 0.35F : 1);

    bool sprints = body->on_ground && fabsf(body->velocity.x) > RUN_SPEED / 2;
    if (sprints && rkn_time_ticks() % 10 == 0) puff_dust(at->pos, 1);
}

static void count_down(hero *ember, float dt) {
    ember->coyote = approach(ember->coyote, 0, dt);
    ember->buffered_jump = approach(ember->buffered_jump, 0, dt);
    ember->safe = approach(ember->safe, 0, dt);
    ember->stunned = approach(ember->stunned, 0, dt);
    ember->stretch = approach(ember->stretch, 0, 1.8F * dt);
}

void tick_hero(game *g, float dt) {
    rkn_entity entity = g->visit.hero;
    hero *ember = rkn_get(entity, hero);
    count_down(ember, dt);
    if (ember->out) {
        if (ember->stunned == 0) come_back(g);
        return;
    }

    rkn_body *body = rkn_get(entity, rkn_body);
    vec2s pos = rkn_get(entity, rkn_transform)->pos;
    if (body->on_ground && ember->fall_speed > 120) land(ember, pos);

    float direction = g->visit.won || ember->stunned > 0 ? 0 : rkn_axis("move");
    if (ember->stunned == 0) run(body, direction, dt);
    if (!g->visit.won) jump(g, ember, body, pos);
    cut_jump_short(ember, body);
    body->max_fall = MAX_FALL_SPEED;
    ember->fall_speed = body->velocity.y;
    show(entity, ember, body, direction);

    if (pos.y > rkn_level_describe(g->visit.level).rect.h + 16)
        go_out(g);
    else if (body->tags & HAZARD)
        hurt_hero(g, pos.x + body->velocity.x);
}
