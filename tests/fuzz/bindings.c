// Seeds: game/examples/ui/rekindle.ini
//
// Reads the input as pad mappings and as an action's bindings. Bindings that are accepted must still be good
// when a rebinding has written them out again.
#include "fuzz.h"

#include <rekindle/device.h>

#include <stdio.h>

static void start(void) { engine_start("log.level=off"); }

static void try_input(const uint8_t *data, size_t size) {
    rkn_device_add_mappings("input", (rkn_bytes){data, size});

    char text[61]; // Too short for so many controls that there is no room for one more.
    snprintf(text, sizeof text, "%.*s", (int)(size < 60 ? size : 60), size ? (const char *)data : "");
    if (rkn_action_bind("jump", text) && !rkn_action_rebind("jump", RKN_PUSH_UP, RKN_PAD_NORTH)) abort();
}
