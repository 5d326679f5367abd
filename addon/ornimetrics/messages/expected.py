"""Which birds live at the station's place, and which of its models can name them."""

from dataclasses import dataclass
from datetime import date
from typing import Literal


@dataclass(frozen=True)
class ListExpected:
    """Answered with a tuple of `ExpectedBird`, the commonest first."""

    day: date


@dataclass(frozen=True)
class ExpectedBird:
    species: str
    occurrence: float  # the range model's score, from 0 to 1
    sight: Literal["models", "second_opinion"] | None
    sound: bool
