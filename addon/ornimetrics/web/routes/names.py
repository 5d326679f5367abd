"""Finds birds by name, and mends species that were made by mistake."""

import asyncio
from typing import Any

import voluptuous as vol
from aiohttp import web

from ornimetrics.core.core import Core
from ornimetrics.errors import OrnimetricsError
from ornimetrics.journal import unlisted
from ornimetrics.kinds import Kind
from ornimetrics.taxonomy import names
from ornimetrics.taxonomy.resolver import MAX_NAME, Resolver, Visitor
from ornimetrics.web.context import API, CORE, ApiError, read_json, read_query, readable_journal

routes = web.RouteTableDef()
MAX_NAMES = 12
NAME = vol.All(str, vol.Length(max=MAX_NAME))


async def species_filter(request: web.Request) -> str | None:
    """What the query's `species` means. A name that means no bird stays as it is, and so finds no visit."""
    if not (name := request.query.get("species")):
        return None
    if name in names.birds():
        return name
    resolver = await request.app[CORE].bird_names.resolver()
    return name if name in resolver.visits else await asyncio.to_thread(resolver.species, NAME(name)) or name


async def read_name(core: Core, name: str, *, new: bool = False) -> Visitor:
    """Or a refusal with suggestions. With `new`, a scientific name that no list has becomes a species."""
    resolver = await core.bird_names.resolver()
    if found := await asyncio.to_thread(resolver.resolve, name):
        return found
    if not new:
        raise OrnimetricsError(await asyncio.to_thread(resolver.refusal, name))
    if species := names.as_scientific(name):
        return Visitor(Kind.BIRD, species)
    raise OrnimetricsError("A new species needs a scientific name, such as Branta ruficollis.")


def _describe(visitor: Visitor | None, resolver: Resolver) -> dict[str, Any]:
    kind, species = visitor or (None, None)
    return {
        "kind": kind,
        "species": species,
        **names.both_names(species, resolver.language),
        "label": kind and names.label(kind, species, resolver.language),
        "visits": resolver.visits.get(species or "", 0),
    }


@routes.get(f"{API}/names")
async def search(request: web.Request) -> web.StreamResponse:
    text = read_query(request, {vol.Optional("q", default=""): NAME})["q"]
    resolver = await request.app[CORE].bird_names.resolver()

    def look() -> dict[str, Any]:
        found = resolver.search(text, MAX_NAMES)
        return {
            "names": [_describe(one, resolver) for one in found if one.species],
            "kinds": [_describe(one, resolver) for one in found if not one.species],
            "suggestions": [_describe(one, resolver) for one in resolver.suggest(text) if one not in found],
        }

    return web.json_response(await asyncio.to_thread(look))


@routes.get(f"{API}/names/resolve")
async def resolve(request: web.Request) -> web.StreamResponse:
    text = read_query(request, {vol.Required("name"): NAME})["name"]
    resolver = await request.app[CORE].bird_names.resolver()

    def look() -> dict[str, Any]:
        found = resolver.resolve(text)
        return _describe(found, resolver) | {
            "error": None if found else resolver.refusal(text),
            "suggestions": [_describe(one, resolver) for one in ([] if found else resolver.suggest(text))],
        }

    return web.json_response(await asyncio.to_thread(look))


@routes.get(f"{API}/names/unlisted")
async def invented(request: web.Request) -> web.StreamResponse:
    core = request.app[CORE]
    resolver = await core.bird_names.resolver()

    def offer(species: str, visits: int) -> dict[str, Any]:
        meant = [found] if (found := resolver.resolve(species)) else resolver.suggest(species)
        return {"species": species, "visits": visits, "suggestions": [_describe(one, resolver) for one in meant]}

    found = unlisted.invented(readable_journal(core))
    return web.json_response({"unlisted": await asyncio.to_thread(lambda: [offer(*one) for one in found.items()])})


def _check_invented(request: web.Request, species: str) -> None:
    if species not in unlisted.invented(readable_journal(request.app[CORE])):
        raise ApiError(404, f"'{species}' is not among the unlisted species.")


@routes.post(f"{API}/names/keep")
async def keep(request: web.Request) -> web.StreamResponse:
    species = (await read_json(request, {vol.Required("species"): NAME}))["species"]
    _check_invented(request, species)
    unlisted.add(request.app[CORE].visit_store.journal, species)
    return web.json_response({"species": species})


@routes.post(f"{API}/names/merge")
async def merge(request: web.Request) -> web.StreamResponse:
    """A correction of all its visits, which can be undone like any other."""
    core = request.app[CORE]
    body = await read_json(request, {vol.Required("species"): NAME, vol.Required("into"): NAME})
    into = await read_name(core, body["into"])
    _check_invented(request, body["species"])
    visits = unlisted.visits_of(core.visit_store.journal, body["species"])
    if into.species:
        unlisted.move_individuals(core.visit_store.journal, body["species"], into.species)
    return web.json_response(
        {"id": core.learning.correct(visits, into.kind, into.species), "visits": visits}, status=201
    )
