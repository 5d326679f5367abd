"""The sight models together: find boxes in a frame, and look at one."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from ornimetrics.arrays import Floats, Pixels
from ornimetrics.capture.frames import Frame, whole
from ornimetrics.evidence.sense import NOTHING, Lessons
from ornimetrics.geometry import Box
from ornimetrics.kinds import Kind
from ornimetrics.sight.imaging import grey, levelled, resized, sharpness
from ornimetrics.sight.kind import LABELS, KindHead, stock_kinds
from ornimetrics.sight.look import SOMETHING, Look
from ornimetrics.sight.naming import Namer
from ornimetrics.sight.networks.backbone import Backbone, Encoding
from ornimetrics.sight.networks.detector import Detection, Detector

CROP_MARGIN, SMALLEST_CROP, LARGEST_CROP = 1.2, 32, 448
SURE_PERSON, STOCK_BIRD = 0.55, 0.6
CLEAR = 0.85  # certainty
SHARP = 0.56  # a crisp outline; only fine texture reads higher
_BIRD, _PERSON, _NOTHING = (LABELS.index(label) for label in (Kind.BIRD, Kind.PERSON, NOTHING))


@dataclass(frozen=True)
class Eyes:
    backbone: Backbone
    head: KindHead
    namer: Namer
    detector: Detector | None

    def window_around(self, frame: Frame, box: Box) -> Box:
        """In pixels: at native resolution if the box fits, and closer for something tiny."""
        side = self.detector.side if self.detector else LARGEST_CROP
        box = box.scaled(frame.width, frame.height)
        return box.window(max(min(side, box.size * 7), side / 2, box.size * 1.7), frame.width, frame.height)

    def detect(self, frame: Frame, window: Box) -> list[Detection]:
        """The window is in pixels; the boxes are fractions of the frame."""
        if self.detector is None:
            return []
        found = self.detector.detect(levelled(frame.window(window, self.detector.side)))
        placed = (each.box.scaled(window.width, window.height).shifted(window.left, window.top) for each in found)
        return [
            replace(each, box=box.scaled(1 / frame.width, 1 / frame.height))
            for each, box in zip(found, placed, strict=True)
        ]

    def survey(self, frame: Frame, levels: int) -> list[Detection]:
        """The whole frame, then overlapping tiles at up to `levels` finer scales. Best first, without repeats."""
        found = self.detect(frame, whole(frame))
        side = max(frame.width, frame.height)
        for _ in range(levels if self.detector else 0):
            side = min(round(side * 0.58), frame.width, frame.height)
            if self.detector and side < self.detector.side:
                break
            for left in _starts(frame.width, side):
                for top in _starts(frame.height, side):
                    found += self.detect(frame, Box(left, top, left + side, top + side))
        kept: list[Detection] = []
        for each in sorted(found, key=lambda each: -each.score):
            rivals = (other for other in kept if (other.kind is Kind.PERSON) == (each.kind is Kind.PERSON))
            if not any(each.box.iou(other.box) > 0.45 or each.box.inside(other.box) > 0.8 for other in rivals):
                kept.append(each)
        return kept

    def look(self, frame: Frame, box: Box, at: float, detection: Detection | None, lessons: Lessons | None) -> Look:
        """When the backbone is unsure, it looks closer at a part that stands out, and then from another angle."""
        look, encoding = self._look(frame, box, at, detection, lessons)
        loose = detection is None and min(look.crop.shape[:2]) > 2 * SMALLEST_CROP
        if loose and look.certainty < CLEAR and (spot := self.head.spot(encoding)):
            window = look.window
            part = spot.scaled(window.width, window.height).shifted(window.left, window.top)
            look = max(look, self._look(frame, part, at, None, lessons)[0], key=lambda each: each.certainty)
        if look.presence > SOMETHING and look.certainty < CLEAR and look.clarity < look.presence * 0.7:
            other, _ = self._look(frame, look.box.grown(0.85), at, detection, lessons, mirrored=True)
            mean = np.sqrt(look.kinds * other.kinds) + 1e-9
            look = replace(look, kinds=mean / mean.sum())
        return look

    def glance(self, frame: Frame, box: Box, at: float) -> Look:
        """Exactly this box, by the models alone."""
        return self._look(frame, box, at, None, None)[0]

    def _look(
        self,
        frame: Frame,
        box: Box,
        at: float,
        detection: Detection | None,
        lessons: Lessons | None,
        *,
        mirrored: bool = False,
    ) -> tuple[Look, Encoding]:
        animal = box.scaled(frame.width, frame.height)
        window = animal.window(max(animal.size * CROP_MARGIN, SMALLEST_CROP), frame.width, frame.height)
        crop = frame.window(window, LARGEST_CROP)
        if frame.infrared:
            crop = cv2.cvtColor(grey(crop), cv2.COLOR_GRAY2RGB)
        prepared = levelled(cv2.flip(crop, 1) if mirrored else crop)
        encoding = self.backbone.encode(prepared)
        stock = stock_kinds(encoding)
        kinds = _with_vote(self.head.score(encoding.features, stock), stock, detection)
        if self.detector is None and stock[_BIRD] > STOCK_BIRD:  # the stock classes vote in the detector's place
            kinds = _with_vote(kinds, stock, Detection(box, Kind.BIRD, float(stock[_BIRD])))
        if lessons:
            scores = dict(zip(LABELS, kinds.tolist(), strict=True))
            scores = lessons.adjust_kinds(scores, encoding.features[None], self.backbone.id)
            kinds = np.array([scores.get(label, 0.0) for label in LABELS])
        look = Look(
            at,
            box,
            round(animal.size),
            crop,
            window.scaled(1 / frame.width, 1 / frame.height),
            encoding.features,
            kinds,
            self.namer.evidence(prepared, encoding) if kinds[_BIRD] > 0.3 else None,
            _quality(crop, box, animal.size),
            frame.infrared,
            detection,
        )
        return look, encoding


def _starts(length: int, side: int) -> list[int]:
    count = int(np.ceil((length - side) / (side * 0.8))) + 1
    return [round(start) for start in np.linspace(0, length - side, count)]


def _with_vote(kinds: Floats, stock: Floats, detection: Detection | None) -> Floats:
    """The detector's class tips the balance. It alone knows people, but only where the backbone sees no animal."""
    if detection is None:
        return kinds
    kinds = kinds.copy()
    if detection.kind is Kind.PERSON:
        if detection.score >= SURE_PERSON:
            # The head has never seen a person and may take one for anything, so ask the stock classes.
            human = float(stock[_PERSON] + stock[_NOTHING])
            if human > 0.8 and kinds[_BIRD] < 0.7:
                human = min(human, detection.score + 0.2)
                kinds *= 1 - human
                kinds[_PERSON] += human
    else:
        kinds[_NOTHING] /= 1 + 4 * detection.score**2
        if detection.kind in {Kind.BIRD, Kind.CAT}:  # it calls most other mammals dogs or bears
            kinds[LABELS.index(detection.kind)] *= 1 + 3 * detection.score**2
    return np.asarray(kinds / kinds.sum())


def _quality(crop: Pixels, box: Box, pixels: float) -> float:
    """The worst of size, light and focus, less for an animal that the frame cuts off."""
    side = min(max(crop.shape[:2]), 128)
    middle = resized(crop, side, side)[side // 6 : side - side // 6, side // 6 : side - side // 6]
    lit = float(np.percentile(middle, 90)) / 130
    cut_off = min(box.left, box.top, 1 - box.right, 1 - box.bottom) < 0.004 and box.area < 0.98
    return min(pixels / 128, lit, sharpness(middle) / SHARP, 1) * (0.45 if cut_off else 1)
