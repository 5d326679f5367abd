"""What the networks whose graphs ship in `DATA` have in common."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ornimetrics.arrays import Floats, Pixels
from ornimetrics.sight.imaging import resized

DATA = Path(__file__).parent.parent / "data"


def signed_tensor(crop: Pixels, side: int) -> Floats:
    """One square picture, channels first, from -1 to 1."""
    return resized(crop, side, side).transpose(2, 0, 1)[None].astype(np.float32, order="C") / 127.5 - 1


def quantised(weights: Floats) -> tuple[NDArray[np.uint8], Floats]:
    """Bytes that stand for zero at 128, and a scale for each run along the last axis."""
    scales = np.maximum(np.abs(weights).max(axis=-1), np.finfo(np.float32).tiny) / 127
    return (weights / scales[..., None] + 128.5).astype(np.uint8), scales
