"""Things that look like an animal and never move, remembered for each camera."""

import io
import logging
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from ornimetrics.arrays import Floats
from ornimetrics.files import write_atomically
from ornimetrics.geometry import SAME_PLACE, Box
from ornimetrics.sight.classification.prediction import Prediction

_LOGGER = logging.getLogger(__name__)
SAME_THING = 0.8  # cosine; a real animal on the same spot differs more
MAX_OBJECTS = 40


class StaticObjects:
    def __init__(self, path: Path | None) -> None:
        self._path = path
        self._rows: list[Floats] = []  # a box, then unit features
        if path and path.exists():
            try:
                self._rows = list(np.load(path))
            except (OSError, ValueError, EOFError, BadZipFile):
                _LOGGER.warning("%s is damaged, so this camera's scenery will be learned again.", path)

    def explains(self, crop: Prediction) -> bool:
        return any(
            Box(*row[:4]).iou(crop.box) > SAME_PLACE and crop.similarity(row[4:]) > SAME_THING for row in self._rows
        )

    def remember(self, crop: Prediction) -> None:
        if self.explains(crop):
            return
        row = np.concatenate([crop.box, crop.features / np.linalg.norm(crop.features)]).astype(np.float32)
        self._rows = [*self._rows, row][-MAX_OBJECTS:]
        if self._path:
            np.save(content := io.BytesIO(), self._rows)
            try:
                self._path.parent.mkdir(parents=True, exist_ok=True)
                write_atomically(self._path, content.getvalue())
            except OSError as error:
                _LOGGER.warning("Scenery is remembered only until the next start: %s", error)
