// Replacing running code between frames: a new build of the game or of a module, or another provider.
#include "loader.h"

#include "../config/config.h"
#include "../host.h"
#include "../platform/platform.h"

#include <rekindle/keeper.h>

#include <stdatomic.h>
#include <string.h>

typedef struct {
    build *code;         // NULL if it could not be opened,
    const char *refusal; // and then why.
    uint64_t since_ns;
} offer;

static struct {
    rkn_array(offer) offers; // Under HOST_LOCK_LOADER.
    atomic_bool has_offers;
    rkn_swap last;
    rkn_buffer message;
    slot *game;
    rkn_block *game_block;
} swaps;

void *loader_game_state(void) { return swaps.game_block ? swaps.game_block->items : NULL; }

static bool describe(build *code) {
    platform_lock(HOST_LOCK_DESCRIBE);
    const char *refusal = rkn_keeper_table()->describe(&code->loaded);
    platform_unlock(HOST_LOCK_DESCRIBE);
    return !refusal || rkn_fail("%s is refused: %s", code->loaded.path, refusal);
}

static bool migrate(const build *from, const build *to, rkn_buffer *changes) {
    if (!rkn_loader_provider("serial"))
        return rkn_fail("state cannot move to new code without the module serial");
    return rkn_keeper_table()->migrate(&from->loaded, &to->loaded, changes) ||
           rkn_fail("%s is refused: %s", to->loaded.path, rkn_error());
}

// The game

static bool is_game(const build *code) {
    return code->loaded.game ||
           rkn_fail("%s is refused: it is the module \"%s\", not a game; a game ends with "
                    "RKN_GAME(...)",
                    code->loaded.path, code->module.name);
}

static bool start_first_game(build *code) {
    if (!is_game(code) || !slot_admit(&(slot){.key = rkn_intern("game")}, code)) return false;
    swaps.game_block = rkn_world_block(.name = "game", .type = code->game.state, .flags = RKN_BLOCK_SINGLE,
                                       .max_bytes = (size_t)1 << 32);
    swaps.game = swaps.game_block ? slot_add("game", code) : NULL;
    return swaps.game && slot_start(swaps.game);
}

bool loader_start_game(build *code) { return is_game(code) && describe(code) && start_first_game(code); }

// For the game, and for a module whose private state has kept its layout.
static bool swap_in_place(slot *self, build *code, rkn_buffer *changes) {
    build *old = self->code;
    slot_set_code(self, code);
    if (migrate(old, code, changes)) return true;
    slot_set_code(self, old);
    return false;
}

// Engine modules

static void suspend_all(void) {
    for (size_t i = started.count; i-- > 0;) slot_suspend(started.slots[i]);
}

// A consumer that cannot be told of a new provider starts afresh with it.
static bool mark_for_restart(slot *self) {
    for (size_t i = 0; i < started.count; i++) {
        slot *each = started.slots[i];
        bool needs_telling = false;
        for (size_t earlier = 0; earlier < i; earlier++)
            needs_telling |= started.slots[earlier]->restarting && slot_imports(each, started.slots[earlier]);
        each->restarting =
            each == self || (needs_telling && !each->code->module.provider_replaced && each != swaps.game);
        if (each->restarting && each->code->module.cannot_restart)
            return rkn_fail("%s cannot be replaced while the game runs, since %s would have to start afresh; "
                            "restart the program",
                            self->key, each->code->module.name);
    }
    return true;
}

static void give_up(void) {
    rkn_log_error("%s", rkn_error());
    rkn_loop_exit(STATUS_FAILED);
}

static bool start_replacement(slot *self, build *code, rkn_buffer *changes) {
    build *old = self->code;
    bool is_rebuild = strcmp(old->module.name, code->module.name) == 0;
    slot_set_code(self, code);
    bool migrated = is_rebuild && migrate(old, code, changes);
    if ((migrated || !is_rebuild) && slot_start(self)) return true;

    const char *why = rkn_intern(rkn_error());
    slot_set_code(self, old);
    if ((migrated && !migrate(code, old, changes)) || !slot_start(self)) give_up();
    return rkn_fail("%s", why);
}

