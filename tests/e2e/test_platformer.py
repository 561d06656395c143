"""The platformer: played to its end, replayed, counted, and changed while it runs."""

import os
import re
import shutil
import zipfile

import ember

ENOUGH_STEPS = 30000
TITLE_STEPS = 60
ON_A_PLANK, BEFORE_A_LANTERN, LANTERN = (824, 208), (680, 304), (712, 304)
ON_THE_FIRST_SLOPE = 330

# Gets past the title, presses keys at given steps of the level, and prints where the hero's feet are after each step.
HANDS = r"""
#include "%s/src/game.h"
#include <rekindle/device.h>
#include <stdio.h>

static const struct { int step; rkn_control control; float value; } script[] = {%s {0}};
static int step;

static void act(void) {
    const game *g = rkn_loop_game_state();
    if (g->menu == MENU_TITLE) rkn_device_inject_control(RKN_KEY_ENTER, rkn_time_steps() %% 2 && !rkn_scene_next());
    const rkn_transform *at = rkn_get(g->visit.hero, rkn_transform);
    if (!at) return;
    step++;
    for (size_t i = 0; script[i].step; i++)
        if (script[i].step == step) rkn_device_inject_control(script[i].control, script[i].value);
    printf("feet %%d %%.2f %%.2f of %%d\n", step, at->pos.x, at->pos.y, g->visit.score.sparks_in_level);
    fflush(stdout);
}

RKN_MODULE("hands", RKN_HOOKS({RKN_PHASE_AFTER_STEP, 0, act}));
"""


