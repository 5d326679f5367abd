"""Names for the arrays that pass between parts."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Pixels: TypeAlias = NDArray[Any]
"""uint8, height x width x 3 in RGB order, or height x width for luma and masks."""

Floats: TypeAlias = NDArray[np.floating[Any]]
