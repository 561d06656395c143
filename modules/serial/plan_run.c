// Builds plans from steps, and runs them. Each step runs over a batch of items that fits the cache, so the
// cost of choosing what to do is paid once a batch.
#include "plan.h"

#include <stdarg.h>
#include <stdio.h>

enum { BATCH_BYTES = 4096, CACHE_LINE_BYTES = 64 };

op *plan_add(plan *to, op_kind kind, const rkn_field *from, const rkn_field *into) {
    op *step = work_alloc(1, sizeof *step);
    if (!step) return NULL;
    *step = (op){.kind = kind, .from = *from, .to = *into};
    *(to->last ? &to->last->next : &to->first) = step;
    return to->last = step;
}

static bool add_bytes(plan *to, const rkn_field *from, const rkn_field *into, uint32_t size,
                      const uint8_t *constant) {
    op *last = to->last;
    bool continues = last && last->kind == OP_COPY && last->constant == constant &&
                     last->from.offset + last->size == from->offset &&
                     last->to.offset + last->size == into->offset;
    op *step = continues ? last : plan_add(to, OP_COPY, from, into);
    if (!step) return false;
    step->size += size;
    step->constant = constant;
    return true;
}

bool plan_add_copy(plan *to, const rkn_field *from, const rkn_field *into, const uint8_t *constant) {
    uint32_t size = from->type->size;
    if (from->type->kind == RKN_KIND_FLOAT && size > sizeof(double)) size = LONG_DOUBLE_BYTES;
    if (!from->bit_count && !into->bit_count) return add_bytes(to, from, into, size, constant);
    op *step = plan_add(to, OP_NUMBER, from, into);
    if (step) step->constant = constant;
    return step != NULL;
}

bool plan_is_copy(const plan *steps, size_t from_stride, size_t to_stride) {
    const op *only = steps->first;
    return only && !only->next && only->kind == OP_COPY && !only->constant && only->size == from_stride &&
           only->size == to_stride;
}

// `from` and `into` are the first elements.
bool plan_add_loop(plan *to, const rkn_field *from, const rkn_field *into, uint32_t count, plan body) {
    if (!body.first || !count) return true;
    if (plan_is_copy(&body, from->type->size, into->type->size))
        return add_bytes(to, from, into, count * into->type->size, NULL);
    op *step = plan_add(to, OP_LOOP, from, into);
    if (!step) return false;
    step->size = count;
    step->body = body;
    return true;
}

bool plan_add_values(plan *to, const rkn_field *field, uint32_t offset) {
    const rkn_type *type = field->type;
    rkn_field into = *field;
    into.offset = offset;
    if (type->kind == RKN_KIND_ARRAY) {
        rkn_field element = whole_of(type->element), first = element_of(field, 0),
                  first_into = element_of(&into, 0);
        plan body = {0};
        return plan_add_values(&body, &element, 0) &&
               plan_add_loop(to, &first, &first_into, type->count, body);
    }
    if (!has_fields(type)) return plan_add_copy(to, field, &into, NULL);
    for (uint32_t i = 0; i < type->count; i++) {
        rkn_field member = member_of(field, &type->fields[i]);
        if (!plan_add_values(to, &member, offset + type->fields[i].offset)) return false;
    }
    return true;
}

// Messages

label pass_place(const pass *run, const op *step, const uint8_t *from) {
    route way;
    path_find_field(&way, run->type, (size_t)(from - run->items), &step->from);
    way.item += run->first;
    label place = path_label(&way, run->root, run->single);
    bool is_a_field = way.depth && has_fields(way.steps[way.depth - 1].outer);
    if (is_a_field && !*step->from.name && step->from.type->kind == RKN_KIND_UNION)
        label_add(&place, ".(union)");
    return place;
}

void pass_warn(pass *run, op *step, const uint8_t *from, const char *format, ...) {
    if (step->warned || run->quiet) return;
    step->warned = true;
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    rkn_log_warn("%s %s", pass_place(run, step, from).text, text);
}

// Running