class Platformer(ember.Case):
    def hands(self, presses):
        """A module for presses of (step, for how many, control)."""
        script = "".join(f"{{{step}, RKN_{control}, 1}}, {{{step + steps}, RKN_{control}, 0}}, "
                         for step, steps, control in presses)
        return self.compile(HANDS % (ember.PROJECT, script), "hands.so", "-lm")

    def path(self, presses, steps, start=(72, 320)):
        """{step: (x, y)} of the hero's feet in the first level, where a patch moves its start."""
        level = (ember.PROJECT / "assets/levels/level1.tmx").read_text()
        self.write("patch/levels/level1.tmx", re.sub(r'"player" x="\d+" y="\d+"',
                                                     f'"player" x="{start[0] - 8}" y="{start[1] - 20}"', level))
        lines = self.play("--ticks", steps + TITLE_STEPS, modules_start=self.hands(presses),
                          mounts_asset=f"{ember.PROJECT / 'assets'}, {self.folder / 'patch'}").splitlines()
        return {int(step): (float(x), float(y)) for _, step, x, y, *_ in map(str.split, lines)}

    def test_a_bot_plays_from_title_to_ending(self):
        end = self.state("--ticks", ENOUGH_STEPS, "--record", "run.replay", helpers=["bot"])
        self.assertEqual((end["menu"], end["progress"]["beacons_lit"]), ("MENU_ENDING", 3))
        self.assertTrue(all(0 < score["sparks"] <= score["sparks_in_level"] for score in end["progress"]["scores"]))
        if "REKINDLE_NEW_FIXTURE" in os.environ:
            shutil.copy(self.folder / "run.replay", os.environ["REKINDLE_NEW_FIXTURE"])

    def test_the_recording_replays_to_one_hash_within_the_budgets(self):
        """If the game or a hashed struct of the engine has changed, run tests/fixtures/record-platformer."""
        plain = self.play("--replay", ember.RECORDING, "--hash", helpers=["probe"], probe_fps=240, probe_paced=6)
        other = self.play("--replay", ember.RECORDING, "--hash", helpers=["probe"], probe_fps=20, probe_paced=6,
                          module=ember.game("clang" if shutil.which("clang") else "cc", "-O2"),
                          modules_render="soft", window_size="64x36", asset_delay=0.01)
        self.assertEqual(plain.split()[-1], other.split()[-1])
        self.assertGreater(ember.report(plain)["frames_without_step"], 0)
        seen = ember.report(other)
        self.assertGreater(seen["frames_of_several_steps"], 0)
        self.assertGreater(seen["entities"], 790)
        self.assertLess(seen["allocating_frames"], 10)  # Where a buffer first grows.
        self.assertIn(seen["draw_calls"], range(1, 11))
        self.assertEqual(list(self.folder.glob("home/**/progress*")), [])

    def test_progress_is_continued_and_a_steady_frame_allocates_nothing(self):
        for beacons, steps in ((1, 1800), (2, 2900)):
            end = self.state("--ticks", steps, helpers=["bot"])
            self.assertEqual((end["progress"]["beacons_lit"], end["visit"]["number"]), (beacons, beacons))
        standing = self.play("--ticks", 1400, modules_start=f"{self.hands([])}, {ember.helper('probe')}",
                             modules_render="soft", window_size="64x36")
        seen = ember.report(standing)
        self.assertGreater(seen["frames"], 600)
        self.assertEqual(seen["allocating_frames"], 0)

    def test_it_runs_the_same_from_a_folder_and_a_zip_under_any_path(self):
        place = self.folder / "我的 游戏"
        shutil.copytree(ember.PROJECT / "assets", place / "资源 文件")
        with zipfile.ZipFile(place / "资源 包.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for file in (place / "资源 文件").rglob("*.*"):
                archive.write(file, file.relative_to(place / "资源 文件"))
        module = shutil.copy(ember.game(), place / "余烬 ember.so")
        outcomes = set()
        for assets in (ember.PROJECT / "assets", place / "资源 文件", place / "资源 包.zip"):
            printed = self.play("--ticks", ON_THE_FIRST_SLOPE, "--hash", "--screenshot", "shot.png", module=module,
                                helpers=["bot"], mounts_asset=assets, modules_render="soft", window_size="320x180")
            self.assertGreater(len(self.image("shot.png").getcolors(1 << 16)), 50)
            outcomes.add((printed, self.image("shot.png").tobytes()))
        self.assertEqual(len(outcomes), 1)

    def test_a_jump_is_as_high_as_it_is_held_and_may_be_pressed_early(self):
        path = self.path([(60, 3, "KEY_SPACE"), (120, 30, "PAD_SOUTH"), (158, 30, "KEY_SPACE")], 200)
        tap, full, early = (path[60][1] - min(path[step][1] for step in range(first, first + 35))
                            for first in (60, 120, 165))
        self.assertLess(path[159][1], path[60][1] - 5)
        self.assertTrue(8 < tap < 32 and full > 48 and early > 48, (tap, full, early))

    def test_a_jump_works_just_after_a_ledge_but_no_later(self):
        run = [(5, 60, "KEY_RIGHT")]
        path = self.path(run, 60, ON_A_PLANK)
        off = next(step for step in path if path[step][1] > ON_A_PLANK[1])
        for late, jumps in ((3, True), (7, False)):
            path = self.path(run + [(off + late, 20, "KEY_SPACE")], off + late + 2, ON_A_PLANK)
            self.assertEqual(path[off + late + 2][1] < path[off + late][1], jumps)

    def test_down_and_jump_drops_through_a_plank_and_jumps_on_rock(self):
        presses = [(5, 30, "KEY_DOWN"), (10, 20, "KEY_SPACE")]
        self.assertGreater(self.path(presses, 25, ON_A_PLANK)[25][1], ON_A_PLANK[1] + 16)
        self.assertLess(self.path(presses, 25, LANTERN)[25][1], LANTERN[1] - 16)

    def test_a_fall_leads_back_to_the_last_lantern(self):
        path = self.path([(5, 60, "KEY_RIGHT")], 200, BEFORE_A_LANTERN)
        self.assertGreater(max(y for _, y in path.values()), 384)
        self.assertEqual(path[200], LANTERN)

    def test_the_pause_menu_sets_volume_and_keys(self):
        keys = "ESCAPE DOWN ENTER LEFT LEFT DOWN DOWN DOWN ENTER DOWN DOWN DOWN ENTER J ESCAPE ESCAPE ESCAPE".split()
        presses = [(10 + 8 * i, 4, f"KEY_{key}") for i, key in enumerate(keys)] + [(160, 30, "KEY_J")]
        game = self.start(*ember.arguments("--headless", modules_start=self.hands(presses)))
        ground = float(game.wait_for(r"feet 155 \S+ (\S+)")[1])
        self.assertLess(float(game.wait_for(r"feet 180 \S+ (\S+)")[1]), ground - 20)
        self.assertEqual(game.stop(), 0)
        self.assertRegex(next(self.folder.glob("home/**/*.ini")).read_text(), r"(?s)music = 0\.8.*jump = key:j")

    def test_start_pauses_and_resumes_in_the_middle_of_a_jump(self):
        path = self.path([(10, 80, "PAD_SOUTH"), (15, 2, "PAD_START"), (40, 2, "PAD_START")], 50)
        self.assertEqual(path[17], path[39])
        self.assertTrue(path[10][1] > path[17][1] > path[45][1])

    def test_a_saved_map_is_played_at_once_and_the_hero_stays(self):
        shutil.copytree(ember.PROJECT / "assets", self.folder / "assets")
        hands = self.hands([(5, 15, "KEY_LEFT")])
        game = self.start(*ember.arguments("--headless", modules_start=hands, mounts_asset=self.folder / "assets"))
        start = game.wait_for(r"feet \d+ (\S+ \S+) of 46")[1]
        place = game.wait_for(r"feet 40 (\S+ \S+) of 46")[1]
        self.assertNotEqual(place, start)
        level = self.folder / "assets/levels/level1.tmx"
        self.write(level, level.read_text().replace('type="coin"', 'type="firefly"', 2))
        self.assertEqual(game.wait_for(r"feet \d+ (\S+ \S+) of 44")[1], place)
