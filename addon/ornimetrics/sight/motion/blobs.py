"""Finds what has moved, on a small copy of the luma plane. Boxes are in that copy's pixels."""

import copy
import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from ornimetrics.arrays import Floats, Pixels
from ornimetrics.capture.frames import shrunk
from ornimetrics.geometry import Box

WIDEST = 512
MIN_CHANGE, MIN_CHANGE_AT_NIGHT = 8.0, 4.5  # grey levels; in infrared, fur is much like the ground
SIGMAS = 3.5  # times a pixel's usual restlessness
CAPTION = 0.07  # of the height, at the top and bottom, where cameras print the time
GLARE = 215.0
SALIENT_SIDE = 35.0  # pixels; a larger blob is no likelier to be an animal
MIN_AREA, MAX_BLOBS = 9, 12
BACKGROUND_SECONDS, RESTLESS_SECONDS, STEADY_SECONDS, BORED_SECONDS = 8.0, 12.0, 0.8, 20.0
LIGHT_ONLY = 0.36  # the share of texture that differs, under which only the light has changed
WIDESPREAD = 0.06  # of the frame; so much change is usually the light
NEW_VIEW, NEW_VIEW_SECONDS = 0.25, 2.5  # so much, for so long, is a lamp that has come on or a camera that has turned
SAME_SPOT = 0.3  # IoU
MIN_BOX_AREA, MIN_CHANGED = 4, 0.1  # pixels, and a share of them, for a box to differ from the background
MIN_SAMPLES, MIN_EXPOSURE_STEP = 16, 0.01  # pixels that exposure is judged by; the share by which it must change
_OPEN, _CLOSE = np.ones((2, 2), np.uint8), cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (5, 5))


@dataclass(frozen=True)
class Blob:
    box: Box
    salience: float  # large for a solid, contrasting thing; small for specks and outlines
    steadiness: float = 0.0  # near 1 for what has come and stayed, and low for what flickers or passes

    def priority(self, calm_frames: int) -> float:
        """What has come and stayed is far likelier to be an animal than what flickers."""
        return self.salience * (0.4 + 1.2 * self.steadiness**2) * (1 + 0.1 * min(calm_frames, 6))


