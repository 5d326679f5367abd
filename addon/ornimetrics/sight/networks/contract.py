"""Turns a picture into the input that a model's manifest describes."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ornimetrics.arrays import Pixels
from ornimetrics.errors import ModelError
from ornimetrics.inference.runtimes import Shape


@dataclass(frozen=True)
class ImageInput:
    size: int
    layout: str = "nchw"
    dtype: str = "float32"
    order: str = "rgb"
    divide: float = 1.0
    mean: tuple[float, ...] = (0.0, 0.0, 0.0)
    std: tuple[float, ...] = (1.0, 1.0, 1.0)

    @classmethod
    def of(cls, contract: Mapping[str, Any]) -> "ImageInput":
        return cls(**contract["input"])

    @property
    def shape(self) -> Shape:
        return (1, 3, self.size, self.size) if self.layout == "nchw" else (1, self.size, self.size, 3)

    def tensor(self, square: Pixels) -> NDArray[Any]:
        image = square[..., ::-1] if self.order == "bgr" else square
        if self.divide != 1 or any(self.mean):
            image = (image / np.float32(self.divide) - np.float32(self.mean)) / np.float32(self.std)  # type: ignore[arg-type]
        return (image.transpose(2, 0, 1) if self.layout == "nchw" else image)[None].astype(self.dtype, order="C")


def require_shape(path: Path, what: str, found: list[Shape], expected: Shape) -> None:
    fits = len(found[0]) == len(expected) and all(
        None in (have, want) or have == want for have, want in zip(found[0], expected, strict=True)
    )
    if not fits:
        raise ModelError(f"{path.name} does not fit its manifest: expected {what} {expected}, found {found[0]}.")
