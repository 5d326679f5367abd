"""The backbone: one pass over a crop gives its features and ImageNet-21k's opinion of it."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open

from ornimetrics.arrays import Floats, Pixels
from ornimetrics.errors import ModelError
from ornimetrics.inference.manifest import ModelSpec
from ornimetrics.inference.runtimes import OnnxNetwork
from ornimetrics.sight.networks.tensors import DATA, quantised, signed_tensor

GRAPH, CLASSES = DATA / "backbone.onnx", DATA / "backbone_classes.json"
SIDE = 224
FEATURES, CLASS_COUNT = 1280, 21843


@dataclass(frozen=True, eq=False)
class Encoding:
    features: Floats
    logits: Floats
    cells: Floats  # the features before they are averaged: one set for each of 7 x 7 places


@cache
def class_table() -> dict[str, Any]:
    return dict(json.loads(CLASSES.read_bytes()))


class Backbone:
    def __init__(self, spec: ModelSpec, files: Mapping[str, Path]) -> None:
        self.id = spec.id
        path = files["weights"]
        try:
            self._network = OnnxNetwork(GRAPH, _read_weights(path))
        except (SafetensorError, ValueError) as error:
            raise ModelError(f"{path.name} does not hold the weights of {spec.title}: {error}") from error

    def encode(self, crop: Pixels) -> Encoding:
        return Encoding(*(output[0] for output in self._network.run(signed_tensor(crop, SIDE))))


def _read_weights(path: Path) -> dict[str, NDArray[Any]]:
    with safe_open(path, "np") as file:  # type: ignore[no-untyped-call,unused-ignore]
        names = [name for name in file.keys() if not name.endswith(("num_batches_tracked", "classifier.weight"))]  # noqa: SIM118
        weights = {name: file.get_tensor(name) for name in names}
        rows = file.get_slice("classifier.weight")
        levels, scale = np.empty((FEATURES, CLASS_COUNT), np.uint8), np.empty(CLASS_COUNT, np.float32)
        for start in range(0, CLASS_COUNT, 512):  # in parts, so that the floats are never all in memory
            part = slice(start, min(start + 512, CLASS_COUNT))
            levels.T[part], scale[part] = quantised(rows[part])
    return weights | {"classifier.quantised": levels, "classifier.scale": scale}
