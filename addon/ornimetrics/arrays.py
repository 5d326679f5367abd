"""Names for the arrays that pass between parts, and the arithmetic that both senses need."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Pixels: TypeAlias = NDArray[Any]
"""uint8, height x width x 3 in RGB order, or height x width for luma and masks."""

Floats: TypeAlias = NDArray[Any]
"""Floating-point. The type cannot say so, because OpenCV's and SciPy's results do not."""


def softmax(logits: Floats) -> Floats:
    powers = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return np.asarray(powers / powers.sum(axis=-1, keepdims=True))


def sigmoid(logits: Floats) -> Floats:
    return np.asarray((1 + np.tanh(logits / 2)) / 2)


def logit(probabilities: Floats, floor: float) -> Floats:
    """Log odds, which the floor keeps finite."""
    return np.asarray(np.log((probabilities + floor) / (1 - probabilities + floor)))
