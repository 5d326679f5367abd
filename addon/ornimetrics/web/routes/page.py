"""The page and its files."""

from pathlib import Path

from aiohttp import web

FOLDER = Path(__file__).parents[1] / "page"
routes = web.RouteTableDef()
routes.static("/page", FOLDER)


@routes.get("/")
async def index(_: web.Request) -> web.StreamResponse:
    return web.FileResponse(FOLDER / "index.html")
