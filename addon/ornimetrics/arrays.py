"""Names for the arrays that pass between parts."""

from typing import Any, TypeAlias

from numpy.typing import NDArray

Pixels: TypeAlias = NDArray[Any]
"""uint8, height x width x 3 in RGB order, or height x width for luma and masks."""

Floats: TypeAlias = NDArray[Any]
"""Floating-point. The type cannot say so, because OpenCV's and SciPy's results do not."""
