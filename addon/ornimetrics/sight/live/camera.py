"""A live camera: its feeds, the thread that works through their packets, and its reports."""

import queue
import threading
import time
from collections.abc import Callable
from dataclasses import replace
from datetime import date

from ornimetrics.arrays import Floats
from ornimetrics.capture.feed import Feed
from ornimetrics.capture.frames import Frame
from ornimetrics.capture.packets import Packet
from ornimetrics.capture.sample import sample_footage
from ornimetrics.errors import MediaError, ModelError
from ornimetrics.inference.manifest import choose
from ornimetrics.inference.store import fetch
from ornimetrics.messages.sense import Send, WorkerConfig
from ornimetrics.messages.sight import CameraAudio, Still, TakeStill, TrackedBox
from ornimetrics.settings.model import SAMPLE_SOURCE, Camera
from ornimetrics.sight.context import CameraContext
from ornimetrics.sight.live.camera_pipeline import CameraPipeline
from ornimetrics.sight.live.health_reports import HealthReports
from ornimetrics.sight.media.stills import still_of
from ornimetrics.sight.models import Models

BEHIND, FAR_BEHIND = 1.5, 8.0  # seconds that a packet has waited
DOZE = 0.2  # seconds between bouts of work while nothing is in view: decoding a few packets in a row costs less
MAX_WAITING = 3000  # packets
SILENCE = 12.0  # seconds without a packet; then open visits end
Work = Callable[[], None]


def resolve(source: str) -> str:
    if source != SAMPLE_SOURCE:
        return source
    try:
        return str(sample_footage(fetch(choose("sample", {}))["photo"]))
    except (ModelError, OSError) as error:
        raise MediaError(f"The sample camera cannot run: {error}") from error


class LiveCamera:
    def __init__(self, camera: Camera, models: Models, config: WorkerConfig, send: Send) -> None:
        self.camera = camera
        self.busy_since: float | None = None
        self._send = send
        self._pipeline = CameraPipeline(CameraContext(camera, models, config, date.fromtimestamp, live=True), send)
        self._work: queue.Queue[tuple[float, Work | None]] = queue.Queue(MAX_WAITING)
        self._reports, self._heard = HealthReports(self._pipeline), time.monotonic()
        self._main = Feed(
            lambda: resolve(camera.source),
            lambda packet: self._later(lambda: self._take_main(packet)),
            self._hear if camera.listen else None,
            repeat=camera.source == SAMPLE_SOURCE,
            rotate=camera.rotate,
            snapshot_seconds=camera.snapshot_seconds,
        )
        self._substream = None
        if source := camera.substream:
            self._substream = Feed(
                lambda: source,
                lambda packet: self._later(lambda: self._take_substream(packet)),
                rotate=camera.rotate,
                snapshot_seconds=camera.snapshot_seconds,
            )
        self._thread = threading.Thread(target=self._run, name=f"camera {camera.id}", daemon=True)
        self._thread.start()

    def adopt(self, camera: Camera, models: Models, config: WorkerConfig) -> bool:
        """Whether it can go on with these. If not, it must be started again."""
        context = self._pipeline.context
        # Open visits hold one species model's scores, which another's cannot be added to.
        if _feeds(camera) != _feeds(self.camera) or models.namer.species != context.models.namer.species:
            return False
        self._pipeline.context = replace(context, camera=camera, models=models, config=config)
        return True

    def is_alive(self) -> bool:
        return all(part.is_alive() for part in (self._thread, self._main, self._substream) if part)

    def still(self, request: TakeStill) -> Still:
        reply: queue.Queue[tuple[Frame | None, tuple[TrackedBox, ...]]] = queue.Queue()
        self._later(lambda: reply.put(self._view(request)))
        try:
            frame, boxes = reply.get(timeout=FAR_BEHIND)
        except queue.Empty:
            raise MediaError("The station is too busy to take a picture now.") from None
        if frame is None or self._problem:
            raise MediaError(self._problem or "The camera has not sent a picture yet.")
        return still_of(frame, request.max_width, request.focus, boxes)

    def close(self) -> None:
        for feed in filter(None, (self._main, self._substream)):
            feed.close()
        self._later(None)
        self._thread.join(10)

    def _later(self, work: Work | None) -> None:
        self._work.put((time.monotonic(), work))

    def _hear(self, rate: int, samples: Floats) -> None:
        self._send(CameraAudio(self.camera.id, time.time() - len(samples) / rate, rate, samples))

    def _take_main(self, packet: Packet) -> None:
        self._heard = time.monotonic()
        self._reports.main.add(packet)
        self._pipeline.main(packet)

    def _take_substream(self, packet: Packet) -> None:
        self._heard = time.monotonic()
        self._reports.substream.add(packet)
        self._pipeline.substream(packet)

    @property
    def _problem(self) -> str | None:
        """Why neither stream comes."""
        return self._main.problem if self._substream is None or self._substream.problem else None

    def _run(self) -> None:
        pipeline = self._pipeline
        while True:
            if self._work.empty() and not pipeline.sight.is_busy:
                time.sleep(DOZE)
            try:
                queued, work = self._work.get(timeout=1)
            except queue.Empty:
                silent = time.monotonic() - self._heard > (SILENCE / 2 if self._problem else SILENCE)
                queued, work = time.monotonic(), pipeline.finish if silent else lambda: None
            self.busy_since = now = time.monotonic()
            if work is None:
                pipeline.finish()
                return
            pipeline.streams.hurried, pipeline.streams.far_behind = now - queued > BEHIND, now - queued > FAR_BEHIND
            work()
            if report := self._reports.due(self._main.problem, self._substream.problem if self._substream else None):
                self._send(report)
            self.busy_since = None

    def _view(self, request: TakeStill) -> tuple[Frame | None, tuple[TrackedBox, ...]]:
        pipeline, latest = self._pipeline, self._pipeline.streams.latest
        if latest is None:
            return None, ()
        pipeline.stirred = latest.at
        in_view = (stay for stay in pipeline.sight.stays.values() if latest.at - stay.visit.last_seen < 1)
        boxes = tuple(TrackedBox(stay.box, pipeline.context.told(stay.visit.answer)) for stay in in_view)
        enough = latest.low.width >= request.max_width and request.focus is None and not self._substream
        ring = pipeline.streams.ring
        main_is_there = ring.newest > latest.at - 1 and not pipeline.main_misses_visits
        return (None if enough or not main_is_there else ring.frame_at(ring.newest - 0.2)) or latest.low, boxes


def _feeds(camera: Camera) -> tuple[object, ...]:
    return camera.source, camera.substream, camera.listen, camera.rotate, camera.snapshot_seconds
