// Most changes to a struct only move its fields about. Such a plan is run a few items at a time, which goes
// through memory once and in order, so the processor fetches ahead as well as it does for a plain copy.
#include "plan.h"

enum { WIDE_BYTES = 16, WORD_BYTES = 4, ITEMS_AT_ONCE = 4, WORTH_A_SHUFFLE = 64 };

typedef struct {
    uint16_t from, to;
} byte_move;

typedef struct {
    byte_move items[16];
    size_t count;
} move_list;

// A short plan as lists of moves of one size each.
typedef struct {
    move_list blanks, wide, words, bytes, to_float;
    uint8_t blank[256]; // Zeros and defaults.
} shuffle;

static bool add_move(move_list *list, size_t from, size_t to) {
    if (list->count == RKN_COUNT(list->items)) return false;
    list->items[list->count++] = (byte_move){(uint16_t)from, (uint16_t)to};
    return true;
}

// The last move overlaps the one before, if it has to.
static bool add_copy(shuffle *made, size_t from, size_t to, size_t size) {
    size_t chunk = size >= WIDE_BYTES ? WIDE_BYTES : size >= WORD_BYTES ? WORD_BYTES : 1;
    move_list *list = chunk == WIDE_BYTES ? &made->wide : chunk == WORD_BYTES ? &made->words : &made->bytes;
    for (size_t done = 0; done < size; done += chunk) {
        size_t at = smaller(done, size - chunk);
        if (!add_move(list, from + at, to + at)) return false;
    }
    return true;
}

static bool add_step(shuffle *made, const op *step, bool *moved) {
    size_t from = step->from.offset, to = step->to.offset;
    if (step->kind == OP_COPY && step->constant) {
        memcpy(made->blank + to, step->constant + from, step->size);
        return !memchr(moved + to, true, step->size); // In a union it may have come after a move.
    }
    bool converts = op_is_int_to_float(step) && !step->constant;
    if (!converts && step->kind != OP_COPY) return false;
    size_t size = converts ? WORD_BYTES : step->size;
    if (memchr(moved + to, true, size)) return false;
    memset(moved + to, true, size);
    return converts ? add_move(&made->to_float, from, to) : add_copy(made, from, to, size);
}

static bool shuffle_of_plan(shuffle *made, const plan *steps, batch items) {
    size_t to_stride = items.to_stride;
    if (items.count < WORTH_A_SHUFFLE || items.from_stride > UINT16_MAX || to_stride < WIDE_BYTES ||
        to_stride > sizeof made->blank)
        return false;
    *made = (shuffle){0};
    bool moved[sizeof made->blank] = {0};
    for (const op *step = steps->first; step; step = step->next)
        if (!add_step(made, step, moved)) return false;
    for (size_t at = 0; at < to_stride; at += moved[at] ? 1 : WIDE_BYTES) {
        size_t start = smaller(at, to_stride - WIDE_BYTES);
        if (!moved[at] && !add_move(&made->blanks, start, start)) return false;
    }
    return true;
}

RKN_INLINE void move_all(const move_list *list, batch items, size_t size, bool to_float) {
    for (const byte_move *each = list->items, *end = each + list->count; each != end; each++) {
        const uint8_t *from = items.from + each->from;
        uint8_t *to = items.to + each->to;
#pragma GCC unroll ITEMS_AT_ONCE
        for (size_t i = 0; i < items.count; i++)
            if (to_float)
                int_to_float(from + i * items.from_stride, to + i * items.to_stride);
            else
                memcpy(to + i * items.to_stride, from + i * items.from_stride, size);
    }
}

bool shuffle_try(const plan *steps, batch all) {
    shuffle moves;
    if (!shuffle_of_plan(&moves, steps, all)) return false;
    for (size_t done = 0; done < all.count; done += ITEMS_AT_ONCE) {
        size_t first = smaller(done, all.count - ITEMS_AT_ONCE); // The last turn may do some items again.
        batch items = {all.from + first * all.from_stride, all.to + first * all.to_stride, ITEMS_AT_ONCE,
                       all.from_stride, all.to_stride};
        move_all(&moves.blanks, (batch){moves.blank, items.to, items.count, 0, items.to_stride}, WIDE_BYTES,
                 false);
        move_all(&moves.wide, items, WIDE_BYTES, false);
        move_all(&moves.words, items, WORD_BYTES, false);
        move_all(&moves.bytes, items, 1, false);
        move_all(&moves.to_float, items, WORD_BYTES, true);
    }
    return true;
}
