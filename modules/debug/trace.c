// Writes the profile in the Chrome trace format, which chrome://tracing and Perfetto open.
#include "state.h"

enum { MAX_THREADS = 64 };

typedef struct {
    rkn_buffer text;
    const void *threads[MAX_THREADS];
    size_t thread_count;
} trace_file;

static size_t thread_number(trace_file *file, const void *thread) {
    for (size_t i = 0; i < file->thread_count; i++)
        if (file->threads[i] == thread) return i;
    if (file->thread_count == MAX_THREADS) return MAX_THREADS;
    file->threads[file->thread_count] = thread;
    return file->thread_count++;
}

static void write_span(trace_file *file, const time_span *span) {
    rkn_buffer_printf(
        &file->text,
        ",\n{\"ph\":\"X\",\"pid\":1,\"tid\":%zu,\"ts\":%.3f,\"dur\":%.3f,\"cat\":\"%s\",\"name\":\"",
        thread_number(file, span->thread), (double)span->begin_ns / 1e3,
        (double)(span->end_ns - span->begin_ns) / 1e3, span->category);
    for (const char *at = span->name; *at; at++) {
        bool is_plain = (uint8_t)*at >= ' ' && *at != '"' && *at != '\\';
        rkn_buffer_printf(&file->text, is_plain ? "%c" : "\\u%04x", *at);
    }
    rkn_buffer_printf(&file->text, "\"}");
}

bool trace_write(const char *path) {
    profile_state *profile = &debug->profile;
    if (!path) return rkn_fail("cannot write the trace: its path is NULL");
    if (rkn_loop_rerunning()) return true;
    trace_file file = {.threads = {profile->main_thread}, .thread_count = 1};
    rkn_buffer_printf(
        &file.text,
        "{\"displayTimeUnit\":\"ms\",\"traceEvents\":[\n"
        "{\"ph\":\"M\",\"pid\":1,\"tid\":0,\"name\":\"thread_name\",\"args\":{\"name\":\"main\"}}");
    rkn_lock_enter(profile->lock);
    uint64_t end = profile->span_count;
    for (uint64_t i = end > MAX_SPANS ? end - MAX_SPANS : 0; i < end; i++)
        write_span(&file, &profile->spans[i % MAX_SPANS]);
    rkn_lock_leave(profile->lock);
    rkn_buffer_printf(&file.text, "\n]}\n");
    bool written = !file.text.failed && rkn_os_replace(path, file.text.data, file.text.size, NULL);
    rkn_buffer_free(&file.text);
    return written || rkn_fail("cannot write the trace: %s", rkn_error());
}

void trace_save(void) {
    const char *folder = rkn_loop_launch()->user_data;
    const char *path = rkn_text_format("%s/trace-%lld.json", folder, (long long)rkn_os_unix_time());
    bool written = rkn_os_make_folders(folder) && trace_write(path);
    const char *message =
        written ? rkn_text_format("wrote the trace to %s", path) : rkn_text_format("%s", rkn_error());
    rkn_log(written ? RKN_LOG_INFO : RKN_LOG_ERROR, "%s", message);
    notice_post(written ? COLOR_GREEN : COLOR_RED, message);
}
