"""Scores the sound model on labelled recordings, by what `analyze` would say of each."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ornimetrics.capture.files import is_recording
from ornimetrics.evaluation.labels import Label, LabelError, read_labels
from ornimetrics.evidence.finding import Finding
from ornimetrics.evidence.sense import Snapshot
from ornimetrics.kinds import Kind
from ornimetrics.sound.files import RecordingAnalyzer, findings
from ornimetrics.sound.loading import Loader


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


def score_recordings(
    folder: Path, snapshot: Snapshot, progress: Callable[[float], None] | None = None
) -> RecordingScores:
    """A label's place, if it has one, is used for its file. `progress` takes a share from 0 to 1."""
    files: defaultdict[Path, list[Label]] = defaultdict(list)
    for label in read_labels(folder):
        if is_recording(label.path):
            files[label.path].append(label)
    if not files:
        raise LabelError(f"{folder}: no recording is labelled there.")
    loader = Loader(_ignore)
    birds = top_1 = top_3 = named_right = false_species = 0
    other_seconds = 0.0
    sureness: dict[bool, list[float]] = {True: [], False: []}
    for done, (path, labels) in enumerate(files.items(), 1):
        settings = replace(snapshot.settings, place=labels[0].place or snapshot.settings.place)
        listener = RecordingAnalyzer(replace(snapshot, settings=settings), _ignore, loader).listener()
        found = list(findings(listener, path))
        named = [finding.answer for finding in found if finding.answer.species]
        has_bird = any(label.kind is Kind.BIRD for label in labels)
        sureness[has_bird].append(listener.surest_bird)
        if truth := {label.species for label in labels if label.species}:
            guesses = best_guesses(found)
            birds += 1
            top_1 += not truth.isdisjoint(guesses[:1])
            top_3 += not truth.isdisjoint(guesses[:3])
            named_right += bool(named) and max(named, key=lambda answer: answer.confidence).species in truth
        elif not has_bird:
            false_species += len(named)
            other_seconds += listener.now
        if progress:
            progress(done / len(files))
    auc = _auc(sureness[True], sureness[False])
    return RecordingScores(
        birds, top_1, top_3, named_right, len(sureness[False]), other_seconds / 3600, false_species, auc
    )


def best_guesses(found: Iterable[Finding]) -> list[str]:
    """The candidates of all of a recording's bouts, likeliest first."""
    candidates = [candidate for finding in found for candidate in finding.answer.candidates]
    return list(dict.fromkeys(each.species for each in sorted(candidates, key=lambda each: -each.confidence)))


def _auc(birds: Sequence[float], others: Sequence[float]) -> float | None:
    if not birds or not others:
        return None
    ranked = np.sort(others)
    below, not_above = np.searchsorted(ranked, birds, "left"), np.searchsorted(ranked, birds, "right")
    return float(np.mean(below + not_above) / 2 / len(others))


def _ignore(_: object) -> None:
    """A missing model is raised as well as reported."""
