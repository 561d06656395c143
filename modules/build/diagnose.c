// Keeps what a compiler or linker printed, and finds the first error in it.
#include "builder.h"

#include <rekindle/loop.h>

#include <ctype.h>
#include <stdlib.h>

// Reads "FILE:LINE:[COLUMN:] MESSAGE". The linker may put "ld: " or "OBJECT: " before it.
static bool parse_line(const rkn_builder *builder, const char *line, rkn_build_error *error) {
    const char *colon = line;
    while ((colon = strchr(colon, ':')) && !isdigit((unsigned char)colon[1])) {
        if (colon[1] == ' ') line = colon + 2;
        colon++;
    }
    if (!colon) return false;
    char *end = NULL;
    unsigned long number = strtoul(colon + 1, &end, 10), column = 0;
    if (end[0] == ':' && isdigit((unsigned char)end[1])) column = strtoul(end + 1, &end, 10);
    if (end[0] != ':' || end[1] != ' ') return false;

    const char *file = absolute_path(builder, rkn_intern_bytes(line, (size_t)(colon - line)));
    const char *label = strstr(end, "error: ");
    *error = (rkn_build_error){.output = "",
                               .message = rkn_intern(label ? label + strlen("error: ") : end + 2),
                               .file = rkn_os_stat(file, NULL) == RKN_OS_FILE ? file : "",
                               .line = (uint32_t)number,
                               .column = (uint32_t)column};
    return true;
}

// Copies one line without the codes that colour it, and returns the next.
static const char *take_line(const char *at, rkn_buffer *line) {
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

// gcc places a mistake in a macro's use at the macro's text. The notes that follow lead out to the use.
static void leave_engine_macros(const rkn_builder *builder, const char *notes, rkn_build_error *error) {
    const char *headers = absolute_path(builder, rkn_loop_launch()->include);
    rkn_buffer line = {0};
    while (*notes && error->file[0] && is_inside(error->file, headers)) {
        notes = take_line(notes, &line);
        const char *text = rkn_buffer_text(&line), *message = error->message;
        if (text[0] == ' ') continue;
        if (!strstr(text, ": note: ")) break;
        parse_line(builder, text, error);
        error->message = message;
    }
    rkn_buffer_free(&line);
}

// A line that says "error" wins. A linker's does not say so, nor does a translated compiler's.
static rkn_build_error first_error(const rkn_builder *builder, const char *output) {
    rkn_build_error found = {.output = "", .message = "", .file = ""};
    rkn_buffer line = {0};
    for (const char *at = output; *at;) {
        at = take_line(at, &line);
        const char *text = rkn_buffer_text(&line);
        if (text[0] == ' ' || strstr(text, ": warning: ") || strstr(text, ": note: ")) continue;
        bool is_certain = strstr(text, " error: ") != NULL;
        if ((is_certain || !found.message[0]) && parse_line(builder, text, &found) && is_certain) {
            leave_engine_macros(builder, at, &found);
            break;
        }
    }
    rkn_buffer_free(&line);
    return found;
}

// False if the process failed.
bool diagnose(rkn_builder *builder, const rkn_process *process, const char *task) {
    const char *output = rkn_process_output(process);
    int status = rkn_process_status(process);
    rkn_build_error *first = &builder->result.error;
    rkn_build_error error = status == 0 ? *first : first_error(builder, output);

    // A mistake in a header is met by every source that includes it.
    bool is_repeat = status != 0 && error.line && error.file == first->file && error.line == first->line;
    if (!is_repeat && output[0])
        rkn_buffer_printf(&builder->output, "%s%s", output, output[strlen(output) - 1] == '\n' ? "" : "\n");
    if (status == 0) return true;

    if (error.file[0]) inputs_add(builder, error.file);
    if (!first->message[0]) *first = error;
    if (first->file[0])
        return rkn_fail("the build failed at %s:%u", shown_path(builder, first->file), first->line);
    return rkn_fail("the build failed: %s ended with status %d", task, status);
}
