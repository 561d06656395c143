// Prints a save as JSON, from its own description.
#include "image.h"

#include <inttypes.h>
#include <math.h>

// The length of the UTF-8 character at `text`; zero if it is not one.
static size_t character_length(const uint8_t *text, size_t left) {
    uint8_t first = text[0];
    size_t length = first < 0x80   ? 1
                    : first < 0xc2 ? 0
                    : first < 0xe0 ? 2
                    : first < 0xf0 ? 3
                    : first < 0xf5 ? 4
                                   : 0;
    if (length > left) return 0;
    for (size_t i = 1; i < length; i++)
        if ((text[i] & 0xc0) != 0x80) return 0;
    bool overlong = (first == 0xe0 && text[1] < 0xa0) || (first == 0xf0 && text[1] < 0x90);
    bool out_of_range = (first == 0xed && text[1] > 0x9f) || (first == 0xf4 && text[1] > 0x8f);
    return overlong || out_of_range ? 0 : length;
}

static void print_raw(rkn_buffer *out, const char *text) { rkn_buffer_append(out, text, strlen(text)); }

// A byte that is not UTF-8 is shown as the character of that number.
static void print_bytes(rkn_buffer *out, const uint8_t *text, size_t size) {
    print_raw(out, "\"");
    for (size_t at = 0, length; at < size; at += length ? length : 1) {
        length = character_length(text + at, size - at);
        if (text[at] == '"' || text[at] == '\\')
            rkn_buffer_printf(out, "\\%c", text[at]);
        else if (text[at] == '\n')
            print_raw(out, "\\n");
        else if (!length || text[at] < 0x20)
            rkn_buffer_printf(out, "\\u%04x", text[at]);
        else
            rkn_buffer_append(out, text + at, length);
    }
    print_raw(out, "\"");
}

static void print_text(rkn_buffer *out, const char *text) {
    if (text)
        print_bytes(out, (const uint8_t *)text, strlen(text));
    else
        print_raw(out, "null");
}

// With the fewest digits that read back as the same number.
static void print_real(rkn_buffer *out, double value, bool is_float) {
    if (!isfinite(value)) {
        print_text(out, isnan(value) ? "nan" : value > 0 ? "inf" : "-inf");
        return;
    }
    size_t start = out->size;
    for (int digits = is_float ? 6 : 15; digits <= 17 && !out->failed; digits++) {
        rkn_buffer_truncate(out, start);
        if (!rkn_buffer_printf(out, "%.*g", digits, value)) return;
        double read = rkn_parse_number(out->data + start, NULL);
        if (is_float ? (float)read == (float)value : read == value) break;
    }
    if (!out->failed && !strpbrk(out->data + start, ".e")) print_raw(out, ".0");
}

static bool print_flags(rkn_buffer *out, const rkn_type *type, uint64_t bits) {
    label names = {""};
    if (!bits || bits & ~flag_bits(type)) return false;
    for (; bits; bits &= bits - 1) {
        const rkn_enumerator *flag = enumerator_of(type, (int64_t)(bits & (0 - bits)));
        if (!flag || strlen(names.text) + strlen(flag->name) + 2 > sizeof names.text) return false;
        label_add(&names, "%s%s", *names.text ? "|" : "", flag->name);
    }
    print_text(out, names.text);
    return true;
}

static void print_number(rkn_buffer *out, const rkn_field *field, const uint8_t *parent) {
    const rkn_type *type = field->type;
    number value = number_read(field, parent);
    const rkn_enumerator *name = enumerator_of(type, value.integer);
    if (name)
        print_text(out, name->name);
    else if (type->kind == RKN_KIND_BOOL)
        print_raw(out, value.bits ? "true" : "false");
    else if (value.kind == NUMBER_REAL)
        print_real(out, value.real, type->size == sizeof(float));
    else if (type->kind == RKN_KIND_ENUM && print_flags(out, type, value.bits))
        return;
    else if (value.kind == NUMBER_SIGNED)
        rkn_buffer_printf(out, "%" PRId64, value.integer);
    else
        rkn_buffer_printf(out, "%" PRIu64, value.bits);
}

static void print_pointer(rkn_buffer *out, const image *state, const uint8_t *pointer, const rkn_type *type) {
    reference to = read_reference(state, pointer, type);
    label text = {"&"};
    if (to.kind == TO_NOTHING || to.kind == TO_TEXT) {
        print_text(out, to.name.text);
        return;
    }
    if (to.kind == TO_WORLD) {
        route way;
        path_find(&way, to.block->type, to.block->count, to.offset, type->element);
        label_add(&text, "%s", path_label(&way, block_root(to.block), to.block->single).text);
    } else if (to.kind == TO_SYMBOL) {
        route way = {0};
        if (to.name.type) path_find(&way, to.name.type, 1, to.name.offset, type->element);
        label_add(&text, "%s", path_label(&way, to.name.text, true).text);
    } else {
        label_add(&text, "0x%" PRIx64, load(pointer, sizeof(uint64_t)));
    }
    print_text(out, text.text);
}

static bool is_handle_in(const image *state, const rkn_type *type) {
    return state->saved ? type->flags & RKN_TYPE_HANDLE : codec_of(type) != NULL;
}

bool is_leaf(const image *state, const rkn_type *type) {
    return is_handle_in(state, type) || is_text(type) || (!has_fields(type) && type->kind != RKN_KIND_ARRAY);
}

