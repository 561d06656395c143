// Finds the first field at which two states differ.
#include "image.h"

typedef struct {
    const image *state;
    rkn_field field;
    const uint8_t *item;
} side;

typedef struct {
    rkn_buffer *text;
    label path;
    bool same_layout; // So equal bytes are equal values.
} comparison;

static bool differ(comparison *at, side a, side b);

static bool report(comparison *at, const char *what) {
    rkn_buffer_printf(at->text, "%s: %s", at->path.text, what);
    return true;
}

// Two leaves are equal if they print alike, which holds whatever their types or addresses.
static bool leaves_differ(comparison *at, side a, side b) {
    rkn_buffer *text = at->text;
    rkn_buffer_printf(text, "%s: ", at->path.text);
    size_t first = text->size;
    print_leaf(text, a.state, &a.field, a.item);
    size_t length = text->size - first;
    rkn_buffer_printf(text, " -> ");
    size_t second = text->size;
    print_leaf(text, b.state, &b.field, b.item);
    if (text->failed || text->size - second != length ||
        memcmp(text->data + first, text->data + second, length) != 0)
        return true;
    rkn_buffer_truncate(text, 0);
    return false;
}

static bool parts_differ(comparison *at, side a, side b, const char *name, size_t index) {
    if (at->same_layout &&
        memcmp(a.item + a.field.offset, b.item + b.field.offset, field_bytes(&a.field)) == 0)
        return false;
    size_t length = strlen(at->path.text);
    if (!name)
        label_add(&at->path, "[%zu]", index);
    else if (*name)
        label_add(&at->path, ".%s", name);
    bool different = differ(at, a, b);
    at->path.text[length] = 0;
    return different;
}

static side part_of(side outer, rkn_field field) { return (side){outer.state, field, outer.item}; }

static bool elements_differ(comparison *at, side a, side b) {
    if (a.field.type->count != b.field.type->count) return report(at, "the lengths differ");
    for (uint32_t i = 0; i < a.field.type->count; i++)
        if (parts_differ(at, part_of(a, element_of(&a.field, i)), part_of(b, element_of(&b.field, i)), NULL,
                         i))
            return true;
    return false;
}

static bool members_differ(comparison *at, side a, side b, const rkn_field *only);

static bool member_differs(comparison *at, side a, side b, const rkn_field *old, const rkn_field *new) {
    side x = part_of(a, member_of(&a.field, old)), y = part_of(b, member_of(&b.field, new));
    const rkn_field *active = active_member(b.field.type, new, b.item + b.field.offset);
    if (!active || old->type->kind != RKN_KIND_UNION) return parts_differ(at, x, y, new->name, 0);
    size_t length = strlen(at->path.text);
    if (*new->name) label_add(&at->path, ".%s", new->name);
    bool different = members_differ(at, x, y, active);
    at->path.text[length] = 0;
    return different;
}

static bool members_differ(comparison *at, side a, side b, const rkn_field *only) {
    const rkn_type *from = a.field.type, *to = b.field.type;
    rkn_scratch work = work_begin();
    const int *sources = match_fields(from, to);
    bool different = !sources || (from->count != to->count && report(at, "the fields differ"));
    if (!sources) at->text->failed = true;
    for (uint32_t i = 0; !different && i < to->count; i++) {
        if (only && only != &to->fields[i]) continue;
        different = sources[i] < 0 ? report(at, "the fields differ")
                                   : member_differs(at, a, b, &from->fields[sources[i]], &to->fields[i]);
    }
    rkn_scratch_end(work);
    return different;
}

static bool differ(comparison *at, side a, side b) {
    const rkn_type *from = a.field.type, *to = b.field.type;
    // What follows the end of a text counts in the hash, so it must be found here.
    if (is_leaf(a.state, from) && is_leaf(b.state, to))
        return leaves_differ(at, a, b) ||
               (is_text(from) && is_text(to) && from->count == to->count && elements_differ(at, a, b));
    if (from->kind != to->kind || (!has_fields(from) && from->kind != RKN_KIND_ARRAY))
        return report(at, "the types differ");
    return has_fields(from) ? members_differ(at, a, b, NULL) : elements_differ(at, a, b);
}

// Steps through a block's items in order. Past the last, and where they were left out, they are zero.
typedef struct {
    const image_block *block;
    const uint8_t *zero;
    item_run run;
} cursor;

static const uint8_t *item_at(cursor *in, size_t index) {
    if (index >= in->block->count) return in->zero;
    while (index >= in->run.first + in->run.count) next_run(in->block, &in->run);
    return in->run.items ? in->run.items + (index - in->run.first) * in->block->type->size : in->zero;
}

// A block that one state lacks is blank there.
static bool blocks_differ(rkn_buffer *text, const image *a, const image_block *x, const image *b,
                          const image_block *y) {
    const image_block *either = x ? x : y;
    image_block blank = {.type = either->type};
    cursor old = {.block = x ? x : &blank}, new = {.block = y ? y : &blank};
    old.zero = work_alloc(old.block->type->size, 1);
    new.zero = work_alloc(new.block->type->size, 1);
    if (!old.zero || !new.zero) {
        text->failed = true;
        return true;
    }

    comparison at = {text, {""}, same_layout(old.block->type, new.block->type) && a->saved == b->saved};
    label_add(&at.path, "%s", block_root(either));
    size_t count = old.block->count > new.block->count ? old.block->count : new.block->count;
    for (size_t i = 0; i < count; i++) {
        side before = {a, whole_of(old.block->type), item_at(&old, i)},
             after = {b, whole_of(new.block->type), item_at(&new, i)};
        if (parts_differ(&at, before, after, either->single ? "" : NULL, i)) return true;
    }
    if (old.block->count == new.block->count || block_is_blank(either)) return false;
    return rkn_buffer_printf(text, "%s: %zu items -> %zu", at.path.text, old.block->count, new.block->count);
}

static bool find_difference(rkn_buffer *text, const image *a, const image *b) {
    const image_block **old = image_sorted(a), **new = image_sorted(b);
    if (!old || !new) return false;
    // The game's own struct first: that is what its author knows.
    const image_block *old_game = image_find(a, "game"), *new_game = image_find(b, "game");
    bool found = old_game && new_game && old_game->count && blocks_differ(text, a, old_game, b, new_game);
    while (!found && (*old || *new)) {
        int order = !*old ? 1 : !*new ? -1 : strcmp((*old)->name, (*new)->name);
        const image_block *x = order <= 0 ? *old++ : NULL, *y = order >= 0 ? *new ++ : NULL;
        found = blocks_differ(text, a, x, b, y);
    }
    return !text->failed;
}

bool encoded_difference(rkn_bytes a, rkn_bytes b, rkn_buffer *text) {
    rkn_scratch work = work_begin();
    image old, new;
    rkn_buffer_truncate(text, 0);
    bool compared = image_of_save(&old, a) && image_of_save(&new, b) && find_difference(text, &old, &new);
    rkn_scratch_end(work);
    return compared;
}

bool raw_difference(const rkn_raw_block *blocks, size_t count, size_t stride, rkn_buffer *text) {
    rkn_scratch work = work_begin();
    image old, new;
    rkn_buffer_truncate(text, 0);
    bool compared = image_of_raw(&old, blocks, count, stride) && image_of_world(&new) &&
                    find_difference(text, &old, &new);
    rkn_scratch_end(work);
    return compared;
}
