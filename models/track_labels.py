"""Labels the tracks that the pipeline leaves."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from benchmarks.folds import models_without
from ornimetrics.capture.frames import Frame
from ornimetrics.geometry import Box
from ornimetrics.messages.sense import NOTHING
from ornimetrics.settings.model import Camera
from ornimetrics.sight.classification.prediction import Cues
from ornimetrics.sight.context import CameraContext
from ornimetrics.sight.frame_pair import FramePair
from ornimetrics.sight.pipeline import Pipeline
from ornimetrics.sight.trace import Trace

Truth = Callable[[Cues], str | None]  # what a crop shows; None if that is not known


@dataclass(frozen=True)
class TrackExample:
    """One track: each set of its crops that was scored."""

    label: str
    origin: str
    name: str
    steps: list[tuple[Cues, ...]]


def traces_of(frames: Iterable[Frame], seconds: float, view: Frame | None, in_fold: int) -> list[Trace]:
    """As a video, with frames that many seconds apart."""
    pipeline, context = (
        Pipeline(empty_view=view),
        CameraContext(Camera("", "", ""), models_without(in_fold, fitted=False)),
    )
    results = [
        each for index, frame in enumerate(frames) for each in pipeline.see(FramePair(index * seconds, frame), context)
    ]
    return [trace for result in (*results, *pipeline.close()) for trace, _ in result.traces]


def by_overlap(box: Box, kind: str, *animals: Box) -> str | None:
    if any(box.iou(animal) > 0.2 for animal in animals):
        return kind
    return None if any(box.grown(1.3).overlap(animal) for animal in animals) else NOTHING


def labelled(traces: Iterable[Trace], truth: Truth, origin: str, name: str) -> Iterator[TrackExample]:
    for trace in traces:
        steps: dict[str, list[tuple[Cues, ...]]] = {}
        for crops in dict.fromkeys(each for step in trace.steps for each in (step.crops, step.crops[-1:])):
            truths = set(map(truth, crops))
            if label := next(iter(truths - {None, NOTHING}), None if None in truths else NOTHING):
                steps.setdefault(str(label), []).append(crops)
        yield from (TrackExample(label, origin, name, each) for label, each in steps.items())
