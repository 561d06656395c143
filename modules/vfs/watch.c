// What changed on disk since the last frame, as folded paths.
#include "internal.h"

#include <stdio.h>

enum { CHECK_FRAMES = 8 }; // Zips, and folders that are yet to be made, are looked at this often.

void watch_folder(const char *native, bool with_subfolders) {
    if (rkn_loop_launch()->packed) return;
    if (!vfs->watcher) vfs->watcher = rkn_os_watcher_create();
    if ((!vfs->watcher || !rkn_os_watch(vfs->watcher, native, with_subfolders)) && first_report(rkn_error()))
        rkn_log_warn("changed files will not reload: %s", rkn_error());
}

static void add_change(const layer *source, const char *inside) {
    rkn_path path, folded, prefix;
    if (!fold_text(inside, &folded) || !fold_text(source->prefix, &prefix)) return;
    const char *rest = "";
    if (starts_with(folded.text, prefix.text))
        rest = folded.text + strlen(prefix.text);
    else if (!starts_with(prefix.text, folded.text))
        return;
    if (snprintf(path.text, RKN_MAX_PATH, "%s:/%s", source->mount, rest) >= RKN_MAX_PATH) return;
    size_t at = vfs->changed_text.size;
    if (!rkn_buffer_append(&vfs->changed_text, path.text, strlen(path.text) + 1) ||
        !rkn_array_push(&vfs->changed, at))
        vfs->all_changed = true;
}

static void on_change(const char *native, void *user) {
    (void)user;
    folder_forget(native);
    rkn_array_each (source, &vfs->layers) {
        if (source->zip || !starts_with(native, source->native)) continue;
        const char *rest = native + strlen(source->native);
        if (*rest == '/' || !*rest || rest[-1] == '/') add_change(source, rest + strspn(rest, "/"));
    }
}

static bool was_replaced(const layer *source) {
    rkn_os_info now = {0};
    now.kind = rkn_os_stat(source->native, &now);
    if (now.kind != source->seen.kind || now.identity != source->seen.identity) return true;
    return now.kind == RKN_OS_FILE &&
           (now.changed_ns != source->seen.changed_ns || now.size != source->seen.size);
}

static void check_layers(void) {
    rkn_array_each (source, &vfs->layers) {
        if (source->writable || !was_replaced(source)) continue;
        if (layer_refresh(source))
            add_change(source, "");
        else if (first_report(rkn_error()))
            rkn_log_warn("%s", rkn_error());
    }
}

void watch_poll(void) {
    if (rkn_loop_launch()->packed && !vfs->all_changed && !vfs->changed.count) return;
    vfs->changed.count = 0;
    rkn_buffer_truncate(&vfs->changed_text, 0);
    rkn_lock_enter(vfs->lock);
    if (vfs->all_changed) {
        vfs->all_changed = false;
        rkn_array_each (source, &vfs->layers) add_change(source, "");
    }
    if (vfs->watcher) rkn_os_watcher_poll(vfs->watcher, 0, on_change, NULL);
    if (!rkn_loop_launch()->packed && rkn_loop_frame() % CHECK_FRAMES == 0) check_layers();
    rkn_lock_leave(vfs->lock);
    if (vfs->changed.count) recorded_drop_reader();
}

const char *watch_changed_at(size_t index) {
    return index < vfs->changed.count ? vfs->changed_text.data + vfs->changed.items[index] : NULL;
}
