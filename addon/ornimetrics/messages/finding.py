"""The answers for a file."""

from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Literal

from ornimetrics.geometry import Box
from ornimetrics.messages.answer import Answer


@dataclass(frozen=True)
class Finding:
    """A visit in a video, an animal in a photo, or a bout in a recording."""

    sense: Literal["sight", "sound"]
    answer: Answer
    start: float
    end: float
    box: Box | None = None
    pixels: int | None = None
    infrared: bool = False
    shown_at: float = 0.0  # when the animal was in its box


@dataclass(frozen=True)
class AnalyzeFile:
    """Asked of the process for uploads, and answered with a tuple of `Finding` or a `MediaError`. Nothing is stored."""

    path: Path
    day: date | None = None
