"""Timers, subscriptions and queued events across a reload that changes their code and their structs."""

import support

GAME = r"""
#include <rekindle.h>
#include <stdio.h>
typedef struct { FIELD int count; } counter;
typedef struct { FIELD int points; } scored;
typedef struct { FIELD counter fired; counter heard; } game;
static void fire(game *g, int64_t value) {
    g->fired.count++;
    rkn_publish(scored, .points = value);
}
static void on_scored(game *g, const scored *event, int64_t value) {
    g->heard.count += rkn_entity_from_value(value).generation - 2;
    printf(NAME " %d %s\n", event->points, g->heard.count == g->fired.count && g->heard.count > AT_LEAST ? "in step" : "lost");
    fflush(stdout);
}
static void init(game *g) {
    rkn_subscribe(scored, (on_scored, rkn_entity_to_value((rkn_entity){9, 3})));
    rkn_timer_start(0.05f, (fire, 7), .repeats = RKN_REPEAT_FOREVER);
}
RKN_GAME(game, .init = init);
"""

# A save event is published after the step's last delivery, so it is still queued when --save runs.
QUEUED = r"""
#include <rekindle.h>
#include <stdio.h>
typedef struct { FIELD int ticks; } game;
static void on_save(game *g, const rkn_save_event *event) { printf("%s %d\n", event->slot, event->succeeded); }
static void init(game *g) { rkn_subscribe(rkn_save_event, on_save); }
static void tick(game *g, float dt) { if (++g->ticks == 1) rkn_save_write_world("quick"); }
RKN_GAME(game, .init = init, .tick = tick);
"""

OLD = ("-DFIELD=", '-DNAME="old"', "-DAT_LEAST=0")
NEW = ("-DFIELD=double added;", '-DNAME="new"', "-DAT_LEAST=1")
QUIET = ("--headless", "--set", "modules.render=null")


class Callbacks(support.Case):
    def test_they_run_the_new_code_on_migrated_state_after_a_reload(self):
        self.compile(GAME, "game.so", *OLD)
        game = self.start("game.so", *QUIET)
        game.wait_for("old 7 in step")
        self.compile(GAME, "game.so", *NEW)
        game.wait_for("new 7 in step")
        self.assertEqual(game.stop(), 0)
        self.assertNotIn("lost", game.output)

    def test_they_load_from_the_save_of_an_older_build(self):
        self.compile(GAME, "game.so", *OLD)
        self.rekindle("game.so", *QUIET, "--ticks", 4, "--save", "a.save")
        self.compile(GAME, "game.so", *NEW)
        self.assertEqual(self.rekindle("game.so", *QUIET, "--ticks", 2, "--load", "a.save").stdout, "new 7 in step\n")

    def test_a_queued_event_is_delivered_in_another_process(self):
        self.compile(QUEUED, "game.so", *OLD)
        self.assertEqual(self.rekindle("game.so", *QUIET, "--ticks", 1, "--save", "a.save").stdout, "")
        self.compile(QUEUED, "game.so", *NEW)
        self.assertEqual(self.rekindle("game.so", *QUIET, "--ticks", 1, "--load", "a.save").stdout, "quick 1\n")
