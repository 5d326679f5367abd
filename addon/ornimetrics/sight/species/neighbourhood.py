"""The species that may be named at one place in one week, and which of them look alike."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from ornimetrics.arrays import Floats
from ornimetrics.sight.networks.siglip import bird_prompts
from ornimetrics.sight.species.priors import occurrence_of
from ornimetrics.taxonomy import names
from ornimetrics.taxonomy.range import IN_RANGE


class Neighbourhood:
    """`species` is the models' own, followed by those that live here and that they lack. Arrays follow that order.

    With no place, `week` and `year` are empty: all that the models know is as likely, and nothing is lacking.
    """

    def __init__(
        self,
        known: Sequence[str],
        week: Mapping[str, float],
        year: Mapping[str, float],
        allow: frozenset[str],
        struck: frozenset[str],
    ) -> None:
        local = {each for scores in (week, year) for each, score in scores.items() if score >= IN_RANGE} | allow
        rows = bird_prompts().rows if week else {}
        self.species = [*known, *sorted((local & rows.keys()) - (set(known) - struck))]
        self.known, self.lacking = slice(len(known)), slice(len(known), None)
        self.occurrence = occurrence_of(self.species, week, allow) if week else np.ones(len(known))
        self.abroad = np.array([bool(week) and each not in local for each in self.species])
        self.genus = self._numbered(lambda each: each.split()[0])
        self.group = self._numbered(names.group_of)
        self._rows = np.array([rows.get(each, -1) for each in self.species])

    def _numbered(self, key: Callable[[str], str]) -> NDArray[np.intp]:
        return np.unique([key(each) for each in self.species], return_inverse=True)[1]

    def are_alike(self, one: int, other: int) -> bool:
        return bool(self.genus[one] == self.genus[other] or self.group[one] == self.group[other])

    def inherited(self, kin: NDArray[np.intp], shares: Floats) -> Floats:
        """For each lacking species, what the known ones of its `genus` or `group` have of these shares."""
        return np.asarray(np.bincount(kin[self.known], shares, len(kin))[kin[self.lacking]])

    def localised(self, shares: Floats) -> Floats:
        """A bird from abroad leaves its share to the lacking ones of its genus: the models cannot tell them apart."""
        known, heirs = shares[self.known], shares[self.lacking] + 1e-12
        by_genus = np.bincount(self.genus[self.lacking], heirs, len(self.genus))
        left = known * (self.abroad & (by_genus[self.genus] > 0))[self.known]
        gained = self.inherited(self.genus, left) * heirs / by_genus[self.genus[self.lacking]]
        return np.concatenate([known - left, shares[self.lacking] + gained])

    def of_prompts(self, scores: Floats) -> Floats:
        """The second opinion's score for each species. One with no prompt, from a user's own model, gets its best."""
        return np.asarray(np.append(scores, scores.max())[self._rows])
