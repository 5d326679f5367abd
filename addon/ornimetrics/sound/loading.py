"""Loads the sound model that the settings choose, and the range model if they need it."""

import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from ornimetrics.errors import ModelError
from ornimetrics.inference.loader import Loader
from ornimetrics.inference.manifest import ModelSpec, choose
from ornimetrics.messages.sense import ModelStatus, Send
from ornimetrics.settings.model import Settings
from ornimetrics.sound.birdnet import BirdNet
from ornimetrics.sound.model import SoundModel
from ornimetrics.sound.perch import BirdFinder, Perch
from ornimetrics.taxonomy.range import RangeModel

_FAMILIES: dict[str, Callable[[ModelSpec, Mapping[str, Path]], SoundModel]] = {
    "birdnet": BirdNet,
    "perch": Perch,
    "bird-finder": BirdFinder,
}


@dataclass(frozen=True)
class SoundModels:
    sound: SoundModel
    range: RangeModel | None


class SoundModelLoader:
    """A missing model is not replaced by another, whose licence the user may not be able to accept."""

    def __init__(self, send: Send) -> None:
        self._send, self._lock = send, threading.Lock()
        self._sound = Loader[SoundModel](
            lambda spec, files: _FAMILIES[spec.contract["family"]](spec, files), self._note
        )
        self._range = Loader(RangeModel, self._note)
        self._problem: str | None = None

    def load(self, settings: Settings) -> SoundModels:
        """Blocks only when there is something to load."""
        with self._lock:
            wanted = settings.place is not None and settings.species.use_range
            # First, so that its brief need for memory is over before the larger model comes.
            places = self._range.fill(choose("range", settings.models)) if wanted else None
            sound = self._sound.fill(choose("sound", settings.models))
            if sound is None:
                raise ModelError(f"The sound model is missing. {self._problem}")
            return SoundModels(sound, places)

    def _note(self, status: object) -> None:
        if isinstance(status, ModelStatus):
            self._problem = status.problem
        self._send(status)
