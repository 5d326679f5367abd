"""Tells a fixed camera's photos from a folder of unrelated ones, and sorts them into bursts."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from ornimetrics.arrays import Floats
from ornimetrics.capture.frames import Frame, PhotoFrame, whole
from ornimetrics.capture.photos import Photo
from ornimetrics.messages.delivery import BURST_SECONDS
from ornimetrics.sight.motion.blobs import outlines, small_luma

SAME_VIEW = 0.5  # correlation of their outlines
MIN_PHOTOS_FOR_VIEW = 3  # of two, neither can be said to be the empty one
MAX_PHOTOS, MAX_PIXELS = 30, 60_000_000  # held at once


def same_view(photos: Iterable[Photo]) -> Iterator[list[Photo]]:
    """Runs of photos of one view, in order. A photo that is like neither neighbour is a run of one."""
    run: list[Photo] = []
    views: list[Floats] = []
    for photo in photos:
        view = outlines(small_luma(photo.frame.luma))
        if run and not (_fits(run, photo) and any(float((view * other).sum()) > SAME_VIEW for other in views)):
            yield run
            run, views = [], []
        run.append(photo)
        views.append(view)
    if run:
        yield run


def bursts(run: Sequence[Photo]) -> Iterator[list[Photo]]:
    burst: list[Photo] = []
    for photo in run:
        last = burst[-1].taken if burst else None
        if last and photo.taken and abs((photo.taken - last).total_seconds()) > BURST_SECONDS:
            yield burst
            burst = []
        burst.append(photo)
    yield burst


def empty_view(run: Sequence[Photo]) -> Frame | None:
    """What most of the photos show at each place."""
    if len(run) < MIN_PHOTOS_FOR_VIEW:
        return None
    return PhotoFrame(
        np.median([photo.frame.window(whole(photo.frame), 1024) for photo in run], axis=0).astype(np.uint8)
    )


def _fits(run: list[Photo], photo: Photo) -> bool:
    last, frame = run[-1], photo.frame
    room = len(run) < min(MAX_PHOTOS, MAX_PIXELS / frame.luma.size)
    return room and last.path.parent == photo.path.parent and last.frame.luma.shape == frame.luma.shape
