"""Turns a model's scores into species that may be named here: range, the user's rules, and lessons."""

from dataclasses import dataclass, field
from datetime import date

import numpy as np

from ornimetrics.arrays import Floats
from ornimetrics.inference.loader import release_memory
from ornimetrics.kinds import Kind
from ornimetrics.messages.sense import NOTHING, Scores, WorkerConfig
from ornimetrics.sound.loading import SoundModels
from ornimetrics.taxonomy.range import IN_RANGE

MIN_SCORE = 0.001


@dataclass(frozen=True, eq=False)
class ScoredWindow:
    start: float
    end: float
    scores: Scores
    p_bird: float
    features: Floats = field(repr=False)

    @property
    def top_species(self) -> str | None:
        return max(self.scores, key=self.scores.__getitem__, default=None)


class SoundClassifier:
    def __init__(self, models: SoundModels, config: WorkerConfig, day: date | None) -> None:
        self.model, self.config, self.settings = models.sound, config, config.settings
        self._lessons = config.lessons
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

    def predict(self, samples: Floats, start: float, end: float) -> ScoredWindow:
        prediction = self.model.predict(samples)
        scores: Scores = {}
        for index in np.flatnonzero(self._possible & (prediction.scores >= MIN_SCORE)):
            species = str(self.model.species[index])
            scores[species] = max(scores.get(species, 0), float(prediction.scores[index]))
        p_bird = prediction.p_bird
        if self._lessons:
            rows = prediction.features[np.newaxis]
            kinds = self._lessons.adjust_kinds({Kind.BIRD: p_bird, NOTHING: 1 - p_bird}, rows, self.model.id)
            p_bird = kinds.get(Kind.BIRD, 0.0)
            trust = min((p_bird + 1e-6) / (prediction.p_bird + 1e-6), 1.0)
            # Several birds can sing at once, but lessons take shares of 1.
            total = max(sum(scores.values()), 1.0)
            taught = self._lessons.adjust_species({s: p / total for s, p in scores.items()}, rows, self.model.id)
            scores = {species: min(share * total, 1.0) * trust for species, share in taught.items()}
        allowed = {species: score for species, score in scores.items() if species not in self.settings.species.block}
        return ScoredWindow(start, end, allowed, p_bird, prediction.features)
