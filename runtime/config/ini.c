// The INI format, as editors really save it.
#include "config.h"

#include "../platform/platform.h"

#include <rekindle/controls.h>
#include <rekindle/log.h>

#include <string.h>

enum { MAX_FILE_BYTES = 1 << 20, MAX_KEYS = 4096, MAX_KEY_BYTES = 200 };

typedef struct {
    const char *begin, *end;
} span;

typedef struct {
    span rest, line; // `line` includes its ending.
    unsigned number;
    const char *section;
    const char *key, *value; // Of the current line; NULL if it has none.
} ini_reader;

static size_t span_size(span text) { return (size_t)(text.end - text.begin); }

static bool starts_with(span text, const char *prefix) {
    return span_size(text) >= strlen(prefix) && memcmp(text.begin, prefix, strlen(prefix)) == 0;
}

static bool ends_with(span text, const char *suffix) {
    return span_size(text) >= strlen(suffix) &&
           memcmp(text.end - strlen(suffix), suffix, strlen(suffix)) == 0;
}

static span trim(span text) {
    // Pasted text brings no-break, ideographic and zero-width spaces, and stray byte order marks.
    static const char *const blanks[] = {" ",      "\t",     "\r",     "\n",    "\x1a",
                                         "\u00a0", "\u3000", "\u200b", "\ufeff"};
    for (size_t before = SIZE_MAX; span_size(text) != before;) {
        before = span_size(text);
        for (size_t i = 0; i < RKN_COUNT(blanks); i++) {
            if (starts_with(text, blanks[i])) text.begin += strlen(blanks[i]);
            if (ends_with(text, blanks[i])) text.end -= strlen(blanks[i]);
        }
    }
    return text;
}

static span without_comment(span text) {
    char quote = 0;
    for (const char *at = text.begin; at < text.end; at++) {
        bool starts_word = at == text.begin || at[-1] == ' ' || at[-1] == '\t' || at[-1] == ',';
        if (quote) {
            if (*at == quote) quote = 0;
        } else if (starts_word && (*at == '"' || *at == '\'') &&
                   memchr(at + 1, *at, (size_t)(text.end - at - 1))) {
            quote = *at;
        } else if (starts_word && (*at == ';' || (*at == '#' && at > text.begin))) { // #ff8800 is a value.
            return trim((span){text.begin, at});
        }
    }
    return text;
}

static span without_quotes(span text) {
    static const char *const pairs[][2] = {
        {"\"", "\""}, {"'", "'"}, {"\u201c", "\u201d"}, {"\u2018", "\u2019"}};
    for (size_t i = 0; i < RKN_COUNT(pairs); i++) {
        size_t width = strlen(pairs[i][0]);
        if (span_size(text) < 2 * width || !starts_with(text, pairs[i][0]) || !ends_with(text, pairs[i][1]))
            continue;
        span inside = {text.begin + width, text.end - width};
        bool is_list = width == 1 && memchr(inside.begin, *text.begin, span_size(inside));
        return is_list ? text : inside;
    }
    return text;
}

const char *config_clean_key(const char *key, size_t size) {
    span text = without_quotes(trim((span){key, key + size}));
    char lower[2 * MAX_KEY_BYTES + 2];
    size = span_size(text) < sizeof lower ? span_size(text) : sizeof lower;
    for (size_t i = 0; i < size; i++)
        lower[i] =
            (char)(text.begin[i] >= 'A' && text.begin[i] <= 'Z' ? text.begin[i] - 'A' + 'a' : text.begin[i]);
    return rkn_intern_bytes(lower, size);
}

static bool read_name(span text, const char *what, const char **name) {
    if (span_size(text) > MAX_KEY_BYTES)
        return rkn_fail("the %s is longer than %d bytes", what, MAX_KEY_BYTES);
    *name = config_clean_key(text.begin, span_size(text));
    return **name || rkn_fail("the %s is empty", what);
}

static bool read_section(ini_reader *reader, span text) {
    const char *closing = memchr(text.begin, ']', span_size(text));
    if (!closing) return rkn_fail("the section's name lacks its closing ]");
    span after = trim((span){closing + 1, text.end});
    if (span_size(after) && *after.begin != ';' && *after.begin != '#')
        return rkn_fail("there is text after the section's name; give it a line of its own");
    return read_name((span){text.begin + 1, closing}, "section's name", &reader->section);
}

static bool read_line(ini_reader *reader) {
    const char *end = reader->rest.begin;
    while (end < reader->rest.end && *end != '\n' && *end != '\r') end++;
    end += starts_with((span){end, reader->rest.end}, "\r\n") ? 2 : end < reader->rest.end;
    reader->line = (span){reader->rest.begin, end};
    reader->rest.begin = end;
    reader->number++;
    reader->key = reader->value = NULL;

    span text = trim(reader->line);
    if (memchr(text.begin, 0, span_size(text)))
        return rkn_fail("there is a zero byte; save the file as UTF-8 text");
    if (span_size(text) == 0 || *text.begin == ';' || *text.begin == '#' || starts_with(text, "//"))
        return true;
    if (*text.begin == '[') return read_section(reader, text);
    const char *equals = memchr(text.begin, '=', span_size(text)), *name = "";
    if (!equals)
        return rkn_fail("expected key = value or [section], not \"%.*s\"",
                        span_size(text) < 60 ? (int)span_size(text) : 60, text.begin);
    if (!read_name(trim((span){text.begin, equals}), "key", &name)) return false;
    if (!reader->section) return rkn_fail("\"%s\" comes before any [section]", name);
    span value = without_quotes(without_comment(trim((span){equals + 1, text.end})));
    reader->key = rkn_intern_printf("%s.%s", reader->section, name);
    reader->value = rkn_intern_bytes(value.begin, span_size(value));
    return true;
}

