"""The pictures, clips and recordings of visits."""

import asyncio
import mimetypes
import mmap
import re
import sys
from pathlib import Path

from aiohttp import web

from ornimetrics.core.core import Core
from ornimetrics.journal import writing
from ornimetrics.journal.media import BROWSER_CLIP, suffix
from ornimetrics.journal.visit import Visit
from ornimetrics.web.context import API, CONVERTING, CORE, ApiError
from ornimetrics.web.routes.visits import requested_visit

routes = web.RouteTableDef()
CLIP_TIMEOUT = 120.0


def _shown_visit(request: web.Request) -> Visit:
    visit = requested_visit(request)
    if visit.is_private(request.app[CORE].settings.privacy):
        raise ApiError(404, "This visit is a person's, and the privacy settings keep it from being shown.")
    return visit


@routes.get(f"{API}/visits/{{visit}}/clip")
async def clip(request: web.Request) -> web.StreamResponse:
    """Plays in any browser, unless `original` is asked for."""
    core = request.app[CORE]
    if not await core.visits.wait_for_clip(_shown_visit(request).id, CLIP_TIMEOUT):
        raise ApiError(503, "The visit is still going on, and its clip is not ready.")
    visit = _shown_visit(request)
    path = core.visit_store.journal_of(visit.id).media.path(visit.id, "clip")
    if path is None or not path.is_file():
        raise ApiError(404, visit.withheld or "This visit has no clip.")
    if "original" in request.query or _is_h264(path):
        return web.FileResponse(path)
    async with request.app[CONVERTING]:
        return await _converted(core, visit.id, path)


def _is_h264(path: Path) -> bool:
    """By the first entry of the MP4's sample description."""
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        return re.search(rb"stsd\0{7}\x01.{4}avc1", content, re.DOTALL) is not None


async def _converted(core: Core, visit: str, original: Path) -> web.StreamResponse:
    journal = core.visit_store.journal_of(visit)
    if journal.media.path(visit, BROWSER_CLIP) is None:
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", "ornimetrics.capture.transcode", original),
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.DEVNULL,
        )
        converted, _ = await process.communicate()
        if process.returncode:
            raise ApiError(500, "The clip is damaged, and cannot be converted.")
        core.visit_store.attempt(lambda: writing.save_browser_clip(journal, visit, converted))
        if journal.media.path(visit, BROWSER_CLIP) is None:
            return web.Response(body=converted, content_type="video/mp4")
    return web.FileResponse(journal.media.path(visit, BROWSER_CLIP) or original)


@routes.get(f"{API}/visits/{{visit}}/{{role:picture|frame|crop-[0-9]|spectrogram|recording}}")
async def file(request: web.Request) -> web.StreamResponse:
    visit_store = request.app[CORE].visit_store
    visit = _shown_visit(request)
    role = request.match_info["role"]
    path = visit_store.attempt(lambda: visit_store.journal_of(visit.id).media.path(visit.id, role))
    if role in visit.media and path and path.is_file():
        return web.FileResponse(path)
    if content := visit_store.read(visit.id, role):  # it still waits for the disk
        return web.Response(body=content, content_type=mimetypes.types_map[suffix(role)])
    raise ApiError(404, f"This visit has no {role}.")