// As two moves that overlap, when `size` is between `chunk` and twice that.
RKN_INLINE void copy_each(batch items, size_t size, size_t chunk) {
    for (size_t i = 0; i < items.count; i++, items.from += items.from_stride, items.to += items.to_stride) {
        memcpy(items.to, items.from, chunk);
        memcpy(items.to + size - chunk, items.from + size - chunk, chunk);
    }
}

static void run_copy(const op *step, batch items) {
    size_t size = step->size;
    items.from += step->from.offset;
    items.to += step->to.offset;
    if (size > 64) {
        for (size_t i = 0; i < items.count; i++)
            memcpy(items.to + i * items.to_stride, items.from + i * items.from_stride, size);
    } else if (size > 32)
        copy_each(items, size, 32);
    else if (size >= 16)
        copy_each(items, size, 16);
    else if (size >= 8)
        copy_each(items, size, 8);
    else if (size >= 4)
        copy_each(items, size, 4);
    else if (size >= 2)
        copy_each(items, size, 2);
    else if (size == 1)
        copy_each(items, 1, 1);
}

static bool is_plain(const rkn_field *field, rkn_kind kind) {
    return field->type->kind == kind && field->type->size == 4 && !field->bit_count;
}

bool op_is_int_to_float(const op *step) {
    return step->kind == OP_NUMBER && is_plain(&step->from, RKN_KIND_SIGNED) &&
           is_plain(&step->to, RKN_KIND_FLOAT);
}

static void run_int_to_float(const op *step, batch items) {
    const uint8_t *from = items.from + step->from.offset;
    uint8_t *to = items.to + step->to.offset;
    for (size_t i = 0; i < items.count; i++, from += items.from_stride, to += items.to_stride)
        int_to_float(from, to);
}

static void run_number(op *step, pass *run, const uint8_t *from, uint8_t *to) {
    number value = number_read(&step->from, from);
    const uint8_t *at = from + step->from.offset;
    if (step->kind == OP_ENUM) {
        const rkn_enumerator *name = enumerator_of(step->from.type, value.integer);
        if (!enum_convert(step->from.type, step->to.type, &value.integer))
            pass_warn(run, step, at, "held %s, which is gone from its enum", name ? name->name : "a flag");
        if (step->to.type->flags & RKN_TYPE_NEGATIVE) value.kind = NUMBER_SIGNED;
    }
    if (!number_write(&step->to, to, value))
        pass_warn(run, step, at, "held %.17g, which no longer fits; it saturated at %.17g",
                  number_real(value), number_real(number_read(&step->to, to)));
}

// An array without a terminator, such as a row of tiles, is not given one.
static void run_text(op *step, pass *run, const uint8_t *from, uint8_t *to) {
    size_t room = step->to.type->size;
    const uint8_t *end = memchr(from, 0, step->from.type->size);
    if (end && (size_t)(end - from) >= room) {
        room--;
        while (room > 0 && (from[room] & 0xc0) == 0x80) room--; // Never half a character.
        pass_warn(run, step, from, "is now too short for its text, which was cut");
    }
    memcpy(to, from, room);
}

static void run_steps(const plan *steps, pass *run, batch items);

static void run_batches(const plan *steps, pass *run, batch items, bool zero_first) {
    size_t stride = items.from_stride > items.to_stride ? items.from_stride : items.to_stride;
    size_t most = BATCH_BYTES / (stride + 1) + 1;
    for (size_t left = items.count; left > 0 && !run->failed; left -= items.count) {
        items.count = smaller(left, most);
        if (zero_first) memset(items.to, 0, items.count * items.to_stride);
        // Steps go back over their batch, which defeats the processor's own guess at what comes next.
        size_t ahead = smaller((left - items.count) * items.from_stride, BATCH_BYTES);
        for (size_t at = 0; at < ahead; at += CACHE_LINE_BYTES)
            __builtin_prefetch(items.from + items.count * items.from_stride + at);
        run_steps(steps, run, items);
        items.from += items.count * items.from_stride;
        items.to += items.count * items.to_stride;
    }
}

