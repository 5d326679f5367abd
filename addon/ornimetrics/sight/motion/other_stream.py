"""Whether a camera's main stream shows what moves in its substream. It may be black, frozen, late or cut otherwise."""

import cv2
import numpy as np

from ornimetrics.capture.frames import Frame, shrunk
from ornimetrics.geometry import Box
from ornimetrics.sight.motion.blobs import Motion

SLACK = 4  # pixels of the motion picture, by which the streams may be out of line
MIN_LIKENESS = 0.6  # correlation
LEEWAY = 1.5  # times as unlike as the empty spot, since a thing that sits still becomes background


def shows_the_same(frame: Frame, motion: Motion, box: Box) -> bool:
    """It must look like the box does now, and not rather like the box's background."""
    rows, columns = box.intersection(motion.bounds).slices
    around = Box(columns.start - SLACK, rows.start - SLACK, columns.stop + SLACK, rows.stop + SLACK)
    around = around.intersection(motion.bounds)
    if not motion.image[rows, columns].size:
        return False
    part = frame.luma[motion.fractions(around).scaled(frame.width, frame.height).slices]
    theirs = cv2.GaussianBlur(shrunk(part, int(around.width), int(around.height)), (3, 3), 0).astype(np.float32)
    now, before = (
        float(cv2.matchTemplate(theirs, image[rows, columns], cv2.TM_CCOEFF_NORMED).max())
        for image in (motion.image, motion.background)
    )
    return now >= MIN_LIKENESS and 1 - now <= (1 - before) * LEEWAY + 0.005
