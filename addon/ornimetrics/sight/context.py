"""What one camera is watched with."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import date

from ornimetrics.messages.answer import Answer
from ornimetrics.messages.sense import WorkerConfig
from ornimetrics.settings.model import SAMPLE_SOURCE, Camera, Place
from ornimetrics.sight.models import Models
from ornimetrics.sight.species.blocking import without_blocked
from ornimetrics.sight.species.priors import Priors

SAMPLE_PLACE = Place(44.5, -73.2)  # where the sample bird lives, wherever the station is


@dataclass(frozen=True)
class CameraContext:
    camera: Camera
    models: Models
    config: WorkerConfig = field(default_factory=WorkerConfig)
    day_of: Callable[[float], date | None] = lambda _: None
    live: bool = False

    def told(self, answer: Answer) -> Answer:
        """As it may leave sight."""
        return without_blocked(answer, self.config.settings.species.block)

    def priors(self, at: float) -> Priors:
        config = self.config
        if self.camera.source == SAMPLE_SOURCE:
            config = replace(config, settings=replace(config.settings, place=SAMPLE_PLACE))
        return Priors(config, self.day_of(at), at if self.live else None)
