// The Frame panel: time against the budgets, by subsystem and by zone.
#include "state.h"

#include <rekindle/time.h>

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { LOGIC_BUDGET_MS = 5, RENDER_BUDGET_MS = 8, GRAPH_HEIGHT = 56, FIGURE_WIDTH = 52 };
static const float NEGLIGIBLE_MS = 0.005F;

// A copy, so that no lock is held while drawing.
typedef struct {
    time_series *items;
    size_t count;
    float mean_ms;
} series_group;

static int by_mean(const void *a, const void *b) {
    const time_series *first = a, *second = b;
    return (first->mean_ms < second->mean_ms) - (first->mean_ms > second->mean_ms);
}

static series_group group_of(work_kind kind) {
    profile_state *profile = &debug->profile;
    rkn_lock_enter(profile->lock);
    series_group group = {.items = rkn_frame_alloc(profile->series_count * sizeof(time_series))};
    for (size_t i = 0; group.items && i < profile->series_count; i++) {
        if (profile->series[i].kind != kind) continue;
        group.items[group.count++] = profile->series[i];
        group.mean_ms += profile->series[i].mean_ms;
    }
    rkn_lock_leave(profile->lock);
    if (group.count) qsort(group.items, group.count, sizeof *group.items, by_mean);
    return group;
}

// Column 0 is the oldest frame.
static float ms_at(const time_series *series, size_t column) {
    return series->ms[(debug->profile.frames + column) % PROFILE_FRAMES];
}

static float total_at(const series_group *group, size_t column) {
    float total = 0;
    for (size_t i = 0; i < group->count; i++) total += ms_at(&group->items[i], column);
    return total;
}

// A name keeps its colour, wherever it ranks.
static rkn_color color_of(const time_series *series) {
    static const char *const usual[] = {"draw", "physics", "scene", "particles",
                                        "game", "tilemap", "ui",    "animation"};
    for (size_t i = 0; series->kind != WORK_OTHER && i < RKN_COUNT(usual); i++)
        if (rkn_equal_nocase(series->name, usual[i])) return palette_color(i);
    return series->kind == WORK_ZONE ? palette_color(gui_id_of(series->name) >> 8) : COLOR_DIM;
}

static void paint_columns(rkn_rect rect, const series_group *group, float top_ms) {
    float width = rect.w / PROFILE_FRAMES, pixel = 1 / debug->gui.scale;
    for (size_t column = 0; column < PROFILE_FRAMES; column++) {
        float x = rect.x + (float)column * width, filled = 0;
        for (size_t i = 0; i < group->count; i++) {
            float ms = ms_at(&group->items[i], column);
            float height = fminf(fmaxf(ms / top_ms * rect.h, i == 0 && ms > 0 ? pixel : 0), rect.h - filled);
            filled += height;
            if (height >= pixel / 4)
                paint_fill(rkn_rect_at(x, rect.y + rect.h - filled, width, height),
                           rkn_color_fade(color_of(&group->items[i]), 0.85F));
        }
    }
}

static void show_graph(rkn_rect rect, const series_group *group, float budget_ms) {
    float peak = 0;
    for (size_t column = 0; column < PROFILE_FRAMES; column++) peak = fmaxf(peak, total_at(group, column));
    float top_ms = limited(peak * 1.1F, budget_ms * 1.4F, budget_ms * 4);
    paint_round(rect, 5, COLOR_WELL);
    rect = inset(rect, 3, 3);
    paint_columns(rect, group, top_ms);

    float y = roundf(rect.y + rect.h * (1 - budget_ms / top_ms));
    rkn_color color = peak > budget_ms ? COLOR_RED : COLOR_DIM;
    for (int dash = 0; (float)dash * 7 + 4 <= rect.w; dash++)
        paint_fill(rkn_rect_at(rect.x + (float)dash * 7, y, 4, 1), color);
    paint_text(rkn_rect_at(rect.x + 3, y - 15, rect.w, 15), FONT_SMALL, color,
               rkn_text_format("%.0f ms budget", (double)budget_ms));
    if (!gui_hovers(rect)) return;
    size_t column =
        (size_t)limited((debug->gui.pointer.x - rect.x) / rect.w * PROFILE_FRAMES, 0, PROFILE_FRAMES - 1);
    const char *text = rkn_text_format("%.2f ms", (double)total_at(group, column));
    for (const time_series *each = group->items; each < group->items + group->count; each++)
        if (ms_at(each, column) >= NEGLIGIBLE_MS)
            text = rkn_text_format("%s\n%s  %.2f", text, each->name, (double)ms_at(each, column));
    paint_fill(rkn_rect_at(debug->gui.pointer.x, rect.y, 1, rect.h), COLOR_SOFT);
    gui_tooltip(true, text);
}

