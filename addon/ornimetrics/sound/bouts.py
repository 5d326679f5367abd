"""Joins windows into bouts. A species is named only when two windows agree on it."""

from collections import defaultdict
from collections.abc import Container, Iterable
from math import inf, sqrt

import numpy as np

from ornimetrics.arrays import Floats
from ornimetrics.kinds import Kind
from ornimetrics.messages.answer import Answer, Candidate
from ornimetrics.sound.classifier import MIN_SCORE, ScoredWindow

MAX_GAP, MAX_DURATION = 12.0, 60.0  # seconds
PRESENT = 0.1  # a window's score that opens or prolongs a bout
NAMED, MODERATE, CONFIDENT = 0.2, 0.5, 0.8
MIN_UNLED_SCORE = 0.5  # a species that never leads a window and stays under this is an echo of the one that does
MIN_P_BIRD = 0.8


def agreement(scores: Iterable[float]) -> float:
    """The geometric mean of the two best: a noise that fools the model once seldom does so again when shifted."""
    best, second = sorted([*scores, 0.0, 0.0], reverse=True)[:2]
    return sqrt(best * second)


def rank(windows: list[ScoredWindow]) -> list[Candidate]:
    scores = defaultdict(list)
    for window in windows:
        for species, score in window.scores.items():
            scores[species].append(score)
    # What only one window has still ranks, as if another had it as faintly as a score can be.
    ranked = (Candidate(species, agreement([*each, MIN_SCORE])) for species, each in scores.items())
    return sorted(ranked, key=lambda each: -each.confidence)


def _certainty(confidence: float) -> str:
    if confidence >= CONFIDENT:
        return "confident"
    return "moderate" if confidence >= MODERATE else "low"


class OpenBout:
    """A bout in the making: of one species, or with None, of any bird."""

    def __init__(self, species: str | None, first: ScoredWindow, earlier: list[ScoredWindow]) -> None:
        self.species, self.best = species, first
        self.start, self.end = first.start, first.end
        self.windows: list[ScoredWindow] = []
        self.present: list[ScoredWindow] = []
        self.confidence = 0.0
        self.stands_out = self.beside_named = False
        self.sound: Floats | None = None  # around the best window
        for window in earlier:
            self.add(window)

    def add(self, window: ScoredWindow) -> None:
        self.windows.append(window)
        self.confidence = agreement(map(self.score, self.windows))
        if (score := self.score(window)) >= PRESENT:
            self.present.append(window)
            self.start, self.end = min(self.start, window.start), max(self.end, window.end)
            self.best = max(self.best, window, key=self.score)
            if score >= MIN_UNLED_SCORE or self.species == window.top_species:
                self.stands_out = True

    def score(self, window: ScoredWindow) -> float:
        if self.species:
            return window.scores.get(self.species, 0.0)
        return window.p_bird if window.p_bird >= MIN_P_BIRD else 0.0

    @property
    def features(self) -> Floats:
        mean: Floats = np.mean([window.features for window in self.present], axis=0)
        return mean


class BoutTracker:
    def __init__(self) -> None:
        self.open: dict[str | None, OpenBout] = {}
        self.out_of_season: Container[str] = ()
        self.low_rate = False  # the sample rate cuts off much of most songs, and models then guess wildly
        self._previous: list[ScoredWindow] = []

    def add(self, window: ScoredWindow) -> None:
        heard: list[str | None] = [species for species, score in window.scores.items() if score >= PRESENT]
        earlier = [each for each in self._previous if window.start - each.end < MAX_GAP]
        if window.p_bird >= MIN_P_BIRD:
            heard.append(None)
        for species in heard:
            if species not in self.open:
                self.open[species] = OpenBout(species, window, earlier)
        for bout in self.open.values():
            bout.add(window)
        self._previous = [*self._previous[-1:], window]

    @property
    def settled(self) -> bool:
        """Whether the newest window is led by a species that is named already."""
        bout = self.open.get(self._previous[-1].top_species) if self._previous else None
        return bout is not None and self._is_named(bout) and bout.confidence >= MODERATE

    def needs_confirming(self, window: ScoredWindow) -> bool:
        """Whether a window found something that one more could confirm."""
        fresh = [bout for bout in self.open.values() if window in bout.present]
        if not any(self._is_named(bout) for bout in fresh):
            return any(bout.confidence < self._needed(bout) for bout in fresh)
        return any(
            bout.species and bout.score(bout.best) >= MIN_UNLED_SCORE and not self._is_named(bout) for bout in fresh
        )

    def close(self, now: float = inf) -> list[tuple[OpenBout, Answer]]:
        """The bouts that are over by now. Unnamed birds count only where no named one explains them."""
        any_bird = self.open.get(None)
        if any_bird and any(self._is_named(bout) and bout.end > any_bird.start for bout in self.open.values()):
            any_bird.beside_named = True
        over = [bout for bout in self.open.values() if now - bout.end >= MAX_GAP or now - bout.start >= MAX_DURATION]
        for bout in over:
            del self.open[bout.species]
            if now - bout.end < MAX_GAP:
                self._previous = []  # or the next bout would count these windows again
        kept = [bout for bout in over if self._is_named(bout) or self._is_unknown(bout)]
        return [(bout, self._answer(bout)) for bout in sorted(kept, key=lambda bout: (bout.start, -bout.confidence))]

    def _needed(self, bout: OpenBout) -> float:
        if bout.species is None:
            return MIN_P_BIRD
        if bout.species in self.out_of_season:
            return CONFIDENT
        return MODERATE if self.low_rate else NAMED

    def _is_named(self, bout: OpenBout) -> bool:
        return bout.species is not None and bout.confidence >= self._needed(bout) and bout.stands_out

    def _is_unknown(self, bout: OpenBout) -> bool:
        return bout.species is None and bout.confidence >= MIN_P_BIRD and not bout.beside_named

    def _answer(self, bout: OpenBout) -> Answer:
        rivals = [each for each in rank(bout.windows) if each.species != bout.species]
        if bout.species is None:
            reason = "It sounds like a bird, but two windows do not agree on a species."
            return Answer(Kind.BIRD, bout.confidence, candidates=tuple(rivals[:3]), reasons=(reason,))
        confidence = bout.confidence
        unusual = bout.species in self.out_of_season
        # A likelier species has a bout of its own, and is no runner-up to this one.
        runners_up = [each for each in rivals if each.confidence <= confidence][:2]
        reasons = [f"Heard in {len(bout.present)} of the windows, at best with a score of {bout.score(bout.best):.2f}."]
        if unusual:
            reasons.append("It is not expected here at this time of year.")
        if self.low_rate:
            reasons.append("The sample rate is too low for most bird song.")
        return Answer(
            Kind.BIRD,
            confidence,
            bout.species,
            certainty=_certainty(confidence),
            candidates=(Candidate(bout.species, confidence), *runners_up),
            unusual=unusual,
            strong=confidence >= CONFIDENT and not unusual and not self.low_rate,
            reasons=tuple(reasons),
        )
