// The loader, for the modules that watch, describe or report on code. Main thread only, unless noted.
#pragma once

#include <rekindle/game.h>
#include <rekindle/str.h>

// One build of one module. It stays mapped, and this stays valid, until exit.
typedef struct {
    const rkn_module *module;
    const rkn_game *game; // NULL for an engine module.
    const char *path;     // The file that it came from.
    const char *file;     // The file that is mapped: in development, a private copy.
    const char *build_id; // Hex digits; "" if it was linked without one.
    uintptr_t base;       // An address in its file, plus this, is an address in memory.
    uintptr_t begin, end; // The memory that it is mapped to.
    void *schema;         // The serializer's own.
} rkn_loaded;

typedef struct {
    const rkn_loaded *old_code; // NULL for the first build of the game.
    const rkn_loaded *new_code; // NULL if it was refused.
    const char *message;        // The line that was logged.
} rkn_swap;

// `name` is its file's without the suffix, such as "render-gl"; for one that is built in, its own.
typedef void rkn_installed_fn(const char *name, const rkn_module *module, void *user);
typedef void rkn_needed_fn(const rkn_loaded *module, void *user);

typedef struct {
    const rkn_loaded *(*game)(void);
    const rkn_loaded *(*running_at)(size_t index);
    const rkn_loaded *(*provider)(const char *module);
    const rkn_loaded *(*holding)(const void *address);
    bool (*offer)(const char *path, uint64_t since_ns);
    const rkn_swap *(*last_swap)(void);
    rkn_loaded *(*inspect)(const char *path);
    bool (*each_installed)(rkn_installed_fn *each, void *user);
    bool (*each_needed)(const rkn_loaded *game, bool packed, rkn_needed_fn *each, void *user);
} rkn_loader_api;

#define RKN_LOADER_INTERFACE "rkn.loader/1", "host", 0, RKN_REQUIRED
RKN_INTERFACE(rkn_loader, RKN_LOADER_INTERFACE)

// NULL until the first good build.
RKN_INLINE const rkn_loaded *rkn_loader_game(void) { return rkn_loader_table()->game(); }

// In the order that they started, the host first and the game among them; NULL past the last.
RKN_INLINE const rkn_loaded *rkn_loader_running_at(size_t index) {
    return rkn_loader_table()->running_at(index);
}

// What runs for a key of [modules], such as "sound"; NULL if nothing does.
RKN_INLINE const rkn_loaded *rkn_loader_provider(const char *module) {
    return rkn_loader_table()->provider(module);
}

// The build, running or replaced, that `address` lies in; or NULL. Any thread, and safe in a signal handler.
RKN_INLINE const rkn_loaded *rkn_loader_holding(const void *address) {
    return rkn_loader_table()->holding(address);
}

// Opens and checks a new build of the game or of a running module, on the calling thread; it is swapped in
// before the next frame. Either way the outcome is logged and announced by AFTER_SWAP. `since_ns` is when the
// user saved, by rkn_os_now_ns(). Any thread.
RKN_INLINE bool rkn_loader_offer(const char *path, uint64_t since_ns) {
    return rkn_loader_table()->offer(path, since_ns);
}

// Valid from AFTER_SWAP until the next swap. In BEFORE_SWAP: the swap that is about to be tried.
RKN_INLINE const rkn_swap *rkn_loader_last_swap(void) { return rkn_loader_table()->last_swap(); }

// Opens and checks a module file without starting it.
RKN_INLINE rkn_loaded *rkn_loader_inspect(const char *path) { return rkn_loader_table()->inspect(path); }

// The modules that are built into the program, then those in its folder. None is started.
RKN_INLINE bool rkn_loader_each_installed(rkn_installed_fn *each, void *user) {
    return rkn_loader_table()->each_installed(each, user);
}

// The modules that would start with `game`, which may be NULL, in their order. For a packed game that
// includes every fallback, and nothing of development.
RKN_INLINE bool rkn_loader_each_needed(const rkn_loaded *game, bool packed, rkn_needed_fn *each, void *user) {
    return rkn_loader_table()->each_needed(game, packed, each, user);
}