static void tell_of_restarts(const slot *self) {
    for (size_t i = 0; self->code->module.provider_replaced && i < started.count; i++)
        if (started.slots[i]->restarting && slot_imports(self, started.slots[i]))
            self->code->module.provider_replaced(started.slots[i]->key);
}

static bool restart_with(slot *self, build *code, rkn_buffer *changes) {
    if (!mark_for_restart(self)) return false;
    suspend_all();
    for (size_t i = started.count; i-- > 0;)
        if (started.slots[i]->restarting) slot_stop(started.slots[i]);
    for (size_t i = started.count; i-- > 0;)
        if (started.slots[i]->restarting) slot_release(started.slots[i]);

    for (size_t i = 0; started.slots[i] != self; i++) slot_resume(started.slots[i]);
    const char *refusal = start_replacement(self, code, changes) ? NULL : rkn_intern(rkn_error());
    slots_sort();
    for (size_t i = 0; i < started.count; i++) {
        slot *each = started.slots[i];
        if (!each->restarting) tell_of_restarts(each);
        if (each->restarting && each != self && !slot_start(each)) give_up();
        slot_resume(each);
    }
    return !refusal || rkn_fail("%s", refusal);
}

static bool reload_module(slot *self, build *code, rkn_buffer *changes) {
    if (!slot_admit(self, code)) return false;
    bool same_module = strcmp(self->code->module.name, code->module.name) == 0;
    if (!same_module || !rkn_keeper_table()->same_state(&self->code->loaded, &code->loaded))
        return restart_with(self, code, changes);
    suspend_all();
    const char *refusal = swap_in_place(self, code, changes) ? NULL : rkn_intern(rkn_error());
    slots_sort();
    links_fill_all(NULL);
    for (size_t i = 0; i < started.count; i++) slot_resume(started.slots[i]);
    return !refusal || rkn_fail("%s", refusal);
}

// Announcing

static void begin_swap(const slot *self, const build *code) {
    swaps.last = (rkn_swap){self ? &self->code->loaded : NULL, code ? &code->loaded : NULL, ""};
    rkn_buffer_truncate(&swaps.message, 0);
    if (self && code) loop_run_phase(RKN_PHASE_BEFORE_SWAP);
}

static void end_swap(bool accepted) {
    if (!accepted) swaps.last.new_code = NULL;
    swaps.last.message = rkn_buffer_text(&swaps.message);
    if (!loop_gather_hooks()) give_up();
    if (accepted && swaps.last.old_code) rkn_loop_world_replaced();
    loop_run_phase(RKN_PHASE_AFTER_SWAP);
}

static slot *slot_for(const build *code) {
    for (size_t i = 0; code && !code->loaded.game && i < started.count; i++)
        if (started.slots[i]->code->loaded.path == code->loaded.path) return started.slots[i];
    return swaps.game;
}

static bool accept(slot *self, const offer *offered, rkn_buffer *changes) {
    if (!offered->code) return rkn_fail("%s", offered->refusal);
    if (!self) return start_first_game(offered->code);
    if (self != swaps.game) return reload_module(self, offered->code, changes);
    return is_game(offered->code) && slot_admit(self, offered->code) &&
           swap_in_place(self, offered->code, changes);
}

static void report_success(const slot *self, const offer *offered, const rkn_buffer *changes) {
    double ms = (double)(rkn_os_now_ns() - offered->since_ns) * 1e-6;
    const char *changed = changes->size ? changes->data : "no struct changed";
    if (!self)
        rkn_buffer_printf(&swaps.message, "started in %.0f ms", ms);
    else if (self == swaps.game)
        rkn_buffer_printf(&swaps.message, "reloaded in %.0f ms: %s", ms, changed);
    else
        rkn_buffer_printf(&swaps.message, "reloaded %s in %.0f ms: %s", self->code->module.name, ms, changed);
    bool is_news = self || launch_is("dev");
    log_unfolded(is_news ? RKN_LOG_INFO : RKN_LOG_DEBUG, rkn_buffer_text(&swaps.message));
}

