// A view of many cells is drawn from quads that are kept between frames. It must never show old ones.
#include "../draw/picture.h"

#include <rekindle/asset_loader.h>
#include <rekindle/serial.h>
#include <rekindle/str.h>
#include <stdio.h>

// Each tile is one pixel of a letter's colour. The last takes turns as the first two.
enum { SIDE = 128, VIEW = 64, ANIMATED = 4 };
static const char letters[] = "rgby";

typedef struct {
    rkn_entity level;
} game;

static void init(game *g) { g->level = rkn_level_spawn(.map = rkn_tilemap_load("map.tmx")); }

RKN_GAME(game, .init = init);

static rkn_tile cells[SIDE][SIDE];
static int left, top;

static void write_map(uint64_t seed) {
    static char text[2 * SIDE * SIDE + 512];
    char *end =
        text +
        sprintf(text,
                "<map width='%d' height='%d' tilewidth='1' tileheight='1'><tileset firstgid='1' "
                "tilewidth='1' tileheight='1'><image source='tiles.tga'/><tile id='3'><animation><frame "
                "tileid='0' duration='250'/><frame tileid='1' duration='250'/></animation></tile></tileset>"
                "<layer width='%d' height='%d'><data encoding='csv'>",
                SIDE, SIDE, SIDE, SIDE);
    for (int i = 0; i < SIDE * SIDE; i++)
        end += sprintf(end, "%u,", cells[i / SIDE][i % SIDE] = test_random(&seed) % (ANIMATED + 1));
    (void)sprintf(end, "</data></layer></map>");
    engine_write_text("assets/map.tmx", text);
}

static void aim(void) {
    rkn_camera_jump(NULL, rkn_vec2((float)left + VIEW / 2.0F, (float)top + VIEW / 2.0F));
}

static void check_frame(void) {
    engine_frame_with(RKN_PHASE_TICK, aim);
    take_shot_of((rkn_texture){0});
    rkn_tile turn = 1 + (rkn_tile)(rkn_time_world() * 4 + 1e-5) % 2;
    for (int i = 0; i < VIEW * VIEW; i++) {
        rkn_tile tile = cells[top + i / VIEW][left + i % VIEW];
        if (tile == ANIMATED) tile = turn;
        assert_pixel(i % VIEW, i / VIEW, tile ? color_of_letter(letters[tile - 1]) : RKN_BLACK);
    }
}

static void start(void **state) {
    uint8_t file[18 + 4 * 4] = {[2] = 2, [12] = 4, [14] = 1, [16] = 32, [17] = 0x28};
    for (size_t i = 0; i < 4; i++) {
        rkn_color c = color_of_letter(letters[i]);
        __builtin_memcpy(file + 18 + 4 * i,
                         (uint8_t[]){(uint8_t)(c >> 8), (uint8_t)(c >> 16), (uint8_t)(c >> 24), 255}, 4);
    }
    engine_write("assets/tiles.tga", file, sizeof file);
    write_map(1);
    start_on(state, "window.size=64x64");
    engine_frames(2);
    check_frame();
}

static void scrolling_and_animation_show_and_few_frames_send_quads(void **state) {
    start(state);
    int sending = 0;
    for (; left < 60; left++, top = left / 2) {
        check_frame();
        sending += frame_stats().quad_bytes > 0;
        assert_int_equal(frame_stats().draw_calls, 1);
    }
    if (__builtin_strcmp(frame_stats().renderer, "gl") == 0) assert_in_range(sending, 4, 10);
}

static void dig(void) {
    rkn_entity level = ((game *)rkn_loop_game_state())->level;
    assert_true(rkn_level_set_tile(level, NULL, 5, 5, cells[5][5]));
}

static void edits_loads_and_a_saved_map_show_at_once(void **state) {
    start(state);
    rkn_buffer world = {0};
    assert_true(rkn_encode_world(&world, 0));
    rkn_tile before = cells[5][5];
    cells[5][5] = before == 3 ? 0 : 3;
    engine_frame_with(RKN_PHASE_TICK, dig);
    check_frame();

    assert_true(rkn_decode_world((rkn_bytes){world.data, world.size}));
    rkn_buffer_free(&world);
    cells[5][5] = before;
    check_frame();

    rkn_tilemap map = rkn_tilemap_load("map.tmx");
    uint32_t version = rkn_asset_version(map);
    write_map(2);
    frames_until(rkn_asset_version(map) != version);
    check_frame();
}

TESTS(ON_GL_AND_SOFT(scrolling_and_animation_show_and_few_frames_send_quads),
      ON_GL_AND_SOFT(edits_loads_and_a_saved_map_show_at_once))
