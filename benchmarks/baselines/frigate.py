"""A re-implementation of Frigate's default steps for one camera, with bird classification on."""

import statistics
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field

from benchmarks.baselines.common import classify, detect, square_crop
from benchmarks.baselines.frigate_motion import Motion, regions
from ornimetrics.capture.decoding import Timed
from ornimetrics.capture.frames import Frame
from ornimetrics.geometry import Box
from ornimetrics.kinds import Kind
from ornimetrics.messages.answer import Answer
from ornimetrics.messages.finding import Finding
from ornimetrics.sight.networks.detector import Detection

RATE, MAX_HEIGHT = 5, 720
MIN_SCORE, COUNTS, NAMES = 0.5, 0.7, 0.9
STATIONARY_FRAMES, MAX_HITS, MIN_HITS = 10 * RATE, 5 * RATE, 2
MAX_GAP, MOVED = 2.5, 0.6  # lengths; IoU
NAMING_SECONDS = 1.0  # between the updates of a bird that reach the classifier


@dataclass(eq=False)
class Tracked:
    kind: Kind
    box: Box
    position: Box  # where it last came to rest
    start: float
    seen: float
    hits: int = 0  # one more for each frame that shows it, and one less for each that does not
    established: bool = False
    still_frames: int = 0
    scores: deque[float] = field(default_factory=lambda: deque(maxlen=10))
    counts: bool = False
    classified: float = -NAMING_SECONDS
    species: str | None = None


def run(frames: Iterable[Timed], calls: list[float] | None = None) -> list[Finding]:
    """`calls` gets the time of each call of the detector."""
    motion, tracked, everyone, before = Motion(), [], [], 0.0
    for number, (at, frame) in enumerate(frames, 1):
        moving = motion.boxes(frame)
        moving = [] if motion.calibrating else moving
        resting = [
            each
            for each in tracked
            if number % STATIONARY_FRAMES
            and each.still_frames >= STATIONARY_FRAMES
            and each.seen == before
            and not any(each.box.iou(box) for box in moving)
        ]
        followed = [each for each in tracked if each not in resting and (each.established or each.seen == before)]
        windows = regions(frame, [each.box for each in followed], moving)
        if calls is not None:
            calls += [at] * len(windows)
        found = [each for window in windows for each in detect(frame, window, MIN_SCORE)]
        found = [each for each in found if each.kind is not Kind.ANIMAL]  # nobody has it track cows in a garden
        found += [Detection(each.box, each.kind, each.scores[-1]) for each in resting]
        everyone += _update(tracked, found, frame, at)
        for each in tracked:
            if each.seen < at:
                each.hits -= 1
                each.scores.extend([0] * each.established)
        tracked, before = [each for each in tracked if each.hits >= 0], at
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
        near = (other for other in same if other.seen < at and other.box.gap(each.box) < MAX_GAP)
        match = min(near, key=lambda other: other.box.gap(each.box), default=None)
        if match is None:
            tracked.append(match := Tracked(each.kind, each.box, each.box, at, at))
            new.append(match)
        if match.position.iou(each.box) < MOVED:
            match.position, match.still_frames = each.box, 0
        match.box, match.seen, match.still_frames = each.box, at, match.still_frames + 1
        match.hits = min(match.hits + 1, MAX_HITS)
        match.established |= match.hits > MIN_HITS
        match.scores.append(each.score)
        match.counts |= match.established and statistics.median(match.scores) >= COUNTS
        if match.counts and match.kind is Kind.BIRD and at - match.classified >= NAMING_SECONDS:
            match.classified = at
            match.species = classify(square_crop(frame, each.box), NAMES)[0] or match.species
    return new