def small_luma(luma: Pixels) -> Floats:
    factor = 2 ** max(math.ceil(math.log2(max(luma.shape) / WIDEST)), 0)
    small = shrunk(luma, max(luma.shape[1] // factor, 1), max(luma.shape[0] // factor, 1))
    return cv2.GaussianBlur(small, (3, 3), 0).astype(np.float32)


def is_same_shape(a: Floats, b: Floats) -> bool:
    """At any size."""
    return math.isclose(a.shape[1] / a.shape[0], b.shape[1] / b.shape[0], rel_tol=0.03)


def texture(patch: Floats) -> Floats:
    """Fine detail, free of the light that falls on it."""
    logs = cv2.log(patch + 16)
    return np.asarray(logs - cv2.blur(logs, (5, 5)))


def outlines(image: Floats) -> Floats:
    """Of length 1, so that the product of two views' is their correlation. Captions are left out."""
    detail = texture(cv2.resize(image, (96, 96), interpolation=cv2.INTER_AREA))[8:-8]
    detail = np.clip(detail, -0.03, 0.03)  # so that one bright animal does not outweigh a faint view
    return np.asarray(detail / (np.linalg.norm(detail) + 1e-9))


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
        self._change, self._limit = np.zeros_like(first), np.full_like(first, MIN_CHANGE)
        self._restless = np.zeros_like(first)
        self._steady = np.zeros_like(first)  # the signed change, averaged: wind, rain and moths cancel out
        self._dismissed: deque[tuple[float, Box, float]] = deque(maxlen=64)  # age, box and priority
        self._age, self._infrared = 0.0, False
        self._unlike_seconds = 0.0

    @property
    def is_new_view(self) -> bool:
        """The background no longer fits, so nothing can be told from it until it is absorbed."""
        return self._unlike_seconds >= NEW_VIEW_SECONDS

    def fractions(self, box: Box) -> Box:
        return box.scaled(1 / self.width, 1 / self.height)

    def pixels(self, box: Box) -> Box:
        return box.scaled(self.width, self.height)

    def find(self, image: Floats, seconds: float = 1.0, *, infrared: bool = False) -> list[Blob]:
        self.image, self._infrared = image, infrared
        self._follow_exposure()
        least = MIN_CHANGE_AT_NIGHT if infrared else MIN_CHANGE
        self._limit = cv2.max(self._restless * SIGMAS, least)  # type: ignore[call-overload]
        signed = cv2.subtract(image, self.background)
        moving = self._over_limit(signed)
        if (changed := cv2.countNonZero(moving)) > WIDESPREAD * moving.size:
            relit = self._relit(self._local_gain())
            # New light explains nearly all of a cloud or a beam, and little of a bird at the lens.
            if cv2.countNonZero(cv2.compare(cv2.absdiff(image, relit), self._limit, cv2.CMP_GT)) < changed * 0.4:
                self.background, signed = relit, cv2.subtract(image, relit)
                moving = self._over_limit(signed)
        self._unlike_seconds = (
            self._unlike_seconds + seconds if cv2.countNonZero(moving) > NEW_VIEW * moving.size else 0
        )
        cv2.accumulateWeighted(signed, self._steady, min(seconds / STEADY_SECONDS, 0.5))
        # What has stayed stands out from the wind at a much lower level.
        moving |= cv2.compare(np.abs(self._steady), cv2.max(self._limit * 0.45, least), cv2.CMP_GT) & cv2.compare(  # type: ignore[call-overload]
            self._change, least, cv2.CMP_GT
        )
        return _joined(self._blobs(moving))

    def preview(self, image: Floats, *, infrared: bool) -> list[Blob]:
        """What `find` would give, with nothing changed."""
        trial = copy.copy(self)
        trial._steady = self._steady.copy()  # noqa: SLF001 - its own class
        return trial.find(image, infrared=infrared)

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
        capped = cv2.min(self._change, self._limit * 1.5)
        cv2.accumulateWeighted(capped, self._restless, max(seconds / RESTLESS_SECONDS, quick), free)

    def absorb(self, box: Box) -> None:
        area = box.grown(1.2).slices
        self.background[area], self._steady[area] = self.image[area], 0

    def start_again(self) -> None:
        self.background, self._unlike_seconds = self.image.copy(), 0.0
        self._steady[:] = self._change[:] = 0
        self._dismissed.clear()

    def dismiss(self, box: Box, priority: float) -> None:
        """It was nothing, so for a while it takes more than this for such a blob to be looked at here."""
        self._dismissed.append((self._age, box, min(priority, 50) * 1.1))

    def is_news(self, box: Box, priority: float) -> bool:
        """A gust that was nothing says nothing of a small, solid thing in the same place."""
        alike = ((age, least) for age, other, least in self._dismissed if other.iou(box) > SAME_SPOT)
        return all(priority > least * math.exp((age - self._age) / BORED_SECONDS) for age, least in alike)

    def differs(self, box: Box) -> bool:
        """Whether what is in a box is not the background: a good part has changed, and not only in its light."""
        area, changed = box.slices, self.foreground(box)
        if changed.size < MIN_BOX_AREA or changed.mean() < MIN_CHANGED:
            return False
        return texture_change(self.image[area], self.background[area], changed) > LIGHT_ONLY

    def foreground(self, box: Box) -> Pixels:
        """1 where a box's pixels differ from the background."""
        return (self._change[box.slices] > np.minimum(self._limit[box.slices], 3 * MIN_CHANGE)).view(np.uint8)

    def _over_limit(self, signed: Floats) -> Pixels:
        self._change = np.abs(signed)
        return cv2.compare(self._change, self._limit, cv2.CMP_GT)

    def _blobs(self, moving: Pixels) -> list[Blob]:
        if self.ignored is not None:
            moving = moving & ~self.ignored
        if cv2.countNonZero(moving) < MIN_AREA:
            return []
        moving = cv2.morphologyEx(cv2.morphologyEx(moving, cv2.MORPH_OPEN, _OPEN), cv2.MORPH_CLOSE, _CLOSE)
        count, parts, stats, _ = cv2.connectedComponentsWithStats(moving, ltype=cv2.CV_16U)
        blobs = []
        for part in (np.argsort(-stats[1:count, 4]) + 1)[:MAX_BLOBS]:
            left, top, width, height, area = stats[part].tolist()
            box = Box(left, top, left + width, top + height)
            around = Box(left - 2, top - 2, box.right + 2, box.bottom + 2).slices
            mask = (parts[around] == part).view(np.uint8)
            if area >= MIN_AREA and texture_change(self.image[around], self.background[around], mask) > LIGHT_ONLY:
                change, limit, steady = (
                    cv2.mean(each, mask)[0]
                    for each in (self._change[around], self._limit[around], np.abs(self._steady[around]))
                )
                caption = box.bottom < self.height * CAPTION or box.top > self.height * (1 - CAPTION)
                # Rain, snow and moths in the camera's own lamp outshine any small animal.
                small = self._infrared and area < self.image.size / 60
                brighter = cv2.mean(self._steady[around], mask)[0] > 0
                glare = small and cv2.minMaxLoc(self.image[around], mask)[1] > GLARE and brighter
                salience = min(math.sqrt(area), SALIENT_SIDE) * min(change / limit, 4) * area / box.area
                salience /= 10 if caption else 4 if glare else 1
                blobs.append(Blob(box, salience, min(steady / (change + 1e-3), 1)))
        return blobs

    def _follow_exposure(self) -> None:
        ratios = np.sort((self.image[4::12, 4::12] + 8) / (self.background[4::12, 4::12] + 8), axis=None)
        if len(ratios) < MIN_SAMPLES:
            return
        low, gain, high = ratios[[len(ratios) * 3 // 10, len(ratios) // 2, len(ratios) * 7 // 10]].tolist()
        if abs(gain - 1) > MIN_EXPOSURE_STEP and high / low < 1.05 + abs(math.log(gain)) / 2:
            self.background = self._relit(gain)

    def _local_gain(self) -> Floats:
        """Each part of the view gets the middle gain of its surroundings, which a small animal does not sway."""
        ratios = (self.image[::4, ::4] + 8) / (self.background[::4, ::4] + 8)
        levels = cv2.medianBlur(np.clip(np.log(ratios) * 80 + 128.5, 0, 255).astype(np.uint8), 21)
        return np.asarray(cv2.resize(np.exp((levels.astype(np.float32) - 128) / 80), (self.width, self.height)))

    def _relit(self, gain: Floats | float) -> Floats:
        return np.asarray(np.clip((self.background + 8) * gain - 8, 0, 255))


def _joined(blobs: list[Blob]) -> list[Blob]:
    """An animal often shows as a body and some scraps beside it."""
    joined: list[Blob] = []
    for blob in blobs:
        for index, larger in enumerate(joined):
            union = larger.box.union(blob.box)
            near = blob.box.intersection(larger.box.grown(1.35)).area
            # A solid thing amid a sprawl of outlines is kept apart from it.
            if near and union.area < 2 * (larger.box.area + blob.box.area) and blob.salience < 1.5 * larger.salience:
                joined[index] = Blob(union, max(larger.salience, blob.salience), larger.steadiness)
                break
        else:
            joined.append(blob)
    return joined
