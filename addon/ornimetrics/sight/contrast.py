"""Checks a doubtful look against the same spot a while before. To the backbone, a feeder looks much like a bird."""

import math
from collections import deque
from dataclasses import replace

import numpy as np

from ornimetrics.capture.frames import Frame
from ornimetrics.sight.eyes import Eyes
from ornimetrics.sight.look import SOMETHING, Look
from ornimetrics.sight.moment import Moment

EVERY, AT_LEAST_BEFORE = 5.0, 2.0  # seconds
NOTHING_ANYWAY, PLAIN = 0.25, 0.985  # presence
TRUSTED_BOX = 0.75  # the detector's score
ALIKE = 0.6  # cosine


def _logit(probability: float) -> float:
    return math.log((probability + 1e-4) / (1.0001 - probability))


class Contrast:
    def __init__(self) -> None:
        self._calm: deque[tuple[float, Frame]] = deque(maxlen=2)
        self._before: deque[Look] = deque(maxlen=8)

    def note_calm(self, moment: Moment) -> None:
        if not self._calm or moment.at - self._calm[-1][0] >= EVERY:
            self._calm.append((moment.at, moment.coarse))

    def discount(self, look: Look, since: float, eyes: Eyes) -> Look:
        """Takes off as much belief in an animal as the empty spot already inspired."""
        # A plain bird is believed. Anything that could raise an alarm is checked, in case it is a statue.
        detected = look.detection and look.detection.score >= TRUSTED_BOX
        trusted = look.clarity > SOMETHING and (detected or look.presence >= PLAIN)
        at, frame = next(((at, frame) for at, frame in self._calm if at <= since - AT_LEAST_BEFORE), (0, None))
        if trusted or frame is None or frame.infrared != look.infrared or look.presence < NOTHING_ANYWAY:
            return look
        before = next((each for each in self._before if each.at == at and each.box.iou(look.box) > 0.6), None)
        if before is None:
            self._before.append(before := eyes.glance(frame, look.box, at))
        if look.likeness(before) < ALIKE:
            return look
        presence = 1 / (1 + math.exp(max(_logit(before.presence) + 2, 0) - _logit(look.presence)))
        return replace(look, kinds=np.append(look.kinds[:-1] * presence / look.presence, 1 - presence))
