// Makes one of the engine's own calls to the system fail. It is linked around the host, through which all
// modules allocate and reach files; libraries are left alone.
//
// A call is known by its site, a hash of its backtrace, and by how often that site has come before: unlike a
// plain count, this does not depend on how threads interleave.
//
//     FAILING_CENSUS=1         lists every call on standard error, as "call: NAME SITE"
//     FAILING_CALL=SITE:N      fails the Nth call from there, counted from 1
//     FAILING_FOR_GOOD=1       and then all later calls that need the same thing: memory, or files
#include <dirent.h>
#include <errno.h>
#include <execinfo.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_FRAMES = 48, PAGE_SIZE = 4096 };

static struct {
    unsigned long long site, occurrence;
    bool takes_census, for_good;
} plan;

static atomic_ullong occurrences;
static atomic_int lasting_error;

__attribute__((constructor)) static void read_plan(void) {
    char *rest = getenv("FAILING_CALL");
    if (rest) plan.site = strtoull(rest, &rest, 16);
    if (rest) plan.occurrence = strtoull(rest + 1, NULL, 10);
    plan.takes_census = getenv("FAILING_CENSUS") != NULL;
    plan.for_good = getenv("FAILING_FOR_GOOD") != NULL;
}

// Wherever code is loaded, it keeps its place in the page.
static unsigned long long site_of(void *const *frames, int count) {
    unsigned long long hash = 0;
    for (int i = 0; i < count; i++) hash = (hash ^ (uintptr_t)frames[i] % PAGE_SIZE) * 0x100000001b3U;
    return hash;
}

static bool is_chosen(const char *name) {
    if (!plan.takes_census && occurrences >= plan.occurrence) return false;
    void *frames[MAX_FRAMES];
    int count = backtrace(frames, MAX_FRAMES);
    unsigned long long site = site_of(frames, count);
    if (plan.takes_census) dprintf(STDERR_FILENO, "call: %s %llx\n", name, site);
    if (site != plan.site || ++occurrences != plan.occurrence) return false;
    dprintf(STDERR_FILENO, "failing: %s\n", name);
    backtrace_symbols_fd(frames, count, STDERR_FILENO);
    return true;
}

static bool fails(const char *name, int error) {
    if (!is_chosen(name) && lasting_error != error) return false;
    if (plan.for_good) lasting_error = error;
    errno = error;
    return true;
}

// NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses): the linker chooses these names.
#define DECLARE(type, name, parameters) \
    type __real_##name parameters;      \
    type __wrap_##name parameters

#define WRAP(error, type, failure, name, parameters, ...) \
    DECLARE(type, name, parameters);                      \
    type __wrap_##name parameters { return fails(#name, error) ? failure : __real_##name(__VA_ARGS__); }

typedef int entry_filter(const struct dirent *entry);
typedef int entry_order(const struct dirent **a, const struct dirent **b);

// clang-format off
WRAP(ENOMEM, void *, NULL, malloc, (size_t size), size)
WRAP(ENOMEM, void *, NULL, calloc, (size_t count, size_t size), count, size)
WRAP(ENOMEM, void *, NULL, realloc, (void *old, size_t size), old, size)
WRAP(ENOMEM, void *, MAP_FAILED, mmap64, (void *at, size_t size, int access, int flags, int file, off_t offset),
     at, size, access, flags, file, offset)
WRAP(ENOMEM, int, -1, mprotect, (void *at, size_t size, int access), at, size, access)
WRAP(ENOMEM, int, ENOMEM, pthread_create,
     (pthread_t *thread, const pthread_attr_t *options, void *(*run)(void *), void *user), thread, options, run, user)

WRAP(EIO, int, -1, open64, (const char *path, int flags, mode_t mode), path, flags, mode)
WRAP(EIO, ssize_t, -1, pread64, (int file, void *data, size_t size, off_t offset), file, data, size, offset)
WRAP(EIO, ssize_t, -1, write, (int file, const void *data, size_t size), file, data, size)
WRAP(EIO, ssize_t, -1, sendfile64, (int to, int from, off_t *offset, size_t size), to, from, offset, size)
WRAP(EIO, int, -1, fsync, (int file), file)
WRAP(EIO, int, -1, fchmod, (int file, mode_t mode), file, mode)
WRAP(EIO, int, -1, fstat64, (int file, struct stat *status), file, status)
WRAP(EIO, int, -1, stat64, (const char *path, struct stat *status), path, status)
WRAP(EIO, int, -1, lstat64, (const char *path, struct stat *status), path, status)
WRAP(EIO, int, -1, access, (const char *path, int mode), path, mode)
WRAP(EIO, int, -1, rename, (const char *from, const char *to), from, to)
WRAP(EIO, int, -1, link, (const char *from, const char *to), from, to)
WRAP(EIO, int, -1, remove, (const char *path), path)
WRAP(EIO, int, -1, mkdir, (const char *path, mode_t mode), path, mode)
WRAP(EIO, char *, NULL, mkdtemp, (char *pattern), pattern)
WRAP(EIO, char *, NULL, realpath, (const char *path, char *real), path, real)
WRAP(EIO, int, -1, scandir64, (const char *path, struct dirent ***entries, entry_filter *filter, entry_order *order),
     path, entries, filter, order)
WRAP(EIO, int, -1, inotify_init1, (int flags), flags)
WRAP(EIO, int, -1, inotify_add_watch, (int watcher, const char *path, uint32_t mask), watcher, path, mask)
WRAP(EIO, int, -1, eventfd, (unsigned value, int flags), value, flags)
// clang-format on

// The descriptor is gone even when close() fails.
DECLARE(int, close, (int file));
int __wrap_close(int file) {
    int result = __real_close(file);
    return fails("close", EIO) ? -1 : result;
}
// NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses)
