// The timeline bar: transport buttons, a track to scrub and mark on, and under it the whole history.
#include "state.h"

#include <rekindle/time.h>

#include <inttypes.h>
#include <math.h>

enum {
    CONTROLS_HEIGHT = 36,
    TRACK_HEIGHT = 32,
    OVERVIEW_HEIGHT = 16,
    FIRST_SPAN = 10 * RKN_STEPS_PER_SECOND,
    MIN_SPAN = RKN_STEPS_PER_SECOND / 2,
    MAX_SPAN = 600 * RKN_STEPS_PER_SECOND,
};

static const rkn_color mark_colors[] = {
    [RKN_MARK_RELOAD] = COLOR_GREEN, [RKN_MARK_FAULT] = COLOR_RED,   [RKN_MARK_RESTART] = COLOR_SOFT,
    [RKN_MARK_LOAD] = COLOR_BLUE,    [RKN_MARK_EDIT] = COLOR_YELLOW, [RKN_MARK_MISMATCH] = COLOR_PURPLE,
};

float bar_height(void) {
    return (float)(CONTROLS_HEIGHT + TRACK_HEIGHT + OVERVIEW_HEIGHT + debug->bar.plot_count * PLOT_HEIGHT);
}

// The axis

// A loop's pass cuts the history short, which should not make the bar jump.
static uint64_t history_end(void) {
    return debug->time.last > debug->time.stretch_last ? debug->time.last : debug->time.stretch_last;
}

float axis_x(const time_axis *axis, double position) {
    return axis->rect.x + (float)((position - axis->first) / axis->span) * axis->rect.w;
}

static double axis_position(const time_axis *axis, float x) {
    return axis->first + (double)((x - axis->rect.x) / axis->rect.w) * axis->span;
}

static uint64_t position_under_pointer(const time_axis *axis) {
    float x = limited(debug->gui.pointer.x, axis->rect.x - MARGIN, axis->rect.x + axis->rect.w + MARGIN);
    return (uint64_t)fmin(fmax(round(axis_position(axis, x)), (double)debug->time.first),
                          (double)history_end());
}

static rkn_rect axis_band(const time_axis *axis, double first, double last) {
    float right = axis->rect.x + axis->rect.w, left = limited(axis_x(axis, first), axis->rect.x, right);
    return rkn_rect_at(left, axis->rect.y, limited(axis_x(axis, last), left, right) - left, axis->rect.h);
}

// The wheel zooms about the pointer; and the view moves as little as keeps the cursor in it.
static void aim_axis(time_axis *axis, bool hovered) {
    if (axis->span == 0) axis->span = FIRST_SPAN;
    if (hovered && debug->gui.wheel != 0) {
        double pivot = axis_position(axis, debug->gui.pointer.x);
        double span = fmin(fmax(axis->span * pow(0.8, (double)debug->gui.wheel), MIN_SPAN), MAX_SPAN);
        axis->first = pivot - (pivot - axis->first) * span / axis->span;
        axis->span = span;
    }
    double cursor = (double)debug->time.cursor, margin = axis->span / 40;
    axis->first = fmax(fmin(axis->first, cursor - margin), cursor + margin - axis->span);
    axis->first =
        fmax(fmin(axis->first, (double)history_end() + margin - axis->span), (double)debug->time.first);
}

static const char *clock_text(uint64_t position, bool with_fraction) {
    uint64_t seconds = position / RKN_STEPS_PER_SECOND;
    uint64_t hundredths = position % RKN_STEPS_PER_SECOND * 100 / RKN_STEPS_PER_SECOND;
    const char *whole = rkn_text_format("%" PRIu64 ":%02" PRIu64, seconds / 60, seconds % 60);
    return with_fraction ? rkn_text_format("%s.%02" PRIu64, whole, hundredths) : whole;
}

// The track

static void paint_ruler(const time_axis *axis) {
    static const uint64_t intervals[] = {6, 15, 30, 60, 120, 300, 600, 1800, 3600, 7200, 18000};
    size_t choice = 0;
    while (choice + 1 < RKN_COUNT(intervals) &&
           (double)intervals[choice] / axis->span * (double)axis->rect.w < 70)
        choice++;
    uint64_t interval = intervals[choice], minor = interval % 5 ? 1 : interval / 5;
    rkn_rect rect = axis->rect;
    for (uint64_t at = (uint64_t)ceil(axis->first / (double)minor) * minor;
         (double)at < axis->first + axis->span; at += minor) {
        float x = roundf(axis_x(axis, (double)at)), height = at % interval ? 4 : 10;
        paint_fill(rkn_rect_at(x, rect.y + rect.h - height, 1, height), 0xffffff30U);
        if (at % interval == 0 && x + 54 < rect.x + rect.w)
            paint_text(rkn_rect_at(x + 5, rect.y + rect.h - 21, 60, 16), FONT_SMALL, COLOR_DIM,
                       clock_text(at, interval < RKN_STEPS_PER_SECOND));
    }
}

