"""A re-implementation of Frigate's default steps for one camera, with bird classification on."""

import statistics
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field

import cv2
import numpy as np

from benchmarks.baselines.common import classify, detect, square_crop
from ornimetrics.capture.decoding import Timed
from ornimetrics.capture.frames import Frame
from ornimetrics.geometry import Box
from ornimetrics.kinds import Kind
from ornimetrics.messages.answer import Answer
from ornimetrics.messages.finding import Finding
from ornimetrics.sight.networks.detector import Detection

RATE = 5
MOTION_HEIGHT, MOTION_LEVEL, MOTION_AREA, LEARNING = 100, 30, 10, 0.01
MIN_REGION, MIN_SCORE, COUNTS, NAMES = 320, 0.5, 0.7, 0.9
STATIONARY, GONE = 10.0, 5.0


@dataclass(eq=False)
class Tracked:
    kind: Kind
    box: Box
    start: float
    seen: float
    moved: float
    scores: deque[float] = field(default_factory=lambda: deque([0.0, 0.0], maxlen=10))
    counts: bool = False
    species: str | None = None


class Motion:
    def __init__(self) -> None:
        self._mean = None

    def boxes(self, frame: Frame) -> list[Box]:
        scale = frame.height / MOTION_HEIGHT
        small = cv2.resize(frame.luma, (round(frame.width / scale), MOTION_HEIGHT), interpolation=cv2.INTER_NEAREST)
        low, high = np.percentile(small, (4, 96))
        gain = 255 / max(high - low, 1)
        small = cv2.GaussianBlur(cv2.addWeighted(small, gain, small, 0, -low * gain), (0, 0), 1)
        if self._mean is None:
            self._mean = small.astype(np.float32)
        moving = cv2.dilate(
            cv2.compare(cv2.absdiff(small, cv2.convertScaleAbs(self._mean)), MOTION_LEVEL, cv2.CMP_GT), None
        )
        cv2.accumulateWeighted(small, self._mean, LEARNING)
        outlines = cv2.findContours(moving, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
        rectangles = (cv2.boundingRect(each) for each in outlines if cv2.contourArea(each) > MOTION_AREA)
        return [Box(x, y, x + width, y + height).scaled(scale, scale) for x, y, width, height in rectangles]


def run(frames: Iterable[Timed]) -> list[Finding]:
    motion, tracked, everyone = Motion(), [], []
    for at, frame in frames:
        moving = motion.boxes(frame)
        awake = [
            each
            for each in tracked
            if at - each.moved < STATIONARY or at - each.seen >= STATIONARY or any(each.box.iou(box) for box in moving)
        ]
        regions: list[Box] = []
        wanted = [(each.box, 1.35) for each in awake] + [(box, 2) for box in sorted(moving, key=lambda box: -box.area)]
        for box, factor in wanted:
            if not any(box.inside(region) > 0.9 for region in regions):
                regions.append(box.window(max(box.size * factor, MIN_REGION), frame.width, frame.height))
        found = [each for region in regions for each in detect(frame, region, MIN_SCORE)]
        everyone += _update(tracked, found, frame, at)
        for each in awake:
            if each.seen < at:
                each.scores.append(0)
        tracked = [each for each in tracked if each not in awake or at - each.seen < GONE]
    return [
        Finding("sight", Answer(each.kind, max(each.scores), each.species), each.start, each.seen)
        for each in everyone
        if each.counts
    ]


def _update(tracked: list[Tracked], found: list[Detection], frame: Frame, at: float) -> list[Tracked]:
    new = []
    for each in sorted(found, key=lambda each: -each.score):
        same = [other for other in tracked if other.kind is each.kind]
        if any(other.seen == at and each.box.inside(other.box) > 0.5 for other in same):
            continue
        near = (other for other in same if other.seen < at and other.box.gap(each.box) < 2.5)
        match = min(near, key=lambda other: other.box.gap(each.box), default=None)
        if match is None:
            tracked.append(match := Tracked(each.kind, each.box, at, at, at))
            new.append(match)
        match.moved = at if match.box.iou(each.box) < 0.8 else match.moved
        match.box, match.seen = each.box, at
        match.scores.append(each.score)
        match.counts |= statistics.median(match.scores) >= COUNTS
        if match.counts and match.kind is Kind.BIRD:
            match.species = classify(square_crop(frame, each.box), NAMES)[0] or match.species
    return new
