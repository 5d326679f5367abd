"""Turns a model's scores into species that may be named here: range, the user's rules, and lessons."""

from dataclasses import dataclass, field
from datetime import date

import numpy as np

from ornimetrics.arrays import Floats
from ornimetrics.evidence.sense import NOTHING, Scores, Snapshot
from ornimetrics.inference.slot import release_memory
from ornimetrics.kinds import Kind
from ornimetrics.sound.loading import Models
from ornimetrics.taxonomy.range import IN_RANGE

FAINTEST_SCORE = 0.001


@dataclass(frozen=True, eq=False)
class Window:
    start: float
    end: float
    scores: Scores
    bird: float
    features: Floats = field(repr=False)

    @property
    def leader(self) -> str | None:
        return max(self.scores, key=self.scores.__getitem__, default=None)


class Screen:
    def __init__(self, models: Models, snapshot: Snapshot, day: date | None) -> None:
        self.model, self.snapshot, self.settings = models.sound, snapshot, snapshot.settings
        self._lessons = snapshot.lessons
        self.out_of_season: frozenset[str] = frozenset()
        absent: set[str] = set()
        place, rules = self.settings.place, self.settings.species
        if models.range and place and rules.use_range:
            year = models.range.occurrence(place, None)
            release_memory()
            week = models.range.occurrence(place, day)
            release_memory()
            scarce = {species for species, score in week.items() if score < IN_RANGE} - rules.allow
            absent = {species for species in scarce if year[species] < IN_RANGE}
            self.out_of_season = frozenset(scarce - absent)
        self._possible = np.array([species is not None and species not in absent for species in self.model.species])

    def hear(self, samples: Floats, start: float, end: float) -> Window:
        heard = self.model.hear(samples)
        scores: Scores = {}
        for index in np.flatnonzero(self._possible & (heard.scores >= FAINTEST_SCORE)):
            species = str(self.model.species[index])
            scores[species] = max(scores.get(species, 0), float(heard.scores[index]))
        bird = heard.bird
        if self._lessons:
            rows = heard.features[np.newaxis]
            kinds = self._lessons.adjust_kinds({Kind.BIRD: bird, NOTHING: 1 - bird}, rows, self.model.id)
            bird = kinds.get(Kind.BIRD, 0.0)
            trust = min((bird + 1e-6) / (heard.bird + 1e-6), 1.0)
            # Several birds can sing at once, but lessons take shares of 1.
            total = max(sum(scores.values()), 1.0)
            taught = self._lessons.adjust_species({s: p / total for s, p in scores.items()}, rows, self.model.id)
            scores = {species: min(share * total, 1.0) * trust for species, share in taught.items()}
        allowed = {species: score for species, score in scores.items() if species not in self.settings.species.block}
        return Window(start, end, allowed, bird, heard.features)
