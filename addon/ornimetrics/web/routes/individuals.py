"""Individual birds."""

from typing import Any

import voluptuous as vol
from aiohttp import web

from ornimetrics.core.days import iso
from ornimetrics.core.describe import media_path
from ornimetrics.journal import individuals
from ornimetrics.taxonomy import names
from ornimetrics.web.context import API, CORE, PAGE_SIZE, VISITS, ApiError, read_json, read_query
from ornimetrics.web.routes.names import species_filter

routes = web.RouteTableDef()
_ONE = f"{API}/individuals/{{id:[0-9]{{1,15}}}}"
_NUMBER = vol.All(vol.Coerce(int), vol.Range(0, 1 << 62))
MAX_NAME_LENGTH = 60
_NAME = vol.Any(vol.All(str, vol.Length(max=MAX_NAME_LENGTH)), None)


def _tidied(name: str | None) -> str | None:
    return " ".join((name or "").encode(errors="replace").decode().split()) or None


def _describe(request: web.Request, bird: individuals.Individual) -> dict[str, Any]:
    return {
        "id": bird.id,
        "name": bird.name,
        "species": bird.species,
        **names.both_names(bird.species, request.app[CORE].settings.language),
        "visits": bird.visits,
        "first_seen": iso(bird.first_seen),
        "last_seen": iso(bird.last_seen),
        "picture": bird.picture_visit and media_path(bird.picture_visit, "picture"),
    }


def _requested(request: web.Request, individual: int | None = None) -> individuals.Individual:
    individual = int(request.match_info["id"]) if individual is None else individual
    if bird := individuals.get(request.app[CORE].visit_store.journal, individual):
        return bird
    raise ApiError(404, f"There is no individual {individual}.")


@routes.get(f"{API}/individuals")
async def page(request: web.Request) -> web.StreamResponse:
    fields: dict[Any, Any] = {
        "species": str,
        vol.Optional("before", default=0): _NUMBER,
        **PAGE_SIZE,
    }
    query = read_query(request, fields)
    skip, limit = query["before"], query["limit"]
    species = await species_filter(request)
    found = individuals.page(request.app[CORE].visit_store.journal, species, skip, limit + 1)
    following = str(skip + limit) if len(found) > limit else None
    return web.json_response({"individuals": [_describe(request, one) for one in found[:limit]], "next": following})


@routes.get(_ONE)
async def one(request: web.Request) -> web.StreamResponse:
    return web.json_response(_describe(request, _requested(request)))


@routes.patch(_ONE)
async def rename(request: web.Request) -> web.StreamResponse:
    body = await read_json(request, {vol.Required("name"): _NAME})
    request.app[CORE].learning.individuals.rename(_requested(request), _tidied(body["name"]))
    return await one(request)


@routes.post(f"{API}/individuals/merge")
async def merge(request: web.Request) -> web.StreamResponse:
    fields = {vol.Required("individuals"): vol.All([_NUMBER], vol.Unique(), vol.Length(2, 100)), "name": _NAME}
    body = await read_json(request, fields)
    birds = [_requested(request, each) for each in body["individuals"]]
    keeper = request.app[CORE].learning.individuals.merge(birds, _tidied(body.get("name")))
    return web.json_response(_describe(request, _requested(request, keeper)))


@routes.post(f"{_ONE}/split")
async def split(request: web.Request) -> web.StreamResponse:
    body = await read_json(request, {vol.Required("visits"): VISITS})
    other = request.app[CORE].learning.individuals.split(_requested(request), body["visits"])
    return web.json_response(_describe(request, _requested(request, other)), status=201)
