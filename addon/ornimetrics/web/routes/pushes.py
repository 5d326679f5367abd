"""Takes the photos and clips that a camera, or Home Assistant for it, sends."""

import asyncio
import shutil
import uuid
from collections.abc import Awaitable, Callable
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import voluptuous as vol
from aiohttp import BodyPartReader, web
from aiohttp.http import HttpProcessingError

from ornimetrics.core.core import Core
from ornimetrics.core.deliveries.intake import MAX_BYTES, Receipt
from ornimetrics.core.describe import summary
from ornimetrics.errors import MediaError, ModelError, OrnimetricsError
from ornimetrics.messages.delivery import MAX_BURST
from ornimetrics.settings.model import Power, folder_of
from ornimetrics.web.context import API, CORE, ApiError, open_stream, read_query
from ornimetrics.web.routes.cameras import requested_camera
from ornimetrics.web.routes.uploads import MIN_FREE_BYTES, READ_TIMEOUT

routes = web.RouteTableDef()
FOLDER = "pushed"  # in the data folder, since the temporary one may be memory
MAX_PUSHES = 8
FIRST_YEAR = 1971
_TIME = vol.All(datetime.fromisoformat, msg="expected a time such as 2027-01-31T18:30:00Z, with any + as %2B")


async def clear(app: web.Application) -> None:
    await asyncio.to_thread(shutil.rmtree, app[CORE].data / FOLDER, ignore_errors=True)


@routes.post(f"{API}/cameras/{{camera}}/media")
async def push(request: web.Request) -> web.StreamResponse:
    core, camera = request.app[CORE], requested_camera(request)
    if any(one.id == camera and (not one.takes_files or folder_of(one.source)) for one in core.settings.cameras):
        raise ApiError(409, "Only a camera whose source is 'push' takes photos and clips this way.")
    if core.settings.power is Power.PAUSED:
        raise ApiError(503, "The station is paused.")
    at = _moment(core, read_query(request, {"time": _TIME}).get("time"))
    upload = _Upload(core.data / FOLDER / uuid.uuid4().hex, shutil.disk_usage(core.data).free)
    upload.check_size(request.content_length or 0)
    open_stream(request, "pushes under way", MAX_PUSHES)
    try:
        await upload.receive(request)
        receipt = await _take(core, camera, upload.paths, at)
    except ModelError as error:
        raise ApiError(503, str(error)) from None
    except MediaError as error:
        # A sender seldom reads the reply, so health tells of it too.
        why = core.deliveries.intake.file_problems[camera] = str(error).replace(f"{upload.folder}/", "File ")
        raise MediaError(why) from None
    finally:
        shutil.rmtree(upload.folder, ignore_errors=True)
    visits = [summary(visit, core.settings) for visit in map(core.visit_store.get, receipt.visits) if visit]
    reply = {"visits": visits, "duplicate": receipt.duplicate, "announced": receipt.announced}
    return web.json_response(reply, status=200 if receipt.duplicate else 201)


def _moment(core: Core, given: datetime | None) -> float | None:
    if given is None:
        return None
    given = given if given.tzinfo else given.replace(tzinfo=ZoneInfo(core.settings.time_zone))
    if given.year < FIRST_YEAR or given.timestamp() > core.horizon():
        raise OrnimetricsError(
            "That time is in the future, or from a clock that was never set. Mend it, or leave it out."
        )
    return given.timestamp()


async def _take(core: Core, camera: str, paths: list[Path], at: float | None) -> Receipt:
    intake, now = core.deliveries.intake, core.clock()
    files = [await intake.read(path) for path in paths]
    if len(files) > 1 and not all(file.facts.is_photo for file in files):
        raise OrnimetricsError("Only photos can be sent together, as a burst. Send each clip by itself.")
    if all(intake.has(camera, file.digest) for file in files):
        return Receipt(duplicate=True)
    facts = files[0].facts
    start = intake.start_of(camera, facts, now, now) if at is None else min(at, now - facts.seconds)
    return await intake.take(camera, files, start)


class _Upload:
    """The files of one request, named by their numbers."""

    def __init__(self, folder: Path, free: int) -> None:
        self.folder, self._free, self._size = folder, free, 0
        self.paths: list[Path] = []

    def check_size(self, size: int) -> None:
        if size > MAX_BYTES:
            raise ApiError(413, f"It is over {MAX_BYTES // 10**6} MB, which is the limit.")
        if size > self._free - MIN_FREE_BYTES:
            raise ApiError(507, "The station's disk has no room for it.")

    async def receive(self, request: web.Request) -> None:
        try:
            self.folder.mkdir(parents=True)
            if request.content_type.startswith("multipart/"):
                await self._receive_form(request)
            else:
                await self._write(request.content.read)
        except (TimeoutError, ConnectionError):
            raise ApiError(408, "The upload was cut off.") from None
        except OSError as error:
            raise ApiError(507, f"It cannot be written to the station's disk: {error.strerror}.") from None

    async def _receive_form(self, request: web.Request) -> None:
        try:
            parts = await request.multipart()
            while part := await asyncio.wait_for(parts.next(), READ_TIMEOUT):
                if not isinstance(part, BodyPartReader) or part.filename is None:
                    raise OrnimetricsError("Each part of the form must be a file. The time goes in the address.")
                await self._write(part.read_chunk)
        except (ValueError, AssertionError, HttpProcessingError):  # aiohttp asserts that a form has its end
            raise OrnimetricsError("The form is damaged or cut short.") from None
        if not self.paths:
            raise OrnimetricsError("The form holds no file.")

    async def _write(self, read: Callable[[int], Awaitable[bytes]]) -> None:
        if len(self.paths) == MAX_BURST:
            raise ApiError(413, f"A burst may have {MAX_BURST} photos, which is the limit.")
        self.paths.append(self.folder / str(len(self.paths) + 1))
        with self.paths[-1].open("wb") as file:
            while piece := await asyncio.wait_for(read(1 << 20), READ_TIMEOUT):
                self._size += len(piece)
                self.check_size(self._size)
                await asyncio.to_thread(file.write, piece)
