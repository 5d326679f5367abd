"""Individual birds, and the visits that they are recognised by."""

import json
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ornimetrics.errors import OrnimetricsError
from ornimetrics.journal import features
from ornimetrics.journal.features import BirdFeatures
from ornimetrics.journal.journal import Journal

_SELECT = """
SELECT id, name, species, visits, first_seen, last_seen, (
    SELECT visits.id FROM visits WHERE individual = individuals.id
    AND EXISTS (SELECT 1 FROM media WHERE visit = number AND role = 'picture') ORDER BY started DESC LIMIT 1
) FROM individuals WHERE visits > 0
"""
_LISTED = "IN (SELECT value FROM json_each(?))"


class Individual(NamedTuple):
    id: int
    name: str | None
    species: str
    visits: int
    first_seen: float
    last_seen: float
    picture_visit: str | None  # its latest visit that has a picture


def get(journal: Journal, individual: int) -> Individual | None:
    row = journal.database.execute(f"{_SELECT} AND id = ?", (individual,)).fetchone()
    return Individual(*row) if row else None


def page(journal: Journal, species: str | None, skip: int, limit: int) -> list[Individual]:
    """Named birds first, then the most frequent."""
    rows = journal.database.execute(
        "SELECT id FROM individuals WHERE visits > 0 AND species = coalesce(?, species) "
        "ORDER BY name IS NULL, visits DESC, id LIMIT ? OFFSET ?",
        (species, limit, skip),
    )
    return [individual for (number,) in rows.fetchall() if (individual := get(journal, number))]


def rename(journal: Journal, individual: int, name: str | None) -> None:
    with journal.database as database:
        database.execute("UPDATE individuals SET name = ?, settled = 1 WHERE id = ?", (name, individual))


def merge(journal: Journal, birds: Sequence[Individual], name: str | None = None) -> int:
    """The most frequent takes in the others, and has all their names unless it is given one."""
    if len({bird.species for bird in birds}) > 1:
        raise OrnimetricsError("Birds of different species cannot be merged. Correct their visits first.")
    keeper = max(birds, key=lambda bird: bird.visits).id
    with journal.database:
        _absorb(journal, keeper, [bird.id for bird in birds if bird.id != keeper])
        rename(journal, keeper, name or " / ".join(dict.fromkeys(bird.name for bird in birds if bird.name)) or None)
    return keeper


def split(journal: Journal, bird: Individual, visits: Sequence[str]) -> int:
    """Makes a new individual of some of a bird's visits."""
    with journal.database as database:
        other = _enrol(journal, bird.species)
        moved = database.execute(
            f"UPDATE visits SET individual = ? WHERE id {_LISTED} AND +individual = ? RETURNING number",  # noqa: S608
            (other, json.dumps(visits), bird.id),
        ).fetchall()
        if len(moved) < len(visits):
            raise OrnimetricsError("Not all of those visits are this bird's.")
        if len(moved) == bird.visits:
            raise OrnimetricsError("Those are all of this bird's visits. Leave it at least one.")
        database.executemany("INSERT OR IGNORE INTO portraits VALUES (?)", moved)
        database.execute("UPDATE individuals SET settled = 1 WHERE id IN (?, ?)", (bird.id, other))
    return other


def gallery(journal: Journal, model: str, species: str) -> list[tuple[BirdFeatures, int | None]]:
    """The visits that the species' gallery is made of, each with its individual."""
    query = "FROM portraits CROSS JOIN visits ON number = visit WHERE species = :species"
    owners = dict(journal.database.execute(f"SELECT number, individual {query}", {"species": species}))
    found = features.of_birds(journal, model, f"SELECT visit {query}", {"species": species})
    return [(bird, owners[bird.number]) for bird in found]


def settled(journal: Journal, species: str) -> set[int]:
    query = "SELECT id FROM individuals WHERE species = ? AND settled"
    return {row[0] for row in journal.database.execute(query, (species,))}


def enrol(journal: Journal, species: str) -> int:
    with journal.database:
        return _enrol(journal, species)


def assign(
    journal: Journal, visit: int, individual: int | None, absorbed: Sequence[int], evicted: Iterable[int]
) -> None:
    """Stores what a gallery did with a visit."""
    with journal.database as database:
        database.execute("UPDATE visits SET individual = ? WHERE number = ?", (individual, visit))
        database.execute("INSERT OR IGNORE INTO portraits SELECT number FROM visits WHERE number = ?", (visit,))
        database.executemany("DELETE FROM portraits WHERE visit = ?", [(number,) for number in evicted])
        if individual is not None:
            _absorb(journal, individual, absorbed)


def expire(journal: Journal, once_before: float, any_before: float) -> bool:
    """Forgets birds that came once and never again, and those long gone. Returns whether there were any."""
    with journal.database as database:
        gone = database.execute(
            "DELETE FROM individuals WHERE NOT settled AND (visits = 0 OR last_seen < iif(visits = 1, ?, ?)) "
            "AND NOT EXISTS (SELECT 1 FROM trash WHERE individual = individuals.id)",
            (once_before, any_before),
        ).rowcount
        if gone:
            database.execute(
                "DELETE FROM portraits "
                "WHERE (SELECT individual IS NULL AND started < ? FROM visits WHERE number = visit)",
                (once_before,),
            )
    return bool(gone)


def _enrol(journal: Journal, species: str) -> int:
    query = "INSERT INTO individuals (species) VALUES (?) RETURNING id"
    return int(journal.database.execute(query, (species,)).fetchone()[0])


def _absorb(journal: Journal, keeper: int, others: Sequence[int]) -> None:
    for other in others:
        for table in ("visits", "corrections", "trash"):
            journal.database.execute(f"UPDATE {table} SET individual = ? WHERE individual = ?", (keeper, other))  # noqa: S608
        journal.database.execute("DELETE FROM individuals WHERE id = ?", (other,))
