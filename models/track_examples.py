"""Training tracks for the scorer: what the pipeline makes of the data, each part with a head that has not seen it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path

import cv2
import numpy as np

from benchmarks.data import (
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
from models import hard_tracks
from models.track_labels import TrackExample, by_overlap, labelled, traces_of
from ornimetrics.capture.files import is_photo
from ornimetrics.capture.frames import PhotoFrame
from ornimetrics.capture.photos import read_photo
from ornimetrics.evaluation.labels import Label
from ornimetrics.geometry import WHOLE, Box
from ornimetrics.kinds import Kind
from ornimetrics.messages.sense import NOTHING, WorkerConfig
from ornimetrics.sight.classification.prediction import Cues
from ornimetrics.sight.files.analyzer import FileAnalyzer
from ornimetrics.sight.files.bursts import bursts, empty_view, same_view
from ornimetrics.sight.imaging import grey
from ornimetrics.sight.labels import PERSON
from ornimetrics.sight.trace import Trace

WEATHER_SEED, WEATHER_FILES = 1, 24
WEATHER = WORK / f"weather-{WEATHER_SEED}"
OPENCV = Path("/usr/share/doc/opencv-doc/examples/data")
WALKERS = OPENCV / "vtest.avi"
HAND, HAND_FOLD = OPENCV / "tree.avi", 5
# By fold, with each person's box (model-labelled).
PEOPLE = {
    1: ("messi5.jpg", Box(0.12, 0.17, 0.84, 0.99)),
    2: ("basketball1.png", Box(0.04, 0.16, 0.28, 0.98)),
    4: ("basketball1.png", Box(0.7, 0.03, 1, 1)),
}
WALKERS_FOLD = 3  # not that of the other camera with people
PHOTOS_OF_A_KIND = 10  # in each fold


def generate_weather() -> None:
    generate(WEATHER, WEATHER_SEED, WEATHER_FILES / 12)


def examples(in_fold: int) -> list[TrackExample]:
    sight = FileAnalyzer(models_without(in_fold, fitted=False), WorkerConfig(), explain=True)
    parts = (_clips, _people, _bursts, _fixed_cameras, _web_photos, _weather)
    real = [example for part in parts for example in part(sight, in_fold)]
    return [*real, *hard_tracks.against_the_light(in_fold), *hard_tracks.look_alikes(in_fold)]


def _of_fold(chosen: Iterable[Label], in_fold: int) -> list[Label]:
    return [label for label in chosen if fold(label) == in_fold]


def _clips(sight: FileAnalyzer, in_fold: int) -> Iterator[TrackExample]:
    for label in _of_fold((*labels("clips"), *labels("fixed-cameras")), in_fold):
        if not is_photo(label.path):
            yield from _unboxed(sight.analyze(label.path).traces, label, "clip")
    if in_fold == WALKERS_FOLD:
        walkers = [
            trace for trace in sight.analyze(WALKERS).traces if any(_is_person(step.crops[-1]) for step in trace.steps)
        ]
        yield from labelled(walkers[:25], lambda _: Kind.PERSON, "camera", WALKERS.name)


def _people(sight: FileAnalyzer, in_fold: int) -> Iterator[TrackExample]:
    """A feeder's camera seldom shows the whole of someone."""
    if in_fold == HAND_FOLD:
        traces = sight.analyze(HAND).traces
        hands = [trace for trace in traces if any(step.crops[-1].proposal.score > 0.5 for step in trace.steps)]
        yield from labelled(hands, lambda _: Kind.PERSON, "clip", HAND.name)
    if in_fold not in PEOPLE:
        return
    name, person = PEOPLE[in_fold]
    photo = read(OPENCV / name)
    for top, bottom in ((0, 1), (0, 0.5), (0.3, 0.8), (0.45, 1), (0.65, 1)):
        part = Box(-0.5, top, 1.5, bottom).within(person).intersection(WHOLE)
        picture = photo[part.scaled(photo.shape[1], photo.shape[0]).slices]
        dim = np.dstack([cv2.GaussianBlur(grey(picture), (0, 0), 1.5) // 2] * 3)
        for each in (picture, dim, made_small(picture, 100)):
            traces = [trace for trace in sight.burst([PhotoFrame(each)])[0].traces if trace.steps]
            best = sorted(traces, key=lambda trace: -trace.box.iou(person.relative_to(part)))[:1]
            yield from labelled(best, lambda _: Kind.PERSON, "still", name)


def _bursts(sight: FileAnalyzer, in_fold: int) -> Iterator[TrackExample]:
    """Each as a burst, as a video of a frame a second, and some of its photos alone."""
    for name, group in groupby(_of_fold(labels("camera-traps"), in_fold), lambda label: label.columns["sequence"]):
        burst = list(group)
        photos = [read_photo(label.path) for label in burst]
        frames, view = [photo.frame for photo in photos], empty_view(photos)
        traces = traces_of(frames, 1, view, in_fold)
        traces += (trace for analysis in sight.burst(frames, view) for trace in analysis.traces)
        yield from labelled(traces, lambda crop, burst=burst: _by_boxes(crop, burst[int(crop.at)]), "camera", name)
        for label, frame in list(zip(burst, frames, strict=True))[::3]:
            yield from labelled(
                sight.burst([frame])[0].traces, lambda crop, label=label: _by_boxes(crop, label), "still", name
            )


def _fixed_cameras(sight: FileAnalyzer, in_fold: int) -> Iterator[TrackExample]:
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


def _web_photos(sight: FileAnalyzer, in_fold: int) -> Iterator[TrackExample]:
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
                yield from labelled(best, lambda _, label=label: label.kind, "web", label.columns["file"])


def _weather(sight: FileAnalyzer, in_fold: int) -> Iterator[TrackExample]:
    for index in range(in_fold, WEATHER_FILES, FOLDS):
        stays, path = scene_for(WEATHER_SEED, index).stays, WEATHER / f"{WEATHER_SEED}-{index:03}.mp4"

        def truth(crop: Cues, stays: list = stays) -> str | None:
            there = [(stay.sprite.label.kind, box) for stay in stays if (box := stay.box(crop.at))]
            return by_overlap(crop.proposal.box.scaled(*SIZE), *there[0]) if there else NOTHING

        yield from labelled(sight.analyze(path).traces, truth, "generated", path.name)


def _by_boxes(crop: Cues, label: Label) -> str | None:
    """A frame without a box may still hold an animal, and the labellers missed or misplaced some boxes."""
    truth = by_overlap(crop.proposal.box, label.kind, *label.boxes) if label.boxes else None
    return None if truth == NOTHING and (label.kind is Kind.BIRD or crop.proposal.animal_score > 0.5) else truth


def _is_person(crop: Cues) -> bool:
    return crop.proposal.is_person and crop.proposal.score > 0.5


def _unboxed(traces: Sequence[Trace], label: Label, origin: str) -> Iterator[TrackExample]:
    """Model-labelled: in a file of one animal, a track is that animal if any of its crops plainly shows one."""

    def is_plain(crop: Cues) -> bool:
        return (
            sum((crop.proposal.score > 0.5, crop.head[-1] < 0.1 or crop.opinion[PERSON] > 0.5, crop.opinion[-1] < 0.1))
            > 1
        )

    if label.kind:
        traces = [trace for trace in traces if any(is_plain(step.crops[-1]) for step in trace.steps)]
    # A track that has lost its animal goes on for a crop or two, which show nothing.
    return labelled(
        traces,
        lambda crop: (label.kind or NOTHING) if not label.kind or crop.top_score + crop.proposal.score > 0.3 else None,
        origin,
        label.columns["file"],
    )
