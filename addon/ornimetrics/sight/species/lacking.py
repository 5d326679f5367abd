"""Weighs the local species that the models lack against what those models have said."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ornimetrics.arrays import Floats, softmax
from ornimetrics.sight.networks.tensors import DATA
from ornimetrics.sight.species.fusion import RANGE_FLOOR, FirstOpinion, size_cue
from ornimetrics.sight.species.neighbourhood import Neighbourhood

WEIGHTS = DATA / "species_lacking.json"
FAINT = 0.01  # of a share, under which it says nothing more


@dataclass(frozen=True, eq=False)
class Evidence:
    here: Neighbourhood
    first: FirstOpinion
    occurrence: Floats  # of `here.species`, with those heard raised
    second: Floats | None  # the second opinion's log probability for each of them, if it was asked

    def features(self) -> Floats:
        """A column for each lacking species."""
        here, first = self.here, self.first
        abroad, prior = here.abroad[here.known], np.log(self.occurrence + RANGE_FLOOR)
        rows = [
            1,
            np.log(here.inherited(here.genus, first.unplaced * abroad) + FAINT),
            np.log(here.inherited(here.genus, first.unplaced * ~abroad) + FAINT),
            np.log(here.inherited(here.group, first.unplaced) + FAINT),
            prior[here.lacking],
            prior[first.best],
            _log_odds(first.confidence),
            size := size_cue(first.opinions.pixels),
        ]
        if self.second is not None:
            own, rival = self.second[here.lacking], self.second[first.best]
            rows += [own, own * size, rival, rival * size]
        return np.array(np.broadcast_arrays(*rows))

    def cues(self, index: int, share: float) -> Floats:
        """Whether the lacking species that leads is the right one, or only the nearest on the list."""
        assert self.second is not None
        return np.array([1, _log_odds(share), self.second[index], size_cue(self.first.opinions.pixels)])


@dataclass(frozen=True)
class LackingFusion:
    """Fitted by models/fit_lacking.py."""

    before: tuple[float, ...]  # weights for `features` without the second opinion
    after: tuple[float, ...]  # and with it
    calibration: tuple[float, ...]  # logistic weights for `cues`
    threshold: float  # the confidence at which a lacking species is named

    @classmethod
    def load(cls, path: Path = WEIGHTS) -> "LackingFusion":
        return cls(**json.loads(path.read_bytes()))

    def posterior(self, evidence: Evidence) -> Floats:
        """For all species here. The known ones keep their order, and share what the lacking ones leave."""
        weights = self.before if evidence.second is None else self.after
        shares = softmax(np.append(0, np.dot(weights, evidence.features())))
        return np.concatenate([evidence.first.posterior * shares[0], shares[1:]])

    def confidence(self, evidence: Evidence, index: int, share: float) -> float:
        """Inherited evidence alone never names a bird."""
        if evidence.second is None:
            return share * self.threshold / 2
        odds = np.exp(np.dot(self.calibration, evidence.cues(index, share)))
        return float(odds / (1 + odds))


def _log_odds(probability: float) -> float:
    bounded = np.clip(probability, 1e-3, 1 - 1e-3)
    return float(np.log(bounded / (1 - bounded)))
