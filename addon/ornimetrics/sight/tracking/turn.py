"""One frame's work, and what came of it."""

from dataclasses import dataclass, field

from ornimetrics.capture.frames import Frame, whole
from ornimetrics.geometry import Box
from ornimetrics.sight import policy
from ornimetrics.sight.context import CameraContext
from ornimetrics.sight.detection import Proposal, window_around
from ornimetrics.sight.frame_pair import FramePair
from ornimetrics.sight.tracking.track import Track

AT_THE_EDGE = 1.04  # times a box's size


@dataclass(frozen=True)
class DetectorWindow:
    frame: Frame
    window: Box  # in its pixels
    proposals: list[Proposal]

    def cuts(self, box: Box) -> bool:
        """Whether a box, in fractions of the frame, reaches the window's edge, and so may be only a part of a thing."""
        frame = self.frame
        around = box.scaled(frame.width, frame.height).grown(AT_THE_EDGE).intersection(whole(frame))
        return around.intersection(self.window) != around


@dataclass
class Turn:
    pair: FramePair
    context: CameraContext
    seconds: float  # since the frame before
    ended: list[Track] = field(default_factory=list)
    windows: list[DetectorWindow] = field(default_factory=list)

    @property
    def at(self) -> float:
        return self.pair.at

    @property
    def slow(self) -> bool:
        return self.seconds >= policy.SLOW_FRAME_SECONDS

    def detect(self, box: Box, *, quick: bool) -> list[Proposal]:
        """Around a box, in fractions of the frame. When `quick`, the main stream can sleep."""
        frame = self.pair.low if quick else self.pair.full
        window = window_around(frame, box)
        found = self.context.models.detectors.in_window(frame, window, quick=quick)
        self.windows.append(DetectorWindow(frame, window, found))
        return found
