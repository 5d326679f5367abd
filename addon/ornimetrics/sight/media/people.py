"""Keeps people out of pictures and clips."""

from collections import deque
from collections.abc import Iterable, Sequence

from ornimetrics.capture.frames import Frame
from ornimetrics.geometry import SAME_PLACE, Box
from ornimetrics.kinds import Kind
from ornimetrics.sight.context import CameraContext
from ornimetrics.sight.detection import MIN_SCORE
from ornimetrics.sight.networks.detector import Detection

AROUND_SECONDS = 3.0  # either side of a sighting, that a person is taken to be there
PART_OF_AN_ANIMAL = 0.9  # share of a box


class People:
    """When someone may have been in one camera's view."""

    def __init__(self) -> None:
        self._seen: deque[float] = deque(maxlen=1024)

    def note(self, at: float) -> None:
        if not self._seen or abs(at - self._seen[-1]) >= 1:
            self._seen.append(at)

    def note_among(self, found: Iterable[Detection], at: float, animals: Sequence[Box]) -> None:
        """The detector calls some birds people, so a box that is just a known animal's does not count."""
        people = (each.box for each in found if each.kind is Kind.PERSON and each.score >= MIN_SCORE)
        if any(not any(_is_part(box, animal) for animal in animals) for box in people):
            self.note(at)

    def check(self, frame: Frame, at: float, animals: Sequence[Box], context: CameraContext, *, tiled: bool) -> None:
        if context.config.settings.privacy.keep_people or self.forbid(at, at, context):
            return
        if context.models.detectors.general is None:
            self.note(at)
        self.note_among(context.models.detectors.named_in_frame(frame, tiled=tiled), at, animals)

    def forbid(self, start: float, end: float, context: CameraContext) -> bool:
        """Whether a picture from this time may show someone, and so must not be kept."""
        near = any(start - AROUND_SECONDS <= at <= end + AROUND_SECONDS for at in self._seen)
        return near and not context.config.settings.privacy.keep_people


def _is_part(box: Box, animal: Box) -> bool:
    return box.iou(animal) >= SAME_PLACE or box.inside(animal) >= PART_OF_AN_ANIMAL
