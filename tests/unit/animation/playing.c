#include "engine.h"

#include <string.h>

typedef struct {
    rkn_sheet sheet;
    rkn_entity hero;
    int ends, finishes;
} game;

static rkn_animation_desc wanted;

static void count_end(game *g, const rkn_animation_end *event) {
    g->ends++, g->finishes += (int)event->finished;
}

static void init(game *g) {
    g->sheet = rkn_sheet_load("hero.json");
    g->hero = rkn_spawn(rkn_vec2(0, 0));
    rkn_subscribe(rkn_animation_end, count_end);
}

static void tick(game *g, float dt) {
    if (wanted.sheet.id || wanted.texture.id) rkn_animate_with(g->hero, &wanted);
}

RKN_GAME(game, .init = init, .tick = tick);

#define G ((game *)rkn_loop_game_state())
#define FRAME(x, ms) "{\"frame\":{\"x\":" #x ",\"y\":0,\"w\":1,\"h\":1},\"duration\":" #ms "}"

static void start(void) {
    static const uint8_t picture[18 + 4 * 2 * 3] = {[2] = 2, [12] = 4, [14] = 2, [16] = 24};
    engine_write("assets/hero.tga", picture, sizeof picture);
    engine_write_text(
        "assets/hero.json",
        "\xef\xbb\xbf{\"frames\":[" FRAME(0, 50) "," FRAME(1, 100) "," FRAME(2, 50) "," FRAME(
            3, 50) "],\r\n"
                   "\"meta\":{\"image\":\"C:\\\\art\\\\hero.tga\",\"frameTags\":["
                   "{\"name\":\"Run\",\"from\":0,\"to\":2},"
                   "{\"name\":\"back\",\"from\":2,\"to\":3,\"direction\":\"reverse\",\"repeat\":\"1\"},"
                   "{\"name\":\"sway\",\"from\":1,\"to\":3,\"direction\":\"pingpong\"}],"
                   "\"slices\":[{\"name\":\"hit\",\"keys\":[{\"frame\":1,\"bounds\":{\"x\":1,\"y\":2,\"w\":3,"
                   "\"h\":4}},"
                   "{\"frame\":3,\"bounds\":{\"x\":5,\"y\":2,\"w\":3,\"h\":4},\"pivot\":{\"x\":1,\"y\":1}}]}]"
                   "}}");
    engine_start(NULL);
    engine_frames(1);
}

// The sprite's frame in each tick, while the game asks for the same animation in all of them.
static void assert_plays(rkn_animation_desc desc, const char *frames) {
    char seen[64] = "";
    wanted = desc;
    for (size_t i = 0; i < strlen(frames); i++) {
        engine_frames(1);
        rkn_rect source = rkn_get(G->hero, rkn_sprite)->source;
        seen[i] = (char)('0' + (int)source.x + 4 * (int)source.y);
    }
    assert_string_equal(seen, frames);
}

#define TAGGED(...) RKN_MAKE(rkn_animation_desc, RKN_ANIMATION_DEFAULTS, .sheet = G->sheet, __VA_ARGS__)

static void frames_last_as_long_as_the_file_says(void **state) {
    start();
    assert_plays(TAGGED(.tag = "run"), "0001111112220001");
    assert_int_equal(G->ends, 1);
    assert_int_equal(G->finishes, 0);
}

static void a_tag_with_a_count_ends_on_its_last_frame(void **state) {
    start();
    assert_plays(TAGGED(.tag = "back"), "333222222222");
    assert_true(rkn_get(G->hero, rkn_animation)->finished);
    assert_int_equal(G->ends, 1);
    assert_int_equal(G->finishes, 1);
}

static void ping_pong_shows_its_ends_once_and_counts_each_way(void **state) {
    start();
    assert_plays(TAGGED(.tag = "sway", .speed = 3), "11232112321");
    assert_int_equal(G->ends, 3);
    assert_plays(TAGGED(.tag = "sway", .speed = 3, .passes = 2), "112321111111");
    assert_plays(TAGGED(.tag = "sway", .speed = 3, .passes = 1, .direction = RKN_PLAY_PING_PONG_REVERSE),
                 "321111");
    assert_int_equal(G->finishes, 2);
}

static void load_grid(void) { wanted.texture = rkn_texture_load("hero.tga"); }

static void a_plain_grid_counts_along_its_rows(void **state) {
    start();
    engine_frame_with(RKN_PHASE_TICK, load_grid);
    assert_plays(RKN_MAKE(rkn_animation_desc, RKN_ANIMATION_DEFAULTS, .texture = wanted.texture,
                          .frame_width = 1, .frame_height = 1, .first = 3, .count = 3,
                          .frame_seconds = 1.0F / 30),
                 "33445533");
}

#define GRID(...)                                                                                      \
    RKN_MAKE(rkn_animation_desc, RKN_ANIMATION_DEFAULTS, .texture = wanted.texture, .frame_height = 1, \
             __VA_ARGS__)

static void a_grid_follows_edits_to_its_pace_and_frame_size(void **state) {
    start();
    engine_frame_with(RKN_PHASE_TICK, load_grid);
    assert_plays(GRID(.frame_width = 1, .frame_seconds = 1.0F / 60), "012");
    assert_plays(GRID(.frame_width = 1, .frame_seconds = 1.0F / 30), "3344");
    assert_plays(GRID(.frame_width = 2, .frame_seconds = 1.0F / 60), "0246");
}

static void a_missing_tag_is_named_with_the_nearest(void **state) {
    start();
    assert_int_equal(rkn_animation_frame(.sheet = G->sheet, .tag = "swey", .start = 0.21F).index, 3);
    assert_logged("has no tag \"swey\", so all its frames play; did you mean \"sway\"?");
}

static void a_slice_holds_from_its_key_on(void **state) {
    start();
    assert_false(rkn_sheet_slice(G->sheet, "hit", 0).found);
    assert_true(rkn_sheet_slice(G->sheet, "hit", 2).rect.x == 1);
    assert_true(rkn_sheet_slice(G->sheet, "hit", 3).rect.x == 5 &&
                rkn_sheet_slice(G->sheet, "hit", 3).pivot.y == 1);
}

TESTS(cmocka_unit_test(frames_last_as_long_as_the_file_says),
      cmocka_unit_test(a_tag_with_a_count_ends_on_its_last_frame),
      cmocka_unit_test(ping_pong_shows_its_ends_once_and_counts_each_way),
      cmocka_unit_test(a_plain_grid_counts_along_its_rows),
      cmocka_unit_test(a_grid_follows_edits_to_its_pace_and_frame_size),
      cmocka_unit_test(a_missing_tag_is_named_with_the_nearest),
      cmocka_unit_test(a_slice_holds_from_its_key_on))
