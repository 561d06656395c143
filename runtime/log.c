// The log: filters, folding of repeats, and each thread's last error. It allocates nothing.
#include "host.h"

#include "platform/platform.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_MESSAGE = 8192,
    MAX_ERROR = 2048,
    MAX_NAME = 32,
    MAX_FILTERS = 64,
    MAX_LISTENERS = 8,
    MAX_RECENT = 16
};

// A message that comes again this soon is counted, not printed; the count appears when it ends, or now and
// then.
#define FOLD_WINDOW_NS 250000000U
#define FOLD_REPORT_NS UINT64_C(10000000000)

typedef struct {
    uint64_t hash, last_ns, reported_ns;
    uint32_t level, repeats;
    char subsystem[MAX_NAME], text[256];
} recent_message;

typedef struct {
    char subsystem[MAX_NAME];
    rkn_log_level level;
} filter;

static struct {
    rkn_log_level level;
    filter filters[MAX_FILTERS];
    size_t filter_count;
    struct {
        char name[MAX_NAME];
        rkn_log_listener *call;
    } listeners[MAX_LISTENERS];
    recent_message recent[MAX_RECENT];
    rkn_os_file *file;
    const char *file_path;
} log_state = {.level = RKN_LOG_INFO};

static _Thread_local char last_error[MAX_ERROR];
static _Thread_local bool has_failed_assertion;

static const char *const level_names[] = {"trace", "debug", "info", "warning", "error"};

// The functions from here to log_message() run under the lock.

static void print_to_terminal(const rkn_log_entry *entry, const char *suffix) {
    static const char *const colors[] = {"\33[2m", "\33[2m", "", "\33[1;33m", "\33[1;31m"};
    bool color = platform_stderr_has_color();
    if (entry->level == RKN_LOG_INFO)
        fprintf(stderr, "%s%s\n", entry->text, suffix);
    else
        fprintf(stderr, "%s%s:%s %s%s\n", color ? colors[entry->level] : "", level_names[entry->level],
                color ? "\33[0m" : "", entry->text, suffix);
}

static void write_to_file(const char *text, size_t size) {
    if (!log_state.file) return;
    char kept[MAX_ERROR]; // The caller may still need its error.
    memcpy(kept, last_error, sizeof kept);
    rkn_os_write(log_state.file, text, size);
    memcpy(last_error, kept, sizeof kept);
}

static void emit(rkn_log_entry entry) {
    char suffix[48] = "";
    if (entry.repeats)
        snprintf(suffix, sizeof suffix, " (%u more time%s)", entry.repeats, entry.repeats > 1 ? "s" : "");
    entry.frame = rkn_loop_frame();
    print_to_terminal(&entry, suffix);
    if (log_state.file) {
        static char line[MAX_MESSAGE + 160];
        snprintf(line, sizeof line, "%7llu %-7s %-9.32s %s%s\n", (unsigned long long)entry.frame,
                 level_names[entry.level], entry.subsystem, entry.text, suffix);
        write_to_file(line, strlen(line));
    }
    for (size_t i = 0; i < MAX_LISTENERS; i++)
        if (log_state.listeners[i].call) log_state.listeners[i].call(&entry);
}

static void report_repeats(recent_message *message, uint64_t now) {
    if (message->repeats)
        emit((rkn_log_entry){message->subsystem, message->text, 0, message->level, message->repeats});
    message->repeats = 0;
    message->reported_ns = now;
}

static bool fold(const rkn_log_entry *entry) {
    uint64_t now = rkn_os_now_ns(), hash = rkn_hash(entry->text, strlen(entry->text)) + entry->level;
    recent_message *slot = log_state.recent;
    for (recent_message *each = log_state.recent; each < log_state.recent + MAX_RECENT; each++) {
        if (each->hash == hash && now - each->last_ns < FOLD_WINDOW_NS) {
            each->last_ns = now;
            each->repeats++;
            return true;
        }
        if (each->last_ns < slot->last_ns) slot = each;
    }
    report_repeats(slot, now);
    *slot = (recent_message){.hash = hash, .last_ns = now, .reported_ns = now, .level = entry->level};
    snprintf(slot->subsystem, sizeof slot->subsystem, "%s", entry->subsystem);
    snprintf(slot->text, sizeof slot->text, "%.*s", (int)strcspn(entry->text, "\n"), entry->text);
    return false;
}

static rkn_log_level level_for(const char *subsystem) {
    for (size_t i = 0; i < log_state.filter_count; i++)
        if (rkn_equal_nocase(log_state.filters[i].subsystem, subsystem)) return log_state.filters[i].level;
    return log_state.level;
}

static void log_message(rkn_log_level level, const char *subsystem, const char *text, bool may_fold) {
    rkn_log_entry entry = {.subsystem = subsystem ? subsystem : "game", .text = text, .level = level};
    platform_lock(HOST_LOCK_LOG);
    if (level < RKN_LOG_OFF && level >= level_for(entry.subsystem) && !(may_fold && fold(&entry)))
        emit(entry);
    platform_unlock(HOST_LOCK_LOG);
}

void log_unfolded(rkn_log_level level, const char *text) { log_message(level, rkn_self.name, text, false); }

