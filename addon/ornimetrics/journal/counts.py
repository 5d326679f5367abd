"""Counts of visits. Tests and what is not an animal are never in them."""

from collections import Counter
from datetime import date, datetime, timedelta
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from ornimetrics.journal.journal import Journal
from ornimetrics.kinds import Kind

QUARTER = 900  # seconds
SENSES = ("sight", "sound")

HEARD = " heard"  # ends the key of a species' series of bouts

_SERIES = "FROM tallies INDEXED BY tallies_by_species WHERE kind = ? AND species = ? AND sense = ?"


class Tally(NamedTuple):
    kind: str
    species: str | None
    sense: str
    source: str
    visits: int
    on_life_list: bool


class Series(NamedTuple):
    key: str  # "rodent", a species, or a species and HEARD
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


def years(journal: Journal, zone: str, species: str) -> list[dict[str, Any]]:
    """Each year from the species' first to its last, with its visits by month, and its first and last day."""
    rows = journal.database.execute(
        "SELECT quarter, sense, visits FROM tallies INDEXED BY tallies_by_species WHERE kind = 'bird' AND species = ?",
        (species,),
    )
    months: Counter[tuple[int, int, str]] = Counter()
    days: dict[int, set[str]] = {}
    for quarter, sense, visits in rows:
        day = datetime.fromtimestamp(quarter * QUARTER, ZoneInfo(zone)).date()
        months[day.year, day.month, sense] += visits
        days.setdefault(day.year, set()).add(day.isoformat())
    return [
        {
            "year": year,
            "first": min(days.get(year, ()), default=None),
            "last": max(days.get(year, ()), default=None),
            "months": [{"month": month} | {one: months[year, month, one] for one in SENSES} for month in range(1, 13)],
        }
        for year in range(min(days, default=1), max(days, default=0) + 1)
    ]


def all_series(journal: Journal) -> list[Series]:
    """One for rodents, and one for each confirmed species and sense."""
    database = journal.database
    species = database.execute(
        "SELECT species, sense FROM totals WHERE species IN (SELECT species FROM totals WHERE vouched)"
    )
    query = f"SELECT coalesce(sum(visits), 0), coalesce(sum(visits * quarter), 0) {_SERIES}"
    keys = [Kind.RODENT.value, *(name + HEARD * (sense == "sound") for name, sense in species)]
    return [Series(key, *database.execute(query, _subject(key)).fetchone()) for key in keys]


def by_hour(journal: Journal, key: str) -> list[tuple[int, int]]:
    """The start of each UTC hour that has visits, and how many, oldest first."""
    query = f"SELECT quarter / 4 * 3600 AS hour, sum(visits) {_SERIES} GROUP BY hour ORDER BY hour"
    return [(hour, visits) for hour, visits in journal.database.execute(query, _subject(key))]


def _subject(key: str) -> tuple[str, str, str]:
    if key == Kind.RODENT:
        return key, "", "sight"
    return Kind.BIRD.value, key.removesuffix(HEARD), "sound" if key.endswith(HEARD) else "sight"
