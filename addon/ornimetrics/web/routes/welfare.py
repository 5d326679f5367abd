"""Welfare flags and baselines."""

import voluptuous as vol
from aiohttp import web

from ornimetrics.web.context import API, CORE, ApiError, read_json
from ornimetrics.web.routes.visits import stored

routes = web.RouteTableDef()


@routes.get(f"{API}/welfare")
async def overview(request: web.Request) -> web.StreamResponse:
    core = request.app[CORE]
    welfare = core.learning.welfare
    baselines = [{"camera": one.id, "name": one.name} | welfare.baseline(one.id) for one in core.settings.cameras]
    return web.json_response({"flags": list(map(welfare.describe, welfare.open_flags())), "baselines": baselines})


@routes.post(f"{API}/welfare/dismiss")
async def dismiss(request: web.Request) -> web.StreamResponse:
    core = request.app[CORE]
    welfare = core.learning.welfare
    body = await read_json(request, {"visit": str}) if request.body_exists else {}
    if "visit" in body and core.visit_store.get(body["visit"]) is None:
        raise ApiError(404, "There is no such visit.")
    visits = [body["visit"]] if body else [flag.visit for flag in welfare.open_flags()]
    for visit in visits:
        welfare.dismiss(visit)
    return web.json_response({"dismissed": visits})


@routes.post(f"{API}/welfare/reopen")
async def reopen(request: web.Request) -> web.StreamResponse:
    core = request.app[CORE]
    (visit,) = stored(core, [(await read_json(request, {vol.Required("visit"): str}))["visit"]])
    core.learning.welfare.reopen(visit.id)
    return web.json_response({"reopened": [visit.id] if visit.looks_fine else []})
