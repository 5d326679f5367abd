"""What every sound model looks like to the rest."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from ornimetrics.arrays import Floats


@dataclass(frozen=True, eq=False)
class WindowPrediction:
    scores: Floats  # 0 to 1 for each of the model's labels
    p_bird: float  # the chance that some bird is in the window
    features: Floats


class SoundModel(Protocol):
    """Safe to call from several threads."""

    id: str
    rate: int
    samples: int  # in a window
    species: Sequence[str | None]  # for each label; None where it is not a bird

    def predict(self, window: Floats) -> WindowPrediction: ...


def normalised(features: Floats) -> Floats:
    return features / max(float(np.linalg.norm(features)), 1e-12)


def sigmoid(logits: Floats) -> Floats:
    chances: Floats = 1 / (1 + np.exp(-np.clip(logits, -30, 30)))
    return chances
