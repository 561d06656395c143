"""Someone who has never seen this repository builds it, installs it, and plays a packed game."""

import shutil

import support
from live_games import QUIET, Case
from roots import Root, needs_root

PLATFORMER = support.ROOT / "game/platformer"


@needs_root
class FreshMachine(Case):
    def setUp(self):
        super().setUp()
        self.root = Root(self.folder / "root")

    def assert_user_makes_a_game(self, program):
        self.root.shell(f"{program} new coin-run", user="player")
        command = self.root.command(f"exec {program} dev coin-run {' '.join(QUIET)}", user="player")
        game = self.start(*command[1:], program=command[0])
        game.wait_for("started in")
        self.root.shell("sed -i 's/int streak, best;/int lives, streak, best;/' coin-run/src/game.c", user="player")
        game.wait_for(r"reloaded in .*\+lives")
        self.assert_stops_cleanly(game)
        self.assertNotIn("warning", self.root.shell(f"{program} pack coin-run -o dist", user="player"))
        played = self.root.shell("dist/coin-run --headless --ticks 60 --hash", user="player")
        self.assertRegex(played, r"(?m)^[0-9a-f]{16}$")

    def test_demo_and_tests_work_from_a_clone(self):
        self.root.clone("/root/rekindle")
        self.root.shell("cd rekindle; tools/demo --headless --ticks 60; tools/test")

    def test_debian_package_is_all_that_a_user_needs(self):
        builder = Root(self.folder / "builder")
        builder.clone("/root/rekindle")
        builder.shell("rekindle/tools/deb /root")
        package, = builder.folder.glob("root/rekindle_*.deb")
        shutil.copy(package, self.root.folder / "tmp/rekindle.deb")
        self.root.install("/tmp/rekindle.deb")
        self.assertTrue((self.root.folder / "usr/share/man/man1/rekindle.1.gz").exists())
        self.assert_user_makes_a_game("rekindle")

    def test_prefix_works_once_moved_and_without_its_sources(self):
        self.root.clone("/root/rekindle")
        self.root.shell("cd rekindle; tools/packages build; meson setup build --prefix /opt/first -Dtests=disabled; "
                        "meson install -C build; cd; rm -r rekindle; mv /opt/first '/opt/Spël 游戏'")
        self.assert_user_makes_a_game("'/opt/Spël 游戏/bin/rekindle'")

    def assert_plays_with_only_x11(self, project, replay):
        """The bare system's other libraries are hidden by asking the linker which ones it loaded."""
        expected = self.rekindle("run", project, *QUIET, "--replay", replay, "--hash").stdout.splitlines()[-1]
        game = self.root.folder / "opt/game"
        self.rekindle("pack", project, "-o", game)
        shutil.copy(replay, self.root.folder / "opt/run.replay")
        program, = (path.name for path in game.iterdir() if path.is_file() and not path.suffix and path.name[0] != ".")
        self.root.install("libx11-6 libxext6")

        socket = f"/tmp/.X11-unix/X{self.screen.name[1:]}"
        self.write(f"root{socket}", "")
        mounts = f'mount --bind {socket} "$0{socket}" && mount --bind -o ro "$0/opt/game" "$0/opt/game"'
        played = self.root.shell(f"cd /; DISPLAY={self.screen.name} LD_DEBUG=files LD_DEBUG_OUTPUT=/tmp/linker "
                                 f"/opt/game/{program} --replay /opt/run.replay --hash", user="player", mounts=mounts)
        self.assertIn(expected, played.splitlines())
        loaded = next(self.root.folder.glob("tmp/linker.*")).read_text().split("calling init: ")[1:]
        for path in (entry.split("\n")[0] for entry in loaded):
            self.assertRegex(path, r"^/opt/game/|/(ld-linux|libc\.|libm\.|libdl|libpthread|libgcc_s|libX|libxcb|libbsd|libmd)")

    def test_packed_template_plays_with_only_x11(self):
        self.rekindle("new", "coin-run")
        self.rekindle("run", "coin-run", *QUIET, "--ticks", 120, "--record", "run.replay")
        self.assert_plays_with_only_x11("coin-run", self.folder / "run.replay")

    def test_packed_platformer_plays_its_whole_replay_with_only_x11(self):
        replays = [*PLATFORMER.rglob("*.replay"), *(support.ROOT / "tests").rglob("*platformer*.replay")]
        self.assertTrue(replays, "the platformer has no replay")
        self.assert_plays_with_only_x11(PLATFORMER, max(replays, key=lambda path: path.stat().st_size))
