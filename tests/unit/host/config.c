#include "engine.h"

#include <rekindle/journal.h>
#include <rekindle/os.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    int unused;
} game;

static const char *first_word;
static void tick(game *g, float dt) { first_word = rkn_config_key_at("words", 0); }

RKN_GAME(game, .tick = tick,
         RKN_SETTINGS({"rules.lives", "3", "", RKN_SETTING_INT, .min = 1, .max = 9},
                      {"rules.speed", "1.5", "", .kind = RKN_SETTING_NUMBER},
                      {"rules.mode", "easy", "", RKN_SETTING_CHOICE, .choices = "easy, hard"},
                      {"rules.cheats", "no", "", .kind = RKN_SETTING_BOOL},
                      {"rules.room", "1M", "", .kind = RKN_SETTING_BYTES}, {"words.*", .help = ""}));

#define USER_FILE "home/config/test/rekindle.ini"

static void assert_file(const char *name, const char *expected) {
    rkn_buffer text = {0};
    assert_true(rkn_os_read_all(engine_path(name), 4096, &text));
    assert_string_equal(rkn_buffer_text(&text), expected);
    rkn_buffer_free(&text);
}

static void a_messy_file_reads_as_a_clean_one(void **state) {
    static char text[8192];
    snprintf(text, sizeof text,
             "\xef\xbb\xbf; notes\r\n  [ Rules ]  # here\r\n\tLIVES=7 ; seven\r\n    Speed\u00a0= "
             "\"2.25\"\r\n// more\r\n"
             "mode = HARD\rcheats = On\n room = 2 KiB\n[words]\ntint = #ff8800\nmotto = 'a ; b' # c\nlong = "
             "%02000d\n"
             "curly = \u201cSp\u00ebl\u201d\nlist = \"a, b\", \"c\"",
             1);
    engine_write_text("rekindle.ini", text);
    engine_start(NULL);
    assert_int_equal(rkn_config_int("rules.lives"), 7);
    assert_true(rkn_config_number("rules.speed") == 2.25);
    assert_int_equal(rkn_config_int("rules.mode"), 1);
    assert_true(rkn_config_bool("rules.cheats"));
    assert_int_equal(rkn_config_int("rules.room"), 2048);
    assert_string_equal(rkn_config_text("words.tint"), "#ff8800");
    assert_string_equal(rkn_config_text("words.motto"), "a ; b");
    assert_string_equal(rkn_config_text("words.curly"), "Sp\u00ebl");
    assert_string_equal(rkn_config_text("words.list"), "\"a, b\", \"c\"");
    assert_int_equal(strlen(rkn_config_text("words.long")), 2000);
    assert_string_equal(rkn_config_place("rules.cheats"), "rekindle.ini:7");
    assert_string_equal(rkn_config_key_at("words", 1), "words.list");
    assert_int_equal(engine_logged("rekindle.ini"), 0);
}

static void utf16_reads_too(void **state) {
    static const uint16_t text[] = u"\ufeff[words]\r\nname = \u6e38\U0001F525";
    engine_write("rekindle.ini", text, sizeof text - 2);
    engine_start(NULL);
    assert_string_equal(rkn_config_text("words.name"), "\u6e38\U0001F525");
}

static void start_in_layers(const char *option) {
    engine_write_text("rekindle.ini", "[rules]\nlives = 4\nspeed = 4\nmode = hard\n");
    engine_write_text(USER_FILE, "[rules]\nlives = 5\nspeed = 5\n");
    engine_start("rules.lives=6", option);
    assert_int_equal(rkn_config_int("rules.lives"), 6);
    assert_string_equal(rkn_config_text("rules.mode"), "hard");
    assert_string_equal(rkn_config_text("rules.cheats"), "no");
}

static void later_layers_win(void **state) {
    start_in_layers("--attended");
    assert_int_equal(rkn_config_int("rules.speed"), 5);
}

static void a_bad_value_of_the_users_gives_way_to_the_weaker_layers(void **state) {
    engine_write_text("rekindle.ini", "[rules]\nlives = 4\nroom = plenty\n");
    engine_write_text(USER_FILE, "[log]\nlevel = loud\n[rules]\nlives = 12\nmode = medium\nspeed = 5\n");
    engine_start("--attended", "rules.room=2");
    assert_logged("rekindle.ini:2: bad value \"loud\" for log.level");
    assert_logged("rekindle.ini:4: bad value \"12\" for rules.lives: it must be from 1 to 9; it is ignored");
    for (int reading = 0; reading < 2; reading++) {
        assert_int_equal(rkn_config_int("rules.lives"), 4);
        assert_string_equal(rkn_config_text("rules.mode"), "easy");
        assert_int_equal(rkn_config_int("rules.speed"), 5);
        rkn_config_reload();
        engine_frames(1);
    }
}

static void a_step_that_is_run_again_lists_the_keys_that_it_saw(void **state) {
    engine_start("words.old=1");
    engine_frames(1);
    rkn_buffer journal = {0};
    assert_true(rkn_buffer_append(&journal, rkn_journal_current().data, rkn_journal_current().size));
    assert_true(rkn_config_store("words.new", "1"));
    assert_true(rkn_loop_rerun_step((rkn_bytes){journal.data, journal.size}));
    assert_string_equal(first_word, "words.old");
    engine_frames(1);
    assert_string_equal(first_word, "words.new");
    rkn_buffer_free(&journal);
}

