"""Fits how a species that the models lack is weighed against those that they know. See models/species_fusion.md.

scripts/dev python -m models.fit_lacking
"""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace

import cv2
import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp
from sklearn.linear_model import LogisticRegression

from benchmarks.bird_crops import struck_namer
from benchmarks.data import bird_photos, ranges
from models.fit_species import SIDES, UNKNOWN_SHARE, outputs
from ornimetrics.evaluation.labels import Label
from ornimetrics.geometry import WHOLE
from ornimetrics.messages.sense import WorkerConfig
from ornimetrics.settings.model import Settings
from ornimetrics.sight.classification.prediction import BirdScores, Cues, Prediction
from ornimetrics.sight.detection import Proposal
from ornimetrics.sight.networks.siglip import bird_prompts
from ornimetrics.sight.species.lacking import WEIGHTS, Evidence, LackingFusion
from ornimetrics.sight.species.priors import Priors

PRECISION = 0.9  # of the names that pass the threshold
PENALTY = 1e-3


@dataclass(frozen=True)
class Case:
    evidence: Evidence
    truth: int  # among the lacking species, or -1 if the models know it
    weight: float  # common birds come more often


def crops() -> Iterator[tuple[Label, Prediction]]:
    """Each whole photo at each size, with the second opinion's species."""
    stored, sure = outputs(), np.array([1.0, 0.0])
    photos = ((label, side) for label in bird_photos(garden=False) for side in SIDES)
    for (label, side), model, birds, look in zip(
        photos, stored["model"], stored["birds"], stored["looks"], strict=True
    ):
        cues = Cues(0, Proposal(WHOLE), side, 1, infrared=False, head=sure, stock=sure)
        scores = BirdScores(model, birds, second_opinion=bird_prompts().scores(look))
        yield label, Prediction(cues, np.empty(0), WHOLE, np.empty(0), scores)


def cases() -> Iterator[Case]:
    """Each crop twice: with one half of the local species struck out, and with the other."""
    for label, crop in crops():
        priors = Priors(WorkerConfig(Settings(place=label.place)))
        for half in range(2):
            evidence = struck_namer(label.place, half).evidence([crop], priors)
            lacking = evidence.here.species[evidence.here.lacking]
            truth = lacking.index(label.species) if label.species in lacking else -1
            yield Case(evidence, truth, ranges().occurrence(label.place, None)[label.species] ** 0.5)


def fit_weights(chosen: Sequence[Case]) -> tuple[float, ...]:
    """A conditional logit. Its first choice, with a score of 0, is "one of the known species"."""
    features = [case.evidence.features().T for case in chosen]
    table = np.zeros((len(chosen), 1 + max(map(len, features)), features[0].shape[1]))
    absent = np.full(table.shape[:2], -np.inf)
    for row, each in enumerate(features):
        table[row, 1 : 1 + len(each)], absent[row, : 1 + len(each)] = each, 0
    shares = np.array([case.weight for case in chosen]) / sum(case.weight for case in chosen)
    wanted = shares @ table[np.arange(len(chosen)), [case.truth + 1 for case in chosen]]

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = table @ weights + absent
        totals = logsumexp(scores, axis=1)
        expected = np.tensordot(np.exp(scores - totals[:, None]) * shares[:, None], table)
        penalised = PENALTY * np.append(0, weights[1:])
        return shares @ totals - wanted @ weights + penalised @ weights / 2, expected - wanted + penalised

    return tuple(minimize(loss, np.zeros(table.shape[2]), jac=True).x)


def calibrated(fusion: LackingFusion, chosen: Sequence[Case]) -> LackingFusion:
    """On the cases that a lacking species leads. Some have their true one hidden, as a bird on no list would."""
    rows = []
    for case in chosen:
        posterior, start = fusion.posterior(case.evidence), case.evidence.here.lacking.start
        hidden = np.where(np.arange(len(posterior)) == start + case.truth, 0, posterior)
        versions = [(posterior, 1), (hidden / hidden.sum(), UNKNOWN_SHARE)] if case.truth >= 0 else [(posterior, 1)]
        for shares, weight in versions:
            if (best := int(case.evidence.here.localised(shares).argmax())) >= start:
                rows.append((case.evidence.cues(best, shares[best]), best - start == case.truth, weight * case.weight))
    cues, right, weights = map(np.array, zip(*rows, strict=True))
    model = LogisticRegression(C=3, fit_intercept=False, max_iter=2000).fit(cues, right, weights)
    order = np.argsort(-(confidence := model.predict_proba(cues)[:, 1]))
    precision = np.cumsum((right * weights)[order]) / np.cumsum(weights[order])
    threshold = confidence[order][np.flatnonzero(precision >= PRECISION)[-1]]
    return replace(fusion, calibration=tuple(model.coef_[0]), threshold=threshold)


def fit() -> LackingFusion:
    looked = list(cases())
    unlooked = [replace(case, evidence=replace(case.evidence, second=None)) for case in looked]
    return calibrated(LackingFusion(fit_weights(unlooked), fit_weights(looked), (), 0), looked)


if __name__ == "__main__":
    cv2.setNumThreads(1)
    rounded = json.loads(json.dumps(asdict(fit())), parse_float=lambda text: float(f"{float(text):.4g}"))
    WEIGHTS.write_text(json.dumps(rounded, indent=1) + "\n")
