"""Training tracks for the scorer: what the pipeline makes of the data, each part with a head that has not seen it."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import cv2
import numpy as np

from benchmarks.clips import EMPTY_AT
from benchmarks.clips import empty_view as empty_view_of
from benchmarks.data import (
    CAMERAS,
    FOLDS,
    WORK,
    at_the_lens,
    bird_photos,
    fold,
    labels,
    made_small,
    of_camera,
    read,
    small_and_grey,
    web_photos,
)
from benchmarks.folds import models_without
from benchmarks.footage.generate import SIZE, generate, scene_for
from benchmarks.footage.sprites import posed, sprites
from ornimetrics.capture.files import is_photo
from ornimetrics.capture.frames import PhotoFrame
from ornimetrics.capture.photos import read_photo
from ornimetrics.capture.sample import paste
from ornimetrics.evaluation.labels import Label
from ornimetrics.evidence.sense import NOTHING, Snapshot
from ornimetrics.geometry import Box
from ornimetrics.kinds import Kind
from ornimetrics.settings.model import Camera
from ornimetrics.sight.classification.prediction import Cues
from ornimetrics.sight.context import CameraContext
from ornimetrics.sight.files.analyzer import FileAnalyzer
from ornimetrics.sight.files.bursts import bursts, empty_view, same_view
from ornimetrics.sight.frame_pair import FramePair
from ornimetrics.sight.imaging import from_jpeg, resized, to_jpeg
from ornimetrics.sight.labels import PERSON
from ornimetrics.sight.pipeline import Pipeline
from ornimetrics.sight.trace import Trace

WEATHER_SEED, WEATHER_FILES = 1, 24
WEATHER = WORK / f"weather-{WEATHER_SEED}"
WALKERS = Path("/usr/share/doc/opencv-doc/examples/data/vtest.avi")
WALKERS_FOLD = 3  # not that of the other camera with people
PHOTOS_OF_A_KIND = 10  # in each fold
Truth = Callable[[Cues], str | None]  # what a crop shows; None if that is not known


@dataclass(frozen=True)
class Example:
    """One track: each set of its crops that was scored."""

    label: str
    origin: str
    name: str
    steps: list[tuple[Cues, ...]]


def generate_weather() -> None:
    generate(WEATHER, WEATHER_SEED, WEATHER_FILES / 12)


def examples(in_fold: int) -> list[Example]:
    sight = FileAnalyzer(models_without(in_fold, fitted=False), Snapshot(), explain=True)
    parts = (_clips, _bursts, _fixed_cameras, _web_photos, _weather, _against_the_light)
    return [example for part in parts for example in part(sight, in_fold)]


def _of_fold(chosen: Iterable[Label], in_fold: int) -> list[Label]:
    return [label for label in chosen if fold(label) == in_fold]


def _clips(sight: FileAnalyzer, in_fold: int) -> Iterator[Example]:
    for label in _of_fold((*labels("clips"), *labels("fixed-cameras")), in_fold):
        if not is_photo(label.path):
            yield from _unboxed(sight.analyze(label.path).traces, label, "clip")
    if in_fold == WALKERS_FOLD:
        walkers = [
            trace for trace in sight.analyze(WALKERS).traces if any(_is_person(step.crops[-1]) for step in trace.steps)
        ]
        yield from _labelled(walkers[:25], lambda _: Kind.PERSON, "camera", WALKERS.name)


def _bursts(sight: FileAnalyzer, in_fold: int) -> Iterator[Example]:
    """Each as a burst, as a video of a frame a second, and some of its photos alone."""
    for name, group in groupby(_of_fold(labels("camera-traps"), in_fold), lambda label: label.columns["sequence"]):
        burst = list(group)
        photos = [read_photo(label.path) for label in burst]
        frames, view = [photo.frame for photo in photos], empty_view(photos)
        pipeline, context = Pipeline(empty_view=view), _context(in_fold)
        results = [each for at, frame in enumerate(frames) for each in pipeline.see(FramePair(at, frame), context)]
        traces = [trace for result in (*results, *pipeline.close()) for trace, _ in result.traces]
        traces += (trace for analysis in sight.burst(frames, view) for trace in analysis.traces)
        yield from _labelled(traces, lambda crop, burst=burst: _by_boxes(crop, burst[int(crop.at)]), "camera", name)
        for label, frame in list(zip(burst, frames, strict=True))[::3]:
            yield from _labelled(
                sight.burst([frame])[0].traces, lambda crop, label=label: _by_boxes(crop, label), "still", name
            )


def _fixed_cameras(sight: FileAnalyzer, in_fold: int) -> Iterator[Example]:
    """As folders, and some of those that make runs also alone."""
    chosen = _of_fold((*labels("fixed-cameras"), *labels("empty")[::2]), in_fold)
    web = {label.path for label in of_camera("web-hedgehogs", "raccoon-crops", "desert-crops")}
    by_path = {label.path: label for label in chosen if is_photo(label.path) and label.path not in web}
    for run in same_view(map(read_photo, by_path)):
        for burst in bursts(run):
            traces = [
                trace for each in sight.burst([one.frame for one in burst], empty_view(run)) for trace in each.traces
            ]
            yield from _unboxed(traces, by_path[burst[0].path], "camera" if len(run) > 1 else "still")
        for photo in run[::2] if len(run) > 1 else ():
            yield from _unboxed(sight.burst([photo.frame])[0].traces, by_path[photo.path], "still")


def _web_photos(sight: FileAnalyzer, in_fold: int) -> Iterator[Example]:
    """A photo's first track is its animal, however poor the picture."""
    counts: Counter[Kind] = Counter()
    mammals = _of_fold((*web_photos(), *of_camera("raccoon-crops", "desert-crops")[::6]), in_fold)[::-1]
    mammals = [label for label in mammals if counts.update([label.kind]) or counts[label.kind] <= PHOTOS_OF_A_KIND]
    birds = _of_fold(bird_photos(garden=False)[::4], in_fold)
    for chosen, changes in ((mammals, (small_and_grey,)), (birds, (at_the_lens, lambda photo: made_small(photo, 66)))):
        for label in chosen:
            photo = read(label.path)
            for picture in (photo, *(change(photo) for change in changes)):
                traces = [trace for trace in sight.burst([PhotoFrame(picture)])[0].traces if trace.steps]
                best = sorted(traces, key=lambda trace: -trace.steps[-1].score.p_animal)[:1]
                yield from _labelled(best, lambda _, label=label: label.kind, "web", label.columns["file"])


