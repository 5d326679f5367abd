"""Fits the kind head. See models/kind_head.md.

scripts/dev python -m models.fit_kind
"""

from dataclasses import asdict
from pathlib import Path

import cv2
import numpy as np
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression

from benchmarks.data import FOLDS, WORK, backbone
from models import kind_examples, scene_examples
from ornimetrics.arrays import softmax
from ornimetrics.messages.sense import NOTHING
from ornimetrics.sight.classification.kind_head import (
    FITTED,
    HEAD,
    KindHead,
    animal_cues,
    kind_cues,
    stock_kinds,
    stock_p_animal,
)
from ornimetrics.sight.imaging import levelled
from ornimetrics.sight.labels import LABELS

Table = dict[str, np.ndarray]
KIND_PENALTY, PRESENCE_PENALTY = 0.08, 0.03
REAL_WEIGHT, PLACED_WEIGHT = 2.5, 0.5  # pictures from fixed cameras are the scarcest, and cut-outs the least like life
ANIMAL_SHARE = 0.35  # of what moves
RECOGNISABLE = 0.3
EXAMPLES = {
    "kind": kind_examples.examples,
    "distant": kind_examples.distant_examples,
    "scene": scene_examples.examples,
    "fixed": scene_examples.fixed_camera_examples,
    "views": scene_examples.trap_view_examples,
}


def encoded(fold: int) -> Table:
    tables = []
    for name, examples in EXAMPLES.items():
        path = WORK / f"{name}-examples-{fold}.npz"
        if not path.exists():
            rows = []
            for example in examples(fold):
                encoding = backbone().encode(levelled(example.crop))
                rows.append((encoding.features, stock_kinds(encoding), LABELS.index(example.label), example.origin))
            np.savez(path, **dict(zip(("features", "stock", "label", "origin"), zip(*rows, strict=True), strict=True)))
        tables.append(dict(np.load(path)))
    return joined(tables)


def joined(tables: list[Table]) -> Table:
    return {name: np.concatenate([each[name] for each in tables]) for name in tables[0]}


def fit(tables: list[Table]) -> KindHead:
    table = joined(tables)
    animal, real = table["label"] != LABELS.index(NOTHING), np.isin(table["origin"], ("trap", "clip"))
    # Degrading leaves some animals past recognition, and those would teach that any smudge is one.
    usable = ~animal | real | (stock_p_animal(table["stock"]) > RECOGNISABLE)
    weight = np.select([real, table["origin"] == "placed"], [REAL_WEIGHT, PLACED_WEIGHT], 1.0)
    features, cues = table["features"][usable], animal_cues(table["stock"][usable])
    presence = _fit_presence(features, cues, animal[usable], weight[usable])
    spot = _fit_presence(features, cues[:, :0], animal[usable], weight[usable])[:-1]
    animal &= usable & np.isin(table["label"], FITTED)
    kinds = _fit_kinds({name: column[animal] for name, column in table.items()}, weight[animal])
    return KindHead(presence, *kinds, spot)


def _scaling(features: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    spread = features.std(axis=0)
    return features.mean(axis=0), (spread + spread.mean()) / 2


def _fit_presence(features: np.ndarray, cues: np.ndarray, animal: np.ndarray, weight: np.ndarray) -> np.ndarray:
    mean, spread = _scaling(features)
    count = cues.shape[1]
    mean, spread = np.append(mean, [0] * count), np.append(spread, [0.05] * count)  # the cues are hardly penalised
    inputs = ((np.hstack([features, cues]) - mean) / spread).astype(np.float32)
    weight = weight * np.where(animal, ANIMAL_SHARE / weight[animal].sum(), (1 - ANIMAL_SHARE) / weight[~animal].sum())
    model = LogisticRegression(C=0.5 / PRESENCE_PENALTY, max_iter=300).fit(inputs, animal, weight)
    slope = model.coef_[0] / spread
    return np.append(slope, model.intercept_ - mean @ slope).astype(np.float32)


def _fit_kinds(table: Table, weight: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Logistic regression that starts from the stock classes, and pays for each step away from them."""
    mean, spread = _scaling(table["features"])
    features, stock = (table["features"] - mean) / spread, kind_cues(table["stock"])
    truth = (table["label"][:, None] == FITTED).astype(np.float32)
    share = weight * (truth @ truth.sum(axis=0)) ** -0.4
    share = (share / share.sum()).astype(np.float32)[:, None]

    def unpack(values: np.ndarray) -> tuple[np.ndarray, np.ndarray, float]:
        rows = values[:-1].astype(np.float32).reshape(-1, len(FITTED))
        return rows[:-1], rows[-1], float(values[-1])

    def loss(values: np.ndarray) -> tuple[float, np.ndarray]:
        weights, bias, stock_weight = unpack(values)
        scores = softmax(features @ weights + bias + stock_weight * stock)
        error = (scores - truth) * share
        cost = -(share * truth * np.log(scores + 1e-9)).sum() + KIND_PENALTY * (weights**2).sum()
        slope = [(features.T @ error + 2 * KIND_PENALTY * weights).ravel(), error.sum(axis=0), [(error * stock).sum()]]
        return float(cost), np.concatenate(slope)

    start = np.append(np.zeros((features.shape[1] + 1) * len(FITTED)), 0.5)
    weights, bias, stock_weight = unpack(minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 90}).x)
    return np.vstack([weights / spread[:, None], bias - mean / spread @ weights]), np.float32(stock_weight)


def save(head: KindHead, path: Path) -> None:
    np.savez_compressed(path, **asdict(head))


def fold_head(fold: int) -> Path:
    """A head that has seen nothing of this fold."""
    path = WORK / f"kind-head-without-{fold}.npz"
    if not path.exists() or path.stat().st_mtime < HEAD.stat().st_mtime:
        save(fit([encoded(other) for other in range(FOLDS) if other != fold]), path)
    return path


if __name__ == "__main__":
    cv2.setNumThreads(1)
    save(fit([encoded(fold) for fold in range(FOLDS)]), HEAD)
