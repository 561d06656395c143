"""Sound effects. Each has its own peak, so that they balance when played at one volume."""

import numpy as np

from synth import (REED, SQUARE, TRIANGLE, bell, clock, hertz, mix, noise, pad, pitch, pluck, save_wav,
                   shaped, sweep, tone)


def run(instrument, notes, gap, seconds, start=0.0):
    return [(start + i * gap, instrument(pitch(n), seconds)) for i, n in enumerate(notes.split())]


def blip(note, seconds):
    return sweep(hertz(note), hertz(note), seconds, SQUARE, 4 / seconds)


def boing():
    t = clock(0.38)
    wobble = 1 + 0.22 * np.sin(2 * np.pi * 24 * t) * np.exp(-5 * t)
    return shaped(tone((170 + 1300 * t) * wobble, TRIANGLE), decay=6)


def make():
    effects = {
        "jump": (0.35, [(0, sweep(260, 680, 0.15, SQUARE, 12)), (0, 0.3 * noise(0.1, 800, 3000, 30))]),
        "land": (0.3, [(0, sweep(150, 60, 0.09, TRIANGLE, 30)), (0, 0.7 * noise(0.08, 100, 1200, 45))]),
        "coin": (0.3, [(0, blip(pitch("d6"), 0.07)), (0.055, blip(pitch("a6"), 0.22))]),
        "stomp": (0.55, [(0, sweep(420, 80, 0.12, SQUARE, 14)), (0, noise(0.09, 200, 2200, 35)),
                         (0.07, 0.5 * sweep(300, 620, 0.1, TRIANGLE, 16))]),
        "hurt": (0.55, [(0, sweep(620, 300, 0.1, REED, 6)), (0.09, sweep(440, 90, 0.28, REED, 8)),
                        (0, noise(0.45, 2500, 6000, 8))]),
        "spring": (0.45, [(0, boing())]),
        "lantern": (0.5, [(0, noise(0.4, 200, 1500, 8, 0.08)), *run(bell, "g5 b5 d6 g6", 0.07, 0.1, 0.05)]),
        "beacon": (0.65, [(0, 3 * noise(1.6, 60, 900, 2.5, 0.25)), (0, sweep(110, 50, 0.7, TRIANGLE, 4)),
                          *run(bell, "g4 d5 g5 b5 d6 g6", 0.1, 0.9, 0.15),
                          *run(pad, "g3 d4 b4", 0, 1.5, 0.3)]),
        "menu_move": (0.22, [(0, blip(pitch("a5"), 0.06))]),
        "menu_select": (0.35, run(pluck, "d5 a5 d6", 0.05, 0.05)),
    }
    for name, (peak, parts) in effects.items():
        save_wav(f"sounds/{name}.wav", mix(parts), peak)