def _weather(sight: FileAnalyzer, in_fold: int) -> Iterator[Example]:
    for index in range(in_fold, WEATHER_FILES, FOLDS):
        stays, path = scene_for(WEATHER_SEED, index).stays, WEATHER / f"{WEATHER_SEED}-{index:03}.mp4"

        def truth(crop: Cues, stays: list = stays) -> str | None:
            there = [(stay.sprite.label.kind, box) for stay in stays if (box := stay.box(crop.at))]
            return _by_overlap(crop.proposal.box.scaled(*SIZE), *there[0]) if there else NOTHING

        yield from _labelled(sight.analyze(path).traces, truth, "generated", path.name)


def _against_the_light(_: FileAnalyzer, in_fold: int) -> Iterator[Example]:
    """Small, dark and hunched, as a window feeder shows its visitors. Most are birds, as they are there."""
    rng, context = np.random.default_rng(in_fold), _context(in_fold)
    views = [name for name in EMPTY_AT if name.startswith(CAMERAS[in_fold]) and not name.startswith("night")]
    for kind in (*[Kind.BIRD] * 8, Kind.SQUIRREL, Kind.RODENT) * 7:
        view = resized(empty_view_of(rng.choice(views)), 320, 240)
        cast = [sprite for sprite in sprites(in_fold) if sprite.label.kind is kind]
        rgba, place = cast[rng.integers(len(cast))].rgba.copy(), rng.uniform((80, 70), (240, 170))
        rgba[..., :3] = rgba[..., :3] * rng.uniform(0.04, 0.3)
        pixels, hunch, pipeline, results = (
            rng.uniform(45, 90),
            rng.uniform(0.9, 1.7),
            Pipeline(empty_view=PhotoFrame(view)),
            [],
        )
        for index in range(6):
            frame = view.copy()
            paste(frame, posed(rgba, pixels, rng.normal(0, 30), hunch), tuple(place + rng.normal(0, 3, 2)))
            frame = from_jpeg(to_jpeg(cv2.GaussianBlur(frame, (0, 0), 0.8), 60))
            results += pipeline.see(FramePair(index * 0.4, PhotoFrame(frame)), context)
        traces = [trace for result in (*results, *pipeline.close()) for trace, _ in result.traces]
        animal = Box.around(tuple(place), pixels, pixels).scaled(1 / 320, 1 / 240)
        yield from _labelled(
            traces,
            lambda crop, kind=kind, animal=animal: _by_overlap(crop.proposal.box, kind, animal),
            "backlit",
            "backlit",
        )


def _context(in_fold: int) -> CameraContext:
    return CameraContext(Camera("", "", ""), models_without(in_fold, fitted=False))


def _by_overlap(box: Box, kind: str, *animals: Box) -> str | None:
    if any(box.iou(animal) > 0.2 for animal in animals):
        return kind
    return None if any(box.grown(1.3).overlap(animal) for animal in animals) else NOTHING


def _by_boxes(crop: Cues, label: Label) -> str | None:
    """A frame without a box may still hold an animal, and the labellers missed or misplaced some boxes."""
    truth = _by_overlap(crop.proposal.box, label.kind, *label.boxes) if label.boxes else None
    return None if truth == NOTHING and (label.kind is Kind.BIRD or crop.proposal.animal_score > 0.5) else truth


def _is_person(crop: Cues) -> bool:
    return crop.proposal.is_person and crop.proposal.score > 0.5


def _unboxed(traces: Sequence[Trace], label: Label, origin: str) -> Iterator[Example]:
    """Model-labelled: in a file of one animal, a track is that animal if any of its crops plainly shows one."""

    def is_plain(crop: Cues) -> bool:
        return (
            sum((crop.proposal.score > 0.5, crop.head[-1] < 0.1 or crop.opinion[PERSON] > 0.5, crop.opinion[-1] < 0.1))
            > 1
        )

    if label.kind:
        traces = [trace for trace in traces if any(is_plain(step.crops[-1]) for step in trace.steps)]
    # A track that has lost its animal goes on for a crop or two, which show nothing.
    return _labelled(
        traces,
        lambda crop: (label.kind or NOTHING) if not label.kind or crop.top_score + crop.proposal.score > 0.3 else None,
        origin,
        label.columns["file"],
    )


def _labelled(traces: Iterable[Trace], truth: Truth, origin: str, name: str) -> Iterator[Example]:
    for trace in traces:
        steps: dict[str, list[tuple[Cues, ...]]] = {}
        for crops in dict.fromkeys(each for step in trace.steps for each in (step.crops, step.crops[-1:])):
            truths = set(map(truth, crops))
            if label := next(iter(truths - {None, NOTHING}), None if None in truths else NOTHING):
                steps.setdefault(str(label), []).append(crops)
        yield from (Example(label, origin, name, each) for label, each in steps.items())
