"""Turns the text maps in maps/ into Tiled maps and tilesets."""

import random
import xml.etree.ElementTree as ET
from pathlib import Path

import backdrops
from pixels import SCREEN, TILE, asset
from tiles import COLUMNS, THEMES, Tileset, blob

MAPS = sorted((Path(__file__).resolve().parent / "maps").glob("*.txt"))
FOUNDATION = 2  # extra copies of the bottom row
SOLID = ("#", "/", "\\")
OBJECTS = {"P": "player", "o": "coin", "w": "walker", "f": "flyer", "h": "hopper", "L": "lantern",
           "B": "beacon", "s": "spring", **dict.fromkeys("123456789", "sign"),
           **dict.fromkeys("XYZ", "lift")}
SIZES = {"player": (16, 20), "coin": (12, 12), "flyer": (20, 16), "hopper": (20, 20),
         "lantern": (16, 32), "beacon": (32, 64), "lift": (48, 8), "firefly": (5, 5)}
TRIANGLES = {"rising": "0,16 16,0 16,16", "falling": "0,0 16,16 0,16"}


class Level:
    """A header of `key: value` lines, then sections that are joined left to right."""

    def __init__(self, path):
        header, *sections = path.read_text().strip().split("\n\n")
        self.name = path.stem
        self.header = dict(line.split(": ", 1) for line in header.splitlines())
        self.theme, self.height = self.header["theme"], int(self.header["height"])
        self.rows = [""] * self.height
        for number, section in enumerate(sections, 1):
            rows = section.split()
            rows += rows[-1:] * FOUNDATION
            if len(set(map(len, rows))) > 1 or len(rows) > self.height:
                raise SystemExit(f"{path.name}: section {number} is ragged or too high")
            roof = "".join("#" if cell == "#" else "." for cell in rows[0])
            rows = [roof] * (self.height - len(rows)) + rows
            self.rows = [left + right for left, right in zip(self.rows, rows)]
        self.width = len(self.rows[0])

    def at(self, x, y):
        return self.rows[min(max(y, 0), self.height - 1)][min(max(x, 0), self.width - 1)]

    def cells(self):
        return [(x, y, self.rows[y][x]) for x in range(self.width) for y in range(self.height)]

    def ground(self):
        """{(x, y): the name of a tile}"""
        rng, tiles = random.Random(1), {}
        for x, y, cell in self.cells():
            if cell == "#" and self.at(x, y - 1) in "/\\":
                tiles[x, y] = "under " + self.at(x, y - 1)
            elif cell == "#":
                tiles[x, y] = blob(lambda dx, dy: self.at(x + dx, y + dy) in SOLID)
                if "." not in tiles[x, y] and rng.random() < 0.25:
                    tiles[x, y] = ("deep", rng.randrange(4))
            elif cell == "=":
                tiles[x, y] = ("plank", self.at(x - 1, y) != "=", self.at(x + 1, y) != "=")
            elif cell in "/\\^":
                tiles[x, y] = cell
        return tiles

    def decoration(self):
        rng, tiles = random.Random(2), {}
        for x, y, cell in self.cells():
            if cell in ".owh" and self.at(x, y + 1) == "#" and rng.random() < 0.65:
                tiles[x, y] = ("decoration", rng.randrange(4), 0)
            elif cell == "." and self.at(x, y - 1) == "#" and rng.random() < 0.5:
                tiles[x, y] = ("decoration", 4, 0)
        for x, y, cell in self.cells():
            if cell == "T":
                tiles.update({(x - 1 + column, y - 3 + row): ("tree", column, row)
                              for column in range(3) for row in range(4)})
        return tiles

    def objects(self):
        """(type, left, top, properties), in pixels."""
        for x, y, cell in self.cells():
            if cell not in OBJECTS:
                continue
            kind, values = OBJECTS[cell], {}
            width, height = SIZES.get(kind, (TILE, TILE))
            left, top = x * TILE + (TILE - width) // 2, (y + 1) * TILE - height
            if kind == "coin":
                top -= 2
            elif kind == "sign":
                values = {"text": self.header[cell]}
            elif kind == "lift":
                dx, dy, seconds = map(float, self.header[cell].split())
                left, top = x * TILE, y * TILE
                values = {"travel_x": dx * TILE, "travel_y": dy * TILE, "seconds": seconds}
            yield kind, left, top, values
        near_ground = [(x, y) for x, y, cell in self.cells() if cell == "."
                       and any(self.at(x, y + n) in "#=" for n in range(1, 8))]
        rng = random.Random(3)
        for x, y in sorted(rng.sample(near_ground, int(self.header["fireflies"]))):
            yield "firefly", x * TILE + rng.randrange(11), y * TILE + rng.randrange(11), {}


