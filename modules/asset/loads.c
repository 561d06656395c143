// The main thread's side of a load: new, decoding, waiting for its dependencies, finishing, over.
#include "internal.h"

#include <stdlib.h>

enum { RECHECK_NS = 5000000 }; // How often a blocked main thread looks for timeouts.

static bool is_current(const rkn_load *load) { return load->entry->load == load; }

static void queue_job(rkn_load *load) {
    if (assets->parked) return;
    load->decode = kind_named(load->entry->kind)->decode;
    load->job = rkn_job_start(.run = decode_job, .user = load, .priority = load->priority);
    if (load->job.index) load->stage = LOAD_DECODING;
}

void load_start(entry *item, int32_t priority, float timeout) {
    rkn_load *load = rkn_alloc(sizeof *load);
    if (!load || !rkn_array_push(&assets->loads, load)) {
        rkn_free(load);
        cache_fail(item, &(product){0}, error_about(item));
        return;
    }
    *load = (rkn_load){
        .entry = item,
        .priority = priority,
        .order = assets->loads_started++,
        .timeout_ns = timeout > 0 && timeout < 1e9F ? (uint64_t)((double)timeout * 1e9) : assets->timeout_ns,
        .delay_ns = assets->delay_ns,
    };
    item->load = load;
    assets->loads_unsorted = true;
    queue_job(load);
}

void load_hurry(rkn_load *load, int32_t priority) {
    if (priority <= load->priority) return;
    load->priority = priority;
    assets->loads_unsorted = true;
    if (load->stage == LOAD_DECODING) rkn_job_set_priority(load->job, priority);
    if (load->stage != LOAD_WAITING) return;
    rkn_array_each (each, &load->product.dependencies) cache_want(entry_of(each->asset), priority, 0);
}

// Parts the load from its entry. If a worker has it, it lingers until the worker is done.
static void abandon(rkn_load *load) {
    load->entry->load = NULL;
    if (load->stage == LOAD_DECODING && !rkn_job_cancel(load->job)) {
        rkn_lock_enter(assets->lock);
        load->abandoned = true;
        rkn_lock_notify(assets->lock);
        rkn_lock_leave(assets->lock);
        return;
    }
    load->stage = LOAD_OVER;
    cache_discard(load->entry, &load->product);
}

void load_cancel(entry *item) {
    if (!item->load) return;
    assets->stats.cancelled++;
    abandon(item->load);
}

static void conclude(rkn_load *load, bool good, const char *error) {
    entry *item = load->entry;
    item->load = NULL;
    load->stage = LOAD_OVER;
    item->seconds = load->began_ns ? (float)(rkn_os_now_ns() - load->began_ns) / 1e9F : 0;
    rkn_array_free(&item->files);
    item->files = load->files;
    load->files = (file_list){0};
    // A size alone does not show every edit, so each reload counts as one.
    if (!load->knows_contents && item->state == RKN_ASSET_READY)
        mix_stamp(&load->product, item->product.stamp);
    ++*(good ? &assets->stats.loaded : &assets->stats.failed);
    if (good)
        cache_store(item, &load->product);
    else
        cache_fail(item, &load->product, error);
}

static void time_out(rkn_load *load) {
    entry *item = load->entry;
    abandon(load);
    assets->stats.failed++;
    if (!item->files.count) (void)rkn_array_push(&item->files, item->path);
    (void)rkn_fail("still loading after %g s; asset.timeout sets the limit", (double)load->timeout_ns / 1e9);
    cache_fail(item, &(product){0}, error_about(item));
}

static bool reaches(entry *from, const entry *target) {
    if (from == target) return true;
    if (from->visit == assets->visits) return false;
    from->visit = assets->visits;
    bool decoded = from->load && from->load->stage != LOAD_NEW && from->load->stage != LOAD_DECODING;
    dependency_list *lists[] = {&from->product.dependencies,
                                decoded ? &from->load->product.dependencies : NULL};
    for (size_t i = 0; i < RKN_COUNT(lists) && lists[i]; i++)
        rkn_array_each (each, lists[i])
            if (reaches(entry_of(each->asset), target)) return true;
    return false;
}

static bool check_dependencies(rkn_load *load) {
    assets->visits++;
    rkn_array_each (each, &load->product.dependencies) {
        entry *needed = entry_of(each->asset);
        if (reaches(needed, load->entry))
            return rkn_fail("%s: it needs %s, which needs it in turn", load->entry->spelling,
                            needed->spelling);
        if (!kind_named(needed->kind))
            return rkn_fail("it needs %s, but no running module loads a %s", needed->spelling, needed->kind);
    }
    return true;
}

static void take_decoded(rkn_load *load) {
    if (is_current(load) && !load->error && !check_dependencies(load)) load->error = error_about(load->entry);
    if (!is_current(load) || load->error) load->product.dependencies.count = 0;
    if (!is_current(load)) {
        load->stage = LOAD_OVER;
        cache_discard(load->entry, &load->product);
    } else if (load->error) {
        conclude(load, false, load->error);
    } else {
        load->stage = LOAD_WAITING;
        rkn_array_each (each, &load->product.dependencies) {
            entry_of(each->asset)->dependents++;
            cache_want(entry_of(each->asset), load->priority, 0);
        }
    }
}

