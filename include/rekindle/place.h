// A place names a value of the world as C would, starting from a block: "game.player.pos.x",
// "game.enemies[3].hp", "transform[12].pos". A dot or an index also follows a pointer into the world.
// Being a name, it survives migration, and means the same in another process. Main thread only.
//
//     rkn_place_write("game.mode", "MODE_FLYING");
#pragma once

#include <rekindle/schema.h>
#include <rekindle/str.h>
#include <rekindle/world.h>

typedef struct {
    const rkn_block *block;
    size_t offset;   // Of the value, in the block.
    size_t size;     // The bytes that it lies in.
    rkn_field field; // Its type and bits, with an offset of zero.
} rkn_place;

// The world as it was at some other time.
typedef struct {
    // The type of a block's items, or NULL; and its size in bytes.
    rkn_type_ref *(*block)(const rkn_block *block, size_t *size, void *user);
    uintptr_t (*pointer)(const rkn_block *block, size_t offset, void *user);
    void *user;
} rkn_place_view;

typedef struct {
    bool (*find)(const char *name, const rkn_place_view *view, rkn_place *place, size_t size);
    bool (*read)(const char *name, rkn_buffer *value);
    bool (*write)(const char *name, const char *value);
    bool (*accepts)(const char *name, const char *value);
} rkn_place_api;

#define RKN_PLACE_INTERFACE "rkn.place/1", "replay", 0, RKN_REQUIRED
RKN_INTERFACE(rkn_place, RKN_PLACE_INTERFACE)

// A null `view` is the world as it is now.
RKN_INLINE bool rkn_place_find(const char *name, const rkn_place_view *view, rkn_place *place) {
    return rkn_place_table()->find(name, view, place, sizeof *place);
}

// Replaces `value` with text that rkn_place_write() turns into exactly the same value.
RKN_INLINE bool rkn_place_read(const char *name, rkn_buffer *value) {
    return rkn_place_table()->read(name, value);
}

// Sets a number, a bool, an enum by name or number, or the text of a `char` array. This is not recorded:
// see rkn_replay_edit().
RKN_INLINE bool rkn_place_write(const char *name, const char *value) {
    return rkn_place_table()->write(name, value);
}

// Whether rkn_place_write() would succeed.
RKN_INLINE bool rkn_place_accepts(const char *name, const char *value) {
    return rkn_place_table()->accepts(name, value);
}
