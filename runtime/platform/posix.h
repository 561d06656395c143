// The parts of the os table, shared among the files that implement it.
#pragma once

#include "platform.h"

// Sets the error to "PATH: cannot ACTION: <errno in words>", and is false.
bool os_fail(const char *path, const char *action);

rkn_os_file *os_open(const char *path, rkn_os_mode mode);
int64_t os_read(rkn_os_file *file, uint64_t offset, void *data, size_t size);
bool os_write(rkn_os_file *file, const void *data, size_t size);
bool os_close(rkn_os_file *file);
bool os_read_all(const char *path, size_t max_size, rkn_buffer *contents);
bool os_replace(const char *path, const void *data, size_t size, const char *backup_path);
bool os_copy(const char *from, const char *to);

rkn_os_kind os_info(const char *path, rkn_os_info *info, size_t size);
bool os_list(const char *folder, rkn_os_entry_fn *each, void *user);
bool os_make_folders(const char *path);
bool os_rename(const char *from, const char *to);
bool os_remove(const char *path);
bool os_remove_tree(const char *path);
bool os_real_path(const char *path, rkn_buffer *resolved);

rkn_os_watcher *os_watcher_create(void);
void os_watcher_destroy(rkn_os_watcher *watcher);
bool os_watch(rkn_os_watcher *watcher, const char *folder, bool with_subfolders);
size_t os_watcher_poll(rkn_os_watcher *watcher, uint64_t timeout_ns, rkn_os_change_fn *each, void *user);
void os_watcher_wake(rkn_os_watcher *watcher);

rkn_thread *os_thread_start(const char *name, void (*run)(void *user), void *user);
void os_thread_join(rkn_thread *thread);
rkn_lock *os_lock_create(void);
void os_lock_destroy(rkn_lock *lock);
void os_lock_enter(rkn_lock *lock);
void os_lock_leave(rkn_lock *lock);
void os_lock_wait(rkn_lock *lock, uint64_t timeout_ns);
void os_lock_notify(rkn_lock *lock);
