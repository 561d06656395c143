// Finding, listing and writing through the layers of a mount, the strongest first.
#include "internal.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    MAX_REPORTS = 4096,
    SEARCH_DEPTH = 3, // How far and how long a missing file is looked for in other folders.
    SEARCH_NAMES = 2000,
};

bool first_report(const char *message) {
    if (rkn_map_find(&vfs->reported, text_key(message))) return false;
    if (vfs->reported.count == MAX_REPORTS) rkn_map_free(&vfs->reported);
    (void)rkn_map_put(&vfs->reported, text_key(message), 1);
    return true;
}

static bool belongs_to(const layer *source, const rkn_path *path) {
    size_t length = strlen(source->mount);
    return strncmp(path->text, source->mount, length) == 0 && path->text[length] == ':';
}

static bool inside_layer(const layer *source, const rkn_path *path, rkn_path *inside) {
    size_t length = (size_t)snprintf(inside->text, RKN_MAX_PATH, "%s%s", source->prefix, path_inside(path));
    if (length >= RKN_MAX_PATH) return rkn_fail("%s: the path is too long", path->text);
    if (length && inside->text[length - 1] == '/') inside->text[length - 1] = 0;
    return true;
}

static bool locate_in(const layer *source, const rkn_path *path, location *found) {
    rkn_path inside;
    if (!inside_layer(source, path, &inside)) return false;
    if (!source->zip)
        return folder_locate(source, inside.text, found) || rkn_fail("%s: %s", path->text, rkn_error());
    archive_locate(source->zip, inside.text, found);
    return true;
}

static bool check_mount(const rkn_path *path) {
    rkn_array_each (source, &vfs->layers)
        if (belongs_to(source, path)) return true;
    rkn_path name = *path;
    name.text[path_mount_length(name.text)] = 0;
    rkn_nearest nearest = {.word = name.text};
    rkn_array_each (source, &vfs->layers) rkn_nearest_consider(&nearest, source->mount);
    if (nearest.best) return rkn_fail("%s: no such mount; did you mean %s:/?", path->text, nearest.best);
    return rkn_fail("%s: no such mount; add \"%s = FOLDER\" under [mounts]", path->text, name.text);
}

bool locate(const rkn_path *path, location *found) {
    found->info = (rkn_os_info){0};
    rkn_lock_enter(vfs->lock);
    bool good = check_mount(path);
    for (size_t i = vfs->layers.count; good && found->info.kind == RKN_OS_MISSING && i-- > 0;)
        if (belongs_to(&vfs->layers.items[i], path)) good = locate_in(&vfs->layers.items[i], path, found);
    found->zip = good && found->info.kind != RKN_OS_MISSING && found->zip ? archive_share(found->zip) : NULL;
    rkn_lock_leave(vfs->lock);
    return good;
}

rkn_os_kind mounts_info(const char *path, rkn_os_info *info, size_t size) {
    rkn_path normal;
    location found;
    found.info.kind = RKN_OS_MISSING;
    if (path_normalize(path, NULL, &normal) && locate(&normal, &found))
        archive_release(found.zip);
    else if (found.info.kind != RKN_OS_UNKNOWN)
        found.info = (rkn_os_info){0};
    if (info) RKN_WRITE_OUT(info, size, found.info);
    return found.info.kind;
}

// Listing

static bool collect_names(const rkn_path *path, catalog *names) {
    bool exists = !*path_inside(path);
    for (size_t i = vfs->layers.count; i-- > 0;) {
        const layer *source = &vfs->layers.items[i];
        location found;
        rkn_path inside;
        if (!belongs_to(source, path)) continue;
        if (!inside_layer(source, path, &inside) || !locate_in(source, path, &found)) return false;
        if (found.info.kind != RKN_OS_FOLDER) continue;
        exists = true;
        if (source->zip ? !archive_list(source->zip, inside.text, names)
                        : !folder_list(source, found.native, names))
            return false;
    }
    return exists || rkn_fail("%s: no such folder", path->text);
}

static int compare_names(const void *a, const void *b) {
    return strcmp(((const catalog_item *)a)->name, ((const catalog_item *)b)->name);
}

static void keep_strongest_by_name(catalog *names) {
    catalog_sort(names);
    size_t kept = 0;
    rkn_array_each (item, &names->items)
        if (kept == 0 || strcmp(item->folded, names->items.items[kept - 1].folded) != 0)
            names->items.items[kept++] = *item;
    names->items.count = kept;
    if (kept) qsort(names->items.items, kept, sizeof(catalog_item), compare_names);
}

