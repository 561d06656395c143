"""Saves across compilers, stripped builds and releases; `rekindle dump` and `rekindle schema`."""

import re
import subprocess

import migrating
import support

FIXTURE = support.ROOT / "tests/fixtures/format-1.save"

TYPES = r"""
typedef struct node { int value; struct node *next; } node;
typedef enum { SOLID = 1, HOT = 2, WET = 4 } flags;
typedef struct { FIELDS } game;
static int think(void) { return 42; }
static const short table[] = {5, 6, 7};
"""
FIELDS = ["vec2s pos", "char name[12]", "enum { EASY, HARD } mode", "flags flags", "rkn_texture hero", "int delta : 5",
          "bool alive", "uint64_t big", "double third", "node *ring", "int (*think)(void)", "const short *entry",
          "const char *motto", "struct { enum { IS_INT, IS_REAL } is; union { long int_; float real; } as; } cell"]
INIT = r"""
static void init(game *g) {
    *g = (game){.pos = {{1.5f, 0.1f}}, .name = "Spël \"1\"", .mode = HARD, .flags = SOLID | WET, .delta = -3,
                .alive = true, .big = UINT64_MAX, .third = 1.0 / 3, .think = think, .entry = &table[2], .motto = "go",
                .cell = {IS_REAL, {.real = 2}}, .hero = rkn_texture_load("asset:/hero.png"), .ring = rkn_new(node)};
    *g->ring = (node){8, g->ring};
    // A type named inside a descriptor that is otherwise constant.
    EXPECT(rkn_world_block(.name = "blank", .type = RKN_TYPE(node))->stride == sizeof(node));
}
"""
CHECK = r"""
static void check(game *g) {
    EXPECT(g->pos.y == 0.1f && g->mode == HARD && g->delta == -3 && g->big == UINT64_MAX && g->cell.as.real == 2);
    EXPECT(g->think == think && g->entry == &table[2] && g->ring->next == g->ring && g->ring->value == 8);
    SAME(g->motto, "go");
    if (LOADED) print_hash();
    rkn_texture hero = rkn_texture_load("asset:/hero.png");
    EXPECT(memcmp(&g->hero, &hero, sizeof hero) == 0);
}
"""


def types(fields=FIELDS):
    return TYPES.replace("FIELDS", "; ".join(fields) + ";")


class SaveFormat(migrating.Case):
    def strip(self, name):
        self.rekindle("schema", name, "-o", name)
        subprocess.run(["strip", "--strip-all", self.folder / name], check=True)
        self.assertNotIn(b".debug_info", (self.folder / name).read_bytes())

    def test_dump_prints_the_game_without_the_game(self):
        self.assertEqual(self.dump(FIXTURE)["game"], {
            "pos": {"x": 1.5, "y": 0.1}, "name": 'Spël "1"', "mode": "HARD", "flags": "SOLID|WET",
            "hero": "asset:/hero.png", "delta": -3, "alive": True, "big": 2**64 - 1, "third": 1 / 3,
            "ring": "&heap:node[0]", "think": "&think", "entry": "&table[2]", "motto": "go",
            "cell": {"is": "IS_REAL", "as": {"real": 2}}})

    def test_dump_names_the_file_and_what_is_wrong_with_it(self):
        for contents, cause in ((b"", "empty"), (b"hello", "not a Rekindle save"), (FIXTURE.read_bytes()[:-1], "checksum")):
            self.write("bad.save", contents)
            self.assertRegex(self.rekindle("dump", "bad.save", status=1).stderr, f"bad.save: .*{cause}")

    def test_a_stored_save_of_this_format_still_loads(self):
        self.build_new(types() + CHECK)
        self.assert_checked(self.load(FIXTURE))

    def test_saves_pass_between_a_stripped_build_and_a_development_one(self):
        for stripped in ("old.so", "new.so"):
            self.build_old(types() + INIT, *["-O2"] * (stripped == "old.so"))
            self.build_new(types() + CHECK, *["-O2"] * (stripped == "new.so"))
            self.strip(stripped)
            self.assert_checked(self.reload())
            self.assert_checked(self.load())

    def test_a_module_without_a_schema_or_with_that_of_another_build_is_refused(self):
        self.build_old(types() + INIT)
        self.build_new(types() + CHECK)
        subprocess.run(["strip", self.folder / "new.so"], check=True)
        self.assertRegex(self.reload(), "new.so is refused: no schema: .*-g")
        self.rekindle("schema", "old.so", "-o", "old.so")
        for command in ("--dump-section .rekindle.schema=schema old.so", "--add-section .rekindle.schema=schema new.so"):
            subprocess.run(["objcopy", *command.split()], cwd=self.folder, check=True)
        self.assertIn("carries that of another build", self.reload())

    def test_a_state_too_large_to_describe_is_refused(self):
        self.build_new("typedef struct { char cells[5ul << 30]; } game; static void check(game *g) {}", "-w")
        done = self.rekindle("run", "new.so", "--ticks", 1, *migrating.QUIET, status=1)
        self.assertIn('"game" is larger than 4 GiB', done.stderr)

    def test_bytes_and_hash_do_not_depend_on_the_compiler_nor_the_hash_on_field_order(self):
        self.build_new(types(FIELDS[::-1]) + CHECK)
        saves, hashes = set(), set()
        for cc, flags in (("gcc", "-O0 -gdwarf-4"), ("gcc", "-O2 -gsplit-dwarf"), ("gcc", "-O2 -flto"),
                          ("clang", "-O0 -gdwarf-4"), ("clang", "-O2 -gdwarf-5")):
            with self.subTest(cc=cc, flags=flags):
                self.build_old(types() + INIT, *flags.split(), cc=cc)
                hashes |= set(re.findall(r"hash \w+", self.assert_checked(self.reload())))
                if "lto" not in flags:  # It forgets which file a static function came from.
                    saves.add((self.folder / "old.save").read_bytes())
        hashes |= set(re.findall(r"hash \w+", self.assert_checked(self.load())))
        self.assertEqual((len(saves), len(hashes)), (1, 1))
