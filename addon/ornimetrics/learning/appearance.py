"""One camera's screen for birds that look unlike its healthy ones."""

from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ornimetrics.arrays import Floats
from ornimetrics.learning.baseline import Baseline
from ornimetrics.learning.embeddings import VisitEmbedding

# In visits.
MIN_BASELINE = 200
MAX_BASELINE = 600
MAX_ODD = 50
REFIT_EVERY = 20
RECENT = 21  # that the drift is taken from
MIN_OF_SPECIES = 4  # before it is judged
MAX_SIMILAR = 5  # earlier ones that may be by the same bird
MAX_OWN_ODD, OF_THE_LAST = 2, 5  # more odd ones than this among the latest are not one bird's own

WEEK = 7 * 86400.0
RETURNS_WITHIN = 3 * 86400.0
MIN_SIMILARITY = 0.3  # the cosine of two visits that may be by one bird

# In deviations, for the cues of a `Baseline`: overall, fluffed up, lying.
LIMITS = np.array([5.0, 6.3, 3.1])  # for the mean of three visits by one bird
TAILS = np.array([0.4, 0.8, 0.3])  # a limit that is this much higher is passed by 1/e as many healthy birds
QUIET_WEEK = 1000  # visits; at a busier feeder the limits rise, so that false flags do not
MAX_DRIFT = 3.0  # deviations of the typical recent visit; beyond this the view has changed

# As shares of the limit.
SUSPECT = 0.55  # each of the three visits
ODD = 1.0  # one visit, for review, or the mean of the three, for a flag
EXTREME = 2.0  # one visit, for a flag


@dataclass(frozen=True)
class ScreenResult:
    review: bool = False
    flag: Literal["extreme", "returning"] | None = None


class WelfareScreen:
    def __init__(
        self,
        model: str,
        healthy: Sequence[VisitEmbedding] = (),
        odd: Sequence[VisitEmbedding] = (),
        flagged: Iterable[int] = (),
    ) -> None:
        self.model = model
        self.healthy, self.odd = list(healthy), list(odd)
        self._flagged = set(flagged)
        self._baseline: Baseline | None = None
        self._until_refit = 0
        self._recent: deque[Floats] = deque(maxlen=RECENT)

    def examine(self, visit: VisitEmbedding) -> ScreenResult:
        if len(self.healthy) < MIN_BASELINE:
            self._remember(visit, odd=False)
            return ScreenResult()
        if self._baseline is None or self._until_refit <= 0:
            self._baseline, self._until_refit = Baseline(self.model, self.healthy), REFIT_EVERY
        self._until_refit -= 1
        raw = self._baseline.deviations(visit)
        # What most birds have in common lately is the light or the lens.
        drift = np.median([*self._recent, *np.zeros((RECENT - len(self._recent), raw.shape[1]))], axis=0).clip(0)
        if drift.max() > MAX_DRIFT:
            self.healthy = [visit]
            self.odd = []
            self._baseline = None
            self._recent.clear()
            return ScreenResult()
        limits = self._limits(visit.started)[: raw.shape[1]]
        shares = (raw - drift) / limits
        worst = float(shares.mean(axis=0).max())
        if worst >= SUSPECT and self._is_flagged_already(visit, drift, limits):
            self._remember(visit, odd=True)
            return ScreenResult()
        # A species that is new here has nothing to be compared with, so its first visits are taken as they come.
        judged = self._baseline.visits.get(visit.species, 0) >= MIN_OF_SPECIES
        result = ScreenResult(review=worst >= ODD)
        if judged and worst >= SUSPECT and not self._are_others_odd(drift, limits):
            result = self._flag(visit, shares, drift, limits) or result
        self._recent.append(raw.mean(axis=0))
        self._remember(visit, odd=judged and result.review)
        return result

    def _flag(self, visit: VisitEmbedding, shares: Floats, drift: Floats, limits: Floats) -> ScreenResult | None:
        """By its worst cue: in its own crops, or in this visit and two earlier ones that may be by the same bird."""
        cue = shares.mean(axis=0).argmax()
        similar = self._similar(visit, [*self.healthy, *self.odd], RETURNS_WITHIN)[:MAX_SIMILAR]
        their_shares = {one: self._shares(one, drift, limits)[cue] for one in similar}
        earlier = sorted(their_shares, key=lambda one: -their_shares[one])[:2]
        three = [shares[:, cue].mean(), *(their_shares[one] for one in earlier)]
        if len(shares) > 1 and min(sorted(shares[:, cue])[-3:]) >= EXTREME:
            result = ScreenResult(review=True, flag="extreme")
        elif len(earlier) > 1 and min(three) >= SUSPECT and np.mean(three) >= ODD:
            result = ScreenResult(review=True, flag="returning")
            self.odd += [one for one in earlier if one in self.healthy and len(self.healthy) > MIN_BASELINE + 2]
            self.healthy = [one for one in self.healthy if one not in self.odd]
        else:
            return None
        self._flagged.add(visit.number)
        return result

    def _is_flagged_already(self, visit: VisitEmbedding, drift: Floats, limits: Floats) -> bool:
        flagged = self._similar(visit, [one for one in self.odd if one.number in self._flagged], WEEK)
        shares = self._shares(visit, drift, limits)
        return any(shares[self._shares(one, drift, limits).argmax()] >= SUSPECT for one in flagged)

    def _are_others_odd(self, drift: Floats, limits: Floats) -> bool:
        """A smear on the lens makes every bird odd at once."""
        latest = list(self._recent)[-OF_THE_LAST:]
        return sum(((raw - drift) / limits).max() >= ODD for raw in latest) > MAX_OWN_ODD

    def _shares(self, visit: VisitEmbedding, drift: Floats, limits: Floats) -> Floats:
        assert self._baseline
        return np.asarray((self._baseline.deviations(visit).mean(axis=0) - drift) / limits)

    def _similar(self, visit: VisitEmbedding, among: Sequence[VisitEmbedding], within: float) -> list[VisitEmbedding]:
        """The most similar first."""
        own = visit.mean_embedding(self.model)
        cosines = {
            one: float(one.mean_embedding(self.model) @ own)
            for one in among
            if (one.species == visit.species or None in {one.species, visit.species})
            and abs(visit.started - one.started) < within
            and not one.overlaps(visit)
        }
        return sorted((one for one in cosines if cosines[one] > MIN_SIMILARITY), key=lambda one: -cosines[one])

    def _limits(self, now: float) -> Floats:
        min_span = 86400.0 if len(self.healthy) < MAX_BASELINE else 7200.0  # one busy morning does not make a week
        weekly = len(self.healthy) * WEEK / max(now - self.healthy[0].started, min_span)
        return np.asarray(LIMITS + TAILS * np.log(max(weekly / QUIET_WEEK, 1)))

    def _remember(self, visit: VisitEmbedding, *, odd: bool) -> None:
        if not odd:
            self.healthy = [*self.healthy, visit][-MAX_BASELINE:]
            return
        self.odd.append(visit)
        if len(self.odd) > MAX_ODD:
            forgettable = (
                one for one in self.odd if one.number not in self._flagged or visit.started - one.started > WEEK
            )
            self.odd.remove(next(forgettable, self.odd[0]))
