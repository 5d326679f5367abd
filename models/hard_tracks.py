"""Generated tracks of what raises false alarms: dark birds, and parts of a view that look like animals."""

from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from benchmarks.clips import EMPTY_AT
from benchmarks.clips import empty_view as empty_view_of
from benchmarks.data import (
    CAMERAS,
)
from benchmarks.folds import models_without
from benchmarks.footage.sprites import posed, sprites
from models.scene_examples import trap_views
from models.track_labels import TrackExample, by_overlap, labelled, traces_of
from ornimetrics.arrays import Pixels
from ornimetrics.capture.frames import PhotoFrame
from ornimetrics.capture.sample import paste
from ornimetrics.geometry import Box
from ornimetrics.kinds import Kind
from ornimetrics.messages.sense import NOTHING
from ornimetrics.sight.classification.background import BackgroundCheck
from ornimetrics.sight.detection import Proposal, window_around
from ornimetrics.sight.imaging import from_jpeg, resized, to_jpeg
from ornimetrics.sight.tracking.identity import matching

WINDOW = (320, 240)


def _clip_views(in_fold: int) -> list[str]:
    return [name for name in EMPTY_AT if name.startswith(CAMERAS[in_fold])]


def against_the_light(in_fold: int) -> Iterator[TrackExample]:
    """Small, dark and hunched, as a window feeder shows its visitors. Most are birds, as they are there."""
    rng, views = np.random.default_rng(in_fold), [name for name in _clip_views(in_fold) if not name.startswith("night")]
    for kind in (*[Kind.BIRD] * 8, Kind.SQUIRREL, Kind.RODENT) * 7:
        view = resized(empty_view_of(rng.choice(views)), *WINDOW)
        cast = [sprite for sprite in sprites(in_fold) if sprite.label.kind is kind]
        rgba, place = cast[rng.integers(len(cast))].rgba.copy(), rng.uniform((80, 70), (240, 170))
        rgba[..., :3] = rgba[..., :3] * rng.uniform(0.04, 0.3)
        pixels, hunch, frames = rng.uniform(45, 90), rng.uniform(0.9, 1.7), []
        for _ in range(6):
            frame = view.copy()
            paste(frame, posed(rgba, pixels, rng.normal(0, 30), hunch), tuple(place + rng.normal(0, 3, 2)))
            frames.append(PhotoFrame(from_jpeg(to_jpeg(cv2.GaussianBlur(frame, (0, 0), 0.8), 60))))
        animal = Box.around(tuple(place), pixels, pixels).scaled(1 / WINDOW[0], 1 / WINDOW[1])
        traces = traces_of(frames, 0.4, PhotoFrame(view), in_fold)
        yield from labelled(
            traces, lambda crop, kind=kind, animal=animal: by_overlap(crop.proposal.box, kind, animal), "backlit", ""
        )


def look_alikes(in_fold: int) -> Iterator[TrackExample]:
    """The parts of real empty views that the head takes most for animals, when light and wind disturb them."""
    rng, models = np.random.default_rng(500 + in_fold), models_without(in_fold, fitted=False)
    views = [(view, np.zeros(view.shape[:2])) for view in map(empty_view_of, _clip_views(in_fold))] * 2
    for view, unknown in (*views, *trap_views(in_fold)):
        frame, (height, width) = PhotoFrame(view), unknown.shape
        sides = np.exp(rng.uniform(np.log(0.06), np.log(0.4), 60)) * max(width, height)
        boxes = [
            Box.around(tuple(rng.uniform(size=2) * (width, height)), 1, 1).window(side, width, height) for side in sides
        ]
        boxes = [box.scaled(1 / width, 1 / height) for box in boxes if not unknown[box.grown(2).slices].any()]
        for box in sorted(boxes, key=lambda box: -models.classifier.features_and_p_animal(frame, box)[1])[:5]:
            background, crops = BackgroundCheck(), []
            before = _disturbed(rng, view) if rng.random() < 0.85 else None
            for _ in range(4):
                now = _disturbed(rng, view)
                proposal = matching(box, models.detectors.in_window(now, window_around(now, box)), []) or Proposal(box)
                crop = models.classifier.classify(now, 0, proposal)
                crops.append(
                    replace(crop.cues, moved=True, empty_spot=background.check(crop, before, models.classifier))
                )
            steps = [*((crop,) for crop in crops), *(tuple(crops[:count]) for count in (2, 3, 4))]
            yield TrackExample(NOTHING, "generated", "look-alike", steps)


def _disturbed(rng: Generator, view: Pixels) -> PhotoFrame:
    height, width = view.shape[:2]

    def field(cells: int) -> np.ndarray:
        return cv2.resize(
            rng.normal(size=(cells, cells)).astype(np.float32), (width, height), interpolation=cv2.INTER_CUBIC
        )

    x, y = np.meshgrid(np.arange(width, dtype=np.float32), np.arange(height, dtype=np.float32))
    swayed = cv2.remap(
        view, x + field(14) * width / 250, y + field(14) * width / 250, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT
    )
    lit = swayed * np.exp(field(int(rng.uniform(4, 16))) * rng.uniform(0.1, 0.45))[..., None]
    return PhotoFrame(from_jpeg(to_jpeg(np.uint8(np.clip(lit, 0, 255)), int(rng.uniform(40, 85)))))
