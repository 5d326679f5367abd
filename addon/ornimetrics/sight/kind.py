"""What kind of thing a crop shows: a fitted head, on top of the backbone's own classes."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from ornimetrics.arrays import Floats, softmax
from ornimetrics.evidence.sense import NOTHING
from ornimetrics.geometry import Box
from ornimetrics.kinds import Kind
from ornimetrics.sight.networks.backbone import CLASS_COUNT, Encoding, class_table
from ornimetrics.sight.networks.tensors import DATA

LABELS = (*(kind.value for kind in Kind), NOTHING)
HEAD = DATA / "kind_head.npz"
SPOT_HEAT = 9.0
ANIMALS = [index for index, label in enumerate(LABELS) if label not in {Kind.PERSON, NOTHING}]
_HEDGEHOG = LABELS.index(Kind.HEDGEHOG)  # there were no photos, so only the stock class knows it
FITTED = [index for index in ANIMALS if index != _HEDGEHOG and index <= LABELS.index(Kind.ANIMAL)]


@cache
def _label_of_class() -> np.typing.NDArray[np.intp]:
    labels = np.full(CLASS_COUNT, LABELS.index(NOTHING))
    for kind, rows in class_table()["kinds"].items():
        labels[rows] = LABELS.index(kind)
    return labels


def stock_kinds(encoding: Encoding) -> Floats:
    """ImageNet-21k's classes, summed for each of `LABELS`."""
    return np.bincount(_label_of_class(), softmax(encoding.logits), len(LABELS)).astype(np.float32)


def stock_presence(stock: Floats) -> Floats:
    """People are left out: their 2,834 classes soak up whatever the backbone cannot make out."""
    return np.asarray(stock[..., ANIMALS].sum(axis=-1))


def presence_cues(stock: Floats) -> Floats:
    """How much the stock classes give to animals, and to the likeliest kind."""
    shares = np.stack([stock_presence(stock), stock[..., FITTED].max(axis=-1)], axis=-1)
    return np.asarray(np.log(shares + 1e-3) - np.log(1.001 - shares))


def kind_cues(stock: Floats) -> Floats:
    return np.asarray(np.log(stock[..., FITTED] + 1e-4))


@dataclass(frozen=True, eq=False)
class KindHead:
    """Two linear heads: whether there is an animal, and if so of which kind."""

    presence_weights: Floats  # for the features, then `presence_cues`, then 1
    kind_weights: Floats  # for the features, then 1
    stock_weight: Floats  # for `kind_cues`
    spot_weights: Floats  # for the features of one cell

    @classmethod
    def load(cls, path: Path = HEAD) -> "KindHead":
        with np.load(path) as arrays:
            return cls(**arrays)

    def spot(self, encoding: Encoding) -> Box | None:
        """The part of a crop, in fractions, that looks most like an animal, if it is only a part."""
        heat: Floats = cv2.resize(
            np.tensordot(self.spot_weights, encoding.cells, 1), (28, 28), interpolation=cv2.INTER_CUBIC
        )
        heat -= np.median(heat)
        _, parts, stats, _ = cv2.connectedComponentsWithStats((heat > heat.max() * 0.42).astype(np.uint8))
        left, top, width, height, _ = stats[parts.flat[heat.argmax()]].tolist()
        box = Box(left, top, left + width, top + height).scaled(1 / 28, 1 / 28)
        return box if box.size < 0.6 and heat.max() > SPOT_HEAT else None

    def score(self, features: Floats, stock: Floats) -> Floats:
        """Probabilities for `LABELS`, for one crop or a row of them."""
        inputs = np.concatenate([features, presence_cues(stock)], axis=-1)
        presence = 1 / (1 + np.exp(-(inputs @ self.presence_weights[:-1] + self.presence_weights[-1])))
        logits = features @ self.kind_weights[:-1] + self.kind_weights[-1] + self.stock_weight * kind_cues(stock)
        hedgehog = stock[..., _HEDGEHOG] / (stock_presence(stock) + 0.02)
        scores = np.zeros_like(stock)
        scores[..., FITTED] = softmax(logits) * (presence * (1 - hedgehog))[..., None]
        scores[..., _HEDGEHOG], scores[..., -1] = presence * hedgehog, 1 - presence
        return scores
