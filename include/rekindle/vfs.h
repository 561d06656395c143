// Files, by paths such as "asset:/levels/one.txt". A mount is a stack of folders and zip files, named under
// [mounts]; later ones win. A path without a mount means asset:/. Either slash, "." and "..", any letter case
// and any Unicode normal form find the same file, and nothing leads out of a mount.
//
//     rkn_bytes text = rkn_file_read("story/intro.txt");
//     rkn_file_write("save:/notes.txt", notes, length);
//
// What a step learns here is recorded, so a replay needs no file and writes none. Main thread only; modules
// and threads use mounts.h.
#pragma once

#include <rekindle/base.h>

#define RKN_MAX_PATH 1024 // Bytes in a path, with its mount and its terminator.

typedef struct {
    const char *const *names; // In byte order. A folder's name ends with '/'.
    size_t count;
} rkn_listing;

typedef struct {
    rkn_bytes (*read)(const char *path, uint64_t offset, size_t size);
    int64_t (*size)(const char *path);
    rkn_listing (*list)(const char *folder);
    bool (*write)(const char *path, const void *data, size_t size);
    bool (*remove)(const char *path);
} rkn_vfs_api;

#define RKN_VFS_INTERFACE "rkn.vfs/1", "vfs", 0, RKN_REQUIRED
RKN_INTERFACE(rkn_vfs, RKN_VFS_INTERFACE)

// The bytes are followed by a zero byte, and last through this frame and the next. On failure `data` is NULL.
RKN_INLINE rkn_bytes rkn_file_read(const char *path) { return rkn_vfs_table()->read(path, 0, SIZE_MAX); }

// Streams a file piece by piece: fewer than `size` bytes come only at its end.
RKN_INLINE rkn_bytes rkn_file_read_part(const char *path, uint64_t offset, size_t size) {
    return rkn_vfs_table()->read(path, offset, size);
}

// -1, with nothing logged, if there is no such file.
RKN_INLINE int64_t rkn_file_size(const char *path) { return rkn_vfs_table()->size(path); }
RKN_INLINE bool rkn_file_exists(const char *path) { return rkn_file_size(path) >= 0; }

// What all layers hold in a folder; empty if there is no such folder. It lasts as long as a read does.
RKN_INLINE rkn_listing rkn_file_list(const char *folder) { return rkn_vfs_table()->list(folder); }

// In save:/ and config:/. The file is replaced whole or not at all, and its folders are made.
RKN_INLINE bool rkn_file_write(const char *path, const void *data, size_t size) {
    return rkn_vfs_table()->write(path, data, size);
}

// A missing file counts as removed.
RKN_INLINE bool rkn_file_remove(const char *path) { return rkn_vfs_table()->remove(path); }
