// Save slots: files, their fallbacks, and what the journal keeps of them.
#pragma once

#include <rekindle/containers.h>
#include <rekindle/journal.h>
#include <rekindle/log.h>
#include <rekindle/module.h>
#include <rekindle/save.h>
#include <rekindle/serial.h>

#include <string.h>

typedef struct {
    rkn_buffer bytes;                // Of the slot that is being written or read.
    rkn_array(rkn_save_event) asked; // Of the whole world, in this step.
    rkn_buffer incoming;             // The world that the step ends with, if one is asked to be read.
    bool has_world;                  // `init` has run, or a save was loaded.
    bool load_failed;
} save_state;

extern save_state *save;

// slots.c. All but the first two log their failures, and are recorded.
bool check_slot_name(const char *slot);
bool logged(const char *action, const char *slot);
bool slot_store(const char *slot, rkn_bytes bytes);
rkn_bytes slot_fetch(const char *slot); // Valid until the next call.
bool slot_write(const char *slot, rkn_type_ref *type, const void *value);
bool slot_read(const char *slot, rkn_type_ref *type, void *value);
bool slot_inspect(const char *slot, rkn_save_info *info, size_t size);
rkn_listing slot_list(void);
bool slot_remove(const char *slot);

// worlds.c
bool world_write(const char *slot);
bool world_read(const char *slot);
bool world_restore(rkn_bytes bytes);
void world_begin_step(void);
void world_end_step(void);
