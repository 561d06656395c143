// Names in the file system: folders, paths, and where the user's and this process's own files go.
#include "posix.h"

#include <rekindle/log.h>

#include <dirent.h>
#include <errno.h>
#include <ftw.h>
#include <limits.h>
#include <pwd.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// As opposed to a disk, a network or a kernel that is in trouble.
static bool means_absence(int error) {
    return error == ENOENT || error == ENOTDIR || error == EACCES || error == ELOOP || error == ENAMETOOLONG;
}

rkn_os_kind os_info(const char *path, rkn_os_info *info, size_t size) {
    struct stat status;
    rkn_os_info found = {0};
    bool exists = lstat(path, &status) == 0;
    found.is_link = exists && S_ISLNK(status.st_mode);
    if (found.is_link) exists = stat(path, &status) == 0;
    if (exists) {
        found.kind = S_ISREG(status.st_mode)   ? RKN_OS_FILE
                     : S_ISDIR(status.st_mode) ? RKN_OS_FOLDER
                                               : RKN_OS_OTHER;
        found.size = (uint64_t)status.st_size;
        found.changed_ns = (uint64_t)status.st_mtim.tv_sec * 1000000000U + (uint64_t)status.st_mtim.tv_nsec;
        found.identity = status.st_ino ^ (uint64_t)status.st_dev << 48;
    } else {
        found.kind = means_absence(errno) ? RKN_OS_MISSING : RKN_OS_UNKNOWN;
        os_fail(path, "open");
        // Many callers only ask whether it is a file or a folder, and would go on as if it were not.
        if (found.kind == RKN_OS_UNKNOWN) rkn_log_warn("%s", rkn_error());
    }
    if (info) RKN_WRITE_OUT(info, size, found);
    return (rkn_os_kind)found.kind;
}

static int is_named(const struct dirent *entry) {
    return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

static int by_bytes(const struct dirent **a, const struct dirent **b) {
    return strcmp((*a)->d_name, (*b)->d_name);
}

static rkn_os_kind entry_kind(const char *folder, const struct dirent *entry) {
    if (entry->d_type == DT_REG) return RKN_OS_FILE;
    if (entry->d_type == DT_DIR) return RKN_OS_FOLDER;
    char path[PATH_MAX + NAME_MAX + 2];
    snprintf(path, sizeof path, "%s/%s", folder, entry->d_name);
    return os_info(path, NULL, 0);
}

bool os_list(const char *folder, rkn_os_entry_fn *each, void *user) {
    struct dirent **entries;
    int count = scandir(folder, &entries, is_named, by_bytes);
    if (count < 0) return os_fail(folder, "list");
    bool wanted = true;
    for (int i = 0; i < count; i++) {
        wanted = wanted && each(entries[i]->d_name, entry_kind(folder, entries[i]), user);
        free(entries[i]);
    }
    free((void *)entries);
    return true;
}

bool os_make_folders(const char *path) {
    char partial[PATH_MAX];
    size_t length = strlen(path);
    if (length >= sizeof partial) return rkn_fail("%.80s...: the path is too long", path);
    for (size_t end = 1; end <= length; end++) {
        if (end < length && path[end] != '/') continue;
        memcpy(partial, path, end);
        partial[end] = 0;
        if (os_info(partial, NULL, 0) == RKN_OS_FOLDER || mkdir(partial, 0777) == 0) continue;
        if (errno != EEXIST) return os_fail(partial, "make the folder");
        rkn_os_kind kind = os_info(partial, NULL, 0);
        if (kind == RKN_OS_UNKNOWN) return false;
        if (kind != RKN_OS_FOLDER)
            return rkn_fail("%s: cannot make the folder: a file has that name", partial);
    }
    return true;
}

bool os_rename(const char *from, const char *to) { return rename(from, to) == 0 || os_fail(to, "replace"); }

bool os_remove(const char *path) { return remove(path) == 0 || errno == ENOENT || os_fail(path, "remove"); }

static int remove_visited(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path) != 0 && errno != ENOENT;
}

