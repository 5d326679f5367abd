"""Finds visits."""

import json
import math
import sqlite3
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any

from ornimetrics.journal.journal import Journal
from ornimetrics.journal.visit import Visit
from ornimetrics.kinds import Kind
from ornimetrics.messages.sight import PathPoint

_SELECT = """
SELECT visits.*, answer, withheld, (SELECT json_group_array(role) FROM media WHERE media.visit = number) AS media,
    (SELECT name FROM individuals WHERE individuals.id = individual) AS individual_name,
    iif(corrected, (SELECT max(batch) FROM corrections WHERE corrections.visit = number), NULL) AS correction,
    CASE WHEN counted AND NOT first_record AND EXISTS (SELECT 1 FROM totals WHERE species = visits.species AND vouched)
    THEN (
        SELECT started FROM visits AS earlier INDEXED BY visits_by_species
        WHERE species = visits.species AND started <= visits.started AND (started < visits.started OR id < visits.id)
        AND counted ORDER BY started DESC LIMIT 1
    ) END AS previous
FROM visits CROSS JOIN observations ON observations.visit = number
"""
_NEWEST = "ORDER BY started DESC, id DESC"


@dataclass(frozen=True)
class VisitFilter:
    """What is left at its default does not filter."""

    since: float | None = None
    until: float | None = None
    before: tuple[float, str] | None = None  # the start and id of the previous page's last visit
    kind: str | None = None
    species: str | None = None
    source: str | None = None
    sense: str | None = None
    individual: int | None = None
    favourite: bool = False
    review: bool = False
    counted: bool = False
    animals: bool = False
    undismissed: bool = False  # its alert, if it has one
    guesses: bool | None = None  # only those by ear, or none of them
    min_confidence: float | None = None
    max_confidence: float | None = None


_CONDITIONS = {
    "since": "started >= :since",
    "until": "started < :until",
    "before": "started <= :before_time AND (started < :before_time OR id < :before_id)",
    "kind": "kind = :kind",
    "species": "species = :species",
    "source": "source = :source",
    "sense": "sense = :sense",
    "individual": "individual = :individual",
    "favourite": "favourite",
    "review": "review IS NOT NULL",
    "counted": "counted",
    "animals": "kind != 'nothing'",
    "undismissed": "dismissed_as IS NOT kind",
    "guesses": "kind = 'nothing' AND NOT corrected",  # no sense says so of anything else
    "no_guesses": "(kind != 'nothing' OR corrected)",
    "min_confidence": "iif(corrected, 1, round(confidence, 3)) >= :min_confidence",
    "max_confidence": "iif(corrected, 1, round(confidence, 3)) <= :max_confidence",
}

# The narrowest first. Without statistics SQLite takes any index, and may walk a million rows to find none.
_INDEXES = {
    "individual": "visits_of_individuals",
    "favourite": "visits_favoured",
    "species": "visits_by_species",
    "guesses": "visits_by_kind",
    "review": "visits_to_review",
    "source": "visits_by_source",
    "kind": "visits_by_kind",
    "sense": "visits_by_sense",
}


def row_of(journal: Journal, visit: str) -> sqlite3.Row | None:
    row: sqlite3.Row | None = journal.database.execute(f"{_SELECT} WHERE id = ?", (visit,)).fetchone()
    return row


def get(journal: Journal, visit: str) -> Visit | None:
    row = row_of(journal, visit)
    return Visit.from_row(row, sample=journal.sample) if row else None


def find(journal: Journal, wanted: VisitFilter, limit: int) -> list[Visit]:
    """Newest first."""
    fitting, values = _fitting(wanted)
    query = f"{_SELECT} WHERE number IN (SELECT number {fitting} {_NEWEST} LIMIT :limit) {_NEWEST}"
    rows = journal.database.execute(query, values | {"limit": limit})
    return [Visit.from_row(row, sample=journal.sample) for row in rows]


def numbers(journal: Journal, wanted: VisitFilter, limit: int) -> list[int]:
    """Of the newest."""
    fitting, values = _fitting(wanted)
    rows = journal.database.execute(f"SELECT number {fitting} {_NEWEST} LIMIT :limit", values | {"limit": limit})
    return [number for (number,) in rows]


def count(journal: Journal, wanted: VisitFilter) -> int:
    """It may read every visit, so call it in a thread."""
    fitting, values = _fitting(wanted)
    return int(journal.database.execute(f"SELECT count(*) {fitting}", values).fetchone()[0])


