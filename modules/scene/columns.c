// Finds the column of a type, gives its pages room, and makes sense of the blocks after a load or a rewind.
#include "state.h"

#include <rekindle/schema.h>
#include <rekindle/str.h>

#include <string.h>

enum { LARGE_COMPONENT_BYTES = 256 };

static const char *without_prefix(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : text;
}

static const char *plain_name(const rkn_type_ref *type) {
    const char *name = without_prefix(type->name, "const ");
    return rkn_intern(without_prefix(without_prefix(name, "struct "), "union "));
}

static const char *item_block_name(const char *name) { return rkn_intern_printf("component.%s", name); }

static void close_page(column *self) { self->open.page = UINT64_MAX; }

static column *column_named(const char *name) {
    rkn_array_each (each, &scene->columns)
        if (strcmp((*each)->name, name) == 0) return *each;

    rkn_block *has =
        rkn_world_block(.name = rkn_intern_printf("scene.has.%s", name), .type = RKN_TYPE(uint64_t));
    rkn_block *pages =
        rkn_world_block(.name = rkn_intern_printf("scene.pages.%s", name), .type = RKN_TYPE(page));
    if (!has || !pages || !rkn_array_reserve(&scene->columns, scene->columns.count + 1)) return NULL;
    column *self = rkn_alloc(sizeof *self);
    if (!self) return NULL;
    *self = (column){.name = rkn_intern(name),
                     .has = has->items,
                     .pages = pages->items,
                     .has_block = has,
                     .page_block = pages};
    close_page(self);
    return scene->columns.items[scene->columns.count++] = self;
}

static size_t page_count(uint32_t words, uint32_t page_shift) {
    return (size_t)words << (WORD_SHIFT - page_shift);
}

static void choose_fast_paths(column *self) {
    close_page(self);
    self->plain_words = self->declared || !self->page_shift ? 0 : self->words;
    self->is_small =
        self->page_shift && !self->removing && self->stride >= 4 && self->stride <= SMALL_COMPONENT_BYTES;
}

// A save leaves out blocks that are all zero, so their sizes come from the record.
static bool fit_blocks(column *self) {
    static const column_record unused;
    const column_record *record = self->record ? self->record : &unused;
    self->items = self->item_block ? self->item_block->items : NULL;
    self->stride = self->item_block ? self->item_block->stride : 0;
    if (!rkn_block_resize(self->has_block, record->words) ||
        !rkn_block_resize(self->page_block, page_count(record->words, record->page_shift)) ||
        (self->item_block && !rkn_block_resize(self->item_block, record->rows)))
        return false;
    self->words = record->words;
    self->page_shift = record->page_shift;
    choose_fast_paths(self);
    return true;
}

// Binding

static bool same_struct(rkn_type_ref *a, rkn_type_ref *b) {
    const rkn_type *first = rkn_type_of(a), *second = rkn_type_of(b);
    return first && second && *first->name && strcmp(first->name, second->name) == 0;
}

static column *column_for(rkn_type_ref *type) {
    const char *name = plain_name(type);
    column *own = column_named(name);
    if (!own) return NULL;
    if (own->record && (strcmp(own->record->type_name, name) == 0 ||
                        (own->item_block && same_struct(own->item_block->type, type))))
        return own;

    // A renamed type keeps its old column, whose name is then taken.
    rkn_array_each (each, &scene->used)
        if (strcmp((*each)->record->type_name, name) == 0) return *each;
    for (int copy = 2; own && own->record; copy++) own = column_named(rkn_intern_printf("%s.%d", name, copy));
    return own;
}

static bool attach_items(column *self, rkn_type_ref *type) {
    const char *name = item_block_name(self->name);
    rkn_block *block = rkn_world_find(name);
    if (block && !self->record && !rkn_block_retype(block, type, 0)) return false;
    block = rkn_world_block(.name = name, .type = type);
    if (!block) return false;
    self->item_block = block;
    return fit_blocks(self);
}

static bool accepts(column *self, rkn_type_ref *type) {
    if (self->declared)
        return type->size <= self->stride || rkn_fail("the game was built for a newer engine than this one");
    for (const rkn_component *other = scene->bound; other; other = other->next)
        if (other->open == &self->open && other->type->size == type->size)
            return true;
        else if (other->open == &self->open)
            return rkn_fail("another struct has that name, with %u bytes and not %u; rename one of them",
                            other->type->size, type->size);
    return attach_items(self, type);
}

column *column_bind(rkn_component *component) {
    column *self = column_for(component->type);
    if (!self || !accepts(self, component->type)) {
        rkn_log_error("%s cannot be a component: %s", component->type->name, rkn_error());
        self = &scene->refused;
        close_page(self);
    }
    component->open = &self->open;
    component->next = scene->bound;
    scene->bound = component;
    return self;
}

