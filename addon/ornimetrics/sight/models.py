"""Gets the sight models, and makes do with those it has."""

from ornimetrics.evidence.sense import Send
from ornimetrics.inference.manifest import choose
from ornimetrics.inference.slot import Slot
from ornimetrics.settings.model import Settings
from ornimetrics.sight.eyes import Eyes
from ornimetrics.sight.kind import KindHead
from ornimetrics.sight.naming import Namer
from ornimetrics.sight.networks.backbone import Backbone
from ornimetrics.sight.networks.detector import Detector
from ornimetrics.sight.networks.species import SpeciesModel
from ornimetrics.taxonomy.range import RangeModel


class Models:
    def __init__(self, send: Send) -> None:
        self.eyes: Eyes | None = None  # None without the backbone
        self._backbone, self._detector = Slot(Backbone, send), Slot(Detector, send)
        self._species, self._ranges = Slot(SpeciesModel, send), Slot(RangeModel, send)
        self._parts: tuple[object, ...] = ()

    def refresh(self, settings: Settings) -> Eyes | None:
        """Loads what the settings newly want, and tries again for what is missing."""
        backbone = self._backbone.fill(choose("backbone", settings.models))
        detector = self._detector.fill(choose("detector", settings.models))
        species = self._species.fill(choose("species", settings.models))
        wants_range = settings.place and settings.species.use_range
        ranges = self._ranges.fill(choose("range", settings.models)) if wants_range else self._ranges.model
        if (parts := (backbone, detector, species, ranges)) != self._parts:
            self._parts = parts
            self.eyes = backbone and Eyes(backbone, KindHead.load(), Namer(species, ranges, backbone.id), detector)
        return self.eyes
