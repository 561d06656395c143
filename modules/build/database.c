// compile_commands.json, from which an editor learns how each source is compiled.
#include "builder.h"

#define MAX_DATABASE_SIZE ((size_t)64 << 20)

static void append_string(rkn_buffer *json, const char *before, const char *text) {
    rkn_buffer_printf(json, "%s\"", before);
    while (*text) {
        size_t plain = 0;
        while ((unsigned char)text[plain] >= ' ' && text[plain] != '"' && text[plain] != '\\') plain++;
        rkn_buffer_append(json, text, plain);
        text += plain;
        if (*text) rkn_buffer_printf(json, "\\u%04x", (unsigned)*text++);
    }
    rkn_buffer_append(json, "\"", 1);
}

static void append_entry(const rkn_builder *builder, const char *source, rkn_buffer *json) {
    words command = {0};
    compile_command(builder, source, &command);
    json->failed |= command.failed;
    append_string(
        json, json->size ? ",\n  {\n    \"directory\": " : "[\n  {\n    \"directory\": ", builder->project);
    append_string(json, ",\n    \"file\": ", source);
    rkn_array_each (word, &command)
        append_string(json, word == command.items ? ",\n    \"arguments\": [" : ", ", *word);
    rkn_buffer_printf(json, "]\n  }");
    words_free(&command);
}

// One that another tool made is left alone, and a project that cannot be written to builds all the same.
void database_write(const rkn_builder *builder) {
    rkn_buffer json = {0}, old = {0};
    rkn_array_each (source, &builder->sources) append_entry(builder, *source, &json);
    rkn_buffer_printf(&json, "\n]\n");

    const char *path = rkn_intern_printf("%s/compile_commands.json", builder->project);
    bool is_due =
        rkn_os_stat(path, NULL) == RKN_OS_MISSING ||
        (rkn_os_read_all(path, MAX_DATABASE_SIZE, &old) && strstr(rkn_buffer_text(&old), OBJECT_SUFFIX) &&
         strcmp(rkn_buffer_text(&old), rkn_buffer_text(&json)) != 0);
    if (is_due && !json.failed && !rkn_os_replace(path, json.data, json.size, NULL))
        rkn_log_debug("%s", rkn_error());
    rkn_buffer_free(&json);
    rkn_buffer_free(&old);
}