void columns_unbind(void) {
    for (; scene->bound; scene->bound = scene->bound->next) scene->bound->open = NULL;
}

bool columns_declare(const rkn_component_desc *desc, size_t size) {
    RKN_READ_DESC(rkn_component_desc, desc, size, .type = NULL);
    if (!desc->type) return rkn_refuse("rkn_component_declare() needs a .type");
    column *self = column_for(desc->type);
    if (!self || !attach_items(self, desc->type))
        return rkn_refuse("%s cannot be a component: %s", desc->type->name, rkn_error());
    self->declared = true;
    self->defaults = desc->defaults;
    self->removing = desc->removing;
    choose_fast_paths(self);
    return true;
}

// Room

static bool begin_record(column *self) {
    size_t index = scene->records->count;
    if (!rkn_array_reserve(&scene->used, scene->used.count + 1) ||
        !rkn_block_resize(scene->records, index + 1))
        return false;
    self->record = (column_record *)scene->records->items + index;
    *self->record = (column_record){.name = self->name,
                                    .type_name = plain_name(self->item_block->type),
                                    .page_shift = self->stride > LARGE_COMPONENT_BYTES ? 0 : WORD_SHIFT};
    scene->used.items[scene->used.count++] = self;
    return true;
}

static bool grow(column *self, uint32_t *size, uint32_t wanted) {
    uint32_t before = *size;
    *size = wanted;
    if (fit_blocks(self)) return true;
    *size = before;
    fit_blocks(self);
    return false;
}

// The rows of a page that has stayed empty, or 0.
static uint32_t take_idle_rows(column *self) {
    while (self->record->idle) {
        uint32_t index = self->record->idle - 1;
        page *idle = &self->pages[index];
        self->record->idle = idle->next_idle - 1;
        idle->next_idle = 0;
        if (self->page_shift ? self->has[index] != 0 : column_has(self, index)) continue;
        uint32_t row_end = idle->row_end;
        idle->row_end = 0;
        close_page(self);
        return row_end;
    }
    return 0;
}

bool column_make_room(column *self, uint32_t index) {
    if (self == &scene->refused) return rkn_fail("its type has no column");
    if (!self->record && !begin_record(self)) return false;
    column_record *record = self->record;
    if (index / WORD_BITS >= record->words && !grow(self, &record->words, index / WORD_BITS + 1))
        return false;

    page *target = &self->pages[index >> self->page_shift];
    if (!target->row_end) target->row_end = take_idle_rows(self);
    if (target->row_end) return true;
    if (!grow(self, &record->rows, record->rows + (1U << self->page_shift))) return false;
    target->row_end = record->rows;
    return true;
}

// After the world has been replaced

// The fast paths trust the page table, and a save may come from anywhere.
static bool pages_are_sound(const column *self) {
    size_t pages = self->page_block->count;
    if (self->record->idle > pages || (self->record->idle && !self->pages[self->record->idle - 1].next_idle))
        return false;
    for (uint32_t i = 0; i < pages; i++) {
        page each = self->pages[i];
        bool occupied = self->page_shift ? self->has[i] != 0 : column_has(self, i);
        if (each.row_end > self->record->rows || each.row_end % (1U << self->page_shift) ||
            (occupied && !each.row_end) || each.next_idle > pages + 1 ||
            (each.next_idle > 1 && !self->pages[each.next_idle - 2].next_idle))
            return false;
    }
    return true;
}

static bool restore_column(column_record *record) {
    if (!record->name || !record->type_name) return rkn_fail("it has no name");
    column *self = column_named(record->name);
    if (!self || !rkn_array_push(&scene->used, self)) return false;
    self->record = record;
    self->item_block = rkn_world_find(item_block_name(self->name));
    if (self->item_block && self->item_block->count) record->type_name = plain_name(self->item_block->type);

    bool plausible = (record->page_shift == 0 || record->page_shift == WORD_SHIFT) &&
                     record->words <= scene->census->words && record->rows <= record->words * WORD_BITS;
    if (plausible && fit_blocks(self) && pages_are_sound(self)) return true;
    *record = (column_record){.name = record->name, .type_name = record->type_name};
    fit_blocks(self);
    return rkn_fail("%s does not fit its entities", record->type_name);
}

void columns_restore(void) {
    columns_unbind();
    scene->used.count = 0;
    rkn_array_each (each, &scene->columns) {
        (*each)->record = NULL;
        (*each)->words = 0;
        (*each)->open.version++;
        choose_fast_paths(*each);
    }
    for (size_t i = 0; i < scene->records->count; i++)
        if (!restore_column((column_record *)scene->records->items + i))
            rkn_log_error("a kind of component was dropped: %s", rkn_error());
}

void columns_release(void) {
    rkn_array_each (each, &scene->columns) rkn_free(*each);
    rkn_array_free(&scene->columns);
    rkn_array_free(&scene->used);
}
