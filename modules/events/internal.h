// The event bus. Subscriptions and the queue are in the world, and each type's queued events have a block of
// their own, so that they migrate like any other struct.
#pragma once

#include <rekindle/events.h>
#include <rekindle/log.h>
#include <rekindle/module.h>
#include <rekindle/str.h>
#include <rekindle/world.h>

#include <string.h>

// Sorted by type, then by number.
typedef struct {
    const char *type;
    uint64_t number;
    rkn_event_fn *handler;
    int64_t value;
    const char *group; // NULL for "".
} subscription;

typedef struct {
    const char *type;
    uint64_t last_subscription; // Later ones do not get it.
    uint32_t index;             // In its type's block.
    uint32_t cause;             // One more than the place of the event whose handler published it, or 0.
    uint32_t depth;
} queued_event;

typedef struct {
    const char *group;
    uint64_t last_subscription;
} events_context;

typedef struct {
    rkn_block *subscriptions, *queue, *context;
    rkn_map payloads;  // From the hash of a type's name to the index of its block.
    uint32_t handling; // One more than the place of the event that is being delivered, or 0.
    uint32_t chained;  // Events published by handlers in this delivery.
    bool ran_away;
} events_state;

extern events_state *events;

static inline events_context *context(void) { return events->context->items; }

bool check_in_step(const char *action);

// The first of a type whose number is above `after`, or NULL.
const subscription *subscription_after(const char *type, uint64_t after);
rkn_subscription subscribe(const rkn_subscription_desc *desc, size_t size);
bool unsubscribe(rkn_subscription handle);
bool has_subscribers(const rkn_type_ref *type);
void use_group(const char *group);
void release_group(const char *group);

bool publish(rkn_type_ref *type, const void *event);
void deliver(void);
void forget_delivery(void);
