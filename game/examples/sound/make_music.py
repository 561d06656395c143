#!/usr/bin/env python3
"""Writes the two pieces in assets/. Needs NumPy and sox."""

import subprocess
from pathlib import Path

import numpy as np

RATE = 32000


def note(key, seconds, decay, brightness):
    time = np.arange(int(seconds * RATE)) / RATE
    angle = 2 * np.pi * 440 * 2 ** ((key - 69) / 12) * time
    wave = np.sin(angle + brightness * np.exp(-6 * time) * np.sin(2 * angle))
    return wave * np.exp(-decay * time) * np.minimum(1, np.minimum(time, seconds - time) * 200)


def write(name, chords, pattern, beat, decay, brightness):
    steps = [(chord, step) for chord in chords for step in range(16)]
    mix = np.zeros((round(len(steps) * beat * RATE), 2))
    for index, (chord, step) in enumerate(steps):
        degree = pattern[step % len(pattern)]
        parts = [(note(chord[degree % 3] + 12 * (degree // 3), 2, decay, brightness), 0.2 + 0.12 * degree)]
        if step % 8 == 0:
            parts.append((1.5 * note(chord[0] - 12, 3, 1.2, 0.6), 0.5))
        for wave, pan in parts:
            # What rings past the end comes round to the start, so that the loop has no seam.
            places = (round(index * beat * RATE) + np.arange(len(wave))) % len(mix)
            mix[places] += np.outer(wave, [1 - pan, pan])
    samples = (0.5 * mix / np.abs(mix).max()).astype("<f4").tobytes()
    path = Path(__file__).parent / "assets" / name
    subprocess.run(["sox", "-R", "-t", "f32", "-r", str(RATE), "-c", "2", "-", "-C", "0", path], input=samples, check=True)


write("day.ogg", [(60, 64, 67), (55, 59, 62), (57, 60, 64), (53, 57, 60)], (0, 2, 3, 4, 5, 4, 3, 2), 0.18, 6, 1.5)
write("night.ogg", [(57, 60, 64), (53, 57, 60), (52, 55, 59)], (0, 2, 4, 3, 5, 2, 4, 1), 0.3, 2.5, 0.4)
