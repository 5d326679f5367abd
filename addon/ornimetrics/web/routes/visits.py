"""Finding visits, confirming, starring and deleting them, and the test visit."""

import asyncio
from dataclasses import asdict, replace
from datetime import datetime
from functools import partial
from zoneinfo import ZoneInfo

import voluptuous as vol
from aiohttp import web

from ornimetrics.core.core import Core
from ornimetrics.core.days import day_span
from ornimetrics.core.describe import details
from ornimetrics.core.test_visit import send_test_visit
from ornimetrics.errors import OrnimetricsError
from ornimetrics.journal import highlights, reading, writing
from ornimetrics.journal.read_only import read_in_thread
from ornimetrics.journal.visit import Visit
from ornimetrics.kinds import Kind
from ornimetrics.messages.sense import NOTHING
from ornimetrics.web.context import (
    API,
    CORE,
    DAY,
    PAGE_SIZE,
    SWITCH,
    VISITS,
    ApiError,
    read_json,
    read_query,
    readable_journal,
)
from ornimetrics.web.routes.names import NAME, read_name, species_filter

routes = web.RouteTableDef()
CHANGED_AT_ONCE = 10
_KINDS = [kind.value for kind in Kind]
_CONFIDENCE = vol.All(vol.Coerce(float), vol.Range(0, 1), msg="expected a number from 0 to 1")


def cursor(text: str) -> tuple[float, str]:
    started, _, visit = text.partition("_")
    return float(started), visit


async def read_filter(request: web.Request) -> tuple[reading.VisitFilter, int]:
    zone = request.app[CORE].settings.time_zone

    def moment(text: str) -> float:
        given = datetime.fromisoformat(text)
        return given.replace(tzinfo=given.tzinfo or ZoneInfo(zone)).timestamp()

    time = vol.All(moment, msg="expected a time such as 2027-01-31T08:00")
    query = read_query(
        request,
        {
            "day": DAY,
            "since": time,
            "until": time,
            "before": cursor,
            "kind": vol.In([*_KINDS, NOTHING]),
            "species": str,
            "source": str,
            "sense": vol.In(["sight", "sound"]),
            "individual": vol.All(vol.Coerce(int), vol.Range(0, 1 << 62)),
            "favourite": SWITCH,
            "review": SWITCH,
            "counted": SWITCH,
            "animals": SWITCH,
            "guesses": SWITCH,
            "min_confidence": _CONFIDENCE,
            "max_confidence": _CONFIDENCE,
            **PAGE_SIZE,
        },
    )
    if "day" in query:
        query["since"], query["until"] = day_span(query.pop("day"), zone)
    query["species"] = await species_filter(request)
    limit = query.pop("limit")
    return reading.VisitFilter(**query), limit


async def _listed(request: web.Request) -> tuple[reading.VisitFilter, int]:
    """Guesses are listed only where they are asked for, or have been starred."""
    wanted, limit = await read_filter(request)
    return replace(wanted, guesses=False) if wanted.guesses is None and not wanted.favourite else wanted, limit


async def _find(core: Core, wanted: reading.VisitFilter, limit: int) -> list[Visit]:
    if wanted.min_confidence is None and wanted.max_confidence is None:
        return core.visit_store.find(wanted, limit)
    # No index has the confidence, so a rare one may take a read of every visit.
    readable_journal(core)
    query, found = partial(reading.find, wanted=wanted, limit=limit), []
    for journal in core.visit_store.journals:
        found += [replace(visit, sample=journal.sample) for visit in await read_in_thread(journal.folder, query)]
    return sorted(found, key=lambda visit: (visit.started, visit.id), reverse=True)[:limit]


def requested_visit(request: web.Request) -> Visit:
    if visit := request.app[CORE].visit_store.get(request.match_info["visit"]):
        return visit
    raise ApiError(404, "There is no such visit.")


@routes.get(f"{API}/visits")
async def page(request: web.Request) -> web.StreamResponse:
    core = request.app[CORE]
    wanted, limit = await _listed(request)
    found = await _find(core, wanted, limit + 1)
    following = f"{found[limit - 1].started!r}_{found[limit - 1].id}" if len(found) > limit else None
    return web.json_response({"visits": [details(visit, core.settings) for visit in found[:limit]], "next": following})


