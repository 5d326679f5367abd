"""Finds out, by grouped cross-validation, whether new examples make a better head."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

from ornimetrics.errors import OrnimetricsError
from ornimetrics.evidence.sense import Scores
from ornimetrics.kinds import Kind
from ornimetrics.learning.lessons import Example, Lessons

FOLDS = 5
NAMED = 0.5
MOST_OF_A_LABEL = 200


@dataclass(frozen=True, eq=False)
class Case:
    example: Example
    kinds: Scores  # before any lesson
    species: Scores
    group: str  # cases that are too alike to test each other

    def outcome(self, lessons: Lessons) -> bool | None:
        """Right, wrong, or None for no answer."""
        truth = self.example
        kind = _answer(lessons.adjust_kinds(self.kinds, truth.features, truth.model))
        if kind != Kind.BIRD or truth.species is None:
            return None if kind is None else kind == truth.kind
        species = _answer(lessons.adjust_species(self.species, truth.features, truth.model))
        return None if species is None else species == truth.species


@dataclass(frozen=True)
class Result:
    right: int
    wrong: int

    @classmethod
    def of(cls, outcomes: Sequence[bool | None]) -> "Result":
        return cls(outcomes.count(True), outcomes.count(False))

    def beats(self, other: "Result") -> bool:
        """Saying more is no gain if more of it is wrong."""
        return self.right >= other.right and self.right - 2 * self.wrong > other.right - 2 * other.wrong


def _answer(scores: Scores) -> str | None:
    return next((label for label, share in scores.items() if share > NAMED), None)


def combined(installed: Sequence[Example], cases: Sequence[Case]) -> list[Example]:
    """A file that is given again replaces its earlier self. Each label keeps its newest examples."""
    keys, labels = {(case.example.model, case.example.key) for case in cases}, defaultdict(list)
    for one in (*(one for one in installed if (one.model, one.key) not in keys), *(case.example for case in cases)):
        labels[one.model, one.kind, one.species].append(one)
    return [one for examples in labels.values() for one in examples[-MOST_OF_A_LABEL:]]


def cross_validate(installed: Sequence[Example], cases: Sequence[Case]) -> tuple[Result, Result]:
    """How the present head does on the cases, and how one does that has also seen the other groups."""
    folds: dict[str, int] = {}
    turns = count()
    for case in sorted(cases, key=lambda case: (case.example.kind, case.example.species or "", case.group)):
        if case.group not in folds:
            folds[case.group] = next(turns) % FOLDS
    if len(folds) < 2:
        raise OrnimetricsError(
            "All files are from one camera and day, or one recording, which leaves nothing to test on. Add another."
        )
    present, outcomes = Lessons.fit(installed), list[bool | None]()
    for fold in set(folds.values()):
        tested = [case for case in cases if folds[case.group] == fold]
        seen, keys = [case for case in cases if folds[case.group] != fold], {case.example.key for case in tested}
        lessons = Lessons.fit([one for one in combined(installed, seen) if one.key not in keys])
        outcomes += (case.outcome(lessons) for case in tested)
    return Result.of([case.outcome(present) for case in cases]), Result.of(outcomes)
