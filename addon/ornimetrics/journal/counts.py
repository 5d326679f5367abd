"""Counts of visits. Tests and what is not an animal are never in them."""

from collections import Counter
from datetime import date, datetime, timedelta
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from ornimetrics.journal.journal import Journal
from ornimetrics.kinds import Kind

QUARTER = 900  # seconds
SENSES = ("sight", "sound")

_SEEN = "FROM tallies INDEXED BY tallies_by_species WHERE kind = ? AND species = ? AND sense = 'sight'"


class Tally(NamedTuple):
    kind: str
    species: str | None
    sense: str
    source: str
    visits: int
    on_life_list: bool


class Series(NamedTuple):
    key: str  # "rodent", or a species
    visits: int
    checksum: int  # changes when visits move between hours


def tallies(journal: Journal, since: float, until: float) -> list[Tally]:
    """Both times fall on a quarter of an hour, as every local midnight and noon does."""
    rows = journal.database.execute(
        "SELECT kind, nullif(species, ''), sense, source, sum(visits), "
        "species IN (SELECT species FROM totals WHERE vouched) "
        "FROM tallies WHERE quarter >= ? AND quarter < ? GROUP BY kind, species, sense, source",
        (since // QUARTER, until // QUARTER),
    )
    return [Tally(*row) for row in rows]


def by_species(journal: Journal) -> dict[str, int]:
    return dict(journal.database.execute("SELECT species, sum(visits) FROM totals GROUP BY species").fetchall())


def activity(journal: Journal, span: tuple[float, float], zone: str, species: str | None = None) -> dict[str, Any]:
    """Visits of one species, or of all birds, for each sense. Weeks start on Monday."""
    since, until = span
    local = ZoneInfo(zone)
    # The + keeps SQLite on the primary key, which is in order of time, so that neither query sorts.
    birds = "kind = 'bird' AND species = :species" if species else "+kind = 'bird'"
    rows = journal.database.execute(
        "SELECT quarter, sum(visits), sum(visits * (sense = 'sound')) FROM tallies "  # noqa: S608 - constants
        f"WHERE {birds} AND quarter >= :since AND quarter < :until GROUP BY quarter",
        {"species": species, "since": since // QUARTER, "until": until // QUARTER},
    )
    hours = {sense: [0] * 24 for sense in SENSES}
    days = {sense: Counter[date]() for sense in SENSES}
    for quarter, visits, heard in rows:
        moment = datetime.fromtimestamp(quarter * QUARTER, local)
        for sense, count in (("sight", visits - heard), ("sound", heard)):
            if count:
                hours[sense][moment.hour] += count
                days[sense][moment.date()] += count
    first, last = (datetime.fromtimestamp(moment, local).date() for moment in (since, until - 1))
    first -= timedelta(first.weekday())
    mondays = [first + timedelta(weeks=week) for week in range((last - first).days // 7 + 1)]
    return {
        "hours": [{"hour": hour} | {sense: hours[sense][hour] for sense in SENSES} for hour in range(24)],
        "weeks": [
            {"week": monday.isoformat()}
            | {sense: sum(days[sense][monday + timedelta(day)] for day in range(7)) for sense in SENSES}
            for monday in mondays
        ],
    }


def all_series(journal: Journal) -> list[Series]:
    """Of the visits seen: one for rodents, and one for each confirmed species."""
    database = journal.database
    species = database.execute(
        "SELECT species FROM totals WHERE sense = 'sight' AND species IN (SELECT species FROM totals WHERE vouched)"
    )
    query = f"SELECT coalesce(sum(visits), 0), coalesce(sum(visits * quarter), 0) {_SEEN}"
    keys = [Kind.RODENT.value, *(name for (name,) in species)]
    return [Series(key, *database.execute(query, _subject(key)).fetchone()) for key in keys]


def by_hour(journal: Journal, key: str) -> list[tuple[int, int]]:
    """The start of each UTC hour that has visits, and how many, oldest first."""
    query = f"SELECT quarter / 4 * 3600 AS hour, sum(visits) {_SEEN} GROUP BY hour ORDER BY hour"
    return [(hour, visits) for hour, visits in journal.database.execute(query, _subject(key))]


def _subject(key: str) -> tuple[str, str]:
    return (key, "") if key == Kind.RODENT else (Kind.BIRD.value, key)
