"""Carries the state of one build of a game into another, both by a reload and through a save.

The old source defines `game` and `init`; the new one defines `game` and `check`, which uses EXPECT.
"""

import support

PRELUDE = r"""
#include <rekindle.h>
#include <rekindle/loader.h>
#include <rekindle/os.h>
#include <rekindle/serial.h>
#include <rekindle/world.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define EXPECT(holds) ((holds) ? 0 : printf("FAILED %s\n", #holds))
#define SAME(a, b) EXPECT((a) && strcmp(a, b) == 0)
#define LOADED (getenv("LOAD") != NULL)
static inline void print_hash(void) {
    uint64_t hash = 0;
    if (rkn_hash_world(&hash)) printf("hash %016llx\n", (unsigned long long)hash);
}
"""

OLD_MAIN = r"""
static void tick(game *g, float dt) {
    rkn_buffer bytes = {0};
    if (!rkn_encode_world(&bytes, 0) || !rkn_os_replace("old.save", bytes.data, bytes.size, NULL))
        printf("not saved: %s\n", rkn_error());
    rkn_buffer_free(&bytes);
    print_hash();
    rkn_loader_offer(getenv("NEXT"), rkn_os_now_ns());
}
RKN_GAME(game, .init = init, .tick = tick, OPTIONS);
"""

NEW_MAIN = r"""
static void tick(game *g, float dt) {
    rkn_buffer bytes = {0};
    if (LOADED && !(rkn_os_read_all(getenv("LOAD"), 1 << 30, &bytes) && rkn_decode_world(rkn_buffer_bytes(&bytes))))
        printf("not loaded: %s\n", rkn_error());
    else
        check(g), puts("checked");
    rkn_buffer_free(&bytes);
    rkn_loop_exit(0);
}
RKN_GAME(game, .tick = tick, OPTIONS);
"""

QUIET = ("--headless", "--set", "modules.render=null", "--set", "modules.audio=null")


class Case(support.Case):
    def build_old(self, source, *flags, options=".version = 0", cc="cc"):
        return self.compile(PRELUDE + source + OLD_MAIN.replace("OPTIONS", options), "old.so", *flags, cc=cc)

    def build_new(self, source, *flags, options=".version = 0", cc="cc"):
        return self.compile(PRELUDE + source + NEW_MAIN.replace("OPTIONS", options), "new.so", *flags, cc=cc)

    def play(self, module, *words, **env):
        done = self.rekindle("run", module, "--ticks", 2, *QUIET, *words, env=env)
        return done.stdout + done.stderr

    def reload(self):
        return self.play("old.so", NEXT=str(self.folder / "new.so"))

    def load(self, save="old.save", *words):
        return self.play("new.so", *words, LOAD=str(save))

    def assert_checked(self, output):
        self.assertIn("checked", output)
        self.assertNotIn("FAILED", output)
        return output

    def migrate(self, old, new, *messages, options=".version = 0"):
        """Checks both ways, each of which must log the messages, and no warning unless one of them is."""
        self.build_old(old)
        self.build_new(new, options=options)
        for output in (self.reload(), self.load()):
            self.assert_checked(output)
            for message in messages:
                self.assertIn(message, output)
            for line in output.splitlines():
                if line.startswith("warning"):
                    self.assertTrue(any(message in line for message in messages), line)
