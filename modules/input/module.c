// The input module: its table, hooks and settings.
#include "internal.h"

#include <rekindle/module.h>
#include <rekindle/mounts.h>
#include <rekindle/os.h>
#include <rekindle/vfs.h>

#include <string.h>

#define MAX_FILE_BYTES ((size_t)16 << 20)
#define BLOCK_BYTES ((size_t)1 << 20)

RKN_STATE(input_state, input);

bool first_warning(const char *about) {
    uint64_t key = rkn_hash(about, strlen(about)) | 1;
    return !rkn_map_find(&input->warned, key) && rkn_map_put(&input->warned, key, 1);
}

// Files named in the config

static bool is_mounted(const char *path) { return path[0] != '/' && strstr(path, ":/") != NULL; }

bool read_named_file(const char *path, rkn_buffer *contents) {
    return is_mounted(path) ? rkn_mounts_read(path, MAX_FILE_BYTES, contents)
                            : rkn_os_read_all(path, MAX_FILE_BYTES, contents);
}

static const char *path_in_config(const char *key, const char *value) {
    return rkn_intern(is_mounted(value) ? value : rkn_config_path(key, value));
}

static void add_mappings(const char *path) {
    rkn_buffer text = {0};
    if (read_named_file(path, &text))
        rkn_log_info("%zu pad mappings from %s",
                     rkn_device_add_mappings(path, (rkn_bytes){text.data, text.size}), path);
    else
        rkn_log_warn("cannot read pad mappings: %s", rkn_error());
    rkn_buffer_free(&text);
}

// Later files win, so the player's own comes last.
static void read_mappings(void) {
    static const char game_file[] = "asset:/gamecontrollerdb.txt",
                      user_file[] = "config:/gamecontrollerdb.txt";
    const char *list = rkn_intern(rkn_config_text("pads.mappings"));
    if (list == input->mapping_files) return;
    input->mapping_files = list;
    if (rkn_file_exists(game_file)) add_mappings(game_file);
    rkn_bytes item;
    while (rkn_next_item(&list, &item))
        if (item.size) add_mappings(path_in_config("pads.mappings", rkn_intern_bytes(item.data, item.size)));
    if (rkn_file_exists(user_file)) add_mappings(user_file);
}

static void read_config(void) {
    bindings_read_config();
    read_mappings();
    const char *icon = rkn_config_text("window.icon");
    input->configured_icon = *icon ? path_in_config("window.icon", icon) : NULL;
}

// Devices

static uint32_t control_state(rkn_control control, uint32_t devices) {
    return reading_state(state_read(control, devices, current_view()));
}

static float control_value(rkn_control control, uint32_t devices) {
    return (float)state_read(control, devices, current_view()).level / FULL_LEVEL;
}

static vec2s mouse_pos(void) {
    feed_follow_pointer();
    const input_devices *world = world_devices();
    return world->follows_pointer ? world->pointer : rkn_device_to_picture(input->outside.pointer);
}

static vec2s mouse_motion(void) {
    feed_follow_pointer();
    return world_devices()->motion.seen[current_view()];
}

static vec2s mouse_wheel(void) { return world_devices()->wheel.seen[current_view()]; }
static uint32_t plugged_devices(void) { return RKN_KEYBOARD | RKN_MOUSE | world_devices()->pads; }

static uint32_t last_device(void) {
    return world_devices()->last_device ? world_devices()->last_device : RKN_KEYBOARD;
}

static const char *pad_name(uint32_t pad) {
    if (!(world_devices()->pads & rkn_pad_bit_(pad))) return "";
    return recorded_text(PAD_NAME_RECORD, pad, rkn_device_pad_name(pad));
}

static const rkn_input_api input_table = {
    .action_state = action_state,
    .action_axis = action_axis,
    .action_stick = action_stick,
    .player_devices = player_devices,
    .set_player_devices = player_set_devices,
    .bind = action_bind,
    .rebind = action_rebind,
    .action_control = action_control,
    .prompt = action_prompt,
    .label = control_label,
    .control_state = control_state,
    .control_value = control_value,
    .mouse_pos = mouse_pos,
    .mouse_motion = mouse_motion,
    .mouse_wheel = mouse_wheel,
    .devices = plugged_devices,
    .last_device = last_device,
    .pad_name = pad_name,
    .can = window_can,
    .next = feed_next,
    .take = feed_take,
    .text = feed_text,
};

// Life

static void post_news(void) {
    feed_post();
    if (rkn_journal_replaying()) return;
    actions_post();
    window_post();
}

static void read_news(void) {
    actions_read();
    feed_read();
}

static bool start(void) {
    input->devices =
        rkn_world_block(.name = "input", .type = RKN_TYPE(input_devices), .flags = RKN_BLOCK_SINGLE);
    input->controls =
        rkn_world_block(.name = "input.controls", .type = RKN_TYPE(input_control), .max_bytes = BLOCK_BYTES);
    input->queue =
        rkn_world_block(.name = "input.queue", .type = RKN_TYPE(input_change), .max_bytes = BLOCK_BYTES);
    input->actions =
        rkn_world_block(.name = "input.actions", .type = RKN_TYPE(input_action), .max_bytes = BLOCK_BYTES);
    if (!input->devices || !input->controls || !input->queue || !input->actions || !window_start())
        return false;
    feed_start();
    read_config();
    return true;
}

static void release(void) {
    rkn_array_free(&input->unposted);
    rkn_array_free(&input->outside.controls);
    rkn_array_free(&input->events);
    rkn_array_free(&input->taken);
    rkn_array_free(&input->configured);
    rkn_buffer_free(&input->record);
    rkn_buffer_free(&input->text);
    rkn_map_free(&input->warned);
}

RKN_MODULE(
    "input", .state = &rkn_state,
    RKN_PROVIDES(RKN_TABLE(RKN_INPUT_INTERFACE, input_table), RKN_TABLE(RKN_WINDOW_INTERFACE, window_table)),
    RKN_HOOKS({RKN_PHASE_FRAME_BEGIN, 900, feed_collect}, {RKN_PHASE_BEFORE_STEP, 0, post_news},
              {RKN_PHASE_STEP_BEGIN, -200, window_read}, {RKN_PHASE_STEP_BEGIN, -100, read_news},
              {RKN_PHASE_STEP_BEGIN, -10, state_deliver}, {RKN_PHASE_UI, -900, state_begin_ui},
              {RKN_PHASE_TICK, -800, state_begin_tick}, {RKN_PHASE_STEP_END, 800, state_end_step},
              {RKN_PHASE_FRAME_END, 0, window_follow_world}, {RKN_PHASE_CONFIG_CHANGED, 0, read_config}),
    RKN_SETTINGS({"input.jump", "key:space, pad:south", "An action.", .check = bindings_check},
                 {"input.move", "keys:wasd, keys:arrows, pad:left_stick", "An action.",
                  .check = bindings_check},
                 {"input.*", NULL, "An action, and the controls bound to it.", .check = bindings_check},
                 {"pads.mappings", NULL, "Files in the format of gamecontrollerdb.txt.", .check = NULL},
                 {"window.icon", NULL, "An image, such as asset:/icon.png.", .check = NULL}),
    .start = start, .release = release);
