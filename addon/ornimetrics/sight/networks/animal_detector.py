"""MegadetectorLite: boxes around animals of any kind, learned from camera traps by day and night."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

import numpy as np
from numpy.typing import NDArray

from ornimetrics.arrays import Pixels
from ornimetrics.errors import ModelError
from ornimetrics.inference.manifest import ModelSpec
from ornimetrics.inference.runtimes import OnnxNetwork
from ornimetrics.kinds import Kind
from ornimetrics.sight.imaging import fitted
from ornimetrics.sight.networks.detector import Detection, best_boxes
from ornimetrics.sight.networks.heads import STRIDES, grid_cells, read_yolox
from ornimetrics.sight.networks.tensors import DATA

GRAPH, TENSORS = DATA / "animal_detector.onnx", DATA / "animal_detector_tensors.json"


class AnimalDetector:
    def __init__(self, spec: ModelSpec, files: Mapping[str, Path]) -> None:
        path = files["weights"]
        try:
            self._network = OnnxNetwork(GRAPH, _read_weights(path))
        except (BadZipFile, KeyError, ValueError) as error:
            raise ModelError(f"{path.name} does not hold the weights of {spec.title}: {error}") from error

    def detect(self, window: Pixels, side: int) -> list[Detection]:
        """Boxes as fractions of the window, best first. The window is scaled so that its longer side is `side`."""
        image = fitted(window, side)
        down, across = image.shape[:2]
        padded = np.pad(image, [(0, -down % STRIDES[-1]), (0, -across % STRIDES[-1]), (0, 0)])
        rows = self._network.run(padded.transpose(2, 0, 1)[None].astype(np.float32, order="C"))[0][0]
        corners, scores = read_yolox(grid_cells(padded.shape[1], padded.shape[0]), rows)
        return best_boxes(corners / [across, down, across, down], scores, [Kind.ANIMAL])


def _read_weights(path: Path) -> dict[str, NDArray[Any]]:
    """A PyTorch checkpoint is a zip that holds each tensor's raw bytes, so nothing need be unpickled."""
    with ZipFile(path) as archive:
        return {
            name: np.frombuffer(archive.read(f"archive/data/{member}"), "<f4").reshape(shape)
            for name, (member, *shape) in json.loads(TENSORS.read_bytes()).items()
        }
