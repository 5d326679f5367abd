"""Splits the labelled sounds into a half to tune on and a half to measure on, and makes sounds that are no bird."""

import csv
import re
import zlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ornimetrics.arrays import Floats
from ornimetrics.capture.audio import Resampler, read_sound
from ornimetrics.taxonomy import names

RATE = 48_000
FLATTERING = "na-west10"  # picked with BirdNET


@dataclass(frozen=True, eq=False)
class Recording:
    path: Path
    species: str | None
    name: str
    source: str
    samples: Floats
    rate: int = RATE

    @property
    def tuning(self) -> bool:
        return is_tuning(self.path, self.source)


def is_tuning(path: Path, source: str) -> bool:
    """By a hash of the original's name, so that two cuts of one recording stay together."""
    original = re.sub(r"-\w\.mp3$", "", f"{path.parent.name}/{path.name}")
    return source == FLATTERING or zlib.crc32(original.encode()) % 2 == 0


def read_samples(path: Path) -> Floats:
    """A short recording as one mono array."""
    resample = Resampler(RATE)
    return np.concatenate([resample(block.channel(None), block.rate) for block in read_sound(str(path))])


def read_recordings(folder: Path) -> list[Recording]:
    with (folder / "labels.csv").open(encoding="utf-8", newline="") as table:
        return [
            Recording(
                folder / row["file"],
                (names.find(row["species"]) or names.find(row["name"]) or row["species"]) if row["species"] else None,
                row["name"],
                row["source"],
                read_samples(folder / row["file"]),
            )
            for row in csv.DictReader(table)
        ]


def noise(random: np.random.Generator, seconds: float, slope: float = 0.0, level: float = 0.05) -> Floats:
    """White with a slope of 0, pink with 0.5, brown with 1."""
    spectrum = np.fft.rfft(random.normal(size=int(seconds * RATE)))
    samples = np.fft.irfft(spectrum / np.maximum(np.arange(len(spectrum)) / seconds, 20) ** slope)
    return np.asarray(samples * level / samples.std(), np.float32)


def hum(seconds: float, mains: float = 50.0) -> Floats:
    phase = np.arange(int(seconds * RATE)) / RATE * mains * 2 * np.pi
    return np.asarray(sum(np.sin(phase * harmonic) / harmonic for harmonic in range(1, 12)) * 0.1, np.float32)
