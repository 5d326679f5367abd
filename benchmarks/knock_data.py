"""Knocking and dripping: recorded strokes from Debian's packages, and generated ones, set in a rhythm outdoors.

The packages are split between fitting and measuring, so that no source of sound is on both sides.
"""

from pathlib import Path

import numpy as np

from benchmarks.sound_data import RATE, noise, read_samples
from ornimetrics.arrays import Floats

TUNING = {
    "games/minetest": "*_dig_* *_dug_* *_place_* *wood_foot* *hard_foot* *metal_foot* *water_foot* *_close.*",
    "lmms/samples/drums": "clav* wood* *rim0* sidestick* tom_* kick_soft* bassdrum_ac* clap01*",
}
HELD_OUT = {
    "scratch/Media": "WaterDrop* Pop.* DoorClose* FingerSnap* Footsteps* HorseGallop* Typing* Bubbles* WaterRunning*",
    "games/lugaru": "Thud* Staff[BH]* FootStepStone* Land* Clank* HeavyImpact*",
    "sonic-pi": "perc_door* perc_impact* perc_snap* tabla_ke* tabla_te* elec_wood* elec_plip* elec_blup* elec_pop*",
}


def recorded(share: Path, packages: dict[str, str]) -> dict[str, Floats]:
    """By name. `share` is /usr/share, with the packages installed."""
    found = {}
    for folder, patterns in packages.items():
        paths = {path for pattern in patterns.split() for path in (share / folder).rglob(pattern)}
        sounds = sorted(path for path in paths if path.suffix in {".ogg", ".wav", ".flac", ".mp3"})
        if not sounds:
            raise SystemExit(f"There are no sounds in {share / folder}.")
        found |= {path.stem: read_samples(path) for path in sounds}
    return found


def knock(random: np.random.Generator) -> Floats:
    """A click, and ringing that dies away."""
    time = np.arange(RATE // 4) / RATE
    pitch, decay = 10 ** random.uniform(2.1, 3.5), 10 ** random.uniform(1.3, 2.7)
    modes = random.uniform(1, 4, random.integers(1, 6))
    ring = sum(np.sin(2 * np.pi * pitch * mode * time) / mode * np.exp(-decay * mode**0.5 * time) for mode in modes)
    return np.asarray(ring + random.normal(size=len(time)) * random.random() * np.exp(-3 * decay * time), np.float32)


def drip(random: np.random.Generator) -> Floats:
    """A tick, and then a bubble whose pitch rises as it dies away."""
    time = np.arange(RATE // 4) / RATE
    pitch, decay = 10 ** random.uniform(2.6, 3.5), 10 ** random.uniform(1.4, 2.3)
    bubble = np.sin(2 * np.pi * pitch * time * (1 + random.uniform(0.02, 0.3) * decay * time)) * np.exp(-decay * time)
    tick = random.normal(size=len(time)) * np.exp(-1500 * time) * random.random()
    return np.asarray(np.roll(bubble, random.integers(RATE // 40)) + tick, np.float32)


def repeated(random: np.random.Generator, stroke: Floats, seconds: float, gap: float | None = None) -> Floats:
    """Singly or in bursts, never twice quite alike, with an echo and a hiss. `gap` makes it a drum roll."""
    stream, at = np.zeros(int(seconds * RATE) + 2 * len(stroke)), random.uniform(0, 0.5)
    burst = int(random.integers(12, 30) if gap else random.choice([1, 1, 2, 3, 5]))
    pause, speed = random.uniform(1.5, 3) if gap else random.uniform(0.1, 1.2), random.uniform(0.8, 1.25)
    gap, sway = gap or random.uniform(0.15, 0.35), 0.02 if gap else 0.15
    while at < seconds:
        for _ in range(burst):
            steps = np.arange(0, len(stroke), speed * random.uniform(1 - sway, 1 + sway))
            if (start := int(at * RATE)) < seconds * RATE:
                stream[start : start + len(steps)] += np.interp(steps, range(len(stroke)), stroke) * random.uniform(
                    0.6, 1
                )
            at += gap * random.uniform(1 - sway, 1 + sway)
        at += pause * random.uniform(0.7, 1.3) + max(len(stroke) / RATE - 1, 0)
    size = int(seconds * RATE)
    room = random.normal(size=RATE // 2) * np.exp(-np.arange(RATE // 2) / RATE * random.uniform(8, 40))
    room *= random.uniform(0, 0.02)
    room[0] = 1
    length = 1 << (size + len(room)).bit_length()
    stream = np.fft.irfft(np.fft.rfft(stream[:size], length) * np.fft.rfft(room, length))[:size]
    hiss = noise(random, seconds, random.random(), 10 ** random.uniform(-3.7, -2))
    return np.asarray(stream / np.abs(stream).max() * 0.4 + hiss, np.float32)


def drumming(random: np.random.Generator, seconds: float) -> Floats:
    """As a woodpecker would."""
    time = np.arange(RATE // 20) / RATE
    pitches = random.uniform(500, 1300) * np.array([1, *random.uniform(1.2, 3, 4)])
    ring = sum(np.sin(2 * np.pi * pitch * time) * pitches[0] / pitch for pitch in pitches)
    stroke = (ring + random.normal(size=len(time)) * 0.5) * np.exp(-random.uniform(100, 300) * time)
    return repeated(random, stroke.astype(np.float32), seconds, gap=1 / random.uniform(14, 25))


def hooting(random: np.random.Generator, seconds: float) -> Floats:
    """As an owl or a dove would: low notes, which are as plain as a drip's ring but swell and last."""
    share = np.linspace(0, 1, int(RATE * random.uniform(0.15, 0.9)))
    bend = random.uniform(0, 0.15) * np.sin(np.pi * share) + random.uniform(-0.15, 0.05) * share
    phase = 2 * np.pi * np.cumsum(10 ** random.uniform(2.45, 3.05) * (1 + bend)) / RATE
    note = sum(np.sin(phase * harmonic) * random.uniform(0, 0.2) ** (harmonic - 1) for harmonic in (1, 2, 3))
    return repeated(random, np.asarray(note * np.sin(np.pi * share).clip(0) ** 0.7, np.float32), seconds)
