// Layers that are folders. Each folder's names are listed once, and again when it has changed.
#include "internal.h"

#include <stdio.h>

static known_folder *folder_of(uint64_t value) { return (known_folder *)(uintptr_t)value; } // NOLINT

static void free_folder(known_folder *folder) {
    catalog_free(&folder->names);
    rkn_free(folder);
}

static void forget(const char *native) {
    const uint64_t *value = rkn_map_find(&vfs->folders, text_key(native));
    if (!value) return;
    free_folder(folder_of(*value));
    rkn_map_remove(&vfs->folders, text_key(native));
}

// A folder's time is too coarse to show every change, so a known change drops every listing on its way.
void folder_forget(const char *native_file) {
    char path[MAX_NATIVE_PATH];
    (void)snprintf(path, sizeof path, "%s", native_file);
    forget(path);
    for (char *slash = NULL; (slash = strrchr(path, '/'));) {
        *slash = 0;
        forget(path);
    }
}

void folder_forget_all(void) {
    for (size_t i = 0; i < vfs->folders.capacity; i++)
        if (vfs->folders.entries[i].key) free_folder(folder_of(vfs->folders.entries[i].value));
    rkn_map_free(&vfs->folders);
}

typedef struct {
    catalog *names;
    bool failed;
} listing;

static bool add_name(const char *name, rkn_os_kind kind, void *user) {
    listing *list = user;
    list->failed = !catalog_add(list->names, name, kind, 0);
    return !list->failed;
}

static catalog *names_in(const layer *source, const char *native, const rkn_os_info *info) {
    const uint64_t *value = rkn_map_find(&vfs->folders, text_key(native));
    known_folder *folder = value ? folder_of(*value) : NULL;
    if (folder && folder->info.changed_ns == info->changed_ns && folder->info.identity == info->identity)
        return &folder->names;
    forget(native);

    // An added layer may be a whole disk, so only the folders that are used are watched.
    if (source->added) watch_folder(native, false);
    folder = rkn_alloc(sizeof *folder);
    if (!folder) return NULL;
    folder->info = *info;
    listing list = {&folder->names, false};
    if (!rkn_os_list(native, add_name, &list) || list.failed ||
        !rkn_map_put(&vfs->folders, text_key(native), (uintptr_t)folder)) {
        free_folder(folder);
        return NULL;
    }
    catalog_sort(&folder->names);
    if (!source->added) catalog_report_twins(&folder->names, native);
    return &folder->names;
}

static bool link_stays_inside(const layer *source, const char *link) {
    rkn_buffer root = {0}, target = {0};
    bool inside = rkn_os_real_path(source->native, &root) && rkn_os_real_path(link, &target);
    if (inside && root.size > 1 &&
        !(starts_with(target.data, root.data) && (target.size == root.size || target.data[root.size] == '/')))
        inside = rkn_fail("the link %s leads out of %s:/; add its target under [mounts] instead", link,
                          source->mount);
    rkn_buffer_free(&root);
    rkn_buffer_free(&target);
    return inside;
}

// Moves `found` from a folder to one of its names.
static bool descend(const layer *source, const char *name, location *found) {
    bool in_folder = found->info.kind == RKN_OS_FOLDER;
    const catalog *names = in_folder ? names_in(source, found->native, &found->info) : NULL;
    const catalog_item *item = names ? catalog_find(names, name) : NULL;

    size_t length = strlen(found->native), room = sizeof found->native - length;
    const char *slash = found->native[length - 1] == '/' ? "" : "/";
    if ((size_t)snprintf(found->native + length, room, "%s%s", slash, item ? item->name : name) >= room)
        return rkn_fail("%s: the path is too long", source->native);

    found->info.kind = in_folder ? rkn_os_stat(found->native, &found->info) : RKN_OS_MISSING;
    // Without a listing, only the exact spelling can be found, and nothing can be called missing.
    if (found->info.kind == RKN_OS_MISSING && in_folder && !names) found->info.kind = RKN_OS_UNKNOWN;
    if (found->info.kind == RKN_OS_MISSING || found->info.kind == RKN_OS_UNKNOWN)
        return found->info.kind == RKN_OS_MISSING;
    return !found->info.is_link || link_stays_inside(source, found->native);
}

bool folder_locate(const layer *source, const char *inside, location *found) {
    found->zip = NULL;
    (void)snprintf(found->native, sizeof found->native, "%s", source->native);
    found->info.kind = rkn_os_stat(found->native, &found->info);
    if (found->info.kind == RKN_OS_UNKNOWN) return false;
    while (*inside) {
        rkn_path name;
        size_t size = strcspn(inside, "/");
        (void)snprintf(name.text, sizeof name.text, "%.*s", (int)size, inside);
        if (!descend(source, name.text, found)) return false;
        inside += size + (inside[size] != 0);
    }
    return true;
}

bool folder_list(const layer *source, const char *native, catalog *names) {
    rkn_os_info info = {0};
    rkn_os_stat(native, &info);
    catalog *own = names_in(source, native, &info);
    if (!own) return false;
    rkn_array_each (item, &own->items) {
        bool listed = item->kind == RKN_OS_FILE || item->kind == RKN_OS_FOLDER;
        if (listed && !catalog_add(names, item->name, item->kind, 0)) return false;
    }
    return true;
}
