#include "engine.h"

#include <string.h>

typedef struct {
    int32_t hp;
    vec2s pos; // Since version 2.
    char name[8];
    size_t count;
    uint16_t items[4];
    bool alive;
} hero;

static const hero ember = {-5, {{1.5F, 2}}, "Ember", 2, {300, 7}, true};

static void archive_hero(rkn_stream *stream, hero *h, uint32_t version) {
    rkn_archive_object object = rkn_archive_begin(stream, version);
    rkn_archive(stream, &h->hp);
    if (object.version >= 2) rkn_archive(stream, &h->pos);
    rkn_archive_text(stream, h->name, sizeof h->name);
    rkn_archive_object bag = rkn_archive_begin(stream, 0);
    rkn_archive_count(stream, &h->count, RKN_COUNT(h->items));
    for (size_t i = 0; i < h->count; i++) rkn_archive(stream, &h->items[i]);
    rkn_archive_end(stream, bag);
    rkn_archive(stream, &h->alive);
    rkn_archive_end(stream, object);
}

static rkn_stream written(uint32_t version) {
    hero copy = ember;
    rkn_stream stream = rkn_stream_growing();
    archive_hero(&stream, &copy, version);
    assert_true(rkn_stream_ok(&stream));
    return stream;
}

static void values_are_little_endian_and_packed(void **unused) {
    static const char expected[] = "\x01\x03\x02\xfe\xff\xff\xff\x00\x00\x80\x3f\xac\x02\x02hi"
                                   "\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01";
    engine_start(NULL);
    uint8_t memory[sizeof expected - 1];
    rkn_stream stream = rkn_stream_writing(memory, sizeof memory);
    rkn_write_bool(&stream, true);
    rkn_write_u16(&stream, 0x0203);
    rkn_write_i32(&stream, -2);
    rkn_write_f32(&stream, 1);
    rkn_write_varint(&stream, 300);
    rkn_write_text(&stream, "hi");
    rkn_write_varint(&stream, UINT64_MAX);
    assert_true(rkn_stream_ok(&stream));
    assert_memory_equal(memory, expected, sizeof memory);

    stream = rkn_stream_reading(rkn_stream_bytes(&stream));
    assert_true(rkn_read_bool(&stream));
    assert_int_equal(rkn_read_u16(&stream), 0x0203);
    assert_int_equal(rkn_read_i32(&stream), -2);
    assert_float_equal(rkn_read_f32(&stream), 1, 0);
    assert_int_equal(rkn_read_varint(&stream), 300);
    assert_memory_equal(rkn_read_in_place(&stream, 3), "\x02hi", 3);
    assert_int_equal(rkn_read_varint(&stream), UINT64_MAX);
    assert_int_equal(rkn_stream_left(&stream), 0);
}

static void one_function_reads_its_own_and_older_versions(void **unused) {
    engine_start(NULL);
    for (uint32_t version = 1; version <= 2; version++) {
        rkn_stream out = written(version), in = rkn_stream_reading(rkn_stream_bytes(&out));
        hero h = {.pos.x = 9};
        archive_hero(&in, &h, 2);
        assert_true(rkn_stream_ok(&in) && h.hp == -5 && h.count == 2 && h.items[0] == 300 && h.alive);
        assert_string_equal(h.name, "Ember");
        assert_float_equal(h.pos.x, version == 2 ? 1.5F : 9, 0);
        rkn_stream_free(&out);
    }
}

static void a_newer_object_is_refused_naming_both_versions(void **unused) {
    engine_start(NULL);
    rkn_stream out = written(3), in = rkn_stream_reading(rkn_stream_bytes(&out));
    archive_hero(&in, &(hero){0}, 2);
    assert_false(rkn_stream_ok(&in));
    assert_string_equal(rkn_error(), "at byte 1: an object has version 3, but this code reads only up to 2");
    rkn_stream_free(&out);
}

static void an_object_is_skipped_whole_and_cannot_be_overrun(void **unused) {
    engine_start(NULL);
    rkn_stream out = written(2);
    rkn_write_u64(&out, 77);
    rkn_stream in = rkn_stream_reading(rkn_stream_bytes(&out));
    rkn_archive_end(&in, rkn_archive_begin(&in, 2));
    assert_int_equal(rkn_read_u64(&in), 77);

    in = rkn_stream_reading(rkn_stream_bytes(&out));
    rkn_archive_begin(&in, 2);
    assert_null(rkn_read_in_place(&in, rkn_stream_left(&in) + 1));
    assert_int_equal(rkn_read_u8(&in), 0);
    rkn_stream_free(&out);
}

static void every_cut_fails_both_ways_within_bounds(void **unused) {
    engine_start(NULL);
    rkn_stream whole = written(2);
    for (size_t size = 0; size < rkn_stream_bytes(&whole).size; size++) {
        hero h = ember;
        uint8_t memory[64];
        memset(memory, 0xaa, sizeof memory);
        rkn_stream stream = rkn_stream_writing(memory, size);
        archive_hero(&stream, &h, 2);
        assert_false(rkn_stream_ok(&stream));
        assert_int_equal(memory[size], 0xaa);

        stream = rkn_stream_reading((rkn_bytes){rkn_stream_bytes(&whole).data, size});
        archive_hero(&stream, &h, 2);
        assert_true(!rkn_stream_ok(&stream) && h.hp == 0 && h.count == 0 && !h.name[0]);
    }
    rkn_stream_free(&whole);
}

static void absurd_lengths_and_the_wrong_direction_fail(void **unused) {
    engine_start(NULL);
    const rkn_bytes huge = {"\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01x", 11};
    rkn_stream stream = rkn_stream_reading(huge);
    size_t count = 1;
    rkn_archive_count(&stream, &count, SIZE_MAX);
    assert_true(!rkn_stream_ok(&stream) && count == 0);

    char text[4] = "old";
    stream = rkn_stream_reading((rkn_bytes){"\4four", 5});
    rkn_read_text(&stream, text, sizeof text);
    assert_true(!rkn_stream_ok(&stream) && !text[0]);

    stream = rkn_stream_reading((rkn_bytes){"\xff\xff\xff\xff\xff\xff\xff\xff\xff\x81\x01", 11});
    assert_int_equal(rkn_read_varint(&stream), 0);
    assert_false(rkn_stream_ok(&stream));

    stream = rkn_stream_reading(huge);
    rkn_write_u8(&stream, 1);
    rkn_stream_fail(&stream, "a later cause");
    assert_string_equal(rkn_error(), "at byte 0: this stream is for reading");
}

TESTS(cmocka_unit_test(values_are_little_endian_and_packed),
      cmocka_unit_test(one_function_reads_its_own_and_older_versions),
      cmocka_unit_test(a_newer_object_is_refused_naming_both_versions),
      cmocka_unit_test(an_object_is_skipped_whole_and_cannot_be_overrun),
      cmocka_unit_test(every_cut_fails_both_ways_within_bounds),
      cmocka_unit_test(absurd_lengths_and_the_wrong_direction_fail))
