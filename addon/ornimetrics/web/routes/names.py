"""Finds birds by name, as the user types."""

from functools import cache

import voluptuous as vol
from aiohttp import web

from ornimetrics.journal import counts
from ornimetrics.taxonomy import names
from ornimetrics.web.context import API, CORE, read_query

routes = web.RouteTableDef()
MAX_NAMES = 12


@cache
def _keys(common: str, species: str) -> tuple[str, str]:
    return names.name_key(common), names.name_key(species)


@routes.get(f"{API}/names")
async def search(request: web.Request) -> web.StreamResponse:
    """The very name first, then this feeder's own birds, then names with a word that starts as the text does."""
    text = read_query(request, {vol.Optional("q", default=""): vol.All(str, vol.Length(max=100))})["q"]
    visits = counts.by_species(request.app[CORE].visit_store.journal)
    words, exact = [key for key in map(names.name_key, text.split()) if key], names.find(text)
    known = names.birds() if words else {}
    found = {
        species: common
        for species, common in ({species: names.common_name(species) for species in visits} | dict(known)).items()
        if species == exact or any(all(word in key for word in words) for key in _keys(common, species))
    }

    def rank(species: str) -> tuple[bool, int, bool, int]:
        common = found[species]
        starts = f" {text.strip().lower()}" in f" {common.lower().replace('-', ' ')}"
        return species != exact, -visits.get(species, 0), not starts, len(common)

    best = sorted(found, key=rank)[:MAX_NAMES]
    language = request.app[CORE].settings.language
    return web.json_response(
        {"names": [{"species": one, **names.both_names(one, language), "visits": visits.get(one, 0)} for one in best]}
    )
