// Entities, and the components that they are made of. Any struct is a component, with no registration; it
// lives in the world, so it migrates, saves and rewinds. Change them in a step. Main thread only.
//
//     rkn_entity bat = rkn_entity_create();
//     rkn_add(bat, rkn_transform, .pos = cave_mouth);
//     rkn_add(bat, enemy, .hp = 3);
//
//     rkn_each (e, (enemy, foe), (rkn_transform, at)) {
//         at->pos.x += foe->speed * dt;
//         if (foe->hp <= 0) rkn_entity_destroy(e);
//     }
//
// Types are told apart by their names. A pointer to a component is good until that component is removed.
#pragma once

#include <rekindle/base.h>

#define RKN_MAX_ENTITIES (1 << 26)
#define RKN_MAX_QUERY_TERMS 6

typedef struct {
    uint32_t index, generation;
} rkn_entity;

// An entity as the `value` of a timer or a subscription, and back.
RKN_INLINE int64_t rkn_entity_to_value(rkn_entity entity) {
    return (int64_t)((uint64_t)entity.generation << 32 | entity.index);
}

RKN_INLINE rkn_entity rkn_entity_from_value(int64_t value) {
    rkn_entity entity = {(uint32_t)value, (uint32_t)((uint64_t)value >> 32)};
    return entity;
}

// The scene's own, for the macros below: the 64 neighbouring entities that were last given a component of
// one type. The next is likely to be among them, and then it takes no call.
typedef struct {
    const uint32_t *generations;
    uint64_t *has; // A bit for each.
    uint8_t *items;
    uint64_t page;    // Their indices divided by 64; beyond all entities if there are none.
    uint64_t version; // Opening a page counts for all that is added to it, so reading this closes the page.
} rkn_open_page_;

// One place in the code that names a component's type, as RKN_COMPONENT() makes it.
typedef struct rkn_component {
    rkn_type_ref *type;
    rkn_open_page_ *open;       // The scene's own,
    struct rkn_component *next; // and so is this.
} rkn_component;

// Neighbouring entities that match a query. rkn_each reads these for you.
typedef struct {
    uint8_t *items[RKN_MAX_QUERY_TERMS];
    size_t strides[RKN_MAX_QUERY_TERMS];
    const uint32_t *generations; // Of all entities, by index.
    const uint64_t *removals;    // The run holds only while this equals `seen`.
    uint64_t seen;
    uint32_t first, end;
    uint32_t newest; // The last generation that the query covers.
    uint32_t reserved;
} rkn_run;

// For a module that has a component of its own.
typedef struct {
    rkn_type_ref *type;
    const void *defaults; // Fills the tail where a game was built with an older, shorter struct.
    void (*removing)(rkn_entity entity, void *component); // Also before it is replaced. It changes no entity,
                                                          // and others of its components may be gone.
} rkn_component_desc;

typedef struct {
    const char *name;
    rkn_type_ref *type; // For rkn_type_of().
    void *address;
} rkn_component_info;

typedef struct {
    rkn_entity (*create)(void);
    bool (*destroy)(rkn_entity entity);
    bool (*alive)(rkn_entity entity);
    size_t (*count)(rkn_component *component);
    void *(*add)(rkn_entity entity, rkn_component *component);
    void *(*get)(rkn_entity entity, rkn_component *component);
    bool (*remove)(rkn_entity entity, rkn_component *component);
    bool (*next_run)(rkn_component *const *terms, size_t count, uint32_t from, rkn_run *run);
    bool (*declare)(const rkn_component_desc *desc, size_t size);
    uint64_t (*version)(rkn_component *component);
    rkn_entity (*after)(rkn_entity entity);
    bool (*component_at)(rkn_entity entity, size_t index, rkn_component_info *info, size_t size);
} rkn_entity_api;

#define RKN_ENTITY_INTERFACE "rkn.entity/1", "scene", 0, RKN_REQUIRED
RKN_INTERFACE(rkn_entity, RKN_ENTITY_INTERFACE)

#define RKN_COMPONENT(type)                                                       \
    __extension__({                                                               \
        RKN_TYPE_ANCHOR(rkn_type_anchor, type);                                   \
        static rkn_component rkn_use = {&rkn_type_anchor.rkn_anchor, NULL, NULL}; \
        &rkn_use;                                                                 \
    })

// Entities

// It takes the lowest free index. Null if memory has run out.
RKN_INLINE rkn_entity rkn_entity_create(void) { return rkn_entity_table()->create(); }

// At once, with its components. False if it is null or was destroyed already.
RKN_INLINE bool rkn_entity_destroy(rkn_entity entity) { return rkn_entity_table()->destroy(entity); }
RKN_INLINE bool rkn_entity_alive(rkn_entity entity) { return rkn_entity_table()->alive(entity); }
RKN_INLINE size_t rkn_entity_count(void) { return rkn_entity_table()->count(NULL); }

