"""The features of visits, as the learners take them."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby

import numpy as np

from ornimetrics.arrays import Floats
from ornimetrics.journal.journal import Journal
from ornimetrics.learning.space import steadied, unit

GOOD_QUALITY = 0.5


@dataclass(frozen=True, eq=False)
class Specimen:
    number: int  # the visit's
    species: str | None
    features: Floats = field(repr=False)  # one row a crop
    camera: str = ""
    started: float = 0.0
    ended: float = 0.0
    _steadied: dict[str, Floats] = field(default_factory=dict, init=False, repr=False)

    def steadied(self, model: str) -> Floats:
        if model not in self._steadied:
            self._steadied[model] = steadied(self.features, model)
        return self._steadied[model]

    def likeness(self, model: str) -> Floats:
        return unit(self.steadied(model).mean(axis=0))

    def was_beside(self, other: "Specimen") -> bool:
        """Whether one camera saw both at once, which makes them two birds."""
        return self.camera == other.camera and self.started < other.ended and other.started < self.ended


def vectors(blobs: Sequence[bytes]) -> Floats:
    return np.frombuffer(b"".join(blobs), "<f2").reshape(len(blobs), -1)


def read(journal: Journal, model: str, numbers: str, values: Mapping[str, object]) -> list[Specimen]:
    """The birds among the visits that the query `numbers` selects, oldest first, with only their good crops."""
    rows = journal.database.execute(
        "SELECT number, species, source, started, last_seen, vector FROM visits NOT INDEXED "  # noqa: S608 - constants
        "CROSS JOIN features ON features.visit = number CROSS JOIN crops USING (visit, rank) "
        f"WHERE number IN ({numbers}) AND kind = 'bird' AND model = :model AND quality >= :good AND NOT infrared "
        "ORDER BY number",
        {"model": model, "good": GOOD_QUALITY, **values},
    )
    return [
        Specimen(number, species, vectors([row["vector"] for row in crops]), camera, started, ended)
        for (number, species, camera, started, ended), crops in groupby(rows, lambda row: row[:5])
    ]


def of_visit(journal: Journal, model: str, visit: str) -> Specimen | None:
    return next(iter(read(journal, model, "SELECT number FROM visits WHERE id = :id", {"id": visit})), None)


def outdated(journal: Journal, model: str, taught: Sequence[int]) -> list[str]:
    """The visits that are learned from and have crops, but no features by this model."""
    rows = journal.database.execute(
        "SELECT id FROM visits WHERE number IN ("
        "SELECT value FROM json_each(:taught) UNION SELECT visit FROM screened UNION SELECT visit FROM portraits) "
        "AND EXISTS (SELECT 1 FROM media WHERE visit = number AND role = 'crop-0') "
        "AND NOT EXISTS (SELECT 1 FROM features WHERE visit = number AND rank = 0 AND model = :model) "
        "ORDER BY corrected DESC",
        {"taught": json.dumps(taught), "model": model},
    )
    return [row[0] for row in rows]


def replace_features(journal: Journal, visit: str, model: str, features: Floats) -> None:
    with journal.database as database:
        database.execute("DELETE FROM features WHERE visit = (SELECT number FROM visits WHERE id = ?)", (visit,))
        database.executemany(
            "INSERT INTO features SELECT number, ?, ?, ? FROM visits WHERE id = ?",
            [(rank, model, row.astype("<f2").tobytes(), visit) for rank, row in enumerate(features)],
        )
