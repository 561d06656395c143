import csv
import json
import random
import struct
import zlib

from PIL import Image

import support

SOFT = ("--set", "modules.render=soft")

FRAME_GAME = r"""
#include <rekindle.h>

typedef struct { rkn_sheet sheet; } game;

static void init(game *g) { g->sheet = rkn_sheet_load(rkn_config_text("show.file")); }

static void draw(const game *g) {
    rkn_frame frame = {0};
    for (float at = 0; at < 9 && frame.index != rkn_config_int("show.frame"); at += 0.01F)
        frame = rkn_animation_frame(.sheet = g->sheet, .start = at);
    rkn_draw_sprite(.texture = frame.texture, .source = frame.source);
    rkn_slice slice = rkn_sheet_slice(g->sheet, "door", frame.index);
    if (slice.found) rkn_log_info("door %g %g %g", slice.rect.x, slice.center.w, slice.pivot.y);
}

RKN_GAME(game, .init = init, .draw = draw, RKN_SETTINGS({"show.*"}));
"""


def luminosity(c):
    return 0.3 * c[0] + 0.59 * c[1] + 0.11 * c[2]


def with_luminosity(c, wanted):
    c = [part + wanted - luminosity(c) for part in c]
    low, high = min(c), max(c)
    c = [wanted + (part - wanted) * wanted / (wanted - low) for part in c] if low < 0 else c
    return [wanted + (part - wanted) * (1 - wanted) / (high - wanted) for part in c] if high > 1 else c


def with_spread(c, like):
    return [(part - min(c)) * (max(like) - min(like)) / (max(c) - min(c)) for part in c]


def each_channel(formula):
    return lambda back, front: [min(max(formula(b, f), 0), 1) for b, f in zip(back, front)]


def hard_light(b, f):
    return 2 * b * f if f <= 0.5 else 1 - 2 * (1 - b) * (1 - f)


def soft_light(b, f):
    lifted = ((16 * b - 12) * b + 4) * b if b <= 0.25 else b ** 0.5
    return b - (1 - 2 * f) * b * (1 - b) if f <= 0.5 else b + (2 * f - 1) * (lifted - b)


# By Aseprite's numbers, from the W3C's definitions.
BLENDS = [*map(each_channel, [
    lambda b, f: f, lambda b, f: b * f, lambda b, f: b + f - b * f, lambda b, f: hard_light(f, b), min, max,
    lambda b, f: b / (1 - f), lambda b, f: 1 - (1 - b) / f, hard_light, soft_light, lambda b, f: abs(b - f),
    lambda b, f: b + f - 2 * b * f]),
    lambda b, f: with_luminosity(with_spread(f, b), luminosity(b)),
    lambda b, f: with_luminosity(with_spread(b, f), luminosity(b)),
    lambda b, f: with_luminosity(f, luminosity(b)), lambda b, f: with_luminosity(b, luminosity(f)),
    *map(each_channel, [lambda b, f: b + f, lambda b, f: b - f, lambda b, f: b / f])]


def chunk(kind, body):
    return struct.pack("<IH", len(body) + 6, kind) + body


def layer(blend=0, flags=1, kind=0, depth=0):
    return chunk(0x2004, struct.pack("<HHH4xHB3xH", flags, kind, depth, blend, 255, 0))


def cel(index, colors, y=0, z=0):
    pixels = zlib.compress(bytes(part for color in colors for part in (*color, 255)))
    return chunk(0x2005, struct.pack("<HhhBHh5xHH", index, 0, y, 255, 2, z, len(colors), 1) + pixels)


def aseprite(width, height, *frames):
    body = b"".join(struct.pack("<IHHH2xI", 16 + len(b"".join(chunks)), 0xF1FA, len(chunks), 100, 0) + b"".join(chunks)
                    for chunks in frames)
    return struct.pack("<IHHHHHI", 128 + len(body), 0xA5E0, len(frames), width, height, 32, 1).ljust(128, b"\0") + body


