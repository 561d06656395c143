"""Files and assets through the real program."""

import io
import os
import re
import shutil
import zipfile

from PIL import Image

import support

GALLERY = r"""
#include <rekindle.h>
#include <stdio.h>
typedef struct { rkn_texture hero; rkn_blob level; int ready_at, events, waited; float width; char title[16]; } game;
static void on_asset(game *g, const rkn_asset_event *event) {
    g->events++;
    printf("%s version %u\n", rkn_asset_path(event->asset), event->version);
    fflush(stdout);
}
static void init(game *g) {
    rkn_subscribe(rkn_asset_event, on_asset);
    g->hero = rkn_texture_load("asset:/ART 图/Hero.png");
    g->level = rkn_blob_load("level.txt");
    snprintf(g->title, sizeof g->title, "%s", (const char *)rkn_file_read("title.txt").data);
}
static void tick(game *g, float dt) {
    if (rkn_time_ticks() == 2) puts("started"), fflush(stdout);
    g->waited += !rkn_asset_ready(g->hero);
    g->width += rkn_texture_size(g->hero).x + rkn_blob_bytes(g->level).size;
}
static void draw(const game *g) { rkn_draw_sprite(.texture = g->hero); }
RKN_GAME(game, .init = init, .tick = tick, .draw = draw);
"""

FLOOD = r"""
#include <rekindle.h>
#include <rekindle/asset_loader.h>
#include <rekindle/os.h>
#include <stdio.h>
typedef struct { uint64_t request_ns; } game;
static void tick(game *g, float dt) {
    if (rkn_time_ticks() == 1) {
        uint64_t began = rkn_os_thread_cpu_ns();
        for (int i = 0; i < 200; i++) rkn_texture_load(rkn_intern_printf("%d.png", i));
        g->request_ns = rkn_os_thread_cpu_ns() - began;
    }
    rkn_asset_stats stats;
    rkn_asset_read_stats(&stats);
    if (stats.loaded >= CANCEL_AFTER) rkn_asset_release_group("");
    if (stats.in_flight + stats.in_memory > 0) return;
    printf("%d %d %llu %f %f\n", (int)stats.loaded, (int)stats.cancelled, (unsigned long long)stats.bytes_read,
           g->request_ns / 1e6, stats.longest_seconds * 1e3);
    rkn_quit();
}
RKN_GAME(game, .tick = tick);
"""

SOFT = ("--headless", "--set", "modules.render=soft", "--set", "window.size=32x32")


def png(size, color):
    file = io.BytesIO()
    Image.new("RGB", (size, size), color).save(file, "PNG")
    return file.getvalue()


