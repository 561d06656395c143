// What the parts of the file system share.
#pragma once

#include <rekindle/containers.h>
#include <rekindle/log.h>
#include <rekindle/module.h>
#include <rekindle/mounts.h>

#include <string.h>

enum { MAX_NATIVE_PATH = 4096 };

// Names that can be found in any letter case: those of one folder, or all of a zip's.
typedef struct {
    const char *name, *folded; // Set by catalog_sort(), since `text` moves as it grows.
    size_t text_at;
    uint64_t value;
    rkn_os_kind kind;
} catalog_item;

typedef struct {
    rkn_array(catalog_item) items;
    rkn_buffer text;
} catalog;

typedef struct zip_archive zip_archive;
typedef struct zip_stream zip_stream;

typedef struct {
    catalog names;
    rkn_os_info info; // Of the folder when it was listed.
} known_folder;

// One folder or zip under a mount. All text is interned.
typedef struct {
    const char *mount;
    const char *native;
    const char *prefix; // The folder inside it that the mount shows: "", or ends with '/'.
    zip_archive *zip;
    rkn_os_info seen;
    bool writable;
    bool added; // By rkn_mounts_add(), so it outlasts a change of the config.
} layer;

typedef struct {
    rkn_lock *lock;          // Guards `layers`, `folders` and `watcher`.
    rkn_array(layer) layers; // The weakest first.
    rkn_map folders;         // From the hash of a native path to a known_folder.
    rkn_map reported;        // Hashes of the warnings given.
    rkn_os_watcher *watcher;
    uint64_t settings_hash;

    rkn_buffer changed_text;
    rkn_array(size_t) changed; // Offsets into `changed_text`.
    bool all_changed;

    rkn_reader *last_reader; // Kept for the next piece of a compressed entry.
    uint64_t last_reader_key;
} vfs_state;

extern vfs_state *vfs;

// Where a path leads.
typedef struct {
    rkn_os_info info;
    zip_archive *zip; // NULL in a folder.
    uint64_t zip_index;
    char native[MAX_NATIVE_PATH];
} location;

struct rkn_reader {
    rkn_os_file *file;
    zip_stream *entry;
    uint64_t size;
    rkn_path path;
};

static inline uint64_t text_key(const char *text) { return rkn_hash(text, strlen(text)) | 1; }

static inline bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

// path.c
size_t path_mount_length(const char *path); // 0 if it names no mount.
const char *path_inside(const rkn_path *normal);
bool path_normalize(const char *path, const char *beside, rkn_path *normal);
bool path_fold(const char *path, rkn_path *folded);
bool fold_text(const char *text, rkn_path *folded);

// catalog.c
bool catalog_add(catalog *names, const char *name, rkn_os_kind kind, uint64_t value);
void catalog_sort(catalog *names);
void catalog_report_twins(const catalog *names, const char *place);
size_t catalog_lower_bound(const catalog *names, const char *folded);
const catalog_item *catalog_find(const catalog *names, const char *name);
void catalog_free(catalog *names);

// folder.c, under the lock. A missing file is no failure: `found->native` is then where it would go.
bool folder_locate(const layer *source, const char *inside, location *found);
bool folder_list(const layer *source, const char *native, catalog *names);
void folder_forget(const char *native_file);
void folder_forget_all(void);

// zip.c
zip_archive *archive_open(const char *native);
zip_archive *archive_share(zip_archive *archive);
void archive_release(zip_archive *archive);
void archive_locate(zip_archive *archive, const char *inside, location *found);
bool archive_list(const zip_archive *archive, const char *inside, catalog *names);
zip_stream *archive_open_entry(zip_archive *archive, uint64_t index);
bool archive_read_entry(zip_stream *stream, uint64_t offset, void *data, size_t size);
void archive_close_entry(zip_stream *stream);

// layers.c, on the main thread.
bool layers_configure(void);
bool layers_add(const char *mount, const char *native);
bool layer_refresh(layer *source);
void layers_free(void);

// lookup.c. Whoever gets a location in a zip releases that zip.
bool locate(const rkn_path *path, location *found);
bool fail_missing(const rkn_path *path);
bool first_report(const char *message); // Under the lock.
rkn_os_kind mounts_info(const char *path, rkn_os_info *info, size_t size);
bool mounts_list(const char *folder, rkn_os_entry_fn *each, void *user);
bool mounts_write(const char *path, const void *data, size_t size, const char *backup_path);
bool mounts_remove(const char *path);

// reader.c
rkn_reader *reader_open(const char *path);
uint64_t reader_size(const rkn_reader *reader);
int64_t reader_read(rkn_reader *reader, uint64_t offset, void *data, size_t size);
bool reader_append(rkn_reader *reader, uint64_t offset, size_t size, rkn_buffer *contents);
void reader_close(rkn_reader *reader);
bool mounts_read_all(const char *path, size_t max_size, rkn_buffer *contents);

// watch.c
void watch_folder(const char *native, bool with_subfolders); // Under the lock.
void watch_poll(void);
const char *watch_changed_at(size_t index);

// recorded.c
extern const rkn_vfs_api recorded_files;
void recorded_drop_reader(void);
