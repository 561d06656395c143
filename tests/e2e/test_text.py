"""Text in the real program, judged against FreeType, and the font viewer."""

import unittest
from pathlib import Path

import numpy
from PIL import Image, ImageDraw, ImageFont

import support

FONTS = Path("/usr/share/fonts")
GO = FONTS / "fonts-go/Go-Regular.ttf"
KERNED = FONTS / "truetype/dejavu/DejaVuSans.ttf"
CFF = FONTS / "opentype/cantarell/Cantarell-Regular.otf"
CHINESE = FONTS / "truetype/droid/DroidSansFallbackFull.ttf"

SPECIMEN = """
#include <rekindle.h>
typedef struct { rkn_font font; } game;
static void init(game *g) { g->font = rkn_font_load("asset:/font.ttf"); }
static void draw(const game *g) {
    rkn_draw_text(.text = "%s", .font = g->font, .size = 128, .pos = {{20, 150}}, .valign = RKN_VALIGN_BASELINE);
}
RKN_GAME(game, .init = init, .draw = draw);
"""

MEASURER = """
#include <rekindle.h>
typedef struct { rkn_font font; float widths; } game;
static void init(game *g) {
    g->font = rkn_font_load("asset:/font.ttf");
    rkn_font_add_fallback((rkn_font){0}, g->font);
}
static void tick(game *g, float dt) { g->widths += rkn_text_measure(.text = "AVATAR ☃", .font = g->font).bounds.w; }
static void draw(const game *g) { rkn_draw_text(.text = "AVATAR ☃", .outline = 1); }
RKN_GAME(game, .init = init, .tick = tick, .draw = draw);
"""


@unittest.skipUnless(all(path.exists() for path in (GO, KERNED, CFF, CHINESE)), "run tools/packages test for fonts")
class Text(support.Case):
    def test_shapes_and_kerning_agree_with_freetype(self):
        for path, text in ((GO, "Grüße ç"), (KERNED, "AVATAR To"), (CFF, "AVATAR gé"), (CHINESE, "东京龘")):
            with self.subTest(font=path.name):
                self.write("assets/font.ttf", path.read_bytes())
                self.rekindle("run", self.compile(SPECIMEN % text), "--headless", "--ticks", 3, "--screenshot", "out.png",
                              "--set", "modules.render=soft", "--set", "window.size=800x200")
                # At eight times the size, FreeType's hints and rounded advances no longer matter.
                large = Image.new("L", (6400, 1600))
                ImageDraw.Draw(large).text((160, 1200), text, 255, ImageFont.truetype(str(path), 1024), anchor="ls")
                expected = numpy.asarray(large.reduce(8), dtype=int)
                found = numpy.asarray(self.image("out.png").getchannel("R"), dtype=int)
                self.assertLess(abs(found - expected).sum() / expected.sum(), 0.08)

    def test_measuring_replays_on_any_screen_and_fallbacks_are_saved_by_path(self):
        self.write("assets/font.ttf", KERNED.read_bytes())
        common = ("run", self.compile(MEASURER), "--headless", "--hash")
        recorded = self.rekindle(*common, "--ticks", 9, "--record", "run.replay", "--save", "end.save",
                                 "--set", "modules.render=null")
        replayed = self.rekindle(*common, "--replay", "run.replay", "--set", "modules.render=soft", "--set", "window.scale=2")
        self.assertEqual(recorded.stdout, replayed.stdout)
        self.assertIn("asset:/font.ttf", str(self.dump("end.save")["blocks"]["text.fallbacks"]))

    def test_the_viewer_shows_a_specimen_on_a_clear_ground_and_refuses_half_a_font(self):
        pictures = []
        for path in (KERNED, CHINESE):
            self.rekindle("view", path, "--headless", "--screenshot", "out.png", "--set", "modules.render=soft")
            pictures.append(self.image("out.png"))
            self.assertEqual(pictures[-1].getchannel("A").getextrema(), (0, 255))
        self.assertNotEqual(pictures[0].tobytes(), pictures[1].tobytes())
        self.write("half.ttf", GO.read_bytes()[:70000])
        refused = self.rekindle("view", "half.ttf", "--headless", "--screenshot", "half.png", status=1)
        self.assertRegex(refused.stderr, "half.ttf.*cut short")
