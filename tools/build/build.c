// rekindle build PATH -o FILE [--release]
#include "../common/tree.h"

#include <rekindle/build.h>
#include <rekindle/command.h>
#include <rekindle/log.h>
#include <rekindle/os.h>

#include <string.h>

// A slip such as `-o game.c` must not cost a source.
static bool may_replace(const char *path) {
    rkn_os_info info;
    rkn_os_kind kind = rkn_os_stat(path, &info);
    if (kind == RKN_OS_MISSING) return true;
    if (kind != RKN_OS_FILE) return rkn_fail("-o %s: that is not a file; name one such as game.so", path);
    const char *dot = strrchr(path, '.');
    if (info.size == 0 || (dot && strcmp(dot, ".so") == 0)) return true;

    char magic[4] = {0};
    rkn_os_file *file = rkn_os_open(path, RKN_OS_READ);
    if (!file) return false;
    rkn_os_read(file, 0, magic, sizeof magic);
    rkn_os_close(file);
    return memcmp(magic, "\177ELF", sizeof magic) == 0 ||
           rkn_fail("-o %s: that file is not a module, so it is left alone; name another, or remove it",
                    path);
}

// By a rename, because a running game may be watching the file.
static bool deliver(const char *module, const char *path) {
    const char *folder = path_folder(path);
    const char *partial =
        rkn_intern_printf("%s/.%s.%llx", folder, path_name(path), (unsigned long long)rkn_os_now_ns());
    if (rkn_os_make_folders(folder) && rkn_os_copy(module, partial) && rkn_os_rename(partial, path))
        return true;
    const char *cause = rkn_intern(rkn_error());
    rkn_os_remove(partial);
    return rkn_fail("cannot write %s: %s", path, cause);
}

static bool run(void) {
    const char *output = rkn_loop_launch()->output;
    if (!may_replace(output)) return false;
    bool is_release = rkn_command_has_switch("--release");
    rkn_builder *builder = rkn_builder_open(.target = rkn_loop_launch()->target,
                                            .profile = is_release ? RKN_BUILD_RELEASE : RKN_BUILD_DEBUG);
    bool built = builder && rkn_builder_run(builder) && deliver(rkn_builder_result(builder)->module, output);
    const char *cause = rkn_intern(rkn_error());
    rkn_builder_close(builder);
    if (built) rkn_log_info("built %s", output);
    return built || rkn_fail("%s", cause);
}

RKN_COMMAND("build", .target = "PATH", .output = "FILE", .summary = "Build the game module", .run = run,
            RKN_SWITCHES({"--release", "Optimise it, as pack does"}));
