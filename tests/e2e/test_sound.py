"""Sound in the real program. OpenAL's own file writer stands in for a sound card."""

import shutil
import unittest
import wave

import numpy as np
import support

A_DEVICE = ("--headless", "--set", "audio.device=", "--set", "modules.render=soft", "--set", "window.size=64x64")

# Plays a ramp, and says where the music is each time that it has a new back end.
SWAPPER = r"""
#include <rekindle.h>
#include <rekindle/loader.h>
#include <stdio.h>
typedef struct { const char *back_end; } game;
static void init(game *g) { rkn_music_play(.path = "ramp.wav", .start = 2); }
static void tick(game *g, float dt) {
    if (rkn_music_time() <= 2) return; // It stands still until it has loaded.
    const char *name = rkn_intern(rkn_loader_provider("audio")->module->name);
    if (name != g->back_end) printf("%s at %f\n", g->back_end = name, rkn_music_time());
    if (rkn_time_ticks() % 20 == 0) printf("later\n");
    fflush(stdout);
}
RKN_GAME(game, .init = init, .tick = tick);
"""

# What it does next depends on what is still playing.
LISTENER = r"""
#include <rekindle.h>
typedef struct { rkn_voice voice; int plays; double heard; } game;
static void init(game *g) { rkn_music_play(.path = "ramp.wav"); }
static void tick(game *g, float dt) {
    if (!rkn_voice_playing(g->voice))
        g->voice = rkn_sound_play(.sound = rkn_music_sound(), .start = 59.8F, .pitch = 1 + g->plays++);
    g->heard += rkn_voice_time(g->voice) + rkn_music_time();
}
RKN_GAME(game, .init = init, .tick = tick);
"""

# Its first build does not call `sound`, which therefore starts in the middle of a scene.
LATECOMER = r"""
#include <rekindle.h>
typedef struct { rkn_voice hum; } game;
static void in_cave(game *g, float dt) {
    rkn_log_info("in the cave");
#ifdef HUM
    rkn_sound hum = rkn_sound_create(.name = "hum", .samples = (float[]){0}, .frames = 1);
    g->hum = rkn_sound_play(.sound = hum, .loop = true);
    rkn_log_info("hum in the cave: %d", rkn_voice_playing(g->hum));
    rkn_scene_switch(game, .name = "field");
#endif
}
static void init(game *g) { rkn_scene_switch(game, .name = "cave", .tick = in_cave); }
static void tick(game *g, float dt) {
#ifdef HUM
    if (rkn_scene_switches() == 2) rkn_log_info("hum in the field: %d", rkn_voice_playing(g->hum));
#endif
}
RKN_GAME(game, .init = init, .tick = tick);
"""


@unittest.skipUnless((support.BUILD / "modules/audio-openal.so").exists()
                             and (support.BUILD / "modules/sound.so").exists(), "it was built without sound")
class Sound(support.Case):
    def setUp(self):
        super().setUp()
        self.write("alsoft.conf", "channels = stereo\nsample-type = float32\n"
                                  f"[wave]\nfile = {self.folder}/out.wav\n")
        self.environment.update(ALSOFT_CONF=str(self.folder / "alsoft.conf"), ALSOFT_DRIVERS="wave")
        (self.folder / "assets").mkdir()
        with wave.open(str(self.folder / "assets/ramp.wav"), "wb") as file:  # A sample is its time, in minutes.
            file.setparams((1, 2, 1000, 0, "NONE", ""))
            file.writeframes(np.linspace(0, 32767, 60000).astype("<i2").tobytes())

    def heard(self):
        """The left side, without its silences."""
        path = self.folder / "out.wav"
        data = path.read_bytes().partition(b"data")[2][4:] if path.exists() else b""
        left = np.frombuffer(data[:len(data) // 8 * 8], "<f4")[::2]
        return left[left != 0]

    def test_swapping_back_ends_in_the_config_keeps_the_place_in_the_music(self):
        self.write("rekindle.ini", "[modules]\naudio = null\n")
        game = self.start("run", self.compile(SWAPPER), *A_DEVICE)
        times = [float(game.wait_for(r"^null at (\S+)")[1])]
        for back_end in ("openal", "null", "openal"):
            game.wait_for("later")
            game.wait_for("later")
            (self.folder / "out.wav").unlink(missing_ok=True)
            self.write("rekindle.ini", f"[modules]\naudio = {back_end}\n")
            times.append(float(game.wait_for(rf"^{back_end} at (\S+)")[1]))
            self.assertGreater(times[-1], times[-2] + 0.3)
            if back_end == "openal":
                support.wait_until(lambda: len(self.heard()) > 2000, lambda: f"sound after:\n{game.output}")
                self.assertAlmostEqual(np.median(self.heard()[:2000]) * 60, times[-1], delta=0.1)
        self.assertEqual(game.stop(), 0)
        self.assertNotIn("never freed", game.output)

    def test_a_scene_ends_its_voices_although_sound_started_after_it(self):
        game = self.start("run", self.compile(LATECOMER), "--headless", "--set", "modules.render=null")
        game.wait_for("in the cave")
        self.compile(LATECOMER, "game.so", "-DHUM")
        game.wait_for("hum in the cave: 1")
        self.assertEqual(game.wait_for(r"hum in the field: (\d)")[1], "0")

    def test_a_game_is_the_same_with_a_device_and_without(self):
        game = self.compile(LISTENER)
        hashes = {self.rekindle("run", game, *A_DEVICE, "--ticks", 200, "--hash", "--save", "end.save", "--set",
                                f"modules.audio={back_end}").stdout for back_end in ("openal", "null")}
        self.assertEqual(len(hashes), 1)
        self.assertGreater(self.dump("end.save")["game"]["plays"], 10)

    def test_a_packed_game_plays_from_its_archive_and_runs_without_a_device(self):
        shutil.copytree(support.ROOT / "game/examples/sound", self.folder / "example")
        self.rekindle("pack", "example", "-o", "packed")
        program = self.folder / "packed/sound"
        done = self.rekindle("--ticks", 30, "--set", "modules.render=soft", program=program, window=True,
                             env={"ALSOFT_DRIVERS": "alsa", "ALSA_CONFIG_PATH": str(self.write("no-cards.conf", ""))})
        self.assertRegex(done.stderr, r"\A[^\n]*the game is silent[^\n]*\n\Z")

        game = self.start(*A_DEVICE, "--set", "volume.effects=0", program=program)
        support.wait_until(lambda: np.abs(self.heard()).max(initial=0) > 0.1, "music")
        self.assertEqual(game.stop(), 0)
