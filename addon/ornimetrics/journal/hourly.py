"""Visits seen in each hour, of rodents and of each confirmed species."""

from typing import NamedTuple

from ornimetrics.journal.journal import Journal
from ornimetrics.kinds import Kind

_SEEN = "FROM tallies INDEXED BY tallies_by_species WHERE kind = ? AND species = ? AND sense = 'sight'"


class Series(NamedTuple):
    key: str  # "rodent", or a species
    visits: int
    checksum: int  # changes when visits move between hours


def all_series(journal: Journal) -> list[Series]:
    database = journal.database
    species = database.execute(
        "SELECT species FROM totals WHERE sense = 'sight' AND species IN (SELECT species FROM totals WHERE vouched)"
    )
    query = f"SELECT coalesce(sum(visits), 0), coalesce(sum(visits * quarter), 0) {_SEEN}"
    keys = [Kind.RODENT.value, *(name for (name,) in species)]
    return [Series(key, *database.execute(query, _subject(key)).fetchone()) for key in keys]


def hours(journal: Journal, key: str) -> list[tuple[int, int]]:
    """The start of each UTC hour that has visits, and how many, oldest first."""
    query = f"SELECT quarter / 4 * 3600 AS hour, sum(visits) {_SEEN} GROUP BY hour ORDER BY hour"
    return [(hour, visits) for hour, visits in journal.database.execute(query, _subject(key))]


def _subject(key: str) -> tuple[str, str]:
    return (key, "") if key == Kind.RODENT else (Kind.BIRD.value, key)
