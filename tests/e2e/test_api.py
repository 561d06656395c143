"""The public headers: each stands alone, what was promised holds, and the manual's code compiles."""

import re
import shutil
import subprocess

import support

INCLUDE = support.ROOT / "include"
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Wconversion", "-Wpadded", "-Werror"]
INSTALLED_GCC = ["gcc", "-isystem", INCLUDE]  # It says less about system headers.
PAGES = [support.ROOT / "README.md", *sorted((support.ROOT / "docs").glob("*.md"))]

CALLBACKS = """\
#include <rekindle.h>
typedef struct { float size; int count; } game;
typedef struct { int points; } scored;
typedef struct { int damage; } hurt;
void plain(game *g);
void valued(game *g, int64_t value);
void with_dt(game *g, float dt);
void with_entity(game *g, rkn_entity entity);
void with_pointer(game *g, scored *other);
void without_game(int64_t value);
void drawing(const game *g);
int returning(game *g);
void on_scored(game *g, const scored *event);
void on_scored_valued(game *g, const scored *event, int64_t value);
void on_scored_copy(game *g, scored event);
void of_another(hurt *other);
void calls(game *g);
"""
RIGHT_IN_BOTH_LANGUAGES = [
    "rkn_timer_start(3, plain)", "rkn_timer_start(g->size, NULL, .clock = RKN_CLOCK_REAL)",
    "rkn_timer_start(.5f, (valued, g->count), .repeats = 2)", "rkn_timer_start(1, (g->count ? plain : NULL))",
    "rkn_subscribe(scored, on_scored)", 'rkn_subscribe(scored, (on_scored_valued, 1), .group = "hud")',
    "rkn_publish(scored, .points = 1)", 'rkn_scene_switch(game, .name = "a", .enter = plain, .tick = with_dt, .draw = drawing)',
    'rkn_ui_button("Go")', 'rkn_ui_button("Go", .focus = true)']
RIGHT_IN_C = [
    "rkn_ui_begin_panel()", "rkn_draw_rect(.rect = {1, 2, 3, 4}, .color = RKN_BLACK)", 'rkn_ui_slider("Size", &g->size, .max = 9)',
    'rkn_draw_circle(.radius = rkn_text_measure(.text = "a").bounds.w)', 'rkn_ui_label(rkn_text_format("%d", g->count))',
    'rkn_ui_list("Mode", &g->count, (const char *[]){"easy", "hard"}, 2)', 'rkn_ui_label((const char *[]){"a", "b"}[g->count])',
    'rkn_ui_list("Mode", &g->count, .items = (const char *[]){"a", "b", "c"}, .count = 3)']
WRONG_CALLBACKS = [
    *(f"rkn_timer_start(1, {fire})" for fire in ("valued", "with_dt", "without_game", "returning", "g", "(plain, 1)", "(with_dt, 1)",
                                                 "(with_entity, 1)", "(with_pointer, 1)")),
    *(f"rkn_subscribe(scored, {handler})" for handler in ("plain", "valued", "on_scored_valued", "on_scored_copy", "(on_scored, 1)")),
    "rkn_subscribe(hurt, on_scored)", "rkn_subscribe(hurt, (on_scored_valued, 1))",
    *(f'rkn_scene_switch(game, .name = "a", {field})' for field in (".enter = with_dt", ".exit = of_another", ".ui = valued",
                                                                     ".tick = plain", ".draw = plain"))]
UNNAMED_OPTIONS = [
    "rkn_draw_rect(1, 2, 3, 4)", "rkn_draw_circle(.5f, 2)", 'rkn_draw_text("Hello", 10, 10)', "rkn_animate(rkn_entity_create(), 1)",
    "rkn_level_style(rkn_entity_create(), 1)", "RKN_MAKE(rkn_rect_desc, RKN_RECT_DEFAULTS, 1)", "rkn_timer_start(1, plain, 5)",
    'rkn_subscribe(scored, on_scored, "hud")', 'rkn_scene_switch(game, "cave")', 'rkn_ui_label("Score: %d", 1)',
    'rkn_ui_slider("Size", &g->size, 0, 10)', 'rkn_ui_list("Mode", &g->count, 0, 0, 4)',
    "rkn_add(rkn_entity_create(), rkn_transform, 1, 2)"]


