// Animation from Aseprite files (.aseprite, .ase), Aseprite's JSON sheets, and plain grids. It drives an
// entity's sprite, on world time. Main thread only.
//
//     rkn_animate(g->hero, .sheet = rkn_sheet_load("hero.aseprite"), .tag = "idle");
//     rkn_animate(g->hero, .tag = running ? "run" : "idle"); // Each tick: what plays already goes on.
//     rkn_animate(coin, .texture = coins, .frame_width = 16, .frame_height = 16, .count = 6);
#pragma once

#include <rekindle/entity.h>
#include <rekindle/texture.h>

typedef struct {
    uint32_t id;
} rkn_sheet;

typedef enum {
    RKN_PLAY_AS_TAGGED, // Forward, where there is no tag.
    RKN_PLAY_FORWARD,
    RKN_PLAY_REVERSE,
    RKN_PLAY_PING_PONG,
    RKN_PLAY_PING_PONG_REVERSE,
} rkn_play_direction;

typedef struct {
    const char *tag; // NULL: all the frames.
    rkn_sheet sheet; // With neither this nor a texture: what the entity was last given.

    // A plain grid, whose frames count along its rows.
    rkn_texture texture;
    uint16_t frame_width, frame_height;
    uint16_t first, count; // A count of 0: to the end.
    float frame_seconds;

    float speed;
    float start;       // Seconds into it, so that a crowd does not move as one.
    uint16_t passes;   // 0: as its tag says, or else for ever. Each way of a ping-pong is one.
    uint8_t direction; // rkn_play_direction
    bool restart;      // Even if it is playing already.
} rkn_animation_desc;

#define RKN_ANIMATION_DEFAULTS .frame_seconds = 0.1F, .speed = 1

// The component that rkn_animate() adds. Remove it to stop.
typedef struct {
    uint64_t clock; // Sixtieths of a millisecond.
    uint32_t frame; // In the sheet or grid.
    uint16_t passes_done;
    bool finished; // It stays on its last frame.
    uint8_t reserved;
    rkn_animation_desc playing;
} rkn_animation;

// Published (events.h) at the end of each pass.
typedef struct {
    rkn_entity entity;
    const char *tag;
    uint32_t finished; // It was the last.
    uint32_t reserved;
} rkn_animation_end;

// Null and zero until the sheet or texture is ready.
typedef struct {
    rkn_texture texture;
    rkn_rect source;
    uint32_t index;
} rkn_frame;

// From the frame's corner.
typedef struct {
    rkn_rect rect;
    rkn_rect center; // Of a nine-slice, from the corner of `rect`; otherwise zero.
    vec2s pivot;     // Likewise.
    uint32_t found;
} rkn_slice;

typedef struct {
    rkn_sheet (*load)(const char *path);
    bool (*animate)(rkn_entity entity, const rkn_animation_desc *desc, size_t size);
    void (*frame)(const rkn_animation_desc *desc, size_t size, rkn_frame *frame, size_t frame_size);
    void (*slice)(rkn_sheet sheet, const char *name, uint32_t frame, rkn_slice *slice, size_t size);
    const char *(*tag_at)(rkn_sheet sheet, size_t index);
} rkn_animation_api;

#define RKN_ANIMATION_INTERFACE "rkn.animation/1", "animation", 0, RKN_REQUIRED
RKN_INTERFACE(rkn_animation, RKN_ANIMATION_INTERFACE)

// Returns at once; see asset.h. Its facts are a frame's width and height, their count, and their seconds.
RKN_INLINE rkn_sheet rkn_sheet_load(const char *path) { return rkn_animation_table()->load(path); }

// Gives the entity a sprite too, if it has none. Tags ignore the case of ASCII letters.
RKN_INLINE bool rkn_animate_with(rkn_entity entity, const rkn_animation_desc *desc) {
    return rkn_animation_table()->animate(entity, desc, sizeof *desc);
}
#define rkn_animate(entity, ...)                                                   \
    __extension__({                                                                \
        RKN_NAMED_(__VA_ARGS__);                                                   \
        RKN_DECLARE_DESC_(rkn_animation_desc, RKN_ANIMATION_DEFAULTS, __VA_ARGS__) \
        rkn_animate_with(entity, &rkn_desc);                                       \
    })

// Without an entity: the frame that shows `.start` seconds in, for rkn_draw_sprite().
RKN_INLINE rkn_frame rkn_animation_frame_with(const rkn_animation_desc *desc) {
    rkn_frame frame;
    rkn_animation_table()->frame(desc, sizeof *desc, &frame, sizeof frame);
    return frame;
}
#define rkn_animation_frame(...) \
    RKN_CALL(rkn_animation_frame_with, rkn_animation_desc, RKN_ANIMATION_DEFAULTS, __VA_ARGS__)

// A slice as it is in one frame, such as a hit box.
RKN_INLINE rkn_slice rkn_sheet_slice(rkn_sheet sheet, const char *name, uint32_t frame) {
    rkn_slice slice;
    rkn_animation_table()->slice(sheet, name, frame, &slice, sizeof slice);
    return slice;
}

// NULL past the last.
RKN_INLINE const char *rkn_sheet_tag_at(rkn_sheet sheet, size_t index) {
    return rkn_animation_table()->tag_at(sheet, index);
}
