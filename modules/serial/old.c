// The game's `migrate`, and its view of the old state.
#include "migrate.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include <rekindle/guard.h>

struct rkn_old {
    migration *move;
    const image_block *game;
    const uint8_t *items;
};

typedef struct {
    label path;
    rkn_field field; // Its type is NULL if the path leads nowhere.
} lookup;

static bool step_into(rkn_field *place, const char **path) {
    if (**path == '[') {
        char *end;
        unsigned long index = strtoul(*path + 1, &end, 10);
        if (*end != ']' || place->type->kind != RKN_KIND_ARRAY || index >= place->type->count) return false;
        *place = element_of(place, (uint32_t)index);
        *path = end + 1;
        return true;
    }
    const char *name = *path + (**path == '.');
    rkn_field member;
    *path = name + strcspn(name, ".[");
    if (find_member(place->type, name, (size_t)(*path - name), &member) < 0) return false;
    *place = member_of(place, &member);
    return true;
}

RKN_PRINTF(2, 0) static lookup look_up(const rkn_old *old, const char *format, va_list arguments) {
    lookup found = {.field = whole_of(old->game->type)};
    (void)vsnprintf(found.path.text, sizeof found.path.text, format, arguments);
    for (const char *rest = found.path.text; *rest && found.field.type;)
        if (!step_into(&found.field, &rest)) found.field.type = NULL;
    return found;
}

#define LOOK_UP(found, old, path)                 \
    va_list arguments;                            \
    va_start(arguments, path);                    \
    lookup found = look_up(old, path, arguments); \
    va_end(arguments)

static bool expect(const lookup *found, bool is_right, const char *what) {
    if (!is_right) rkn_log_warn("migrate: the old state has no %s \"%s\"", what, found->path.text);
    return is_right;
}

static number number_at(const rkn_old *old, const lookup *found) {
    bool usable = expect(found, found->field.type && is_number(found->field.type), "number");
    return usable ? number_read(&found->field, old->items) : (number){NUMBER_SIGNED, .integer = 0};
}

static uint64_t old_version(const rkn_old *old) { return old->move->state->version; }

RKN_PRINTF(2, 3) static bool old_has(const rkn_old *old, const char *path, ...) {
    LOOK_UP(found, old, path);
    return found.field.type != NULL;
}

RKN_PRINTF(2, 3) static int64_t old_integer(const rkn_old *old, const char *path, ...) {
    LOOK_UP(found, old, path);
    static const rkn_type type = {.name = "", .kind = RKN_KIND_SIGNED, .size = sizeof(int64_t)};
    int64_t value = 0;
    number_write(&(rkn_field){.type = &type}, &value, number_at(old, &found));
    return value;
}

RKN_PRINTF(2, 3) static double old_number(const rkn_old *old, const char *path, ...) {
    LOOK_UP(found, old, path);
    return number_real(number_at(old, &found));
}

// NULL if the field is of no type that has a text.
static const char *text_at(const rkn_old *old, const rkn_field *field) {
    const rkn_type *type = field->type;
    const uint8_t *at = old->items + field->offset;
    if (is_text(type)) {
        const uint8_t *end = memchr(at, 0, type->size);
        return rkn_intern_bytes((const char *)at, end ? (size_t)(end - at) : type->size);
    }
    const char *text = NULL;
    if (type->kind == RKN_KIND_ENUM) {
        const rkn_enumerator *enumerator = enumerator_of(type, number_read(field, old->items).integer);
        text = enumerator ? enumerator->name : NULL;
    } else if (type->kind == RKN_KIND_POINTER) {
        text = read_reference(old->move->state, at, type).name.text;
    } else if (type->flags & RKN_TYPE_HANDLE || codec_of(type)) {
        text = read_handle(old->move->state, at, type);
    } else {
        return NULL;
    }
    return rkn_intern(text ? text : "");
}

RKN_PRINTF(2, 3) static const char *old_text(const rkn_old *old, const char *path, ...) {
    LOOK_UP(found, old, path);
    const char *text = found.field.type ? text_at(old, &found.field) : NULL;
    return expect(&found, text != NULL, "text") ? text : "";
}

RKN_PRINTF(2, 3) static size_t old_count(const rkn_old *old, const char *path, ...) {
    LOOK_UP(found, old, path);
    bool is_array = found.field.type && found.field.type->kind == RKN_KIND_ARRAY;
    return expect(&found, is_array, "array") ? found.field.type->count : 0;
}

RKN_PRINTF(4, 5)
static bool old_read(const rkn_old *old, rkn_type_ref *ref, void *value, const char *path, ...) {
    LOOK_UP(found, old, path);
    const rkn_type *type = resolve_type(ref);
    if (!type ||
        !expect(&found, found.field.type && can_convert(found.field.type, type), "value of that type at"))
        return false;
    if (found.field.bit_count) {
        rkn_field into = whole_of(type);
        return is_number(type) && number_write(&into, value, number_read(&found.field, old->items));
    }
    // The plan stays in the arena until the migration ends, since its memo goes by the address of a step.
    plan steps = {0};
    if (!plan_convert(&steps, found.field.type, type, source_of(old->move))) return false;
    pass_enter(&old->move->run,
               &(image_block){.name = found.path.text, .type = found.field.type, .single = true}, 0);
    plan_run(&steps, &old->move->run, old->items + found.field.offset, value, 1, type->size);
    return true;
}

const rkn_migrate_api migrate_table = {
    .version = old_version,
    .has = old_has,
    .integer = old_integer,
    .number = old_number,
    .text = old_text,
    .count = old_count,
    .read = old_read,
};

static void call_migrate(void *user) {
    const rkn_old *old = user;
    rkn_loader_game()->game->migrate(old->game->block->items, old);
}

bool run_game_migrate(migration *move, const image_block *game, const uint8_t *items) {
    rkn_old old = {move, game, items};
    rkn_trap trap;
    if (rkn_guard_run(call_migrate, &old, &trap)) return true;

    const rkn_loaded *code = rkn_loader_game();
    rkn_source_place place = {.file = "", .function = "migrate"};
    for (uint32_t i = 0; i < trap.frame_count && !place.line; i++)
        if (trap.frames[i] >= code->begin && trap.frames[i] < code->end)
            rkn_reflect_locate(code->file, trap.frames[i] - code->base, &place, 1);
    label where = {""};
    if (place.line) label_add(&where, "%s:%u: ", place.file, place.line);
    return rkn_fail("%s%s in %s(), while migrating; the state is as it was", where.text,
                    rkn_trap_name(trap.kind), place.function);
}
