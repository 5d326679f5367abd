"""The one thread that listens to all microphones, so that reading them never waits for a model."""

import queue
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, date, datetime

from ornimetrics.arrays import Floats
from ornimetrics.errors import ModelError
from ornimetrics.messages.answer import Answer
from ornimetrics.messages.sense import Send, WorkerConfig
from ornimetrics.settings.model import Power, Settings
from ornimetrics.sound.bouts import OpenBout
from ornimetrics.sound.classifier import SoundClassifier
from ornimetrics.sound.detector import BoutDetector
from ornimetrics.sound.loading import SoundModelLoader, SoundModels
from ornimetrics.sound.recordings import make_bout

MAX_BACKLOG = 120  # chunks of about half a second
STREAM_TIMEOUT = 5.0  # seconds without sound, or of disagreement between the samples and the clock, that end a stream
HANG_TIMEOUT = 120.0


@dataclass(frozen=True, eq=False)
class Chunk:
    microphone: str
    at: float
    samples: Floats = field(repr=False)
    rate: int


def active_microphones(settings: Settings) -> set[str]:
    """The ids of all that is listened to now."""
    return set() if settings.power is Power.PAUSED else set(settings.microphone_names())


class AnalysisThread:
    def __init__(self, config: WorkerConfig, loader: SoundModelLoader, send: Send) -> None:
        self.config = config
        self._loader, self._send = loader, send
        self._chunks: queue.Queue[Chunk] = queue.Queue(MAX_BACKLOG)
        self._detectors: dict[str, BoutDetector] = {}
        self._last_chunk: dict[str, float] = {}
        self._classifier: SoundClassifier | None = None
        self._made_for: tuple[SoundModels, date] | None = None
        self._busy_since: float | None = None
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run, name="sound", daemon=True)
        self._thread.start()

    def offer(self, chunk: Chunk) -> bool:
        """False when the chunk is lost because the machine is too slow, rather than because no model is there."""
        try:
            self._chunks.put_nowait(chunk)
        except queue.Full:
            return self._classifier is None
        return True

    def stalled(self) -> bool:
        since = self._busy_since
        hung = since is not None and time.monotonic() - since > HANG_TIMEOUT
        return hung or not (self._thread.is_alive() or self._stop.is_set())

    def close(self) -> None:
        self._stop.set()
        self._thread.join(10)  # it may be in the middle of a download

    def _run(self) -> None:
        while not (self._stop.is_set() and self._chunks.empty()):
            config = self.config
            wanted = active_microphones(config.settings)
            self._prepare(config if wanted else None)
            with suppress(queue.Empty):
                chunk = self._chunks.get(timeout=0.5)
                if self._classifier and chunk.microphone in wanted:
                    self._busy_since = time.monotonic()
                    self._listen(chunk, self._classifier)
                    self._busy_since = None
            for microphone in list(self._detectors):
                quiet = time.monotonic() - self._last_chunk[microphone] > STREAM_TIMEOUT and self._chunks.empty()
                if quiet or microphone not in wanted:
                    self._end(microphone)
        for microphone in list(self._detectors):
            self._end(microphone)

    def _prepare(self, config: WorkerConfig | None) -> None:
        """Loads models only while something is listened to."""
        classifier, self._classifier = self._classifier, None
        if config is None:
            return
        try:
            models = self._loader.load(config.settings)
        except ModelError:  # the loader has reported it, and will try again
            return
        today = datetime.now(UTC).date()
        if classifier is None or classifier.config is not config or self._made_for != (models, today):
            classifier, self._made_for = SoundClassifier(models, config, today), (models, today)
        self._classifier = classifier

    def _listen(self, chunk: Chunk, classifier: SoundClassifier) -> None:
        microphone = chunk.microphone
        detector = self._detectors.get(microphone)
        if detector and (
            abs(chunk.at - detector.now) > STREAM_TIMEOUT or detector.classifier.model is not classifier.model
        ):
            self._end(microphone)
        if microphone not in self._detectors:
            self._detectors[microphone] = BoutDetector(classifier, chunk.at)
        detector = self._detectors[microphone]
        detector.classifier = classifier
        self._announce(microphone, detector, detector.feed(chunk.samples, chunk.rate))
        self._last_chunk[microphone] = time.monotonic()

    def _end(self, microphone: str) -> None:
        detector = self._detectors.pop(microphone)
        self._announce(microphone, detector, detector.finish())

    def _announce(self, microphone: str, detector: BoutDetector, ended: list[tuple[OpenBout, Answer]]) -> None:
        settings = self.config.settings
        for bout, answer in ended:
            if answer.species and answer.species not in settings.species.block:
                self._send(make_bout(microphone, bout, answer, detector.classifier.model, settings.privacy))
