"""Whether a camera is close enough to its birds."""

from statistics import median

from aiohttp import web

from ornimetrics.health.sources import ENOUGH_PIXELS
from ornimetrics.journal.reading import bird_sizes
from ornimetrics.web.context import API, CORE
from ornimetrics.web.routes.cameras import requested_camera

routes = web.RouteTableDef()
GOOD_PIXELS, LOOKS_BACK = 150, 30 * 86400


@routes.get(f"{API}/cameras/{{camera}}/framing")
async def framing(request: web.Request) -> web.StreamResponse:
    core, camera = request.app[CORE], requested_camera(request)
    sizes = [size for one in core.visit_store.journals for size in bird_sizes(one, camera, core.clock() - LOOKS_BACK)]
    pixels = round(median(sizes)) if sizes else None
    verdict = pixels and ("good" if pixels >= GOOD_PIXELS else "fair" if pixels >= ENOUGH_PIXELS else "too_far")
    return web.json_response({"birds": len(sizes), "pixels": pixels, "wanted": GOOD_PIXELS, "verdict": verdict})
