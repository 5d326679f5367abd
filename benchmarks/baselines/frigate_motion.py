"""Frigate's default steps from a frame to the regions that its detector is given."""

import math
from collections import deque
from functools import reduce

import cv2
import numpy as np

from ornimetrics.capture.frames import Frame
from ornimetrics.geometry import Box

HEIGHT, LEVEL, MIN_AREA = 100, 30, 10
LEARNING, CALIBRATING, LASTING_FRAMES = 0.01, 0.2, 10
CALM_SHARE, CALM_BOXES, LIGHTNING_SHARE = 0.05, 4, 0.8
MIN_REGION, MIN_SHARE_OF_REGION = 320, 0.05
TRACKED_MARGIN, MOTION_MARGIN = 1.35, 2.0


class Motion:
    def __init__(self) -> None:
        self.calibrating = True
        self._mean = None
        self._contrasts = deque([(0, 255)] * 50, maxlen=50)
        self._moving_frames = 0

    def boxes(self, frame: Frame) -> list[Box]:
        scale = frame.height / HEIGHT
        small = cv2.resize(frame.luma, (int(frame.width / scale), HEIGHT), interpolation=cv2.INTER_NEAREST)
        self._contrasts.append(np.percentile(small, (4, 96)).astype(int))
        low, high = np.mean(self._contrasts, axis=0)
        gain = 255 / max(high - low, 1)
        small = cv2.GaussianBlur(cv2.addWeighted(small, gain, small, 0, -low * gain), (3, 3), 1)
        if self._mean is None:
            self._mean = np.zeros(small.shape, np.float32)
        moving = cv2.dilate(cv2.compare(cv2.absdiff(small, cv2.convertScaleAbs(self._mean)), LEVEL, cv2.CMP_GT), None)
        outlines = cv2.findContours(moving, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
        found = [cv2.boundingRect(each) for each in outlines if cv2.contourArea(each) > MIN_AREA]
        share = sum(map(cv2.contourArea, outlines)) / small.size
        calm = share < CALM_SHARE and len(found) <= CALM_BOXES
        self.calibrating = share > LIGHTNING_SHARE or (self.calibrating and not calm)
        self._moving_frames = self._moving_frames + 1 if found else 0
        if not 0 < self._moving_frames < LASTING_FRAMES:
            cv2.accumulateWeighted(small, self._mean, CALIBRATING if self.calibrating else LEARNING)
        return [Box(x, y, x + width, y + height).scaled(scale, scale) for x, y, width, height in found]


def regions(frame: Frame, tracked: list[Box], moving: list[Box]) -> list[Box]:
    found = [_region(frame, cluster, TRACKED_MARGIN) for cluster in _clusters(tracked)]
    alone = [box for box in moving if not any(_holds(region, box) for region in found)]
    return found + [_region(frame, cluster, MOTION_MARGIN) for cluster in _clusters(alone)]


def _clusters(boxes: list[Box]) -> list[list[Box]]:
    """Boxes share a region if they are near, and none would be too small in it."""
    clusters = []
    while boxes:
        first, others, boxes = boxes[0], boxes[1:], []
        side, cluster = max(MIN_REGION, math.sqrt(first.area * 10)), [first]
        reach = Box.around(first.centre, 2 * side - 1.1 * first.width, 2 * side - 1.1 * first.height)
        for box in others:
            shared = _side([*cluster, box], TRACKED_MARGIN)
            large_enough = all(each.area >= MIN_SHARE_OF_REGION * shared**2 for each in (*cluster, box))
            (cluster if _holds(reach, box) and (shared == MIN_REGION or large_enough) else boxes).append(box)
        clusters.append(cluster)
    return clusters


def _holds(outer: Box, inner: Box) -> bool:
    return outer.union(inner) == outer


def _side(cluster: list[Box], margin: float) -> float:
    return max(reduce(Box.union, cluster).size * margin // 4 * 4, MIN_REGION)


def _region(frame: Frame, cluster: list[Box], margin: float) -> Box:
    return reduce(Box.union, cluster).window(_side(cluster, margin), frame.width, frame.height)
