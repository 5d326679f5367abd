"""The species model: a score for each species that it knows."""

import logging
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from ornimetrics.arrays import Floats, Pixels
from ornimetrics.errors import ModelError
from ornimetrics.inference.labels import labels_of
from ornimetrics.inference.manifest import ModelSpec
from ornimetrics.inference.runtimes import open_network
from ornimetrics.sight.imaging import resized
from ornimetrics.sight.networks.contract import ImageInput, Replaceable, fits, misfit
from ornimetrics.taxonomy import names
from ornimetrics.taxonomy.plumages import read_label

_LOGGER = logging.getLogger(__name__)
# Fusion was fitted to the default model. Another's logits are moved to its level, and their spread is limited so that
# the backbone can overrule a model that is sure of everything.
SURE_LOGIT, WIDEST_GAP = 10.0, 8.0
SURE_DETAIL = 0.85


class SpeciesModel(Replaceable):
    def __init__(self, spec: ModelSpec, files: Mapping[str, Path]) -> None:
        path, labels = files["model"], labels_of(spec, files)
        tensor = spec.contract.get("logits_tensor")
        self._name, self._calibrated = path.name, spec.default
        self._network = open_network(path, output_tensors=[tensor] if tensor else [])
        self._input = ImageInput.of(spec.contract, self._network, path)
        shapes = self._input.outputs_of(self._network)
        if not any(fits(shapes[0], shape) for shape in ((1, len(labels)), (1, 1, 1, len(labels)))):
            raise misfit(path, f"an output of 1x{len(labels)}, one for each label", shapes)
        names.forget()
        meanings = [read_label(label) for label in labels]
        self.species = sorted({meaning.species for meaning in meanings if meaning.species})
        if not self.species:
            raise ModelError(f"None of the labels of {path.name} names a bird. Use scientific or English names.")
        others = [label for label, meaning in zip(labels, meanings, strict=True) if not meaning.species]
        if others and not spec.default:
            _LOGGER.info("%d labels of %s name no known bird: %s", len(others), spec.id, ", ".join(others[:10]))
        column = {species: index for index, species in enumerate(self.species)}
        self._columns = np.array([column.get(meaning.species or "", len(column)) for meaning in meanings])
        self._details = np.array([meaning.detail or "" for meaning in meanings])

    def score(self, crop: Pixels) -> Floats:
        """A logit for each of `species`, with subspecies summed, and a last one for everything else."""
        return self.judge(crop)[0]

    def judge(self, crop: Pixels) -> tuple[Floats, Floats | None]:
        """`score`, and each label's logit if some labels tell sex or age."""
        try:
            logits = self._logits(crop)
        except ModelError as error:
            standby = self.give_way(error)
            theirs = dict(zip(standby.species, scores := standby.score(crop), strict=False))
            return np.array([*(theirs.get(each, np.median(scores)) for each in self.species), scores[-1]]), None
        summed = np.bincount(self._columns, np.exp(logits - logits.max()), len(self.species) + 1)
        if self._calibrated:
            return np.asarray(np.log(summed + 1e-30) + logits.max(), np.float32), None
        levelled = np.log(summed / summed.sum() + np.exp(-WIDEST_GAP)) + SURE_LOGIT
        return levelled.astype(np.float32), logits if any(self._details) else None

    def detail(self, species: str, logits: Floats) -> str | None:
        """Sex or age, if the species' own labels agree on it."""
        if species not in self.species or len(logits) != len(self._columns):
            return None
        own = self._columns == self.species.index(species)
        details, weights = self._details[own], np.exp(logits[own] - logits[own].max())
        best = str(details[weights.argmax()])
        return best if best and weights[details == best].sum() >= SURE_DETAIL * weights.sum() else None

    def _logits(self, crop: Pixels) -> Floats:
        side = self._input.size
        output = self._network.run(self._input.tensor(resized(crop, side, side)))[0].ravel().astype(np.float64)
        if not np.isfinite(output).all():
            raise ModelError(f"{self._name} gave scores that are not numbers.")
        ends_in_softmax = output.min() >= 0 and output.max() <= 1
        return np.log(output + 1e-9) if ends_in_softmax else output
