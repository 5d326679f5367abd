"""Downloads: of the journal, and of the data set that capture mode makes."""

import asyncio
import contextlib

from aiohttp import web

from ornimetrics.journal.exports import FORMATS, export, yolo
from ornimetrics.web.context import API, CORE, ApiError, open_stream
from ornimetrics.web.routes.visits import read_filter

routes = web.RouteTableDef()
MAX_DATASET_DOWNLOADS = 2
MAX_EXPORTS = 4


@routes.get(f"{API}/exports/{{format}}", allow_head=False)
async def download(request: web.Request) -> web.StreamResponse:
    core, name = request.app[CORE], request.match_info["format"]
    if name not in FORMATS:
        raise ApiError(404, f"The formats are {', '.join(FORMATS)}.")
    open_stream(request, "exports", MAX_EXPORTS)
    pieces = export(name, core.data, (await read_filter(request))[0], core.settings)
    piece = await asyncio.to_thread(next, pieces, None)
    response = web.StreamResponse(
        headers={
            "Content-Type": FORMATS[name].content_type,
            "Content-Disposition": f'attachment; filename="{FORMATS[name].file_name}"',
        }
    )
    try:
        with contextlib.suppress(ConnectionError):
            await response.prepare(request)
            while piece is not None and request.transport:
                await response.write(piece)
                piece = await asyncio.to_thread(next, pieces, None)
    except Exception:
        # Half a file must not look like a whole one.
        if request.transport:
            request.transport.abort()
        raise
    return response


@routes.get(f"{API}/captures")
async def captures(request: web.Request) -> web.StreamResponse:
    count, size = request.app[CORE].captures.size()
    return web.json_response({"count": count, "bytes": size})


@routes.delete(f"{API}/captures")
async def clear_captures(request: web.Request) -> web.StreamResponse:
    await asyncio.to_thread(request.app[CORE].captures.clear())
    return await captures(request)


@routes.get(f"{API}/captures/dataset")
async def dataset(request: web.Request) -> web.StreamResponse:
    core = request.app[CORE]
    if not core.captures.size()[0]:
        raise ApiError(404, "Nothing has been captured. Turn on capture_mode first.")
    open_stream(request, "data set downloads", MAX_DATASET_DOWNLOADS)
    attachment = 'attachment; filename="ornimetrics-dataset.zip"'
    response = web.StreamResponse(headers={"Content-Type": "application/zip", "Content-Disposition": attachment})
    await response.prepare(request)
    for piece in yolo.write(core.captures, core.settings):
        await response.write(piece)
        await asyncio.sleep(0)  # a fast reader never makes the write wait
    return response
