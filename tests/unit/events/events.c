#include "engine.h"

#include <rekindle/serial.h>

#include <string.h>

typedef struct {
    char heard[64];
    int count, depth;
    int totals[2];
    rkn_subscription first, second;
} game;

typedef struct {
    char letter;
} ping;

typedef struct {
    int copies;
} pong;

RKN_GAME(game, .version = 0);

static game *state(void) { return rkn_loop_game_state(); }
static void hear(game *g, char letter) { g->heard[strlen(g->heard)] = letter; }

static void hear_ping(game *g, const ping *event) { hear(g, event->letter); }
static void hear_loudly(game *g, const ping *event) { hear(g, (char)(event->letter - 'a' + 'A')); }
static void hear_pong(game *g, const pong *event) { hear(g, (char)('0' + event->copies)); }

static void answer(game *g, const ping *event) {
    assert_int_equal(++g->depth, 1);
    if (event->letter == 'a') rkn_publish(ping, 'c');
    g->depth--;
}

static void publish_several(void) {
    rkn_subscribe(pong, hear_pong);
    rkn_subscribe(ping, hear_loudly);
    rkn_subscribe(ping, answer);
    rkn_subscribe(ping, hear_ping);
    rkn_publish(ping, 'a');
    rkn_publish(pong, .copies = 1);
    rkn_publish(ping, 'b');
    assert_string_equal(state()->heard, "");
}

static void events_come_in_order_and_never_recurse(void **unused) {
    engine_start(NULL);
    engine_frame_with(RKN_PHASE_TICK, publish_several);
    assert_string_equal(state()->heard, "Aa1BbCc");
}

static void swap_listeners(game *g, const ping *event) {
    hear(g, '-');
    assert_true(rkn_unsubscribe(g->first));
    assert_true(rkn_unsubscribe(g->second));
    assert_false(rkn_unsubscribe(g->second));
    rkn_subscribe(ping, hear_loudly);
    rkn_publish(ping, 'c');
}

static void publish_to_changing_listeners(void) {
    state()->first = rkn_subscribe(ping, swap_listeners);
    state()->second = rkn_subscribe(ping, hear_ping);
    rkn_publish(ping, 'a');
    rkn_publish(ping, 'b');
    assert_false(rkn_unsubscribe((rkn_subscription){0}));
}

static void a_handler_gets_what_is_published_while_it_is_subscribed(void **unused) {
    engine_start(NULL);
    engine_frame_with(RKN_PHASE_TICK, publish_to_changing_listeners);
    assert_string_equal(state()->heard, "-C");
}

static void add_to(game *g, const pong *event, int64_t which) { g->totals[which] += event->copies; }

static void subscribe_totals(void) {
    rkn_subscribe(pong, (add_to, 0), .group = "");
    rkn_events_use_group("level");
    rkn_subscribe(pong, (add_to, 1));
    rkn_publish(pong, 1);
}

static void leave_level(void) {
    rkn_events_release_group("level");
    rkn_publish(pong, 10);
}

static void subscribing_twice_counts_once_and_groups_end_together(void **unused) {
    engine_start(NULL);
    engine_frame_with(RKN_PHASE_TICK, subscribe_totals);
    engine_frame_with(RKN_PHASE_TICK, subscribe_totals);
    engine_frame_with(RKN_PHASE_TICK, leave_level);
    assert_int_equal(state()->totals[0], 12);
    assert_int_equal(state()->totals[1], 2);
}

static void serve(game *g, const ping *event) { rkn_publish(pong, event->letter); }

static void multiply(game *g, const pong *event) {
    g->count++;
    for (int i = 0; i < event->copies; i++) rkn_publish(ping, (char)event->copies);
}

static int copies;

static void start_chain(void) {
    rkn_subscribe(ping, serve);
    rkn_subscribe(pong, multiply);
    rkn_publish(pong, copies);
}

static void expect_runaway(int most_handled) {
    engine_start(NULL);
    engine_frame_with(RKN_PHASE_TICK, start_chain);
    assert_int_equal(engine_logged("runaway"), 1);
    assert_logged("ping -> pong -> ping");
    int handled = state()->count;
    assert_in_range(handled, 100, most_handled);
    engine_frames(2);
    assert_int_equal(state()->count, handled);
}

static void an_endless_chain_is_stopped_and_named(void **unused) {
    copies = 1;
    expect_runaway(1000);
}

static void a_multiplying_chain_is_stopped_and_named(void **unused) {
    copies = 3;
    expect_runaway(100000);
}

static void pause_and_publish(void) {
    rkn_time_set_paused(true);
    rkn_subscribe(ping, hear_ping);
    rkn_publish(ping, 'p');
}

static void events_are_delivered_during_a_pause(void **unused) {
    engine_start(NULL);
    engine_frame_with(RKN_PHASE_UI, pause_and_publish);
    assert_string_equal(state()->heard, "p");
}

static rkn_buffer saved;

static void save_with_a_queue(void) {
    subscribe_totals();
    assert_true(rkn_encode_world(&saved, 0));
}

static void subscriptions_and_queued_events_are_saved(void **unused) {
    engine_start(NULL);
    engine_frame_with(RKN_PHASE_TICK, save_with_a_queue);
    engine_frame_with(RKN_PHASE_TICK, leave_level);
    assert_true(rkn_decode_world(rkn_buffer_bytes(&saved)));
    assert_int_equal(state()->totals[1], 0);
    engine_frames(1);
    assert_int_equal(state()->totals[1], 1);
    rkn_buffer_free(&saved);
}

static void publish_unheard(void) {
    uint64_t before = 0, after = 1;
    assert_true(rkn_hash_world(&before));
    assert_false(rkn_has_subscribers(ping));
    assert_true(rkn_publish(ping, 'a'));
    assert_true(rkn_hash_world(&after));
    assert_int_equal(before, after);
}

static void an_unheard_event_leaves_no_trace(void **unused) {
    engine_start(NULL);
    engine_frame_with(RKN_PHASE_TICK, publish_unheard);
}

static void publish_in_draw(void) { assert_false(rkn_publish(ping, 'a')); }

static void draw_cannot_publish(void **unused) {
    engine_start(NULL);
    engine_frame_with(RKN_PHASE_DRAW, publish_in_draw);
    assert_logged("cannot publish here");
}

TESTS(cmocka_unit_test(events_come_in_order_and_never_recurse),
      cmocka_unit_test(a_handler_gets_what_is_published_while_it_is_subscribed),
      cmocka_unit_test(subscribing_twice_counts_once_and_groups_end_together),
      cmocka_unit_test(an_endless_chain_is_stopped_and_named),
      cmocka_unit_test(a_multiplying_chain_is_stopped_and_named),
      cmocka_unit_test(events_are_delivered_during_a_pause),
      cmocka_unit_test(subscriptions_and_queued_events_are_saved),
      cmocka_unit_test(an_unheard_event_leaves_no_trace), cmocka_unit_test(draw_cannot_publish))
