"""A look through each camera. The station encodes a picture only when one is asked for."""

from typing import override

from aiohttp import web
from homeassistant.components.camera import Camera
from homeassistant.core import HomeAssistant
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback

from .entity import StationEntity, add_dynamic_entities
from .models import Device
from .station import Station, StationEntry
from .views import relay

PARALLEL_UPDATES = 0
WIDTHS = (16, 8192)  # that the station takes


async def async_setup_entry(hass: HomeAssistant, entry: StationEntry, add: AddConfigEntryEntitiesCallback) -> None:
    station = entry.runtime_data
    add_dynamic_entities(station, add, lambda: {one.key: one for one in station.catalogue.cameras}, StationCamera)


class StationCamera(StationEntity, Camera):
    _attr_name = None

    def __init__(self, station: Station, device: Device) -> None:
        super().__init__(station, f"{station.info.id}:camera:{device.key}", device.key)
        Camera.__init__(self)
        self._path = f"cameras/{device.key}"

    @override
    async def async_camera_image(self, width: int | None = None, height: int | None = None) -> bytes | None:
        query = {"width": min(max(width, WIDTHS[0]), WIDTHS[1])} if width else {}
        return await self.station.client.read(f"{self._path}/still", **query)

    @override
    async def handle_async_mjpeg_stream(self, request: web.Request) -> web.StreamResponse | None:
        return await relay(request, self.station.client, f"{self._path}/live")
