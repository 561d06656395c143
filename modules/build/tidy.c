// Shortens a compiler's messages. gcc follows a mistake through every engine macro that it
// passed, for up to ninety lines, and may place it in the last of them. Only the user's own line is of use.
#include "builder.h"

#include <rekindle/loop.h>

#include <ctype.h>

// Copies one line without the codes that colour it, and returns the next.
const char *take_line(const char *at, rkn_buffer *line) {
    rkn_buffer_truncate(line, 0);
    for (; *at && *at != '\n'; at++) {
        if (at[0] != '\033') {
            rkn_buffer_append(line, at, 1);
            continue;
        }
        while (at[1] && !isalpha((unsigned char)*at)) at++;
    }
    return *at ? at + 1 : at;
}

// A line, with the indented ones that follow it.
typedef struct {
    const char *begin, *quote, *end;
    const char *text; // Of the line, without colours.
    bool in_engine;
} message;

static message take_message(const char *at) {
    rkn_buffer line = {0};
    message next = {.begin = at, .quote = take_line(at, &line), .text = rkn_intern(rkn_buffer_text(&line))};
    for (next.end = at = next.quote; *at; next.end = at) {
        at = take_line(at, &line);
        if (!line.size || line.data[0] == ' ') continue;
        // clang does not indent the source that it quotes, which is known by the mark below it.
        at = take_line(at, &line);
        const char *below = rkn_buffer_text(&line);
        if (below[strspn(below, " ~")] != '^') break;
    }
    rkn_buffer_free(&line);
    const char *headers = rkn_loop_launch()->include, *included = "In file included from ";
    const char *place =
        next.text + (strncmp(next.text, included, strlen(included)) == 0 ? strlen(included) : 0);
    next.in_engine = is_inside(place, headers) || strstr(place, "expansions in backtrace");
    return next;
}

static bool follows_a_macro(message self) {
    return strstr(self.text, ": note: in expansion of macro") ||
           strstr(self.text, ": note: in definition of macro") ||
           strstr(self.text, ": note: expanded from macro") || strstr(self.text, "expansions in backtrace");
}

static void append(rkn_buffer *out, const char *begin, const char *end) {
    rkn_buffer_append(out, begin, (size_t)(end - begin));
}

// Copies a message and the notes that follow it through macros. Returns what comes next.
static const char *tidy_message(message first, rkn_buffer *out) {
    const char *kind = strstr(first.text, ": "); // The rest of its line: the place has no such mark.
    bool is_misplaced = first.in_engine && kind, was_in_engine = false;
    if (!first.in_engine) append(out, first.begin, first.end);

    const char *at = first.end;
    for (message note; follows_a_macro(note = take_message(at)); at = note.end) {
        if (!note.in_engine && is_misplaced) {
            rkn_buffer_printf(out, "%.*s%s\n", (int)(strstr(note.text, ": note: ") - note.text), note.text,
                              kind);
            append(out, note.quote, note.end);
            is_misplaced = false;
        } else if (!note.in_engine && !was_in_engine) {
            append(out, note.begin, note.end);
        }
        was_in_engine = note.in_engine;
    }
    if (is_misplaced) append(out, first.begin, first.end);
    return at;
}

void tidy_output(const char *output, rkn_buffer *out) {
    while (*output) output = tidy_message(take_message(output), out);
    if (out->size && out->data[out->size - 1] != '\n') rkn_buffer_append(out, "\n", 1);
}
