"""What one camera is watched with."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import date

from ornimetrics.evidence.sense import Snapshot
from ornimetrics.settings.model import SAMPLE_SOURCE, Camera, Place
from ornimetrics.sight.models import Models
from ornimetrics.sight.species.naming import Priors

SAMPLE_PLACE = Place(44.5, -73.2)  # where the sample bird lives, wherever the station is


@dataclass(frozen=True)
class CameraContext:
    camera: Camera
    models: Models
    snapshot: Snapshot = field(default_factory=Snapshot)
    day_of: Callable[[float], date | None] = lambda _: None
    live: bool = False

    def priors(self, at: float) -> Priors:
        snapshot = self.snapshot
        if self.camera.source == SAMPLE_SOURCE:
            snapshot = replace(snapshot, settings=replace(snapshot.settings, place=SAMPLE_PLACE))
        return Priors(snapshot, self.day_of(at), at if self.live else None)