static const plan *choose_case(const op *step, const uint8_t *item) {
    const rkn_variant *variant = variant_of(step->tag, number_read(&step->from, item).integer);
    return variant ? &step->cases[variant->member] : &step->body;
}

static bool holds_a_value(const rkn_field *field, const uint8_t *item) {
    return field->bit_count ? number_read(field, item).bits != 0
                            : !is_zero(item + field->offset, field->type->size);
}

static void run_one(op *step, pass *run, const uint8_t *item, uint8_t *into) {
    const uint8_t *from = item + step->from.offset;
    uint8_t *to = into + step->to.offset;
    switch (step->kind) {
    case OP_NUMBER:
    case OP_ENUM: run_number(step, run, item, into); break;
    case OP_TEXT: run_text(step, run, from, to); break;
    case OP_LOOP:
        run_batches(&step->body, run,
                    (batch){from, to, step->size, step->from.type->size, step->to.type->size}, false);
        break;
    case OP_UNION: run_steps(choose_case(step, item), run, (batch){item, into, 1, 0, 0}); break;
    case OP_IF_VACANT:
        run_steps(is_zero(to, step->to.type->size) ? &step->body : step->cases, run,
                  (batch){item, into, 1, 0, 0});
        break;
    case OP_LOST:
        if (holds_a_value(&step->from, item)) pass_warn(run, step, from, "was reset: %s", step->reason);
        break;
    case OP_LIST:
        if (is_zero(to, sizeof(void *))) memset(to, 0, step->to.type->size);
        break;
    default:
        if (!is_zero(from, step->from.type->size) && !run->failed) run->link(run, step, from, to);
    }
}

static void run_steps(const plan *steps, pass *run, batch items) {
    for (op *step = steps->first; step; step = step->next) {
        batch source = items;
        if (step->constant) source.from = step->constant, source.from_stride = 0;
        if (step->kind == OP_COPY) {
            run_copy(step, source);
        } else if (op_is_int_to_float(step)) {
            run_int_to_float(step, source);
        } else {
            for (size_t i = 0; i < items.count; i++)
                run_one(step, run, source.from + i * source.from_stride, items.to + i * items.to_stride);
        }
    }
}

static void run_whole(const plan *steps, pass *run, batch items) {
    if (plan_is_copy(steps, items.from_stride, items.to_stride))
        memcpy(items.to, items.from, items.count * items.to_stride);
    else if (!shuffle_try(steps, items))
        run_batches(steps, run, items, true);
}

// Whether it neither warns nor calls its pass, so that several threads can run it at once.
static bool is_pure(const plan *steps) {
    for (const op *step = steps->first; step; step = step->next)
        if (step->kind == OP_LOOP ? !is_pure(&step->body)
                                  : step->kind != OP_COPY && !op_is_int_to_float(step))
            return false;
    return true;
}

typedef struct {
    const plan *steps;
    pass *run;
    batch items;
    size_t piece; // In items.
} shared_run;

static void run_piece(size_t index, uint32_t lane, void *user) {
    const shared_run *all = user;
    batch items = all->items;
    size_t first = index * all->piece;
    items.from += first * items.from_stride;
    items.to += first * items.to_stride;
    items.count = smaller(all->piece, items.count - first);
    run_whole(all->steps, all->run, items);
    (void)lane;
}

void plan_run(const plan *steps, pass *run, const uint8_t *from, uint8_t *to, size_t count,
              size_t to_stride) {
    shared_run all = {
        steps, run, {from, to, count, run->type->size, to_stride}, PIECE_BYTES / (to_stride + 1) + 1};
    run->items = from;
    if (!run->uses_threads || !to_stride || count <= all.piece || !is_pure(steps)) {
        run_whole(steps, run, all.items);
        return;
    }
    // A bad pointer from the game should fault on this thread, where that can be survived.
    to[0] = to[count * to_stride - 1] = 0;
    for_each_piece((count + all.piece - 1) / all.piece, run_piece, &all);
}
