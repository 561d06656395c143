"""What the loader refuses, and swapping engine modules under a running game."""

import os

import support

RUN = ("--headless", "--set", "modules.render=null")


def interface(name, major=1, minor=0, extra=""):
    return (f'typedef struct {{ int (*value)(void); {extra} }} {name}_api;\n'
            f'#define {name.upper()} "acme.{name}/{major}", "{name}", {minor}, RKN_REQUIRED\n'
            f'RKN_INTERFACE({name}, {name.upper()})\n')


def module(name, value="7", headers="", fields="", state="int calls;", **version):
    return (f"#include <rekindle.h>\n{interface(name, **version)}{headers}"
            f"typedef struct {{ {state} }} own_state;\nRKN_STATE(own_state, own);\n"
            f"static int value(void) {{ own->calls++; return {value}; }}\nstatic const {name}_api table = {{value}};\n"
            f'RKN_MODULE("{name}", .state = &rkn_state, RKN_PROVIDES(RKN_TABLE({name.upper()}, table)), {fields});\n')


def game(value="1", headers=""):
    return (f"#include <rekindle.h>\n#include <stdio.h>\n{headers}typedef struct {{ int n; }} game;\n"
            f'static void tick(game *g, float dt) {{ if (g->n++ % 6 == 0) printf("says %d\\n", {value}); fflush(stdout); }}\n'
            "RKN_GAME(game, .tick = tick);\n")


class Loader(support.Case):
    def replace_game(self, contents):
        os.replace(self.write("next.tmp", contents), self.folder / "game.so")

    def test_a_bad_build_is_refused_with_its_cure_and_the_old_goes_on(self):
        def built(source, *flags):
            return self.compile(source, "other/bad.so", *flags).read_bytes()

        self.write("rekindle.ini", "[modules]\n" + "".join(f"{name} = ./{name}.so\n" for name in ("old", "hen", "egg", "holed")))
        self.compile(module("old"), "old.so")
        self.compile(module("hen", "egg_table()->value()", interface("egg")), "hen.so")
        self.compile(module("egg", "hen_table()->value()", interface("hen")), "egg.so")
        self.compile(module("holed", extra="int (*missing)(void);"), "holed.so")
        whole = built(game("2"))
        cases = [(whole[:size], "cut short or half written; wait") for size in (0, 40, len(whole) // 2, len(whole) - 1)]
        cases += [
            (whole[:9000] + bytes(len(whole) - 9000), "half written"),
            (built("int x;"), r"no Rekindle module; end its source with RKN_GAME"),
            (built(game("2", "#undef RKN_ABI\n#define RKN_ABI 99\n")), "built for ABI 99, and this is ABI 1; build it"),
            (built(game("2"), "-s"), "-g"),
            (built(game("absent()", "int absent(void);\n")), "the symbol absent is used but not defined; define it"),
            (built(game("wind_table()->value()", interface("wind"))), "no module provides wind; install it, or name"),
            (built(game("old_table()->value()", interface("old", major=2))), r"needs version acme.old/2.0 .* provides acme.old/1.0"),
            (built(game("old_table()->value()", interface("old", minor=3))), r"needs version acme.old/1.3 .*same headers"),
            (built(game("hen_table()->value()", interface("hen"))), "form a cycle, hen -> egg -> hen; break it"),
            (built(game("holed_table()->value()", interface("holed"))), "entry 2 of its table acme.holed/1 is null"),
            (built(module("old")), 'it is the module "old", not a game'),
        ]
        run = self.start("run", self.compile(game()), *RUN)
        run.wait_for("says 1")
        for contents, message in cases:
            self.replace_game(contents)
            run.wait_for(rf"game\.so is refused: .*{message}.*The old code keeps running")
            run.wait_for("says 1")
        self.assertNotIn("says 2", run.output)
        self.replace_game(whole)
        run.wait_for(r"reloaded in \d+ ms")
        run.wait_for("says 2")
        self.assertEqual(run.stop(), 0)
        self.assertNotIn("never freed", run.output)

    def test_a_module_starts_when_first_called_reloads_and_is_replaced(self):
        self.write("rekindle.ini", "[modules]\nwind = ./wind.so\n")
        self.compile(module("wind"), "wind.so")
        run = self.start("run", self.compile(game()), *RUN)
        run.wait_for("says 1")
        self.compile(game("wind_table()->value()", interface("wind")))
        run.wait_for("says 7")
        self.compile(module("wind", "own->calls > 1 ? 100 : -1"), "wind.so")
        run.wait_for("reloaded wind in")
        self.assertEqual(run.wait_for(r"says (-1|100)")[1], "100")  # It has kept its private state.
        self.compile(module("wind", "200 + own->calls", state="long other; int calls;"), "wind.so")
        self.assertEqual(run.wait_for(r"says (2\d\d)")[1], "201")  # Its state changed shape, so it started afresh.

        self.compile(module("wind", "300", 'static bool fail(void) { return rkn_fail("becalmed"); }', ".start = fail"), "calm.so")
        self.compile(module("wind", "400"), "gale.so")
        self.write("rekindle.ini", "[modules]\nwind = ./calm.so\n")
        run.wait_for("wind cannot start: becalmed. wind keeps running")
        run.wait_for("says 2")
        self.write("rekindle.ini", "[modules]\nwind = ./calm.so, ./gale.so\n")
        run.wait_for(r"becalmed; wind uses \./gale\.so instead")
        run.wait_for("says 400")
        self.assertEqual(run.stop(), 0)
        self.assertNotRegex(run.output, "never freed|says 300")

    def test_a_call_into_a_stopped_module_names_both(self):
        late = interface("wind") + "static void late(void) { wind_table()->value(); }\n"
        self.compile(module("wind"), "wind.so")
        self.compile(module("mill", headers=late, fields=".release = late"), "mill.so")
        run = self.start("run", self.compile(game()), *RUN, "--ticks", 1, "--set", "modules.start=mill",
                         "--set", "modules.wind=./wind.so", "--set", "modules.mill=./mill.so")
        run.wait_for("error: mill called wind, which has stopped")
        self.assertEqual(run.wait(), 0)

    def test_a_game_built_against_a_shorter_table_still_links(self):
        self.compile(module("wind", minor=2, extra="int (*more)(void);").replace("{value}", "{value, value}"), "wind.so")
        done = self.rekindle("run", self.compile(game("wind_table()->value()", interface("wind"))), *RUN, "--ticks", 1,
                             "--set", "modules.wind=./wind.so")
        self.assertEqual(done.stdout, "says 7\n")
