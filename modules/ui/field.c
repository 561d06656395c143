// The text field. A pad edits as on an arcade machine: up and down change the letter before the caret.
#include "internal.h"

#include <rekindle/window.h>

#include <math.h>
#include <string.h>

typedef struct {
    char *text;
    size_t length, max_length;
    size_t caret, anchor; // The selection lies between them.
    bool changed;
} editor;

static bool continues_character(char byte) { return ((uint8_t)byte & 0xc0) == 0x80; }

static size_t boundary(const char *text, size_t length, size_t offset) {
    if (offset >= length) return length;
    while (offset > 0 && continues_character(text[offset])) offset--;
    return offset;
}

// By a character, or past spaces and then a word.
static size_t moved(const editor *e, int direction, bool by_word) {
    size_t at = e->caret, end = direction > 0 ? e->length : 0;
    for (bool in_word = false; at != end;) {
        bool is_space = e->text[direction > 0 ? at : at - 1] == ' ';
        if (in_word && is_space) break;
        in_word = !is_space;
        do at = direction > 0 ? at + 1 : at - 1;
        while (at != end && continues_character(e->text[at]));
        if (!by_word) break;
    }
    return at;
}

static size_t selection_begin(const editor *e) { return e->caret < e->anchor ? e->caret : e->anchor; }
static size_t selection_end(const editor *e) { return e->caret < e->anchor ? e->anchor : e->caret; }

// What does not fit is left out, by whole characters.
static void replace_selection(editor *e, const char *text, size_t length) {
    size_t begin = selection_begin(e), end = selection_end(e), old_length = e->length;
    length = boundary(text, length, e->max_length - (e->length - (end - begin)));
    memmove(e->text + begin + length, e->text + end, e->length - end);
    memcpy(e->text + begin, text, length);
    e->length = e->length - (end - begin) + length;
    memset(e->text + e->length, 0, (old_length > e->length ? old_length - e->length : 0) + 1);
    e->caret = e->anchor = begin + length;
    e->changed |= length > 0 || end > begin;
}

static void erase(editor *e, int direction, bool by_word) {
    if (e->caret == e->anchor) e->caret = moved(e, direction, by_word);
    replace_selection(e, "", 0);
}

static void move_caret(editor *e, size_t to, bool select) {
    e->caret = to;
    if (!select) e->anchor = to;
}

static void step_caret(editor *e, int direction, uint32_t modifiers) {
    bool select = modifiers & RKN_WITH_SHIFT;
    if (!select && e->caret != e->anchor)
        move_caret(e, direction > 0 ? selection_end(e) : selection_begin(e), false);
    else
        move_caret(e, moved(e, direction, modifiers & RKN_WITH_CTRL), select);
}

static void use_shortcut(editor *e, uint32_t key) {
    // Shortcuts go by the letter on the key, where the layout has Latin ones.
    const char *label = rkn_control_label((rkn_control)key);
    int letter = label[0] >= 'A' && label[0] <= 'Z' && !label[1] ? label[0] : (int)('A' + key - RKN_KEY_A);
    if (letter == 'A') {
        e->anchor = 0;
        e->caret = e->length;
    } else if ((letter == 'C' || letter == 'X') && e->caret != e->anchor) {
        size_t begin = selection_begin(e);
        rkn_clipboard_set_text(rkn_text_format("%.*s", (int)(selection_end(e) - begin), e->text + begin));
        if (letter == 'X') replace_selection(e, "", 0);
    } else if (letter == 'V') {
        const char *pasted = rkn_clipboard_text();
        size_t length = 0;
        while ((uint8_t)pasted[length] >= ' ') length++;
        replace_selection(e, pasted, length);
    }
}