def node(parent, tag, **attributes):
    attributes = {key: str(value) for key, value in attributes.items()}
    return ET.Element(tag, attributes) if parent is None else ET.SubElement(parent, tag, attributes)


def add_properties(parent, values):
    group = node(parent, "properties")
    for name, value in sorted(values.items()):
        if isinstance(value, bool):
            node(group, "property", name=name, type="bool", value=str(value).lower())
        elif isinstance(value, float):
            node(group, "property", name=name, type="float", value=f"{value:g}")
        else:
            node(group, "property", name=name, value=value)


def save_xml(root, name):
    ET.indent(root, " ")
    text = ET.tostring(root, encoding="unicode")
    asset(name).write_text(f'<?xml version="1.0" encoding="UTF-8"?>\n{text}\n')


def save_tileset(tileset):
    sheet = tileset.sheet()
    sheet.save(f"tiles/{tileset.name}.png")
    root = node(None, "tileset", version="1.10", name=tileset.name, tilewidth=TILE, tileheight=TILE,
                tilecount=COLUMNS * sheet.height // TILE, columns=COLUMNS)
    node(root, "image", source=f"{tileset.name}.png", width=sheet.width, height=sheet.height)
    for i, kind in enumerate(tileset.kinds):
        if not kind and i not in tileset.animations:
            continue
        tile = node(root, "tile", id=i)
        if kind in ("one_way", "hazard"):
            add_properties(tile, {kind: True})
        if kind and kind != "hazard":
            shapes = node(tile, "objectgroup", draworder="index", id=2)
            if kind in TRIANGLES:
                node(node(shapes, "object", id=1, x=0, y=0), "polygon", points=TRIANGLES[kind])
            else:
                height = 4 if kind == "one_way" else TILE
                node(shapes, "object", id=1, x=0, y=0, width=TILE, height=height)
        if i in tileset.animations:
            animation = node(tile, "animation")
            for frame in tileset.animations[i]:
                node(animation, "frame", tileid=frame, duration=240)
    save_xml(root, f"tiles/{tileset.name}.tsx")


def save_map(level, tileset):
    objects = list(level.objects())
    root = node(None, "map", version="1.10", orientation="orthogonal", renderorder="right-down",
                width=level.width, height=level.height, tilewidth=TILE, tileheight=TILE, infinite=0,
                parallaxoriginx=SCREEN[0] // 2, parallaxoriginy=SCREEN[1] // 2,
                backgroundcolor="#1f1a3a", nextlayerid=7, nextobjectid=len(objects) + 1)
    add_properties(root, {"title": level.header["title"], "weather": level.header["weather"],
                          "music": f"music/{level.theme}.ogg"})
    node(root, "tileset", firstgid=1, source=f"../tiles/{level.theme}.tsx")
    for i, (name, parallax) in enumerate(backdrops.LAYERS.items(), 1):
        layer = node(root, "imagelayer", id=i, name=name, parallaxx=parallax, parallaxy=0, repeatx=1)
        node(layer, "image", source=f"../backdrops/{level.theme}_{name}.png",
             width=backdrops.WIDTH, height=backdrops.HEIGHT)
    for i, (name, tiles) in enumerate((("decoration", level.decoration()), ("ground", level.ground())), 4):
        layer = node(root, "layer", id=i, name=name, width=level.width, height=level.height)
        rows = (",".join(str(tileset.ids[tiles[x, y]] + 1) if (x, y) in tiles else "0"
                         for x in range(level.width)) for y in range(level.height))
        node(layer, "data", encoding="csv").text = "\n" + ",\n".join(rows) + "\n"
    group = node(root, "objectgroup", id=6, name="objects")
    for i, (kind, x, y, values) in enumerate(objects, 1):
        width, height = SIZES.get(kind, (TILE, TILE))
        item = node(group, "object", id=i, type=kind, x=x, y=y, width=width, height=height)
        if values:
            add_properties(item, values)
    save_xml(root, f"levels/{level.name}.tmx")


def make():
    tilesets = {theme: Tileset(theme) for theme in THEMES}
    for tileset in tilesets.values():
        save_tileset(tileset)
    for path in MAPS:
        level = Level(path)
        save_map(level, tilesets[level.theme])
