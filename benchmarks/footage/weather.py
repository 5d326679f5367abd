"""What moves in front of a garden camera and is not an animal. Each effect draws one moment onto a frame."""

import math
from collections.abc import Callable

import cv2
import numpy as np
from numpy.random import Generator

from ornimetrics.arrays import Floats, Pixels
from ornimetrics.capture.sample import paste

Effect = Callable[[Pixels, float], Pixels]
Size = tuple[int, int]  # width, height


def _smooth(rng: Generator, size: Size, cells: int) -> Floats:
    return cv2.resize(rng.normal(size=(cells, cells * 2)).astype(np.float32), size, interpolation=cv2.INTER_CUBIC)


def _wander(rng: Generator, period: float) -> Callable[[float], float]:
    """A smooth random signal of about -1 to 1."""
    waves = [(math.tau / period * rng.uniform(0.4, 1.8), rng.uniform(0, math.tau)) for _ in range(3)]
    return lambda at: sum(math.sin(speed * at + phase) for speed, phase in waves) / 2


def _lit(frame: Pixels, gain: Floats) -> Pixels:
    coarse = cv2.cvtColor(np.clip(gain * 64, 0, 255).astype(np.uint8), cv2.COLOR_GRAY2RGB)
    return cv2.multiply(frame, cv2.resize(coarse, frame.shape[1::-1]), scale=1 / 64)


