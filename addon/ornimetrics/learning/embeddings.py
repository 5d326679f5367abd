"""The features of visits, as the learners take them."""

from dataclasses import dataclass, field

from ornimetrics.arrays import Floats
from ornimetrics.learning.projection import steadied, unit


@dataclass(frozen=True, eq=False)
class VisitEmbedding:
    number: int  # the visit's
    species: str | None
    features: Floats = field(repr=False)  # one row a crop
    camera: str = ""
    started: float = 0.0
    ended: float = 0.0
    _steadied: dict[str, Floats] = field(default_factory=dict, init=False, repr=False)

    def steadied(self, model: str) -> Floats:
        if model not in self._steadied:
            self._steadied[model] = steadied(self.features, model)
        return self._steadied[model]

    def likeness(self, model: str) -> Floats:
        return unit(self.steadied(model).mean(axis=0))

    def was_beside(self, other: "VisitEmbedding") -> bool:
        """Whether one camera saw both at once, which makes them two birds."""
        return self.camera == other.camera and self.started < other.ended and other.started < self.ended
