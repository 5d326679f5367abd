"""One camera's screen for birds that look unlike its healthy ones."""

from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ornimetrics.arrays import Floats
from ornimetrics.learning.baseline import Baseline
from ornimetrics.learning.embeddings import VisitEmbedding

NEEDED, KEPT, KEPT_ODD = 200, 600, 50  # visits
REFIT_EVERY, RECENT, KNOWN_SPECIES = 20, 21, 4  # visits
WEEK, RETURNS_WITHIN = 7 * 86400.0, 3 * 86400.0
ALIKE, LOOK_ALIKES = 0.3, 5  # an odd bird may be one of the few earlier ones most like it, above this cosine

# In deviations, for the cues of a `Baseline`: overall, fluffed up, lying.
LIMITS = np.array([5.0, 6.3, 3.1])  # for the mean of three visits by one bird
TAILS = np.array([0.4, 0.8, 0.3])  # a limit that is this much higher is passed by 1/e as many healthy birds
QUIET_WEEK = 1000  # visits; at a busier feeder the limits rise, so that false flags do not
LEANING, ODD, EXTREME = 0.55, 1.0, 2.0  # of the limit: each of the three visits, one for review, and one for a flag
CHANGED_VIEW = 3.0  # deviations of the typical recent visit


@dataclass(frozen=True)
class Verdict:
    review: bool = False
    flag: Literal["extreme", "returning"] | None = None


class Screen:
    def __init__(
        self,
        model: str,
        healthy: Sequence[VisitEmbedding] = (),
        odd: Sequence[VisitEmbedding] = (),
        flagged: Iterable[int] = (),
    ) -> None:
        self.model, self.healthy, self.odd, self._flagged = model, list(healthy), list(odd), set(flagged)
        self._baseline: Baseline | None = None
        self._until_refit = 0
        self._recent: deque[Floats] = deque(maxlen=RECENT)

    def examine(self, embedding: VisitEmbedding) -> Verdict:
        if len(self.healthy) < NEEDED:
            self._file(embedding, odd=False)
            return Verdict()
        if self._baseline is None or self._until_refit <= 0:
            self._baseline, self._until_refit = Baseline(self.model, self.healthy), REFIT_EVERY
        self._until_refit -= 1
        raw = self._baseline.deviations(embedding)
        # What most birds have in common lately is the light or the lens.
        drift = np.median([*self._recent, *np.zeros((RECENT - len(self._recent), raw.shape[1]))], axis=0).clip(0)
        if drift.max() > CHANGED_VIEW:
            self.healthy, self.odd, self._baseline = [embedding], [], None
            self._recent.clear()
            return Verdict()
        limits = self._limits(embedding.started)[: raw.shape[1]]
        shares = (raw - drift) / limits
        odd, leaning = bool(shares.mean(axis=0).max() >= ODD), shares.mean(axis=0) >= LEANING
        if leaning.any() and self._is_flagged_already(embedding, drift, limits):
            self._file(embedding, odd=True)
            return Verdict()
        # A species that is new here has nothing to be compared with, so its first visits are taken as they come.
        judged = self._baseline.visits.get(embedding.species, 0) >= KNOWN_SPECIES
        verdict = Verdict(review=odd)
        if judged and leaning.any() and not self._are_others_odd(drift, limits):
            verdict = self._judge(embedding, shares, drift, limits) or verdict
        self._recent.append(raw.mean(axis=0))
        self._file(embedding, odd=judged and verdict.review)
        return verdict

    def _judge(self, embedding: VisitEmbedding, shares: Floats, drift: Floats, limits: Floats) -> Verdict | None:
        earlier = self._look_alikes(embedding, [*self.healthy, *self.odd], RETURNS_WITHIN)[:LOOK_ALIKES]
        cue = shares.mean(axis=0).argmax()
        leans = {one: self._shares(one, drift, limits)[cue] for one in earlier}
        earlier = sorted(leans, key=lambda one: -leans[one])[:2]
        three = [shares[:, cue].mean(), *(leans[one] for one in earlier)]
        if len(shares) > 1 and min(sorted(shares[:, cue])[-3:]) >= EXTREME:
            verdict = Verdict(review=True, flag="extreme")
        elif len(three) == 3 and min(three) >= LEANING and np.mean(three) >= 1:
            verdict = Verdict(review=True, flag="returning")
            self.odd += [one for one in earlier if one in self.healthy and len(self.healthy) > NEEDED + 2]
            self.healthy = [one for one in self.healthy if one not in self.odd]
        else:
            return None
        self._flagged.add(embedding.number)
        return verdict

    def _is_flagged_already(self, embedding: VisitEmbedding, drift: Floats, limits: Floats) -> bool:
        flagged = self._look_alikes(embedding, [one for one in self.odd if one.number in self._flagged], WEEK)
        shares = self._shares(embedding, drift, limits)
        return any(shares[self._shares(one, drift, limits).argmax()] >= LEANING for one in flagged)

    def _are_others_odd(self, drift: Floats, limits: Floats) -> bool:
        """A smear on the lens makes every bird odd at once. Two of the last visits may be this bird's own."""
        return sum(((raw - drift) / limits).max() >= ODD for raw in list(self._recent)[-5:]) > 2

    def _shares(self, embedding: VisitEmbedding, drift: Floats, limits: Floats) -> Floats:
        assert self._baseline
        return np.asarray((self._baseline.deviations(embedding).mean(axis=0) - drift) / limits)

    def _look_alikes(
        self, embedding: VisitEmbedding, among: Sequence[VisitEmbedding], within: float
    ) -> list[VisitEmbedding]:
        """The most alike first."""
        look = embedding.likeness(self.model)
        cosines = {
            one: float(one.likeness(self.model) @ look)
            for one in among
            if (one.species == embedding.species or None in {one.species, embedding.species})
            and abs(embedding.started - one.started) < within
            and not one.was_beside(embedding)
        }
        return sorted((one for one in cosines if cosines[one] > ALIKE), key=lambda one: -cosines[one])

    def _limits(self, now: float) -> Floats:
        shortest = 86400.0 if len(self.healthy) < KEPT else 7200.0  # one busy morning does not make a week
        weekly = len(self.healthy) * WEEK / max(now - self.healthy[0].started, shortest)
        return np.asarray(LIMITS + TAILS * np.log(max(weekly / QUIET_WEEK, 1)))

    def _file(self, embedding: VisitEmbedding, *, odd: bool) -> None:
        if not odd:
            self.healthy = [*self.healthy, embedding][-KEPT:]
            return
        self.odd.append(embedding)
        if len(self.odd) > KEPT_ODD:
            forgettable = (
                one for one in self.odd if one.number not in self._flagged or embedding.started - one.started > WEEK
            )
            self.odd.remove(next(forgettable, self.odd[0]))
