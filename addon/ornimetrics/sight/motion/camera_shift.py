"""Notices that a camera has been turned or moved."""

import cv2
import numpy as np

from ornimetrics.arrays import Floats
from ornimetrics.sight.frame_pair import FramePair
from ornimetrics.sight.motion.blobs import texture

CHECK_SECONDS, CHECKS = 20.0, 3
ALIKE = 0.3  # correlation of the view's outlines, allowing for a small shift
BLANK = 0.01  # the mean outline of a view that is dark, fogged or covered
SIZE, SLACK = (128, 72), 4


class CameraShift:
    """The reference follows the light from check to check, so only an abrupt and lasting change counts."""

    def __init__(self) -> None:
        self._reference: Floats | None = None
        self._infrared = False
        self._checked = float("-inf")
        self._differed = 0

    def has_moved(self, background: Floats, pair: FramePair) -> bool:
        if abs(pair.at - self._checked) < CHECK_SECONDS:
            return False
        self._checked = pair.at
        outlines = np.abs(texture(cv2.resize(background, SIZE, interpolation=cv2.INTER_AREA)))
        if outlines.mean() < BLANK:
            return False
        same_light, self._infrared = self._infrared == pair.low.infrared, pair.low.infrared
        if self._reference is not None and same_light:
            inner = outlines[SLACK:-SLACK, SLACK:-SLACK]
            if cv2.matchTemplate(self._reference, inner, cv2.TM_CCOEFF_NORMED).max() < ALIKE:
                self._differed += 1
                if self._differed < CHECKS:
                    return False
        moved, self._reference, self._differed = self._differed >= CHECKS, outlines, 0
        return moved
