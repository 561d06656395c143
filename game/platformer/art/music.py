"""The tunes. A bar is a row of equal steps: a note, `-` to hold it, or `.` to rest.

The title's rising figure (fifth, root, second, third) returns in the forest, on the peak in the
minor, and in the ending. Bass and arpeggio patterns are written as indices into the bar's chord.
"""

from dataclasses import dataclass
from typing import Callable

from synth import bass, bell, echo, flute, mix, noise, pad, pitch, pluck, reed, save_ogg, sweep


@dataclass
class Tune:
    step: float     # seconds
    lead: Callable
    harp: Callable
    chords: str     # one a bar; a trailing m makes it minor
    melody: str
    bass: str
    arpeggio: str
    drums: str      # k kick, s snare, h hat
    loops: bool = True


TUNES = {
    "title": Tune(0.32, flute, bell, "G D Em C G Am C D Em Bm C G Am C D D", """
        d5 -  g5 -  a5 -  | a5 -  -  b5 a5 f#5 | g5 -  -  -  b4 d5 | e5 -  -  -  .  .
        d5 -  g5 -  b5 -  | c6 -  -  b5 a5 -   | g5 -  e5 -  g5 -  | a5 -  -  -  .  .
        b5 -  -  a5 g5 -  | f#5 - d5 -  b4 -   | e5 -  g5 -  c6 -  | b5 -  -  -  g5 -
        a5 -  -  g5 e5 -  | g5 -  e5 -  c5 -   | d5 -  -  e5 f#5 - | a5 -  -  -  .  .
        """, "0 - - - 2 -", "0 2 3 4 3 2", ". . . . . ."),
    "forest": Tune(0.24, flute, pluck, "G Em C D G Em Am D C D Bm Em C D G D", """
        d5 -  g5 a5 b5 -  -  a5  | g5 -  e5 -  .  e5 g5 e5  | c5 -  e5 g5 a5 -  g5 e5 | d5 -  -  -  .  a4 b4 c5
        d5 -  g5 a5 b5 -  d6 -   | b5 -  g5 -  .  e5 g5 b5  | a5 -  -  g5 e5 -  g5 -  | a5 -  -  -  .  .  a5 b5
        c6 -  -  b5 g5 -  e5 -   | a5 -  -  g5 f#5 - d5 -   | f#5 - b5 -  d6 -  b5 a5 | g5 -  -  -  .  e5 f#5 g5
        e5 -  g5 -  c6 -  b5 -   | a5 -  f#5 - d5 -  a5 -   | g5 -  -  -  -  -  .  .  | .  .  f#5 e5 d5 - a4 -
        """, "0 - . 0 2 - 3 2", ". 2 3 4 . 2 4 3", "k . h . s . h h"),
    "cave": Tune(0.29, bell, pluck, "Dm Dm Bb C Dm F Gm A Bb C Am Dm Gm Bb A A", """
        a5 -  -  d6 -  -  e6 -   | f6 -  e6 d6 a5 -  -  -   | bb5 - -  d6 -  -  f6 -  | e6 -  -  -  .  .  g5 -
        a5 -  -  d6 -  -  e6 -   | f6 -  e6 c6 a5 -  -  -   | g5 -  bb5 - d6 -  bb5 - | a5 -  -  -  .  .  .  .
        f5 -  bb5 c6 d6 - -  -   | e6 -  d6 c6 g5 -  -  -   | e5 -  a5 b5 c6 -  e6 -  | d6 -  -  -  a5 -  f5 -
        g5 -  -  bb5 - -  d6 -   | f6 -  -  d6 -  -  bb5 -  | a5 -  -  c#6 - -  e6 -  | c#6 - -  -  .  .  e5 -
        """, "0 - - 0 - - 2 -", "0 2 4 2 3 2 4 5", "k . . h . . h ."),
    "peak": Tune(0.21, reed, bell, "Em C G D Em C Am B C D G Em C D B B", """
        b4 -  e5 f#5 g5 - -  f#5 | e5 -  -  g5 e5 -  c5 -   | d5 -  g5 a5 b5 -  -  g5 | a5 -  -  -  f#5 - d5 -
        b4 -  e5 f#5 g5 - b5 -   | c6 -  -  b5 g5 -  e5 -   | a5 -  -  g5 e5 -  a5 -  | f#5 - -  -  .  b4 d#5 f#5
        g5 -  -  e5 g5 -  c6 -   | a5 -  -  f#5 a5 - d6 -   | d6 -  b5 -  g5 -  a5 -  | b5 -  -  -  -  .  g5 b5
        c6 -  b5 -  g5 -  e5 -   | f#5 - g5 -  a5 -  d6 -   | b5 -  -  -  f#5 - a5 -  | f#5 - -  -  d#5 - .  .
        """, "0 0 3 0 0 3 2 3", "0 2 3 4 5 4 3 2", "k h s h k k s h"),
    "ending": Tune(0.23, flute, bell, "G C Am D G", """
        d5 -  g5 a5 b5 -  -  -   | c6 -  b5 c6 e6 -  -  -   | e6 -  c6 -  a5 -  b5 c6 | d6 -  -  -  a5 -  f#5 -
        g5 -  -  -  -  -  -  -
        """, "0 - - - 2 - 0 -", "0 1 2 3 4 5 4 3", ". . . . . . . .", loops=False),
}


def notes(steps):
    """(first step, token, steps held) for every note."""
    for i, token in enumerate(steps):
        if token not in "-.":
            length = 1
            while steps[i + length:i + length + 1] == ["-"]:
                length += 1
            yield i, token, length


def chord(name):
    """Two octaves of the triad, with its root from E2 to D#3."""
    root = 40 + (pitch(name.removesuffix("m").lower() + "2") - 40) % 12
    third = 3 if name.endswith("m") else 4
    return [root + octave + interval for octave in (0, 12) for interval in (0, third, 7)]


def render(tune):
    step, bar = tune.step, len(tune.bass.split())
    melody, chords = tune.melody.replace("|", " ").split(), tune.chords.split()
    assert len(melody) == bar * len(chords), "the melody and the chords differ in length"
    drums = {"k": 0.5 * sweep(130, 42, 0.14, decay=18), "s": 0.3 * noise(0.13, 700, 5000, 28),
             "h": 0.12 * noise(0.05, 7000, 10000, 70)}
    wet = [(i * step, 0.5 * tune.lead(pitch(name), n * step)) for i, name, n in notes(melody)]
    dry = []
    for number, name in enumerate(chords):
        start, tones = number * bar * step, chord(name)
        last = not tune.loops and number == len(chords) - 1
        for i, index, n in notes(["0"] + ["-"] * bar if last else tune.bass.split()):
            dry.append((start + i * step, 0.4 * bass(tones[int(index)], n * step)))
        for i, index, n in notes(tune.arpeggio.split()):
            wet.append((start + i * step, 0.15 * tune.harp(tones[int(index)] + 12, n * step)))
        dry += [(start, 0.08 * pad(note + 12, bar * step)) for note in tones[1:4]]
        dry += [(start + i * step, drums[hit]) for i, hit, _ in notes(tune.drums.split())]
    length = len(melody) * step if tune.loops else None
    return mix([(0, echo(mix(wet), step * 1.5, 0.22)), *dry], length)


def make():
    for name, tune in TUNES.items():
        save_ogg(f"music/{name}.ogg", render(tune), 0.55)
