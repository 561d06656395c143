#include "engine.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include <rekindle/migrate.h>
#include <rekindle/schema.h>
#include <rekindle/serial.h>

// Encodes `from` and decodes it into `to`.
#define convert(from, to)                                               \
    do {                                                                \
        rkn_buffer bytes = {0};                                         \
        assert_true(rkn_encode(&bytes, from, 1));                       \
        assert_true(rkn_decode(rkn_buffer_bytes(&bytes), to, 1, NULL)); \
        rkn_buffer_free(&bytes);                                        \
    } while (0)

typedef struct {
    char kind;
    long double wide;
    unsigned flag : 3;
    enum { IS_SMALL, IS_LARGE } is;
    union {
        char small;
        int large[4];
    };
} holey;

static void padding_and_unused_members_never_reach_the_bytes(void **state) {
    engine_start(NULL);
    holey values[2];
    rkn_buffer bytes[2] = {{0}};
    for (int i = 0; i < 2; i++) {
        memset(&values[i], i ? 0xff : 0x11, sizeof values[i]);
        values[i].kind = 1;
        values[i].wide = 2;
        values[i].flag = 3;
        values[i].is = IS_SMALL;
        values[i].small = 4;
        assert_true(rkn_encode(&bytes[i], &values[i], 1));
    }
    assert_int_equal(bytes[0].size, bytes[1].size);
    assert_memory_equal(bytes[0].data, bytes[1].data, bytes[0].size);
    rkn_buffer_free(&bytes[0]);
    rkn_buffer_free(&bytes[1]);
}

typedef struct link {
    struct link *next;
    int value;
} link;

static void pointers_among_the_items_follow_them(void **state) {
    engine_start(NULL);
    link from[3] = {{&from[2], 1}, {NULL, 2}, {&from[0], 3}}, to[3] = {{.value = 9}};
    rkn_buffer bytes = {0};
    size_t count;
    assert_true(rkn_encode(&bytes, from, 3));
    assert_false(rkn_decode(rkn_buffer_bytes(&bytes), to, 2, &count));
    assert_string_equal(rkn_error(), "it holds 3 items, and there is room for 2");
    assert_int_equal(to[0].value, 9);
    assert_true(rkn_decode(rkn_buffer_bytes(&bytes), to, 3, &count));
    assert_int_equal(count, 3);
    assert_ptr_equal(to[0].next, &to[2]);
    assert_ptr_equal(to[2].next, &to[0]);

    assert_false(rkn_encode(&bytes, from, 2));
    assert_non_null(strstr(rkn_error(), "items[0].next points outside the world"));
    rkn_buffer_free(&bytes);
}

static void a_large_array_is_checked_and_migrated_in_every_piece(void **state) {
    enum { COUNT = 400001 };
    engine_start(NULL);
    struct {
        int id, hp;
    } *from = rkn_alloc(COUNT * sizeof *from);
    struct {
        float hp;
        int added, id;
    } *to = rkn_alloc(COUNT * sizeof *to);
    for (int i = 0; i < COUNT; i++) from[i].id = from[i].hp = to[i].added = i;
    rkn_buffer bytes = {0};
    assert_true(rkn_encode(&bytes, from, COUNT));
    for (size_t at = 100; at < bytes.size; at += 100000) {
        bytes.data[at] ^= 1;
        assert_false(rkn_decode(rkn_buffer_bytes(&bytes), to, COUNT, NULL));
        bytes.data[at] ^= 1;
    }
    assert_int_equal(to[COUNT - 1].added, COUNT - 1);
    assert_true(rkn_decode(rkn_buffer_bytes(&bytes), to, COUNT, NULL));
    for (int i = 0; i < COUNT; i++) assert_true(to[i].id == i && to[i].hp == (float)i && to[i].added == 0);
    rkn_buffer_free(&bytes);
    rkn_free(from);
    rkn_free(to);
}

typedef struct {
    char tag[3];
    int hp;
    char name[21];
    short level;
    double gone;
    char code[7];
} old_hero;

typedef struct {
    char code[7];
    short level;
    int stamina;
    char name[21];
    long long fresh[3];
    float hp;
    char tag[3];
} new_hero;

RKN_DEFAULT(new_hero, .stamina = 100);

