#include "notes.h"

#include <rekindle/os.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    char text[256];
    long pieces;
} note_data;

note_counters counters;
static void (*next_tick)(void);
static const char *path_to_hold;

static void on_asset(game *g, const rkn_asset_event *event) {
    g->events++;
    g->last_event = *event;
}

static void init(game *g) { rkn_subscribe(rkn_asset_event, on_asset); }

static void tick(game *g, float dt) {
    void (*run)(void) = next_tick;
    next_tick = NULL;
    if (run) run();
}

RKN_GAME(game, .init = init, .tick = tick);

static bool obey(rkn_load *load, const char *line, note_data *data) {
    char order[16] = "", path[64] = "";
    if (sscanf(line, "%15s%*[ ]%63s", order, path) < 1) return true;
    if (strcmp(order, "needs") == 0) return rkn_load_depend(load, "note", path, RKN_REQUIRED).id;
    if (strcmp(order, "wants") == 0) return rkn_load_depend(load, "note", path, RKN_OPTIONAL).id;
    if (strcmp(order, "pieces") == 0) data->pieces = strtol(path, NULL, 10);
    if (strcmp(order, "include") == 0) {
        rkn_bytes side = rkn_load_read(load, path);
        return side.data && snprintf(data->text, sizeof data->text, "%s", (const char *)side.data) >= 0;
    }
    if (strcmp(order, "stall") == 0)
        for (counters.stalling++; !counters.stall_over && !rkn_load_cancelled(load);) rkn_os_sleep(100000);
    return strcmp(order, "broken") != 0 || rkn_fail("line 1: the note is broken");
}

static void *decode(rkn_load *load, const char *path) {
    unsigned place = counters.begun_count++;
    if (place + 1 < sizeof counters.begun) counters.begun[place] = strrchr(path, '/')[1];
    rkn_bytes file = rkn_load_read(load, NULL);
    if (!file.data) return NULL;
    note_data data = {.pieces = 1};
    snprintf(data.text, sizeof data.text, "%s", (const char *)file.data);
    for (const char *line = file.data; line; line = strchr(line + 1, '\n'))
        if (!*line || !obey(load, line, &data)) return NULL;
    rkn_load_describe(load, sizeof data, &(rkn_asset_facts){.count = (uint32_t)strlen(data.text)});
    note_data *made = rkn_alloc(sizeof data);
    if (made) *made = data;
    counters.decoded += made != NULL;
    return made;
}

static rkn_finish finish(rkn_asset asset, void *user) {
    note_data *data = user;
    counters.pieces++;
    if (--data->pieces > 0) return RKN_FINISH_MORE;
    if (strcmp(data->text, "unfinishable") == 0 && !rkn_fail("the device refuses it"))
        return RKN_FINISH_FAILED;
    size_t length = strlen(counters.finished);
    if (length + 1 < sizeof counters.finished)
        counters.finished[length] = strrchr(rkn_asset_path(asset), '/')[1];
    return RKN_FINISH_DONE;
}

static void unload(rkn_asset asset, void *data) {
    counters.unloaded++;
    rkn_free(data);
}

void register_notes(void) {
    assert_true(rkn_asset_register(.kind = "note", .extensions = "note, memo", .handle = RKN_TYPE(note),
                                   .decode = decode, .finish = finish, .unload = unload));
}

game *state(void) { return rkn_loop_game_state(); }
note load_note(const char *path) { return (note){rkn_asset_request(.kind = "note", .path = path).id}; }

const char *text_of(note asset) {
    const note_data *data = rkn_asset_data(asset);
    return data ? data->text : "(none)";
}

void in_tick(void (*run)(void)) {
    next_tick = run;
    frames_until(!next_tick);
}

static void hold_path(void) { state()->held = load_note(path_to_hold); }

void hold(const char *path) {
    path_to_hold = path;
    in_tick(hold_path);
}

void run_in_real_time(void) { rkn_loop_set_flat_out(false); }

rkn_asset_stats stats(void) {
    rkn_asset_stats now;
    rkn_asset_read_stats(&now);
    return now;
}

rkn_asset_info info_of(note asset) {
    rkn_asset_info info;
    for (size_t i = 0; rkn_asset_info_at(i, &info); i++)
        if (info.asset.id == asset.id) return info;
    fail_msg("the asset is not listed");
    return info;
}
