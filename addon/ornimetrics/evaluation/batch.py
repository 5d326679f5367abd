"""Runs the right sense over each of many files. One bad file does not stop the others."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import groupby
from pathlib import Path

import cv2

from ornimetrics.capture.files import is_photo, is_recording
from ornimetrics.capture.photos import Photo, read_photo
from ornimetrics.capture.sources import open_media
from ornimetrics.errors import MediaError, ModelError
from ornimetrics.messages.finding import Finding
from ornimetrics.messages.sense import Send, WorkerConfig
from ornimetrics.sight.files.analyzer import Analysis, FileAnalyzer
from ornimetrics.sight.files.bursts import same_view
from ornimetrics.sight.loading import SightModelLoader
from ornimetrics.sight.models import Models
from ornimetrics.sight.trace import Trace
from ornimetrics.sound.files import RecordingAnalyzer

Progress = Callable[[float], None]
WORKERS = min(len(os.sched_getaffinity(0)), 4)


@dataclass(frozen=True)
class Outcome:
    path: Path
    findings: tuple[Finding, ...] = ()
    traces: tuple[Trace, ...] = ()
    error: MediaError | None = None

    @classmethod
    def of(cls, path: Path, analysis: Analysis) -> "Outcome":
        return cls(path, tuple(analysis.findings), tuple(analysis.traces))


class Batch:
    """Models load when the first file needs them."""

    def __init__(
        self,
        config: WorkerConfig,
        send: Send,
        day: date | None = None,
        models: Models | None = None,
        *,
        explain: bool = False,
    ) -> None:
        cv2.setNumThreads(1)
        self.config, self._send, self._day = config, send, day
        self._loader, self._models, self._explain = SightModelLoader(send), models, explain

    def run(self, paths: Iterable[Path], progress: Progress | None = None) -> Iterator[Outcome]:
        """`progress` is told how far the present video or recording has got."""
        for photos, group in groupby(paths, is_photo):
            if photos:
                yield from self._photos(group)
                continue
            for path in group:
                try:
                    yield self._timed_media(path, progress)
                except MediaError as error:
                    yield Outcome(path, error=error)

    @property
    def _sight(self) -> FileAnalyzer:
        models = self._models or self._loader.refresh(self.config.settings)
        if models is None:
            raise ModelError("Photos and videos cannot be analysed without the backbone model.")
        return FileAnalyzer(models, self.config, self._day, explain=self._explain)

    @cached_property
    def _sound(self) -> RecordingAnalyzer:
        return RecordingAnalyzer(self.config, self._send)

    def _timed_media(self, path: Path, progress: Progress | None) -> Outcome:
        with open_media(str(path)) as container:
            sound = is_recording(path) or (container.streams.audio and not container.streams.video)
        if sound:
            return Outcome(path, tuple(self._sound.analyze(path, self._day, progress)))
        return Outcome.of(path, self._sight.analyze(path, progress))

    def _photos(self, paths: Iterable[Path]) -> Iterator[Outcome]:
        failed: list[Outcome] = []

        def readable() -> Iterator[Photo]:
            for path in paths:
                try:
                    yield read_photo(path)
                except MediaError as error:
                    failed.append(Outcome(path, error=error))

        def outcomes(sight: FileAnalyzer, run: list[Photo]) -> list[Outcome]:
            return [Outcome.of(photo.path, found) for photo, found in zip(run, sight.photos(run), strict=True)]

        with ThreadPoolExecutor(WORKERS) as pool:
            pending: deque[Future[list[Outcome]]] = deque()
            for run in same_view(readable()):
                pending.append(pool.submit(outcomes, self._sight, run))
                if len(pending) > WORKERS:  # so that photos are not read faster than they are looked at
                    yield from pending.popleft().result()
            for waiting in pending:
                yield from waiting.result()
        yield from failed
