"""Visits."""

from dataclasses import asdict
from datetime import datetime
from zoneinfo import ZoneInfo

import voluptuous as vol
from aiohttp import web

from ornimetrics.core.days import day_span
from ornimetrics.core.describe import details
from ornimetrics.core.test_visit import send_test_visit
from ornimetrics.errors import OrnimetricsError
from ornimetrics.evidence.sense import NOTHING
from ornimetrics.journal import reading
from ornimetrics.journal.visit import Visit
from ornimetrics.kinds import Kind
from ornimetrics.taxonomy import names
from ornimetrics.web.context import API, CORE, DAY, RefusalError, read_json, read_query

routes = web.RouteTableDef()
_KINDS = [kind.value for kind in Kind]
_SWITCH = vol.Boolean("expected true or false")


def _cursor(text: str) -> tuple[float, str]:
    started, _, visit = text.partition("_")
    return float(started), visit


def read_filter(request: web.Request) -> tuple[reading.VisitFilter, int]:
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
            "before": _cursor,
            "kind": vol.In([*_KINDS, NOTHING]),
            "species": lambda name: names.find(name) or name,
            "source": str,
            "sense": vol.In(["sight", "sound"]),
            "individual": vol.All(vol.Coerce(int), vol.Range(0, 1 << 62)),
            "favourite": _SWITCH,
            "review": _SWITCH,
            "counted": _SWITCH,
            vol.Optional("limit", default=50): vol.All(vol.Coerce(int), vol.Range(1, 500)),
        },
    )
    if "day" in query:
        query["since"], query["until"] = day_span(query.pop("day"), zone)
    limit = query.pop("limit")
    return reading.VisitFilter(**query), limit


def requested_visit(request: web.Request) -> Visit:
    if visit := request.app[CORE].visit_store.get(request.match_info["visit"]):
        return visit
    raise RefusalError(404, "There is no such visit.")


@routes.get(f"{API}/visits")
async def page(request: web.Request) -> web.StreamResponse:
    core = request.app[CORE]
    wanted, limit = read_filter(request)
    found = core.visit_store.find(wanted, limit + 1)
    following = f"{found[limit - 1].started!r}_{found[limit - 1].id}" if len(found) > limit else None
    return web.json_response({"visits": [details(visit, core.settings) for visit in found[:limit]], "next": following})


@routes.get(f"{API}/visits/{{visit}}")
async def one(request: web.Request) -> web.StreamResponse:
    core, visit = request.app[CORE], requested_visit(request)
    path = reading.path_of(core.visit_store.journal_of(visit.id), visit)
    return web.json_response(details(visit, core.settings) | {"path": [asdict(point) for point in path]})


@routes.post(f"{API}/visits/{{visit}}/confirm")
async def confirm(request: web.Request) -> web.StreamResponse:
    request.app[CORE].visits.confirm(requested_visit(request))
    return await one(request)


@routes.post(f"{API}/test-visit")
async def test_visit(request: web.Request) -> web.StreamResponse:
    core = request.app[CORE]
    cameras = [camera.id for camera in core.settings.cameras] or ["test"]
    body = await read_json(
        request,
        {
            vol.Optional("kind", default="bird"): vol.In(_KINDS),
            "species": str,
            vol.Optional("camera", default=cameras[0]): vol.In(cameras),
            vol.Optional("seconds", default=10): vol.All(vol.Coerce(float), vol.Range(0, 300)),
        },
    )
    species = names.find(body["species"]) if "species" in body else None
    if "species" in body and (species is None or body["kind"] != Kind.BIRD):
        raise OrnimetricsError("species: expected the name of a bird, with the kind 'bird'.")
    visit = core.visit_store.get(send_test_visit(core, body["camera"], Kind(body["kind"]), species, body["seconds"]))
    assert visit
    return web.json_response(details(visit, core.settings), status=201)
