"""A small network that finds a voice's harmonics below the birds. Fitted by models/fit_faint_voice.py."""

from functools import cache
from math import ceil
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ornimetrics.arrays import Floats

WEIGHTS = Path(__file__).parent / "faint_voice.npz"
RATE, WINDOW, HOP = 4000, 256, 128  # a hop is as long as one of Silero's chunks
KERNEL, PITCH_LAYERS = (5, 3), 3  # in pitch and time; each of these layers halves the pitches
DILATIONS = (1, 2, 4, 8)  # of the layers that follow, over time


def low_band(samples: Floats, rate: int) -> Floats:
    seconds = ceil(len(samples) / rate)  # whole seconds are quick to transform
    return np.fft.irfft(np.fft.rfft(samples, seconds * rate), seconds * RATE)[: len(samples) * RATE // rate]


def spectrogram(samples: Floats) -> Floats:
    """Pitch by time, and relative to each pitch's usual level, so that steady noise and loudness drop out."""
    frames = sliding_window_view(np.pad(samples, WINDOW // 2, "reflect"), WINDOW)[::HOP]
    power = np.abs(np.fft.rfft(frames * np.hanning(WINDOW))[:, : WINDOW // 2].T) ** 2
    levels = np.log(power + power.mean() * 1e-7 + 1e-20).astype(np.float32)
    return np.asarray(np.maximum(levels - np.median(levels, axis=1, keepdims=True), -2) / 2)


def logits(samples: Floats) -> Floats:
    """One for each hop of the low band."""
    signal, layers = spectrogram(samples)[None], iter(_layers())
    for _ in range(PITCH_LAYERS):
        padded = np.pad(signal, [(0, 0), *((size // 2, size // 2) for size in KERNEL)])
        patches, (weight, bias) = sliding_window_view(padded, (1, *KERNEL))[:, ::2, :, 0], next(layers)
        signal = np.maximum(np.tensordot(weight, patches, ((1, 2, 3), (0, 3, 4))) + bias[:, None, None], 0)
    signal = signal.reshape(-1, signal.shape[-1])
    for step in DILATIONS:
        patches = sliding_window_view(np.pad(signal, ((0, 0), (step, step))), 2 * step + 1, axis=1)[..., ::step]
        weight, bias = next(layers)
        signal = np.maximum(np.tensordot(weight, patches, ((1, 2), (0, 2))) + bias[:, None], 0)
    weight, bias = next(layers)
    return np.asarray(weight.ravel() @ signal + bias)


@cache
def _layers() -> list[tuple[Floats, Floats]]:
    with np.load(WEIGHTS) as file:
        arrays = [array.astype(np.float32) for array in file.values()]
    return list(zip(arrays[::2], arrays[1::2], strict=True))
