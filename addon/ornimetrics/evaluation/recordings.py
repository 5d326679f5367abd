"""Scores the sound model on labelled recordings, by what `analyze` would say of each."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ornimetrics.capture.files import is_recording
from ornimetrics.evaluation.labels import Label, LabelError, read_labels
from ornimetrics.kinds import Kind
from ornimetrics.messages.finding import Finding
from ornimetrics.messages.sense import WorkerConfig
from ornimetrics.sound.files import RecordingAnalyzer, findings
from ornimetrics.sound.loading import SoundModelLoader


@dataclass(frozen=True)
class RecordingScores:
    birds: int  # recordings labelled with a species
    top_1: int
    top_3: int
    named_right: int  # where the likeliest bout is named, and rightly
    others: int  # recordings with no bird
    other_hours: float
    false_species: int  # bouts named in those
    auc: float | None  # bird against no bird; None without both

    @property
    def false_species_an_hour(self) -> float | None:
        return self.false_species / self.other_hours if self.other_hours else None

    def markdown(self) -> str:
        shares = {"Top-1": self.top_1, "Top-3": self.top_3, "Named, and right": self.named_right}
        rows = [
            (name, f"{n / self.birds:.1%}", f"{n} of {self.birds} recordings")
            for name, n in shares.items()
            if self.birds
        ]
        if self.auc is not None:
            rows.append(("Bird or no bird, AUC", f"{self.auc:.3f}", f"against {self.others} recordings with no bird"))
        if self.false_species_an_hour is not None:
            sample = f"{self.false_species} in {self.other_hours * 60:.1f} minutes"
            rows.append(("False species an hour", f"{self.false_species_an_hour:.1f}", sample))
        return "\n".join(f"| {' | '.join(row)} |" for row in [("Sound", "Result", "Sample"), ("---",) * 3, *rows])


@dataclass(frozen=True)
class _Analyzed:
    """One recording: what its labels say, and what was found."""

    has_bird: bool
    species: set[str]
    guesses: list[str]  # likeliest first
    named: list[str]  # one for each named bout, likeliest first
    p_bird: float
    seconds: float


def score_recordings(
    folder: Path, config: WorkerConfig, progress: Callable[[float], None] | None = None
) -> RecordingScores:
    """A label's place, if it has one, is used for its file. `progress` takes a share from 0 to 1."""
    files: defaultdict[Path, list[Label]] = defaultdict(list)
    for label in read_labels(folder):
        if is_recording(label.path):
            files[label.path].append(label)
    if not files:
        raise LabelError(f"{folder}: no recording is labelled there.")
    loader = SoundModelLoader(_ignore)
    results = []
    for path, labels in files.items():
        results.append(_analyze(path, labels, config, loader))
        if progress:
            progress(len(results) / len(files))
    birds = [one for one in results if one.species]
    others = [one for one in results if not one.has_bird]
    unnamed = [one for one in others if not one.species]  # a hen is no bird, but may have a species
    return RecordingScores(
        birds=len(birds),
        top_1=sum(not one.species.isdisjoint(one.guesses[:1]) for one in birds),
        top_3=sum(not one.species.isdisjoint(one.guesses[:3]) for one in birds),
        named_right=sum(not one.species.isdisjoint(one.named[:1]) for one in birds),
        others=len(others),
        other_hours=sum(one.seconds for one in unnamed) / 3600,
        false_species=sum(len(one.named) for one in unnamed),
        auc=_auc([one.p_bird for one in results if one.has_bird], [one.p_bird for one in others]),
    )


def _analyze(path: Path, labels: Sequence[Label], config: WorkerConfig, loader: SoundModelLoader) -> _Analyzed:
    settings = replace(config.settings, place=labels[0].place or config.settings.place)
    detector = RecordingAnalyzer(replace(config, settings=settings), _ignore, loader).detector()
    found = list(findings(detector, path))
    answers = sorted((finding.answer for finding in found), key=lambda answer: -answer.confidence)
    return _Analyzed(
        has_bird=any(label.kind is Kind.BIRD for label in labels),
        species={label.species for label in labels if label.species},
        guesses=best_guesses(found),
        named=[answer.species for answer in answers if answer.species],
        p_bird=detector.max_p_bird,
        seconds=detector.now,
    )


def best_guesses(found: Iterable[Finding]) -> list[str]:
    """The candidates of all of a recording's bouts, likeliest first."""
    candidates = [candidate for finding in found for candidate in finding.answer.candidates]
    return list(dict.fromkeys(each.species for each in sorted(candidates, key=lambda each: -each.confidence)))


def _auc(birds: Sequence[float], others: Sequence[float]) -> float | None:
    if not birds or not others:
        return None
    ranked = np.sort(others)
    below = np.searchsorted(ranked, birds, "left")
    not_above = np.searchsorted(ranked, birds, "right")
    return float(np.mean(below + not_above) / 2 / len(others))


def _ignore(_: object) -> None:
    """A missing model is raised as well as reported."""
