// The contents of files.
#include "posix.h"

#include <rekindle/log.h>

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

struct rkn_os_file {
    int descriptor;
    char path[];
};

bool os_fail(const char *path, const char *action) {
    char words[128];
    return rkn_fail("%s: cannot %s: %s", path, action, strerror_r(errno, words, sizeof words));
}

// Errors speak of `shown`: a temporary file stands for the one that it will replace.
static rkn_os_file *open_as(const char *path, const char *shown, int flags, mode_t permissions) {
    rkn_os_file *file = rkn_alloc(sizeof *file + strlen(shown) + 1);
    if (!file) return NULL;
    memcpy(file->path, shown, strlen(shown) + 1);
    file->descriptor = open(path, flags | O_CLOEXEC, permissions);
    if (file->descriptor >= 0) return file;
    os_fail(shown, flags & O_WRONLY ? "write" : "open");
    rkn_free(file);
    return NULL;
}

rkn_os_file *os_open(const char *path, rkn_os_mode mode) {
    if (mode == RKN_OS_READ) return open_as(path, path, O_RDONLY | O_NONBLOCK, 0); // A pipe must not hang it.
    return open_as(path, path, O_WRONLY | O_CREAT | O_TRUNC, 0666);
}

int64_t os_read(rkn_os_file *file, uint64_t offset, void *data, size_t size) {
    size_t done = 0;
    while (done < size) {
        ssize_t got = pread(file->descriptor, (char *)data + done, size - done, (off_t)(offset + done));
        if (got == 0) break;
        if (got > 0) done += (size_t)got;
        if (got < 0 && errno != EINTR) {
            os_fail(file->path, "read");
            return -1;
        }
    }
    return (int64_t)done;
}

bool os_write(rkn_os_file *file, const void *data, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t put = write(file->descriptor, (const char *)data + done, size - done);
        if (put < 0 && errno != EINTR) return os_fail(file->path, "write");
        if (put > 0) done += (size_t)put;
    }
    return true;
}

static bool sync_file(rkn_os_file *file) {
    // EINVAL: a device or pipe, which has nothing to sync.
    return fsync(file->descriptor) == 0 || errno == EINVAL || os_fail(file->path, "write");
}

bool os_close(rkn_os_file *file) {
    if (!file) return true;
    bool closed = close(file->descriptor) == 0 || os_fail(file->path, "finish writing");
    rkn_free(file);
    return closed;
}

// For a file whose closing does not matter: it was only read, or has failed already.
static void discard(rkn_os_file *file) {
    close(file->descriptor);
    rkn_free(file);
}

static bool finish(rkn_os_file *file, bool written) {
    if (written) return os_close(file);
    discard(file);
    return false;
}

static bool inspect_plain_file(const rkn_os_file *file, struct stat *status) {
    if (fstat(file->descriptor, status) != 0) return os_fail(file->path, "read");
    if (S_ISREG(status->st_mode)) return true;
    return rkn_fail("%s: cannot read: it is %s", file->path,
                    S_ISDIR(status->st_mode) ? "a folder" : "not a plain file");
}

static bool read_whole(rkn_os_file *file, size_t max_size, rkn_buffer *contents) {
    struct stat status;
    if (!inspect_plain_file(file, &status)) return false;
    size_t size = (size_t)status.st_size;
    if (size > max_size)
        return rkn_fail("%s: it has %zu bytes, and the limit is %zu", file->path, size, max_size);
    char *room = rkn_buffer_extend(contents, size);
    if (!room) return rkn_fail("%s: %s", file->path, rkn_error());
    int64_t got = os_read(file, 0, room, size);
    rkn_buffer_truncate(contents, got < 0 ? 0 : (size_t)got);
    return got >= 0;
}

bool os_read_all(const char *path, size_t max_size, rkn_buffer *contents) {
    rkn_buffer_truncate(contents, 0);
    rkn_os_file *file = os_open(path, RKN_OS_READ);
    if (!file) return false;
    bool whole = read_whole(file, max_size, contents);
    discard(file);
    return whole;
}

// Makes a rename durable. Some file systems cannot, and the data is safe either way.
static void sync_folder_of(const char *path) {
    int folder = open(platform_parent(platform_absolute(NULL, path)), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0) return;
    fsync(folder);
    close(folder);
}

// With a hard link the path is never empty. Where there are none, it is for an instant.
static bool keep_backup(const char *path, const char *backup_path) {
    if (access(path, F_OK) != 0) return errno == ENOENT || os_fail(path, "keep the file before");
    if (!os_remove(backup_path)) return false;
    return link(path, backup_path) == 0 || os_rename(path, backup_path);
}

static bool write_in_place(const char *path, const void *data, size_t size) {
    rkn_os_file *file = os_open(path, RKN_OS_WRITE);
    return file && finish(file, os_write(file, data, size));
}

static bool replace_by_rename(const char *path, const void *data, size_t size, const char *backup_path) {
    static atomic_uint serial;
    rkn_buffer temporary = {0};
    if (!rkn_buffer_printf(&temporary, "%s.%d-%u.tmp", path, getpid(), serial++)) return false;
    rkn_os_file *file = open_as(temporary.data, path, O_WRONLY | O_CREAT | O_TRUNC, 0666);
    struct stat old;
    if (file && stat(path, &old) == 0) fchmod(file->descriptor, old.st_mode & 0777);
    bool replaced = file && finish(file, os_write(file, data, size) && sync_file(file)) &&
                    (!backup_path || keep_backup(path, backup_path)) &&
                    (rename(temporary.data, path) == 0 || os_fail(path, "replace"));
    if (replaced)
        sync_folder_of(path);
    else
        unlink(temporary.data);
    rkn_buffer_free(&temporary);
    return replaced;
}

// A rename would put a plain file where a link or /dev/stdout was.
bool os_replace(const char *path, const void *data, size_t size, const char *backup_path) {
    rkn_os_info info;
    rkn_os_kind kind = os_info(path, &info, sizeof info);
    if (kind == RKN_OS_UNKNOWN) return false;
    if (kind == RKN_OS_OTHER) return write_in_place(path, data, size);
    if (kind != RKN_OS_FILE || !info.is_link) return replace_by_rename(path, data, size, backup_path);
    rkn_buffer target = {0};
    bool replaced = os_real_path(path, &target) && replace_by_rename(target.data, data, size, backup_path);
    rkn_buffer_free(&target);
    return replaced;
}

static bool copy_contents(const rkn_os_file *from, const rkn_os_file *to) {
    for (;;) {
        ssize_t copied = sendfile(to->descriptor, from->descriptor, NULL, 1 << 30);
        if (copied == 0) return true;
        if (copied < 0 && errno != EINTR) return os_fail(to->path, "write");
    }
}

bool os_copy(const char *from, const char *to) {
    rkn_os_file *source = os_open(from, RKN_OS_READ);
    if (!source) return false;
    struct stat status;
    rkn_os_file *copy = NULL;
    if (inspect_plain_file(source, &status))
        copy = open_as(to, to, O_WRONLY | O_CREAT | O_TRUNC, status.st_mode & S_IXUSR ? 0777 : 0666);
    bool copied = copy && finish(copy, copy_contents(source, copy));
    discard(source);
    return copied;
}
