"""The figures in docs/accuracy.md.

scripts/dev python -m benchmarks.accuracy [species] [kinds] [empties] [clips] [bursts] [weather]

Each file is scored with a kind head that was fitted without its fold.
"""

import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from benchmarks.baselines import common, frigate, ratcatcher
from benchmarks.data import FOLDS, WORK, bird_photos, fold, labels, made_small, read, species_model
from benchmarks.footage.generate import CONDITIONS, generate
from models.fit_kind import fold_head
from ornimetrics.arrays import Pixels
from ornimetrics.capture.files import is_photo
from ornimetrics.capture.frames import PhotoFrame, whole
from ornimetrics.evaluation.batch import Batch
from ornimetrics.evaluation.labels import Label, read_labels
from ornimetrics.evaluation.report import HEADINGS, markdown_table, percent, row, summary, write_sheets
from ornimetrics.evaluation.scoring import Scores, Seen, score
from ornimetrics.evaluation.viewing import describe, view_all
from ornimetrics.evidence.answer import Answer
from ornimetrics.evidence.finding import Finding
from ornimetrics.evidence.sense import Snapshot
from ornimetrics.kinds import DEFAULT_INTRUDERS, Kind
from ornimetrics.settings.model import Place, Settings, SpeciesRules
from ornimetrics.sight.bird_classes import BirdClasses
from ornimetrics.sight.eyes import Eyes
from ornimetrics.sight.imaging import grey
from ornimetrics.sight.kind import KindHead
from ornimetrics.sight.models import Models
from ornimetrics.sight.naming import Circumstances
from ornimetrics.sight.photos import animals_in

# What was looked at while thresholds were chosen. The photos are left out of the figures. The clips and bursts
# are too few for that: the second part of them was looked at once, and then the rules were changed.
TUNING_PHOTO_FOLDS, TUNING_BURST_FOLDS = {0, 1}, {0, 1, 2}
TUNING_CLIPS = (
    *(f"window-0{number}" for number in range(7)),
    *("close-feeding", "close-dusk", "close-hevc", "tube-feeder", "ground-feeding", "indoor-rodent", "night-raccoon"),
    *("empty-waving-tree", "empty-windy-tree"),
)
SEED, HOURS = 2, 6  # seeds 1 and 100 were tuned on
BASELINES = {"Frigate's steps": frigate, "RatCatcher's steps": ratcatcher}


@cache
def shipped() -> Eyes:
    return Models(lambda _: None).refresh(Settings(place=Place(0, 0)))


@cache
def eyes_without(in_fold: int) -> Eyes:
    return replace(shipped(), head=KindHead.load(fold_head(in_fold)))


def ours(chosen: Sequence[Label]) -> dict[Path, Seen]:
    seen = {}
    for each in range(FOLDS):
        batch = Batch(Snapshot(), print, eyes=eyes_without(each))
        seen |= view_all([label for label in chosen if fold(label) == each], batch)[0]
    return seen


def theirs(baseline: object, chosen: Sequence[Label]) -> dict[Path, Seen]:
    seen, runs = {}, {}
    for label in chosen:
        runs.setdefault(label.columns.get("sequence") or label.path, {})[label.path] = None
    for first, *others in runs.values():
        photos = ((second, PhotoFrame(read(path))) for second, path in enumerate((first, *others)))
        found = baseline.run(photos if is_photo(first) else common.frames(first, baseline.RATE))
        seen |= {first: describe(first, found)} | {path: Seen([]) for path in others}
    return seen


def photo_scores(chosen: Sequence[Label], judge: Callable[[Label, Pixels], list[Finding]]) -> Scores:
    return score(chosen, {label.path: Seen(judge(label, read(label.path))) for label in chosen})


def in_photo(label: Label, photo: Pixels, *, taken_out: bool = False, placed: bool = True) -> list[Finding]:
    eyes, rules = eyes_without(fold(label)), SpeciesRules()
    if taken_out:
        eyes, rules = replace(eyes, namer=_Without(label.species)), SpeciesRules(block=frozenset({label.species}))
    settings = Settings(place=label.place if placed else None, species=rules)
    return animals_in(PhotoFrame(photo), eyes, Circumstances(Snapshot(settings)))


class _Without:
    """A namer whose backbone has no class for one species. Blocking takes it out of the species model."""

    classes = staticmethod(cache(lambda: BirdClasses(species_model().species)))

    def __init__(self, species: str) -> None:
        self._species, self.name = species, shipped().namer.name

    def evidence(self, *arguments: object) -> object:
        evidence = shipped().namer.evidence(*arguments)
        return replace(evidence, classes=self.classes().without(self._species, evidence.classes))


def species() -> Iterator[str]:
    garden, rows = bird_photos(garden=True), []
    counts = Counter()
    few = [label for label in garden if counts.update([label.species]) or counts[label.species] <= 10]

    def frigates_rule(photo: Pixels) -> list[Finding]:
        name, confidence = common.classify(photo, frigate.NAMES)
        return [Finding("sight", Answer(Kind.BIRD, confidence, name), 0, 0)]

    for side in (224, 66):
        for name, chosen, judge in (
            ("Ornimetrics", garden, lambda label, photo, side=side: in_photo(label, made_small(photo, side))),
            ("No place", few, lambda label, photo, side=side: in_photo(label, made_small(photo, side), placed=False)),
            ("Frigate's rule", garden, lambda _, photo, side=side: frigates_rule(made_small(photo, side))),
        ):
            scores = photo_scores(chosen, judge)
            rows.append(
                (f"{side} px, {name}", len(chosen), percent(scores.named_share), percent(scores.naming_precision))
            )
    yield f"{len(counts)} species.\n\n" + markdown_table(("", "Photos", "Named correctly", "Precision"), rows)
    unknown = photo_scores(few, lambda label, photo: in_photo(label, made_small(photo, 224), taken_out=True))
    yield f"With the true species taken out, {unknown.count(lambda case: case.is_named)} of {len(few)} get a name."


