"""Boxes in a frame, from both detectors. They are evidence, never a gate. Windows are in pixels, boxes in fractions."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from ornimetrics.capture.frames import Frame, whole
from ornimetrics.geometry import SAME_PLACE, Box
from ornimetrics.kinds import Kind
from ornimetrics.sight.imaging import levelled
from ornimetrics.sight.networks.animal_detector import AnimalDetector
from ornimetrics.sight.networks.detector import Detection, Detector

WINDOW_LENGTHS, MIN_WINDOW_PIXELS = 2.5, 192
WINDOW_INPUT_PIXELS, FRAME_INPUT_PIXELS = 256, 640  # what the animal detector is given
TILE_SHARE = 0.58  # of the longer side: two tiles overlap enough to hold an animal between them
AT_THE_EDGE = 1.04  # times a box's size
MIN_SCORE = 0.3  # for a box that nothing else has proposed
SURE_SCORE = 0.7  # for one to be trusted over a blob that it does not fit


@dataclass(frozen=True)
class Proposal:
    """A place where an animal may be, and what the detectors say of it."""

    box: Box
    animal_score: float = 0.0  # the animal detector's
    named: Detection | None = None  # the other detector's, which knows people and a few kinds
    second_view: bool = False  # it has had a crop, so this one is wider and mirrored

    @property
    def score(self) -> float:
        return max(self.animal_score, self.named.score if self.named else 0.0)

    @property
    def is_person(self) -> bool:
        return self.named is not None and self.named.kind is Kind.PERSON


@dataclass(frozen=True)
class Detectors:
    animals: AnimalDetector | None
    general: Detector | None  # finds people, and may be the user's own
    general_is_chosen: bool = False

    def in_window(self, frame: Frame, window: Box, *, quick: bool = False) -> list[Proposal]:
        """Best first. When `quick`, the default general detector is left out: it adds few animals."""
        skip = quick and self.animals and not self.general_is_chosen
        named = [] if skip else self.named_in_window(frame, window)
        return _joined(self._animals(frame, window, WINDOW_INPUT_PIXELS), named)

    def in_frame(self, frame: Frame, *, tiled: bool) -> list[Proposal]:
        """Best first. Tiles find what is small; what they cut is large enough for the whole frame."""
        side = min(max(frame.width, frame.height, WINDOW_INPUT_PIXELS), FRAME_INPUT_PIXELS)
        windows = [whole(frame), *(_tiles(frame, FRAME_INPUT_PIXELS) if tiled else ())]
        found = ((each, window) for window in windows for each in self._animals(frame, window, side))
        animals = [each for each, window in found if not is_cut(each.box, frame, window)]
        return _joined(animals, self.named_in_frame(frame, tiled=tiled))

    def named_in_frame(self, frame: Frame, *, tiled: bool) -> list[Detection]:
        windows = [whole(frame), *(_tiles(frame, self.general.side) if tiled and self.general else ())]
        found = ((each, window) for window in windows for each in self.named_in_window(frame, window))
        return [each for each, window in found if not is_cut(each.box, frame, window)]

    def _animals(self, frame: Frame, window: Box, side: int) -> list[Detection]:
        found = self.animals.detect(frame.window(window, side), side) if self.animals else []
        return _placed(found, frame, window)

    def named_in_window(self, frame: Frame, window: Box) -> list[Detection]:
        found = self.general.detect(levelled(frame.window(window, self.general.side))) if self.general else []
        return _placed(found, frame, window)


def window_around(frame: Frame, box: Box) -> Box:
    box = box.scaled(frame.width, frame.height)
    return box.window(max(box.size * WINDOW_LENGTHS, MIN_WINDOW_PIXELS), frame.width, frame.height)


def is_cut(box: Box, frame: Frame, window: Box) -> bool:
    """Whether a box reaches an edge of its window inside the frame, and so may be only a part of a thing."""
    around = box.scaled(frame.width, frame.height).grown(AT_THE_EDGE).intersection(whole(frame))
    return around.intersection(window) != around


def _tiles(frame: Frame, min_side: int) -> Iterator[Box]:
    side = min(round(max(frame.width, frame.height) * TILE_SHARE), frame.width, frame.height)
    if side >= min_side:
        for left, top in product(_starts(frame.width, side), _starts(frame.height, side)):
            yield Box(left, top, left + side, top + side)


def _starts(length: int, side: int) -> list[int]:
    return [round(start) for start in np.linspace(0, length - side, math.ceil(length / side))]


def _placed(found: list[Detection], frame: Frame, window: Box) -> list[Detection]:
    return [replace(each, box=each.box.within(window).scaled(1 / frame.width, 1 / frame.height)) for each in found]


def _joined(animals: list[Detection], named: list[Detection]) -> list[Proposal]:
    """One proposal for each thing. A bird in front of a person is not that person."""
    proposals: list[Proposal] = []
    for each in sorted(animals, key=lambda each: -each.score):
        if all(each.box.overlap(other.box) < SAME_PLACE for other in proposals):
            proposals.append(Proposal(each.box, each.score))
    for each in sorted(named, key=lambda each: -each.score):
        person = each.kind is Kind.PERSON
        same = (other for other in proposals if each.box.overlap(other.box) >= SAME_PLACE)
        same = (other for other in same if person == other.is_person or each.box.iou(other.box) >= SAME_PLACE / 2)
        if (match := max(same, key=lambda other: each.box.iou(other.box), default=None)) is None:
            proposals.append(Proposal(each.box, named=each))
        elif match.named is None:
            box = match.box if match.animal_score >= each.score else each.box
            proposals[proposals.index(match)] = Proposal(box, match.animal_score, each)
    return sorted(proposals, key=lambda each: -each.score)