def _fitting(wanted: VisitFilter) -> tuple[str, dict[str, Any]]:
    values = {key: value for key, value in asdict(wanted).items() if value is not None and value is not False}
    if wanted.guesses is False:
        values["no_guesses"] = True
    where = " AND ".join(_CONDITIONS[key] for key in values) or "1"
    index = next((index for key, index in _INDEXES.items() if key in values), "visits_by_time")
    if index in {"visits_to_review", "visits_by_source"} and wanted.kind not in {None, Kind.BIRD}:
        index = "visits_by_kind"  # nearly all visits are birds
    if wanted.before:
        values["before_time"], values["before_id"] = wanted.before
    return f"FROM visits INDEXED BY {index} WHERE {where}", values


def last_named(journal: Journal, sense: str, source: str | None = None, until: float = math.inf) -> Visit | None:
    """The newest counted visit that has a species."""
    database, values = journal.database, {"sense": sense, "source": source, "until": until}
    if not database.execute("SELECT 1 FROM totals WHERE sense = :sense", values).fetchone():
        return None
    # The index alone answers all but `counted`, so a long run of unnamed visits is passed quickly.
    index, place = ("visits_by_source", "source = :source") if source else ("visits_by_sense", "1")
    row = database.execute(
        f"SELECT id FROM visits INDEXED BY {index} WHERE {place} AND sense = :sense "  # noqa: S608 - constants
        "AND started < :until AND species IS NOT NULL AND counted ORDER BY started DESC LIMIT 1",
        values,
    ).fetchone()
    return get(journal, row[0]) if row else None


def latest_start(journal: Journal) -> float | None:
    (started,) = journal.database.execute("SELECT max(started) FROM visits INDEXED BY visits_by_time").fetchone()
    return None if started is None else float(started)


def first_start(journal: Journal, since: float) -> float | None:
    query = "SELECT min(started) FROM visits INDEXED BY visits_by_time WHERE started >= ?"
    (started,) = journal.database.execute(query, (since,)).fetchone()
    return None if started is None else float(started)


def last_seen(journal: Journal, kind: str, species: str | None, span: tuple[float, float]) -> Visit | None:
    """With no species, the newest of the kind's unnamed visits."""
    row = journal.database.execute(
        "SELECT id FROM visits INDEXED BY visits_by_species WHERE species IS ? AND started >= ? AND started < ? "
        "AND kind = ? AND sense = 'sight' AND counted ORDER BY started DESC LIMIT 1",
        (species, *span, kind),
    ).fetchone()
    return get(journal, row[0]) if row else None


def path_of(journal: Journal, visit: Visit) -> list[PathPoint]:
    rows = journal.database.execute(
        "SELECT path FROM observations JOIN visits ON number = visit WHERE id = ?", (visit.id,)
    )
    return [PathPoint(visit.started + after, x, y) for (path,) in rows for after, x, y in json.loads(path)]


def bird_times(journal: Journal, since: float) -> Iterator[sqlite3.Row]:
    """The sense, source and start of each counted bird that was not imported, oldest first."""
    return journal.database.execute(
        "SELECT sense, source, started FROM visits WHERE kind = 'bird' AND started >= ? AND counted "
        "AND imported IS NULL ORDER BY started",
        (since,),
    )


def bird_sizes(journal: Journal, camera: str, since: float) -> list[int]:
    """How many pixels long the camera's latest birds were, at their largest."""
    rows = journal.database.execute(
        "SELECT (SELECT max(pixels) FROM crops WHERE visit = number) FROM visits INDEXED BY visits_by_source "
        "WHERE source = ? AND started >= ? AND sense = 'sight' AND kind = 'bird' ORDER BY started DESC LIMIT 20",
        (camera, since),
    )
    return [pixels for (pixels,) in rows if pixels]


def sources(journal: Journal) -> list[str]:
    """The id of every camera and microphone that has a visit. It hops through the index from one to the next."""
    rows = journal.database.execute(
        "WITH RECURSIVE found (id) AS (SELECT min(source) FROM visits UNION ALL "
        "SELECT (SELECT min(source) FROM visits WHERE source > found.id) FROM found WHERE id NOT NULL) "
        "SELECT id FROM found WHERE id NOT NULL"
    )
    return [source for (source,) in rows]
