// Publishing and delivery. What a handler publishes joins the end of the same queue, so nothing recurses.
#include "internal.h"

#include <stdio.h>

enum {
    MAX_DEPTH = 1000,     // Events, each published by a handler of the one before.
    MAX_CHAINED = 100000, // Events published by handlers in one delivery.
    NAMED_LINKS = 6,
};

static queued_event *queued_at(size_t place) { return (queued_event *)events->queue->items + place; }

// With `type`, the block is made if need be.
static rkn_block *payloads_of(const char *name, rkn_type_ref *type) {
    uint64_t key = rkn_hash(name, strlen(name)) | 1;
    const uint64_t *index = rkn_map_find(&events->payloads, key);
    rkn_block *block = index ? rkn_world_block_at(*index) : NULL;
    if (block && (!type || block->type == type)) return block;

    const char *block_name = block ? block->name : rkn_intern_printf("events.of.%s", name);
    if (!block) block = rkn_world_find(block_name);
    // An empty block simply takes the publisher's type, which may be of newer code.
    if (type && block && block->count == 0 && !rkn_block_retype(block, type, 0)) return NULL;
    if (type && (!block || block->stride != type->size))
        block = rkn_world_block(.name = block_name, .type = type, .max_bytes = (size_t)1 << 28);
    if (block) (void)rkn_map_put(&events->payloads, key, block->index);
    return block;
}

static bool stop_runaway(const char *type) {
    const char *links[NAMED_LINKS] = {type};
    size_t count = 1;
    for (uint32_t at = events->handling; at && count < NAMED_LINKS; at = queued_at(at - 1)->cause)
        links[count++] = queued_at(at - 1)->type;
    char chain[512] = "...";
    while (count-- > 0)
        (void)snprintf(chain + strlen(chain), sizeof chain - strlen(chain), " -> %s", links[count]);
    (void)rkn_fail("stopped a runaway chain of events: %s. Its handlers keep publishing to each other",
                   chain);
    if (!events->ran_away) rkn_log_error("%s", rkn_error());
    events->ran_away = true;
    return false;
}

bool publish(rkn_type_ref *type, const void *event) {
    if (!check_in_step("publish")) return false;
    const subscription *first = subscription_after(type->name, 0);
    if (!first) return true;
    uint32_t depth = events->handling ? queued_at(events->handling - 1)->depth + 1 : 0;
    if (depth && (depth >= MAX_DEPTH || ++events->chained > MAX_CHAINED)) return stop_runaway(type->name);

    rkn_block *payloads = payloads_of(type->name, type);
    size_t index = payloads ? payloads->count : 0, place = events->queue->count;
    if (!payloads || !rkn_block_resize(payloads, index + 1) || !rkn_block_resize(events->queue, place + 1)) {
        rkn_log_error("cannot publish %s: %s", type->name, rkn_error());
        if (payloads) (void)rkn_block_resize(payloads, index);
        return false;
    }
    memcpy((char *)payloads->items + index * type->size, event, type->size);
    *queued_at(place) =
        (queued_event){first->type, context()->last_subscription, (uint32_t)index, events->handling, depth};
    return true;
}

// Handlers may subscribe and unsubscribe, so each next one is looked up afresh.
static void deliver_one(const queued_event *event) {
    const rkn_block *payloads = event->type ? payloads_of(event->type, NULL) : NULL;
    if (!payloads || event->index >= payloads->count) return;
    const void *payload = (const char *)payloads->items + event->index * payloads->stride;
    const subscription *next = NULL;
    for (uint64_t after = 0;
         (next = subscription_after(event->type, after)) && next->number <= event->last_subscription;) {
        after = next->number;
        // A reload leaves null where the function is gone.
        if (next->handler) next->handler(rkn_loop_game_state(), payload, next->value);
    }
}

void forget_delivery(void) {
    events->handling = events->chained = 0;
    events->ran_away = false;
}

void deliver(void) {
    if (events->queue->count == 0) return;
    for (events->handling = 1; events->handling <= events->queue->count; events->handling++)
        deliver_one(queued_at(events->handling - 1));
    forget_delivery();
    for (size_t i = 0; i < events->queue->count; i++) {
        rkn_block *payloads = queued_at(i)->type ? payloads_of(queued_at(i)->type, NULL) : NULL;
        if (payloads && payloads->count) (void)rkn_block_resize(payloads, 0);
    }
    (void)rkn_block_resize(events->queue, 0);
}
