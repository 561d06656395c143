"""Particles, HUD icons, the panel, the logo, the title and ending pictures and the window icon."""

import math

from PIL import Image

import backdrops
import sprites
import tiles
from pixels import SCREEN, Picture, art, asset, dither

PARTICLES = {  # white, to be tinted
    "dot": "WW WW",
    "spark": "..W.. ..W.. WWWWW ..W.. ..W..",
    "puff": ".WWWW. WWWWWW WWWWWW WWWWWW WWWWWW .WWWW.",
    "flake": ".W. WWW .W.",
    "leaf": "..WW .WWW WWW. W...",
}
HEART = art(".RR...RR. RssR.RRRR RsRRRRRRR RRRRRRRRp .RRRRRRp. ..RRRRp.. ...RRp... ....p....")
CLOCK = art("..IIIII.. .IWWWWWI. IWWWkWWWI IWWWkWWWI IWWWkkkWI IWWWWWWWI IWWWWWWWI .IWWWWWI. ..IIIII..")
LOCK = art("..BBB.. .B...B. .B...B. IIIIIIB IBBkBBS IBBkBBS IBBBBBS SSSSSSS")
CURSOR = art("A.... AA... ACA.. ACCA. ACCCA ACAO. AAO.. AO... O....")
PANEL_CORNER = art("..kkkkkk .kAAawww kACAkkkk kAAkdddd kakdnnnn kwkdnnnn kwkdnnnn kwkdnnnn")
LETTERS = {
    "E": "#########. .##....##. .##.....#. .##..#.... .#####.... .##..#.... .##....... .##.....#. .##....##. #########.",
    "M": "###.....###. .###...###.. .###...###.. .#.##.#.##.. .#.##.#.##.. .#..##..##.. .#..##..##.. .#......##.. .#......##.. ###....####.",
    "B": "#######... .##...##.. .##...##.. .##...##.. .######... .##...###. .##....##. .##....##. .##...###. ########..",
    "R": "#######... .##...##.. .##...##.. .##...##.. .##..###.. .######... .##..##... .##...##.. .##...###. ####...###",
}


def logo():
    shape, left = Picture(168, 60), 6
    for letter in "EMBER":
        rows = LETTERS[letter].split()
        for y, row in enumerate(rows):
            for x, cell in enumerate(row):
                if cell == "#":
                    shape.disc(left + x * 3 + 1, 23 + y * 3, 2, 2, "C")
        left += len(rows[0]) * 3
    face = Picture(168, 60).put(shape.recoloured("C", "R"), 0, 2)
    for x, y in shape.cells():
        if shape.filled(x, y):
            band = sum(dither(x, y, (y - stop) / 5) for stop in (27, 41))
            face.dot(x, y, "CAO"[band] if shape.filled(x, y - 1) else "C")
    return face.put(sprites.flame(14, 20, 0.2), 78, 1).outlined("o").outlined("k")


def panel():
    picture = Picture(24, 24)
    for x, y in picture.cells():
        source = (min(x, 23 - x, 7), min(y, 23 - y, 7))
        picture.image.putpixel((x, y), PANEL_CORNER.image.getpixel(source))
    return picture


def glow():
    image = Image.new("RGBA", (64, 64))
    for y in range(64):
        for x in range(64):
            strength = max(0, 1 - (math.hypot(x - 31.5, y - 31.5) / 32) ** 2) ** 3
            image.putpixel((x, y), (255, 255, 255, round(255 * strength)))
    return image


def scene(layers, theme, lit):
    """A ledge with a beacon. The game adds Ember, and a beacon that is lit."""
    picture = Picture(*SCREEN)
    for layer in layers:
        picture.put(layer, 0, 14 if layer is not layers[0] else 0)
    tileset = tiles.Tileset(theme)
    def tile(key):
        return tileset.pictures[tileset.ids[key]]
    picture.put(tiles.tree(theme), -12, 84).put(tiles.tree(theme), 278, 100)
    for x in range(0, 320, 16):
        top = 148 if x < 96 else 164
        key = "\\" if x == 96 else "...######"
        picture.put(tile(key), x, 148 if x <= 96 else 164)
        if x <= 96:
            picture.put(tile("under \\" if x == 96 else "#########"), x, 164)
        if x != 96 and x % 48 != 16:
            picture.put(tile(("decoration", x // 16 % 4, 0)), x, top - 16)
    return picture if lit else picture.put(sprites.beacon(None), 36, 84)


def ending():
    """Dawn over the range, with all three beacons burning."""
    sky = backdrops.gradient("vprseC", (20, 44, 68, 94, 122))
    backdrops.stars(sky, 20, 18)
    sky.disc(212, 108, 22, 22, "W")
    backdrops.clouds(sky, [(60, 58, 34), (270, 62, 30), (170, 84, 20)], "s", "e")
    far = Picture(backdrops.WIDTH, backdrops.HEIGHT)
    backdrops.mountains(far, [(20, 84), (150, 84), (276, 76)], "rp", "Ws")
    for x, y in ((150, 84), (276, 76)):
        far.put(sprites.flame(9, 13, x / 100), x - 4, y - 17)
        far.put(art("bbbbbbb ..vvv.. ..vvv.. ..vvv.. .vvvvv. vvvvvvv"), x - 3, y - 4)
    backdrops.woods(far, backdrops.hills(far, 132, 8, 2, "v"), 90, (10, 24), "v")
    return scene([sky, far], "peak", True)


def icon():
    picture = Picture(32, 32).put(sprites.flame(24, 22, 0.2), 4, 0)
    for radius, colour in ((11, "R"), (10, "O"), (8, "A"), (6.5, "C")):
        ball = Picture(32, 32)
        ball.disc(16, 20, radius, radius - 1, colour)
        top = 0 if colour in "AC" else 16  # the rim must not cut across the flame
        picture.put(ball.crop(0, top, 32, 32), 0, top)
    for x in (12, 19):
        picture.box(x, 18, 2, 4, "k")
    return picture.put(art("ss.........ss .....R.R..... ......R......"), 10, 22).outlined("o")


def make():
    for name, text in PARTICLES.items():
        picture = art(text)
        picture.image.paste((255, 255, 255, 255), mask=picture.image.copy())
        picture.save(f"particles/{name}.png")
    glow().save(asset("particles/glow.png"), optimize=True)
    fire = sprites.flame(9, 10, 0.2)
    icons = {"heart": HEART, "heart_empty": HEART.recoloured("Rsp", "dvn"), "spark": sprites.COINS[0],
             "flame": fire, "flame_empty": fire.recoloured("ROAC", "vddd"), "clock": CLOCK,
             "lock": LOCK, "cursor": CURSOR}
    for name, picture in icons.items():
        x, y = (12 - picture.width) // 2, (12 - picture.height) // 2
        Picture(12, 12).put(picture, x, y).outlined().save(f"ui/{name}.png")
    panel().save("ui/panel.png")
    logo().save("ui/logo.png")
    scene(backdrops.forest(), "forest", False).save("ui/title.png")
    ending().save("ui/ending.png")
    icon().save("ui/icon.png")
