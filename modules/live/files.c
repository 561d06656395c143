// The single files that are watched: the config, and that of every running module.
#include "state.h"

static const char *real_path(const char *path) {
    rkn_buffer real = {0};
    const char *found = rkn_os_real_path(path, &real) ? rkn_intern(real.data) : NULL;
    rkn_buffer_free(&real);
    return found;
}

// NULL if it is missing.
const char *real_folder_of(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? real_path(rkn_intern_bytes(path, (size_t)(slash - path) + 1)) : NULL;
}

void watch_folder(const char *folder, bool with_subfolders) {
    if (folder && !rkn_os_watch(live->watcher, folder, with_subfolders))
        rkn_log_warn("%s; saves there may go unnoticed", rkn_error());
}

// Folders are watched, not files, because an editor or linker puts a new file in the old one's place.
static void watch(watched_file *file) {
    const char *folder = real_folder_of(file->path), *target = real_path(file->path);
    file->reported[0] = folder ? rkn_intern_printf("%s%s", folder, strrchr(file->path, '/')) : file->path;
    file->reported[1] = target ? target : file->path;
    watch_folder(folder, false);
    if (target && target != file->reported[0]) watch_folder(real_folder_of(target), false);
}

static void want(const char *path, bool is_config) {
    if (!path || path[0] != '/') return;
    path = rkn_intern(path);
    rkn_array_each (known, &live->files) {
        if (known->path != path) continue;
        known->is_wanted = true;
        return;
    }
    watched_file file = {.path = path, .is_config = is_config, .is_wanted = true};
    watch(&file);
    rkn_os_stat(path, &file.handled);
    file.glimpsed = file.handled;
    if (!rkn_array_push(&live->files, file)) rkn_log_warn("cannot watch %s: %s", path, rkn_error());
}

// A game that is built here reaches the loader through the builder instead.
bool files_is_watched(const rkn_loaded *code) {
    return code != rkn_loader_running_at(0) && code->path && !(code->game && live->builder);
}

// Main thread, like the above.
void files_choose(void) {
    rkn_array_each (file, &live->files) file->is_wanted = false;
    want(rkn_config_file(), true);
    const rkn_loaded *code = NULL;
    for (size_t i = 0; (code = rkn_loader_running_at(i)); i++)
        if (files_is_watched(code)) want(code->path, false);

    // The user may run the project's own build by hand.
    if (live->builder && rkn_builder_result(live->builder)->external)
        want(rkn_builder_result(live->builder)->module, false);
}

void files_note(const char *path) {
    rkn_array_each (file, &live->files)
        if (!file->saved_ns &&
            (strcmp(path, file->reported[0]) == 0 || strcmp(path, file->reported[1]) == 0) &&
            rkn_os_stat(path, NULL) == RKN_OS_FILE)
            file->saved_ns = rkn_os_now_ns();
}

// Finds the changes that no watcher tells of: after the folder itself was removed, on a network drive, or to
// a link. A file counts once it has looked the same in two sweeps.
void files_sweep(void) {
    rkn_array_each (file, &live->files) {
        rkn_os_info now = {0};
        rkn_os_stat(file->path, &now);
        if (!is_same_file(&now, &file->handled) && is_same_file(&now, &file->glimpsed)) {
            watch(file);
            file->saved_ns = rkn_os_now_ns();
        }
        file->glimpsed = now;
    }
}

static void handle(watched_file *file) {
    rkn_os_info now = {0};
    rkn_os_stat(file->path, &now);
    // Two writes can fall within one tick of the file system's clock, so the config is always read again.
    bool is_new = !is_same_file(&now, &file->handled);
    file->handled = now;
    if (!file->is_wanted) return;
    if (file->is_config) {
        rkn_config_reload();
        rkn_loop_wake();
    } else if (is_new && now.kind == RKN_OS_FILE && !is_same_file(&now, &live->offered)) {
        if (live->builder && file->path == rkn_builder_result(live->builder)->module) {
            live->offered = now;
            worker_post(NULL);
        }
        rkn_loader_offer(file->path, file->saved_ns);
    }
}

void files_handle(void) {
    rkn_array_each (file, &live->files) {
        if (file->saved_ns) handle(file);
        file->saved_ns = 0;
    }
}