def clouds(rng: Generator, size: Size, sky: Pixels) -> Effect:
    """A real sky drifts along the top, and the light below comes and goes."""
    width, height = size[0], size[1] // 4
    band = cv2.resize(sky[: sky.shape[0] * 2 // 3], (width, height))
    band, speed, sun = np.hstack([band, band[:, ::-1], band]), rng.uniform(0.005, 0.02) * width, _wander(rng, 25)

    def draw(frame: Pixels, at: float) -> Pixels:
        frame = cv2.convertScaleAbs(frame, alpha=0.85 + 0.2 * math.tanh(3 * sun(at)))
        left = int(at * speed) % (2 * width)
        frame[:height] = band[:, left : left + width]
        return frame

    return draw


def wind(rng: Generator, size: Size) -> Effect:
    """Patches of the scene sway in gusts."""
    foliage = np.clip(_smooth(rng, size, 3) + 0.3, 0, 1) * size[0] / 130
    fields = [np.dstack([_smooth(rng, size, 9) * foliage, _smooth(rng, size, 9) * foliage / 2]) for _ in range(2)]
    grid = np.dstack(np.meshgrid(*(np.arange(length, dtype=np.float32) for length in size)))
    gust, sway, flutter = _wander(rng, 20), _wander(rng, 2.5), _wander(rng, 0.9)

    def draw(frame: Pixels, at: float) -> Pixels:
        strength = max(0.6 + 0.6 * gust(at), 0.05)
        shift = cv2.addWeighted(fields[0], strength * sway(at), fields[1], strength * flutter(at) / 2, 0)
        return cv2.remap(frame, cv2.add(grid, shift), None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)

    return draw


def shadows(rng: Generator, _: Size) -> Effect:
    """A tree's shadow rocks and creeps over the ground."""
    pattern = 1 - 0.5 * np.clip((_smooth(rng, (960, 400), 9) + _smooth(rng, (960, 400), 30) / 2 - 0.5) * 6, 0, 1)
    across, down = _wander(rng, 3), _wander(rng, 4)

    def draw(frame: Pixels, at: float) -> Pixels:
        left, top = int(320 + 280 * math.sin(at / 150) + 9 * across(at)), int(100 + 5 * down(at))
        return _lit(frame, pattern[top : top + 180, left : left + 320])

    return draw


def rain(rng: Generator, size: Size) -> Effect:
    """Streaks in the air, and drops that run down the lens."""
    unit, drops = size[0] / 640, rng.uniform(size=(4, 3))

    def draw(frame: Pixels, at: float) -> Pixels:
        streaks = frame.copy()
        tops = rng.uniform(size=(70, 2)) * size
        lines = np.stack([tops, tops + rng.uniform(12, 55, (70, 1)) * unit * [0.2, 1]], 1).astype(np.int32)
        cv2.polylines(streaks, list(lines), isClosed=False, color=(235, 235, 240), thickness=max(round(unit), 1))
        for x, speed, radius in drops:
            side = int((24 + 40 * radius) * unit)
            left, top = int(x * (size[0] - side)), int(at * (3 + 14 * speed) * unit + x * 999) % (size[1] - side)
            lens = cv2.resize(frame[top : top + side, left : left + side][::-1, ::-1], (6, 6))
            disc = cv2.circle(np.zeros((side, side), np.uint8), (side // 2, side // 2), side // 2, 255, cv2.FILLED)
            drop = np.dstack([cv2.add(cv2.resize(lens, (side, side)), (40, 40, 40, 0)), disc])
            paste(streaks, drop, (left + side / 2, top + side / 2))
        return cv2.addWeighted(frame, 0.45, streaks, 0.55, 0)

    return draw


def snow(rng: Generator, size: Size) -> Effect:
    flakes, unit = rng.uniform(size=(90, 3)), size[0] / 640

    def draw(frame: Pixels, at: float) -> Pixels:
        white = frame.copy()
        for x, y, near in flakes.tolist():
            fall = y + at * (0.08 + 0.5 * near**4)
            across = (x + 0.37 * int(fall) + 0.02 * math.sin(at + y * 40)) % 1
            centre = int(across * size[0]), int(fall % 1 * size[1])
            cv2.circle(white, centre, round((1 + 9 * near**8) * unit), (245, 245, 245), cv2.FILLED)
        return cv2.addWeighted(frame, 0.25, white, 0.75, 0)

    return draw


def moths(rng: Generator, size: Size) -> Effect:
    """Overexposed, out of focus and smeared along their flight."""
    swarm = [(_wander(rng, pace), _wander(rng, pace), rng.uniform(14, 60)) for pace in rng.uniform(2, 14, 3)]

    def draw(frame: Pixels, at: float) -> Pixels:
        for across, down, span in swarm:
            x, y = across(at), down(at)
            heading = math.degrees(math.atan2(down(at + 0.05) - y, across(at + 0.05) - x))
            shape = np.zeros((64, 64), np.uint8)
            cv2.ellipse(shape, (32, 32), (24, 5), heading, 0, 360, 255, cv2.FILLED)
            for wing in (-50, 50):
                cv2.ellipse(shape, (32, 32), (int(rng.uniform(6, 24)), 7), heading + wing, 0, 360, 200, cv2.FILLED)
            alpha = cv2.resize(cv2.GaussianBlur(shape, (0, 0), 2.5), (round(span * size[0] / 640),) * 2)
            moth = np.dstack([np.full((*alpha.shape, 3), 250, np.uint8), alpha])
            paste(frame, moth, ((0.5 + 0.8 * x) * size[0], (0.5 + 0.8 * y) * size[1]))
        return frame

    return draw


def webs(rng: Generator, size: Size) -> Effect:
    """Threads at the lens, lit by the camera's own lamp, with something caught in them."""
    anchors, hub = rng.uniform(-0.2, 1.2, (5, 2)) * (160, 90), rng.uniform(0.2, 0.8, 2) * (160, 90)
    across, down = _wander(rng, 2), _wander(rng, 3)

    def draw(frame: Pixels, at: float) -> Pixels:
        threads, centre = np.zeros((90, 160), np.uint8), (int(hub[0] + 7 * across(at)), int(hub[1] + 4 * down(at)))
        for index, (x, y) in enumerate(anchors):
            cv2.line(threads, (int(x), int(y)), centre, 70 + 25 * index, 1, cv2.LINE_AA)
        cv2.ellipse(threads, centre, (5, 3), 40 * across(at), 0, 360, 220, cv2.FILLED)
        return cv2.add(
            frame, cv2.resize(cv2.cvtColor(cv2.GaussianBlur(threads, (0, 0), 0.9), cv2.COLOR_GRAY2RGB), size)
        )

    return draw


def headlights(rng: Generator, _: Size) -> Effect:
    """A beam sweeps by, barred by a fence's shadows."""
    period, level = rng.uniform(20, 45), rng.uniform(0.3, 0.8)
    x, y = np.meshgrid(np.linspace(0, 1, 160, dtype=np.float32), np.linspace(0, 1, 90, dtype=np.float32))

    def draw(frame: Pixels, at: float) -> Pixels:
        sweep = at % period / 2.5 - 0.5
        if sweep > 1.5:
            return frame
        beam = np.exp(-(((x - sweep) / 0.2) ** 2) - ((y - level) / 0.3) ** 2)
        return _lit(frame, 1 + 2.8 * beam * (np.sin(45 * (x + y * (sweep - 0.5))) > -0.4))

    return draw


def swinging(rng: Generator, size: Size, feeder: Pixels) -> Effect:
    """A feeder (RGBA) on a string."""
    height = size[1] // 3
    side, hook = height * 3 // 2, rng.uniform(0.2, 0.8) * size[0]
    hanging = np.zeros((side, side, 4), np.uint8)
    width = feeder.shape[1] * height // feeder.shape[0]
    hanging[height // 4 :, (side - width) // 2 :][:height, :width] = cv2.resize(feeder, (width, height))
    gust = _wander(rng, 30)

    def draw(frame: Pixels, at: float) -> Pixels:
        angle = max(0.15 + 0.2 * gust(at), 0) * math.sin(at * 3.1)
        centre = hook + height * math.sin(angle), height * math.cos(angle)
        cv2.line(frame, (int(hook), 0), (int(centre[0]), int(centre[1])), (40, 40, 40), max(size[0] // 500, 1))
        turn = cv2.getRotationMatrix2D((side / 2, side / 2), math.degrees(angle), 1)
        paste(frame, cv2.warpAffine(hanging, turn, (side, side)), centre)
        return frame

    return draw