static void check_worker(rkn_load *load) {
    rkn_lock_enter(assets->lock);
    bool decoded = load->decoded;
    uint64_t began_ns = load->began_ns;
    rkn_lock_leave(assets->lock);
    if (decoded)
        take_decoded(load);
    else if (is_current(load) && began_ns && load->timeout_ns &&
             rkn_os_now_ns() - began_ns > load->timeout_ns)
        time_out(load);
}

static entry *awaited_by(rkn_load *load) {
    rkn_array_each (each, &load->product.dependencies)
        if (entry_of(each->asset)->load) return entry_of(each->asset);
    return NULL;
}

static void take_dependencies(rkn_load *load) {
    rkn_array_each (each, &load->product.dependencies) {
        const entry *needed = entry_of(each->asset);
        mix_stamp(&load->product, needed->product.stamp);
        if (needed->state != RKN_ASSET_READY && each->need == RKN_REQUIRED) {
            conclude(load, false, NULL);
            return;
        }
    }
    load->stage = LOAD_FINISHING;
}

static void finish_a_piece(rkn_load *load) {
    const rkn_asset_kind *kind = kind_named(load->entry->kind);
    assets->in_loader++;
    rkn_finish result = kind->finish ? kind->finish(load->entry->asset, load->product.data) : RKN_FINISH_DONE;
    assets->in_loader--;
    if (result == RKN_FINISH_MORE || !is_current(load)) return;
    conclude(load, result == RKN_FINISH_DONE, result == RKN_FINISH_DONE ? NULL : error_about(load->entry));
}

// Takes the load as far as it goes without waiting, but no further than one piece of finishing.
static void advance(rkn_load *load) {
    if (load->stage == LOAD_NEW) queue_job(load);
    if (load->stage == LOAD_NEW && !assets->parked) conclude(load, false, error_about(load->entry));
    if (load->stage == LOAD_DECODING) check_worker(load);
    if (load->stage == LOAD_WAITING && !awaited_by(load)) take_dependencies(load);
    if (load->stage == LOAD_FINISHING) finish_a_piece(load);
}

static int compare_loads(const void *left, const void *right) {
    const rkn_load *a = *(rkn_load *const *)left, *b = *(rkn_load *const *)right;
    if (a->priority != b->priority) return a->priority > b->priority ? -1 : 1;
    return a->order < b->order ? -1 : 1;
}

static void forget_finished(void) {
    size_t kept = 0;
    rkn_array_each (each, &assets->loads) {
        if ((*each)->stage != LOAD_OVER) {
            assets->loads.items[kept++] = *each;
            continue;
        }
        rkn_array_free(&(*each)->files);
        rkn_free(*each);
    }
    assets->loads.count = kept;
}

// Loaders may start other loads, so these loops go by index.

void loads_advance(uint64_t deadline_ns) {
    if (assets->loads_unsorted && assets->loads.count)
        qsort((void *)assets->loads.items, assets->loads.count, sizeof(rkn_load *), compare_loads);
    assets->loads_unsorted = false;
    bool in_time = true;
    for (size_t i = 0; in_time && i < assets->loads.count; i++) {
        rkn_load *load = assets->loads.items[i];
        load_stage before = load->stage;
        advance(load);
        // Only work counts against the deadline, so that every frame gets some done.
        if (load->stage != before) in_time = rkn_os_now_ns() < deadline_ns;
        if (before != LOAD_FINISHING && load->stage != LOAD_FINISHING) continue;
        // A load that needs several pieces is this frame's last: the first piece of the next may be long.
        while (load->stage == LOAD_FINISHING && rkn_os_now_ns() < deadline_ns) finish_a_piece(load);
        in_time = false;
    }
    forget_finished();
}

static void wait_for_worker(rkn_load *load) {
    rkn_lock_enter(assets->lock);
    if (!load->decoded) rkn_lock_wait(assets->lock, RECHECK_NS);
    rkn_lock_leave(assets->lock);
}

static void settle(entry *item) {
    for (rkn_load *load = NULL; (load = item->load) && !assets->parked;) {
        advance(load);
        if (load->stage == LOAD_DECODING && is_current(load)) wait_for_worker(load);
        if (load->stage == LOAD_WAITING && awaited_by(load)) settle(awaited_by(load));
    }
}

void loads_settle(entry *item) {
    cache_want(item, INT32_MAX, 0);
    settle(item);
}

void loads_settle_all(void) {
    for (size_t i = 0; i < assets->loads.count; i++) settle(assets->loads.items[i]->entry);
    forget_finished();
}

// Waits for the workers that still have abandoned loads of a kind.
void loads_drain(const char *kind) {
    for (size_t i = 0; i < assets->loads.count; i++) {
        rkn_load *load = assets->loads.items[i];
        if (load->stage != LOAD_DECODING || strcmp(load->entry->kind, kind) != 0) continue;
        rkn_job_wait(load->job);
        take_decoded(load);
    }
    forget_finished();
}

// While code is swapped no worker may be inside it. What has not begun is queued again later, with new code.
void loads_set_parked(bool parked) {
    rkn_lock_enter(assets->lock);
    assets->parked = parked;
    rkn_lock_notify(assets->lock);
    rkn_lock_leave(assets->lock);
    if (!parked) return;
    rkn_array_each (each, &assets->loads)
        if ((*each)->stage == LOAD_DECODING && rkn_job_cancel((*each)->job)) (*each)->stage = LOAD_NEW;
    rkn_array_each (each, &assets->loads)
        if ((*each)->stage == LOAD_DECODING) rkn_job_wait((*each)->job);
}
