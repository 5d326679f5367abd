"""Corrections, and their undoing."""

from typing import Any

import voluptuous as vol
from aiohttp import web

from ornimetrics.core.core import Core
from ornimetrics.errors import OrnimetricsError
from ornimetrics.journal import unlisted
from ornimetrics.journal.corrections import SupersededError
from ornimetrics.kinds import Kind
from ornimetrics.messages.sense import NOTHING
from ornimetrics.taxonomy import names
from ornimetrics.web.context import API, CORE, VISITS, ApiError, read_json, read_query, readable_journal
from ornimetrics.web.routes.names import NAME, read_name

routes = web.RouteTableDef()
ANSWER = {"species": NAME, "new_species": bool, "kind": vol.In([kind.value for kind in Kind])}


async def read_answer(core: Core, body: dict[str, Any]) -> tuple[str, str | None]:
    new = body.pop("new_species", False)
    if "species" in body and body.get("kind") == Kind.BIRD:
        del body["kind"]
    if len(body) != 1:
        raise OrnimetricsError("Give one of species, kind and not_an_animal.")
    if "species" not in body:
        return body.get("kind", NOTHING), None
    kind, species = await read_name(core, body["species"], new=new)
    if new and species and species not in names.birds():
        unlisted.add(readable_journal(core), species)
    return kind.value, species


@routes.post(f"{API}/corrections")
async def correct(request: web.Request) -> web.StreamResponse:
    core = request.app[CORE]
    fields = {vol.Required("visits"): VISITS, "not_an_animal": vol.In([True], msg="expected true")}
    body = await read_json(request, fields | ANSWER)
    visits = body.pop("visits")
    kind, species = await read_answer(core, body)
    if missing := [visit for visit in visits if core.visit_store.get(visit) is None]:
        raise ApiError(404, f"There is no visit '{missing[0]}'. Nothing was changed.")
    return web.json_response({"id": core.learning.correct(visits, kind, species), "visits": visits}, status=201)


@routes.delete(f"{API}/corrections/{{id:-?[0-9]{{1,15}}}}")
async def undo(request: web.Request) -> web.StreamResponse:
    core, batch = request.app[CORE], int(request.match_info["id"])
    try:
        if alone := read_query(request, {"visit": str}).get("visit"):
            visit = core.visit_store.get(alone)
            visits = core.learning.undo_alone(visit) if visit and visit.correction == batch else []
        else:
            visits = core.learning.undo(batch)
    except SupersededError as error:
        raise ApiError(409, str(error)) from None
    if not visits:
        raise ApiError(404, "There is no such correction, or it has been undone.")
    return web.json_response({"id": batch, "visits": visits})
