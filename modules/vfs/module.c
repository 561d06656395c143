// The file system as a module.
#include "internal.h"

RKN_STATE(vfs_state, vfs);

static bool start(void) {
    vfs->lock = rkn_lock_create();
    return vfs->lock && layers_configure();
}

static void reconfigure(void) {
    if (!layers_configure()) rkn_log_error("the mounts stay as they were: %s", rkn_error());
}

static void release(void) {
    recorded_drop_reader();
    layers_free();
    folder_forget_all();
    rkn_map_free(&vfs->reported);
    rkn_array_free(&vfs->changed);
    rkn_buffer_free(&vfs->changed_text);
    rkn_os_watcher_destroy(vfs->watcher);
    rkn_lock_destroy(vfs->lock);
}

static const rkn_mounts_api mounts = {
    .normalize = path_normalize,
    .fold = path_fold,
    .info = mounts_info,
    .read_all = mounts_read_all,
    .list = mounts_list,
    .write = mounts_write,
    .remove = mounts_remove,
    .open = reader_open,
    .size = reader_size,
    .read = reader_read,
    .close = reader_close,
    .add = layers_add,
    .changed_at = watch_changed_at,
};

RKN_MODULE(
    "vfs", .state = &rkn_state, .start = start, .release = release,
    RKN_PROVIDES(RKN_TABLE(RKN_VFS_INTERFACE, recorded_files), RKN_TABLE(RKN_MOUNTS_INTERFACE, mounts)),
    RKN_HOOKS({RKN_PHASE_FRAME_BEGIN, -600, watch_poll}, {RKN_PHASE_CONFIG_CHANGED, -600, reconfigure}),
    RKN_SETTINGS({"mounts.asset", "assets", "The folders and zip files behind asset:/; later ones win."},
                 {"mounts.shader", "asset:/shaders", "What is behind shader:/."},
                 {"mounts.*", NULL, "Another mount: folders, zip files, or folders of other mounts."}));