class Gallery(support.Case):
    def setUp(self):
        super().setUp()
        self.project = self.folder / "Spël 游戏"
        self.write(self.project / "assets/art 图/hero.png", png(8, (0, 200, 0)))
        self.write(self.project / "assets/level.txt", "###")
        self.write(self.project / "assets/title.txt", "Gallery")
        self.game = self.compile(GALLERY, self.project / "game.so")

    def test_a_game_runs_the_same_from_a_folder_and_a_zip_from_any_directory(self):
        def play(*words):
            done = self.rekindle(self.game, *SOFT, "--ticks", 3, "--hash", "--screenshot", self.folder / "a.png", *words, cwd="/")
            self.assertEqual(self.image("a.png").getpixel((4, 4)), (0, 200, 0, 255))
            return done.stdout, done.stderr

        from_folder = play()
        with zipfile.ZipFile(self.project / "all assets.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            for path in (self.project / "assets").rglob("*"):
                archive.write(path, path.relative_to(self.project / "assets"))
        shutil.rmtree(self.project / "assets")
        self.write(self.project / "rekindle.ini", "[mounts]\nasset = all assets.zip\n")
        self.assertEqual(play(), from_folder)

    def test_a_recording_replays_exactly_however_slow_its_loads(self):
        for recorded_delay, replayed_delay in ((0, 0.3), (0.3, 0)):
            game = self.start(self.game, *SOFT, "--record", "a.replay", "--hash", "--set", f"asset.delay={recorded_delay}")
            game.wait_for("version 1")
            game.wait_for("version 1")
            self.assertEqual(game.stop(), 0)
            self.write(self.project / "assets/title.txt", f"Changed {recorded_delay}")
            replayed = self.rekindle(self.game, *SOFT, "--replay", "a.replay", "--hash", "--set", f"asset.delay={replayed_delay}")
            self.assertEqual(replayed.stdout.split()[-1], re.search(r"^[0-9a-f]{16}$", game.output, re.M)[0])

    def test_a_saved_picture_reloads_and_a_half_written_one_does_not(self):
        game = self.start(self.game, *SOFT, "--screenshot", "a.png")
        game.wait_for("hero.png version 1")
        hero, red = self.project / "assets/art 图/hero.png", png(16, (200, 0, 0))
        hero.write_bytes(red[:len(red) // 2])
        game.wait_for("the last good one stays")
        for version in (2, 3, 4):
            os.replace(self.write(hero.with_suffix(".tmp"), png(12 + version, (200, 0, 0))), hero)
            game.wait_for(f"hero.png version {version}")
        self.assertEqual(game.stop(), 0)
        self.assertEqual(self.image("a.png").getpixel((15, 15)), (200, 0, 0, 255))

    def test_a_large_picture_that_is_sent_in_bands_arrives_whole(self):
        picture = Image.linear_gradient("L").resize((600, 1100)).convert("RGBA")
        picture.save(self.project / "assets/art 图/hero.png")
        for renderer in ("soft", "gl"):
            game = self.start(self.game, "--headless", "--set", f"modules.render={renderer}", "--set", "window.size=600x1100",
                              "--screenshot", "a.png")
            game.wait_for("hero.png version 1")
            self.assertEqual(game.stop(), 0)
            self.assertTrue(self.image("a.png").tobytes() == picture.tobytes(), renderer)

    def test_loads_in_flight_outlast_a_reload_of_the_modules_that_run_them(self):
        def install(name):
            os.replace(shutil.copy(support.BUILD / f"modules/{name}.so", self.folder / "copy"), self.folder / f"{name}.so")
            return "--set", f"modules.{name}={self.folder / name}.so"

        names = ("asset", "jobs", "vfs")
        options = [word for name in names for word in install(name)]
        game = self.start(self.game, *SOFT, *options, "--set", "asset.delay=600", "--set", "asset.timeout=0",
                          "--set", "jobs.workers=1", "--screenshot", "a.png")
        game.wait_for("started")

        # A swap cuts short the delay of the one load that has begun, if one has, and queues the other again.
        def swap_each():
            for name in names:
                install(name)
                game.wait_for("reloaded")
            return game.output.count("version 1") == 2

        support.wait_until(swap_each, lambda: game.output)
        self.assertEqual(game.stop(), 0)
        self.assertEqual(self.image("a.png").getpixel((4, 4)), (0, 200, 0, 255))


class FloodCase(support.Case):
    def flood(self, cancel_after, *words):
        """Requests 200 large images in one tick. Gives the loads done and cancelled, the files read, and two times in ms."""
        image = self.write("assets/0.png", png(1024, (1, 2, 3)))
        for number in range(1, 200):
            os.link(image, image.with_name(f"{number}.png"))
        self.compile(FLOOD, "game.so", f"-DCANCEL_AFTER={cancel_after}")
        loaded, cancelled, read, *times = map(float, self.rekindle("game.so", "--headless", *words).stdout.split())
        return loaded, cancelled, read / image.stat().st_size, times


class Flood(FloodCase):
    def test_200_images_that_are_requested_at_once_all_load(self):
        self.assertEqual(self.flood(200, "--set", "modules.render=null")[:3], (200, 0, 200))

    def test_cancelling_200_images_stops_the_reading(self):
        loaded, cancelled, read, _ = self.flood(1, "--set", "modules.render=null", "--set", "asset.delay=0.2")
        self.assertEqual(loaded + cancelled, 200)
        self.assertLess(read, 100)
