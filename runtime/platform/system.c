// Clocks, the processor, address space, the locale and interrupts; and the os table itself.
#include "posix.h"

#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <time.h>
#include <unistd.h>

#ifdef __x86_64__
#include <cpuid.h>
#endif

static uint64_t read_clock(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
}

static uint64_t now_ns(void) { return read_clock(CLOCK_MONOTONIC); }
static uint64_t thread_cpu_ns(void) { return read_clock(CLOCK_THREAD_CPUTIME_ID); }
static int64_t unix_time(void) { return time(NULL); }

static void sleep_ns(uint64_t ns) {
    struct timespec left = {(time_t)(ns / 1000000000), (long)(ns % 1000000000)};
    while (nanosleep(&left, &left) != 0 && errno == EINTR) continue;
}

static uint32_t system_figure(int name) {
    long figure = sysconf(name);
    return figure > 0 ? (uint32_t)figure : 0;
}

static void identify_processor(rkn_cpu_info *info) {
#ifdef __x86_64__
    unsigned brand[13] = {0};
    for (size_t i = 0; i < 3; i++)
        __get_cpuid(0x80000002U + (unsigned)i, &brand[4 * i], &brand[4 * i + 1], &brand[4 * i + 2],
                    &brand[4 * i + 3]);
    const char *name = (const char *)brand;
    snprintf(info->name, sizeof info->name, "%s", name + strspn(name, " "));
    info->has_avx2 = __builtin_cpu_supports("avx2") != 0;
#else
    snprintf(info->name, sizeof info->name, "unknown");
#endif
}

static void describe_cpu(rkn_cpu_info *info, size_t size) {
    cpu_set_t allowed;
    rkn_cpu_info found = {
        .cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (uint32_t)CPU_COUNT(&allowed) : 1,
        .cache_line_bytes = system_figure(_SC_LEVEL1_DCACHE_LINESIZE),
        .l1_bytes = system_figure(_SC_LEVEL1_DCACHE_SIZE),
        .l2_bytes = system_figure(_SC_LEVEL2_CACHE_SIZE),
        .l3_bytes = system_figure(_SC_LEVEL3_CACHE_SIZE),
    };
    identify_processor(&found);
    RKN_WRITE_OUT(info, size, found);
}

#define RESERVED_PAGES (MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE)
#define HUGE_PAGE_SIZE ((size_t)2 << 20)

static void *reserve(size_t size) {
    void *pages = mmap(NULL, size, PROT_NONE, RESERVED_PAGES, -1, 0);
    if (pages != MAP_FAILED) return pages;
    os_fail("out of address space", "reserve it");
    return NULL;
}

static bool commit(void *pages, size_t size) {
    if (mprotect(pages, size, PROT_READ | PROT_WRITE) != 0) return os_fail("out of memory", "commit it");
    if (size >= 2 * HUGE_PAGE_SIZE) madvise(pages, size, MADV_HUGEPAGE);
    return true;
}

static void decommit(void *pages, size_t size) {
    madvise(pages, size, MADV_DONTNEED);
    mprotect(pages, size, PROT_NONE);
}

static void unreserve(void *pages, size_t size) {
    if (pages) munmap(pages, size);
}

const rkn_os_api os_table = {
    .open = os_open,
    .read = os_read,
    .write = os_write,
    .close = os_close,
    .read_all = os_read_all,
    .replace = os_replace,
    .copy = os_copy,
    .info = os_info,
    .list = os_list,
    .make_folders = os_make_folders,
    .rename = os_rename,
    .remove = os_remove,
    .remove_tree = os_remove_tree,
    .real_path = os_real_path,
    .watcher_create = os_watcher_create,
    .watcher_destroy = os_watcher_destroy,
    .watch = os_watch,
    .watcher_poll = os_watcher_poll,
    .watcher_wake = os_watcher_wake,
    .thread_start = os_thread_start,
    .thread_join = os_thread_join,
    .lock_create = os_lock_create,
    .lock_destroy = os_lock_destroy,
    .lock_enter = os_lock_enter,
    .lock_leave = os_lock_leave,
    .lock_wait = os_lock_wait,
    .lock_notify = os_lock_notify,
    .now_ns = now_ns,
    .thread_cpu_ns = thread_cpu_ns,
    .unix_time = unix_time,
    .sleep = sleep_ns,
    .cpu = describe_cpu,
    .reserve = reserve,
    .commit = commit,
    .decommit = decommit,
    .unreserve = unreserve,
};

// A game may call setlocale(); the engine's files and messages must not notice.
static locale_t c_locale;
static void make_c_locale(void) { c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0); }

static locale_t enter_c_locale(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_c_locale);
    return uselocale(c_locale);
}

int platform_format(char *text, size_t size, const char *format, va_list arguments) {
    locale_t previous = enter_c_locale();
    int length = vsnprintf(text, size, format, arguments);
    uselocale(previous);
    return length;
}

double platform_parse_number(const char *text, const char **end) {
    locale_t previous = enter_c_locale();
    char *stop;
    double number = strtod(text, &stop);
    uselocale(previous);
    if (end) *end = stop;
    return number;
}

#define PATIENCE_NS UINT64_C(2000000000)

static _Atomic uint64_t interrupted_ns;

// One that comes again after a while means that the first got nowhere. Sooner it is only an echo, as from
// `timeout`.
static void note_interrupt(int signal_number) {
    uint64_t first = 0, now = now_ns();
    if (atomic_compare_exchange_strong(&interrupted_ns, &first, now) || now < first + PATIENCE_NS) return;
    signal(signal_number, SIG_DFL);
    raise(signal_number);
}

void platform_catch_interrupts(void) {
    struct sigaction action = {.sa_handler = note_interrupt, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    // The terminal was closed, unless `nohup` has said not to mind.
    if (signal(SIGHUP, SIG_IGN) != SIG_IGN) sigaction(SIGHUP, &action, NULL);
    signal(SIGXFSZ, SIG_IGN); // A file size limit becomes a failed write.
}

// glibc counts a stream's column, from one, once that is set.
void platform_track_output(void) {
#ifdef __GLIBC__
    stdout->_cur_column = 1;
#endif
}

void platform_end_output_line(void) {
#ifdef __GLIBC__
    if (fflush(stdout) == 0 && stdout->_cur_column > 1) putchar('\n');
#endif
}

bool platform_interrupted(void) { return interrupted_ns != 0; }

size_t platform_page_size(void) { return (size_t)sysconf(_SC_PAGESIZE); }

uint64_t platform_random_seed(void) {
    uint64_t seed;
    return getrandom(&seed, sizeof seed, GRND_NONBLOCK) == sizeof seed ? seed : read_clock(CLOCK_REALTIME);
}

bool platform_run_without_stderr(bool (*run)(void)) {
    int kept = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0), nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    bool diverted = kept >= 0 && nowhere >= 0 && dup2(nowhere, STDERR_FILENO) >= 0;
    bool result = run();
    if (diverted) dup2(kept, STDERR_FILENO);
    if (kept >= 0) close(kept);
    if (nowhere >= 0) close(nowhere);
    return result;
}

bool platform_stderr_has_color(void) {
    const char *terminal = getenv("TERM");
    return isatty(STDERR_FILENO) && !getenv("NO_COLOR") && terminal && strcmp(terminal, "dumb") != 0;
}
