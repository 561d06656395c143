// Streams, deltas and undo as a module.
#include "internal.h"

RKN_STATE(archive_state, archive);

static bool start(void) {
    archive->states = rkn_world_block(.name = "undo.states", .type = RKN_TYPE(undo_state));
    archive->bytes = rkn_world_block(.name = "undo.bytes", .type = RKN_TYPE(uint8_t));
    return archive->states && archive->bytes;
}

static void release(void) {
    rkn_buffer_free(&archive->current);
    rkn_buffer_free(&archive->wanted);
    rkn_buffer_free(&archive->scratch);
}

RKN_MODULE("archive", .state = &rkn_state, .start = start, .release = release,
           RKN_PROVIDES(RKN_TABLE(RKN_ARCHIVE_INTERFACE, stream_table),
                        RKN_TABLE(RKN_DELTA_INTERFACE, delta_table),
                        RKN_TABLE(RKN_UNDO_INTERFACE, undo_table)),
           RKN_HOOKS({RKN_PHASE_STEP_BEGIN, -900, undo_begin_step},
                     {RKN_PHASE_STEP_END, -100, undo_end_step}),
           RKN_SETTINGS({"undo.budget", "8M", "Memory for all undo histories; the oldest states go first.",
                         RKN_SETTING_BYTES}));
