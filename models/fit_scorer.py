"""Fits the track scorer, and for the benchmarks one without each fold. See models/track_scorer.md.

scripts/dev python -m models.fit_scorer
"""

import json
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path

import cv2
import numpy as np
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression

from benchmarks.data import FOLDS
from benchmarks.folds import scorer_path
from models import track_examples
from models.fit_kind import fold_head
from models.track_labels import TrackExample
from ornimetrics.arrays import softmax
from ornimetrics.messages.sense import NOTHING
from ornimetrics.sight.classification.prediction import Cues
from ornimetrics.sight.labels import LABELS
from ornimetrics.sight.scorer import WEIGHTS, animal_features, kind_features, variant

# Tracks from real cameras are the scarcest, and the most like use.
ANIMAL_WEIGHTS = {"clip": 2.0, "backlit": 0.3, "camera": 1.0, "still": 1.0, "generated": 1.0, "web": 0.2}
KIND_WEIGHTS = {"clip": 2.0, "backlit": 0.2, "camera": 1.0, "still": 1.0, "generated": 0.2, "web": 0.15}
FOOTAGE = {"clip", "backlit"}
ANIMAL_PENALTY, KIND_PENALTY = 1.0, 1.0


@dataclass(frozen=True)
class Row:
    fold: int
    label: str
    origin: str
    share: float  # of its track
    animal: dict[str, float]
    kind: dict[str, np.ndarray]


def rows_of(examples: Sequence[Sequence[TrackExample]], *, animal_detector: bool, second_opinion: bool) -> list[Row]:
    def told(crop: Cues) -> Cues:
        crop = crop if second_opinion else replace(crop, second_opinion=None)
        return crop if animal_detector else replace(crop, proposal=replace(crop.proposal, animal_score=0.0))

    return [
        Row(fold, each.label, each.origin, 1 / len(each.steps), animal_features(crops), kind_features(crops))
        for fold, part in enumerate(examples)
        for each in part
        for crops in ([told(crop) for crop in step] for step in each.steps)
    ]


def fit_animal(rows: Sequence[Row]) -> dict[str, float]:
    names = [name for name in rows[0].animal if name != "constant"]
    inputs = np.array([[row.animal[name] for name in names] for row in rows])
    spread = np.maximum(inputs.std(axis=0), 0.4)  # or a rare feature would hardly be penalised
    weight = [row.share * ANIMAL_WEIGHTS[row.origin] for row in rows]
    model = LogisticRegression(C=1 / ANIMAL_PENALTY, max_iter=1000)
    model.fit(inputs / spread, [row.label != NOTHING for row in rows], weight)
    return dict(zip(names, model.coef_[0] / spread, strict=True)) | {"constant": model.intercept_[0]}


def fit_kind(rows: Sequence[Row]) -> dict[str, float]:
    """A conditional logit: all kinds share the weights, so a kind with few examples borrows from the others."""
    rows, names = [row for row in rows if row.label != NOTHING], list(rows[0].kind)
    inputs = np.array([[row.kind[name] for name in names] for row in rows])
    truth = np.eye(inputs.shape[-1])[[LABELS.index(row.label) for row in rows]]
    weight, totals = np.array([row.share * KIND_WEIGHTS[row.origin] for row in rows]), Counter()
    for row, each in zip(rows, weight, strict=True):
        totals[row.label] += each
    balance = np.array([totals[row.label] ** -0.5 for row in rows])
    # Photos have each kind as often as it was collected, but footage has them as often as they come.
    weight = weight * np.where([row.origin in FOOTAGE for row in rows], 1, balance * weight.sum() / (weight @ balance))

    def loss(values: np.ndarray) -> tuple[float, np.ndarray]:
        scores = softmax(np.einsum("rfk,f->rk", inputs, values))
        cost = -weight @ np.log((scores * truth).sum(axis=1) + 1e-12) + KIND_PENALTY * values @ values / 2
        return cost, np.einsum("rfk,rk->f", inputs, (scores - truth) * weight[:, None]) + KIND_PENALTY * values

    return dict(zip(names, minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x, strict=True))


def collect() -> list[list[TrackExample]]:
    """A part for each fold."""
    track_examples.generate_weather()
    fold_head(0)  # the crops are encoded once, before the workers need them
    with ProcessPoolExecutor() as pool:
        return list(pool.map(track_examples.examples, range(FOLDS)))


def fit(examples: Sequence[Sequence[TrackExample]], *, ship: bool = True) -> None:
    files: dict[Path, dict] = {}
    for animal_detector, second_opinion in product((True, False), repeat=2):
        models = {"animal_detector": animal_detector, "second_opinion": second_opinion}
        rows = rows_of(examples, **models)
        for path, left_out in ((WEIGHTS, None), *((scorer_path(fold), fold) for fold in range(FOLDS))):
            seen = [row for row in rows if row.fold != left_out]
            files.setdefault(path, {})[variant(**models)] = {
                name: {feature: round(float(weight), 3) for feature, weight in weights.items()}
                for name, weights in (("animal", fit_animal(seen)), ("kind", fit_kind(seen)))
            }
    for path, content in files.items():
        if ship or path != WEIGHTS:
            path.write_text(json.dumps(content, indent=1) + "\n")


if __name__ == "__main__":
    cv2.setNumThreads(1)
    fit(collect())
