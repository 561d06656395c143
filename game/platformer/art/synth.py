"""A small synthesiser. Signals are mono float arrays."""

import subprocess
import wave

import numpy as np

from pixels import asset

RATE = 44100
SEMITONES = {"c": 0, "d": 2, "e": 4, "f": 5, "g": 7, "a": 9, "b": 11}
# Strength of each harmonic. Summing them, instead of drawing the wave, cannot alias.
SINE = {1: 1}
TRIANGLE = {1: 1, 2: 0.2, 3: -0.16, 5: 0.05}
SQUARE = {1: 1, 3: 0.3, 5: 0.15, 7: 0.07}
REED = {1: 1, 2: 0.42, 3: 0.28, 4: 0.1, 5: 0.1, 6: 0.04}


def pitch(name):
    """The MIDI number of a note such as c4, f#5 or bb3."""
    return SEMITONES[name[0]] + {"#": 1, "b": -1, "": 0}[name[1:-1]] + 12 * (int(name[-1]) + 1)


def hertz(note):
    return 440 * 2 ** ((note - 69) / 12)


def clock(seconds):
    return np.arange(round(seconds * RATE)) / RATE


def tone(frequency, harmonics):
    """`frequency` holds one value a sample."""
    phase = np.cumsum(frequency) * 2 * np.pi / RATE
    return sum(level * np.sin(phase * n) for n, level in harmonics.items()
               if n * frequency.max() < RATE / 2)


def shaped(signal, attack=0.004, decay=0.0, release=0.02):
    """Applies an envelope that starts and ends at zero."""
    t = np.arange(len(signal)) / RATE
    return signal * np.minimum(t / attack, 1) * np.exp(-decay * t) * np.minimum(t[::-1] / release, 1)


def sweep(start, end, seconds, harmonics=SINE, decay=0.0):
    t = clock(seconds)
    return shaped(tone(start * (end / start) ** (t / seconds), harmonics), decay=decay)


def noise(seconds, low, high, decay, attack=0.002):
    count = round(seconds * RATE)
    spectrum = np.fft.rfft(np.random.RandomState(1).standard_normal(count))
    f = np.fft.rfftfreq(count, 1 / RATE)
    signal = np.fft.irfft(spectrum * f / (f + low) / (1 + (f / high) ** 2), count)
    return shaped(signal / np.abs(signal).max(), attack, decay)


def held(note, seconds, harmonics):
    t = clock(seconds)
    vibrato = 1 + 0.005 * np.sin(2 * np.pi * 5.5 * t) * np.clip(t * 4 - 0.6, 0, 1)
    return tone(hertz(note) * vibrato, harmonics)


def flute(note, seconds):
    return shaped(held(note, seconds + 0.04, {1: 1, 2: 0.25, 3: 0.14}), 0.025, 0.7, 0.09)


def reed(note, seconds):
    return 0.85 * shaped(held(note, seconds, REED), 0.01, 1.3, 0.05)


def bell(note, seconds):
    t = clock(seconds + 0.6)
    phase = 2 * np.pi * hertz(note) * t
    return shaped(np.sin(phase + 0.9 * np.exp(-9 * t) * np.sin(3 * phase)), 0.003, 3, 0.2)


def pluck(note, seconds):
    return shaped(held(note, seconds + 0.15, SQUARE), 0.004, 9, 0.05)


def bass(note, seconds):
    return shaped(held(note, seconds * 0.92, TRIANGLE), 0.008, 1.2, 0.04)


def pad(note, seconds):
    voices = sum(held(note + detune, seconds + 0.3, TRIANGLE) for detune in (-0.04, 0.04))
    return shaped(voices / 2, 0.3, 0.2, 0.4)


def mix(parts, loop=None):
    """Sums (start in seconds, signal) pairs. With `loop` seconds, tails wrap round to the start."""
    parts = [(round(start * RATE), signal) for start, signal in parts]
    out = np.zeros(max(start + len(signal) for start, signal in parts))
    for start, signal in parts:
        out[start:start + len(signal)] += signal
    if loop is None:
        return out
    length = round(loop * RATE)
    return np.pad(out, (0, -len(out) % length)).reshape(-1, length).sum(axis=0)


def echo(signal, delay, feedback):
    return mix((delay * i, signal * feedback ** i) for i in range(4))


def pcm(signal, peak):
    return np.round(signal / np.abs(signal).max() * peak * 32767).astype("<i2").tobytes()


def save_wav(name, signal, peak):
    with wave.open(str(asset(name)), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes(pcm(signal, peak))


def save_ogg(name, signal, peak):
    subprocess.run(["oggenc", "--quiet", "--raw", "--raw-chan=1", f"--raw-rate={RATE}", "--quality=4",
                    "--serial=1", "-o", asset(name), "-"], input=pcm(signal, peak), check=True)
