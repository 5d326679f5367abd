"""Tells cheaply whether anything happens in a window. Steady noise, however loud, is nothing."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from ornimetrics.arrays import Floats

GATE, SAVER_GATE = 7.0, 15.0  # dB; white noise reaches about 6
FRAME = 1024  # samples
MIN_FRAMES = 5  # for a median to compare the peak with
# Narrow enough for a faint whistle to stand out of noise, wide enough for noise to average out.
_EDGES = np.linspace(140**0.4, 12_000**0.4, 18) ** 2.5  # Hz
_TAPER = np.hanning(FRAME)
_NOISE_FLOOR = 1e-9 * FRAME  # white noise at about -90 dBFS
_DYNAMIC_RANGE = 1e-6  # below this, a band holds only a codec's or a resampler's residue


@dataclass(frozen=True, eq=False)
class BandLevels:
    """In dB, for each band."""

    peaks: Floats
    rises: Floats  # of the peak above the median

    @property
    def contrast(self) -> float:
        return float(self.rises.max())

    def is_new(self, before: "BandLevels") -> bool:
        """Whether some band has a sound that is clearly louder than anything it had before."""
        return bool(np.any((self.rises >= GATE) & (self.peaks >= before.peaks + GATE)))


def measure(window: Floats, rate: int) -> BandLevels:
    frames = window[: len(window) // FRAME * FRAME].reshape(-1, FRAME)
    if len(frames) < MIN_FRAMES:
        return BandLevels(np.zeros(1), np.zeros(1))
    edges = _bins(rate)
    spectrum = np.fft.rfft(frames * _TAPER)[:, : edges[-1]]
    bands = np.add.reduceat(spectrum.real**2 + spectrum.imag**2, edges[:-1], axis=1) / np.diff(edges)
    smooth = (bands[:-2] + bands[1:-1] + bands[2:]) / 3
    smooth += _NOISE_FLOOR + _DYNAMIC_RANGE * smooth.mean()
    peaks = 10 * np.log10(smooth.max(axis=0))
    return BandLevels(peaks, peaks - 10 * np.log10(np.median(smooth, axis=0)))


@cache
def _bins(rate: int) -> list[int]:
    return [round(edge * FRAME / rate) for edge in _EDGES]
