// The asset cache as a module, and its work in each frame.
#include "internal.h"

RKN_STATE(asset_state, assets);

static void read_settings(void) {
    assets->budget_ns = (uint64_t)(rkn_config_number("asset.budget") * 1e9);
    assets->timeout_ns = (uint64_t)(rkn_config_number("asset.timeout") * 1e9);
    assets->delay_ns = (uint64_t)(rkn_config_number("asset.delay") * 1e9);
}

static void begin_frame(void) {
    assets->in_loader = 0; // A fault may have cut a loader short.
    assets->stats.frame_seconds = 0;
    cache_reload_changed();
    cache_sweep();
    if (!assets->loads.count && !assets->retirees.count) return;

    uint64_t began_ns = rkn_os_thread_cpu_ns(), deadline_ns = rkn_os_now_ns() + assets->budget_ns;
    loads_advance(deadline_ns);
    while (cache_unload_one(NULL) && rkn_os_now_ns() < deadline_ns) {
    }
    float seconds = assets->stats.frame_seconds = (float)(rkn_os_thread_cpu_ns() - began_ns) / 1e9F;
    if (seconds > assets->stats.longest_seconds) assets->stats.longest_seconds = seconds;
}

static bool start(void) {
    read_settings();
    assets->lock = rkn_lock_create();
    assets->records = rkn_world_block(.name = "asset.records", .type = RKN_TYPE(asset_record));
    assets->holds = rkn_world_block(.name = "asset.holds", .type = RKN_TYPE(asset_hold));
    assets->context =
        rkn_world_block(.name = "asset.context", .type = RKN_TYPE(asset_context), .flags = RKN_BLOCK_SINGLE);
    return assets->lock && assets->records && assets->holds && assets->context;
}

static void resume(void) {
    loads_set_parked(false);
    kinds_resume();
}

static void suspend(void) { loads_set_parked(true); }

static void release(void) {
    entries_free();
    rkn_array_free(&assets->kinds);
    rkn_array_free(&assets->loads);
    rkn_array_free(&assets->retirees);
    rkn_buffer_free(&assets->holders);
    rkn_map_free(&assets->complaints);
    rkn_lock_destroy(assets->lock);
}

static const rkn_asset_loader_api loader_table = {
    .add_kind = kind_add,
    .remove_kind = kind_remove,

    .find = asset_find,
    .data = asset_data,
    .cached = asset_cached,
    .make = asset_make,
    .wait = asset_wait,
    .info_at = report_info,
    .stats = report_stats,
    .read = decode_read,
    .watch = decode_watch,
    .depend = decode_depend,
    .describe = decode_describe,
    .cancelled = decode_cancelled,
};

RKN_MODULE("asset", .state = &rkn_state, .cannot_restart = true, .optional = "events", .start = start,
           .resume = resume, .suspend = suspend, .stop = kinds_stop, .release = release,
           RKN_PROVIDES(RKN_TABLE(RKN_ASSET_INTERFACE, asset_table),
                        RKN_TABLE(RKN_ASSET_LOADER_INTERFACE, loader_table)),
           RKN_HOOKS({RKN_PHASE_FRAME_BEGIN, -500, begin_frame}, {RKN_PHASE_BEFORE_STEP, 100, news_post},
                     {RKN_PHASE_STEP_BEGIN, 0, news_apply}, {RKN_PHASE_WORLD_REPLACED, -500, holds_reindex},
                     {RKN_PHASE_CONFIG_CHANGED, -500, read_settings}),
           RKN_SETTINGS({"asset.budget", "0.0015", "Seconds of each frame for finishing and freeing assets.",
                         RKN_SETTING_NUMBER, .max = 10},
                        {"asset.timeout", "30",
                         "Seconds that reading and decoding one asset may take; 0: any.", RKN_SETTING_NUMBER,
                         .max = 86400},
                        {"asset.delay", "0", "Seconds added to every load, to try a game on a slow disk.",
                         RKN_SETTING_NUMBER, .max = 86400}));
