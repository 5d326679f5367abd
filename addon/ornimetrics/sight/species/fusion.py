"""Joins the species model, the backbone and the range prior into one calibrated score for each species."""

import json
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ornimetrics.arrays import Floats, softmax
from ornimetrics.sight.networks.tensors import DATA

WEIGHTS = DATA / "species_fusion.json"
RANGE_FLOOR = 0.002  # bounds the prior, so that a clear bird out of range is still named
UNLISTED_RANK = 5  # a species that the species model lacks scores like its fifth guess


@dataclass(frozen=True, eq=False)
class Opinions:
    """One column a species."""

    model: Floats  # the species model's logits
    support: Floats  # the backbone's, as `BirdClasses.support` gives it
    has_own: np.typing.NDArray[np.bool_]
    occurrence: Floats  # 0 to 1 here and now; all 1 without a range model
    known: np.typing.NDArray[np.bool_]  # all, unless some are struck out for a measurement
    pixels: float


@dataclass(frozen=True, eq=False)
class FirstOpinion:
    """Of the species model and the backbone together."""

    opinions: Opinions
    posterior: Floats
    confidence: float  # in the best
    unplaced: Floats  # the posterior from the pictures alone
    unplaced_confidence: float

    @property
    def best(self) -> int:
        return int(self.posterior.argmax())


def size_cue(pixels: float) -> float:
    return float(np.log(np.clip(pixels, 66, 224) / 224))


def padded(logits: Floats, count: int) -> Floats:
    """The species model's logits for `count` species, of which it knows the first."""
    known = logits[:-1]
    unlisted = np.sort(known)[-min(UNLISTED_RANK, len(known))] if len(known) else 0
    return np.concatenate([known, np.full(count - len(known), unlisted, np.float32)])


@dataclass(frozen=True)
class Fusion:
    """Fitted by models/fit_species.py."""

    exponents: tuple[float, ...]  # of the species model, the backbone and the range
    shares: tuple[float, ...]  # how much group, relatives and nothing at all count: with an own class, then without
    calibration: tuple[float, ...]  # logistic weights for `cues`
    threshold: float  # the confidence at which a species is named

    @classmethod
    def load(cls, name: str, path: Path = WEIGHTS) -> "Fusion":
        return cls(**json.loads(path.read_bytes())[name])

    def judge(self, opinions: Opinions) -> FirstOpinion:
        anywhere = replace(opinions, occurrence=np.ones_like(opinions.occurrence))
        placed, unplaced = self.posterior(opinions), self.posterior(anywhere)
        return FirstOpinion(
            opinions, placed, self.confidence(opinions, placed), unplaced, self.confidence(anywhere, unplaced)
        )

    def backing(self, opinions: Opinions) -> Floats:
        own, group, relatives = opinions.support
        shares = np.where(opinions.has_own[:, None], self.shares[:3], self.shares[3:])
        return np.asarray(np.log(own + shares[:, 0] * group + shares[:, 1] * relatives + shares[:, 2]))

    def posterior(self, opinions: Opinions) -> Floats:
        terms = (opinions.model, self.backing(opinions), np.log(opinions.occurrence + RANGE_FLOOR))
        return softmax(np.where(opinions.known, np.dot(self.exponents, terms), -np.inf))

    def cues(self, opinions: Opinions, posterior: Floats) -> Floats:
        """What tells a right answer from the nearest of some wrong ones: the posterior alone cannot."""
        best = int(posterior.argmax())
        sure = min(float(posterior[best]), 0.99999)
        model = softmax(np.where(opinions.known, opinions.model, -np.inf))
        own, group, relatives = opinions.support[:, best]
        has_own = float(opinions.has_own[best])
        return np.array(
            [
                1,
                np.log(sure / (1 - sure)),
                opinions.model[best],
                np.log(model[best] + 1e-3),
                has_own,
                has_own * np.log(own + 1e-3),
                has_own * np.log(1.001 - own),
                (1 - has_own) * np.log(group + relatives + 1e-2),
                size_cue(opinions.pixels),
            ]
        )

    def confidence(self, opinions: Opinions, posterior: Floats) -> float:
        odds = np.exp(np.dot(self.calibration, self.cues(opinions, posterior)))
        return min(float(odds / (1 + odds)), float(posterior.max()))
