"""Moves a station's entities between MQTT discovery and this integration, with all that the user has set.

Every step can be repeated, so a handover that a restart cuts short is finished by the next.
"""

import asyncio
from contextlib import suppress

from homeassistant.config_entries import ConfigEntry
from homeassistant.core import CALLBACK_TYPE, Event, HomeAssistant, callback
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.entity import entity_sources
from homeassistant.helpers.entity_platform import async_get_platforms

from .client import StationClient, StationError
from .const import DOMAIN, LOGGER
from .devices import is_from_catalogue
from .models import Info

MQTT = "mqtt"
UNLOAD_TIMEOUT = 10.0


async def claim(hass: HomeAssistant, entry: ConfigEntry, client: StationClient, info: Info) -> None:
    if info.owner == "integration" and not _rows(hass, MQTT, info.id):
        return
    await client.hand_over("migrating")
    await _unload_mqtt_entities(hass, info.id)
    _move(hass, info.id, MQTT, entry)
    await client.hand_over("integration")


async def give_back(hass: HomeAssistant, entry: ConfigEntry, client: StationClient) -> None:
    """A station that cannot be told takes them back by itself, after Home Assistant next starts."""
    station, has_broker = str(entry.unique_id), True
    with suppress(StationError):
        has_broker = (await client.info()).discovery_prefix is not None
        await client.hand_over("migrating")
    if has_broker and (mqtt := hass.config_entries.async_entries(MQTT, include_ignore=False)):
        await _unload_mqtt_entities(hass, station)
        _move(hass, station, DOMAIN, mqtt[0])
    try:
        await client.hand_over("mqtt")
    except StationError as error:
        LOGGER.warning("%s returns to MQTT after Home Assistant's next start: %s", entry.title, error.reason)


@callback
def reclaim_duplicates(hass: HomeAssistant, entry: ConfigEntry) -> CALLBACK_TYPE:
    """A discovery message that was already on its way can make the entities again, after the claim."""
    seen = False

    @callback
    def check(event: Event[er.EventEntityRegistryUpdatedData]) -> None:
        nonlocal seen
        row = er.async_get(hass).async_get(event.data["entity_id"])
        if not seen and row and row.platform == MQTT and is_from_catalogue(row, str(entry.unique_id)):
            seen = True
            hass.config_entries.async_schedule_reload(entry.entry_id)

    return hass.bus.async_listen(er.EVENT_ENTITY_REGISTRY_UPDATED, check)


def _rows(hass: HomeAssistant, platform: str, station: str) -> list[er.RegistryEntry]:
    rows = er.async_get(hass).entities.values()
    return [row for row in rows if row.platform == platform and is_from_catalogue(row, station)]


async def _unload_mqtt_entities(hass: HomeAssistant, station: str) -> None:
    """MQTT does it at the station's word. If that does not come, because the station has lost the broker, we do."""

    def loaded() -> set[str]:
        return {row.entity_id for row in _rows(hass, MQTT, station)} & entity_sources(hass).keys()

    with suppress(TimeoutError):
        async with asyncio.timeout(UNLOAD_TIMEOUT):
            while loaded():  # noqa: ASYNC110 - no event says that an entity has unloaded
                await asyncio.sleep(0.1)
    for platform in async_get_platforms(hass, MQTT):
        for entity_id in loaded() & platform.entities.keys():
            await platform.async_remove_entity(entity_id)


@callback
def _move(hass: HomeAssistant, station: str, source: str, target: ConfigEntry) -> None:
    """Where both sides have an entity or a device, the older one stays: it has the user's settings and history."""
    entities, devices = er.async_get(hass), dr.async_get(hass)
    twins = {row.unique_id: row for row in _rows(hass, target.domain, station)}
    for row in _rows(hass, source, station):
        if twin := twins.get(row.unique_id):
            entities.async_remove(max(row, twin, key=lambda one: one.created_at).entity_id)
        if entities.async_get(row.entity_id):
            entities.async_update_entity_platform(
                row.entity_id, target.domain, new_config_entry_id=target.entry_id, new_device_id=row.device_id
            )
    # Entities go first, because moving a device deletes those that stay behind.
    for device in list(devices.devices):
        for domain, identifier in device.identifiers:
            if domain == source and identifier.startswith(f"{DOMAIN}_{station}_"):
                _move_device(hass, device, (target.domain, identifier), target)


def _move_device(hass: HomeAssistant, device: dr.DeviceEntry, identifier: tuple[str, str], target: ConfigEntry) -> None:
    entities, devices = er.async_get(hass), dr.async_get(hass)
    if twin := devices.async_get_device_by_identifier(identifier, target.entry_id):
        device, younger = sorted((device, twin), key=lambda one: one.created_at)
        for row in er.async_entries_for_device(entities, younger.id, include_disabled_entities=True):
            entities.async_update_entity(row.entity_id, device_id=device.id)
        devices.async_remove_device(younger.id)
    devices.async_update_device(device.id, new_config_entry_id=target.entry_id, new_identifiers={identifier})
