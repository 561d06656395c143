"""The public headers: each stands alone, what was promised holds, and the manual's code compiles."""

import re
import shutil
import subprocess

import support

INCLUDE = support.ROOT / "include"
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Wconversion", "-Wpadded", "-Werror"]
PAGES = [support.ROOT / "README.md", *sorted((support.ROOT / "docs").glob("*.md"))]


def check_syntax(compiler, *words, include=INCLUDE):
    return subprocess.run([compiler, "-fsyntax-only", f"-I{include}", *map(str, words)], capture_output=True, text=True)


class Api(support.Case):
    def test_each_header_compiles_alone_as_c_and_as_cpp(self):
        headers = [path.relative_to(INCLUDE) for path in INCLUDE.rglob("*.h")]
        sources = [self.write(f"{header.stem}.c", f"#include <{header}>\ntypedef int something;\n") for header in headers]
        for command in (["gcc", "-std=c17", *STRICT], ["clang", "-std=c17", *STRICT],
                        ["g++", "-xc++", "-std=c++20", "-Wall", "-Wextra", "-Werror"]):
            self.assertEqual(check_syntax(*command, *sources).stderr, "", command[0])

    def test_a_game_can_be_written_in_cpp(self):
        source = ('#include <rekindle.h>\ntypedef struct { vec2s pos; } game;\n'
                  'static void tick(game *g, float dt) { g->pos.x += 60 * dt; }\n'
                  'static void draw(const game *g) {\n rkn_rect_desc box = {RKN_RECT_DEFAULTS};\n'
                  ' box.rect = rkn_rect_at(g->pos.x, 0, 4, 4);\n rkn_draw_rect_with(&box);\n}\n'
                  'RKN_GAME(game, .tick = tick, .draw = draw);\n')
        self.rekindle(self.compile(source, cc="g++"), "--headless", "--ticks", 3, "--screenshot", "out.png",
                      "--set", "modules.render=soft", "--set", "window.size=16x16")
        self.assertEqual([self.image("out.png").getpixel((x, 0))[0] for x in (2, 3, 6, 7)], [0, 255, 255, 0])

    def test_the_lock_holds_and_covers_the_headers(self):
        self.assertEqual(check_syntax("cc", support.ROOT / "tests/abi/locked.c").stderr, "")
        done = subprocess.run([support.ROOT / "tools/api", "--check"], capture_output=True, text=True)
        self.assertEqual(done.returncode, 0, done.stderr)

    def test_the_lock_catches_each_kind_of_break(self):
        include = shutil.copytree(INCLUDE, self.folder / "include")
        for name, old, new in (("time.h", "    uint64_t (*steps)(void);", "    void (*first)(void);\n    uint64_t (*steps)(void);"),
                               ("time.h", "void (*set_scale)(float scale)", "void (*set_scale)(double scale)"),
                               ("time.h", "RKN_INLINE void rkn_quit(", "RKN_INLINE void rkn_leave("),
                               ("draw.h", "    float rotation;\n    rkn_color tint;", "    rkn_color tint;\n    float rotation;"),
                               ("draw.h", "RKN_BLEND_ALPHA, RKN_BLEND_ADD", "RKN_BLEND_ADD, RKN_BLEND_ALPHA"),
                               ("texture.h", "    uint32_t id;\n} rkn_texture;", "    uint32_t id, more;\n} rkn_texture;"),
                               ("log.h", "#define rkn_log_info(", "#define rkn_log_note(")):
            with self.subTest(new):
                text = (INCLUDE / "rekindle" / name).read_text()
                self.assertIn(old, text)
                (include / "rekindle" / name).write_text(text.replace(old, new, 1))
                self.assertNotEqual(check_syntax("cc", "-w", support.ROOT / "tests/abi/locked.c", include=include).returncode, 0)
                (include / "rekindle" / name).write_text(text)

    def test_code_in_the_manual_compiles(self):
        sources = []
        for page in PAGES:
            text = page.read_text()
            for block in re.finditer(r"^```c\n(.*?)^```", text, re.M | re.S):
                line = text.count("\n", 0, block.start(1)) + 1
                sources.append(self.write(f"{page.stem}-{line}.c", f'#include <rekindle.h>\n#line {line} "{page.name}"\n{block[1]}'))
        self.assertGreater(len(sources), 20)
        self.assertEqual(check_syntax("cc", "-Wall", "-Wno-unused", "-Werror", *sources).stderr, "")

    def test_the_manual_names_only_what_exists(self):
        declared = set(re.findall(r"\b(?:rkn|RKN)_\w+", "".join(path.read_text() for path in INCLUDE.rglob("*.h"))))
        for page in PAGES:
            text = page.read_text()
            named = {name for name in re.findall(r"\b(?:rkn|RKN)_\w*[^\W_]\b(?![*.]\W)", text)}
            self.assertEqual(sorted(named - declared), [], page.name)
            for link in re.findall(r"\]\((?!http)([^)#]+)", text):
                self.assertTrue((page.parent / link).exists(), f"{page.name} links to {link}")
