"""Gives a station a camera or an image that Home Assistant already has."""

from typing import Any

import probatio
from homeassistant.components.camera import async_get_stream_source
from homeassistant.core import HomeAssistant
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.selector import EntitySelector, EntitySelectorConfig

from .client import StationClient, StationError
from .const import DOMAIN
from .models import Data
from .sending import MAX_NAME_LENGTH, ensure_camera

CAMERA, MOTION = "camera", "motion"
TRY_TIMEOUT = 90.0  # the station opens the stream before it answers
_DOMAINS = ["camera", "image"]


def other_cameras(hass: HomeAssistant) -> list[str]:
    """Not a station's own, also while they come through MQTT: its last visit would be sent back as the next."""
    rows = er.async_get(hass).entities.values()
    own = {row.entity_id for row in rows if row.platform == DOMAIN or row.unique_id.endswith("_last_visit")}
    return [entity_id for entity_id in hass.states.async_entity_ids(_DOMAINS) if entity_id not in own]


def camera_form(hass: HomeAssistant, *, required: bool) -> probatio.Schema:
    cameras = EntitySelector(EntitySelectorConfig(domain=_DOMAINS, include_entities=other_cameras(hass)))
    fields: dict[Any, object] = {
        (probatio.Required if required else probatio.Optional)(CAMERA): cameras,
        probatio.Optional(MOTION): EntitySelector(
            EntitySelectorConfig(domain=["binary_sensor", "event"], multiple=True)
        ),
    }
    return probatio.Schema(fields)


def triggers_of(choice: Data) -> dict[str, list[str]]:
    """What makes the chosen entity's picture be sent. Nothing does, if the station is to watch its stream."""
    entity_id = choice.get(CAMERA, "")
    sensors = [entity_id] if entity_id.startswith("image.") else choice.get(MOTION)
    return {entity_id: sensors} if entity_id and sensors else {}


async def add_camera(hass: HomeAssistant, client: StationClient, choice: Data) -> tuple[str, str] | None:
    """Returns the key of an error and its reason, unless the station now has that camera."""
    if (state := hass.states.get(choice[CAMERA])) is None:
        return "no_stream", ""
    try:
        if triggers_of(choice):
            await ensure_camera(client, state)
        elif source := await async_get_stream_source(hass, state.entity_id):
            added = {"name": state.name[:MAX_NAME_LENGTH], "source": source}
            await client.call("POST", "cameras", added, timeout=TRY_TIMEOUT)
        else:
            return "no_stream", ""
    except HomeAssistantError as error:
        return "camera_refused", error.reason if isinstance(error, StationError) else str(error)
    return None
