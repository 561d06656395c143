// Precompiled headers. A source's preamble is the run of engine and standard headers that it includes before
// anything else, itself or through headers of its own. Those can be included twice, and seldom change; so
// reading them first, precompiled, changes nothing but the time.
#include "builder.h"

#define MAX_SOURCE_SIZE ((size_t)64 << 20)
#define MAX_DEPTH 8

static const char *skip_blank(const char *at) {
    for (;;) {
        at += strspn(at, " \t\r\n");
        if (at[0] == '/' && at[1] == '/') {
            at += strcspn(at, "\n");
            if (at[-1] == '\\' || (at[-1] == '\r' && at[-2] == '\\')) return "\\"; // It goes on: give up.
        } else if (at[0] == '/' && at[1] == '*') {
            const char *end = strstr(at + 2, "*/");
            if (!end) return at;
            at = end + 2;
        } else
            return at;
    }
}

// If the directive `name` is at the cursor, returns its first word and moves past that.
static rkn_bytes directive(const char **cursor, const char *name) {
    const char *at = *cursor;
    if (*at++ != '#') return (rkn_bytes){0};
    at += strspn(at, " \t");
    if (strncmp(at, name, strlen(name)) != 0) return (rkn_bytes){0};
    at += strlen(name);
    at += strspn(at, " \t");
    size_t length = strcspn(at, " \t\r\n");
    *cursor = skip_blank(at + length);
    return (rkn_bytes){at, length};
}

static bool is_settled(const char *header) {
    return strncmp(header, "<rekindle", 9) == 0 || strncmp(header, "<cglm/", 6) == 0 ||
           strstr("<assert.h><ctype.h><errno.h><float.h><inttypes.h><limits.h><math.h><stdarg.h><stdbool.h>"
                  "<stddef.h><stdint.h><stdio.h><stdlib.h><string.h><time.h>",
                  header);
}

// Moves past "#pragma once", or "#ifndef X" with its "#define X".
static void skip_guard(const char **cursor) {
    const char *at = *cursor;
    rkn_bytes word = directive(&at, "pragma");
    if (word.size == 4 && memcmp(word.data, "once", 4) == 0) *cursor = at;
    if (word.size) return;
    rkn_bytes guard = directive(&at, "ifndef");
    word = directive(&at, "define");
    // A name such as _GNU_SOURCE is no guard: it changes the headers that follow.
    bool is_guard = guard.size > 2 && word.size == guard.size &&
                    memcmp(word.data, guard.data, word.size) == 0 &&
                    strstr(rkn_intern_bytes(guard.data, guard.size), "_H");
    if (is_guard) *cursor = at;
}

// Appends the preamble of the file, and stops for good at the first header of the project's own.
static void scan(const char *path, rkn_buffer *preamble, int depth) {
    rkn_buffer text = {0};
    if (depth > MAX_DEPTH || !rkn_os_read_all(path, MAX_SOURCE_SIZE, &text)) return;
    const char *at = rkn_buffer_text(&text);
    at = skip_blank(strncmp(at, "\xef\xbb\xbf", 3) == 0 ? at + 3 : at);
    if (depth > 0) skip_guard(&at);
    for (rkn_bytes word; (word = directive(&at, "include")).size > 2;) {
        const char *header = rkn_intern_bytes(word.data, word.size);
        if (header[0] == '<' && is_settled(header)) {
            rkn_buffer_printf(preamble, "#include %s\n", header);
            continue;
        }
        if (header[0] == '"')
            scan(rkn_intern_printf("%.*s%.*s", (int)(file_name(path) - path), path, (int)word.size - 2,
                                   header + 1),
                 preamble, depth + 1);
        break;
    }
    rkn_buffer_free(&text);
}

// The header in the cache that holds this source's preamble; NULL if it has none.
static const char *header_for(const rkn_builder *builder, const char *source, rkn_buffer *preamble) {
    scan(source, preamble, 0);
    if (preamble->size == 0 || preamble->failed) return NULL;
    return cache_path(builder, "preamble", rkn_hash(preamble->data, preamble->size), ".h");
}

// gcc and clang both look for this beside a header that is given to -include.
static const char *precompiled(const char *header) { return rkn_intern_printf("%s.gch", header); }

// NULL unless it is precompiled. The compiler will not list what it holds, so that is added to `inputs`.
const char *preamble_for(rkn_builder *builder, const char *source, words *inputs) {
    rkn_buffer preamble = {0};
    const char *header = header_for(builder, source, &preamble);
    rkn_buffer_free(&preamble);
    return header && stamp_is_current(builder, precompiled(header), 0, inputs) ? header : NULL;
}

static bool precompile(rkn_builder *builder, const char *header, const rkn_buffer *preamble) {
    const char *product = precompiled(header);
    if (!write_file(header, preamble)) return false;
    words command = {0}, inputs = {0};
    words_add_all(&command, builder->compiler.items);
    words_add_all(&command, builder->flags.items);
    // With system headers: clang refuses a precompiled header once any of them is upgraded.
    words_append(&command, "-x", "c-header", "-c", header, "-o", product, "-MD", "-MT", "object", "-MF",
                 rkn_intern_printf("%s.d", product));
    rkn_process *compiler = start_command(builder, &command);
    bool made = wait_for(builder, compiler) && rkn_process_status(compiler) == 0 &&
                read_dependencies(builder, product, &inputs) && stamp_write(builder, product, 0, &inputs);
    rkn_process_close(compiler);
    words_free(&inputs);
    return made;
}

void preambles_prepare(rkn_builder *builder) {
    // A header that the user forces in has to come first.
    rkn_array_each (flag, &builder->flags)
        if (strncmp(*flag, "-include", 8) == 0 || strncmp(*flag, "-imacros", 8) == 0) return;

    bool good = true;
    for (size_t i = 0; good && i < builder->sources.count; i++) {
        rkn_buffer preamble = {0};
        const char *header = header_for(builder, builder->sources.items[i], &preamble);
        if (header && !stamp_is_current(builder, precompiled(header), 0, NULL))
            good = precompile(builder, header, &preamble);
        rkn_buffer_free(&preamble);
    }
}
