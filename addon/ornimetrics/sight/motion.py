"""Finds what has moved, on a small copy of the luma plane. Boxes are in that copy's pixels."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from ornimetrics.arrays import Floats, Pixels
from ornimetrics.capture.frames import shrunk
from ornimetrics.geometry import Box

WIDEST = 512
LEAST_CHANGE, LEAST_CHANGE_AT_NIGHT = 8.0, 4.5  # grey levels; in infrared, fur is much like the ground
CAPTION = 0.07  # of the height, at the top and bottom, where cameras print the time
SIGMAS = 3.5  # times a pixel's usual restlessness
LEAST_AREA = 9
MOST_BLOBS = 12
BACKGROUND_SECONDS, RESTLESS_SECONDS, BORED_SECONDS = 8.0, 12.0, 40.0
LIGHT_ONLY = 0.36  # the share of texture that differs, under which only the light has changed
_OPEN, _CLOSE = np.ones((2, 2), np.uint8), cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (5, 5))


@dataclass(frozen=True)
class Blob:
    box: Box
    salience: float  # large for a solid, contrasting thing; small for specks and outlines


def small_luma(luma: Pixels) -> Floats:
    factor = 2 ** max(math.ceil(math.log2(max(luma.shape) / WIDEST)), 0)
    small = shrunk(luma, max(luma.shape[1] // factor, 1), max(luma.shape[0] // factor, 1))
    return cv2.GaussianBlur(small, (3, 3), 0).astype(np.float32)


def texture(patch: Floats) -> Floats:
    """Fine detail, free of the light that falls on it."""
    logs = cv2.log(patch + 16)
    return np.asarray(logs - cv2.blur(logs, (5, 5)))


def texture_change(now: Floats, before: Floats, mask: Pixels | None = None) -> float:
    """Near 0 for the same surface in another light, and about 0.7 for another surface."""
    a, b = texture(now), texture(before)
    differs, held = (cv2.mean(each, mask)[0] for each in (cv2.absdiff(a, b), np.abs(a) + np.abs(b)))
    return differs / (held + 0.008)


class Motion:
    """A background, how restless each pixel is, and how much motion there has already proved to be nothing."""

    def __init__(self, first: Floats) -> None:
        self.image = first
        self.background = first.copy()
        self.height, self.width = first.shape
        self.bounds = Box(0, 0, self.width, self.height)
        self.ignored: Pixels | None = None
        self._restless = np.zeros_like(first)
        self._bored = np.zeros((self.height // 8 + 1, self.width // 8 + 1), np.float32)
        self._change = np.zeros_like(first)
        self._age, self._least = 0.0, LEAST_CHANGE

    def find(self, image: Floats, *, infrared: bool = False) -> list[Blob]:
        self.image, self._least = image, LEAST_CHANGE_AT_NIGHT if infrared else LEAST_CHANGE
        self._follow_exposure()
        self._change = cv2.absdiff(image, self.background)
        limit = cv2.max(self._restless * SIGMAS, self._least)  # type: ignore[call-overload]
        moving = cv2.compare(self._change, limit, cv2.CMP_GT)
        if self.ignored is not None:
            moving &= ~self.ignored
        if cv2.countNonZero(moving) < LEAST_AREA:
            return []
        moving = cv2.morphologyEx(cv2.morphologyEx(moving, cv2.MORPH_OPEN, _OPEN), cv2.MORPH_CLOSE, _CLOSE)
        count, parts, stats, _ = cv2.connectedComponentsWithStats(moving, ltype=cv2.CV_16U)
        largest = [part for part in (np.argsort(-stats[1:count, 4]) + 1)[:MOST_BLOBS] if stats[part, 4] >= LEAST_AREA]
        blobs = []
        for part in largest:
            left, top, width, height, area = stats[part].tolist()
            box = Box(left, top, left + width, top + height)
            around = Box(left - 2, top - 2, box.right + 2, box.bottom + 2).slices
            mask = (parts[around] == part).view(np.uint8)
            if texture_change(image[around], self.background[around], mask) > LIGHT_ONLY:
                strength = cv2.mean(self._change[around], mask)[0] / cv2.mean(limit[around], mask)[0]
                caption = box.bottom < self.height * CAPTION or box.top > self.height * (1 - CAPTION)
                blobs.append(Blob(box, math.sqrt(area) * min(strength, 4) * area / box.area / (10 if caption else 1)))
        return _joined(blobs)

    def learn(self, seconds: float, keep: Sequence[Box]) -> None:
        """Takes the last frame into the background, except where an animal is or may be."""
        self._age += seconds
        free = None
        if keep:
            free = np.full(self.image.shape, 255, np.uint8)
            for box in keep:
                free[box.grown(1.15).slices] = 0
        # A frame counts for no more than a third of a second, or one slow frame would teach it an animal.
        seconds = min(seconds, 0.34)
        quick = seconds / (self._age + 1.5)
        cv2.accumulateWeighted(self.image, self.background, max(seconds / BACKGROUND_SECONDS, quick / 2), free)
        capped = cv2.min(self._change, self._restless * SIGMAS + self._least)
        cv2.accumulateWeighted(capped, self._restless, max(seconds / RESTLESS_SECONDS, quick), free)
        self._bored *= 1 - seconds / BORED_SECONDS

    def absorb(self, box: Box) -> None:
        area = box.grown(1.2).slices
        self.background[area] = self.image[area]

    def dismiss(self, blob: Blob) -> None:
        """It was nothing, so it takes more than this to be looked at here for a while."""
        area = self._bored[blob.box.grown(1.5).scaled(1 / 8, 1 / 8).slices]
        np.maximum(area, min(blob.salience, 60) * 1.25, out=area)

    def is_news(self, blob: Blob) -> bool:
        return blob.salience > float(self._bored[blob.box.scaled(1 / 8, 1 / 8).slices].mean())

    def differs(self, box: Box) -> bool:
        """Whether what is in a box is not the background: a good part has changed, and not only in its light."""
        area = box.intersection(self.bounds).slices
        changed = self._change[area] > np.maximum(self._restless[area] * SIGMAS, self._least)
        if changed.size < 4 or changed.mean() < 0.12:
            return False
        return texture_change(self.image[area], self.background[area]) > LIGHT_ONLY * 0.7

    def _follow_exposure(self) -> None:
        ratios = np.sort((self.image[4::12, 4::12] + 8) / (self.background[4::12, 4::12] + 8), axis=None)
        if len(ratios) < 16:
            return
        low, gain, high = ratios[[len(ratios) * 3 // 10, len(ratios) // 2, len(ratios) * 7 // 10]].tolist()
        if abs(gain - 1) > 0.01 and high / low < 1.05 + abs(math.log(gain)) / 2:
            self.background = (self.background + 8) * gain - 8
            np.maximum(self.background, 0, out=self.background)


def _joined(blobs: list[Blob]) -> list[Blob]:
    """An animal often shows as a body and some scraps beside it."""
    joined: list[Blob] = []
    for blob in blobs:
        for index, larger in enumerate(joined):
            union = larger.box.union(blob.box)
            if blob.box.intersection(larger.box.grown(1.35)).area and union.area < 2 * (
                larger.box.area + blob.box.area
            ):
                joined[index] = Blob(union, max(larger.salience, blob.salience))
                break
        else:
            joined.append(blob)
    return joined
