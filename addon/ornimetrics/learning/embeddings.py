"""The embeddings of a visit's crops, as the welfare screen and the galleries take them."""

from dataclasses import dataclass, field

from ornimetrics.arrays import Floats
from ornimetrics.learning.projection import normalised, projected


@dataclass(frozen=True, eq=False)
class VisitEmbedding:
    number: int  # the visit's
    species: str | None
    features: Floats = field(repr=False)  # one row a crop
    camera: str = ""
    started: float = 0.0
    ended: float = 0.0
    _projected: dict[str, Floats] = field(default_factory=dict, init=False, repr=False)

    def projected(self, model: str) -> Floats:
        if model not in self._projected:
            self._projected[model] = projected(self.features, model)
        return self._projected[model]

    def mean_embedding(self, model: str) -> Floats:
        return normalised(self.projected(model).mean(axis=0))

    def overlaps(self, other: "VisitEmbedding") -> bool:
        """Whether one camera saw both at once, which makes them two birds."""
        return self.camera == other.camera and self.started < other.ended and other.started < self.ended
