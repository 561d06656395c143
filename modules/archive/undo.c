// Undo and redo: two stacks of encoded states for each history.
#include "internal.h"

#include <rekindle/serial.h>

#define NONE SIZE_MAX

static undo_state *state_at(size_t index) { return (undo_state *)archive->states->items + index; }

static bool belongs(size_t index, const char *history, bool is_redo) {
    const undo_state *state = state_at(index);
    return state->is_redo == is_redo && state->history && strcmp(state->history, history) == 0;
}

static size_t newest_before(size_t end, const char *history, bool is_redo) {
    while (end-- > 0)
        if (belongs(end, history, is_redo)) return end;
    return NONE;
}

static size_t newest(const char *history, bool is_redo) {
    return newest_before(archive->states->count, history, is_redo);
}

static size_t offset_of(size_t index) {
    size_t offset = 0;
    for (size_t i = 0; i < index; i++) offset += state_at(i)->size;
    return offset;
}

static rkn_bytes bytes_of(size_t index) {
    size_t offset = offset_of(index);
    rkn_assert(offset <= archive->bytes->count && state_at(index)->size <= archive->bytes->count - offset);
    return (rkn_bytes){(const uint8_t *)archive->bytes->items + offset, state_at(index)->size};
}

// It can fail only by growing.
static bool rewrite(size_t index, rkn_bytes fresh) {
    size_t old_size = bytes_of(index).size, offset = offset_of(index), old_total = archive->bytes->count;
    size_t total = old_total - old_size + fresh.size;
    if (total > old_total && !rkn_block_resize(archive->bytes, total)) return false;
    uint8_t *place = (uint8_t *)archive->bytes->items + offset;
    memmove(place + fresh.size, place + old_size, old_total - offset - old_size);
    if (fresh.size) memcpy(place, fresh.data, fresh.size);
    state_at(index)->size = fresh.size;
    return rkn_block_resize(archive->bytes, total);
}

static void remove_state(size_t index) {
    (void)rewrite(index, (rkn_bytes){0});
    size_t count = archive->states->count - 1;
    memmove(state_at(index), state_at(index + 1), (count - index) * sizeof(undo_state));
    (void)rkn_block_resize(archive->states, count);
}

static void clear_stack(const char *history, bool is_redo) {
    for (size_t top = 0; (top = newest(history, is_redo)) != NONE;) remove_state(top);
}

// On failure the stack is as it was.
static bool push(const char *history, bool is_redo, rkn_bytes state) {
    size_t below = newest(history, is_redo), top = archive->states->count;
    const char *name = rkn_intern(history);
    if (strcmp(name, history) != 0) return false;
    if (below != NONE && !delta_make(state, bytes_of(below), &archive->scratch)) return false;
    if (!rkn_block_resize(archive->states, top + 1)) return false;
    state_at(top)->history = name;
    state_at(top)->is_redo = is_redo;
    if (rewrite(top, state) && (below == NONE || rewrite(below, rkn_buffer_bytes(&archive->scratch))))
        return true;
    remove_state(top);
    return false;
}

static bool pop(const char *history, bool is_redo) {
    size_t top = newest(history, is_redo), below = newest_before(top, history, is_redo);
    if (below != NONE && !(delta_apply(bytes_of(top), bytes_of(below), &archive->scratch) &&
                           rewrite(below, rkn_buffer_bytes(&archive->scratch))))
        return false;
    remove_state(top);
    return true;
}

static void keep_to_budget(void) {
    size_t budget = (size_t)rkn_config_int("undo.budget");
    while (archive->bytes->count > budget && archive->states->count > 1) remove_state(0);
}

static bool mark(const char *history) {
    if (!push(history, false, rkn_buffer_bytes(&archive->current))) return false;
    clear_stack(history, true);
    keep_to_budget();
    return true;
}

