"""Parallax layers that repeat horizontally, and the scenery that they are made of."""

import math
import random

from pixels import Picture, dither

WIDTH, HEIGHT = 480, 180
LAYERS = {"sky": 0.05, "far": 0.2, "near": 0.45}  # horizontal parallax
WRAP = (-WIDTH, 0, WIDTH)


def fir(picture, x, base, height, colour, snow=None):
    tiers = max(3, height // 9)
    for tier in range(tiers, 0, -1):
        y, half = base - height + height * tier / tiers, 1 + height * 0.3 * (tier + 0.4) / (tiers + 1)
        top = max(base - height, y - 1.8 * height / tiers)
        picture.polygon([(x, top), (x + half, y - 1), (x, y), (x - half, y - 1)], colour)
        if snow:
            picture.polygon([(x, top), (x + half * 0.6, y - (y - top) * 0.42), (x, y - (y - top) * 0.42),
                             (x - half * 0.4, y - 3), (x - half, y - 1)], snow)


def foliage(picture, x, y, radius, colours, seed):
    """A ball of leaves, lit from the upper left; `colours` run from dark to light."""
    rng = random.Random(seed)
    for step, colour in enumerate(colours):
        reach = radius * (1 - 0.27 * step)
        cx, cy = x - step * radius * 0.12, y - step * radius * 0.22
        if step < 2:
            picture.disc(cx, cy, reach - 1, reach * 0.8, colour)
        for _ in range(radius * (3 - step)):
            angle, far = rng.uniform(0, math.tau), reach * (rng.random() if step == 2 else 0.9)
            picture.disc(cx + far * math.cos(angle), cy + far * 0.8 * math.sin(angle),
                         1 if step == 2 else 2, 0.5 if step == 2 else 1.5, colour)


def crystal(picture, x, base, half, height, lean, colours):
    """`colours` run from light to dark."""
    top, tip = x + lean, (x + lean * 1.2, base - height)
    shoulder = base - height + half * 1.6
    picture.polygon([(x - half, base), (top - half, shoulder), tip, (top + half, shoulder),
                     (x + half, base)], colours[2])
    picture.polygon([(x - half, base), (top - half, shoulder), tip, (top, shoulder + 1), (x, base)],
                    colours[1])
    picture.line([(x - half + lean / 2, (base + shoulder) / 2), (top - half, shoulder), tip], colours[0])


def wave(x, seed, cycles, sharp=False):
    """Noise from about -1 to 1 that repeats every WIDTH pixels."""
    total = 0
    for i, count in enumerate(cycles):
        value = math.sin(math.tau * count * x / WIDTH + seed * (i + 1) * 2.4)
        total += (math.asin(value) / 1.57 if sharp else value) * 0.6 ** (i + 1)
    return total


def gradient(colours, stops):
    """Flat bands, each dithered into the next over the rows before its stop."""
    picture = Picture(WIDTH, HEIGHT)
    for x, y in picture.cells():
        picture.dot(x, y, colours[sum(dither(x, y, (y - stop) / 14 + 1) for stop in stops)])
    return picture


def stars(picture, count, depth):
    rng = random.Random(count)
    for i in range(count):
        x, y = rng.randrange(2, WIDTH - 2), int(2 + rng.random() ** 1.5 * depth)
        if i % 14 == 0:
            picture.box(x - 1, y, 3, 1, "S")
            picture.box(x, y - 1, 1, 3, "S")
        picture.dot(x, y, "W" if i % 14 == 0 else rng.choice("BBSI"))


def clouds(picture, places, colour, rim):
    for x, y, length in places:
        for dx, dy, part in ((0, 0, 1), (-length / 4, -3, 0.5), (length / 2, 3, 0.6)):
            picture.disc(x + dx, y + dy + 1, length * part - 2, 2, rim)
        for dx, dy, part in ((0, 0, 1), (-length / 4, -3, 0.5), (length / 2, 3, 0.6)):
            picture.disc(x + dx, y + dy, length * part, 2, colour)


def hills(picture, level, swing, seed, colour):
    tops = [round(level + swing * wave(x, seed, (2, 5, 9))) for x in range(WIDTH)]
    for x, top in enumerate(tops):
        picture.box(x, top, 1, HEIGHT, colour)
    return tops


def woods(picture, tops, count, heights, colour, snow=None):
    rng = random.Random(count)
    for _ in range(count):
        x, height = rng.randrange(WIDTH), rng.randint(*heights)
        for shift in WRAP:
            fir(picture, x + shift, tops[x] + 5, height, colour, snow)


def mountains(picture, peaks, rock, snow):
    """`rock` and `snow` are (lit, shaded) colours."""
    for px, py in peaks:
        for x in range(px - 150, px + 150):
            away = abs(x - px)
            top = round(py + away * 0.8 + min(away / 3, 6) * wave(x, px, (11, 23, 47), True))
            snowline = py + 27 + 11 * wave(x, py, (19, 41), True)
            for y in range(top, HEIGHT):
                spine = px + (y - py) * 0.25 + min((y - py) / 2, 9) * wave(y, px, (17, 37), True)
                picture.dot(x % WIDTH, y, (snow if y < snowline else rock)[x > spine])


def forest():
    sky = gradient("dvprse", (22, 46, 70, 92, 112))
    stars(sky, 44, 34)
    sky.disc(226, 88, 24, 24, "e")
    sky.disc(226, 88, 20, 20, "C")
    clouds(sky, [(70, 52, 36), (300, 44, 30), (410, 58, 40)], "v", "r")
    clouds(sky, [(190, 80, 30), (275, 72, 22), (40, 82, 24), (380, 86, 30)], "p", "e")
    far, near = Picture(WIDTH, HEIGHT), Picture(WIDTH, HEIGHT)
    mountains(far, [(90, 66), (370, 72), (150, 84), (440, 86), (305, 90)], "rr", "sr")
    woods(far, hills(far, 120, 9, 1, "p"), 130, (10, 20), "p")
    woods(near, hills(near, 138, 9, 2, "v"), 46, (20, 44), "v")
    woods(near, hills(near, 160, 8, 3, "d"), 17, (40, 84), "d")
    return sky, far, near


def vault(picture, seed, opening, colour, pillars):
    """A cave's floor and roof, with stalactites, joined by pillars."""
    for x in range(WIDTH):
        pinch = sum(105 / (1 + (((x - p + 240) % WIDTH - 240) / 11) ** 2) for p in pillars)
        teeth = [max(0, wave(x, seed + s, (17, 29, 7), True)) * 46 for s in (0, 1)]
        roof = 84 - opening + 9 * wave(x, seed, (3, 8)) + pinch + teeth[0]
        floor = 84 + opening + 8 * wave(x, seed + 3, (2, 7)) - pinch * 0.8 - teeth[1] * 0.6
        picture.box(x, 0, 1, round(roof), colour)
        picture.box(x, round(floor), 1, HEIGHT, colour)


def cave():
    sky = gradient("nNSN", (34, 74, 128))
    far, near = Picture(WIDTH, HEIGHT), Picture(WIDTH, HEIGHT)
    vault(sky, 5, 44, "N", (40, 170, 250, 390))
    for picture, places, base, size, colours in ((far, (50, 165, 265, 400), 146, 1, "BSS"),
                                                 (near, (110, 255, 420), 168, 1.3, "pvd")):
        for i, x in enumerate(places):
            for dx, half, height, lean in ((-9, 3, 26, -8), (10, 4, 32, 9), (0, 5, 40 + i % 3 * 7, 1)):
                crystal(picture, x + dx * size, base, half * size, height * size, lean, colours)
    vault(far, 1, 58, "d", (110, 330))
    vault(near, 2, 76, "n", (20, 200))
    return sky, far, near


def peak():
    sky = gradient("knNS", (20, 66, 124))
    for x, y in sky.cells():
        above = 52 + 20 * wave(x, 4, (2, 3, 7)) - y
        if above >= 0:
            glow = (1 - above / (30 + 12 * wave(x, 2, (31, 53)))) * (0.8 + 0.4 * wave(x, 1, (3, 5)))
            band = sum(dither(x, y, glow * 3 - step) for step in range(3))
            if band:
                sky.dot(x, y, ".PTM"[band])
    stars(sky, 130, 100)
    sky.disc(262, 30, 11, 11, "I")
    sky.disc(261, 29, 10, 10, "W")
    for x, y, r in ((258, 26, 2), (265, 32, 1.5), (258, 34, 1)):
        sky.disc(x, y, r, r, "I")
    far, near = Picture(WIDTH, HEIGHT), Picture(WIDTH, HEIGHT)
    mountains(far, [(20, 76), (205, 72), (400, 78)], "NN", "SS")
    mountains(far, [(115, 54), (320, 62), (235, 92), (455, 88)], "SN", "BS")
    woods(near, hills(near, 142, 10, 5, "d"), 70, (14, 28), "d")
    woods(near, hills(near, 164, 8, 6, "n"), 21, (28, 56), "n", "N")
    return sky, far, near


def make():
    for theme in (forest, cave, peak):
        for layer, picture in zip(LAYERS, theme()):
            picture.save(f"backdrops/{theme.__name__}_{layer}.png")
