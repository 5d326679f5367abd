"""Compares what was found with what the labels say."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ornimetrics.capture.files import is_photo
from ornimetrics.evaluation.labels import Label
from ornimetrics.kinds import DEFAULT_INTRUDERS, Kind
from ornimetrics.messages.finding import Finding

SLACK = 1.0  # seconds, between a label's times and a visit's


@dataclass(frozen=True)
class Seen:
    """One file, and what was found in it."""

    findings: Sequence[Finding]
    seconds: float = 0.0
    infrared: bool = False
    size: tuple[int, int] = (0, 0)


@dataclass(frozen=True)
class Case:
    """A labelled animal and its visit. Either may be missing."""

    path: Path
    label: Label | None
    finding: Finding | None
    night: bool
    pixels: float | None
    false_alert: bool = False

    @property
    def kind_is_right(self) -> bool:
        return bool(self.label and self.finding and self.label.kind is self.finding.answer.kind)

    @property
    def is_named(self) -> bool:
        """It got a species name that can be checked."""
        return bool(self.finding and self.finding.answer.species and (self.label is None or self.label.species))

    @property
    def name_is_right(self) -> bool:
        return bool(self.is_named and self.label and self.finding and self.label.species == self.finding.answer.species)

    @property
    def mistake(self) -> str | None:
        if self.finding is None:
            return "missed"
        if self.false_alert:
            return "false alert"
        if self.label is None:
            return "false visit"
        if not self.kind_is_right and self.finding.answer.kind is not Kind.ANIMAL:
            return "wrong kind"
        return "wrong species" if self.is_named and not self.name_is_right else None


@dataclass
class Scores:
    cases: list[Case] = field(default_factory=list)
    hours: float = 0.0  # of video
    day_hours: float = 0.0
    night_hours: float = 0.0
    empties: int = 0  # files or bursts labelled as holding no animal
    empties_with_visit: int = 0

    def count(self, test: Callable[[Case], object]) -> int:
        return sum(bool(test(case)) for case in self.cases)

    def where(self, test: Callable[[Case], object], hours: float = 0.0) -> "Scores":
        return Scores([case for case in self.cases if test(case)], hours)

    @property
    def animals(self) -> int:
        return self.count(lambda case: case.label)

    @property
    def found(self) -> int:
        return self.count(lambda case: case.label and case.finding)

    @property
    def visits(self) -> int:
        return self.count(lambda case: case.finding)

    @property
    def false_alerts(self) -> int:
        return self.count(lambda case: case.false_alert)

    @property
    def false_alerts_an_hour(self) -> float | None:
        """Of video alone, as photos span no known time."""
        return (
            self.count(lambda case: case.false_alert and not is_photo(case.path)) / self.hours if self.hours else None
        )

    @property
    def named_share(self) -> float | None:
        """Named correctly, averaged by species."""
        results = defaultdict(list)
        for case in self.cases:
            if case.label and case.label.species:
                results[case.label.species].append(case.name_is_right)
        return sum(sum(each) / len(each) for each in results.values()) / len(results) if results else None

    @property
    def naming_precision(self) -> float | None:
        named = self.count(lambda case: case.is_named)
        return self.count(lambda case: case.name_is_right) / named if named and self.named_share is not None else None


def score(
    labels: Sequence[Label], seen: Mapping[Path, Seen], intruders: Collection[Kind] = DEFAULT_INTRUDERS
) -> Scores:
    """Photos that share a `sequence` count as one stay."""
    units: dict[object, list[Label]] = defaultdict(list)
    for label in labels:
        if label.path in seen:
            units[label.columns.get("sequence") or label.path].append(label)
    scores = Scores()
    for unit in units.values():
        files = {label.path: seen[label.path] for label in unit}
        animals = [label for label in unit if label.kind]
        if len(files) > 1:
            animals = list(
                {
                    (label.kind, label.species): label for label in sorted(animals, key=lambda label: len(label.boxes))
                }.values()
            )
        scores.cases += _cases(animals, files, intruders)
        scores.hours += sum(each.seconds for each in files.values()) / 3600
        scores.day_hours += sum(each.seconds for each in files.values() if not each.infrared) / 3600
        scores.night_hours += sum(each.seconds for each in files.values() if each.infrared) / 3600
        scores.empties += not animals
        scores.empties_with_visit += not animals and any(each.findings for each in files.values())
    return scores


def _cases(animals: list[Label], files: Mapping[Path, Seen], intruders: Collection[Kind]) -> list[Case]:
    left = [(path, finding) for path, each in files.items() for finding in each.findings]

    def is_false_alert(finding: Finding) -> bool:
        kind = finding.answer.kind
        return kind in intruders and not any(label.kind is kind and _overlap(label, finding) for label in animals)

    cases = []
    for label in animals:
        file = files[label.path]
        matches = [(path, finding) for path, finding in left if _overlap(label, finding)]
        best = max(matches, key=lambda match: _fit(label, match[1]), default=None)
        path, finding = best or (label.path, None)
        if best:
            left.remove(best)
        night = label.columns["night"].lower() in {"1", "yes", "true"} if label.columns.get("night") else file.infrared
        pixels = _pixels(label, file) or (finding.pixels if finding else None)
        cases.append(Case(path, label, finding, night, pixels, bool(finding and is_false_alert(finding))))
    # A label without times does not say how many came, so more of its kind are no mistake.
    untimed = {label.kind for label in animals if label.start is None and label.end is None}
    told = {(case.finding.answer, case.finding.start) for case in cases if case.finding}
    for path, finding in left:
        expected = untimed and finding.answer.kind in untimed | {Kind.ANIMAL}
        repeat = len(files) > 1 and (finding.answer, finding.start) in told
        told.add((finding.answer, finding.start))
        if not (expected or repeat):
            cases.append(Case(path, None, finding, finding.infrared, finding.pixels, is_false_alert(finding)))
    return cases


def _overlap(label: Label, finding: Finding) -> bool:
    return (label.end is None or finding.start <= label.end + SLACK) and finding.end >= (label.start or 0) - SLACK


def _fit(label: Label, finding: Finding) -> tuple[bool, bool, float, float]:
    answer = finding.answer
    named = bool(label.species) and answer.species == label.species
    return answer.kind is label.kind, named, finding.end - finding.start, answer.confidence


def _pixels(label: Label, file: Seen) -> float | None:
    if label.columns.get("pixels", "").isdecimal():
        return int(label.columns["pixels"])
    return max((box.scaled(*file.size).size for box in label.boxes), default=None)
