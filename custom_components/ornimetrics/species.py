"""A sensor for each species on the life list."""

from datetime import timedelta
from typing import override

from homeassistant.components.http.auth import async_sign_path
from homeassistant.components.sensor import SensorEntity
from homeassistant.const import MATCH_ALL, Platform
from homeassistant.core import callback
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback

from .const import DOMAIN, STATION
from .entity import StationEntity
from .models import Data, Species
from .station import JOURNAL, Station
from .urls import with_urls

MIN_INTERVAL = 2.0
SIGNED_FOR = timedelta(days=365)  # a restart ends it sooner, and signs anew


@callback
def follow_species(station: Station, add: AddConfigEntryEntitiesCallback) -> None:
    registry, prefix = er.async_get(station.hass), f"{station.info.id}:species:"
    listed: dict[str, Species] = {}

    def must_enable(unique_id: str) -> str | None:
        """The entity of a species that was only heard, unless it was the user who disabled it."""
        row = registry.async_get(registry.async_get_entity_id(Platform.SENSOR, DOMAIN, unique_id) or "")
        off = row and row.disabled_by is er.RegistryEntryDisabler.INTEGRATION
        return row.entity_id if row and off and not station.entry.pref_disable_new_entities else None

    async def refresh() -> None:
        before = dict(listed)
        now = {prefix + one.species: one for one in await station.client.species()}
        # A correction can take a species off the list. Its sensor stays at zero, since a dashboard may show it.
        for row in er.async_entries_for_config_entry(registry, station.entry.entry_id):
            if not row.unique_id.startswith(prefix) or row.unique_id in now:
                continue
            if row.disabled:
                registry.async_remove(row.entity_id)
            else:
                name = row.unique_id.removeprefix(prefix)
                now[row.unique_id] = Species(name, row.original_name or name, 0, 0, 0, None, None, None, None)
        listed.clear()
        listed.update(now)
        for key, species in now.items():
            if species != before.get(key):
                if entity_id := registry.async_get_entity_id(Platform.SENSOR, DOMAIN, key):
                    registry.async_update_entity(entity_id, original_name=species.name)  # it follows the language
                station.notify(key)
                if species.visits and (entity_id := must_enable(key)):
                    registry.async_update_entity(entity_id, disabled_by=None)
        add([SpeciesSensor(station, key, listed) for key in now if key not in before])

    station.follow(JOURNAL, refresh, MIN_INTERVAL)


class SpeciesSensor(StationEntity, SensorEntity):
    """Visits today. It has no state class, because its long-term statistics come from the journal."""

    _attr_translation_key = "species"
    _unrecorded_attributes = frozenset({MATCH_ALL})

    def __init__(self, station: Station, unique_id: str, listed: dict[str, Species]) -> None:
        super().__init__(station, unique_id, STATION)
        self._listed, self._last = listed, listed[unique_id]
        self._signed: dict[str, str] = {}
        self._attr_entity_registry_enabled_default = self._last.visits > 0

    @property
    def _species(self) -> Species:
        self._last = self._listed.get(self._topic, self._last)
        return self._last

    @property
    @override
    def name(self) -> str:
        return self._species.name

    @property
    @override
    def suggested_object_id(self) -> str:
        """In English, whatever the station's language."""
        return self._species.common_name

    @property
    @override
    def native_value(self) -> int:
        return self._species.visits_today

    @property
    @override
    def extra_state_attributes(self) -> Data:
        keys = ("species", "visits", "heard_today", "first_seen", "last_seen", "last_heard", "picture")
        return with_urls(self.station.info.id, {key: getattr(self._species, key) for key in keys})

    @property
    @override
    def entity_picture(self) -> str | None:
        """Signed, because a browser sends no login with an image."""
        url = self.extra_state_attributes["picture"]
        if url and url not in self._signed:
            self._signed = {url: async_sign_path(self.hass, url, SIGNED_FOR, use_content_user=True)}
        return self._signed.get(url)
