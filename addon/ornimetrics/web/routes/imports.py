"""The user's earlier records: bringing them in, and taking them out again."""

import asyncio
import re
import shutil
from pathlib import Path, PurePosixPath

from aiohttp import BodyPartReader, web

from ornimetrics.capture.files import MEDIA_ENDINGS
from ornimetrics.core.days import iso
from ornimetrics.errors import OrnimetricsError
from ornimetrics.journal import imports
from ornimetrics.settings_file.schema import time_zone_named
from ornimetrics.web.context import API, CORE, STREAMS, ApiError, open_stream, read_query, readable_journal
from ornimetrics.web.routes.uploads import MIN_FREE_BYTES, READ_TIMEOUT

routes = web.RouteTableDef()
PICTURES = "Photos and videos"  # the folder in which they make one import
UPLOAD = "upload of records"
MAX_NAME = 60  # characters, which any file system takes


@routes.get(f"{API}/imports")
async def listed(request: web.Request) -> web.StreamResponse:
    core = request.app[CORE]
    rows = [one._asdict() | {"at": iso(one.at)} for one in imports.listed(readable_journal(core))]
    last = {"running": core.imports.running, "reports": core.imports.reports, "error": core.imports.error}
    return web.json_response({"imports": rows} | last)


@routes.post(f"{API}/imports")
async def add(request: web.Request) -> web.StreamResponse:
    service = request.app[CORE].imports
    zone = read_query(request, {"time_zone": time_zone_named}).get("time_zone")
    _check_idle(request)
    if request.content_type != "multipart/form-data":
        raise OrnimetricsError("Send the files as multipart/form-data.")
    open_stream(request, UPLOAD, 1)
    await service.clear_uploads()
    try:
        paths = await _receive(request, service.folder)
    except BaseException:
        await service.clear_uploads()
        raise
    service.start([*(("--time-zone", zone) if zone else ()), *map(str, paths)])
    return web.json_response({"running": True}, status=202)


@routes.delete(f"{API}/imports/{{id:[0-9]{{1,15}}}}")
async def undo(request: web.Request) -> web.StreamResponse:
    core, number = request.app[CORE], int(request.match_info["id"])
    if number not in {one.id for one in imports.listed(readable_journal(core))}:
        raise ApiError(404, "There is no such import, or it has been undone.")
    _check_idle(request)
    core.imports.start(["--undo", str(number)])
    return web.json_response({"running": True}, status=202)


def _check_idle(request: web.Request) -> None:
    if request.app[CORE].imports.running or any(one.get_name() == UPLOAD for one in request.app[STREAMS]):
        raise ApiError(409, "Another import is under way. Wait until it has finished.")


async def _receive(request: web.Request, folder: Path) -> list[Path]:
    """Returns what is to be imported."""
    wanted: list[Path] = []
    try:
        parts = await request.multipart()
        while part := await asyncio.wait_for(parts.next(), READ_TIMEOUT):
            if not (isinstance(part, BodyPartReader) and part.filename):
                continue
            path = _place(folder, part.filename)
            await _save(part, path)
            # A database's log is read with it.
            if not path.name.endswith(("-wal", "-shm", "-journal")):
                wanted.append(folder / PICTURES if path.is_relative_to(folder / PICTURES) else path)
    except (TimeoutError, ConnectionError, ValueError):
        raise ApiError(408, "The upload was cut off.") from None
    except OSError as error:
        raise ApiError(507, f"The files cannot be written to the station's disk: {error.strerror}.") from None
    if not wanted:
        raise OrnimetricsError("Choose a file to import.")
    return list(dict.fromkeys(wanted))


def _place(folder: Path, given: str) -> Path:
    """Files of one name, as two cards have, go to folders of their own."""
    name = re.sub(r"[^\w .()+-]", "_", PurePosixPath(given).name[-MAX_NAME:]).lstrip(".") or "file"
    parent = folder / PICTURES if PurePosixPath(name).suffix.lower() in MEDIA_ENDINGS else folder
    copy = 0
    while (parent / str(copy) / name).exists():
        copy += 1
    return parent / str(copy) / name


async def _save(part: BodyPartReader, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    room = shutil.disk_usage(path.parent).free - MIN_FREE_BYTES
    with path.open("wb") as file:
        while piece := await asyncio.wait_for(part.read_chunk(1 << 20), READ_TIMEOUT):
            if file.tell() + len(piece) > room:
                raise ApiError(507, "The station's disk has no room for the files.")
            await asyncio.to_thread(file.write, piece)