static bool remove_quietly(const char *path) {
    return nftw(path, remove_visited, 16, FTW_DEPTH | FTW_PHYS) == 0 || errno == ENOENT;
}

bool os_remove_tree(const char *path) { return remove_quietly(path) || os_fail(path, "remove"); }

bool os_real_path(const char *path, rkn_buffer *resolved) {
    char real[PATH_MAX];
    if (!realpath(path, real)) return os_fail(path, "open");
    rkn_buffer_truncate(resolved, 0);
    return rkn_buffer_append(resolved, real, strlen(real));
}

const char *platform_file_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *platform_parent(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash && slash != path ? rkn_intern_bytes(path, (size_t)(slash - path)) : "/";
}

const char *platform_absolute(const char *folder, const char *path) {
    char here[PATH_MAX];
    if (path[0] == '/') folder = "/";
    if (!folder) folder = getcwd(here, sizeof here) ? rkn_intern(here) : "/";
    while (*path) {
        int length = (int)strcspn(path, "/");
        if (length == 2 && path[0] == '.' && path[1] == '.')
            folder =
                platform_parent(realpath(folder, here) ? here : folder); // The parent of a link's target.
        else if (length > 1 || (length == 1 && path[0] != '.'))
            folder = rkn_intern_printf("%s/%.*s", strcmp(folder, "/") == 0 ? "" : folder, length, path);
        path += length + (path[length] == '/');
    }
    return folder;
}

const char *platform_program_path(void) {
    char path[PATH_MAX];
    if (realpath("/proc/self/exe", path) || realpath(program_invocation_name, path)) return rkn_intern(path);
    return platform_absolute(NULL, program_invocation_name);
}

static const char *absolute_variable(const char *name) {
    const char *value = getenv(name);
    return value && value[0] == '/' ? value : NULL;
}

static const char *temporary_root(void) {
    const char *root = absolute_variable("TMPDIR");
    return root ? root : "/tmp";
}

const char *platform_user_folder(user_folder which) {
    static const char *const variables[] = {"XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"};
    static const char *const under_home[] = {".local/share", ".config", ".cache"};
    const char *chosen = absolute_variable(variables[which]);
    if (chosen) return platform_absolute(NULL, chosen);
    const char *home = absolute_variable("HOME");
    const struct passwd *account = home ? NULL : getpwuid(getuid());
    if (!home) home = account ? account->pw_dir : temporary_root();
    return platform_absolute(platform_absolute(NULL, home), under_home[which]);
}

static char temporary[PATH_MAX];
static pid_t temporary_owner;

void platform_remove_temporary(void) {
    if (temporary[0] && temporary_owner == getpid()) remove_quietly(temporary);
    temporary[0] = 0;
}

// A process that was killed could not remove its own folder.
static bool sweep_abandoned(const char *name, rkn_os_kind kind, void *user) {
    (void)user;
    static const char prefix[] = "rekindle-run-";
    if (kind != RKN_OS_FOLDER || strncmp(name, prefix, sizeof prefix - 1) != 0) return true;
    long owner = strtol(name + sizeof prefix - 1, NULL, 10);
    const char *path = platform_absolute(temporary_root(), name);
    struct stat status;
    bool ours = lstat(path, &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == getuid();
    if (ours && owner > 0 && kill((pid_t)owner, 0) != 0 && errno == ESRCH) remove_quietly(path);
    return true;
}

const char *platform_temporary_folder(void) {
    if (temporary[0]) return temporary;
    os_list(temporary_root(), sweep_abandoned, NULL);
    temporary_owner = getpid();
    snprintf(temporary, sizeof temporary, "%s/rekindle-run-%d-XXXXXX", temporary_root(), temporary_owner);
    if (mkdtemp(temporary)) {
        atexit(platform_remove_temporary); // The game may call exit().
        return temporary;
    }
    temporary[0] = 0;
    os_fail(temporary_root(), "make a folder for copies of modules (set TMPDIR to another place)");
    return NULL;
}
