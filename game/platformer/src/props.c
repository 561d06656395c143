// The friendly things in a level: sparks, lanterns, the beacon, springs, signs, lifts and fireflies.
#include "game.h"
#include "tuning.h"

typedef enum { SPARK, LANTERN, BEACON, SPRING, SIGN } prop_kind;

// What the hero can touch.
typedef struct {
    prop_kind kind;
    const char *text;
} prop;

typedef struct {
    vec2s travel;
    float seconds; // For each way.
    float turns;
} lift;

typedef struct {
    float turns, pace;
} firefly;

static rkn_entity place_prop(const rkn_object *object, prop_kind kind, const char *tag, float width,
                             float height) {
    rkn_entity entity = place(object, tag, LAYER_PROPS);
    rkn_add(entity, prop, .kind = kind, .text = rkn_property_text(object->properties, "text", NULL));
    rkn_add(entity, rkn_body, .kind = RKN_BODY_STATIC, .box = {-width / 2, -height, width, height},
            .trigger = true, .layer = PROP, .detects = 0);
    return entity;
}

static void place_lift(const rkn_object *object) {
    rkn_entity entity = place(object, "idle", LAYER_PROPS);
    rkn_rect size = object->rect;
    rkn_add(entity, lift,
            .travel = {rkn_property_float(object->properties, "travel_x", 0),
                       rkn_property_float(object->properties, "travel_y", 0)},
            .seconds = fmaxf(rkn_property_float(object->properties, "seconds", 3), 0.1F));
    rkn_add(entity, rkn_body, .kind = RKN_BODY_KINEMATIC, .box = {-size.w / 2, -size.h, size.w, size.h},
            .one_way = true, .detects = 0);
}

static void place_firefly(const rkn_object *object) {
    rkn_entity entity = place(object, "glow", LAYER_PROPS);
    float turns = rkn_random_float(0, 10);
    rkn_add(entity, firefly, .turns = turns, .pace = rkn_random_float(0.1F, 0.25F));
}

void place_props(game *g) {
    rkn_entity level = g->visit.level;
    g->visit.score.sparks = g->visit.score.sparks_in_level = 0;
    rkn_each_object (object, level, "firefly") place_firefly(&object);
    rkn_each_object (object, level, "sign") place_prop(&object, SIGN, "idle", 44, 32);
    rkn_each_object (object, level, "lantern") place_prop(&object, LANTERN, "unlit", 16, 72);
    rkn_each_object (object, level, "beacon") place_prop(&object, BEACON, "unlit", 24, 96);
    rkn_each_object (object, level, "spring") place_prop(&object, SPRING, "idle", 12, 8);
    rkn_each_object (object, level, "lift") place_lift(&object);
    rkn_each_object (object, level, "coin") {
        rkn_entity spark = place_prop(&object, SPARK, "spin", 14, 14);
        rkn_add(spark, glow, .offset = {0, -6}, .radius = 10, .color = rkn_color_fade(AMBER, 0.3F));
        g->visit.score.sparks_in_level++;
    }
}

void tick_props(float dt) {
    // A lift moves by its velocity, so that it carries what stands on it.
    rkn_each (entity, (lift, self), (const placed, spot), (const rkn_transform, at), (rkn_body, body)) {
        self->turns += dt / (2 * self->seconds);
        float along = swing(self->turns);
        vec2s next = moved(spot->home, self->travel.x * along, self->travel.y * along);
        body->velocity = rkn_vec2((next.x - at->pos.x) / dt, (next.y - at->pos.y) / dt);
    }
    rkn_each (entity, (firefly, self), (const placed, spot), (rkn_transform, at)) {
        self->turns += self->pace * dt;
        at->pos = moved(spot->home, 20 * swing(self->turns) - 10, 10 * swing(self->turns * 1.7F) - 5);
    }
}

static void collect_spark(visit *now, rkn_entity entity, vec2s pos) {
    static const float scale[] = {1, 1.125F, 1.25F, 1.5F, 1.667F, 2};
    now->spark_streak = now->spark_flash > 0 ? now->spark_streak + 1 : 0;
    now->spark_flash = 1;
    now->score.sparks++;
    if (now->score.sparks == now->score.sparks_in_level) float_words(moved(pos, 0, -16), "Every spark!");
    burst_sparks(moved(pos, 0, -6), 7, 45, AMBER);
    play_at_pitch("coin", scale[(size_t)now->spark_streak % RKN_COUNT(scale)]);
    rkn_entity_destroy(entity);
}

static void light_lantern(visit *now, rkn_entity entity, vec2s pos) {
    now->checkpoint = pos;
    rkn_get(now->hero, hero)->hearts = HEARTS;
    if (rkn_has(entity, glow)) return;
    rkn_animate(entity, .tag = "lit");
    set_alight(entity, rkn_vec2(0, -22), 1);
    burst_sparks(moved(pos, 0, -22), 24, 70, AMBER);
    float_words(moved(pos, 0, -42), "Checkpoint");
    play("lantern");
}

static void light_beacon(game *g, rkn_entity entity, vec2s pos) {
    if (g->visit.won) return;
    rkn_animate(entity, .tag = "lit");
    set_alight(entity, rkn_vec2(0, -42), 2.5F);
    burst_sparks(moved(pos, 0, -42), 120, 150, AMBER);
    rkn_camera_shake(rkn_camera_main(), 3, 0.7F);
    play("beacon");
    win_level(g);
}

static void bounce(const game *g, rkn_entity entity, vec2s pos) {
    launch_hero(g, SPRING_SPEED, false);
    rkn_animate(entity, .tag = "bounce", .passes = 1, .restart = true);
    puff_dust(pos, 6);
    play("spring");
}

void touch_prop(game *g, rkn_entity entity) {
    const prop *self = rkn_get(entity, prop);
    if (!self) return;
    vec2s pos = rkn_get(entity, rkn_transform)->pos;
    switch (self->kind) {
    case SPARK: collect_spark(&g->visit, entity, pos); break;
    case LANTERN: light_lantern(&g->visit, entity, pos); break;
    case BEACON: light_beacon(g, entity, pos); break;
    case SPRING: bounce(g, entity, pos); break;
    case SIGN:
        g->visit.message = self->text;
        g->visit.at_sign = true;
        break;
    }
}

void leave_prop(game *g, rkn_entity entity) {
    const prop *self = rkn_get(entity, prop);
    if (self && self->kind == SIGN && self->text == g->visit.message) g->visit.at_sign = false;
}
