"""Pictures from the real program: screenshots, swapping the renderer, reloading, and `rekindle view`."""

import io
import os
import struct
import zlib

import support
from PIL import Image, ImageChops

RED, GREEN, BLUE, BLACK = (255, 0, 0), (0, 255, 0), (0, 0, 255), (0, 0, 0)

GAME = r"""
#include <rekindle.h>
#include <stdio.h>
#include <string.h>

typedef struct { rkn_texture file; rkn_shader shader; } game;

static void init(game *g) {
    g->file = rkn_texture_load("asset:/hero.png");
    g->shader = rkn_shader_load("asset:/paint.glsl");
}

static void draw(const game *g) {
    static const char *renderer = "";
    static rkn_texture made, canvas;
    if (!made.id) { // Once only, so that nothing but the engine can bring them back.
        made = rkn_texture_create(.name = "made", .pixels = "\0\377\0\377", .width = 1, .height = 1);
        canvas = rkn_texture_canvas("canvas", 20, 20);
        rkn_draw_push_canvas(canvas);
        rkn_draw_rect(.rect = {0, 0, 20, 10}, .color = 0x0000ffff);
        rkn_draw_pop();
    }
    rkn_draw_sprite(.texture = g->file);
    rkn_draw_sprite(.texture = made, .pos = {{20, 0}}, .scale_x = 20, .scale_y = 20);
    rkn_draw_sprite(.texture = canvas, .pos = {{40, 0}});
    static rkn_quad kept[1024];
    for (int i = 0; i < 1024; i++) kept[i] = (rkn_quad){{88, 40, 4, 4}, 0, 0, 1, 1, RKN_WHITE, 0};
    rkn_draw_quads(.texture = made, .quads = kept, .count = 1024, .version = 1);
    rkn_draw_text(.text = "Text", .pos = {{0, 24}});
    rkn_draw_push_shader(g->shader);
    rkn_draw_rect(.rect = {60, 0, 20, 20});
#ifdef FAULT
    rkn_draw_push_canvas(canvas);
    rkn_draw_quads(.texture = made, .quads = (const rkn_quad *)8, .count = 5);
#endif

    rkn_draw_stats stats;
    rkn_draw_read_stats(&stats);
    if (stats.passes && strcmp(stats.renderer, renderer)) printf("drawing with %s\n", renderer = stats.renderer);
    fflush(stdout);
}

RKN_GAME(game, .init = init, .draw = draw);
"""


