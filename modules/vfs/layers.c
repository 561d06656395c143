// Turns [mounts] into layers. A mount that names another mount's folder gets that mount's layers, each with a
// prefix, so that a lookup never recurses.
#include "internal.h"

enum { MAX_ALIAS_DEPTH = 8 };

static zip_archive *already_open(const layer *source) {
    rkn_array_each (other, &vfs->layers)
        if (other != source && other->zip && other->native == source->native &&
            memcmp(&other->seen, &source->seen, sizeof source->seen) == 0)
            return archive_share(other->zip);
    return NULL;
}

// Under the lock. Follows what is at the layer's path now. A zip that cannot be read leaves the old one.
bool layer_refresh(layer *source) {
    source->seen = (rkn_os_info){0};
    source->seen.kind = rkn_os_stat(source->native, &source->seen);
    zip_archive *zip = NULL;
    if (source->seen.kind == RKN_OS_FILE) {
        zip = already_open(source);
        if (!zip) zip = archive_open(source->native);
        if (!zip) return false;
    }
    archive_release(source->zip);
    source->zip = zip;
    if (source->seen.kind == RKN_OS_FOLDER && !source->added && !source->writable)
        watch_folder(source->native, true);
    return true;
}

static const char *user_folder(const char *mount) {
    if (strcmp(mount, "save") == 0) return rkn_loop_launch()->user_data;
    return strcmp(mount, "config") == 0 ? rkn_loop_launch()->user_config : NULL;
}

static const char *without_last_slash(const char *path) {
    size_t length = strlen(path);
    return rkn_intern_bytes(path, length - (length > 1 && path[length - 1] == '/'));
}

// `key` is NULL for what may well be absent.
static bool push_layer(layer source, const char *key) {
    const char *whole = without_last_slash(rkn_intern_printf("%s/%s", source.native, source.prefix));
    const char *packed = rkn_intern_printf("%s.zip", source.native);
    if (*source.prefix && rkn_os_stat(whole, NULL) == RKN_OS_FILE) {
        source.native = whole;
        source.prefix = "";
    } else if (rkn_loop_launch()->packed && rkn_os_stat(source.native, NULL) == RKN_OS_MISSING &&
               rkn_os_stat(packed, NULL) == RKN_OS_FILE) {
        source.native = packed;
    }
    if (!layer_refresh(&source)) {
        if (first_report(rkn_error())) rkn_log_error("%s:/ lacks a layer: %s", source.mount, rkn_error());
    } else if (key && source.seen.kind == RKN_OS_MISSING) {
        rkn_log_warn("%s: %s names %s, which does not exist", rkn_config_place(key), key, source.native);
    }
    if (rkn_array_push(&vfs->layers, source)) return true;
    archive_release(source.zip);
    return false;
}

static bool push_layers_of(const char *target, layer source, unsigned depth);

static bool push_alias(const char *key, const char *path, layer source, unsigned depth) {
    rkn_path normal;
    if (!path_normalize(path, NULL, &normal) || depth == MAX_ALIAS_DEPTH) {
        rkn_log_error("%s: %s: %s", rkn_config_place(key), key,
                      depth == MAX_ALIAS_DEPTH ? "mounts name each other in a circle" : rkn_error());
        return true;
    }
    if (*path_inside(&normal))
        source.prefix = rkn_intern_printf("%s/%s", path_inside(&normal), source.prefix);
    return push_layers_of(rkn_intern_bytes(normal.text, path_mount_length(normal.text)), source, depth + 1);
}

// A path from --set starts in the working directory, unless only the project has it.
static const char *native_path(const char *key, const char *value, bool is_default) {
    const char *in_project = rkn_intern_printf("%s/%s", rkn_loop_launch()->project, value);
    if (is_default) return in_project;
    const char *given = rkn_config_path(key, value);
    bool from_option = strcmp(rkn_config_place(key), "--set") == 0 && *value != '/';
    bool only_in_project = from_option && rkn_os_stat(given, NULL) == RKN_OS_MISSING &&
                           rkn_os_stat(in_project, NULL) != RKN_OS_MISSING;
    return only_in_project ? in_project : given;
}

