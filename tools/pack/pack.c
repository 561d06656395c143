// rekindle pack PATH -o DIR [--archive]
#include "pack.h"

#include <rekindle/build.h>

bool write_file(const char *path, const void *data, size_t size) {
    rkn_os_file *file = rkn_os_make_folders(path_folder(path)) ? rkn_os_open(path, RKN_OS_WRITE) : NULL;
    if (!file) return false;
    bool written = rkn_os_write(file, data, size);
    return rkn_os_close(file) && written;
}

bool copy_file(const char *from, const char *to) {
    return rkn_os_make_folders(path_folder(to)) && rkn_os_copy(from, to);
}

static bool copy_into(const char *path, const char *name, void *folder) {
    return copy_file(path, path_join(folder, name));
}

// There need be nothing at `from`.
bool copy_tree(const char *from, const char *to) {
    return rkn_os_stat(from, NULL) != RKN_OS_FOLDER || tree_each_file(from, copy_into, (void *)to);
}

// Runs a program, untranslated, and appends what it prints. Returns its status, or -1.
int capture(const char *const *arguments, rkn_buffer *output) {
    const char *environment[] = {"LC_ALL=C", NULL};
    rkn_process *process = rkn_process_start(.arguments = arguments, .environment = environment);
    if (!process) return -1;
    rkn_process_wait(&process, 1, RKN_FOREVER);
    const char *printed = rkn_process_output(process);
    int status = rkn_process_status(process);
    if (status != 0) (void)rkn_fail("%s ended with status %d: %s", arguments[0], status, printed);
    if (output && !rkn_buffer_append(output, printed, strlen(printed))) status = -1;
    rkn_process_close(process);
    return status;
}

bool has_name(const names *list, const char *name) {
    rkn_array_each (each, list)
        if (*each == name) return true;
    return false;
}

// The path of the game's module, or NULL.
static const char *build_game(void) {
    const char *target = rkn_loop_launch()->target, *dot = strrchr(target, '.');
    if (dot && strcmp(dot, ".so") == 0 && rkn_os_stat(target, NULL) == RKN_OS_FILE) return target;
    rkn_builder *builder = rkn_builder_open(.target = target, .profile = RKN_BUILD_RELEASE);
    const char *module =
        builder && rkn_builder_run(builder) ? rkn_intern(rkn_builder_result(builder)->module) : NULL;
    rkn_builder_close(builder);
    return module;
}

static bool check_name(void) {
    const char *name = rkn_loop_launch()->game_id;
    const char *taken[] = {"lib", "licenses", "modules"};
    for (size_t i = 0; i < RKN_COUNT(taken); i++)
        if (strcmp(name, taken[i]) == 0)
            return rkn_fail("the program cannot be named \"%s\", as a folder beside it is: change game.name",
                            name);
    return true;
}

static bool write_archive(const pack *made) {
    const char *name = rkn_loop_launch()->game_id;
    return !made->archive || zip_write(made->archive, made->game, rkn_intern_printf("%s/", name), name);
}

static bool make(pack *made) {
    if (!check_name() || !output_begin(made)) return false;
    const char *game_module = build_game();
    return game_module && binaries_write(made, game_module) && assets_write(made) && config_write(made) &&
           licenses_write(made) && write_archive(made) && output_commit(made);
}

static bool run(void) {
    const rkn_launch *launch = rkn_loop_launch();
    if (rkn_os_stat(launch->target, NULL) == RKN_OS_MISSING) return false;
    pack made = {.output = launch->output};
    bool done = make(&made);
    const char *cause = rkn_intern(rkn_error());
    if (done)
        rkn_log_info(
            "packed %s/%s, with %zu modules and %zu libraries%s. Keep %s.symbols to read crash reports",
            made.output, launch->game_id, made.modules.count, made.libraries.count,
            made.archive ? rkn_intern_printf(", and %s.zip", made.output) : "", made.output);
    output_end(&made);
    rkn_array_free(&made.modules);
    rkn_array_free(&made.libraries);
    rkn_buffer_free(&made.mounts);
    return done || rkn_fail("cannot pack: %s", cause);
}

RKN_COMMAND("pack", .target = "PATH", .output = "DIR", .summary = "Make the folder that players get",
            .run = run, RKN_SWITCHES({"--archive", "Also make an archive of the folder"}));
