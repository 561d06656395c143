// Typed allocation in the world. Unlike memory from malloc(), what lives here is migrated, saved and
// rewound, and pointers to it follow: lists, trees and cycles included. Main thread only.
//
//     node *first = rkn_new(node);
//     rkn_delete(first);
//
//     rkn_list(bullet) bullets; // A field of the game's struct; zeroed is empty.
//     rkn_list_push(&g->bullets, (bullet){.pos = g->pos});
//     rkn_list_each (each, &g->bullets) each->pos.x += 4;
//
// What runs out of memory logs that and returns NULL or false. A restart frees everything.
#pragma once

#include <rekindle/base.h>

typedef struct {
    void *(*alloc)(rkn_type_ref *type, size_t count);
    void (*release)(void *items);
    bool (*reserve)(rkn_type_ref *type, void *list, size_t count);
} rkn_heap_api;

#define RKN_HEAP_INTERFACE "rkn.heap/1", "serial", 0, RKN_REQUIRED
RKN_INTERFACE(rkn_heap, RKN_HEAP_INTERFACE)

// Zeroed.
#define rkn_new(type) rkn_new_array(type, 1)
#define rkn_new_array(type, count) ((__typeof__(type) *)rkn_heap_table()->alloc(RKN_TYPE(type), count))

// NULL is fine. Anything that rkn_new() did not give, or that is deleted already, is logged and ignored.
RKN_INLINE void rkn_delete(void *items) { rkn_heap_table()->release(items); }

// A growable array. Growing may move its items. The macros evaluate `list` more than once.

#define rkn_list(type)           \
    struct {                     \
        __typeof__(type) *items; \
        size_t count, capacity;  \
    }

#define RKN_LIST_ITEM_(list) __typeof__(*(list)->items)

#define rkn_list_reserve(list, wanted) \
    ((wanted) <= (list)->capacity || rkn_heap_table()->reserve(RKN_TYPE(RKN_LIST_ITEM_(list)), list, wanted))

#define rkn_list_push(list, ...)                                       \
    __extension__({                                                    \
        RKN_LIST_ITEM_(list) rkn_pushed = __VA_ARGS__;                 \
        bool rkn_has_room = rkn_list_reserve(list, (list)->count + 1); \
        if (rkn_has_room) (list)->items[(list)->count++] = rkn_pushed; \
        rkn_has_room;                                                  \
    })

// Keeps the order. An index past the end does nothing.
#define rkn_list_remove(list, index) \
    rkn_list_cut_((void *)(list)->items, &(list)->count, sizeof(RKN_LIST_ITEM_(list)), index, 1)

// Empties it and keeps the memory.
#define rkn_list_clear(list) \
    rkn_list_cut_((void *)(list)->items, &(list)->count, sizeof(RKN_LIST_ITEM_(list)), 0, (list)->count)

#define rkn_list_free(list) \
    (rkn_delete((void *)(list)->items), (list)->items = NULL, (list)->count = (list)->capacity = 0)

// Don't push or remove inside the loop.
#define rkn_list_each(item, list)                                                                      \
    for (RKN_LIST_ITEM_(list) *item = (list)->items; (item) && (item) < (list)->items + (list)->count; \
         (item)++)

// Zeroes the vacated tail, so that nothing stale is saved or hashed.
RKN_INLINE void rkn_list_cut_(void *items, size_t *count, size_t stride, size_t first, size_t cut) {
    if (first >= *count) return;
    uint8_t *bytes = (uint8_t *)items;
    *count -= cut;
    __builtin_memmove(bytes + first * stride, bytes + (first + cut) * stride, (*count - first) * stride);
    __builtin_memset(bytes + *count * stride, 0, cut * stride);
}
