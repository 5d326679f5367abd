"""Fits the head that tells a bird from other sounds on BirdNET's features. It sees only the tuning half.

python -m models.fit_bird_or_not SOUNDS_FOLDER /usr/share

It needs the sounds of Debian's minetest-data and lmms-common.
"""

import sys
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_predict

from benchmarks.knock_data import TUNING, drip, drumming, hooting, knock, recorded, repeated
from benchmarks.sound_data import RATE, Recording, hum, noise, read_recordings
from ornimetrics.arrays import Floats
from ornimetrics.capture.audio import Resampler
from ornimetrics.inference.manifest import choose
from ornimetrics.inference.store import fetch
from ornimetrics.sound.birdnet import BIRD_HEAD, BirdNet
from ornimetrics.sound.model import normalised

SIZE = 3 * RATE
RANDOM = np.random.default_rng(0)


def cut(samples: Floats) -> Floats:
    start = RANDOM.integers(max(len(samples) - SIZE, 1))
    return np.resize(samples[start : start + SIZE], SIZE)


def loudest(samples: Floats) -> Floats:
    """A cut that most likely holds the call."""
    return max((cut(samples) for _ in range(3)), key=lambda window: float(np.diff(window).std()))


def roughen(window: Floats) -> Floats:
    """Both classes get cheap microphones and cut edges, so that neither is known by them."""
    window = window + noise(RANDOM, 3, RANDOM.random(), float(window.std()) * 10 ** RANDOM.uniform(-3, -0.5))
    if RANDOM.random() < 0.25:
        rate = int(RANDOM.choice([16_000, 22_050]))
        window = np.resize(Resampler(RATE)(Resampler(rate)(window, RATE), rate), SIZE)
    return window


def knocks() -> Floats:
    """Knocks, drips and clicks: ringing that dies away."""
    time = np.arange(RATE // 4) / RATE
    pitch, decay, bend = 10 ** RANDOM.uniform(2.1, 3.5), 10 ** RANDOM.uniform(1.5, 2.7), RANDOM.choice([0, 0, 6])
    ring = sum(np.sin(2 * np.pi * pitch * mode * time * (1 + bend * time)) / mode for mode in RANDOM.uniform(1, 3, 3))
    sound = (ring + RANDOM.normal(size=len(time)) * RANDOM.random()) * np.exp(-decay * time)
    window = np.zeros(SIZE + len(sound), np.float32)
    for start in range(int(RANDOM.integers(RATE)), SIZE, int(RATE * RANDOM.uniform(0.2, 1.2))):
        window[start : start + len(sound)] += sound * RANDOM.uniform(0.05, 0.3)
    return window[:SIZE]


def examples(recordings: list[Recording]) -> Iterator[tuple[Floats, bool, str]]:
    """A window, whether it is a bird, and its group: the species, or the kind of sound."""
    others = [recording for recording in recordings if not recording.species]

    def other() -> Floats:
        return cut(others[RANDOM.integers(len(others))].samples)

    for bird in (recording for recording in recordings if recording.species):
        for turn in range(4 if len(bird.samples) < 7 * RATE else 16):
            window = loudest(bird.samples)
            if turn % 4 == 1:
                behind = other()
                window = window + behind * window.std() / (behind.std() + 1e-6) * RANDOM.uniform(0.2, 1.5)
            elif turn % 4 == 2:
                window = max((window * ((np.arange(SIZE) < SIZE / 2) == half) for half in (True, False)), key=np.std)
            yield roughen(window) if turn % 2 else window, True, bird.name
    for recording in others:
        for turn in range(24):
            window = cut(Resampler(RATE)(recording.samples, 1000 * int(RANDOM.integers(36, 64))))
            if turn % 2:
                split = RANDOM.integers(SIZE // 4, SIZE)
                window = np.concatenate([window[:split], other()[split:] * (turn % 6 > 1)])
            yield roughen(window) if turn % 3 == 0 else window, False, recording.name
    for _ in range(100):
        yield roughen(knocks()), False, "knocks"
        steady = noise(RANDOM, 3, RANDOM.choice([0, 0.5, 1])) + hum(3, RANDOM.choice([50, 60])) * RANDOM.integers(2)
        burst = np.roll(np.arange(SIZE) < RANDOM.integers(SIZE // 8, SIZE * 3 // 2), RANDOM.integers(SIZE))
        yield np.where(burst, steady, 0), False, "noise"


def strokes(share: Path) -> Iterator[tuple[Floats, bool, str]]:
    """Knocking and dripping, and the drumming and hooting that must not be lost with them."""
    for name, stroke in recorded(share, TUNING).items():
        for _ in range(5):
            yield repeated(RANDOM, stroke, 3), False, name.partition(".")[0].rstrip("0123456789")
    for turn in range(250):
        yield repeated(RANDOM, knock(RANDOM), 3), False, f"knock {turn}"
        yield repeated(RANDOM, drip(RANDOM), 3), False, f"drip {turn}"
    for turn in range(80):
        yield drumming(RANDOM, 3), True, f"drumming {turn}"
    for turn in range(120):
        yield hooting(RANDOM, 3), True, f"hooting {turn}"


def distant(recordings: list[Recording]) -> Iterator[tuple[Floats, bool, str]]:
    """Birds and other sounds alike, under a louder hiss."""
    for recording in recordings:
        for _ in range(2 if recording.species else 5):
            window = loudest(recording.samples)
            hiss = noise(RANDOM, 3, RANDOM.uniform(0.3, 1), float(window.std()) * 10 ** RANDOM.uniform(0, 0.6))
            yield window + hiss, bool(recording.species), recording.name


def main() -> None:
    spec = choose("sound", {})
    model = BirdNet(spec, fetch(spec))
    tuning = [recording for recording in read_recordings(Path(sys.argv[1])) if recording.tuning]
    windows = chain(examples(tuning), strokes(Path(sys.argv[2])), distant(tuning))
    rows = [(normalised(model.encode(window.astype(np.float32))), bird, group) for window, bird, group in windows]
    features, birds, groups = map(np.array, zip(*rows, strict=True))
    head = LogisticRegression(C=30, class_weight="balanced", max_iter=500)
    said = cross_val_predict(head, features, birds, groups=groups, cv=GroupKFold(6))
    print(f"With their species or kind of sound left out, {said[birds].mean():.1%} of {birds.sum()} bird windows and")
    print(f"{said[~birds].mean():.1%} of {(~birds).sum()} others were called a bird.")
    head.fit(features, birds)
    np.save(BIRD_HEAD, np.append(head.coef_[0], head.intercept_).astype(np.float32))


if __name__ == "__main__":
    main()
