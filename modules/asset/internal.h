// Assets have two sides. The world knows who holds an asset and what the journal has said of it (holds.c,
// news.c). The cache knows what is in memory (cache.c, loads.c, decode.c), and follows the world.
#pragma once

#include <rekindle/asset_loader.h>
#include <rekindle/containers.h>
#include <rekindle/jobs.h>
#include <rekindle/log.h>
#include <rekindle/module.h>
#include <rekindle/mounts.h>
#include <rekindle/world.h>

#include <string.h>

enum { PAGE_ENTRIES = 256, MAX_PAGES = 4096 };

// In the world

typedef struct {
    rkn_slot slot;
    const char *group; // NULL for "".
    rkn_handle next;   // Another group's hold on the same asset.
    uint64_t count;
} asset_hold;

// One for each held asset.
typedef struct {
    rkn_asset asset;
    rkn_asset_state state;
    uint32_t version;
    rkn_handle first_hold;
    uint64_t stamp;
    rkn_asset_facts facts;
} asset_record;

typedef struct {
    const char *group;
} asset_context;

// In the cache

typedef struct {
    rkn_asset asset;
    rkn_need need;
} dependency;

typedef rkn_array(dependency) dependency_list;

// What a load yields.
typedef struct {
    void *data;
    size_t bytes;
    uint64_t stamp; // A hash of its files and its dependencies' stamps.
    rkn_asset_facts facts;
    dependency_list dependencies;
} product;

typedef rkn_array(const char *) file_list; // Folded and interned.

typedef struct {
    // Fixed once the entry exists. All text is interned.
    rkn_asset asset;
    uint64_t key; // A hash of kind and path: the same in every run.
    const char *kind, *path;
    const char *spelling; // As first asked for.
    const char *label;    // Kind and path.

    rkn_asset_state state; // Never LOADING: see `load`.
    product product;
    file_list files;
    rkn_load *load;
    const char *error;
    float seconds;
    uint32_t version;    // Products stored so far.
    uint32_t record;     // One more than its index in the world; 0 if it is not held.
    uint32_t dependents; // Products and loads that need it.
    uint32_t makers;     // Holds from outside a step, on an asset made from memory.
    uint64_t kept_until; // A frame.
    uint64_t visit;      // Marks, for the search for circles and for holds_reindex().
    bool was_held;
} entry;

typedef enum { LOAD_NEW, LOAD_DECODING, LOAD_WAITING, LOAD_FINISHING, LOAD_OVER } load_stage;

struct rkn_load {
    entry *entry;
    load_stage stage;
    rkn_job job;
    int32_t priority;
    uint64_t order;
    uint64_t timeout_ns, delay_ns;
    void *(*decode)(rkn_load *load, const char *path);

    // Under the lock.
    uint64_t began_ns;
    bool decoded, abandoned;
    file_list files;

    // The worker's until `decoded`.
    product product;
    rkn_array(rkn_buffer) contents;
    bool knows_contents; // It has read a file, and not only watched some.
    const char *error;
};

// Data that the last frame may still have used.
typedef struct {
    entry *entry;
    void *data;
    uint64_t frame;
} retiree;

typedef struct {
    rkn_lock *lock; // Guards the making of entries, and the shared parts of loads.
    entry *pages[MAX_PAGES];
    uint32_t entry_count; // Atomic. Entry 0 is the null handle.
    rkn_map ids;          // By key.

    rkn_array(rkn_asset_kind) kinds;
    rkn_array(rkn_load *) loads;
    rkn_array(retiree) retirees;
    uint64_t loads_started, visits;
    uint32_t sweep_at;
    uint32_t in_loader; // Depth of calls into `finish` and `unload`.
    bool loads_unsorted;
    bool parked; // Written under the lock.

    uint64_t budget_ns, timeout_ns, delay_ns;
    uint64_t bytes_read; // Under the lock.
    rkn_asset_stats stats;
    rkn_buffer holders;
    rkn_map complaints; // Errors in requests that have been logged.

    rkn_block *records, *holds, *context;
} asset_state;

extern asset_state *assets;

