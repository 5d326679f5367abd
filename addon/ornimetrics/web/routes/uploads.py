"""Answers for a file that the user brings. Nothing is kept."""

import asyncio
import shutil
from pathlib import Path, PurePath
from typing import Any

import voluptuous as vol
from aiohttp import web

from ornimetrics.capture.files import MEDIA_ENDINGS
from ornimetrics.core.describe import plain_answer
from ornimetrics.errors import MediaError
from ornimetrics.messages.finding import Finding
from ornimetrics.settings.model import Settings
from ornimetrics.taxonomy.groups import label_of
from ornimetrics.taxonomy.names import both_names
from ornimetrics.web.context import API, CORE, ApiError, open_stream, read_query

routes = web.RouteTableDef()
MAX_UPLOAD_BYTES = 500_000_000
MIN_FREE_BYTES = 100_000_000
READ_TIMEOUT, ANALYSIS_TIMEOUT = 60.0, 900.0  # seconds
FOLDER = "upload"  # in the data folder, since the temporary one may be memory


async def clear(app: web.Application) -> None:
    await asyncio.to_thread(shutil.rmtree, app[CORE].data / FOLDER, ignore_errors=True)


@routes.post(f"{API}/analyze")
async def analyze(request: web.Request) -> web.StreamResponse:
    core = request.app[CORE]
    name = read_query(request, {vol.Required("name"): vol.All(str, vol.Length(max=255))})["name"]
    if (ending := PurePath(name).suffix.lower()) not in MEDIA_ENDINGS:
        raise MediaError(f"{name}: it is not a photo, a video or a recording, by its ending.")
    _check_size(request.content_length or 0, shutil.disk_usage(core.data).free)
    open_stream(request, "file being analysed", 1)
    path = core.data / FOLDER / f"file{ending}"
    try:
        await _receive(request, path)
        findings = await core.analyze(path, ANALYSIS_TIMEOUT)
    except MediaError as error:
        raise MediaError(str(error).replace(str(path), name)) from None
    finally:
        await clear(request.app)
    assert isinstance(findings, tuple)
    return web.json_response({"findings": [_describe(finding, core.settings) for finding in findings]})


def _check_size(size: int, free: int) -> None:
    if size > MAX_UPLOAD_BYTES:
        raise ApiError(413, f"The file is over {MAX_UPLOAD_BYTES // 1_000_000} MB, which is the limit.")
    if size > free - MIN_FREE_BYTES:
        raise ApiError(507, "The station's disk has no room for the file.")


async def _receive(request: web.Request, path: Path) -> None:
    try:
        path.parent.mkdir(exist_ok=True)
        free = shutil.disk_usage(path.parent).free
        with path.open("wb") as file:
            while piece := await asyncio.wait_for(request.content.read(1 << 20), READ_TIMEOUT):
                _check_size(file.tell() + len(piece), free)
                await asyncio.to_thread(file.write, piece)
    except (TimeoutError, ConnectionError):
        raise ApiError(408, "The upload was cut off.") from None
    except OSError as error:
        raise ApiError(507, f"The file cannot be written to the station's disk: {error.strerror}.") from None


def _describe(finding: Finding, settings: Settings) -> dict[str, Any]:
    answer, language = finding.answer, settings.language
    return plain_answer(answer, language) | {
        "sense": finding.sense,
        **both_names(answer.species, language),
        "label": label_of(answer, settings),
        "start": float(finding.start),
        "end": float(finding.end),
        "box": finding.box and [float(side) for side in finding.box],
    }