// Notepad's "Unicode", and what > writes in Windows PowerShell.
static bool convert_utf16(rkn_buffer *text) {
    const uint8_t *bytes = (const uint8_t *)text->data;
    if (text->size < 2 || bytes[0] + bytes[1] != 0xff + 0xfe) return true;
    size_t high = bytes[0] == 0xff;
    rkn_buffer converted = {0};
    uint32_t lead = 0;
    for (size_t at = 2; at + 1 < text->size; at += 2) {
        uint32_t unit = (uint32_t)bytes[at + high] << 8 | bytes[at + 1 - high];
        bool ends_pair = lead && unit >> 10 == 0x37;
        uint32_t point = ends_pair ? 0x10000 + ((lead & 0x3ff) << 10) + (unit & 0x3ff) : unit;
        char encoded[5];
        if (unit >> 10 != 0x36) rkn_buffer_append(&converted, encoded, rkn_utf8_encode(point, encoded));
        lead = unit >> 10 == 0x36 ? unit : 0;
    }
    rkn_buffer_free(text);
    *text = converted;
    return !converted.failed;
}

static bool open_reader(const char *path, rkn_buffer *text, ini_reader *reader) {
    bool opened = rkn_os_read_all(path, MAX_FILE_BYTES, text) && convert_utf16(text);
    *reader = (ini_reader){.rest = {rkn_buffer_text(text), rkn_buffer_text(text) + text->size}};
    return opened;
}

static bool add_entry(config_entries *layer, config_entry entry) {
    const config_entry *earlier = config_find_in(layer, entry.key);
    if (earlier && earlier->value != entry.value)
        rkn_log_warn("%s: %s was already set at %s; the later value counts", entry.place, entry.key,
                     earlier->place);
    return layer->count < MAX_KEYS ? rkn_array_push(layer, entry) : rkn_fail("more than %d keys", MAX_KEYS);
}

bool ini_read(const char *path, const char *shown_name, config_entries *layer) {
    rkn_buffer text = {0};
    ini_reader reader;
    bool good = open_reader(path, &text, &reader);
    while (good && span_size(reader.rest)) {
        good = read_line(&reader);
        if (good && !reader.key) continue;
        config_entry entry = {.key = reader.key,
                              .value = reader.value,
                              .place = rkn_intern_printf("%s:%u", shown_name, reader.number),
                              .folder = platform_parent(path)};
        good = (good && add_entry(layer, entry)) || rkn_fail("%s: %s", entry.place, rkn_error());
    }
    rkn_buffer_free(&text);
    return good;
}

static bool format_line(rkn_buffer *line, const char *section, const char *key, const char *value) {
    static const char *const quotes[] = {"", "\"", "'"};
    const char *name = key + strlen(section) + 1;
    for (size_t i = 0; i < RKN_COUNT(quotes); i++) {
        rkn_buffer_truncate(line, 0);
        if (!rkn_buffer_printf(line, "%s = %s%s%s\n", name, quotes[i], value, quotes[i])) return false;
        ini_reader check = {.rest = {line->data, line->data + line->size}, .section = section};
        if (read_line(&check) && check.key == key && strcmp(check.value, value) == 0 &&
            !span_size(check.rest))
            return true;
    }
    return rkn_fail("%s = %s cannot be written as one line of a config", name, value);
}

static void end_line(rkn_buffer *text) {
    if (text->size && !strchr("\r\n", text->data[text->size - 1])) rkn_buffer_append(text, "\n", 1);
}

// Where the key is first set, or NULL. The name of a section may have dots of its own.
static const char *section_holding(ini_reader reader, const char *key) {
    while (span_size(reader.rest))
        if (read_line(&reader) && reader.key == key) return reader.section;
    return NULL;
}

// The new line takes the old one's place, or else comes first in its section.
static bool rewrite(ini_reader reader, const char *key, const char *value, rkn_buffer *line,
                    rkn_buffer *out) {
    const char *section = section_holding(reader, key);
    bool has_key = section != NULL, written = !value;
    if (!has_key) section = rkn_intern_bytes(key, strcspn(key, "."));
    if (value && !format_line(line, section, key, value)) return false;
    while (span_size(reader.rest)) {
        read_line(&reader); // A line that makes no sense is kept as it is.
        if (reader.key != key) rkn_buffer_append(out, reader.line.begin, span_size(reader.line));
        if (written || (has_key ? reader.key != key : reader.section != section)) continue;
        end_line(out);
        written = rkn_buffer_append(out, line->data, line->size);
    }
    if (!written) end_line(out);
    if (!written) rkn_buffer_printf(out, "%s[%s]\n%s", out->size ? "\n" : "", section, line->data);
    return !out->failed;
}

bool ini_store(const char *path, const char *key, const char *value) {
    rkn_buffer old = {0}, line = {0}, fresh = {0};
    ini_reader reader = {0};
    bool stored = (!platform_exists(path) || open_reader(path, &old, &reader)) &&
                  rewrite(reader, key, value, &line, &fresh) && rkn_os_make_folders(platform_parent(path)) &&
                  rkn_os_replace(path, fresh.data, fresh.size, NULL);
    rkn_buffer_free(&old);
    rkn_buffer_free(&line);
    rkn_buffer_free(&fresh);
    return stored;
}
