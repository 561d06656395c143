#include "../../../modules/replay/format.h"

#include <engine.h>
#include <rekindle/containers.h>
#include <string.h>

enum { STEPS = 100, RUN = 30 };

static rkn_bytes journal_of(uint64_t step) {
    static const char text[200] = "what the player did";
    return (rkn_bytes){text, step % 7 == 3 ? step * 2 : 0};
}

static uint64_t hash_of(uint64_t step) { return step * 0x9e3779b97f4a7c15U; }

static rkn_buffer make_file(bool finished) {
    rkn_buffer file = {0};
    step_run run = {0};
    assert_true(replay_begin(&file) && replay_add_chunk(&file, CHUNK_STATE, (rkn_bytes){"world", 5}));
    for (uint64_t step = 0; step < STEPS; step++) {
        assert_true(step_run_add(&run, journal_of(step), &(uint64_t){hash_of(step)}));
        if (run.count < RUN && step < STEPS - 1) continue;
        assert_true(replay_add_steps(&file, &run));
        step_run_clear(&run);
    }
    rkn_buffer_free(&run.journals);
    assert_true(!finished || replay_add_chunk(&file, CHUNK_END, (rkn_bytes){0}));
    replay_set_finished(&file, finished);
    return file;
}

static uint64_t read_and_check(replay_reader *reader) {
    replay_item item;
    assert_true(replay_next(reader, &item) && item.has_state);
    assert_memory_equal(item.state.data, "world", item.state.size);
    uint64_t step = 0;
    for (; replay_next(reader, &item); step++) {
        assert_int_equal(item.journal.size, journal_of(step).size);
        if (item.journal.size)
            assert_memory_equal(item.journal.data, journal_of(step).data, item.journal.size);
        assert_int_equal(item.has_hash, step % RUN == RUN - 1 || step == STEPS - 1);
        assert_int_equal(item.hash, item.has_hash ? hash_of(step) : (uint8_t)hash_of(step));
    }
    assert_int_equal(step, reader->step_count);
    return step;
}

static void file_gives_back_what_was_written(void **unused) {
    engine_start(NULL);
    rkn_buffer file = make_file(true);
    replay_reader reader;
    assert_true(replay_open(&reader, (rkn_bytes){file.data, file.size}));
    assert_int_equal(read_and_check(&reader), STEPS);
    rkn_buffer_free(&file);
}

static void finished_file_of_any_other_length_is_refused(void **unused) {
    engine_start(NULL);
    rkn_buffer file = make_file(true);
    replay_reader reader;
    for (size_t size = 0; size <= file.size + 1; size++)
        assert_int_equal(replay_open(&reader, (rkn_bytes){file.data, size}), size == file.size);
    rkn_buffer_free(&file);
}

static void unfinished_file_plays_its_whole_chunks_wherever_it_is_cut(void **unused) {
    engine_start(NULL);
    rkn_buffer file = make_file(false);
    uint64_t steps = 0;
    for (size_t size = REPLAY_HEADER_BYTES + 8 + 6 + 8; size <= file.size; size++) {
        replay_reader reader;
        assert_true(replay_open(&reader, (rkn_bytes){file.data, size}));
        assert_in_range(read_and_check(&reader), steps, steps + RUN);
        steps = reader.step_count;
    }
    assert_int_equal(steps, STEPS);
    rkn_buffer_free(&file);
}

static void file_with_any_bit_changed_is_refused(void **unused) {
    engine_start(NULL);
    for (int finished = 0; finished < 2; finished++) {
        rkn_buffer file = make_file(finished);
        uint8_t *bytes = (uint8_t *)file.data;
        for (size_t bit = 0; bit < file.size * 8; bit++) {
            replay_reader reader;
            bytes[bit / 8] ^= (uint8_t)(1U << bit % 8);
            assert_false(replay_open(&reader, (rkn_bytes){bytes, file.size}));
            bytes[bit / 8] ^= (uint8_t)(1U << bit % 8);
        }
        rkn_buffer_free(&file);
    }
}

static void file_of_a_later_version_is_refused_naming_both(void **unused) {
    engine_start(NULL);
    rkn_buffer file = make_file(true);
    file.data[8] = 9;
    memcpy(file.data + 16, &(uint64_t){rkn_hash(file.data, 16)}, 8);
    assert_false(replay_open(&(replay_reader){0}, (rkn_bytes){file.data, file.size}));
    assert_string_equal(rkn_error(), "the replay is of format version 9, and this engine reads version 1");
    rkn_buffer_free(&file);
}

static void well_checksummed_nonsense_is_refused(void **unused) {
    engine_start(NULL);
    static const rkn_bytes payloads[] = {
        {"", 0},                      // No flags.
        {"\0\0", 2},                  // No steps.
        {"\0\xff\x7f", 3},            // Too many.
        {"\x02\x01hash", 6},          // Half a hash.
        {"\x01\x05xy", 4},            // Too few check bytes.
        {"\0\x02\x02\x01j", 5},       // A journal after the last step.
        {"\0\x01\0\xff\xff\x7fj", 7}, // A journal that is longer than its chunk.
    };
    for (size_t i = 0; i < RKN_COUNT(payloads); i++) {
        rkn_buffer file = make_file(false);
        assert_true(replay_add_chunk(&file, CHUNK_STEPS, payloads[i]));
        assert_false(replay_open(&(replay_reader){0}, (rkn_bytes){file.data, file.size}));
        rkn_buffer_free(&file);
    }
}

TESTS(cmocka_unit_test(file_gives_back_what_was_written),
      cmocka_unit_test(finished_file_of_any_other_length_is_refused),
      cmocka_unit_test(unfinished_file_plays_its_whole_chunks_wherever_it_is_cut),
      cmocka_unit_test(file_with_any_bit_changed_is_refused),
      cmocka_unit_test(file_of_a_later_version_is_refused_naming_both),
      cmocka_unit_test(well_checksummed_nonsense_is_refused))
