"""The page and its files."""

from pathlib import Path

from aiohttp import web

FOLDER = Path(__file__).parents[1] / "page"
routes = web.RouteTableDef()
routes.static("/page", FOLDER)


@routes.get("/")
async def index(_: web.Request) -> web.StreamResponse:
    return web.FileResponse(FOLDER / "index.html")


@routes.get("/words/{language:[a-z]+}{region:(_[A-Za-z]+)?}")
async def words(request: web.Request) -> web.StreamResponse:
    """The page's words in a language. English, and any language without a file, has none."""
    language, region = request.match_info["language"], request.match_info["region"]
    for name in (language + region, language):
        if (file := FOLDER / "words" / f"{name}.json").is_file():
            return web.FileResponse(file)
    return web.json_response({})
