// Watching folders with inotify. Folders, not files: editors save by renaming a new file over the old.
#include "posix.h"

#include <rekindle/containers.h>
#include <rekindle/log.h>

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/inotify.h>
#include <unistd.h>

// One folder may be watched under several paths, which then share an id.
typedef struct {
    const char *path; // Interned.
    int id;
    bool with_subfolders;
} watched_folder;

struct rkn_os_watcher {
    int changes, wake;
    rkn_array(watched_folder) folders;
};

// Reports the files of a folder that has just appeared: they may be older than its watch.
typedef struct {
    rkn_os_watcher *watcher;
    rkn_os_change_fn *each;
    void *user;
    size_t count;
} reporter;

typedef struct {
    reporter *report;
    const char *folder;
} folder_visit;

rkn_os_watcher *os_watcher_create(void) {
    rkn_os_watcher *watcher = rkn_alloc(sizeof *watcher);
    if (!watcher) return NULL;
    watcher->wake = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    watcher->changes = inotify_init1(IN_CLOEXEC | IN_NONBLOCK);
    if (watcher->changes >= 0 && watcher->wake >= 0) return watcher;
    os_fail("inotify", "watch files (raise fs.inotify.max_user_instances)");
    os_watcher_destroy(watcher);
    return NULL;
}

void os_watcher_destroy(rkn_os_watcher *watcher) {
    if (!watcher) return;
    if (watcher->changes >= 0) close(watcher->changes);
    if (watcher->wake >= 0) close(watcher->wake);
    rkn_array_free(&watcher->folders);
    rkn_free(watcher);
}

static void report_path(reporter *report, const char *folder, const char *name) {
    if (!report->each) return;
    char path[PATH_MAX + NAME_MAX + 2];
    snprintf(path, sizeof path, "%s%s%s", folder, name[0] ? "/" : "", name);
    report->each(path, report->user);
    report->count++;
}

static bool watch_folder(reporter *report, const char *path, bool with_subfolders);

static bool visit_entry(const char *name, rkn_os_kind kind, void *user) {
    const folder_visit *visit = user;
    if (kind == RKN_OS_FILE) report_path(visit->report, visit->folder, name);
    if (kind == RKN_OS_FOLDER && name[0] != '.')
        watch_folder(visit->report, rkn_intern_printf("%s/%s", visit->folder, name), true);
    return true;
}

static bool watch_folder(reporter *report, const char *path, bool with_subfolders) {
    rkn_os_watcher *watcher = report->watcher;
    uint32_t wanted = IN_CLOSE_WRITE | IN_MOVED_TO | IN_MOVED_FROM | IN_DELETE | IN_CREATE | IN_ONLYDIR;
    int id = inotify_add_watch(watcher->changes, path, wanted);
    if (id < 0) return os_fail(path, errno == ENOSPC ? "watch (raise fs.inotify.max_user_watches)" : "watch");

    watched_folder *known = NULL;
    rkn_array_each (folder, &watcher->folders) {
        if (folder->id != id) continue;
        size_t length = strlen(folder->path);
        if (strncmp(path, folder->path, length) == 0 && path[length] == '/')
            return true; // A link leads back up.
        if (folder->path == path) known = folder;
    }
    if (known && (known->with_subfolders || !with_subfolders)) return true;
    if (known)
        known->with_subfolders = true;
    else if (!rkn_array_push(&watcher->folders, (watched_folder){path, id, with_subfolders}))
        return false;
    return !with_subfolders || os_list(path, visit_entry, &(folder_visit){report, path});
}

bool os_watch(rkn_os_watcher *watcher, const char *folder, bool with_subfolders) {
    return watch_folder(&(reporter){.watcher = watcher}, rkn_intern(folder), with_subfolders);
}

// A new plain file is reported when it is closed. A link never is.
static bool is_new_link(const char *folder, const char *name) {
    char path[PATH_MAX + NAME_MAX + 2];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    rkn_os_info info;
    os_info(path, &info, sizeof info);
    return info.is_link;
}

static void handle_event(reporter *report, const struct inotify_event *event) {
    rkn_os_watcher *watcher = report->watcher;
    const char *name = event->len ? event->name : "";
    for (size_t i = watcher->folders.count; i-- > 0;) {
        watched_folder folder = watcher->folders.items[i];
        if (event->mask & IN_Q_OVERFLOW) report_path(report, folder.path, "");
        if (folder.id != event->wd) continue;
        if (event->mask & IN_IGNORED) {
            rkn_array_remove(&watcher->folders, i);
            continue;
        }
        bool is_folder = event->mask & IN_ISDIR;
        if (is_folder || !(event->mask & IN_CREATE) || is_new_link(folder.path, name))
            report_path(report, folder.path, name);
        if (is_folder && folder.with_subfolders && event->mask & (IN_CREATE | IN_MOVED_TO))
            visit_entry(name, RKN_OS_FOLDER, &(folder_visit){report, folder.path});
    }
}

size_t os_watcher_poll(rkn_os_watcher *watcher, uint64_t timeout_ns, rkn_os_change_fn *each, void *user) {
    struct pollfd sources[] = {{watcher->changes, POLLIN, 0}, {watcher->wake, POLLIN, 0}};
    struct timespec timeout = {(time_t)(timeout_ns / 1000000000), (long)(timeout_ns % 1000000000)};
    if (ppoll(sources, RKN_COUNT(sources), timeout_ns == RKN_FOREVER ? NULL : &timeout, NULL) <= 0) return 0;
    eventfd_t wakes;
    eventfd_read(watcher->wake, &wakes);

    reporter report = {watcher, each, user, 0};
    _Alignas(struct inotify_event) char events[8192];
    for (ssize_t size; (size = read(watcher->changes, events, sizeof events)) > 0;) {
        for (size_t at = 0; at < (size_t)size;) {
            const struct inotify_event *event = (const void *)(events + at);
            handle_event(&report, event);
            at += sizeof *event + event->len;
        }
    }
    return report.count;
}

void os_watcher_wake(rkn_os_watcher *watcher) { eventfd_write(watcher->wake, 1); }
