"""Corrections, and the data set that capture mode makes with them."""

import asyncio
import io
import shutil
import zipfile

import voluptuous as vol
from aiohttp import web

from ornimetrics.errors import OrnimetricsError
from ornimetrics.evidence.sense import NOTHING
from ornimetrics.kinds import Kind
from ornimetrics.learning.corrections import SupersededError
from ornimetrics.taxonomy import names
from ornimetrics.web.context import API, CORE, RefusalError, open_stream, read_json

routes = web.RouteTableDef()
VISITS = vol.All([str], vol.Length(1, 500), lambda visits: list(dict.fromkeys(visits)))
MOST_DOWNLOADS = 2


def _answer(body: dict[str, str]) -> tuple[str, str | None]:
    if "species" in body and body.get("kind") == Kind.BIRD:
        del body["kind"]
    if len(body) != 1:
        raise OrnimetricsError("Give one of species, kind and not_an_animal.")
    if "species" not in body:
        return body.get("kind", NOTHING), None
    if species := names.identify(body["species"].strip()):
        return Kind.BIRD.value, species
    raise OrnimetricsError(f"species: '{body['species']}' is not a known bird. Give its scientific name.")


@routes.post(f"{API}/corrections")
async def correct(request: web.Request) -> web.StreamResponse:
    core = request.app[CORE]
    fields = {
        vol.Required("visits"): VISITS,
        "species": vol.All(str, vol.Length(max=100)),
        "kind": vol.In([kind.value for kind in Kind]),
        "not_an_animal": vol.In([True], msg="expected true"),
    }
    body = await read_json(request, fields)
    visits = body.pop("visits")
    kind, species = _answer(body)
    if missing := [visit for visit in visits if core.records.get(visit) is None]:
        raise RefusalError(404, f"There is no visit '{missing[0]}'. Nothing was changed.")
    return web.json_response({"id": core.studies.correct(visits, kind, species), "visits": visits}, status=201)


@routes.delete(f"{API}/corrections/{{id:[0-9]{{1,15}}}}")
async def undo(request: web.Request) -> web.StreamResponse:
    batch = int(request.match_info["id"])
    try:
        visits = request.app[CORE].studies.undo(batch)
    except SupersededError as error:
        raise RefusalError(409, str(error)) from None
    if not visits:
        raise RefusalError(404, "There is no such correction, or it has been undone.")
    return web.json_response({"id": batch, "visits": visits})


@routes.get(f"{API}/captures")
async def captures(request: web.Request) -> web.StreamResponse:
    count, size = request.app[CORE].studies.captures.size()
    return web.json_response({"count": count, "bytes": size})


@routes.delete(f"{API}/captures")
async def clear_captures(request: web.Request) -> web.StreamResponse:
    await asyncio.to_thread(shutil.rmtree, request.app[CORE].studies.captures.clear(), ignore_errors=True)
    return await captures(request)


class _Pipe(io.BytesIO):
    """It cannot seek, so `zipfile` writes straight through, and what has been sent can go."""

    def tell(self) -> int:
        raise OSError

    def drain(self) -> bytes:
        content = self.getvalue()
        self.seek(0)
        self.truncate()
        return content


@routes.get(f"{API}/captures/dataset")
async def dataset(request: web.Request) -> web.StreamResponse:
    core, pipe = request.app[CORE], _Pipe()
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
