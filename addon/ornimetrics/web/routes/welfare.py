"""Welfare flags and baselines."""

from aiohttp import web

from ornimetrics.web.context import API, CORE, ApiError, read_json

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
