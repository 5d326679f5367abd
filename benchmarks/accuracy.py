"""The figures in docs/figures/sight.md.

scripts/dev python -m benchmarks.accuracy [species] [kinds] [empties] [clips] [bursts] [night] [privacy] [weather]

Each file is scored with a kind head and a track scorer that were fitted without its fold.
"""

import sys
import zlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

import cv2

from benchmarks.baselines import common, frigate, ratcatcher
from benchmarks.bird_crops import FORMS
from benchmarks.data import (
    FOLDS,
    WORK,
    bird_photos,
    fold,
    labels,
    read,
    small_and_grey,
    web_photos,
)
from benchmarks.folds import models_without, scorer_path, shipped
from benchmarks.footage.generate import CONDITIONS, generate
from models import fit_scorer
from ornimetrics.arrays import Pixels
from ornimetrics.capture.files import is_photo
from ornimetrics.capture.frames import PhotoFrame, whole
from ornimetrics.evaluation.batch import Batch
from ornimetrics.evaluation.labels import Label, read_labels
from ornimetrics.evaluation.report import HEADINGS, markdown_table, percent, row, summary, write_sheets
from ornimetrics.evaluation.scoring import Case, Scores, Seen, score
from ornimetrics.evaluation.viewing import describe, view_all
from ornimetrics.kinds import DEFAULT_INTRUDERS, Kind
from ornimetrics.messages.answer import Answer
from ornimetrics.messages.finding import Finding
from ornimetrics.messages.sense import WorkerConfig
from ornimetrics.messages.sight import Clip
from ornimetrics.settings.model import Settings
from ornimetrics.sight.files.analyzer import FileAnalyzer
from ornimetrics.sight.scorer import TrackScorer
from tests.sight.footage import Replay

SEED, HOURS = 3, 6  # seeds 1 and 2 were fitted or tuned on
PHOTOS_OF_A_KIND = 30
BASELINES = {"Frigate's steps": frigate, "RatCatcher's steps": ratcatcher}
# What the fitted scorer must beat: the two opinions, multiplied.
PLAIN_RULE = TrackScorer(animal={"head": 1, "second opinion": 1}, kind={"head": 1, "second opinion": 1})


def ours(chosen: Sequence[Label], *, second_opinion: bool = True, **changes: object) -> dict[Path, Seen]:
    with ProcessPoolExecutor() as pool:
        parts = pool.map(partial(_view_fold, chosen, changes, second_opinion=second_opinion), range(FOLDS))
        return {path: seen for part in parts for path, seen in part.items()}


def _view_fold(chosen: Sequence[Label], changes: dict, in_fold: int, *, second_opinion: bool) -> dict[Path, Seen]:
    models = replace(models_without(in_fold, second_opinion=second_opinion), **changes)
    batch = Batch(WorkerConfig(), print, models=models)
    return view_all([label for label in chosen if fold(label) == in_fold], batch)[0]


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


def in_photo(label: Label, photo: Pixels, *, placed: bool = True) -> list[Finding]:
    models, settings = models_without(fold(label)), Settings(place=label.place if placed else None)
    return FileAnalyzer(models, WorkerConfig(settings)).burst([PhotoFrame(photo)])[0].findings


def species() -> Iterator[str]:
    garden, rows = bird_photos(garden=True), []
    counts = Counter()
    few = [label for label in garden if counts.update([label.species]) or counts[label.species] <= 10]

    def frigates_rule(photo: Pixels) -> list[Finding]:
        name, confidence = common.classify(photo, frigate.NAMES)
        return [Finding("sight", Answer(Kind.BIRD, confidence, name), 0, 0)]

    for form, change in FORMS.items():
        for name, chosen, judge in (
            ("Ornimetrics", garden, lambda label, photo, change=change: in_photo(label, change(photo))),
            ("No place", few, lambda label, photo, change=change: in_photo(label, change(photo), placed=False)),
            ("Frigate's rule", garden, lambda _, photo, change=change: frigates_rule(change(photo))),
        ):
            scores = photo_scores(chosen, judge)
            rows.append((f"{form}, {name}", len(chosen), percent(scores.named_share), percent(scores.naming_precision)))
    yield f"{len(counts)} species.\n\n" + markdown_table(("", "Photos", "Named correctly", "Precision"), rows)


def kinds() -> Iterator[str]:
    counts, rows = Counter(), []
    shuffled = sorted(web_photos(), key=lambda label: zlib.crc32(label.path.name.encode()))
    chosen = [label for label in shuffled if counts.update([label.kind]) or counts[label.kind] <= PHOTOS_OF_A_KIND]

    def detector_alone(photo: Pixels) -> list[Finding]:
        found = common.detect(frame := PhotoFrame(photo), whole(frame), frigate.COUNTS)
        return [Finding("sight", Answer(each.kind, each.score), 0, 0) for each in found]

    for form, change in (("by day", lambda photo: photo), ("small and grey", small_and_grey)):
        results = (
            photo_scores(chosen, lambda label, photo, change=change: in_photo(label, change(photo))),
            photo_scores(chosen, lambda _, photo, change=change: detector_alone(change(photo))),
        )
        for kind in sorted({label.kind for label in chosen}):
            cells = []
            for scores in results:
                truth = scores.where(lambda case, kind=kind: case.label and case.label.kind is kind)
                right = truth.count(lambda case: case.kind_is_right)
                said = scores.count(lambda case, kind=kind: case.finding and case.finding.answer.kind is kind)
                cells += [percent(right, truth.animals), percent(right, said)]
            rows.append((f"{kind}, {form}", truth.animals, *cells))
    yield markdown_table(("", "Photos", "Found", "Precision", "Frigate's rule", "Precision"), rows)


