"""Turns what was said of a track's crops into calibrated probabilities. Fitted by models/fit_scorer.py."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ornimetrics.arrays import Floats, logit, sigmoid, softmax
from ornimetrics.kinds import Kind
from ornimetrics.sight.classification.prediction import ALIKE, Cues
from ornimetrics.sight.labels import BIRD, KINDS, LABELS, PERSON
from ornimetrics.sight.networks.tensors import DATA

WEIGHTS = DATA / "track_scorer.json"
SCORED_CROPS = 6  # the newest, so that a better view always tells
FLOOR = 0.003  # probability; no one opinion is believed beyond it
MAX_PIXELS = 224  # a longer animal is no clearer to the networks


@dataclass(frozen=True, eq=False)
class Score:
    probabilities: Floats  # for each of LABELS

    @property
    def by_label(self) -> dict[str, float]:
        return dict(zip(LABELS, self.probabilities.tolist(), strict=True))

    @property
    def p_animal(self) -> float:
        return 1 - float(self.probabilities[-1])

    @property
    def kind(self) -> Kind:
        """The likeliest."""
        return KINDS[int(self.probabilities[:-1].argmax())]

    @property
    def p_kind(self) -> float:
        return float(self.probabilities[:-1].max())

    def agreement(self, other: "Score") -> float:
        """The probability that two animals are of one kind."""
        return float(self.probabilities[:-1] @ other.probabilities[:-1]) / self.p_animal / other.p_animal


@dataclass(frozen=True)
class TrackScorer:
    """Two linear models: whether it is an animal, and if so of which kind. Weights are by feature."""

    animal: Mapping[str, float]
    kind: Mapping[str, float]

    @classmethod
    def load(cls, *, animal_detector: bool, second_opinion: bool, path: Path = WEIGHTS) -> "TrackScorer":
        return cls(
            **json.loads(path.read_bytes())[variant(animal_detector=animal_detector, second_opinion=second_opinion)]
        )

    def score(self, crops: Sequence[Cues]) -> Score:
        kinds = softmax(_weighted(kind_features(crops), self.kind))
        p_animal = sigmoid(_weighted(animal_features(crops), self.animal))
        return Score(np.append(kinds * p_animal, 1 - p_animal))


def variant(*, animal_detector: bool, second_opinion: bool) -> str:
    """Each set of models has weights of its own."""
    return f"{'with' if animal_detector else 'no'} animal detector, {'with' if second_opinion else 'no'} second opinion"


def _weighted(features: Mapping[str, Floats | float], weights: Mapping[str, float]) -> Floats:
    return np.asarray(sum(features[name] * weight for name, weight in weights.items()))


def _weights(crops: Sequence[Cues]) -> Floats:
    """A crop that shows a blur or a tail says little of the animal."""
    weights = np.array([crop.top_score**2 + FLOOR for crop in crops])
    return np.asarray(weights / weights.sum())


def animal_features(crops: Sequence[Cues]) -> dict[str, float]:
    each = [_crop_features(crop) for crop in crops]
    mean = dict(zip(each[0], (_weights(crops) @ [list(one.values()) for one in each]).tolist(), strict=True))
    clear = sum(crop.top_score for crop in crops)
    return mean | {"constant": 1.0, "crops": float(np.log(len(crops))), "clear crops": float(np.log1p(clear))}


def _crop_features(crop: Cues) -> dict[str, float]:
    named, empty, person = crop.proposal.named, crop.empty_spot, crop.proposal.is_person
    alike = max(empty.similarity - ALIKE, 0) if empty else 0.0
    return {
        "head": float(logit(1 - crop.head[-1], FLOOR)),
        "second opinion": float(logit(1 - crop.opinion[-1], FLOOR)),
        "agreement": float(np.sqrt(crop.head[:-1] * crop.opinion[:-1]).sum()),
        "top score": crop.top_score,
        "animal detector": crop.proposal.animal_score,
        "detector": named.score if named and not person else 0.0,
        "detector's person": named.score if named and person else 0.0,
        "second opinion's person": crop.p_person,
        "both see a person": crop.p_person * (named.score if named and person else 0.0),
        "head, of a person": float(logit(1 - crop.head[-1], FLOOR) * crop.p_person**2),  # it knows none
        "moved": float(crop.moved is True),
        "did not move": float(crop.moved is False),
        "like the empty spot": alike,
        "animal in the empty spot": empty.p_animal if empty else 0.0,
        "like an animal in the empty spot": alike * empty.p_animal if empty else 0.0,
        "size": _size(crop),
        "infrared": float(crop.infrared),
    }


def _size(crop: Cues) -> float:
    return float(np.log(min(crop.pixels + 1, MAX_PIXELS) / MAX_PIXELS))


def kind_features(crops: Sequence[Cues]) -> dict[str, Floats]:
    """Each has a value for each kind."""
    weights = _weights(crops)

    def pooled(opinions: list[Floats]) -> Floats:
        return np.asarray(weights @ np.log(np.array(opinions)[:, :-1] + FLOOR))

    head, second = pooled([crop.head for crop in crops]), pooled([crop.opinion for crop in crops])
    votes, one = np.zeros(len(KINDS)), np.eye(len(KINDS))
    for weight, crop in zip(weights, crops, strict=True):
        if (named := crop.proposal.named) and named.kind is not Kind.ANIMAL:
            votes[KINDS.index(named.kind)] += weight * named.score
    infrared, both = weights @ [crop.infrared for crop in crops], head + second
    return {
        "head": head,
        "second opinion": second,
        "second opinion, where the head sees nothing": second * (weights @ [crop.head[-1] for crop in crops]),
        "stock classes": pooled([crop.stock for crop in crops]),
        "infrared": both * infrared,
        "more crops": both * -np.log(weights @ weights),
        "quality": both * (weights @ [crop.quality for crop in crops]),
        "detector": votes * (1 - one[PERSON]),
        "detector's person": votes * one[PERSON],
        "second opinion's person": one[PERSON] * (weights @ [crop.p_person for crop in crops]),
        "person": one[PERSON],
        "bird": one[BIRD],
        "bird by day": one[BIRD] * (1 - infrared),
        "bird by day, moving": one[BIRD] * (1 - infrared) * (weights @ [bool(crop.moved) for crop in crops]),
    }
