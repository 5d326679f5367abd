"""Perch 2.0, and Bird-finder's two heads on its features."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from ornimetrics.arrays import Floats, softmax
from ornimetrics.errors import ModelError
from ornimetrics.inference.manifest import ModelSpec
from ornimetrics.inference.runtimes import open_network
from ornimetrics.sound.model import WindowPrediction, normalised
from ornimetrics.taxonomy import names


def species_of(files: Mapping[str, Path]) -> list[str | None]:
    """For each output of Perch, or of Bird-finder's heads; None where it is not a bird."""
    if "heads" in files:
        with np.load(files["heads"]) as heads:
            return [names.find(label) for label in heads["labels"].tolist()]
    labels = files["labels"].read_text(encoding="utf-8", errors="replace").strip().splitlines()[1:]
    # Its list does not say which labels are birds. One-word labels are other sounds.
    return [names.find(label) if " " in label else None for label in labels]


class _Encoder:
    def __init__(self, spec: ModelSpec, path: Path) -> None:
        self.id = spec.id
        self.rate: int = spec.contract["rate"]
        self.samples: int = spec.contract["samples"]
        self._path, self._network = path, open_network(path)
        if [shape[1:] for shape in self._network.input_shapes] != [(self.samples,)]:
            raise ModelError(f"{path.name} does not take {self.samples} samples, as Perch does.")
        self._features = self._output(spec.contract["features"], "features")

    def _output(self, length: int, what: str) -> int:
        shapes = [shape[1:] for shape in self._network.output_shapes]
        if (length,) not in shapes:
            raise ModelError(f"{self._path.name} has no output of {length} {what}.")
        return shapes.index((length,))

    def _run(self, window: Floats) -> list[Floats]:
        return [output[0] for output in self._network.run(window[np.newaxis])]


class Perch(_Encoder):
    def __init__(self, spec: ModelSpec, files: Mapping[str, Path]) -> None:
        super().__init__(spec, files["model"])
        self.species: Sequence[str | None] = species_of(files)
        self._logits = self._output(len(self.species), f"scores, one for each label in {files['labels'].name}")
        self._birds = np.array([species is not None for species in self.species])

    def predict(self, window: Floats) -> WindowPrediction:
        outputs = self._run(window)
        scores = softmax(outputs[self._logits])
        return WindowPrediction(scores, float(scores[self._birds].sum()), outputs[self._features])


class BirdFinder(_Encoder):
    def __init__(self, spec: ModelSpec, files: Mapping[str, Path]) -> None:
        super().__init__(spec, files["model"])
        try:
            with np.load(files["heads"]) as heads:
                self._species_weights = heads["species_weights"]
                self._bird_weights, self._bird_bias = heads["bird_weights"], heads["bird_bias"]
            self.species: Sequence[str | None] = species_of(files)
            self._heads(np.ones(spec.contract["features"], np.float32))
        except (OSError, ValueError, KeyError, EOFError, BadZipFile) as error:
            raise ModelError(f"{files['heads'].name} was not made by models/convert_bird_finder.py.") from error

    def predict(self, window: Floats) -> WindowPrediction:
        return self._heads(self._run(window)[self._features])

    def _heads(self, features: Floats) -> WindowPrediction:
        direction = normalised(features)
        p_bird = float(softmax(self._bird_weights @ direction + self._bird_bias)[1])
        return WindowPrediction(softmax(self._species_weights @ direction) * p_bird, p_bird, features)
