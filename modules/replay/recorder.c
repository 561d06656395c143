// Records every run in memory, and with --record into a file as well.
#include "replay_state.h"

#include <rekindle/journal.h>
#include <rekindle/loader.h>
#include <rekindle/log.h>
#include <rekindle/serial.h>
#include <rekindle/snapshot.h>

// A file is added to this often, so that a run that is killed loses little.
enum { FLUSH_STEPS = 30, FLUSH_NS = 500000000 };
enum { READY_BYTES = 64 << 10 }; // Taken at the start, so that ordinary frames do not allocate.

static recorder_state *self(void) { return &replay->recorder; }

static void close_file(void) {
    if (self()->out) rkn_os_close(self()->out);
    self()->out = NULL;
}

// A file named on the command line has failed, so the run does too.
static void fail_file(void) {
    rkn_log_error("cannot record to %s: %s", self()->path, rkn_error());
    close_file();
    self()->path = NULL;
    rkn_loop_exit(1);
}

static void flush_file(void) {
    recorder_state *recorder = self();
    if (!recorder->out || recorder->written == recorder->file.size) return;
    if (!rkn_os_write(recorder->out, recorder->file.data + recorder->written,
                      recorder->file.size - recorder->written))
        fail_file();
    recorder->written = recorder->file.size;
}

static bool end_run(void) {
    if (!replay_add_steps(&self()->file, &self()->run)) return false;
    step_run_clear(&self()->run);
    flush_file();
    return true;
}

static bool write_finished(const char *path) {
    rkn_buffer *file = &self()->file;
    size_t size = file->size;
    if (!replay_add_chunk(file, CHUNK_END, (rkn_bytes){0})) return false;
    replay_set_finished(file, true);
    bool written = rkn_os_replace(path, file->data, file->size, NULL);
    replay_set_finished(file, false);
    rkn_buffer_truncate(file, size);
    return written;
}

static void finish_file(void) {
    if (!self()->out || self()->file.size == 0) return;
    bool finished = end_run();
    close_file();
    if (!self()->path) return;
    // A pipe or a device cannot be replaced, and a link must stay one.
    rkn_buffer real = {0};
    if (finished && rkn_os_stat(self()->path, NULL) == RKN_OS_FILE)
        finished = rkn_os_real_path(self()->path, &real) && write_finished(real.data);
    rkn_buffer_free(&real);
    if (!finished) fail_file();
}

// What has been written so far stays a good file.
static void lose_recording(void) {
    recorder_state *recorder = self();
    recorder->loss = rkn_intern(rkn_error());
    if (recorder->path) rkn_log_warn("the recording in %s stops here: %s", recorder->path, recorder->loss);
    finish_file();
    close_file();
    rkn_buffer_truncate(&recorder->file, 0);
    step_run_clear(&recorder->run);
}

static bool begin_file(void) {
    recorder_state *recorder = self();
    if (recorder->path && (!recorder->out || recorder->written > 0)) {
        if (recorder->written > 0) rkn_log_info("the recording in %s starts again from here", recorder->path);
        close_file();
        recorder->out = rkn_os_open(recorder->path, RKN_OS_WRITE);
        if (!recorder->out) fail_file();
    }
    recorder->written = 0;
    step_run_clear(&recorder->run);
    const char *about = rkn_intern_printf("%s %s", rkn_loop_launch()->game_id, rkn_loader_game()->build_id);
    return replay_begin(&recorder->file) &&
           replay_add_chunk(&recorder->file, CHUNK_ABOUT, (rkn_bytes){about, __builtin_strlen(about)});
}

// Only a file that the user asked for keeps what came before the break.
static void start_from_this_state(void) {
    recorder_state *recorder = self();
    bool continues = recorder->pending_break == BREAK_STATE && recorder->out && recorder->file.size > 0;
    recorder->pending_break = BREAK_NONE;
    rkn_buffer_truncate(&recorder->state, 0);
    if ((rkn_world_is_blank() || rkn_encode_world(&recorder->state, 0)) &&
        (continues ? end_run() : begin_file()) &&
        replay_add_chunk(&recorder->file, CHUNK_STATE, rkn_buffer_bytes(&recorder->state)))
        flush_file();
    else
        lose_recording();
    recorder->steps_from = recorder->file.size;
}

