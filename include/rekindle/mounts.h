// The files of vfs.h, for modules and threads. Nothing here is recorded or logged, so what a step learns from
// it must go through the journal. Errors name the path and the cause. Any thread, unless noted.
//
//     rkn_reader *song = rkn_reader_open("asset:/music/cave.ogg");
//     int64_t count = rkn_reader_read(song, offset, buffer, sizeof buffer);
#pragma once

#include <rekindle/os.h>
#include <rekindle/vfs.h>

typedef struct {
    char text[RKN_MAX_PATH];
} rkn_path;

typedef struct rkn_reader rkn_reader; // One thread at a time.

typedef struct {
    bool (*normalize)(const char *path, const char *beside, rkn_path *normal);
    bool (*fold)(const char *path, rkn_path *folded);
    rkn_os_kind (*info)(const char *path, rkn_os_info *info, size_t size);
    bool (*read_all)(const char *path, size_t max_size, rkn_buffer *contents);
    bool (*list)(const char *folder, rkn_os_entry_fn *each, void *user);
    bool (*write)(const char *path, const void *data, size_t size, const char *backup_path);
    bool (*remove)(const char *path);
    rkn_reader *(*open)(const char *path);
    uint64_t (*size)(const rkn_reader *reader);
    int64_t (*read)(rkn_reader *reader, uint64_t offset, void *data, size_t size);
    void (*close)(rkn_reader *reader);
    bool (*add)(const char *mount, const char *native_path);
    const char *(*changed_at)(size_t index);
} rkn_mounts_api;

#define RKN_MOUNTS_INTERFACE "rkn.mounts/1", "vfs", 0, RKN_REQUIRED
RKN_INTERFACE(rkn_mounts, RKN_MOUNTS_INTERFACE)

// Gives "mount:/folder/File.ext". With `beside`, the path of a file, a relative path starts in its folder.
RKN_INLINE bool rkn_path_normalize(const char *path, const char *beside, rkn_path *normal) {
    return rkn_mounts_table()->normalize(path, beside, normal);
}

// Normalised, case-folded and composed: all spellings of one path give the same text.
RKN_INLINE bool rkn_path_fold(const char *path, rkn_path *folded) {
    return rkn_mounts_table()->fold(path, folded);
}

// `info` may be NULL.
RKN_INLINE rkn_os_kind rkn_mounts_stat(const char *path, rkn_os_info *info) {
    return rkn_mounts_table()->info(path, info, sizeof *info);
}

// Replaces `contents`. The error for a missing file suggests the nearest name.
RKN_INLINE bool rkn_mounts_read(const char *path, size_t max_size, rkn_buffer *contents) {
    return rkn_mounts_table()->read_all(path, max_size, contents);
}

// All layers merged, in the byte order of the names.
RKN_INLINE bool rkn_mounts_list(const char *folder, rkn_os_entry_fn *each, void *user) {
    return rkn_mounts_table()->list(folder, each, user);
}

// Atomic and durable. With a `backup_path`, the old file goes there.
RKN_INLINE bool rkn_mounts_write(const char *path, const void *data, size_t size, const char *backup_path) {
    return rkn_mounts_table()->write(path, data, size, backup_path);
}

RKN_INLINE bool rkn_mounts_remove(const char *path) { return rkn_mounts_table()->remove(path); }

// A reader keeps the file that it opened, whatever happens to the mount.
RKN_INLINE rkn_reader *rkn_reader_open(const char *path) { return rkn_mounts_table()->open(path); }
RKN_INLINE uint64_t rkn_reader_size(const rkn_reader *reader) { return rkn_mounts_table()->size(reader); }
RKN_INLINE void rkn_reader_close(rkn_reader *reader) { rkn_mounts_table()->close(reader); }

// The bytes read, fewer than `size` only at the end; -1 on failure. In a compressed zip entry, going back
// means decompressing from the start.
RKN_INLINE int64_t rkn_reader_read(rkn_reader *reader, uint64_t offset, void *data, size_t size) {
    return rkn_mounts_table()->read(reader, offset, data, size);
}

// Lays a folder or a zip file over a mount, which is made if need be. Main thread only.
RKN_INLINE bool rkn_mounts_add(const char *mount, const char *native_path) {
    return rkn_mounts_table()->add(mount, native_path);
}

// The folded paths that changed on disk before this frame; NULL past the last. One that names a folder stands
// for all that is in it. A packed game has none. Main thread only.
RKN_INLINE const char *rkn_mounts_changed_at(size_t index) { return rkn_mounts_table()->changed_at(index); }
