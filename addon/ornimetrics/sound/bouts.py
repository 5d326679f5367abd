"""Joins windows into bouts. A species is named only when two windows agree on it."""

from collections import defaultdict
from collections.abc import Container, Iterable
from math import inf, sqrt

import numpy as np

from ornimetrics.arrays import Floats
from ornimetrics.evidence.answer import Answer, Candidate
from ornimetrics.kinds import Kind
from ornimetrics.sound.screen import FAINTEST_SCORE, Window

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
    scores = defaultdict(list)
    for window in windows:
        for species, score in window.scores.items():
            scores[species].append(score)
    # What only one window has still ranks, as if another had it as faintly as a score can be.
    ranked = (Candidate(species, agreement([*each, FAINTEST_SCORE])) for species, each in scores.items())
    return sorted(ranked, key=lambda each: -each.confidence)


class Run:
    """A bout in the making: of one species, or with None, of any bird."""

    def __init__(self, species: str | None, first: Window, earlier: list[Window]) -> None:
        self.species, self.best = species, first
        self.start, self.end = first.start, first.end
        self.windows: list[Window] = []
        self.present: list[Window] = []
        self.confidence = 0.0
        self.stands_out = self.beside_named = False
        self.sound: Floats | None = None  # around the best window
        for window in earlier:
            self.add(window)

    def add(self, window: Window) -> None:
        self.windows.append(window)
        self.confidence = agreement(map(self.score, self.windows))
        if (score := self.score(window)) >= PRESENT:
            self.present.append(window)
            self.start, self.end = min(self.start, window.start), max(self.end, window.end)
            self.best = max(self.best, window, key=self.score)
            self.stands_out |= score >= OWN_VOICE or self.species == window.leader

    def score(self, window: Window) -> float:
        return window.scores.get(self.species, 0.0) if self.species else window.bird * (window.bird >= SURELY_A_BIRD)

    @property
    def features(self) -> Floats:
        mean: Floats = np.mean([window.features for window in self.present], axis=0)
        return mean


class Bouts:
    def __init__(self) -> None:
        self.runs: dict[str | None, Run] = {}
        self.out_of_season: Container[str] = ()
        self.muffled = False  # the sample rate cuts off much of most songs, and models then guess wildly
        self._previous: list[Window] = []

    def add(self, window: Window) -> None:
        heard: list[str | None] = [species for species, score in window.scores.items() if score >= PRESENT]
        earlier = [each for each in self._previous if window.start - each.end < GAP]
        for species in heard + [None] * (window.bird >= SURELY_A_BIRD):
            if species not in self.runs:
                self.runs[species] = Run(species, window, earlier)
        for run in self.runs.values():
            run.add(window)
        self._previous = [*self._previous[-1:], window]

    @property
    def settled(self) -> bool:
        """Whether the newest window is led by a species that is named already."""
        run = self.runs.get(self._previous[-1].leader) if self._previous else None
        return run is not None and self._is_named(run) and run.confidence >= MODERATE

    def in_doubt(self, window: Window) -> bool:
        """Whether a window found something that one more could confirm."""
        fresh = [run for run in self.runs.values() if window in run.present]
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
        return CONFIDENT if run.species in self.out_of_season else MODERATE if self.muffled else NAMED

    def _is_named(self, run: Run) -> bool:
        return run.species is not None and run.confidence >= self._needed(run) and run.stands_out

    def _is_unknown(self, run: Run) -> bool:
        return run.species is None and run.confidence >= SURELY_A_BIRD and not run.beside_named

    def _answer(self, run: Run) -> Answer:
        rivals = [each for each in rank(run.windows) if each.species != run.species]
        if run.species is None:
            reasons = ("It sounds like a bird, but two windows do not agree on a species.",)
            return Answer(Kind.BIRD, run.confidence, candidates=tuple(rivals[:3]), reasons=reasons)
        confidence = run.confidence
        word = "confident" if confidence >= CONFIDENT else "moderate" if confidence >= MODERATE else "low"
        unusual = run.species in self.out_of_season
        # A likelier species has a bout of its own, and is no runner-up to this one.
        runners_up = [each for each in rivals if each.confidence <= confidence][:2]
        return Answer(
            Kind.BIRD,
            confidence,
            run.species,
            certainty=word,
            candidates=(Candidate(run.species, confidence), *runners_up),
            unusual=unusual,
            strong=confidence >= CONFIDENT and not unusual and not self.muffled,
            reasons=(
                f"Heard in {len(run.present)} of the windows, at best with a score of {run.score(run.best):.2f}.",
                *(["It is not expected here at this time of year."] if unusual else []),
                *(["The sample rate is too low for most bird song."] if self.muffled else []),
            ),
        )
