// Debug drawing. Each shape is stamped with the time of the clock that its caller runs by, and is kept after
// it has expired: so going back in time shows what was drawn then.
#include "state.h"

#include <rekindle/time.h>

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

enum { MAX_SKETCHES = 16384, MAX_SECONDS = 3600 };

typedef enum {
    SKETCH_LINE,
    SKETCH_ARROW,
    SKETCH_RECT,
    SKETCH_CIRCLE,
    SKETCH_LABEL,
    SKETCH_PRINT
} sketch_kind;

typedef struct sketch {
    uint64_t born, last;
    vec2s from, to; // A rectangle's corners; a circle's radius is to.x.
    rkn_color color;
    uint8_t kind; // sketch_kind
    bool on_screen, filled;
    char text[89];
} sketch;

static sketch *sketch_at(const sketch_ring *ring, uint64_t index) {
    return &ring->items[index % MAX_SKETCHES];
}

// Collecting

// If this time has been here before, what was drawn from then on belongs to a future that is being replaced.
void sketches_begin(sketch_clock clock, uint64_t now) {
    sketch_state *all = &debug->sketches;
    sketch_ring *ring = &all->rings[clock];
    rkn_lock_enter(all->lock);
    all->clock = clock;
    ring->now = now;
    while (ring->end > ring->first && sketch_at(ring, ring->end - 1)->born >= now) ring->end--;
    rkn_lock_leave(all->lock);
}

void sketches_resume(sketch_clock clock) {
    rkn_lock_enter(debug->sketches.lock);
    debug->sketches.clock = clock;
    rkn_lock_leave(debug->sketches.lock);
}

static void add(sketch shape, float seconds) {
    sketch_state *all = &debug->sketches;
    uint64_t extra = (uint64_t)(limited(seconds, 0, MAX_SECONDS) * RKN_STEPS_PER_SECOND);
    rkn_lock_enter(all->lock);
    sketch_ring *ring = &all->rings[all->clock];
    if (!ring->items) ring->items = rkn_realloc(NULL, MAX_SKETCHES * sizeof shape);
    if (ring->items) {
        shape.born = ring->now;
        shape.last = ring->now + extra;
        if (extra > ring->longest) ring->longest = extra;
        *sketch_at(ring, ring->end++) = shape;
        if (ring->end - ring->first > MAX_SKETCHES) ring->first++;
    }
    rkn_lock_leave(all->lock);
}

void sketch_line(const rkn_debug_line_desc *desc, size_t size) {
    RKN_READ_DESC(rkn_debug_line_desc, desc, size, RKN_DEBUG_DEFAULTS);
    add((sketch){.kind = desc->arrow ? SKETCH_ARROW : SKETCH_LINE,
                 .from = desc->from,
                 .to = desc->to,
                 .color = desc->color,
                 .on_screen = desc->on_screen},
        desc->seconds);
}

void sketch_rect(const rkn_debug_rect_desc *desc, size_t size) {
    RKN_READ_DESC(rkn_debug_rect_desc, desc, size, RKN_DEBUG_DEFAULTS);
    rkn_rect rect = desc->rect;
    add((sketch){.kind = SKETCH_RECT,
                 .from = {{rect.x, rect.y}},
                 .to = {{rect.x + rect.w, rect.y + rect.h}},
                 .color = desc->color,
                 .on_screen = desc->on_screen,
                 .filled = desc->filled},
        desc->seconds);
}

void sketch_circle(const rkn_debug_circle_desc *desc, size_t size) {
    RKN_READ_DESC(rkn_debug_circle_desc, desc, size, RKN_DEBUG_DEFAULTS);
    add((sketch){.kind = SKETCH_CIRCLE,
                 .from = desc->pos,
                 .to = {{desc->radius, 0}},
                 .color = desc->color,
                 .on_screen = desc->on_screen,
                 .filled = desc->filled},
        desc->seconds);
}