static void a_users_file_that_is_a_link_stays_one(void **state) {
    engine_write_text("dotfiles/game.ini", "");
    engine_write_text(USER_FILE, "");
    assert_true(remove(engine_path(USER_FILE)) == 0 &&
                symlink(engine_path("dotfiles/game.ini"), engine_path(USER_FILE)) == 0);
    engine_start("--attended");
    assert_true(rkn_config_store("rules.lives", "2"));
    assert_file("dotfiles/game.ini", "[rules]\nlives = 2\n");
}

static void ticks_neither_read_nor_write_the_users_file(void **state) {
    start_in_layers(NULL);
    assert_int_equal(rkn_config_int("rules.speed"), 4);
    assert_true(rkn_config_store("rules.speed", "8"));
    engine_frames(1);
    assert_int_equal(rkn_config_int("rules.speed"), 8);
    assert_file(USER_FILE, "[rules]\nlives = 5\nspeed = 5\n");
}

static void storing_keeps_the_rest_of_the_users_file(void **state) {
    engine_write_text(USER_FILE, "; mine\n[Rules]\nlives = 5\nspeed = 5 ; fast");
    engine_start("--attended");
    assert_true(rkn_config_store("rules.lives", "2") && rkn_config_store("rules.mode", "hard"));
    assert_true(rkn_config_store("words.motto", " a ; b"));
    assert_false(rkn_config_store("rules.lives", "99") || rkn_config_store("words.motto", "two\nlines"));
    assert_file(USER_FILE,
                "; mine\n[Rules]\nmode = hard\nlives = 2\nspeed = 5 ; fast\n\n[words]\nmotto = \" a ; b\"\n");
    assert_true(rkn_config_store("rules.lives", NULL));
    engine_frames(1);
    assert_int_equal(rkn_config_int("rules.lives"), 3);
    assert_string_equal(rkn_config_text("words.motto"), " a ; b");
}

static void a_stored_key_reads_back_as_that_key_or_is_refused(void **state) {
    engine_write_text(USER_FILE, "[words.menu]\nstart = Go\n");
    engine_start("--attended");
    assert_true(rkn_config_store("words.menu.start", "Play"));
    assert_false(rkn_config_store("words.#1", "first"));
    assert_file(USER_FILE, "[words.menu]\nstart = Play\n");
}

static void a_bad_edit_names_its_line_and_changes_nothing(void **state) {
    static const char *const cases[][2] = {
        {"lives = 12", "rekindle.ini:3: bad value \"12\" for rules.lives: it must be from 1 to 9"},
        {"speed = 1,5", "expected a number, with a point for decimals"},
        {"mode = medium", "expected one of: easy, hard"},
        {"cheats = maybe", "expected true or false"},
        {"lives 4", "rekindle.ini:3: expected key = value or [section], not \"lives 4\""},
        {"[words", "rekindle.ini:3: the section's name lacks its closing ]"},
    };
    engine_start(NULL);
    for (size_t i = 0; i < RKN_COUNT(cases); i++) {
        engine_write_text("rekindle.ini", rkn_intern_printf("[rules]\nroom = 1\n%s\n", cases[i][0]));
        rkn_config_reload();
        engine_frames(1);
        assert_logged(cases[i][1]);
        assert_int_equal(rkn_config_int("rules.room"), 1 << 20);
    }
}

static void an_unknown_key_suggests_the_nearest(void **state) {
    engine_write_text("rekindle.ini",
                      "[rules]\nlifes = 1\nsize = 9x9\n[windwo]\nvsync = no\n[modules]\nrendr = soft\n"
                      "[inptu]\njump = key:j\n");
    engine_start(NULL);
    assert_logged("rekindle.ini:2: unknown key rules.lifes; did you mean rules.lives?");
    assert_logged("rekindle.ini:5: unknown key windwo.vsync; did you mean window.vsync?");
    assert_logged("unknown key modules.rendr; did you mean modules.render?");
    assert_logged("unknown key inptu.jump; did you mean input.jump?");
    assert_logged("unknown key rules.size");
}

TESTS(cmocka_unit_test(a_messy_file_reads_as_a_clean_one), cmocka_unit_test(utf16_reads_too),
      cmocka_unit_test(later_layers_win),
      cmocka_unit_test(a_bad_value_of_the_users_gives_way_to_the_weaker_layers),
      cmocka_unit_test(a_step_that_is_run_again_lists_the_keys_that_it_saw),
      cmocka_unit_test(a_users_file_that_is_a_link_stays_one),
      cmocka_unit_test(ticks_neither_read_nor_write_the_users_file),
      cmocka_unit_test(storing_keeps_the_rest_of_the_users_file),
      cmocka_unit_test(a_stored_key_reads_back_as_that_key_or_is_refused),
      cmocka_unit_test(a_bad_edit_names_its_line_and_changes_nothing),
      cmocka_unit_test(an_unknown_key_suggests_the_nearest))
