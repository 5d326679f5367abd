"""Signs of illness in one picture of a bird, from the second opinion's embedding. They need no baseline."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import TypeAlias

import numpy as np

from ornimetrics.arrays import Floats
from ornimetrics.learning.baseline import is_acrobat

Scores: TypeAlias = Mapping[str, float]  # by sign, as logits

PROMPTS, POSTURES = (Path(__file__).parent / "data" / f"welfare_{name}.npz" for name in ("prompts", "postures"))
# A flag rings a phone, so each is where one healthy bird in 30,000 is expected. `models.fit_postures` prints them.
LIMITS = {"fluffed": 4.0, "lying": 7.2, "unwell": 7.0}
REVIEW = 0.38  # of a limit
# A camera that looks from above, or a flock in a frost, scores high all day. Its limits rise by as much.
MIN_USUAL, MAX_USUAL = 3, 200  # visits
USUAL_QUANTILE = 0.9
USUAL = {"fluffed": -2.5, "lying": 0.0, "unwell": 2.8}  # that quantile, of the healthy birds pasted on feeder views


@cache
def _directions() -> dict[str, Floats]:
    """The last number of each is its offset."""
    with np.load(PROMPTS) as prompts, np.load(POSTURES) as postures:
        vectors, labels = prompts["vectors"].astype(np.float32), prompts["labels"]
        unwell = vectors[labels == "unwell"].mean(axis=0) - vectors[labels == "healthy"].mean(axis=0)
        return {**postures, "unwell": np.append(unwell, 0)}


def scores_of(embedding: Floats) -> Scores:
    return {sign: float(direction[:-1] @ embedding + direction[-1]) for sign, direction in _directions().items()}


def strongest(scores: Scores, species: str | None, usual: Sequence[Scores] = ()) -> tuple[str, float]:
    """The sign that is nearest its limit, and its share of that. `usual` are the camera's latest visits."""
    shares = {}
    for sign, limit in LIMITS.items():
        if sign == "lying" and is_acrobat(species):
            continue
        own = [one[sign] for one in usual]
        high = float(np.quantile(own, USUAL_QUANTILE, method="lower")) if len(own) >= MIN_USUAL else USUAL[sign]
        shares[sign] = (scores[sign] - max(high - USUAL[sign], 0)) / limit
    return max(shares.items(), key=lambda share: share[1])
