"""The data set that capture mode makes."""

import asyncio
import shutil

from aiohttp import web

from ornimetrics.journal.exports import yolo
from ornimetrics.web.context import API, CORE, RefusalError, open_stream

routes = web.RouteTableDef()
MOST_DOWNLOADS = 2


@routes.get(f"{API}/captures")
async def captures(request: web.Request) -> web.StreamResponse:
    count, size = request.app[CORE].captures.size()
    return web.json_response({"count": count, "bytes": size})


@routes.delete(f"{API}/captures")
async def clear_captures(request: web.Request) -> web.StreamResponse:
    await asyncio.to_thread(shutil.rmtree, request.app[CORE].captures.clear(), ignore_errors=True)
    return await captures(request)


@routes.get(f"{API}/captures/dataset")
async def dataset(request: web.Request) -> web.StreamResponse:
    core = request.app[CORE]
    if not core.captures.size()[0]:
        raise RefusalError(404, "Nothing has been captured. Turn on capture_mode first.")
    open_stream(request, "data set downloads", MOST_DOWNLOADS)
    attachment = 'attachment; filename="ornimetrics-dataset.zip"'
    response = web.StreamResponse(headers={"Content-Type": "application/zip", "Content-Disposition": attachment})
    await response.prepare(request)
    for piece in yolo.write(core.captures, core.settings):
        await response.write(piece)
        await asyncio.sleep(0)  # a fast reader never makes the write wait
    return response
