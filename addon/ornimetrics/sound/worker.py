"""The one thread that listens to all microphones, so that reading them never waits for a model."""

import queue
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, date, datetime

from ornimetrics.arrays import Floats
from ornimetrics.errors import ModelError
from ornimetrics.evidence.answer import Answer
from ornimetrics.evidence.sense import Send, Snapshot
from ornimetrics.settings.model import Power, Settings
from ornimetrics.sound.bouts import Run
from ornimetrics.sound.keepsakes import make_bout
from ornimetrics.sound.listener import Listener
from ornimetrics.sound.loading import Loader, Models
from ornimetrics.sound.screen import Screen

BACKLOG = 120  # chunks of about half a second
BREAK = 5.0  # seconds without sound, or of disagreement between the samples and the clock, that end a stream
HUNG_AFTER = 120.0


@dataclass(frozen=True, eq=False)
class Chunk:
    microphone: str
    at: float
    samples: Floats = field(repr=False)
    rate: int


def ears(settings: Settings) -> set[str]:
    """The ids of all that is listened to now."""
    return set() if settings.power is Power.PAUSED else set(settings.microphone_names())


class Worker:
    def __init__(self, snapshot: Snapshot, loader: Loader, send: Send) -> None:
        self.snapshot = snapshot
        self._loader, self._send = loader, send
        self._chunks: queue.Queue[Chunk] = queue.Queue(BACKLOG)
        self._listeners: dict[str, Listener] = {}
        self._last_chunk: dict[str, float] = {}
        self._screen: Screen | None = None
        self._screened: tuple[Models, date] | None = None
        self._busy_since: float | None = None
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run, name="sound", daemon=True)
        self._thread.start()

    def offer(self, chunk: Chunk) -> bool:
        """False when the chunk is lost because the machine is too slow, rather than because no model is there."""
        try:
            self._chunks.put_nowait(chunk)
        except queue.Full:
            return self._screen is None
        return True

    def stalled(self) -> bool:
        since = self._busy_since
        hung = since is not None and time.monotonic() - since > HUNG_AFTER
        return hung or not (self._thread.is_alive() or self._stop.is_set())

    def close(self) -> None:
        self._stop.set()
        self._thread.join(10)  # it may be in the middle of a download

    def _run(self) -> None:
        while not (self._stop.is_set() and self._chunks.empty()):
            snapshot = self.snapshot
            wanted = ears(snapshot.settings)
            self._prepare(snapshot if wanted else None)
            with suppress(queue.Empty):
                chunk = self._chunks.get(timeout=0.5)
                if self._screen and chunk.microphone in wanted:
                    self._busy_since = time.monotonic()
                    self._listen(chunk, self._screen)
                    self._busy_since = None
            for microphone in list(self._listeners):
                quiet = time.monotonic() - self._last_chunk[microphone] > BREAK and self._chunks.empty()
                if quiet or microphone not in wanted:
                    self._end(microphone)
        for microphone in list(self._listeners):
            self._end(microphone)

    def _prepare(self, snapshot: Snapshot | None) -> None:
        """Loads models only while something is listened to."""
        screen, self._screen = self._screen, None
        if snapshot is None:
            return
        try:
            models = self._loader.load(snapshot.settings)
        except ModelError:  # the loader has reported it, and will try again
            return
        today = datetime.now(UTC).date()
        if screen is None or screen.snapshot is not snapshot or self._screened != (models, today):
            screen, self._screened = Screen(models, snapshot, today), (models, today)
        self._screen = screen

    def _listen(self, chunk: Chunk, screen: Screen) -> None:
        microphone = chunk.microphone
        listener = self._listeners.get(microphone)
        if listener and (abs(chunk.at - listener.now) > BREAK or listener.screen.model is not screen.model):
            self._end(microphone)
        if microphone not in self._listeners:
            self._listeners[microphone] = Listener(screen, chunk.at)
        listener = self._listeners[microphone]
        listener.screen = screen
        self._announce(microphone, listener, listener.feed(chunk.samples, chunk.rate))
        self._last_chunk[microphone] = time.monotonic()

    def _end(self, microphone: str) -> None:
        listener = self._listeners.pop(microphone)
        self._announce(microphone, listener, listener.finish())

    def _announce(self, microphone: str, listener: Listener, ended: list[tuple[Run, Answer]]) -> None:
        settings = self.snapshot.settings
        for run, answer in ended:
            if answer.species and answer.species not in settings.species.block:
                self._send(make_bout(microphone, run, answer, listener.screen.model, settings.privacy))
