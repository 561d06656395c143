// The window as the game knows it. A fact enters the world when a step first asks for it, and is kept up to
// date through the journal from then on: so the hash depends only on what the game has looked at.
#include "internal.h"

#include <rekindle/config.h>
#include <rekindle/os.h>

#include <limits.h>
#include <stb_image.h>
#include <stdio.h>
#include <string.h>

// These numbers are in recordings.
typedef enum { WIDTH, HEIGHT, SCALE, FOCUSED, FULLSCREEN, VSYNC, CAPABILITIES, FACT_COUNT } window_fact;

enum { MAX_ICON_SIDE = 1024, MAX_CLIPBOARD_BYTES = 1 << 20 };

typedef struct {
    float facts[FACT_COUNT];
    uint32_t followed; // A bit for each fact.
    char title[256], icon[256];
    rkn_cursor cursor;
    bool has_title, handles_close;
} window_world;

static window_world *world(void) { return input->window->items; }

bool window_start(void) {
    input->window =
        rkn_world_block(.name = "window", .type = RKN_TYPE(window_world), .flags = RKN_BLOCK_SINGLE);
    return input->window != NULL;
}

// Facts

static float live_fact(window_fact which) {
    rkn_device_window now = rkn_device_read_window();
    const float facts[FACT_COUNT] = {
        now.size.x, now.size.y, now.scale, now.focused, now.fullscreen, now.vsync, (float)now.capabilities};
    return facts[which];
}

static void learn(window_fact which, const void *bytes) {
    float value;
    memcpy(&value, bytes, sizeof value);
    if (value >= 0 && value < 1e6F) world()->facts[which] = value;
}

static float fact(window_fact which) {
    if (!rkn_loop_in_step()) return live_fact(which);
    if (!(world()->followed >> which & 1)) {
        float live = live_fact(which);
        rkn_bytes answer;
        if (!rkn_journal_recall(WINDOW_RECORD, which, &answer))
            answer = rkn_journal_note(WINDOW_RECORD, which, (rkn_bytes){&live, sizeof live});
        if (answer.size == sizeof live) learn(which, answer.data);
        world()->followed |= 1U << which;
    }
    return world()->facts[which];
}

void window_post(void) {
    for (window_fact which = 0; which < FACT_COUNT; which++) {
        if (!(world()->followed >> which & 1)) continue;
        float live = live_fact(which);
        uint8_t record[1 + sizeof live] = {(uint8_t)which};
        memcpy(record + 1, &live, sizeof live);
        if (live != world()->facts[which]) rkn_journal_post(WINDOW_RECORD, record, sizeof record);
    }
}

void window_read(void) {
    rkn_bytes record;
    for (size_t at = 0; rkn_journal_next(WINDOW_RECORD, &at, &record);) {
        const uint8_t *bytes = record.data;
        if (record.size == 1 + sizeof(float) && bytes[0] < FACT_COUNT)
            learn((window_fact)bytes[0], bytes + 1);
    }
}

bool window_can(rkn_capability capability) {
    return ((uint32_t)fact(CAPABILITIES) & capability) == (uint32_t)capability;
}

static vec2s size(void) {
    float width = fact(WIDTH);
    return rkn_vec2(width, fact(HEIGHT));
}

static float scale(void) { return fact(SCALE); }
static bool focused(void) { return fact(FOCUSED) != 0; }
static bool fullscreen(void) { return fact(FULLSCREEN) != 0; }
static bool vsync(void) { return fact(VSYNC) != 0; }
static bool close_requested(void) { return input->close_requested && input->ticks_in_step <= 1; }

// The player's choices

static void set_size(vec2s wanted) {
    if (!(wanted.x >= 1 && wanted.y >= 1 && wanted.x <= 16384 && wanted.y <= 16384)) {
        if (first_warning("window size")) rkn_log_error("a window's sides must be from 1 to 16384");
        return;
    }
    if (rkn_loop_rerunning() || (wanted.x == live_fact(WIDTH) && wanted.y == live_fact(HEIGHT))) return;
    char text[32];
    snprintf(text, sizeof text, "%dx%d", (int)wanted.x, (int)wanted.y);
    rkn_device_set_size(wanted);
    rkn_config_store("window.size", text);
}

static void set_fullscreen(bool wanted) {
    if (rkn_loop_rerunning() || wanted == (live_fact(FULLSCREEN) != 0)) return;
    rkn_device_set_fullscreen(wanted);
    rkn_config_store("window.fullscreen", wanted ? "true" : "false");
}

static void set_vsync(bool wanted) {
    if (rkn_loop_rerunning() || wanted == (live_fact(VSYNC) != 0)) return;
    rkn_device_set_vsync(wanted);
    rkn_config_store("window.vsync", wanted ? "true" : "false");
}

// The game's choices

