// The operating system, for modules: files by native path, watching, threads, clocks and address space.
// Games read files through vfs.h instead. Errors name the path and the cause. Any thread.
#pragma once

#include <rekindle/str.h>

typedef struct rkn_os_file rkn_os_file;
typedef struct rkn_os_watcher rkn_os_watcher;
typedef struct rkn_thread rkn_thread;
typedef struct rkn_lock rkn_lock; // A mutex with one condition to wait on.

typedef enum { RKN_OS_READ, RKN_OS_WRITE } rkn_os_mode;
typedef enum {
    RKN_OS_MISSING,
    RKN_OS_FILE,
    RKN_OS_FOLDER,
    RKN_OS_OTHER,
    RKN_OS_UNKNOWN, // The system failed to tell, so something may well be there. rkn_error() says why.
} rkn_os_kind;

typedef struct {
    uint64_t size;
    uint64_t changed_ns;
    uint64_t identity; // Differs when another file has taken the path.
    uint32_t kind;     // rkn_os_kind, of what a link leads to.
    uint32_t is_link;
} rkn_os_info;

typedef struct {
    char name[64];
    uint32_t cores;
    uint32_t cache_line_bytes;
    uint32_t l1_bytes, l2_bytes, l3_bytes;
    uint32_t has_avx2;
} rkn_cpu_info;

// Return false to stop the listing.
typedef bool rkn_os_entry_fn(const char *name, rkn_os_kind kind, void *user);
typedef void rkn_os_change_fn(const char *path, void *user);

#define RKN_FOREVER UINT64_MAX

typedef struct {
    rkn_os_file *(*open)(const char *path, rkn_os_mode mode);
    int64_t (*read)(rkn_os_file *file, uint64_t offset, void *data, size_t size);
    bool (*write)(rkn_os_file *file, const void *data, size_t size);
    bool (*close)(rkn_os_file *file);
    bool (*read_all)(const char *path, size_t max_size, rkn_buffer *contents);
    bool (*replace)(const char *path, const void *data, size_t size, const char *backup_path);
    bool (*copy)(const char *from, const char *to);
    rkn_os_kind (*info)(const char *path, rkn_os_info *info, size_t size);
    bool (*list)(const char *folder, rkn_os_entry_fn *each, void *user);
    bool (*make_folders)(const char *path);
    bool (*rename)(const char *from, const char *to);
    bool (*remove)(const char *path);
    bool (*remove_tree)(const char *path);
    bool (*real_path)(const char *path, rkn_buffer *resolved);

    rkn_os_watcher *(*watcher_create)(void);
    void (*watcher_destroy)(rkn_os_watcher *watcher);
    bool (*watch)(rkn_os_watcher *watcher, const char *folder, bool with_subfolders);
    size_t (*watcher_poll)(rkn_os_watcher *watcher, uint64_t timeout_ns, rkn_os_change_fn *each, void *user);
    void (*watcher_wake)(rkn_os_watcher *watcher);

    rkn_thread *(*thread_start)(const char *name, void (*run)(void *user), void *user);
    void (*thread_join)(rkn_thread *thread);
    rkn_lock *(*lock_create)(void);
    void (*lock_destroy)(rkn_lock *lock);
    void (*lock_enter)(rkn_lock *lock);
    void (*lock_leave)(rkn_lock *lock);
    void (*lock_wait)(rkn_lock *lock, uint64_t timeout_ns);
    void (*lock_notify)(rkn_lock *lock);

    uint64_t (*now_ns)(void);
    uint64_t (*thread_cpu_ns)(void);
    int64_t (*unix_time)(void);
    void (*sleep)(uint64_t ns);
    void (*cpu)(rkn_cpu_info *info, size_t size);

    void *(*reserve)(size_t size);
    bool (*commit)(void *pages, size_t size);
    void (*decommit)(void *pages, size_t size);
    void (*unreserve)(void *pages, size_t size);
} rkn_os_api;

#define RKN_OS_INTERFACE "rkn.os/1", "host", 0, RKN_REQUIRED
RKN_INTERFACE(rkn_os, RKN_OS_INTERFACE)

// Files

RKN_INLINE rkn_os_file *rkn_os_open(const char *path, rkn_os_mode mode) {
    return rkn_os_table()->open(path, mode);
}

// The bytes read, fewer than `size` only at the end of the file; -1 on failure.
RKN_INLINE int64_t rkn_os_read(rkn_os_file *file, uint64_t offset, void *data, size_t size) {
    return rkn_os_table()->read(file, offset, data, size);
}

// Unbuffered: what was written survives the process being killed.
RKN_INLINE bool rkn_os_write(rkn_os_file *file, const void *data, size_t size) {
    return rkn_os_table()->write(file, data, size);
}

RKN_INLINE bool rkn_os_close(rkn_os_file *file) { return rkn_os_table()->close(file); }

// Replaces `contents`. A file over `max_size` is refused before anything is allocated.
RKN_INLINE bool rkn_os_read_all(const char *path, size_t max_size, rkn_buffer *contents) {
    return rkn_os_table()->read_all(path, max_size, contents);
}

