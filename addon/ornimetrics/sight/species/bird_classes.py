"""Relates species to the backbone's bird classes, which are WordNet's: old names, and many only for a group."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from ornimetrics.arrays import Floats, softmax
from ornimetrics.sight.networks.backbone import Encoding, class_table
from ornimetrics.taxonomy import names

_LATIN = re.compile(r"[A-Z][a-z]+ [a-z]+")
STEM = 5  # letters of an epithet that outlast a change of genus or a misspelling


def bird_probabilities(encoding: Encoding) -> Floats:
    """For each bird class, given that it is a bird."""
    return softmax(encoding.logits[_bird_rows()])


@cache
def _bird_rows() -> list[int]:
    return [entry["row"] for entry in class_table()["birds"]]


class BirdClasses:
    """`species` is the given ones, followed by those that only the backbone knows."""

    def __init__(self, species: Sequence[str]) -> None:
        classes = class_table()["birds"]
        index_of = {entry["row"]: index for index, entry in enumerate(classes)}
        own: dict[str, set[int]] = defaultdict(set)
        by_word: dict[str, set[int]] = defaultdict(set)
        by_stem: dict[str, set[int]] = defaultdict(set)
        for index, entry in enumerate(classes):
            for name in entry["names"]:
                by_word[re.split(r"[ -]", name)[-1].lower()].add(index)
                if latin := _LATIN.match(name):
                    by_stem[latin[0].split()[1][:STEM]].add(index)
            # A scientific name comes last and is surest: WordNet's "robin" is two birds.
            if found := next(filter(None, map(names.find, reversed(entry["names"]))), None):
                own[found].add(index)
        self.species = [*species, *sorted(own.keys() - set(species))]
        for each in species:
            renamed = by_stem[each.split()[-1][:STEM]] & by_word[names.group_of(each)]
            own[each] |= renamed.difference(*own.values()) if renamed else set()
        taken = set().union(*own.values())
        by_genus: dict[str, set[int]] = defaultdict(set)
        for each, indices in own.items():
            by_genus[each.split()[0]] |= indices

        def parents(indices: set[int]) -> set[int]:
            return {index_of[classes[index]["parent"]] for index in indices if classes[index]["parent"]}

        members = np.zeros((3, len(self.species), len(classes)), bool)
        for row, each in enumerate(self.species):
            kin = by_genus[each.split()[0]]
            group = by_word[names.group_of(each)] | kin | parents(kin)
            for part, indices in enumerate((own[each], group - taken, (group & taken) - own[each])):
                members[part, row, list(indices)] = 1
        self.has_own = members[0].any(axis=1)
        self._pairs = np.nonzero(members.reshape(-1, len(classes)))
        self._shape = members.shape[:2]

    def support(self, probabilities: Floats) -> Floats:
        """Three rows: the probability of each species' own class, of its group's classes, and of its relatives'."""
        rows, columns = self._pairs
        return np.bincount(rows, probabilities[columns], self._shape[0] * self._shape[1]).reshape(self._shape)

    def own_classes(self, chosen: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """Which classes belong to the `chosen` of `species`."""
        rows, columns = self._pairs
        return np.isin(np.arange(len(_bird_rows())), columns[np.isin(rows, np.flatnonzero(chosen))])
