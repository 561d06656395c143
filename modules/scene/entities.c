// Creating and destroying entities, and adding and removing their components.
#include "state.h"

#include <string.h>

static bool fit_census(uint32_t words) {
    return rkn_block_resize(scene->generation_block, (size_t)words * WORD_BITS) &&
           rkn_block_resize(scene->alive_block, words);
}

bool entities_start(void) {
    rkn_block *header =
        rkn_world_block(.name = "scene.census", .type = RKN_TYPE(census), .flags = RKN_BLOCK_SINGLE);
    scene->generation_block = rkn_world_block(.name = "scene.generations", .type = RKN_TYPE(uint32_t));
    scene->alive_block = rkn_world_block(.name = "scene.alive", .type = RKN_TYPE(uint64_t));
    scene->records = rkn_world_block(.name = "scene.columns", .type = RKN_TYPE(column_record));
    if (!header || !scene->generation_block || !scene->alive_block || !scene->records) return false;
    scene->census = header->items;
    scene->generations = scene->generation_block->items;
    scene->alive = scene->alive_block->items;
    return true;
}

void entities_restore(void) {
    scene->removals++;
    if (scene->census->first_open <= scene->census->words &&
        scene->census->words <= RKN_MAX_ENTITIES / WORD_BITS && fit_census(scene->census->words))
        return;
    rkn_log_error("the world's entities were dropped: there is no room for them");
    *scene->census = (census){0};
    fit_census(0);
}

// column_item(), where pages are known to be whole words.
static inline uint8_t *small_item(const column *self, uint32_t index) {
    return self->items +
           (self->pages[index / WORD_BITS].row_end - WORD_BITS + index % WORD_BITS) * self->stride;
}

// Entities

static bool add_word(void) {
    census *all = scene->census;
    if (all->words == RKN_MAX_ENTITIES / WORD_BITS)
        return rkn_refuse("cannot create an entity: there are %u already", all->count);
    if (!fit_census(all->words + 1)) return rkn_refuse("cannot create an entity: %s", rkn_error());
    if (all->words++ == 0) scene->alive[0] = 1; // Index 0 is null's.
    return true;
}

static inline rkn_entity create_in_word(uint32_t word) {
    census *all = scene->census;
    uint64_t taken = scene->alive[word];
    uint32_t index = word * WORD_BITS + (uint32_t)__builtin_ctzll(~taken), generation = ++all->births;
    scene->alive[word] = taken | (taken + 1);
    scene->generations[index] = generation;
    all->count++;
    return (rkn_entity){index, generation};
}

__attribute__((noinline)) static rkn_entity create_in_any_case(void) {
    census *all = scene->census;
    while (all->first_open < all->words && scene->alive[all->first_open] == UINT64_MAX) all->first_open++;
    if (all->first_open >= all->words && !add_word()) return (rkn_entity){0};
    if (all->births == UINT32_MAX) all->births = 0;
    return create_in_word(all->first_open);
}

static rkn_entity create(void) {
    const census *all = scene->census;
    if (__builtin_expect(all->first_open >= all->words || scene->alive[all->first_open] == UINT64_MAX ||
                             all->births == UINT32_MAX,
                         0))
        return create_in_any_case();
    return create_in_word(all->first_open);
}

static inline void note_empty_page(const column *self, uint32_t index) {
    if (self->pages[index].next_idle) return;
    self->pages[index].next_idle = self->record->idle + 1;
    self->record->idle = index + 1;
}

// What is left behind would be saved and hashed, so it is wiped.
static void take_away(column *self, rkn_entity entity) {
    if (self->items) {
        uint8_t *item = column_item(self, entity.index);
        if (self->removing) self->removing(entity, item);
        memset(item, 0, self->stride);
    }
    uint64_t others = self->has[entity.index / WORD_BITS] &= ~bit_of(entity.index);
    if (!others || !self->page_shift) note_empty_page(self, entity.index >> self->page_shift);
}

// As two writes that may overlap.
static inline void wipe_small(uint8_t *item, size_t size) {
    if (__builtin_expect(size >= 8, 1)) {
        memset(item, 0, 8);
        memset(item + size - 8, 0, 8);
    } else {
        memset(item, 0, 4);
        memset(item + size - 4, 0, 4);
    }
}

static inline bool free_index(scene_state *state, uint32_t index) {
    uint32_t word = index / WORD_BITS;
    census *all = state->census;
    state->generations[index] = 0;
    state->alive[word] ^= bit_of(index);
    state->removals++;
    all->count--;
    if (word < all->first_open) all->first_open = word;
    return true;
}

