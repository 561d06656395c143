// Who gets which events.
#include "internal.h"

static subscription *subscription_at(size_t place) {
    return (subscription *)events->subscriptions->items + place;
}
static const char *or_empty(const char *text) { return text ? text : ""; }
static const char *stored(const char *group) { return group && *group ? rkn_intern(group) : NULL; }

static bool in_group(const subscription *item, const char *group) {
    return strcmp(or_empty(item->group), or_empty(group)) == 0;
}

// Numbers start at 1 and are never reused, so a handle is just the number.
static rkn_subscription handle_of(uint64_t number) {
    return (rkn_subscription){(uint32_t)number, (uint32_t)(number >> 32) + 1};
}

static size_t place_after(const char *type, uint64_t after) {
    size_t low = 0, high = events->subscriptions->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        int order = strcmp(or_empty(subscription_at(middle)->type), type);
        if (order < 0 || (order == 0 && subscription_at(middle)->number <= after))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const subscription *subscription_after(const char *type, uint64_t after) {
    size_t place = place_after(type, after);
    bool found =
        place < events->subscriptions->count && strcmp(or_empty(subscription_at(place)->type), type) == 0;
    return found ? subscription_at(place) : NULL;
}

bool has_subscribers(const rkn_type_ref *type) { return subscription_after(type->name, 0) != NULL; }

rkn_subscription subscribe(const rkn_subscription_desc *desc, size_t size) {
    RKN_READ_DESC(rkn_subscription_desc, desc, size, 0);
    rkn_assert(desc->type && desc->handler);
    if (!check_in_step("subscribe")) return (rkn_subscription){0};
    subscription item = {.type = rkn_intern(desc->type->name),
                         .handler = desc->handler,
                         .value = desc->value,
                         .group = desc->group ? stored(desc->group) : context()->group};

    size_t end = place_after(item.type, UINT64_MAX), count = events->subscriptions->count;
    for (size_t i = place_after(item.type, 0); i < end; i++) {
        const subscription *other = subscription_at(i);
        if (other->handler == item.handler && other->value == item.value && in_group(other, item.group))
            return handle_of(other->number);
    }
    if (!*item.type || !rkn_block_resize(events->subscriptions, count + 1)) {
        rkn_log_error("cannot subscribe to %s: %s", desc->type->name, rkn_error());
        return (rkn_subscription){0};
    }
    item.number = ++context()->last_subscription;
    memmove(subscription_at(end + 1), subscription_at(end), (count - end) * sizeof item);
    *subscription_at(end) = item;
    return handle_of(item.number);
}

// By number, or with a zero number by group.
static bool remove_matching(uint64_t number, const char *group) {
    size_t kept = 0, count = events->subscriptions->count;
    for (size_t i = 0; i < count; i++) {
        if (number ? subscription_at(i)->number == number : in_group(subscription_at(i), group)) continue;
        if (kept++ != i) memcpy(subscription_at(kept - 1), subscription_at(i), sizeof(subscription));
    }
    return kept < count && rkn_block_resize(events->subscriptions, kept);
}

bool unsubscribe(rkn_subscription handle) {
    uint64_t number = (uint64_t)(handle.generation - 1) << 32 | handle.index;
    return handle.generation && number && check_in_step("unsubscribe") && remove_matching(number, NULL);
}

void use_group(const char *group) {
    if (check_in_step("choose a group")) context()->group = stored(group);
}

void release_group(const char *group) {
    if (check_in_step("release a group")) remove_matching(0, group ? group : context()->group);
}
