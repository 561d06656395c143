// The broad phase's search for all boxes that overlap. It pairs places, and turns them into ids at the end.
#include "level.h"

// Within a level

// Up to four boxes from `at`, one for each bit, that overlap the one at `place`.
typedef struct {
    uint32_t place, at, bits;
} match;

enum { MATCHES_AT_ONCE = 256 };

// Which tests will succeed cannot be predicted. So each is written down and kept if it did, with no branch.
typedef struct {
    broad_phase *index;
    bool failed;
    match matches[MATCHES_AT_ONCE];
} notebook;

static void turn_page(notebook *notes, const match *end) {
    static const uint32_t set_lanes[1 << LANES][LANES] = {
        {0}, {0},    {1},    {0, 1},    {2},    {0, 2},    {1, 2},    {0, 1, 2},
        {3}, {0, 3}, {1, 3}, {0, 1, 3}, {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3}};
    static const uint8_t set_counts[1 << LANES] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
    broad_phase *self = notes->index;
    size_t count = self->pairs.count;
    if (!rkn_array_reserve(&self->pairs, count + (size_t)(end - notes->matches) * LANES)) {
        notes->failed = true;
        return;
    }
    index_pair *restrict pairs = self->pairs.items;
    for (const match *each = notes->matches; each < end; each++) {
        for (size_t i = 0; i < LANES; i++)
            pairs[count + i] = (index_pair){each->place, each->at + set_lanes[each->bits][i]};
        count += set_counts[each->bits];
    }
    self->pairs.count = count;
}

typedef struct {
    lanes left, top, right, bottom;
    uint32_t place;
} seeker;

RKN_INLINE match *match_places(notebook *notes, match *next, edges sorted, seeker own, uint32_t at,
                               uint32_t to) {
    do { // Testing an empty range costs less than guessing wrong about it.
        lane_flags overlaps = (load(sorted.left + at) < own.right) & (load(sorted.right + at) > own.left) &
                              (load(sorted.top + at) < own.bottom) & (load(sorted.bottom + at) > own.top);
        uint32_t bits = bits_before(overlaps, at, to);
        *next = (match){own.place, at, bits};
        next += bits != 0;
        if (__builtin_expect(next == notes->matches + MATCHES_AT_ONCE, 0)) {
            turn_page(notes, next);
            next = notes->matches;
        }
        at += LANES;
    } while (at < to);
    return next;
}

// Each box looks ahead in its own row, and both ways in the row below. None is wider than half a cell.
static bool pair_within(broad_phase *self, level grid) {
    notebook notes;
    notes.index = self;
    notes.failed = false;
    match *next = notes.matches;
    edges sorted = self->sorted;
    const occupant *occupants = self->occupants.items;
    for (uint32_t place = grid.first; place < grid.first + grid.count; place++) {
        seeker own = {spread(sorted.left[place]), spread(sorted.top[place]), spread(sorted.right[place]),
                      spread(sorted.bottom[place]), place};
        uint32_t half_key = occupants[place].half_key - 2 * grid.first_key;
        range ahead = range_of(&grid, half_key / 2, half_key % 2);
        range below = range_of(&grid, ((half_key - 1) / 2 + grid.cells.row_step) & grid.cells.key_mask, 1);
        next = match_places(&notes, next, sorted, own, place + 1, ahead.to);
        next = match_places(&notes, next, sorted, own, below.from, below.to);
        if (__builtin_expect(ahead.wrapped_to | below.wrapped_to, 0))
            next = match_places(&notes, next, sorted, own, grid.first, ahead.wrapped_to | below.wrapped_to);
    }
    turn_page(&notes, next);
    return !notes.failed;
}

// Across levels

typedef struct {
    broad_phase *index;
    uint32_t place;
    bool failed;
} pairing;

static inline void pair_unless_touching(const area_search *search, uint32_t place) {
    pairing *found = search->user;
    const edges *sorted = &search->index->sorted;
    bounds own = search->area;
    if (own.left < sorted->right[place] && sorted->left[place] < own.right &&
        own.top < sorted->bottom[place] && sorted->top[place] < own.bottom &&
        !rkn_array_push(&found->index->pairs, (index_pair){found->place, place}))
        found->failed = true;
}

// Whichever has fewer rows to look through does the looking.
static bool pair_across(broad_phase *self, const level *fine, const level *coarse) {
    bool downwards = coarse->count * (2 + fine->cells.y_scale / coarse->cells.y_scale) < 2.0 * fine->count;
    const level *seekers = downwards ? coarse : fine, *sought = downwards ? fine : coarse;
    pairing found = {.index = self};
    edges sorted = self->sorted;
    for (uint32_t place = seekers->first; place < seekers->first + seekers->count; place++) {
        found.place = place;
        bounds area = {sorted.left[place], sorted.top[place], sorted.right[place], sorted.bottom[place]};
        search_level(&(area_search){self, sought, area, &found}, pair_unless_touching);
    }
    return !found.failed;
}

bool broad_phase_find_pairs(broad_phase *self) {
    bool complete = true;
    self->pairs.count = 0;
    for (uint32_t i = 0; complete && i < self->level_count; i++) {
        complete = pair_within(self, self->levels[i]);
        for (uint32_t finer = 0; complete && finer < i; finer++)
            complete = pair_across(self, &self->levels[finer], &self->levels[i]);
    }
    const occupant *occupants = self->occupants.items;
    rkn_array_each (pair, &self->pairs) *pair = (index_pair){occupants[pair->a].id, occupants[pair->b].id};
    return complete;
}
