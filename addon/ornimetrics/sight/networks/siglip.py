"""The second opinion: SigLIP 2's picture half, compared with text prompts that were embedded beforehand."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ornimetrics.arrays import Floats, Pixels, softmax
from ornimetrics.errors import ModelError
from ornimetrics.inference.manifest import ModelSpec
from ornimetrics.inference.runtimes import OnnxNetwork
from ornimetrics.sight.labels import LABELS
from ornimetrics.sight.networks.tensors import DATA, quantised, signed_tensor

GRAPH, TENSORS, PROMPTS = DATA / "siglip.onnx", DATA / "siglip_tensors.json", DATA / "siglip_prompts.npz"
BIRD_PROMPTS = DATA / "siglip_birds.npz"
SIDE = 224  # pixels
MATRIX_AXES = 2
FAINTEST = 1e-7  # of a bird's probability
BLOCK = 128  # weights that share a scale


@dataclass(frozen=True, eq=False)
class BirdPrompts:
    rows: Mapping[str, int]  # by species
    levels: NDArray[np.int8]  # each prompt's difference from the mean one, in steps
    step: float

    def scores(self, embedding: Floats) -> Floats:
        """A log probability for each row."""
        logits = np.einsum("ij,j->i", self.levels, embedding) * self.step  # `@` would first copy all to floats
        return np.asarray(np.log(softmax(logits) + FAINTEST))


@cache
def bird_prompts() -> BirdPrompts:
    with np.load(BIRD_PROMPTS) as file:
        rows = {species: row for row, species in enumerate(file["species"].tolist())}
        return BirdPrompts(rows, file["levels"], float(file["step"]))


class Siglip:
    def __init__(self, spec: ModelSpec, files: Mapping[str, Path]) -> None:
        path = files["weights"]
        if path.stat().st_size != spec.files["weights"].size:
            raise ModelError(f"{path.name} does not hold the weights of {spec.title}: its size is wrong.")
        self._network = OnnxNetwork(GRAPH, _read_weights(path))
        with np.load(PROMPTS) as prompts:
            self._prompts = prompts["vectors"].astype(np.float32)
            self._labels = np.array([LABELS.index(label) for label in prompts["labels"]])
        # A kind is no likelier for having many prompts. Nothing is, as it has so many forms.
        self._priors = -np.log([*np.bincount(self._labels)[:-1], 1])[self._labels]

    def embed(self, crop: Pixels) -> Floats:
        features = self._network.run(signed_tensor(crop, SIDE))[0][0]
        return np.asarray(features / np.linalg.norm(features))

    def classify(self, crop: Pixels) -> Floats:
        """A probability for each of `LABELS`."""
        logits = self._prompts @ self.embed(crop) + self._priors
        return np.bincount(self._labels, softmax(logits), len(LABELS))

    def name(self, crop: Pixels) -> Floats:
        """A log probability for each of the `bird_prompts`."""
        return bird_prompts().scores(self.embed(crop))


def is_matrix(name: str, shape: Sequence[int]) -> bool:
    return len(shape) == MATRIX_AXES and not name.startswith("embeddings")


def _read_weights(path: Path) -> dict[str, NDArray[Any]]:
    """One tensor at a time, so that the floats are never all in memory."""
    weights = {}
    with path.open("rb") as file:
        for name, shape in json.loads(TENSORS.read_bytes()).items():
            tensor = np.fromfile(file, "<f4", math.prod(shape)).reshape(shape)
            if is_matrix(name, shape):
                tensor, weights[f"{name}.scale"] = quantised(tensor.reshape(len(tensor), -1, BLOCK))
            weights[name] = tensor
    return weights