static void paint_marks(const time_axis *axis, bool with_heads) {
    rkn_timeline_mark mark;
    for (size_t i = 0; rkn_timeline_mark_at(i, &mark); i++) {
        rkn_rect rect = axis->rect;
        float x = roundf(axis_x(axis, (double)mark.position));
        rkn_color color = mark.kind < RKN_COUNT(mark_colors) ? mark_colors[mark.kind] : COLOR_SOFT;
        if (x < rect.x || x > rect.x + rect.w) continue;
        paint_fill(rkn_rect_at(x, rect.y, with_heads ? 1 : 2, rect.h), rkn_color_fade(color, 0.8F));
        if (!with_heads) continue;
        rkn_draw_rect(.rect = {x - 3, rect.y + 3, 7, 7}, .rotation = 0.7854F, .color = color, .smooth = true);
        gui_tooltip(gui_hovers(rkn_rect_at(x - 5, rect.y, 11, rect.h)), mark.text);
    }
}

static void paint_stretch(const time_axis *axis, uint64_t one_end, uint64_t other_end) {
    rkn_rect band =
        axis_band(axis, fmin((double)one_end, (double)other_end), fmax((double)one_end, (double)other_end));
    if (band.w <= 0) return;
    paint_round(band, 3, rkn_color_fade(COLOR_BLUE, 0.2F));
    paint_outline(band, 3, rkn_color_fade(COLOR_BLUE, 0.9F));
}

static void scrub(const time_axis *axis) {
    uint64_t position = position_under_pointer(axis);
    if (position != debug->time.cursor || !debug->time.paused) rkn_timeline_seek(position);
}

// `reach` takes in the plots above it.
static void show_track(const time_axis *axis, rkn_rect reach) {
    const rkn_timeline_status *time = &debug->time;
    gui_touch touch = gui_touch_of(gui_id_of("track"), reach);
    bool marking =
        touch.held && (debug->gui.button == RKN_MOUSE_RIGHT || debug->gui.modifiers & RKN_WITH_SHIFT);
    uint64_t pointed = position_under_pointer(axis);
    if (marking && touch.pressed) debug->bar.marking_from = pointed;
    if (marking && touch.pressed && !time->looping) rkn_timeline_pause(true);
    if (marking && touch.released) rkn_timeline_mark_stretch(debug->bar.marking_from, pointed);
    if (!marking && touch.held) scrub(axis);

    paint_round(axis->rect, 4, COLOR_WELL);
    paint_round(axis_band(axis, (double)time->first, (double)history_end()), 4, COLOR_FAINT);
    paint_round(axis_band(axis, (double)time->first, (double)time->cursor), 4, COLOR_FAINT);
    paint_ruler(axis);
    paint_stretch(axis, marking ? debug->bar.marking_from : time->stretch_first,
                  marking ? pointed : time->stretch_last);
    paint_marks(axis, true);
    if (touch.hovered && !touch.held)
        paint_fill(rkn_rect_at(axis_x(axis, (double)pointed), reach.y, 1, reach.h), 0xffffff40U);
    float x = roundf(axis_x(axis, (double)time->cursor));
    const vec2s head[] = {{{x - 5, reach.y - 4}},
                          {{x + 5, reach.y - 4}},
                          {{x + 5, reach.y}},
                          {{x, reach.y + 5}},
                          {{x - 5, reach.y}}};
    paint_fill(rkn_rect_at(x - 1, reach.y, 2, reach.h), COLOR_ACCENT);
    rkn_draw_polygon(.points = head, .count = RKN_COUNT(head), .color = COLOR_ACCENT, .smooth = true);
}

