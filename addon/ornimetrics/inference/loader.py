"""Fetches and loads one model, which may take a while or fail."""

import ctypes
import logging
import threading
import time
from collections.abc import Callable, Mapping
from concurrent.futures import CancelledError, Future, wait
from pathlib import Path
from typing import Generic, TypeVar

from ornimetrics.backoff import Backoff
from ornimetrics.errors import ModelError
from ornimetrics.inference.spec import ModelSpec
from ornimetrics.inference.store import fetch
from ornimetrics.messages.sense import ModelStatus, Send

_LOGGER = logging.getLogger(__name__)
FIRST_RETRY, MAX_RETRY = 60.0, 3600.0
Model = TypeVar("Model")
Load = Callable[[ModelSpec, Mapping[str, Path]], Model]


def release_memory() -> None:
    """Model loading and reconnects leave tens of megabytes of freed blocks, which glibc keeps unless asked."""
    ctypes.CDLL(None).malloc_trim(0)


class Loader(Generic[Model]):
    """Loads the wanted model, reports how that goes, and backs off between failed tries."""

    def __init__(self, load: Load[Model], send: Send) -> None:
        self.model: Model | None = None
        self._load, self._send = load, send
        self._wanted: ModelSpec | None = None
        self._files: Future[dict[str, Path]] | None = None
        self._next_try: float | None = None
        self._backoff = Backoff(FIRST_RETRY, MAX_RETRY)

    @property
    def fetching(self) -> bool:
        return self._files is not None

    def want(self, spec: ModelSpec) -> None:
        """Starts to fetch its files, if a try is due, and returns at once."""
        if spec != self._wanted:
            self._wanted, self._next_try = spec, 0.0
            self._backoff.reset()
        if self._next_try is not None and time.monotonic() >= self._next_try:
            self._files, self._next_try = Future(), None
            threading.Thread(target=self._fetch, args=(spec, self._files), name="download", daemon=True).start()

    def fill(self, spec: ModelSpec, timeout: float | None = None) -> Model | None:
        """Call it as often as you like. It waits for files that are on their way, for `timeout` seconds at most."""
        self.want(spec)
        if self._files and wait([self._files], timeout).done:
            files, self._files = self._files, None
            try:
                self.model = self._load(spec, files.result())
            except ModelError as error:
                self.fail(spec, str(error))
            else:
                release_memory()
                cost = None if spec.files else spec.without or None  # a model without files is "off"
                self._send(ModelStatus(spec.role, spec.id, "ready", 1.0, cost=cost))
        return self.model

    def fail(self, spec: ModelSpec, problem: str) -> None:
        self.model, self._next_try = None, time.monotonic() + self._backoff.fail()
        status = ModelStatus(spec.role, spec.id, "missing", problem=problem, cost=spec.without)
        if self._backoff.failures == 1 and spec.without:
            _LOGGER.warning("The %s model is missing. %s %s", status.role_in_words, problem, spec.without)
        self._send(status)

    def empty(self) -> None:
        self.model = self._wanted = self._files = None

    def _fetch(self, spec: ModelSpec, files: Future[dict[str, Path]]) -> None:
        def progress(_: ModelSpec, share: float) -> None:
            if files is not self._files:
                raise CancelledError  # it is no longer wanted, and can be resumed
            self._send(ModelStatus(spec.role, spec.id, "downloading", share, cost=spec.without))

        try:
            files.set_result(fetch(spec, progress))
        except Exception as error:  # noqa: BLE001 - raised again where the files are asked for
            files.set_exception(error)
