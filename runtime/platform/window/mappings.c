// Pad mappings in the format of SDL's gamecontrollerdb.txt: "GUID,name,a:b0,leftx:a0,platform:Linux,".
// GLFW says yes to any text, so each line is checked here, and handed over in the form that GLFW can read.
#include "internal.h"

#include <rekindle/str.h>

#include <string.h>

#define PLATFORM "platform:Linux"

enum { MAX_LINE = 1000, MAX_NAME = 127, GUID_DIGITS = 32, MAX_WARNINGS = 5 };

// Such as "b3", "-a1", "a2~" or "h0.4".
static bool is_source(const char *text) {
    text += *text == '+' || *text == '-';
    char kind = *text;
    if (kind != 'a' && kind != 'b' && kind != 'h') return false;
    size_t digits = strspn(++text, kind == 'h' ? "0123456789." : "0123456789");
    return digits > 0 && (text[digits] == 0 || strcmp(text + digits, "~") == 0);
}

static bool is_target(const char *name, size_t length) {
    static const char targets[] =
        "a,b,x,y,back,start,guide,leftshoulder,rightshoulder,leftstick,rightstick,dpup,"
        "dpright,dpdown,dpleft,lefttrigger,righttrigger,leftx,lefty,rightx,righty";
    rkn_bytes target;
    for (const char *list = targets; rkn_next_item(&list, &target);)
        if (target.size == length && memcmp(target.data, name, length) == 0) return true;
    return false;
}

// Cuts the next field out of the line, without the spaces around it.
static char *next_field(char **rest) {
    char *field = *rest + strspn(*rest, " \t");
    char *end = field + strcspn(field, ",");
    *rest = end + (*end == ',');
    while (end > field && strchr(" \t\r", end[-1])) end--;
    *end = 0;
    return field;
}

// Leaves `clean` empty for a line that is not for this platform.
static bool clean_line(char *line, rkn_buffer *clean) {
    const char *guid = next_field(&line);
    if (*guid == '#' || (!*guid && !*line) || strcmp(guid, "xinput") == 0) return true;
    if (strstr(line, "platform:") && !strstr(line, PLATFORM)) return true;
    if (strlen(guid) != GUID_DIGITS || strspn(guid, "0123456789abcdefABCDEF") != GUID_DIGITS)
        return rkn_fail("the line must begin with a GUID of %d hex digits", GUID_DIGITS);
    rkn_buffer_printf(clean, "%s,%.*s,", guid, MAX_NAME, next_field(&line));

    size_t controls = 0;
    while (*line) {
        const char *field = next_field(&line);
        size_t length = strcspn(field, ":");
        if (*field && !field[length]) return rkn_fail("\"%s\" should be like a:b0", field);
        // Paddles, touchpads and half axes such as "+leftx" are left out; the rest of that pad works.
        if (!is_target(field, length) || !field[length + 1]) continue;
        if (!is_source(field + length + 1)) return rkn_fail("\"%s\" names no button, axis or hat", field);
        rkn_buffer_printf(clean, "%s,", field);
        controls++;
    }
    return !clean->failed && (controls > 0 || rkn_fail("the line maps no control"));
}

static bool add_line(const char *text, size_t length, rkn_buffer *clean) {
    char line[MAX_LINE + 1];
    rkn_buffer_truncate(clean, 0);
    if (length > MAX_LINE) return *text == '#' || rkn_fail("the line is longer than %d bytes", MAX_LINE);
    memcpy(line, text, length);
    line[length] = 0;
    if (!clean_line(line, clean)) return false;
    if (!clean->size || !the_window.handle) return true;

    window_last_error();
    glfwUpdateGamepadMappings(clean->data);
    const char *error = window_last_error();
    return !error || rkn_fail("%s", error);
}

size_t mappings_add(const char *file, rkn_bytes text) {
    const char *chars = text.data;
    size_t at = text.size >= 3 && memcmp(chars, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    size_t added = 0, refused = 0;
    rkn_buffer clean = {0};
    for (size_t number = 1; at < text.size; number++) {
        size_t end = at;
        while (end < text.size && chars[end] != '\n' && chars[end] != '\r') end++;
        if (add_line(chars + at, end - at, &clean))
            added += clean.size > 0;
        else if (++refused <= MAX_WARNINGS)
            rkn_log_warn("%s:%zu: %s", file, number, rkn_error());
        at = end + 1 + (end + 1 < text.size && chars[end] == '\r' && chars[end + 1] == '\n');
    }
    if (refused > MAX_WARNINGS) rkn_log_warn("%s: %zu more lines are bad", file, refused - MAX_WARNINGS);
    rkn_buffer_free(&clean);
    return added;
}
