"""Tells the birds of one species apart."""

from collections.abc import Container, Sequence
from dataclasses import dataclass

from ornimetrics.learning.space import likeness
from ornimetrics.learning.specimens import Specimen

ONCE_DAYS, GONE_DAYS = 7, 365


@dataclass(frozen=True)
class Match:
    individual: int | None = None
    new: bool = False
    absorbed: tuple[int, ...] = ()


class Gallery:
    def __init__(
        self, model: str, portraits: Sequence[tuple[Specimen, int | None]] = (), settled: Container[int] = ()
    ) -> None:
        self.model, self._portraits, self._settled = model, list(portraits), settled

    def match(self, specimen: Specimen) -> Match:
        bird = likeness(specimen.features, self.model)
        for other, owner in self._portraits:
            if owner and not other.was_beside(specimen) and likeness(other.features, self.model) @ bird > 0.7:
                return Match(owner)
        return Match(new=True)

    def add(self, specimen: Specimen, individual: int | None, absorbed: Sequence[int] = ()) -> list[int]:
        self._portraits.append((specimen, individual))
        return []
