"""Downloads of the journal."""

import asyncio
import contextlib

from aiohttp import web

from ornimetrics.journal.exports import FORMATS, export
from ornimetrics.web.context import API, CORE, RefusalError, open_stream
from ornimetrics.web.routes.visits import read_filter

routes = web.RouteTableDef()
MOST_EXPORTS = 4


@routes.get(f"{API}/exports/{{format}}", allow_head=False)
async def download(request: web.Request) -> web.StreamResponse:
    core, name = request.app[CORE], request.match_info["format"]
    if name not in FORMATS:
        raise RefusalError(404, f"The formats are {', '.join(FORMATS)}.")
    open_stream(request, "exports", MOST_EXPORTS)
    pieces = export(name, core.data, read_filter(request)[0], core.settings)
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
