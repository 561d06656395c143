// A playground: slopes, planks, a lift, crates to push, coins to collect and balls to throw.
#include <rekindle.h>

#include <math.h>

enum { TILE = 10, COLUMNS = 32, ROWS = 16, TOP = 20 };

typedef struct {
    rkn_entity hero;
    int coins;
} game;

typedef struct {
    int worth;
} coin;

typedef struct {
    float turn_at_top, turn_at_bottom;
} lift;

typedef struct {
    float seconds;
} lifetime;

// clang-format off
static const char level[ROWS][COLUMNS + 1] = {
    "#..............................#",
    "#..............................#",
    "#...................o.o.o......#",
    "#..............................#",
    "#.o.o..............=======.....#",
    "#..............................#",
    "######`.....o.o................#",
    "#######........................#",
    "#..........=====...............#",
    "#..............................#",
    "#....................o.........#",
    "#..............................#",
    "#...........x......./###`......#",
    "#..H....x...x....../#####`.....#",
    "###########################L...#",
    "################################",
};
// clang-format on

static rkn_shape shape_of(char letter) {
    const rkn_rect whole = {0, 0, TILE, TILE};
    switch (letter) {
    case '#': return (rkn_shape){.box = whole};
    case '/': return (rkn_shape){.box = whole, .top_left = TILE};
    case '`': return (rkn_shape){.box = whole, .top_right = TILE};
    case '=': return (rkn_shape){.box = {0, 0, TILE, 2}, .one_way = true};
    default: return (rkn_shape){0};
    }
}

static rkn_body *add_box(vec2s pos, float width, float height, rkn_color color, rkn_entity *entity) {
    rkn_entity box = rkn_spawn(pos);
    if (entity) *entity = box;
    rkn_add(box, rkn_sprite, .source = {0, 0, width, height}, .tint = color, .centered = true);
    return rkn_add(box, rkn_body, .box = {-width / 2, -height / 2, width, height});
}

static void add_thing(game *g, char letter, vec2s pos) {
    rkn_entity entity;
    if (letter == 'H') add_box(pos, 7, 10, 0xf4722fff, &g->hero);
    if (letter == 'x') add_box(pos, 10, 10, 0xb08858ff, NULL)->friction = 0.4F;
    if (letter == 'o') {
        rkn_body *body = add_box(pos, 4, 4, 0xffd45cff, &entity);
        body->kind = RKN_BODY_STATIC;
        body->trigger = true;
        rkn_add(entity, coin, .worth = 1);
    }
    if (letter == 'L') {
        rkn_body *body = add_box(rkn_vec2(pos.x + 15, pos.y - 3), 30, 4, 0x9cc9e6ff, &entity);
        body->kind = RKN_BODY_KINEMATIC;
        body->one_way = true;
        rkn_add(entity, lift, .turn_at_top = 62, .turn_at_bottom = pos.y - 3);
    }
}

static void on_contact(game *g, const rkn_contact_enter *contact) {
    if (!rkn_entity_equal(contact->self, g->hero)) return;
    const coin *found = rkn_get(contact->other, coin);
    if (found) {
        g->coins += found->worth;
        rkn_particles_burst(.pos = rkn_drawn_pos(contact->other), .count = 24, .life = 0.5F,
                            .speed_spread = 25, .size = 1, .color = 0xffd45cff);
        rkn_entity_destroy(contact->other);
    } else if (contact->normal.y < 0 && contact->speed > 150) {
        vec2s at = rkn_drawn_pos(g->hero);
        rkn_particles_burst(.pos = {at.x, at.y + 5}, .count = 10, .life = 0.3F, .speed = 25,
                            .direction = -1.57F, .direction_spread = 1.5F, .size = 1, .color = 0xc8d0e0ff);
    }
}

static void enter_playground(game *g) {
    g->coins = 0;
    rkn_subscribe(rkn_contact_enter, on_contact);
    rkn_entity ground = rkn_spawn(rkn_vec2(0, TOP));
    rkn_grid_create(.entity = ground, .columns = COLUMNS, .rows = ROWS, .cell_size = {TILE, TILE});
    for (int row = 0; row < ROWS; row++)
        for (int column = 0; column < COLUMNS; column++) {
            rkn_shape shape = shape_of(level[row][column]);
            if (shape.box.w > 0) rkn_grid_set(ground, column, row, &shape, 1);
            add_thing(g, level[row][column],
                      rkn_vec2(((float)column + 0.5F) * TILE, TOP + ((float)row + 0.5F) * TILE));
        }
}

static void init(game *g) {
    (void)g;
    rkn_scene_switch(game, .name = "playground", .enter = enter_playground);
}

static void throw_ball(vec2s from) {
    vec2s aim = rkn_camera_to_world(NULL, rkn_mouse_pos());
    float distance = fmaxf(hypotf(aim.x - from.x, aim.y - from.y), 1);
    rkn_entity ball;
    rkn_body *body = add_box(from, 3, 3, 0x86c06cff, &ball);
    body->velocity = rkn_vec2((aim.x - from.x) / distance * 400, (aim.y - from.y) / distance * 400);
    body->bounce = 0.8F;
    body->trigger = true; // So that it passes the hero.
    rkn_add(ball, lifetime, .seconds = 4);
    rkn_add(ball, rkn_emitter, .rate = 120, .life = 0.3F, .speed = 3, .size = 1, .color = 0x86c06cff);
}

static void tick(game *g, float dt) {
    rkn_body *hero = rkn_get(g->hero, rkn_body);
    vec2s move = rkn_stick("move");
    hero->velocity.x = move.x * 90;
    if (rkn_pressed("jump") && hero->on_ground) {
        hero->drop = move.y > 0.5F;
        if (!hero->drop) hero->velocity.y = -300;
    }
    if (rkn_pressed("throw")) throw_ball(rkn_drawn_pos(g->hero));
    if (rkn_pressed("restart")) init(g);

    rkn_each (entity, (const lift, route), (const rkn_transform, at), (rkn_body, body)) {
        if (at->pos.y >= route->turn_at_bottom) body->velocity.y = -40;
        if (at->pos.y <= route->turn_at_top) body->velocity.y = 40;
    }
    rkn_each (entity, (lifetime, left))
        if ((left->seconds -= dt) <= 0) rkn_entity_destroy(entity);
}

static void draw_tile(void *user, rkn_entity entity, const rkn_shape *shape, const rkn_body *body) {
    (void)user, (void)entity;
    if (body) return;
    rkn_rect box = shape->box;
    vec2s corners[] = {{{box.x, box.y + shape->top_left}},
                       {{box.x + box.w, box.y + shape->top_right}},
                       {{box.x + box.w, box.y + box.h}},
                       {{box.x, box.y + box.h}}};
    rkn_draw_polygon(.points = corners, .count = 4, .color = shape->one_way ? 0x9cc9e6ff : 0x3c4868ff);
}

static void draw(const game *g) {
    rkn_draw_clear(0x140f24ff);
    rkn_physics_visit(&(rkn_physics_visitor){.shape = draw_tile, .area = rkn_camera_visible(NULL)});
    rkn_draw_text(.text = "Arrows move, space jumps, down + space drops, click throws, R restarts",
                  .pos = {4, 5}, .size = 7, .color = 0x9cc9e6ff);
    rkn_draw_text(.text = rkn_text_format("Coins %d", g->coins), .pos = {316, 5}, .size = 7,
                  .align = RKN_ALIGN_RIGHT, .color = 0xffd45cff);
}

RKN_GAME(game, .init = init, .tick = tick, .draw = draw);
