"""Hands a station the pictures of entities that have no stream for it, and media files."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import BinaryIO

from homeassistant.components import camera, image, media_source
from homeassistant.const import STATE_OFF, STATE_ON, STATE_UNAVAILABLE, STATE_UNKNOWN
from homeassistant.core import Event, EventStateChangedData, HomeAssistant, State, callback
from homeassistant.exceptions import HomeAssistantError, ServiceValidationError
from homeassistant.helpers.event import async_track_state_change_event
from homeassistant.util import dt as dt_util

from . import issues
from .client import StationClient
from .const import DOMAIN, LOGGER, TRIGGERS
from .models import Data
from .redaction import without_addresses
from .station import Station

SEND_TIMEOUT = 900.0  # the station examines a clip before it answers
MAX_NAME_LENGTH = 80


async def camera_for(client: StationClient, entity_id: str) -> str | None:
    """The id of the station's camera that takes this entity's pictures."""
    cameras = (await client.get("settings"))["effective"]["cameras"]
    return next((str(one["id"]) for one in cameras if one["source"] == f"push:{entity_id}"), None)


async def ensure_camera(client: StationClient, entity: State) -> str:
    if known := await camera_for(client, entity.entity_id):
        return known
    added = {"name": entity.name[:MAX_NAME_LENGTH], "source": f"push:{entity.entity_id}"}
    return str((await client.call("POST", "cameras", added))["id"])


async def send_picture(station: Station, entity_id: str, camera_id: str | None, time: datetime | None = None) -> Data:
    if (entity := station.hass.states.get(entity_id)) is None:
        raise _refusal("no_such_entity", entity_id)
    if entity.domain == image.DOMAIN:
        content = (await image.async_get_image(station.hass, entity_id)).content
        time = time or dt_util.parse_datetime(entity.state)  # an image's state is when it was taken
    else:
        content = (await camera.async_get_image(station.hass, entity_id)).content
    return await _send(station.client, camera_id or await ensure_camera(station.client, entity), content, time)


async def send_file(station: Station, name: str, camera_id: str, time: datetime | None) -> Data:
    """`name` is a path, or a media source's id for a local file."""
    hass, path = station.hass, Path(name)
    if media_source.is_media_source_id(name):
        if (resolved := (await media_source.async_resolve_media(hass, name, None)).path) is None:
            raise _refusal("file_not_allowed", name)
        path = resolved
    with await hass.async_add_executor_job(_open, hass, path) as file:
        return await _send(station.client, camera_id, file, time)


def _open(hass: HomeAssistant, path: Path) -> BinaryIO:
    if not hass.config.is_allowed_path(str(path)):
        raise _refusal("file_not_allowed", str(path))
    try:
        return path.open("rb")
    except OSError as error:
        raise _refusal("file_unreadable", f"{path}: {error.strerror}") from error


async def _send(client: StationClient, camera_id: str, content: bytes | BinaryIO, time: datetime | None) -> Data:
    query = {"time": dt_util.as_utc(time).isoformat()} if time else {}
    path = f"cameras/{camera_id}/media"
    async with client.open("POST", path, query=query, content=content, timeout=SEND_TIMEOUT) as reply:
        return dict(await reply.json())


def _refusal(key: str, name: str) -> ServiceValidationError:
    return ServiceValidationError(
        translation_domain=DOMAIN, translation_key=key, translation_placeholders={"name": name}
    )


@callback
def follow(station: Station) -> None:
    """Sends each picture that the entry's options ask for."""
    triggers: Mapping[str, Sequence[str]] = station.entry.options.get(TRIGGERS, {})
    for entity_id, sensors in triggers.items():
        send = partial(_send_if_fired, station, entity_id)
        station.entry.async_on_unload(async_track_state_change_event(station.hass, sensors, send))


def _has_fired(old: State | None, new: State | None) -> bool:
    """Coming back after an outage is no motion. An image's or an event's state is a time, so any new one counts."""
    if old is None or new is None or new.state in {old.state, STATE_UNAVAILABLE, STATE_UNKNOWN, STATE_OFF}:
        return False
    # An image that is new after an outage has its own time, and the station knows one that it has had.
    return new.domain == image.DOMAIN or (
        old.state == STATE_OFF if new.state == STATE_ON else old.state != STATE_UNAVAILABLE
    )


async def _send_if_fired(station: Station, entity_id: str, event: Event[EventStateChangedData]) -> None:
    if not _has_fired(event.data["old_state"], event.data["new_state"]):
        return
    try:
        # A camera that was removed on the station stays removed.
        if camera_id := await camera_for(station.client, entity_id):
            await send_picture(station, entity_id, camera_id)
        issues.clear_unsent(station, entity_id)
    except HomeAssistantError as error:
        reason = without_addresses(str(error))
        LOGGER.warning("The picture of %s did not reach the station: %s", entity_id, reason)
        issues.note_unsent(station, entity_id, reason)
