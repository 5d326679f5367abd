"""Cut-out animals that come, stay and go at known times."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from benchmarks.footage.sprites import Sprite, posed
from benchmarks.footage.weather import Size
from ornimetrics.arrays import Pixels
from ornimetrics.capture.sample import paste
from ornimetrics.geometry import Box, Point
from ornimetrics.kinds import Kind

# The longer side, as a share of the frame's width.
SIZES = {Kind.BIRD: (0.08, 0.18), Kind.RODENT: (0.07, 0.14), Kind.SQUIRREL: (0.11, 0.2)}
LARGE = (0.17, 0.3)


@dataclass(frozen=True)
class Stay:
    sprite: Sprite
    start: float
    end: float
    pixels: int
    spots: list[Point]  # from off the frame, by a few stops, to off the frame

    @classmethod
    def plan(cls, rng: Generator, sprite: Sprite, size: Size, start: float, seconds: float, pixels: int = 0) -> "Stay":
        pixels = pixels or round(rng.uniform(*SIZES.get(sprite.label.kind, LARGE)) * size[0])
        place = rng.uniform((0.2, 0.42), (0.8, 0.78)) * size
        stops = place + np.cumsum(rng.normal(0, (0.4 * pixels, 0.1 * pixels), (max(round(seconds / 3), 1), 2)), axis=0)
        stops = np.clip(stops, 0.55 * pixels, np.array(size) - 0.55 * pixels)
        if sprite.label.kind is Kind.BIRD:
            ways = [(rng.uniform(0, size[0]), -pixels) for _ in range(2)]
        else:
            ways = [(-pixels * 0.6 if x < size[0] / 2 else size[0] + pixels * 0.6, y) for x, y in stops[[0, -1]]]
        return cls(sprite, start, start + seconds, pixels, [ways[0], *map(tuple, stops), ways[1]])

    def draw(self, frame: Pixels, at: float) -> None:
        if self.start <= at < self.end:
            turned = int(np.searchsorted(self._changes, at - self.start)) % 2 == 1
            peck, breath = math.sin(at * 4.3) * math.sin(at * 1.1), 1 + 0.04 * math.sin(at * 7)
            paste(frame, posed(self.sprite.rgba, self.pixels, 9 * peck, breath, flip=turned), self._place(at))

    def box(self, at: float) -> Box | None:
        height, width = np.array(self.sprite.rgba.shape[:2]) * self.pixels / max(self.sprite.rgba.shape[:2])
        return Box.around(self._place(at), width, height) if self.start <= at < self.end else None

    @property
    def _way(self) -> float:
        """Seconds that it takes to come, and to go."""
        seconds = self.end - self.start
        return min(0.4, seconds / 8) if self.sprite.label.kind is Kind.BIRD else min(2.0, seconds / 4)

    @property
    def _changes(self) -> np.ndarray:
        return np.linspace(self._way, self.end - self.start - self._way, len(self.spots) - 1)[1:-1]

    def _place(self, at: float) -> Point:
        seconds, step = self.end - self.start, 0.2 if self.sprite.label.kind is Kind.BIRD else 0.8
        moves = (time for change in self._changes for time in (change, change + step))
        times = [0, self._way, *moves, seconds - self._way, seconds]
        places = [self.spots[0], *(spot for spot in self.spots[1:-1] for _ in range(2)), self.spots[-1]]
        x, y = (float(np.interp(at - self.start, times, axis)) for axis in zip(*places, strict=True))
        return x, y
