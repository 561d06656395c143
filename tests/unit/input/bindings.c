#include "hands.h"

#include <stdio.h>

typedef struct {
    int jumps;
} game;

static void tick(game *g, float dt) { g->jumps += rkn_pressed("jump"); }

RKN_GAME(game, .tick = tick);

static bool triggers(rkn_control control, const char *action) {
    press(control);
    engine_frames(1);
    bool pressed = rkn_pressed(action);
    release(control);
    engine_frames(1);
    return pressed;
}

static void a_config_merges_with_the_defaults_by_action(void **unused) {
    engine_write_text("rekindle.ini", "\xef\xbb\xbf[Input]\r\n  Jump = Key:Z ,\u00a0mouse: RIGHT ; higher\r\n"
                                      "steer = keys:q/e, pad:left_shoulder/right_shoulder\r\nidle =\r\n");
    engine_start(NULL);
    assert_true(triggers(RKN_KEY_Z, "jump") && triggers(RKN_MOUSE_RIGHT, "Jump"));
    assert_false(triggers(RKN_KEY_SPACE, "jump") || triggers(RKN_KEY_SPACE, "idle"));
    assert_true(triggers(RKN_KEY_UP, "move"));
    press(RKN_PAD_LEFT_SHOULDER);
    engine_frames(1);
    assert_true(rkn_axis("steer") == -1);
    assert_int_equal(engine_logged("no action"), 0);
}

static void an_edit_of_the_config_applies_at_once_and_a_bad_one_names_its_line(void **unused) {
    engine_start(NULL);
    engine_frames(1);
    engine_write_text("rekindle.ini", "[input]\njump = key:enter\n");
    rkn_config_reload();
    assert_true(triggers(RKN_KEY_ENTER, "jump"));
    engine_write_text("rekindle.ini", "[input]\n\njump = key:spcae\n");
    rkn_config_reload();
    assert_true(triggers(RKN_KEY_ENTER, "jump"));
    assert_logged("rekindle.ini:3");
    assert_logged("did you mean key:space?");
}

static void bad_bindings_are_refused_with_their_cause(void **unused) {
    engine_start(NULL);
    const char *const cases[][2] = {
        {"space", "needs its device"},
        {"joy:a", "is not key, keys, mouse, pad"},
        {"pad:left_stik", "did you mean pad:left_stick?"},
        {"keys:a/b/c", "up/left/down/right"},
        {"key:", "there is no key:"},
        {"dead_zone:2", "from 0 to 0.9"},
        {"curve:steep", "not \"steep\""},
        {"dead_zone:0.5, saturation:0.4", "less than saturation"},
        {"keys:a/b/c/d,keys:e/f/g/h,keys:i/j/k/l,keys:m/n/o/p,keys:q/r/s/t,keys:u/v/w/x,keys:1/2/3/4,keys:5/"
         "6/7/8,key:9",
         "at most 32 controls"},
    };
    for (size_t i = 0; i < RKN_COUNT(cases); i++) {
        assert_false(rkn_action_bind("jump", cases[i][0]));
        assert_logged(cases[i][1]);
    }
    assert_false(rkn_action_bind("two words", "key:a") || rkn_action_bind(NULL, "key:a"));
    assert_false(rkn_action_rebind("jump", RKN_PUSH_RIGHT, RKN_CONTROL_LIMIT));
    assert_true(triggers(RKN_KEY_SPACE, "jump"));
}

static void ask_with_a_slip(void) { assert_false(rkn_held("jmup") || rkn_held(NULL)); }

static void an_unknown_action_warns_once_with_the_nearest_name(void **unused) {
    engine_start(NULL);
    for (int i = 0; i < 3; i++) engine_frame_with(RKN_PHASE_TICK, ask_with_a_slip);
    assert_int_equal(engine_logged("did you mean \"jump\"?"), 1);
}

static void rebinding_replaces_one_control_and_keeps_the_rest(void **unused) {
    engine_write_text("rekindle.ini",
                      "[input]\nmove = keys:wasd, keys:arrows, pad:left_stick, dead_zone:0.35\n");
    engine_start(NULL);
    assert_true(rkn_action_rebind("move", RKN_PUSH_UP, RKN_KEY_I));
    assert_true(rkn_action_rebind("move", RKN_PUSH_LEFT, RKN_KEY_D));
    assert_true(rkn_action_rebind("jump", RKN_PUSH_RIGHT, RKN_PAD_WEST));
    engine_frames(1);
    assert_string_equal(rkn_config_text("input.move"),
                        "keys:i/d/s/a, keys:arrows, pad:left_stick, dead_zone:0.35");
    assert_true(triggers(RKN_PAD_WEST, "jump") && triggers(RKN_KEY_SPACE, "jump") &&
                !triggers(RKN_PAD_SOUTH, "jump"));
    assert_true(rkn_action_bind("jump", NULL));
    assert_true(triggers(RKN_PAD_SOUTH, "jump"));
}

