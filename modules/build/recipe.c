// From the settings and the environment to a compiler, its flags and a cache folder.
#include "builder.h"

#include <rekindle/config.h>
#include <rekindle/loop.h>

#include <ctype.h>
#include <stdlib.h>

void words_add(words *list, const char *word) {
    if (!rkn_array_reserve(list, list->count + 2)) {
        list->failed = true;
        return;
    }
    list->items[list->count++] = word;
    list->items[list->count] = NULL;
}

void words_add_all(words *list, const char *const *more) {
    for (; more && *more; more++) words_add(list, *more);
}

void words_free(words *list) {
    rkn_array_free(list);
    list->failed = false;
}

// Splits as a shell does, with quotes and backslashes but no expansion.
bool words_split(words *list, const char *line) {
    rkn_buffer word = {0};
    char quote = 0;
    for (const char *at = line ? line : ""; *at;) {
        if (isspace((unsigned char)*at)) {
            at++;
            continue;
        }
        for (; *at && (quote || !isspace((unsigned char)*at)); at++) {
            if (*at == quote || (!quote && (*at == '"' || *at == '\''))) {
                quote = (char)(quote ? 0 : *at);
                continue;
            }
            if (*at == '\\' && at[1] && (!quote || (quote == '"' && strchr("\"\\$", at[1])))) at++;
            rkn_buffer_append(&word, at, 1);
        }
        list->failed |= word.failed != 0;
        if (word.size) words_add(list, rkn_intern(word.data));
        rkn_buffer_truncate(&word, 0);
    }
    rkn_buffer_free(&word);
    return !quote || rkn_fail("a %c is not closed", quote);
}

bool check_quotes(const char *line) {
    words unused = {0};
    bool closed = words_split(&unused, line);
    words_free(&unused);
    return closed;
}

static bool add_variable(words *list, const char *name) {
    return words_split(list, getenv(name)) || rkn_fail("%s: %s", name, rkn_error());
}

static bool read_compiler(rkn_builder *builder) {
    words *compiler = &builder->compiler;
    if (!add_variable(compiler, "CC")) return false;
    const char *usual[] = {"cc", "gcc", "clang"};
    for (size_t i = 0; i < RKN_COUNT(usual) && compiler->count == 0; i++)
        if (rkn_process_find(usual[i])) words_add(compiler, usual[i]);

    // Found now, because it runs in the project's folder.
    const char *program = compiler->count ? rkn_process_find(compiler->items[0]) : NULL;
    if (program)
        compiler->items[0] = program;
    else if (compiler->count)
        builder->no_compiler = rkn_intern_printf("CC names no compiler: %s", rkn_error());
    else
        builder->no_compiler = "there is no C compiler: install gcc or clang, or name one in CC";
    return true;
}

static bool read_flags(rkn_builder *builder) {
    words *flags = &builder->flags;
    const char *include = rkn_loop_launch()->include;
    // Contraction would make floats, and so replays, depend on the compiler. And -Wall alone would
    // warn of each (vec2s){x, y}, since that is a union.
    words_append(flags, "-O0", "-g", "-fPIC", "-ffp-contract=off", "-pipe", "-Wall", "-Wno-missing-braces",
                 "-Werror=implicit-function-declaration", "-Isrc", "-Iinclude", "-I", include);
    if (CGLM_FOLDER[0]) words_append(flags, "-idirafter", CGLM_FOLDER);
    // With it, the report of a smashed stack names the function.
    if (builder->desc.profile == RKN_BUILD_DEBUG) words_add(flags, "-fstack-protector-strong");
    if (!words_split(flags, rkn_config_text("build.flags"))) return false;

    if (builder->desc.profile == RKN_BUILD_RELEASE) {
        // No path of this machine, so that one source gives one file wherever it is built.
        words_append(flags, "-O2", "-DNDEBUG", "-fno-optimize-sibling-calls",
                     rkn_intern_printf("-ffile-prefix-map=%s=.", builder->project),
                     rkn_intern_printf("-ffile-prefix-map=%s=rekindle/include", include));
        if (!words_split(flags, rkn_config_text("build.release_flags"))) return false;
    }
    return add_variable(flags, "CPPFLAGS") && add_variable(flags, "CFLAGS");
}

