// Saves as a module, and the options --load and --save.
#include "internal.h"

#include <rekindle/os.h>

RKN_STATE(save_state, save);

static void load_at_start(void) {
    const char *path = rkn_loop_launch()->load;
    if (!path) return;
    save->has_world =
        rkn_os_read_all(path, RKN_ENCODED_MAX_BYTES, &save->bytes) &&
        (rkn_decode_world(rkn_buffer_bytes(&save->bytes)) || rkn_fail("%s: %s", path, rkn_error()));
    if (!save->has_world) {
        rkn_log_error("cannot load the save: %s", rkn_error());
        save->load_failed = true;
        rkn_loop_exit(1);
    }
    rkn_buffer_free(&save->bytes);
}

static void note_world(void) { save->has_world = true; }

// A game that never began must not replace a save with nothing.
static void save_at_exit(void) {
    const char *path = rkn_loop_launch()->save;
    if (!path || save->load_failed) return;
    if (!save->has_world) {
        rkn_log_warn("%s is not written: the game never started", path);
        return;
    }
    bool good = (rkn_encode_world(&save->bytes, 0) || rkn_fail("%s: %s", path, rkn_error())) &&
                rkn_os_replace(path, save->bytes.data, save->bytes.size, NULL);
    if (good) return;
    rkn_log_error("cannot write the save: %s", rkn_error());
    rkn_loop_exit(1);
}

static void release(void) {
    rkn_buffer_free(&save->bytes);
    rkn_buffer_free(&save->incoming);
    rkn_array_free(&save->asked);
}

static const rkn_save_api table = {
    .write = slot_write,
    .read = slot_read,
    .write_world = world_write,
    .read_world = world_read,
    .restore_world = world_restore,
    .inspect = slot_inspect,
    .list = slot_list,
    .remove = slot_remove,
};

RKN_MODULE("save", .state = &rkn_state, .optional = "events", .release = release,
           RKN_PROVIDES(RKN_TABLE(RKN_SAVE_INTERFACE, table)),
           RKN_HOOKS({RKN_PHASE_READY, -100, load_at_start}, {RKN_PHASE_STEP_BEGIN, -900, world_begin_step},
                     {RKN_PHASE_STEP_END, 900, world_end_step}, {RKN_PHASE_AFTER_STEP, 0, note_world},
                     {RKN_PHASE_EXIT, 100, save_at_exit}));
