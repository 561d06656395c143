// The builder's life, and the order of a run.
#include "builder.h"

#include <rekindle/module.h>

static void close_builder(rkn_builder *builder) {
    if (!builder) return;
    words_free(&builder->compiler);
    words_free(&builder->flags);
    words_free(&builder->link_flags);
    words_free(&builder->linker);
    words_free(&builder->roots);
    words_free(&builder->sources);
    words_free(&builder->inputs);
    rkn_map_free(&builder->is_input);
    rkn_buffer_free(&builder->output);
    rkn_free(builder);
}

static void forget_outcome(rkn_builder *builder) {
    builder->result.error = (rkn_build_error){.output = "", .message = "", .file = ""};
    builder->result.compiled = 0;
    builder->was_cancelled = false;
    rkn_buffer_truncate(&builder->output, 0);
}

static rkn_builder *open_builder(const rkn_builder_desc *desc, size_t size) {
    RKN_READ_DESC(rkn_builder_desc, desc, size, .target = NULL);
    rkn_builder *builder = rkn_alloc(sizeof *builder);
    if (!builder) return NULL;
    builder->desc = *desc;
    forget_outcome(builder);
    if (recipe_read(builder)) return builder;
    close_builder(builder);
    return NULL;
}

static bool build(rkn_builder *builder) {
    if (builder->command) return external_run(builder);
    if (!sources_find(builder)) return false;
    if (builder->no_compiler) return rkn_fail("%s", builder->no_compiler);
    if (builder->desc.profile == RKN_BUILD_DEBUG) database_write(builder);
    return compile_sources(builder) && link_module(builder);
}

static bool run(rkn_builder *builder) {
    forget_outcome(builder);
    bool built = cache_enter(builder) && build(builder);
    const char *cause = built ? NULL : rkn_intern(rkn_error());
    cache_leave(builder);

    // What comes from files that have changed again is not worth showing. The project's own command is
    // judged by whether it was cut short: it may write sources itself.
    if (builder->command ? builder->was_cancelled : is_cancelled(builder)) {
        forget_outcome(builder);
        return rkn_fail("the build was cancelled");
    }
    rkn_build_error *error = &builder->result.error;
    if (!built) {
        error->output = rkn_buffer_text(&builder->output);
        if (!error->message[0]) error->message = cause;
    }
    if (builder->output.size && !(built && builder->command && !builder->result.compiled))
        rkn_log_raw(builder->output.data, builder->output.size);
    return built || rkn_fail("%s", cause);
}

static const rkn_build_result *result(const rkn_builder *builder) { return &builder->result; }

static void prepare(rkn_builder *builder) {
    builder->was_cancelled = false;
    if (builder->command || builder->no_compiler) return;
    if (cache_enter(builder)) {
        link_prepare(builder);
        preambles_prepare(builder);
    }
    cache_leave(builder);
    cache_prune(builder);
}

static const char *input_at(const rkn_builder *builder, size_t index) {
    return index < builder->inputs.count ? builder->inputs.items[index] : NULL;
}

static const rkn_build_api table = {
    .open = open_builder,
    .close = close_builder,
    .run = run,
    .result = result,
    .prepare = prepare,
    .input_at = input_at,
    .may_read = inputs_may_read,
};

RKN_MODULE("build", RKN_PROVIDES(RKN_TABLE(RKN_BUILD_INTERFACE, table)),
           RKN_SETTINGS({"build.sources", NULL, "Folders and files to compile; src if it is not set."},
                        {"build.flags", NULL, "Compiler flags, after -O0 -g.", .check = check_quotes},
                        {"build.release_flags", NULL, "Further flags for a release, after -O2 -DNDEBUG.",
                         .check = check_quotes},
                        {"build.libraries", NULL, "Linker flags, such as -lbox2d.", .check = check_quotes},
                        {"build.command", NULL, "A shell command that builds the module instead."},
                        {"build.output", NULL, "The module file that build.command makes."}));