static bool read_link_flags(rkn_builder *builder) {
    words *flags = &builder->link_flags;
    // Without -Bsymbolic, a game's own `step` or `warn` would be the C library's.
    words_append(flags, "-shared", "-Wl,-Bsymbolic", "-Wl,--build-id");

    // The linker knows the line that calls a missing function; the loader would not. But clang leaves a
    // sanitizer's functions for the program to provide.
    bool sanitized = false;
    rkn_array_each (flag, &builder->flags) sanitized |= strncmp(*flag, "-fsanitize", 10) == 0;
    if (!sanitized) words_add(flags, "-Wl,--no-undefined");

    if (!words_split(flags, rkn_config_text("build.libraries")) || !add_variable(flags, "LDFLAGS"))
        return false;
    words_add(flags, "-lm");
    return true;
}

static bool read_target(rkn_builder *builder) {
    const char *target = builder->desc.target;
    if (!target) return rkn_fail("a builder needs a .target");
    rkn_os_kind kind = rkn_os_stat(target, NULL);
    if (kind == RKN_OS_MISSING) return rkn_fail("%s: there is no such project or file", target);
    if (kind != RKN_OS_FOLDER && !has_extension(target, ".c"))
        return rkn_fail("%s is neither a project folder nor a .c file", target);

    const char *name = kind == RKN_OS_FOLDER ? NULL : file_name(target);
    rkn_buffer project = {0};
    bool found =
        rkn_os_real_path(name ? rkn_intern_bytes(target, (size_t)(name - target)) : target, &project);
    builder->project = rkn_intern(rkn_buffer_text(&project));
    rkn_buffer_free(&project);
    if (!found || !builder->project[0]) return false;

    builder->desc.target = name ? rkn_intern_printf("%s/%s", builder->project, name) : builder->project;
    if (name) {
        words_add(&builder->roots, builder->desc.target);
        return true;
    }
    const char *list = rkn_config_text("build.sources");
    if (!list[0]) list = rkn_config_text("build.command")[0] ? "." : "src";
    for (rkn_bytes item; rkn_next_item(&list, &item);)
        words_add(&builder->roots, absolute_path(builder, rkn_intern_bytes(item.data, item.size)));
    return true;
}

static bool read_command(rkn_builder *builder) {
    const char *output = rkn_config_text("build.output");
    if (!output[0])
        return rkn_fail("%s: build.command needs build.output, the module file that it makes",
                        rkn_config_place("build.command"));
    builder->command = rkn_config_text("build.command");
    builder->result.module = absolute_path(builder, output);
    builder->result.external = true;
    return true;
}

static uint64_t hash_words(uint64_t hash, const words *list) {
    rkn_array_each (word, list) hash = hash_text(hash, *word);
    return hash;
}

// Whatever would change the objects gives another folder, so switching back finds them again.
static bool name_cache(rkn_builder *builder) {
    uint64_t hash = hash_text(hash_text(0, RKN_VERSION), builder->desc.target);
    hash = hash_words(hash_words(hash, &builder->compiler), &builder->flags);
    rkn_array_each (word, &builder->compiler) {
        const char *program = rkn_process_find(*word);
        if (program) hash = hash_with(hash, fingerprint(program));
    }
    builder->cache = rkn_intern_printf("%s/builds/%s-%016llx", rkn_loop_launch()->user_cache,
                                       file_name(builder->project), (unsigned long long)hash);
    if (builder->command)
        hash = hash_text(hash_text(hash, builder->command), builder->result.module);
    else
        builder->result.module = rkn_intern_printf("%s/game.so", builder->cache);
    builder->result.recipe = hash_words(hash_words(hash, &builder->link_flags), &builder->roots);
    return builder->cache[0] && builder->result.module[0];
}

bool recipe_read(rkn_builder *builder) {
    if (!read_target(builder)) return false;
    bool read = rkn_config_text("build.command")[0]
                    ? read_command(builder)
                    : read_compiler(builder) && read_flags(builder) && read_link_flags(builder);
    if (!read) return false;
    if (builder->compiler.failed || builder->flags.failed || builder->link_flags.failed ||
        builder->roots.failed)
        return false;
    rkn_array_each (root, &builder->roots)
        if (!inputs_add(builder, *root)) return false;
    const char *include = absolute_path(builder, "include");
    if (rkn_os_stat(include, NULL) == RKN_OS_FOLDER && !inputs_add(builder, include)) return false;
    return name_cache(builder);
}
