"""The detector: boxes in a window. Its class is one vote, never the verdict."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from ornimetrics.arrays import Floats, Pixels
from ornimetrics.errors import ModelError
from ornimetrics.geometry import Box
from ornimetrics.inference.custom_models import IGNORE
from ornimetrics.inference.labels import labels_of
from ornimetrics.inference.manifest import ModelSpec
from ornimetrics.inference.runtimes import open_network
from ornimetrics.kinds import Kind
from ornimetrics.sight.imaging import fitted
from ornimetrics.sight.networks.contract import ImageInput, Replaceable
from ornimetrics.sight.networks.heads import LOWEST_SCORE, head_for

OVERLAP = 0.45
PADDING = 114
_COCO = {0: Kind.PERSON, 14: Kind.BIRD, 15: Kind.CAT, 16: Kind.DOG, 21: Kind.BEAR}
_COCO_ANIMALS, _COCO_CLASSES = range(14, 24), 80


@dataclass(frozen=True)
class Detection:
    box: Box
    kind: Kind
    score: float


class Detector(Replaceable):
    def __init__(self, spec: ModelSpec, files: Mapping[str, Path]) -> None:
        path, kinds = files["model"], _kinds_of(spec, files)
        self._classes = np.array([index for index, kind in enumerate(kinds) if kind])
        self._kinds = list(filter(None, kinds))
        self.finds_people = spec.contract.get("finds_people", False) and Kind.PERSON in kinds
        self.people: Detector | None = None  # looks for them in its place
        self._network = open_network(path)
        self._input = ImageInput.of(spec.contract, self._network, path)
        self.side = self._input.size
        self._head = head_for(spec.contract["head"], self.side, len(kinds), self._input.outputs_of(self._network), path)

    def detect(self, window: Pixels) -> list[Detection]:
        """Boxes as fractions of the window, best first."""
        try:
            found = self._detect(window)
        except ModelError as error:
            return self.give_way(error).detect(window)
        if self.people:
            found += [each for each in self.people.detect(window) if each.kind is Kind.PERSON]
        return sorted(found, key=lambda each: -each.score)

    def _detect(self, window: Pixels) -> list[Detection]:
        image = fitted(window, self.side)
        down, across = image.shape[:2]
        square = np.full((self.side, self.side, 3), PADDING, np.uint8)
        square[:down, :across] = image
        corners, scores = self._head(self._network.run(self._input.tensor(square)))
        return best_boxes(corners / [across, down, across, down], scores[:, self._classes], self._kinds)


def best_boxes(corners: Floats, scores: Floats, classes: Sequence[Kind]) -> list[Detection]:
    """Without repeats, best first. `scores` has a column for each of `classes`."""
    best, kinds = scores.max(axis=1), [classes[column] for column in scores.argmax(axis=1)]
    boxes = [Box(*row) for row in np.clip(corners, 0, 1).tolist()]
    # People are suppressed apart from animals, so that an animal's box never hides one.
    kept = cv2.dnn.NMSBoxesBatched(
        [(box.left, box.top, box.width, box.height) for box in boxes],
        best.tolist(),
        [int(kind is Kind.PERSON) for kind in kinds],
        LOWEST_SCORE,
        OVERLAP,
    )
    return [Detection(boxes[index], kinds[index], float(best[index])) for index in kept if boxes[index].area]


def _kinds_of(spec: ModelSpec, files: Mapping[str, Path]) -> list[Kind | None]:
    """For each class. None for those that are of no interest."""
    if spec.contract.get("labels") == "coco":
        return [_COCO.get(index, Kind.ANIMAL if index in _COCO_ANIMALS else None) for index in range(_COCO_CLASSES)]
    names = [spec.contract.get("kinds", {}).get(label, label.lower()) for label in labels_of(spec, files)]
    if unknown := [name for name in names if name != IGNORE and name not in list(Kind)]:
        raise ModelError(f"The class '{unknown[0]}' is not a kind of visitor. Say what it is under `kinds`.")
    if set(names) <= {IGNORE}:
        raise ModelError("Its labels hold no kind of visitor.")
    return [None if name == IGNORE else Kind(name) for name in names]
