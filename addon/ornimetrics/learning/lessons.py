"""Examples from the user become a head that adjusts what the senses believe.

Each taught label multiplies its own odds by how much a crop resembles its examples. What resembles none is left as it
was, so that labels without examples lose next to nothing.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from ornimetrics.arrays import Floats
from ornimetrics.evidence.sense import NOTHING, Scores
from ornimetrics.learning.projection import mean_embedding, projected, projection_for

NEAREST = 3
STEEPNESS = 20.0  # log odds for each unit of cosine
SPECIES_EDGE, KIND_EDGE = 0.07, 0.35  # the cosine where resemblance begins. At night all mammals look rather alike
EDGE_RISE, LONE_EDGE = 0.25, 0.4  # it begins later for examples that are all alike, or few
USUAL_TIGHTNESS = 0.45
FAINT, UNFORESEEN = 1e-4, 0.2  # the least odds of a taught label, and of one that the sense did not think of
SAME_THING, SAME_THING_STEEPNESS, LEAST_DOUBT = 0.88, 120.0, 0.002
PLAIN_COSINE = 0.6  # of unrelated things, for a model that has no `Projection`


@dataclass(frozen=True, eq=False)
class Example:
    kind: str  # a Kind, or NOTHING
    species: str | None
    features: Floats = field(repr=False)  # one row a crop
    model: str
    foreseen: bool = True  # the sense had thought of this answer
    key: str = ""  # tells one file from another


@dataclass(frozen=True, eq=False)
class Label:
    examples: Floats
    edge: float
    least: float

    @classmethod
    def fit(cls, examples: Sequence[Example], edge: float) -> "Label":
        model, count = examples[0].model, len(examples)
        rows = np.stack([mean_embedding(one.features, model) for one in examples])
        pairs = _cosines(rows, rows.T, model)[np.triu_indices(count, 1)]
        tightness = (float(pairs.sum()) + USUAL_TIGHTNESS) / (len(pairs) + 1)
        unforeseen = sum(not one.foreseen for one in examples) / (count + 1)
        return cls(rows, edge + EDGE_RISE * tightness + LONE_EDGE / count, FAINT + UNFORESEEN * unforeseen**2)

    def gain(self, look: Floats, model: str) -> float:
        """By the nearest few examples, as a species may have several plumages, and one example may be wrong."""
        nearest = np.sort(_cosines(self.examples, look, model))[-NEAREST:]
        return float(np.exp(STEEPNESS * max(nearest.mean() - self.edge, 0)))


@dataclass(frozen=True, eq=False)
class Head:
    """For the features of one model."""

    species: Mapping[str, Label]
    kinds: Mapping[str, Label]
    scenery: Floats | None  # each crop of what is not an animal

    @classmethod
    def fit(cls, examples: Sequence[Example]) -> "Head":
        def labels(label_of: Callable[[Example], str | None], edge: float) -> dict[str, Label]:
            names = {name for one in examples if (name := label_of(one)) and name != NOTHING}
            return {name: Label.fit([one for one in examples if label_of(one) == name], edge) for name in names}

        scenery = [projected(one.features, one.model) for one in examples if one.kind == NOTHING]
        return cls(
            labels(lambda one: one.species, SPECIES_EDGE),
            labels(lambda one: one.kind, KIND_EDGE),
            np.concatenate(scenery) if scenery else None,
        )


@dataclass(frozen=True, eq=False)
class Lessons:
    heads: Mapping[str, Head]  # by model

    @classmethod
    def fit(cls, examples: Sequence[Example]) -> "Lessons":
        models = {one.model for one in examples}
        return cls({model: Head.fit([one for one in examples if one.model == model]) for model in models})

    def adjust_species(self, scores: Scores, features: Floats, model: str) -> Scores:
        if (head := self.heads.get(model)) is None:
            return scores
        return _reweighed(scores, 1.0, head.species, mean_embedding(features, model), model)

    def adjust_kinds(self, scores: Scores, features: Floats, model: str) -> Scores:
        """Examples of animals decide only which animal it is, so they cannot make one out of leaves."""
        if (head := self.heads.get(model)) is None:
            return scores
        look, animals = (
            mean_embedding(features, model),
            {kind: share for kind, share in scores.items() if kind != NOTHING},
        )
        presence = sum(animals.values())
        animals = _reweighed(animals, presence, head.kinds, look, model)
        if head.scenery is None:
            return scores | animals
        # Only the very same thing is waved away. With an animal in front of it, it is another picture.
        nearest_animal = max((_cosines(one.examples, look, model).max() for one in head.kinds.values()), default=0)
        sameness = _cosines(head.scenery, look, model).max() - max(SAME_THING, nearest_animal)
        doubt = float(np.exp(SAME_THING_STEEPNESS * max(sameness, 0)))
        kept = 1 / (1 + (doubt - 1) * max(1 - presence, LEAST_DOUBT))
        return {kind: share * kept for kind, share in animals.items()} | {NOTHING: max(1 - presence * kept, 0)}


def _cosines(rows: Floats, look: Floats, model: str) -> Floats:
    cosines = rows @ look
    return cosines if projection_for(model) else (cosines - PLAIN_COSINE) / (1 - PLAIN_COSINE)


def _reweighed(scores: Scores, whole: float, labels: Mapping[str, Label], look: Floats, model: str) -> Scores:
    """`scores` are shares of `whole`, and so is the result."""
    gains = {name: gain for name, label in labels.items() if (gain := label.gain(look, model)) > 1}
    if not gains or whole <= 0:
        return scores
    added = {name: (scores.get(name, 0) + labels[name].least * whole) * (gain - 1) for name, gain in gains.items()}
    scale = whole / (max(whole, sum(scores.values())) + sum(added.values()))
    return {name: (scores.get(name, 0) + added.get(name, 0)) * scale for name in scores | added}
