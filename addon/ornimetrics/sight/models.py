"""Gets the sight models, and makes do with those it has."""

import logging
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ornimetrics.errors import ModelError
from ornimetrics.evidence.sense import Send
from ornimetrics.inference.manifest import ModelSpec
from ornimetrics.inference.role import Role
from ornimetrics.settings.model import SAMPLE_SOURCE, Settings
from ornimetrics.sight.eyes import Eyes
from ornimetrics.sight.kind import KindHead
from ornimetrics.sight.naming import Namer
from ornimetrics.sight.networks.backbone import Backbone
from ornimetrics.sight.networks.contract import Replaceable
from ornimetrics.sight.networks.detector import Detector
from ornimetrics.sight.networks.embedder import Embedder
from ornimetrics.sight.networks.species import SpeciesModel
from ornimetrics.taxonomy.range import RangeModel

_LOGGER = logging.getLogger(__name__)
PATIENCE = 3.0  # how long a live station waits for downloads before it goes on with what it has


class Models:
    """When `live`, a default takes over from a chosen model that fails. Otherwise that is an error."""

    def __init__(self, send: Send, *, live: bool = False) -> None:
        self.eyes: Eyes | None = None  # None without the backbone
        self._live = live
        self._backbone, self._detector = Role("backbone", Backbone, send), Role("detector", self._load_detector, send)
        self._species, self._ranges = Role("species", SpeciesModel, send), Role("range", RangeModel, send)
        self._embedders = {name: Role(name, _load_embedder, send) for name in ("welfare", "reid") if live}
        self._roles: tuple[Role[Any], ...] = (
            self._backbone,
            self._detector,
            self._species,
            *self._embedders.values(),
            self._ranges,
        )
        self._parts: tuple[object, ...] = ()
        self._problems: set[str] = set()

    @property
    def fetching(self) -> bool:
        return any(role.fetching for role in self._roles)

    @property
    def unsettled(self) -> bool:
        """Whether a model is on its way or could fail, so that `refresh` should be called again soon."""
        return self.fetching or any(role.chosen for role in self._roles)

    def embedder(self, role: str) -> Embedder | None:
        """None where the backbone's features serve."""
        return self._embedders[role].chosen if role in self._embedders else None

    def refresh(self, settings: Settings) -> Eyes | None:
        """Loads what the settings newly want, and tries again for what is missing."""
        self._fill(settings)
        backbone, ranges = self._backbone.model, self._ranges.model
        detector, species = self._detector.model, self._species.model
        if (parts := (backbone, detector, species, ranges)) != self._parts:
            self._parts = parts
            namer = Namer(species, ranges, backbone.id) if backbone else None
            self.eyes = Eyes(backbone, KindHead.load(), namer, detector) if backbone and namer else None
        return self.eyes

    def _fill(self, settings: Settings) -> None:
        placed = settings.place or any(camera.source == SAMPLE_SOURCE for camera in settings.cameras)
        roles = self._roles if placed and settings.species.use_range else self._roles[:-1]
        for role in roles:
            role.want(settings.models)
        deadline = time.monotonic() + PATIENCE
        for role in roles:
            role.fill(max(deadline - time.monotonic(), 0) if self._live else None)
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


def _stand_by(role: Role[Any]) -> None:
    if isinstance(role.chosen, Replaceable):
        role.chosen.standby = role.usual
        if role.chosen.failure:
            role.fail(role.chosen.failure)