static void apply(const offer *offered) {
    uint64_t began = rkn_os_now_ns();
    slot *self = slot_for(offered->code);
    rkn_buffer changes = {0};
    config_was_to_blame();
    begin_swap(self, offered->code);
    bool accepted = accept(self, offered, &changes);
    if (accepted) {
        report_success(self, offered, &changes);
    } else {
        rkn_buffer_printf(&swaps.message, "%s%s", rkn_error(), self ? ". The old code keeps running." : "");
        log_unfolded(RKN_LOG_ERROR, rkn_buffer_text(&swaps.message));
        if (config_was_to_blame() && !self) rkn_loop_exit(STATUS_USAGE);
    }
    rkn_buffer_free(&changes);
    end_swap(accepted);
    if (!accepted && offered->code) rkn_keeper_table()->forget(&offered->code->loaded);
    if (self)
        rkn_log(RKN_LOG_DEBUG, "the swap held the frame for %.3f ms",
                (double)(rkn_os_now_ns() - began) * 1e-6);
}

void loader_apply_offers(void) {
    while (swaps.has_offers) {
        platform_lock(HOST_LOCK_LOADER);
        offer first = swaps.offers.items[0];
        rkn_array_remove(&swaps.offers, 0);
        swaps.has_offers = swaps.offers.count > 0;
        platform_unlock(HOST_LOCK_LOADER);
        apply(&first);
    }
}

static bool take_offer(const char *path, uint64_t since_ns) {
    offer offered = {.code = build_open(path), .since_ns = since_ns};
    if (offered.code && !describe(offered.code)) offered.code = NULL;
    if (!offered.code) offered.refusal = rkn_intern(rkn_error());
    platform_lock(HOST_LOCK_LOADER);
    bool queued = rkn_array_push(&swaps.offers, offered);
    swaps.has_offers = swaps.offers.count > 0;
    platform_unlock(HOST_LOCK_LOADER);
    if (!queued) rkn_log_error("%s is refused: %s", path, rkn_error());
    rkn_loop_wake();
    return queued && offered.code;
}

void loader_drop_offers(void) {
    rkn_array_free(&swaps.offers);
    rkn_buffer_free(&swaps.message);
    swaps.has_offers = false;
    swaps.game = NULL;
    swaps.game_block = NULL;
}

// Following the config

static bool switch_to(const char *path, void *user) {
    slot *self = user;
    if (strcmp(path, self->code->loaded.path) == 0) return true;
    build *code = build_open(path);
    if (!code || !describe(code)) return false;
    rkn_buffer changes = {0};
    begin_swap(self, code);
    bool accepted = slot_admit(self, code) && restart_with(self, code, &changes);
    rkn_buffer_free(&changes);
    const char *outcome =
        accepted ? rkn_intern_printf("%s is now %s", self->key, code->module.name) : rkn_intern(rkn_error());
    rkn_buffer_printf(&swaps.message, "%s", outcome);
    if (accepted) log_unfolded(RKN_LOG_INFO, outcome);
    end_swap(accepted);
    return accepted || rkn_fail("%s", outcome);
}

void loader_follow_config(void) {
    for (size_t i = 0; i < started.count; i++) {
        slot *self = started.slots[i];
        const char *choices = self->choices ? catalog_choices(self->key) : NULL;
        if (choices == self->choices) continue;
        self->choices = choices;
        if (!catalog_choose(self->key, switch_to, self))
            rkn_log_error("%s. %s keeps running.", rkn_error(), self->code->module.name);
        i = 0; // The order may have changed.
    }
}

// The table

static const rkn_loaded *game(void) { return swaps.game ? &swaps.game->code->loaded : NULL; }
static const rkn_swap *last_swap(void) { return &swaps.last; }

static const rkn_loaded *running_at(size_t index) {
    return index < started.count ? &started.slots[index]->code->loaded : NULL;
}

static const rkn_loaded *provider(const char *module) {
    const slot *found = slot_find(module);
    return found && found->stage == SLOT_RUNNING ? &found->code->loaded : NULL;
}

static rkn_loaded *inspect(const char *path) {
    build *code = build_open(path);
    return code ? &code->loaded : NULL;
}

const rkn_loader_api loader_table = {
    .game = game,
    .running_at = running_at,
    .provider = provider,
    .holding = build_holding,
    .offer = take_offer,
    .last_swap = last_swap,
    .inspect = inspect,
    .each_installed = loader_each_installed,
    .each_needed = loader_each_needed,
};
