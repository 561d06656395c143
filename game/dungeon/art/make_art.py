#!/usr/bin/env python3
"""Writes the dungeon's pictures, animations and sounds to ../assets."""

import math
import random
import struct
import wave
import zlib
from pathlib import Path

ASSETS = Path(__file__).resolve().parent.parent / "assets"
INK, WHITE = 0x181425, 0xFFF6E0
STONE = (0x262B44, 0x3A4466, 0x4D5A80, 0x66759B, 0x8B9BB4, 0xC0CBDC)
FLOOR = (0x40384F, 0x574E68, 0x605772, 0x6C637E)
WOOD = (0x4A2C2E, 0x733E39, 0xA0603F, 0xC98B55)
GOLD = (0xB86A22, 0xFEAE34, 0xFEE761)
SILVER = (0x5A80A8, 0x9CCBE8, 0xE4F6FF)
RED = (0x5E1C35, 0x8E2440, 0xD63B48)


class Picture:
    def __init__(self, width=16, height=16):
        self.width, self.height, self.pixels = width, height, {}

    def box(self, x, y, width, height, color, alpha=255):
        for row in range(max(y, 0), min(y + height, self.height)):
            for column in range(max(x, 0), min(x + width, self.width)):
                self.pixels[column, row] = color << 8 | alpha
        return self

    def dot(self, x, y, color, alpha=255):
        return self.box(x, y, 1, 1, color, alpha)

    def stamp(self, x, y, rows, /, **colors):
        for down, row in enumerate(rows.split()):
            for across, letter in enumerate(row):
                if letter != ".":
                    self.dot(x + across, y + down, colors[letter])
        return self

    def outline(self):
        for x, y in list(self.pixels):
            for near in ((x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)):
                if near not in self.pixels:
                    self.dot(*near, INK)
        return self

    def rows(self):
        return [b"".join(self.pixels.get((x, y), 0).to_bytes(4, "big") for x in range(self.width))
                for y in range(self.height)]


def write_png(name, pictures, columns):
    width, height = pictures[0].width, pictures[0].height
    pictures = pictures + [Picture(width, height)] * (-len(pictures) % columns)
    lines = [b"\0" + b"".join(parts) for at in range(0, len(pictures), columns)
             for parts in zip(*(picture.rows() for picture in pictures[at:at + columns]))]
    header = struct.pack(">IIBBBBB", width * columns, len(lines), 8, 6, 0, 0, 0)
    chunks = (b"IHDR" + header, b"IDAT" + zlib.compress(b"".join(lines), 9), b"IEND")
    (ASSETS / name).write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks))


def write_aseprite(name, tags):
    """`tags` maps a name to the milliseconds of each frame and the pictures."""
    def text(words):
        return struct.pack("<H", len(words)) + words.encode()

    def chunk(kind, body):
        return struct.pack("<IH", len(body) + 6, kind) + body

    frames, ranges = [], b""
    for tag, (duration, pictures) in tags.items():
        ranges += struct.pack("<HH13x", len(frames), len(frames) + len(pictures) - 1) + text(tag)
        frames += [(duration, picture) for picture in pictures]
    size, body = (frames[0][1].width, frames[0][1].height), b""
    chunks = [chunk(0x2004, struct.pack("<6HB3x", 3, 0, 0, 0, 0, 0, 255) + text("Body")),
              chunk(0x2018, struct.pack("<H8x", len(tags)) + ranges)]
    for duration, picture in frames:
        cel = struct.pack("<HhhBHh5xHH", 0, 0, 0, 255, 2, 0, *size) + zlib.compress(b"".join(picture.rows()))
        chunks.append(chunk(0x2005, cel))
        data = b"".join(chunks)
        body += struct.pack("<IHHH2xI", len(data) + 16, 0xF1FA, len(chunks), duration, len(chunks)) + data
        chunks = []
    header = struct.pack("<I5HIH8xB3xHBB", len(body) + 128, 0xA5E0, len(frames), *size, 32, 1, 100, 0, 0, 1, 1)
    (ASSETS / name).write_bytes(header.ljust(128, b"\0") + body)