static void many_items_migrate_to_the_same_bytes_as_each_alone(void **state) {
    engine_start("log.level=error");
    enum { COUNT = 203 };
    static old_hero old[COUNT];
    static new_hero together[COUNT + 1], alone[COUNT + 1];
    uint64_t seed = 1;
    for (size_t i = 0; i < sizeof old; i++) ((uint8_t *)old)[i] = (uint8_t)test_random(&seed);
    memset(together, 0xaa, sizeof together);
    memset(alone, 0xaa, sizeof alone);
    for (size_t i = 0; i < COUNT; i++) convert(&old[i], &alone[i]);

    rkn_buffer bytes = {0};
    assert_true(rkn_encode(&bytes, &old[0], COUNT));
    assert_true(rkn_decode(rkn_buffer_bytes(&bytes), &together[0], COUNT, NULL));
    rkn_buffer_free(&bytes);
    assert_memory_equal(together, alone, sizeof alone);
    assert_true(together[COUNT - 1].stamina == 100 && together[COUNT - 1].hp == (float)old[COUNT - 1].hp);
}

static void a_value_may_point_into_the_world(void **state) {
    engine_start(NULL);
    link from = {rkn_new_array(link, 4) + 3, 1}, to;
    convert(&from, &to);
    assert_ptr_equal(to.next, from.next);
}

static void numbers_at_the_edges_saturate(void **state) {
    engine_start(NULL);
    struct {
        double huge, nan, negative, infinite;
        uint64_t top;
        int64_t bottom;
    } from = {1e300, (double)NAN, -5, (double)INFINITY, UINT64_MAX, INT64_MIN};
    struct {
        float huge, infinite;
        int nan;
        unsigned negative;
        int64_t top;
        int bottom : 1;
    } to;
    convert(&from, &to);
    assert_true(to.huge == FLT_MAX && isinf(to.infinite));
    assert_true(to.nan == 0 && to.negative == 0 && to.top == INT64_MAX && to.bottom == -1);
    assert_int_equal(engine_logged("saturated"), 5);
}

static void a_pointer_in_a_union_without_a_tag_fails_by_name(void **state) {
    engine_start(NULL);
    struct {
        union {
            long number;
            const char *text;
        } cell;
    } value = {{12}}, back;
    convert(&value, &back);
    assert_int_equal(back.cell.number, 12);
    rkn_buffer bytes = {0};
    value.cell.text = "twelve";
    assert_false(rkn_encode(&bytes, &value, 1));
    assert_non_null(strstr(rkn_error(), "items[0].cell.text is a pointer in a union"));
    rkn_buffer_free(&bytes);
}

typedef struct {
    uint32_t id;
} badge;

typedef struct {
    uint32_t index, generation;
} whisper;

static uint32_t gold_id;

static const char *badge_text(const void *handle) {
    return ((const badge *)handle)->id == gold_id ? "gold" : "tin";
}

static bool find_badge(const char *type, const char *text, void *handle) {
    ((badge *)handle)->id = gold_id;
    return strcmp(text, "gold") == 0 || rkn_fail("no %s is made of that", type);
}

static void handles_travel_as_their_text_or_load_as_null(void **state) {
    engine_start(NULL);
    assert_true(rkn_codec_add(&(rkn_codec){"badge", badge_text, find_badge}));
    assert_true(rkn_codec_add(&(rkn_codec){.type = "whisper"}));
    struct {
        badge badges[3];
        whisper voice;
    } value = {{{7}, {0}, {8}}, {1, 1}};
    rkn_buffer bytes = {0};
    gold_id = 7;
    assert_true(rkn_encode(&bytes, &value, 1));
    gold_id = 70;
    assert_true(rkn_decode(rkn_buffer_bytes(&bytes), &value, 1, NULL));
    assert_true(value.badges[0].id == 70 && value.badges[1].id == 0 && value.badges[2].id == 0);
    assert_true(value.voice.index == 0 && value.voice.generation == 0);
    assert_logged("items[0].badges[2] held \"tin\", and is now null: no badge is made of that");
    rkn_buffer_free(&bytes);
}

TESTS(cmocka_unit_test(padding_and_unused_members_never_reach_the_bytes),
      cmocka_unit_test(pointers_among_the_items_follow_them),
      cmocka_unit_test(a_large_array_is_checked_and_migrated_in_every_piece),
      cmocka_unit_test(many_items_migrate_to_the_same_bytes_as_each_alone),
      cmocka_unit_test(a_value_may_point_into_the_world), cmocka_unit_test(numbers_at_the_edges_saturate),
      cmocka_unit_test(a_pointer_in_a_union_without_a_tag_fails_by_name),
      cmocka_unit_test(handles_travel_as_their_text_or_load_as_null))