// A loader's callbacks run whenever a load happens to end, so what they ask for must not reach the world.
static inline bool in_world(void) { return rkn_loop_in_step() && !assets->in_loader; }

static inline rkn_asset_state cache_state(const entry *item) {
    return item->load && item->state == RKN_ASSET_UNLOADED ? RKN_ASSET_LOADING : item->state;
}

static inline bool is_made(const entry *item) { return strncmp(item->path, "made:/", 6) == 0; }

static inline dependency *depends_on(const product *made, rkn_asset asset) {
    for (size_t i = 0; i < made->dependencies.count; i++)
        if (made->dependencies.items[i].asset.id == asset.id) return &made->dependencies.items[i];
    return NULL;
}

static inline void mix_stamp(product *made, uint64_t value) {
    made->stamp = made->stamp * 0x100000001b3U + value + 1;
}

// `facts` may be NULL, or an older, shorter struct.
static inline void take_facts(product *made, const rkn_asset_facts *facts, size_t size) {
    if (!facts) return;
    RKN_READ_DESC(rkn_asset_facts, facts, size, 0);
    made->facts = *facts;
}

// handles.c. Any thread.
entry *entry_of(rkn_asset asset); // NULL if the handle is null or was never given out.
entry *entry_for(const char *kind, const char *path);
entry *entry_with_key(uint64_t key);
void entries_free(void);

#define each_entry(item) \
    for (entry *item = entry_of((rkn_asset){1}); item; item = entry_of((rkn_asset){item->asset.id + 1}))

// kinds.c
const rkn_asset_kind *kind_named(const char *kind);
const char *kind_for(const char *path);
const char *kind_prefix(const char **text);
bool kind_add(const rkn_asset_kind *kind, size_t size);
void kind_remove(const char *name);
void kinds_resume(void);
void kinds_stop(void);

// cache.c
void cache_want(entry *item, int32_t priority, float timeout);
void cache_use(entry *item);
void cache_let_go(entry *item);
void cache_store(entry *item, product *fresh);
void cache_fail(entry *item, product *remains, const char *error);
void cache_discard(entry *item, product *unwanted);
void cache_evict(entry *item);
void cache_sweep(void);
bool cache_unload_one(const char *kind);
void cache_reload_changed(void);

// loads.c
void load_start(entry *item, int32_t priority, float timeout);
void load_hurry(rkn_load *load, int32_t priority);
void load_cancel(entry *item);
void loads_advance(uint64_t deadline_ns);
void loads_settle(entry *item);
void loads_settle_all(void);
void loads_drain(const char *kind);
void loads_set_parked(bool parked);

// decode.c, on a worker.
const char *error_about(const entry *item); // This thread's error, naming the asset; interned.
void decode_job(void *user);
rkn_bytes decode_read(rkn_load *load, const char *path);
bool decode_watch(rkn_load *load, const char *path);
rkn_asset decode_depend(rkn_load *load, const char *kind, const char *path, rkn_need need);
void decode_describe(rkn_load *load, size_t bytes, const rkn_asset_facts *facts, size_t facts_size);
bool decode_cancelled(const rkn_load *load);

// holds.c
asset_record *record_of(const entry *item);
asset_record *hold_add(entry *item, const char *group);
void hold_remove(entry *item);
void holds_use_group(const char *group);
void holds_release_group(const char *group);
float holds_progress(const char *group);
void holds_describe(const entry *item, rkn_buffer *text);
void holds_reindex(void);

// news.c
void news_post(void);
void news_apply(void);

// requests.c
extern const rkn_asset_api asset_table;
rkn_asset asset_find(const char *kind, const char *path);
void *asset_data(rkn_asset asset);
void *asset_cached(rkn_asset asset);
void asset_wait(rkn_asset asset);
rkn_asset asset_make(const char *kind, const char *name, void *data, size_t bytes,
                     const rkn_asset_facts *facts, size_t facts_size);

// report.c
bool report_info(size_t index, rkn_asset_info *info, size_t size);
void report_stats(rkn_asset_stats *stats, size_t size);
