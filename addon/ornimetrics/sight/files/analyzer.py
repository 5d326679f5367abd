"""Runs the pipeline over a video, or a run of photos."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from pathlib import Path

import av

from ornimetrics.capture.files import is_photo
from ornimetrics.capture.frames import Frame
from ornimetrics.capture.packets import Packet, read_packets, video_stream
from ornimetrics.capture.photos import Photo, read_photo
from ornimetrics.capture.sources import explain, open_media
from ornimetrics.errors import MediaError
from ornimetrics.geometry import Box
from ornimetrics.messages.finding import Finding
from ornimetrics.messages.sense import WorkerConfig
from ornimetrics.messages.sight import Phase
from ornimetrics.settings.model import Camera, Power
from ornimetrics.sight.context import CameraContext
from ornimetrics.sight.files.bursts import bursts, empty_view
from ornimetrics.sight.frame_pair import FramePair
from ornimetrics.sight.live.streams import Streams
from ornimetrics.sight.models import Models
from ornimetrics.sight.pipeline import Pipeline, Result, Stay
from ornimetrics.sight.trace import Trace
from ornimetrics.sight.visits import VisitState


@dataclass
class Analysis:
    """Of one file."""

    findings: list[Finding] = field(default_factory=list)
    traces: list[Trace] = field(default_factory=list)  # in a burst, of the tracks that began in this photo


class FileAnalyzer:
    def __init__(self, models: Models, config: WorkerConfig, day: date | None = None, *, explain: bool = False) -> None:
        """Traces are kept only to `explain`: a long video has very many."""
        self._context, self._explain = (
            CameraContext(Camera("file", "File", ""), models, config, lambda _: day),
            explain,
        )

    def analyze(self, path: Path, progress: Callable[[float], None] | None = None) -> Analysis:
        return self.photos([read_photo(path)])[0] if is_photo(path) else self._video(path, progress)

    def photos(self, run: Sequence[Photo], days: Mapping[Path, date] | None = None) -> list[Analysis]:
        """One for each photo of a run of one view. An animal is judged over all of its burst.

        `days` replace the analyzer's own, since a run may span seasons.
        """
        view, analyses = empty_view(run), []
        for burst in bursts(run):
            analyses += self.burst([photo.frame for photo in burst], view, (days or {}).get(burst[0].path))
        return analyses

    def burst(self, frames: Sequence[Frame], view: Frame | None = None, day: date | None = None) -> list[Analysis]:
        """The frames are taken to be a second apart."""
        pipeline, analyses = Pipeline(empty_view=view), [Analysis() for _ in frames]
        context = replace(self._context, day_of=lambda _: day) if day else self._context
        results: list[Result] = []
        boxes: list[dict[Stay, Box]] = []
        for second, frame in enumerate(frames):
            results += pipeline.see(FramePair(second, frame, photo=True), context)
            boxes.append({stay: stay.box for stay in pipeline.stays.values() if stay.visit.last_seen == second})
        results += pipeline.close()
        for visit, stay in _ended(results):
            finding = replace(_finding(visit, stay), start=0, end=0, shown_at=0)
            for second in range(int(visit.started), int(visit.last_seen) + 1):
                if stay in boxes[second] or second <= stay.path[0].at:  # it was there before it was recognised
                    analyses[second].findings.append(replace(finding, box=boxes[second].get(stay, finding.box)))
        for trace in self._traces(results):
            analyses[int(trace.start)].traces.append(trace)
        return analyses

    def _traces(self, results: Sequence[Result]) -> list[Trace]:
        return [trace for result in results for trace, _ in result.traces] if self._explain else []

    def _video(self, path: Path, progress: Callable[[float], None] | None) -> Analysis:
        pipeline, analysis = Pipeline(), Analysis()
        saver = self._context.config.settings.power is Power.SAVER

        def collect(results: Sequence[Result]) -> None:
            analysis.findings += (_finding(*each) for each in _ended(results))
            analysis.traces += self._traces(results)

        def see(pair: FramePair) -> None:
            collect(pipeline.see(pair, self._context))
            streams.saving = saver and not pipeline.is_busy

        streams = Streams(see, threads=1 if saver else 0)
        for packet in file_packets(path, progress):
            streams.main(packet)
        streams.finish()
        if pipeline.tracker is None:
            raise MediaError(f"{path}: it holds no picture that can be decoded.")
        collect(pipeline.close())
        analysis.findings.sort(key=lambda finding: finding.start)
        return analysis


def _ended(results: Sequence[Result]) -> list[tuple[VisitState, Stay]]:
    return [(visit, stay) for result in results for visit, stay in result.messages if visit.phase is Phase.ENDED]


def _finding(visit: VisitState, stay: Stay) -> Finding:
    best = stay.best[0]
    start = max(visit.started, 0)
    return Finding(
        "sight", visit.answer, start, visit.last_seen, best.box, best.cues.pixels, best.cues.infrared, best.at
    )


def file_packets(path: Path, progress: Callable[[float], None] | None = None, rotate: int = 0) -> Iterator[Packet]:
    with open_media(str(path)) as container:
        seconds, count = (container.duration or 0) / av.time_base, 0
        try:
            packets = read_packets(container, video_stream(container, str(path)), rotate=rotate)
            for count, packet in enumerate(packets, 1):  # noqa: B007
                yield packet
                if progress and seconds:
                    progress(min(packet.at / seconds, 1))
        except (av.FFmpegError, OSError) as error:
            if not count or not isinstance(error, av.InvalidDataError | EOFError):  # a file cut short gives what it has
                raise explain(str(path), error) from None