// Cuts between characters, and leaves nothing of the old text.
static void copy_text(char *to, size_t room, const char *text) {
    size_t length = text ? strlen(text) : 0;
    if (length >= room)
        for (length = room - 1; length > 0 && ((uint8_t)text[length] & 0xc0) == 0x80;) length--;
    memset(to, 0, room);
    snprintf(to, room, "%.*s", (int)length, text ? text : "");
}

static void set_title(const char *title) {
    world()->has_title = title != NULL;
    copy_text(world()->title, sizeof world()->title, title);
}

static void set_icon(const char *path) { copy_text(world()->icon, sizeof world()->icon, path); }
static void set_cursor(rkn_cursor cursor) { world()->cursor = cursor; }
static void handle_close(bool handle) { world()->handles_close = handle; }

static bool show_icon(const rkn_buffer *file) {
    const stbi_uc *bytes = (const stbi_uc *)file->data;
    int length = file->size < INT_MAX ? (int)file->size : 0, width = 0, height = 0, channels = 0;
    if (!length || !stbi_info_from_memory(bytes, length, &width, &height, &channels))
        return rkn_fail("it is not an image");
    if (width > MAX_ICON_SIDE || height > MAX_ICON_SIDE)
        return rkn_fail("a side is over %d pixels", MAX_ICON_SIDE);
    stbi_uc *pixels = stbi_load_from_memory(bytes, length, &width, &height, &channels, 4);
    if (!pixels) return rkn_fail("the image is damaged");
    rkn_device_set_icon(pixels, width, height);
    stbi_image_free(pixels);
    return true;
}

static void follow_icon(void) {
    const char *path = input->configured_icon;
    if (*world()->icon)
        path = rkn_intern_printf("%s%.255s", strstr(world()->icon, ":/") ? "" : "asset:/", world()->icon);
    if (path == input->shown_icon) return;
    input->shown_icon = path;
    rkn_buffer file = {0};
    if (!path)
        rkn_device_set_icon(NULL, 0, 0);
    else if (!read_named_file(path, &file) || !show_icon(&file))
        rkn_log_warn("%s cannot be the window's icon: %s", path, rkn_error());
    rkn_buffer_free(&file);
}

void window_follow_world(void) {
    rkn_device_set_title(world()->has_title ? world()->title : NULL);
    rkn_device_set_cursor(world()->cursor);
    rkn_device_set_close_handled(world()->handles_close);
    follow_icon();
}

// Answers

static const char *clipboard(void) {
    rkn_bytes answer;
    if (!rkn_journal_recall(CLIPBOARD_RECORD, 0, &answer)) {
        const char *live = rkn_device_clipboard();
        size_t length = strlen(live);
        if (length > MAX_CLIPBOARD_BYTES)
            rkn_log_warn("the clipboard holds over 1 MiB, so it reads as empty");
        answer = rkn_journal_note(CLIPBOARD_RECORD, 0,
                                  (rkn_bytes){live, length > MAX_CLIPBOARD_BYTES ? 0 : length});
    }
    char *text = answer.size ? rkn_frame_alloc(answer.size + 1) : NULL;
    if (!text) return "";
    memcpy(text, answer.data, answer.size);
    text[answer.size] = 0;
    return text;
}

// Playing a recording must not overwrite what its viewer has copied.
static void set_clipboard(const char *text) {
    if (!rkn_loop_in_step() || !rkn_journal_replaying()) rkn_device_set_clipboard(text ? text : "");
}

static void processor(rkn_processor *out, size_t out_size) {
    rkn_processor known = {.cores = 0};
    rkn_bytes answer;
    if (rkn_journal_recall(PROCESSOR_RECORD, 0, &answer)) {
        if (answer.size) memcpy(&known, answer.data, answer.size < sizeof known ? answer.size : sizeof known);
        known.name[sizeof known.name - 1] = 0;
    } else {
        rkn_cpu_info cpu;
        rkn_os_cpu(&cpu);
        known =
            (rkn_processor){"", cpu.cores, cpu.cache_line_bytes, cpu.l1_bytes, cpu.l2_bytes, cpu.l3_bytes};
        copy_text(known.name, sizeof known.name, cpu.name);
        rkn_journal_note(PROCESSOR_RECORD, 0, (rkn_bytes){&known, sizeof known});
    }
    RKN_WRITE_OUT(out, out_size, known);
}

const rkn_window_api window_table = {
    .size = size,
    .scale = scale,
    .focused = focused,
    .fullscreen = fullscreen,
    .vsync = vsync,
    .set_size = set_size,
    .set_fullscreen = set_fullscreen,
    .set_vsync = set_vsync,
    .set_title = set_title,
    .set_icon = set_icon,
    .set_cursor = set_cursor,
    .handle_close = handle_close,
    .close_requested = close_requested,
    .clipboard = clipboard,
    .set_clipboard = set_clipboard,
    .processor = processor,
};
