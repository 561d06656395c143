// Save slots, for any value or for the whole world. A slot is a file in the user's data folder. It is
// replaced whole or not at all, and the save before it is kept, to be read if it is ever damaged. Saves
// migrate by field name, as a reload does. What a step learns of slots is recorded. Main thread only.
//
//     rkn_save_read("progress", &g->progress); // In `init`; false the first time.
//     rkn_save_write("progress", &g->progress);
//     if (rkn_pressed("quicksave")) rkn_save_write_world("quick");
#pragma once

#include <rekindle/vfs.h>

#define RKN_MAX_SLOT_NAME 64 // Bytes, with the terminator. It may hold anything but / \ : * ? " < > |

typedef struct {
    int64_t time;     // When it was written, in seconds since 1970.
    uint64_t size;    // Bytes.
    uint64_t version; // The game's `.version` then.
    uint32_t is_world;
    uint32_t is_fallback; // The newest save is damaged, and this is the one before.
} rkn_save_info;

// Published (events.h) after a whole world has been written or read, and so handled in the next step.
typedef struct {
    char slot[RKN_MAX_SLOT_NAME]; // "" for rkn_save_restore_world().
    bool was_read;
    bool succeeded;
} rkn_save_event;

typedef struct {
    bool (*write)(const char *slot, rkn_type_ref *type, const void *value);
    bool (*read)(const char *slot, rkn_type_ref *type, void *value);
    bool (*write_world)(const char *slot);
    bool (*read_world)(const char *slot);
    bool (*restore_world)(rkn_bytes bytes);
    bool (*inspect)(const char *slot, rkn_save_info *info, size_t size);
    rkn_listing (*list)(void);
    bool (*remove)(const char *slot);
} rkn_save_api;

#define RKN_SAVE_INTERFACE "rkn.save/1", "save", 0, RKN_REQUIRED
RKN_INTERFACE(rkn_save, RKN_SAVE_INTERFACE)

// True once it is safely on disk.
#define rkn_save_write(slot, value) rkn_save_table()->write(slot, RKN_TYPE(__typeof__(*(value))), value)

// On failure the value is untouched. An empty slot is the one failure that is not logged.
#define rkn_save_read(slot, value) rkn_save_table()->read(slot, RKN_TYPE(__typeof__(*(value))), value)

// The whole world. In a step these happen at its end, writes first, and return whether they will be tried:
// an rkn_save_event tells the outcome.
RKN_INLINE bool rkn_save_write_world(const char *slot) { return rkn_save_table()->write_world(slot); }
RKN_INLINE bool rkn_save_read_world(const char *slot) { return rkn_save_table()->read_world(slot); }

// As rkn_save_read_world(), from a copy of what rkn_encode_world() (serial.h) made.
RKN_INLINE bool rkn_save_restore_world(rkn_bytes bytes) { return rkn_save_table()->restore_world(bytes); }

// False unless the slot holds a save that is whole.
RKN_INLINE bool rkn_save_inspect(const char *slot, rkn_save_info *info) {
    return rkn_save_table()->inspect(slot, info, sizeof *info);
}

RKN_INLINE bool rkn_save_exists(const char *slot) {
    rkn_save_info info;
    return rkn_save_inspect(slot, &info);
}

// The names of the slots. They last through this frame and the next.
RKN_INLINE rkn_listing rkn_save_list(void) { return rkn_save_table()->list(); }

// The save before it goes too.
RKN_INLINE bool rkn_save_remove(const char *slot) { return rkn_save_table()->remove(slot); }
