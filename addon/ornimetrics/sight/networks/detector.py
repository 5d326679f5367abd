"""The detector: boxes in a window. Its class is one vote, never the verdict."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from ornimetrics.arrays import Floats, Pixels
from ornimetrics.geometry import Box
from ornimetrics.inference.manifest import ModelSpec
from ornimetrics.inference.runtimes import open_network
from ornimetrics.kinds import Kind
from ornimetrics.sight.imaging import resized
from ornimetrics.sight.networks.contract import ImageInput, require_shape

LOWEST_SCORE = 0.15
OVERLAP = 0.45
PADDING = 114
STRIDES = (8, 16, 32)


@dataclass(frozen=True)
class Detection:
    box: Box
    kind: Kind
    score: float


class Detector:
    def __init__(self, spec: ModelSpec, files: Mapping[str, Path]) -> None:
        self._input = ImageInput.of(spec.contract)
        self.side = self._input.size
        self._classes = np.array(list(spec.contract["kinds"]))
        self._kinds = [Kind(kind) for kind in spec.contract["kinds"].values()]
        self._network = open_network(files["model"])
        self._cells = np.array(
            [(x, y, step) for step in STRIDES for y in range(self.side // step) for x in range(self.side // step)],
            np.float32,
        )
        output = (1, len(self._cells), spec.contract["classes"] + 5)
        require_shape(files["model"], "an input of", self._network.input_shapes, self._input.shape)
        require_shape(files["model"], "an output of", self._network.output_shapes, output)

    def detect(self, window: Pixels) -> list[Detection]:
        """Boxes as fractions of the window, best first."""
        height, width = window.shape[:2]
        across, down = (max(round(length * self.side / max(width, height)), 1) for length in (width, height))
        square = np.full((self.side, self.side, 3), PADDING, np.uint8)
        square[:down, :across] = resized(window, across, down)
        corners, scores = self._decode(self._network.run(self._input.tensor(square))[0][0])
        return self._best(np.clip(corners / [across, down, across, down], 0, 1), scores)

    def _decode(self, rows: Floats) -> tuple[Floats, Floats]:
        likely = rows[:, 4] >= LOWEST_SCORE
        rows, cells = rows[likely], self._cells[likely]
        centres, sizes = (rows[:, :2] + cells[:, :2]) * cells[:, 2:], np.exp(rows[:, 2:4]) * cells[:, 2:]
        return np.hstack([centres - sizes / 2, centres + sizes / 2]), rows[:, 4:5] * rows[:, 5 + self._classes]

    def _best(self, corners: Floats, scores: Floats) -> list[Detection]:
        best, kinds = scores.max(axis=1), [self._kinds[column] for column in scores.argmax(axis=1)]
        boxes = [Box(*row) for row in corners.tolist()]
        # People are suppressed apart from animals, so that an animal's box never hides one.
        kept = cv2.dnn.NMSBoxesBatched(
            [(box.left, box.top, box.width, box.height) for box in boxes],  # type: ignore[misc]
            best.tolist(),
            [int(kind is Kind.PERSON) for kind in kinds],
            LOWEST_SCORE,
            OVERLAP,
        )
        return [Detection(boxes[index], kinds[index], float(best[index])) for index in kept if boxes[index].area]
