"""Runs the right sense over each of many files. One bad file does not stop the others."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from datetime import date, datetime
from functools import cached_property
from itertools import groupby
from pathlib import Path

import cv2

from ornimetrics.capture.files import is_photo
from ornimetrics.capture.photos import Photo, read_photo
from ornimetrics.capture.times import capture_time
from ornimetrics.capture.tracks import tracks_of
from ornimetrics.errors import MediaError, ModelError
from ornimetrics.evaluation.sound_track import heard_in_video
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
    captured: datetime | None = None  # as the file says
    sound_only: bool = False

    @classmethod
    def of(cls, path: Path, analysis: Analysis, captured: datetime | None = None) -> "Outcome":
        return cls(path, tuple(analysis.findings), tuple(analysis.traces), captured=captured)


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
        thorough: bool = False,
    ) -> None:
        """With `thorough`, a video's sound is heard too, and a file's capture time gives the day if none is given."""
        self._thorough = thorough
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

    def _sight(self, day: date | None) -> FileAnalyzer:
        models = self._models or self._loader.refresh(self.config.settings)
        if models is None:
            raise ModelError("Photos and videos cannot be analysed without the backbone model.")
        return FileAnalyzer(models, self.config, day, explain=self._explain)

    @cached_property
    def _sound(self) -> RecordingAnalyzer:
        return RecordingAnalyzer(self.config, self._send)

    def _captured(self, path: Path) -> datetime | None:
        return capture_time(path, is_photo=is_photo(path)) if self._thorough else None

    def _timed_media(self, path: Path, progress: Progress | None) -> Outcome:
        tracks, captured = tracks_of(path), self._captured(path)
        day = self._day or (captured.date() if captured else None)
        if not tracks.picture:
            return Outcome(path, tuple(self._sound.analyze(path, day, progress)), captured=captured, sound_only=True)
        analysis = self._sight(day).analyze(path, progress)
        if tracks.sound and self._thorough:
            analysis.findings += heard_in_video(self._sound, path, day)
        return Outcome.of(path, analysis, captured)

    def _photos(self, paths: Iterable[Path]) -> Iterator[Outcome]:
        failed: list[Outcome] = []

        def readable() -> Iterator[Photo]:
            for path in paths:
                try:
                    yield read_photo(path)
                except MediaError as error:
                    failed.append(Outcome(path, error=error))

        def outcomes(sight: FileAnalyzer, run: list[Photo]) -> list[Outcome]:
            times = {photo.path: self._captured(photo.path) for photo in run}
            days = {path: taken.date() for path, taken in times.items() if taken and not self._day}
            analyses = zip(run, sight.photos(run, days), strict=True)
            return [Outcome.of(photo.path, found, times[photo.path]) for photo, found in analyses]

        with ThreadPoolExecutor(WORKERS) as pool:
            pending: deque[Future[list[Outcome]]] = deque()
            for run in same_view(readable()):
                pending.append(pool.submit(outcomes, self._sight(self._day), run))
                if len(pending) > WORKERS:  # so that photos are not read faster than they are looked at
                    yield from pending.popleft().result()
            for waiting in pending:
                yield from waiting.result()
        yield from failed
