// Cameras, and the screen that they draw on. Both are part of the world: change them in `init`, `ui` or
// `tick`. Until a game touches the main camera, the world's units are the screen's. Main thread only.
//
//     rkn_camera *camera = rkn_camera_main();
//     camera->zoom = 3;
//     rkn_camera_follow(camera, g->hero);
//     vec2s aim = rkn_camera_to_world(camera, rkn_mouse_pos());
#pragma once

#include <rekindle/base.h>

#define RKN_MAX_CAMERAS 8

// The engine owns these: keep and pass only pointers to them.
typedef struct {
    vec2s pos;         // The point of the world in the middle of the view. At first, the screen's middle.
    float zoom;        // Screen units for each of the world's. At first 1.
    float rotation;    // Turning the camera clockwise turns the picture the other way.
    rkn_rect viewport; // The part of the screen that it draws on; zero for all.
    rkn_rect bounds;   // The view stays inside this part of the world, or is centred on it; zero for none.
    vec2s dead_zone;   // The size of a box in the middle, in which a target moves without being followed.
    float lag;         // Seconds in which following covers about two thirds of the way; 0 is at once.
    bool interpolate;  // Move between ticks, as the scene's sprites do. At first true.
    bool snap;         // Keep the world's origin on a whole pixel.
    uint8_t reserved[2];
} rkn_camera;

typedef enum {
    RKN_SCALING_LETTERBOX, // As large as fits, with black bars.
    RKN_SCALING_WHOLE,     // The largest whole multiple that fits, for pixel art.
} rkn_scaling;

typedef struct {
    rkn_camera *(*at)(uint32_t index);
    void (*follow)(rkn_camera *camera, vec2s target);
    void (*jump)(rkn_camera *camera, vec2s pos);
    void (*shake)(rkn_camera *camera, float strength, float seconds);
    vec2s (*to_world)(const rkn_camera *camera, vec2s on_screen);
    vec2s (*to_screen)(const rkn_camera *camera, vec2s in_world);
    rkn_rect (*visible)(const rkn_camera *camera);
    void (*set_resolution)(int32_t width, int32_t height, rkn_scaling scaling);
    vec2s (*screen_size)(void);
} rkn_camera_api;

#define RKN_CAMERA_INTERFACE "rkn.camera/1", "draw", 0, RKN_REQUIRED
RKN_INTERFACE(rkn_camera, RKN_CAMERA_INTERFACE)

// Drawing goes through camera 0 unless another is pushed. NULL from RKN_MAX_CAMERAS on; where a call takes a
// camera, NULL means the main one.
RKN_INLINE rkn_camera *rkn_camera_at(uint32_t index) { return rkn_camera_table()->at(index); }
RKN_INLINE rkn_camera *rkn_camera_main(void) { return rkn_camera_at(0); }

// Moves towards `target` at the end of this tick, as `dead_zone`, `lag` and `bounds` allow. Call it each
// tick.
RKN_INLINE void rkn_camera_follow(rkn_camera *camera, vec2s target) {
    rkn_camera_table()->follow(camera, target);
}

// A cut: goes there with no lag and no interpolation.
RKN_INLINE void rkn_camera_jump(rkn_camera *camera, vec2s pos) { rkn_camera_table()->jump(camera, pos); }

// Shakes the picture by up to `strength` world units, fading out. A weaker shake doesn't replace a stronger.
RKN_INLINE void rkn_camera_shake(rkn_camera *camera, float strength, float seconds) {
    rkn_camera_table()->shake(camera, strength, seconds);
}

RKN_INLINE vec2s rkn_camera_to_world(const rkn_camera *camera, vec2s on_screen) {
    return rkn_camera_table()->to_world(camera, on_screen);
}

RKN_INLINE vec2s rkn_camera_to_screen(const rkn_camera *camera, vec2s in_world) {
    return rkn_camera_table()->to_screen(camera, in_world);
}

// The smallest rectangle of the world that holds all that it shows.
RKN_INLINE rkn_rect rkn_camera_visible(const rkn_camera *camera) {
    return rkn_camera_table()->visible(camera);
}

// Makes the screen this many units wide and high, whatever the window's size; drawing still uses every real
// pixel. Zeros go back to the settings draw.resolution and draw.scaling.
RKN_INLINE void rkn_screen_set_resolution(int32_t width, int32_t height, rkn_scaling scaling) {
    rkn_camera_table()->set_resolution(width, height, scaling);
}

// The virtual resolution, or without one the window's size. The pointer is given in these units.
RKN_INLINE vec2s rkn_screen_size(void) { return rkn_camera_table()->screen_size(); }
