"""Counts over time: the birds' activity, the rodents' nights, and the hours of Home Assistant's statistics."""

from datetime import date, datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo

import voluptuous as vol
from aiohttp import web

from ornimetrics.core import days
from ornimetrics.journal import counts, rodents
from ornimetrics.journal.journal import Journal
from ornimetrics.journal.read_only import read_in_thread
from ornimetrics.kinds import Kind
from ornimetrics.taxonomy import names
from ornimetrics.web.context import API, CORE, DAY, read_query, readable_journal
from ornimetrics.web.routes.names import species_filter
from ornimetrics.words import say

routes = web.RouteTableDef()
COMPARED_NIGHTS = 14
_UP_TO_A_YEAR = vol.All(vol.Coerce(int), vol.Range(1, 366))
_YEAR = vol.All(vol.Coerce(int), vol.Range(1900, 9000))


@routes.get(f"{API}/activity")
async def birds(request: web.Request) -> web.StreamResponse:
    core = request.app[CORE]
    query = read_query(
        request, {"species": str, vol.Exclusive("days", "span"): _UP_TO_A_YEAR, vol.Exclusive("year", "span"): _YEAR}
    )
    zone, species = core.settings.time_zone, await species_filter(request)
    last = datetime.fromtimestamp(core.clock(), ZoneInfo(zone)).date()
    first = last - timedelta(query.get("days", 365) - 1)
    if year := query.get("year"):
        first, last = date(year, 1, 1), date(year, 12, 31)
    span = days.day_span(first, zone)[0], days.day_span(last, zone)[1]
    return web.json_response(
        await read_in_thread(core.data, lambda journal: counts.activity(journal, span, zone, species))
    )


@routes.get(f"{API}/years")
async def years(request: web.Request) -> web.StreamResponse:
    core = request.app[CORE]
    read_query(request, {vol.Required("species"): str})
    species, zone = await species_filter(request) or "", core.settings.time_zone
    found = await read_in_thread(core.data, lambda journal: counts.years(journal, zone, species))
    return web.json_response({"years": found})


class _Nights:
    """Each is named for the day on which it begins, at noon."""

    def __init__(self, journal: Journal, now: float, zone: str, camera: str | None) -> None:
        self._journal, self._zone, self._camera = journal, zone, camera
        self.tonight, self._first = self._of(now), self._of(rodents.began(journal, camera) or now)

    def _of(self, moment: float) -> date:
        return datetime.fromtimestamp(days.tonight(moment, self._zone)[0], ZoneInfo(self._zone)).date()

    def between(self, first: date, last: date) -> list[dict[str, Any]]:
        """Nights before the journal began are unknown, not quiet, and are left out."""
        first, found = max(first, self._first), []
        for day in (first + timedelta(step) for step in range((last - first).days + 1)):
            night = rodents.night(self._journal, days.day_span(day, self._zone, days.NOON), self._camera)
            found.append(night._asdict() | {"night": day.isoformat(), "first": night.first and days.iso(night.first)})
        return found

    def compare(self, day: date) -> dict[str, Any]:
        """Only nights that have ended count."""
        reach, ended = timedelta(COMPARED_NIGHTS), self.tonight - timedelta(1)
        sides = {
            "before": self.between(day - reach, min(day - timedelta(1), ended)),
            "after": self.between(day, min(day + reach - timedelta(1), ended)),
        }
        visits = {side: [night["visits"] for night in nights] for side, nights in sides.items()}
        return {"change": rodents.change(**visits)} | {
            side: {"nights": len(nights), "visits": sum(visits[side]), "silent": sum(one["silent"] for one in nights)}
            for side, nights in sides.items()
        }


@routes.get(f"{API}/rodents")
async def rodent_nights(request: web.Request) -> web.StreamResponse:
    core = request.app[CORE]
    query = read_query(request, {vol.Optional("nights", default=30): _UP_TO_A_YEAR, "source": str, "around": DAY})
    now = core.clock()
    zone = core.settings.time_zone
    camera = query.get("source")
    cameras = [camera] if camera else [one.id for one in core.settings.cameras]

    def report(journal: Journal) -> dict[str, Any]:
        nights = _Nights(journal, now, zone, camera)
        first = nights.tonight - timedelta(query["nights"] - 1)
        return {
            "nights": nights.between(first, nights.tonight),
            "routes": {one: rodents.routes(journal, one, days.day_span(first, zone, days.NOON)[0]) for one in cameras},
            "comparison": nights.compare(query["around"]) if "around" in query else None,
        }

    return web.json_response(await read_in_thread(core.data, report))


@routes.get(f"{API}/statistics")
async def series(request: web.Request) -> web.StreamResponse:
    """`{"series": [{key, name, visits, checksum}]}`: `rodent`, and each confirmed species, seen and heard.

    While `visits` and `checksum` stay the same, so do the hours of that series.
    """
    found = await read_in_thread(readable_journal(request.app[CORE]).folder, counts.all_series)
    language = request.app[CORE].settings.language
    return web.json_response({"series": [one._asdict() | {"name": _name_of(one.key, language)} for one in found]})


def _name_of(key: str, language: str) -> str:
    name = say(language, "Rodent") if key == Kind.RODENT else names.local_name(key.removesuffix(counts.HEARD), language)
    return say(language, "{name} (heard)").format(name=name) if key.endswith(counts.HEARD) else name


@routes.get(f"{API}/statistics/{{key}}")
async def hours(request: web.Request) -> web.StreamResponse:
    """`{"hours": [[start, visits]]}`, oldest first, in seconds since the epoch. Hours with no visit are left out."""
    folder, key = readable_journal(request.app[CORE]).folder, request.match_info["key"]
    return web.json_response({"hours": await read_in_thread(folder, lambda journal: counts.by_hour(journal, key))})
