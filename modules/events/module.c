// The event bus as a module.
#include "internal.h"

RKN_STATE(events_state, events);

bool check_in_step(const char *action) {
    if (rkn_loop_in_step()) return true;
    return rkn_refuse("cannot %s here: events are part of the world, so use them in `init`, `ui` or `tick`",
                      action);
}

static bool start(void) {
    events->subscriptions = rkn_world_block(.name = "events.subscriptions", .type = RKN_TYPE(subscription));
    events->queue = rkn_world_block(.name = "events.queue", .type = RKN_TYPE(queued_event));
    events->context = rkn_world_block(.name = "events.context", .type = RKN_TYPE(events_context),
                                      .flags = RKN_BLOCK_SINGLE);
    return events->subscriptions && events->queue && events->context;
}

static void release(void) { rkn_map_free(&events->payloads); }

static const rkn_events_api table = {
    .publish = publish,
    .subscribe = subscribe,
    .unsubscribe = unsubscribe,
    .has_subscribers = has_subscribers,
    .use_group = use_group,
    .release_group = release_group,
};

// A fault in a handler cuts a delivery short, and replaces the world.
RKN_MODULE("events", .state = &rkn_state, .start = start, .release = release,
           RKN_PROVIDES(RKN_TABLE(RKN_EVENTS_INTERFACE, table)),
           RKN_HOOKS({RKN_PHASE_TICK, 800, deliver}, {RKN_PHASE_STEP_END, 0, deliver},
                     {RKN_PHASE_WORLD_REPLACED, 0, forget_delivery}));
