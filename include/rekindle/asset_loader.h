// How a module adds a kind of asset, and how tools look into the cache. Main thread only, but for the
// rkn_load_ calls, which belong to `decode`.
//
//     static void *decode(rkn_load *load, const char *path) {
//         rkn_bytes file = rkn_load_read(load, NULL);
//         return file.data ? parse_level(path, file) : NULL;
//     }
//     // In `resume`:
//     rkn_asset_register(.kind = "level", .handle = RKN_TYPE(level), .decode = decode, .unload = unload);
//
// A load is decoded on a worker, waits for what it depends on, and is finished on the main thread. On a
// reload the old data serves until the new is finished, and stays if the new fails.
#pragma once

#include <rekindle/asset.h>

typedef struct rkn_load rkn_load;

typedef enum {
    RKN_FINISH_FAILED, // After rkn_fail().
    RKN_FINISH_DONE,
    RKN_FINISH_MORE, // Call again. Pieces of about a millisecond keep the frame's budget.
} rkn_finish;

typedef struct {
    const char *kind;
    const char *extensions; // Comma-separated, without dots: "png, jpg".
    rkn_type_ref *handle;   // A struct of one `uint32_t id`, which is then saved as a path.

    // On a worker. Returns the asset's data, or NULL after rkn_fail(). The error is logged once, with the
    // path put in front unless it has it.
    void *(*decode)(rkn_load *load, const char *path);

    // Optional. What it depends on has loaded by now.
    rkn_finish (*finish)(rkn_asset asset, void *data);

    // Frees what `decode` returned, finished or not, once no frame uses it. After a reload the asset has
    // newer data by then.
    void (*unload)(rkn_asset asset, void *data);
} rkn_asset_kind;

typedef struct {
    const char *path, *kind;
    const char *holders; // Such as "cave x2, asset:/levels/cave.tmx"; valid until the next call.
    const char *error;   // Why its last load failed, or "".
    size_t bytes;
    rkn_asset asset;
    uint32_t state;     // rkn_asset_state, of the cache.
    uint32_t in_flight; // Also during a reload.
    float seconds;      // That its last load took, or that this one has taken.
} rkn_asset_info;

typedef struct {
    uint64_t loaded, failed, cancelled; // Loads since the start.
    uint64_t bytes_read;
    uint64_t bytes;                // In memory.
    uint32_t in_memory, in_flight; // Assets.
    float frame_seconds;           // The main thread's processor time in the last frame,
    float longest_seconds;         // and the most in any.
} rkn_asset_stats;

typedef struct {
    bool (*add_kind)(const rkn_asset_kind *kind, size_t size);
    void (*remove_kind)(const char *kind);
    rkn_asset (*find)(const char *kind, const char *path);
    void *(*data)(rkn_asset asset);
    void *(*cached)(rkn_asset asset);
    rkn_asset (*make)(const char *kind, const char *name, void *data, size_t bytes,
                      const rkn_asset_facts *facts, size_t facts_size);
    void (*wait)(rkn_asset asset);
    bool (*info_at)(size_t index, rkn_asset_info *info, size_t size);
    void (*stats)(rkn_asset_stats *stats, size_t size);

    rkn_bytes (*read)(rkn_load *load, const char *path);
    bool (*watch)(rkn_load *load, const char *path);
    rkn_asset (*depend)(rkn_load *load, const char *kind, const char *path, rkn_need need);
    void (*describe)(rkn_load *load, size_t bytes, const rkn_asset_facts *facts, size_t facts_size);
    bool (*cancelled)(const rkn_load *load);
} rkn_asset_loader_api;

#define RKN_ASSET_LOADER_INTERFACE "rkn.asset_loader/1", "asset", 0, RKN_REQUIRED
RKN_INTERFACE(rkn_asset_loader, RKN_ASSET_LOADER_INTERFACE)

// Kinds

