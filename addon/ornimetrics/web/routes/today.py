"""Today's counts, as data and as a picture for a panel."""

import asyncio
from collections import Counter, defaultdict
from dataclasses import replace
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

import voluptuous as vol
from aiohttp import web

from ornimetrics.core import days
from ornimetrics.core.core import Core
from ornimetrics.core.describe import summary
from ornimetrics.journal import counts, reading, writing
from ornimetrics.journal.visit import Visit
from ornimetrics.kinds import Kind
from ornimetrics.taxonomy.names import both_names
from ornimetrics.web.auth import PANEL_PATH, panel_key
from ornimetrics.web.context import API, CORE, SWITCH, VISITS, open_stream, read_json, read_query, readable_journal
from ornimetrics.web.routes.visits import stored

routes = web.RouteTableDef()
INTRUDER_HOURS = 16
MAX_DRAWINGS = 4
_SIDE = vol.All(vol.Coerce(int), vol.Range(32, 4096))
_PICTURE = {
    vol.Optional("width", default=250): _SIDE,
    vol.Optional("height", default=122): _SIDE,
    vol.Optional("bits", default=8): vol.All(vol.Coerce(int), vol.In([1, 8])),
    vol.Optional("invert", default=False): SWITCH,
}


def _today(core: Core) -> dict[str, Any]:
    journal = readable_journal(core)
    now = core.clock()
    zone = core.settings.time_zone
    birds = [tally for tally in counts.tallies(journal, *days.today(now, zone)) if tally.kind == Kind.BIRD]
    night = counts.tallies(journal, *days.tonight(now, zone))
    by_species: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for tally in birds:
        if tally.species:
            by_species[tally.species][tally.sense] += tally.visits
    listed = {tally.species for tally in birds if tally.on_life_list}
    return {
        "day": datetime.fromtimestamp(now, ZoneInfo(zone)).date().isoformat(),
        "seen": sum(tally.visits for tally in birds if tally.sense == "sight"),
        "heard": sum(tally.visits for tally in birds if tally.sense == "sound"),
        "rodents_tonight": sum(tally.visits for tally in night if tally.kind == Kind.RODENT),
        "species": [
            {
                "species": species,
                **both_names(species, core.settings.language),
                "sight": senses["sight"],
                "sound": senses["sound"],
                "confirmed": species in listed,
            }
            for species, senses in sorted(by_species.items(), key=lambda item: (-item[1].total(), item[0]))
        ],
    }


def _intruders(core: Core) -> list[dict[str, Any]]:
    """The latest visit of each kind, newest first. Last evening's still matter at breakfast."""
    since, until = core.clock() - INTRUDER_HOURS * 3600, core.horizon()
    lately = reading.VisitFilter(since=since, until=until, counted=True, undismissed=True)
    seen = {
        (tally.kind, tally.source)
        for journal in core.visit_store.journals
        for tally in counts.tallies(journal, since, until + counts.QUARTER)
        if tally.kind in core.settings.intruders_at(tally.source)
    }
    found = (
        visit for kind, source in seen for visit in core.visit_store.find(replace(lately, kind=kind, source=source), 1)
    )
    latest: dict[str, Visit] = {}
    for visit in sorted(found, key=lambda visit: -visit.started):
        latest.setdefault(visit.kind, visit)
    return [summary(visit, core.settings) | {"open": visit.open} for visit in latest.values()]


def _warning(core: Core) -> str | None:
    """A panel is read at a glance, and its zeros must not pass for a quiet day."""
    if core.visit_store.failing:
        return "Cannot store visits"
    if not core.settings.cameras and not core.settings.microphones:
        return "No camera yet"
    if not all(core.health.camera(camera.id).can_tell for camera in core.settings.cameras):
        return "Camera cannot see"
    if not all(core.health.microphone(one.id).can_tell for one in core.settings.microphones):
        return "Microphone is deaf"
    return None


@routes.get(f"{API}/today")
async def today(request: web.Request) -> web.StreamResponse:
    core = request.app[CORE]
    return web.json_response(_today(core) | {"intruders": _intruders(core)})


@routes.post(f"{API}/intruders/dismiss")
async def dismiss(request: web.Request) -> web.StreamResponse:
    core = request.app[CORE]
    body = await read_json(request, {vol.Required("visits"): VISITS, vol.Optional("dismissed", default=True): bool})
    since = core.clock() - INTRUDER_HOURS * 3600
    for visit in stored(core, body["visits"]):
        for journal in core.visit_store.journals:
            writing.dismiss_alerts(journal, visit, since, dismissed=body["dismissed"])
        core.visits.publish(visit.id)
    return web.json_response({"intruders": _intruders(core)})


@routes.get(PANEL_PATH)
async def picture(request: web.Request) -> web.StreamResponse:
    from ornimetrics.web.panel import draw  # noqa: PLC0415 - few stations have a panel, and Pillow takes memory

    core, options = request.app[CORE], read_query(request, _PICTURE)
    open_stream(request, "panel pictures being drawn", MAX_DRAWINGS)
    png = await asyncio.to_thread(draw, _today(core), _warning(core), core.settings.language, **options)
    return web.Response(body=png, content_type="image/png")


@routes.get(f"{API}/panel")
async def panel(request: web.Request) -> web.StreamResponse:
    return web.json_response({"key": panel_key(request.app[CORE].identity.token)})
