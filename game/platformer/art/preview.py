#!/usr/bin/env python3
"""preview.py LEVEL.tmx OUT.png: draws a level as the screens that a player sees along its floor."""

import json
import sys
import xml.etree.ElementTree as ET
from pathlib import Path

from PIL import Image

from pixels import ASSETS, SCREEN, TILE


def first_frame(kind):
    name = "hero" if kind == "player" else kind
    frame = json.loads((ASSETS / f"sprites/{name}.json").read_text())["frames"][0]["frame"]
    return Image.open(ASSETS / f"sprites/{name}.png").crop((0, 0, frame["w"], frame["h"]))


def foreground(path, root):
    sheet = Image.open((path.parent / root.find("tileset").get("source")).with_suffix(".png"))
    width, height = int(root.get("width")), int(root.get("height"))
    world = Image.new("RGBA", (width * TILE, height * TILE))
    for data in root.iter("data"):
        for i, gid in enumerate(map(int, data.text.split(","))):
            if gid:
                y, x = (n * TILE for n in divmod(gid - 1, sheet.width // TILE))
                world.alpha_composite(sheet, (i % width * TILE, i // width * TILE), (x, y, x + TILE, y + TILE))
    for item in root.iter("object"):
        world.alpha_composite(first_frame(item.get("type")), (int(item.get("x")), int(item.get("y"))))
    return world


def main(path, out):
    root, (width, height) = ET.parse(path).getroot(), SCREEN
    world = foreground(path, root)
    count = -(-world.width // width)
    page = Image.new("RGBA", (3 * (width + 2), -(-count // 3) * (height + 2)))
    for i in range(count):
        left, screen = min(i * width, world.width - width), Image.new("RGBA", SCREEN)
        floors = [int(item.get("y")) + int(item.get("height")) for item in root.iter("object")
                  if left <= int(item.get("x")) < left + width
                  and item.get("type") not in ("coin", "firefly", "flyer")]
        top = min(sum(floors) // max(len(floors), 1) - 120, world.height - height)
        for layer in root.iter("imagelayer"):
            image = Image.open(path.parent / layer.find("image").get("source"))
            shift = round(left * float(layer.get("parallaxx"))) % image.width
            for x in (-shift, image.width - shift):
                screen.alpha_composite(image.crop((-x, 0, width - x, height)))
        screen.alpha_composite(world.crop((left, top, left + width, top + height)))
        page.paste(screen, (i % 3 * (width + 2), i // 3 * (height + 2)))
    page.resize((page.width * 2, page.height * 2), Image.NEAREST).save(out)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]), sys.argv[2])
