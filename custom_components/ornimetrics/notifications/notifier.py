"""Decides whether an event goes to a phone, and sends it."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial

from homeassistant.core import HomeAssistant, callback
from homeassistant.util import dt as dt_util
from homeassistant.util.hass_dict import HassKey

from ..const import DOMAIN
from ..models import Data
from ..station import ANSWERS, VISIT, Station
from ..words import load_words
from .buttons import Buttons
from .clips import Clips
from .memory import Memory, Snooze
from .phone import push
from .wording import Wording, milestone_of

NOTIFIER: HassKey[Notifier] = HassKey(DOMAIN)
PRESSED, SWIPED = "mobile_app_notification_action", "mobile_app_notification_cleared"
MIN_INTERVAL = 1.0


@dataclass(frozen=True)
class _Sent:
    at: datetime
    visit: str
    answer: tuple[str, str | None]  # kind and species


class Notifier:
    def __init__(self, hass: HomeAssistant) -> None:
        self._hass = hass
        self.memory = Memory(hass)
        self.buttons = Buttons(hass, self.memory)
        self.clips = Clips(hass)
        self._sent: dict[tuple[str, str, str], _Sent] = {}  # the last, by station, phone, and who it was about

    async def start(self) -> None:
        """Buttons are heard even while a station's entry cannot be set up."""
        await self.memory.load()
        self._hass.bus.async_listen(PRESSED, self.buttons.pressed)
        for event_type in (PRESSED, SWIPED):
            self._hass.bus.async_listen(event_type, self.clips.dealt_with)

    @callback
    def follow(self, station: Station) -> None:
        station.follow(ANSWERS, partial(self.buttons.retry, station), MIN_INTERVAL)
        station.entry.async_on_unload(station.listen(VISIT, self._end_mistaken_cool_downs))

    async def forget(self, station: str) -> None:
        self._sent = {key: sent for key, sent in self._sent.items() if key[0] != station}
        await self.memory.forget(station)

    async def send(self, station: Station, request: Data) -> bool:
        """`request` holds the fields of the action `notify`. Returns whether it was sent."""
        event, phone = request["event"], request["phone"]
        wording = Wording(await load_words(self._hass), station.info.id, phone, event)
        if event["event"] == "welfare_alert":
            notification, about = wording.welfare(request["advice"]), None
        elif event["event"] == "intruder_alert":
            snoozed = self.memory.snoozes.get(Snooze(station.info.id, phone, event["kind"]))
            if snoozed and not event["test"]:
                return False
            notification, about = wording.intruder(request["snooze"], snoozed), event["kind"]
        else:
            notification = wording.species()
            who = event["individual"] if event["event"] == "named_bird" else event["species"] or event["kind"]
            about = f"visitor {who}"  # apart from intruders, or a rat's arrival would hold back its alert

        key = (station.info.id, phone, about or "")
        if about and not event["test"]:
            if self._is_cooling(key, request["cool_down"]) and not milestone_of(event):
                return False
            self._sent[key] = _Sent(dt_util.utcnow(), event["visit"], (event["kind"], event["species"]))
        self.clips.cancel(notification.tag)  # an earlier one's clip would take this one's place
        try:
            await push(self._hass, notification)
        except Exception:
            self._sent.pop(key, None)  # one that has not gone must not hold back the next
            raise
        if request["clip"] and event["sense"] == "sight" and not event["test"]:
            self.clips.follow(station, wording, notification)
        return True

    def _is_cooling(self, key: tuple[str, str, str], cool_down: timedelta) -> bool:
        return key in self._sent and timedelta(0) <= dt_util.utcnow() - self._sent[key].at < cool_down

    @callback
    def _end_mistaken_cool_downs(self, visit_id: str, visit: Data | None) -> None:
        """A leaf that was taken for a rat must not hide the next, real one."""
        answer = visit and (visit["kind"], visit["species"])
        self._sent = {key: sent for key, sent in self._sent.items() if sent.visit != visit_id or sent.answer == answer}
