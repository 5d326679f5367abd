"""Counts and names, and a sensor for each species."""

from typing import override

from homeassistant.components.sensor import SensorEntity, SensorEntityDescription, SensorStateClass
from homeassistant.const import Platform
from homeassistant.core import HomeAssistant
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback
from homeassistant.helpers.typing import StateType

from .entity import StatefulEntity, add_from_catalogue
from .models import EntitySpec
from .species import follow_species
from .station import Station, StationEntry

PARALLEL_UPDATES = 0


async def async_setup_entry(hass: HomeAssistant, entry: StationEntry, add: AddConfigEntryEntitiesCallback) -> None:
    add_from_catalogue(entry.runtime_data, add, Platform.SENSOR, StationSensor)
    follow_species(entry.runtime_data, add)


class StationSensor(StatefulEntity, SensorEntity):
    def __init__(self, station: Station, spec: EntitySpec) -> None:
        super().__init__(station, spec)
        self.entity_description = SensorEntityDescription(
            **self.described(),
            state_class=SensorStateClass(spec.state_class) if spec.state_class else None,
            options=spec.options,
        )

    @property
    @override
    def native_unit_of_measurement(self) -> str | None:
        """Home Assistant takes a unit that has a translation from there, and allows no second one."""
        return None if self.in_english("unit_of_measurement") else self.spec.unit_of_measurement

    @property
    @override
    def native_value(self) -> StateType:
        value: StateType = self.reported.value
        return value
