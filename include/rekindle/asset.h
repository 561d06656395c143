// Assets load in the background. A request such as rkn_texture_load() returns a handle at once, which shows a
// placeholder until the asset is ready. The calls here take a handle of any kind. Main thread only.
//
//     rkn_asset_preload("cave", "levels/cave.tmx, music/cave.ogg, sprites/");
//     if (rkn_asset_progress("cave") == 1) enter_cave(g);
//     rkn_asset_release_group("forest");
//
// A handle stands for a path: it is never stale, and is saved as that path. Its number differs between runs,
// so compare handles only for equality. A request in a step holds the asset, in a group, until it is
// released. A request in `draw` holds nothing: the asset stays while it is drawn. To add a kind of asset, see
// asset_loader.h.
#pragma once

#include <rekindle/base.h>

// Every kind's handle, such as rkn_texture, has this one field. Zero is null.
typedef struct {
    uint32_t id;
} rkn_asset;

// The bytes of any file, loaded in the background and reloaded when it changes.
typedef struct {
    uint32_t id;
} rkn_blob;

typedef enum { RKN_ASSET_UNLOADED, RKN_ASSET_LOADING, RKN_ASSET_READY, RKN_ASSET_FAILED } rkn_asset_state;

// What a step may know of an asset without having it in memory. Each kind says which fields it fills.
typedef struct {
    uint32_t width, height;
    uint32_t count;
    float seconds;
    uint32_t extra[4];
} rkn_asset_facts;

// Published (events.h) when a held asset has loaded or failed, and again whenever its file changes.
typedef struct {
    rkn_asset asset;
    rkn_asset_state state;
    uint32_t version; // Above 1: a reload.
} rkn_asset_event;

typedef struct {
    const char *path;
    const char *kind;  // "texture", "sound" ... NULL: by the file's extension.
    const char *group; // NULL: the current group.
    int32_t priority;  // Higher loads first.
    float timeout;     // Seconds, from when its reading begins. 0: the setting asset.timeout.
} rkn_asset_desc;

typedef struct {
    rkn_asset (*request)(const rkn_asset_desc *desc, size_t size);
    void (*release)(rkn_asset asset);
    rkn_asset_state (*state)(rkn_asset asset);
    uint32_t (*version)(rkn_asset asset);
    bool (*facts)(rkn_asset asset, rkn_asset_facts *facts, size_t size);
    const char *(*path)(rkn_asset asset);
    bool (*preload)(const char *group, const char *paths);
    float (*progress)(const char *group);
    void (*use_group)(const char *group);
    void (*release_group)(const char *group);
    rkn_bytes (*blob_bytes)(rkn_blob blob);
} rkn_asset_api;

#define RKN_ASSET_INTERFACE "rkn.asset/1", "asset", 0, RKN_REQUIRED
RKN_INTERFACE(rkn_asset, RKN_ASSET_INTERFACE)

RKN_INLINE rkn_asset rkn_asset_from_id(uint32_t id) {
    rkn_asset asset = {id};
    return asset;
}
#define RKN_ASSET(handle) rkn_asset_from_id((handle).id)

// Each request in a step adds one hold. Null only for a malformed path or an unknown kind.
RKN_INLINE rkn_asset rkn_asset_request_with(const rkn_asset_desc *desc) {
    return rkn_asset_table()->request(desc, sizeof *desc);
}
#define rkn_asset_request(...) RKN_CALL(rkn_asset_request_with, rkn_asset_desc, .path = NULL, __VA_ARGS__)

// Takes one hold away, the current group's if it has one. With the last, a load is cancelled, and the memory
// is freed once no frame uses it.
#define rkn_asset_release(handle) rkn_asset_table()->release(RKN_ASSET(handle))

// A step sees loads finish only between steps, and sees an asset that nobody holds as unloaded.
#define rkn_asset_state_of(handle) rkn_asset_table()->state(RKN_ASSET(handle))
#define rkn_asset_ready(handle) (rkn_asset_state_of(handle) == RKN_ASSET_READY)

// 0 until it is ready, then 1, and one more with each reload.
#define rkn_asset_version(handle) rkn_asset_table()->version(RKN_ASSET(handle))

// False, and all zero, until it is ready.
#define rkn_asset_read_facts(handle, out) \
    rkn_asset_table()->facts(RKN_ASSET(handle), out, sizeof(rkn_asset_facts))

// Normalised and in lower case; "" for null. It lasts until exit.
#define rkn_asset_path(handle) rkn_asset_table()->path(RKN_ASSET(handle))

// Groups, which are just names. The current one is "" at first.

// Requests a comma-separated list. A path that ends with '/' means every asset in that folder and below it.
// Where the extension does not tell the kind, put it first: "texture icons/logo.dat".
RKN_INLINE bool rkn_asset_preload(const char *group, const char *paths) {
    return rkn_asset_table()->preload(group, paths);
}

// The share of a group's assets that are ready or have failed: exactly 1 when none is loading. NULL: of all.
RKN_INLINE float rkn_asset_progress(const char *group) { return rkn_asset_table()->progress(group); }

// Later requests that name no group are held by this one. A scene does this for itself.
RKN_INLINE void rkn_asset_use_group(const char *group) { rkn_asset_table()->use_group(group); }

// Takes all of a group's holds away.
RKN_INLINE void rkn_asset_release_group(const char *group) { rkn_asset_table()->release_group(group); }

// Blobs

RKN_INLINE rkn_blob rkn_blob_load(const char *path) {
    rkn_asset_desc desc = {path, "blob", NULL, 0, 0};
    rkn_blob blob = {rkn_asset_request_with(&desc).id};
    return blob;
}

// Followed by a zero byte, and valid during this frame. `data` is NULL until it is ready.
RKN_INLINE rkn_bytes rkn_blob_bytes(rkn_blob blob) { return rkn_asset_table()->blob_bytes(blob); }
