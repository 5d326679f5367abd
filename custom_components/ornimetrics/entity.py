"""What the entities share, and how the catalogue becomes entities."""

from collections.abc import Callable
from typing import Any, override

from homeassistant.const import MATCH_ALL, EntityCategory, Platform
from homeassistant.core import callback
from homeassistant.helpers.device_registry import DeviceInfo
from homeassistant.helpers.entity import Entity
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback

from .const import DOMAIN
from .models import Data, EntitySpec, State
from .station import CATALOGUE, CONNECTION, Station


class StationEntity(Entity):
    _attr_has_entity_name = True
    _attr_should_poll = False

    def __init__(self, station: Station, unique_id: str, device: str) -> None:
        self.station, self._topic = station, unique_id
        self._attr_unique_id = unique_id
        self._attr_device_info = DeviceInfo(identifiers={(DOMAIN, station.catalogue.devices[device].identifier)})

    @property
    @override
    def available(self) -> bool:
        return self.station.connected

    @override
    async def async_added_to_hass(self) -> None:
        await super().async_added_to_hass()
        for topic in (CONNECTION, self._topic):
            self.async_on_remove(self.station.listen(topic, self.async_write_ha_state))


class CatalogueEntity(StationEntity):
    def __init__(self, station: Station, spec: EntitySpec) -> None:
        super().__init__(station, spec.unique_id, spec.device)
        self.spec = spec

    @property
    @override
    def suggested_object_id(self) -> str:
        """Always from the English name. Home Assistant would take the translated one, in many languages."""
        return self.in_english("name") or self.spec.key

    def in_english(self, part: str) -> str | None:
        key = f"component.{DOMAIN}.entity.{self.spec.platform}.{self.spec.key}.{part}"
        return self.platform_data.default_language_platform_translations.get(key)

    def described(self) -> dict[str, Any]:
        """The fields of any platform's description. The name serves where a newer station's key has no translation."""
        spec = self.spec
        return {
            "key": spec.key,
            "translation_key": spec.key,
            "name": spec.name,
            "device_class": spec.device_class,
            "entity_category": spec.entity_category and EntityCategory(spec.entity_category),
            "entity_registry_enabled_default": spec.enabled_by_default,
        }


class StatefulEntity(CatalogueEntity):
    _unrecorded_attributes = frozenset({MATCH_ALL})

    @property
    def reported(self) -> State:
        return self.station.states.get(self.spec.unique_id, State())

    @property
    @override
    def extra_state_attributes(self) -> Data:
        return self.reported.attributes


@callback
def add_dynamic_entities[Item](
    station: Station,
    add: AddConfigEntryEntitiesCallback,
    wanted: Callable[[], dict[str, Item]],
    make: Callable[[Station, Item], Entity],
) -> None:
    """Now, and when the catalogue changes. An entity that is no longer wanted goes with its registry entry."""
    known: set[str] = set()

    @callback
    def add_new() -> None:
        nonlocal known
        items = wanted()
        add([make(station, item) for key, item in items.items() if key not in known])
        known = set(items)

    add_new()
    station.entry.async_on_unload(station.listen(CATALOGUE, add_new))


@callback
def add_from_catalogue(
    station: Station,
    add: AddConfigEntryEntitiesCallback,
    platform: Platform,
    make: Callable[[Station, EntitySpec], Entity],
) -> None:
    def wanted() -> dict[str, EntitySpec]:
        return {spec.unique_id: spec for spec in station.catalogue.entities if spec.platform == platform}

    add_dynamic_entities(station, add, wanted, make)
