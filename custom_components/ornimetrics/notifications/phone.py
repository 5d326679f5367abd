"""A notification, in the fields of Home Assistant's companion apps."""

import html
from dataclasses import astuple, dataclass, field
from typing import Literal, Self

from homeassistant.components.device_automation.action import async_call_action_from_config
from homeassistant.core import HomeAssistant
from homeassistant.helpers import device_registry as dr

from ..const import DOMAIN
from ..models import Data

AT_ONCE = {"ttl": 0, "priority": "high"}
"""Without these, a sleeping Android phone holds a notification back."""


@dataclass(frozen=True)
class Button:
    """A phone sends back nothing but a button's id. So that holds all of this, and works after a restart."""

    does: Literal["snooze", "snooze_test", "end_snooze", "not_an_animal", "looks_fine"]
    station: str
    phone: str
    visit: str
    kind: str
    seconds: int = 0

    @property
    def id(self) -> str:
        return ":".join(map(str, (DOMAIN, *astuple(self))))

    @classmethod
    def parse(cls, text: str) -> Self | None:
        match text.split(":"):
            case [owner, does, station, phone, visit, kind, seconds] if owner == DOMAIN and seconds.isdecimal():
                return cls(does, station, phone, visit, kind, int(seconds))  # type: ignore[arg-type]
        return None


@dataclass(frozen=True)
class Notification:
    phone: str  # its device's id
    subject: str  # a later one with the same subject takes its place
    title: str
    message: str
    data: Data = field(default_factory=dict)

    @property
    def tag(self) -> str:
        """Android tells of a swipe by the tag alone, so it names the phone too. Apple allows 64 bytes."""
        return f"{DOMAIN}-{self.subject}-{self.phone[:8]}"


def user_of(hass: HomeAssistant, phone: str) -> str | None:
    """Who is logged in on it."""
    device = dr.async_get(hass).async_get(phone)
    entry = device and hass.config_entries.async_get_entry(device.config_entry_id)
    return entry.data.get("user_id") if entry else None


def opens(path: str) -> Data:
    """What a tap opens, for iOS and for Android."""
    return {"url": path, "clickAction": path}


async def push(hass: HomeAssistant, notification: Notification) -> None:
    texts = {"title": notification.title, "message": notification.message}
    device = dr.async_get(hass).async_get(notification.phone)
    if not (isinstance(device, dr.DeviceEntry) and device.manufacturer == "Apple"):  # Android reads both as HTML
        texts = {key: html.escape(text, quote=False) for key, text in texts.items()}
    data = {"tag": notification.tag} | {key: value for key, value in notification.data.items() if value is not None}
    action = {"domain": "mobile_app", "type": "notify", "device_id": notification.phone, "data": data, **texts}
    await async_call_action_from_config(hass, action, {}, None)


async def withdraw(hass: HomeAssistant, phone: str, subject: str) -> None:
    await push(hass, Notification(phone, subject, "", "clear_notification"))
