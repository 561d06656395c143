"""The three tilesets: terrain, platforms, spikes and decorations."""

import math
import random
from dataclasses import dataclass

from backdrops import crystal, fir, foliage
from pixels import TILE, Picture, art, stand

COLUMNS = 12
AROUND = [(dx, dy) for dy in (-1, 0, 1) for dx in (-1, 0, 1)]


@dataclass
class Theme:
    cap: str        # grass, moss or snow: light to dark
    cap_depth: int
    rock: str       # light to dark; the last is the deep inside
    plank: str      # light to dark


THEMES = {
    "forest": Theme("LMT", 4, "wbon", "awb"),
    "cave": Theme("YBS", 2, "pvdk", "IBS"),
    "peak": Theme("WWI", 5, "BSNn", "Wwb"),
}
STONES = [(3, 2), (11, 4), (6, 9), (14, 11), (9, 15), (1, 14)]
FRINGE = [0, 0, 1, 1, 2, 1, 0, 0, 0, 1, 2, 2, 1, 0, 1, 1]


def blob(solid):
    """Names a terrain tile by its 3x3 neighbourhood. A corner counts only between two sides."""
    return "".join("#" if solid(dx, dy) and solid(dx, 0) and solid(0, dy) else "."
                   for dx, dy in AROUND)


def stone_at(x, y):
    """The centre of the cobble under a pixel, in a pattern that repeats every tile."""
    nearest = [(sx + round((x - sx) / TILE) * TILE, sy + round((y - sy) / TILE) * TILE)
               for sx, sy in STONES]
    return min(nearest, key=lambda s: (s[0] - x) ** 2 + 1.4 * (s[1] - y) ** 2)


COBBLES = {(x, y): stone_at(x, y) for x in range(-2, 18) for y in range(-2, 18)}