static void show_series(gui_list *list, const series_group *group) {
    for (time_series *each = group->items; each < group->items + group->count; each++) {
        if (each->kind != WORK_ZONE && each->mean_ms < NEGLIGIBLE_MS && each->peak_ms < 100 * NEGLIGIBLE_MS)
            continue;
        rkn_rect row = list_row(list, ROW - 2);
        if (!list_shows(list, row)) continue;
        paint_round(inset(cut_left(&row, 8), 0, 5.5F), 2, color_of(each));
        cut_left(&row, 8);
        paint_text_right(cut_right(&row, FIGURE_WIDTH), FONT_CODE, COLOR_DIM,
                         rkn_text_format("%.2f", (double)each->peak_ms));
        paint_text_right(cut_right(&row, FIGURE_WIDTH), FONT_CODE, COLOR_TEXT,
                         rkn_text_format("%.2f", (double)each->mean_ms));
        paint_columns(inset(cut_right(&row, PROFILE_FRAMES), 0, 4), &(series_group){each, 1, 0},
                      fmaxf(each->peak_ms, 0.05F));
        paint_text(row, FONT_BODY, COLOR_SOFT, each->name);
    }
}

static void show_group(gui_list *list, const char *title, work_kind kind, float budget_ms) {
    series_group group = group_of(kind);
    rkn_rect heading = list_heading(list, title);
    paint_text_right(cut_right(&heading, FIGURE_WIDTH), FONT_SMALL, COLOR_DIM, "peak");
    paint_text_right(cut_right(&heading, FIGURE_WIDTH), FONT_SMALL, COLOR_DIM, "mean");
    if (budget_ms > 0) {
        paint_text_right(heading, FONT_SMALL, group.mean_ms > budget_ms ? COLOR_RED : COLOR_GREEN,
                         rkn_text_format("%.2f of %.0f ms", (double)group.mean_ms, (double)budget_ms));
        show_graph(list_row(list, GRAPH_HEIGHT), &group, budget_ms);
        list_row(list, 4);
    }
    show_series(list, &group);
    if (kind == WORK_ZONE && group.count == 0)
        list_note(list, "Put rkn_zone(\"name\"); in a block of the game to time it.");
}

void frame_panel(gui_list *list) {
    rkn_draw_stats stats;
    rkn_draw_read_stats(&stats);
    const figure figures[] = {
        {"frames/s", rkn_text_format("%.0f", (double)rkn_time_fps())},
        {"draw calls", number_text((double)(stats.draw_calls - stats.overlay_draw_calls))},
        {"sprites", number_text((double)(stats.quads - stats.overlay_quads))},
        {"textures", number_text((double)stats.textures)}};
    list_figures(list, figures, RKN_COUNT(figures));
    list_row(list, 8);
    rkn_rect row = list_row(list, BUTTON);
    if (widget_button(cut_right(&row, button_width("Save trace")), "Save trace", false,
                      "Write the last seconds for chrome://tracing or Perfetto"))
        trace_save();
    cut_right(&row, 8);
    paint_text(row, FONT_SMALL, COLOR_DIM,
               debug->time.paused ? "The frames before the pause"
                                  : rkn_text_format("%s · %s", stats.renderer, stats.device));
    show_group(list, "LOGIC AND PHYSICS", WORK_LOGIC, LOGIC_BUDGET_MS);
    show_group(list, "RENDERING", WORK_RENDER, RENDER_BUDGET_MS);
    show_group(list, "ZONES", WORK_ZONE, 0);
    show_group(list, "TOOLS AND WAITING", WORK_OTHER, 0);
}

void frame_summary(rkn_rect rect) {
    series_group logic = group_of(WORK_LOGIC), render = group_of(WORK_RENDER);
    bool is_over = logic.mean_ms > LOGIC_BUDGET_MS || render.mean_ms > RENDER_BUDGET_MS;
    gui_tooltip(gui_hovers(rect),
                rkn_text_format("Logic and physics: %.2f of %d ms\nRendering: %.2f of %d ms",
                                (double)logic.mean_ms, LOGIC_BUDGET_MS, (double)render.mean_ms,
                                RENDER_BUDGET_MS));
    paint_dot(middle_of(cut_left(&rect, 18)), 3.5F, is_over ? COLOR_RED : COLOR_GREEN);
    paint_text(cut_left(&rect, 54), FONT_STRONG, COLOR_TEXT,
               rkn_text_format("%.0f fps", (double)rkn_time_fps()));
    paint_text(rect, FONT_SMALL, COLOR_SOFT,
               rkn_text_format("%.1f + %.1f ms", (double)logic.mean_ms, (double)render.mean_ms));
}
