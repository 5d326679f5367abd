"""What kind of thing a crop shows: a fitted head, on top of the backbone's own classes."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from ornimetrics.arrays import Floats, logit, sigmoid, softmax
from ornimetrics.geometry import Box
from ornimetrics.kinds import Kind
from ornimetrics.messages.sense import NOTHING
from ornimetrics.sight.labels import KINDS, LABELS
from ornimetrics.sight.networks.backbone import CLASS_COUNT, Encoding, class_table
from ornimetrics.sight.networks.tensors import DATA

HEAD = DATA / "kind_head.npz"
ANIMALS = [index for index, kind in enumerate(KINDS) if kind is not Kind.PERSON]
# There are too few photos of these, so only the stock classes know them.
_UNFITTED = [KINDS.index(kind) for kind in (Kind.MARTEN, Kind.SKUNK, Kind.POSSUM)]
FITTED = [index for index in ANIMALS if index not in _UNFITTED]
STOCK_FLOOR = 1e-3  # probability; the stock classes' smaller ones are noise
SPOT_CELLS = 28  # across the heat map
MIN_SPOT_HEAT = 9.0  # log odds above the crop's median
SPOT_EDGE, MAX_SPOT_SIZE = 0.42, 0.6  # share of the peak heat; share of the crop


@cache
def _label_of_class() -> np.typing.NDArray[np.intp]:
    labels = np.full(CLASS_COUNT, LABELS.index(NOTHING))
    for kind, rows in class_table()["kinds"].items():
        labels[rows] = LABELS.index(kind)
    return labels


def stock_kinds(encoding: Encoding) -> Floats:
    """ImageNet-21k's classes, summed for each of `LABELS`."""
    return np.bincount(_label_of_class(), softmax(encoding.logits), len(LABELS)).astype(np.float32)


def stock_p_animal(stock: Floats) -> Floats:
    """People are left out: their 2,834 classes soak up whatever the backbone cannot make out."""
    return np.asarray(stock[..., ANIMALS].sum(axis=-1))


def animal_cues(stock: Floats) -> Floats:
    """How much the stock classes give to animals, and to the likeliest kind."""
    return logit(np.stack([stock_p_animal(stock), stock[..., ANIMALS].max(axis=-1)], axis=-1), STOCK_FLOOR)


def kind_cues(stock: Floats) -> Floats:
    return np.asarray(np.log(stock[..., FITTED] + STOCK_FLOOR))


@dataclass(frozen=True, eq=False)
class KindHead:
    """Two linear heads: whether there is an animal, and if so of which kind."""

    animal_weights: Floats  # for the features, then `animal_cues`, then 1
    kind_weights: Floats  # for the features, then 1
    stock_weight: Floats  # for `kind_cues`
    spot_weights: Floats  # for the features of one cell

    @classmethod
    def load(cls, path: Path = HEAD) -> "KindHead":
        with np.load(path) as arrays:
            return cls(**arrays)

    def spot(self, encoding: Encoding) -> Box | None:
        """The part of a crop, in fractions, that looks most like an animal, if it is only a part."""
        heat: Floats = np.tensordot(self.spot_weights, encoding.cells, 1)
        heat = cv2.resize(heat, (SPOT_CELLS, SPOT_CELLS), interpolation=cv2.INTER_CUBIC)
        heat = heat - np.median(heat)
        _, parts, stats, _ = cv2.connectedComponentsWithStats((heat > heat.max() * SPOT_EDGE).astype(np.uint8))
        left, top, width, height, _ = stats[parts.flat[heat.argmax()]].tolist()
        box = Box(left, top, left + width, top + height).scaled(1 / SPOT_CELLS, 1 / SPOT_CELLS)
        return box if box.size < MAX_SPOT_SIZE and heat.max() > MIN_SPOT_HEAT else None

    def score(self, features: Floats, stock: Floats) -> Floats:
        """Probabilities for `LABELS`, for one crop or a row of them."""
        inputs = np.concatenate([features, animal_cues(stock)], axis=-1)
        p_animal = sigmoid(inputs @ self.animal_weights[:-1] + self.animal_weights[-1])[..., None]
        logits = features @ self.kind_weights[:-1] + self.kind_weights[-1] + self.stock_weight * kind_cues(stock)
        unfitted = stock[..., _UNFITTED] / (stock_p_animal(stock)[..., None] + STOCK_FLOOR)
        scores = np.zeros_like(stock)
        scores[..., FITTED] = softmax(logits) * p_animal * (1 - unfitted.sum(axis=-1, keepdims=True))
        scores[..., _UNFITTED], scores[..., -1:] = p_animal * unfitted, 1 - p_animal
        return scores
