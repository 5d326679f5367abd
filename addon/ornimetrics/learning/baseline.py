"""How far a bird is from one camera's healthy birds, by several cues, each in deviations of those birds.

The first cue is the Mahalanobis distance over all features. It mostly measures pose and background, so the others are
the same distance along single directions, in which birds move when they fluff up or fall over.
"""

from collections.abc import Sequence

import numpy as np

from ornimetrics.arrays import Floats
from ornimetrics.learning.embeddings import VisitEmbedding
from ornimetrics.learning.projection import normalised, projection_for
from ornimetrics.taxonomy.names import group_of

SHRINKAGE = 0.5
FOLDS = 5
SAME_BIRD_COSINE = 0.65  # the cosine above which two visits may be by one bird
OWN_CENTRE, OWN_SPREAD = 1, 100  # visits; with this many, a species' own counts half
# A feeder with a few regulars shows less variety than the next healthy bird may bring.
MIN_SPREAD, MIN_POSTURE_SPREAD = 0.25, 0.8
# These hang, climb or hover any way up, so the last cue, lying, says little about them.
ACROBATS = frozenset({"nuthatch", "creeper", "treecreeper", "woodpecker", "flicker", "sapsucker", "hummingbird"})
ACROBAT_SPREAD = 3.0


class _Mahalanobis:
    """From the species' mean, with one covariance for all. It uses the dual, as visits are fewer than features."""

    def __init__(self, rows: Floats, species: Sequence[str | None]) -> None:
        self._overall = rows.mean(axis=0)
        self._means = {name: rows[[one == name for one in species]].mean(axis=0) for name in set(species)}
        self._residuals = self._about_means(rows, species)
        gram = (self._residuals @ self._residuals.T).astype(np.float64)
        ridge = SHRINKAGE / (1 - SHRINKAGE) * np.trace(gram) / rows.shape[1] + 1e-6
        self._inverse = np.linalg.inv(gram + ridge * np.eye(len(gram)))

    def log_distances(self, rows: Floats, species: Sequence[str | None]) -> Floats:
        residuals = self._about_means(rows, species)
        known = residuals @ self._residuals.T
        return np.asarray(np.log(((residuals**2).sum(axis=1) - (known @ self._inverse * known).sum(axis=1)).clip(1e-6)))

    def _about_means(self, rows: Floats, species: Sequence[str | None]) -> Floats:
        return np.asarray(rows - [self._means.get(name, self._overall) for name in species])


class Baseline:
    def __init__(self, model: str, healthy: Sequence[VisitEmbedding]) -> None:
        # A welfare scorer's features are as long as the bird is far from healthy, so they keep their length.
        self._rows = (lambda rows: rows.astype(np.float32)) if model.startswith("welfare:") else normalised
        rows = np.concatenate([self._rows(one.features[:1]) for one in healthy])
        species = [one.species for one in healthy]
        projection = projection_for(model)
        self._postures = projection.postures if projection else np.empty((0, rows.shape[1]))
        self._distance = _Mahalanobis(rows, species)
        postures = np.stack([self._rows(one.features).mean(axis=0) for one in healthy]) @ self._postures.T
        cues = np.column_stack([_held_out_distances(model, healthy, rows), postures])
        min_spreads = np.array([MIN_SPREAD] + [MIN_POSTURE_SPREAD] * len(self._postures))
        self._overall = np.median(cues, axis=0)
        groups = {name: cues[[one == name for one in species]] for name in set(species)}
        self._centres = {
            name: _blend(np.median(own, axis=0), self._overall, len(own) / OWN_CENTRE) for name, own in groups.items()
        }
        residuals = {name: own - self._centres[name] for name, own in groups.items()}
        perching = [own for name, own in residuals.items() if not is_acrobat(name)] or list(residuals.values())
        self._spread = np.maximum(_spread(np.concatenate(perching)), min_spreads)
        # A species can vary more than the rest, though never less.
        self._spreads = {
            name: np.maximum(_blend(_spread(own), self._spread, len(own) / OWN_SPREAD), self._spread)
            for name, own in residuals.items()
        }
        for name in filter(is_acrobat, groups if projection else ()):
            self._spreads[name][-1] = max(self._spreads[name][-1], ACROBAT_SPREAD * self._spread[-1])
        self.visits = {name: len(own) for name, own in groups.items()}

    def deviations(self, embedding: VisitEmbedding) -> Floats:
        """One row a crop, and one column a cue."""
        rows, name = self._rows(embedding.features), embedding.species
        cues = np.column_stack([self._distance.log_distances(rows, [name] * len(rows)), rows @ self._postures.T])
        return np.asarray((cues - self._centres.get(name, self._overall)) / self._spreads.get(name, self._spread))


def _held_out_distances(model: str, healthy: Sequence[VisitEmbedding], rows: Floats) -> Floats:
    """Each visit's distance from a fit without it. Nor may its bird's other visits be there, or strangers seem far."""
    means = np.stack([one.mean_embedding(model) for one in healthy])
    first_alike = (means @ means.T > SAME_BIRD_COSINE).argmax(axis=1)
    folds = np.unique(first_alike[first_alike[first_alike]], return_inverse=True)[1] % FOLDS
    if np.bincount(folds).max() > 0.9 * len(folds):
        folds = np.arange(len(folds)) * FOLDS // len(folds)
    species, distances = np.array([one.species for one in healthy], object), np.empty(len(rows))
    for fold in np.unique(folds):
        out = folds == fold
        distances[out] = _Mahalanobis(rows[~out], list(species[~out])).log_distances(rows[out], list(species[out]))
    return distances


def is_acrobat(species: str | None) -> bool:
    return species is not None and group_of(species) in ACROBATS


def _spread(residuals: Floats) -> Floats:
    """A standard deviation from quantiles, which a few sick birds do not widen."""
    return np.asarray(np.ptp(np.quantile(residuals, (0.1, 0.9), axis=0), axis=0) / 2.56)


def _blend(own: Floats, others: Floats, weight: float) -> Floats:
    return np.asarray((own * weight + others) / (weight + 1))