// The world is encoded and replaced without the histories, which are put back afterwards.
static bool around_histories(bool (*run)(void)) {
    size_t count = archive->states->count, state_bytes = count * sizeof(undo_state),
           size = archive->bytes->count;
    rkn_buffer *aside = &archive->scratch;
    rkn_buffer_truncate(aside, 0);
    if (!rkn_buffer_append(aside, archive->states->items, state_bytes) ||
        !rkn_buffer_append(aside, archive->bytes->items, size))
        return false;
    bool good = rkn_block_resize(archive->states, 0) && rkn_block_resize(archive->bytes, 0) && run();
    if (!rkn_block_resize(archive->bytes, size) || !rkn_block_resize(archive->states, count)) {
        (void)rkn_block_resize(archive->bytes, 0);
        return false;
    }
    memcpy(archive->states->items, aside->data, state_bytes);
    memcpy(archive->bytes->items, aside->data + state_bytes, size);
    return good;
}

static bool encode_world(void) { return rkn_encode_world(&archive->current, RKN_ENCODE_DENSE); }
static bool decode_world(void) { return rkn_decode_world(rkn_buffer_bytes(&archive->wanted)); }

// A NULL type stands for the world.
static bool travel(const char *history, bool to_redo, rkn_type_ref *type, void *value) {
    rkn_bytes top = bytes_of(newest(history, to_redo));
    rkn_buffer_truncate(&archive->wanted, 0);
    if (!rkn_buffer_append(&archive->wanted, top.data, top.size) ||
        !push(history, !to_redo, rkn_buffer_bytes(&archive->current)))
        return false;
    bool arrived = type ? rkn_decode_as(rkn_buffer_bytes(&archive->wanted), type, value, 1, NULL)
                        : around_histories(decode_world);
    bool from = arrived ? to_redo : !to_redo;
    // A stack that cannot be popped would give the wrong states from now on.
    if (newest(history, from) != NONE && !pop(history, from)) clear_stack(history, from);
    return arrived;
}

static bool perform(rkn_undo_action_ action, const char *history, rkn_type_ref *type, void *value) {
    bool good = (type ? rkn_encode_as(&archive->current, type, value, 1) : around_histories(encode_world)) &&
                (action == RKN_UNDO_MARK_ ? mark(history)
                                          : travel(history, action == RKN_UNDO_FORWARD_, type, value));
    if (!good) rkn_log_error("undo history \"%s\": %s", history, rkn_error());
    return good;
}

static bool check_in_step(void) {
    if (rkn_loop_in_step()) return true;
    return rkn_refuse("undo histories are part of the world: change them in `init`, `ui` or `tick`");
}

static bool is_possible(rkn_undo_action_ action, const char *history) {
    bool to_redo = action == RKN_UNDO_FORWARD_;
    return check_in_step() && (action == RKN_UNDO_MARK_ || newest(history, to_redo) != NONE ||
                               rkn_fail("\"%s\" has nothing to %s", history, to_redo ? "redo" : "undo"));
}

static bool act(rkn_undo_action_ action, const char *history, rkn_type_ref *type, void *value) {
    rkn_assert(strcmp(history, RKN_UNDO_WORLD) != 0);
    return is_possible(action, history) && perform(action, history, type, value);
}

static bool act_on_world(rkn_undo_action_ action) {
    if (!is_possible(action, RKN_UNDO_WORLD)) return false;
    if (action == RKN_UNDO_MARK_) return perform(action, RKN_UNDO_WORLD, NULL, NULL);
    archive->world_action = action;
    archive->world_asked = true;
    return true;
}

// A step that faulted may have left a request behind.
void undo_begin_step(void) { archive->world_asked = false; }

// Before other modules end the step, since a mark is from the middle of one.
void undo_end_step(void) {
    if (archive->world_asked && is_possible(archive->world_action, RKN_UNDO_WORLD))
        perform(archive->world_action, RKN_UNDO_WORLD, NULL, NULL);
}

static size_t count(const char *history, bool of_redo) {
    size_t found = 0;
    for (size_t i = 0; i < archive->states->count; i++) found += belongs(i, history, of_redo);
    return found;
}

static void clear(const char *history) {
    if (!check_in_step()) return;
    clear_stack(history, false);
    clear_stack(history, true);
}

const rkn_undo_api undo_table = {.act = act, .act_on_world = act_on_world, .count = count, .clear = clear};