def check_syntax(compiler, *words, include=INCLUDE):
    return subprocess.run([compiler, "-fsyntax-only", f"-I{include}", *map(str, words)], capture_output=True, text=True)


class Api(support.Case):
    def test_each_header_compiles_alone_as_c_and_as_cpp(self):
        headers = [path.relative_to(INCLUDE) for path in INCLUDE.rglob("*.h")]
        sources = [self.write(f"{header.stem}.c", f"#include <{header}>\ntypedef int something;\n") for header in headers]
        for command in (["gcc", "-std=c17", *STRICT], ["clang", "-std=c17", *STRICT],
                        ["g++", "-xc++", "-std=c++20", "-Wall", "-Wextra", "-Werror"]):
            self.assertEqual(check_syntax(*command, *sources).stderr, "", command[0])

    def calling(self, calls):
        body = "".join(f"{call};\n" for call in calls)
        return self.write("source.c", f'{CALLBACKS}void calls(game *g) {{\n{body}}}\n')

    def errors_by_call(self, calls, *command):
        """Each is compiled alone, so that one error cannot stand in for another."""
        return {call: re.findall("error: (.*)", check_syntax(*command, self.calling([call])).stderr) for call in calls}

    def test_right_calls_compile_without_a_word(self):
        for command in (["gcc"], INSTALLED_GCC, ["clang"]):
            self.assertEqual(check_syntax(*command, "-std=c17", *STRICT, "-Wno-padded",
                                          self.calling(RIGHT_IN_BOTH_LANGUAGES + RIGHT_IN_C)).stderr, "")
        for compiler in ("g++", "clang++"):
            self.assertEqual(check_syntax(compiler, "-xc++", "-std=c++20", "-Wall", "-Wextra",
                                          self.calling(RIGHT_IN_BOTH_LANGUAGES)).stderr, "")

    def test_a_callback_of_the_wrong_type_does_not_compile(self):
        for command in (INSTALLED_GCC, ["clang"], ["g++", "-xc++", "-std=c++20"]):
            errors = self.errors_by_call(["rkn_timer_start(1, plain)", *WRONG_CALLBACKS], *command)
            self.assertEqual([call for call in errors if errors[call]], WRONG_CALLBACKS, command[0])

    def test_an_option_without_its_name_does_not_compile(self):
        for compiler in ("gcc", "clang"):
            for call, errors in self.errors_by_call(UNNAMED_OPTIONS, compiler).items():
                self.assertIn("takes its options by name", "".join(errors[:1]), f"{compiler}: {call}")
            self.assertIn("takes its text first", check_syntax(compiler, self.calling(['rkn_ui_button(.text = "Go")'])).stderr)
            self.assertIn("takes its options by name", check_syntax(compiler, self.write("game.c", f"{CALLBACKS}RKN_GAME(game, plain);")).stderr)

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

    def test_sources_written_for_each_release_still_compile(self):
        self.assertEqual(check_syntax("cc", "-Wall", *(support.ROOT / "tests/abi").glob("*/*.c")).stderr, "")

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

    def test_each_link_leads_to_a_file_and_a_heading_in_it(self):
        def prose(page):
            return re.sub(r"(?ms)^```.*?^```", "", page.read_text())

        for page in [*PAGES, *(path for folder in ("game", "tests") for path in (support.ROOT / folder).rglob("*.md"))]:
            for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose(page)):
                target = page.parent / (path or page.name)
                self.assertTrue(target.exists(), f"{page} links to {path}")
                if anchor:
                    headings = re.findall(r"(?m)^#+ (.*)", prose(target))
                    self.assertIn(anchor, [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings], page)
