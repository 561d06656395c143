// How the world learns of loads: before each step, whatever the cache knows and the world does not is posted
// to the journal; the step then reads only that.
#include "internal.h"

#include <rekindle/events.h>
#include <rekindle/journal.h>

#define LOADED_RECORD RKN_RECORD_KIND('A', 'S', 'E', 'T')

// Trailing zero bytes are left out.
typedef struct {
    uint64_t key, stamp;
    uint64_t is_ready;
    rkn_asset_facts facts;
} loaded_news;

void news_post(void) {
    if (rkn_loop_flat_out()) loads_settle_all();
    if (rkn_journal_replaying()) return;
    const asset_record *records = assets->records->items;
    for (size_t i = 0; i < assets->records->count; i++) {
        const entry *item = entry_of(records[i].asset);
        if (!item || item->state == RKN_ASSET_UNLOADED) continue;
        if (item->state == records[i].state && item->product.stamp == records[i].stamp) continue;
        if (is_made(item)) continue;
        loaded_news news = {item->key, item->product.stamp, item->state == RKN_ASSET_READY,
                            item->product.facts};
        uint8_t bytes[sizeof news];
        size_t size = sizeof news;
        memcpy(bytes, &news, size);
        while (size > sizeof news.key && bytes[size - 1] == 0) size--;
        (void)rkn_journal_post(LOADED_RECORD, bytes, size); // Or else before the next step.
    }
}

void news_apply(void) {
    rkn_bytes bytes;
    for (size_t at = 0; rkn_journal_next(LOADED_RECORD, &at, &bytes);) {
        loaded_news news = {0};
        memcpy(&news, bytes.data, bytes.size < sizeof news ? bytes.size : sizeof news);
        entry *item = entry_with_key(news.key);
        asset_record *record = record_of(item);
        if (!record) continue;
        // A replay may be ahead of its loads. Steps that are re-run wait only for the data that they ask for.
        if (item->state == RKN_ASSET_UNLOADED && !rkn_loop_rerunning()) loads_settle(item);
        record->state = news.is_ready ? RKN_ASSET_READY : RKN_ASSET_FAILED;
        record->version += news.is_ready != 0;
        record->stamp = news.stamp;
        record->facts = news.facts;
        rkn_publish(rkn_asset_event, record->asset, record->state, record->version);
    }
}
