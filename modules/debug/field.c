// The one line of text that is being typed.
#include "state.h"

#include <math.h>
#include <string.h>

static bool continues_character(char byte) { return ((uint8_t)byte & 0xc0) == 0x80; }

static size_t before(const text_field *field, size_t at) {
    while (at > 0 && continues_character(field->text[--at])) continue;
    return at;
}

static size_t after(const text_field *field, size_t at) {
    while (field->text[at] && continues_character(field->text[++at])) continue;
    return at;
}

// Puts a line in place of the bytes from `first` to `end`, or of the selection. What would not fit is
// refused.
static void replace(text_field *field, size_t first, size_t end, const char *text) {
    size_t length = strlen(field->text), added = strcspn(text, "\r\n");
    if (field->all_selected) first = 0, end = length;
    if (length - (end - first) + added >= MAX_FIELD) return;
    memmove(field->text + first + added, field->text + end, length - end + 1);
    memcpy(field->text + first, text, added);
    field->caret = first + added;
    field->all_selected = false;
}

static void move(text_field *field, size_t caret) {
    field->caret = caret;
    field->all_selected = false;
}

void field_focus(gui_id id, const char *text) {
    text_field *field = &debug->gui.field;
    *field = (text_field){.id = id, .was_shown = true};
    replace(field, 0, 0, text);
    field->all_selected = true;
}

static void take_key(text_field *field, uint32_t key, bool with_ctrl) {
    size_t caret = field->caret;
    switch (key) {
    case RKN_KEY_ENTER:
    case RKN_KEY_NUM_ENTER: field->submitted = true; break;
    case RKN_KEY_ESCAPE: field->id = 0; break;
    case RKN_KEY_BACKSPACE: replace(field, before(field, caret), caret, ""); break;
    case RKN_KEY_DELETE: replace(field, caret, after(field, caret), ""); break;
    case RKN_KEY_LEFT: move(field, field->all_selected ? 0 : before(field, caret)); break;
    case RKN_KEY_RIGHT: move(field, after(field, caret)); break;
    case RKN_KEY_HOME: move(field, 0); break;
    case RKN_KEY_END: move(field, strlen(field->text)); break;
    default: break;
    }
    if (with_ctrl && key == RKN_KEY_A) field->all_selected = true;
    if (with_ctrl && key == RKN_KEY_C) rkn_device_set_clipboard(field->text);
    if (with_ctrl && key == RKN_KEY_V) replace(field, caret, caret, rkn_device_clipboard());
}

void field_take(const rkn_input_event *event) {
    text_field *field = &debug->gui.field;
    if (event->type != RKN_INPUT_TEXT) {
        take_key(field, event->control, event->modifiers & RKN_WITH_CTRL);
        return;
    }
    char character[5];
    rkn_utf8_encode(event->codepoint, character);
    replace(field, field->caret, field->caret, character);
}

bool field_show(rkn_rect rect) {
    text_field *field = &debug->gui.field;
    gui_touch touch = gui_touch_of(field->id + 1, rect);
    field->was_shown = !debug->gui.pressed || touch.pressed;
    paint_round(rect, 4, 0x0b0c10ffU);
    paint_outline(rect, 4, COLOR_ACCENT);

    rkn_text_desc desc = text_style(FONT_CODE, field->text);
    rkn_rect line = inset(rect, 6, 3);
    float width = text_width(FONT_CODE, field->text), caret = rkn_text_caret(&desc, field->caret).x;
    line.x -= fmaxf(caret - line.w, 0);
    line.w = width + 1;
    if (touch.pressed) move(field, rkn_text_offset_at(&desc, rkn_vec2(debug->gui.pointer.x - line.x, 1)));
    rkn_draw_push_clip(inset(rect, 2, 0));
    if (field->all_selected) paint_fill(line, rkn_color_fade(COLOR_ACCENT, 0.35F));
    paint_text(line, FONT_CODE, COLOR_TEXT, field->text);
    paint_fill(rkn_rect_at(line.x + caret, line.y, 1, line.h), COLOR_TEXT);
    rkn_draw_pop();
    return field->submitted;
}
