// What shows whether or not the overlay is open: a failed build, a fault, and brief notices.
#include "state.h"

#include <rekindle/fault.h>
#include <rekindle/live.h>

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { CARD_WIDTH = 720, TITLE_HEIGHT = 38, MAX_FRAMES = 5, MAX_MESSAGE = 400 };
static const uint64_t SECOND_NS = 1000000000;

// Problems

typedef struct {
    const char *title, *message, *advice;
    const char *file; // Absolute, or "".
    uint32_t line, column;
    const rkn_fault *fault;
    uint64_t identity;
} shown_problem;

static const char *within_project(const char *path) {
    const char *project = rkn_loop_launch()->project;
    size_t length = project ? strlen(project) : 0;
    return length && strncmp(path, project, length) == 0 && path[length] == '/' ? path + length + 1 : path;
}

static shown_problem problem_of_build(const rkn_build_error *error) {
    return (shown_problem){
        .title = "Build failed",
        .message = rkn_text_format("%.*s", MAX_MESSAGE, *error->message ? error->message : error->output),
        .advice = rkn_loop_game_state() ? "The last good build is still loaded. Fix it and save."
                                        : "The game starts once it builds. Fix it and save.",
        .file = error->file,
        .line = error->line,
        .column = error->column,
        .identity = gui_id_of(error->output),
    };
}

static shown_problem problem_of_fault(const rkn_fault *fault) {
    const rkn_fault_frame *where = &fault->where;
    bool is_relative = *where->file && *where->file != '/' && *where->folder;
    const char *place = rkn_text_format(":%u: ", where->line), *cause = strstr(fault->message, place);
    return (shown_problem){
        .title = "Fault",
        .message = cause ? cause + strlen(place) : fault->message, // The title has the place.
        .advice = "Rolled back and paused. Fix it and save to go on from here; F7 steps back, F6 plays on.",
        .file = is_relative ? rkn_text_format("%s/%s", where->folder, where->file) : where->file,
        .line = where->line,
        .fault = fault,
        .identity = 2 * (uint64_t)fault->number,
    };
}

// The game's own frames, if it has any but the one that is quoted.
static size_t callers_of(const rkn_fault *fault, const rkn_fault_frame *frames[MAX_FRAMES]) {
    size_t count = 0;
    for (uint32_t i = 0; fault && i < fault->frame_count && count < MAX_FRAMES; i++)
        if (fault->frames[i].in_game) frames[count++] = &fault->frames[i];
    return count > 1 ? count : 0;
}

static void show_title(rkn_rect row, const shown_problem *problem) {
    notice_state *notices = &debug->notices;
    notices->folded ^= gui_touch_of(gui_id_of("problem"), row).clicked;
    paint_icon(cut_right(&row, 12), notices->folded ? ICON_FOLDED : ICON_UNFOLDED, COLOR_DIM);
    rkn_rect lamp = cut_left(&row, 18);
    paint_dot(middle_of(lamp), 8.5F, COLOR_RED);
    paint_text_centered(lamp, FONT_STRONG, COLOR_PANEL, "!");
    cut_left(&row, 8);
    cut_left(&row, paint_text(row, FONT_STRONG, COLOR_RED, problem->title) + 12);
    if (*problem->file)
        paint_text(row, FONT_CODE, COLOR_SOFT,
                   rkn_text_format("%s:%u", within_project(problem->file), problem->line));
}

static void show_problem(rkn_rect *area, const shown_problem *problem) {
    notice_state *notices = &debug->notices;
    if (notices->problem != problem->identity) {
        notices->problem = problem->identity;
        notices->folded = false;
        source_read(&notices->excerpt, problem->file, problem->line, problem->column);
    }
    const rkn_fault_frame *frames[MAX_FRAMES];
    size_t frame_count = callers_of(problem->fault, frames);
    float width = fminf(CARD_WIDTH, area->w), inner = width - 2 * (PADDING + 2);
    float message = ceilf(paragraph_height(FONT_BODY, problem->message, inner)) + PADDING;
    float code = notices->excerpt.count ? (float)(notices->excerpt.count * CODE_ROW + PADDING) : 0;
    float callers = frame_count ? (float)(frame_count * CODE_ROW + 8) : 0;
    float body = notices->folded ? 0 : message + code + callers + 34;
    rkn_rect card = inset(cut_top(area, TITLE_HEIGHT + body), floorf((area->w - width) / 2), 0);
    bool folded = notices->folded;
    paint_card(card);
    paint_outline(card, 8, rkn_color_fade(COLOR_RED, 0.55F));
    card = inset(card, PADDING + 2, 0);
    show_title(cut_top(&card, TITLE_HEIGHT), problem);
    if (folded) return;
    paint_paragraph(cut_top(&card, message), FONT_BODY, COLOR_TEXT, problem->message);
    if (code > 0) source_paint(&notices->excerpt, cut_top(&card, code));
    if (frame_count) cut_top(&card, 8);
    for (size_t i = 0; i < frame_count; i++) {
        rkn_rect row = cut_top(&card, CODE_ROW);
        paint_text(cut_left(&row, 44), FONT_SMALL, COLOR_DIM, i ? "from" : "in");
        cut_left(&row,
                 paint_text(row, FONT_CODE, COLOR_BLUE, rkn_text_format("%s()", frames[i]->function)) + 10);
        paint_text(row, FONT_CODE, COLOR_DIM,
                   rkn_text_format("%s:%u", within_project(frames[i]->file), frames[i]->line));
    }
    paint_text(card, FONT_SMALL, COLOR_DIM, problem->advice);
}

