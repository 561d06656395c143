// The debug module: where it meets the loop.
#include "state.h"

#include <rekindle/loader.h>
#include <rekindle/time.h>

#include <math.h>
#include <string.h>

enum { FIRST = -10000, ROOMY_WIDTH = 880, ROOMY_HEIGHT = 495 };

RKN_STATE(debug_state, debug);

// Frames and steps

static void begin_frame(void) {
    profile_next_frame();
    sketches_begin(CLOCK_FRAME, rkn_loop_frame());
}

static void begin_step(void) { sketches_begin(CLOCK_STEP, rkn_time_steps()); }
static void begin_tick(void) { sketches_begin(CLOCK_TICK, rkn_time_ticks()); }
static void end_ticks(void) { sketches_resume(CLOCK_STEP); }
static void end_steps(void) { sketches_resume(CLOCK_FRAME); }

static bool use_shortcut(const rkn_input_event *event) {
    bool pressed = event->type == RKN_INPUT_PRESS;
    if (!pressed && event->type != RKN_INPUT_REPEAT) return false;
    if (event->control == RKN_KEY_F1) {
        if (pressed) debug->open = !debug->open;
        return true;
    }
    if (!debug->open || debug->gui.field.id || event->modifiers != RKN_WITH_CTRL) return false;
    const char *letter = rkn_device_key_label((rkn_control)event->control);
    if (letter ? !rkn_equal_nocase(letter, "z") : event->control != RKN_KEY_Z) return false;
    rkn_timeline_undo();
    return true;
}

static void read_events(void) {
    rkn_input_event event;
    for (size_t at = 0; rkn_device_next(&at, &event);)
        if (use_shortcut(&event) || gui_offer(&event, inspector_picks())) rkn_device_take(at);
}

// Drawing

static rkn_draw_view view_of(rkn_plane plane) {
    if (plane == RKN_PLANE_WORLD)
        rkn_draw_push_camera(NULL);
    else
        rkn_draw_push_screen();
    rkn_draw_view view = rkn_draw_current_view();
    rkn_draw_pop();
    return view;
}

// In a small window everything shrinks a little, as far as it stays legible.
static float pixels_per_point(void) {
    rkn_device_window window = rkn_device_read_window();
    float room = fminf(window.size.x / ROOMY_WIDTH, window.size.y / ROOMY_HEIGHT);
    return window.scale * limited(room, 0.75F, debug->zoom);
}

static bool has_sketches(void) {
    rkn_lock_enter(debug->sketches.lock);
    bool any = false;
    for (size_t i = 0; i < CLOCK_COUNT; i++) any |= debug->sketches.rings[i].items != NULL;
    rkn_lock_leave(debug->sketches.lock);
    return any;
}

static void draw(void) {
    const rkn_launch *launch = rkn_loop_launch();
    bool notifies = (debug->open || (!launch->has_ticks && !launch->screenshot)) && notices_pending();
    if (!debug->open && !notifies && !debug->markers.colliders && !has_sketches()) {
        gui_forget();
        return;
    }
    debug->time = rkn_timeline_read();
    debug->world_view = view_of(RKN_PLANE_WORLD);
    debug->screen_view = view_of(RKN_PLANE_SCREEN);
    gui_begin(pixels_per_point(), debug->screen_view.pixels);
    rkn_rect free_area = dock_free_area();
    if (debug->markers.colliders) markers_paint_colliders();
    sketches_paint(free_area);
    if (debug->open) {
        markers_paint_trail();
        markers_pick();
    }
    debug->gui.region_count = 0;
    if (debug->open) dock_show();
    if (notifies) notices_show(free_area);
    gui_end();
}

static void after_swap(void) {
    const rkn_swap *swap = rkn_loader_last_swap();
    if (swap->new_code && !swap->old_code) return;
    notice_post(swap->new_code ? COLOR_GREEN : COLOR_RED, swap->message);
    if (swap->new_code) markers_keep_outcome();
}

// Settings

// What the user has since changed in the overlay stays, until that setting itself changes.
static bool has_changed(size_t index, const char *key) {
    const char *old = debug->settings[index];
    debug->settings[index] = rkn_config_text(key);
    return !old || strcmp(old, debug->settings[index]) != 0;
}

