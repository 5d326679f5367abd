"""Cut-out animals that come, stay and go at known times."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from benchmarks.footage.sprites import Sprite, posed
from benchmarks.footage.weather import Size
from ornimetrics.arrays import Pixels
from ornimetrics.capture.sample import paste
from ornimetrics.geometry import Point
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
        if not self.start <= at < self.end:
            return
        bird, seconds = self.sprite.label.kind is Kind.BIRD, self.end - self.start
        way = min(0.4 if bird else 2.0, seconds / 8 if bird else seconds / 4)
        step = 0.2 if bird else 0.8
        changes = np.linspace(way, seconds - way, len(self.spots) - 1)[1:-1]
        times = [0, way, *(time for change in changes for time in (change, change + step)), seconds - way, seconds]
        places = [self.spots[0], *(spot for spot in self.spots[1:-1] for _ in range(2)), self.spots[-1]]
        x, y = (float(np.interp(at - self.start, times, axis)) for axis in zip(*places, strict=True))
        turned = int(np.searchsorted(changes, at - self.start)) % 2 == 1
        peck = math.sin(at * 4.3) * math.sin(at * 1.1)
        paste(frame, posed(self.sprite.rgba, self.pixels, 9 * peck, 1 + 0.04 * math.sin(at * 7), flip=turned), (x, y))
