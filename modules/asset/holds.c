// Who holds what. This is world state: its order follows from the game's calls alone, never from a handle's
// number.
#include "internal.h"

static asset_record *record_at(size_t index) { return (asset_record *)assets->records->items + index; }
static asset_hold *hold_at(rkn_handle handle) { return rkn_block_find(assets->holds, handle); }
static asset_context *context(void) { return assets->context->items; }

static const char *or_current(const char *group) { return group ? group : context()->group; }
static const char *stored(const char *group) { return group && *group ? rkn_intern(group) : NULL; }

asset_record *record_of(const entry *item) {
    bool held = item && item->record && item->record <= assets->records->count;
    return held ? record_at(item->record - 1) : NULL;
}

// The link that leads to the group's hold, or the null one at the end of the chain.
static rkn_handle *link_to(asset_record *record, const char *group) {
    rkn_handle *link = &record->first_hold;
    for (asset_hold *hold = NULL; (hold = hold_at(*link)); link = &hold->next)
        if (strcmp(hold->group ? hold->group : "", group ? group : "") == 0) break;
    return link;
}

static void remove_record(size_t index) {
    size_t last = assets->records->count - 1;
    entry *item = entry_of(record_at(index)->asset), *moved = entry_of(record_at(last)->asset);
    memmove(record_at(index), record_at(last), sizeof(asset_record));
    (void)rkn_block_resize(assets->records, last);
    if (moved) moved->record = (uint32_t)index + 1;
    if (!item) return;
    item->record = 0;
    cache_let_go(item);
}

asset_record *hold_add(entry *item, const char *group) {
    group = stored(or_current(group));
    if (!record_of(item)) {
        if (!rkn_block_resize(assets->records, assets->records->count + 1)) return NULL;
        item->record = (uint32_t)assets->records->count;
        record_of(item)->asset = item->asset;
        record_of(item)->state = is_made(item) ? RKN_ASSET_UNLOADED : RKN_ASSET_LOADING;
    }
    asset_record *record = record_of(item);
    rkn_handle *link = link_to(record, group);
    if (!hold_at(*link)) *link = rkn_block_take(assets->holds);
    asset_hold *hold = hold_at(*link);
    if (!hold) {
        if (!hold_at(record->first_hold)) remove_record(item->record - 1);
        return NULL;
    }
    hold->group = group;
    hold->count++;
    return record;
}

static void unlink_hold(asset_record *record, rkn_handle *link) {
    rkn_handle gone = *link;
    *link = hold_at(gone)->next;
    rkn_block_release(assets->holds, gone);
    if (!hold_at(record->first_hold)) remove_record((size_t)(record - record_at(0)));
}

void hold_remove(entry *item) {
    asset_record *record = record_of(item);
    if (!record) return;
    rkn_handle *link = link_to(record, context()->group);
    if (!hold_at(*link)) link = &record->first_hold;
    asset_hold *hold = hold_at(*link);
    if (hold && --hold->count == 0) unlink_hold(record, link);
}

void holds_use_group(const char *group) {
    if (in_world()) context()->group = stored(group);
}

void holds_release_group(const char *group) {
    if (!in_world()) return;
    group = or_current(group);
    for (size_t i = assets->records->count; i-- > 0;) {
        rkn_handle *link = link_to(record_at(i), group);
        if (hold_at(*link)) unlink_hold(record_at(i), link);
    }
}

float holds_progress(const char *group) {
    size_t held = 0, loading = 0;
    for (size_t i = 0; i < assets->records->count; i++) {
        if (group && !hold_at(*link_to(record_at(i), group))) continue;
        held++;
        loading += record_at(i)->state == RKN_ASSET_LOADING;
    }
    return loading ? (float)(held - loading) / (float)held : 1;
}

void holds_describe(const entry *item, rkn_buffer *text) {
    const asset_record *record = record_of(item);
    for (asset_hold *hold = record ? hold_at(record->first_hold) : NULL; hold; hold = hold_at(hold->next)) {
        rkn_buffer_printf(text, "%s%s", text->size ? ", " : "", hold->group ? hold->group : "game");
        if (hold->count > 1) rkn_buffer_printf(text, " x%llu", (unsigned long long)hold->count);
    }
}

// Makes the cache follow another world: it loads what that one holds, and lets the rest go.
void holds_reindex(void) {
    each_entry (item) {
        item->was_held = item->record != 0;
        item->record = 0;
    }
    for (size_t i = 0; i < assets->records->count; i++) {
        entry *item = entry_of(record_at(i)->asset);
        if (!item) continue;
        item->record = (uint32_t)i + 1;
        if (!item->load) cache_want(item, 0, 0);
    }
    each_entry (item)
        if (item->was_held) cache_let_go(item);
}