RKN_PRINTF(3, 4)
static void write_message(rkn_log_level level, const char *subsystem, const char *format, ...) {
    char text[MAX_MESSAGE];
    va_list arguments;
    va_start(arguments, format);
    platform_format(text, sizeof text, format, arguments); // A bad argument faults here, outside the lock.
    va_end(arguments);
    log_message(level, subsystem, text, true);
}

static void write_raw(const char *text, size_t size) {
    if (size == 0) return;
    platform_lock(HOST_LOCK_LOG);
    fwrite(text, 1, size, stderr);
    write_to_file(text, size);
    platform_unlock(HOST_LOCK_LOG);
}

RKN_PRINTF(1, 2) static bool fail(const char *format, ...) {
    char text[MAX_ERROR]; // The old error may be an argument.
    va_list arguments;
    va_start(arguments, format);
    platform_format(text, sizeof text, format, arguments);
    va_end(arguments);
    memcpy(last_error, text, strlen(text) + 1);
    return false;
}

static const char *error(void) { return last_error; }

static void assertion_failed(const char *condition, const char *place, const char *function) {
    fail("%s: assertion `%s` failed in %s()", place, condition, function);
    has_failed_assertion = true;
    log_unfolded(RKN_LOG_ERROR, last_error);
    abort();
}

static const char *take_assertion(void) {
    bool has_failed = has_failed_assertion;
    has_failed_assertion = false;
    return has_failed ? last_error : NULL;
}

static void listen(const char *name, rkn_log_listener *listener) {
    platform_lock(HOST_LOCK_LOG);
    size_t slot = MAX_LISTENERS;
    for (size_t i = 0; i < MAX_LISTENERS; i++) {
        if (strncmp(log_state.listeners[i].name, name, MAX_NAME - 1) == 0) log_state.listeners[i].call = NULL;
        if (!log_state.listeners[i].call) slot = i;
    }
    if (slot < MAX_LISTENERS) {
        snprintf(log_state.listeners[slot].name, MAX_NAME, "%s", name);
        log_state.listeners[slot].call = listener;
    }
    platform_unlock(HOST_LOCK_LOG);
    if (slot == MAX_LISTENERS)
        rkn_log_warn("the log has %d listeners, and no room for %s", MAX_LISTENERS, name);
}

static bool muffle(bool (*run)(void)) {
    platform_lock(HOST_LOCK_LOG);
    bool result = log_state.level > RKN_LOG_DEBUG ? platform_run_without_stderr(run) : run();
    platform_unlock(HOST_LOCK_LOG);
    return result;
}

static void switch_file(const char *path) {
    if (path == log_state.file_path) return;
    log_state.file_path = path;
    rkn_os_file *file = NULL;
    if (path && rkn_os_make_folders(platform_parent(path))) file = rkn_os_open(path, RKN_OS_WRITE);
    if (path && !file) rkn_log_warn("%s: %s", rkn_config_place("log.file"), rkn_error());
    platform_lock(HOST_LOCK_LOG);
    rkn_os_file *old = log_state.file;
    log_state.file = file;
    platform_unlock(HOST_LOCK_LOG);
    rkn_os_close(old);
}

void log_configure(void) {
    filter filters[MAX_FILTERS];
    size_t count = 0;
    const char *key;
    for (size_t i = 0; count < MAX_FILTERS && (key = rkn_config_key_at("log", i)); i++) {
        if (strcmp(key, "log.level") == 0 || strcmp(key, "log.file") == 0) continue;
        snprintf(filters[count].subsystem, MAX_NAME, "%s", key + strlen("log."));
        filters[count++].level = (rkn_log_level)rkn_config_int(key);
    }
    rkn_log_level level = (rkn_log_level)rkn_config_int("log.level");
    platform_lock(HOST_LOCK_LOG);
    log_state.level = level;
    log_state.filter_count = count;
    memcpy(log_state.filters, filters, count * sizeof *filters);
    platform_unlock(HOST_LOCK_LOG);

    // A command such as `build` must not empty the file of a game that is running.
    const char *file = rkn_config_text("log.file");
    switch_file(*file && launch_runs_a_game() ? rkn_config_path("log.file", file) : NULL);
}

static void report_folded(bool all) {
    platform_lock(HOST_LOCK_LOG);
    uint64_t now = rkn_os_now_ns();
    for (recent_message *each = log_state.recent; each < log_state.recent + MAX_RECENT; each++)
        if (all || now - each->last_ns >= FOLD_WINDOW_NS || now - each->reported_ns >= FOLD_REPORT_NS)
            report_repeats(each, now);
    platform_unlock(HOST_LOCK_LOG);
}

void log_end_frame(void) { report_folded(false); }
void log_flush_repeats(void) { report_folded(true); }

void log_close(void) {
    log_flush_repeats();
    switch_file(NULL);
}

const rkn_log_api log_table = {
    .write = write_message,
    .write_raw = write_raw,
    .fail = fail,
    .error = error,
    .assertion_failed = assertion_failed,
    .take_assertion = take_assertion,
    .listen = listen,
    .muffle = muffle,
};
