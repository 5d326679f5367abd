"""What each stage said of a track, and what became of it."""

from dataclasses import dataclass
from enum import StrEnum

from ornimetrics.geometry import Box
from ornimetrics.messages.answer import Answer
from ornimetrics.sight.classification.prediction import Cues
from ornimetrics.sight.scorer import Score

MAX_STEPS = 40  # the newest crops of a long stay


class Ending(StrEnum):
    """Why a track ended or, in `Trace.why`, gave no visit."""

    LEFT = "It went out of sight."
    FAINT = "Its motion was too faint or too brief to earn a crop."
    NOTHING = "Its crops showed no animal."
    UNSURE = "It may have been an animal, but no crop was clear enough."
    UNMOVED = "It was never seen to move."
    STATIC = "It is a known object that never moves."
    STILL = "It had not moved for too long."
    IGNORED = "It was in a mask, or outside the zones."
    JOINED = "It was the same animal as another track."
    REPLACED = "Another animal took its place."


@dataclass(frozen=True)
class Step:
    crops: tuple[Cues, ...]  # that were scored together; the last is the new one
    score: Score


@dataclass(frozen=True)
class Trace:
    start: float
    end: float
    box: Box  # fractions of the frame: at its best crop, or else where it was last
    frames: int
    priority: float  # of its motion
    moved: bool
    steps: tuple[Step, ...]
    answer: Answer | None  # None if it gave no visit
    why: Ending
