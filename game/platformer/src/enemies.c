// Toadstools that patrol, bats that sway, and spiky things that hop.
#include "game.h"
#include "tuning.h"

typedef struct {
    float direction;
} walker;

typedef struct {
    float bob;
} flyer;

typedef struct {
    float crouch_seconds;
} hopper;

static rkn_entity place_enemy(const rkn_object *object, const char *tag, rkn_rect box, bool stompable) {
    rkn_entity entity = place(object, tag, LAYER_ENEMIES);
    rkn_add(entity, enemy, .stompable = stompable);
    rkn_add(entity, rkn_body, .box = box, .trigger = true, .layer = ENEMY, .mask = SOLID, .detects = 0);
    return entity;
}

void place_enemies(rkn_entity level) {
    rkn_each_object (object, level, "walker")
        rkn_add(place_enemy(&object, "walk", rkn_rect_at(-6, -12, 12, 12), true), walker, .direction = -1);
    rkn_each_object (object, level, "hopper")
        rkn_add(place_enemy(&object, "idle", rkn_rect_at(-6, -12, 12, 12), false), hopper,
                .crouch_seconds = 0.3F);
    rkn_each_object (object, level, "flyer") {
        rkn_entity bat = place_enemy(&object, "fly", rkn_rect_at(-6, -13, 12, 10), true);
        rkn_add(bat, flyer, .bob = 8);
        rkn_get(bat, rkn_body)->kind = RKN_BODY_KINEMATIC;
    }
}

static bool ledge_ahead(vec2s pos, float direction) {
    return !rkn_cast(.from = moved(pos, direction * 7, -12), .to = moved(pos, direction * 7, 16),
                     .mask = SOLID)
                .hit;
}

static void tick_walkers(void) {
    rkn_each (entity, (walker, self), (const placed, spot), (const rkn_transform, at), (rkn_body, body)) {
        bool too_far = (at->pos.x - spot->home.x) * self->direction > WALKER_RANGE;
        bool blocked = (float)body->on_wall == self->direction;
        if (too_far || blocked || (body->on_ground && ledge_ahead(at->pos, self->direction)))
            self->direction *= -1;
        body->velocity.x = self->direction * WALKER_SPEED;
        rkn_get(entity, rkn_sprite)->flip_x = self->direction < 0;
    }
}

static void tick_flyers(float dt) {
    rkn_each (entity, (const flyer, self), (enemy, foe), (const placed, spot), (const rkn_transform, at),
              (rkn_body, body)) {
        foe->clock += dt / FLYER_PERIOD;
        vec2s next = moved(spot->home, FLYER_RANGE * (2 * swing(foe->clock + 0.25F) - 1),
                           self->bob * swing(foe->clock * 3));
        body->velocity = rkn_vec2((next.x - at->pos.x) / dt, (next.y - at->pos.y) / dt);
    }
}

static void tick_hoppers(float dt) {
    rkn_each (entity, (const hopper, self), (enemy, foe), (const rkn_transform, at), (rkn_body, body)) {
        if (!body->on_ground) continue;
        foe->clock += dt;
        rkn_animate(entity, .tag = foe->clock > HOPPER_REST - self->crouch_seconds ? "crouch" : "idle");
        if (foe->clock < HOPPER_REST) continue;
        foe->clock = 0;
        body->velocity.y = -HOPPER_SPEED;
        rkn_animate(entity, .tag = "jump");
        puff_dust(at->pos, 3);
    }
}

void tick_enemies(float dt) {
    tick_walkers();
    tick_flyers(dt);
    tick_hoppers(dt);
}

static void vanish(game *g, int64_t value) {
    (void)g;
    rkn_entity entity = rkn_entity_from_value(value);
    const rkn_transform *at = rkn_get(entity, rkn_transform);
    if (at) puff_dust(moved(at->pos, 0, -3), 10);
    rkn_entity_destroy(entity);
}

static void stomp(const game *g, rkn_entity entity, vec2s pos) {
    bool flattens = rkn_has(entity, walker);
    if (flattens) rkn_animate(entity, .tag = "squashed");
    rkn_remove(entity, enemy);
    rkn_remove(entity, rkn_body);
    rkn_timer_start(flattens ? 0.5F : 0.05F, (vanish, rkn_entity_to_value(entity)));

    launch_hero(g, STOMP_SPEED, true);
    burst_sparks(moved(pos, 0, -10), 10, 70, CREAM);
    rkn_camera_shake(rkn_camera_main(), 1.5F, 0.15F);
    play("stomp");
}

void touch_enemy(game *g, rkn_entity entity) {
    vec2s pos = rkn_get(entity, rkn_transform)->pos;
    bool from_above = rkn_get(g->visit.hero, hero)->fall_speed > 0 &&
                      rkn_get(g->visit.hero, rkn_transform)->pos.y < pos.y - 3;
    if (from_above && rkn_get(entity, enemy)->stompable)
        stomp(g, entity, pos);
    else
        hurt_hero(g, pos.x);
}
