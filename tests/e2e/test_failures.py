"""When an allocation or a file operation fails, the engine either does without it or says so, and loses nothing."""

import collections
import os
import random
import re
import shutil
import zipfile

import support

ASSETS = support.ROOT / "game/platformer/assets"
SOURCE = (support.ROOT / "tests/endurance/everything.c").read_text()
CONFIG = """[game]
name = Everything
[window]
size = 160x120
[modules]
render = soft
[mounts]
zipped = more.zip
"""
LEVEL = """<map version="1.10" orientation="orthogonal" width="3" height="1" tilewidth="8" tileheight="8">
 <tileset firstgid="1" name="coins" tilewidth="8" tileheight="8" tilecount="2" columns="2">
  <image source="coin.png" width="16" height="8"/>
 </tileset>
 <layer id="1" name="ground" width="3" height="1" offsety="40"><data encoding="csv">1,2,1</data></layer>
 <objectgroup id="2" name="things"><object id="1" type="start" x="4" y="4"/></objectgroup>
</map>
"""
SLOTS = "home/.local/share/everything/"
OPTIONS = ("--headless", "--ticks", "6", "--hash", "--save", "out.save", "--screenshot", "out.png")
RUN = ("run", "game.so", *OPTIONS)
LOAD = (*RUN, "--load", "first.save", "--record", "out.replay")
CAUSE = re.compile(r"out of memory|Cannot allocate memory|Input/output error", re.I)

Call = collections.namedtuple("Call", "name site occurrence")
Outcome = collections.namedtuple("Outcome", "status printed log files")


def complaints_of(outcome):
    return "\n".join(re.findall(r"^(?:error|warning): .*", outcome.log, re.M))


def end_of(outcome):
    if "failing: " not in outcome.log:
        return "never made"  # A few calls depend on which thread comes first.
    return "stopped" if outcome.status else "said so and went on" if complaints_of(outcome) else "did without"


class Failures(support.Case):
    SAMPLE = 8

    def setUp(self):
        super().setUp()
        self.program = self.folder / "bin/rekindle"
        self.program.parent.mkdir()
        shutil.copy(support.BUILD / "tests/endurance/rekindle-failing", self.program)
        for name in ("modules", "engine"):
            (self.program.parent / name).symlink_to(support.BUILD / name)
        self.write("rekindle.ini", CONFIG)
        self.write("assets/level.tmx", LEVEL)
        self.write("assets/words.txt", "some words")
        for name in ("sprites/coin.json", "sprites/coin.png", "sounds/coin.wav", "music/ending.ogg"):
            shutil.copy(ASSETS / name, self.folder / "assets")
        with zipfile.ZipFile(self.folder / "more.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            archive.write(ASSETS / "ui/logo.png", "logo.png")
        self.compile(SOURCE)
        self.rekindle(*RUN, "--ticks", 12)
        shutil.copy(self.folder / "out.save", self.folder / "first.save")
        self.write("out.png", "an older picture")
        self.before = self.written_files()

    def written_files(self):
        paths = (*self.folder.glob("out.*"), *self.folder.glob("home/.local/**/*"))
        return {str(path.relative_to(self.folder)): path.read_bytes() for path in paths if path.is_file()}

    def play(self, words, **variables):
        """Runs from the same files each time."""
        for name in self.written_files():
            os.remove(self.folder / name)
        for name, data in self.before.items():
            self.write(name, data)
        done = self.rekindle(*words, status=None, program=self.program, env=variables)
        return Outcome(done.returncode, done.stdout, done.stderr, self.written_files())

    def census(self, words):
        """What a run without a failure gives, and all the calls that it makes."""
        good = self.play(words, FAILING_CENSUS="1")
        self.assertEqual(good.status, 0, good.log[-2000:])
        self.assertNotRegex(good.log, "error|warning")
        self.assertIn("wrote progress\nwrote quick\n", good.printed)
        counts = collections.Counter(re.findall(r"^call: (\w+) (\w+)$", good.log, re.M))
        return good, [Call(*site, n + 1) for site, count in sorted(counts.items()) for n in range(count)]

    def assert_loses_nothing(self, outcome, good):
        for name in (name for name in self.before if name.endswith(".save")):
            self.assertTrue(name in outcome.files, f"{name} is lost")
            if outcome.files[name] not in (self.before[name], good.files[name]):
                self.rekindle("dump", name)  # Of another world, but whole.
        for slot in re.findall(r"wrote (\w+)", outcome.printed):
            name = f"{SLOTS}{slot}.save"
            fallback = name + ".old" if f'"{slot}" keeps its older fallback' in outcome.log else name
            self.assertTrue(outcome.files.get(name + ".old") == self.before[fallback], f"the {slot} before is lost")
        if outcome.status == 0:
            for name in (name for name in good.files if name.startswith("out.")):
                self.assertTrue(outcome.files.get(name) != self.before.get(name), f"{name} was not written")

    def assert_is_clean(self, outcome, good):
        self.assertIn(outcome.status, (0, 1, 2))  # 2 if it is the config that cannot be read.
        self.assertFalse(re.search(r"Sanitizer|runtime error|^ *#0 ", outcome.log, re.M), "it crashed")
        self.assertEqual([name for name in outcome.files if name.endswith(".tmp") or "crash" in name], [])
        self.assert_loses_nothing(outcome, good)
        if complaints_of(outcome) or outcome.status:
            self.assertTrue(CAUSE.search(complaints_of(outcome)), "the cause is not given")
            return
        differing = [name for name in good.files if outcome.files.get(name) != good.files[name]]
        self.assertEqual((outcome.printed, differing), (good.printed, []), "another result, and no word of it")

    def choose(self, calls):
        return random.Random(1).sample(calls, self.SAMPLE)

    def fail_in_turn(self, words, check=None, **variables):
        """Returns how many runs ended in each way."""
        good, calls = self.census(words)
        ends = collections.Counter()
        for call in self.choose(calls):
            with self.subTest(call):
                outcome = self.play(words, FAILING_CALL=f"{call.site}:{call.occurrence}", **variables)
                ends[end_of(outcome)] += 1
                try:
                    self.assert_is_clean(outcome, good)
                    if check:
                        check(outcome)
                except AssertionError as error:
                    raise AssertionError(f"{error}\n{outcome.log}") from None
        self.assertLessEqual(ends["never made"], ends.total() / 2, ends)
        return ends

    def test_start_and_save(self):
        self.fail_in_turn(RUN)

    def test_load_and_record(self):
        self.fail_in_turn(LOAD)

    def test_memory_or_disk_that_does_not_come_back(self):
        self.fail_in_turn(LOAD, FAILING_FOR_GOOD="1")

    def test_start_from_source(self):
        words = ("dev", "game.c", *OPTIONS)
        self.play(words)  # From here on it is in the cache.
        self.fail_in_turn(words)

    def test_refused_reload_leaves_the_world_as_it_was(self):
        def check(outcome):
            if "The old code keeps running" in outcome.log:
                self.assertEqual(outcome.printed, without_reload.printed)

        without_reload = self.play(RUN)
        self.environment["NEXT_BUILD"] = str(self.compile(SOURCE, "next.so", "-DEDITED"))
        self.assertIn("+newcomer", self.play(RUN).log)
        self.fail_in_turn(RUN, check)
