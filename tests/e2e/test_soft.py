"""The soft renderer in a real window: as a fall-back from gl, and taking turns with it."""

from pathlib import Path

import numpy
from PIL import Image

import support

GAME = """
#include <rekindle.h>
typedef struct { rkn_texture texture; rkn_font font; } game;
static void init(game *g) {
    g->texture = rkn_texture_load("asset:/orange.png");
    g->font = rkn_font_load("asset:/font.ttf");
    rkn_log_info("playing");
}
static void draw(const game *g) {
    rkn_draw_stats stats;
    rkn_draw_read_stats(&stats);
    rkn_draw_clear(0x102030ff);
    rkn_draw_sprite(.texture = g->texture, .pos = {{8, 8}}, .scale_x = 4, .scale_y = 4);
    rkn_draw_text(.text = "Built in", .pos = {{50, 8}}, .size = 24, .outline = 2);
    rkn_draw_text(.text = "AB", .font = g->font, .pos = {{8, 50}}, .size = 60, .color = 0x80ff80c0);
    // Below the picture, a lamp says who drew it.
    if (stats.renderer && rkn_asset_ready(g->texture) && rkn_asset_ready(g->font))
        rkn_draw_rect(.rect = {0, 120, 160, 20}, .color = stats.renderer[0] == 's' ? 0x00ff00ff : 0x0000ffff);
}
RKN_GAME(game, .init = init, .draw = draw);
"""

LAMPS = {"soft": (0, 255, 0), "gl": (0, 0, 255)}
NO_DRIVER = {"__EGL_VENDOR_LIBRARY_FILENAMES": "/nonexistent.json"}


class Soft(support.Case):
    def setUp(self):
        super().setUp()
        self.write("assets/font.ttf", (support.ROOT / "tests/fixtures/fonts/kern.ttf").read_bytes())
        Image.new("RGB", (8, 8), (255, 128, 0)).save(self.folder / "assets/orange.png")
        self.compile(GAME)

    def configure(self, render):
        self.write("rekindle.ini", f"[window]\nsize = 160x140\n[modules]\nrender = {render}\n")

    def play(self, env=None):
        game = self.start("run", "game.so", window=True, env=env)
        game.wait_for("playing")
        self.screen.focus()
        return game

    def picture_by(self, renderer):
        self.screen.wait_for_pixel((80, 130), LAMPS[renderer])
        picture = self.screen.grab().crop((0, 0, 160, 120))
        self.assertEqual(picture.getpixel((20, 20)), (255, 128, 0))
        return numpy.asarray(picture, dtype=int)

    def test_without_a_driver_gl_falls_back_with_one_line(self):
        self.configure("gl, soft")
        game = self.play(env=NO_DRIVER)
        self.picture_by("soft")
        self.assertEqual(game.stop(), 0)
        lines = [line for line in game.output.splitlines() if "gl" in line.lower()]
        self.assertEqual(len(lines), 1, game.output)
        self.assertIn("soft", lines[0])

    def test_soft_loads_no_gl_library(self):
        self.configure("soft")
        game = self.play()
        self.picture_by("soft")
        self.assertNotRegex(Path(f"/proc/{game.pid}/maps").read_text(), r"libE?GL|_dri\.so")

    def test_swapping_during_play_keeps_textures_and_fonts(self):
        self.configure("gl")
        game = self.play()
        first = self.picture_by("gl")
        for renderer in ("soft", "gl", "soft"):
            self.configure(renderer)
            self.assertLessEqual(abs(self.picture_by(renderer) - first).max(), 2)
        self.assertEqual(game.stop(), 0)
