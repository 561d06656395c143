"""Small games, and ways to run them, for the tests of building, reloading and packing."""

import re

import support

QUIET = ("--headless", "--set", "modules.render=null")

# Each build says once that it runs, and how many ticks the state has seen.
TALKER = """#include <rekindle.h>
#include <stdio.h>
typedef struct { int ticks; } game;
static void tick(game *g, float dt) {
    static const char *said;
    (void)dt;
    if (!said) printf("running %s at %d\\n", said = WORD, g->ticks), fflush(stdout);
    g->ticks++;
}
RKN_GAME(game, .tick = tick);
"""


def talker(word=None, before=""):
    return before + (TALKER.replace("WORD", f'"{word}"') if word else TALKER)


def documented(page, marker):
    """The block of code in a page of the manual that holds `marker`."""
    blocks = re.findall(r"^```[\w ]*\n(.*?)^```", (support.ROOT / "docs" / page).read_text(), re.M | re.S)
    return next(block for block in blocks if marker in block)


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


class Case(support.Case):
    def dev(self, path, *words, **options):
        return self.start("dev", path, *QUIET, *words, **options)

    def script(self, name, text):
        path = self.write(name, "#!/bin/sh\n" + text)
        path.chmod(0o755)
        return path

    def assert_reloads_to(self, game, word):
        """The new code runs, on the state of the old."""
        self.assertGreater(int(game.wait_for(rf"running {word} at (\d+)")[1]), 0)

    def assert_stops_cleanly(self, game):
        self.assertEqual(game.stop(), 0, game.output)
        self.assertNotIn("never freed", game.output)
