"""Adding cameras and microphones, looking through a camera, and whether it is close enough to its birds."""

import asyncio
import base64
import contextlib
from dataclasses import asdict
from statistics import median

import voluptuous as vol
from aiohttp import web

from ornimetrics.core.core import Core
from ornimetrics.core.deliveries.listing import list_media
from ornimetrics.errors import MediaError, OrnimetricsError
from ornimetrics.health.sources import ENOUGH_PIXELS
from ornimetrics.journal.reading import bird_sizes
from ornimetrics.messages.sight import Still, TakeStill, TryCamera
from ornimetrics.messages.sound import MicrophoneReport, TryMicrophone
from ornimetrics.redaction import encode_secrets
from ornimetrics.settings.model import PUSH_SOURCE, folder_of, takes_files
from ornimetrics.settings_file import secrets
from ornimetrics.settings_file.schema import Document
from ornimetrics.settings_file.store import checked
from ornimetrics.taxonomy.groups import label_of
from ornimetrics.web.context import API, CORE, ApiError, open_stream, read_json, read_query
from ornimetrics.web.routes.settings import change, refuse_files
from ornimetrics.words import translate

routes = web.RouteTableDef()
GOOD_PIXELS = 150  # of a bird's longer side
FRAMING_HISTORY = 30 * 86400  # seconds
MAX_VIEWERS = 8
_FRACTION = vol.All(vol.Coerce(float), vol.Range(0, 1))
_VIEW = {
    vol.Optional("width", default=1280): vol.All(vol.Coerce(int), vol.Range(16, 8192)),
    vol.Optional("rate", default=5): vol.All(vol.Coerce(float), vol.Range(0.1, 15)),
    vol.Inclusive("x", "focus"): _FRACTION,
    vol.Inclusive("y", "focus"): _FRACTION,
    vol.Remove("t"): str,  # lets a page ask for a new picture
}


async def _read_source(request: web.Request) -> tuple[str, Document]:
    """The list that the request is about, and its camera or microphone, with any stored password put back."""
    group = request.match_info["group"]
    store = request.app[CORE].settings_store
    body = await read_json(request)
    document = secrets.restore(checked({group: [body]}), store.document)
    refuse_files(request.app[CORE], document)
    return group, document[group][0]


async def _try(core: Core, group: str, source: Document, *, advise: bool = False) -> Document:
    if group == "microphones":
        report = await core.sound.ask(TryMicrophone(source["source"], source.get("channel")))
        assert isinstance(report, MicrophoneReport)
        return {"level": report.level, "clipped": report.clipped}
    if folder := folder_of(source["source"]):
        return {"files": len(await asyncio.to_thread(list_media, folder, core.data))}
    if takes_files(source["source"]):
        return {}
    if "substream" in source:
        try:
            await core.sight.ask(TryCamera(source["substream"]))
        except MediaError as error:
            raise MediaError(f"The substream does not work. {error}") from None
    rotate, listen = source.get("rotate", 0), source.get("listen", False)
    return _describe(await core.sight.ask(TryCamera(source["source"], rotate, listen, advise, "substream" in source)))


def _describe(still: object) -> Document:
    assert isinstance(still, Still)
    facts = asdict(still)
    return {"picture": f"data:image/jpeg;base64,{base64.b64encode(facts.pop('jpeg')).decode()}"} | facts


@routes.post(f"{API}/{{group:cameras|microphones}}/try")
async def try_source(request: web.Request) -> web.StreamResponse:
    core = request.app[CORE]
    found = await _try(core, *await _read_source(request), advise=True)
    if "advice" in found:
        found["advice"] = [translate(core.settings.language, advice) for advice in found["advice"]]
    return web.json_response(found)


@routes.post(f"{API}/{{group:cameras|microphones}}")
async def add_source(request: web.Request) -> web.StreamResponse:
    core = request.app[CORE]
    group, source = await _read_source(request)
    await _try(core, group, source)
    _refuse_duplicate(core, group, source)
    store = core.settings_store
    change(core, {group: [*store.document.get(group, ()), {"id": store.new_id(group, source)} | source]})
    return web.json_response(secrets.hide(store.document)[group][-1], status=201)


