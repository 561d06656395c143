"""Compares the PPM files that two sides drew."""

from collections import namedtuple
from operator import sub

from . import Failure

WIDTH, HEIGHT = 1280, 720
HEADER = f"P6\n{WIDTH} {HEIGHT}\n255\n".encode()

# Pictures are summed over squares of `block` pixels. The sums may differ by the
# fraction `difference` of the peer's total brightness.
Tolerance = namedtuple("Tolerance", "block difference")


def block_sums(path, block):
    data = path.read_bytes() if path.exists() else b""
    if not data.startswith(HEADER) or len(data) != len(HEADER) + WIDTH * HEIGHT * 3:
        raise Failure(f"{path.name} is not a {WIDTH}x{HEIGHT} PPM: call bench_save_picture")
    pixels = data[len(HEADER):]
    if block == 1:
        return pixels
    stride, sums = WIDTH * 3, []
    for top in range(0, HEIGHT, block):
        rows = [pixels[y * stride:(y + 1) * stride] for y in range(top, top + block)]
        columns = list(map(sum, zip(*rows)))
        for channel in range(3):
            runs = [iter(columns[channel::3])] * block
            sums.extend(map(sum, zip(*runs)))
    return sums


def difference(ours, peer):
    return sum(map(abs, map(sub, ours, peer))) / max(sum(peer), 1)
