"""The figures for birds that the models lack, in docs/figures/sight.md.

scripts/dev python -m benchmarks.lacking

The first run keeps what the networks say of each photo, and later ones take seconds.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import cv2

from benchmarks.bird_crops import FORMS, garden_photos, kept, key, steps, struck_namer
from benchmarks.data import half_of, second_opinion
from benchmarks.folds import shipped
from ornimetrics.arrays import Floats, Pixels
from ornimetrics.evaluation.labels import Label
from ornimetrics.evaluation.report import markdown_table, percent
from ornimetrics.evaluation.scoring import Seen, score
from ornimetrics.geometry import WHOLE
from ornimetrics.messages.finding import Finding
from ornimetrics.messages.sense import WorkerConfig
from ornimetrics.settings.model import Camera, Place, Settings
from ornimetrics.sight import policy
from ornimetrics.sight.context import CameraContext
from ornimetrics.sight.networks.siglip import bird_prompts
from ornimetrics.sight.species.naming import Namer
from ornimetrics.sight.tracking.answers import score_of
from ornimetrics.sight.tracking.second_look import with_second_look
from ornimetrics.sight.tracking.track import Track
from ornimetrics.sight.visits import better

PHOTOS = {"224 px": 18, "66 px": 10, "At the lens": 10}  # of each species, at most
FRANKFURT, SYDNEY = Place(50.11, 8.68), Place(-33.87, 151.21)


@dataclass(frozen=True)
class KeptOpinion:
    """The second opinion on one crop, which is computed only once."""

    key: str

    def name(self, crop: Pixels) -> Floats:
        return bird_prompts().scores(kept(self.key, partial(second_opinion().embed, crop)))


def replay(label: Label, form: str, naming: Namer, place: Place | None, *, asks: bool = True) -> Track:
    """The tracker's steps for a bird's name, on the crops that it cut."""
    track, config = Track(WHOLE, 0, 0), WorkerConfig(Settings(place=place))
    for number, step in enumerate(steps(label, form)):
        opinion = KeptOpinion(f"{key(label, form)} look {number}") if asks else None
        models = replace(shipped(), namer=naming, classifier=replace(shipped().classifier, second_opinion=opinion))
        context = CameraContext(Camera("file", "File", ""), models, config)
        track.add(with_second_look(step.crop, score_of([step.crop], context), track, [], context), None)
        if step.p_bird >= policy.RECORD:
            track.answer = better(track.answer, naming.name(track.pictures, step.p_bird, context.priors(0)))
    return track


def row(name: str, form: str, judge: Callable[[Label, str], Track]) -> tuple[object, ...]:
    photos = garden_photos(PHOTOS[form])
    tracks = [judge(label, form) for label in photos]
    seen = {label.path: Seen([Finding("sight", each.answer, 0, 0)]) for label, each in zip(photos, tracks, strict=True)}
    scores, asked = score(photos, seen), sum(bool(track.looked) for track in tracks)
    named = f"{percent(scores.named_share)} at {percent(scores.naming_precision)}"
    return f"{form}, {name}", len(photos), named, percent(asked, len(photos))


def as_shipped(label: Label, form: str) -> Track:
    return replay(label, form, shipped().namer, label.place)


def struck(label: Label, form: str, *, asks: bool = True) -> Track:
    return replay(label, form, struck_namer(label.place, half_of(label.species)), label.place, asks=asks)


def others_struck(label: Label, form: str) -> Track:
    return replay(label, form, struck_namer(label.place, 1 - half_of(label.species)), label.place)


def figures() -> Iterator[str]:
    judges = {
        "struck out": struck,
        "struck out, no second opinion": partial(struck, asks=False),
        "known, among struck ones": others_struck,
        "none struck": as_shipped,
    }
    rows = [row(name, form, judge) for form in FORMS for name, judge in judges.items()]
    yield markdown_table(("", "Photos", "Named correctly, at precision", "Second opinion asked"), rows)
    for town, place in (("Frankfurt", FRANKFURT), ("Sydney", SYDNEY)):
        photos = garden_photos(PHOTOS["224 px"])
        answers = [(label.species, replay(label, "224 px", shipped().namer, place).answer) for label in photos]
        right = sum(answer.species == truth for truth, answer in answers)
        wrong = [(truth, answer.species) for truth, answer in answers if answer.species not in {truth, None}]
        kin = sum(truth.split()[0] == said.split()[0] for truth, said in wrong)
        yield f"In {town}, of {len(photos)}: {right} named right, and {len(wrong)} wrong, {kin} within their genus."


if __name__ == "__main__":
    cv2.setNumThreads(1)
    print(*figures(), sep="\n\n")