RKN_INLINE bool rkn_entity_equal(rkn_entity a, rkn_entity b) {
    return a.index == b.index && a.generation == b.generation;
}

// Components

// rkn_add(entity, TYPE), then any fields. It replaces one that the entity has, and returns the component:
// NULL, with a message, if the entity is dead.
#define rkn_add(entity, ...) RKN_ADD_(entity, __VA_ARGS__, )

// NULL if the entity is dead or has none.
#define rkn_get(entity, type) ((__typeof__(type) *)rkn_entity_table()->get(entity, RKN_COMPONENT(type)))
#define rkn_has(entity, type) (rkn_get(entity, type) != NULL)
#define rkn_remove(entity, type) rkn_entity_table()->remove(entity, RKN_COMPONENT(type))

// How many entities have one.
#define rkn_count(type) rkn_entity_table()->count(RKN_COMPONENT(type))

// rkn_each (entity, (TYPE, pointer), ...) loops over the entities that have all of up to six components, by
// index. `break`, `continue`, `return` and nesting work. So does any change inside it: an entity that has
// been destroyed is not visited, nor is one that was created since the loop began.
#define rkn_each(entity, ...) \
    RKN_EACH_(entity, RKN_JOIN_(rkn_loop_, __COUNTER__), RKN_JOIN_(rkn_run_, __COUNTER__), __VA_ARGS__)

// For modules and tools

// Call it in `resume`, and in `stop` with only the type. To give rkn_add() the defaults too, define
// RKN_COMPONENT_TYPE, as scene.h does.
RKN_INLINE bool rkn_component_declare_with(const rkn_component_desc *desc) {
    return rkn_entity_table()->declare(desc, sizeof *desc);
}
#define rkn_component_declare(...) \
    RKN_CALL(rkn_component_declare_with, rkn_component_desc, .type = NULL, __VA_ARGS__)

// For caches: it changes whenever a component of this type is added or replaced, and for rkn_transform on a
// teleport. Keep it out of the world.
#define rkn_component_version(type) rkn_version_(RKN_COMPONENT(type))

// The living entity with the next higher index. Null leads to the first, and follows the last.
RKN_INLINE rkn_entity rkn_entity_after(rkn_entity entity) { return rkn_entity_table()->after(entity); }

// An entity's components; false past the last.
RKN_INLINE bool rkn_entity_component_at(rkn_entity entity, size_t index, rkn_component_info *info) {
    return rkn_entity_table()->component_at(entity, index, info, sizeof *info);
}

// How the macros work

// RKN_COMPONENT_TYPE, where it is defined, is `, (DEFAULTS, ), IMPORT`: its commas shift these picks.
#define RKN_DEFAULTS_OF_(...) RKN_STRIP_DEFAULTS_(RKN_ARGUMENT_(1, __VA_ARGS__, ()))
#define RKN_STRIP_DEFAULTS_(defaults) RKN_KEEP_ defaults
#define RKN_IMPORT_OF_(...) RKN_ARGUMENT_(2, __VA_ARGS__, 0, 0)
#define RKN_HAS_DEFAULTS_(...) RKN_ARGUMENT_(3, __VA_ARGS__, 1, 0, 0)

RKN_INLINE uint64_t rkn_version_(rkn_component *component) {
    if (!component->open) return rkn_entity_table()->version(component);
    component->open->page = UINT64_MAX;
    return component->open->version;
}

// An unoptimised build is in a hurry to compile, not to run.
RKN_INLINE void *rkn_add_(rkn_entity entity, rkn_component *component, const void *value, size_t size) {
#ifdef __OPTIMIZE__
    rkn_open_page_ *open = component->open;
    size_t at = entity.index % 64;
    if (__builtin_expect(open && open->page == entity.index / 64 && entity.generation &&
                             open->generations[at] == entity.generation,
                         1)) {
        *open->has |= (uint64_t)1 << at;
        return __builtin_memcpy(open->items + at * size, value, size);
    }
#endif
    void *added = rkn_entity_table()->add(entity, component);
#ifndef __clang_analyzer__ // It would take this test as a reason to ask every caller for one.
    if (!added) return NULL;
#endif
    __builtin_memcpy(added, value, size);
    return added;
}

