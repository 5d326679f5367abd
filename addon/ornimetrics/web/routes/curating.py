"""Favourites, and deleting visits."""

import asyncio

import voluptuous as vol
from aiohttp import web

from ornimetrics.core.core import Core
from ornimetrics.journal import writing
from ornimetrics.journal.visit import Visit
from ornimetrics.web.context import API, CORE, VISITS, RefusalError, read_json

routes = web.RouteTableDef()
DELETED_AT_ONCE = 10


def _stored(core: Core, ids: list[str]) -> list[Visit]:
    """All of them, or a refusal before anything is changed."""
    visits = [visit for visit in map(core.visit_store.get, ids) if visit]
    if len(visits) < len(ids):
        raise RefusalError(404, "There is no such visit.")
    if {visit.id for visit in core.visit_store.unsaved()} & set(ids):
        raise RefusalError(503, "A visit has not been stored yet, so it cannot be changed.")
    return visits


@routes.post(f"{API}/visits/favourite")
async def favourite(request: web.Request) -> web.StreamResponse:
    core = request.app[CORE]
    body = await read_json(request, {vol.Required("visits"): VISITS, vol.Optional("favourite", default=True): bool})
    visits = _stored(core, body["visits"])
    for visit in visits:
        writing.set_favourite(core.visit_store.journal_of(visit.id), visit.id, favourite=body["favourite"])
        core.visits.publish(visit.id)
        await asyncio.sleep(0)  # alerts do not wait for a long list
    return web.json_response({"changed": len(visits)})


@routes.post(f"{API}/visits/delete")
async def delete(request: web.Request) -> web.StreamResponse:
    core = request.app[CORE]
    visits = _stored(core, (await read_json(request, {vol.Required("visits"): VISITS}))["visits"])
    if any(visit.open for visit in visits):
        raise RefusalError(409, "A visit that is still going on cannot be deleted.")
    for start in range(0, len(visits), DELETED_AT_ONCE):
        core.visits.delete(visits[start : start + DELETED_AT_ONCE])
        await asyncio.sleep(0)
    return web.json_response({"deleted": len(visits)})
