"""One crop, and what was said of it."""

from dataclasses import dataclass, field

import numpy as np

from ornimetrics.arrays import Floats, Pixels
from ornimetrics.geometry import Box
from ornimetrics.sight.detection import Proposal
from ornimetrics.sight.labels import PERSON

ALIKE = 0.55  # cosine of two crops' features, over which they may well show one animal


@dataclass(frozen=True)
class EmptySpot:
    """The same spot before the animal came."""

    p_animal: float
    similarity: float  # cosine, to the crop


@dataclass(frozen=True, eq=False)
class Cues:
    """All that the track scorer is told of a crop. Probabilities are for each of `LABELS`."""

    at: float
    proposal: Proposal
    pixels: int  # the animal's length
    quality: float
    infrared: bool
    head: Floats
    stock: Floats
    second_opinion: Floats | None = None  # None if it was not asked
    moved: bool | None = None  # None where the view was never seen without it
    empty_spot: EmptySpot | None = None

    @property
    def opinion(self) -> Floats:
        """The second, where there is one."""
        return self.head if self.second_opinion is None else self.second_opinion

    @property
    def p_person(self) -> float:
        return float(self.opinion[PERSON])

    @property
    def top_score(self) -> float:
        """How plainly it is one kind of animal, before any fitting."""
        return float((self.head + self.opinion)[:-1].max() / 2)


@dataclass(frozen=True, eq=False)
class BirdScores:
    model: Floats  # the species model's logits
    classes: Floats  # the backbone's bird classes
    plumages: Floats | None = None  # the species model's logit for each of its labels, if some tell sex or age
    second_opinion: Floats | None = None  # its log probability for each bird prompt, if it was asked for the species


@dataclass(frozen=True, eq=False)
class Prediction:
    cues: Cues
    crop: Pixels = field(repr=False)
    window: Box  # the part of the frame that the crop shows
    features: Floats = field(repr=False)
    bird: BirdScores | None = field(repr=False)

    @property
    def at(self) -> float:
        return self.cues.at

    @property
    def box(self) -> Box:
        return self.cues.proposal.box

    @property
    def rank(self) -> float:
        """For choosing the best pictures."""
        return self.cues.top_score * (1 + 2 * self.cues.quality) * (2 + self.cues.proposal.score)

    def similarity(self, features: Floats) -> float:
        return float(self.features @ features / np.linalg.norm(self.features) / np.linalg.norm(features))
