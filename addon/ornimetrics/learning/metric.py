"""How alike two birds of one species are, on a scale that is set on site.

Crops of one track are one bird, and tracks at the same time are two. They fix the scale's 1 and its 0.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from ornimetrics.arrays import Floats
from ornimetrics.learning.embeddings import VisitEmbedding
from ornimetrics.learning.projection import normalised

MAX_DIMENSIONS, MIN_CROPS = 256, 60  # with fewer crops than dimensions, it has one for each
STRANGERS, SAME_TRACK = 0.35, 0.88  # the usual cosines, until the site's are known
MIN_OVERLAPS, MIN_ENTRIES = 2, 15  # pairs seen together, and visits
MIN_SCALE = 0.2
RIDGE = 1.0  # times the mean variance within a bird
MIN_PAIRS, MIN_GAIN = 10, 1.05

GalleryEntry = tuple[VisitEmbedding, int | None]  # with its individual


@dataclass(frozen=True, eq=False)
class Metric:
    model: str
    centre: Floats | float = 0.0  # what the species and the site have in common
    projection: Floats | None = None
    strangers: float = STRANGERS
    same_track: float = SAME_TRACK

    def crops(self, embedding: VisitEmbedding) -> Floats:
        rows = embedding.projected(self.model) - self.centre
        return normalised(rows if self.projection is None else rows @ self.projection)

    def vector(self, embedding: VisitEmbedding) -> Floats:
        return normalised(self.crops(embedding).mean(axis=0))

    def scaled(self, cosines: Floats) -> Floats:
        return (cosines - self.strangers) / max(self.same_track - self.strangers, MIN_SCALE)

    def calibrated(self, entries: Sequence[GalleryEntry]) -> "Metric":
        """For a centred metric, where any two visits have a cosine near 0. That counts as a few pairs."""
        tracks = [float(crops[0] @ crops[-1]) for one, _ in entries if len(crops := self.crops(one)) > 1]
        strangers = self._cosines(_overlapping_pairs(entries)) + [0.0] * MIN_PAIRS
        return replace(self, strangers=float(np.mean(strangers)), same_track=float(np.median(tracks or SAME_TRACK)))

    def separation(self, entries: Sequence[GalleryEntry]) -> float:
        """Between strangers and two visits of one bird, in deviations. Those seldom share a background."""
        ordered = sorted((each for each in entries if each[1]), key=lambda each: each[1] or 0)
        same = self._cosines([(a, b) for (a, one), (b, other) in pairwise(ordered) if one == other])
        strangers = self._cosines(_overlapping_pairs(entries))
        if min(len(same), len(strangers)) < MIN_PAIRS:
            return 0.0
        return float((np.mean(same) - np.mean(strangers)) / np.sqrt(np.var(same) + np.var(strangers) + 1e-9))

    def _cosines(self, pairs: Sequence[tuple[VisitEmbedding, VisitEmbedding]]) -> list[float]:
        return [float(self.vector(a) @ self.vector(b)) for a, b in pairs]


def _overlapping_pairs(entries: Sequence[GalleryEntry]) -> list[tuple[VisitEmbedding, VisitEmbedding]]:
    visits = sorted((one for one, _ in entries), key=lambda one: (one.camera, one.started))
    return [(a, b) for a, b in pairwise(visits) if a.overlaps(b)]


def fit(model: str, entries: Sequence[GalleryEntry]) -> Metric:
    """A projection is fitted on the older half, and kept only if it does better on the newer."""
    # Until there are surely several birds, their mean may be one bird's own look, and taking it out leaves noise.
    if len(_overlapping_pairs(entries)) < MIN_OVERLAPS or len(entries) < MIN_ENTRIES:
        return Metric(model)
    centre = np.mean([one.projected(model).mean(axis=0) for one, _ in entries], axis=0)
    plain = Metric(model, centre).calibrated(entries)
    older, newer = entries[: len(entries) // 2], entries[len(entries) // 2 :]
    if sum(len(one.features) for one, _ in older) <= MIN_CROPS or (before := plain.separation(newer)) <= 0:
        return plain
    candidate = replace(plain, projection=_projection(plain, older))
    return candidate.calibrated(newer) if candidate.separation(newer) > before * MIN_GAIN else plain


def _projection(plain: Metric, entries: Sequence[GalleryEntry]) -> Floats:
    """The main directions of the crops, each shrunk by how much one bird varies along it."""
    rows = np.concatenate([plain.crops(one) for one, _ in entries])
    birds = np.concatenate([[owner or -one.number] * len(one.features) for one, owner in entries])
    basis = np.linalg.svd(rows, full_matrices=False)[2][:MAX_DIMENSIONS].T
    within = rows @ basis
    for bird in np.unique(birds):
        within[birds == bird] -= within[birds == bird].mean(axis=0)
    variances, directions = np.linalg.eigh(within.T @ within)
    return np.asarray(basis @ directions / np.sqrt(variances.clip(0) + RIDGE * variances.mean() + 1e-9), np.float32)