def encoded(image, kind="PNG", **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def painting(color):
    return f"vec4 shade(vec2 uv, vec4 tint) {{\n    return vec4({color}, 1);\n}}\n"


def largest_difference(a, b):
    return max(high for _, high in ImageChops.difference(a, b).getextrema())


class Pictures(support.Case):
    def setUp(self):
        super().setUp()
        self.write("assets/hero.png", encoded(Image.new("RGB", (20, 20), RED)))
        self.write("assets/paint.glsl", painting("1, 0, 1"))
        self.choose("gl")
        self.compile(GAME)

    def choose(self, renderer):
        path = self.write("next.ini", f"[window]\nsize = 96x48\n[modules]\nrender = {renderer}\n")
        os.replace(path, self.folder / "rekindle.ini")

    def play(self):
        game = self.start("run", "game.so", window=True)
        game.wait_for("drawing with gl")
        self.screen.focus()
        self.screen.wait_for_pixel((5, 5), RED)
        self.screen.wait_for_pixel((65, 5), (255, 0, 255))
        return game

    def picture(self):
        return self.screen.grab().crop((0, 0, 96, 48))

    def test_a_screenshot_is_the_last_frame_with_every_renderer(self):
        for renderer, colors in (("gl", [RED, GREEN, BLUE]), ("soft", [RED, GREEN, BLUE]), ("null", [BLACK] * 3)):
            self.rekindle("run", "game.so", "--headless", "--ticks", 2, "--screenshot", "shot.png",
                          "--set", f"modules.render={renderer}")
            shot = self.image("shot.png")
            self.assertEqual(shot.size, (96, 48))
            self.assertEqual([shot.getpixel((x, 5)) for x in (5, 25, 45)], [(*color, 255) for color in colors])

    def test_a_screenshot_that_cannot_be_written_fails(self):
        done = self.rekindle("run", "game.so", "--headless", "--ticks", 1, "--screenshot", "game.so/shot.png",
                             "--set", "modules.render=null", status=1)
        self.assertIn("cannot write the screenshot", done.stderr)

    def test_the_same_picture_returns_after_each_swap(self):
        game = self.play()
        before = self.picture()
        self.assertEqual([before.getpixel((45, y)) for y in (5, 15)], [BLUE, BLACK])
        unshaded = before.copy()
        unshaded.paste((255, 255, 255), (60, 0, 80, 20))
        for renderer, expected in (("null", None), ("soft", unshaded), ("gl", before), ("null", None), ("gl", before)):
            self.choose(renderer)
            game.wait_for(f"drawing with {renderer}")
            if expected:
                support.wait_until(lambda: largest_difference(self.picture(), expected) <= 2, f"{renderer}'s picture")
        self.assertEqual(game.stop(), 0)
        self.assertNotIn("never freed", game.output)

    def test_saved_files_reload_and_broken_ones_leave_the_last_good(self):
        game = self.play()
        self.write("assets/paint.glsl", painting("1, 1, 0"))
        self.screen.wait_for_pixel((65, 5), (255, 255, 0))
        self.write("assets/paint.glsl", painting("oops"))
        game.wait_for(r"asset:/paint\.glsl:2: .*oops")
        larger = encoded(Image.new("RGB", (20, 22), BLUE))
        self.write("assets/hero.png", larger[:50])
        game.wait_for("hero.png")
        for renderer in ("null", "gl"):
            self.choose(renderer)
            game.wait_for(f"drawing with {renderer}")
        self.screen.wait_for_pixel((65, 5), (255, 255, 0))
        self.screen.wait_for_pixel((5, 5), RED)
        self.write("assets/hero.png", larger)
        self.screen.wait_for_pixel((5, 21), BLUE)

    def test_drawing_goes_on_after_a_fault_in_the_middle_of_it(self):
        game = self.play()
        self.compile(GAME, "game.so", "-DFAULT")
        game.wait_for("(?i)rolled back")
        self.compile(GAME.replace("{60, 0, 20, 20}", "{60, 0, 30, 20}"))
        self.screen.wait_for_pixel((85, 5), (255, 0, 255))
        self.assertEqual(game.stop(), 0)

    def test_without_a_driver_gl_gives_way_to_soft(self):
        self.choose("gl, soft")
        done = self.rekindle("run", "game.so", "--headless", "--ticks", 2,
                             env={"__EGL_VENDOR_LIBRARY_FILENAMES": str(self.folder / "none.json")})
        self.assertIn("drawing with soft", done.stdout)
        self.assertEqual(len([line for line in done.stderr.splitlines() if "gl cannot start" in line]), 1, done.stderr)


def conforming_pixels(path):
    """Pillow's decoding, mended where it clips 16-bit grey or compares a colour key at the wrong depth."""
    with Image.open(path) as image:
        depth, key = path.read_bytes()[24], image.info.get("transparency")
        if image.mode == "I":
            return [(value >> 8,) * 3 + (0 if value == key else 255,) for value in image.getdata()]
        if key is not None and image.mode == "L":
            image.info["transparency"] = key * 255 // (2**depth - 1)
        if key is not None and image.mode == "RGB" and depth == 16:
            image.info["transparency"] = tuple(value >> 8 for value in key)
        return list(image.convert("RGBA").getdata())


class Viewer(support.Case):
    SAMPLE = Image.merge("RGBA", [Image.linear_gradient("L").rotate(turn).resize((40, 24)) for turn in (0, 90, 180, 270)])

    def view(self, path, **options):
        # An image's screenshot is its own pixels, whatever the renderer.
        return self.rekindle("view", path, "--screenshot", "out.png", "--set", "modules.render=null", **options)

    @support.needs_corpus
    def test_every_png_of_the_corpus_is_exact(self):
        paths = sorted((support.CORPUS / "png").glob("*.png"))
        self.assertGreater(len(paths), 100)
        wrong = []
        for path in paths:
            self.view(path)
            if list(self.image("out.png").getdata()) != conforming_pixels(path):
                wrong.append(path.name)
        self.assertEqual(wrong, [])

    def test_jpeg_tga_and_bmp_load_and_are_refused_when_cut_short(self):
        for name, kind, mode, options in (("a.jpg", "JPEG", "RGB", {"subsampling": 0}),
                                          ("b.JPEG", "JPEG", "RGB", {"progressive": True, "subsampling": 0}),
                                          ("c.tga", "TGA", "RGBA", {}), ("d.tga", "TGA", "RGBA", {"rle": True}),
                                          ("Spël 游戏.bmp", "BMP", "RGB", {}), ("f.png", "PNG", "RGBA", {})):
            with self.subTest(name):
                file = encoded(self.SAMPLE.convert(mode), kind, **options)
                self.view(self.write(name, file))
                self.assertLessEqual(largest_difference(self.image("out.png"), self.image(name)), 3 * (kind == "JPEG"))
                self.assertIn(name.lower(), self.view(self.write(name, file[:-30]), status=1).stderr.lower())
                self.view(self.write(name, file[:100]), status=1)

    def test_a_large_picture_keeps_its_size(self):
        wide = self.SAMPLE.resize((9000, 30))
        self.rekindle("view", self.write("wide.png", encoded(wide)), "--screenshot", "out.png")
        self.assertEqual(largest_difference(self.image("out.png"), wide), 0)

    def test_what_cannot_be_shown_is_named_and_fails(self):
        header = b"IHDR" + struct.pack(">IIBBBBB", 20000, 10, 8, 6, 0, 0, 0)
        vast = encoded(self.SAMPLE)[:12] + header + struct.pack(">I", zlib.crc32(header)) + encoded(self.SAMPLE)[33:]
        for name, contents, cause in (("notes.txt", "hello", "PNG, JPEG"), ("empty.png", "", "is empty"),
                                      ("text.png", "hello", "not a PNG"), ("vast.png", vast, "20000x10"),
                                      ("hero.png", b"\x80\0\0\0\xe0\xa5" + bytes(122), "Aseprite.*rkn_sheet_load")):
            self.assertRegex(self.view(self.write(name, contents), status=1).stderr, f"{name}.*{cause}")
        self.view("absent.png", status=1)
        self.assertFalse((self.folder / "out.png").exists())

    def test_in_a_window_it_fits_the_picture_zooms_and_reloads(self):
        path = self.write("red.png", encoded(Image.new("RGB", (10, 10), RED)))
        viewer = self.start("view", path, "--set", "window.size=200x200", "--set", "modules.render=soft", window=True)
        self.screen.focus()
        self.screen.wait_for_pixel((50, 50), RED)
        self.assertNotEqual(self.screen.grab().getpixel((49, 50)), RED)
        self.screen.xdotool("mousemove", 100, 100, "click", 4)
        self.screen.wait_for_pixel((40, 50), RED)
        self.write("red.png", encoded(Image.new("RGB", (10, 10), BLUE)))
        self.screen.wait_for_pixel((40, 50), BLUE)
        self.screen.key("Escape")
        self.assertEqual(viewer.wait(), 0)
