"""One thing that is being followed. Its box is in the motion picture's pixels."""

import math
import uuid
from collections import deque
from dataclasses import dataclass, field

from ornimetrics.capture.frames import Frame
from ornimetrics.geometry import SAME_PLACE, Box
from ornimetrics.kinds import Kind
from ornimetrics.messages.answer import Answer
from ornimetrics.sight import policy
from ornimetrics.sight.classification.prediction import Prediction
from ornimetrics.sight.motion.blobs import Blob, Motion
from ornimetrics.sight.motion.patch import Patch
from ornimetrics.sight.scorer import SCORED_CROPS, Score
from ornimetrics.sight.trace import MAX_STEPS, Ending, Step

BEST_CROPS = 5
STIRRING_SECONDS = 0.6  # of motion before what was there from the start counts as alive; a moth passes sooner


@dataclass(eq=False)
class Track:
    box: Box
    born: float
    seen: float
    id: str = field(default_factory=lambda: uuid.uuid4().hex)
    empty_view: Frame | None = None  # from before it came
    blob: Blob | None = None  # the newest
    frames: int = 1
    calm_frames: int = 0  # in a row with much the same box, as a body has and a moth or a gust has not
    moved: bool = False  # it is known to differ from the background, so it may raise an alert
    stirred: float = 0.0  # seconds of motion, while it is not yet known to have moved
    doubtful: bool = False  # its blob has outgrown it, so another animal may have joined it
    patch: Patch | None = None  # how it looked when a network last saw it
    pose: Patch | None = None  # how it has looked since it last moved
    still_since: float = 0.0
    checked: float = -math.inf  # when a network last saw it
    misses: int = 0  # crops in a row that showed nothing
    recent: deque[Prediction] = field(default_factory=lambda: deque(maxlen=SCORED_CROPS))
    best: list[Prediction] = field(default_factory=list)  # best first
    looked: list[Prediction] = field(default_factory=list)  # those with the second opinion's species
    best_frame: Frame | None = None  # that the best is from
    score: Score | None = None
    believed: float = math.inf  # when its score reached the threshold to record
    answer: Answer = field(default_factory=lambda: Answer(Kind.ANIMAL, 0))
    crops: int = 0
    steps: deque[Step] = field(default_factory=lambda: deque(maxlen=MAX_STEPS))
    ending: Ending | None = None

    @property
    def is_animal(self) -> bool:
        return self.believed < math.inf

    @property
    def priority(self) -> float:
        return self.blob.priority(self.calm_frames) if self.blob else 0.0

    @property
    def is_promising(self) -> bool:
        """Its last crop showed something, but it is not yet believed."""
        return not self.is_animal and self.crops > 0 and not self.misses

    @property
    def is_detected(self) -> bool:
        """Its last crop was of a detector's box, not of a mere blob."""
        return bool(self.recent and self.recent[-1].cues.proposal.score)

    @property
    def pictures(self) -> list[Prediction]:
        """That its answer rests on."""
        return list(dict.fromkeys([*self.best, *self.looked]))

    def has_left(self, at: float) -> bool:
        return self.seen < at or self.misses > 0

    def is_foreground(self, at: float) -> bool:
        """Animals are kept out of the background, and for a while so is what may yet get a crop."""
        waiting = at - self.born <= (policy.CHECK_SECONDS if self.calm_frames > 1 else 1)
        return self.seen == at and (self.moved or self.stirred > 0) and (self.crops > 0 or waiting)

    def note_pose(self, motion: Motion, seconds: float) -> None:
        if self.pose is None or self.pose.has_stirred(motion):
            self.pose, self.still_since = Patch.of(self.box, motion), self.seen
        if not self.moved:
            self.stirred = max(self.stirred + (seconds if motion.differs(self.box) else -seconds / 2), 0)
            self.moved = self.stirred >= STIRRING_SECONDS

    def move_to(self, box: Box, at: float) -> None:
        self.calm_frames = self.calm_frames + 1 if box.iou(self.box) > SAME_PLACE else 0
        self.box, self.seen, self.frames = box, at, self.frames + 1

    def confirm(self, box: Box, at: float, motion: Motion) -> None:
        """A network has just seen something in this box."""
        self.box, self.seen, self.checked = box, at, at
        self.misses, self.doubtful, self.patch = 0, False, Patch.of(box, motion)

    def add(self, prediction: Prediction, frame: Frame) -> None:
        self.crops, self.moved = self.crops + 1, bool(prediction.cues.moved)
        self.recent.append(prediction)
        if prediction.bird and prediction.bird.second_opinion is not None:
            self.looked.append(prediction)
        self.best = best_of([*self.best, prediction])
        if self.best[0] is prediction:
            self.best_frame = frame

    def take_over(self, other: "Track") -> None:
        """The other was the same animal."""
        recent = sorted([*self.recent, *other.recent], key=lambda each: each.at)
        self.recent, self.best = deque(recent, SCORED_CROPS), best_of([*self.best, *other.best])
        if self.best[0] is other.best[0]:
            self.best_frame = other.best_frame
        self.born, self.looked = min(self.born, other.born), self.looked + other.looked
        self.crops, self.moved = self.crops + other.crops, self.moved or other.moved

    def is_unchanged(self, motion: Motion) -> bool:
        return self.patch is not None and self.patch.is_unchanged(motion)


def best_of(predictions: list[Prediction]) -> list[Prediction]:
    return sorted(dict.fromkeys(predictions), key=lambda each: -each.rank)[:BEST_CROPS]
