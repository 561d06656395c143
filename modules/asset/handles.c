// Handles: one entry for each kind and path, never reused and never moved.
#include "internal.h"

static entry *entry_at(uint64_t id) { return &assets->pages[id / PAGE_ENTRIES][id % PAGE_ENTRIES]; }

entry *entry_of(rkn_asset asset) {
    bool given = asset.id && asset.id <= __atomic_load_n(&assets->entry_count, __ATOMIC_ACQUIRE);
    return given ? entry_at(asset.id) : NULL;
}

entry *entry_with_key(uint64_t key) {
    rkn_lock_enter(assets->lock);
    const uint64_t *id = key ? rkn_map_find(&assets->ids, key) : NULL;
    entry *item = id ? entry_at(*id) : NULL;
    rkn_lock_leave(assets->lock);
    return item;
}

// Under the lock.
static entry *add_entry(entry fresh) {
    const uint64_t *raced = rkn_map_find(&assets->ids, fresh.key);
    if (raced) return entry_at(*raced);
    uint32_t id = assets->entry_count + 1;
    if (id == PAGE_ENTRIES * MAX_PAGES) {
        (void)rkn_fail("%s: a run may name at most %u assets", fresh.spelling, id - 1);
        return NULL;
    }
    entry **page = &assets->pages[id / PAGE_ENTRIES];
    if (!*page) *page = rkn_alloc(PAGE_ENTRIES * sizeof(entry));
    if (!*page || !rkn_map_put(&assets->ids, fresh.key, id)) return NULL;
    fresh.asset.id = id;
    *entry_at(id) = fresh;
    __atomic_store_n(&assets->entry_count, id, __ATOMIC_RELEASE);
    return entry_at(id);
}

entry *entry_for(const char *kind, const char *path) {
    rkn_path normal, folded;
    if (!rkn_path_fold(path, &folded)) return NULL;
    uint64_t key = (rkn_hash(kind, strlen(kind)) * 31 + rkn_hash(folded.text, strlen(folded.text))) | 1;
    entry *item = entry_with_key(key);
    if (item || !rkn_path_normalize(path, NULL, &normal)) return item;

    entry fresh = {.key = key,
                   .kind = rkn_intern(kind),
                   .path = rkn_intern(folded.text),
                   .spelling = rkn_intern(normal.text),
                   .label = rkn_intern_printf("%s %s", kind, folded.text)};
    rkn_lock_enter(assets->lock);
    item = add_entry(fresh);
    rkn_lock_leave(assets->lock);
    return item;
}

void entries_free(void) {
    each_entry (item) {
        rkn_array_free(&item->files);
        rkn_array_free(&item->product.dependencies);
    }
    for (size_t i = 0; i < MAX_PAGES && assets->pages[i]; i++) rkn_free(assets->pages[i]);
    rkn_map_free(&assets->ids);
}
