// Lists whose items change type while the old type lives on elsewhere, so that its block cannot change with
// them. Each is left empty until the world has migrated, and then gets an allocation of the new type.
#include "migrate.h"

// An item that leaves its block is converted there too, so the lists in it are met once more.
enum { MOST_MEETINGS = 4 };

struct retyped_list {
    retyped_list *next;
    const op *step;
    void *list; // Where it lies now.
    const image_block *block;
    size_t first, count; // Its items in that block.
    rkn_type_ref *type;
};

static destination *destination_of(const migration *move, const image_block *block) {
    return &move->to[block - move->state->blocks];
}

bool defer_list(migration *move, const op *step, const uint8_t *from, uint8_t *to) {
    const rkn_type *wanted = step->to.type->element;
    reference items = read_reference(move->state, from, step->from.type);
    if (!move->lists_end || items.kind != TO_WORLD || items.block->absent || !is_heap(items.block->name))
        return false;
    const image_block *block = items.block;
    destination *heap_now = destination_of(move, block);
    if (!heap_now->ref || same_label(heap_now->type, wanted) ||
        !same_label(block->type, step->from.type->element) || !can_convert(block->type, wanted))
        return false;

    // A save could claim more items than it has, or one run of them for many lists.
    size_t first = items.offset / block->type->size,
           count = load(from + offsetof(any_list, count), sizeof count);
    if (first >= block->count || count > block->count - first ||
        heap_now->listed + count > MOST_MEETINGS * block->count)
        return false;
    rkn_type_ref *type = running_ref_of(block->module, wanted);
    retyped_list *list = type && type->size ? work_alloc(1, sizeof *list) : NULL;
    if (!list) return false;
    *list = (retyped_list){NULL, step, to, block, first, count, type};
    heap_now->listed += count;
    *move->lists_end = list;
    move->lists_end = &list->next;
    memset(to, 0, sizeof(void *));
    return true;
}

static void refill(migration *move, const retyped_list *each, const plan *steps, const uint8_t *zero) {
    any_list list = {0};
    if (!heap_table.reserve(each->type, &list, each->count)) return; // It has logged why.
    list.count = each->count;
    convert_items(
        move, each->block, each->first, zero,
        &(destination){.ref = each->type, .items = list.items, .count = list.count, .steps = *steps});
    memcpy(each->list, &list, sizeof list);
}

// Whether one of them may lie in an item that has left its block. Its items would have another owner by now.
static bool may_be_nested(const migration *move, const retyped_list *lists) {
    for (const destination *to = move->to; to < move->to + move->state->count; to++)
        for (const retyped_list *each = lists; each && to->listed; each = each->next)
            if ((uintptr_t)each->list - (uintptr_t)to->items < to->count * to->type->size) return true;
    return false;
}

void refill_lists(migration *move, const retyped_list *lists, const uint8_t *zero) {
    plan steps = {0};
    const retyped_list *planned = NULL;
    // Their items may hold such lists too, which join the end.
    for (const retyped_list *each = lists; each; each = each->next) {
        if (!planned || planned->step != each->step || planned->block != each->block) {
            steps = (plan){0};
            planned = plan_convert(&steps, each->block->type, each->step->to.type->element, source_of(move))
                          ? each
                          : NULL;
        }
        if (planned)
            refill(move, each, &steps, zero);
        else
            rkn_log_error("a list of %s was emptied: %s", type_label(each->block->type).text, rkn_error());
    }
    if (may_be_nested(move, lists)) return; // Better to leak the old items than to free some that are in use.
    // Only now, since the image may be reading the world's own memory.
    for (const retyped_list *each = lists; each; each = each->next) {
        const destination *heap_now = destination_of(move, each->block);
        heap_table.release(heap_now->items + each->first * heap_now->type->size);
    }
}
