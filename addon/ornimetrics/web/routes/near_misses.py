"""Near misses: what may have been an animal, and became no visit."""

from typing import Any
from urllib.parse import quote

from aiohttp import web

from ornimetrics.core.days import iso
from ornimetrics.errors import OrnimetricsError
from ornimetrics.journal import near_misses
from ornimetrics.kinds import Kind
from ornimetrics.settings.model import Settings
from ornimetrics.web.context import API, CORE, ApiError, read_json, readable_journal
from ornimetrics.web.routes.corrections import ANSWER, read_answer
from ornimetrics.words import translate

routes = web.RouteTableDef()


def _describe(entry: near_misses.StoredNearMiss, settings: Settings) -> dict[str, Any]:
    return {
        "id": entry.id,
        "source": entry.camera,
        "source_name": settings.source_name(entry.camera),
        "started": iso(entry.started),
        "duration": round(entry.last_seen - entry.started, 1),
        "p_animal": round(entry.p_animal, 3),
        "best_guess": entry.best_guess,
        "why": translate(settings.language, entry.why),
        "picture": f"api/v1/near-misses/{quote(entry.id, safe='')}/picture",
    }


def _requested(request: web.Request, *, or_dismissed: bool = False) -> near_misses.StoredNearMiss:
    core = request.app[CORE]
    readable_journal(core)
    among = core.near_misses.kept() if or_dismissed else core.near_misses.waiting()
    if entry := next((one for one in among if one.id == request.match_info["id"]), None):
        return entry
    raise ApiError(404, "There is no such near miss. It may have been dealt with, or made room for a newer one.")


@routes.get(f"{API}/near-misses")
async def listing(request: web.Request) -> web.StreamResponse:
    core = request.app[CORE]
    readable_journal(core)
    return web.json_response({"near_misses": [_describe(one, core.settings) for one in core.near_misses.waiting()]})


@routes.get(f"{API}/near-misses/{{id}}/picture")
async def picture(request: web.Request) -> web.StreamResponse:
    entry = _requested(request)
    if jpeg := near_misses.sighting_of(request.app[CORE].visit_store.journal, entry).picture:
        return web.Response(body=jpeg, content_type="image/jpeg")
    raise ApiError(404, "This near miss has no picture.")


@routes.delete(f"{API}/near-misses/{{id}}")
async def dismiss(request: web.Request) -> web.StreamResponse:
    core, entry = request.app[CORE], _requested(request)
    near_misses.dismiss(core.visit_store.journal, entry.id, core.clock())
    return web.json_response({"dismissed": entry.id})


@routes.post(f"{API}/near-misses/{{id}}/restore")
async def restore(request: web.Request) -> web.StreamResponse:
    entry = _requested(request, or_dismissed=True)
    near_misses.restore(request.app[CORE].visit_store.journal, entry.id)
    return web.json_response({"restored": entry.id})


@routes.post(f"{API}/near-misses/{{id}}/visit")
async def promote(request: web.Request) -> web.StreamResponse:
    core, body = request.app[CORE], await read_json(request, ANSWER)
    if not body.keys() & {"species", "kind"} or ("species" in body and body.get("kind", Kind.BIRD) != Kind.BIRD):
        raise OrnimetricsError("Give a species or a kind.")
    kind, species = await read_answer(core, body)
    # Nothing is awaited from here on, so of two requests at once the second finds the first one's visit.
    if core.visit_store.get(request.match_info["id"]):
        raise ApiError(409, "This near miss is a visit already.")
    entry = _requested(request)
    try:
        batch = core.learning.promote(near_misses.sighting_of(core.visit_store.journal, entry), kind, species)
    except OSError as error:
        core.visit_store.failed(error)
        raise ApiError(503, f"The visit cannot be stored: {error.strerror}.") from None
    return web.json_response({"id": batch, "visits": [entry.id]}, status=201)
