// Events: any struct, published by one piece of code and handled by others that it need not know. They are
// queued, and delivered after each tick and at the end of each step: in the order published, and each to its
// handlers in the order subscribed. In a step only.
//
//     typedef struct { int points; } scored;
//     static void on_scored(game *g, const scored *event) { g->score += event->points; }
//
//     rkn_subscribe(scored, on_scored); // In `init`: it lasts through reloads and saves.
//     rkn_publish(scored, .points = 10);
#pragma once

#include <rekindle/base.h>

typedef struct {
    uint32_t index, generation;
} rkn_subscription;

typedef void rkn_event_fn(void *game, const void *event, int64_t value);

typedef struct {
    rkn_type_ref *type;    // Types are told apart by their names.
    rkn_event_fn *handler; // It is found again by name after a reload.
    int64_t value;         // Such as an index, or rkn_entity_to_value(). Never an address.
    const char *group;     // NULL: the current group.
} rkn_subscription_desc;

typedef struct {
    bool (*publish)(rkn_type_ref *type, const void *event);
    rkn_subscription (*subscribe)(const rkn_subscription_desc *desc, size_t size);
    bool (*unsubscribe)(rkn_subscription subscription);
    bool (*has_subscribers)(const rkn_type_ref *type);
    void (*use_group)(const char *group);
    void (*release_group)(const char *group);
} rkn_events_api;

#define RKN_EVENTS_INTERFACE "rkn.events/1", "events", 0, RKN_REQUIRED
RKN_INTERFACE(rkn_events, RKN_EVENTS_INTERFACE)

// Queues a copy. An event whose type has no subscriber is dropped.
RKN_INLINE bool rkn_publish_with(rkn_type_ref *type, const void *event) {
    return rkn_events_table()->publish(type, event);
}

#define rkn_publish(type, ...) \
    __extension__({ RKN_DECLARE_DESC_(type, __VA_ARGS__) rkn_publish_with(RKN_TYPE(type), &rkn_desc); })

// The same handler, value and group subscribe to a type only once: asking again gives the same subscription.
RKN_INLINE rkn_subscription rkn_subscribe_with(const rkn_subscription_desc *desc) {
    return rkn_events_table()->subscribe(desc, sizeof *desc);
}

// rkn_subscribe(type, handler), then options. The handler is `void f(game *g, const TYPE *event)`; written as
// `(f, value)`, it takes `int64_t value` too.
#define rkn_subscribe(type, ...) RKN_SUBSCRIBE_(type, __VA_ARGS__, )

// It gets nothing more, not even what is queued. False if it had ended already.
RKN_INLINE bool rkn_unsubscribe(rkn_subscription subscription) {
    return rkn_events_table()->unsubscribe(subscription);
}

// For a publisher whose events cost something to work out.
#define rkn_has_subscribers(type) rkn_events_table()->has_subscribers(RKN_TYPE(type))

// Groups are just names. Later subscriptions that name none join this one, which is "" at first. A scene does
// this for itself.
RKN_INLINE void rkn_events_use_group(const char *group) { rkn_events_table()->use_group(group); }

// Ends all subscriptions of a group.
RKN_INLINE void rkn_events_release_group(const char *group) { rkn_events_table()->release_group(group); }

// How the macros work

// clang-format off
#define RKN_SUBSCRIBE_(event, callback, ...)                                                             \
    __extension__({                                                                                      \
        RKN_NAMED_(__VA_ARGS__);                                                                         \
        RKN_STRICT_BEGIN_                                                                                \
        RKN_DECLARE_DESC_(rkn_subscription_desc, .type = RKN_TYPE(event),                                \
                          RKN_CALLBACK_(RKN_HANDLER_, RKN_HANDLER_WITH_VALUE_, callback, (const event *)0), __VA_ARGS__) \
        RKN_STRICT_END_                                                                                  \
        rkn_subscribe_with(&rkn_desc);                                                                   \
    })
#define RKN_HANDLER_(function, event) \
    .handler = RKN_CHECKED_(rkn_event_fn, function, (void *, const void *), (NULL, event))
#define RKN_HANDLER_WITH_VALUE_(function, number, event) \
    .handler = RKN_CHECKED_(rkn_event_fn, function, (void *, const void *, int64_t), (NULL, event, 1)), .value = number
// clang-format on