def empties() -> Iterator[str]:
    chosen = [
        *labels("empty"),
        *(label for label in labels("fixed-cameras") if not label.kind and is_photo(label.path)),
    ]
    for name, scores in (("As folders", score(chosen, ours(chosen))), ("One by one", photo_scores(chosen, in_photo))):
        yield f"{name}: {scores.empties_with_visit} of {scores.empties} give a visit, {scores.false_alerts} an alert."


def _kinds_in(seen: dict[Path, Seen], chosen: Sequence[Label]) -> str:
    found = {finding.answer.kind for label in chosen for finding in seen[label.path].findings}
    return ", ".join(sorted(found)) or "-"


def _side_by_side(groups: dict[str, list[Label]]) -> tuple[str, dict[Path, Seen]]:
    chosen = [label for group in groups.values() for label in group]
    results = [ours(chosen), *(theirs(baseline, chosen) for baseline in BASELINES.values())]
    rows = [
        (
            name,
            group[0].kind or "-",
            *(_kinds_in(seen, group) for seen in results),
        )
        for name, group in groups.items()
    ]
    return markdown_table(("", "Is", "Ornimetrics", *BASELINES), rows), results[0]


def clips() -> Iterator[str]:
    groups = {
        label.path.stem: [label] for label in (*labels("clips"), *labels("fixed-cameras")) if not is_photo(label.path)
    }
    yield _side_by_side(groups)[0]
    chosen = labels("clips")
    plain = score(chosen, ours(chosen, scorer=PLAIN_RULE))
    right = len({case.path for case in plain.cases if case.kind_is_right})
    yield f"With a plain rule for a scorer: {right} give their kind, with {plain.false_alerts} false alerts."


def bursts() -> Iterator[str]:
    groups = {}
    for label in sorted(labels("camera-traps"), key=lambda label: label.kind):
        groups.setdefault(label.columns["sequence"], []).append(label)
    table, seen = _side_by_side(groups)
    shown = [label for label in labels("camera-traps") if label.kind is Kind.RODENT and label.boxes]
    right = sum("rodent" in _kinds_in(seen, [label]) for label in shown)
    yield f"{table}\n\n{right} of {len(shown)} frames with a rodent give one."


def night_labels() -> list[Label]:
    """Whole frames from fixed cameras. The empty ones stay, as they would in a user's folder."""
    crops = {"web-hedgehogs", "raccoon-crops", "desert-crops"}
    return [
        label
        for label in (*labels("camera-traps"), *labels("fixed-cameras"))
        if label.columns.get("camera") not in crops
    ]


def night() -> Iterator[str]:
    chosen = night_labels()
    alone = {label.path: Seen(in_photo(label, read(label.path))) for label in chosen if is_photo(label.path)}
    one_by_one = [replace(label, columns={**label.columns, "sequence": ""}) for label in chosen]
    results = {
        "Default": score(chosen, ours(chosen)),
        "No second opinion": score(chosen, ours(chosen, second_opinion=False)),
        "A plain rule for a scorer": score(chosen, ours(chosen, scorer=PLAIN_RULE)),
        "Each photo alone": score(one_by_one, {path: describe(path, seen.findings) for path, seen in alone.items()}),
    }
    headings = (
        "",
        "Infrared animals",
        "Found",
        "Right kind",
        "Precision",
        "Rodents",
        "Others called rodent, day or night",
        "False alerts, day or night",
    )
    yield markdown_table(headings, (night_row(name, scores) for name, scores in results.items()))


def night_row(name: str, scores: Scores) -> tuple[object, ...]:
    def said(case: Case) -> Kind | None:
        return case.finding.answer.kind if case.finding else None

    dark = scores.where(lambda case: case.night and not (case.label and case.label.kind is Kind.PERSON))
    sure = dark.where(lambda case: said(case) not in {None, Kind.ANIMAL, Kind.PERSON})
    rodents = dark.where(lambda case: case.label and case.label.kind is Kind.RODENT)
    others = scores.count(lambda case: case.label and case.label.kind is not Kind.RODENT)
    return (
        name,
        dark.animals,
        percent(dark.found, dark.animals),
        percent(dark.count(lambda case: case.kind_is_right), dark.animals),
        percent(sure.count(lambda case: case.kind_is_right), sure.visits),
        f"{rodents.count(lambda case: case.kind_is_right)} of {rodents.animals}",
        f"{scores.count(lambda case: case.false_alert and said(case) is Kind.RODENT)} of {others}",
        scores.false_alerts,
    )


def privacy() -> Iterator[str]:
    """As a live camera, on the clips of animals. None shows a person."""
    kept, lost = 0, []
    for label in labels("clips"):
        replay = Replay(shipped(), label.path)
        clips = {clip.visit: clip.mp4 for clip in replay.of(Clip)}
        whole_visits = [bool(visit.frame and clips[visit.id]) for visit in replay.visits]
        kept += sum(whole_visits)
        lost += [label.path.stem] * whole_visits.count(False)
    yield f"{kept} of {kept + len(lost)} visits keep their clip and frame. The others: {', '.join(lost) or 'none'}."
    people = [label for label in labels("fixed-cameras") if label.kind is Kind.PERSON]
    found = sum(any(one.answer.kind is Kind.PERSON for one in in_photo(label, read(label.path))) for label in people)
    yield f"{found} of {len(people)} photos of people, each alone, give a person."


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
    if not scorer_path(0).exists():
        fit_scorer.fit(fit_scorer.collect(), ship=False)
    for part in (species, kinds, empties, clips, bursts, night, privacy, weather):
        if part.__name__ in (sys.argv[1:] or [part.__name__]):
            print(f"## {part.__name__}\n")
            for text in part():
                print(text, end="\n\n", flush=True)
