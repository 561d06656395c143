// Lets tools/film/record work the platformer frame by frame, so that the film is the same on a slow machine.
// After each frame it prints a line about the game, then obeys lines of standard input until an empty one.
#include "../../game/platformer/src/game.h"

#include <rekindle/device.h>
#include <rekindle/live.h>
#include <rekindle/os.h>
#include <rekindle/timeline.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    vec2s camera, hero;
    bool holds_camera, moves_hero;
} puppet_state;

RKN_STATE(puppet_state, puppet);

static rkn_entity the_hero(void) {
    const game *g = rkn_loop_game_state();
    return g ? g->visit.hero : (rkn_entity){0};
}

// A camera that stands still keeps the file small, and a sign's text would hide the jump.
static void set_the_stage(void) {
    ((game *)rkn_loop_game_state())->visit.message_shown = 0;
    if (puppet->moves_hero) rkn_teleport(the_hero(), puppet->hero);
    if (puppet->holds_camera) rkn_camera_jump(rkn_camera_main(), puppet->camera);
    puppet->moves_hero = false;
}

static void write_picture(const char *path) {
    rkn_image picture;
    rkn_assert(rkn_texture_read((rkn_texture){0}, &picture));
    rkn_os_file *file = rkn_os_open(path, RKN_OS_WRITE);
    rkn_assert(file &&
               rkn_os_write(file, picture.pixels, (size_t)picture.width * (size_t)picture.height * 4));
    rkn_assert(rkn_os_close(file));
    rkn_free(picture.pixels);
}

static void obey(const char *verb, const char *rest) {
    const char *second;
    float x = (float)rkn_parse_number(rest, &second),
          y = (float)rkn_parse_number(second + (*second == ' '), NULL);
    if (strcmp(verb, "control") == 0) rkn_device_inject_control((rkn_control)x, y);
    if (strcmp(verb, "point") == 0) rkn_device_inject(.type = RKN_INPUT_POINTER, .pos = rkn_vec2(x, y));
    if (strcmp(verb, "wheel") == 0) rkn_device_inject(.type = RKN_INPUT_WHEEL, .amount = rkn_vec2(x, y));
    if (strcmp(verb, "camera") == 0) puppet->camera = rkn_vec2(x, y), puppet->holds_camera = true;
    if (strcmp(verb, "hero") == 0) puppet->hero = rkn_vec2(x, y), puppet->moves_hero = true;
    if (strcmp(verb, "picture") == 0) write_picture(rest);
}

static void end_frame(void) {
    const rkn_transform *at = rkn_get(the_hero(), rkn_transform);
    vec2s pos = at ? at->pos : rkn_vec2(0, 0), seen = rkn_camera_to_screen(NULL, pos);
    rkn_timeline_status time = rkn_timeline_read();
    printf("%llu %.2f %.2f %.2f %.2f %d\n", (unsigned long long)time.cursor, (double)pos.x, (double)pos.y,
           (double)seen.x, (double)seen.y, rkn_live_building());
    fflush(stdout);
    rkn_loop_set_flat_out(true);
    for (char line[4096]; fgets(line, sizeof line, stdin);) {
        char *rest = strchr(line, ' ');
        if (!rest) return;
        *rest++ = 0;
        rest[strcspn(rest, "\n")] = 0;
        obey(line, rest);
    }
    rkn_loop_exit(0);
}

RKN_MODULE("puppet", .state = &rkn_state,
           RKN_HOOKS({RKN_PHASE_TICK, 600, set_the_stage}, {RKN_PHASE_FRAME_END, 900, end_frame}));
