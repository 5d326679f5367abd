"""Takes out of a model's features what changes with background, light and pose."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from ornimetrics.arrays import Floats

DATA = Path(__file__).parent / "data"


def normalised(rows: Floats) -> Floats:
    rows = np.asarray(rows, np.float32)
    return np.asarray(rows / np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), 1e-9))


@dataclass(frozen=True, eq=False)
class Projection:
    """Fitted for one model, and shipped in `data/`."""

    centre: Floats
    nuisance: Floats  # one direction a row, as long as the root of the share of it that is taken out
    postures: Floats  # towards fluffed up, and towards lying on its side; in deviations of healthy birds


@cache
def projection_for(model: str) -> Projection | None:
    """None for a model that the station has no data for. Its features are then used as they are."""
    path = DATA / f"{model}.npz"
    if not path.is_file():
        return None
    with np.load(path) as arrays:
        return Projection(**{name: array.astype(np.float32) for name, array in arrays.items()})


def projected(features: Floats, model: str) -> Floats:
    """Rows of length 1, so that a product of two is their cosine."""
    rows = normalised(features)
    if projection := projection_for(model):
        rows = rows - projection.centre
        rows -= rows @ projection.nuisance.T @ projection.nuisance
    return normalised(rows)


def mean_embedding(features: Floats, model: str) -> Floats:
    """One vector for all of a visit's crops."""
    return normalised(projected(features, model).mean(axis=0))
