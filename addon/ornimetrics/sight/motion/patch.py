"""Tells whether an animal has stirred, and finds it again in a blob. Boxes are in the motion picture's pixels."""

from dataclasses import dataclass

import cv2
import numpy as np

from ornimetrics.arrays import Floats
from ornimetrics.geometry import Box
from ornimetrics.sight.motion.blobs import Motion

UNCHANGED, STIRRED = 0.1, 0.05  # shares of an animal's pixels: it is still there; it has moved at least its head
OTHER_SHADE = 0.16  # the relative change in brightness that counts


@dataclass(frozen=True, eq=False)
class Patch:
    """How an animal looked."""

    box: Box
    pixels: Floats
    body: np.typing.NDArray[np.bool_]  # leaves out the leaves that move around it

    @classmethod
    def of(cls, box: Box, motion: Motion) -> "Patch":
        body = motion.foreground(box) > 0
        return cls(box, motion.image[box.slices].copy(), body | (body.sum() < body.size / 5))

    def is_unchanged(self, motion: Motion) -> bool:
        return self._change(motion) < UNCHANGED

    def has_stirred(self, motion: Motion) -> bool:
        return self._change(motion) > STIRRED

    def find(self, near: Box, blob: Box, motion: Motion) -> Box:
        """Where the animal is, inside a blob that holds more than it."""
        area = near.grown(2.5).intersection(blob.union(near).grown(1.1)).intersection(motion.bounds)
        image = motion.image[area.slices]
        if not self.pixels.size or image.shape[0] < self.pixels.shape[0] or image.shape[1] < self.pixels.shape[1]:
            return near
        _, _, (x, y), _ = cv2.minMaxLoc(cv2.matchTemplate(image, self.pixels, cv2.TM_SQDIFF))
        left, top = int(area.left) + x, int(area.top) + y
        return Box(left, top, left + near.width, top + near.height)

    def _change(self, motion: Motion) -> float:
        if not self.body.any():
            return 1.0
        ratios = ((motion.image[self.box.slices] + 24) / (self.pixels + 24))[self.body]
        gain = min(max(float(np.median(ratios)), 0.7), 1.4)
        return float(np.mean(np.abs(ratios / gain - 1) > OTHER_SHADE))
