// Links the objects. A fifth of a small link is the compiler, collect2 and their plug-in on the way to ld, so
// in idle time the compiler is asked what it would run, and later links run that directly.
#include "builder.h"

// The module is renamed into place, so that whoever reads it meanwhile gets a whole one.
static const char *fresh_module(const rkn_builder *builder) {
    return rkn_intern_printf("%s.new", builder->result.module);
}

static void add_objects(const rkn_builder *builder, words *command) {
    rkn_array_each (source, &builder->sources) words_add(command, object_of(builder, *source));
}

static void through_compiler(const rkn_builder *builder, words *command) {
    words_add_all(command, builder->compiler.items);
    words_add_all(command, builder->flags.items);
    add_objects(builder, command);
    words_add_all(command, builder->link_flags.items);
    words_append(command, "-o", fresh_module(builder));
}

// NULL unless it succeeds. Frees `command`.
static rkn_process *try_command(rkn_builder *builder, words *command) {
    rkn_process *process = start_command(builder, command);
    if (wait_for(builder, process) && rkn_process_status(process) == 0) return process;
    rkn_process_close(process);
    return NULL;
}

// A failure is left for the compiler to repeat, in the words that the user knows.
static bool run_linker(rkn_builder *builder) {
    words command = {0};
    rkn_array_each (word, &builder->linker) {
        if (**word) words_add(&command, *word);
        if (!**word) add_objects(builder, &command);
    }
    rkn_process *linker = builder->linker.count ? try_command(builder, &command) : NULL;
    if (!linker && !is_cancelled(builder)) {
        through_compiler(builder, &command);
        linker = start_command(builder, &command);
    }
    bool linked = wait_for(builder, linker) && diagnose(builder, linker, "linking");
    rkn_process_close(linker);
    return linked;
}

bool link_module(rkn_builder *builder) {
    const char *module = builder->result.module;
    uint64_t salt = builder->result.recipe;
    rkn_array_each (source, &builder->sources)
        salt = hash_with(salt, fingerprint(object_of(builder, *source)));

    words libraries = {0};
    rkn_array_each (word, &builder->link_flags) {
        if (**word == '-' || !has_extension(*word, ".a.o.so")) continue;
        words_add(&libraries, absolute_path(builder, *word));
        inputs_add(builder, absolute_path(builder, *word));
    }
    bool good = stamp_is_current(builder, module, salt, NULL) ||
                (run_linker(builder) && rkn_os_rename(fresh_module(builder), module) &&
                 stamp_write(builder, module, salt, &libraries));
    words_free(&libraries);
    return good;
}

// These change what happens between the compiler and ld.
static bool needs_compiler(const words *flags) {
    rkn_array_each (flag, flags)
        if (strncmp(*flag, "-flto", 5) == 0 || strncmp(*flag, "-fuse-ld", 8) == 0 ||
            strncmp(*flag, "-B", 2) == 0)
            return true;
    return false;
}

// The last line that the compiler prints when it is given `question`; "" if it fails.
static const char *ask_compiler(rkn_builder *builder, const char *question) {
    words command = {0};
    through_compiler(builder, &command);
    words_add(&command, question);
    rkn_process *compiler = try_command(builder, &command);
    const char *answer = "";
    for (const char *line = compiler ? rkn_process_output(compiler) : ""; *line; line += *line == '\n') {
        size_t length = strcspn(line, "\n");
        if (strncmp(line, "COLLECT_", 8) != 0) answer = rkn_intern_bytes(line, length);
        line += length;
    }
    rkn_process_close(compiler);
    return answer;
}

static void learn_linker(rkn_builder *builder, const words *printed) {
    words *linker = &builder->linker;
    bool is_gcc = strcmp(file_name(printed->items[0]), "collect2") == 0;
    words_add(linker, is_gcc ? ask_compiler(builder, "-print-prog-name=ld") : printed->items[0]);
    size_t objects = 0;
    for (size_t i = 1; i < printed->count; i++) {
        const char *word = printed->items[i];
        if (strncmp(word, "-plugin", 7) == 0)
            i += strchr(word, '=') == NULL;
        else if (!strstr(word, OBJECT_SUFFIX))
            words_add(linker, word);
        else if (objects++ == 0)
            words_add(linker, "");
    }
    if (linker->failed || !linker->items[0][0] || objects != builder->sources.count) words_free(linker);
}

void link_prepare(rkn_builder *builder) {
    if (builder->knows_linker || needs_compiler(&builder->flags) || needs_compiler(&builder->link_flags))
        return;
    words printed = {0};
    if (words_split(&printed, ask_compiler(builder, "-###")) && printed.count && !printed.failed)
        learn_linker(builder, &printed);
    words_free(&printed);
    builder->knows_linker = !builder->was_cancelled;
}
