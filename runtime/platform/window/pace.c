// How fast the loop may run. Asking for vsync does not mean getting it, so the loop is first allowed a little
// more than the monitor's rate. If frames then come that fast, nothing throttles them and the loop must.
#include "internal.h"

#include <rekindle/loop.h>
#include <rekindle/os.h>

#define DEFAULT_RATE 60.0F
#define HEADROOM 1.1F
#define UNTHROTTLED 1.05F

enum { PROBE_FRAMES = 20 };

static struct {
    float monitor_rate; // 0: to be asked.
    float told;
    bool vsync_is_absent;
    uint32_t probe_frames;
    uint64_t probe_begin_ns;
} pace;

static float monitor_rate(void) {
    GLFWmonitor *monitor = the_window.handle ? shape_monitor() : NULL;
    const GLFWvidmode *mode = monitor ? glfwGetVideoMode(monitor) : NULL;
    return mode && mode->refreshRate >= 20 ? (float)mode->refreshRate : DEFAULT_RATE;
}

void pace_reset(void) {
    pace.monitor_rate = 0;
    pace.vsync_is_absent = false;
    pace.probe_frames = 0;
}

static void probe_vsync(void) {
    uint64_t now = rkn_os_now_ns();
    if (pace.probe_frames == PROBE_FRAMES) {
        float rate = PROBE_FRAMES * 1e9F / (float)(now - pace.probe_begin_ns);
        pace.vsync_is_absent = rate > pace.monitor_rate * UNTHROTTLED;
        pace.probe_frames = 0;
    }
    if (pace.probe_frames++ == 0) pace.probe_begin_ns = now;
}

void pace_update(float max_fps) {
    if (pace.monitor_rate == 0) pace.monitor_rate = monitor_rate();
    float rate = pace.monitor_rate;
    if (the_window.visible && the_window.vsync && window_gl_has_window() && !pace.vsync_is_absent) {
        probe_vsync();
        rate *= HEADROOM;
    }
    bool may_outrun_monitor = the_window.visible && !the_window.vsync;
    if (max_fps > 0 && (max_fps < rate || may_outrun_monitor)) rate = max_fps;
    if (rate != pace.told) rkn_loop_set_pace(rate);
    pace.told = rate;
}
