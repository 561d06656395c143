// Saves of the whole world. In the middle of a step the world is half changed and in use, so they wait for
// its end.
#include "internal.h"

#include <rekindle/events.h>
#include <rekindle/loader.h>

#include <stdio.h>

static bool write_now(const char *slot) {
    return rkn_encode_world(&save->bytes, 0) ? slot_store(slot, rkn_buffer_bytes(&save->bytes))
                                             : logged("write", slot);
}

static bool ask(const char *slot, bool to_read) {
    rkn_save_event request = {.was_read = to_read};
    (void)snprintf(request.slot, sizeof request.slot, "%s", slot);
    rkn_array_each (each, &save->asked)
        if (each->was_read == to_read && (to_read || strcmp(each->slot, slot) == 0)) {
            *each = request;
            return true;
        }
    return rkn_array_push(&save->asked, request);
}

bool world_write(const char *slot) {
    if (!check_slot_name(slot)) return logged("write", slot);
    return rkn_loop_in_step() ? ask(slot, false) || logged("write", slot) : write_now(slot);
}

static bool check_world(rkn_bytes bytes) {
    rkn_encoded_info info;
    if (!rkn_encoded_inspect(bytes, &info)) return false;
    if (!info.is_world) return rkn_fail("it holds one value, not a world: use rkn_save_read()");
    const rkn_loaded *code = rkn_loader_game();
    uint64_t version = code && code->game ? code->game->version : 0;
    return info.version <= version ||
           rkn_fail("it is from version %llu of the game, and this is version %llu",
                    (unsigned long long)info.version, (unsigned long long)version);
}

static bool read_or_ask(const char *slot, rkn_bytes bytes) {
    if (!check_world(bytes)) return false;
    if (!rkn_loop_in_step())
        return rkn_loop_phase() == RKN_PHASE_DRAW ? rkn_fail("`draw` cannot change the world")
                                                  : rkn_decode_world(bytes);
    rkn_buffer_truncate(&save->incoming, 0);
    return rkn_buffer_append(&save->incoming, bytes.data, bytes.size) && ask(slot, true);
}

bool world_read(const char *slot) {
    rkn_bytes bytes = slot_fetch(slot);
    return bytes.size && (read_or_ask(slot, bytes) || logged("read", slot));
}

bool world_restore(rkn_bytes bytes) {
    if (read_or_ask("", bytes)) return true;
    rkn_log_error("cannot restore the world: %s", rkn_error());
    return false;
}

// A step that faulted may have left requests behind.
void world_begin_step(void) { save->asked.count = 0; }

// The events come last: one in a saved world would be handled again after each load.
void world_end_step(void) {
    rkn_array_each (each, &save->asked)
        if (!each->was_read) each->succeeded = write_now(each->slot);
    rkn_array_each (each, &save->asked)
        if (each->was_read)
            each->succeeded =
                rkn_decode_world(rkn_buffer_bytes(&save->incoming)) || logged("read", each->slot);
    rkn_array_each (each, &save->asked) rkn_publish_with(RKN_TYPE(rkn_save_event), each);
}
