"""Runs sight over videos, bursts and photos. Nothing is stored."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import date
from pathlib import Path

import av
import numpy as np

from ornimetrics.capture.files import is_photo
from ornimetrics.capture.frames import Frame
from ornimetrics.capture.packets import Packet, read_packets, video_stream
from ornimetrics.capture.photos import Photo, read_photo
from ornimetrics.capture.sources import explain, open_media
from ornimetrics.errors import MediaError
from ornimetrics.evidence.finding import Finding
from ornimetrics.evidence.sense import Snapshot
from ornimetrics.evidence.sight import Phase
from ornimetrics.geometry import Box
from ornimetrics.kinds import Kind
from ornimetrics.settings.model import Camera, Power
from ornimetrics.sight.eyes import Eyes
from ornimetrics.sight.guests import OTHER_SPECIES
from ornimetrics.sight.moment import Moment
from ornimetrics.sight.motion import small_luma
from ornimetrics.sight.networks.detector import Detection
from ornimetrics.sight.outlook import Outlook
from ornimetrics.sight.photos import animals_in
from ornimetrics.sight.streams import Streams
from ornimetrics.sight.visits import Visit
from ornimetrics.sight.watcher import Watcher

SHORTEST_BURST = 3


class Collector:
    def __init__(self) -> None:
        self.findings: dict[Visit, Finding] = {}

    def announce(self, visit: Visit, phase: Phase) -> None:
        if phase is Phase.ENDED:
            best = visit.looks[0]
            self.findings[visit] = Finding(
                "sight",
                visit.answer,
                max(visit.started, 0),
                visit.last_seen,
                best.box,
                best.pixels,
                best.infrared,
                best.at,
            )
            visit.best_frame = visit.shown = None
            visit.looks.clear()
            visit.recent.clear()

    def still(self, visit: Visit, at: float, seconds: float) -> None:
        """Welfare is judged on a station's own cameras only."""

    def examined(self, moment: Moment, frame: Frame, window: Box, found: Sequence[Detection]) -> None:
        """No picture is kept, so people need no watching."""


class FileAnalyzer:
    def __init__(self, eyes: Eyes, snapshot: Snapshot, day: date | None = None) -> None:
        self._outlook = Outlook(Camera("file", "File", ""), eyes, snapshot, lambda _: day)

    def analyze(self, path: Path, progress: Callable[[float], None] | None = None) -> list[Finding]:
        return self.photos([read_photo(path)])[0] if is_photo(path) else self._video(path, progress)

    def photos(self, run: Sequence[Photo]) -> list[list[Finding]]:
        """The animals in each photo of a run. In a burst they are found by their motion, and judged over all of it."""
        burst = len(run) >= SHORTEST_BURST
        moving = self._burst(run) if burst else [[] for _ in run]
        answers = {finding.answer.kind: finding.answer for findings in moving for finding in findings}

        def still_in(photo: Photo) -> list[Finding]:
            found = animals_in(photo.frame, self._outlook.eyes, self._outlook.circumstances(0), wary=burst)
            if not answers:
                return found
            return [replace(one, answer=answers[one.answer.kind]) for one in found if one.answer.kind in answers]

        return [
            [self._named_alone(photo, finding) for finding in findings] or still_in(photo)
            for photo, findings in zip(run, moving, strict=True)
        ]

    def _named_alone(self, photo: Photo, finding: Finding) -> Finding:
        """Snapshots of one feeder look like a burst, though each may show another bird."""
        if finding.answer.kind is not Kind.BIRD or finding.box is None:
            return finding
        for own in animals_in(photo.frame, self._outlook.eyes, self._outlook.circumstances(0)):
            other = own.answer.species not in {None, finding.answer.species} and own.answer.confidence >= OTHER_SPECIES
            if other and own.box and own.box.iou(finding.box):
                return own
        return finding

    def _burst(self, run: Sequence[Photo]) -> list[list[Finding]]:
        collector = Collector()
        watcher = Watcher(self._outlook, collector)
        watcher.prime(np.median([small_luma(photo.frame.luma) for photo in run], axis=0).astype(np.float32))
        boxes: list[dict[Visit, Box]] = []
        for second, photo in enumerate(run):
            watcher.see(Moment(second, photo.frame))
            boxes.append({visit: visit.box for visit in watcher.guests.visits if visit.last_seen == second})
        watcher.close()
        for visit, finding in collector.findings.items():  # it was there before it was recognised
            for second in range(int(finding.start), int(visit.path[0].at) if visit.path else 0):
                boxes[second].setdefault(visit, finding.box or visit.box)
        return [
            [
                replace(collector.findings[visit], start=0, end=0, shown_at=0, box=box)
                for visit, box in seen.items()
                if visit in collector.findings
            ]
            for seen in boxes
        ]

    def _video(self, path: Path, progress: Callable[[float], None] | None) -> list[Finding]:
        collector = Collector()
        watcher = Watcher(self._outlook, collector)
        saver = self._outlook.snapshot.settings.power is Power.SAVER

        def see(moment: Moment) -> None:
            watcher.see(moment)
            streams.keys_only = saver and not watcher.is_busy

        streams = Streams(see, threads=1 if saver else 0)
        for packet in _packets(path, progress):
            streams.main(packet)
        streams.finish()
        if watcher.scene is None:
            raise MediaError(f"{path}: it holds no picture that can be decoded.")
        watcher.close()
        return sorted(collector.findings.values(), key=lambda finding: finding.start)


def _packets(path: Path, progress: Callable[[float], None] | None) -> Iterator[Packet]:
    with open_media(str(path)) as container:
        seconds, count = (container.duration or 0) / av.time_base, 0
        try:
            for count, packet in enumerate(read_packets(container, video_stream(container, str(path))), 1):  # noqa: B007
                yield packet
                if progress and seconds:
                    progress(min(packet.at / seconds, 1))
        except (av.FFmpegError, OSError) as error:
            if not count or not isinstance(error, av.InvalidDataError | EOFError):  # a file cut short gives what it has
                raise explain(str(path), error) from None
