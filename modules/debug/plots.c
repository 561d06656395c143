// Numbers over the history, on the timeline's axis.
#include "state.h"

#include <math.h>
#include <string.h>

static value_plot *find(const char *place) {
    for (size_t i = 0; i < debug->bar.plot_count; i++)
        if (strcmp(debug->bar.plots[i].place, place) == 0) return &debug->bar.plots[i];
    return NULL;
}

static void drop(value_plot *plot) {
    rkn_array_free(&plot->values);
    memmove(plot, plot + 1, (size_t)(debug->bar.plots + --debug->bar.plot_count - plot) * sizeof *plot);
}

bool plots_has(const char *place) { return find(place) != NULL; }

void plots_toggle(const char *place) {
    bar_state *bar = &debug->bar;
    value_plot *old = find(place);
    if (old || bar->plot_count == MAX_PLOTS) drop(old ? old : bar->plots);
    if (!old) bar->plots[bar->plot_count++] = (value_plot){.place = rkn_intern(place)};
}

void plots_clear(void) {
    while (debug->bar.plot_count > 0) drop(debug->bar.plots);
}

// Makes the samples begin at `first` and reach `end`, asking only for those that are new.
static bool sample(value_plot *plot, uint64_t first, uint64_t end) {
    size_t count = end - first, skipped = first - plot->first, kept = 0;
    if (!rkn_array_reserve(&plot->values, count)) return false;
    if (plot->revision == debug->time.revision && first >= plot->first && skipped < plot->values.count) {
        kept = plot->values.count - skipped;
        memmove(plot->values.items, plot->values.items + skipped, kept * sizeof(double));
    }
    if (kept < count) rkn_timeline_sample(plot->place, first + kept, plot->values.items + kept, count - kept);
    plot->first = first;
    plot->values.count = count;
    plot->revision = debug->time.revision;
    return true;
}

typedef struct {
    double low, high;
} value_range;

// Low is above high if none of them is a number.
static value_range range_of(const double *values, size_t count) {
    value_range range = {HUGE_VAL, -HUGE_VAL};
    for (size_t i = 0; i < count; i++)
        if (isfinite(values[i]))
            range = (value_range){fmin(range.low, values[i]), fmax(range.high, values[i])};
    return range;
}

static float height_of(rkn_rect rect, value_range range, double value) {
    double share = range.high > range.low ? (value - range.low) / (range.high - range.low) : 0.5;
    return rect.y + rect.h * (1 - (float)share);
}

// Where several samples share a column it shows their whole range, so that no spike is lost.
static void paint_curve(rkn_rect rect, const value_plot *plot, value_range range, rkn_color color) {
    const time_axis *axis = &debug->bar.axis;
    size_t stride = (size_t)fmax(axis->span / (double)rect.w, 1), count = plot->values.count;
    vec2s previous = rkn_vec2(NAN, NAN);
    if (range.low < 0 && range.high > 0)
        paint_fill(rkn_rect_at(rect.x, height_of(rect, range, 0), rect.w, 1), COLOR_EDGE);
    for (size_t i = 0; i < count; i += stride) {
        value_range column = range_of(plot->values.items + i, stride < count - i ? stride : count - i);
        float x = column.low <= column.high ? axis_x(axis, (double)(plot->first + i)) : NAN;
        vec2s low = rkn_vec2(x, height_of(rect, range, column.low)),
              high = rkn_vec2(x, height_of(rect, range, column.high));
        if (!isnan(previous.x + x)) paint_line(previous, low, 1.5F, color);
        if (column.low < column.high) paint_line(low, high, 1.5F, color);
        previous = high;
    }
}

// False if it is to be closed.
static bool show_plot(rkn_rect rect, value_plot *plot, rkn_color color) {
    const time_axis *axis = &debug->bar.axis;
    uint64_t first = (uint64_t)ceil(axis->first), cursor = debug->time.cursor;
    uint64_t end = (uint64_t)fmin(axis->first + axis->span, (double)debug->time.last) + 1;
    bool sampled = debug->time.budget_bytes && end > first && sample(plot, first, end);
    value_range range = range_of(plot->values.items, sampled ? plot->values.count : 0);
    paint_round(rect, 4, COLOR_WELL);
    if (range.low <= range.high) {
        paint_curve(inset(rect, 0, 5), plot, range, color);
        rkn_rect figures = inset(rect, 6, 1);
        paint_text_right(cut_top(&figures, 16), FONT_SMALL, COLOR_DIM, number_text(range.high));
        paint_text_right(cut_bottom(&figures, 16), FONT_SMALL, COLOR_DIM, number_text(range.low));
    }
    double now =
        sampled && cursor >= first && cursor < end ? plot->values.items[cursor - first] : (double)NAN;
    const char *name = plot->place + (strncmp(plot->place, "component.", 10) == 0 ? 10 : 0);
    const char *value = isnan(now) ? "not there" : number_text(now);
    rkn_rect label = {rect.x + 3, rect.y + 3,
                      text_width(FONT_SMALL, name) + text_width(FONT_CODE, value) + 36, 18};
    paint_round(label, 4, rkn_color_fade(COLOR_PANEL, 0.85F));
    bool closed =
        widget_icon(gui_id_of(plot->place) + 6, cut_left(&label, 20), ICON_CLOSE, false, "Remove the plot");
    cut_left(&label, paint_text(label, FONT_SMALL, color, name) + 8);
    paint_text(label, FONT_CODE, COLOR_TEXT, value);
    return !closed;
}

void plots_show(rkn_rect rect) {
    for (size_t i = 0; i < debug->bar.plot_count && rect.h >= PLOT_HEIGHT; i++) {
        rkn_rect lane = cut_top(&rect, PLOT_HEIGHT);
        cut_bottom(&lane, 4);
        if (!show_plot(lane, &debug->bar.plots[i], palette_color(i))) drop(&debug->bar.plots[i]);
    }
}