bool mounts_list(const char *folder, rkn_os_entry_fn *each, void *user) {
    rkn_path path;
    if (!path_normalize(folder, NULL, &path)) return false;
    catalog names = {0};
    rkn_lock_enter(vfs->lock);
    bool good = check_mount(&path) && collect_names(&path, &names);
    rkn_lock_leave(vfs->lock);
    if (good) {
        keep_strongest_by_name(&names);
        rkn_array_each (item, &names.items)
            if (!each(item->name, item->kind, user)) break;
    }
    catalog_free(&names);
    return good;
}

// The nearest name

typedef struct {
    rkn_nearest nearest;
    size_t stem; // The length of the missing name without its extension.
    rkn_path folder, best;
    unsigned depth_left, names_left;
} search;

static void search_folder(search *hunt);

static bool consider_name(const char *name, rkn_os_kind kind, void *user) {
    search *hunt = user;
    size_t length = strlen(hunt->folder.text), room = RKN_MAX_PATH - length;
    const char *slash = *path_inside(&hunt->folder) ? "/" : "";
    if ((size_t)snprintf(hunt->folder.text + length, room, "%s%s", slash, name) < room) {
        if (kind == RKN_OS_FILE) {
            const char *before = hunt->nearest.best;
            rkn_nearest_consider(&hunt->nearest, name);
            bool same_stem = strncmp(name, hunt->nearest.word, hunt->stem) == 0 && name[hunt->stem] == '.';
            if (hunt->nearest.best != before || (same_stem && !*hunt->best.text)) hunt->best = hunt->folder;
            if (hunt->nearest.best) hunt->nearest.best = hunt->best.text; // `name` does not last.
        } else if (hunt->depth_left && *name != '.') {
            hunt->depth_left--;
            search_folder(hunt);
            hunt->depth_left++;
        }
    }
    hunt->folder.text[length] = 0;
    if (hunt->names_left) hunt->names_left--;
    return hunt->names_left > 0;
}

static void search_folder(search *hunt) { (void)mounts_list(hunt->folder.text, consider_name, hunt); }

// Looks in the file's own folder, and then in others.
bool fail_missing(const rkn_path *path) {
    const char *name = strrchr(path->text, '/') + 1, *dot = strrchr(name, '.');
    search hunt = {
        .nearest.word = name, .stem = dot ? (size_t)(dot - name) : strlen(name), .names_left = ~0U};
    if (path_normalize(".", path->text, &hunt.folder)) search_folder(&hunt);
    if (!*hunt.best.text && path_normalize("/", path->text, &hunt.folder)) {
        hunt.depth_left = SEARCH_DEPTH;
        hunt.names_left = SEARCH_NAMES;
        search_folder(&hunt);
    }
    if (*hunt.best.text) return rkn_fail("%s: no such file; did you mean %s?", path->text, hunt.best.text);
    return rkn_fail("%s: no such file", path->text);
}

// Writing

static bool locate_writable(const char *path, location *found) {
    rkn_path normal;
    if (!path_normalize(path, NULL, &normal)) return false;
    rkn_lock_enter(vfs->lock);
    const layer *top = NULL;
    rkn_array_each (source, &vfs->layers)
        if (belongs_to(source, &normal) && source->writable && !source->zip) top = source;
    bool good = top ? locate_in(top, &normal, found)
                    : check_mount(&normal) && rkn_fail("%s: only save:/ and config:/ can be written", path);
    rkn_lock_leave(vfs->lock);
    if (good && (!*path_inside(&normal) || found->info.kind == RKN_OS_FOLDER))
        return rkn_fail("%s: is a folder, not a file", path);
    return good;
}

static bool make_folder_of(location *file) {
    char *slash = strrchr(file->native, '/');
    *slash = 0;
    bool made = rkn_os_make_folders(file->native);
    *slash = '/';
    return made;
}

static bool after_writing(const char *path, const location *file, bool good) {
    rkn_lock_enter(vfs->lock);
    folder_forget(file->native);
    rkn_lock_leave(vfs->lock);
    return good || rkn_fail("%s: %s", path, rkn_error());
}

bool mounts_write(const char *path, const void *data, size_t size, const char *backup_path) {
    location file, backup;
    if (!locate_writable(path, &file) || (backup_path && !locate_writable(backup_path, &backup)))
        return false;
    return after_writing(path, &file,
                         make_folder_of(&file) && (!backup_path || make_folder_of(&backup)) &&
                             rkn_os_replace(file.native, data, size, backup_path ? backup.native : NULL));
}

bool mounts_remove(const char *path) {
    location file;
    return locate_writable(path, &file) &&
           (file.info.kind == RKN_OS_MISSING || after_writing(path, &file, rkn_os_remove(file.native)));
}
