"""Who has come: ever, and today."""

from collections import Counter
from typing import Any

from aiohttp import web

from ornimetrics.core import days
from ornimetrics.core.describe import media_path, summary
from ornimetrics.journal import counts, reading
from ornimetrics.journal.life_list import LifeListEntry, life_list, unconfirmed
from ornimetrics.taxonomy.names import both_names
from ornimetrics.web.context import API, CORE, readable_journal

routes = web.RouteTableDef()


def _describe(one: LifeListEntry, language: str) -> dict[str, Any]:
    times = {
        "first_seen": one.seen.first,
        "last_seen": one.seen.last,
        "first_heard": one.heard.first,
        "last_heard": one.heard.last,
    }
    return {
        "species": one.name,
        **both_names(one.name, language),
        "visits_today": one.seen.today,
        "visits": one.seen.total,
        "heard_today": one.heard.today,
        "heard": one.heard.total,
        "best_visit": one.best_picture,
        "picture": one.best_picture and media_path(one.best_picture, "picture"),
        "spectrogram": one.best_spectrogram and media_path(one.best_spectrogram, "spectrogram"),
    } | {key: None if time is None else days.iso(time) for key, time in times.items()}


@routes.get(f"{API}/species")
async def species(request: web.Request) -> web.StreamResponse:
    """The life list, by scientific name. Tests and samples are not in it.

    `{"species": [{species, common_name, local_name, visits_today, visits, heard_today, heard, first_seen, last_seen,
    first_heard, last_heard, best_visit, picture}]}`. `visits` are those seen and `heard` the bouts. Times are ISO 8601,
    or null. `best_visit` is the id of the visit with the best picture and `picture` its path, or both are null.
    """
    core = request.app[CORE]
    found = life_list(readable_journal(core), days.today(core.clock(), core.settings.time_zone))
    language = core.settings.language
    waiting = [{"species": name, **both_names(name, language)} for name in unconfirmed(core.visit_store.journal)]
    return web.json_response({"species": [_describe(one, language) for one in found], "unconfirmed": waiting})


@routes.get(f"{API}/visitors")
async def visitors(request: web.Request) -> web.StreamResponse:
    """Who has been seen today, the latest first: one row for each species, and for each kind with no species.

    `{"visitors": [{visits, latest}]}`, where `latest` has the fields of an event. Samples have rows of their own.
    """
    core = request.app[CORE]
    readable_journal(core)
    since, until = days.today(core.clock(), core.settings.time_zone)
    rows: list[dict[str, Any]] = []
    for journal in core.visit_store.journals:
        seen: Counter[tuple[str, str | None]] = Counter()
        for tally in counts.tallies(journal, since, until):
            if tally.sense == "sight":
                seen[tally.kind, tally.species] += tally.visits
        for (kind, name), visits in seen.items():
            if visit := reading.last_seen(journal, kind, name, (since, until)):
                rows.append({"visits": visits, "latest": summary(visit, core.settings)})
    return web.json_response({"visitors": sorted(rows, key=lambda row: row["latest"]["started"], reverse=True)})
