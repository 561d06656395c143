// What is in memory: how it comes, is replaced when its files change, and goes.
#include "internal.h"

#include <rekindle/loader.h>

enum {
    HELD_FRAMES = 2,          // How long what was held outlasts its last use.
    UNHELD_FRAMES = 600,      // The same for what only `draw` uses, which may blink.
    REWIND_FRAMES = 3 * 3600, // What was made from memory cannot come back, so it waits for a rewind.
    SWEEP_ENTRIES = 1024,     // Looked at in each frame.
};

void cache_want(entry *item, int32_t priority, float timeout) {
    if (item->load)
        load_hurry(item->load, priority);
    else if (item->state == RKN_ASSET_UNLOADED && !is_made(item) && kind_named(item->kind))
        load_start(item, priority, timeout);
}

static bool is_held(const entry *item) { return item->record || item->dependents || item->makers; }

static void keep_for(entry *item, uint64_t frames) {
    uint64_t until = rkn_loop_frame() + frames;
    if (until > item->kept_until) item->kept_until = until;
}

void cache_use(entry *item) {
    keep_for(item, is_held(item) ? HELD_FRAMES : UNHELD_FRAMES);
    if (!item->load) cache_want(item, 0, 0);
}

// After a hold has gone. Reading stops at once; memory is left to the sweep.
void cache_let_go(entry *item) {
    if (is_held(item)) return;
    if (item->load && item->kept_until <= rkn_loop_frame() + HELD_FRAMES) load_cancel(item);
    keep_for(item, is_made(item) && rkn_loader_provider("timeline") ? REWIND_FRAMES : HELD_FRAMES);
}

static void unload_now(entry *item, void *data) {
    assets->in_loader++;
    kind_named(item->kind)->unload(item->asset, data);
    assets->in_loader--;
}

// `unwanted` counts among the dependents of what it lists.
void cache_discard(entry *item, product *unwanted) {
    product gone = *unwanted;
    *unwanted = (product){0};
    if (gone.data && !rkn_array_push(&assets->retirees, (retiree){item, gone.data, rkn_loop_frame()}))
        unload_now(item, gone.data);
    rkn_array_each (each, &gone.dependencies) {
        entry *needed = entry_of(each->asset);
        needed->dependents--;
        cache_let_go(needed);
    }
    rkn_array_free(&gone.dependencies);
}

// With a kind, without waiting for the frame to pass.
bool cache_unload_one(const char *kind) {
    rkn_array_each (each, &assets->retirees) {
        if (kind ? strcmp(each->entry->kind, kind) != 0 : each->frame >= rkn_loop_frame()) continue;
        retiree old = *each;
        size_t index = (size_t)(each - assets->retirees.items);
        rkn_array_remove(&assets->retirees, index);
        unload_now(old.entry, old.data);
        return true;
    }
    return false;
}

static void reload(entry *item) {
    int32_t priority = item->load ? item->load->priority : 0;
    load_cancel(item);
    load_start(item, priority, 0);
}

static void reload_dependents(const entry *changed) {
    if (!changed->dependents) return;
    each_entry (item)
        if (!item->load && depends_on(&item->product, changed->asset)) load_start(item, 0, 0);
}

void cache_store(entry *item, product *fresh) {
    bool changed = item->state != RKN_ASSET_UNLOADED && item->product.stamp != fresh->stamp;
    if (item->state != RKN_ASSET_UNLOADED && !is_made(item)) rkn_log_info("reloaded %s", item->spelling);
    cache_discard(item, &item->product);
    item->product = *fresh;
    *fresh = (product){0};
    item->state = RKN_ASSET_READY;
    item->error = NULL;
    item->version++;
    if (changed) reload_dependents(item);
}

// `error` is interned, or NULL if the cause has been logged for another asset.
void cache_fail(entry *item, product *remains, const char *error) {
    bool has_old = item->state == RKN_ASSET_READY;
    if (error && error != item->error)
        rkn_log_error("%s%s", error, has_old ? " (the last good one stays)" : "");
    item->error = error ? error : "it needs an asset that has failed";

    // It keeps its new dependencies too, so that it is tried again when one of them is mended.
    product kept = {.dependencies = remains->dependencies};
    remains->dependencies = (dependency_list){0};
    cache_discard(item, remains);
    if (!has_old) {
        cache_discard(item, &item->product);
        item->state = RKN_ASSET_FAILED;
    }
    rkn_array_each (each, &kept.dependencies)
        if (!depends_on(&item->product, each->asset) && rkn_array_push(&item->product.dependencies, *each))
            entry_of(each->asset)->dependents++;
    cache_discard(item, &kept);
}

void cache_evict(entry *item) {
    load_cancel(item);
    item->state = RKN_ASSET_UNLOADED;
    rkn_array_free(&item->files);
    cache_discard(item, &item->product);
}

void cache_sweep(void) {
    uint32_t count = __atomic_load_n(&assets->entry_count, __ATOMIC_ACQUIRE);
    uint64_t frame = rkn_loop_frame();
    for (uint32_t i = 0; i < count && i < SWEEP_ENTRIES; i++) {
        assets->sweep_at = assets->sweep_at % count + 1;
        entry *item = entry_of((rkn_asset){assets->sweep_at});
        bool present = item->state != RKN_ASSET_UNLOADED || item->load;
        if (present && !is_held(item) && item->kept_until <= frame) cache_evict(item);
    }
}

// Changed files

static uint64_t path_key(const char *path, size_t length) { return rkn_hash(path, length) | 1; }

static bool any_changed(const file_list *files, const rkn_map *changed) {
    for (size_t i = 0; i < files->count; i++) {
        const char *path = files->items[i];
        // The file, or any folder above it.
        for (size_t length = strlen(path); length > 0; length--)
            if ((path[length] == 0 || path[length] == '/') && rkn_map_find(changed, path_key(path, length)))
                return true;
    }
    return false;
}

void cache_reload_changed(void) {
    rkn_map changed = {0};
    const char *path = NULL;
    for (size_t i = 0; (path = rkn_mounts_changed_at(i)); i++) {
        size_t length = strlen(path);
        if (!rkn_map_put(&changed, path_key(path, length - (path[length - 1] == '/')), 1))
            rkn_log_error("%s will not reload: %s", path, rkn_error());
    }
    if (!changed.count) return;
    each_entry (item) {
        rkn_lock_enter(assets->lock);
        bool stale =
            any_changed(&item->files, &changed) || (item->load && any_changed(&item->load->files, &changed));
        rkn_lock_leave(assets->lock);
        if (stale) reload(item);
    }
    rkn_map_free(&changed);
}
