// A module with private state, a block, a setting and hooks. It also presses J now and then, as a player
// would.
#include "tide.h"

#include <rekindle.h>
#include <rekindle/device.h>
#include <rekindle/world.h>

typedef struct {
    int32_t height;
} sea;

typedef struct {
    rkn_block *sea;
} tide_state;

RKN_STATE(tide_state, tide);

static int32_t height(void) { return ((const sea *)tide->sea->items)->height; }
static void rise(void) { ((sea *)tide->sea->items)->height += (int32_t)rkn_config_int("tide.rate"); }

static void press(void) {
    if (!rkn_loop_launch()->replay)
        rkn_device_inject_control(RKN_KEY_J, rkn_time_steps() % 50 == 40 ? 1.0F : 0.0F);
}

static bool start(void) {
    tide->sea = rkn_world_block(.name = "sea", .type = RKN_TYPE(sea), .flags = RKN_BLOCK_SINGLE);
    return tide->sea != NULL;
}

static const tide_api table = {height};

RKN_MODULE("tide", .state = &rkn_state, RKN_PROVIDES(RKN_TABLE(TIDE_INTERFACE, table)),
           RKN_HOOKS({RKN_PHASE_TICK, -50, rise}, {RKN_PHASE_FRAME_END, 0, press}),
           RKN_SETTINGS({"tide.rate", "2", "Rise in a tick.", RKN_SETTING_INT, .min = 1, .max = 9}),
           .start = start);
