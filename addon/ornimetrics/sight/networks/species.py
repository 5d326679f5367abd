"""The species model: a score for each species that it knows."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from ornimetrics.arrays import Floats, Pixels
from ornimetrics.inference.manifest import ModelSpec
from ornimetrics.inference.runtimes import open_network
from ornimetrics.sight.imaging import resized
from ornimetrics.sight.networks.contract import ImageInput, require_shape
from ornimetrics.taxonomy import names


class SpeciesModel:
    def __init__(self, spec: ModelSpec, files: Mapping[str, Path]) -> None:
        self._input = ImageInput.of(spec.contract)
        tensor = spec.contract.get("logits_tensor")
        self._network = open_network(files["model"], output_tensors=[tensor] if tensor else [])
        labels = files["labels"].read_text(encoding="utf-8-sig").splitlines()
        require_shape(files["model"], "an input of", self._network.input_shapes, self._input.shape)
        require_shape(files["model"], "an output of", self._network.output_shapes, (1, len(labels)))
        names.forget()
        identities = [None if "hybrid" in label or "\\xd7" in label else names.identify(label) for label in labels]
        self.species = sorted(set(filter(None, identities)))
        column = {species: index for index, species in enumerate(self.species)}
        self._columns = np.array([column.get(species or "", len(column)) for species in identities])

    def score(self, crop: Pixels) -> Floats:
        """A logit for each of `species`, with subspecies summed, and a last one for everything else."""
        side = self._input.size
        logits = self._network.run(self._input.tensor(resized(crop, side, side)))[0][0].astype(np.float64)
        summed = np.bincount(self._columns, np.exp(logits - logits.max()), len(self.species) + 1)
        return np.asarray(np.log(summed + 1e-30) + logits.max(), np.float32)