@routes.get(f"{API}/visits/count")
async def count(request: web.Request) -> web.StreamResponse:
    core, (wanted, _) = request.app[CORE], await _listed(request)
    readable_journal(core)
    query = partial(reading.count, wanted=wanted)
    return web.json_response(
        {"total": sum([await read_in_thread(one.folder, query) for one in core.visit_store.journals])}
    )


@routes.get(f"{API}/highlights{{each:(/species)?}}")
async def best(request: web.Request) -> web.StreamResponse:
    core, (wanted, limit) = request.app[CORE], await _listed(request)
    readable_journal(core)
    query = partial(highlights.best, wanted=wanted, limit=limit, each_species=bool(request.match_info["each"]))
    found = [
        replace(visit, sample=one.sample)
        for one in core.visit_store.journals
        for visit in await read_in_thread(one.folder, query)
    ]
    return web.json_response({"visits": [details(visit, core.settings) for visit in found[:limit]]})


@routes.get(f"{API}/visits/{{visit}}")
async def one(request: web.Request) -> web.StreamResponse:
    core, visit = request.app[CORE], requested_visit(request)
    path = reading.path_of(core.visit_store.journal_of(visit.id), visit)
    return web.json_response(details(visit, core.settings) | {"path": [asdict(point) for point in path]})


@routes.post(f"{API}/visits/{{visit}}/confirm")
async def confirm(request: web.Request) -> web.StreamResponse:
    request.app[CORE].learning.confirm([requested_visit(request).id])
    return await one(request)


@routes.post(f"{API}/visits/confirm")
async def confirm_many(request: web.Request) -> web.StreamResponse:
    core, visits = request.app[CORE], (await read_json(request, {vol.Required("visits"): VISITS}))["visits"]
    stored(core, visits)
    return web.json_response({"id": core.learning.confirm(visits), "visits": visits}, status=201)


@routes.post(f"{API}/test-visit")
async def test_visit(request: web.Request) -> web.StreamResponse:
    core = request.app[CORE]
    cameras = [camera.id for camera in core.settings.cameras] or ["test"]
    body = await read_json(
        request,
        {
            vol.Optional("kind", default="bird"): vol.In(_KINDS),
            "species": NAME,
            vol.Optional("camera", default=cameras[0]): vol.In(cameras),
            vol.Optional("seconds", default=10): vol.All(vol.Coerce(float), vol.Range(0, 300)),
        },
    )
    kind, species = await read_name(core, body["species"]) if "species" in body else (body["kind"], None)
    if body["kind"] not in {Kind.BIRD, kind}:
        raise OrnimetricsError("species: expected the name of a bird, with the kind 'bird'.")
    visit = core.visit_store.get(send_test_visit(core, body["camera"], Kind(kind), species, body["seconds"]))
    assert visit
    return web.json_response(details(visit, core.settings), status=201)


def stored(core: Core, ids: list[str]) -> list[Visit]:
    """All of them, or a refusal before anything is changed."""
    visits = [visit for visit in map(core.visit_store.get, ids) if visit]
    if len(visits) < len(ids):
        raise ApiError(404, "There is no such visit.")
    if {visit.id for visit in core.visit_store.unsaved()} & set(ids):
        raise ApiError(503, "A visit has not been stored yet, so it cannot be changed.")
    return visits


@routes.post(f"{API}/visits/favourite")
async def favourite(request: web.Request) -> web.StreamResponse:
    core = request.app[CORE]
    body = await read_json(request, {vol.Required("visits"): VISITS, vol.Optional("favourite", default=True): bool})
    visits = stored(core, body["visits"])
    for visit in visits:
        writing.set_favourite(core.visit_store.journal_of(visit.id), visit.id, favourite=body["favourite"])
        core.visits.publish(visit.id)
        await asyncio.sleep(0)  # alerts do not wait for a long list
    return web.json_response({"changed": len(visits)})


@routes.post(f"{API}/visits/delete")
async def delete(request: web.Request) -> web.StreamResponse:
    core = request.app[CORE]
    visits = stored(core, (await read_json(request, {vol.Required("visits"): VISITS}))["visits"])
    if any(visit.open for visit in visits):
        raise ApiError(409, "A visit that is still going on cannot be deleted.")
    for start in range(0, len(visits), CHANGED_AT_ONCE):
        core.visits.delete(visits[start : start + CHANGED_AT_ONCE], core.clock())
        await asyncio.sleep(0)
    return web.json_response({"deleted": len(visits)})
