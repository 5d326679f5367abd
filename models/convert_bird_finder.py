"""Turns Bird-finder's two PyTorch heads into the bird_finder.npz that the station reads. PyTorch is not needed.

python -m models.convert_bird_finder FOLDER OUTPUT_FOLDER

FOLDER holds species_head.pt, bird_head.pt and label_map.json.
"""

import json
import pickle
import sys
import zipfile
from collections import OrderedDict
from pathlib import Path
from typing import Any

import numpy as np

from ornimetrics.arrays import Floats

_STORAGES = {"FloatStorage": "<f4", "HalfStorage": "<f2", "DoubleStorage": "<f8", "LongStorage": "<i8"}


def _tensor(storage: Floats, offset: int, shape: tuple[int, ...], strides: tuple[int, ...], *_: object) -> Floats:
    places = offset + sum(axis * stride for axis, stride in zip(np.indices(shape, sparse=True), strides, strict=True))
    return np.asarray(storage[places], np.float32)


class _TensorReader(pickle.Unpickler):
    """Builds dictionaries and arrays. A file that asks for anything else is refused, so it can run no code."""

    def __init__(self, archive: zipfile.ZipFile, index: str) -> None:
        super().__init__(archive.open(index))
        self._archive, self._folder = archive, index.removesuffix(".pkl")

    def find_class(self, module: str, name: str) -> object:
        if module == "torch" and name in _STORAGES:
            return _STORAGES[name]
        known = {"collections.OrderedDict": OrderedDict, "torch._utils._rebuild_tensor_v2": _tensor}
        if f"{module}.{name}" not in known:
            raise pickle.UnpicklingError(f"it holds a {module}.{name}, and only tensors are read")
        return known[f"{module}.{name}"]

    def persistent_load(self, pid: tuple[str, str, str, str, int]) -> Floats:
        _, dtype, key, _, _ = pid
        return np.frombuffer(self._archive.read(f"{self._folder}/{key}"), dtype)


def read_state(path: Path) -> dict[str, Any]:
    try:
        with zipfile.ZipFile(path) as archive:
            (index,) = (name for name in archive.namelist() if name.endswith("/data.pkl"))
            return dict(_TensorReader(archive, index).load()["state_dict"])
    except (zipfile.BadZipFile, pickle.UnpicklingError, KeyError, ValueError) as error:
        raise ValueError(f"{path.name} is not one of Bird-finder's heads: {error}.") from error


def convert(folder: Path, output: Path) -> Path:
    species, bird = read_state(folder / "species_head.pt"), read_state(folder / "bird_head.pt")
    indices = json.loads((folder / "label_map.json").read_bytes())
    weights = species["fc.weight"]
    if sorted(indices.values()) != list(range(len(weights))):
        raise ValueError(f"label_map.json does not name each of the head's {len(weights)} classes once.")
    output.mkdir(parents=True, exist_ok=True)
    np.savez(
        path := output / "bird_finder.npz",
        # A logit is a scale times a cosine, so both are folded into the weights.
        species_weights=weights / np.linalg.norm(weights, axis=1, keepdims=True) * species["scale"],
        bird_weights=bird["fc.weight"],
        bird_bias=bird["fc.bias"],
        labels=sorted(indices, key=indices.get),
    )
    return path


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    try:
        print(convert(Path(sys.argv[1]), Path(sys.argv[2])))
    except (OSError, ValueError) as problem:
        sys.exit(str(problem))
