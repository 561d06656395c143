// Compiles a project folder, or a single .c file, into a module. Builds go to the user's cache folder, and
// only what changed is compiled. The settings are those of [build].
//
//     rkn_builder *builder = rkn_builder_open(.target = path);
//     if (builder && rkn_builder_run(builder)) use(rkn_builder_result(builder)->module);
//     rkn_builder_close(builder);
//
// Open a builder on the main thread. After that, any one thread at a time may use it.
#pragma once

#include <rekindle/base.h>

typedef struct rkn_builder rkn_builder;

typedef enum { RKN_BUILD_DEBUG, RKN_BUILD_RELEASE } rkn_build_profile;

typedef struct {
    const char *target;            // An absolute path.
    bool (*cancelled)(void *user); // Asked often while it works; true ends the work.
    void *user;
    uint32_t profile; // rkn_build_profile
    uint32_t reserved;
} rkn_builder_desc;

// Texts are never NULL.
typedef struct {
    const char *output;  // All that the compiler printed.
    const char *message; // The first error, without its place.
    const char *file;    // Absolute; "" if the error names no place.
    uint32_t line, column;
} rkn_build_error;

// It belongs to the builder, and changes with each run.
typedef struct {
    const char *module; // The file that a run makes.
    uint64_t recipe;    // Differs between builders whose settings differ.
    uint32_t compiled;  // How many sources the last run compiled.
    uint32_t external;  // Non-zero if the project's own command builds it.
    rkn_build_error error;
} rkn_build_result;

typedef struct {
    rkn_builder *(*open)(const rkn_builder_desc *desc, size_t size);
    void (*close)(rkn_builder *builder);
    bool (*run)(rkn_builder *builder);
    const rkn_build_result *(*result)(const rkn_builder *builder);
    void (*prepare)(rkn_builder *builder);
    const char *(*input_at)(const rkn_builder *builder, size_t index);
    bool (*may_read)(const rkn_builder *builder, const char *path);
} rkn_build_api;

#define RKN_BUILD_INTERFACE "rkn.build/1", "build", 0, RKN_REQUIRED
RKN_INTERFACE(rkn_build, RKN_BUILD_INTERFACE)

#define rkn_builder_open(...) RKN_CALL(rkn_builder_open_with, rkn_builder_desc, .target = NULL, __VA_ARGS__)
RKN_INLINE rkn_builder *rkn_builder_open_with(const rkn_builder_desc *desc) {
    return rkn_build_table()->open(desc, sizeof *desc);
}

// NULL is ignored.
RKN_INLINE void rkn_builder_close(rkn_builder *builder) { rkn_build_table()->close(builder); }

// Brings the module up to date. Unless it is cancelled, what the compiler prints is passed to the log.
// A run that was cancelled fails with an empty message in its result.
RKN_INLINE bool rkn_builder_run(rkn_builder *builder) { return rkn_build_table()->run(builder); }

RKN_INLINE const rkn_build_result *rkn_builder_result(const rkn_builder *builder) {
    return rkn_build_table()->result(builder);
}

// Work for idle time that makes later runs faster, such as precompiling headers.
RKN_INLINE void rkn_builder_prepare(rkn_builder *builder) { rkn_build_table()->prepare(builder); }

// The folders of sources and the files that its runs have read so far, absolute; NULL past the last.
RKN_INLINE const char *rkn_builder_input_at(const rkn_builder *builder, size_t index) {
    return rkn_build_table()->input_at(builder, index);
}

// Whether a change at this absolute path could change the outcome of a run.
RKN_INLINE bool rkn_builder_may_read(const rkn_builder *builder, const char *path) {
    return rkn_build_table()->may_read(builder, path);
}
