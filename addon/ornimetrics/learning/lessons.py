"""Examples from the user become a head that adjusts what the senses believe.

Each taught label multiplies its own odds by how much a crop resembles its examples. What resembles none is left as it
was, so that labels without examples lose next to nothing.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from ornimetrics.arrays import Floats
from ornimetrics.learning.projection import mean_embedding, projected, projection_for
from ornimetrics.messages.sense import NOTHING, Scores

NEAREST = 3
STEEPNESS = 20.0  # log odds for each unit of cosine
SPECIES_EDGE, KIND_EDGE = 0.07, 0.35  # the cosine where resemblance begins. At night all mammals look rather alike
EDGE_RISE, LONE_EDGE = 0.25, 0.4  # it begins later for examples that are all alike, or few
USUAL_TIGHTNESS = 0.45
FAINT, UNFORESEEN = 1e-4, 0.2  # the least odds of a taught label, and of one that the sense did not think of
SAME_THING, SAME_THING_STEEPNESS, MIN_DOUBT = 0.88, 120.0, 0.002
# A near miss is as like its empty spot as like its animal, so it may only tip what the sense half believes already.
NEAR_MISS_EDGE, MAX_NEAR_MISS_GAIN = 0.55, 8.0
PLAIN_COSINE = 0.6  # of unrelated things, for a model that has no `Projection`


@dataclass(frozen=True, eq=False)
class Example:
    kind: str  # a Kind, or NOTHING
    species: str | None
    features: Floats = field(repr=False)  # one row a crop
    model: str
    foreseen: bool = True  # the sense had thought of this answer
    near_miss: bool = False  # the sense had made no visit of it
    key: str = ""  # tells one file from another


@dataclass(frozen=True, eq=False)
class TaughtLabel:
    examples: Floats
    edge: float
    least: float

    @classmethod
    def fit(cls, examples: Sequence[Example], edge: float) -> "TaughtLabel":
        model, count = examples[0].model, len(examples)
        rows = np.stack([mean_embedding(one.features, model) for one in examples])
        pairs = _cosines(rows, rows.T, model)[np.triu_indices(count, 1)]
        tightness = (float(pairs.sum()) + USUAL_TIGHTNESS) / (len(pairs) + 1)
        unforeseen = sum(not one.foreseen for one in examples) / (count + 1)
        return cls(rows, edge + EDGE_RISE * tightness + LONE_EDGE / count, FAINT + UNFORESEEN * unforeseen**2)

    def gain(self, embedding: Floats, model: str) -> float:
        """By the nearest few examples, as a species may have several plumages, and one example may be wrong."""
        nearest = np.sort(_cosines(self.examples, embedding, model))[-NEAREST:]
        return float(np.exp(STEEPNESS * max(nearest.mean() - self.edge, 0)))


@dataclass(frozen=True, eq=False)
class FewShotHead:
    """For the features of one model."""

    species: Mapping[str, TaughtLabel]
    kinds: Mapping[str, TaughtLabel]
    not_animals: Floats | None  # each crop of what is not an animal
    near_misses: Mapping[str, Floats]  # by kind, a row for each

    @classmethod
    def fit(cls, examples: Sequence[Example]) -> "FewShotHead":
        def labels(label_of: Callable[[Example], str | None], edge: float) -> dict[str, TaughtLabel]:
            names = {name for one in examples if (name := label_of(one)) and name != NOTHING}
            return {name: TaughtLabel.fit([one for one in examples if label_of(one) == name], edge) for name in names}

        not_animals = [projected(one.features, one.model) for one in examples if one.kind == NOTHING]
        missed = [one for one in examples if one.near_miss and one.kind != NOTHING]
        return cls(
            labels(lambda one: one.species, SPECIES_EDGE),
            labels(lambda one: one.kind, KIND_EDGE),
            np.concatenate(not_animals) if not_animals else None,
            {
                kind: np.stack([mean_embedding(one.features, one.model) for one in missed if one.kind == kind])
                for kind in {one.kind for one in missed}
            },
        )


@dataclass(frozen=True, eq=False)
class FittedLessons:
    heads: Mapping[str, FewShotHead]  # by model

    @classmethod
    def fit(cls, examples: Sequence[Example]) -> "FittedLessons":
        models = {one.model for one in examples}
        return cls({model: FewShotHead.fit([one for one in examples if one.model == model]) for model in models})

    def adjust_species(self, scores: Scores, features: Floats, model: str) -> Scores:
        if (head := self.heads.get(model)) is None:
            return scores
        return _reweighed(scores, 1.0, head.species, mean_embedding(features, model), model)

    def adjust_kinds(self, scores: Scores, features: Floats, model: str) -> Scores:
        """Corrected visits decide only which animal it is, so they cannot make one out of leaves."""
        if (head := self.heads.get(model)) is None:
            return scores
        embedding = mean_embedding(features, model)
        scores = _with_near_misses(scores, head.near_misses, embedding, model)
        animals = {kind: share for kind, share in scores.items() if kind != NOTHING}
        p_animal = sum(animals.values())
        animals = _reweighed(animals, p_animal, head.kinds, embedding, model)
        if head.not_animals is None:
            return scores | animals
        # Only the very same thing is waved away. With an animal in front of it, it is another picture.
        nearest_animal = max((_cosines(one.examples, embedding, model).max() for one in head.kinds.values()), default=0)
        sameness = _cosines(head.not_animals, embedding, model).max() - max(SAME_THING, nearest_animal)
        doubt = float(np.exp(SAME_THING_STEEPNESS * max(sameness, 0)))
        kept = 1 / (1 + (doubt - 1) * max(1 - p_animal, MIN_DOUBT))
        return {kind: share * kept for kind, share in animals.items()} | {NOTHING: max(1 - p_animal * kept, 0)}


def _cosines(rows: Floats, embedding: Floats, model: str) -> Floats:
    cosines = rows @ embedding
    return cosines if projection_for(model) else (cosines - PLAIN_COSINE) / (1 - PLAIN_COSINE)


def _with_near_misses(scores: Scores, near_misses: Mapping[str, Floats], embedding: Floats, model: str) -> Scores:
    added = {}
    for kind, rows in near_misses.items():
        gain = np.exp(STEEPNESS * max(_cosines(rows, embedding, model).max() - NEAR_MISS_EDGE, 0))
        added[kind] = scores.get(kind, 0) * (min(float(gain), MAX_NEAR_MISS_GAIN) - 1)
    return {label: (share + added.get(label, 0)) / (1 + sum(added.values())) for label, share in scores.items()}


def _reweighed(
    scores: Scores, whole: float, labels: Mapping[str, TaughtLabel], embedding: Floats, model: str
) -> Scores:
    """`scores` are shares of `whole`, and so is the result."""
    gains = {name: gain for name, label in labels.items() if (gain := label.gain(embedding, model)) > 1}
    if not gains or whole <= 0:
        return scores
    added = {name: (scores.get(name, 0) + labels[name].least * whole) * (gain - 1) for name, gain in gains.items()}
    scale = whole / (max(whole, sum(scores.values())) + sum(added.values()))
    return {name: (scores.get(name, 0) + added.get(name, 0)) * scale for name in scores | added}
