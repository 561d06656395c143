// The calls that games and loaders make. In a step they answer from the world, and outside it from the cache.
#include "internal.h"

enum { MAX_PRELOAD_DEPTH = 16 };

static bool logged(void) {
    const char *error = rkn_intern(rkn_error());
    if (!rkn_map_find(&assets->complaints, (uintptr_t)error)) rkn_log_error("%s", error);
    (void)rkn_map_put(&assets->complaints, (uintptr_t)error, 1);
    return false;
}

rkn_asset asset_find(const char *kind, const char *path) {
    const entry *item = entry_for(kind, path);
    return item ? item->asset : (rkn_asset){0};
}

static bool check_request(const char *kind, const char *path) {
    if (!path) return rkn_fail("an asset was requested with a NULL path");
    if (!kind)
        return rkn_fail("%s: no running module loads files with this extension; name the kind, and make sure "
                        "that the game calls its module",
                        path);
    return kind_named(kind) || rkn_fail("%s: no running module loads a %s", path, kind);
}

static rkn_asset request(const rkn_asset_desc *desc, size_t size) {
    RKN_READ_DESC(rkn_asset_desc, desc, size, 0);
    const char *kind = desc->kind ? desc->kind : kind_for(desc->path);
    entry *item = check_request(kind, desc->path) ? entry_for(kind, desc->path) : NULL;
    if (!item || (in_world() && !hold_add(item, desc->group))) {
        logged();
        return (rkn_asset){0};
    }
    cache_want(item, desc->priority, desc->timeout);
    if (!in_world()) cache_use(item);
    return item->asset;
}

static void release(rkn_asset asset) {
    entry *item = entry_of(asset);
    if (!item) return;
    if (in_world()) {
        hold_remove(item);
    } else if (item->makers) {
        item->makers--;
        cache_let_go(item);
    }
}

rkn_asset asset_make(const char *kind, const char *name, void *data, size_t bytes,
                     const rkn_asset_facts *facts, size_t facts_size) {
    rkn_assert(kind_named(kind) && data);
    product made = {.data = data, .bytes = bytes};
    take_facts(&made, facts, facts_size);
    bool named = (name && *name) || rkn_fail("a %s made from memory needs a name", kind);
    entry *item = named ? entry_for(kind, rkn_intern_printf("made:/%s", name)) : NULL;
    asset_record *record = item && in_world() ? hold_add(item, NULL) : NULL;
    if (!item || (in_world() && !record)) {
        logged();
        kind_named(kind)->unload((rkn_asset){0}, data);
        return (rkn_asset){0};
    }
    if (record) {
        record->state = RKN_ASSET_READY;
        record->version++;
        record->facts = made.facts;
    } else {
        item->makers++;
    }
    cache_store(item, &made);
    return item->asset;
}

// What is known of an asset

static rkn_asset_state state(rkn_asset asset) {
    const entry *item = entry_of(asset);
    if (in_world()) return record_of(item) ? record_of(item)->state : RKN_ASSET_UNLOADED;
    return item ? cache_state(item) : RKN_ASSET_UNLOADED;
}

static uint32_t version(rkn_asset asset) {
    const entry *item = entry_of(asset);
    if (in_world()) return record_of(item) ? record_of(item)->version : 0;
    return item && item->state == RKN_ASSET_READY ? item->version : 0;
}

static bool facts(rkn_asset asset, rkn_asset_facts *out, size_t size) {
    const entry *item = entry_of(asset);
    memset(out, 0, size);
    if (state(asset) != RKN_ASSET_READY) return false;
    RKN_WRITE_OUT(out, size, *(in_world() ? &record_of(item)->facts : &item->product.facts));
    return true;
}

static const char *path(rkn_asset asset) { return entry_of(asset) ? entry_of(asset)->path : ""; }

void *asset_cached(rkn_asset asset) {
    entry *item = entry_of(asset);
    if (!item) return NULL;
    cache_use(item);
    return item->product.data;
}

void asset_wait(rkn_asset asset) {
    entry *item = entry_of(asset);
    if (!item) return;
    cache_use(item);
    loads_settle(item);
}

void *asset_data(rkn_asset asset) {
    if (in_world()) {
        if (state(asset) != RKN_ASSET_READY) return NULL;
        if (!entry_of(asset)->product.data) asset_wait(asset);
    }
    return asset_cached(asset);
}

static rkn_bytes blob_bytes(rkn_blob blob) {
    const entry *item = entry_of(RKN_ASSET(blob));
    const rkn_bytes *bytes = item && strcmp(item->kind, "blob") == 0 ? asset_data(item->asset) : NULL;
    return bytes ? *bytes : (rkn_bytes){0};
}

// Preload lists

static bool preload_path(rkn_asset_desc desc, unsigned depth) {
    size_t length = strlen(desc.path);
    if (desc.path[length - 1] != '/' && desc.path[length - 1] != '\\')
        return request(&desc, sizeof desc).id != 0;

    const char *folder = desc.path;
    rkn_listing listing = rkn_file_list(folder);
    if (listing.count == 0 && depth == 0)
        return rkn_fail("%s: there is nothing to preload here", folder) || logged();
    bool good = true;
    for (size_t i = 0; i < listing.count && depth < MAX_PRELOAD_DEPTH; i++) {
        const char *name = listing.names[i], *kind = kind_for(rkn_intern_printf("/%s", name));
        bool wanted = strchr(name, '/') || (kind && (!desc.kind || strcmp(kind, desc.kind) == 0));
        if (*name == '.' || !wanted) continue;
        desc.path = rkn_intern_printf("%s%s", folder, name);
        good &= preload_path(desc, depth + 1);
    }
    return good;
}

static bool preload(const char *group, const char *paths) {
    bool good = true;
    for (rkn_bytes item; paths && rkn_next_item(&paths, &item);) {
        rkn_asset_desc desc = {.path = rkn_intern_bytes(item.data, item.size), .group = group};
        desc.kind = kind_prefix(&desc.path);
        if (*desc.path) good &= preload_path(desc, 0);
    }
    return good;
}

const rkn_asset_api asset_table = {
    .request = request,
    .release = release,
    .state = state,
    .version = version,
    .facts = facts,
    .path = path,
    .preload = preload,
    .progress = holds_progress,
    .use_group = holds_use_group,
    .release_group = holds_release_group,
    .blob_bytes = blob_bytes,
};
