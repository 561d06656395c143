// What controls are called: in the config, and to the player.
#include "internal.h"

#include <string.h>

// A label is given only where it is not the name in capitals.
typedef struct {
    const char *name, *label;
} control_names;

// clang-format off
#define N(name) {name, NULL}
static const control_names names[RKN_CONTROL_LIMIT] = {
    [RKN_KEY_A] = N("a"), N("b"), N("c"), N("d"), N("e"), N("f"), N("g"), N("h"), N("i"), N("j"), N("k"), N("l"),
    N("m"), N("n"), N("o"), N("p"), N("q"), N("r"), N("s"), N("t"), N("u"), N("v"), N("w"), N("x"), N("y"), N("z"),
    N("1"), N("2"), N("3"), N("4"), N("5"), N("6"), N("7"), N("8"), N("9"), N("0"),
    N("enter"), {"escape", "Esc"}, N("backspace"), N("tab"), N("space"), {"minus", "-"}, {"equal", "="},
    {"left_bracket", "["}, {"right_bracket", "]"}, {"backslash", "\\"},
    [RKN_KEY_SEMICOLON] = {"semicolon", ";"}, {"apostrophe", "'"}, {"grave", "`"}, {"comma", ","}, {"period", "."},
    {"slash", "/"}, N("caps_lock"),
    N("f1"), N("f2"), N("f3"), N("f4"), N("f5"), N("f6"), N("f7"), N("f8"), N("f9"), N("f10"), N("f11"), N("f12"),
    N("print_screen"), N("scroll_lock"), N("pause"), N("insert"), N("home"), N("page_up"), N("delete"), N("end"),
    N("page_down"), N("right"), N("left"), N("down"), N("up"),
    N("num_lock"), {"num_divide", "Num /"}, {"num_multiply", "Num *"}, {"num_minus", "Num -"}, {"num_plus", "Num +"},
    N("num_enter"), N("num_1"), N("num_2"), N("num_3"), N("num_4"), N("num_5"), N("num_6"), N("num_7"), N("num_8"),
    N("num_9"), N("num_0"), {"num_period", "Num ."}, {"iso_backslash", "<"}, N("menu"),
    [RKN_KEY_LEFT_CTRL] = N("left_ctrl"), N("left_shift"), N("left_alt"), N("left_super"),
    N("right_ctrl"), N("right_shift"), N("right_alt"), N("right_super"),

    [RKN_MOUSE_LEFT] = {"left", "Left Click"}, {"right", "Right Click"}, {"middle", "Middle Click"},
    {"back", "Mouse Back"}, {"forward", "Mouse Forward"},
    [RKN_MOUSE_WHEEL_UP] = N("wheel_up"), N("wheel_down"),

    [RKN_PAD_SOUTH] = {"south", "A"}, {"east", "B"}, {"west", "X"}, {"north", "Y"}, {"left_shoulder", "LB"},
    {"right_shoulder", "RB"}, N("back"), N("start"), N("guide"), {"left_thumb", "L3"}, {"right_thumb", "R3"},
    {"up", "D-pad Up"}, {"right", "D-pad Right"}, {"down", "D-pad Down"}, {"left", "D-pad Left"},
    [RKN_PAD_LEFT_STICK_LEFT] = {"left_stick_left", "LS Left"}, {"left_stick_right", "LS Right"},
    {"left_stick_up", "LS Up"}, {"left_stick_down", "LS Down"},
    {"right_stick_left", "RS Left"}, {"right_stick_right", "RS Right"},
    {"right_stick_up", "RS Up"}, {"right_stick_down", "RS Down"}, {"left_trigger", "LT"}, {"right_trigger", "RT"},
};

static const control_group groups[] = {
    {"wasd", NULL, {RKN_KEY_D, RKN_KEY_A, RKN_KEY_S, RKN_KEY_W}},
    {"ijkl", NULL, {RKN_KEY_L, RKN_KEY_J, RKN_KEY_K, RKN_KEY_I}},
    {"arrows", "Arrows", {RKN_KEY_RIGHT, RKN_KEY_LEFT, RKN_KEY_DOWN, RKN_KEY_UP}},
    {"wheel", "Wheel", {RKN_MOUSE_WHEEL_UP, RKN_MOUSE_WHEEL_DOWN}},
    {"dpad", "D-pad", {RKN_PAD_RIGHT, RKN_PAD_LEFT, RKN_PAD_DOWN, RKN_PAD_UP}},
    {"left_stick", "Left Stick",
     {RKN_PAD_LEFT_STICK_RIGHT, RKN_PAD_LEFT_STICK_LEFT, RKN_PAD_LEFT_STICK_DOWN, RKN_PAD_LEFT_STICK_UP}},
    {"right_stick", "Right Stick",
     {RKN_PAD_RIGHT_STICK_RIGHT, RKN_PAD_RIGHT_STICK_LEFT, RKN_PAD_RIGHT_STICK_DOWN, RKN_PAD_RIGHT_STICK_UP}},
    {"left_x", "Left Stick", {RKN_PAD_LEFT_STICK_RIGHT, RKN_PAD_LEFT_STICK_LEFT}},
    {"left_y", "Left Stick", {RKN_PAD_LEFT_STICK_DOWN, RKN_PAD_LEFT_STICK_UP}},
    {"right_x", "Right Stick", {RKN_PAD_RIGHT_STICK_RIGHT, RKN_PAD_RIGHT_STICK_LEFT}},
    {"right_y", "Right Stick", {RKN_PAD_RIGHT_STICK_DOWN, RKN_PAD_RIGHT_STICK_UP}},
};
// clang-format on

const char *control_name(uint32_t control) {
    return control < RKN_CONTROL_LIMIT ? names[control].name : NULL;
}

const control_group *group_at(size_t index) { return index < RKN_COUNT(groups) ? &groups[index] : NULL; }

const control_group *group_of(const uint16_t controls[PUSH_COUNT]) {
    for (size_t i = 0; i < RKN_COUNT(groups); i++)
        if (memcmp(groups[i].controls, controls, sizeof groups[i].controls) == 0) return &groups[i];
    return NULL;
}

const char *recorded_text(uint32_t kind, uint64_t question, const char *live) {
    rkn_bytes answer;
    if (!rkn_journal_recall(kind, question, &answer))
        answer = rkn_journal_note(kind, question, (rkn_bytes){live, live ? strlen(live) : 0});
    return answer.size ? rkn_intern_bytes(answer.data, answer.size) : "";
}

static const char *capitalised(const char *name) {
    char label[32];
    size_t length = 0;
    for (; name[length] && length < sizeof label; length++) {
        char letter = name[length];
        if (letter >= 'a' && letter <= 'z' && (length == 0 || label[length - 1] == ' ')) letter -= 'a' - 'A';
        if (letter == '_' && length > 0) letter = ' ';
        label[length] = letter;
    }
    return rkn_intern_bytes(label, length);
}

static bool depends_on_layout(uint32_t control) {
    return control <= RKN_KEY_0 || (control >= RKN_KEY_MINUS && control <= RKN_KEY_SLASH) ||
           control == RKN_KEY_ISO_BACKSLASH;
}

const char *control_label(rkn_control control) {
    if (!control_name(control)) return "";
    if (depends_on_layout(control)) {
        const char *typed = recorded_text(LABEL_RECORD, control, rkn_device_key_label(control));
        if (*typed) return capitalised(typed);
    }
    return names[control].label ? rkn_intern(names[control].label) : capitalised(names[control].name);
}
