"""One frame's work, and what came of it."""

from dataclasses import dataclass, field

from ornimetrics.capture.frames import Frame
from ornimetrics.geometry import Box
from ornimetrics.sight import policy
from ornimetrics.sight.classification.prediction import Prediction
from ornimetrics.sight.context import CameraContext
from ornimetrics.sight.detection import Proposal, window_around
from ornimetrics.sight.frame_pair import FramePair
from ornimetrics.sight.motion.blobs import Motion
from ornimetrics.sight.motion.other_stream import shows_the_same
from ornimetrics.sight.tracking.track import Track


@dataclass(frozen=True)
class DetectorWindow:
    frame: Frame
    window: Box  # in its pixels
    proposals: list[Proposal]


@dataclass
class Turn:
    pair: FramePair
    context: CameraContext
    seconds: float  # since the frame before
    ended: list[Track] = field(default_factory=list)
    windows: list[DetectorWindow] = field(default_factory=list)
    crops: list[Prediction] = field(default_factory=list)

    @property
    def at(self) -> float:
        return self.pair.at

    @property
    def slow(self) -> bool:
        return self.seconds >= policy.SLOW_FRAME_SECONDS

    def frame_for(self, box: Box, motion: Motion) -> Frame:
        """The sharpest that shows what is in a box, in fractions of the frame."""
        low, full = self.pair.low, self.pair.full
        usable = full is low or not self.pair.of_substream or shows_the_same(full, motion, motion.pixels(box))
        return full if usable else low

    def detect(self, box: Box, frame: Frame, *, quick: bool) -> list[Proposal]:
        """Around a box."""
        window = window_around(frame, box)
        found = self.context.models.detectors.in_window(frame, window, quick=quick)
        self.windows.append(DetectorWindow(frame, window, found))
        return found
