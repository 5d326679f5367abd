"""Settings that an automation can change."""

from typing import override

from homeassistant.components.select import SelectEntity, SelectEntityDescription
from homeassistant.const import Platform
from homeassistant.core import HomeAssistant
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback

from .entity import StatefulEntity, add_from_catalogue
from .models import EntitySpec
from .station import Station, StationEntry

PARALLEL_UPDATES = 1


async def async_setup_entry(hass: HomeAssistant, entry: StationEntry, add: AddConfigEntryEntitiesCallback) -> None:
    add_from_catalogue(entry.runtime_data, add, Platform.SELECT, StationSelect)


class StationSelect(StatefulEntity, SelectEntity):
    def __init__(self, station: Station, spec: EntitySpec) -> None:
        super().__init__(station, spec)
        self.entity_description = SelectEntityDescription(**self.described(), options=spec.options)

    @property
    @override
    def current_option(self) -> str | None:
        option: str | None = self.reported.value
        return option

    @override
    async def async_select_option(self, option: str) -> None:
        await self.station.client.call("PUT", f"states/{self.spec.unique_id}", {"value": option})
