// Reads one number through the history, straight from the patches, without touching the world.
//
// Finding a place reads a few things: its blocks' types and sizes, and the pointers on its way. Each becomes
// a probe that follows the patches, and the place is looked for again only when one of them changes.
#include "timeline_state.h"

#include <rekindle/place.h>
#include <rekindle/snapshot.h>

#include <math.h>
#include <string.h>

enum { MAX_CLUES = 24 };

typedef struct {
    const char *name;
    uint64_t position; // NOWHERE before the first sample.
    rkn_snapshot_probe clues[MAX_CLUES];
    size_t clue_count; // Past MAX_CLUES, the place is looked for at every position.
    bool found;
    rkn_field field;
    rkn_snapshot_probe value;
} sampler;

static rkn_snapshot_probe probe_from_key(const sampler *at, const rkn_block *block, size_t offset,
                                         size_t size) {
    rkn_snapshot_probe probe = {.block = block, .offset = offset, .size = size};
    const history *past = &timeline->past;
    for (uint64_t position = history_at(past, at->position)->key; position <= at->position; position++)
        rkn_snapshot_follow(entry_patch(history_at(past, position)), &probe);
    return probe;
}

static rkn_snapshot_probe find_clue(sampler *at, const rkn_block *block, size_t offset, size_t size) {
    for (size_t i = 0; i < at->clue_count && i < MAX_CLUES; i++)
        if (at->clues[i].block == block && at->clues[i].offset == offset && at->clues[i].size == size)
            return at->clues[i];
    rkn_snapshot_probe clue = probe_from_key(at, block, offset, size);
    if (at->clue_count < MAX_CLUES) at->clues[at->clue_count] = clue;
    at->clue_count++;
    return clue;
}

// The block's size is left to the value's own probe, or a block that grows in every step would be searched
// in every step.
static rkn_type_ref *past_block(const rkn_block *block, size_t *size, void *user) {
    *size = SIZE_MAX;
    return find_clue(user, block, 0, 0).type;
}

static uintptr_t past_pointer(const rkn_block *block, size_t offset, void *user) {
    uintptr_t pointer;
    rkn_snapshot_probe clue = find_clue(user, block, offset, sizeof pointer);
    memcpy(&pointer, clue.bytes, sizeof pointer);
    return pointer;
}

static void look_for_place(sampler *at) {
    rkn_place place;
    at->clue_count = 0;
    at->found = rkn_place_find(at->name, &(rkn_place_view){past_block, past_pointer, at}, &place) &&
                place.field.type->kind >= RKN_KIND_BOOL && place.field.type->kind <= RKN_KIND_ENUM &&
                place.size <= sizeof at->value.bytes;
    if (!at->found) return;
    at->field = place.field;
    at->value = probe_from_key(at, place.block, place.offset, place.size);
}

static bool clues_still_hold(sampler *at, rkn_bytes patch) {
    for (size_t i = 0; i < at->clue_count && i < MAX_CLUES; i++) {
        rkn_snapshot_probe before = at->clues[i];
        rkn_snapshot_follow(patch, &at->clues[i]);
        if (before.type != at->clues[i].type || memcmp(before.bytes, at->clues[i].bytes, before.size) != 0)
            return false;
    }
    return at->clue_count <= MAX_CLUES;
}

static double sample(sampler *at, uint64_t position) {
    if (!history_holds(&timeline->past, position)) return (double)NAN;
    rkn_bytes patch = entry_patch(history_at(&timeline->past, position));
    bool follows = at->position != NOWHERE && at->position + 1 == position && clues_still_hold(at, patch);
    at->position = position;
    if (!follows)
        look_for_place(at);
    else if (at->found)
        rkn_snapshot_follow(patch, &at->value);
    if (!at->found || at->value.offset + at->value.size > at->value.block_size) return (double)NAN;
    return rkn_field_number(&at->field, at->value.bytes);
}

size_t samples_of_number(const char *place, uint64_t first, double *values, size_t count) {
    sampler number = {.name = place, .position = NOWHERE};
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        values[i] = sample(&number, first + i);
        if (!isnan(values[i])) found++;
    }
    return found;
}

size_t samples_of_point(const char *place, uint64_t first, vec2s *points, size_t count) {
    sampler x = {.name = rkn_intern_printf("%s.x", place), .position = NOWHERE};
    sampler y = {.name = rkn_intern_printf("%s.y", place), .position = NOWHERE};
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        points[i] = rkn_vec2((float)sample(&x, first + i), (float)sample(&y, first + i));
        if (!isnan(points[i].x) && !isnan(points[i].y)) found++;
    }
    return found;
}
