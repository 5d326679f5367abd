"""Tells the birds of one species apart, and enrols new ones."""

from collections import defaultdict
from collections.abc import Container, Sequence
from dataclasses import dataclass

import numpy as np

from ornimetrics.arrays import Floats
from ornimetrics.learning import metric
from ornimetrics.learning.embeddings import VisitEmbedding
from ornimetrics.learning.metric import Metric, Portrait

ONCE_DAYS, GONE_DAYS = 7, 365  # until a bird that came once is forgotten, and any other without a name
MOST_PORTRAITS, MOST_STRAYS = 30, 100  # of one bird, and of unassigned visits and one-time birds together
REFIT_EVERY, FITTED_ON = 25, 400  # visits

# On the metric's scale, where strangers are 0 and crops of one track are 1.
MATCH, MARGIN, STRANGER = 0.45, 0.07, 0.35
ONE_BIRD = 0.73  # how alike two individuals are, as a share of how alike the larger is to itself


@dataclass(frozen=True)
class Match:
    """With neither `individual` nor `new`, it is unsure."""

    individual: int | None = None
    new: bool = False
    absorbed: tuple[int, ...] = ()  # individuals that have turned out to be this one
    nearest: int | None = None


class Gallery:
    def __init__(self, model: str, portraits: Sequence[Portrait] = (), settled: Container[int] = ()) -> None:
        self.model, self.metric, self._settled = model, Metric(model), settled
        self._portraits = list(portraits)
        self._vectors: dict[VisitEmbedding, Floats] = {}
        self._until_refit = 0

    def match(self, embedding: VisitEmbedding) -> Match:
        if self._until_refit <= 0:
            self.metric = metric.fit(self.model, self._portraits[-FITTED_ON:])
            self._vectors, self._until_refit = {}, min(REFIT_EVERY, len(self._portraits) // 4)
        birds = self._birds()
        rivals = {bird: seen for bird, seen in birds.items() if bird and not any(map(embedding.was_beside, seen))}
        scores = {bird: self._alike([embedding], seen) for bird, seen in rivals.items()}
        ranked = sorted(scores, key=lambda bird: -scores[bird])
        if not ranked:
            return Match(new=True)
        best = ranked[0]
        twins = [other for other in ranked[1:] if self._are_one(best, other, birds)]
        second = max((scores[bird] for bird in ranked[1:] if bird not in twins and len(birds[bird]) > 1), default=-1)
        if scores[best] >= max(MATCH, second + MARGIN):
            keeper, *absorbed = sorted([best, *twins[:1]], key=lambda bird: (bird not in self._settled, bird))
            return Match(keeper, absorbed=tuple(absorbed), nearest=best)
        return Match(new=scores[best] < STRANGER, nearest=best)

    def add(self, embedding: VisitEmbedding, individual: int | None, absorbed: Container[int | None] = ()) -> list[int]:
        """Returns the visits that it has let go to make room."""
        self._until_refit -= 1
        self._portraits = [(one, individual if owner in absorbed else owner) for one, owner in self._portraits]
        self._portraits.append((embedding, individual))
        strays, shed = [], set()
        for bird, seen in self._birds().items():
            if bird is None or (len(seen) == 1 and bird not in self._settled):
                strays += seen
            else:
                shed.update(seen[:-MOST_PORTRAITS])
        shed.update(sorted(strays, key=lambda one: one.started)[:-MOST_STRAYS])
        self._portraits = [each for each in self._portraits if each[0] not in shed]
        return [one.number for one in shed]

    def _birds(self) -> dict[int | None, list[VisitEmbedding]]:
        birds = defaultdict(list)
        for embedding, owner in self._portraits:
            birds[owner].append(embedding)
        return birds

    def _mean(self, visits: Sequence[VisitEmbedding]) -> Floats:
        for one in visits:
            if one not in self._vectors:
                self._vectors[one] = self.metric.vector(one)
        return np.asarray(np.mean([self._vectors[one] for one in visits], axis=0))

    def _alike(self, some: Sequence[VisitEmbedding], others: Sequence[VisitEmbedding]) -> float:
        """The mean over all pairs, which does not favour a bird for having many portraits."""
        return float(self.metric.scaled(self._mean(some) @ self._mean(others)))

    def _are_one(self, one: int, other: int, birds: dict[int | None, list[VisitEmbedding]]) -> bool:
        pair = birds[one], birds[other]
        if (alike := self._alike(*pair)) < STRANGER or (one in self._settled and other in self._settled):
            return False
        larger = max(pair, key=len)
        own = self._alike(larger[::2], larger[1::2]) if len(larger) > 2 else 1.0
        return alike >= ONE_BIRD * own and not any(a.was_beside(b) for a in pair[0] for b in pair[1])