static void configure(void) {
    debug->zoom = (float)rkn_config_number("debug.scale");
    if (has_changed(0, "debug.open")) debug->open = rkn_config_bool("debug.open");
    if (has_changed(1, "debug.panel")) debug->dock.tab = (dock_tab)rkn_config_int("debug.panel");
    if (has_changed(2, "debug.colliders")) debug->markers.colliders = rkn_config_bool("debug.colliders");
    if (has_changed(3, "debug.trail")) markers_follow(rkn_config_text("debug.trail"));
    if (!has_changed(4, "debug.plot")) return;
    plots_clear();
    const char *places = rkn_config_text("debug.plot");
    for (rkn_bytes place; rkn_next_item(&places, &place);)
        plots_toggle(rkn_intern_bytes(place.data, place.size));
}

static void write_last_trace(void) {
    const char *file = rkn_config_text("debug.trace");
    if (*file && !trace_write(rkn_config_path("debug.trace", file))) rkn_log_error("%s", rkn_error());
}

// Life

static bool start(void) {
    debug->dock.scrolls[TAB_LOG].follows_end = true;
    configure();
    return (debug->sketches.lock = rkn_lock_create()) && (debug->log.lock = rkn_lock_create()) &&
           (debug->log.lines = rkn_realloc(NULL, LOG_LINES * sizeof(log_line))) && profile_start();
}

static void resume(void) {
    rkn_log_listen("debug", logbook_listen);
    rkn_loop_set_observer(profile_observe);
}

static void suspend(void) {
    rkn_loop_set_observer(NULL);
    rkn_log_listen("debug", NULL);
}

static void release(void) {
    profile_release();
    sketches_release();
    plots_clear();
    rkn_lock_destroy(debug->log.lock);
    rkn_free(debug->log.lines);
    rkn_map_free(&debug->inspector.toggled);
    rkn_buffer_free(&debug->inspector.place);
    rkn_buffer_free(&debug->inspector.text);
    rkn_array_free(&debug->markers.now.points);
    rkn_array_free(&debug->markers.before.points);
}

static const rkn_debug_api table = {
    .line = sketch_line,
    .rect = sketch_rect,
    .circle = sketch_circle,
    .label = sketch_label,
    .print = sketch_print,
    .zone_begin = profile_begin_zone,
    .zone_end = profile_end_zone,
    .write_trace = trace_write,
};

RKN_MODULE("debug", .state = &rkn_state, .optional = "scene, physics",
           RKN_PROVIDES(RKN_TABLE(RKN_DEBUG_INTERFACE, table)),
           RKN_HOOKS({RKN_PHASE_FRAME_BEGIN, FIRST, begin_frame}, {RKN_PHASE_FRAME_BEGIN, 50, read_events},
                     {RKN_PHASE_STEP_BEGIN, FIRST, begin_step}, {RKN_PHASE_TICK, FIRST, begin_tick},
                     {RKN_PHASE_STEP_END, FIRST, end_ticks}, {RKN_PHASE_DRAW, FIRST, end_steps},
                     {RKN_PHASE_DRAW, 900, draw}, {RKN_PHASE_AFTER_SWAP, 0, after_swap},
                     {RKN_PHASE_CONFIG_CHANGED, 0, configure}, {RKN_PHASE_EXIT, 0, write_last_trace}),
           RKN_SETTINGS(
               {"debug.open", "false", "Start with the overlay open.", RKN_SETTING_BOOL},
               {"debug.panel", "inspect", "The overlay's first panel.", RKN_SETTING_CHOICE,
                .choices = "inspect, frame, memory, assets, modules, log, none"},
               {"debug.scale", "1", "How large the overlay is.", RKN_SETTING_NUMBER, .min = 0.75F, .max = 4},
               {"debug.colliders", "false", "Show collision boxes, contacts and rays.", RKN_SETTING_BOOL},
               {"debug.plot", NULL, "Numbers to plot, such as game.speed; comma-separated.",
                RKN_SETTING_TEXT},
               {"debug.trail", NULL, "A position to draw the trail of, such as game.pos.", RKN_SETTING_TEXT},
               {"debug.trace", NULL, "A file to write a Chrome trace to at exit.", RKN_SETTING_TEXT}),
           .start = start, .resume = resume, .suspend = suspend, .release = release);
