// The Log panel, and the recent messages that it shows.
#include "state.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static const rkn_color level_colors[] = {COLOR_DIM, COLOR_DIM, COLOR_TEXT, COLOR_YELLOW, COLOR_RED};

void logbook_listen(const rkn_log_entry *entry) {
    logbook_state *log = &debug->log;
    log_line line = {.frame = entry->frame,
                     .level = entry->level < RKN_LOG_DEBUG ? RKN_LOG_DEBUG : entry->level};
    snprintf(line.subsystem, sizeof line.subsystem, "%s", entry->subsystem);
    if (entry->repeats)
        snprintf(line.text, sizeof line.text, "%.400s (%u more)", entry->text, entry->repeats);
    else
        snprintf(line.text, sizeof line.text, "%s", entry->text);
    rkn_lock_enter(log->lock);
    log->lines[log->end++ % LOG_LINES] = line;
    if (log->end - log->first > LOG_LINES) log->first++;
    rkn_lock_leave(log->lock);
}

// Gives the next line that is still kept. It is a copy, as drawing it may log.
static bool next_line(uint64_t *cursor, log_line *line) {
    logbook_state *log = &debug->log;
    rkn_lock_enter(log->lock);
    if (*cursor < log->first) *cursor = log->first;
    bool found = *cursor < log->end;
    if (found) *line = log->lines[(*cursor)++ % LOG_LINES];
    rkn_lock_leave(log->lock);
    return found;
}

static bool mentions(const char *text, const char *word) {
    for (;; text++) {
        size_t same = 0;
        while (word[same] && tolower((uint8_t)text[same]) == tolower((uint8_t)word[same])) same++;
        if (!word[same]) return true;
        if (!*text) return false;
    }
}

static bool passes(const log_line *line) {
    const logbook_state *log = &debug->log;
    return !(log->hidden_levels >> line->level & 1) &&
           (mentions(line->subsystem, log->filter) || mentions(line->text, log->filter));
}

static void show_filter(rkn_rect rect) {
    char *filter = debug->log.filter;
    gui_id id = gui_id_of("log filter");
    if (debug->gui.field.id == id) {
        memcpy(filter, debug->gui.field.text, MAX_FIELD);
        if (field_show(rect)) debug->gui.field.id = 0;
        return;
    }
    paint_round(rect, 4, COLOR_WELL);
    paint_text(inset(rect, 6, 0), *filter ? FONT_CODE : FONT_SMALL, *filter ? COLOR_TEXT : COLOR_DIM,
               *filter ? filter : "Filter");
    if (gui_touch_of(id, rect).clicked) field_focus(id, filter);
}

void log_toolbar(rkn_rect rect) {
    static const char *const names[] = {[RKN_LOG_DEBUG] = "Debug", "Info", "Warnings", "Errors"};
    logbook_state *log = &debug->log;
    if (widget_icon(gui_id_of("clear log"), cut_right(&rect, BUTTON), ICON_CLOSE, false, "Clear the list")) {
        rkn_lock_enter(log->lock);
        log->first = log->end;
        rkn_lock_leave(log->lock);
    }
    for (uint32_t level = RKN_LOG_DEBUG; level <= RKN_LOG_ERROR; level++) {
        if (widget_button(cut_left(&rect, button_width(names[level]) - 4), names[level],
                          !(log->hidden_levels >> level & 1),
                          rkn_text_format("Show or hide: %s", names[level])))
            log->hidden_levels ^= 1U << level;
        cut_left(&rect, 4);
    }
    cut_right(&rect, 4);
    show_filter(rect);
}

static void show_line(rkn_rect row, float text_width, uint64_t number, const log_line *line) {
    rkn_color color = level_colors[line->level];
    paint_round(inset(row, -5, 1), 4,
                line->level >= RKN_LOG_WARN ? rkn_color_fade(color, 0.08F)
                : number % 2                ? COLOR_FAINT
                                            : RKN_CLEAR);
    paint_paragraph(inset(cut_right(&row, text_width), 0, 4), FONT_SMALL, color, line->text);
    rkn_rect name = cut_top(&row, ROW);
    gui_touch touch = gui_touch_of(gui_id_of("log line") + number, name);
    paint_text(name, FONT_SMALL, touch.hovered ? COLOR_TEXT : COLOR_DIM, line->subsystem);
    gui_tooltip(touch.hovered,
                rkn_text_format("Frame %" PRIu64 ". Click to filter by %s", line->frame, line->subsystem));
    if (touch.clicked) snprintf(debug->log.filter, MAX_FIELD, "%s", line->subsystem);
}

void log_panel(gui_list *list) {
    float width = list->rest.w - 60;
    uint64_t kept = 0, shown = 0;
    log_line line;
    for (uint64_t cursor = 0; next_line(&cursor, &line); kept++) {
        if (!passes(&line)) continue;
        rkn_rect row = list_row(list, ceilf(paragraph_height(FONT_SMALL, line.text, width)) + 8);
        if (list_shows(list, row)) show_line(row, width, shown, &line);
        shown++;
    }
    if (shown == 0) list_note(list, kept ? "No message passes the filters." : "Nothing has been logged.");
}
