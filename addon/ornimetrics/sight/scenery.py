"""Things that look like an animal and never move, remembered for each camera."""

import logging
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from ornimetrics.arrays import Floats
from ornimetrics.geometry import Box
from ornimetrics.sight.look import Look

_LOGGER = logging.getLogger(__name__)
SAME_PLACE, SAME_LOOKS = 0.55, 0.8  # box overlap and cosine; a real animal on the same spot differs in both
MOST = 40


class Scenery:
    def __init__(self, path: Path | None) -> None:
        self._path = path
        self._rows: list[Floats] = []  # a box, then unit features
        if path and path.exists():
            try:
                self._rows = list(np.load(path))
            except (OSError, ValueError, EOFError, BadZipFile):
                _LOGGER.warning("%s is damaged, so this camera's scenery will be learned again.", path)

    def explains(self, look: Look) -> bool:
        unit = look.features / np.linalg.norm(look.features)
        return any(Box(*row[:4]).iou(look.box) > SAME_PLACE and row[4:] @ unit > SAME_LOOKS for row in self._rows)

    def remember(self, look: Look) -> None:
        if self.explains(look):
            return
        row = np.concatenate([look.box, look.features / np.linalg.norm(look.features)]).astype(np.float32)
        self._rows = [*self._rows, row][-MOST:]
        if self._path:
            partial = self._path.with_suffix(".partial.npy")
            try:
                self._path.parent.mkdir(parents=True, exist_ok=True)
                np.save(partial, self._rows)
                partial.replace(self._path)
            except OSError as error:
                _LOGGER.warning("Scenery is remembered only until the next start: %s", error)