// Adds the layers that the config gives `target` to `source.mount`.
static bool push_layers_of(const char *target, layer source, unsigned depth) {
    const char *key = rkn_intern_printf("mounts.%s", target), *list = rkn_config_text(key);
    if (!*list && user_folder(target)) {
        source.native = without_last_slash(user_folder(target));
        return push_layer(source, NULL);
    }
    bool is_default = strcmp(rkn_config_place(key), "default") == 0;
    for (rkn_bytes item; rkn_next_item(&list, &item);) {
        const char *value = rkn_intern_bytes(item.data, item.size);
        if (!*value) continue;
        // One letter and a colon is a drive.
        if (path_mount_length(value) > 1) {
            if (!push_alias(key, value, source, depth)) return false;
            continue;
        }
        source.native = without_last_slash(native_path(key, value, is_default));
        if (!push_layer(source, is_default || depth || source.writable ? NULL : key)) return false;
    }
    return true;
}

static bool push_mount(const char *name) {
    return push_layers_of(name,
                          (layer){.mount = rkn_intern(name), .prefix = "", .writable = user_folder(name)}, 0);
}

static bool push_configured(void) {
    const char *key = NULL;
    for (size_t i = 0; (key = rkn_config_key_at("mounts", i)); i++) {
        const char *name = key + strlen("mounts.");
        if (!user_folder(name) && !push_mount(name)) return false;
    }
    return push_mount("save") && push_mount("config");
}

static uint64_t hash_settings(void) {
    uint64_t hash = 1;
    const char *key = NULL;
    for (size_t i = 0; (key = rkn_config_key_at("mounts", i)); i++)
        hash = (hash * 31 + text_key(key)) * 31 + text_key(rkn_config_text(key));
    return hash;
}

static void remove_layers(size_t first, size_t end) {
    for (size_t i = end; i-- > first;) {
        archive_release(vfs->layers.items[i].zip);
        rkn_array_remove(&vfs->layers, i);
    }
}

// The new layers are built behind the old, which go only once all is well.
bool layers_configure(void) {
    uint64_t hash = hash_settings();
    if (hash == vfs->settings_hash) return true;
    rkn_lock_enter(vfs->lock);
    size_t old_count = vfs->layers.count;
    bool good = push_configured();
    for (size_t i = 0; good && i < old_count; i++)
        if (vfs->layers.items[i].added) {
            layer kept = vfs->layers.items[i];
            kept.zip = NULL;
            good = push_layer(kept, NULL);
        }
    remove_layers(good ? 0 : old_count, good ? old_count : vfs->layers.count);
    rkn_lock_leave(vfs->lock);
    if (!good) return false;
    vfs->settings_hash = hash;
    vfs->all_changed = old_count > 0;
    recorded_drop_reader();
    return true;
}

bool layers_add(const char *mount, const char *native) {
    rkn_path name;
    if (!fold_text(mount, &name)) return false;
    if (!*mount || path_mount_length(rkn_intern_printf("%s:", mount)) != strlen(mount))
        return rkn_fail("\"%s\" cannot name a mount: use letters, digits, '-' and '_'", mount);
    if (rkn_os_stat(native, NULL) == RKN_OS_MISSING)
        return rkn_fail("%s: no such folder or zip file", native);

    layer source = {
        .mount = rkn_intern(name.text), .native = without_last_slash(native), .prefix = "", .added = true};
    rkn_lock_enter(vfs->lock);
    bool good = layer_refresh(&source) && rkn_array_push(&vfs->layers, source);
    rkn_lock_leave(vfs->lock);
    if (!good) archive_release(source.zip);
    recorded_drop_reader();
    return good;
}

void layers_free(void) {
    remove_layers(0, vfs->layers.count);
    rkn_array_free(&vfs->layers);
}
