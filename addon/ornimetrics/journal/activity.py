"""When visitors come: by hour of the day, and by week."""

from collections import Counter
from datetime import date, datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

from ornimetrics.journal.counts import QUARTER
from ornimetrics.journal.journal import Journal

SENSES = ("sight", "sound")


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


def bird_sizes(journal: Journal, camera: str, since: float) -> list[int]:
    """How many pixels long the camera's latest birds were, at their largest."""
    rows = journal.database.execute(
        "SELECT (SELECT max(pixels) FROM crops WHERE visit = number) FROM visits INDEXED BY visits_by_source "
        "WHERE source = ? AND started >= ? AND sense = 'sight' AND kind = 'bird' ORDER BY started DESC LIMIT 20",
        (camera, since),
    )
    return [pixels for (pixels,) in rows if pixels]
