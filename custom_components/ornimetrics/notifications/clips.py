"""Puts a visit's clip in its notification, once there is one."""

import asyncio
from contextlib import suppress
from dataclasses import replace
from http import HTTPStatus

from aiohttp import hdrs
from homeassistant.core import Event, callback
from homeassistant.exceptions import HomeAssistantError

from ..client import RefusedError, StationError
from ..const import DOMAIN
from ..models import Data
from ..station import Station
from ..urls import media_url, visit_path
from ..views import CLIP_TIMEOUT
from .phone import Button, Notification, push

PAUSE = 3.0  # before each try, so that the clip cannot overtake the alert
GIVE_UP_AFTER = 3600.0


class Clips:
    def __init__(self) -> None:
        self._awaited: dict[str, asyncio.Task[None]] = {}  # by the notification's tag

    @callback
    def follow(self, station: Station, event: Data, notification: Notification) -> None:
        tag = notification.tag
        self._cancel(tag)
        task = station.entry.async_create_background_task(
            station.hass, _send_when_ready(station, event, notification), f"{DOMAIN} clip"
        )
        self._awaited[tag] = task
        task.add_done_callback(lambda _: self._awaited.get(tag) is task and self._awaited.pop(tag))

    @callback
    def dealt_with(self, event: Event) -> None:
        """A notification that was swiped away or answered must not come back."""
        self._cancel(str(event.data.get("tag")))
        if button := Button.parse(str(event.data.get("action"))):  # iOS gives no tag
            subject = f"welfare-{button.visit}" if button.does == "looks_fine" else button.visit
            self._cancel(Notification(button.phone, subject, "", "").tag)

    def _cancel(self, tag: str) -> None:
        if task := self._awaited.pop(tag, None):
            task.cancel()


async def _send_when_ready(station: Station, event: Data, notification: Notification) -> None:
    visit = event["visit"]
    # Whatever goes wrong, the phone has had the alert itself.
    with suppress(HomeAssistantError, TimeoutError):
        async with asyncio.timeout(GIVE_UP_AFTER):
            await _wait_for_clip(station, visit)
        if not await _still_true(station, event):
            return
        quiet = {"interruption-level": "passive"} | notification.data.get("push", {}) | {"sound": "none"}
        data = {"video": media_url(station.info.id, visit, "clip"), "alert_once": True, "push": quiet}
        await push(station.hass, replace(notification, data=notification.data | data))


async def _wait_for_clip(station: Station, visit: str) -> None:
    """Asking also has the station convert it, which may take longer than a phone waits. A refusal means no clip."""
    path, first_byte = visit_path(visit, "clip"), {str(hdrs.RANGE): "bytes=0-0"}
    while True:
        await asyncio.sleep(PAUSE)
        try:
            async with station.client.open("GET", path, headers=first_byte, timeout=CLIP_TIMEOUT):
                return
        except RefusedError:
            raise
        except StationError as error:
            if error.status == HTTPStatus.INTERNAL_SERVER_ERROR:  # it is damaged
                raise


async def _still_true(station: Station, event: Data) -> bool:
    if event["event"] == "welfare_alert":
        return any(flag["visit"] == event["visit"] for flag in (await station.client.get("welfare"))["flags"])
    now = await station.client.get(visit_path(event["visit"]))
    return (now["kind"], now["species"]) == (event["kind"], event["species"])