// In `resume`. While code is being swapped, no `decode` runs.
RKN_INLINE bool rkn_asset_register_with(const rkn_asset_kind *kind) {
    return rkn_asset_loader_table()->add_kind(kind, sizeof *kind);
}
#define rkn_asset_register(...) RKN_CALL(rkn_asset_register_with, rkn_asset_kind, .decode = NULL, __VA_ARGS__)

// In `stop`: unloads all assets of the kind. Their handles stay good.
RKN_INLINE void rkn_asset_unregister(const char *kind) { rkn_asset_loader_table()->remove_kind(kind); }

// Data. Ids are small and dense, so they can index an array. Data stays valid until the frame ends; ask again
// in each frame that uses it, since that is what keeps it in memory.

// The handle alone: nothing is held or loaded. Any thread.
RKN_INLINE rkn_asset rkn_asset_find(const char *kind, const char *path) {
    return rkn_asset_loader_table()->find(kind, path);
}

// In a step: the data if the world knows the asset as ready, waiting for it if a rewind or a load has left it
// out of memory. Outside a step: rkn_asset_cached().
#define rkn_asset_data(handle) rkn_asset_loader_table()->data(RKN_ASSET(handle))

// The data if it is in memory; otherwise NULL, and its loading starts. It must not decide anything in the
// world.
#define rkn_asset_cached(handle) rkn_asset_loader_table()->cached(RKN_ASSET(handle))

// Blocks until the asset is in memory or has failed. The world hears of it at the next step, as ever.
#define rkn_asset_wait(handle) rkn_asset_loader_table()->wait(RKN_ASSET(handle))

// An asset from memory, with the path "made:/NAME": ready at once, without `finish`, and held like a request.
// It takes `data`, even on failure, and replaces an earlier one of that name. Having no file to come back
// from, it stays in memory until a step releases its last hold. `facts` may be NULL.
RKN_INLINE rkn_asset rkn_asset_make(const char *kind, const char *name, void *data, size_t bytes,
                                    const rkn_asset_facts *facts) {
    return rkn_asset_loader_table()->make(kind, name, data, bytes, facts, sizeof *facts);
}

// Every asset that has a handle, in no fixed order; false past the last.
RKN_INLINE bool rkn_asset_info_at(size_t index, rkn_asset_info *info) {
    return rkn_asset_loader_table()->info_at(index, info, sizeof *info);
}

RKN_INLINE void rkn_asset_read_stats(rkn_asset_stats *stats) {
    rkn_asset_loader_table()->stats(stats, sizeof *stats);
}

// For `decode`. A path is relative to the asset's own file, which NULL stands for. For one that is relative
// to a side file, use rkn_path_normalize() first.

// A whole file, followed by a zero byte, until `decode` returns; `data` is NULL on failure. When the file
// changes or appears, the asset reloads.
RKN_INLINE rkn_bytes rkn_load_read(rkn_load *load, const char *path) {
    return rkn_asset_loader_table()->read(load, path);
}

// The same reload for a file that is read some other way. An asset whose files are all read so counts as
// changed by each reload, since its contents are not known.
RKN_INLINE bool rkn_load_watch(rkn_load *load, const char *path) {
    return rkn_asset_loader_table()->watch(load, path);
}

// Loads another asset first, keeps it in memory with this one, and reloads this one after it. If it fails, so
// does this one, unless it is RKN_OPTIONAL. Null on failure.
RKN_INLINE rkn_asset rkn_load_depend(rkn_load *load, const char *kind, const char *path, rkn_need need) {
    return rkn_asset_loader_table()->depend(load, kind, path, need);
}

// The memory that the asset takes, for statistics, and what steps may know of it. `facts` may be NULL.
RKN_INLINE void rkn_load_describe(rkn_load *load, size_t bytes, const rkn_asset_facts *facts) {
    rkn_asset_loader_table()->describe(load, bytes, facts, sizeof *facts);
}

// A long `decode` may ask now and then, and give up.
RKN_INLINE bool rkn_load_cancelled(const rkn_load *load) { return rkn_asset_loader_table()->cancelled(load); }
