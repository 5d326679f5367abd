"""What is known before a bird is seen: the place, the week, and who was heard."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np

from ornimetrics.arrays import Floats
from ornimetrics.messages.sense import WorkerConfig
from ornimetrics.taxonomy.range import IN_RANGE

ALLOWED = 0.5  # the occurrence of a species that the user allows
HEARD_BOOST, HEARD_SECONDS = 3.0, 600.0  # times the odds, fading over this time


@dataclass(frozen=True)
class Priors:
    config: WorkerConfig
    day: date | None = None
    at: float | None = None  # None for a file, whose time is not now

    @property
    def heard(self) -> dict[str, float]:
        """How fresh each is, from 1 down to 0."""
        now, heard = self.at, self.config.heard.items()
        ages = {} if now is None else {species: abs(now - when) / HEARD_SECONDS for species, when in heard}
        return {species: 1 - age for species, age in ages.items() if age < 1}

    def boosts(self, species: Sequence[str]) -> Floats:
        heard = self.heard
        return np.array([HEARD_BOOST ** heard.get(each, 0) for each in species])


def occurrence_of(species: Sequence[str], here: Mapping[str, float], allow: frozenset[str]) -> Floats:
    # The range model lacks a few species, nearly all of them far from any garden.
    return np.array([max(here.get(each, IN_RANGE / 3), ALLOWED if each in allow else 0) for each in species])
