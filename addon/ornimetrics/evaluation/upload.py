"""Examines an upload, in a process that the core starts for it and ends after it. The cameras never share its fate."""

import contextlib
import os
import re
import resource
from datetime import date
from pathlib import Path

from ornimetrics.capture.files import is_photo
from ornimetrics.capture.times import capture_time
from ornimetrics.capture.tracks import tracks_of
from ornimetrics.errors import MediaError, ModelError
from ornimetrics.messages.finding import AnalyzeFile, Finding
from ornimetrics.messages.sense import Send, WorkerConfig

MAX_BYTES = 2_000_000_000
NICENESS = 10


class UploadAnalyzer:
    """To the core it is a sense. It imports only those that the file needs."""

    def __init__(self, config: WorkerConfig, send: Send) -> None:
        self._config, self._send = config, send
        os.nice(NICENESS)
        with contextlib.suppress(OSError):  # a machine that runs out of memory ends this process first
            Path("/proc/self/oom_score_adj").write_text("1000", encoding="ascii")

    def apply(self, config: WorkerConfig) -> None:
        self._config = config

    def answer(self, request: object) -> tuple[Finding, ...]:
        assert isinstance(request, AnalyzeFile)
        try:
            tracks = tracks_of(request.path)
            seen = self._look(request) if tracks.picture else ()
            return seen + (self._listen(request, of_video=tracks.picture) if tracks.sound else ())
        except MemoryError:
            raise MediaError(f"{request.path}: it needs over {MAX_BYTES / 1e9:g} GB of memory to examine.") from None

    def stalled(self) -> bool:
        return False  # the request has a timeout

    def close(self) -> None:
        """It holds nothing that outlives the process."""

    def _listen(self, request: AnalyzeFile, *, of_video: bool) -> tuple[Finding, ...]:
        from ornimetrics.evaluation.sound_track import heard_in_video  # noqa: PLC0415
        from ornimetrics.sound.files import RecordingAnalyzer  # noqa: PLC0415

        _limit_memory()
        analyzer, path, day = RecordingAnalyzer(self._config, self._send), request.path, _day(request)
        return heard_in_video(analyzer, path, day) if of_video else tuple(analyzer.analyze(path, day))

    def _look(self, request: AnalyzeFile) -> tuple[Finding, ...]:
        import cv2  # noqa: PLC0415

        from ornimetrics.capture.photos import read_photo  # noqa: PLC0415
        from ornimetrics.sight.files.analyzer import FileAnalyzer  # noqa: PLC0415
        from ornimetrics.sight.loading import SightModelLoader  # noqa: PLC0415

        cv2.setNumThreads(1)
        _limit_memory()
        # First, so that a huge photo has shrunk before the models come.
        photo = read_photo(request.path) if is_photo(request.path) else None
        day = _day(request)
        loader = SightModelLoader(self._send, live=True)
        models = loader.refresh(self._config.settings)
        while loader.fetching:  # each call waits a little
            models = loader.refresh(self._config.settings)
        if models is None:
            raise ModelError("The recognition model could not be downloaded.")
        analyzer = FileAnalyzer(models, self._config, day)
        return tuple((analyzer.photos([photo])[0] if photo else analyzer.analyze(request.path)).findings)


def _day(request: AnalyzeFile) -> date | None:
    captured = capture_time(request.path, is_photo=is_photo(request.path))
    return request.day or (captured.date() if captured else None)


def _limit_memory() -> None:
    """On top of what the libraries have reserved, which grows with the machine's cores and is mostly never used."""
    reserved = re.search(r"VmData:\s*(\d+) kB", Path("/proc/self/status").read_text(encoding="utf-8"))
    limit = (int(reserved[1]) * 1024 if reserved else 0) + MAX_BYTES
    with contextlib.suppress(ValueError):  # a lower limit holds already
        resource.setrlimit(resource.RLIMIT_DATA, (limit, limit))
