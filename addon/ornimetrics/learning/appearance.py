"""One camera's screen for birds that look unlike its healthy ones."""

from collections.abc import Container, Sequence
from dataclasses import dataclass
from typing import Literal

from ornimetrics.learning.specimens import Specimen

NEEDED, KEPT = 200, 600


@dataclass(frozen=True)
class Verdict:
    odd: bool = False
    review: bool = False
    flag: Literal["extreme", "returning"] | None = None


class Screen:
    def __init__(
        self, model: str, healthy: Sequence[Specimen] = (), odd: Sequence[Specimen] = (), flagged: Container[int] = ()
    ) -> None:
        self.model, self.healthy, self.odd, self.flagged = model, list(healthy), list(odd), flagged

    def examine(self, specimen: Specimen) -> Verdict:
        self.healthy = [*self.healthy, specimen][-KEPT:]
        return Verdict()
