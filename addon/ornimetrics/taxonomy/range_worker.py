"""Runs the range model in a process of its own, for the core, which loads none."""

from datetime import date

from ornimetrics.inference.manifest import choose
from ornimetrics.inference.store import fetch
from ornimetrics.messages.sense import Send, WorkerConfig
from ornimetrics.settings.model import Place
from ornimetrics.taxonomy.range import RangeModel

FAINT = 0.001


class RangeWorker:
    def __init__(self, config: WorkerConfig, _: Send) -> None:
        self._config = config

    def apply(self, config: WorkerConfig) -> None:
        self._config = config

    def answer(self, request: object) -> dict[str, float]:
        """How common each bird is at a place, over the months of a year."""
        assert isinstance(request, Place)
        spec = choose("range", self._config.settings.models)
        model = RangeModel(spec, fetch(spec))
        months = [model.occurrence(request, date(2000, month, 15)) for month in range(1, 13)]
        means = {species: round(sum(month[species] for month in months) / len(months), 4) for species in months[0]}
        return {species: mean for species, mean in means.items() if mean >= FAINT}

    def stalled(self) -> bool:
        return False  # the request has a timeout

    def close(self) -> None:
        """It holds nothing that outlives the process."""
