// The cache as tools see it.
#include "internal.h"

static const char *holders_of(const entry *item) {
    rkn_buffer *text = &assets->holders;
    rkn_buffer_truncate(text, 0);
    holds_describe(item, text);
    if (item->dependents)
        each_entry (other)
            if (depends_on(&other->product, item->asset))
                rkn_buffer_printf(text, "%s%s", text->size ? ", " : "", other->spelling);
    return rkn_buffer_text(text);
}

static float seconds_of(const entry *item) {
    if (!item->load) return item->seconds;
    rkn_lock_enter(assets->lock);
    uint64_t began_ns = item->load->began_ns;
    rkn_lock_leave(assets->lock);
    return began_ns ? (float)(rkn_os_now_ns() - began_ns) / 1e9F : 0;
}

bool report_info(size_t index, rkn_asset_info *info, size_t size) {
    const entry *item = index < UINT32_MAX ? entry_of((rkn_asset){(uint32_t)index + 1}) : NULL;
    if (!item) return false;
    rkn_asset_info whole = {
        .path = item->spelling,
        .kind = item->kind,
        .holders = holders_of(item),
        .error = item->error ? item->error : "",
        .bytes = item->product.bytes,
        .asset = item->asset,
        .state = cache_state(item),
        .in_flight = item->load != NULL,
        .seconds = seconds_of(item),
    };
    RKN_WRITE_OUT(info, size, whole);
    return true;
}

void report_stats(rkn_asset_stats *stats, size_t size) {
    rkn_asset_stats whole = assets->stats;
    rkn_lock_enter(assets->lock);
    whole.bytes_read = assets->bytes_read;
    rkn_lock_leave(assets->lock);
    each_entry (item) {
        whole.bytes += item->product.bytes;
        whole.in_memory += item->product.data != NULL;
        whole.in_flight += item->load != NULL;
    }
    RKN_WRITE_OUT(stats, size, whole);
}