__attribute__((noinline)) static bool destroy_in_any_case(uint32_t index) {
    rkn_entity entity = {index, scene->generations[index]};
    for (size_t i = 0; i < scene->used.count; i++)
        if (column_has(scene->used.items[i], index)) take_away(scene->used.items[i], entity);
    return free_index(scene, index);
}

static bool destroy(rkn_entity entity) {
    if (__builtin_expect(!is_alive(entity), 0)) return false;
    scene_state *state = scene;
    uint32_t word = entity.index / WORD_BITS;
    uint64_t bit = bit_of(entity.index);
    column *const *used = state->used.items;
    for (size_t i = 0, count = state->used.count; i < count; i++) {
        const column *self = used[i];
        if (word >= self->words || !(self->has[word] & bit)) continue;
        if (__builtin_expect(!self->is_small, 0)) return destroy_in_any_case(entity.index);
        if (__builtin_expect(!(self->has[word] ^= bit), 0)) note_empty_page(self, word);
        wipe_small(small_item(self, entity.index), self->stride);
    }
    return free_index(state, entity.index);
}

static bool alive(rkn_entity entity) { return is_alive(entity); }

static rkn_entity after(rkn_entity entity) {
    for (size_t index = (size_t)entity.index + 1; index < (size_t)scene->census->words * WORD_BITS; index++)
        if (scene->generations[index]) return (rkn_entity){(uint32_t)index, scene->generations[index]};
    return (rkn_entity){0};
}

// Components

static size_t count(rkn_component *component) {
    if (!component) return scene->census->count;
    const column *self = column_of(component);
    size_t total = 0;
    for (uint32_t i = 0; i < self->words; i++) total += (size_t)__builtin_popcountll(self->has[i]);
    return total;
}

__attribute__((noinline)) static void *add_in_any_case(rkn_entity entity, rkn_component *component) {
    if (!is_alive(entity)) {
        (void)rkn_refuse("cannot add %s: the entity %s", component->type->name,
                         entity.generation ? "has been destroyed" : "is null");
        return NULL;
    }
    column *self = column_of(component);
    if (self->removing && column_has(self, entity.index))
        self->removing(entity, column_item(self, entity.index));
    if (!column_make_room(self, entity.index)) {
        (void)rkn_refuse("cannot add %s: %s", component->type->name, rkn_error());
        return NULL;
    }
    self->has[entity.index / WORD_BITS] |= bit_of(entity.index);
    self->open.version++;
    uint8_t *item = column_item(self, entity.index);
    if (self->defaults)
        memcpy(item, self->defaults, self->stride);
    else
        memset(item, 0, self->stride);
    return item;
}

// The caller writes the value.
static void *add(rkn_entity entity, rkn_component *component) {
    column *self = (column *)component->open;
    uint32_t word = entity.index / WORD_BITS;
    if (__builtin_expect(!self || word >= self->plain_words || !entity.generation ||
                             scene->generations[entity.index] != entity.generation ||
                             !self->pages[word].row_end,
                         0))
        return add_in_any_case(entity, component);
    self->has[word] |= bit_of(entity.index);
    self->open = (rkn_open_page_){.generations = scene->generations + (size_t)word * WORD_BITS,
                                  .has = self->has + word,
                                  .items = small_item(self, word * WORD_BITS),
                                  .page = word,
                                  .version = self->open.version + 1};
    return small_item(self, entity.index);
}

static void *get(rkn_entity entity, rkn_component *component) {
    const column *self = column_of(component);
    bool found = column_has(self, entity.index) && scene->generations[entity.index] == entity.generation;
    return found ? column_item(self, entity.index) : NULL;
}

static bool remove_component(rkn_entity entity, rkn_component *component) {
    if (!get(entity, component)) return false;
    take_away(column_of(component), entity);
    scene->removals++;
    return true;
}

static uint64_t version(rkn_component *component) {
    column_of(component);
    return rkn_version_(component);
}

static bool component_at(rkn_entity entity, size_t index, rkn_component_info *info, size_t size) {
    if (!is_alive(entity)) return false;
    rkn_array_each (each, &scene->used) {
        const column *self = *each;
        if (!self->items || !column_has(self, entity.index) || index-- > 0) continue;
        rkn_component_info found = {self->record->type_name, self->item_block->type,
                                    column_item(self, entity.index)};
        RKN_WRITE_OUT(info, size, found);
        return true;
    }
    return false;
}

const rkn_entity_api entity_table = {
    .create = create,
    .destroy = destroy,
    .alive = alive,
    .count = count,
    .add = add,
    .get = get,
    .remove = remove_component,
    .next_run = query_next_run,
    .declare = columns_declare,
    .version = version,
    .after = after,
    .component_at = component_at,
};