static void cycle_letter(editor *e, int direction) {
    static const char letters[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZ abcdefghijklmnopqrstuvwxyz0123456789-_.!?";
    const size_t count = sizeof letters - 1;
    e->anchor = moved(e, -1, false);
    const char *now = e->anchor < e->caret ? strchr(letters, e->text[e->anchor]) : NULL;
    replace_selection(
        e, now ? &letters[((size_t)(now - letters) + (direction > 0 ? 1 : count - 1)) % count] : letters, 1);
}

static void use_control(editor *e, uint32_t control, uint32_t modifiers) {
    bool with_ctrl = modifiers & RKN_WITH_CTRL, with_shift = modifiers & RKN_WITH_SHIFT;
    switch (control) {
    case RKN_PAD_RIGHT:
    case RKN_PAD_LEFT_STICK_RIGHT:
        if (e->caret == e->length)
            replace_selection(e, "A", 1);
        else
            step_caret(e, 1, 0);
        break;
    case RKN_PAD_LEFT:
    case RKN_PAD_LEFT_STICK_LEFT:
    case RKN_KEY_LEFT: step_caret(e, -1, modifiers); break;
    case RKN_KEY_RIGHT: step_caret(e, 1, modifiers); break;
    case RKN_KEY_HOME: move_caret(e, 0, with_shift); break;
    case RKN_KEY_END: move_caret(e, e->length, with_shift); break;
    case RKN_PAD_WEST:
    case RKN_KEY_BACKSPACE: erase(e, -1, with_ctrl); break;
    case RKN_KEY_DELETE: erase(e, 1, with_ctrl); break;
    case RKN_PAD_UP:
    case RKN_PAD_LEFT_STICK_UP: cycle_letter(e, 1); break;
    case RKN_PAD_DOWN:
    case RKN_PAD_LEFT_STICK_DOWN: cycle_letter(e, -1); break;
    default:
        if (with_ctrl && !(modifiers & RKN_WITH_ALT) && control <= RKN_KEY_Z) use_shortcut(e, control);
    }
}

rkn_text_desc field_text(const ui_look *look, const ui_item *field, const char *text) {
    rkn_text_desc desc = look_text(look, text, 1);
    float above = ceilf((field->part.h - rkn_text_measure_with(&desc).line_height) / 2);
    desc.pos = rkn_vec2(field->part.x + look->inset - field->scroll, field->part.y + above);
    return desc;
}

static void carry_out(editor *e, const ui_order *order) {
    const ui_item *shown = previous_item(order->id);
    if (order->kind == ORDER_EDIT) use_control(e, (uint32_t)order->number, order->modifiers);
    char typed[5];
    if (order->kind == ORDER_TYPE)
        replace_selection(e, typed, rkn_utf8_encode((uint32_t)order->number, typed));
    if (order->kind == ORDER_POINT && shown) {
        rkn_text_desc text = field_text(&ui->look, shown, e->text);
        size_t offset = rkn_text_offset_at(&text, rkn_vec2(order->x, text.pos.y));
        move_caret(e, boundary(e->text, e->length, offset), order->number);
    }
}

static void keep_caret_in_view(ui_item *item, const editor *e) {
    rkn_text_desc text = look_text(&ui->look, e->text, 1);
    float caret = rkn_text_caret(&text, e->caret).x, room = item->part.w - 2 * ui->look.inset;
    float scroll = clamp(item->scroll, caret - room, caret);
    item->scroll = roundf(clamp(scroll, 0, fmaxf(0, rkn_text_caret(&text, e->length).x - room)));
}

bool widget_field(const rkn_ui_field_desc *desc, size_t size) {
    RKN_READ_DESC(rkn_ui_field_desc, desc, size, .text = NULL);
    ui_item *item = widget_add(ITEM_FIELD, desc->text, 0, desc->disabled, desc->focus);
    if (!item) return false;
    if (!desc->buffer || desc->size == 0) {
        report_mistake("a text field needs a buffer and its size");
        return false;
    }
    ui_interaction *now = interaction();
    editor e = {.text = desc->buffer, .max_length = desc->size - 1};
    while (e.length < e.max_length && e.text[e.length]) e.length++;
    e.text[e.length] = 0;
    e.caret = boundary(e.text, e.length, now->caret);
    e.anchor = boundary(e.text, e.length, now->anchor);
    each_order (order, item->id) carry_out(&e, order);

    if (now->editing == item->id) {
        now->caret = (uint32_t)e.caret;
        now->anchor = (uint32_t)e.anchor;
        keep_caret_in_view(item, &e);
    } else {
        item->scroll = 0;
    }
    item->shows_placeholder = e.length == 0 && desc->placeholder;
    const char *shown = item->shows_placeholder ? desc->placeholder : e.text;
    item->detail = text_store(shown, strlen(shown));
    return e.changed;
}
