// The log, assertions, and the one way to report failure. Any thread.
//
// A function that can fail returns false, NULL or a null handle, and rkn_error() then says why:
//
//     if (!file) return rkn_fail("%s: cannot open the map: %s", path, rkn_error());
//
// A message says what happened, where, and what to do. It goes to standard error and the log file.
#pragma once

#include <rekindle/base.h>

typedef enum {
    RKN_LOG_TRACE,
    RKN_LOG_DEBUG,
    RKN_LOG_INFO,
    RKN_LOG_WARN,
    RKN_LOG_ERROR,
    RKN_LOG_OFF
} rkn_log_level;

typedef struct {
    const char *subsystem;
    const char *text; // Valid during the call.
    uint64_t frame;
    uint32_t level;   // rkn_log_level
    uint32_t repeats; // 0 for a new message; otherwise how often the last one came again.
} rkn_log_entry;

// Runs on the thread that logs, under the log's lock: it must not log.
typedef void rkn_log_listener(const rkn_log_entry *entry);

typedef struct {
    void (*write)(rkn_log_level level, const char *subsystem, const char *format, ...) RKN_PRINTF(3, 4);
    void (*write_raw)(const char *text, size_t size);
    bool (*fail)(const char *format, ...) RKN_PRINTF(1, 2);
    const char *(*error)(void);
    void (*assertion_failed)(const char *condition, const char *place, const char *function);
    const char *(*take_assertion)(void);
    void (*listen)(const char *name, rkn_log_listener *listener);
    bool (*muffle)(bool (*run)(void));
} rkn_log_api;

#define RKN_LOG_INTERFACE "rkn.log/1", "host", 0, RKN_REQUIRED
RKN_INTERFACE(rkn_log, RKN_LOG_INTERFACE)

#define rkn_log(level, ...) rkn_log_table()->write(level, rkn_self.name, __VA_ARGS__)
#define rkn_log_info(...) rkn_log(RKN_LOG_INFO, __VA_ARGS__)
#define rkn_log_warn(...) rkn_log(RKN_LOG_WARN, __VA_ARGS__)
#define rkn_log_error(...) rkn_log(RKN_LOG_ERROR, __VA_ARGS__)

// With NDEBUG these two are still type-checked, but leave no code and no text in the binary.
#ifdef NDEBUG
#define RKN_LOG_VERBOSE_ 0
#else
#define RKN_LOG_VERBOSE_ 1
#endif
#define rkn_log_debug(...) (RKN_LOG_VERBOSE_ ? rkn_log(RKN_LOG_DEBUG, __VA_ARGS__) : (void)0)
#define rkn_log_trace(...) (RKN_LOG_VERBOSE_ ? rkn_log(RKN_LOG_TRACE, __VA_ARGS__) : (void)0)

// Passes text through untouched, such as a compiler's output.
RKN_INLINE void rkn_log_raw(const char *text, size_t size) { rkn_log_table()->write_raw(text, size); }

// Sets this thread's error, and is false. rkn_error() may be among the arguments.
#define rkn_fail(...) ((rkn_log_table()->fail)(__VA_ARGS__), rkn_false_())
RKN_INLINE bool rkn_false_(void) { return false; }

// The same, and logs it: for a call that games make, and whose result they seldom look at.
#define rkn_refuse(...) ((void)rkn_fail(__VA_ARGS__), rkn_log_error("%s", rkn_error()), rkn_false_())

// Why the last call on this thread failed. Never NULL.
RKN_INLINE const char *rkn_error(void) { return rkn_log_table()->error(); }

// Checked in every build. A failure is a fault: the step rolls back.
#define rkn_assert(condition) \
    ((condition) ? (void)0    \
                 : (rkn_log_table()->assertion_failed(#condition, RKN_HERE, __func__), __builtin_trap()))

// The text of the assertion that has just aborted this thread, once; otherwise NULL.
RKN_INLINE const char *rkn_log_take_assertion(void) { return rkn_log_table()->take_assertion(); }

// Replaces the listener of that name; NULL removes it.
RKN_INLINE void rkn_log_listen(const char *name, rkn_log_listener *listener) {
    rkn_log_table()->listen(name, listener);
}

// Returns run(), and meanwhile discards what libraries print on standard error, unless log.level is `debug`
// or `trace`. It holds the log's lock: `run` must not log.
RKN_INLINE bool rkn_log_muffle(bool (*run)(void)) { return rkn_log_table()->muffle(run); }
