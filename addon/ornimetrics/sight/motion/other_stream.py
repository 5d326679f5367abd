"""Whether a camera's main stream shows what moves in its substream. It may be black, frozen, late or cut otherwise."""

import cv2
import numpy as np

from ornimetrics.arrays import Floats
from ornimetrics.capture.frames import Frame, shrunk
from ornimetrics.geometry import Box
from ornimetrics.sight.motion.blobs import Motion

SLACK = 4  # pixels of the motion picture, by which the streams may be out of line
MIN_LIKENESS = 0.6  # correlation
LEEWAY = 1.5  # times as unlike as the empty spot, since a thing that sits still becomes background
BODY, NEARBY = 0.6, 3.0  # times a box: the part that is mostly animal, and where it may be a moment sooner or later
LIKELIER = 0.1  # correlation, over the best that the empty view offers


def shows_the_same(frame: Frame, motion: Motion, box: Box) -> bool:
    """It must look like the box does now, and not rather like the box's background."""
    box = _whole_pixels(box, motion)
    if not box.area:
        return False
    theirs = _part(
        frame, motion, _whole_pixels(Box.around(box.centre, box.width + 2 * SLACK, box.height + 2 * SLACK), motion)
    )
    now, before = (_likeness(theirs, image[box.slices]) for image in (motion.image, motion.background))
    return now >= MIN_LIKENESS and 1 - now <= (1 - before) * LEEWAY + 0.005


def shows_nearby(frame: Frame, motion: Motion, box: Box) -> bool:
    """Two streams are never quite in step, so a running animal is not at the same place in both."""
    body, around = _whole_pixels(box.grown(BODY), motion), _whole_pixels(box.grown(NEARBY), motion)
    if shows_the_same(frame, motion, box):
        return True
    if not body.area:
        return False
    views = _part(frame, motion, around), motion.background[around.slices]
    theirs, empty = (_likeness(view, motion.image[body.slices]) for view in views)
    return theirs >= max(MIN_LIKENESS, empty + LIKELIER)


def _whole_pixels(box: Box, motion: Motion) -> Box:
    rows, columns = box.intersection(motion.bounds).slices
    return Box(columns.start, rows.start, columns.stop, rows.stop)


def _part(frame: Frame, motion: Motion, box: Box) -> Floats:
    part = frame.luma[motion.fractions(box).scaled(frame.width, frame.height).slices]
    return cv2.GaussianBlur(shrunk(part, int(box.width), int(box.height)), (3, 3), 0).astype(np.float32)


def _likeness(view: Floats, patch: Floats) -> float:
    return float(cv2.matchTemplate(view, patch, cv2.TM_CCOEFF_NORMED).max())