def kinds() -> Iterator[str]:
    chosen, rows = [label for label in labels("visitors") if fold(label) not in TUNING_PHOTO_FOLDS], []

    def detector_alone(photo: Pixels) -> list[Finding]:
        found = common.detect(frame := PhotoFrame(photo), whole(frame), frigate.COUNTS)
        return [Finding("sight", Answer(each.kind, each.score), 0, 0) for each in found]

    for form, change in (
        ("by day", lambda photo: photo),
        ("small and grey", lambda photo: np.dstack([grey(made_small(photo, 66))] * 3)),
    ):
        results = (
            photo_scores(chosen, lambda label, photo, change=change: in_photo(label, change(photo))),
            photo_scores(chosen, lambda _, photo, change=change: detector_alone(change(photo))),
        )
        for kind in (Kind.SQUIRREL, Kind.CAT, Kind.DOG, Kind.RACCOON, Kind.RODENT):
            cells = []
            for scores in results:
                truth = scores.where(lambda case, kind=kind: case.label and case.label.kind is kind)
                right = truth.count(lambda case: case.kind_is_right)
                said = scores.count(lambda case, kind=kind: case.finding and case.finding.answer.kind is kind)
                cells += [percent(right, truth.animals), percent(right, said)]
            rows.append((f"{kind}, {form}", truth.animals, *cells))
    yield markdown_table(("", "Photos", "Found", "Precision", "Frigate's rule", "Precision"), rows)


def empties() -> Iterator[str]:
    chosen = [label for label in labels("empty") if fold(label) not in TUNING_PHOTO_FOLDS]
    for name, scores in (("As folders", score(chosen, ours(chosen))), ("One by one", photo_scores(chosen, in_photo))):
        yield f"{name}: {scores.empties_with_visit} of {scores.empties} give a visit, {scores.false_alerts} an alert."


def _kinds_in(seen: dict[Path, Seen], chosen: Sequence[Label]) -> str:
    found = {finding.answer.kind for label in chosen for finding in seen[label.path].findings}
    return ", ".join(sorted(found)) or "-"


def _side_by_side(groups: dict[str, list[Label]], tuned: Callable[[Label], bool]) -> tuple[str, dict[Path, Seen]]:
    chosen = [label for group in groups.values() for label in group]
    results = [ours(chosen), *(theirs(baseline, chosen) for baseline in BASELINES.values())]
    rows = [
        (
            name,
            group[0].kind or "-",
            "tuning" if tuned(group[0]) else "second",
            *(_kinds_in(seen, group) for seen in results),
        )
        for name, group in groups.items()
    ]
    return markdown_table(("", "Is", "Part", "Ornimetrics", *BASELINES), rows), results[0]


def clips() -> Iterator[str]:
    groups = {label.path.stem: [label] for label in labels("clips")}
    yield _side_by_side(groups, lambda label: label.path.stem in TUNING_CLIPS)[0]


def bursts() -> Iterator[str]:
    groups = {}
    for label in sorted(labels("camera-traps"), key=lambda label: label.kind):
        groups.setdefault(label.columns["sequence"], []).append(label)
    table, seen = _side_by_side(groups, lambda label: fold(label) in TUNING_BURST_FOLDS)
    shown = [label for label in labels("camera-traps") if label.kind is Kind.RODENT and label.boxes]
    right = sum("rodent" in _kinds_in(seen, [label]) for label in shown)
    yield f"{table}\n\n{right} of {len(shown)} frames with a rodent give one."


def weather() -> Iterator[str]:
    generate(folder := WORK / f"weather-{SEED}", SEED, HOURS)
    chosen = read_labels(folder)
    seen = ours(chosen)
    yield summary(scores := score(chosen, seen))
    write_sheets(scores, WORK)
    alone = scores.count(lambda case: case.false_alert and not _company(case, chosen))
    yield f"False alerts with no animal there: {alone}"
    # The baselines are slow in bad weather, so they get one file of each sort.
    first = sorted({label.path for label in chosen})[: len(CONDITIONS)]
    part = [label for label in chosen if label.path in first]
    results = {"Ornimetrics": seen} | {name: theirs(baseline, part) for name, baseline in BASELINES.items()}
    rows = []
    for name, each in results.items():
        scores = score(part, each)
        alone = scores.where(lambda case: case.finding and not _company(case, part))
        alerts = alone.count(lambda case: case.finding.answer.kind in DEFAULT_INTRUDERS)
        rows.append((*row(name, scores)[:7], alone.visits, alerts))
    yield markdown_table((*HEADINGS[:7], "With no animal there", "Of those, alerts"), rows)


def _company(case: object, chosen: Sequence[Label]) -> bool:
    start, end = case.finding.start, case.finding.end
    return any(label.path == case.path and start <= label.end + 1 and end >= label.start - 1 for label in chosen)


if __name__ == "__main__":
    cv2.setNumThreads(1)
    for part in (species, kinds, empties, clips, bursts, weather):
        if part.__name__ in (sys.argv[1:] or [part.__name__]):
            print(f"## {part.__name__}\n")
            for text in part():
                print(text, end="\n\n", flush=True)
