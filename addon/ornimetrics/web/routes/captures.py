"""The data set that capture mode makes."""

import asyncio
import shutil
import zipfile

from aiohttp import web

from ornimetrics.pipe import Pipe
from ornimetrics.web.context import API, CORE, RefusalError, open_stream

routes = web.RouteTableDef()
MOST_DOWNLOADS = 2


@routes.get(f"{API}/captures")
async def captures(request: web.Request) -> web.StreamResponse:
    count, size = request.app[CORE].studies.captures.size()
    return web.json_response({"count": count, "bytes": size})


@routes.delete(f"{API}/captures")
async def clear_captures(request: web.Request) -> web.StreamResponse:
    await asyncio.to_thread(shutil.rmtree, request.app[CORE].studies.captures.clear(), ignore_errors=True)
    return await captures(request)


@routes.get(f"{API}/captures/dataset")
async def dataset(request: web.Request) -> web.StreamResponse:
    core, pipe = request.app[CORE], Pipe()
    if not core.studies.captures.size()[0]:
        raise RefusalError(404, "Nothing has been captured. Turn on capture_mode first.")
    open_stream(request, "data set downloads", MOST_DOWNLOADS)
    attachment = 'attachment; filename="ornimetrics-dataset.zip"'
    response = web.StreamResponse(headers={"Content-Type": "application/zip", "Content-Disposition": attachment})
    await response.prepare(request)
    with zipfile.ZipFile(pipe, "w") as archive:
        for name, content in core.studies.captures.dataset(core.settings):
            archive.writestr(name, content)
            await response.write(pipe.drain())
            await asyncio.sleep(0)  # a fast reader never makes the write wait
    await response.write_eof(pipe.drain())
    return response
