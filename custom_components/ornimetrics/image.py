"""The last visit's picture."""

from datetime import datetime, timedelta
from typing import override

from homeassistant.components.image import ImageEntity, ImageEntityDescription
from homeassistant.const import Platform
from homeassistant.core import HomeAssistant
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback

from .entity import StatefulEntity, add_from_catalogue
from .models import EntitySpec
from .station import Station, StationEntry
from .urls import visit_path

PARALLEL_UPDATES = 0


async def async_setup_entry(hass: HomeAssistant, entry: StationEntry, add: AddConfigEntryEntitiesCallback) -> None:
    add_from_catalogue(entry.runtime_data, add, Platform.IMAGE, VisitImage)


class VisitImage(StatefulEntity, ImageEntity):
    def __init__(self, station: Station, spec: EntitySpec) -> None:
        super().__init__(station, spec)
        ImageEntity.__init__(self, station.hass)
        self.entity_description = ImageEntityDescription(**self.described())

    @property
    @override
    def image_last_updated(self) -> datetime | None:
        """The visit's own time, so that a restart does not look like a new picture."""
        if self.reported.value is None:
            return None
        visit = self.reported.attributes
        return datetime.fromisoformat(visit["started"]) + timedelta(seconds=visit["duration"])

    @override
    async def async_image(self) -> bytes | None:
        if self.reported.value is None:
            return None
        return await self.station.client.read(visit_path(self.reported.value, "picture"))