@routes.patch(f"{API}/{{group:cameras|microphones}}/{{id}}")
async def edit_source(request: web.Request) -> web.StreamResponse:
    """It is tried only if what it reads has changed, so that a camera which is offline can still be renamed."""
    core, group, own_id = request.app[CORE], request.match_info["group"], request.match_info["id"]
    store, changes = core.settings_store, await read_json(request)

    def with_changes() -> Document:
        store.reload()
        stored = store.document.get(group, ())
        if all(one["id"] != own_id for one in stored):
            raise ApiError(404, "It is not in the settings file. One from the command line cannot be changed here.")
        return {group: [one | changes | {"id": own_id} if one["id"] == own_id else one for one in stored]}

    document = store.preview(with_changes())
    refuse_files(core, document)
    before, after = (next(one for one in each[group] if one["id"] == own_id) for each in (store.document, document))
    moved = _what_it_reads(before) != _what_it_reads(after)
    if moved or any(after.get(key) and after[key] != before.get(key) for key in ("substream", "listen")):
        await _try(core, group, after)
    if moved:
        _refuse_duplicate(core, group, after, own_id)
    change(core, with_changes())  # anew, since the trial took a while
    return web.json_response(next(one for one in secrets.hide(store.document)[group] if one["id"] == own_id))


def _refuse_duplicate(core: Core, group: str, source: Document, own_id: str | None = None) -> None:
    """It would count each bird twice."""
    others = (other for other in core.settings_store.effective[group] if other["id"] != own_id)
    if source["source"] != PUSH_SOURCE and any(_what_it_reads(other) == _what_it_reads(source) for other in others):
        raise ApiError(409, "The station already has that source.")


def _what_it_reads(source: Document) -> tuple[object, ...]:
    return folder_of(source["source"]) or encode_secrets(source["source"]), source.get("channel")


def requested_camera(request: web.Request) -> str:
    camera = request.match_info["camera"]
    if all(camera != known.id for known in request.app[CORE].settings.cameras):
        raise ApiError(404, "There is no such camera.")
    return camera


async def _take_still(request: web.Request) -> Still:
    core = request.app[CORE]
    camera = requested_camera(request)
    view = read_query(request, _VIEW)
    try:
        still = await core.sight.ask(
            TakeStill(camera, view["width"], (view["x"], view["y"]) if "x" in view else None), 15
        )
    except OrnimetricsError as error:
        raise ApiError(503, str(error)) from None
    assert isinstance(still, Still)
    return still


@routes.get(f"{API}/cameras/{{camera}}/still")
async def still(request: web.Request) -> web.StreamResponse:
    return web.Response(body=(await _take_still(request)).jpeg, content_type="image/jpeg")


@routes.get(f"{API}/cameras/{{camera}}/view")
async def view(request: web.Request) -> web.StreamResponse:
    """A still with its boxes and sharpness."""
    taken, settings = await _take_still(request), request.app[CORE].settings
    boxes = [{"box": one.box, "label": label_of(one.answer, settings)} for one in taken.boxes]
    return web.json_response(_describe(taken) | {"boxes": boxes})


@routes.get(f"{API}/cameras/{{camera}}/live", allow_head=False)
async def live(request: web.Request) -> web.StreamResponse:
    open_stream(request, "live viewers", MAX_VIEWERS)
    frame, pause = await _take_still(request), 1 / read_query(request, _VIEW)["rate"]
    response = web.StreamResponse(headers={"Content-Type": "multipart/x-mixed-replace; boundary=frame"})
    await response.prepare(request)
    with contextlib.suppress(ConnectionError, ApiError):
        while True:
            head = f"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {len(frame.jpeg)}\r\n\r\n"
            await response.write(head.encode() + frame.jpeg + b"\r\n")
            await asyncio.sleep(pause)
            frame = await _take_still(request)
    return response


@routes.get(f"{API}/cameras/{{camera}}/framing")
async def framing(request: web.Request) -> web.StreamResponse:
    core, camera = request.app[CORE], requested_camera(request)
    sizes = [
        size for one in core.visit_store.journals for size in bird_sizes(one, camera, core.clock() - FRAMING_HISTORY)
    ]
    pixels = round(median(sizes)) if sizes else None
    verdict = _framing_verdict(pixels) if pixels else None
    return web.json_response({"birds": len(sizes), "pixels": pixels, "wanted": GOOD_PIXELS, "verdict": verdict})


def _framing_verdict(pixels: int) -> str:
    if pixels >= GOOD_PIXELS:
        return "good"
    return "fair" if pixels >= ENOUGH_PIXELS else "too_far"
