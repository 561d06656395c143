// A copy plan: what to do to one item, worked out once from its types and then run over whole arrays.
// Plans live in the work arena.
#pragma once

#include "types.h"

typedef enum {
    OP_COPY,          // `size` bytes.
    OP_NUMBER,        // Converts, saturating.
    OP_ENUM,          // Converts by enumerator name.
    OP_TEXT,          // Into a shorter char array.
    OP_POINTER,       // Left to the pass.
    OP_ITEMS,         // The pointer of an rkn_list. Left to the pass.
    OP_HANDLE,        // Left to the pass.
    OP_MAYBE_POINTER, // A member of a union whose tag is not known. Left to the pass.
    OP_LOOP,          // `body` over `size` elements.
    OP_UNION,         // The case that the tag in `from` selects, or else `body`.
    OP_IF_VACANT,     // `body` if `to` is still zero, or else the one case.
    OP_LOST,          // Warns that a value cannot be kept.
    OP_LIST,          // Empties an rkn_list whose items are gone.
} op_kind;

typedef struct op op;

typedef struct {
    op *first, *last;
} plan;

struct op {
    op_kind kind;
    uint32_t size;
    rkn_field from, to;      // With offsets from the start of the item.
    const uint8_t *constant; // A default, read in place of each item.
    plan body;
    const rkn_union_tag *tag;
    plan *cases;         // One for each member of the union.
    const char *reason;  // Why a value is lost.
    bool target_changed; // What a pointer leads to has another layout now.
    bool warned;
    op *next;
};

typedef struct {
    const uint8_t *from;
    uint8_t *to;
    size_t count, from_stride, to_stride;
} batch;

// One run over a state. It is the first member of whatever deals with the pointers and handles.
typedef struct pass pass;
struct pass {
    // Called for pointers and handles that are not null.
    void (*link)(pass *self, op *step, const uint8_t *from, uint8_t *to);
    bool quiet, uses_threads, failed;

    // What is being read, for messages.
    const char *root;
    const rkn_type *type;
    const uint8_t *items;
    size_t first;
    bool single;
};

// plan_convert.c

typedef enum { FROM_MEMORY, FROM_SAVE } plan_source;

bool plan_convert(plan *made, const rkn_type *from, const rkn_type *to, plan_source source);

// plan_export.c

// To the same layout, without what padding and unused members hold.
bool plan_save(plan *made, const rkn_type *type);

// To a layout that the values alone decide, of `*size` bytes: no padding, and fields by name.
bool plan_hash(plan *made, const rkn_type *type, size_t *size);

// plan_run.c

// Each returns false, or NULL, without memory.
op *plan_add(plan *to, op_kind kind, const rkn_field *from, const rkn_field *into);
bool plan_add_copy(plan *to, const rkn_field *from, const rkn_field *into, const uint8_t *constant);
bool plan_add_loop(plan *to, const rkn_field *from, const rkn_field *into, uint32_t count, plan body);

// Copies the values of `field` to the same layout at `offset`, and not the padding.
bool plan_add_values(plan *to, const rkn_field *field, uint32_t offset);

bool plan_is_copy(const plan *steps, size_t from_stride, size_t to_stride);

// Writes every byte of `to`. Set the pass's `root`, `type` and `first` beforehand.
void plan_run(const plan *steps, pass *run, const uint8_t *from, uint8_t *to, size_t count, size_t to_stride);

// The full name of what `step` is reading at `from`, such as "game.enemies[3].hp".
label pass_place(const pass *run, const op *step, const uint8_t *from);

// Once for each step, however many items it applies to.
void pass_warn(pass *run, op *step, const uint8_t *from, const char *format, ...) RKN_PRINTF(4, 5);

// By far the commonest change of type, and one that cannot overflow.
bool op_is_int_to_float(const op *step);

static inline void int_to_float(const uint8_t *from, uint8_t *to) {
    int32_t whole;
    memcpy(&whole, from, sizeof whole);
    float real = (float)whole;
    memcpy(to, &real, sizeof real);
}

// shuffle.c

// Writes every byte of `to`, or none if the plan does not suit.
bool shuffle_try(const plan *steps, batch items);

// Many pointers and handles are equal, and finding out what one means is slow.
typedef struct {
    struct memo_entry {
        const op *step;
        uint64_t from, to;
    } entries[256];
} memo;

static inline struct memo_entry *memo_slot(memo *recent, const op *step, uint64_t from) {
    return &recent->entries[((from ^ (uintptr_t)step) * 0x9e3779b97f4a7c15U) >> 56];
}
