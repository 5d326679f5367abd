"""Tells a frozen picture from a still scene."""

from collections import deque
from statistics import median

import numpy as np

from ornimetrics.arrays import Floats, Pixels
from ornimetrics.health.problems import Debouncer
from ornimetrics.luma import without_captions

# A codec repeats a still scene exactly until its next key frame, which "smart" ones put over a minute apart.
REPEATED_SECONDS = 180.0
# Noise reduction makes some cameras repeat a frame whenever nothing happens.
MAX_LULL_SECONDS = 4 * 3600.0
UNCHANGED_SECONDS = 20 * 60.0  # of daylight, in which sun, clouds and exposure change any real view
GRID = 3, 8
SAME_LIGHT, CODING_ERROR = 1.0, 0.3  # grey levels in a cell, and the share of a pixel's change that is added to them
CHANGED_CELLS = 0.1  # the share that may hold a clock
NO_NOISE = 0.3  # grey levels between two key frames
TOO_ALIKE = 0.6  # of the usual difference between two key frames


class FreezeCheck:
    """For one stream.

    A frozen picture seldom repeats exactly: a clock ticks on it, and the encoder spends its bits differently each
    time. But its light never changes, and now and then two key frames come out far more alike than usual, which a
    sensor's fresh noise does not allow.
    """

    def __init__(self) -> None:
        self._repeats = Debouncer(REPEATED_SECONDS, 0, MAX_LULL_SECONDS)
        self._last: Pixels | None = None
        self._reference: Floats | None = None  # from when the light last changed
        self._keys: deque[Floats] = deque(maxlen=40)  # since then
        self._differences: deque[float] = deque(maxlen=800)
        self._daylight_since = 0.0
        self._unchanged = False

    @property
    def on(self) -> bool:
        return self._repeats.on or self._unchanged

    def frame(self, luma: Pixels, now: float, *, usable: bool) -> None:
        """Black and white hide the sensor's noise, so frames that are not `usable` repeat in a working camera too."""
        self._repeats.update(now, holds=usable and self._last is not None and np.array_equal(luma, self._last))
        self._last = luma

    def key_frame(self, luma: Pixels, now: float, *, daylight: bool) -> None:
        key = without_captions(luma)[::2, ::2].astype(np.float32)
        if self._reference is None or self._reference.shape != key.shape or _has_changed(key - self._reference):
            self._reference, self._daylight_since, self._unchanged = key, now, False
            self._keys.clear()
            self._differences.clear()
        self._differences.extend(_difference(key, other) for other in self._keys)
        self._keys.append(key)
        if not daylight:
            self._daylight_since = now
        elif now - self._daylight_since >= UNCHANGED_SECONDS:
            usual = median(self._differences)
            self._unchanged |= usual < NO_NOISE or min(self._differences) < usual * TOO_ALIKE


def _difference(a: Floats, b: Floats) -> float:
    """In a typical cell, so that a bird or a clock in a few of them changes nothing."""
    return float(np.median(_cell_means(np.abs(a - b))))


def _has_changed(change: Floats) -> bool:
    limit = SAME_LIGHT + CODING_ERROR * np.abs(change).mean()
    return bool(np.mean(np.abs(_cell_means(change)) > limit) > CHANGED_CELLS)


def _cell_means(scene: Floats) -> Floats:
    rows, columns = (min(cells, length) for cells, length in zip(GRID, scene.shape, strict=True))
    height, width = len(scene) // rows, scene.shape[1] // columns
    return np.asarray(scene[: rows * height, : columns * width].reshape(rows, height, columns, width).mean(axis=(1, 3)))