// Atomic and durable: the path holds the old file or the whole new one. With a `backup_path`, the old one
// goes there. Of a link, the file that it leads to is replaced.
RKN_INLINE bool rkn_os_replace(const char *path, const void *data, size_t size, const char *backup_path) {
    return rkn_os_table()->replace(path, data, size, backup_path);
}

// Keeps the permission to execute.
RKN_INLINE bool rkn_os_copy(const char *from, const char *to) { return rkn_os_table()->copy(from, to); }

// `info` may be NULL.
RKN_INLINE rkn_os_kind rkn_os_stat(const char *path, rkn_os_info *info) {
    return rkn_os_table()->info(path, info, sizeof *info);
}

// In the byte order of the names.
RKN_INLINE bool rkn_os_list(const char *folder, rkn_os_entry_fn *each, void *user) {
    return rkn_os_table()->list(folder, each, user);
}

RKN_INLINE bool rkn_os_make_folders(const char *path) { return rkn_os_table()->make_folders(path); }
RKN_INLINE bool rkn_os_rename(const char *from, const char *to) { return rkn_os_table()->rename(from, to); }

// Neither follows links, and a missing path counts as removed.
RKN_INLINE bool rkn_os_remove(const char *path) { return rkn_os_table()->remove(path); }
RKN_INLINE bool rkn_os_remove_tree(const char *path) { return rkn_os_table()->remove_tree(path); }

// Replaces `resolved` with the absolute path, free of links. The file must exist.
RKN_INLINE bool rkn_os_real_path(const char *path, rkn_buffer *resolved) {
    return rkn_os_table()->real_path(path, resolved);
}

// Watching. One thread at a time uses a watcher, but any may wake it.

RKN_INLINE rkn_os_watcher *rkn_os_watcher_create(void) { return rkn_os_table()->watcher_create(); }
RKN_INLINE void rkn_os_watcher_destroy(rkn_os_watcher *watcher) { rkn_os_table()->watcher_destroy(watcher); }

// Watching a folder again is harmless. Subfolders include later ones, but not those that begin with a dot.
RKN_INLINE bool rkn_os_watch(rkn_os_watcher *watcher, const char *folder, bool with_subfolders) {
    return rkn_os_table()->watch(watcher, folder, with_subfolders);
}

// Waits for changes, then reports and counts each path that was closed after writing, renamed or removed.
// If the system has dropped changes, it reports each watched folder itself.
RKN_INLINE size_t rkn_os_watcher_poll(rkn_os_watcher *watcher, uint64_t timeout_ns, rkn_os_change_fn *each,
                                      void *user) {
    return rkn_os_table()->watcher_poll(watcher, timeout_ns, each, user);
}

RKN_INLINE void rkn_os_watcher_wake(rkn_os_watcher *watcher) { rkn_os_table()->watcher_wake(watcher); }

// Threads

RKN_INLINE rkn_thread *rkn_thread_start(const char *name, void (*run)(void *user), void *user) {
    return rkn_os_table()->thread_start(name, run, user);
}

RKN_INLINE void rkn_thread_join(rkn_thread *thread) { rkn_os_table()->thread_join(thread); }

RKN_INLINE rkn_lock *rkn_lock_create(void) { return rkn_os_table()->lock_create(); }
RKN_INLINE void rkn_lock_destroy(rkn_lock *lock) { rkn_os_table()->lock_destroy(lock); }
RKN_INLINE void rkn_lock_enter(rkn_lock *lock) { rkn_os_table()->lock_enter(lock); }
RKN_INLINE void rkn_lock_leave(rkn_lock *lock) { rkn_os_table()->lock_leave(lock); }

// Leaves the lock while it waits. It may return early: call it in a loop.
RKN_INLINE void rkn_lock_wait(rkn_lock *lock, uint64_t timeout_ns) {
    rkn_os_table()->lock_wait(lock, timeout_ns);
}

// Wakes all that wait.
RKN_INLINE void rkn_lock_notify(rkn_lock *lock) { rkn_os_table()->lock_notify(lock); }

// Clocks and the processor. None of this is recorded: keep it out of the world.

RKN_INLINE uint64_t rkn_os_now_ns(void) { return rkn_os_table()->now_ns(); }
RKN_INLINE uint64_t rkn_os_thread_cpu_ns(void) { return rkn_os_table()->thread_cpu_ns(); }
RKN_INLINE int64_t rkn_os_unix_time(void) { return rkn_os_table()->unix_time(); }
RKN_INLINE void rkn_os_sleep(uint64_t ns) { rkn_os_table()->sleep(ns); }
RKN_INLINE void rkn_os_cpu(rkn_cpu_info *info) { rkn_os_table()->cpu(info, sizeof *info); }

// Address space, in multiples of RKN_PAGE_SIZE. Newly committed pages are zero.

#define RKN_PAGE_SIZE ((size_t)65536)

RKN_INLINE void *rkn_os_reserve(size_t size) { return rkn_os_table()->reserve(size); }
RKN_INLINE bool rkn_os_commit(void *pages, size_t size) { return rkn_os_table()->commit(pages, size); }
RKN_INLINE void rkn_os_decommit(void *pages, size_t size) { rkn_os_table()->decommit(pages, size); }
RKN_INLINE void rkn_os_unreserve(void *pages, size_t size) { rkn_os_table()->unreserve(pages, size); }
