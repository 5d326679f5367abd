"""Gives a station a camera that Home Assistant already has."""

from homeassistant.components.camera import async_get_stream_source
from homeassistant.core import HomeAssistant
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.selector import EntitySelector, EntitySelectorConfig

from .client import StationClient, StationError
from .const import DOMAIN

TRY_TIMEOUT = 90.0  # the station opens the stream before it answers
MAX_NAME_LENGTH = 80


def other_cameras(hass: HomeAssistant) -> list[str]:
    own = {row.entity_id for row in er.async_get(hass).entities.values() if row.platform == DOMAIN}
    return [entity_id for entity_id in hass.states.async_entity_ids("camera") if entity_id not in own]


def camera_selector(hass: HomeAssistant) -> EntitySelector:
    return EntitySelector(EntitySelectorConfig(domain="camera", include_entities=other_cameras(hass)))


async def add_camera(hass: HomeAssistant, client: StationClient, entity_id: str) -> tuple[str, str] | None:
    """Returns the key of an error and its reason, unless the station now watches that camera."""
    try:
        source = await async_get_stream_source(hass, entity_id)
    except HomeAssistantError as error:
        return "camera_refused", str(error)
    if not source or (state := hass.states.get(entity_id)) is None:
        return "no_stream", ""
    try:
        await client.call(
            "POST", "cameras", {"name": state.name[:MAX_NAME_LENGTH], "source": source}, timeout=TRY_TIMEOUT
        )
    except StationError as error:
        return "camera_refused", error.reason
    return None
