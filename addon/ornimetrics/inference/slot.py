"""A place for one model, which may stay empty for a while."""

import logging
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Generic, TypeVar

from ornimetrics.errors import ModelError
from ornimetrics.evidence.sense import ModelStatus, Send
from ornimetrics.inference.manifest import ModelSpec
from ornimetrics.inference.store import fetch

_LOGGER = logging.getLogger(__name__)
FIRST_RETRY, LONGEST_RETRY = 60.0, 3600.0
Model = TypeVar("Model")


class Slot(Generic[Model]):
    """Loads the wanted model, reports how that goes, and backs off between failed tries."""

    def __init__(self, load: Callable[[ModelSpec, Mapping[str, Path]], Model], send: Send) -> None:
        self.model: Model | None = None
        self._load, self._send = load, send
        self._wanted: ModelSpec | None = None
        self._next_try: float | None = None
        self._wait = FIRST_RETRY

    def fill(self, spec: ModelSpec) -> Model | None:
        """Call it as often as you like: it blocks only when there is something to load or a retry is due."""
        if spec != self._wanted:
            self._wanted, self._next_try, self._wait = spec, 0.0, FIRST_RETRY
        if self._next_try is not None and time.monotonic() >= self._next_try:
            self._try(spec)
        return self.model

    def _try(self, spec: ModelSpec) -> None:
        def progress(_: ModelSpec, share: float) -> None:
            self._send(ModelStatus(spec.role, spec.id, "downloading", share, cost=spec.without))

        try:
            self.model = self._load(spec, fetch(spec, progress))
        except ModelError as error:
            if self._wait == FIRST_RETRY:
                _LOGGER.warning("The %s model is missing. %s %s", spec.role, error, spec.without)
            self.model, self._next_try = None, time.monotonic() + self._wait
            self._wait = min(self._wait * 2, LONGEST_RETRY)
            self._send(ModelStatus(spec.role, spec.id, "missing", problem=str(error), cost=spec.without))
        else:
            self._next_try = None
            self._send(ModelStatus(spec.role, spec.id, "ready", 1.0))