RKN_PRINTF(3, 0) static void add_text(sketch_kind kind, vec2s pos, const char *format, va_list arguments) {
    sketch shape = {.kind = (uint8_t)kind, .from = pos, .color = COLOR_TEXT};
    if (vsnprintf(shape.text, sizeof shape.text, format, arguments) > 0) add(shape, 0);
}

void sketch_label(vec2s pos, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_text(SKETCH_LABEL, pos, format, arguments);
    va_end(arguments);
}

void sketch_print(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_text(SKETCH_PRINT, rkn_vec2(0, 0), format, arguments);
    va_end(arguments);
}

void sketches_release(void) {
    for (size_t i = 0; i < CLOCK_COUNT; i++) rkn_free(debug->sketches.rings[i].items);
    rkn_lock_destroy(debug->sketches.lock);
}

// Painting

static void paint_sketch(const sketch *shape, rkn_rect *corner) {
    const rkn_draw_view *view = shape->on_screen ? &debug->screen_view : &debug->world_view;
    vec2s from = point_in(view, shape->from), to = point_in(view, shape->to);
    float thickness = shape->filled ? 0 : 1.5F;
    if (!isfinite(from.x + from.y + to.x + to.y)) return;
    switch ((sketch_kind)shape->kind) {
    case SKETCH_LINE: paint_line(from, to, thickness, shape->color); break;
    case SKETCH_ARROW: paint_arrow(from, to, shape->color); break;
    case SKETCH_RECT: {
        const vec2s corners[] = {from, point_in(view, rkn_vec2(shape->to.x, shape->from.y)), to,
                                 point_in(view, rkn_vec2(shape->from.x, shape->to.y))};
        rkn_draw_polygon(.points = corners, .count = 4, .color = shape->color, .thickness = thickness,
                         .smooth = true);
        break;
    }
    case SKETCH_CIRCLE:
        rkn_draw_circle(.pos = from, .color = shape->color, .smooth = true,
                        .thickness = shape->to.x > 0 ? thickness : 0,
                        .radius = shape->to.x > 0 ? shape->to.x * view->scale / debug->gui.scale : 3);
        break;
    case SKETCH_LABEL: paint_tag(rkn_vec2(from.x, from.y - 4), shape->color, shape->text); break;
    case SKETCH_PRINT:
        if (corner->h < ROW) break;
        cut_top(corner, ROW);
        paint_tag(rkn_vec2(corner->x + text_width(FONT_CODE, shape->text) / 2 + 6, corner->y - 2),
                  shape->color, shape->text);
        break;
    }
}

static void paint_ring(const sketch_ring *ring, uint64_t now, rkn_rect *corner) {
    uint64_t index = ring->end;
    while (index > ring->first && sketch_at(ring, index - 1)->born + ring->longest >= now) index--;
    for (; index < ring->end && sketch_at(ring, index)->born <= now; index++)
        if (sketch_at(ring, index)->last >= now) paint_sketch(sketch_at(ring, index), corner);
}

// Before a restart or a load, the same ticks were those of another run.
static bool is_in_latest_run(void) {
    rkn_timeline_mark mark;
    for (size_t i = 0; debug->time.cursor < debug->time.last && rkn_timeline_mark_at(i, &mark); i++)
        if (mark.position > debug->time.cursor &&
            (mark.kind == RKN_MARK_RESTART || mark.kind == RKN_MARK_LOAD))
            return false;
    return true;
}

void sketches_paint(rkn_rect free_area) {
    sketch_state *all = &debug->sketches;
    if (all->hidden) return;
    rkn_lock_enter(all->lock);
    if (is_in_latest_run()) {
        paint_ring(&all->rings[CLOCK_STEP], rkn_time_steps(), &free_area);
        paint_ring(&all->rings[CLOCK_TICK], rkn_time_ticks(), &free_area);
    }
    paint_ring(&all->rings[CLOCK_FRAME], rkn_loop_frame(), &free_area);
    rkn_lock_leave(all->lock);
}
