"""Puts a visit's clip in its notification once there is one, and says so if it was something else after all."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, replace
from http import HTTPStatus

from aiohttp import hdrs
from homeassistant.core import Event, HomeAssistant, callback
from homeassistant.exceptions import HomeAssistantError

from ..client import RefusedError, StationError
from ..const import DOMAIN
from ..station import Station
from ..urls import media_url, visit_path
from ..views import CLIP_TIMEOUT
from .phone import Button, Notification, push, user_of
from .wording import Wording

PAUSE = 3.0  # before each try, so that the clip cannot overtake the alert
GIVE_UP_AFTER = 3600.0


@dataclass(frozen=True)
class _Awaited:
    tag: str
    phone: str
    visit: str


class Clips:
    """A notification that has been dealt with must not come back."""

    def __init__(self, hass: HomeAssistant) -> None:
        self._hass = hass
        self._awaited: dict[asyncio.Task[None], _Awaited] = {}

    @callback
    def follow(self, station: Station, wording: Wording, notification: Notification) -> None:
        self.cancel(notification.tag)
        task = station.entry.async_create_background_task(
            self._hass, _send_when_ready(station, wording, notification), f"{DOMAIN} clip"
        )
        self._awaited[task] = _Awaited(notification.tag, notification.phone, wording.event["visit"])
        task.add_done_callback(self._awaited.pop)

    @callback
    def cancel(self, tag: str) -> None:
        for task, one in self._awaited.items():
            if one.tag == tag:
                task.cancel()

    @callback
    def dealt_with(self, event: Event) -> None:
        """By a swipe or a button. iOS gives no tag."""
        self.cancel(str(event.data.get("tag")))
        if button := Button.parse(str(event.data.get("action"))):
            for task, one in self._awaited.items():
                if (one.phone, one.visit) == (button.phone, button.visit):
                    task.cancel()

    @callback
    def opened(self, visit: str, user: str) -> None:
        """No phone tells of a tap, but the visit that it opens does."""
        for task, one in self._awaited.items():
            if one.visit == visit and user_of(self._hass, one.phone) == user:
                task.cancel()


async def _send_when_ready(station: Station, wording: Wording, sent: Notification) -> None:
    visit = wording.event["visit"]
    # Whatever goes wrong, the phone has had the alert itself.
    with suppress(HomeAssistantError, TimeoutError):
        async with asyncio.timeout(GIVE_UP_AFTER):
            video = media_url(station.info.id, visit, "clip") if await _wait_for_clip(station, visit) else None
        now = await _brought_up_to_date(station, wording, sent)
        if now and (video or now is not sent):
            quiet = {"interruption-level": "passive"} | now.data.get("push", {}) | {"sound": "none"}
            await push(station.hass, replace(now, data=now.data | {"video": video, "alert_once": True, "push": quiet}))


async def _wait_for_clip(station: Station, visit: str) -> bool:
    """Whether there is one. Asking also has the station convert it, which may take longer than a phone waits."""
    path, first_byte = visit_path(visit, "clip"), {str(hdrs.RANGE): "bytes=0-0"}
    while True:
        await asyncio.sleep(PAUSE)
        try:
            async with station.client.open("GET", path, headers=first_byte, timeout=CLIP_TIMEOUT):
                return True
        except StationError as error:
            if isinstance(error, RefusedError) or error.status == HTTPStatus.INTERNAL_SERVER_ERROR:  # 500: damaged
                return False


async def _brought_up_to_date(station: Station, wording: Wording, sent: Notification) -> Notification | None:
    """None, if someone has dealt with the visit."""
    event = wording.event
    if event["event"] == "welfare_alert":
        flags = (await station.client.get("welfare"))["flags"]
        return sent if any(flag["visit"] == event["visit"] for flag in flags) else None
    now = await station.client.get(visit_path(event["visit"]))
    if (now["kind"], now["species"]) == (event["kind"], event["species"]):
        return sent
    return None if now["corrected"] else wording.revised(now["label"])
