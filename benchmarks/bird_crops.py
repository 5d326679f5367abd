"""What the pipeline cuts from the garden photos, kept so that naming can be measured without running a network."""

import pickle
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from typing import TypeVar

from benchmarks.data import WORK, at_the_lens, bird_photos, local_half, made_small, read
from benchmarks.folds import shipped
from ornimetrics.arrays import Pixels
from ornimetrics.capture.frames import PhotoFrame
from ornimetrics.evaluation.labels import Label
from ornimetrics.kinds import Kind
from ornimetrics.messages.sense import WorkerConfig
from ornimetrics.settings.model import Camera, Place, Settings
from ornimetrics.sight.classification.prediction import Prediction
from ornimetrics.sight.context import CameraContext
from ornimetrics.sight.frame_pair import FramePair
from ornimetrics.sight.pipeline import Pipeline
from ornimetrics.sight.species.naming import Namer

T = TypeVar("T")
FORMS: dict[str, Callable[[Pixels], Pixels]] = {
    "224 px": partial(made_small, side=224),
    "66 px": partial(made_small, side=66),
    "At the lens": at_the_lens,
}


@dataclass(frozen=True)
class Step:
    crop: Prediction
    p_bird: float  # of the track, with this crop


def garden_photos(each: int) -> list[Label]:
    """Up to so many of each species, spread over its sources."""
    photos = bird_photos(garden=True)
    counts, seen = Counter(label.species for label in photos), Counter()

    def is_chosen(species: str) -> bool:
        seen[species] += 1
        return seen[species] * each // counts[species] > (seen[species] - 1) * each // counts[species]

    return [label for label in photos if is_chosen(label.species)]


@cache
def struck_namer(place: Place, half: int) -> Namer:
    return shipped().namer.without(local_half(place, half))


def kept(name: str, compute: Callable[[], T]) -> T:
    path = WORK / "bird-crops" / f"{name}.pickle"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(pickle.dumps(compute()))
    return pickle.loads(path.read_bytes())  # noqa: S301 - written just above


def key(label: Label, form: str) -> str:
    return f"{form}/{label.species}/{label.path.stem}"


def steps(label: Label, form: str) -> list[Step]:
    """Of the photo's clearest bird. Empty if it gave no visit of a bird."""

    def run() -> list[Step]:
        pipeline, context = Pipeline(), CameraContext(Camera("file", "File", ""), shipped(), WorkerConfig(Settings()))
        pair = FramePair(0, PhotoFrame(FORMS[form](read(label.path))), photo=True)
        results = [*pipeline.see(pair, context), *pipeline.close()]
        tracks = (each for result in results for each in result.traces)
        birds = [track for trace, track in tracks if trace.answer and trace.answer.kind is Kind.BIRD]
        if not birds:
            return []
        crops = list(max(birds, key=lambda track: track.best[0].rank).recent)
        scores = (shipped().scorer.score([crop.cues for crop in crops[: last + 1]]) for last in range(len(crops)))
        return [Step(crop, score.by_label[Kind.BIRD]) for crop, score in zip(crops, scores, strict=True)]

    return kept(key(label, form), run)
