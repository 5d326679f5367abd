"""Tells cheaply whether anything happens in a window. Steady noise, however loud, is nothing."""

from functools import cache

import numpy as np

from ornimetrics.arrays import Floats

FRAME = 1024
# Narrow enough for a faint whistle to stand out of noise, wide enough for noise to average out.
_EDGES = np.array(
    [140, 375, 610, 845, 1125, 1400, 1735, 2110, 2530, 3000, 3560, 4220, 4970, 5810, 6845, 8060, 9560, 12000]
)
_TAPER = np.hanning(FRAME)
_FAINTEST = 1e-9 * FRAME  # white noise at about -90 dBFS
_DYNAMIC_RANGE = 1e-6  # below this, a band holds only a codec's or a resampler's residue


def contrast(window: Floats, rate: int) -> float:
    """How far the loudest moment in any band rises above that band's median, in dB."""
    frames = window[: len(window) // FRAME * FRAME].reshape(-1, FRAME)
    if len(frames) < 5:
        return 0.0
    edges = _bins(rate)
    spectrum = np.fft.rfft(frames * _TAPER)[:, : edges[-1]]
    bands = np.add.reduceat(spectrum.real**2 + spectrum.imag**2, edges[:-1], axis=1) / np.diff(edges)
    smooth = (bands[:-2] + bands[1:-1] + bands[2:]) / 3
    smooth += _FAINTEST + _DYNAMIC_RANGE * smooth.mean()
    return float(10 * np.log10(np.max(smooth.max(axis=0) / np.median(smooth, axis=0))))


@cache
def _bins(rate: int) -> list[int]:
    return [round(edge * FRAME / rate) for edge in _EDGES]