# Tiles, in the order that make_map.py names them


def flagstones(seed):
    chance = random.Random(seed)
    tile = Picture().box(0, 0, 16, 16, FLOOR[0])
    slabs = ([(0, 0, 15, 15)], [(0, 0, 7, 7), (8, 0, 7, 7), (0, 8, 15, 7)], [(0, 0, 15, 7), (0, 8, 9, 7), (10, 8, 5, 7)])
    for x, y, width, height in slabs[seed % 3]:
        tile.box(x, y, width, height, chance.choice(FLOOR[1:3])).box(x, y, width - 1, 1, FLOOR[3])
    for _ in range(4):
        tile.box(chance.randrange(14), chance.randrange(2, 14), chance.randint(1, 2), 1, 0x4E465F)
    return tile


def bricks():
    tile = Picture().box(0, 0, 16, 16, STONE[0])
    for row, y in enumerate(range(3, 15, 4)):
        for x in range(-4 * (row % 2), 16, 8):
            shade = 3 - (row + (x % 16 > 7)) // 2
            tile.box(x, y, 7, 3, STONE[shade]).box(x, y, 6, 1, STONE[min(shade + 1, 3)])
    return tile.box(0, 0, 16, 2, STONE[4]).box(0, 0, 16, 1, STONE[5]).box(0, 15, 16, 1, INK)


def tiles():
    top = Picture().box(0, 0, 16, 16, 0x1D1B30)
    north = Picture().box(0, 0, 16, 3, STONE[2]).box(0, 0, 16, 1, STONE[4]).box(7, 1, 1, 2, STONE[1])
    west = Picture().box(0, 0, 3, 16, STONE[2]).box(0, 0, 1, 16, STONE[4]).box(1, 7, 2, 1, STONE[1])
    shadow = Picture().box(0, 0, 16, 5, INK, 60).box(0, 0, 16, 3, INK, 120)
    spikes, stairs, banner = Picture().box(1, 1, 13, 13, STONE[0]), Picture().box(0, 0, 16, 16, STONE[4]), Picture()
    for x, y in ((2, 1), (9, 1), (2, 8), (9, 8)):
        spikes.stamp(x, y, ".w.. .ws. .ws. wwss rkkk", w=WHITE, s=STONE[4], k=INK, r=RED[2])
    for step, color in enumerate((INK, STONE[0], STONE[1], STONE[2], STONE[3])):
        stairs.box(1, 1 + step * 3, 14, 3, color).box(1, 1 + step * 3, 14, 1, STONE[step] if step else INK)
    banner.stamp(3, 2, "gggggggggg .drrrrrrd. .drrrrrrd. .dgrggrgd. .dggggggd. .drggggrd. .drrrrrrd. .drrrrrrd. "
                 ".drr..rrd. .dr....rd.", g=GOLD[1], r=RED[2], d=RED[1]).outline()
    carpet = Picture().box(1, 0, 14, 16, RED[1]).box(2, 0, 1, 16, GOLD[0]).box(13, 0, 1, 16, GOLD[0])
    carpet.stamp(6, 6, ".rr. rggr rggr .rr.", r=RED[2], g=GOLD[0])
    moss = Picture().stamp(2, 4, "..l........ .lml....... .mmm....l.. ...m...lml. ........mm. ....l...... ...mm......",
                           l=0x6FA562, m=0x3E7357)
    bones = Picture().stamp(3, 6, ".www...... wwwww..... wkwkw...w. .www...s.. .s.s..s... .....w....",
                            w=STONE[5], s=STONE[4], k=INK)
    return [*map(flagstones, range(6)), carpet, stairs, bricks(), top, north, west, shadow, spikes, banner, moss, bones]


# Things, in the order of `enum picture` in src/dungeon.h