static void a_new_action_keeps_all_the_controls_given_in_one_frame(void **unused) {
    engine_start(NULL);
    assert_true(rkn_action_rebind("fire", RKN_PUSH_RIGHT, RKN_KEY_F));
    assert_true(rkn_action_rebind("fire", RKN_PUSH_RIGHT, RKN_PAD_WEST));
    assert_true(triggers(RKN_KEY_F, "fire") && triggers(RKN_PAD_WEST, "fire"));
}

static void every_control_can_be_bound_and_has_a_label(void **unused) {
    engine_start(NULL);
    int named = 0;
    for (rkn_control control = 1; control < RKN_CONTROL_LIMIT; control++) {
        if (!*rkn_control_label(control)) continue;
        named++;
        assert_true(rkn_action_bind("fire", "") && rkn_action_rebind("fire", RKN_PUSH_DOWN, control));
        assert_true(triggers(control, "fire"));
        assert_int_equal(rkn_action_control("fire", RKN_PUSH_DOWN, RKN_ANY_DEVICE), control);
    }
    assert_int_equal(named, 105 + 7 + 25);
    assert_string_equal(rkn_control_label(RKN_KEY_MENU), "Menu");
    assert_string_equal(rkn_control_label(RKN_KEY_RIGHT_SUPER), "Right Super");
    assert_string_equal(rkn_control_label(RKN_PAD_RIGHT_TRIGGER), "RT");
}

static void prompts_follow_the_device_last_used(void **unused) {
    engine_start("input.steer=keys:left/right");
    assert_string_equal(rkn_action_prompt("jump"), "Space");
    assert_string_equal(rkn_action_prompt("move"), "WASD");
    triggers(RKN_PAD_NORTH, "jump");
    assert_string_equal(rkn_action_prompt("jump"), "A");
    assert_string_equal(rkn_action_prompt("move"), "Left Stick");
    assert_string_equal(rkn_action_prompt("steer"), "Left/Right");
    rkn_device_inject_pad(0, NULL);
    engine_frames(1);
    assert_int_equal(rkn_input_last_device(), RKN_KEYBOARD);
}

static void the_community_mapping_file_loads_without_a_warning(void **unused) {
    char setting[1024];
    snprintf(setting, sizeof setting, "pads.mappings=%s", corpus_path("gamepads/gamecontrollerdb.txt"));
    engine_start(setting);
    assert_logged("733 pad mappings from");
    assert_int_equal(engine_logged("gamecontrollerdb.txt:"), 0);
}

#define GUID "030000005e0400008e02000010010000"

static void a_bad_mapping_names_its_line_and_the_others_load(void **unused) {
    engine_write_text("assets/gamecontrollerdb.txt",
                      "\xef\xbb\xbf# Mine\r\n" GUID ", Pad , a:b0, leftx:a0~\r\n"
                      "hello\r\n" GUID ",Pad,a:q1,\r\n\r\n" GUID ",Pad\r\n" GUID
                      ",Pad,a:b0,platform:Windows,\r\n" GUID ",Pad,dpup:h0.1");
    engine_start("pads.mappings=absent.txt");
    assert_logged("2 pad mappings from asset:/gamecontrollerdb.txt");
    assert_logged("gamecontrollerdb.txt:3: the line must begin with a GUID");
    assert_logged("gamecontrollerdb.txt:4: \"a:q1\" names no button");
    assert_logged("gamecontrollerdb.txt:6: the line maps no control");
    assert_logged("absent.txt");
}

TESTS(cmocka_unit_test(a_config_merges_with_the_defaults_by_action),
      cmocka_unit_test(an_edit_of_the_config_applies_at_once_and_a_bad_one_names_its_line),
      cmocka_unit_test(bad_bindings_are_refused_with_their_cause),
      cmocka_unit_test(an_unknown_action_warns_once_with_the_nearest_name),
      cmocka_unit_test(rebinding_replaces_one_control_and_keeps_the_rest),
      cmocka_unit_test(a_new_action_keeps_all_the_controls_given_in_one_frame),
      cmocka_unit_test(every_control_can_be_bound_and_has_a_label),
      cmocka_unit_test(prompts_follow_the_device_last_used),
      cmocka_unit_test(the_community_mapping_file_loads_without_a_warning),
      cmocka_unit_test(a_bad_mapping_names_its_line_and_the_others_load))
