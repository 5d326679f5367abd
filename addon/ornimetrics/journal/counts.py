"""Counts of visits. Tests and what is not an animal are never in them."""

from typing import NamedTuple

from ornimetrics.journal.journal import Journal

QUARTER = 900


class Tally(NamedTuple):
    kind: str
    species: str | None
    sense: str
    source: str
    visits: int
    on_life_list: bool


def tallies(journal: Journal, since: float, until: float) -> list[Tally]:
    """Both times fall on a quarter of an hour, as every local midnight and noon does."""
    rows = journal.database.execute(
        "SELECT kind, nullif(species, ''), sense, source, sum(visits), "
        "species IN (SELECT species FROM totals WHERE vouched) "
        "FROM tallies WHERE quarter >= ? AND quarter < ? GROUP BY kind, species, sense, source",
        (since // QUARTER, until // QUARTER),
    )
    return [Tally(*row) for row in rows]


def on_life_list(journal: Journal, species: str) -> bool:
    return bool(journal.database.execute("SELECT 1 FROM totals WHERE species = ? AND vouched", (species,)).fetchone())


def by_species(journal: Journal) -> dict[str, int]:
    return dict(journal.database.execute("SELECT species, sum(visits) FROM totals GROUP BY species").fetchall())
