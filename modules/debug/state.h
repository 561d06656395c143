// The parts of the debug module, and the state that they share. None of it is in the world.
#pragma once

#include "gui.h"

#include <rekindle/containers.h>
#include <rekindle/debug.h>
#include <rekindle/entity.h>
#include <rekindle/log.h>
#include <rekindle/loop.h>
#include <rekindle/os.h>
#include <rekindle/schema.h>
#include <rekindle/timeline.h>

// profile.c: where the time goes. trace.c writes it out, and panel_frame.c shows it.

enum { PROFILE_FRAMES = 120, MAX_SERIES = 128, MAX_SPANS = 32768, MAX_NESTED = 256, MAX_NAME = 32 };

typedef enum { WORK_LOGIC, WORK_RENDER, WORK_OTHER, WORK_ZONE } work_kind;

typedef struct {
    char name[MAX_NAME];
    uint64_t begin_ns, end_ns;
    const void *thread; // Anything that tells threads apart.
    const char *category;
} time_span;

// What one module, or all zones of one name, took in each frame.
typedef struct {
    char name[MAX_NAME];
    work_kind kind;
    uint64_t running_ns;
    float ms[PROFILE_FRAMES];
    float mean_ms, peak_ms;
} time_series;

typedef struct {
    rkn_lock *lock; // Zones end on any thread.
    time_series series[MAX_SERIES];
    size_t series_count;
    time_span *spans; // A ring.
    uint64_t span_count, frames, frame_began_ns;
    struct {
        uint64_t begin_ns, length_ns;
    } finished[MAX_NESTED]; // Hooks that a later one may turn out to have run.
    size_t finished_count;
    const void *main_thread;
    bool frozen;
} profile_state;

bool profile_start(void);
void profile_release(void);
void profile_observe(const char *module, rkn_phase phase, uint64_t begin_ns, uint64_t end_ns);
uint64_t profile_begin_zone(void);
void profile_end_zone(const char *name, uint64_t begin_ns);
void profile_next_frame(void);
bool trace_write(const char *path);
void trace_save(void);
void frame_panel(gui_list *list);
void frame_summary(rkn_rect rect);

// sketches.c: what games draw through debug.h.

typedef enum { CLOCK_FRAME, CLOCK_STEP, CLOCK_TICK, CLOCK_COUNT } sketch_clock;

typedef struct {
    struct sketch *items; // A ring, in the order of their times.
    uint64_t first, end;
    uint64_t now, longest;
} sketch_ring;

typedef struct {
    rkn_lock *lock;
    sketch_ring rings[CLOCK_COUNT];
    sketch_clock clock; // Of the code that is running.
    bool hidden;
} sketch_state;

void sketch_line(const rkn_debug_line_desc *desc, size_t size);
void sketch_rect(const rkn_debug_rect_desc *desc, size_t size);
void sketch_circle(const rkn_debug_circle_desc *desc, size_t size);
void sketch_label(vec2s pos, const char *format, ...) RKN_PRINTF(2, 3);
void sketch_print(const char *format, ...) RKN_PRINTF(1, 2);
void sketches_begin(sketch_clock clock, uint64_t now);
void sketches_resume(sketch_clock clock);
void sketches_paint(rkn_rect free_area);
void sketches_release(void);

// logbook.c

enum { LOG_LINES = 512 };

typedef struct {
    char subsystem[MAX_NAME], text[480];
    uint64_t frame;
    uint32_t level;
} log_line;

typedef struct {
    rkn_lock *lock;
    log_line *lines; // A ring.
    uint64_t first, end;
    uint32_t hidden_levels; // Bits.
    char filter[MAX_FIELD];
} logbook_state;

void logbook_listen(const rkn_log_entry *entry);
void log_toolbar(rkn_rect rect);
void log_panel(gui_list *list);

// panel_tables.c

void memory_panel(gui_list *list);
void assets_panel(gui_list *list);
void modules_panel(gui_list *list);

