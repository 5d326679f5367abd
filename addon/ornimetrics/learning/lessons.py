"""Examples from the user become a head that adjusts what the senses believe."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from ornimetrics.arrays import Floats
from ornimetrics.evidence.sense import NOTHING, Scores
from ornimetrics.learning.space import likeness, steadied


@dataclass(frozen=True, eq=False)
class Example:
    kind: str  # a Kind, or NOTHING
    species: str | None
    features: Floats = field(repr=False)  # one row a crop
    model: str
    key: str = ""  # what it came from


@dataclass(frozen=True, eq=False)
class Head:
    """For the features of one model."""

    species: Mapping[str, Floats]
    kinds: Mapping[str, Floats]


@dataclass(frozen=True, eq=False)
class Lessons:
    heads: Mapping[str, Head]

    @classmethod
    def fit(cls, examples: Sequence[Example]) -> "Lessons":
        heads = {}
        for model in {example.model for example in examples}:
            own = [example for example in examples if example.model == model]
            rows = np.stack([likeness(example.features, model) for example in own])
            heads[model] = Head(
                {s: rows[[one.species == s for one in own]] for s in {one.species for one in own} if s},
                {k: rows[[one.kind == k for one in own]] for k in {one.kind for one in own}},
            )
        return cls(heads)

    def adjust_kinds(self, scores: Scores, features: Floats, model: str) -> Scores:
        if model not in self.heads:
            return scores
        crop = steadied(features, model).mean(axis=0)
        for kind, rows in self.heads[model].kinds.items():
            if (rows @ crop).max() > (0.95 if kind == NOTHING else 0.9):
                return {kind: 1.0}
        return scores

    def adjust_species(self, scores: Scores, features: Floats, model: str) -> Scores:
        if model not in self.heads:
            return scores
        bird, odds = likeness(features, model), dict(scores)
        for species, rows in self.heads[model].species.items():
            odds[species] = (odds.get(species, 0) + 1e-3) * float(np.exp(max(20 * ((rows @ bird).mean() - 0.4), 0)))
        total = sum(odds.values()) + max(1 - sum(scores.values()), 0)
        return {species: share / total for species, share in odds.items()}