// Brief notices

void notice_post(rkn_color color, const char *text) {
    notice_state *notices = &debug->notices;
    snprintf(notices->text, sizeof notices->text, "%s", text);
    notices->color = color;
    notices->until_ns = rkn_os_now_ns() + (color == COLOR_RED ? 8 * SECOND_NS : 5 * SECOND_NS / 2);
}

// It covers no region: the game keeps the clicks on it.
static void show_notice(rkn_rect area, rkn_color color, const char *text, float opacity) {
    enum { LAMP = 32 };
    float width = fminf(ceilf(text_width(FONT_BODY, text)) + 1, fminf(CARD_WIDTH, area.w) - LAMP - PADDING);
    if (width < LAMP) return;
    rkn_rect pill = cut_bottom(&area, ceilf(paragraph_height(FONT_BODY, text, width)) + 16);
    pill = cut_left(&pill, LAMP + width + PADDING);
    paint_round(pill, 8, rkn_color_fade(COLOR_PANEL, opacity));
    paint_outline(pill, 8, rkn_color_fade(color, 0.5F * opacity));
    rkn_rect lamp = rkn_rect_at(pill.x + 2, pill.y, LAMP, 32);
    paint_dot(middle_of(lamp), color == COLOR_GREEN ? 8 : 4, rkn_color_fade(color, opacity));
    if (color == COLOR_GREEN) paint_icon(lamp, ICON_TICK, rkn_color_fade(COLOR_PANEL, opacity));
    paint_paragraph(rkn_rect_at(pill.x + LAMP, pill.y + 8, width, pill.h), FONT_BODY,
                    rkn_color_fade(COLOR_TEXT, opacity), text);
}

// A quick build comes and goes unannounced.
static bool is_building_slowly(void) {
    notice_state *notices = &debug->notices;
    if (!rkn_live_building())
        notices->building_since_ns = 0;
    else if (!notices->building_since_ns)
        notices->building_since_ns = rkn_os_now_ns();
    return notices->building_since_ns && rkn_os_now_ns() - notices->building_since_ns > SECOND_NS / 2;
}

// With the overlay closed, a pause would look like a hang.
static const char *reminder(void) {
    rkn_timeline_status time = rkn_timeline_read();
    if (debug->open || rkn_fault_waiting()) return NULL;
    return time.paused ? "paused: F6 plays on" : time.looping ? "looping: F9 stops" : NULL;
}

bool notices_pending(void) {
    bool has_problem = rkn_live_error() || rkn_fault_waiting();
    if (!has_problem) debug->notices.problem = 0;
    return is_building_slowly() || has_problem || reminder() || rkn_os_now_ns() < debug->notices.until_ns;
}

void notices_show(rkn_rect free_area) {
    const notice_state *notices = &debug->notices;
    const rkn_build_error *error = rkn_live_error();
    if (error || rkn_fault_waiting()) {
        shown_problem problem = error ? problem_of_build(error) : problem_of_fault(rkn_fault_last());
        show_problem(&free_area, &problem);
    }
    uint64_t now = rkn_os_now_ns();
    if (is_building_slowly())
        show_notice(free_area, COLOR_YELLOW, "building…", 1);
    else if (now < notices->until_ns)
        show_notice(free_area, notices->color, notices->text,
                    fminf((float)(notices->until_ns - now) / 3e8F, 1));
    else if (reminder())
        show_notice(free_area, COLOR_ACCENT, reminder(), 1);
}
