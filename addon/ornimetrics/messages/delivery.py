"""What sight is asked about the photos and clips that a camera has delivered."""

from dataclasses import dataclass
from pathlib import Path

BURST_SECONDS = 10.0  # at most between two photos of one stay, where they say when they were taken
MAX_BURST = 30  # photos


@dataclass(frozen=True)
class DescribeFile:
    """Answered with `FileFacts`, or a `MediaError`."""

    path: Path


@dataclass(frozen=True)
class FileFacts:
    is_photo: bool
    taken: float | None = None  # by the camera's own clock
    seconds: float = 0.0  # that a clip lasts


@dataclass(frozen=True)
class ExamineFiles:
    """One clip, or the photos of a burst. Answered with a tuple of the messages that a live camera would have sent."""

    camera: str
    paths: tuple[Path, ...]
    are_photos: bool
    at: float  # when it began
    recent: bool  # so what is heard now bears on it, and it shows how the camera is
