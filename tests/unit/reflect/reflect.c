#include "engine.h"

#include <string.h>

#include <rekindle/loader.h>
#include <rekindle/reflect.h>

typedef struct creature {
    vec2s pos;
    struct {
        short grid[2][3];
    };
    unsigned angry : 1, level : 9;
    enum { ASLEEP = -1, AWAKE = 200 } mood;
    const struct creature *leader;
} creature;

static const int costs[] = {3, 5, 8};

static void a_type_is_described_as_the_compiler_laid_it_out(void **state) {
    engine_start(NULL);
    const rkn_type *type = rkn_type_of(RKN_TYPE(creature));
    assert_string_equal(type->name, "creature");
    assert_int_equal(type->count, 6);
    const rkn_field *pos = &type->fields[0], *grid = pos + 1, *level = pos + 3, *mood = pos + 4,
                    *leader = pos + 5;
    assert_int_equal(pos->type->kind, RKN_KIND_STRUCT);
    assert_string_equal(pos->type->fields[1].name, "y");
    assert_int_equal(grid->offset, offsetof(creature, grid));
    assert_int_equal(grid->type->count, 2);
    assert_int_equal(grid->type->element->count, 3);
    assert_int_equal(mood->type->enumerators[0].value, -1);
    assert_int_equal(mood->type->enumerators[1].value, 200);
    assert_ptr_equal(leader->type->element, type);

    creature value = {.angry = 1, .level = 300};
    assert_int_equal(rkn_field_number(level, &value), 300);
    rkn_field_set_number(level, &value, 1000);
    assert_int_equal(value.level, 511);
    assert_int_equal(value.angry, 1);
}

static __attribute__((noinline)) uintptr_t caller(void) { return (uintptr_t)__builtin_return_address(0) - 1; }

enum { INNER_LINE = __LINE__ + 1 };
RKN_INLINE uintptr_t inner(void) { return caller(); }

static void an_address_is_traced_through_inlined_calls(void **state) {
    engine_start(NULL);
    const rkn_loaded *code = rkn_loader_game();
    rkn_source_place places[4];
    const uintptr_t address = inner(), line = __LINE__;
    assert_int_equal(rkn_reflect_locate(code->file, address - code->base, places, 4), 2);
    assert_string_equal(places[0].function, "inner");
    assert_int_equal(places[0].line, INNER_LINE);
    assert_true(places[0].inlined);
    assert_string_equal(places[1].function, __func__);
    assert_int_equal(places[1].line, line);
    assert_non_null(strstr(places[1].file, "reflect.c"));
    assert_false(places[1].inlined);

    engine_write_text("notes.txt", "no code here");
    assert_int_equal(rkn_reflect_locate(engine_path("notes.txt"), address - code->base, places, 4), 0);
}

static void functions_and_constants_are_named_by_address(void **state) {
    engine_start(NULL);
    const rkn_symbol *table = rkn_symbol_at(&costs[2]);
    assert_string_equal(table->name, "costs");
    assert_string_equal(table->file, "reflect.c");
    assert_int_equal(table->kind, RKN_SYMBOL_CONSTANT);
    assert_int_equal(table->type->element->size, sizeof(int));
    assert_string_equal(rkn_symbol_at((const void *)caller())->name,
                        __func__); // NOLINT(performance-no-int-to-ptr)
    assert_null(rkn_symbol_at((const void *)&table));
}

TESTS(cmocka_unit_test(a_type_is_described_as_the_compiler_laid_it_out),
      cmocka_unit_test(an_address_is_traced_through_inlined_calls),
      cmocka_unit_test(functions_and_constants_are_named_by_address))