static void show_overview(rkn_rect rect) {
    const time_axis *shown = &debug->bar.axis;
    time_axis whole = {inset(rect, 0, 6), (double)debug->time.first,
                       fmax((double)(history_end() - debug->time.first), shown->span)};
    gui_touch touch = gui_touch_of(gui_id_of("overview"), rect);
    if (touch.held) scrub(&whole);
    gui_tooltip(touch.hovered, "The whole history. The wheel zooms the track above.");
    paint_round(whole.rect, 2, COLOR_FAINT);
    paint_round(axis_band(&whole, shown->first, shown->first + shown->span), 2,
                touch.hovered ? COLOR_DIM : 0xffffff28U);
    paint_marks(&whole, false);
}

// The controls

static void show_transport(rkn_rect *row) {
    const rkn_timeline_status *time = &debug->time;
    enum { WIDTH = 30 };
    if (widget_icon(gui_id_of("restart"), cut_left(row, WIDTH), ICON_RESTART, false, "Restart (F5)"))
        rkn_timeline_restart();
    if (widget_icon(gui_id_of("back"), cut_left(row, WIDTH), ICON_BACK, false, "One step back (F7)"))
        rkn_timeline_step(-1);
    if (widget_icon(gui_id_of("pause"), cut_left(row, WIDTH), time->paused ? ICON_PLAY : ICON_PAUSE,
                    time->paused, time->paused ? "Go on from here (F6)" : "Pause (F6)"))
        rkn_timeline_pause(!time->paused);
    if (widget_icon(gui_id_of("forward"), cut_left(row, WIDTH), ICON_FORWARD, false, "One step forward (F8)"))
        rkn_timeline_step(1);
    if (widget_icon(gui_id_of("loop"), cut_left(row, WIDTH), ICON_LOOP, time->looping,
                    "Loop the stretch with its recorded input (F9)"))
        rkn_timeline_loop(!time->looping);
}

static void show_condition(rkn_rect *row) {
    const rkn_timeline_status *time = &debug->time;
    const char *word = time->opening   ? "OPENING"
                       : time->paused  ? (time->cursor < time->last ? "REWOUND" : "PAUSED")
                       : time->looping ? "LOOPING"
                                       : "LIVE";
    rkn_color color = time->paused ? COLOR_ACCENT : time->looping ? COLOR_BLUE : COLOR_GREEN;
    rkn_rect badge = inset(cut_left(row, 74), 0, 3);
    paint_round(badge, 9, rkn_color_fade(color, 0.16F));
    paint_text_centered(badge, FONT_HEADING, color, word);
    cut_left(row, 12);
    paint_text(cut_left(row, 62), FONT_STRONG, COLOR_TEXT, clock_text(time->cursor, true));
    paint_text(cut_left(row, 84), FONT_SMALL, COLOR_DIM, rkn_text_format("tick %" PRIu64, rkn_time_ticks()));
}

static void show_controls(rkn_rect row) {
    const rkn_timeline_status *time = &debug->time;
    show_transport(&row);
    cut_left(&row, 12);
    show_condition(&row);
    if (row.w < 2 * button_width("Check")) return;
    if (widget_button(cut_right(&row, button_width("Check")), "Check", time->checking,
                      "Run each step twice, to find state that is hidden outside the world"))
        rkn_timeline_check(!time->checking);
    cut_right(&row, 10);
    if (time->stretch_first != time->stretch_last) {
        if (widget_icon(gui_id_of("unmark"), cut_right(&row, BUTTON), ICON_CLOSE, false, "Clear the stretch"))
            rkn_timeline_mark_stretch(time->cursor, time->cursor);
        paint_text_right(
            row, FONT_SMALL, COLOR_BLUE,
            rkn_text_format("A stretch of %.2f s: each save plays it again",
                            (double)(time->stretch_last - time->stretch_first) / RKN_STEPS_PER_SECOND));
    } else {
        paint_text_right(row, FONT_SMALL, COLOR_DIM,
                         time->budget_bytes ? "Drag to rewind  ·  Shift-drag to mark a stretch"
                                            : "No history is kept: see timeline.memory");
    }
}

void bar_show(rkn_rect rect) {
    time_axis *axis = &debug->bar.axis;
    paint_card(rect);
    rect = inset(rect, PADDING, 0);
    rkn_rect controls = inset(cut_top(&rect, CONTROLS_HEIGHT), -4, 6);
    rkn_rect overview = cut_bottom(&rect, OVERVIEW_HEIGHT), reach = rect;
    axis->rect = cut_bottom(&rect, TRACK_HEIGHT);
    aim_axis(axis, gui_hovers(reach));
    show_controls(controls);
    plots_show(rect);
    show_track(axis, reach);
    show_overview(overview);
}