// clang-format off
#define RKN_ADD_(entity, type, ...)                                                                     \
    __extension__({                                                                                     \
        RKN_STATIC_ASSERT_(!RKN_HAS_DEFAULTS_(RKN_COMPONENT_##type) || RKN_IS_NAMED_(#__VA_ARGS__ ".or_none"), \
                           "this component takes its options by name, as in .field = value");            \
        _Pragma("GCC diagnostic push") RKN_OVERRIDE_WARNING_ _Pragma("GCC diagnostic ignored \"-Wshadow\"") \
        _Pragma("GCC diagnostic ignored \"-Wmissing-braces\"")                                          \
        __typeof__(type) rkn_value = {RKN_DEFAULTS_OF_(RKN_COMPONENT_##type) __VA_ARGS__};              \
        void *rkn_added = rkn_add_(entity, RKN_COMPONENT(type), &rkn_value, sizeof rkn_value);          \
        _Pragma("GCC diagnostic pop")                                                                   \
        (void)RKN_IMPORT_OF_(RKN_COMPONENT_##type);                                                     \
        (__typeof__(type) *)rkn_added;                                                                  \
    })

// What a loop keeps in registers: its address is never taken.
typedef struct {
    uint8_t *items[RKN_MAX_QUERY_TERMS];
    size_t strides[RKN_MAX_QUERY_TERMS];
    const uint64_t *removals;
    uint64_t seen;
    uint32_t next, end;
    uint64_t open;
} rkn_loop_;

// Expands each(loop, position, TYPE, pointer) for each term.
#define RKN_TERMS_(each, loop, ...) \
    RKN_PICK_TERMS_(__VA_ARGS__, RKN_TERMS_6_, RKN_TERMS_5_, RKN_TERMS_4_, RKN_TERMS_3_, RKN_TERMS_2_, \
                    RKN_TERMS_1_, ~)(each, loop, __VA_ARGS__)
#define RKN_PICK_TERMS_(a, b, c, d, e, f, picked, ...) picked
#define RKN_TERMS_1_(each, loop, term) RKN_EXPAND_(each, loop, 0, RKN_KEEP_ term)
#define RKN_TERMS_2_(each, loop, term, ...) RKN_EXPAND_(each, loop, 1, RKN_KEEP_ term) RKN_TERMS_1_(each, loop, __VA_ARGS__)
#define RKN_TERMS_3_(each, loop, term, ...) RKN_EXPAND_(each, loop, 2, RKN_KEEP_ term) RKN_TERMS_2_(each, loop, __VA_ARGS__)
#define RKN_TERMS_4_(each, loop, term, ...) RKN_EXPAND_(each, loop, 3, RKN_KEEP_ term) RKN_TERMS_3_(each, loop, __VA_ARGS__)
#define RKN_TERMS_5_(each, loop, term, ...) RKN_EXPAND_(each, loop, 4, RKN_KEEP_ term) RKN_TERMS_4_(each, loop, __VA_ARGS__)
#define RKN_TERMS_6_(each, loop, term, ...) RKN_EXPAND_(each, loop, 5, RKN_KEEP_ term) RKN_TERMS_5_(each, loop, __VA_ARGS__)

#define RKN_TERM_DECLARE_(loop, at, type, pointer) \
    for (__typeof__(type) *pointer __attribute__((unused)) = NULL; loop.open; loop.open = 0)
#define RKN_TERM_NAME_(terms, at, type, pointer) terms[at] = RKN_COMPONENT(type); rkn_term_count++;
#define RKN_TERM_BEGIN_(loop, at, type, pointer) \
    loop.items[at] = rkn_found->items[at]; loop.strides[at] = rkn_found->strides[at];
#define RKN_TERM_TAKE_(loop, at, type, pointer) \
    pointer = (__typeof__(type) *)(void *)loop.items[at], loop.items[at] += loop.strides[at],

// The outer loops run once, only to declare things, so that the body is in a single real loop.
#define RKN_EACH_(entity, loop, run, ...)                                                               \
    for (rkn_loop_ loop = {{NULL}, {0}, NULL, 0, 0, 0, 1}; loop.open; loop.open = 0)                    \
    for (rkn_run run; loop.open; loop.open = 0)                                                         \
    RKN_TERMS_(RKN_TERM_DECLARE_, loop, __VA_ARGS__)                                                    \
    for (rkn_entity entity __attribute__((unused)) = {0, 0};                                            \
         (__builtin_expect(loop.next != loop.end && *loop.removals == loop.seen, 1) || __extension__({  \
             rkn_component *rkn_terms[RKN_MAX_QUERY_TERMS];                                             \
             size_t rkn_term_count = 0;                                                                 \
             RKN_TERMS_(RKN_TERM_NAME_, rkn_terms, __VA_ARGS__)                                         \
             rkn_run *rkn_found = &run;                                                                 \
             bool rkn_more = rkn_entity_table()->next_run(rkn_terms, rkn_term_count, loop.next, &run);  \
             RKN_TERMS_(RKN_TERM_BEGIN_, loop, __VA_ARGS__)                                             \
             loop.removals = run.removals; loop.seen = run.seen;                                        \
             loop.next = run.first; loop.end = run.end;                                                 \
             rkn_more;                                                                                  \
         })) &&                                                                                         \
         (RKN_TERMS_(RKN_TERM_TAKE_, loop, __VA_ARGS__)                                                 \
          entity.index = loop.next, entity.generation = run.generations[loop.next++], true);)
// clang-format on
