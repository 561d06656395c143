#include "report.h"

#include <rekindle/loader.h>
#include <rekindle/reflect.h>
#include <rekindle/time.h>
#include <rekindle/world.h>

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static const rkn_fault_frame unknown_frame = {.module = "?", .function = "", .file = "", .folder = ""};

static const void *as_pointer(uintptr_t address) { return (const void *)address; }

void report_begin(report *made, const rkn_trap *trap, const char *scene) {
    made->trap = *trap;
    snprintf(made->scene, sizeof made->scene, "%s", scene);
    made->fault = (rkn_fault){
        .message = made->message,
        .report = made->text,
        .scene = made->scene,
        .last_memory_operation = made->trap.last_memory_operation,
        .replay = "",
        .frames = made->frames,
        .kind = trap->kind,
        .phase = rkn_loop_phase(),
        .number = made->fault.number + 1,
        .frame = rkn_loop_frame(),
        .step = rkn_time_steps(),
        .tick = rkn_time_ticks(),
    };
}

// Frames

static void add_frame(report *made, rkn_fault_frame frame) {
    if (made->fault.frame_count < MAX_FRAMES) made->frames[made->fault.frame_count++] = frame;
}

static void add_frames_at(report *made, uintptr_t address, bool with_source) {
    const rkn_loaded *code = rkn_loader_holding(as_pointer(address));
    rkn_fault_frame frame = unknown_frame;
    frame.offset = address;
    rkn_code_origin origin;
    if (rkn_guard_origin(address, &origin)) {
        const char *slash = strrchr(origin.path, '/');
        frame.module = slash ? slash + 1 : origin.path;
        frame.function = origin.symbol ? origin.symbol : "";
        frame.offset = origin.offset;
    }
    if (code) frame.module = code->module->name;
    frame.in_game = code && code->game;

    rkn_source_place places[8];
    size_t count =
        code && with_source ? rkn_reflect_locate(code->file, frame.offset, places, RKN_COUNT(places)) : 0;
    for (size_t i = 0; i < count; i++) {
        frame.function = places[i].function;
        frame.file = places[i].file;
        frame.folder = places[i].folder;
        frame.line = places[i].line;
        add_frame(made, frame);
    }
    if (count > 0) return;
    // A packed game has no lines, but its schema knows its functions.
    const rkn_symbol *symbol = code && with_source ? rkn_symbol_at(as_pointer(address)) : NULL;
    if (symbol) frame.function = symbol->name;
    add_frame(made, frame);
}

// The wrappers of the engine's headers are inlined into the game, but the mistake is their caller's.
static bool is_games_own(const rkn_fault_frame *frame) {
    return frame->in_game && strncmp(frame->function, "rkn_", 4) != 0 &&
           !strstr(frame->file, "/usr/include/");
}

void report_find_frames(report *made, bool with_source) {
    rkn_fault *fault = &made->fault;
    fault->frame_count = 0;
    for (uint32_t i = 0; i < made->trap.frame_count; i++)
        add_frames_at(made, made->trap.frames[i], with_source);
    fault->where = fault->frame_count ? made->frames[0] : unknown_frame;
    for (uint32_t i = fault->frame_count; i-- > 0;)
        if (is_games_own(&made->frames[i])) fault->where = made->frames[i];
}

// Text

void report_append(report *made, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int size = vsnprintf(made->text + made->size, sizeof made->text - made->size, format, arguments);
    va_end(arguments);
    if (size > 0) made->size += (size_t)size;
    if (made->size >= sizeof made->text) made->size = sizeof made->text - 1;
}

static const char *phase_name(uint32_t phase) {
    switch (phase) {
    case RKN_PHASE_INIT: return "init";
    case RKN_PHASE_UI: return "ui";
    case RKN_PHASE_TICK: return "tick";
    case RKN_PHASE_DRAW: return "draw";
    case RKN_PHASE_STEP_BEGIN: return "the start of a step";
    case RKN_PHASE_STEP_END: return "the end of a step";
    default: return "the engine";
    }
}

static void append_place(report *made, const rkn_fault_frame *frame) {
    // Paths are shown from the project's folder, as the compiler's messages have them.
    const char *project = rkn_loop_launch()->project, *file = frame->file;
    size_t size = project ? strlen(project) : 0;
    if (size > 0 && strncmp(file, project, size) == 0 && file[size] == '/') file += size + 1;
    if (frame->line)
        report_append(made, "%s:%u", file, frame->line);
    else
        report_append(made, "%s+0x%" PRIxPTR, frame->module, frame->offset);
}