def terrain(theme, cells):
    """The middle tile of a 3x3 neighbourhood of '#', '.', '/' and '\\'."""
    def solid(x, y):
        cell, u, v = cells[(y // TILE + 1) * 3 + x // TILE + 1], x % TILE, y % TILE
        return cell == "#" or (cell == "/" and u + v >= 15) or (cell == "\\" and v >= u)

    air = [(x, y) for x in range(-16, 32) for y in range(-16, 32) if not solid(x, y)]
    def to_air(x, y):
        return min((math.hypot(x - ax, y - ay) for ax, ay in air), default=99)

    buried = {stone: to_air(*stone) for stone in set(COBBLES.values())}
    picture = Picture(TILE, TILE)
    for x, y in picture.cells():
        side = min((n for n in (1, 2) if not (solid(x - n, y) and solid(x + n, y))), default=3)
        end = min((n for n in (1, 2) if not (solid(x, y - n) and solid(x, y + n))), default=3)
        if not solid(x, y) or (cells[4] == "#" and side + end < 3):
            continue
        stone = COBBLES[x, y]
        shade = 1 if buried[stone] < 12.5 else 2 if buried[stone] < 16.5 else 3
        if COBBLES[x + 1, y] != stone or COBBLES[x, y + 1] != stone:
            shade += 1
        elif COBBLES[x, y - 1] != stone and shade == 1:
            shade = 0
        colour = theme.rock[min(shade, 3)]
        if side == 1 or end == 1:
            colour = "k"
        depth = next((n for n in range(12) if not solid(x, y - n - 1)), 99)
        cap = theme.cap_depth + FRINGE[x]
        if depth < cap:
            colour = theme.cap[0 if depth < 1 + FRINGE[(x + 5) % 16] // 2 else 1 + (depth == cap - 1)]
        elif depth == cap:
            colour = theme.rock[3]
        picture.dot(x, y, colour)
    return picture


def deep_rock(theme, seed):
    picture, rng = Picture(TILE, TILE, theme.rock[3]), random.Random(seed)
    for _ in range(1 + seed % 3):
        picture.disc(rng.randint(3, 12), rng.randint(2, 13), rng.randint(1, 3), 1, theme.rock[2])
    return picture


def plank(theme, left_end, right_end):
    picture = Picture(TILE, TILE).put(art("""
        aaaaaaaaaaaaaaaa
        awwaaawwwwaawwwb
        wwwwwwwbbwwwwwwb
        bbbbbbbbbbbbbbbb
        kkkkkkkkkkkkkkkk
    """))
    bracket = art("kaa... kaw... kww... kbb... .kkwbk ..kwbk ...kk.")
    if left_end:
        picture.put(bracket)
    if right_end:
        picture.put(bracket.mirrored(), 10, 0)
    return picture.recoloured("awb", theme.plank)


def spikes():
    spike = art("..W.. ..W.. ..W.. .WWr. .Wsr. .Wsr. .srp. ssrpp srrpp")
    return Picture(TILE, TILE).put(spike, 0, 7).put(spike, 5, 6).put(spike, 5, 7).put(
        spike, 10, 7).outlined()


def grass(colours, sway, bloom=None):
    picture = Picture(TILE, TILE)
    for i, (x, height) in enumerate(((2, 3), (4, 6), (7, 4), (10, 7), (13, 4))):
        tip = (x + sway * (height > 3), 15 - height)
        picture.line([(x, 15), (x, 15 - height // 2), tip], colours[i % 2])
        if bloom and height > 5:
            picture.put(art(f".{bloom}. {bloom}W{bloom} .{bloom}."), tip[0] - 1, tip[1] - 1)
    return picture


def gems(glint):
    picture = Picture(TILE, TILE)
    for x, height, lean in ((4, 7, -2), (12, 6, 2), (8, 11, 0)):
        crystal(picture, x, 16, 2, height, lean, "BSN")
    if glint:
        picture.put(art(".W. WWW .W." if glint == 2 else "... .W."), 6, 6)
    return picture


def tree(name):
    """48x64, standing on the middle of its bottom edge."""
    picture = Picture(48, 64)
    if name == "forest":
        picture.polygon([(18, 63), (22, 57), (22, 30), (27, 30), (26, 57), (31, 63)], "o")
        picture.line([(20, 63), (23, 57), (23, 34)], "b")
        picture.polygon([(23, 48), (12, 35), (15, 35), (24, 44), (35, 33), (26, 47)], "o")
        for i, (x, y, r) in enumerate(((24, 14, 11), (13, 25, 10), (35, 24, 10), (24, 29, 9))):
            foliage(picture, x, y, r, "PTM", i)
    elif name == "cave":
        for x, half, height, lean in ((13, 4, 24, -7), (34, 4, 30, 7), (23, 6, 46, 1), (29, 3, 14, 3)):
            crystal(picture, x, 64, half, height, lean, "rpv")
    else:
        picture.box(22, 54, 4, 10, "o")
        fir(picture, 24, 57, 54, "P", "I")
    return picture


def decorations(name):
    """Four kinds for the floor and one for ceilings; a list is an animation."""
    sways = (0, 1, 0, -1)
    stone = art("...BBBS... .BBSSSSS.. BSSSSSSNN. SSSSSNNNNN")
    toadstool = art("..YYY...... .YWYYY..... YYYYYBB.... ..II....YY. ..II...YWYB ..IB....I.. ..IB....I..")
    drips = Picture(TILE, TILE)
    for x, length in ((3, 7), (8, 13), (12, 5)):
        if name == "forest":
            drips.line([(x, 0), (x, length)], "T")
            for y in range(1, length, 2):
                drips.dot(x + y % 4 - 2, y, "M")
        else:
            light, dark = "vd" if name == "cave" else "IB"
            drips.polygon([(x - 2, 0), (x + 2, 0), (x, length)], dark)
            drips.polygon([(x - 2, 0), (x, 0), (x, length - 1)], light)
    if name == "forest":
        bush = Picture(TILE, TILE)
        foliage(bush, 8, 14, 6, "PTM", 1)
        return [[grass("ML", s) for s in sways], [grass("TM", s, "I") for s in sways],
                bush, grass("TM", 0), drips]
    if name == "cave":
        return [[gems(g) for g in (0, 0, 0, 1, 2, 1)], stand(toadstool),
                stand(stone.recoloured("BSN", "pvd")), grass("SB", 0), drips]
    sapling = Picture(TILE, TILE)
    fir(sapling, 8, 15, 14, "T", "W")
    return [[grass("BI", s) for s in sways], stand(stone.recoloured("B", "W")), sapling,
            stand(art("....WWW..... ..WWWWWWI... WWWWWWWWWWII")), drips]


class Tileset:
    """Tiles by name, with the kind of collision and the animation that each has."""

    def __init__(self, name):
        self.name, theme = name, THEMES[name]
        self.pictures, self.kinds, self.ids, self.animations = [], [], {}, {}
        masks = {blob(lambda dx, dy: (bits | 16) >> AROUND.index((dx, dy)) & 1) for bits in range(512)}
        for cells in sorted(masks):
            self.add(cells, terrain(theme, cells), "solid")
        self.add("/", terrain(theme, "..../####"), "rising")
        self.add("\\", terrain(theme, "...#\\.###"), "falling")
        self.add("under /", terrain(theme, "./#######"), "solid")
        self.add("under \\", terrain(theme, "#\\.######"), "solid")
        for i in range(4):
            self.add(("deep", i), deep_rock(theme, i), "solid")
        for ends in ((True, False), (False, False), (False, True), (True, True)):
            self.add(("plank", *ends), plank(theme, *ends), "one_way")
        self.add("^", spikes(), "hazard")
        whole = tree(name)
        for row in range(4):
            for column in range(3):
                self.add(("tree", column, row), whole.crop(column * TILE, row * TILE, TILE, TILE))
        for i, item in enumerate(decorations(name)):
            frames = item if isinstance(item, list) else [item]
            ids = [self.add(("decoration", i, f), frame) for f, frame in enumerate(frames)]
            if len(ids) > 1:
                self.animations[ids[0]] = ids

    def add(self, key, picture, kind=None):
        self.ids[key] = len(self.pictures)
        self.pictures.append(picture)
        self.kinds.append(kind)
        return self.ids[key]

    def sheet(self):
        sheet = Picture(COLUMNS * TILE, math.ceil(len(self.pictures) / COLUMNS) * TILE)
        for i, picture in enumerate(self.pictures):
            sheet.put(picture, i % COLUMNS * TILE, i // COLUMNS * TILE)
        return sheet
