"""The files of visits, behind Home Assistant's login."""

from contextlib import suppress

from aiohttp import hdrs, web
from homeassistant.components.http import KEY_HASS, HomeAssistantView

from .client import StationClient, StationError
from .const import DOMAIN
from .station import loaded_stations
from .urls import FILES, visit_path

CLIP_TIMEOUT = 240.0  # the station waits for a visit to end, and may then convert its clip
_REQUEST_HEADERS = (hdrs.RANGE, hdrs.IF_RANGE, hdrs.IF_NONE_MATCH)
_RESPONSE_HEADERS = (hdrs.CONTENT_TYPE, hdrs.CONTENT_LENGTH, hdrs.CONTENT_RANGE, hdrs.ACCEPT_RANGES, hdrs.ETAG)
_ROLES = {file: role for role, file in FILES.items()}


class VisitFileView(HomeAssistantView):
    url = f"/api/{DOMAIN}/{{station}}/visits/{{visit:[\\w-]+}}/{{file}}"
    name = f"api:{DOMAIN}:visit"

    async def get(self, request: web.Request, station: str, visit: str, file: str) -> web.StreamResponse:
        found = loaded_stations(request.app[KEY_HASS]).get(station)
        if found is None or file not in _ROLES:
            raise web.HTTPNotFound
        return await relay(request, found.client, visit_path(visit, _ROLES[file]))


async def relay(request: web.Request, client: StationClient, path: str) -> web.StreamResponse:
    """Passes ranges on, which Safari needs to play a clip."""
    asked = {str(name): request.headers[name] for name in _REQUEST_HEADERS if name in request.headers}
    response = web.StreamResponse(headers={hdrs.CACHE_CONTROL: "private, no-cache"})
    try:
        async with client.open("GET", path, headers=asked, timeout=CLIP_TIMEOUT) as reply:
            response.set_status(reply.status)
            response.headers.update({name: reply.headers[name] for name in _RESPONSE_HEADERS if name in reply.headers})
            with suppress(ConnectionError):  # the viewer has gone
                await response.prepare(request)
                async for chunk in reply.content.iter_any():
                    await response.write(chunk)
    except StationError as error:
        if not response.prepared:
            return web.Response(status=error.status, text=error.reason)
        response.force_close()
    return response
