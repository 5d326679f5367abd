"""Keeps the registries in step with the catalogue."""

from homeassistant.config_entries import SOURCE_HASSIO, ConfigEntry
from homeassistant.const import CONF_URL
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.typing import UNDEFINED

from .const import DOMAIN, STATION
from .models import Catalogue, Info


def is_from_catalogue(row: er.RegistryEntry, station: str) -> bool:
    """The entities that only the integration has put a colon after the station's id."""
    return row.unique_id.startswith(f"{station}_")


@callback
def sync_registries(hass: HomeAssistant, entry: ConfigEntry, info: Info, catalogue: Catalogue) -> None:
    devices, entities = dr.async_get(hass), er.async_get(hass)
    ids: dict[str, str] = {}
    for device in catalogue.devices.values():
        ids[device.key] = devices.async_get_or_create(
            config_entry_id=entry.entry_id,
            identifiers={(DOMAIN, device.identifier)},
            name=device.name,
            manufacturer="Ornimetrics",
            model=device.model,
            sw_version=info.version,
            via_device_id=ids.get(STATION, UNDEFINED),
            # An add-on's address means nothing to a browser.
            configuration_url=None if entry.source == SOURCE_HASSIO else entry.data[CONF_URL],
        ).id
    wanted = {spec.unique_id for spec in catalogue.entities}
    for row in er.async_entries_for_config_entry(entities, entry.entry_id):
        if is_from_catalogue(row, info.id) and row.unique_id not in wanted:
            entities.async_remove(row.entity_id)
    for known in dr.async_entries_for_config_entry(devices, entry.entry_id):
        if known.id not in ids.values():
            devices.async_remove_device(known.id)
