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
# The model has learned from birders' lists, which are made by day. Owls, nightjars and their like are on few of them.
NIGHT_BIRDS = frozenset(
    """Aegolius Aegotheles Antrostomus Asio Athene Batrachostomus Bubo Caprimulgus Chordeiles Ciccaba Eleothreptus
    Eurostopodus Glaucidium Gymnasio Hydropsalis Ketupa Lophostrix Lurocalis Lyncornis Megascops Micrathene Ninox
    Nyctibius Nyctidromus Nyctiphrynus Nyctipolus Nyctiprogne Otus Phalaenoptilus Phodilus Podargus Psiloscops
    Ptilopsis Pulsatrix Scolopax Setopagis Siphonorhis Strix Systellura Taenioptynx Tyto Uropsalis
    Xenoglaux""".split()  # noqa: SIM905 - a word list reads best as words
)
MISSED_IN_A_YEAR, MISSED_IN_A_WEEK = 10, 35  # times too low. A score is raised to `IN_RANGE` at most


def week_of(day: date | None) -> int:
    """BirdNET gives each month four weeks."""
    return WHOLE_YEAR if day is None else (day.month - 1) * 4 + min((day.day - 1) // 7, 3) + 1


class RangeModel:
    def __init__(self, _: ModelSpec, files: Mapping[str, Path]) -> None:
        self._path = files["model"]
        self._species = list(read_birdnet_labels(files["labels"]))
        self._by_night = np.array([species.partition(" ")[0] in NIGHT_BIRDS for species in self._species])
        self._at = lru_cache(maxsize=32)(self._run)
        self.occurrence(Place(0, 0), None)  # a file that does not load fails here, not at the first bird

    def occurrence(self, place: Place, day: date | None) -> Mapping[str, float]:
        """A score from 0 to 1 for each species. With no day it covers the whole year."""
        return self._at(place, week_of(day))

    def _run(self, place: Place, week: int) -> Mapping[str, float]:
        # It is needed about once a week, so it is not kept in memory.
        (scores,) = open_network(self._path).run(np.array([[place.latitude, place.longitude, week]], np.float32))
        found = scores[0].astype(np.float64)
        missed = np.where(self._by_night, MISSED_IN_A_YEAR if week == WHOLE_YEAR else MISSED_IN_A_WEEK, 1)
        raised = np.maximum(found, np.minimum(found * missed, IN_RANGE))
        return dict(zip(self._species, raised.tolist(), strict=True))
