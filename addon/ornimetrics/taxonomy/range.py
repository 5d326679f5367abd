"""How likely each species is at a place in a week, by BirdNET's range model."""

from collections.abc import Mapping
from datetime import date
from functools import lru_cache
from pathlib import Path

import numpy as np

from ornimetrics.inference.manifest import ModelSpec
from ornimetrics.inference.runtimes import open_network
from ornimetrics.settings.model import Place
from ornimetrics.taxonomy.names import read_birdnet_labels

IN_RANGE = 0.03
WHOLE_YEAR = -1


def week_of(day: date | None) -> int:
    """BirdNET gives each month four weeks."""
    return WHOLE_YEAR if day is None else (day.month - 1) * 4 + min((day.day - 1) // 7, 3) + 1


class RangeModel:
    def __init__(self, _: ModelSpec, files: Mapping[str, Path]) -> None:
        self._path = files["model"]
        self._species = list(read_birdnet_labels(files["labels"]))
        self._at = lru_cache(maxsize=32)(self._run)
        self.occurrence(Place(0, 0), None)  # a file that does not load fails here, not at the first bird

    def occurrence(self, place: Place, day: date | None) -> Mapping[str, float]:
        """A score from 0 to 1 for each species. With no day it covers the whole year."""
        return self._at(place, week_of(day))

    def _run(self, place: Place, week: int) -> Mapping[str, float]:
        # It is needed about once a week, so it is not kept in memory.
        (scores,) = open_network(self._path).run(np.array([[place.latitude, place.longitude, week]], np.float32))
        return dict(zip(self._species, scores[0].tolist(), strict=True))