void print_leaf(rkn_buffer *out, const image *state, const rkn_field *field, const uint8_t *parent) {
    const rkn_type *type = field->type;
    const uint8_t *at = parent + field->offset, *end = is_text(type) ? memchr(at, 0, type->size) : NULL;
    if (is_handle_in(state, type))
        print_text(out, read_handle(state, at, type));
    else if (is_text(type))
        print_bytes(out, at, end ? (size_t)(end - at) : type->size);
    else if (is_number(type))
        print_number(out, field, parent);
    else if (type->kind == RKN_KIND_POINTER)
        print_pointer(out, state, at, type);
    else
        print_raw(out, "null");
}

// Objects and arrays

typedef struct {
    rkn_buffer *out;
    const image *state;
    size_t limit; // On the whole text.
    int depth;
    bool one_line, is_empty;
} printer;

// A small file could otherwise describe any amount of zeros, under names of any length.
enum { FREE_TEXT_BYTES = 64 << 20, MAX_TEXT_PER_BYTE = 256 };

static bool has_room(const printer *list) {
    if (!list->out->failed && list->out->size > list->limit)
        list->out->failed = !rkn_fail("its JSON would take more than %zu bytes", list->limit);
    return !list->out->failed;
}

static void print_value(const printer *outer, const rkn_field *field, const uint8_t *parent);

static printer open_list(const printer *outer, const char *bracket, bool one_line) {
    print_raw(outer->out, bracket);
    return (printer){outer->out, outer->state, outer->limit, outer->depth + 1, one_line || outer->one_line,
                     true};
}

static void next_item(printer *list, const char *key) {
    if (!list->is_empty) print_raw(list->out, list->one_line ? ", " : ",");
    if (!list->one_line) rkn_buffer_printf(list->out, "\n%*s", 2 * list->depth, "");
    list->is_empty = false;
    if (!key) return;
    print_text(list->out, key);
    print_raw(list->out, ": ");
}

static void close_list(const printer *list, const char *bracket) {
    if (!list->one_line && !list->is_empty) rkn_buffer_printf(list->out, "\n%*s", 2 * (list->depth - 1), "");
    print_raw(list->out, bracket);
}

// A union shows the member in use, or else all of them. The members of an anonymous one are its parent's.
static void print_members(printer *object, const rkn_type *type, const uint8_t *at, const rkn_field *only) {
    for (const rkn_field *field = type->fields; field < type->fields + type->count && has_room(object);
         field++) {
        if (only && field != only) continue;
        const rkn_field *active = active_member(type, field, at);
        if (*field->name) next_item(object, field->name);
        if (!*field->name && has_fields(field->type)) {
            print_members(object, field->type, at + field->offset, active);
        } else if (active) {
            printer inner = open_list(object, "{", true);
            print_members(&inner, field->type, at + field->offset, active);
            close_list(&inner, "}");
        } else if (*field->name) {
            print_value(object, field, at);
        }
    }
}

static bool is_short(const printer *outer, const rkn_type *type) {
    enum { MOST_ON_A_LINE = 4 };
    if (type->kind == RKN_KIND_ARRAY) return is_number(type->element);
    for (uint32_t i = 0; i < type->count; i++)
        if (i == MOST_ON_A_LINE || !is_leaf(outer->state, type->fields[i].type)) return false;
    return outer->depth > 1;
}

static void print_value(const printer *outer, const rkn_field *field, const uint8_t *parent) {
    const rkn_type *type = field->type;
    if (is_leaf(outer->state, type)) {
        print_leaf(outer->out, outer->state, field, parent);
        return;
    }
    printer list = open_list(outer, has_fields(type) ? "{" : "[", is_short(outer, type));
    if (has_fields(type)) print_members(&list, type, parent + field->offset, NULL);
    for (uint32_t i = 0; !has_fields(type) && i < type->count && has_room(&list); i++) {
        rkn_field element = element_of(field, i);
        next_item(&list, NULL);
        print_value(&list, &element, parent);
    }
    close_list(&list, has_fields(type) ? "}" : "]");
}

static void print_block(printer *outer, const char *key, const image_block *block) {
    static const uint8_t zero[GROUP_BYTES];
    rkn_field item = whole_of(block->type);
    next_item(outer, key);
    printer list = block->single ? *outer : open_list(outer, "[", is_number(block->type));
    for (item_run run = {0}; next_run(block, &run);) {
        for (size_t i = 0; i < run.count && has_room(&list); i++) {
            if (!block->single) next_item(&list, NULL);
            print_value(&list, &item, run.items ? run.items + i * block->type->size : zero);
        }
    }
    if (!block->single) close_list(&list, "]");
}

static void print_image(rkn_buffer *out, const image *state) {
    printer top = open_list(
        &(printer){.out = out, .state = state, .limit = FREE_TEXT_BYTES + MAX_TEXT_PER_BYTE * state->size},
        "{", false);
    next_item(&top, "version");
    rkn_buffer_printf(out, "%" PRIu64, state->version);
    const image_block *first = image_find(state, state->is_world ? "game" : "");
    if (first) print_block(&top, block_root(first), first);
    if (state->is_world) {
        next_item(&top, "blocks");
        printer blocks = open_list(&top, "{", false);
        for (const image_block *block = state->blocks; block < state->blocks + state->count; block++)
            if (block != first && !block->absent) print_block(&blocks, block->name, block);
        close_list(&blocks, "}");
    }
    close_list(&top, "}\n");
}

bool encoded_to_json(rkn_bytes bytes, rkn_buffer *json) {
    rkn_scratch work = work_begin();
    image state;
    rkn_buffer_truncate(json, 0);
    bool read = image_of_save(&state, bytes);
    if (read) print_image(json, &state);
    rkn_scratch_end(work);
    return read && !json->failed;
}
