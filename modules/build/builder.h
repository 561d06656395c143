// What the files of this module share. Every path and word is interned, so equal ones have equal addresses.
#pragma once

#include <rekindle/build.h>
#include <rekindle/containers.h>
#include <rekindle/log.h>
#include <rekindle/process.h>

#include <string.h>

#define OBJECT_SUFFIX ".rkn.o"
#define CANCEL_CHECK_NS 5000000U

typedef struct {
    const char **items; // Followed by NULL once there are any.
    size_t count, capacity;
    bool failed; // Memory ran out: a run of additions needs one check.
} words;

struct rkn_builder {
    rkn_builder_desc desc;
    rkn_build_result result;
    rkn_buffer output;
    bool was_cancelled;

    // The recipe.
    const char *project;
    const char *cache;
    const char *command; // The project's own, or NULL.
    words compiler;      // Empty if `no_compiler` says why.
    const char *no_compiler;
    words flags, link_flags;
    words roots; // Folders and files of sources.

    words linker; // What the compiler runs to link, with "" for the objects; empty until that is known.
    bool knows_linker;

    words sources;
    words inputs;
    rkn_map is_input;

    // For one run.
    rkn_claim *claim;
    rkn_map fingerprints;
    uint64_t began_file_ns, began_ns; // By the file system's clock, and by the steady one.
};

static inline uint64_t key_of(const char *interned) { return (uint64_t)(uintptr_t)interned; }

static inline uint64_t hash_with(uint64_t hash, uint64_t value) {
    return rkn_hash((uint64_t[]){hash, value}, 2 * sizeof value);
}

static inline uint64_t hash_text(uint64_t hash, const char *text) {
    return hash_with(hash, rkn_hash(text, strlen(text)));
}

// recipe.c
void words_add(words *list, const char *word);
void words_add_all(words *list, const char *const *more);
void words_free(words *list);
#define words_append(list, ...) words_add_all(list, (const char *const[]){__VA_ARGS__, NULL})
bool words_split(words *list, const char *line);
bool check_quotes(const char *line);
bool recipe_read(rkn_builder *builder);

// sources.c
const char *file_name(const char *path);
bool has_extension(const char *path, const char *extensions);
bool is_inside(const char *path, const char *folder);
const char *shown_path(const rkn_builder *builder, const char *path);
const char *absolute_path(const rkn_builder *builder, const char *path);
bool sources_find(rkn_builder *builder);
bool inputs_add(rkn_builder *builder, const char *path);
bool inputs_may_read(const rkn_builder *builder, const char *path);

// cache.c
bool is_cancelled(rkn_builder *builder);
bool cache_enter(rkn_builder *builder);
void cache_leave(rkn_builder *builder);
void cache_prune(const rkn_builder *builder);
const char *cache_path(const rkn_builder *builder, const char *name, uint64_t key, const char *suffix);
bool write_file(const char *path, const rkn_buffer *contents);

// stamp.c
uint64_t fingerprint(const char *path);
uint64_t first_fingerprint(rkn_builder *builder, const char *path);
bool stamp_is_current(rkn_builder *builder, const char *product, uint64_t salt, words *inputs);
bool stamp_write(rkn_builder *builder, const char *product, uint64_t salt, const words *inputs);
bool read_dependencies(rkn_builder *builder, const char *product, words *inputs);

// compile.c
const char *object_of(const rkn_builder *builder, const char *source);
void compile_command(const rkn_builder *builder, const char *source, words *command);
rkn_process *start_command(const rkn_builder *builder, words *command);
bool wait_for(rkn_builder *builder, rkn_process *process);
bool compile_sources(rkn_builder *builder);

// link.c
bool link_module(rkn_builder *builder);
void link_prepare(rkn_builder *builder);

// preamble.c
const char *preamble_for(rkn_builder *builder, const char *source, words *inputs);
void preambles_prepare(rkn_builder *builder);

// diagnose.c
bool diagnose(rkn_builder *builder, const rkn_process *process, const char *task);

// tidy.c
const char *take_line(const char *at, rkn_buffer *line);
void tidy_output(const char *output, rkn_buffer *out);

// database.c
void database_write(const rkn_builder *builder);

// external.c
bool external_run(rkn_builder *builder);
bool external_may_read(const rkn_builder *builder, const char *path);
