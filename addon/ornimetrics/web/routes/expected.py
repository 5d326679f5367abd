"""Who may come."""

from datetime import datetime
from zoneinfo import ZoneInfo

from aiohttp import web

from ornimetrics.inference.manifest import choose
from ornimetrics.learning.lessons import FittedLessons
from ornimetrics.taxonomy.names import both_names
from ornimetrics.web.context import API, CORE

routes = web.RouteTableDef()


@routes.get(f"{API}/expected")
async def expected(request: web.Request) -> web.StreamResponse:
    """The birds that live here this week, the commonest first, and what can name each.

    `{"needs", "species": [{species, common_name, local_name, occurrence, sight, sound}]}`. `sight` is `models`,
    `taught`, `second_opinion` or null, and `sound` is `models`, `taught` or null. `needs` is null, or the setting
    without which the list is empty: `place` or `use_range`.
    """
    core = request.app[CORE]
    settings = core.settings
    if needs := "place" if settings.place is None else None if settings.species.use_range else "use_range":
        return web.json_response({"needs": needs, "species": []})

    def taught(role: str, species: str) -> str | None:
        heads = core.lessons.heads if isinstance(core.lessons, FittedLessons) else {}
        head = heads.get(choose(role, settings.models).id)
        return "taught" if head and species in head.species else None

    today = datetime.fromtimestamp(core.clock(), ZoneInfo(settings.time_zone)).date()
    rows = [
        {
            "species": bird.species,
            **both_names(bird.species, settings.language),
            "occurrence": round(bird.occurrence, 3),
            "sight": bird.sight if bird.sight == "models" else taught("backbone", bird.species) or bird.sight,
            "sound": "models" if bird.sound else taught("sound", bird.species),
        }
        for bird in await core.expected.on(today, settings)
    ]
    return web.json_response({"needs": None, "species": rows})
