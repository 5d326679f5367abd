"""Gives a station a camera or an image that Home Assistant already has."""

import re
from ipaddress import ip_address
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
_OWN_HOST = re.compile(
    r"\A(\w+://(?:[^/]*@)?)(?:localhost\.?|127(?:\.\d+){3}|0\.0\.0\.0|\[::1?\])(?=(?::\d+)?(?:[/?]|\Z))", re.IGNORECASE
)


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
    refusal = "camera_refused"
    try:
        if triggers_of(choice):
            await ensure_camera(client, state)
        elif source := await async_get_stream_source(hass, state.entity_id):
            added = {"name": state.name[:MAX_NAME_LENGTH], "source": await _as_station_sees(client, source)}
            if added["source"] != source:
                refusal = "local_stream_refused"
            await client.call("POST", "cameras", added, timeout=TRY_TIMEOUT)
        else:
            return "no_stream", ""
    except HomeAssistantError as error:
        return refusal, error.reason if isinstance(error, StationError) else str(error)
    return None


async def _as_station_sees(client: StationClient, source: str) -> str:
    """Home Assistant's own machine is not 127.0.0.1 to an add-on, which has a container, or to a station elsewhere."""
    if not _OWN_HOST.match(source) or (own := ip_address(await client.own_address())).is_loopback:
        return source
    host = f"[{own}]" if ":" in str(own) else str(own)
    return _OWN_HOST.sub(lambda found: found[1] + host, source)