// inspector.c, and tree.c for its values.

typedef struct {
    rkn_map toggled; // The places that are not folded or unfolded as they began.
    rkn_entity selected;
    gui_id choosing; // The enum whose names are listed.
    double dragged_from;
    bool picking;
    rkn_buffer place, text;
} inspector_state;

void inspector_toolbar(rkn_rect rect);
void inspector_panel(gui_list *list);
void inspector_select(rkn_entity entity);
bool inspector_picks(void);
void *inspector_component(rkn_entity entity, const char *name);
bool tree_fold(rkn_rect row, gui_id id, bool open_at_first);
void tree_show(gui_list *list, const char *name, const rkn_type *type, const void *address);

// bar.c, and plots.c on the same axis.

enum { MAX_PLOTS = 4, PLOT_HEIGHT = 46 };

typedef struct {
    rkn_rect rect;
    double first, span; // In positions.
} time_axis;

typedef struct {
    const char *place; // Interned.
    uint64_t first, revision;
    rkn_array(double) values;
} value_plot;

typedef struct {
    time_axis axis;
    uint64_t marking_from;
    value_plot plots[MAX_PLOTS];
    size_t plot_count;
} bar_state;

float bar_height(void);
void bar_show(rkn_rect rect);
float axis_x(const time_axis *axis, double position);
bool plots_has(const char *place);
void plots_toggle(const char *place);
void plots_clear(void);
void plots_show(rkn_rect rect);

// markers.c: what the overlay draws in the game's world.

typedef struct {
    uint64_t first;
    rkn_array(vec2s) points;
} trail_path;

typedef struct {
    const char *place;      // Interned; NULL for no trail.
    trail_path now, before; // `before` is the outcome of the previous build.
    uint64_t revision, last;
    bool colliders;
} marker_state;

vec2s point_in(const rkn_draw_view *view, vec2s pos);
void markers_follow(const char *place);
void markers_keep_outcome(void);
void markers_paint_colliders(void);
void markers_paint_trail(void);
void markers_pick(void);

// notices.c, and source.c for the lines that they quote.

enum { EXCERPT_LINES = 5, EXCERPT_COLUMNS = 200, CODE_ROW = 18 };

typedef struct {
    char lines[EXCERPT_LINES][EXCERPT_COLUMNS];
    uint32_t first, count, line;
    uint32_t column; // From 1; 0 for none.
} source_excerpt;

typedef struct {
    char text[512];
    rkn_color color;
    uint64_t until_ns, building_since_ns;
    uint64_t problem; // Tells the one that is shown from the next.
    source_excerpt excerpt;
    bool folded;
} notice_state;

void notice_post(rkn_color color, const char *text);
bool notices_pending(void);
void notices_show(rkn_rect free_area);
void source_read(source_excerpt *excerpt, const char *path, uint32_t line, uint32_t column);
void source_paint(const source_excerpt *excerpt, rkn_rect rect);

// dock.c: the layout.

typedef enum { TAB_INSPECT, TAB_FRAME, TAB_MEMORY, TAB_ASSETS, TAB_MODULES, TAB_LOG, TAB_NONE } dock_tab;

typedef struct {
    dock_tab tab;
    scroll_state scrolls[TAB_NONE];
} dock_state;

// Returns the part of the window that is left to the game.
rkn_rect dock_free_area(void);
void dock_show(void);

// module.c

enum { SETTING_COUNT = 5 };

typedef struct {
    bool open;
    float zoom;
    const char *settings[SETTING_COUNT]; // As they were last applied.

    // Of this frame.
    rkn_timeline_status time;
    rkn_draw_view world_view, screen_view;

    gui_state gui;
    dock_state dock;
    bar_state bar;
    inspector_state inspector;
    marker_state markers;
    notice_state notices;
    logbook_state log;
    sketch_state sketches;
    profile_state profile;
} debug_state;

extern debug_state *debug;
