"""Holds a model file to its manifest, and turns a picture into its input."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ornimetrics.arrays import Pixels
from ornimetrics.errors import ModelError
from ornimetrics.inference.runtimes import Network, Shape


@dataclass(frozen=True)
class ImageInput:
    """An input of bytes takes the pixels as they are. One of floats takes (pixel / divide - mean) / std."""

    size: int
    channels_first: bool
    dtype: str
    order: str = "rgb"
    divide: float = 1.0
    mean: tuple[float, ...] = (0.0, 0.0, 0.0)
    std: tuple[float, ...] = (1.0, 1.0, 1.0)

    @classmethod
    def of(cls, contract: Mapping[str, Any], network: Network, path: Path) -> "ImageInput":
        size, found = contract["input"]["size"], network.input_shapes
        first, last = (1, 3, size, size), (1, size, size, 3)
        channels_first = len(found[0]) == len(first) and found[0][-1] != last[-1]
        expected = first if channels_first else last
        if len(found) != 1 or not fits(found[0], expected):
            raise misfit(path, f"an input of {describe([expected])}", found)
        return cls(channels_first=channels_first, dtype=network.input_type, **contract["input"])

    def tensor(self, square: Pixels) -> NDArray[Any]:
        image = square[..., ::-1] if self.order == "bgr" else square
        if self.dtype != "uint8" and (self.divide != 1 or any(self.mean) or set(self.std) != {1}):
            image = (image / np.float32(self.divide) - np.float32(self.mean)) / np.float32(self.std)  # type: ignore[arg-type]
        return (image.transpose(2, 0, 1) if self.channels_first else image)[None].astype(self.dtype, order="C")

    def outputs_of(self, network: Network) -> list[Shape]:
        """What the file declares or, where it leaves lengths open, what a trial gives."""
        shapes = network.output_shapes
        if all(shape and None not in shape[1:] for shape in shapes):
            return [(1 if shape[0] is None and shape[2:] else shape[0], *shape[1:]) for shape in shapes]
        return [output.shape for output in network.run(self.tensor(np.zeros((self.size, self.size, 3), np.uint8)))]


class Replaceable:
    """A model that may fail at its work. Its stand-by then answers, until its owner notices the `failure`."""

    standby: Self | None = None
    failure: str | None = None

    def give_way(self, error: ModelError) -> Self:
        if self.standby is None:
            raise error
        self.failure = self.failure or str(error)
        return self.standby


def fits(found: Shape, expected: Shape) -> bool:
    pairs = zip(found, expected, strict=False)
    return len(found) == len(expected) and all(have in {None, want} for have, want in pairs)


def describe(shapes: list[Shape]) -> str:
    return ", ".join("x".join(str(length or "N") for length in shape) for shape in shapes)


def misfit(path: Path, expected: str, found: list[Shape] | str) -> ModelError:
    found = found if isinstance(found, str) else describe(found)
    return ModelError(f"{path.name} does not fit its manifest: expected {expected}, found {found}.")
