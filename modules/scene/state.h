// How the scene lies in the world, and what its files share.
//
// Each component type has a column of three blocks: a bit for each entity index, the items, and a table of
// pages between them. A page is the items of 64 neighbouring indices, or of one where the type is large, so a
// rare component takes little room and a common one is a single array.
#pragma once

#include <rekindle/log.h>
#include <rekindle/scene.h>
#include <rekindle/world.h>

enum { WORD_BITS = 64, WORD_SHIFT = 6, SMALL_COMPONENT_BYTES = 16 };

// In the world

typedef struct {
    uint32_t births; // The last generation given out. All entities share it, so it also tells their age.
    uint32_t count;
    uint32_t words;      // Of the bits that say who is alive.
    uint32_t first_open; // No word before this has a free index.
} census;

typedef struct {
    uint32_t row_end;   // One past the page's last item; 0 while it has none.
    uint32_t next_idle; // 0 off the idle list; otherwise 1, plus the link to the next.
} page;

typedef struct {
    const char *name;      // Of its blocks.
    const char *type_name; // The same, until the type is renamed.
    uint32_t page_shift;
    uint32_t words, rows;
    uint32_t idle; // A link, which is an index plus 1, to a page that fell empty. It may have filled again.
} column_record;

typedef struct {
    const char *name, *group;
    void (*enter)(void *game), (*exit)(void *game);
    void (*ui)(void *game, float dt), (*tick)(void *game, float dt);
    void (*draw)(const void *game);
} named_scene;

typedef struct {
    named_scene current, next;
    const char *leaving; // The group of the last scene, while the current one enters.
    uint64_t switches;
    uint32_t steps_waited, steps_to_wait;
} stage;

typedef struct {
    rkn_entity entity;
    rkn_voice voice;
} owned_voice;

// Outside it

typedef struct {
    rkn_open_page_ open; // First, so that it leads back here.

    // Copies from the blocks and the record, for the fast paths.
    uint64_t *has;
    page *pages;
    uint8_t *items;
    size_t stride;
    uint32_t words, page_shift;
    uint32_t plain_words; // `words`, or 0 where adding takes more than a bit: it is large or declared.
    bool is_small;        // Taking one away needs no call.

    void (*removing)(rkn_entity entity, void *component);
    const void *defaults;
    bool declared;

    const char *name;
    column_record *record; // NULL until the first rkn_add().
    rkn_block *has_block, *page_block;
    rkn_block *item_block; // NULL while no code has named the type and no save has brought it.
} column;

typedef struct {
    census *census;
    uint32_t *generations; // 0 where nobody lives.
    uint64_t *alive;
    uint64_t removals;
    uint64_t changes_before_draw;
    rkn_array(column *) used; // Those with a record, in the records' order.
    rkn_array(column *) columns;
    column refused;       // Always empty; stands in where a type could not have a column.
    rkn_component *bound; // Each place that points at a column.
    rkn_block *generation_block, *alive_block, *records, *voices;
    stage *stage;
    bool sprites_drawn;
} scene_state;

extern scene_state *scene;

static inline uint64_t bit_of(uint32_t index) { return (uint64_t)1 << (index % WORD_BITS); }

static inline bool is_alive(rkn_entity entity) {
    return entity.index / WORD_BITS < scene->census->words && entity.generation != 0 &&
           scene->generations[entity.index] == entity.generation;
}

static inline bool column_has(const column *self, uint32_t index) {
    return index / WORD_BITS < self->words && (self->has[index / WORD_BITS] & bit_of(index));
}

static inline uint8_t *column_item(const column *self, uint32_t index) {
    uint32_t from_end = (~index & ((1U << self->page_shift) - 1)) + 1;
    return self->items + (size_t)(self->pages[index >> self->page_shift].row_end - from_end) * self->stride;
}

// columns.c
column *column_bind(rkn_component *component);
bool column_make_room(column *self, uint32_t index);
bool columns_declare(const rkn_component_desc *desc, size_t size);
void columns_restore(void);
void columns_unbind(void);
void columns_release(void);

static inline column *column_of(rkn_component *component) {
    return __builtin_expect(component->open != NULL, 1) ? (column *)component->open : column_bind(component);
}

// entities.c
extern const rkn_entity_api entity_table;
bool entities_start(void);
void entities_restore(void);

// query.c
bool query_next_run(rkn_component *const *terms, size_t count, uint32_t from, rkn_run *run);

// transforms.c
rkn_entity transforms_spawn(vec2s pos);
bool transforms_teleport(rkn_entity entity, vec2s pos);
vec2s transforms_drawn_pos(rkn_entity entity);
rkn_transform transform_between_ticks(const rkn_transform *transform, float fraction);
void transforms_remember(void);

// sprites.c
void sprites_draw(void);
void sprites_end_frame(void);
rkn_entity sprites_pick(vec2s point);

// voices.c
bool voices_start(void);
bool voices_attach(rkn_entity entity, rkn_voice voice);
void voices_begin_step(void);
void voices_follow(void);

// stage.c
bool stage_request(const rkn_scene_desc *desc, size_t size);
const char *stage_name(void);
const char *stage_next(void);
float stage_progress(void);
uint64_t stage_switches(void);
void stage_ui(void);
void stage_tick(void);
void stage_draw(void);
void stage_end_step(void);
