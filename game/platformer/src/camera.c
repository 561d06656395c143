// The camera looks ahead of a run, and keeps to the height of the last ground, so jumps don't shake the view.
#include "game.h"
#include "tuning.h"

#define EYE_HEIGHT 26.0F // The ground lies this far below the middle of the screen.
#define FREE_JUMP 56.0F  // Only what goes higher takes the camera along.
#define PEEK 64.0F       // How far holding down lowers it.

void cut_to_hero(game *g) {
    vec2s pos = rkn_get(g->visit.hero, rkn_transform)->pos;
    g->visit.gaze = rkn_vec2(0, pos.y);
    rkn_camera_jump(rkn_camera_main(), moved(pos, 0, -EYE_HEIGHT));
}

void follow_hero(game *g, float dt) {
    const rkn_body *body = rkn_get(g->visit.hero, rkn_body);
    if (!body) return;
    vec2s pos = rkn_get(g->visit.hero, rkn_transform)->pos;
    vec2s *gaze = &g->visit.gaze;

    if (fabsf(body->velocity.x) > RUN_SPEED / 2)
        gaze->x = approach(gaze->x, body->velocity.x < 0 ? -CAMERA_LEAD : CAMERA_LEAD, 60 * dt);
    bool plunges = !body->on_ground && pos.y > gaze->y;
    gaze->y = body->on_ground || plunges ? pos.y : fminf(gaze->y, pos.y + FREE_JUMP);

    rkn_camera *camera = rkn_camera_main();
    camera->lag = CAMERA_LAG;
    float look_down = plunges ? body->velocity.y * CAMERA_LAG : 0;
    if (body->on_ground && body->velocity.x == 0 && rkn_stick("move").y > 0.6F) look_down = PEEK;
    rkn_camera_follow(camera, rkn_vec2(pos.x + gaze->x, gaze->y - EYE_HEIGHT + look_down));
}
