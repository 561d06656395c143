// A project that builds itself, with Make, CMake, Meson or a script.
#include "builder.h"

#include <rekindle/loop.h>

bool external_run(rkn_builder *builder) {
    const char *module = builder->result.module;
    const char *environment[] = {rkn_intern_printf("REKINDLE_INCLUDE=%s", rkn_loop_launch()->include),
                                 builder->desc.profile == RKN_BUILD_RELEASE ? "REKINDLE_PROFILE=release"
                                                                            : "REKINDLE_PROFILE=debug",
                                 NULL};
    uint64_t before = fingerprint(module);
    rkn_process *shell =
        rkn_process_start(.command = builder->command, .folder = builder->project, .environment = environment,
                          .own_group = builder->desc.cancelled != NULL);
    bool built = wait_for(builder, shell) && diagnose(builder, shell, builder->command);
    rkn_process_close(shell);
    if (!built) return false;
    builder->result.compiled = fingerprint(module) != before;
    return rkn_os_stat(module, NULL) == RKN_OS_FILE ||
           rkn_fail("\"%s\" did not make %s: set build.output to the file that it makes", builder->command,
                    module);
}

static bool looks_like_source(const char *name) {
    return has_extension(name, ".c.h.cc.cpp.cxx.hh.hpp.inc.inl.def.in.mk.cmake") ||
           strcmp(name, "meson.build") == 0 || strcmp(name, "CMakeLists.txt") == 0 ||
           rkn_equal_nocase(name, "Makefile") || strcmp(name, "GNUmakefile") == 0;
}

// What the command reads is not known, so this goes by names. The output's folder is the command's own,
// unless the sources are there too.
bool external_may_read(const rkn_builder *builder, const char *path) {
    const char *module = builder->result.module;
    const char *output_folder = rkn_intern_bytes(module, (size_t)(file_name(module) - module) - 1);
    bool is_below_root = false;
    rkn_array_each (input, &builder->inputs) {
        if (strcmp(*input, path) == 0) return true;
        bool is_output = is_inside(output_folder, *input) && is_inside(path, output_folder) &&
                         strcmp(file_name(output_folder), "src") != 0;
        is_below_root |= is_inside(path, *input) && !is_output;
    }
    return is_below_root && looks_like_source(file_name(path));
}
