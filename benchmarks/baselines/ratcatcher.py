"""A re-implementation of RatCatcher's steps. Its own detector knows rats; the COCO one used here does not."""

from collections.abc import Iterable

import cv2
import numpy as np

from benchmarks.baselines.common import classify, detect, square_crop
from ornimetrics.capture.decoding import Timed
from ornimetrics.capture.frames import whole
from ornimetrics.geometry import Box
from ornimetrics.kinds import Kind
from ornimetrics.messages.answer import Answer
from ornimetrics.messages.finding import Finding

RATE = 9.3
PREVIEW, MOTION, GRID = (1920, 1080), (320, 240), (8, 6)
COOL_DOWN, WINDOW, MIN_SCORE, NAMES = 2.0, 640, 0.45, 0.7


def run(frames: Iterable[Timed]) -> list[Finding]:
    """Every detection is a row."""
    background = cv2.createBackgroundSubtractorMOG2(500, 16, detectShadows=False)
    fired: dict[tuple[int, int], float] = {}
    rows = []
    for at, frame in frames:
        picture = frame.window(whole(frame), max(frame.width, frame.height))
        if frame.width > PREVIEW[0]:
            picture = cv2.resize(picture, PREVIEW, interpolation=cv2.INTER_AREA)
        moving = background.apply(cv2.resize(picture, MOTION))
        moving = cv2.dilate(cv2.erode(moving, np.ones((3, 3), np.uint8)), np.ones((7, 7), np.uint8))
        outlines = cv2.findContours(moving, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
        windows = []
        for outline in sorted(outlines, key=cv2.contourArea, reverse=True):
            x, y, width, height = cv2.boundingRect(outline)
            box = Box(x, y, x + width, y + height).scaled(1 / MOTION[0], 1 / MOTION[1])
            cell = int(box.centre[0] * GRID[0]), int(box.centre[1] * GRID[1])
            cool = at - fired.get(cell, -COOL_DOWN) >= COOL_DOWN
            if cool and 0.005 <= cv2.contourArea(outline) / moving.size <= 0.5 and len(windows) < 2:
                fired[cell] = at
                windows.append(box.scaled(frame.width, frame.height).window(WINDOW, frame.width, frame.height))
        for each in (each for window in windows for each in detect(frame, window, MIN_SCORE)):
            species = classify(square_crop(frame, each.box), NAMES)[0] if each.kind is Kind.BIRD else None
            rows.append(Finding("sight", Answer(each.kind, each.score, species), at, at))
    return rows
