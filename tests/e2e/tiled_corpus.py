"""Compares `rekindle view` with the pictures that Tiled drew of the corpus's maps."""

import csv
import json
import math
import xml.etree.ElementTree as xml

import numpy
from PIL import Image, ImageDraw

import support

FOLDER = support.CORPUS / "tiled"
ROUNDING = 6  # Of colours that are nearly transparent, which Tiled and the engine premultiply differently.


def maps(large):
    with open(FOLDER / "INDEX.tsv") as index:
        rows = [row for row in csv.DictReader(index, delimiter="\t") if row["expected"].endswith(".png")]
    return [row for row in rows if (math.prod(map(int, row["pixels"].split("x"))) > 1_100_000) == large]


def objects_of(path):
    """Each object's attributes, with the points of its outline."""
    if path.suffix == ".tmx":
        for found in xml.parse(path).getroot().iterfind(".//objectgroup/object"):
            points = " ".join(child.get("points", "") for child in found).split()
            yield {**found.attrib, "points": [tuple(map(float, point.split(","))) for point in points]}
        return
    layers = json.loads(path.read_text())["layers"]
    for layer in layers:
        layers += layer.get("layers", [])
        for found in layer.get("objects", []):
            yield {**found, "points": [(p["x"], p["y"]) for p in found.get("polygon", found.get("polyline", []))]}


def editor_marks(path, size, origin):
    """Where the expected picture shows what a game does not: the outlines of shapes, and of objects made from
    templates, which the tool that drew it did not load."""
    mask = Image.new("1", size)
    for found in objects_of(path):
        if "gid" in found:
            continue
        x, y, width, height = (float(found.get(name, 0)) for name in ("x", "y", "width", "height"))
        corners = found["points"] or [(0, 0), (width, 0), (width, height), (0, height)]
        margin = 4 if width or found["points"] else 32
        if "template" in found:
            template = xml.parse(path.parent / found["template"]).find("object")
            corners += [(float(template.get("width", 0)), -float(template.get("height", 0))), (width, -height)]
            margin = 12
        angle = math.radians(float(found.get("rotation", 0)))
        xs = [x - origin[0] + u * math.cos(angle) - v * math.sin(angle) for u, v in corners]
        ys = [y - origin[1] + u * math.sin(angle) + v * math.cos(angle) for u, v in corners]
        ImageDraw.Draw(mask).rectangle([min(xs) - margin, min(ys) - margin, max(xs) + margin, max(ys) + margin], 1)
    return numpy.asarray(mask)


def check(case, row, renderer="soft"):
    case.rekindle("view", FOLDER / row["map"], "--screenshot", "map.png", "--set", f"modules.render={renderer}")
    ours = numpy.asarray(case.image("map.png")).astype(numpy.int16)
    expected = numpy.asarray(case.image(FOLDER / row["expected"])).astype(numpy.int16)
    case.assertEqual(ours.shape, expected.shape)
    wrong = (abs(ours - expected).max(2) > ROUNDING) & ((ours[..., 3] > 0) | (expected[..., 3] > 0))
    origin = (-512, 0) if "infinite" in row["features"] else (0, 0)
    wrong &= ~editor_marks(FOLDER / row["map"], wrong.shape[::-1], origin)
    # Where pictures are scaled or turned, a pixel on a texel's edge may take either side.
    resampled = "image-collection" in row["features"] or "test_hexagonal" in row["map"]
    case.assertLessEqual(wrong.sum(), wrong.size * 0.003 if resampled else 0)
