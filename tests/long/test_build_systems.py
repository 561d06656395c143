"""The engine as other builds meet it: installed, as a subproject, as an archive, and short of libraries."""

import os
import re
import shutil
import subprocess

import support
from live_games import QUIET, Case, documented, talker
from roots import run


class Installed(Case):
    def setUp(self):
        super().setUp()
        run("meson", "install", "-C", support.BUILD, "--no-rebuild", "--destdir", self.folder / "staged")
        program, = self.folder.glob("staged/**/bin/rekindle")
        self.prefix = program.parents[1].rename(self.folder / "moved")
        self.environment["PKG_CONFIG_PATH"] = str(self.prefix / "lib/pkgconfig")

    def assert_builds_and_reloads(self, build_file, marker, command, output):
        self.write(f"p/{build_file}", documented("live.md", marker))
        self.write("p/rekindle.ini", f'[build]\ncommand = "{command}"\noutput = {output}\n')
        self.write("p/src/game.c", talker("first"))
        game = self.dev("p", program=self.prefix / "bin/rekindle")
        game.wait_for("running first")
        self.write("p/src/game.c", talker("second"))
        self.assert_reloads_to(game, "second")
        self.assert_stops_cleanly(game)
        self.assertEqual(game.output.count("reloaded in"), 1, game.output)

        game = self.start("run", f"p/{output}", *QUIET, program=self.prefix / "bin/rekindle")
        game.wait_for("running second")
        self.write("p/src/game.c", talker("by hand"))
        run("sh", "-c", command, cwd=self.folder / "p", env=self.environment)
        self.assert_reloads_to(game, "by hand")

    def test_make(self):
        self.assert_builds_and_reloads("Makefile", "game.so: src", "make", "game.so")

    def test_cmake(self):
        self.assert_builds_and_reloads("CMakeLists.txt", "add_library", "cmake -B build && cmake --build build",
                                       "build/game.so")

    def test_meson(self):
        self.assert_builds_and_reloads("meson.build", "shared_module", "test -d build || meson setup build && ninja -C build",
                                       "build/game.so")


class Sources(Case):
    def test_archive_of_meson_dist_serves_as_a_subproject(self):
        run("git", "clone", "-q", support.ROOT.as_uri(), self.folder / "clone")
        run("sh", "-c", "meson setup build && meson dist -C build --no-tests --formats gztar", cwd=self.folder / "clone")
        archive, = self.folder.glob("clone/build/meson-dist/*.tar.gz")
        shutil.unpack_archive(archive, self.folder / "p/subprojects")
        next(self.folder.glob("p/subprojects/*")).rename(self.folder / "p/subprojects/rekindle")
        self.write("p/meson.build", documented("install.md", "fallback:"))
        self.write("p/src/game.c", talker("within"))
        run("sh", "-c", "meson setup build -Doptimization=0 && ninja -C build", cwd=self.folder / "p")
        program = self.folder / "p/build/subprojects/rekindle/rekindle"
        for game in ("p/build/game.so", "p"):
            self.assertIn("running within", self.rekindle("run", game, *QUIET, "--ticks", 1, program=program).stdout)

    def setup_without(self, libraries, *options):
        """Configures against all of this machine's libraries but some."""
        known = self.folder / "pkgconfig"
        shutil.rmtree(known, ignore_errors=True)
        known.mkdir()
        for folder in reversed(run("pkg-config", "--variable", "pc_path", "pkg-config").strip().split(":")):
            if os.path.isdir(folder):
                shutil.copytree(folder, known, dirs_exist_ok=True)
        for library in libraries:
            (known / f"{library}.pc").unlink()
        shutil.rmtree(self.folder / "build", ignore_errors=True)
        return subprocess.run(["meson", "setup", self.folder / "build", support.ROOT, "--wrap-mode=nodownload", *options],
                              env={**os.environ, "PKG_CONFIG_LIBDIR": str(known), "CMAKE": "false"},
                              capture_output=True, text=True)

    def test_missing_libraries_are_named_by_their_packages(self):
        done = self.setup_without(["libzip", "glfw3", "openal"], "-Dopenal=enabled")
        self.assertNotEqual(done.returncode, 0)
        self.assertIn("apt install libglfw3-dev libzip-dev libopenal-dev", done.stdout)

    def test_modules_without_their_libraries_are_left_out(self):
        done = self.setup_without(["openal", "sndfile", "expat", "cmocka"], "-Djansson=disabled", "-Dgl=disabled",
                                  "-Doptimization=0")
        self.assertEqual(done.returncode, 0, done.stdout)
        left_out = dict(re.findall(r"(\S+) is left out: it needs (\S+)", done.stdout))
        self.assertEqual((left_out["render-gl"], left_out["tests"]), ("python3-glad", "libcmocka-dev"))
        self.assertIn(left_out["tilemap"], ("libexpat1-dev", "libjansson-dev"))
        run("ninja", "-C", self.folder / "build")
        for name in ("audio-openal", "render-gl", "tilemap"):
            self.assertFalse((self.folder / f"build/modules/{name}.so").exists())
        program = self.folder / "build/rekindle"
        self.rekindle("new", "coin-run", program=program)
        self.rekindle("run", "coin-run", "--headless", "--ticks", 2, program=program)
        self.rekindle("pack", "coin-run", "-o", "dist", program=program)
        self.rekindle("--headless", "--ticks", 2, program=self.folder / "dist/coin-run")
        self.rekindle("view", support.ROOT / "assets/placeholder.png", "--screenshot", "out.png", program=program)
