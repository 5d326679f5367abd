"""Finds out, by grouped cross-validation, whether new examples make a better head."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

from ornimetrics.errors import OrnimetricsError
from ornimetrics.kinds import Kind
from ornimetrics.learning.lessons import Example, FittedLessons
from ornimetrics.messages.sense import Scores

FOLDS = 5
MIN_GROUPS = 2  # one to fit on, and one to test on
NAMED = 0.5
MAX_PER_LABEL = 200


@dataclass(frozen=True, eq=False)
class TrainingCase:
    example: Example
    kinds: Scores  # before any lesson
    species: Scores
    group: str  # cases that are too alike to test each other

    def outcome(self, lessons: FittedLessons) -> bool | None:
        """Right, wrong, or None for no answer."""
        truth = self.example
        kind = _answer(lessons.adjust_kinds(self.kinds, truth.features, truth.model))
        if kind != Kind.BIRD or truth.species is None:
            return None if kind is None else kind == truth.kind
        species = _answer(lessons.adjust_species(self.species, truth.features, truth.model))
        return None if species is None else species == truth.species


@dataclass(frozen=True)
class TrainingScore:
    right: int
    wrong: int

    @classmethod
    def of(cls, outcomes: Sequence[bool | None]) -> "TrainingScore":
        return cls(outcomes.count(True), outcomes.count(False))

    def beats(self, other: "TrainingScore") -> bool:
        """Saying more is no gain if more of it is wrong."""
        return self.right >= other.right and self.right - 2 * self.wrong > other.right - 2 * other.wrong


def _answer(scores: Scores) -> str | None:
    return next((label for label, share in scores.items() if share > NAMED), None)


def combined(installed: Sequence[Example], cases: Sequence[TrainingCase]) -> list[Example]:
    """A file that is given again replaces its earlier self. Each label keeps its newest examples."""
    given_again = {(case.example.model, case.example.key) for case in cases}
    kept = [one for one in installed if (one.model, one.key) not in given_again]
    labels = defaultdict(list)
    for one in kept + [case.example for case in cases]:
        labels[one.model, one.kind, one.species].append(one)
    return [one for examples in labels.values() for one in examples[-MAX_PER_LABEL:]]


def cross_validate(installed: Sequence[Example], cases: Sequence[TrainingCase]) -> tuple[TrainingScore, TrainingScore]:
    """How the present head does on the cases, and how one does that has also seen the other groups."""
    folds: dict[str, int] = {}
    turns = count()
    for case in sorted(cases, key=lambda case: (case.example.kind, case.example.species or "", case.group)):
        if case.group not in folds:
            folds[case.group] = next(turns) % FOLDS
    if len(folds) < MIN_GROUPS:
        raise OrnimetricsError(
            "All files are from one camera and day, or one recording, which leaves nothing to test on. Add another."
        )
    present = FittedLessons.fit(installed)
    outcomes: list[bool | None] = []
    for fold in set(folds.values()):
        tested = [case for case in cases if folds[case.group] == fold]
        seen = [case for case in cases if folds[case.group] != fold]
        keys = {case.example.key for case in tested}
        lessons = FittedLessons.fit([one for one in combined(installed, seen) if one.key not in keys])
        outcomes += (case.outcome(lessons) for case in tested)
    return TrainingScore.of([case.outcome(present) for case in cases]), TrainingScore.of(outcomes)
