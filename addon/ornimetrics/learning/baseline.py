"""How far a bird is from one camera's healthy birds, by several cues, each in deviations of those birds.

The first cue is the Mahalanobis distance over all features. It mostly measures pose and background, so the others are
the same distance along single directions, in which birds move when they fluff up or fall over.
"""

from collections.abc import Sequence

import numpy as np

from ornimetrics.arrays import Floats
from ornimetrics.learning.space import space_of, unit
from ornimetrics.learning.specimens import Specimen

SHRINKAGE = 0.5
FOLDS = 5
ONE_BIRD = 0.65  # the cosine above which two visits may be by one bird
OWN_AFTER = 3  # visits; with this many, a species' own mean and spread count half
# A feeder with a few regulars shows less variety than the next healthy bird may bring.
LEAST_SPREAD, LEAST_POSTURE_SPREAD = 0.25, 0.8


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
        return rows - np.array([self._means.get(name, self._overall) for name in species])


class Baseline:
    def __init__(self, model: str, healthy: Sequence[Specimen]) -> None:
        rows, species = np.concatenate([unit(one.features[:1]) for one in healthy]), [one.species for one in healthy]
        self._postures = space.postures if (space := space_of(model)) else np.empty((0, rows.shape[1]))
        self._distance = _Mahalanobis(rows, species)
        cues = np.column_stack([_unseen_distances(model, healthy, rows), rows @ self._postures.T])
        self._least = np.array([LEAST_SPREAD] + [LEAST_POSTURE_SPREAD] * len(self._postures))
        self._overall = np.median(cues, axis=0)
        groups = {name: cues[[one == name for one in species]] for name in set(species)}
        self._centres = {name: _blend(np.median(own, axis=0), self._overall, len(own)) for name, own in groups.items()}
        residuals = {name: own - self._centres[name] for name, own in groups.items()}
        self._spread = np.maximum(_spread(np.concatenate(list(residuals.values()))), self._least)
        # A nuthatch may perch any way up, so a species can vary more than the rest, though never less.
        self._spreads = {
            name: np.maximum(_blend(_spread(own), self._spread, len(own)), self._spread)
            for name, own in residuals.items()
        }
        self.visits = {name: len(own) for name, own in groups.items()}

    def deviations(self, specimen: Specimen) -> Floats:
        """One row a crop, and one column a cue."""
        rows, name = unit(specimen.features), specimen.species
        cues = np.column_stack([self._distance.log_distances(rows, [name] * len(rows)), rows @ self._postures.T])
        return np.asarray((cues - self._centres.get(name, self._overall)) / self._spreads.get(name, self._spread))


def _unseen_distances(model: str, healthy: Sequence[Specimen], rows: Floats) -> Floats:
    """Each visit's distance from a fit without it. Nor may its bird's other visits be there, or strangers seem far."""
    looks = np.stack([one.likeness(model) for one in healthy])
    first_alike = (looks @ looks.T > ONE_BIRD).argmax(axis=1)
    folds = np.unique(first_alike[first_alike[first_alike]], return_inverse=True)[1] % FOLDS
    if np.bincount(folds).max() > 0.9 * len(folds):
        folds = np.arange(len(folds)) * FOLDS // len(folds)
    species, distances = np.array([one.species for one in healthy], object), np.empty(len(rows))
    for fold in np.unique(folds):
        out = folds == fold
        distances[out] = _Mahalanobis(rows[~out], list(species[~out])).log_distances(rows[out], list(species[out]))
    return distances


def _spread(residuals: Floats) -> Floats:
    """A standard deviation from the upper side alone, which a few sick birds do not widen."""
    return np.asarray(np.quantile(residuals, 0.9, axis=0) / 1.28)


def _blend(own: Floats, others: Floats, visits: int) -> Floats:
    return (own * visits + others * OWN_AFTER) / (visits + OWN_AFTER)
