// Keeps what a compiler or linker printed, and finds the first error in it.
#include "builder.h"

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

// A line that says "error" wins. A linker's does not say so, nor does a translated compiler's.
static rkn_build_error first_error(const rkn_builder *builder, const char *output) {
    rkn_build_error found = {.output = "", .message = "", .file = ""};
    rkn_buffer line = {0};
    for (const char *at = output; *at;) {
        at = take_line(at, &line);
        const char *text = rkn_buffer_text(&line);
        if (text[0] == ' ' || strstr(text, ": warning: ") || strstr(text, ": note: ")) continue;
        bool is_certain = strstr(text, " error: ") != NULL;
        if ((is_certain || !found.message[0]) && parse_line(builder, text, &found) && is_certain) break;
    }
    rkn_buffer_free(&line);
    return found;
}

// False if the process failed.
bool diagnose(rkn_builder *builder, const rkn_process *process, const char *task) {
    rkn_buffer tidied = {0};
    tidy_output(rkn_process_output(process), &tidied);
    const char *output = rkn_buffer_text(&tidied);
    int status = rkn_process_status(process);
    rkn_build_error *first = &builder->result.error;
    rkn_build_error error = status == 0 ? *first : first_error(builder, output);

    // A mistake in a header is met by every source that includes it.
    bool is_repeat = status != 0 && error.line && error.file == first->file && error.line == first->line;
    if (!is_repeat) rkn_buffer_append(&builder->output, output, tidied.size);
    rkn_buffer_free(&tidied);
    if (status == 0) return true;

    if (error.file[0]) inputs_add(builder, error.file);
    if (!first->message[0]) *first = error;
    if (first->file[0])
        return rkn_fail("the build failed at %s:%u", shown_path(builder, first->file), first->line);
    return rkn_fail("the build failed: %s ended with status %d", task, status);
}
