"""The palette, and the drawing helpers that every picture shares."""

from pathlib import Path

from PIL import Image, ImageDraw

ASSETS = Path(__file__).resolve().parent.parent / "assets"
TILE = 16
SCREEN = (320, 180)

# One letter a colour, one ramp a line, dark to light. Fire is kept for what matters to the player.
RAMPS = """
    k=140f24 n=1f1a3a d=322a55 v=4c3a70 p=74477e r=b05f80 s=e58a7b e=f8bd8d
    R=c8383f O=f4722f A=ffb43c C=fff1b8
    P=16333f T=1f5552 M=3b8560 L=86c06c Y=4fdcd0
    N=22305c S=39548a B=5c85bd I=9cc9e6 W=eaf6ff
    o=36223a b=5a3540 w=915a48 a=c99268
"""
COLOUR = {entry[0]: (*bytes.fromhex(entry[2:]), 255) for entry in RAMPS.split()}
COLOUR["."] = (0, 0, 0, 0)
BAYER = ((0, 8, 2, 10), (12, 4, 14, 6), (3, 11, 1, 9), (15, 7, 13, 5))


class Picture:
    """An RGBA image that is painted with palette letters. Painting outside it does nothing."""

    def __init__(self, width, height, fill="."):
        self.width, self.height = width, height
        self.image = Image.new("RGBA", (width, height), COLOUR[fill])
        self.draw = ImageDraw.Draw(self.image)

    def dot(self, x, y, colour):
        self.draw.point((round(x), round(y)), COLOUR[colour])

    def box(self, x, y, width, height, colour):
        if width > 0 and height > 0:
            self.draw.rectangle((x, y, x + width - 1, y + height - 1), COLOUR[colour])

    def disc(self, x, y, rx, ry, colour):
        self.draw.ellipse([round(n) for n in (x - rx, y - ry, x + rx, y + ry)], COLOUR[colour])

    def polygon(self, points, colour):
        self.draw.polygon([(round(x), round(y)) for x, y in points], COLOUR[colour])

    def line(self, points, colour):
        self.draw.line([(round(x), round(y)) for x, y in points], COLOUR[colour])

    def put(self, other, x=0, y=0):
        self.image.paste(other.image, (round(x), round(y)), other.image)
        return self

    def filled(self, x, y):
        return 0 <= x < self.width and 0 <= y < self.height and self.image.getpixel((x, y))[3] > 0

    def cells(self):
        return [(x, y) for y in range(self.height) for x in range(self.width)]

    def outlined(self, colour="k"):
        result = Picture(self.width, self.height)
        for x, y in self.cells():
            if self.filled(x, y):
                result.line([(x - 1, y), (x + 1, y)], colour)
                result.line([(x, y - 1), (x, y + 1)], colour)
        return result.put(self)

    def recoloured(self, old, new):
        swap = {COLOUR[a]: COLOUR[b] for a, b in zip(old, new)}
        result = Picture(self.width, self.height)
        result.image.putdata([swap.get(pixel, pixel) for pixel in self.image.getdata()])
        return result

    def mirrored(self):
        result = Picture(self.width, self.height)
        result.image.paste(self.image.transpose(Image.FLIP_LEFT_RIGHT))
        return result

    def crop(self, x, y, width, height):
        return Picture(width, height).put(self, -x, -y)

    def save(self, name):
        self.image.save(asset(name), optimize=True)


def asset(name):
    """The path of a generated file, with its folder made."""
    path = ASSETS / name
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def art(text):
    """A picture from rows of palette letters, separated by white space."""
    rows = text.split()
    picture = Picture(max(map(len, rows)), len(rows))
    for y, row in enumerate(rows):
        for x, colour in enumerate(row):
            picture.dot(x, y, colour)
    return picture


def stand(picture, width=TILE, height=TILE, lift=0):
    """The picture at the bottom centre of a frame."""
    x, y = (width - picture.width) // 2, height - picture.height - lift
    return Picture(width, height).put(picture, x, y)


def dither(x, y, amount):
    """True for `amount` (0 to 1) of all pixels, in an ordered pattern."""
    return amount * 16 > BAYER[y % 4][x % 4] + 0.5
