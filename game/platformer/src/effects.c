// What is only for show: dust, sparks, light, weather and words that float up.
#include "game.h"

#include <string.h>

#define UP (-1.5708F)

typedef struct {
    const char *text;
    float age;
} floating_words;

// Its emitter travels with the camera.
typedef struct {
    const char *kind;
} weather;

static rkn_texture particle(const char *name) {
    return rkn_texture_load(rkn_text_format("particles/%s.png", name));
}

void puff_dust(vec2s pos, uint32_t count) {
    rkn_particles_burst(.pos = pos, .area = {8, 0}, .count = count, .texture = particle("puff"), .size = 4,
                        .end_scale = 0.3F, .life = 0.35F, .life_spread = 0.12F, .speed = 26,
                        .speed_spread = 14, .direction = UP, .direction_spread = 1.5F, .drag = 3,
                        .color = rkn_color_fade(CREAM, 0.7F), .layer = LAYER_DUST);
}

void burst_sparks(vec2s pos, uint32_t count, float speed, rkn_color color) {
    rkn_particles_burst(.pos = pos, .count = count, .texture = particle("spark"), .end_scale = 0.2F,
                        .life = 0.3F + speed / 200, .life_spread = 0.2F, .speed = speed,
                        .speed_spread = speed / 2, .drag = 2.5F, .gravity = {0, 50}, .color = color,
                        .end_color = rkn_color_fade(ORANGE, 0.4F), .blend = RKN_BLEND_ADD,
                        .layer = LAYER_LIGHT);
}

// A flame's light, and the embers that rise from it.
void set_alight(rkn_entity entity, vec2s offset, float size) {
    rkn_add(entity, glow, .offset = offset, .radius = 32 * size, .color = rkn_color_fade(ORANGE, 0.4F));
    rkn_add(entity, rkn_emitter, .pos = moved(offset, 0, -4), .area = {6 * size, 4}, .rate = 9 * size * size,
            .size = 1, .life = 0.7F * size, .life_spread = 0.3F, .speed = 16, .speed_spread = 8,
            .direction = UP, .direction_spread = 0.5F, .color = CREAM, .end_color = rkn_color_fade(ORANGE, 0),
            .blend = RKN_BLEND_ADD, .layer = LAYER_LIGHT);
}

void float_words(vec2s pos, const char *text) { rkn_add(rkn_spawn(pos), floating_words, .text = text); }

// "leaves", "snow" or "motes", as a map's `weather` property has it.
void start_weather(const char *kind) {
    rkn_each (entity, (const weather, old)) rkn_entity_destroy(entity);
    rkn_entity entity = rkn_spawn(rkn_camera_main()->pos);
    rkn_add(entity, weather, .kind = kind);
    rkn_emitter *air = rkn_add(entity, rkn_emitter, .area = {2 * SCREEN_WIDTH, 1.5F * SCREEN_HEIGHT},
                               .life = 4, .fade_in = 0.2F, .speed = 20, .speed_spread = 8, .direction = 2.1F,
                               .direction_spread = 0.3F, .layer = LAYER_DUST);
    if (strcmp(kind, "leaves") == 0) {
        air->texture = particle("leaf");
        air->color = LEAF;
        air->spin_spread = 3;
        air->rate = 9;
    } else if (strcmp(kind, "snow") == 0) {
        air->texture = particle("flake");
        air->size = 2;
        air->speed = 32;
        air->rate = 60;
    } else if (strcmp(kind, "motes") == 0) {
        air->size = 1;
        air->color = ICE;
        air->direction = UP;
        air->speed = 9;
        air->rate = 40;
    }
    air->count = (uint32_t)(2 * air->rate);
}

void tick_effects(float dt) {
    rkn_each (entity, (const weather, sky), (rkn_transform, at)) at->pos = rkn_camera_main()->pos;
    rkn_each (entity, (floating_words, words), (rkn_transform, at)) {
        at->pos.y -= 10 * dt;
        words->age += dt;
        if (words->age > 1.5F) rkn_entity_destroy(entity);
    }
}

void draw_effects(void) {
    rkn_texture light = particle("glow");
    float seconds = (float)rkn_time_world();
    rkn_each (entity, (const glow, lamp)) {
        float scale =
            lamp->radius / 32 * (0.94F + 0.12F * swing(1.3F * seconds + 0.37F * (float)entity.index));
        rkn_draw_sprite(.texture = light, .pos = moved(rkn_drawn_pos(entity), lamp->offset.x, lamp->offset.y),
                        .centered = true, .scale_x = scale, .scale_y = scale, .tint = lamp->color,
                        .blend = RKN_BLEND_ADD, .layer = LAYER_LIGHT);
    }
    rkn_each (entity, (const floating_words, words))
        draw_words(.text = words->text, .pos = rkn_drawn_pos(entity), .align = RKN_ALIGN_CENTER,
                   .color = rkn_color_fade(CREAM, 3 * (1.5F - words->age)), .layer = LAYER_WORDS);
}
