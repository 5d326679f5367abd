"""Corrections, and their undoing."""

import voluptuous as vol
from aiohttp import web

from ornimetrics.errors import OrnimetricsError
from ornimetrics.journal.corrections import SupersededError
from ornimetrics.kinds import Kind
from ornimetrics.messages.sense import NOTHING
from ornimetrics.taxonomy import names
from ornimetrics.web.context import API, CORE, VISITS, ApiError, read_json, read_query

routes = web.RouteTableDef()
ANSWER = {"species": vol.All(str, vol.Length(max=100)), "kind": vol.In([kind.value for kind in Kind])}


def read_answer(body: dict[str, str]) -> tuple[str, str | None]:
    if "species" in body and body.get("kind") == Kind.BIRD:
        del body["kind"]
    if len(body) != 1:
        raise OrnimetricsError("Give one of species, kind and not_an_animal.")
    if "species" not in body:
        return body.get("kind", NOTHING), None
    if species := names.identify(body["species"].strip()):
        return Kind.BIRD.value, species
    raise OrnimetricsError(f"species: '{body['species']}' is not a known bird. Give its scientific name.")


@routes.post(f"{API}/corrections")
async def correct(request: web.Request) -> web.StreamResponse:
    core = request.app[CORE]
    fields = {vol.Required("visits"): VISITS, "not_an_animal": vol.In([True], msg="expected true")}
    body = await read_json(request, fields | ANSWER)
    visits = body.pop("visits")
    kind, species = read_answer(body)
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
