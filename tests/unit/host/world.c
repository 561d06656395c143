#include "engine.h"

#include <rekindle/journal.h>
#include <rekindle/world.h>
#include <string.h>

#define NEWS RKN_RECORD_KIND('N', 'E', 'W', 'S')
#define ASKS RKN_RECORD_KIND('A', 'S', 'K', 'S')

typedef struct {
    char heard[8];
} game;

static char outside = 'a';

static char ask(uint64_t question) {
    rkn_bytes answer;
    if (!rkn_journal_recall(ASKS, question, &answer))
        answer = rkn_journal_note(ASKS, question, (rkn_bytes){&outside, 1});
    char letter = *(const char *)answer.data;
    outside++;
    return letter;
}

static void tick(game *g, float dt) {
    size_t count = 0;
    rkn_bytes record;
    for (size_t at = 0; rkn_journal_next(NEWS, &at, &record);) g->heard[count++] = *(const char *)record.data;
    g->heard[count++] = ask(1);
    g->heard[count++] = ask(2);
    g->heard[count++] = ask(1);
    g->heard[count] = 0;
}

RKN_GAME(game, .tick = tick);

static void a_block_keeps_its_address_and_regrows_blank(void **state) {
    engine_start(NULL);
    rkn_block *block = rkn_world_block(.name = "numbers", .type = RKN_TYPE(uint32_t), .max_bytes = 1 << 24);
    uint32_t *items = block->items;
    assert_true(rkn_block_resize(block, 1 << 22));
    items[5] = items[(1 << 22) - 1] = 9;
    assert_false(rkn_block_resize(block, (1 << 22) + 1));
    assert_non_null(strstr(rkn_error(), "the world's block \"numbers\" cannot hold"));
    assert_true(rkn_block_resize(block, 2) && rkn_block_resize(block, 6));
    assert_ptr_equal(block->items, items);
    assert_int_equal(items[5], 0);
    assert_ptr_equal(rkn_world_block_holding(items + 3), rkn_world_find("numbers"));
    assert_null(rkn_world_block(.name = "numbers", .type = RKN_TYPE(uint64_t)));
}

static void a_write_past_a_single_block_is_noticed_once(void **state) {
    engine_start(NULL);
    assert_null(rkn_world_overrun());
    ((char *)rkn_loop_game_state())[sizeof(game) + 100] = 0;
    assert_ptr_equal(rkn_world_overrun(), rkn_world_find("game"));
    assert_null(rkn_world_overrun());
}

static void a_journal_gives_a_step_its_news_and_answers_again(void **state) {
    engine_start(NULL);
    const game *g = rkn_loop_game_state();
    assert_true(rkn_journal_post(NEWS, "x", 1) && rkn_journal_post(NEWS, "y", 1));
    engine_frames(1);
    assert_string_equal(g->heard, "xyabc");
    char kept[256];
    rkn_bytes journal = {kept, rkn_journal_current().size};
    memcpy(kept, rkn_journal_current().data, journal.size);

    assert_true(rkn_journal_post(NEWS, "z", 1) && rkn_loop_rerun_step(journal));
    assert_string_equal(g->heard, "xyabc");
    engine_frames(1);
    assert_string_equal(g->heard, "zghi");
    journal.size--;
    assert_false(rkn_loop_rerun_step(journal));
}

TESTS(cmocka_unit_test(a_block_keeps_its_address_and_regrows_blank),
      cmocka_unit_test(a_write_past_a_single_block_is_noticed_once),
      cmocka_unit_test(a_journal_gives_a_step_its_news_and_answers_again))
