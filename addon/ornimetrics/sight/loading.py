"""Gets the sight models, and makes do with those it has."""

import logging
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ornimetrics.errors import ModelError
from ornimetrics.inference.fallback import ModelWithFallback
from ornimetrics.inference.loader import Loader
from ornimetrics.inference.manifest import ModelSpec, choose
from ornimetrics.messages.sense import Send
from ornimetrics.settings.model import SAMPLE_SOURCE, Settings
from ornimetrics.sight.classification.classifier import Classifier
from ornimetrics.sight.classification.kind_head import KindHead
from ornimetrics.sight.detection import Detectors
from ornimetrics.sight.models import Models
from ornimetrics.sight.networks.animal_detector import AnimalDetector
from ornimetrics.sight.networks.backbone import Backbone
from ornimetrics.sight.networks.contract import Replaceable
from ornimetrics.sight.networks.detector import Detector
from ornimetrics.sight.networks.embedder import Embedder
from ornimetrics.sight.networks.siglip import Siglip
from ornimetrics.sight.networks.species import SpeciesModel
from ornimetrics.sight.scorer import TrackScorer
from ornimetrics.sight.species.naming import Namer
from ornimetrics.taxonomy.range import RangeModel

_LOGGER = logging.getLogger(__name__)
DOWNLOAD_WAIT_SECONDS = 3.0  # before a live station goes on with what it has


class SightModelLoader:
    """When `live`, a default takes over from a chosen model that fails. Otherwise that is an error."""

    def __init__(self, send: Send, *, live: bool = False) -> None:
        self.models: Models | None = None  # None without the backbone
        self._live = live
        self._backbone, self._detector = (
            ModelWithFallback("backbone", Backbone, send),
            ModelWithFallback("detector", self._load_detector, send),
        )
        self._species, self._ranges = (
            ModelWithFallback("species", SpeciesModel, send),
            ModelWithFallback("range", RangeModel, send),
        )
        self._animals = ModelWithFallback("animals", AnimalDetector, send)
        self._embedders = {name: ModelWithFallback(name, _load_embedder, send) for name in ("welfare", "reid") if live}
        self._roles: tuple[ModelWithFallback[Any], ...] = (
            self._backbone,
            self._detector,
            self._animals,
            self._species,
            *self._embedders.values(),
            self._ranges,
        )
        self._second_opinion = Loader(_load_second_opinion, send)  # nothing stands by for it, as it may be off
        self._parts: tuple[object, ...] = ()
        self._problems: set[str] = set()

    @property
    def fetching(self) -> bool:
        return self._second_opinion.fetching or any(role.fetching for role in self._roles)

    @property
    def unsettled(self) -> bool:
        """Whether a model is on its way or could fail, so that `refresh` should be called again soon."""
        return self.fetching or any(role.chosen for role in self._roles)

    def embedder(self, role: str) -> Embedder | None:
        """None where the backbone's features serve."""
        return self._embedders[role].chosen if role in self._embedders else None

    def refresh(self, settings: Settings) -> Models | None:
        """Loads what the settings newly want, and tries again for what is missing."""
        self._fill(settings)
        if (parts := (self._second_opinion.model, *(role.model for role in self._roles))) != self._parts:
            self._parts, self.models = parts, self._assemble()
        return self.models

    def _assemble(self) -> Models | None:
        if (backbone := self._backbone.model) is None:
            return None
        animals, species, second = self._animals.model, self._species.model, self._second_opinion.model
        return Models(
            Detectors(animals, self._detector.model, self._detector.chosen is not None),
            Classifier(backbone, KindHead.load(), species, second),
            TrackScorer.load(animal_detector=animals is not None, second_opinion=second is not None),
            Namer(species, self._ranges.model, backbone.id),
        )

    def _fill(self, settings: Settings) -> None:
        placed = settings.place or any(camera.source == SAMPLE_SOURCE for camera in settings.cameras)
        roles = self._roles if placed and settings.species.use_range else self._roles[:-1]
        for role in roles:
            role.want(settings.models)
        deadline = time.monotonic() + DOWNLOAD_WAIT_SECONDS

        def timeout() -> float | None:
            return max(deadline - time.monotonic(), 0) if self._live else None

        for role in roles:
            role.fill(timeout())
        if self._backbone.model:  # the largest download must not slow the one that nothing works without
            self._second_opinion.fill(choose("second_opinion", settings.models), timeout())
        for role in roles if self._live else ():
            _stand_by(role)
        problems = {role.problem for role in roles if role.problem}
        if problems and not self._live:
            raise ModelError(min(problems))
        for problem in problems - self._problems:
            _LOGGER.warning("%s The default runs in its place.", problem)
        self._problems = problems

    def _load_detector(self, spec: ModelSpec, files: Mapping[str, Path]) -> Detector:
        """Frames and clips are kept only after a check for people, which a detector trained on birds would pass."""
        detector = Detector(spec, files)
        if not detector.finds_people:
            detector.people = self._detector.usual
            if detector.people is None:
                raise ModelError("It needs the default detector, to look for people.")
        return detector


def _load_embedder(spec: ModelSpec, files: Mapping[str, Path]) -> Embedder | None:
    return Embedder(spec, files) if files else None


def _load_second_opinion(spec: ModelSpec, files: Mapping[str, Path]) -> Siglip | None:
    return Siglip(spec, files) if files else None


def _stand_by(role: ModelWithFallback[Any]) -> None:
    if isinstance(role.chosen, Replaceable):
        role.chosen.standby = role.usual
        if role.chosen.failure:
            role.fail(role.chosen.failure)
