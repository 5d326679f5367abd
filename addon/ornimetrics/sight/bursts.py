"""Tells a fixed camera's bursts from a folder of unrelated photos."""

from collections.abc import Iterable, Iterator

import cv2
import numpy as np

from ornimetrics.arrays import Floats
from ornimetrics.capture.photos import Photo
from ornimetrics.sight.motion import small_luma, texture

LONGEST_GAP = 10.0  # seconds, where the photos say when they were taken
SAME_VIEW = 0.5  # correlation of their outlines
CLIP = 0.03
MOST_PIXELS = 60_000_000  # held at once
MOST_PHOTOS = 30


def bursts(photos: Iterable[Photo]) -> Iterator[list[Photo]]:
    """Runs of photos of one view, in order. A photo that is like neither neighbour is a run of one."""
    run: list[Photo] = []
    outlines: list[Floats] = []
    for photo in photos:
        outline = texture(cv2.resize(small_luma(photo.frame.luma), (96, 96), interpolation=cv2.INTER_AREA))[8:-8]
        outline = np.clip(outline, -CLIP, CLIP)  # so that one bright animal does not outweigh a faint view
        if run and not (_follows(run, photo) and any(_alike(outline, other) for other in outlines[-3:])):
            yield run
            run, outlines = [], []
        run.append(photo)
        outlines.append(outline)
    if run:
        yield run


def _follows(run: list[Photo], photo: Photo) -> bool:
    last = run[-1]
    if last.taken and photo.taken and abs((photo.taken - last.taken).total_seconds()) > LONGEST_GAP:
        return False
    room = len(run) < min(MOST_PHOTOS, MOST_PIXELS / photo.frame.luma.size)
    return room and last.path.parent == photo.path.parent and last.frame.luma.shape == photo.frame.luma.shape


def _alike(a: Floats, b: Floats) -> bool:
    return bool((a * b).sum() > SAME_VIEW * np.linalg.norm(a) * np.linalg.norm(b))
