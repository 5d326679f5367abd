"""Joins windows into bouts. A species is named only when two windows agree on it."""

from collections.abc import Container, Iterable
from dataclasses import dataclass, field
from math import inf, sqrt

import numpy as np

from ornimetrics.arrays import Floats
from ornimetrics.evidence.answer import Answer, Candidate
from ornimetrics.kinds import Kind
from ornimetrics.sound.screen import Window

GAP, LONGEST = 12.0, 60.0  # seconds
PRESENT = 0.1  # a window's score that opens or prolongs a bout
NAMED, MODERATE, CONFIDENT = 0.2, 0.5, 0.8
OWN_VOICE = 0.5  # a species that never leads a window and stays under this is an echo of the one that does
SURELY_A_BIRD = 0.8


def agreement(scores: Iterable[float]) -> float:
    """The geometric mean of the two best: a noise that fools the model once seldom does so again when shifted."""
    best, second = sorted([*scores, 0.0, 0.0], reverse=True)[:2]
    return sqrt(best * second)


def rank(windows: list[Window]) -> list[Candidate]:
    species = {name for window in windows for name in window.scores}
    ranked = [Candidate(name, agreement(window.scores.get(name, 0) for window in windows)) for name in sorted(species)]
    return sorted((each for each in ranked if each.confidence), key=lambda each: -each.confidence)


@dataclass(eq=False)
class Run:
    """A bout in the making: of one species, or with None, of any bird."""

    species: str | None
    windows: list[Window]
    sound: Floats | None = field(default=None, repr=False)  # around the best window
    beside_named: bool = False

    def score(self, window: Window) -> float:
        return window.scores.get(self.species, 0.0) if self.species else window.bird * (window.bird >= SURELY_A_BIRD)

    @property
    def present(self) -> list[Window]:
        return [window for window in self.windows if self.score(window) >= PRESENT]

    @property
    def start(self) -> float:
        return min(window.start for window in self.present)

    @property
    def end(self) -> float:
        return max(window.end for window in self.present)

    @property
    def best(self) -> Window:
        return max(self.windows, key=self.score)

    @property
    def confidence(self) -> float:
        return agreement(map(self.score, self.windows))

    @property
    def features(self) -> Floats:
        mean: Floats = np.mean([window.features for window in self.present], axis=0)
        return mean

    @property
    def stands_out(self) -> bool:
        return any(
            self.score(window) >= min(OWN_VOICE, max(window.scores.values(), default=0)) for window in self.present
        )


class Bouts:
    def __init__(self) -> None:
        self.runs: dict[str | None, Run] = {}
        self.out_of_season: Container[str] = ()
        self._previous: list[Window] = []

    def add(self, window: Window) -> None:
        for species in (None, *(name for name, score in window.scores.items() if score >= PRESENT)):
            if species not in self.runs and (run := Run(species, list(self._previous))).score(window) >= PRESENT:
                run.windows = [earlier for earlier in run.windows if window.start - earlier.end < GAP]
                self.runs[species] = run
        for run in self.runs.values():
            run.windows.append(window)
        self._previous = [*self._previous[-1:], window]

    def in_doubt(self, since: float) -> bool:
        """Whether a window since then found something that one more could confirm."""
        fresh = [run for run in self.runs.values() if any(window.start >= since for window in run.present)]
        if not any(self._is_named(run) for run in fresh):
            return any(run.confidence < self._needed(run) for run in fresh)
        return any(run.species and run.score(run.best) >= OWN_VOICE and not self._is_named(run) for run in fresh)

    def close(self, now: float = inf) -> list[tuple[Run, Answer]]:
        """The bouts that are over by now. Unnamed birds count only where no named one explains them."""
        if any_bird := self.runs.get(None):
            any_bird.beside_named |= any(self._is_named(run) and run.end > any_bird.start for run in self.runs.values())
        over = [run for run in self.runs.values() if now - run.end >= GAP or now - run.start >= LONGEST]
        for run in over:
            del self.runs[run.species]
            if now - run.end < GAP:
                self._previous = []  # or the next bout would count these windows again
        kept = [run for run in over if self._is_named(run) or self._is_unknown(run)]
        return [(run, self._answer(run)) for run in sorted(kept, key=lambda run: (run.start, -run.confidence))]

    def _needed(self, run: Run) -> float:
        if run.species is None:
            return SURELY_A_BIRD
        return CONFIDENT if run.species in self.out_of_season else NAMED

    def _is_named(self, run: Run) -> bool:
        return run.species is not None and run.confidence >= self._needed(run) and run.stands_out

    def _is_unknown(self, run: Run) -> bool:
        return run.species is None and run.confidence >= SURELY_A_BIRD and not run.beside_named

    def _answer(self, run: Run) -> Answer:
        rivals = [each for each in rank(run.windows) if each.species != run.species]
        if run.species is None:
            reasons = ("It sounds like a bird, but two windows do not agree on a species.",)
            return Answer(Kind.BIRD, run.confidence, detail="low", candidates=tuple(rivals[:3]), reasons=reasons)
        confidence, agreeing = run.confidence, sum(run.score(window) >= MODERATE for window in run.windows)
        word = "confident" if confidence >= CONFIDENT else "moderate" if confidence >= MODERATE else "low"
        unusual = run.species in self.out_of_season
        # A likelier species has a bout of its own, and is no runner-up to this one.
        runners_up = [each for each in rivals if each.confidence <= confidence][:2]
        return Answer(
            Kind.BIRD,
            confidence,
            run.species,
            detail=word,
            candidates=(Candidate(run.species, confidence), *runners_up),
            unusual=unusual,
            strong=confidence >= CONFIDENT and agreeing >= 3 and not unusual,
            reasons=(
                f"Heard in {len(run.present)} of the windows, at best with a score of {run.score(run.best):.2f}.",
                *(["It is not expected here at this time of year."] if unusual else []),
            ),
        )