def coin(width):
    picture = Picture(16, 24).box(8 - width // 2, 15, width, 4, GOLD[1])
    picture.box(8 - max(width // 2 - 1, 1), 14, max(width - 2, 2), 6, GOLD[1])
    return picture.box(7, 15, 1, 3, GOLD[2]).box(8, 16, 1, 4, GOLD[0]).outline()


def torch(frame):
    flame = ("..r. .rr. .ryr ryyr rywr .ww.", ".r.. .rr. ryr. ryyr rwyr .ww.", ".... .r.r .rr. ryyr rwwr .ww.",
             ".r.. ..r. .ryr ryyr rywr .ww.")[frame]
    picture = Picture(16, 24).stamp(6, 16, "ssss .bb. .bb. .s..", s=STONE[1], b=WOOD[2]).outline()
    return picture.stamp(6, 10, flame, r=0xF77622, y=GOLD[2], w=WHITE)


def key(metal):
    return Picture(16, 24).stamp(2, 14, ".lll....... lm.mlllllll lm.mmmmmmmd .mmd...d.d. .......d.d.",
                                 d=metal[0], m=metal[1], l=metal[2]).outline()


def door(metal):
    picture = Picture(16, 24).box(0, 4, 16, 20, STONE[3]).box(0, 4, 16, 1, STONE[5]).box(1, 7, 14, 17, WOOD[0])
    for x in range(2, 14, 3):
        picture.box(x, 8 if x in (2, 11) else 7, 2 + (x == 11), 16, WOOD[2 - x % 2])
    picture.box(1, 10, 14, 1, metal[0]).box(1, 21, 14, 1, metal[0])
    return picture.stamp(5, 13, "llllll lmkkmd lmkkmd lmmkmd lmmkmd dddddd", d=metal[0], m=metal[1], l=metal[2], k=INK)


def things():
    barrel = Picture(16, 24).stamp(2, 9, "..llllllll.. .lddddddddl. .lddddddddl. mmllllllllmd mlmmdmmdmmdd "
                                   "wwssssssssss mlmmdmmdmmdd mlmmdmmdmmdd mlmmdmmdmmdd wwssssssssss .lmmdmmdmmd. "
                                   "..mmdmmdmd..", l=WOOD[3], m=WOOD[2], d=WOOD[1], s=STONE[2], w=STONE[4]).outline()
    pillar = Picture(16, 24)
    for x, shade in enumerate((3, 5, 4, 3, 4, 3, 2, 3, 2, 1)):
        pillar.box(3 + x, 5, 1, 15, STONE[shade])
    for y in (1, 18):
        pillar.box(2, y, 12, 5, STONE[3]).box(2, y, 12, 3 if y == 1 else 1, STONE[4]).box(2, y + 4, 12, 1, STONE[1])
    crown = Picture(16, 24).stamp(2, 11, "w....w....w l...lml...m ll..lmm..mm lmllmmmmmmd lmmmmrmmmmd lbmmrrrmmbd "
                                  "lmmmmrmmmmd ddddddddddd", w=WHITE, l=GOLD[2], m=GOLD[1], d=GOLD[0], r=RED[2],
                                  b=0x2CE8F5).outline()
    return [*map(coin, (6, 4, 2, 4)), *map(torch, range(4)), key(GOLD), key(SILVER), door(GOLD), door(SILVER), barrel,
            pillar.outline(), crown]


def glow():
    picture = Picture(64, 64)
    for y in range(64):
        for x in range(64):
            picture.dot(x, y, 0xFFFFFF, round(255 * max(0, 1 - math.hypot(x - 31.5, y - 31.5) / 32) ** 1.3))
    return picture


# People

THIEF = {
    "down": "....ll.... ..llmmmm.. .lmmmmmmd. .lmddddmd. .ldffffdd. .mfkffkfd. .mdffffdd. ..rrrrrr.. .lmrmmmmd. "
            "flmmmmmmdf .bbbggbbb. .lmmmmmmd.",
    "up": "....ll.... ..llmmmm.. .lmmmmmmd. .lmmmmmmd. .lmmmmmmd. .mmmmmmdd. .mmdmmddd. ..rrddrr.. .lmbbbbmd. "
          "flmbgbbmdf .lmbbbbmd. .lmmmmmmd.",
    "side": "..ll...... .lllmmmm.. .lmmmmmmm. .lmmmdddd. .lmmdffff. .mmmdffkf. ..mmdffff. .rrrrrrr.. rrlmmmmd.. "
            "..lmfmmd.. ..bbbbbg.. .lmmmmmd..",
}
GUARD = {
    "down": "....rr...l ....rr...l ..llmmmd.b .llmmmmddb .lmmmmmddb .lkkkkkkdb .lkgkkgkdb .lmmkkmddb llrrrrrrdb "
            "lmrrggrrmf f.rrggrr.b ..bbbbbb.b ..rrrrrr.b",
    "up": "l...rr.... l...rr.... b.llrrmd.. bllmrrmdd. blmmmrmdd. blmmmmmdd. blmmmmmdd. bddddddddd blrrrrrrdd "
          "fmrrrrrrmd b.rrrrrr.f b.bbbbbb.. b.rrrrrr..",
    "side": "..rrr....l .rrrr....l .rllmmmd.b .llmmmmmdb .lmmmmmmdb .lmmmkkkkb .lmmmkkgkb .dmmmmmd.b ..rllmrr.b "
            "..rlmmmmff ..rrrrrr.b ..bbbbbb.b ..rrrrrr.b",
}


def person(bodies, **colors):
    def pose(body, bob, left, right):
        picture = Picture(16, 24).box(5, 19, 2, 4 - left, WOOD[1]).box(9, 19, 2, 4 - right, WOOD[1])
        return picture.stamp(3, 20 - len(body.split()) + bob, body, f=0xF2C29B, k=INK, b=WOOD[2], g=GOLD[2],
                             **colors).outline()

    tags = {}
    for way, body in bodies.items():
        tags[f"stand_{way}"] = 450, [pose(body, 0, 0, 0), pose(body, 1, 0, 0)]
        tags[f"walk_{way}"] = 110, [pose(body, 0, 2, 0), pose(body, 1, 0, 0), pose(body, 0, 0, 2), pose(body, 1, 0, 0)]
    return tags


# Sounds


def write_notes(name, notes, seconds, ring=0.2, noise=0.0):
    """Plucks MIDI notes, one each `seconds`."""
    rate, chance = 16000, random.Random(1)
    samples = [0.0] * int(rate * (seconds * len(notes) + ring))
    for index, note in enumerate(notes):
        turn, length = math.tau * 440 * 2 ** ((note - 69) / 12) / rate, int(rate * (seconds + ring)) - 1
        for at in range(length):
            tone = math.sin(turn * at) + math.sin(3 * turn * at) / 4 + noise * chance.uniform(-1, 1)
            samples[int(index * seconds * rate) + at] += tone * min(at / 40, 1) * (1 - at / length) ** 3
    gain = 13000 / max(map(abs, samples))
    with wave.open(str(ASSETS / "sounds" / f"{name}.wav"), "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes(b"".join(struct.pack("<h", round(sample * gain)) for sample in samples))


def main():
    (ASSETS / "sounds").mkdir(parents=True, exist_ok=True)
    write_png("tiles.png", tiles(), 8)
    write_png("things.png", things(), 8)
    write_png("glow.png", [glow()], 1)
    write_aseprite("thief.aseprite", person(THIEF, l=0x63D7A0, m=0x2F9E7F, d=0x1F6360, r=0xF77622))
    write_aseprite("guard.aseprite", person(GUARD, l=STONE[5], m=STONE[4], d=STONE[2], r=RED[2]))
    write_notes("coin", [88, 93], 0.05)
    write_notes("key", [76, 81, 85, 88], 0.06)
    write_notes("door", [45, 40, 36], 0.07, noise=0.5)
    write_notes("seen", [71, 77], 0.07, ring=0.1)
    write_notes("hurt", [58, 52, 46, 40], 0.05, noise=0.9)
    write_notes("stairs", [69, 64, 60, 57], 0.09)
    write_notes("win", [69, 73, 76, 81, 76, 81, 85, 88], 0.12, ring=0.7)


if __name__ == "__main__":
    main()
