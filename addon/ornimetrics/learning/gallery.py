"""Tells the birds of one species apart, and enrols new ones."""

from collections import defaultdict
from collections.abc import Container, Sequence
from dataclasses import dataclass

import numpy as np

from ornimetrics.arrays import Floats
from ornimetrics.learning import metric
from ornimetrics.learning.embeddings import VisitEmbedding
from ornimetrics.learning.metric import GalleryEntry, Metric

MAX_PER_BIRD = 30  # visits
MAX_UNASSIGNED = 100  # visits, with those of birds that came once
REFIT_EVERY, MAX_FITTED = 25, 400  # visits
MIN_FOR_SELF_SIMILARITY = 3  # visits

# On the metric's scale, where strangers are 0 and crops of one track are 1.
MATCH_SIMILARITY, MATCH_MARGIN, STRANGER_SIMILARITY = 0.45, 0.07, 0.35
SAME_BIRD_SHARE = 0.73  # how alike two individuals are, as a share of how alike the larger is to itself


@dataclass(frozen=True)
class Match:
    """With neither `individual` nor `new`, it is unsure."""

    individual: int | None = None
    new: bool = False
    absorbed: tuple[int, ...] = ()  # individuals that have turned out to be this one
    nearest: int | None = None


class Gallery:
    def __init__(self, model: str, entries: Sequence[GalleryEntry] = (), settled: Container[int] = ()) -> None:
        self.model = model
        self.metric = Metric(model)
        self._settled = settled
        self._entries = list(entries)
        self._vectors: dict[VisitEmbedding, Floats] = {}
        self._until_refit = 0

    def match(self, embedding: VisitEmbedding) -> Match:
        if self._until_refit <= 0:
            self.metric = metric.fit(self.model, self._entries[-MAX_FITTED:])
            self._vectors, self._until_refit = {}, min(REFIT_EVERY, len(self._entries) // 4)
        birds = self._birds()
        candidates = {bird: seen for bird, seen in birds.items() if bird and not any(map(embedding.overlaps, seen))}
        scores = {bird: self._similarity([embedding], seen) for bird, seen in candidates.items()}
        ranked = sorted(scores, key=lambda bird: -scores[bird])
        if not ranked:
            return Match(new=True)
        best = ranked[0]
        duplicates = [other for other in ranked[1:] if self._are_same_bird(best, other, birds)]
        rivals = [bird for bird in ranked[1:] if bird not in duplicates and len(birds[bird]) > 1]
        second = max((scores[bird] for bird in rivals), default=-1)
        if scores[best] >= max(MATCH_SIMILARITY, second + MATCH_MARGIN):
            keeper, *absorbed = sorted([best, *duplicates[:1]], key=lambda bird: (bird not in self._settled, bird))
            return Match(keeper, absorbed=tuple(absorbed), nearest=best)
        return Match(new=scores[best] < STRANGER_SIMILARITY, nearest=best)

    def add(self, embedding: VisitEmbedding, individual: int | None, absorbed: Container[int | None] = ()) -> list[int]:
        """Returns the visits that it has evicted to make room."""
        self._until_refit -= 1
        self._entries = [(one, individual if owner in absorbed else owner) for one, owner in self._entries]
        self._entries.append((embedding, individual))
        unassigned, evicted = [], set()
        for bird, seen in self._birds().items():
            if bird is None or (len(seen) == 1 and bird not in self._settled):
                unassigned += seen
            else:
                evicted.update(seen[:-MAX_PER_BIRD])
        evicted.update(sorted(unassigned, key=lambda one: one.started)[:-MAX_UNASSIGNED])
        self._entries = [each for each in self._entries if each[0] not in evicted]
        return [one.number for one in evicted]

    def _birds(self) -> dict[int | None, list[VisitEmbedding]]:
        birds = defaultdict(list)
        for embedding, owner in self._entries:
            birds[owner].append(embedding)
        return birds

    def _mean(self, visits: Sequence[VisitEmbedding]) -> Floats:
        for one in visits:
            if one not in self._vectors:
                self._vectors[one] = self.metric.vector(one)
        return np.asarray(np.mean([self._vectors[one] for one in visits], axis=0))

    def _similarity(self, some: Sequence[VisitEmbedding], others: Sequence[VisitEmbedding]) -> float:
        """The mean over all pairs, which does not favour a bird for having many entries."""
        return float(self.metric.scaled(self._mean(some) @ self._mean(others)))

    def _are_same_bird(self, one: int, other: int, birds: dict[int | None, list[VisitEmbedding]]) -> bool:
        pair = birds[one], birds[other]
        similarity = self._similarity(*pair)
        if similarity < STRANGER_SIMILARITY or (one in self._settled and other in self._settled):
            return False
        larger = max(pair, key=len)
        own = self._similarity(larger[::2], larger[1::2]) if len(larger) >= MIN_FOR_SELF_SIMILARITY else 1.0
        return similarity >= SAME_BIRD_SHARE * own and not any(a.overlaps(b) for a in pair[0] for b in pair[1])