static void append_headline(report *made) {
    const rkn_fault *fault = &made->fault;
    if (fault->where.module != unknown_frame.module) {
        append_place(made, &fault->where);
        report_append(made, ": ");
    }
    report_append(made, "%s in ", rkn_trap_name(fault->kind));
    if (*fault->where.function)
        report_append(made, "%s()", fault->where.function);
    else
        report_append(made, "%s", phase_name(fault->phase));
    report_append(made, ", tick %" PRIu64 ".", fault->tick);
}

static bool in_callback(uint32_t phase) {
    return phase == RKN_PHASE_INIT || phase == RKN_PHASE_UI || phase == RKN_PHASE_TICK ||
           phase == RKN_PHASE_DRAW;
}

static void append_cause(report *made) {
    const rkn_trap *trap = &made->trap;
    const rkn_block *block =
        trap->kind == RKN_TRAP_OVERRUN ? rkn_world_block_holding(as_pointer(trap->address)) : NULL;
    if (trap->assertion[0]) report_append(made, "\n  %s", trap->assertion);
    if (block)
        report_append(made, "\n  a write went past the end of \"%s\", which has %zu bytes", block->name,
                      block->count * block->stride);
    if (trap->kind >= RKN_TRAP_NULL_READ && trap->kind <= RKN_TRAP_BAD_CALL &&
        trap->kind != RKN_TRAP_BAD_POINTER)
        report_append(made, "\n  address: 0x%" PRIxPTR, trap->address);
    if (trap->kind == RKN_TRAP_HANG)
        report_append(made, "\n  if this is honest work, raise fault.hang_seconds");
    if (made->fault.frame_count && !made->fault.where.in_game && in_callback(made->fault.phase))
        report_append(
            made, "\n  if the game made this call, build it with -fno-optimize-sibling-calls to see where");
}

static void append_backtrace(report *made) {
    const rkn_fault_frame *frames = made->frames;
    uint32_t count = made->fault.frame_count;
    if (count > 0) report_append(made, "\n  backtrace:");
    // How the engine came to call the game is the same in every report.
    uint32_t shown = count;
    for (uint32_t i = 0; i < count; i++)
        if (frames[i].in_game) shown = i + 1;
    for (uint32_t i = 0, next; i < shown; i = next) {
        for (next = i + 1; next < count && frames[next].offset == frames[i].offset &&
                           frames[next].line == frames[i].line &&
                           frames[next].function == frames[i].function;)
            next++;
        report_append(made, "\n    #%-2u %s%s", i, frames[i].function, *frames[i].function ? "() at " : "");
        append_place(made, &frames[i]);
        if (next > i + 1) report_append(made, ", %u times%s", next - i, next == count ? " or more" : "");
    }
}

static bool is_in_backtrace(const report *made, const rkn_loaded *code) {
    for (uint32_t i = 0; i < made->trap.frame_count; i++)
        if (made->trap.frames[i] >= code->begin && made->trap.frames[i] < code->end) return true;
    return false;
}

// Whoever has the symbols needs to know which builds the bare addresses are of.
static void append_build_ids(report *made) {
    const rkn_loaded *code;
    for (size_t i = 0; (code = rkn_loader_running_at(i)); i++)
        if (*code->build_id && (code->game || (!made->fault.where.line && is_in_backtrace(made, code))))
            report_append(made, "\n  build id of %s: %s", code->module->name, code->build_id);
}

void report_compose(report *made, const char *outcome) {
    const rkn_fault *fault = &made->fault;
    made->size = 0;
    append_headline(made);
    snprintf(made->message, sizeof made->message, "%.*s", (int)sizeof made->message - 1, made->text);
    report_append(made, " %s", outcome);
    append_cause(made);
    report_append(made, "\n  in %s, frame %" PRIu64 ", step %" PRIu64, phase_name(fault->phase), fault->frame,
                  fault->step);
    if (*fault->scene) report_append(made, ", scene %s", fault->scene);
    report_append(made, "\n  last memory operation: %s",
                  *fault->last_memory_operation ? fault->last_memory_operation : "none");
    append_backtrace(made);
    append_build_ids(made);
    if (*fault->replay) report_append(made, "\n  to see it again: --replay %s", fault->replay);
}