void recorder_break(recording_break cause) {
    if (cause > self()->pending_break) self()->pending_break = cause;
}

void recorder_before_step(void) {
    if (self()->pending_break != BREAK_NONE) start_from_this_state();
}

void recorder_step_begins(void) {
    if (rkn_loop_rerunning())
        recorder_break(BREAK_STATE);
    else
        self()->in_live_step = true;
}

void recorder_after_step(void) {
    recorder_state *recorder = self();
    if (!recorder->in_live_step) return;
    recorder->in_live_step = false;
    // Whatever replaced the world in the step will do so in a replay too.
    recorder->pending_break = BREAK_NONE;
    if (recorder->file.size == 0) return;

    bool ends_run = recorder->run.count + 1 >= (recorder->out ? FLUSH_STEPS : REPLAY_MAX_RUN);
    uint64_t hash;
    bool has_hash = (recorder->out || ends_run) && rkn_hash_world(&hash);
    if (recorder->out && !has_hash)
        rkn_log_warn("the recording in %s cannot check a step: %s", recorder->path, rkn_error());
    if (recorder->out && recorder->run.count == 0) recorder->run_began_ns = rkn_os_now_ns();
    if (!step_run_add(&recorder->run, rkn_journal_current(), has_hash ? &hash : NULL) ||
        (ends_run && !end_run()))
        lose_recording();
    else if (!recorder->out &&
             recorder->file.size - recorder->steps_from + recorder->run.journals.size > recorder->limit)
        recorder_break(BREAK_STATE);
}

// For when steps are slow or paused.
void recorder_end_frame(void) {
    recorder_state *recorder = self();
    if (!recorder->out || recorder->run.count == 0) return;
    if (rkn_os_now_ns() - recorder->run_began_ns > FLUSH_NS && !end_run()) lose_recording();
}

static bool has_recording(void) {
    return self()->file.size > 0 || rkn_fail("%s", self()->loss ? self()->loss : "no step has run yet");
}

bool recorder_write(const char *path) { return has_recording() && end_run() && write_finished(path); }

bool recorder_end_with(const rkn_bytes *journal) {
    recorder_state *recorder = self();
    if (!recorder->in_live_step && recorder->pending_break != BREAK_NONE && rkn_loader_game())
        start_from_this_state();
    recorder->in_live_step = false;
    recorder_break(BREAK_ALL);
    if (!has_recording() || !end_run() || (journal && !step_run_add(&recorder->run, *journal, NULL)))
        return false;
    finish_file();
    return true;
}

void recorder_finish(void) {
    if (self()->out && self()->file.size == 0 && rkn_loader_game()) start_from_this_state();
    finish_file();
    close_file();
}

// Opened now, so that a bad path is found before the game is played.
void recorder_ready(void) {
    self()->path = rkn_loop_launch()->record;
    if (!self()->path || (rkn_loop_launch()->replay && !replay->player.is_open)) return;
    self()->out = rkn_os_open(self()->path, RKN_OS_WRITE);
    if (!self()->out) fail_file();
}

void recorder_configure(void) { self()->limit = (size_t)rkn_config_int("replay.memory"); }

static bool reserve(rkn_buffer *buffer) {
    if (!rkn_buffer_extend(buffer, READY_BYTES)) return false;
    rkn_buffer_truncate(buffer, 0);
    return true;
}

bool recorder_start(void) {
    self()->pending_break = BREAK_ALL;
    recorder_configure();
    return reserve(&self()->file) && reserve(&self()->run.journals);
}

void recorder_release(void) {
    close_file();
    rkn_buffer_free(&self()->file);
    rkn_buffer_free(&self()->run.journals);
    rkn_buffer_free(&self()->state);
}
