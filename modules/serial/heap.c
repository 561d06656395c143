// Typed allocation. Each type has a block of items, so an allocation migrates as any array does, and a
// ledger beside it. An allocation takes a power of two of items; freed ones wait in a list for each size.
#include "builds.h"

#define HEAP_PREFIX "heap:"
#define LEDGER_PREFIX "heap-ledger:"

enum { SIZE_CLASSES = 32, MAX_NAMESAKES = 16 };

// The first SIZE_CLASSES entries head the free lists. Then there is one for each item.
typedef struct {
    uint32_t length;    // Of the allocation that starts here and is in use; otherwise zero.
    uint32_t next_free; // The entry of the next free allocation of this size, or zero.
} heap_entry;

bool is_heap(const char *block) { return strncmp(block, HEAP_PREFIX, strlen(HEAP_PREFIX)) == 0; }

void heap_forget_blocks(void) {
    serial->heaps.count = 0;
    map_clear(&serial->heap_index);
}

static bool known_heap(const void *key, heap *found) {
    const uint64_t *index = rkn_map_find(&serial->heap_index, (uintptr_t)key);
    if (index) *found = serial->heaps.items[*index];
    return index != NULL;
}

static bool open_heap(const void *key, rkn_block *items, heap *opened) {
    label name = {LEDGER_PREFIX};
    label_add(&name, "%s", items->name + strlen(HEAP_PREFIX));
    *opened = (heap){items, rkn_world_block(.name = name.text, .type = RKN_TYPE(heap_entry))};
    return opened->ledger && rkn_array_push(&serial->heaps, *opened) &&
           rkn_map_put(&serial->heap_index, (uintptr_t)key, serial->heaps.count - 1);
}

// Two files may each have a type of one name; the later one's block gets a number.
static bool heap_of_type(rkn_type_ref *ref, heap *found) {
    if (known_heap(ref, found)) return true;
    const rkn_type *type = resolve_type(ref);
    if (!type) return false;
    if (!type->size) return rkn_fail("the type holds nothing");
    for (int namesake = 1; namesake <= MAX_NAMESAKES; namesake++) {
        label name = {HEAP_PREFIX};
        label_add(&name, namesake > 1 ? "%.180s#%d" : "%.180s", type_label(type).text, namesake);
        const rkn_block *taken = rkn_world_find(name.text);
        const rkn_type *holds = taken && !*stand_in_module(taken->type) ? resolve_type(taken->type) : type;
        if (!holds || !same_layout(holds, type)) continue;
        rkn_block *items = rkn_world_block(.name = name.text, .type = ref);
        return items && open_heap(ref, items, found);
    }
    return rkn_fail("more than %d types share its name", MAX_NAMESAKES);
}

static unsigned size_class(size_t count) {
    return count <= 1 ? 0 : 64 - (unsigned)__builtin_clzll(count - 1);
}

static void *item_at(heap from, size_t entry) {
    return (char *)from.items->items + (entry - SIZE_CLASSES) * from.items->stride;
}

// The ledger may have come from a file, so nothing in it is trusted.
static bool fits(heap in, size_t entry, size_t length) {
    return entry >= SIZE_CLASSES && entry < in.ledger->count &&
           entry - SIZE_CLASSES + length <= in.items->count;
}

static void *take(heap from, size_t count) {
    unsigned class = size_class(count);
    size_t length = (size_t)1 << smaller(class, SIZE_CLASSES), used = from.items->count;
    heap_entry *entries = from.ledger->items;
    size_t entry = class < SIZE_CLASSES && from.ledger->count > class ? entries[class].next_free : 0;
    if (fits(from, entry, length)) {
        entries[class].next_free = entries[entry].next_free;
        memset(item_at(from, entry), 0, length * from.items->stride);
    } else {
        entry = SIZE_CLASSES + used;
        if (!rkn_block_resize(from.items, used + length)) return NULL;
        if (!rkn_block_resize(from.ledger, entry + 1)) {
            rkn_block_resize(from.items, used);
            return NULL;
        }
    }
    entries[entry] = (heap_entry){.length = (uint32_t)length};
    return item_at(from, entry);
}

static void *allocate(rkn_type_ref *type, size_t count) {
    heap from;
    void *items = heap_of_type(type, &from) ? take(from, count) : NULL;
    if (!items)
        rkn_log_error("cannot allocate %zu of %s: %s", count,
                      type->resolved ? type_label(type->resolved).text : type->name, rkn_error());
    return items;
}

// Zero unless `items` is the start of an allocation that is in use.
static size_t find_entry(const void *items, heap *in) {
    rkn_block *block = rkn_world_block_holding(items);
    if (!block || !block->stride || !is_heap(block->name)) return 0;
    if (!known_heap(block, in) && !open_heap(block, block, in)) return 0;
    size_t offset = (size_t)((const char *)items - (const char *)block->items),
           entry = SIZE_CLASSES + offset / block->stride;
    size_t length = fits(*in, entry, 1) ? ((const heap_entry *)in->ledger->items)[entry].length : 0;
    return offset % block->stride == 0 && length && fits(*in, entry, length) ? entry : 0;
}

static void release(void *items) {
    heap in;
    size_t entry = items ? find_entry(items, &in) : 0;
    if (items && !entry)
        rkn_log_error("rkn_delete() was given what is deleted already, or did not come from rkn_new()");
    if (!entry) return;
    heap_entry *entries = in.ledger->items,
               *head = &entries[smaller(size_class(entries[entry].length), SIZE_CLASSES - 1)];
    memset(items, 0, entries[entry].length * in.items->stride);
    entries[entry] = (heap_entry){.next_free = head->next_free};
    head->next_free = (uint32_t)entry;
}

static bool reserve(rkn_type_ref *type, void *list, size_t count) {
    enum { FIRST_CAPACITY = 4 };
    any_list old, grown;
    memcpy(&old, list, sizeof old);
    if (count <= old.capacity) return true;
    if (count < FIRST_CAPACITY) count = FIRST_CAPACITY;
    grown = (any_list){allocate(type, count), smaller(old.count, old.capacity), 0};
    if (!grown.items) return false;
    grown.capacity = (size_t)1 << size_class(count);
    if (old.items) memcpy(grown.items, old.items, grown.count * type->size);
    memcpy(list, &grown, sizeof grown);
    release(old.items);
    return true;
}

const rkn_heap_api heap_table = {.alloc = allocate, .release = release, .reserve = reserve};
