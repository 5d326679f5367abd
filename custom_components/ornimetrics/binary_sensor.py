"""Who is in view, and what is wrong."""

from typing import override

from homeassistant.components.binary_sensor import BinarySensorEntity, BinarySensorEntityDescription
from homeassistant.const import Platform
from homeassistant.core import HomeAssistant
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback

from .entity import StatefulEntity, add_from_catalogue
from .models import EntitySpec
from .station import Station, StationEntry

PARALLEL_UPDATES = 0


async def async_setup_entry(hass: HomeAssistant, entry: StationEntry, add: AddConfigEntryEntitiesCallback) -> None:
    add_from_catalogue(entry.runtime_data, add, Platform.BINARY_SENSOR, StationBinarySensor)


class StationBinarySensor(StatefulEntity, BinarySensorEntity):
    def __init__(self, station: Station, spec: EntitySpec) -> None:
        super().__init__(station, spec)
        self.entity_description = BinarySensorEntityDescription(**self.described())

    @property
    @override
    def is_on(self) -> bool | None:
        return None if self.reported.value is None else bool(self.reported.value)
