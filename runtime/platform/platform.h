// What the host alone asks of the operating system. Modules get os.h, whose table is here too.
#pragma once

#include <rekindle/os.h>

#include <stdarg.h>

extern const rkn_os_api os_table;

// Engine locks and allocator calls that are open on this thread. A fault inside one cannot be rolled back.
unsigned platform_locks_held(void);

// This thread goes on alone after a fault that the process will not survive. It breaks the locks that others
// were left holding, and must not touch what the C library's allocator has given them.
void platform_begin_rescue(void);
bool platform_is_rescuing(void);

// The host's own locks exist before the heap does.
typedef enum {
    HOST_LOCK_DESCRIBE,
    HOST_LOCK_LOADER,
    HOST_LOCK_LOG,
    HOST_LOCK_INTERN,
    HOST_LOCK_HEAP,
    HOST_LOCK_COUNT
} host_lock;
void platform_lock(host_lock lock);
void platform_unlock(host_lock lock);

// Runs `cleanup` when this thread ends, unless it is the main one.
void platform_at_thread_exit(void (*cleanup)(void));

// vsnprintf() and strtod() in the C locale.
int platform_format(char *text, size_t size, const char *format, va_list arguments) RKN_PRINTF(3, 0);
double platform_parse_number(const char *text, const char **end);

// SIGINT and SIGTERM only set a flag.
void platform_catch_interrupts(void);
bool platform_interrupted(void);

// The second ends a line that has been left open on standard output since the first.
void platform_track_output(void);
void platform_end_output_line(void);

size_t platform_page_size(void); // The processor's own, which divides RKN_PAGE_SIZE.
uint64_t platform_random_seed(void);
bool platform_stderr_has_color(void);
bool platform_run_without_stderr(bool (*run)(void));

static inline bool platform_exists(const char *path) { return rkn_os_stat(path, NULL) != RKN_OS_MISSING; }

// Paths. All are absolute and interned.

typedef enum { USER_DATA, USER_CONFIG, USER_CACHE } user_folder;
const char *platform_user_folder(user_folder which);
const char *platform_program_path(void);

// `path` against `folder`, or against the working directory if that is NULL. It need not exist.
const char *platform_absolute(const char *folder, const char *path);
const char *platform_parent(const char *path);
const char *platform_file_name(const char *path);

// A folder of this process alone, made on first use and removed at exit; NULL on failure.
const char *platform_temporary_folder(void);
void platform_remove_temporary(void);

// Shared libraries

#define PLATFORM_LIBRARY_SUFFIX ".so"

typedef struct {
    void *handle;
    uintptr_t base, begin, end;
    char build_id[65];
} platform_library;

// Checks that `file` is whole before it maps it. `origin` is the file that it is a copy of, or itself.
bool platform_library_open(const char *file, const char *origin, platform_library *library);
void platform_library_of_program(platform_library *library);
const void *platform_library_find(const platform_library *library, const char *symbol);
void platform_library_close(platform_library *library);
