"""The species that have been confirmed, with their counts and their best pictures."""

from collections import Counter
from dataclasses import dataclass
from typing import Literal

from ornimetrics.journal import counts
from ornimetrics.journal.journal import Journal

RECENT = 20
"""The best picture is a favourite, or else the best of this many of the newest."""

_OF_SPECIES = "FROM visits INDEXED BY visits_by_species WHERE species = ? AND sense = ? AND counted"
_HAS_PICTURE = "EXISTS (SELECT 1 FROM media WHERE visit = number AND role = 'picture')"


@dataclass(frozen=True)
class Record:
    """What one sense has of one species."""

    today: int = 0
    total: int = 0
    first: float | None = None
    last: float | None = None


@dataclass(frozen=True)
class Species:
    name: str
    seen: Record
    heard: Record
    best_picture: str | None  # a visit's id


def life_list(journal: Journal, today: tuple[float, float]) -> list[Species]:
    database = journal.database
    totals = {(row[0], row[1]): row[2] for row in database.execute("SELECT species, sense, visits FROM totals")}
    of_today: Counter[tuple[str | None, str]] = Counter()
    for tally in counts.tallies(journal, *today):
        of_today[tally.species, tally.sense] += tally.visits
    favourites = dict(
        database.execute(
            "SELECT species, id FROM visits INDEXED BY visits_favoured "  # noqa: S608 - constants
            f"WHERE favourite AND counted AND {_HAS_PICTURE} ORDER BY started"
        ).fetchall()
    )

    def record(name: str, sense: str) -> Record:
        if (name, sense) not in totals:
            return Record()
        first, last = _end(journal, name, sense, "ASC"), _end(journal, name, sense, "DESC")
        return Record(of_today[name, sense], totals[name, sense], first, last)

    found = []
    for (name,) in database.execute("SELECT DISTINCT species FROM totals WHERE vouched ORDER BY species").fetchall():
        seen = record(name, "sight")
        picture = favourites.get(name) or (_best_recent(journal, name) if seen.total else None)
        found.append(Species(name, seen, record(name, "sound"), picture))
    return found


def _end(journal: Journal, species: str, sense: str, order: Literal["ASC", "DESC"]) -> float:
    query = f"SELECT started {_OF_SPECIES} ORDER BY started {order} LIMIT 1"
    return float(journal.database.execute(query, (species, sense)).fetchone()[0])


def _best_recent(journal: Journal, species: str) -> str | None:
    row = journal.database.execute(
        f"SELECT id FROM (SELECT id, number, started {_OF_SPECIES} ORDER BY started DESC LIMIT {RECENT}) "  # noqa: S608
        f"WHERE {_HAS_PICTURE} "
        "ORDER BY (SELECT quality FROM crops WHERE visit = number AND rank = 0) DESC, started DESC LIMIT 1",
        (species, "sight"),
    ).fetchone()
    return str(row[0]) if row else None