class Sheets(support.Case):
    def first_frame(self, path):
        self.rekindle("view", path, "--screenshot", "out.png", *SOFT)
        return self.image("out.png")

    def later_frame(self, path, frame, size):
        module = self.folder / "game.so"
        done = self.rekindle("run", module if module.exists() else self.compile(FRAME_GAME), "--headless", "--ticks", 1,
                             "--screenshot", "out.png", *SOFT, "--set", "window.size={}x{}".format(*size),
                             "--set", f"mounts.asset={path.parent}", "--set", f"show.file={path.name}",
                             "--set", f"show.frame={frame}")
        return self.image("out.png"), done.stderr

    def assert_same(self, ours, expected, tolerance=0):
        self.assertEqual(ours.size, expected.size)
        pairs = (pair for pair in zip(ours.getdata(), expected.getdata()) if pair[0] != pair[1] and pair[0][3] + pair[1][3])
        self.assertLessEqual(max((abs(a - b) for pair in pairs for a, b in zip(*pair)), default=0), tolerance)

    def test_every_blend_mode_follows_its_definition(self):
        chance = random.Random(5)
        back, front = ([chance.sample(range(1, 255), 3) for _ in range(64)] for _ in range(2))
        rows = range(len(BLENDS))
        chunks = [made for row in rows for made in (layer(), layer(row))]
        chunks += [made for row in rows for made in (cel(2 * row, back, row), cel(2 * row + 1, front, row))]
        picture = self.first_frame(self.write("modes.aseprite", aseprite(64, len(rows), chunks)))
        for row, blend in enumerate(BLENDS):
            for x, (b, f) in enumerate(zip(back, front)):
                for ours, exact in zip(picture.getpixel((x, row)), blend([v / 255 for v in b], [v / 255 for v in f])):
                    self.assertAlmostEqual(ours, exact * 255, delta=1.5, msg=f"mode {row}: {f} over {b}")

    def test_hidden_groups_z_index_and_slices(self):
        red, green, blue = [(255, 0, 0)], [(0, 255, 0)], [(0, 0, 255)]
        door = chunk(0x2022, struct.pack("<III H4s I 4i 4i 2i", 1, 3, 0, 4, b"door", 1, -2, 0, 9, 9, 1, 1, 7, 7, 0, 5))
        layers = [layer(), layer(), layer(flags=0, kind=1), layer(depth=1)]
        path = self.write("art/a.ase", aseprite(1, 1, [*layers, door, cel(0, red), cel(1, green), cel(3, blue)],
                                                [cel(0, red, z=1), cel(1, green)]))
        self.assertEqual(self.first_frame(path).getpixel((0, 0)), (0, 255, 0, 255))
        picture, log = self.later_frame(path, 1, (1, 1))
        self.assertEqual(picture.getpixel((0, 0)), (255, 0, 0, 255))
        self.assertIn("door -2 7 5", log)

    def test_a_trimmed_frame_is_whole_again(self):
        Image.new("RGBA", (3, 1), (9, 8, 7, 100)).save(self.folder / "thin.png")
        frame = {"frame": {"x": 1, "y": 0, "w": 1, "h": 1}, "spriteSourceSize": {"x": 1, "y": 1, "w": 1, "h": 1},
                 "sourceSize": {"w": 2, "h": 2}}
        picture = self.first_frame(self.write("thin.json", json.dumps({"frames": {"thin 0": frame}})))
        self.assertEqual(list(picture.getdata()), [(0, 0, 0, 0)] * 3 + [(9, 8, 7, 100)])

    def test_damage_is_named_with_its_place(self):
        good = aseprite(1, 1, [layer(), cel(0, [(1, 2, 3)])])
        for contents, message in ((good[:-3], "frame 1, byte 128: the file is cut short"), (good[:50], "cut short"),
                                  (good[:-4] + b"....", "byte 168: its compressed pixels are damaged"),
                                  (aseprite(1, 1, [cel(4, [(0, 0, 0)])]), "layer 4, which does not exist"),
                                  (aseprite(60000, 60000, []), "the limit is"), (b"GIF89a", "neither an Aseprite file"),
                                  (b'{"frames": [{"frame": {"x": "a"}}]}', "frames[0]: frame: Expected integer")):
            with self.subTest(message):
                done = self.rekindle("view", self.write("bad.ase", contents), "--screenshot", "out.png", *SOFT, status=1)
                self.assertIn("bad.ase", done.stderr)
                self.assertIn(message, done.stderr)

    @support.needs_corpus
    def test_corpus_files_match_their_references(self):
        folder = support.CORPUS / "aseprite/asefile"
        with open(folder / "REFERENCES.tsv") as table:
            rows = list(csv.reader(table, delimiter="\t"))[1:]
        for name, what, reference in rows:
            with self.subTest(reference):
                expected, frame = self.image(folder / reference), int(what.split()[1])
                if frame == 0:
                    self.assert_same(self.first_frame(folder / name), expected)
                else:
                    on_black = Image.alpha_composite(Image.new("RGBA", expected.size, "black"), expected)
                    self.assert_same(self.later_frame(folder / name, frame, expected.size)[0], on_black, 1)

    @support.needs_corpus
    def test_both_forms_of_json_match_the_files_they_were_exported_from(self):
        for name in ("json-array-ggez/boonga.ase", "json-hash-goaseprite/16x16Deliveryman.aseprite"):
            source = support.CORPUS / "aseprite" / name
            self.assert_same(self.first_frame(source.with_suffix(".json")), self.first_frame(source))
