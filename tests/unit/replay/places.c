#include <engine.h>
#include <rekindle/place.h>
#include <string.h>

typedef enum { MODE_WALKING, MODE_FLYING = 4 } mode;

typedef struct {
    vec2s pos;
    int8_t hp;
} enemy;

typedef struct {
    float speed;
    uint64_t seed;
    bool alive;
    mode mode;
    unsigned low : 3, high : 7;
    char name[6];
    int grid[2][3];
    enemy *boss, *nobody;
    rkn_list(enemy) enemies;
    union {
        int whole;
        float real;
    };
} game;

static void init(game *g) {
    g->boss = rkn_new(enemy);
    for (int i = 0; i < 3; i++) rkn_list_push(&g->enemies, (enemy){.hp = 1});
}

RKN_GAME(game, .init = init);

static void expect_round_trip(const char *place, const char *written, const char *read) {
    rkn_buffer text = {0};
    if (!rkn_place_write(place, written) || !rkn_place_read(place, &text)) fail_msg("%s", rkn_error());
    assert_string_equal(text.data, read);
    rkn_buffer_free(&text);
}

static void each_kind_of_value_is_written_and_read_as_text(void **unused) {
    engine_start(NULL);
    const game *g = rkn_loop_game_state();
    expect_round_trip("game.speed", " 0.1 ", "0.100000001");
    expect_round_trip("game.seed", "18446744073709551615", "18446744073709551615");
    expect_round_trip("game.alive", "TRUE", "true");
    expect_round_trip("game.mode", "4", "MODE_FLYING");
    expect_round_trip("game.mode", "MODE_WALKING", "MODE_WALKING");
    expect_round_trip("game.high", "100", "100");
    expect_round_trip("game.name", "Ember", "Ember");
    expect_round_trip("game.grid[1][2]", "-7", "-7");
    expect_round_trip("game.boss.hp", "1000", "127");
    expect_round_trip("game.enemies.items[2].pos.y", "2.5", "2.5");
    expect_round_trip("game.whole", "3", "3");
    assert_true(g->speed == 0.1F && g->seed == UINT64_MAX && g->alive && g->high == 100 && g->low == 0);
    assert_true(g->grid[1][2] == -7 && g->boss->hp == 127 && g->enemies.items[2].pos.y == 2.5F &&
                g->whole == 3);
}

static void block_with_a_dot_in_its_name_takes_an_index(void **unused) {
    engine_start(NULL);
    rkn_block *block = rkn_world_block(.name = "game.extra", .type = RKN_TYPE(enemy));
    assert_true(rkn_block_resize(block, 4));
    expect_round_trip("game.extra[3].hp", "9", "9");
    assert_int_equal(((enemy *)block->items)[3].hp, 9);
    assert_false(rkn_place_write("game.extra[4].hp", "9"));
}

static void bad_place_or_value_is_refused_with_its_cause(void **unused) {
    engine_start(NULL);
    static const char *const cases[][3] = {
        {"", "1", "must begin with a block"},
        {"gamer.speed", "1", "must begin with a block"},
        {"game.sped", "1", "did you mean \"speed\"?"},
        {"game.", "1", "no field"},
        {"game.grid[2][0]", "1", "past the end of an array of 2"},
        {"game.grid[-1]", "1", "a whole number in brackets"},
        {"game.grid[1]x", "1", "a dot is missing"},
        {"game.speed[0]", "1", "only an array or a pointer"},
        {"game.nobody.hp", "1", "is null"},
        {"game.boss[4000000000].hp", "1", "past the end"},
        {"game.boss", "0", "not a number, a bool"},
        {"game.speed", "1,5", "is not a number"},
        {"game.mode", "MODE_SWIMMING", "or one of its names"},
        {"game.name", "Embers", "at most 5 bytes"},
    };
    game before = *(game *)rkn_loop_game_state();
    for (size_t i = 0; i < RKN_COUNT(cases); i++) {
        assert_false(rkn_place_accepts(cases[i][0], cases[i][1]) ||
                     rkn_place_write(cases[i][0], cases[i][1]));
        if (!strstr(rkn_error(), cases[i][2])) fail_msg("%s", rkn_error());
    }
    assert_memory_equal(&before, rkn_loop_game_state(), sizeof before);
}

TESTS(cmocka_unit_test(each_kind_of_value_is_written_and_read_as_text),
      cmocka_unit_test(block_with_a_dot_in_its_name_takes_an_index),
      cmocka_unit_test(bad_place_or_value_is_refused_with_its_cause))
