"""The feature vectors of visits: the backbone's, and beside them those of any embedder."""

import json
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from ornimetrics.arrays import Floats
from ornimetrics.journal.journal import Journal

Purpose: TypeAlias = Literal["welfare", "reid"]

MIN_QUALITY = 0.5  # of a crop that welfare and individuals use
MAX_PER_LABEL = 40  # corrected visits that are learned from

_REMEMBERED = {"welfare": "screened", "reid": "portraits"}
_HAS_CROPS_BUT_NO_FEATURES = (
    "EXISTS (SELECT 1 FROM media WHERE visit = number AND role = 'crop-0') "
    "AND NOT EXISTS (SELECT 1 FROM features WHERE visit = number AND rank = 0 AND model = :model)"
)


class BirdFeatures(NamedTuple):
    number: int  # the visit's
    species: str | None
    features: Floats  # one row a crop
    camera: str
    started: float
    ended: float


class CorrectedFeatures(NamedTuple):
    kind: str
    species: str | None
    features: Floats  # one row a crop or window
    model: str
    foreseen: bool  # the sense had thought of this answer
    near_miss: bool  # the user made the visit of one


def to_blob(vector: Floats) -> bytes:
    return vector.astype("<f2").tobytes()


def from_blobs(blobs: Sequence[bytes]) -> Floats:
    return np.frombuffer(b"".join(blobs), "<f2").reshape(len(blobs), -1)


def embedder_name(purpose: Purpose, model: str) -> str:
    """What its features are stored under. The colon tells it from a model that corrections are learned on."""
    return f"{purpose}:{model}"


def of_birds(journal: Journal, model: str, numbers: str, values: Mapping[str, object]) -> list[BirdFeatures]:
    """The birds among the visits that the query `numbers` selects, oldest first, with only their good crops."""
    rows = journal.database.execute(
        "SELECT number, species, source, started, last_seen, vector FROM visits NOT INDEXED "  # noqa: S608 - constants
        "CROSS JOIN features ON features.visit = number CROSS JOIN crops USING (visit, rank) "
        f"WHERE number IN ({numbers}) AND kind = 'bird' AND model = :model AND quality >= :quality AND NOT infrared "
        "ORDER BY number",
        {"model": model, "quality": MIN_QUALITY, **values},
    )
    return [
        BirdFeatures(number, species, from_blobs([row["vector"] for row in crops]), camera, started, ended)
        for (number, species, camera, started, ended), crops in groupby(rows, lambda row: row[:5])
    ]


def of_bird(journal: Journal, model: str, visit: str) -> BirdFeatures | None:
    found = of_birds(journal, model, "SELECT number FROM visits WHERE id = :id", {"id": visit})
    return found[0] if found else None


def good_crops(journal: Journal, visit: str) -> list[int]:
    """Their ranks, best first."""
    rows = journal.database.execute(
        "SELECT rank FROM crops JOIN visits ON number = visit "
        "WHERE id = ? AND quality >= ? AND NOT infrared ORDER BY rank",
        (visit, MIN_QUALITY),
    )
    return [rank for (rank,) in rows]


def corrected_numbers(journal: Journal) -> list[int]:
    """The newest corrected visits of each label."""
    rows = journal.database.execute(
        "SELECT value FROM (SELECT DISTINCT sense, kind, species FROM visits INDEXED BY visits_corrected "
        "WHERE corrected) AS label, json_each((SELECT json_group_array(number) FROM ("
        "SELECT number FROM visits INDEXED BY visits_corrected WHERE corrected AND sense = label.sense "
        "AND kind = label.kind AND species IS label.species AND NOT test AND imported IS NULL "
        "ORDER BY started DESC LIMIT ?)))",
        (MAX_PER_LABEL,),
    )
    return [row[0] for row in rows]


def of_corrected(journal: Journal, numbers: Sequence[int]) -> list[CorrectedFeatures]:
    query = (
        "SELECT kind, species, model, instr(answer, json_quote(coalesce(species, kind))), "
        "EXISTS (SELECT 1 FROM corrections JOIN batches ON batches.id = batch WHERE corrections.visit = number "
        "AND promotion), vector "
        "FROM visits JOIN observations ON visit = number JOIN features USING (visit) WHERE number = ? "
        "AND model NOT LIKE '%:%'"  # not an embedder's
    )
    found = []
    for number in numbers:
        if rows := journal.database.execute(query, (number,)).fetchall():
            kind, species, model, foreseen, near_miss, _ = rows[0]
            vectors = from_blobs([row["vector"] for row in rows])
            found.append(CorrectedFeatures(kind, species, vectors, model, bool(foreseen), bool(near_miss)))
    return found


def outdated(journal: Journal, model: str) -> list[str]:
    """The visits that are learned from and have crops, but no features by this backbone."""
    rows = journal.database.execute(
        "SELECT id FROM visits WHERE number IN (SELECT value FROM json_each(:corrected) "  # noqa: S608 - constants
        "UNION SELECT visit FROM screened UNION SELECT visit FROM portraits) "
        f"AND {_HAS_CROPS_BUT_NO_FEATURES} ORDER BY corrected DESC",
        {"corrected": json.dumps(corrected_numbers(journal)), "model": model},
    )
    return [row[0] for row in rows]


def lacking(journal: Journal, purpose: Purpose, model: str, visit: str) -> list[str]:
    """Of this visit and those remembered for the purpose, the ones that have crops, but no features by this model."""
    rows = journal.database.execute(
        f"SELECT id FROM visits WHERE number IN (SELECT visit FROM {_REMEMBERED[purpose]} "  # noqa: S608 - constants
        f"UNION SELECT number FROM visits WHERE id = :visit) AND {_HAS_CROPS_BUT_NO_FEATURES}",
        {"visit": visit, "model": model},
    )
    return [row[0] for row in rows]


def store(journal: Journal, visit: str, model: str, features: Floats) -> None:
    with journal.database as database:
        database.executemany(
            "INSERT OR REPLACE INTO features SELECT number, ?, ?, ? FROM visits WHERE id = ?",
            [(rank, model, to_blob(row), visit) for rank, row in enumerate(features)],
        )


def replace(journal: Journal, visit: str, model: str, features: Floats) -> None:
    """Drops what any other model has made of the visit."""
    with journal.database as database:
        database.execute("DELETE FROM features WHERE visit = (SELECT number FROM visits WHERE id = ?)", (visit,))
        store(journal, visit, model, features)
