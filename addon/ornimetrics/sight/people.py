"""Keeps people out of pictures and clips."""

from collections import deque
from collections.abc import Iterable, Sequence

from ornimetrics.capture.frames import Frame
from ornimetrics.geometry import Box
from ornimetrics.kinds import Kind
from ornimetrics.sight.eyes import Eyes
from ornimetrics.sight.networks.detector import Detection

DOUBT = 0.3
AROUND = 3.0  # a person seen at one moment is taken to be there this many seconds either side


def doubts(found: Iterable[Detection], animals: Sequence[Box]) -> bool:
    """The detector calls some birds people, so a box that is just a known animal's does not count."""
    people = (each.box for each in found if each.kind is Kind.PERSON and each.score >= DOUBT)
    return any(all(box.iou(animal) < 0.6 and box.inside(animal) < 0.9 for animal in animals) for box in people)


class People:
    """When someone may have been in one camera's view."""

    def __init__(self) -> None:
        self._seen: deque[float] = deque(maxlen=1024)

    def note(self, at: float) -> None:
        if not self._seen or abs(at - self._seen[-1]) >= 1:
            self._seen.append(at)

    def check(self, eyes: Eyes, frame: Frame, at: float, animals: Sequence[Box], levels: int = 0) -> None:
        if eyes.detector is None or doubts(eyes.survey(frame, levels), animals):
            self.note(at)

    def between(self, start: float, end: float) -> bool:
        return any(start - AROUND <= at <= end + AROUND for at in self._seen)
