"""What has just happened."""

from typing import override

from homeassistant.components.event import EventEntity, EventEntityDescription, EventExtraStoredData
from homeassistant.const import STATE_UNAVAILABLE, Platform
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback

from .entity import CatalogueEntity, add_from_catalogue
from .models import Data, EntitySpec
from .station import Station, StationEntry

PARALLEL_UPDATES = 0


async def async_setup_entry(hass: HomeAssistant, entry: StationEntry, add: AddConfigEntryEntitiesCallback) -> None:
    add_from_catalogue(entry.runtime_data, add, Platform.EVENT, StationEvent)


class StationEvent(CatalogueEntity, EventEntity):
    _unrecorded_attributes = frozenset({"visit", "picture", "clip", "started", "duration", "confidence", "raised"})

    def __init__(self, station: Station, spec: EntitySpec) -> None:
        super().__init__(station, spec)
        self.entity_description = EventEntityDescription(**self.described(), event_types=spec.event_types)

    @property
    @override
    def available(self) -> bool:
        """Also in an outage. Coming back to the last event's time would show in Activity as that event again."""
        return True

    @override
    async def async_get_last_event_data(self) -> EventExtraStoredData | None:
        """For the same reason, none after a reload, in which Home Assistant itself makes the entity unavailable."""
        reloaded = self.hass.states.is_state(self.entity_id, STATE_UNAVAILABLE)
        return None if reloaded else await super().async_get_last_event_data()

    @override
    async def async_added_to_hass(self) -> None:
        await super().async_added_to_hass()
        self.async_on_remove(self.station.listen(f"{self.spec.unique_id}_event", self._fire))

    @callback
    def _fire(self, event_type: str, data: Data) -> None:
        # The key tells the entities apart in an automation that targets the whole station.
        self._trigger_event(event_type, data | {"event": self.spec.key})
        self.async_write_ha_state()
